//! Goes through every occurrence of a removed name.

use cx_record::{Confidence, Record};
use cx_store::{Field, FileId, Found, Index};

use super::edits::Edits;
use super::in_code::{Finding, InCode, is_orphaned_prototype};
use super::in_text::{self, InText};
use super::removed::Removed;
use cx_navigate::records::score_of;
use cx_navigate::references::word_record;
use cx_resolver::resolution::Navigator;
use cx_resolver::{DefRef, rules};

#[derive(Default)]
pub struct Leftovers {
    pub left: Vec<Found>,
    /// Where the name is only a word, as in a comment.
    pub prose: Vec<(FileId, u32)>,
}

/// The record of a place that `head` has left behind.
pub fn record(index: &Index, file: FileId, at: u32, name: &str, confidence: Confidence, head: &Record) -> Found {
    let record = Record {
        kind: head.kind,
        symbol: head.symbol.clone(),
        why: head.why.clone(),
        confidence: Some(confidence),
        score: score_of(confidence),
        ..word_record(index, file, at, name, None).record
    };
    Found { file, record }
}

pub fn of(index: &Index, edits: &Edits<'_>, removed: &Removed) -> Leftovers {
    let (navigator, mut leftovers) = (Navigator::new(index), Leftovers::default());
    for spelling in in_text::spellings(removed) {
        // Text can only name a member by its owner, and that has a record of its own.
        let is_only_in_code = removed.went_with_owner() && !removed.is_local;
        let files = match removed.home.file {
            Some(home) if removed.is_local => vec![home],
            _ if is_only_in_code => index.files_with(Field::Used, &spelling),
            _ => index.files_that_may_hold(spelling.as_bytes()),
        };
        for file in files {
            for at in in_text::occurrences(index.source(file).text(), &spelling) {
                let in_text = InText { index, edits, removed, file, at, spelling: &spelling };
                let confidence = match in_code(&navigator, edits, removed, file, at, &spelling) {
                    Finding::Left(confidence) => Some(confidence),
                    Finding::OnlySpelled => in_text.judge(),
                    Finding::SomethingElse => continue,
                };
                match confidence {
                    Some(sure) => leftovers.left.push(record(index, file, at, &spelling, sure, &removed.head)),
                    None if !is_only_in_code && spelling == removed.name && !removed.fate.still_exists() => {
                        leftovers.prose.push((file, at))
                    }
                    None => {}
                }
            }
        }
    }
    leftovers
}

fn in_code<'a>(
    navigator: &Navigator<'a>,
    edits: &Edits<'a>,
    removed: &Removed,
    file: FileId,
    at: u32,
    spelling: &str,
) -> Finding {
    let index = navigator.resolver.index;
    let facts = index.facts(file);
    let refs = Vec::from_iter(facts.refs_at(at).iter().filter(|used| facts.name(used.name) == spelling));
    if refs.is_empty() {
        let is_orphaned = facts.def_at(at).is_some_and(|id| is_orphaned_prototype(index, removed, DefRef { file, id }));
        return if is_orphaned { Finding::Left(Confidence::Likely) } else { Finding::OnlySpelled };
    }
    if spelling != removed.name || !rules::are_compatible(index.info(file).lang, removed.lang) {
        return Finding::SomethingElse;
    }
    // A shorthand names both a field and a variable, and either may be left.
    let findings = refs.into_iter().map(|used| InCode { navigator, edits, removed, file, used }.judge());
    findings.min().unwrap_or(Finding::SomethingElse)
}
