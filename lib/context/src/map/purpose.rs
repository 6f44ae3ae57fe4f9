//! What a file or folder is for, in the words of its own documentation.

use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Area, Lang};
use cx_store::{FileId, Index};

use super::survey::{Entry, Survey};
use super::tree::Node;

const MAX_BYTES: usize = 100;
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
const BOILERPLATE: [&str; 9] =
    ["copyright", "license", "licence", "spdx", "all rights", "do not edit", "todo", "eslint", "http"];

pub fn of_folder(index: &Index, survey: &Survey, node: &Node) -> String {
    let is_own = |entry: &&Entry| [&node.path, &node.inner].iter().any(|folder| *folder == folder_of(&entry.path));
    let own: Vec<_> = survey.entries[node.entries.clone()].iter().filter(is_own).collect();
    let is_called = |entry: &Entry, name: &str| {
        name_of(&entry.path) == name || entry.area == Area::Doc && stem_of(&entry.path).eq_ignore_ascii_case(name)
    };
    let mut order = SPEAKERS.to_vec();
    order.sort_by_key(|name| node.parent.is_some() || *name != "README");
    let speakers = order.iter().flat_map(|name| own.iter().filter(move |entry| is_called(entry, name)));
    // Any file of a Go package may carry its comment.
    let go_files = own.iter().filter(|entry| entry.is_core && index.info(entry.file).lang == Lang::Go).take(12);
    speakers.chain(go_files).find_map(|entry| said_by(index, entry.file)).unwrap_or_default()
}

pub fn of_file(index: &Index, file: FileId) -> String {
    // A Go file's opening comment is about its package.
    if index.info(file).lang == Lang::Go {
        return String::new();
    }
    let namesake = || {
        let outline = index.outline(file);
        let def = outline.defs.iter().find(|def| outline.name(def.name) == stem_of(index.path(file)))?;
        paragraphs(index.source(file).slice(def.start, def.head)).iter().find_map(|text| sentence(text))
    };
    said_by(index, file).or_else(namesake).unwrap_or_default()
}

fn said_by(index: &Index, file: FileId) -> Option<String> {
    let (info, source) = (index.info(file), index.source(file));
    let text = source.text();
    match info.lang {
        Lang::Toml | Lang::Json | Lang::Xml => sentence(description(text)?),
        _ if info.area == Area::Doc => {
            let is_prose = |text: &&str| text.starts_with(|c: char| c.is_alphabetic() || c == '*' || c == '`');
            let is_heading = |text: &&str| text.lines().any(|line| line.starts_with("==") || line.starts_with("--"));
            let blocks = text.split("\n\n").map(|block| block.trim().trim_start_matches(leading_heading(block)));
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
    let mut words: Vec<_> = text[..end].trim_end_matches(['.', ':']).split(' ').collect();
    let lower = text[..end].to_lowercase();
    if words.len() < MIN_WORDS || BOILERPLATE.iter().any(|word| lower.starts_with(word)) || is_legal(&lower) {
        return None;
    }
    let names_itself =
        words[0] == "Package" || words[0] == "This" && ["package", "crate", "module"].contains(&words[1]);
    if names_itself && words.len() > MIN_WORDS {
        let has_filler = ["contains", "provides", "is", "holds", "defines"].contains(&words[2]);
        words.drain(..2 + usize::from(has_filler));
    }
    let mut text = words.join(" ");
    if text.len() > MAX_BYTES {
        let limit = text.floor_char_boundary(MAX_BYTES);
        text.truncate(text[..limit].rfind(' ').unwrap_or(limit));
        text.push('…');
    }
    let mut chars = text.chars();
    Some(chars.next()?.to_uppercase().chain(chars).collect())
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
