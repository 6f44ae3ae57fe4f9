//! Where a target is used: the answer of `cx-refs`.

mod members;
mod top_uses;
mod variants;

use std::collections::BTreeSet;

use cx_note::{FamilySize, NavigationNote, Notes, RemoteNote, UseTotals};
use cx_record::{Area, Confidence, Word};
use cx_resolver::{DefRef, Navigator, pins, uses};
use cx_store::{Field, Found, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::definitions::{definition_records, list_namesakes};
use super::unresolved::{self, Examined, Extent, Known, Occurrence, Unresolved};
use super::use_search::{Uses, by_name};
use crate::output::hit::{Binding, Hit, Reason};
use crate::output::records::{self, place_of};
use crate::targets::referent::{Referent, Referents};
use crate::targets::referents::{self, Prefer};
use crate::targets::target::Target;
use top_uses::SearchHit;

/// The size of a method's family is worked out unasked only if its name is defined in at most so many files.
const MAX_FILES_FOR_FAMILY_HINT: usize = 60;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ReferenceOptions {
    /// Add every line that has the name as a whole word.
    pub all: bool,
    /// Also add identifiers and file names that contain the name.
    pub variants: bool,
    /// Add the methods that must have the same signature.
    pub family: bool,
    /// Add a type's constants, variants and fields.
    pub members: bool,
    /// Follow search hits completely, like resolved names.
    pub uncapped: bool,
}

/// For each referent its definition and then its uses. Piped records are passed on in their order, and the uses of
/// a search hit rank some way below it. `uses_of_removed` are listed after the uses, unless they were piped in.
pub fn references(
    index: &Index,
    targets: &[Target],
    uses_of_removed: Vec<Found>,
    options: ReferenceOptions,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Found> {
    let navigator = Navigator::following_outside(index);
    let Input { piped, search_hits, asked } = Input::of(&navigator, targets, options, notes);
    let piped_places: FxHashSet<_> = piped.iter().map(place_of).collect();
    let is_new = |found: &Found| !piped_places.contains(&place_of(found));
    let mut results = top_uses::among(index, piped, &search_hits, is_new, selection, notes);

    // Each referent is followed by its resolved uses.
    let followed = with_additions(&navigator, asked.clone(), options);
    let defs = Vec::from_iter(followed.iter().filter_map(|(referent, _)| referent.def()));
    let names = names_of(index, &asked);
    let list = || {
        // In a family, a call through an interface is listed under that alone.
        let uses =
            if options.family { Uses::search(index, &[], &defs, None) } else { Uses::search(index, &defs, &[], None) };
        let hits =
            followed.par_iter().flat_map_iter(|(it, sure)| definition_and_uses(index, it, *sure, &uses, options));
        results.extend(records::of(index, hits.collect()).into_iter().filter(is_new));
        results.extend(uses_of_removed.into_iter().filter(is_new));

        // The other lines that have its name are listed if they were asked for, and otherwise counted.
        let listed = results.iter().map(|found| (found.file, found.record.line)).collect();
        let known = Known { unresolved: uses.unresolved, listed };
        let extent = if options.all || options.variants { Extent::Everywhere } else { Extent::ForCount };
        (unlisted_words(index, &defs, &names, &known, extent), known)
    };
    // A family is found by one thread, which would leave the other cores idle.
    let (family, ((mut words, examined), known)) =
        rayon::join(|| (!options.family).then(|| family_to_suggest(index, &followed)).flatten(), list);
    if examined.passed_over > 0 {
        notes
            .warn(RemoteNote::CountedInPart { files: examined.files, of_files: examined.files + examined.passed_over });
    }
    words.retain(|word| selection.file_rejection(index, word.file).is_none());
    if options.all || options.variants {
        results.extend(records::of(index, word_hits(index, &std::mem::take(&mut words))));
    }
    if options.variants {
        results.extend(names.iter().flat_map(|name| records::of(index, variants::of(index, name))));
    }
    selection.apply(index, &mut results, notes);

    let mut unresolved = Unresolved::default();
    unresolved.add_estimate(index, &Vec::from_iter(search_hits.iter().map(|hit| hit.def)));
    unresolved.add(&words, &examined);
    unresolved.lines.retain(|line| !known.listed.contains(line) && selection.file_rejection(index, line.0).is_none());
    unresolved.is_listed_by_all = search_hits.is_empty();
    unresolved.report(notes);
    if !followed.is_empty() {
        notes.remark(NavigationNote::Totals { uses: totals(index, &results), unlisted_lines: words.len(), family });
    }
    results
}

/// The targets, sorted by how far each is followed.
#[derive(Default)]
struct Input {
    piped: Vec<Found>,
    /// These get only a few of their uses.
    search_hits: Vec<SearchHit>,
    /// These get all of their uses.
    asked: Referents,
}

impl Input {
    fn of(navigator: &Navigator<'_>, targets: &[Target], options: ReferenceOptions, notes: &mut Notes) -> Self {
        let index = navigator.resolver.index;
        let follows_all = options.uncapped || options.family || options.members;
        let (mut input, mut seen) = (Self::default(), FxHashSet::default());
        for target in targets {
            let mut found = Referents::new();
            if !target.is_context() {
                found = referents::of(navigator, target, Prefer::Definition, notes);
            }
            // The uses of a route are its clients, and not the other uses of its handler.
            if found.iter().any(|(referent, _)| matches!(referent, Referent::Route(_))) {
                found.retain(|(referent, _)| referent.def().is_none());
            }
            if let Target::Piped(piped) = target {
                input.piped.push(piped.passed_on(index));
                found.retain(|(_, confidence)| *confidence != Confidence::Name);
            }
            found.retain(|(referent, _)| seen.insert(referent.clone()));
            match target {
                Target::Piped(piped) if !piped.resolved && !follows_all => {
                    let hit = |def| SearchHit { def, rank: input.piped.len() - 1, score: piped.record.score };
                    input.search_hits.extend(found.iter().filter_map(|(referent, _)| referent.def()).map(hit));
                    continue;
                }
                Target::Symbol(name) if found.len() > 1 => {
                    list_namesakes(name, &definition_records(index, &found), notes);
                }
                _ => {}
            }
            input.asked.extend(found);
        }
        input
    }
}

/// Adds the families and members that the options ask for.
fn with_additions(navigator: &Navigator<'_>, mut referents: Referents, options: ReferenceOptions) -> Referents {
    if options.family {
        referents = widen(referents, |def| family_of(navigator, def));
    }
    if options.members {
        referents = widen(referents, |def| members::of(navigator.resolver.index, def));
    }
    referents
}

/// Puts the definitions that `more` gives for each referent right after it.
fn widen(referents: Referents, more: impl Fn(DefRef) -> Vec<DefRef>) -> Referents {
    let (mut widened, mut seen) = (Vec::new(), FxHashSet::default());
    for (referent, confidence) in referents {
        let added = referent.def().filter(|_| !seen.contains(&referent)).map(&more).unwrap_or_default();
        for referent in std::iter::once(referent).chain(added.into_iter().map(Referent::Def)) {
            if seen.insert(referent.clone()) {
                widened.push((referent, confidence));
            }
        }
    }
    widened
}

fn family_of(navigator: &Navigator<'_>, def: DefRef) -> Vec<DefRef> {
    navigator.resolver.family(def).into_iter().map(|(other, _)| other).collect()
}

/// What `--family` would add to the only referent, if that is quick to find.
fn family_to_suggest(index: &Index, referents: &[(Referent, Confidence)]) -> Option<FamilySize> {
    let [(Referent::Def(def), _)] = *referents else { return None };
    let is_rare = index.files_with(Field::Defined, def.name(index)).len() <= MAX_FILES_FOR_FAMILY_HINT;
    let family = is_rare.then(|| family_of(&Navigator::following_outside(index), def)).filter(|it| !it.is_empty())?;
    let uses = Uses::search(index, &[def], &family, None);
    Some(FamilySize { declarations: family.len(), uses: uses.places(&family).difference(&uses.places(&[def])).count() })
}

/// A referent's definition, and then its uses by role.
fn definition_and_uses<'a>(
    index: &'a Index,
    referent: &Referent,
    confidence: Confidence,
    uses: &Uses,
    options: ReferenceOptions,
) -> Vec<Hit<'a>> {
    let mut hits = referent.definitions(index, confidence);
    if let Referent::Route(id) = *referent {
        let mut clients =
            Vec::from_iter(cx_routes::clients(index, id).iter().map(|client| Hit::client(index, client, id)));
        clients.sort_by_cached_key(|hit| hit.area(index));
        hits.extend(clients);
    }
    let Some(binding) = hits.first().and_then(Hit::binding) else { return hits };
    let found = match *referent {
        Referent::Def(def) => {
            // `self.x = 1` both defines and writes.
            let others = uses.by_def[&def].iter().filter(|it| (it.file, it.at) != (def.file, def.get(index).at));
            others.cloned().collect()
        }
        Referent::Local(file, id) => uses::of_local(index, file, id),
        Referent::Module(_) | Referent::Route(_) | Referent::Word(_) => Vec::new(),
    };
    let mut found: Vec<_> = found.par_iter().map(|found| use_hit(index, found, binding, options)).collect();
    found.par_sort_by_cached_key(|hit| (hit.role, hit.area(index), hit.confidence));
    hits.extend(found);
    hits
}

fn use_hit<'a>(index: &'a Index, found: &uses::Use, binding: Binding, options: ReferenceOptions) -> Hit<'a> {
    let relation = || members::relation(index.source(found.file), found.at, found.role, binding.kind(index));
    let mut hit = Hit { relation: options.members.then(relation), ..Hit::use_of(index, found, binding) };
    if let Binding::Def(def) = binding
        && pins::mismatch(index, found.file, def.file).is_some()
    {
        hit.confidence = hit.confidence.max(Confidence::Likely);
        hit.reasons.push(Reason::OtherVersion(found.file, def.file));
    }
    hit
}

fn names_of<'a>(index: &'a Index, referents: &'a [(Referent, Confidence)]) -> BTreeSet<&'a str> {
    let names = referents.iter().filter_map(|(referent, _)| match referent {
        Referent::Def(def) => Some(def.name(index)),
        Referent::Word(word) => Some(word.as_str()),
        Referent::Local(..) | Referent::Module(_) | Referent::Route(_) => None,
    });
    names.collect()
}

/// The other lines that have one of the `asked` names, or that may use one of `defs`.
fn unlisted_words<'a>(
    index: &'a Index,
    defs: &[DefRef],
    asked: &BTreeSet<&'a str>,
    known: &Known,
    extent: Extent<'_>,
) -> (Vec<Occurrence<'a>>, Examined) {
    let mut names = by_name(index, defs);
    for name in asked {
        names.entry(name).or_default();
    }
    let (mut words, examined) = unresolved::occurrences(index, &names, known, extent);
    words.retain(|word| word.may_be_use || asked.contains(word.name));
    (words, examined)
}

/// What `--all` adds, with what may be a use first.
fn word_hits<'a>(index: &Index, words: &[Occurrence<'a>]) -> Vec<Hit<'a>> {
    let word_hit = |word: &Occurrence<'a>| {
        let reason = if word.may_be_use { Reason::MayBeUse } else { Reason::SameSpelling };
        Hit { reasons: vec![reason], ..Hit::word(index, word.file, word.at, word.name) }
    };
    let mut hits: Vec<_> = words.par_iter().map(word_hit).collect();
    hits.par_sort_by_cached_key(|hit| (!matches!(hit.reasons[..], [Reason::MayBeUse]), hit.area(index), hit.role));
    hits
}

/// Counts the uses among `results`, by area and by root.
pub fn totals(index: &Index, results: &[Found]) -> UseTotals {
    let mut uses = Vec::from_iter(results.iter().filter(|found| found.record.confidence.is_some()));
    uses.retain(|found| !found.record.role.is_some_and(|role| role.defines()));
    let in_area = |area| uses.iter().filter(|found| found.record.area == Some(area)).count();
    let mut by_root = Vec::from_iter(index.workspace().roots.iter().map(|root| (root.name.clone(), 0)));
    for found in uses.iter().filter(|found| !index.is_installed(found.file)) {
        by_root[index.root_of(found.file)].1 += 1;
    }
    // Of an organisation's repositories, nearly all have none.
    by_root.retain(|(_, count)| *count > 0 || !index.is_published());
    UseTotals { total: uses.len(), by_area: Area::ALL.iter().map(|&area| (area, in_area(area))).collect(), by_root }
}
