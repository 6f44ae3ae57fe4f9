//! Finds the identifiers and file names that contain a name, in any case style. A rename must look at these too.

use std::ops::Range;

use cx_record::path::name_of;
use cx_record::{Confidence, Relation, Role};
use cx_store::{FileId, Index};
use cx_text::words::{self, is_identifier_char};
use rayon::prelude::*;

use crate::output::hit::{Hit, Site};

/// One hit for each line and identifier, grouped by identifier, and then one for each file name.
pub fn of<'a>(index: &'a Index, name: &str) -> Vec<Hit<'a>> {
    let parts = words::parts(name);
    let files = parts.iter().map(|part| index.files_that_may_hold(part.as_bytes())).reduce(|mut files, others| {
        files.retain(|file| others.binary_search(file).is_ok());
        files
    });
    let in_file = |file: FileId| {
        let text = index.source(file).text();
        spellings(text, &parts).into_iter().map(move |range| (&text[range.clone()], file, range.start as u32))
    };
    let mut found: Vec<_> = files.unwrap_or_default().into_par_iter().flat_map_iter(in_file).collect();
    found.retain(|(word, ..)| *word != name);
    found.sort_by_key(|(word, ..)| *word);
    found.dedup_by_key(|&mut (word, file, at)| (word, file, index.source(file).line_of(at)));

    let variant = |(word, file, at)| Hit { relation: Some(Relation::Variant), ..Hit::word(index, file, at, word) };
    let mut hits: Vec<_> = found.into_par_iter().map(variant).collect();
    for file in index.files().filter(|&file| !spellings(name_of(index.path(file)), &parts).is_empty()) {
        let hit = Hit::new(file, 0, Site::FileName, Role::Text, Confidence::Name);
        hits.push(Hit { relation: Some(Relation::FileName), ..hit });
    }
    hits
}

/// The identifiers in `text` in which `parts` follow each other, with at most a `_` or `-` between.
fn spellings(text: &str, parts: &[String]) -> Vec<Range<usize>> {
    let Some((first, others)) = parts.split_first() else { return Vec::new() };
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for (start, _) in lower.match_indices(first.as_str()) {
        let rest = others.iter().try_fold(&lower[start + first.len()..], |rest, part| {
            rest.strip_prefix(['_', '-']).unwrap_or(rest).strip_prefix(part.as_str())
        });
        let Some(end) = rest.map(|rest| text.len() - rest.len()) else { continue };
        let (before, from_word) = text.split_at(start);
        let (word, after) = from_word.split_at(end - start);
        if !others.is_empty() || is_whole_part(before, word, after) {
            let is_joint = |c: char| is_identifier_char(c) || c == '-' && word.contains('-');
            found.push(before.trim_end_matches(is_joint).len()..text.len() - after.trim_start_matches(is_joint).len());
        }
    }
    found.dedup();
    found
}

/// `port` is a part of `portName` and `ports`, but not of `import` or `portal`.
fn is_whole_part(before: &str, word: &str, after: &str) -> bool {
    let starts_part = !before.ends_with(char::is_alphabetic)
        || word.starts_with(char::is_uppercase) && !before.ends_with(char::is_uppercase);
    starts_part && !after.trim_start_matches('s').starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, name: &str) -> String {
        Vec::from_iter(spellings(text, &words::parts(name)).into_iter().map(|range| &text[range])).join(" ")
    }

    #[test]
    fn every_case_style_is_found() {
        assert_eq!(
            found("a.newFxOptions(FX_OPTION, my-fx-option, fx option)", "FxOption"),
            "newFxOptions FX_OPTION my-fx-option"
        );
        assert_eq!(found("import portal ports hostPort PORT_A EXPORT", "port"), "ports hostPort PORT_A");
    }
}
