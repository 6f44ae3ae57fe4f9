//! Resolves a target to its referents: the definitions, locals or modules that it is about.

use std::cmp::Reverse;

use cx_facts::{Flags, Ref, keys};
use cx_note::{NavigationNote, Note, Notes};
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{ChangeKind, Confidence, Kind, Role, clip};
use cx_resolver::{DefRef, Doubt, Module, Navigator, Resolution, resolver_for, symbol};
use cx_store::{FileId, Index};
use rustc_hash::{FxHashMap, FxHashSet};

use super::piped::Piped;
use super::place::Place;
use super::referent::{Referent, Referents};
use super::routes;
use super::target::Target;

const MAX_MAIN_DEFINITIONS: usize = 5;

/// Which is meant where one name both defines and uses, as an embedded field does.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Definition,
    Use,
}

/// What a target refers to. If the user typed it and it refers to nothing in the workspace, a remark says why.
pub fn of(navigator: &Navigator<'_>, target: &Target, prefer: Prefer, notes: &mut Notes) -> Referents {
    let index = navigator.resolver.index;
    match target {
        Target::Symbol(text) => of_symbol(index, text, notes),
        Target::Request(request) => routes::of_request(index, request, notes),
        Target::Piped(piped) if let Some(found) = routes::of_record(index, piped) => found,
        Target::Place(place) => of_typed_place(navigator, place, prefer, notes),
        Target::Gone(record) => exactly(index, symbol::find(index, &record.symbol)),
        Target::Piped(piped) if piped.record.change_kind().is_some() => exactly(index, changed_defs(index, piped)),
        Target::Piped(piped) => of_piped(navigator, piped, prefer),
    }
}

/// The definitions that the targets refer to, each once. A mere namesake is none.
pub fn defs_of(navigator: &Navigator<'_>, targets: &[Target], prefer: Prefer, notes: &mut Notes) -> Vec<DefRef> {
    let (mut defs, mut seen) = (Vec::new(), FxHashSet::default());
    for target in targets.iter().filter(|target| !target.is_context()) {
        let resolved = of(navigator, target, prefer, notes).into_iter().filter(|(_, sure)| *sure != Confidence::Name);
        defs.extend(resolved.filter_map(|(referent, _)| referent.def()));
    }
    defs.retain(|def| seen.insert(*def));
    defs
}

/// The definitions that a target names or lies in, or the reason why it names nothing in the workspace.
pub fn look_up(index: &Index, target: &Target) -> Result<Vec<DefRef>, Note> {
    let mut notes = Notes::default();
    let defs = defs_of(&Navigator::new(index), std::slice::from_ref(target), Prefer::Definition, &mut notes);
    notes.remarks.pop().map_or(Ok(defs), Err)
}

/// Gives each resolved use that came as text the `symbol` and `kind` of what it refers to. That takes the resolver,
/// so it is only for a tool that prints or filters by them.
pub fn name_referents(index: &Index, records: &mut [Piped]) {
    let (navigator, mut symbols) = (Navigator::new(index), FxHashMap::default());
    for piped in records {
        let is_use = piped.record.role.is_some_and(|role| !role.defines());
        let is_resolved = piped.record.confidence.is_some_and(|confidence| confidence != Confidence::Name);
        if !is_use || !is_resolved || piped.record.kind.is_some() {
            continue;
        }
        let defs = match piped.record.symbol.as_str() {
            "" => defs_of(&navigator, &[Target::Place(piped.place())], Prefer::Use, &mut Notes::default()),
            symbol => symbol::find(index, symbol),
        };
        let Some(&def) = defs.first() else { continue };
        piped.record.kind = Some(def.get(index).kind);
        if piped.record.symbol.is_empty() {
            piped.record.symbol.clone_from(symbols.entry(def).or_insert_with(|| symbol::of(index, def)));
        }
    }
}

/// The few definitions that a file is mostly about: public ones first, then the larger.
pub fn main_definitions(index: &Index, file: FileId) -> Vec<DefRef> {
    let mut top = Vec::from_iter(index.outline(file).defs());
    top.retain(|(_, def)| def.is_symbol() && def.parent.is_none() && !def.flags.has(Flags::LOCAL));
    top.sort_by_key(|(_, def)| {
        let is_data = !def.kind.is_type() && !def.kind.is_callable();
        let has_owner = def.owner.0 != 0;
        (def.flags.has(Flags::TEST), is_data, !def.flags.has(Flags::PUBLIC), has_owner, Reverse(def.end - def.start))
    });
    top.iter().take(MAX_MAIN_DEFINITIONS).map(|&(id, _)| DefRef { file, id }).collect()
}

/// The definition that a record from cx-diff is about, if the work tree has it. A passage is about none.
fn changed_defs(index: &Index, Piped { file, record, .. }: &Piped) -> Vec<DefRef> {
    if record.role == Some(Role::Text) || record.kind == Some(Kind::File) {
        return Vec::new();
    }
    let has_place = record.col != 0 && record.change_kind() != Some(ChangeKind::Deleted);
    if has_place && let Some(id) = index.facts(*file).def_at(index.source(*file).offset(record.line, record.col)) {
        return vec![DefRef { file: *file, id }];
    }
    symbol::find(index, &record.symbol)
}

fn exactly(index: &Index, defs: impl IntoIterator<Item = DefRef>) -> Referents {
    let resolver = resolver_for(index);
    let main = |def| resolver.main_of_group(resolver.forwarded(def));
    defs.into_iter().map(|def| (Referent::Def(main(def)), Confidence::Exact)).collect()
}

fn only_word(word: &str) -> Referents {
    vec![(Referent::Word(word.to_owned()), Confidence::Name)]
}

fn of_symbol(index: &Index, text: &str, notes: &mut Notes) -> Referents {
    let defs = symbol::find(index, text);
    if defs.is_empty() {
        notes.remark(NavigationNote::NoDefinition { name: text.into(), nearest: symbol::suggestions(index, text) });
        return only_word(text.rsplit(['.', ':', '#']).next().unwrap_or(text));
    }
    exactly(index, defs)
}

fn of_piped(navigator: &Navigator<'_>, piped: &Piped, prefer: Prefer) -> Referents {
    let (index, record) = (navigator.resolver.index, &piped.record);
    // A call through an interface stands where it is, but was listed for the symbol that it carries.
    let is_indirect = piped.resolved && record.confidence != Some(Confidence::Exact) && !record.symbol.is_empty();
    if is_indirect && let [def] = symbol::find(index, &record.symbol)[..] {
        return vec![(Referent::Def(def), record.confidence.unwrap_or(Confidence::Likely))];
    }
    let defines = record.role.is_some_and(|role| role.defines() || role == Role::Implementation);
    match named_at(navigator, &piped.place(), if defines { Prefer::Definition } else { prefer }) {
        Some(found) if found.iter().any(|(referent, _)| !matches!(referent, Referent::Word(_))) => found,
        _ => around(index, &piped.place()),
    }
}

fn of_typed_place(navigator: &Navigator<'_>, place: &Place, mut prefer: Prefer, notes: &mut Notes) -> Referents {
    let index = navigator.resolver.index;
    let source = index.source(place.file);
    let (path, line) = (index.shown_path(place.file), place.line);
    let mut place = place.clone();
    if !place.name.is_empty() {
        let Some(at) = place.offset(index) else {
            let text = clip(source.line(line), 0);
            notes.remark(NavigationNote::NameNotOnLine { path, line, name: place.name, text });
            return Vec::new();
        };
        place.col = source.position(at).1;
        prefer = Prefer::Definition;
    }
    let word = source.word_at(source.offset(line, place.col));
    let is_parsed = index.info(place.file).parsed;
    let found = match named_at(navigator, &place, prefer) {
        Some(found) => found,
        None if place.col != 0 && !word.is_empty() && !is_parsed => only_word(word),
        None => spelled_at(index, &place, word).unwrap_or_else(|| around(index, &place)),
    };
    match found.first() {
        None | Some((Referent::Word(_), _)) if !is_parsed => notes.remark(NavigationNote::PlainText { path }),
        Some((Referent::Word(name), _)) => notes.remark(NavigationNote::External { path, line, name: name.clone() }),
        None => notes.remark(NavigationNote::NothingAt { path, line }),
        Some(_) => {}
    }
    found
}

/// The definitions that are called like a word of code which cx did not read as a use, such as a tag of HTML. The
/// definition around that word would be a wrong answer.
fn spelled_at(index: &Index, place: &Place, word: &str) -> Option<Referents> {
    let (facts, offset) = (index.facts(place.file), index.source(place.file).offset(place.line, place.col));
    let is_in_head = || {
        let holder = facts.outline.enclosing(offset).map(|id| facts.outline.def(id));
        holder.is_some_and(|holder| offset < holder.at)
    };
    if place.col == 0 || facts.span_at(offset).is_some() || is_in_head() {
        return None;
    }
    let lang = index.info(place.file).code;
    let mut namesakes =
        Vec::from_iter(DefRef::all_named(index, word).filter(|def| index.info(def.file).code.mixes_with(lang)));
    namesakes.sort_by_cached_key(|def| cx_resolver::distance(index, place.file, def.file));
    (!namesakes.is_empty()).then(|| namesakes.into_iter().map(|def| (Referent::Def(def), Confidence::Name)).collect())
}

/// What the name at the place's column means, or `None` if no name is there.
fn named_at(navigator: &Navigator<'_>, place: &Place, prefer: Prefer) -> Option<Referents> {
    if place.line == 0 || place.col == 0 {
        return None;
    }
    let (index, file) = (navigator.resolver.index, place.file);
    let (facts, offset) = (index.facts(file), index.source(file).offset(place.line, place.col));
    let defined = || defined_at(index, file, offset);
    let used = || facts.refs_at(offset).iter().find_map(|used| of_use(navigator, file, used));
    let found = if prefer == Prefer::Use { used().or_else(defined) } else { defined().or_else(used) };
    found.or_else(|| match facts.refs_at(offset).first() {
        Some(external) => Some(only_word(facts.name(external.name))),
        None => imported_at(navigator, file, offset),
    })
}

fn defined_at(index: &Index, file: FileId, offset: u32) -> Option<Referents> {
    match index.facts(file).def_at(offset) {
        Some(id) => Some(exactly(index, [DefRef { file, id }])),
        None => Some(vec![(Referent::Local(file, index.facts(file).local_at(offset)?), Confidence::Exact)]),
    }
}

fn of_use(navigator: &Navigator<'_>, file: FileId, used: &Ref) -> Option<Referents> {
    let index = navigator.resolver.index;
    match navigator.resolve(file, used) {
        Resolution::Defs(defs, confidence) => {
            let referent = |(def, confidence): (DefRef, Confidence)| {
                (Referent::Def(symbol::main(index, def)), confidence.max(confidence_among_builds(index, def)))
            };
            Some(navigator.graded(file, &defs, confidence).into_iter().map(referent).collect())
        }
        Resolution::Local(id) => Some(vec![(Referent::Local(file, id), Confidence::Exact)]),
        Resolution::Module(module) => of_module(navigator, &module, navigator.answer(file, used).is_open),
        Resolution::Outside => None,
    }
}

/// A use of a symbol that has one definition for each build may run any of them.
fn confidence_among_builds(index: &Index, def: DefRef) -> Confidence {
    let is_conditional = |def: &DefRef| def.get(index).flags.has(Flags::CONDITIONAL);
    let has_several = is_conditional(&def) && symbol::group(index, def).into_iter().filter(is_conditional).count() > 1;
    if has_several { Confidence::Likely } else { Confidence::Exact }
}

/// The module whose spelling in an import covers `offset`.
fn imported_at(navigator: &Navigator<'_>, file: FileId, offset: u32) -> Option<Referents> {
    let resolver = &navigator.resolver;
    let (index, rules) = (resolver.index, resolver.rules(file));
    let span = index.facts(file).span_at(offset).filter(|span| span.role == Role::Import)?;
    let written = index.source(file).slice(span.at, span.at + span.length);
    let spelling = if rules.profile().has_computed_imports { written } else { written.trim_matches(['"', '\'', '`']) };
    let (mut meaning, doubt) = resolver.doubted(|| rules.module(resolver, file, spelling));
    if doubt.has(Doubt::UNFOUND) {
        meaning = rules.module(&navigator.guessing().resolver, file, spelling);
    }
    if let Some(further) = navigator.with_installed().filter(|_| !meaning.is_inside()) {
        meaning = rules.module(&further.resolver, file, spelling);
    }
    let is_guess = doubt != Doubt::default() || meaning.modules().nth(1).is_some();
    let found = Vec::from_iter(meaning.modules().filter_map(|module| of_module(navigator, module, is_guess)).flatten());
    Some(if found.is_empty() { only_word(spelling) } else { found })
}

fn of_module(navigator: &Navigator<'_>, module: &Module, is_guess: bool) -> Option<Referents> {
    let index = navigator.resolver.index;
    let files = match module {
        Module::Inline(def) => return Some(exactly(index, [*def])),
        Module::File(file) => vec![*file],
        Module::Folder(root, folder) => index.files_in(*root, folder).collect(),
        Module::Named(name) => navigator.resolver.files_with(keys::package(name)).to_vec(),
    };
    let best = files.into_iter().min_by_key(|&file| {
        let is_named_after_folder = stem_of(index.path(file)) == name_of(folder_of(index.path(file)));
        (!index.info(file).parsed, index.info(file).area, !is_named_after_folder)
    })?;
    Some(vec![(Referent::Module(best), if is_guess { Confidence::Likely } else { Confidence::Exact })])
}

/// The definition that is named on the line, or else the one around it. Without a line, the file's main definitions.
fn around(index: &Index, &Place { file, line, col, .. }: &Place) -> Referents {
    if line == 0 {
        return exactly(index, main_definitions(index, file));
    }
    let (outline, source) = (index.outline(file), index.source(file));
    let on_line = outline.named_within(source.line_start(line)..source.line_start(line.saturating_add(1)));
    let named = on_line.filter(|&id| outline.def(id).is_symbol()).min();
    let offset = source.offset(line, col).max(source.first_word(line));
    let enclosing = outline.enclosing(offset).filter(|&id| outline.def(id).kind != Kind::Impl);
    let id = if col == 0 { named.or(enclosing) } else { enclosing.or(named) };
    exactly(index, id.map(|id| DefRef { file, id }))
}
