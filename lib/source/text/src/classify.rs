//! A file's language and area, from its root-relative path and its text.

use cx_language::conventions::{files, markup};
use cx_language::{Content, Lang};
use cx_record::Area;
use cx_record::path::{folder_of, name_of, stem_of};

use crate::{companions, words};

/// A file's imports, and a notice that it is generated, stand in its first lines, after a licence at most.
const HEAD_BYTES: usize = 3000;

/// In lower case, without the dot.
pub fn extension_of(path: &str) -> String {
    name_of(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

pub fn lang_of(path: &str, text: &str) -> Lang {
    let extension = extension_of(path);
    let claims_file =
        |(shared, claims): (&[&str], fn(&str) -> bool)| shared.contains(&extension.as_str()) && claims(text);
    Lang::find(|spec| spec.files.shared_extensions.is_some_and(claims_file))
        .or_else(|| Lang::find(|spec| spec.files.extensions.contains(&extension.as_str())))
        .or_else(|| lang_of_interpreter(text))
        .unwrap_or(Lang::UNKNOWN)
}

fn lang_of_interpreter(text: &str) -> Option<Lang> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    command.split([' ', '/']).find_map(|word| {
        let program = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Lang::find(|spec| spec.files.interpreters.contains(&program))
    })
}

pub fn area_of(path: &str, lang: Lang, text: &str) -> Area {
    let folders = format!("/{}/", folder_of(path).to_ascii_lowercase());
    let is_in = |test: fn(&str) -> bool| folders.split('/').any(test);
    let is_in_package = folders.match_indices(files::PACKAGE_ROOT).any(|(at, _)| folders[..at].ends_with('/'));
    if is_in(|folder| files::VENDOR_FOLDERS.contains(&folder)) && !is_in_package {
        Area::Vendored
    } else if is_generated(path, lang, text) || is_in(|folder| folder == "__generated__") {
        Area::Generated
    } else if is_test_file(path, lang, text) || is_in(is_test_folder) && !is_in_package {
        Area::Test
    } else if is_doc(path, lang) {
        Area::Doc
    } else if is_config(path, lang) {
        Area::Config
    } else {
        Area::Source
    }
}

pub fn is_test_word(word: &str) -> bool {
    const HELPERS: [&str; 10] =
        ["fake", "fakes", "mock", "mocks", "stub", "stubs", "dummy", "fixture", "fixtures", "harness"];
    HELPERS.contains(&word) || word.starts_with("test") && !word.starts_with("testi") || word == "testing"
}

/// Whether the path only suggests a test's helper, which may as well be part of the product.
pub fn may_be_test_helper(path: &str, area: Area) -> bool {
    let stem = stem_of(path);
    let by_name = words::identifiers(stem).flat_map(words::parts).any(|part| is_test_word(&part));
    let by_folder = is_test_word(name_of(folder_of(path)));
    match area {
        Area::Source => by_name || by_folder && !path.contains(files::PACKAGE_ROOT),
        Area::Test => {
            let is_surely_test = companions::subject(path) != stem
                || files::TEST_STEMS.contains(&stem)
                || folder_of(path).to_ascii_lowercase().split('/').any(is_test_folder);
            (by_name || by_folder) && !is_surely_test
        }
        _ => false,
    }
}

fn is_test_folder(folder: &str) -> bool {
    files::TEST_FOLDERS.contains(folder) || folder.ends_with(".tests") || folder.ends_with("-tests")
}

fn is_test_file(path: &str, lang: Lang, text: &str) -> bool {
    let tests = &lang.spec().tests;
    let stem = stem_of(path);
    let lower = stem.to_ascii_lowercase();
    files::TEST_ENDINGS.iter().chain(tests.stem_endings).any(|ending| lower.ends_with(ending))
        || tests.stem_starts.iter().any(|start| lower.starts_with(start))
        || tests.stems.contains(&lower.as_str())
        || tests.class_endings.iter().any(|ending| stem.ends_with(ending)) && !path.contains(files::PACKAGE_ROOT)
        || tests.folders.contains(&name_of(folder_of(path)))
        || tests.imports.iter().any(|import| head_of(text).contains(import))
}

fn head_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(HEAD_BYTES)]
}

fn is_generated(path: &str, lang: Lang, text: &str) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    let is_minified = lang.spec().files.may_be_minified
        && text.len() > 2000 + 300 * memchr::memchr_iter(b'\n', text.as_bytes()).count();
    files::CHECKSUM_FILES.contains(&name.as_str())
        || files::GENERATED_NAMES.contains(&name)
        || files::GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.starts_with(files::GENERATED_START)
        || is_minified
        || has_generator_notice(text)
}

/// Looks only at the comments that open a file: a generator's own source quotes the notice further down.
fn has_generator_notice(text: &str) -> bool {
    let comments = opening_comments(&head_of(text).to_ascii_lowercase());
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| comments.contains(phrase));
    says(&["@generated", "<auto-generated", "code generated by", "file is generated by", "file was generated by"])
        || says(&["generated"]) && says(&["do not edit", "don't edit", "do not modify"])
}

/// The comments before the first line of code, joined by spaces.
fn opening_comments(text: &str) -> String {
    let mut comments = String::new();
    let mut in_block = false;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        in_block |= line.starts_with("/*") || line.starts_with("<!--");
        if !in_block && !markup::PREAMBLE_STARTS.iter().any(|mark| line.starts_with(mark)) {
            break;
        }
        in_block &= !line.contains("*/") && !line.contains("-->");
        comments.push_str(line);
        comments.push(' ');
    }
    comments
}

pub fn is_changelog(path: &str) -> bool {
    let name = stem_of(path).to_ascii_lowercase();
    name.starts_with("changelog")
        || ["changes", "history", "news", "release-notes", "releases"].contains(&name.as_str())
}

fn is_doc(path: &str, lang: Lang) -> bool {
    const NAMES: [&str; 8] = ["readme", "license", "licence", "copying", "notice", "changelog", "changes", "authors"];
    let name = name_of(path).to_ascii_lowercase();
    let is_among_docs = folder_of(path).split('/').any(|folder| ["doc", "docs", "man"].contains(&folder));
    lang.spec().content == Content::Prose
        || files::DOC_EXTENSIONS.contains(&extension_of(path).as_str()) && !files::is_build_text(&name)
        || !lang.is_known() && NAMES.iter().any(|start| name.starts_with(start))
        || lang.spec().files.may_be_docs && is_among_docs
}

fn is_config(path: &str, lang: Lang) -> bool {
    if lang.is_known() {
        return lang.spec().content == Content::Settings;
    }
    let stem = stem_of(path).to_ascii_lowercase();
    stem.starts_with('.')
        || files::CONFIG_STEMS.contains(&stem)
        || files::CONFIG_EXTENSIONS.contains(&extension_of(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas() {
        for (path, text, area) in [
            ("build/target/env.go", "package env", Area::Source),
            ("pkg/a_test.go", "package a", Area::Test),
            ("pkg/helpers.go", "package a\nimport (\n\t\"testing\"\n)", Area::Test),
            ("src/main/java/x/test/Runner.java", "", Area::Source),
            ("src/test/java/x/Helper.java", "", Area::Test),
            ("vendor/x/a_test.go", "", Area::Vendored),
            ("a.go", "/*\nLicence\n*/\n\n// Code generated by x. DO NOT EDIT.\npackage a", Area::Generated),
            ("gen.go", "package gen\nconst h = `\n// Code generated by x. DO NOT EDIT.`", Area::Source),
            ("app.js", &"x=1;".repeat(900), Area::Generated),
            ("Cargo.lock", "", Area::Generated),
            ("docs/guide.md", "", Area::Doc),
            (".github/ci.yml", "", Area::Config),
            ("requirements.txt", "", Area::Config),
        ] {
            assert_eq!(area_of(path, lang_of(path, text), text), area, "{path}");
        }
    }

    #[test]
    fn languages_come_from_any_case_of_extension_or_the_interpreter() {
        assert_eq!(lang_of("MAIN.PY", ""), Lang::Python);
        assert_eq!(lang_of("bin/tool", "#!/usr/bin/env python3.11\n"), Lang::Python);
        assert_eq!(lang_of("a.h", "namespace a {\n}"), Lang::Cpp);
        assert_eq!(lang_of("a.h", "/* a\nclass of things */\nint a;"), Lang::C);
        assert_eq!(lang_of("notes", "hello"), Lang::Text);
    }
}
