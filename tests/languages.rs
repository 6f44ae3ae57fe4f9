//! What docs/adding-a-language.md promises: a language is known only to its row and its folders.

use cx_language::{Lang, Word};
use regex::Regex;

use crate::repo::{files_below, fixtures};

#[test]
fn no_generic_module_names_a_language() {
    let variants: Vec<_> = Lang::ALL.iter().map(|lang| format!("{lang:?}")).collect();
    let naming = Regex::new(&format!(r"\bLang::(\*|\{{|({})\b)", variants.join("|"))).unwrap();
    let is_generic = |path: &str| !path.contains("/languages/") && !path.starts_with("lib/base/language/src/table/");
    let mut faults = Vec::new();
    for path in [files_below("lib", "rs"), files_below("bins", "rs")].concat().iter().filter(|path| is_generic(path)) {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
        faults.extend(code.filter(|line| naming.is_match(line)).map(|line| format!("{path}: {}", line.trim())));
    }
    assert!(faults.is_empty(), "add a column to the table of languages, in place of:\n{}", faults.join("\n"));
}

#[test]
fn each_language_with_references_has_a_grammar_and_a_fixture() {
    let fixtures_text: String = files_below(fixtures().join("navigation"), "txt")
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let files: Vec<_> = fixtures_text.split("//- ").filter_map(|file| file.split_once('\n')).collect();
    for &lang in Lang::ALL.iter().filter(|lang| lang.has_references()) {
        assert!(cx_syntax::has_grammar(lang), "{lang} has no extractor");
        assert!(
            files.iter().any(|(path, text)| cx_text::classify::lang_of(path, text) == lang),
            "{lang} has no fixture"
        );
    }
}
