//! Goes through every occurrence of a removed name.

use cx_facts::{Expr, Ref};
use cx_record::Confidence;
use cx_resolver::{DefRef, Navigator, Resolution};
use cx_store::{Field, FileId};

use crate::edits::Edits;
use crate::in_code::{Finding, InCode};
use crate::in_text::InText;
use crate::leftover::{Leftover, Spot};
use crate::removed::Removed;
use crate::unparsed::{is_in_markup, offsets_of};

/// The occurrences that are left over, and the places where the name is only a word, as in a comment.
pub fn judge(edits: &Edits<'_>, removed: &Removed) -> (Vec<Leftover>, Vec<(FileId, u32)>) {
    let index = edits.index;
    let navigator = Navigator::new(index);
    // Text can only name a member by its owner, and that has a record of its own.
    let is_only_in_code = removed.went_with_owner && !removed.is_local;
    let (mut left, mut prose) = (Vec::new(), Vec::new());
    for spelling in removed.spellings() {
        let files = match removed.home.file {
            Some(home) if removed.is_local => vec![home],
            _ if is_only_in_code => index.files_with(Field::Used, &spelling),
            _ => index.files_that_may_hold(spelling.as_bytes()),
        };
        let wants_prose = !is_only_in_code && spelling == removed.name && !removed.fate.still_exists();
        for file in files {
            for at in offsets_of(index.source(file).text(), &spelling) {
                let confidence = match in_code(&navigator, edits, removed, file, at, &spelling) {
                    Finding::Left(confidence) => Some(confidence),
                    Finding::OnlySpelled => InText { index, edits, removed, file, at, spelling: &spelling }.judge(),
                    Finding::SomethingElse => continue,
                };
                if let Some(confidence) = confidence {
                    let spot = Spot { file, at, confidence };
                    left.push(Leftover::Use { spot, name: spelling.clone(), cause: removed.cause.clone() });
                } else if wants_prose {
                    prose.push((file, at));
                }
            }
        }
    }
    (left, prose)
}

fn in_code<'a>(
    navigator: &Navigator<'a>,
    edits: &Edits<'a>,
    removed: &Removed,
    file: FileId,
    at: u32,
    spelling: &str,
) -> Finding {
    let index = edits.index;
    let facts = index.facts(file);
    let refs = Vec::from_iter(facts.refs_at(at).iter().filter(|used| facts.name(used.name) == spelling));
    if refs.is_empty() {
        let is_orphaned = facts.def_at(at).is_some_and(|id| removed.has_left_prototype(index, DefRef { file, id }));
        return if is_orphaned { Finding::Left(Confidence::Likely) } else { Finding::OnlySpelled };
    }
    let is_of_its_language = spelling == removed.name && index.info(file).lang.mixes_with(removed.lang);
    // A shorthand names both a field and a variable, and either may be left.
    let findings = refs.iter().map(|used| InCode { index, navigator, edits, removed, file, used }.judge());
    let finding = is_of_its_language.then(|| findings.min()).flatten().unwrap_or(Finding::SomethingElse);
    // Templates and frameworks show few types, so what does not resolve there is judged by the text around it.
    let is_conventional =
        |used: &&Ref| is_in_markup(index, file, at) || matches!(navigator.named(file, used), Expr::Registered { .. });
    let is_resolved = |used: &Ref| {
        matches!(
            navigator.answer(file, used).resolution,
            Some(Resolution::Defs(_, Confidence::Exact) | Resolution::Local(_))
        )
    };
    let is_open = refs.iter().any(|used| is_conventional(used) && !is_resolved(used));
    if is_open { finding.min(Finding::OnlySpelled) } else { finding }
}
