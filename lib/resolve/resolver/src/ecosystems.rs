//! Where the users of each package manager ask for a version, and how they write it.

use semver::{Version, VersionReq};

pub struct Ecosystem {
    /// The file that gives a package its name.
    pub manifest: &'static str,
    /// The files in which a consumer may ask for a version, the most exact first.
    pub lists: &'static [&'static str],
    pub versions: Versions,
}

#[derive(Clone, Copy)]
pub enum Versions {
    /// A version is a tag or a commit of the repository.
    Tagged,
    /// The manifest states it. The function tells whether a requirement admits it, if both can be read.
    Stated(fn(&str, &str) -> Option<bool>),
}

pub const GO_MODULES: Ecosystem = Ecosystem { manifest: "go.mod", lists: &["go.mod"], versions: Versions::Tagged };
pub const CARGO: Ecosystem =
    Ecosystem { manifest: "Cargo.toml", lists: &["Cargo.lock", "Cargo.toml"], versions: Versions::Stated(by_cargo) };
pub const NPM: Ecosystem =
    Ecosystem { manifest: "package.json", lists: &["package.json"], versions: Versions::Stated(by_npm) };
pub const PIP: Ecosystem = Ecosystem {
    manifest: "pyproject.toml",
    lists: &["requirements.txt", "pyproject.toml"],
    versions: Versions::Stated(by_pip),
};
pub const MAVEN: Ecosystem = Ecosystem {
    manifest: "pom.xml",
    lists: &["pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"],
    versions: Versions::Stated(is_same),
};

/// A range in brackets is not read.
pub fn is_same(wanted: &str, version: &str) -> Option<bool> {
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
