//! Identifiers and file names that contain a name, in any case style: what a rename must also look at.

use cx_record::path::name_of;
use cx_record::{Confidence, Kind, Record, Relation, Role};
use cx_store::{FileId, Found, Index};
use cx_text::words::{self, is_identifier_char};
use rayon::prelude::*;

use crate::records::score_of;
use crate::references::word_record;

/// Where `parts` follow each other in `text`, with at most a `_` or `-` between, as (start, end) of the identifier.
fn spellings(text: &str, parts: &[String]) -> Vec<(usize, usize)> {
    let lower = text.to_ascii_lowercase();
    let Some((first, others)) = parts.split_first() else { return Vec::new() };
    let spelling = |(start, _): (usize, &str)| {
        let rest = others.iter().try_fold(&lower[start + first.len()..], |rest, part| {
            rest.strip_prefix(['_', '-']).unwrap_or(rest).strip_prefix(part.as_str())
        })?;
        let end = text.len() - rest.len();
        // `port` is in `portName` and `ports`, but not in `import` or `portal`.
        let starts_part = !text[..start].ends_with(char::is_alphabetic)
            || text[start..].starts_with(char::is_uppercase) && !text[..start].ends_with(char::is_uppercase);
        let ends_part = !text[end..].trim_start_matches('s').starts_with(char::is_lowercase);
        let is_joint = |c: char| is_identifier_char(c) || c == '-' && text[start..end].contains('-');
        let whole = (
            text[..start].trim_end_matches(is_joint).len(),
            text.len() - text[end..].trim_start_matches(is_joint).len(),
        );
        (!others.is_empty() || starts_part && ends_part).then_some(whole)
    };
    let mut found: Vec<_> = lower.match_indices(first.as_str()).filter_map(spelling).collect();
    found.dedup();
    found
}

/// One record for each line and identifier, grouped by identifier, then one for each file name.
pub fn of(index: &Index, name: &str) -> Vec<Found> {
    let parts = words::parts(name);
    let holders = parts.iter().map(|part| index.files_that_may_hold(part.as_bytes())).reduce(|mut files, others| {
        files.retain(|file| others.binary_search(file).is_ok());
        files
    });
    let in_file = |file: FileId| {
        let source = index.source(file);
        let others =
            spellings(source.text(), &parts).into_iter().filter(|&(start, end)| &source.text()[start..end] != name);
        others.map(move |(start, end)| {
            word_record(index, file, start as u32, &source.text()[start..end], Some(Relation::Variant))
        })
    };
    let mut results: Vec<_> = holders.unwrap_or_default().into_par_iter().flat_map_iter(in_file).collect();
    results.sort_by(|a, b| a.record.name.cmp(&b.record.name));
    results.dedup_by(|a, b| (a.file, a.record.line, &a.record.name) == (b.file, b.record.line, &b.record.name));

    let file_record = |file: FileId| {
        let (name, relation) = (name_of(index.path(file)).to_owned(), Some(Relation::FileName));
        let (role, kind, confidence) = (Some(Role::Text), Some(Kind::File), Some(Confidence::Name));
        Found {
            file,
            record: Record {
                role,
                kind,
                text: name.clone(),
                name,
                relation,
                confidence,
                score: score_of(Confidence::Name),
                ..index.record(file)
            },
        }
    };
    results.extend(
        index.files().filter(|&file| !spellings(name_of(index.path(file)), &parts).is_empty()).map(file_record),
    );
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, name: &str) -> String {
        Vec::from_iter(spellings(text, &words::parts(name)).into_iter().map(|(start, end)| &text[start..end])).join(" ")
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
