//! Prints a plan as Markdown, and as records.

use cx_record::{Purpose, Word, count_of, printable, shell_word};
use cx_store::Index;
use serde::Serialize;

use super::plan::{Entry, Plan};
use super::sheet::{Lines, View, numbered};
use super::{layout, tokens};

const MAX_CONTENTS: usize = 16;
const MAX_NAMED_COPIES: usize = 6;
/// More gaps in a file than this are fetched as one range.
const MAX_GAPS: usize = 2;

/// One unbroken range of a file, or a file that is only named.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub view: View,
    pub tokens: usize,
    pub text: String,
    /// The file that this one is nearly the same as.
    pub copy_of: String,
    pub purpose: &'static str,
}

/// For each section of the output: its first and last line, and its title.
pub type Contents = Vec<(usize, usize, String)>;

pub struct Pack {
    pub markdown: String,
    pub tokens: usize,
    pub parts: Vec<Part>,
    pub contents: Contents,
    /// How many files are missing or incomplete.
    pub cut_files: usize,
}

impl Pack {
    pub fn is_masked(&self) -> bool {
        cx_secrets::shows_mask(self.markdown.as_bytes())
    }

    /// The parts as JSON lines.
    pub fn as_json(&self) -> anyhow::Result<(String, Contents)> {
        let lines = self.parts.iter().map(|part| Ok(serde_json::to_string(part)? + "\n"));
        let title = |part: &Part| format!("{}:{}-{}", part.path, part.start_line, part.end_line);
        let contents = (1..).zip(&self.parts).map(|(line, part)| (line, line, title(part))).collect();
        Ok((lines.collect::<anyhow::Result<_>>()?, contents))
    }
}

fn contents_allowance(budget: usize) -> usize {
    budget / 25
}

fn ending_allowance(budget: usize) -> usize {
    (budget / 25).clamp(50, 700).min(budget / 3)
}

/// About what the title, the contents and the ending take when not everything fits.
pub fn frame_allowance(budget: usize) -> usize {
    contents_allowance(budget).min(MAX_CONTENTS * 20) + ending_allowance(budget) + 20
}

/// The first of `items` that together take at most `room` tokens.
fn fitting<T>(items: impl Iterator<Item = T>, mut room: usize, cost: impl Fn(&T) -> usize) -> Vec<T> {
    items.take_while(|item| room.checked_sub(cost(item)).map(|left| room = left).is_some()).collect()
}

fn describe(entry: &Entry<'_>, ranges: &[Lines]) -> &'static str {
    match ranges.iter().map(|range| range.view).max() {
        _ if entry.copy_of.is_some() => "differences",
        _ if entry.sheet.has_seen_lines() => "not shown before",
        Some(View::File) | None => "whole",
        Some(View::Symbol) => "symbols",
        Some(View::Excerpt) => "excerpts",
        Some(View::Signature | View::Path) => "signatures",
    }
}

fn section(index: &Index, plan: &Plan<'_>, nth: usize, ranges: &[Lines]) -> String {
    let entry = &plan.entries[nth];
    let source = entry.sheet.source;
    let mut text = format!("\n## {} ({})\n", printable(&entry.sheet.path), describe(entry, ranges));
    if let Some(original) = entry.copy_of {
        text.push_str(&format!("The lines that {} lacks.\n", printable(&plan.entries[original].sheet.path)));
    }
    let copies: Vec<_> = plan
        .entries
        .iter()
        .filter(|other| other.copy_of == Some(nth))
        .map(|copy| printable(&copy.sheet.path))
        .collect();
    if !copies.is_empty() {
        let more = copies
            .len()
            .checked_sub(MAX_NAMED_COPIES + 1)
            .map(|more| format!(" and {} more", more + 1))
            .unwrap_or_default();
        text.push_str(&format!("Near-identical: {}{more}\n", copies[..copies.len().min(MAX_NAMED_COPIES)].join(", ")));
    }
    let mut code = String::new();
    for (position, range) in ranges.iter().enumerate() {
        if position > 0 && ranges[position - 1].last + 1 < range.first {
            let lacks_nothing = (ranges[position - 1].last + 1..range.first).all(|line| entry.sheet.is_padding(line));
            code.push_str(if lacks_nothing { "\n" } else { "...\n" });
        }
        code.extend((range.first..=range.last).map(|line| numbered(source, line)));
    }
    let longest_fence = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_fence + 1));
    format!("{text}{fence}{}\n{code}{fence}\n", index.info(entry.sheet.file).lang)
}

/// The operands that fetch what is missing of an entry, and about how many tokens that is.
fn missing(index: &Index, entry: &Entry<'_>, ranges: &[Lines]) -> Option<(Vec<String>, usize)> {
    let Entry { want, sheet, .. } = entry;
    let whole = (want.whole > 0.0).then_some((1, sheet.source.line_count()));
    let extents = want.anchors.iter().map(|anchor| anchor.extent(index, want.file));
    let wanted = whole.into_iter().chain(want.ranges.iter().copied()).chain(extents);
    let wanted: Vec<_> = wanted.map(|extent| Lines::new(extent, View::Excerpt)).collect();
    let mut lines = sheet.missing(&wanted);
    lines.retain(|line| {
        !ranges.iter().any(|range| range.view == View::File || (range.first..=range.last).contains(line))
    });
    let mut gaps: Vec<_> =
        lines.chunk_by(|a, b| a + 1 == *b).map(|gap| Lines::new((gap[0], gap[gap.len() - 1]), View::Excerpt)).collect();
    let span = Lines::new((*lines.first()?, *lines.last()?), View::Excerpt);
    let mut shown_again = 0;
    if gaps.len() > MAX_GAPS {
        (gaps, shown_again) = (vec![span], sheet.spent);
    }
    let word = shell_word(&sheet.path);
    let operand = |gap: &Lines| {
        if (gap.first, gap.last) == (1, sheet.source.line_count()) {
            word.clone()
        } else {
            format!("{word}:{}-{}", gap.first, gap.last)
        }
    };
    Some((gaps.iter().map(operand).collect(), sheet.estimate(&gaps) + shown_again))
}

pub fn render(index: &Index, plan: &Plan<'_>, budget: usize) -> Pack {
    let ranges: Vec<_> = plan.entries.iter().map(|entry| entry.sheet.ranges()).collect();
    let is_shown = |nth: usize| !ranges[nth].is_empty();
    let shown: Vec<_> = (0..ranges.len()).filter(|&nth| is_shown(nth)).collect();
    let is_named_as_copy = |nth: usize| plan.entries[nth].copy_of.is_some_and(is_shown);
    let mut cut: Vec<_> = (0..ranges.len())
        .filter(|&nth| !is_named_as_copy(nth))
        .filter_map(|nth| Some((nth, missing(index, &plan.entries[nth], &ranges[nth])?)))
        .collect();
    // What is missing altogether matters more than the rest of what is there.
    cut.sort_by_key(|(nth, _)| is_shown(*nth));
    let empty: Vec<_> = (0..ranges.len()).filter(|&nth| plan.entries[nth].sheet.source.text().is_empty()).collect();

    let total = plan.entries.len() + plan.unopened.len();
    let mut markdown = format!("# {} of {}\n", shown.len() + empty.len(), count_of(total, "file"));
    let groups = layout::arrange(&plan.entries, &shown);
    let listed =
        shown.iter().take(MAX_CONTENTS).map(|&nth| format!("- {}\n", printable(&plan.entries[nth].sheet.path)));
    let listed = fitting(listed, contents_allowance(budget), |line| tokens::count(line));
    markdown.extend(listed.iter().map(String::as_str));
    if (1..shown.len()).contains(&listed.len()) {
        markdown.push_str(&format!("- and {} more\n", shown.len() - listed.len()));
    }
    let (mut contents, mut line_count) = (Vec::new(), markdown.lines().count());
    let mut add_section = |text: String, title: String| {
        let first = line_count + 1 + text.lines().take_while(|line| !line.starts_with("## ")).count();
        line_count += text.lines().count();
        contents.push((first, line_count, title));
        markdown.push_str(&text);
    };
    for (purpose, members) in &groups {
        let mut heading = purpose.map(|purpose| format!("\n# {}\n", layout::title(purpose)));
        for &nth in members {
            let entry = &plan.entries[nth];
            add_section(
                heading.take().unwrap_or_default() + &section(index, plan, nth, &ranges[nth]),
                format!("{} ({})", entry.sheet.path, describe(entry, &ranges[nth])),
            );
        }
    }
    let repeated: Vec<_> =
        (0..ranges.len()).filter(|&nth| !is_shown(nth) && plan.entries[nth].sheet.has_seen_lines()).collect();
    if !repeated.is_empty() {
        let names = repeated.iter().map(|&nth| shell_word(&plan.entries[nth].sheet.path));
        let names = fitting(names, contents_allowance(budget), |name| tokens::count(name) + 1).join(" ");
        add_section(
            format!("\n## Shown before, and unchanged\n{}: {names}\n", count_of(repeated.len(), "file")),
            "shown before".to_owned(),
        );
    }
    if !empty.is_empty() {
        let names = fitting(
            empty.iter().map(|&nth| shell_word(&plan.entries[nth].sheet.path)),
            ending_allowance(budget),
            |name| tokens::count(name) + 1,
        );
        add_section(
            format!("\n## {}\n{}\n", count_of(empty.len(), "empty file"), names.join(" ")),
            "empty files".to_owned(),
        );
    }
    let named = fitting(cut.iter(), ending_allowance(budget).saturating_sub(35), |(_, (operands, _))| {
        tokens::count(&operands.join(" "))
    });
    let cut_files = cut.len() + plan.unopened.len();
    if cut_files > 0 {
        let absent = cut.iter().filter(|(nth, _)| !is_shown(*nth)).count() + plan.unopened.len();
        let what = match (absent, cut_files - absent) {
            (_, 0) => count_of(absent, "file"),
            (0, partial) => format!("Parts of {}", count_of(partial, "file")),
            (_, partial) => format!("{}, and parts of {partial} more", count_of(absent, "file")),
        };
        let mut text = format!("\n## Left out\n{what}.");
        if named.is_empty() {
            text.push_str(" Raise --tokens.\n");
        } else {
            let needed =
                named.iter().map(|(_, (_, tokens))| tokens + tokens / 3 + 100).sum::<usize>().next_multiple_of(1000);
            let operands: Vec<_> = named.iter().flat_map(|(_, (operands, _))| operands).map(String::as_str).collect();
            let which = if named.len() < cut_files { format!("the first {}", named.len()) } else { "them".to_owned() };
            text.push_str(&format!(" To get {which}:\n\n    cx-pack --tokens {needed} {}\n", operands.join(" ")));
        }
        add_section(text, "left out".to_owned());
    }

    let is_listed = |nth: usize| {
        is_named_as_copy(nth)
            || repeated.contains(&nth)
            || empty.contains(&nth)
            || named.iter().any(|(named, _)| *named == nth)
    };
    let parts = (0..ranges.len()).flat_map(|nth| parts_of(plan, nth, &ranges[nth], is_listed(nth))).collect();
    Pack { tokens: tokens::count(&markdown), markdown, parts, contents, cut_files }
}

fn parts_of(plan: &Plan<'_>, nth: usize, ranges: &[Lines], is_listed: bool) -> Vec<Part> {
    let Entry { sheet, copy_of, want } = &plan.entries[nth];
    let part = |range: &Lines| Part {
        path: sheet.path.clone(),
        start_line: range.first,
        end_line: range.last,
        view: range.view,
        tokens: if range.first == 0 { 0 } else { (range.first..=range.last).map(|line| sheet.line_cost(line)).sum() },
        text: if range.first == 0 { String::new() } else { sheet.source.lines(range.first, range.last).to_owned() },
        purpose: want.purpose.unwrap_or(Purpose::Read).as_str(),
        copy_of: copy_of.map(|original| plan.entries[original].sheet.path.clone()).unwrap_or_default(),
    };
    let name_only = Lines::new((0, 0), if sheet.source.text().is_empty() { View::File } else { View::Path });
    ranges.iter().chain((ranges.is_empty() && is_listed).then_some(&name_only)).map(part).collect()
}
