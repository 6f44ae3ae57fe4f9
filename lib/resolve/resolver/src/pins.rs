//! Tells whether the project of a file asks for another version of a package than the one that is published.

use std::sync::Arc;

use cx_facts::{Build, Dependency, Origin};
use cx_language::Lang;
use cx_record::path::{folder_of, join, name_of};
use cx_store::published::Repository;
use cx_store::{FileId, Index};
use semver::{Version, VersionReq};

use crate::memo;
use crate::paths::files_above;

/// Go abbreviates the commit at the end of a version to so many digits.
const GO_COMMIT_DIGITS: usize = 12;

/// What a consumer asks for, and what is published.
pub struct Mismatch {
    pub wanted: String,
    pub published: String,
}

struct Ecosystem {
    languages: &'static [Lang],
    /// The file that gives a package its name.
    manifest: &'static str,
    /// The files in which a consumer may ask for a version, the most exact first.
    lists: &'static [&'static str],
    /// Whether a requirement admits a version. `None` if either cannot be read.
    admits: fn(&str, &str) -> Option<bool>,
}

const ECOSYSTEMS: [Ecosystem; 5] = [
    Ecosystem { languages: &[Lang::Go], manifest: "go.mod", lists: &["go.mod"], admits: is_same },
    Ecosystem {
        languages: &[Lang::Rust],
        manifest: "Cargo.toml",
        lists: &["Cargo.lock", "Cargo.toml"],
        admits: by_cargo,
    },
    Ecosystem {
        languages: &[Lang::TypeScript, Lang::JavaScript],
        manifest: "package.json",
        lists: &["package.json"],
        admits: by_npm,
    },
    Ecosystem {
        languages: &[Lang::Python],
        manifest: "pyproject.toml",
        lists: &["requirements.txt", "pyproject.toml"],
        admits: by_pip,
    },
    Ecosystem {
        languages: &[Lang::Java, Lang::Kotlin, Lang::Scala],
        manifest: "pom.xml",
        lists: &["pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"],
        admits: is_same,
    },
];

/// For a use in `user` of a definition in `home`. There is none within one repository, or where nothing is known.
pub fn mismatch(index: &Index, user: FileId, home: FileId) -> Arc<Option<Mismatch>> {
    if !index.is_published() || index.root_of(user) == index.root_of(home) {
        return Arc::new(None);
    }
    let key = format!("{} {} {}", home.0, index.root_of(user), folder_of(index.path(user)));
    memo::keep(index, key, || find_mismatch(index, user, home), |_| true)
}

fn find_mismatch(index: &Index, user: FileId, home: FileId) -> Option<Mismatch> {
    let lang = index.info(home).code;
    let ecosystem = ECOSYSTEMS.iter().find(|it| it.languages.iter().any(|other| other.mixes_with(lang)))?;
    let releases = || {
        files_above(index, home, ecosystem.manifest)
            .filter_map(|file| Some((file, build(index, file)?.release.as_ref()?)))
    };
    let (manifest, release) = releases().find(|(_, release)| !release.name.is_empty())?;
    let lists = ecosystem.lists.iter().flat_map(|name| files_above(index, user, name));
    let with_wishes = |list| Some((list, wishes(build(index, list)?, &release.name))).filter(|it| !it.1.is_empty());
    let (list, wanted) = lists.filter_map(with_wishes).next()?;

    let repository = index.repository_of(home)?;
    let (published, is_admitted) = if lang == Lang::Go {
        let is_admitted = wanted.iter().any(|it| is_go_version_of(it, repository, folder_of(index.path(manifest))));
        (repository.tags.first().cloned().unwrap_or_else(|| short_commit(repository).to_owned()), is_admitted)
    } else {
        // A member of a workspace may take its version from that.
        let version = releases().map(|(_, release)| &release.version).find(|version| !version.is_empty())?;
        let admits = if name_of(index.path(list)).ends_with(".lock") { is_same } else { ecosystem.admits };
        (version.clone(), wanted.iter().any(|wanted| admits(wanted, version) != Some(false)))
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

/// A range in brackets is not read.
fn is_same(wanted: &str, version: &str) -> Option<bool> {
    (!wanted.contains(['[', '(', '+'])).then_some(wanted == version).or((wanted == version).then_some(true))
}

fn by_cargo(wanted: &str, version: &str) -> Option<bool> {
    // Python allows versions of fewer than three numbers.
    let padded = format!("{version}{}", ".0".repeat(2usize.saturating_sub(version.matches('.').count())));
    Some(VersionReq::parse(wanted).ok()?.matches(&Version::parse(&padded).ok()?))
}

/// A bare version means exactly that, spaces join conditions, and `||` parts choices.
fn by_npm(wanted: &str, version: &str) -> Option<bool> {
    let admits = |range: &str| {
        let conditions = Vec::from_iter(range.split_whitespace().map(exactly_if_bare));
        by_cargo(&conditions.join(","), version)
    };
    Some(wanted.split("||").map(admits).collect::<Option<Vec<_>>>()?.contains(&true))
}

fn by_pip(wanted: &str, version: &str) -> Option<bool> {
    let admits = |condition: &str| match condition.trim().split_at_checked(2) {
        Some(("==", exact)) => by_cargo(&exactly_if_bare(exact.trim()), version),
        Some(("!=", exact)) => by_cargo(&exactly_if_bare(exact.trim()), version).map(|is_same| !is_same),
        // Only the last number that is given may rise.
        Some(("~=", least)) => by_cargo(&format!(">={least}, ={}", least.rsplit_once('.')?.0), version),
        _ => by_cargo(&exactly_if_bare(condition.trim()), version),
    };
    Some(!wanted.trim_matches(['(', ')']).split(',').map(admits).collect::<Option<Vec<_>>>()?.contains(&false))
}

fn exactly_if_bare(condition: &str) -> String {
    let is_bare = condition.starts_with(|c: char| c.is_ascii_digit());
    if is_bare { format!("={condition}") } else { condition.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ecosystem_reads_requirements_in_its_own_way() {
        type Admits = fn(&str, &str) -> Option<bool>;
        let cases: [(Admits, &str, Option<bool>); 16] = [
            (by_cargo, "1.2", Some(true)),
            (by_cargo, "0.9", Some(false)),
            (by_npm, "1.2.0", Some(false)),
            (by_npm, "^1.2.0", Some(true)),
            (by_npm, "1.x", Some(true)),
            (by_npm, "^0.9 || >=1.3 <2", Some(true)),
            (by_npm, "latest", None),
            (by_pip, "==1.4.2", Some(true)),
            (by_pip, "== 1.3.*", Some(false)),
            (by_pip, ">=1.0, !=1.4.2", Some(false)),
            (by_pip, "~=1.2", Some(true)),
            (by_pip, "~=1.2.0", Some(false)),
            (by_pip, "@ git+https://example.com/a", None),
            (is_same, "1.4.2", Some(true)),
            (is_same, "1.4.1", Some(false)),
            (is_same, "[1.0,2.0)", None),
        ];
        for (admits, wanted, expected) in cases {
            assert_eq!(admits(wanted, "1.4.2"), expected, "{wanted}");
        }
    }
}
