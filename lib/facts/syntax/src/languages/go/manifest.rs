//! `go.mod` and `go.work`. The published parsers reject the second, and any directive that is newer than they are.

use cx_facts::Origin;

use crate::build_file::BuildFile;

pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    if !matches!(name, "go.mod" | "go.work") {
        return None;
    }
    let mut file = BuildFile::default();
    let mut block = None;
    for line in text.lines() {
        let words = line.split("//").next().unwrap_or_default().split_whitespace().map(|word| word.trim_matches('"'));
        let words: Vec<&str> = block.into_iter().chain(words).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["module", name] => {
                file.package = Some(name.to_owned());
                file.build.release_as(name, "");
            }
            ["replace", module, .., "=>", folder] if folder.starts_with('.') => {
                file.build.depend_on(module, Origin::Folder(folder.to_owned()), "");
            }
            ["replace", module, .., "=>", other, version] => {
                file.build.depend_on(module, Origin::Renamed(other.to_owned()), version);
            }
            ["require", module, version] => file.build.depend_on(module, Origin::Registry, version),
            ["require" | "replace" | "exclude" | "tool", module, ..] => {
                file.build.depend_on(module, Origin::Registry, "")
            }
            _ => {}
        }
    }
    Some(file)
}
