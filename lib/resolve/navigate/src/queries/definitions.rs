//! Where a target is defined: the answer of `cx-def`.

use cx_note::{NavigationNote, Notes};
use cx_record::{Confidence, Kind, Record, Role};
use cx_resolver::Navigator;
use cx_store::{Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::unresolved;
use crate::output::records;
use crate::targets::referent::Referent;
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;

const MAX_LISTED_TARGETS: usize = 20;

/// The definitions of each target, best first, each once.
pub fn definitions(index: &Index, targets: &[Target], selection: &Selection, notes: &mut Notes) -> Vec<Found> {
    let navigator = Navigator::following_outside(index);
    let mut seen = FxHashSet::default();
    let mut results = Vec::new();
    let mut unanswered = 0;
    for target in targets.iter().filter(|target| !target.is_context()) {
        let mut referents = referents::of(&navigator, target, Prefer::Use, notes);
        unanswered += usize::from(referents.is_empty() && matches!(target, Target::Piped(_)));
        if let Some((Referent::Word(word), _)) = referents.first()
            && let Some(lines @ 1..) = unresolved::lines_with_word(index, word)
        {
            notes.remark(NavigationNote::OnlyAsWord { word: word.clone(), lines });
        }
        referents.retain(|(referent, _)| seen.insert(referent.clone()));
        let mut found = definition_records(index, &referents);
        selection.apply(index, &mut found, notes);
        if let Target::Symbol(name) = target {
            list_namesakes(name, &found, notes);
        }
        results.extend(found);
    }
    if unanswered > 0 {
        notes.remark(NavigationNote::RecordsWithoutDefinition { records: unanswered });
    }
    results
}

pub fn definition_records(index: &Index, referents: &[(Referent, Confidence)]) -> Vec<Found> {
    let hits = referents.par_iter().flat_map_iter(|(referent, confidence)| referent.definitions(index, *confidence));
    records::of(index, hits.collect())
}

/// Says how to ask for each of several definitions that share a name.
pub fn list_namesakes(name: &str, definitions: &[Found], notes: &mut Notes) {
    let mut records = Vec::from_iter(definitions.iter().map(|found| &found.record));
    records.retain(|record| record.role == Some(Role::Definition));
    // The parts of a partial or reopened class are one symbol.
    records.dedup_by(|a, b| a.symbol == b.symbol && !a.kind.is_some_and(Kind::is_callable));
    if records.len() < 2 {
        return;
    }
    let target = |record: &&Record| {
        let is_overloaded = records.iter().filter(|other| other.symbol == record.symbol).count() > 1;
        if is_overloaded { format!("{}:{}:{}", record.path, record.line, record.name) } else { record.symbol.clone() }
    };
    let targets = records.iter().take(MAX_LISTED_TARGETS).map(target).collect();
    notes.remark(NavigationNote::Namesakes { name: name.to_owned(), definitions: records.len(), targets });
}
