//! Prints a plan as Markdown, and as records.

use cx_note::CommandLine;
use cx_record::{Purpose, count_of, first_of, printable, shell_word};
use cx_store::Index;

use crate::left_out::{Missing, Omissions};
use crate::options::{MAX_CONTENTS, Options, View};
use crate::output::{Contents, Pack, Part};
use crate::shown::{Lines, PlannedFile, numbered};
use crate::{layout, tokens};

const MAX_NAMED_COPIES: usize = 6;

/// The `files` are followed by `unopened` candidates, which are only counted.
pub fn render(index: &Index, files: &[PlannedFile<'_>], unopened: usize, options: Options) -> Pack {
    let ranges: Vec<_> = files.iter().map(|file| file.shown.ranges()).collect();
    let (shown, hidden): (Vec<_>, Vec<_>) = (0..files.len()).partition(|&nth| !ranges[nth].is_empty());
    let repeated = Vec::from_iter(hidden.into_iter().filter(|&nth| files[nth].shown.has_seen_lines()));
    let empty = Vec::from_iter((0..files.len()).filter(|&nth| files[nth].shown.source.text().is_empty()));
    let is_named_as_copy = |nth: usize| files[nth].copy_of.is_some_and(|original| !ranges[original].is_empty());
    let mut missing: Vec<_> = (0..files.len())
        .filter(|&nth| !is_named_as_copy(nth))
        .filter_map(|nth| Missing::of(index, nth, &files[nth], &ranges[nth]))
        .collect();
    // What is missing altogether matters more than the rest of what is there.
    missing.sort_by_key(|it| it.is_partial);

    let mut page = Page::default();
    page.add(&format!("# {} of {}\n", shown.len() + empty.len(), count_of(files.len() + unopened, "file")));
    page.add(&table_of_contents(files, &shown, options.contents_tokens()));
    for (purpose, members) in layout::arrange(files, &shown) {
        if let Some(purpose) = purpose {
            page.add(&format!("\n# {}\n", layout::title(purpose)));
        }
        for nth in members {
            let title = format!("{} ({})", files[nth].shown.path, describe(&files[nth], &ranges[nth]));
            let code = code_block(index, &files[nth], &ranges[nth]);
            page.add_section(&format!("\n## {}\n{}{code}", printable(&title), copy_remarks(files, nth)), &title);
        }
    }
    if !repeated.is_empty() {
        let count = count_of(repeated.len(), "file");
        let names = names(files, &repeated, options.contents_tokens());
        page.add_section(&format!("\n## Shown before, and unchanged\n{count}: {names}\n"), "shown before");
    }
    if !empty.is_empty() {
        let names = names(files, &empty, options.ending_tokens());
        page.add_section(&format!("\n## {}\n{names}\n", count_of(empty.len(), "empty file")), "empty files");
    }
    let body = page.markdown.clone();
    let left_out = Omissions::of(index, &missing, unopened, options);
    let mut named = [repeated, empty].concat();
    if let Some(left_out) = &left_out {
        page.add_section(&left_out.section(&CommandLine), "left out");
        named.extend(missing[..left_out.operands.len()].iter().map(|it| it.file));
    }

    let mut parts = Vec::new();
    for (nth, ranges) in ranges.iter().enumerate() {
        parts.extend(ranges.iter().map(|range| part(index, files, nth, Some(range))));
        if ranges.is_empty() && (is_named_as_copy(nth) || named.contains(&nth)) {
            parts.push(part(index, files, nth, None));
        }
    }
    Pack { body, left_out, tokens: tokens::count(&page.markdown), parts, contents: page.contents }
}

/// Markdown, with the lines at which its sections stand.
#[derive(Default)]
struct Page {
    markdown: String,
    lines: usize,
    contents: Contents,
}

impl Page {
    fn add(&mut self, text: &str) {
        self.markdown.push_str(text);
        self.lines += text.lines().count();
    }

    /// The `text` starts with an empty line and then its heading.
    fn add_section(&mut self, text: &str, title: &str) {
        let heading = self.lines + 2;
        self.add(text);
        self.contents.push((heading, self.lines, title.to_owned()));
    }
}

fn table_of_contents(files: &[PlannedFile<'_>], shown: &[usize], room: usize) -> String {
    let line = |&nth: &usize| format!("- {}\n", printable(&files[nth].shown.path));
    let mut lines: Vec<_> = shown.iter().take(MAX_CONTENTS).map(line).collect();
    lines.truncate(tokens::how_many_fit(lines.iter().map(|line| tokens::count(line)), room));
    if (1..shown.len()).contains(&lines.len()) {
        lines.push(format!("- and {} more\n", shown.len() - lines.len()));
    }
    lines.concat()
}

/// The paths of the first `listed` files, as many as take `room` tokens.
fn names(files: &[PlannedFile<'_>], listed: &[usize], room: usize) -> String {
    let names: Vec<_> = listed.iter().map(|&nth| shell_word(&files[nth].shown.path)).collect();
    names[..tokens::how_many_fit(names.iter().map(|name| tokens::count(name) + 1), room)].join(" ")
}

fn describe(file: &PlannedFile<'_>, ranges: &[Lines]) -> &'static str {
    match ranges.iter().map(|range| range.view).max() {
        _ if file.copy_of.is_some() => "differences",
        _ if file.shown.has_seen_lines() => "not shown before",
        Some(View::File) | None => "whole",
        Some(View::Symbol) => "symbols",
        Some(View::Excerpt) => "excerpts",
        Some(View::Signature | View::Path) => "signatures",
    }
}

/// The line that names a file's original or its copies, if it has either.
fn copy_remarks(files: &[PlannedFile<'_>], nth: usize) -> String {
    if let Some(original) = files[nth].copy_of {
        return format!("The lines that {} lacks.\n", printable(&files[original].shown.path));
    }
    let copies = files.iter().filter(|other| other.copy_of == Some(nth));
    let copies: Vec<_> = copies.map(|copy| printable(&copy.shown.path)).collect();
    if copies.is_empty() { String::new() } else { format!("Near-identical: {}\n", first_of(&copies, MAX_NAMED_COPIES)) }
}

fn code_block(index: &Index, file: &PlannedFile<'_>, ranges: &[Lines]) -> String {
    let mut code = String::new();
    for (nth, range) in ranges.iter().enumerate() {
        if nth > 0 && ranges[nth - 1].last + 1 < range.first {
            let lacks_nothing = (ranges[nth - 1].last + 1..range.first).all(|line| file.shown.is_padding(line));
            code.push_str(if lacks_nothing { "\n" } else { "...\n" });
        }
        code.extend((range.first..=range.last).map(|line| numbered(file.shown.source, line)));
    }
    let longest_fence = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_fence + 1));
    format!("{fence}{}\n{code}{fence}\n", index.info(file.wanted.file).lang)
}

/// The record of a range, or without one that of the file's name.
fn part(index: &Index, files: &[PlannedFile<'_>], nth: usize, range: Option<&Lines>) -> Part {
    let PlannedFile { wanted, shown, copy_of } = &files[nth];
    let name_view = if shown.source.text().is_empty() { View::File } else { View::Path };
    Part {
        path: shown.path.clone(),
        start_line: range.map_or(0, |range| range.first),
        end_line: range.map_or(0, |range| range.last),
        view: range.map_or(name_view, |range| range.view),
        tokens: range.map_or(0, |range| (range.first..=range.last).map(|line| shown.line_cost(line)).sum()),
        text: range.map_or("", |range| shown.source.lines(range.first, range.last)).to_owned(),
        copy_of: copy_of.map(|original| files[original].shown.path.clone()).unwrap_or_default(),
        purpose: wanted.purpose.unwrap_or(Purpose::Read),
        commit: index.repository_of(wanted.file).map(|repository| repository.commit.clone()),
    }
}
