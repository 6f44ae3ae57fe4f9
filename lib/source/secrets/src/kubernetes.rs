//! The data of a Kubernetes Secret, in YAML, JSON or Terraform. Every value there is secret, whatever its key.

use std::ops::Range;

use crate::blocks;
use crate::references::has_template;
use crate::slices::{clip, first_line, indentation, last_line, range_of};
use crate::values::{Look, look_of};

pub const MARKS: [&str; 7] = [
    "kind: Secret",
    "kind: \"Secret\"",
    "kind: 'Secret'",
    "\"kind\": \"Secret\"",
    "\"kind\":\"Secret\"",
    "resource \"kubernetes_secret\"",
    "resource \"kubernetes_secret_v1\"",
];
const MAX_HEADER_BYTES: usize = 300;
const DATA_KEYS: [&str; 3] = ["data", "stringData", "binary_data"];

/// Reads the object that has a mark at `mark`, and tells how far.
pub fn find<'a>(text: &'a str, mark: Range<usize>, found: &mut Vec<&'a str>) -> usize {
    let (before, after) = (&text[..mark.start], &text[mark.end..]);
    if after.starts_with(char::is_alphanumeric) {
        return mark.end;
    }
    let opening = last_line(before);
    if opening.contains('{') {
        let line = first_line(after);
        for key in ["\"data\":", "\"stringData\":", " data: ", " stringData: "] {
            find_in_braces(line.split_once(key).map_or("", |(_, value)| value.trim_start()), found);
        }
        return mark.end;
    }
    // Otherwise a long line would be read to its end for each mark on it.
    if after.len() > MAX_HEADER_BYTES && !clip(after, MAX_HEADER_BYTES).contains('\n') {
        return mark.end;
    }
    let is_terraform = text[mark.clone()].starts_with("resource");
    let column = match is_terraform {
        true => after.lines().nth(1).map_or(0, indentation),
        false => opening.len(),
    };
    let is_inside =
        |line: &&str| line.trim().is_empty() || indentation(line) >= column && !line.trim_start().starts_with("---");
    let earlier = before[..before.len() - opening.len()].lines().rev().take_while(is_inside);
    let is_first = is_terraform || opening.contains('-');
    let first_line = earlier.last().filter(|_| !is_first).map_or(mark.start, |line| range_of(line, text).start);
    // The first key of a list's item stands left of the others, after its dash.
    let item = last_line(text[..first_line].trim_end_matches(['\n', '\r']));
    let is_item = !is_first && item.trim_start().starts_with("- ");
    let start = if is_item { range_of(item, text).start } else { first_line };
    let end = after.lines().skip(1).take_while(is_inside).last().map_or(mark.end, |line| range_of(line, text).end);
    let object = &text[start..end];
    for line in object.lines().filter(|line| blocks::key_column(line) == column) {
        if let Some((_, value)) = blocks::entry(line).filter(|(key, _)| DATA_KEYS.contains(key)) {
            find_in_braces(value, found);
            find_in_lines(&object[range_of(line, object).start..], column, found);
        }
    }
    end
}

/// The `- key=value` items of Kustomize's `secretGenerator`, which stands between `before` and `after`.
pub fn find_in_generator<'a>(before: &str, after: &'a str, found: &mut Vec<&'a str>) {
    let mut is_in_literals = false;
    for line in blocks::block_below(after, blocks::key_column(before)).lines() {
        if let Some((key, _)) = blocks::entry(line) {
            is_in_literals = key == "literals";
        } else if is_in_literals {
            let item = blocks::scalar(line.trim_start_matches([' ', '-']));
            found.extend(item.split_once('=').map(|(_, value)| value).filter(|value| is_data(value)));
        }
    }
}

fn find_in_lines<'a>(data: &'a str, column: usize, found: &mut Vec<&'a str>) {
    let mut key_column = None;
    for line in blocks::lines_below(data, column).filter(|line| !line.trim_start().starts_with('#')) {
        let value = match blocks::entry(line) {
            _ if indentation(line) > *key_column.get_or_insert(indentation(line)) => line.trim(),
            Some((_, value)) if !blocks::opens_scalar(value) => blocks::scalar(value),
            _ => continue,
        };
        let is_expression = line.contains(" = ") && !line.trim_end().ends_with('"') && line.trim() != value;
        found.extend((is_data(value) && !is_expression).then_some(value));
    }
}

fn find_in_braces<'a>(text: &'a str, found: &mut Vec<&'a str>) {
    let Some((map, _)) = text.strip_prefix('{').and_then(|map| map.split_once('}')) else { return };
    let values = map.split(',').filter_map(blocks::entry).map(|(_, value)| blocks::scalar(value));
    found.extend(values.filter(|value| is_data(value)));
}

fn is_data(value: &str) -> bool {
    let is_placeholder = has_template(clip(value, 200)) || value.starts_with(['<', '$']) || value.contains("...");
    value.len() >= 3 && (!is_placeholder || look_of(value) == Look::Random)
}
