//! Finds a class of a dependency in the source jars that Maven or Gradle has downloaded.

use std::collections::BTreeSet;
use std::rc::Rc;

use cx_record::path::join;
use cx_store::{INSTALLED_ROOT, PackageCache};

use crate::prelude::*;

/// The source jars of one group of artifacts, each with whether its version is the one that the project asks for.
#[derive(Default)]
struct Jars(Cache<String, Rc<[(String, bool)]>>);

/// The file that declares the class `name` of `package`.
pub fn find(r: &Resolver<'_>, package: &str, name: &str) -> Option<FileId> {
    let builds = r.files_with(keys::DEPENDENCIES.to_owned());
    let listed = builds.iter().filter_map(|&file| r.build(file)).flat_map(|build| &build.dependencies);
    let shares_start = |group: &&str| group.split('.').take(2).eq(package.split('.').take(2)) || !group.contains('.');
    let declared = BTreeSet::from_iter(listed.filter_map(|one| Some(one.name.split_once(':')?.0)));
    // What a dependency depends on is listed nowhere, but a group mostly starts the names of its packages.
    let implied = package.match_indices('.').map(|(at, _)| &package[..at]).chain([package]).skip(1);
    let (near, far): (Vec<_>, Vec<_>) = declared.into_iter().partition(shares_start);
    let entries = ["java", "kt"].map(|extension| format!("{}/{name}.{extension}", package.replace('.', "/")));
    let cache = r.caches.of_language::<Jars>();
    near.into_iter().chain(implied).chain(far).find_map(|group| {
        cache.0.get(group.to_owned(), |_| jars_of(r, group).into()).iter().find_map(|(jar, is_certain)| {
            let held = r.index.archive_entries(jar);
            let entry = entries.iter().find(|entry| held.contains(entry))?;
            if !is_certain {
                r.doubt(Doubt::OPEN);
            }
            r.index.find_file(INSTALLED_ROOT, &format!("{jar}!/{entry}"))
        })
    })
}

/// For each artifact of a group, the jar of the version that is asked for, or else of the only or the latest one.
fn jars_of(r: &Resolver<'_>, group: &str) -> Vec<(String, bool)> {
    let index = r.index;
    let builds = r.files_with(keys::DEPENDENCIES.to_owned());
    let folders = [(PackageCache::Maven, group.replace('.', "/")), (PackageCache::Gradle, group.to_owned())];
    let mut jars = Vec::new();
    for folder in folders.iter().filter_map(|(cache, below)| Some(join(&index.package_cache(*cache)?, below))) {
        for artifact in index.installed_names(&folder) {
            let name = format!("{group}:{artifact}");
            let listed = builds.iter().filter_map(|&file| r.build(file)).flat_map(|build| &build.dependencies);
            let asked =
                listed.filter(|one| one.name == name).map(|one| &one.version).find(|version| !version.is_empty());
            let mut versions = index.installed_names(&join(&folder, &artifact));
            versions.retain(|version| {
                asked.map_or(version.starts_with(|c: char| c.is_ascii_digit()), |asked| asked == version)
            });
            versions
                .sort_by_cached_key(|version| Vec::from_iter(version.split('.').map(|part| part.parse::<u32>().ok())));
            let jar = versions.iter().rev().find_map(|version| {
                let (folder, file) =
                    (format!("{folder}/{artifact}/{version}"), format!("{artifact}-{version}-sources.jar"));
                // Gradle keeps each file in a folder that is named after its hash.
                let holders =
                    index.installed_names(&folder).into_iter().map(|hash| join(&folder, &hash)).chain([folder.clone()]);
                holders
                    .into_iter()
                    .find(|holder| index.installed_names(holder).contains(&file))
                    .map(|holder| join(&holder, &file))
            });
            jars.extend(jar.map(|jar| (jar, versions.len() == 1)));
        }
    }
    jars
}
