//! What a file or folder is for, in the words of its own documentation.

use cx_language::Lang;
use cx_record::Area;
use cx_record::path::{folder_of, is_within, name_of, stem_of};
use cx_store::{FileId, Index};

use super::survey::{Entry, Survey};
use super::tree::Node;

const MAX_BYTES: usize = 110;
const MIN_WORDS: usize = 3;
/// Files that speak for their folder, the most deliberate first.
const SPEAKERS: [&str; 12] = [
    "doc.go",
    "package-info.java",
    "lib.rs",
    "mod.rs",
    "__init__.py",
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "pom.xml",
    "README",
    "main.rs",
    "index.ts",
];
/// How sentences start that are not about the code.
const BOILERPLATE: [&str; 10] =
    ["all rights", "do not edit", "todo", "eslint", "http", "see ", "we ", "we'", "this readme", "this document"];
const SELF_NAMES: [&str; 7] = ["package", "crate", "module", "repository", "repo", "directory", "file"];

pub fn of_folder(index: &Index, survey: &Survey, node: &Node) -> String {
    let is_own = |entry: &&Entry| is_within(&node.inner, folder_of(&entry.path));
    let mut own: Vec<_> = survey.entries[node.entries.clone()].iter().filter(is_own).collect();
    own.sort_by_key(|entry| folder_of(&entry.path).len());
    let is_called = |entry: &Entry, name: &str| {
        name_of(&entry.path) == name || entry.area == Area::Doc && stem_of(&entry.path).eq_ignore_ascii_case(name)
    };
    let speakers = SPEAKERS.iter().flat_map(|name| own.iter().filter(move |entry| is_called(entry, name)));
    // Any file of a Go package may carry its comment.
    let go_files = own.iter().filter(|entry| entry.is_core && index.info(entry.file).lang == Lang::Go).take(12);
    let name = name_of(&node.path);
    let namesakes = || own.iter().filter(|entry| entry.is_core).find_map(|entry| type_comment(index, entry.file, name));
    speakers.chain(go_files).find_map(|entry| said_by(index, entry.file)).or_else(namesakes).unwrap_or_default()
}

pub fn of_file(index: &Index, file: FileId) -> String {
    // A Go file's opening comment is about its package.
    let opening = if index.info(file).lang == Lang::Go { None } else { said_by(index, file) };
    opening.or_else(|| type_comment(index, file, stem_of(index.path(file)))).unwrap_or_default()
}

/// What a file says of the type that is called `name`, in any case style.
fn type_comment(index: &Index, file: FileId, name: &str) -> Option<String> {
    let (outline, name) = (index.outline(file), name.replace(['_', '-'], ""));
    let mut types = outline.defs.iter().filter(|def| def.parent.is_none() && def.kind.is_type());
    let def = types.find(|def| outline.name(def.name).eq_ignore_ascii_case(&name))?;
    paragraphs(index.source(file).slice(def.start, def.head)).first().and_then(|text| sentence(text))
}

fn said_by(index: &Index, file: FileId) -> Option<String> {
    let (info, source) = (index.info(file), index.source(file));
    let text = source.text();
    match info.lang {
        Lang::Toml | Lang::Json | Lang::Xml => sentence(description(text)?),
        _ if info.area == Area::Doc => {
            let is_prose = |text: &&str| {
                text.starts_with(|c: char| c.is_alphabetic() || c == '*' || c == '`') && !text.starts_with("* ")
            };
            let is_heading = |text: &&str| text.lines().any(|line| line.starts_with("==") || line.starts_with("--"));
            let blocks = text
                .split("```")
                .step_by(2)
                .flat_map(|prose| prose.split("\n\n"))
                .map(|block| block.trim().trim_start_matches(leading_heading(block)));
            blocks.map(str::trim).take(10).filter(is_prose).filter(|text| !is_heading(text)).find_map(sentence)
        }
        lang => {
            let outline = index.outline(file);
            let code =
                outline.defs.iter().map(|def| def.start).chain(outline.imports.iter().map(|import| import.start));
            let opening = source.slice(0, code.min().unwrap_or(text.len() as u32));
            let mut found = paragraphs(opening.split("\npackage ").next().unwrap_or(opening));
            // The rest of a licence notice has no telling words.
            if let Some(last) = found.iter().rposition(|text| is_legal(text)) {
                let before = found.iter().position(|text| is_legal(text)).unwrap_or(0);
                found.drain(before..=last);
            }
            found.retain(|text| lang != Lang::Go || text.starts_with("Package ") || text.starts_with("The "));
            found.iter().find_map(|text| sentence(text))
        }
    }
}

/// The heading that a block of Markdown starts with, if any.
fn leading_heading(block: &str) -> &str {
    block.trim().lines().next().filter(|line| line.starts_with('#')).unwrap_or_default()
}

fn is_legal(text: &str) -> bool {
    let lower = text.to_lowercase();
    ["copyright", "licen", "warrant", "redistribution"].iter().any(|word| lower.contains(word))
}

/// The `description` of a build file.
fn description(text: &str) -> Option<&str> {
    let value = |line: &'_ str| {
        let rest = line.trim_start().trim_start_matches(['"', '<']).strip_prefix("description")?;
        Some(line.len() - rest.trim_start_matches(['"', '>', ':', '=', ' ']).len())
    };
    text.lines().find_map(|line| line[value(line)?..].split(['"', '<']).next())
}

/// The paragraphs of the comments and docstrings in some code.
fn paragraphs(code: &str) -> Vec<String> {
    let (mut found, mut closer) = (vec![String::new()], None);
    for line in code.lines().map(str::trim) {
        let is_comment = closer.is_some() || ["//", "/*", "# ", "\"\"\""].iter().any(|mark| line.starts_with(mark));
        closer = match closer {
            Some(end) => Some(end).filter(|end| !line.contains(end)),
            None if line.starts_with("/*") => Some("*/").filter(|end| !line.contains(end)),
            None => Some("\"\"\"").filter(|end| line.starts_with(end) && line.matches(end).count() == 1),
        };
        let words = line.trim_start_matches(['/', '*', '!', '#', '"']).trim_end_matches(['/', '*', '"']).trim();
        let is_prose = is_comment && words.contains(char::is_alphabetic) && !words.starts_with(['+', '@', '<']);
        match found.last_mut() {
            Some(last) if is_prose => *last += &format!("{}{words}", if last.is_empty() { "" } else { " " }),
            _ => found.push(String::new()),
        }
    }
    found.retain(|text| !text.is_empty());
    found
}

/// The first sentence, without markup and without the words that only name its subject.
fn sentence(paragraph: &str) -> Option<String> {
    let mut text = Vec::from_iter(paragraph.split_whitespace()).join(" ");
    while let Some((start, length)) = text.find("](").and_then(|start| Some((start, text[start..].find(')')?))) {
        text.replace_range(start..=start + length, "");
    }
    text = text.replace("{@code ", "").replace("{@link ", "").replace(['`', '*', '[', ']', '}'], "");
    let is_end = |&at: &usize| !text[..at].ends_with("e.g") && !text[..at].ends_with("i.e");
    let end = text.match_indices(". ").map(|(at, _)| at).find(is_end).unwrap_or(text.len());
    let mut words: Vec<_> = text[..end].trim_end_matches(['.', ':']).split_whitespace().collect();
    let lower = text[..end].to_lowercase();
    if words.len() < MIN_WORDS
        || lower.contains("://")
        || BOILERPLATE.iter().any(|word| lower.starts_with(word))
        || is_legal(&lower)
    {
        return None;
    }
    let names_itself = words[0] == "Package" || words[0] == "This" && SELF_NAMES.contains(&words[1]);
    if names_itself && words.len() > MIN_WORDS && words[2] != "and" {
        let has_filler = ["contains", "provides", "is", "holds", "defines", "hosts"].contains(&words[2]);
        let is_wordy = words[2..].starts_with(&["is", "the", "package", "that"]) && words.len() > 6;
        words.drain(..2 + usize::from(has_filler) + 3 * usize::from(is_wordy));
    }
    let mut text = words.join(" ");
    if text.len() > MAX_BYTES {
        let limit = text.floor_char_boundary(MAX_BYTES);
        let clause = [", ", " (", ": ", "; "].iter().filter_map(|mark| text[..limit].rfind(mark)).max();
        let clause = clause.filter(|at| *at > MAX_BYTES / 2);
        text.truncate(clause.or_else(|| text[..limit].rfind(' ')).unwrap_or(limit));
        text.push('…');
    }
    let mut chars = text.chars();
    // A name keeps its spelling.
    let first = chars.next()?;
    Some(if names_itself { first.to_uppercase().chain(chars).collect() } else { text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_purpose_is_one_plain_sentence() {
        assert_eq!(
            sentence("Package cart contains the `Cart`, e.g. its sum. More.").unwrap(),
            "The Cart, e.g. its sum"
        );
        assert_eq!(sentence("Talks to [the bank](docs/bank.md).").unwrap(), "Talks to the bank");
        assert_eq!(sentence("Copyright 2020 The Authors"), None);
        assert!(sentence(&"é界 ".repeat(80)).unwrap().ends_with("界…"));
    }
}
