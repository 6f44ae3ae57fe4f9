//! Tells whether the project of a file asks for another version of a package than the one that is published.

use std::sync::Arc;

use cx_facts::{Build, Dependency, Origin};
use cx_record::path::{folder_of, join, name_of};
use cx_store::published::Repository;
use cx_store::{FileId, Index};

use crate::ecosystems::{Versions, is_same};
use crate::languages::rules_of;
use crate::memo;
use crate::paths::files_above;

/// Go abbreviates the commit at the end of a version to so many digits.
const GO_COMMIT_DIGITS: usize = 12;

/// What a consumer asks for, and what is published.
pub struct Mismatch {
    pub wanted: String,
    pub published: String,
}

/// For a use in `user` of a definition in `home`. There is none within one repository, or where nothing is known.
pub fn mismatch(index: &Index, user: FileId, home: FileId) -> Arc<Option<Mismatch>> {
    if !index.is_published() || index.root_of(user) == index.root_of(home) {
        return Arc::new(None);
    }
    let key = format!("{} {} {}", home.0, index.root_of(user), folder_of(index.path(user)));
    memo::keep(index, key, || find_mismatch(index, user, home), |_| true)
}

fn find_mismatch(index: &Index, user: FileId, home: FileId) -> Option<Mismatch> {
    let ecosystem = rules_of(index.info(home).code).ecosystem()?;
    let releases = || {
        files_above(index, home, ecosystem.manifest)
            .filter_map(|file| Some((file, build(index, file)?.release.as_ref()?)))
    };
    let (manifest, release) = releases().find(|(_, release)| !release.name.is_empty())?;
    let lists = ecosystem.lists.iter().flat_map(|name| files_above(index, user, name));
    let with_wishes = |list| Some((list, wishes(build(index, list)?, &release.name))).filter(|it| !it.1.is_empty());
    let (list, wanted) = lists.filter_map(with_wishes).next()?;

    let repository = index.repository_of(home)?;
    let (published, is_admitted) = match ecosystem.versions {
        Versions::Tagged => {
            let is_admitted = wanted.iter().any(|it| is_go_version_of(it, repository, folder_of(index.path(manifest))));
            (repository.tags.first().cloned().unwrap_or_else(|| short_commit(repository).to_owned()), is_admitted)
        }
        Versions::Stated(admits) => {
            // A member of a workspace may take its version from that.
            let version = releases().map(|(_, release)| &release.version).find(|version| !version.is_empty())?;
            let admits = if name_of(index.path(list)).ends_with(".lock") { is_same } else { admits };
            (version.clone(), wanted.iter().any(|wanted| admits(wanted, version) != Some(false)))
        }
    };
    (!is_admitted).then(|| Mismatch { wanted: wanted.join(" or "), published })
}

fn build(index: &Index, file: FileId) -> Option<&Build> {
    index.outline(file).build.as_deref()
}

/// The versions of a package that a build file asks for. A replacement overrules the others.
fn wishes<'a>(build: &'a Build, package: &str) -> Vec<&'a str> {
    let is_it = |name: &str| name.replace('-', "_") == package.replace('-', "_");
    let is_named =
        |one: &&Dependency| is_it(&one.name) || matches!(&one.origin, Origin::Renamed(other) if is_it(other));
    let mut listed = Vec::from_iter(build.dependencies.iter().filter(is_named));
    if listed.iter().any(|one| one.origin != Origin::Registry) {
        listed.retain(|one| one.origin != Origin::Registry);
    }
    listed.into_iter().map(|one| one.version.as_str()).filter(|version| !version.is_empty()).collect()
}

fn short_commit(repository: &Repository) -> &str {
    repository.commit.get(..GO_COMMIT_DIGITS).unwrap_or_default()
}

/// A module's version is a tag, which starts with the module's `folder`, or else it ends in a commit.
fn is_go_version_of(version: &str, repository: &Repository, folder: &str) -> bool {
    let version = version.trim_end_matches("+incompatible");
    // A major version may have a folder of its own, which is not part of its tags.
    let tags = [folder, folder_of(folder)].map(|folder| join(folder, version));
    repository.tags.iter().any(|tag| tags.contains(tag)) || version.ends_with(&format!("-{}", short_commit(repository)))
}
