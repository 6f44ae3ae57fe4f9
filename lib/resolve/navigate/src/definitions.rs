//! The answer of `cx-def`.

use cx_note::Notes;
use cx_record::{Kind, Role, count_of, shell_word};
use cx_store::{Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::records::subject_records;
use crate::subject::{Prefer, Subject};
use crate::{Target, word_matches};
use cx_resolver::DefRef;
use cx_resolver::resolution::Navigator;

const MAX_LISTED_TARGETS: usize = 20;

/// The definitions of each target, best first, each once.
pub fn definitions(index: &Index, targets: &[Target], selection: &Selection, notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::new(index);
    let mut seen = FxHashSet::default();
    let mut results = Vec::new();
    let mut unanswered = 0;
    for target in targets.iter().filter(|target| !target.is_context()) {
        let mut subjects = crate::subject::subjects(&navigator, target, Prefer::Use, notes);
        unanswered += usize::from(subjects.is_empty() && matches!(target, Target::Piped(_)));
        if let Some((Subject::Word(word), _)) = subjects.first() {
            let lines = word_matches::find(index, word).len();
            if lines > 0 {
                notes.remark(format!("the word is on {}: cx-grep -wF {}", count_of(lines, "line"), shell_word(word)));
            }
        }
        subjects.retain(|(subject, _)| seen.insert(subject.clone()));
        let mut found: Vec<_> = subjects
            .par_iter()
            .flat_map_iter(|(subject, confidence)| subject_records(index, subject, *confidence))
            .collect();
        selection.apply(index, &mut found, notes);
        if let Target::Symbol(name) = target {
            list_namesakes(name, found.iter(), notes);
        }
        results.extend(found);
    }
    if unanswered > 0 {
        notes.remark(format!("{} in or at no definition", count_of(unanswered, "piped record")));
    }
    results
}

/// The definitions that a target names or lies in.
pub fn definitions_at(index: &Index, target: &Target, notes: &mut Notes) -> Vec<DefRef> {
    crate::subject::definitions_of(&Navigator::new(index), std::slice::from_ref(target), Prefer::Definition, notes)
}

/// Tells how to ask for each of several definitions that share a name.
pub fn list_namesakes<'a>(name: &str, definitions: impl Iterator<Item = &'a Found>, notes: &mut Notes) {
    let mut records: Vec<_> =
        definitions.map(|found| &found.record).filter(|record| record.role == Some(Role::Definition)).collect();
    // The parts of a partial or reopened class are one symbol.
    records.dedup_by(|a, b| a.symbol == b.symbol && !a.kind.is_some_and(Kind::is_callable));
    if records.len() < 2 {
        return;
    }
    let mut listing = format!("{name} has {} definitions; to ask for one, use:", records.len());
    for record in records.iter().take(MAX_LISTED_TARGETS) {
        let is_overloaded = records.iter().filter(|other| other.symbol == record.symbol).count() > 1;
        let target = if is_overloaded {
            format!("{}:{}:{}", record.path, record.line, record.name)
        } else {
            record.symbol.clone()
        };
        listing.push_str(&format!("\n  {}", shell_word(&target)));
    }
    if records.len() > MAX_LISTED_TARGETS {
        listing.push_str(&format!(
            "\n  and {} more: the `symbol` of each record of `cx-def {}`",
            records.len() - MAX_LISTED_TARGETS,
            shell_word(name)
        ));
    }
    notes.remark(listing);
}
