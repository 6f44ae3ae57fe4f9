//! Which files are built together, by their names and build constraints.

use crate::prelude::*;
use cx_record::path::stem_of;

/// The tags of the build that is assumed where nothing tells another.
const USUAL_TAGS: [&str; 5] = ["linux", "unix", "amd64", "gc", "cgo"];
const OTHER_PLATFORMS: &str = "windows darwin freebsd openbsd netbsd dragonfly solaris illumos plan9 aix zos js wasip1 \
    wasm android ios arm arm64 386 loong64 ppc64 ppc64le s390x mips mipsle mips64 mips64le riscv64";

/// A file's platform by its name, if that is not the usual one, and its constraint.
fn conditions(index: &Index, file: FileId) -> (Option<&str>, Option<&str>) {
    let endings = stem_of(index.path(file)).trim_end_matches("_test").split('_').skip(1);
    let mut endings = Vec::from_iter(endings).into_iter().rev().skip_while(|ending| *ending == "amd64").take(1);
    let platform = endings.find(|ending| OTHER_PLATFORMS.split(' ').any(|other| other == *ending));
    (platform, index.outline(file).build.as_ref().and_then(|build| build.constraint.as_deref()))
}

pub fn is_usual(index: &Index, file: FileId) -> bool {
    let (platform, constraint) = conditions(index, file);
    platform.is_none() && constraint.is_none_or(holds)
}

/// Whether a build of `user` is taken to have `file`.
pub fn go_together(index: &Index, user: FileId, file: FileId) -> bool {
    let ((our_platform, ours), (platform, theirs)) = (conditions(index, user), conditions(index, file));
    if is_usual(index, user) {
        is_usual(index, file)
    } else {
        our_platform.is_some() && our_platform == platform || (our_platform, ours) == (platform, theirs)
    }
}

fn has_tag(tag: &str) -> bool {
    USUAL_TAGS.contains(&tag) || tag.starts_with("go1.")
}

/// Evaluates a `//go:build` line, or an older `// +build` one, for the usual build.
fn holds(line: &str) -> bool {
    let has = |term: &str| term.strip_prefix('!').map_or_else(|| has_tag(term), |tag| !has_tag(tag));
    if let Some(options) = line.strip_prefix("// +build") {
        return options.split_whitespace().any(|option| option.split(',').all(has));
    }
    let flat = |text: &str| text.split("||").any(|option| option.split("&&").all(|term| has(&term.replace(' ', ""))));
    let mut text = line.trim_start_matches("//go:build").to_owned();
    while let Some((open, length)) = text.rfind('(').and_then(|open| Some((open, text[open..].find(')')?))) {
        let value = if flat(&text[open + 1..open + length]) { USUAL_TAGS[0] } else { "none" };
        text.replace_range(open..=open + length, value);
    }
    flat(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints() {
        for (line, expected) in [
            ("//go:build !slices && !dedupe", true),
            ("//go:build dedupe", false),
            ("//go:build !(linux || darwin) || (go1.21 && arm)", false),
            ("//go:build (windows || linux) && cgo", true),
            ("// +build !linux,!windows darwin", false),
            ("// +build windows linux,amd64", true),
        ] {
            assert_eq!(holds(line), expected, "{line}");
        }
    }
}
