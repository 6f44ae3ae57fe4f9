//! From a target to the things that it is about.

use cx_facts::{Flags, LocalId};
use cx_note::Notes;
use cx_record::path::folder_of;
use cx_record::{ChangeKind, Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::words;

use crate::{Piped, Place, Target};
use cx_resolver::resolution::{Navigator, Resolution};
use cx_resolver::resolver::{Doubt, Module};
use cx_resolver::{DefRef, symbol};

const MAX_MAIN_DEFINITIONS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Def(DefRef),
    Local(FileId, LocalId),
    /// A module, by the file that best stands for it.
    File(FileId),
    /// A name that has no definition in the workspace.
    Word(String),
}

/// Where one name both defines and uses, as an embedded field does, which is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Definition,
    Use,
}

type Subjects = Vec<(Subject, Confidence)>;

fn exactly(index: &Index, defs: impl IntoIterator<Item = DefRef>) -> Subjects {
    defs.into_iter().map(|def| (Subject::Def(symbol::main(index, def)), Confidence::Exact)).collect()
}

/// A use of a symbol that has one definition for each branch of an `#if` may run any of them.
fn confidence_in_body(index: &Index, def: DefRef) -> Confidence {
    let is_conditional = |def: &DefRef| def.get(index).flags.has(Flags::CONDITIONAL);
    let has_several = is_conditional(&def) && symbol::group(index, def).into_iter().filter(is_conditional).count() > 1;
    if has_several { Confidence::Likely } else { Confidence::Exact }
}

/// The few definitions that a file is mostly about: public ones first, then the larger.
pub fn main_definitions(index: &Index, file: FileId) -> Vec<DefRef> {
    let outline = index.outline(file);
    let top = outline.defs().filter(|(_, def)| def.is_symbol() && def.parent.is_none() && !def.flags.has(Flags::LOCAL));
    let mut top: Vec<_> = top.collect();
    top.sort_by_key(|(_, def)| {
        let is_data = !def.kind.is_type() && !def.kind.is_callable();
        (
            def.flags.has(Flags::TEST),
            is_data,
            !def.flags.has(Flags::PUBLIC),
            def.owner.0 != 0,
            std::cmp::Reverse(def.end - def.start),
        )
    });
    top.iter().take(MAX_MAIN_DEFINITIONS).map(|&(id, _)| DefRef { file, id }).collect()
}

pub fn subjects(navigator: &Navigator<'_>, target: &Target, prefer: Prefer, notes: &mut Notes) -> Subjects {
    let index = navigator.resolver.index;
    match target {
        Target::Symbol(text) => {
            let found = exactly(index, symbol::find(index, text));
            let name = text.rsplit(['.', ':', '#']).next().unwrap_or(text);
            if found.is_empty() {
                let near = symbol::suggestions(index, text);
                let hint = if near.is_empty() { String::new() } else { format!("; nearest: {}", near.join(", ")) };
                notes.remark(format!("no definition of {text}{hint}"));
                return vec![(Subject::Word(name.to_owned()), Confidence::Name)];
            }
            found
        }
        Target::Place(place) => at_typed_place(navigator, place, prefer, notes),
        Target::Gone(record) => exactly(index, symbol::find(index, &record.symbol)),
        Target::Piped(piped) if piped.record.change_kind().is_some() => exactly(index, changed(navigator, piped)),
        Target::Piped(piped) => {
            let place = piped.place();
            // A call through an interface stands where it is, but was listed for the symbol that it carries.
            let is_indirect =
                piped.resolved && piped.record.confidence != Some(Confidence::Exact) && !piped.record.symbol.is_empty();
            let carried = is_indirect.then(|| symbol::find(index, &piped.record.symbol)).filter(|defs| defs.len() == 1);
            let prefer = if piped.record.role.is_some_and(|role| role.defines() || role == Role::Implementation) {
                Prefer::Definition
            } else {
                prefer
            };
            let named = || {
                named_at(navigator, &place, prefer)
                    .filter(|found| found.iter().any(|(subject, _)| !matches!(subject, Subject::Word(_))))
            };
            match carried {
                Some(defs) => vec![(Subject::Def(defs[0]), piped.record.confidence.unwrap_or(Confidence::Likely))],
                None => named().unwrap_or_else(|| around(navigator, &place)),
            }
        }
    }
}

/// The definition that a record from cx-diff is about, if the work tree has it. A passage is about none.
pub fn changed(navigator: &Navigator<'_>, piped: &Piped) -> Vec<DefRef> {
    let (index, record) = (navigator.resolver.index, &piped.record);
    if record.role == Some(Role::Text) || record.kind == Some(Kind::File) {
        return Vec::new();
    }
    if record.change_kind() == Some(ChangeKind::Deleted) {
        return symbol::find(index, &record.symbol);
    }
    let offset = index.source(piped.file).offset(record.line, record.col);
    let id = index.facts(piped.file).def_at(offset).filter(|_| record.col != 0);
    id.map_or_else(|| symbol::find(index, &record.symbol), |id| vec![DefRef { file: piped.file, id }])
}

/// The definitions that the targets are about, each once. A mere namesake is none.
pub fn definitions_of(navigator: &Navigator<'_>, targets: &[Target], prefer: Prefer, notes: &mut Notes) -> Vec<DefRef> {
    let subjects = targets
        .iter()
        .filter(|target| !target.is_context())
        .flat_map(|target| subjects(navigator, target, prefer, notes));
    let mut seen = rustc_hash::FxHashSet::default();
    let def = |subject| {
        if let (Subject::Def(def), Confidence::Exact | Confidence::Likely) = subject { Some(def) } else { None }
    };
    subjects.filter_map(def).filter(|def| seen.insert(*def)).collect()
}

/// The offset of a place's column, or of its name on its line.
pub fn offset_of(navigator: &Navigator<'_>, place: &Place) -> Option<u32> {
    let (source, facts) = (navigator.resolver.index.source(place.file), navigator.resolver.index.facts(place.file));
    if place.name.is_empty() {
        return (place.col != 0).then(|| source.offset(place.line, place.col));
    }
    let is_word = |at: &u32| source.word_at(*at) == place.name || !place.name.chars().all(words::is_identifier_char);
    let offsets =
        source.line(place.line).match_indices(&place.name).map(|(at, _)| source.line_start(place.line) + at as u32);
    offsets
        .filter(is_word)
        .min_by_key(|&at| (facts.def_at(at).is_none(), facts.local_at(at).is_none(), facts.refs_at(at).is_empty()))
}

fn at_typed_place(navigator: &Navigator<'_>, place: &Place, prefer: Prefer, notes: &mut Notes) -> Subjects {
    let index = navigator.resolver.index;
    let (source, shown) = (index.source(place.file), format!("{}:{}", index.shown_path(place.file), place.line));
    let mut place = place.clone();
    if !place.name.is_empty() {
        let Some(at) = offset_of(navigator, &place) else {
            let line = cx_record::clip(source.line(place.line), 0);
            notes.remark(format!("{shown} does not hold {}; it reads: {line}", place.name));
            return Vec::new();
        };
        place.col = source.position(at).1;
    }
    let prefer = if place.name.is_empty() { prefer } else { Prefer::Definition };
    let word = source.word_at(source.offset(place.line, place.col));
    let is_parsed = index.info(place.file).parsed;
    let found = match named_at(navigator, &place, prefer) {
        Some(found) => found,
        None if place.col != 0 && !word.is_empty() && !is_parsed => {
            vec![(Subject::Word(word.to_owned()), Confidence::Name)]
        }
        None => around(navigator, &place),
    };
    match found.first() {
        None | Some((Subject::Word(_), _)) if !is_parsed => {
            notes.remark(format!("{} is plain text to cx, so nothing in it is resolved", index.shown_path(place.file)))
        }
        Some((Subject::Word(word), _)) => notes.remark(format!("{word} at {shown} is not defined in the workspace")),
        None => notes.remark(format!("no name or definition at {shown}; point at one with PATH:LINE:Name")),
        _ => {}
    }
    found
}

/// What the name at the place's column means. `None` if there is no name.
fn named_at(navigator: &Navigator<'_>, place: &Place, prefer: Prefer) -> Option<Subjects> {
    let (index, file) = (navigator.resolver.index, place.file);
    let facts = index.facts(file);
    let offset = (place.col != 0 && place.line != 0).then(|| index.source(file).offset(place.line, place.col))?;
    let defined = || {
        let local = || facts.local_at(offset).map(|id| vec![(Subject::Local(file, id), Confidence::Exact)]);
        facts.def_at(offset).map(|id| exactly(index, [DefRef { file, id }])).or_else(local)
    };
    let used = || {
        facts.refs_at(offset).iter().find_map(|used| match navigator.resolve(file, used) {
            Resolution::Defs(defs, confidence) => Some(
                navigator
                    .graded(file, &defs, confidence)
                    .into_iter()
                    .map(|(def, sure)| {
                        (Subject::Def(symbol::main(index, def)), sure.max(confidence_in_body(index, def)))
                    })
                    .collect(),
            ),
            Resolution::Local(id) => Some(vec![(Subject::Local(file, id), Confidence::Exact)]),
            Resolution::Module(module) => module_subject(navigator, &module, navigator.answer(file, used).is_open),
            Resolution::Outside => None,
        })
    };
    let outside = || {
        facts
            .refs_at(offset)
            .first()
            .map(|used| vec![(Subject::Word(facts.name(used.name).to_owned()), Confidence::Name)])
    };
    let found = if prefer == Prefer::Use { used().or_else(defined) } else { defined().or_else(used) };
    found.or_else(outside).or_else(|| imported_at(navigator, file, offset))
}

/// The module whose spelling in an import covers `offset`.
fn imported_at(navigator: &Navigator<'_>, file: FileId, offset: u32) -> Option<Subjects> {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    let span = index.facts(file).span_at(offset).filter(|span| span.role == Role::Import)?;
    let written = index.source(file).slice(span.at, span.at + span.length);
    let spelling = if r.rules(file).has_computed_imports() { written } else { written.trim_matches(['"', '\'', '`']) };
    let (meaning, doubt) = r.doubted(|| r.rules(file).module(r, file, spelling));
    let guessing = &navigator.guessing().resolver;
    let meaning = if doubt.has(Doubt::UNFOUND) { r.rules(file).module(guessing, file, spelling) } else { meaning };
    let is_guess = doubt != Doubt::default() || meaning.modules().nth(1).is_some();
    let files: Vec<_> =
        meaning.modules().filter_map(|module| module_subject(navigator, module, is_guess)).flatten().collect();
    let found = Some(files).filter(|files| !files.is_empty());
    found.or_else(|| Some(vec![(Subject::Word(spelling.to_owned()), Confidence::Name)]))
}

fn module_subject(navigator: &Navigator<'_>, module: &Module, is_guess: bool) -> Option<Subjects> {
    let index = navigator.resolver.index;
    let files: Vec<_> = match module {
        Module::Inline(def) => return Some(exactly(index, [*def])),
        Module::File(file) => vec![*file],
        Module::Folder(root, folder) => index
            .files_below(*root, folder)
            .map(FileId)
            .filter(|&file| folder_of(index.path(file)) == &**folder)
            .collect(),
        Module::Named(name) => navigator.resolver.files_with(cx_facts::keys::package(name)).to_vec(),
    };
    let is_namesake =
        |file| cx_record::path::stem_of(index.path(file)) == cx_record::path::name_of(folder_of(index.path(file)));
    let best =
        files.into_iter().min_by_key(|&file| (!index.info(file).parsed, index.info(file).area, !is_namesake(file)))?;
    Some(vec![(Subject::File(best), if is_guess { Confidence::Likely } else { Confidence::Exact })])
}

/// The definition named on the line, else the one around it. Without a line, the file's main definitions.
fn around(navigator: &Navigator<'_>, place: &Place) -> Subjects {
    let (index, file) = (navigator.resolver.index, place.file);
    if place.line == 0 {
        return exactly(index, main_definitions(index, file));
    }
    let (outline, source) = (index.outline(file), index.source(file));
    let line = source.line_start(place.line)..source.line_start(place.line.saturating_add(1));
    let named = outline.named_within(line).filter(|&id| outline.def(id).is_symbol()).min();
    let offset = source.offset(place.line, place.col).max(source.first_word(place.line));
    let enclosing = outline.enclosing(offset).filter(|&id| outline.def(id).kind != Kind::Impl);
    let id = if place.col == 0 { named.or(enclosing) } else { enclosing.or(named) };
    exactly(index, id.map(|id| DefRef { file, id }))
}
