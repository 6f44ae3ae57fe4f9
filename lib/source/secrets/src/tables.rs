//! The cells below a column whose heading names a secret: in CSV, in Markdown and in SQL's `INSERT`.

use crate::literals::literal;
use crate::names::{Rank, rank_of};
use crate::slices::{QUOTES, clip};
use crate::values::{Look, secret_in};
use cx_text::classify;

/// For each column, what a cell must look like to be a secret.
fn columns<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<Option<Look>> {
    let least_look = |heading: &str| match rank_of(heading.trim())? {
        Rank::Password | Rank::Credential => Some(Look::Mixed),
        Rank::Likely => Some(Look::Random),
        Rank::Hint | Rank::Login => None,
    };
    headings.map(least_look).collect()
}

fn find_in_row<'a>(columns: &[Option<Look>], cells: impl Iterator<Item = &'a str>, found: &mut Vec<&'a str>) {
    for (least, cell) in columns.iter().zip(cells) {
        found.extend(least.and_then(|least| secret_in(cell.trim().trim_matches(QUOTES), least)));
    }
}

/// Splits at each `separator` outside quotes.
fn cells(row: &str, separator: char, quote: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    row.split(move |c| {
        is_quoted ^= c == quote;
        c == separator && !is_quoted
    })
}

pub fn find_in_file<'a>(path: &str, text: &'a str, found: &mut Vec<&'a str>) {
    match classify::extension_of(path).as_str() {
        "csv" | "tsv" => {
            let heading = text.lines().next().unwrap_or_default();
            let separator = ['\t', ';'].into_iter().find(|&separator| heading.contains(separator)).unwrap_or(',');
            let columns = columns(cells(heading, separator, '"'));
            for row in text.lines().skip(1).take_while(|_| columns.iter().any(Option::is_some)) {
                find_in_row(&columns, cells(row, separator, '"'), found);
            }
        }
        "md" | "markdown" | "mdx" => {
            let mut table: Option<Vec<_>> = None;
            for line in text.lines() {
                match &table {
                    _ if !line.starts_with('|') => table = None,
                    Some(columns) => find_in_row(columns, cells(line, '|', '`'), found),
                    None => table = Some(columns(cells(line, '|', '`'))),
                }
            }
        }
        _ => {}
    }
}

/// `text` follows `INSERT INTO`.
pub fn find_in_insert<'a>(text: &'a str, found: &mut Vec<&'a str>) {
    let Some((headings, _)) = clip(text, 1000).split_once(')') else { return };
    let columns = columns(headings.split_once('(').map_or("", |(_, names)| names).split(','));
    let rest = text[headings.len() + 1..].trim_start();
    if columns.iter().all(Option::is_none) || !clip(rest, 6).eq_ignore_ascii_case("values") {
        return;
    }
    let mut rest = rest["values".len()..].trim_start();
    while let Some((row, after)) = rest.strip_prefix('(').and_then(split_row) {
        find_in_row(&columns, cells(row, ',', '\'').map(first_literal), found);
        rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
}

/// The text up to the bracket that ends a row, and the text after it.
fn split_row(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let mut is_quoted = false;
    for (at, c) in clip(text, 4000).char_indices() {
        match c {
            '\'' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted && depth == 0 => return Some((&text[..at], &text[at + 1..])),
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A password may be wrapped in a call, such as `crypt('…')`.
fn first_literal(cell: &str) -> &str {
    cell.find(QUOTES).and_then(|at| literal(&cell[at..])).map_or("", |quoted| quoted.content)
}
