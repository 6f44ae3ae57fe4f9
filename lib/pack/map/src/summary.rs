//! What a file or folder is for, in the words of its own documentation.

use cx_language::conventions::files::FOLDER_DESCRIPTIONS;
use cx_language::conventions::keywords::PACKAGE_CLAUSE;
use cx_language::conventions::markup::{DOC_BLOCKS, DOC_LINE_STARTS, DOC_TAGS};
use cx_record::Area;
use cx_record::path::{folder_of, is_within, name_of, stem_of};
use cx_store::{FileId, Index};
use itertools::Itertools;

use crate::graph::{FileGraph, MapFile};
use crate::tree::Folder;

const MAX_BYTES: usize = 110;
const MIN_WORDS: usize = 3;
/// So many files of a folder are searched for the comment of their package.
const MAX_PACKAGE_FILES: usize = 12;
/// How sentences start that are not about the code.
const BOILERPLATE: [&str; 10] =
    ["all rights", "do not edit", "todo", "eslint", "http", "see ", "we ", "we'", "this readme", "this document"];
const SELF_NAMES: [&str; 7] = ["package", "crate", "module", "repository", "repo", "directory", "file"];

pub fn of_folder(index: &Index, graph: &FileGraph, folder: &Folder) -> String {
    let is_own = |file: &&MapFile| is_within(&folder.code_path, folder_of(&file.path));
    let own = graph.files[folder.files.clone()].iter().filter(is_own);
    let own = own.sorted_by_key(|file| folder_of(&file.path).len()).collect_vec();
    let is_called = |file: &MapFile, name: &str| {
        name_of(&file.path) == name || file.area == Area::Doc && stem_of(&file.path).eq_ignore_ascii_case(name)
    };
    let descriptions = FOLDER_DESCRIPTIONS.iter().flat_map(|name| own.iter().filter(move |file| is_called(file, name)));
    let core = || own.iter().filter(|file| file.is_core);
    let package_files = core().filter(|file| opens_with_package_comment(index, file.id)).take(MAX_PACKAGE_FILES);
    let opening = descriptions.chain(package_files).find_map(|file| opening_sentence(index, file.id));
    opening.or_else(|| core().find_map(|file| type_comment(index, file.id, name_of(&folder.path)))).unwrap_or_default()
}

pub fn of_file(index: &Index, file: FileId) -> String {
    let opening = if opens_with_package_comment(index, file) { None } else { opening_sentence(index, file) };
    opening.or_else(|| type_comment(index, file, stem_of(index.path(file)))).unwrap_or_default()
}

/// Whether the file's language makes an opening comment one about the package, and not about the file.
fn opens_with_package_comment(index: &Index, file: FileId) -> bool {
    !index.info(file).lang.spec().modules.package_comment_starts.is_empty()
}

/// What a file says of the type that is called `name`, in any case style.
fn type_comment(index: &Index, file: FileId, name: &str) -> Option<String> {
    let outline = index.outline(file);
    let name = name.replace(['_', '-'], "");
    let mut types = outline.defs.iter().filter(|def| def.parent.is_none() && def.kind.is_type());
    let def = types.find(|def| outline.name(def.name).eq_ignore_ascii_case(&name))?;
    paragraphs(index.source(file).slice(def.start, def.head)).first().and_then(|text| sentence(text))
}

fn opening_sentence(index: &Index, file: FileId) -> Option<String> {
    let text = index.source(file).text();
    if index.info(file).lang.spec().files.have_descriptions {
        sentence(description(text)?)
    } else if index.info(file).area == Area::Doc {
        first_prose(text)
    } else {
        opening_comment(index, file)
    }
}

/// The first sentence of a document that is in no heading, list or block of code.
fn first_prose(text: &str) -> Option<String> {
    let is_prose = |block: &&str| {
        let is_underlined = block.lines().any(|line| line.starts_with("==") || line.starts_with("--"));
        block.starts_with(|c: char| c.is_alphabetic() || "*`".contains(c)) && !block.starts_with("* ") && !is_underlined
    };
    let blocks = text.split("```").step_by(2).flat_map(|prose| prose.split("\n\n"));
    let blocks = blocks.map(|block| block.trim().trim_start_matches(leading_heading(block)).trim());
    blocks.take(10).filter(is_prose).find_map(sentence)
}

/// The first sentence of the comments above a file's code, without its licence notice.
fn opening_comment(index: &Index, file: FileId) -> Option<String> {
    let outline = index.outline(file);
    let source = index.source(file);
    let code = outline.defs.iter().map(|def| def.start).chain(outline.imports.iter().map(|import| import.start));
    let opening = source.slice(0, code.min().unwrap_or(source.text().len() as u32));
    let mut found = paragraphs(opening.split(PACKAGE_CLAUSE).next().unwrap_or(opening));
    // The middle paragraphs of a licence notice need not have any legal word.
    if let Some((first, last)) = found.iter().positions(|text| is_legal(text)).minmax().into_option() {
        found.drain(first..=last);
    }
    let starts = index.info(file).lang.spec().modules.package_comment_starts;
    found.retain(|text| starts.is_empty() || starts.iter().any(|start| text.starts_with(start)));
    found.iter().find_map(|text| sentence(text))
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
    let value =
        text.lines().find_map(|line| line.trim_start().trim_start_matches(['"', '<']).strip_prefix("description"))?;
    value.trim_start_matches(['"', '>', ':', '=', ' ']).split(['"', '<']).next()
}

/// The paragraphs of the comments and docstrings in some code.
fn paragraphs(code: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    // While a block comment is open, this is the mark that will end it.
    let mut closer = None;
    for line in code.lines().map(str::trim) {
        let opened = DOC_BLOCKS.iter().find(|(start, _)| line.starts_with(start));
        let is_comment = closer.is_some() || opened.is_some() || DOC_LINE_STARTS.iter().any(|it| line.starts_with(it));
        closer = match (closer, opened) {
            (Some(end), _) => (!line.contains(end)).then_some(end),
            (None, Some(&(start, end))) => (line.matches(end).count() == usize::from(start == end)).then_some(end),
            (None, None) => None,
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
    let text = without_markup(paragraph);
    let is_end = |&at: &usize| !text[..at].ends_with("e.g") && !text[..at].ends_with("i.e");
    let end = text.match_indices(". ").map(|(at, _)| at).find(is_end).unwrap_or(text.len());
    let words = text[..end].trim_end_matches(['.', ':']).split_whitespace().collect_vec();
    let lower = text[..end].to_lowercase();
    let is_boilerplate = BOILERPLATE.iter().any(|start| lower.starts_with(start));
    if words.len() < MIN_WORDS || is_boilerplate || lower.contains("://") || is_legal(&lower) {
        return None;
    }
    // Any other first word may be a name, and so keeps its spelling.
    if words[0] != "Package" && !(words[0] == "This" && SELF_NAMES.contains(&words[1])) {
        return Some(shortened(words.join(" ")));
    }
    let skipped = match words[2..] {
        [_] | ["and", ..] => 0,
        ["is", "the", "package", "that", _, ..] => 6,
        ["contains" | "provides" | "is" | "holds" | "defines" | "hosts", ..] => 3,
        _ => 2,
    };
    let text = shortened(words[skipped..].join(" "));
    let mut chars = text.chars();
    Some(chars.next()?.to_uppercase().chain(chars).collect())
}

fn without_markup(paragraph: &str) -> String {
    let mut text = paragraph.split_whitespace().join(" ");
    while let Some((start, length)) = text.find("](").and_then(|start| Some((start, text[start..].find(')')?))) {
        text.replace_range(start..=start + length, "");
    }
    DOC_TAGS.iter().fold(text, |text, tag| text.replace(tag, "")).replace(['`', '*', '[', ']', '}'], "")
}

/// Cuts a long sentence after a clause, or else after a word.
fn shortened(text: String) -> String {
    if text.len() <= MAX_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    let clause = [", ", " (", ": ", "; "].iter().filter_map(|mark| start.rfind(mark)).max();
    let end = clause.filter(|at| *at > MAX_BYTES / 2).or_else(|| start.rfind(' ')).unwrap_or(start.len());
    format!("{}…", &start[..end])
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
