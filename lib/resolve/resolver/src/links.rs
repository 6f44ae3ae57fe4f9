//! Which files a file depends on, and which depend on it, by what their names resolve to.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use cx_facts::{Flags, Ref};
use cx_record::path::{name_of, stem_of};
use cx_record::{Area, Kind, Role};
use cx_store::{Field, FileId, Index};
use cx_text::companions;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::DefRef;
use crate::hierarchy::{ancestors_of, descendants};
use crate::languages::{resolver_for, rules_of};
use crate::navigator::{Navigator, Resolution};
use crate::paths::distance;
use crate::resolver::{Module, Resolver};

/// Files that share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FILES_PER_TASK: usize = 24;
/// A name that has meant something else this often in a file is given up on there.
const MAX_MISSES: u32 = 6;
/// Tables of data and generated code repeat themselves long before this.
const MAX_USES_RESOLVED: usize = 4000;
/// How much it counts for a candidate to use the name of a member, and to lie outside the source and its tests.
const MEMBER_WEIGHT: f32 = 0.3;
const REMOTE_WEIGHT: f32 = 0.3;

/// One file's use of a name that another defines.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Where it is first used.
    pub at: u32,
    /// `None` where the file is imported as a whole.
    pub def: Option<DefRef>,
}

/// The other file of a dependency, with each definition that is used, once.
pub type Links = BTreeMap<FileId, Vec<Usage>>;

/// The files whose definitions `file` uses, or which it imports.
pub fn imports(index: &Index, file: FileId) -> Links {
    let navigator = Navigator::new(index);
    let mut links = Links::new();
    let mut seen = FxHashSet::default();
    let distinct = index.body(file).refs.iter().filter(|used| seen.insert(used.expr)).take(MAX_USES_RESOLVED);
    let uses = distinct.filter_map(|used| usage_of(&navigator, file, used));
    for (other, usage) in uses.chain(whole_imports(&navigator, file)).filter(|(other, _)| *other != file) {
        add(links.entry(other).or_default(), usage);
    }
    links
}

/// The files that use the definitions of `file` or import it, and how many candidates beyond the `max_files`
/// likeliest were not examined.
pub fn importers(index: &Index, file: FileId, max_files: usize) -> (Links, usize) {
    if !index.info(file).parsed {
        return (Links::new(), 0);
    }
    let names = offered_names(index, file);
    let mut candidates = likely_importers(index, file, &names);
    let unexamined = candidates.len().saturating_sub(max_files);
    candidates.truncate(max_files);
    candidates.sort();
    let names: FxHashSet<_> = names.into_keys().collect();
    let examine = |users: &[FileId]| {
        let navigator = Navigator::new(index);
        let links = users.iter().map(|&user| (user, uses_of_file(&navigator, user, file, &names)));
        Vec::from_iter(links.filter(|(_, uses)| !uses.is_empty()))
    };
    (candidates.par_chunks(FILES_PER_TASK).flat_map(examine).collect(), unexamined)
}

/// The names by which others may refer to a file, each with its definition if it has just one.
fn offered_names(index: &Index, file: FileId) -> BTreeMap<&str, Option<DefRef>> {
    let outline = index.outline(file);
    let path = index.path(file);
    let mut names: BTreeMap<_, _> =
        [stem_of(path), name_of(path), companions::topic(path)].map(|name| (name, None)).into();
    for (id, def) in outline.defs().filter(|(id, def)| def.is_symbol() && !outline.inherits(*id, Flags::LOCAL)) {
        // Namesakes may differ in who can see them.
        let known = names.entry(outline.name(def.name)).and_modify(|known| *known = None);
        known.or_insert(Some(DefRef { file, id }));
    }
    names
}

/// The files that use any of `names`. Those that are near `file`, and use many rare ones, come first.
fn likely_importers(index: &Index, file: FileId, names: &BTreeMap<&str, Option<DefRef>>) -> Vec<FileId> {
    let mut scores = FxHashMap::<FileId, f32>::default();
    for (name, def) in names {
        let users = index.files_with(Field::Used, name);
        let is_member = def.is_some_and(|def| !index.outline(file).owner_name(def.id).is_empty());
        let share = if is_member { MEMBER_WEIGHT } else { 1.0 } / (users.len() as f32).sqrt();
        for user in users.into_iter().filter(|&user| user != file) {
            let lang = index.info(user).code;
            if lang.mixes_with(index.info(file).code) && def.is_none_or(|it| rules_of(lang).can_see(index, user, it)) {
                *scores.entry(user).or_default() += share;
            }
        }
    }
    let weigh = |(user, score): (FileId, f32)| {
        let (_, Reverse(shared_folders), _) = distance(index, file, user);
        let area_weight = if index.info(user).area > Area::Test { REMOTE_WEIGHT } else { 1.0 };
        (user, score * (1.0 + shared_folders as f32) * area_weight)
    };
    let mut candidates: Vec<_> = scores.into_iter().map(weigh).collect();
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    candidates.into_iter().map(|(user, _)| user).collect()
}

/// The definitions that are named within `ranges` of `file`, each with its use.
pub fn used_within(index: &Index, file: FileId, ranges: &[Range<u32>]) -> Vec<(Ref, DefRef)> {
    let navigator = Navigator::new(index);
    let inside = index.body(file).refs.iter().filter(|used| ranges.iter().any(|range| range.contains(&used.at)));
    inside.filter_map(|used| Some((*used, usage_of(&navigator, file, used)?.1.def?))).collect()
}

/// Pairs of a type and what it extends or implements, of which just one is in `file`. Subtypes that name their
/// supertype are sought among `importers`, and the others for the `max_types` largest types.
pub fn subtypings(index: &Index, file: FileId, importers: &Links, max_types: usize) -> Vec<(DefRef, DefRef)> {
    let r = resolver_for(index);
    let mut pairs = if r.rules(file).profile().has_implicit_interfaces {
        implicit_subtypings(&r, file, max_types)
    } else {
        std::iter::once(&file).chain(importers.keys()).flat_map(|&holder| r.written_supertypes(holder)).collect()
    };
    pairs.retain(|(subtype, supertype)| (subtype.file == file) != (supertype.file == file));
    pairs
}

fn implicit_subtypings(r: &Resolver<'_>, file: FileId, max_types: usize) -> Vec<(DefRef, DefRef)> {
    let outline = r.outline(file);
    let types = outline.defs().filter(|(_, def)| def.kind.is_type() && def.is_symbol() && def.parent.is_none());
    let methods = |name| outline.defs.iter().filter(|def| def.owner == name).count();
    let mut types: Vec<_> = types.filter(|(_, def)| def.kind == Kind::Interface || methods(def.name) > 0).collect();
    types.sort_by_cached_key(|(_, def)| Reverse((def.kind == Kind::Interface, methods(def.name))));
    let is_interface = |def: DefRef| r.def(def).kind == Kind::Interface;
    let mut pairs = Vec::new();
    for def in types.into_iter().take(max_types).map(|(id, _)| DefRef { file, id }) {
        if is_interface(def) {
            pairs.extend(descendants(r, def).into_iter().map(|(subtype, _)| (subtype, def)));
        } else {
            pairs.extend(ancestors_of(r, def).into_iter().map(|(supertype, _)| (def, supertype)));
        }
    }
    pairs.retain(|&(subtype, supertype)| !is_interface(subtype) && is_interface(supertype));
    pairs
}

fn add(uses: &mut Vec<Usage>, usage: Usage) {
    if uses.iter().all(|known| known.def != usage.def) {
        uses.push(usage);
    }
}

fn usage_of(navigator: &Navigator<'_>, file: FileId, used: &Ref) -> Option<(FileId, Usage)> {
    match navigator.answer(file, used).resolution? {
        Resolution::Defs(defs, _) => Some((defs[0].file, Usage { at: used.at, def: Some(defs[0]) })),
        Resolution::Module(Module::File(other)) if used.role == Role::Import => {
            Some((other, Usage { at: used.at, def: None }))
        }
        _ => None,
    }
}

fn whole_imports(navigator: &Navigator<'_>, file: FileId) -> impl Iterator<Item = (FileId, Usage)> {
    navigator.resolver.outline(file).imports.iter().filter_map(move |import| {
        let meaning = navigator.resolver.meaning(file, import.value);
        let Module::File(other) = meaning.modules().next()? else { return None };
        Some((*other, Usage { at: import.start, def: None }))
    })
}

/// The uses of `names` in `user` that resolve to `file`.
fn uses_of_file(navigator: &Navigator<'_>, user: FileId, file: FileId, names: &FxHashSet<&str>) -> Vec<Usage> {
    let facts = navigator.resolver.index.facts(user);
    // By name, and by whether in an import, which says less than a use in the code.
    let mut misses = FxHashMap::<_, u32>::default();
    let mut uses = Vec::new();
    let mut imported = Vec::new();
    let mut seen = FxHashSet::default();
    for used in facts.body.refs.iter().filter(|used| names.contains(facts.name(used.name))) {
        let is_import = used.role == Role::Import;
        let misses = misses.entry((used.name, is_import)).or_default();
        if *misses < MAX_MISSES && seen.insert((used.expr, is_import)) {
            match usage_of(navigator, user, used).filter(|(other, _)| *other == file) {
                Some((_, usage)) => {
                    add(if is_import { &mut imported } else { &mut uses }, usage);
                    *misses = MAX_MISSES;
                }
                None => *misses += 1,
            }
        }
    }
    imported.extend(whole_imports(navigator, user).filter(|(other, _)| *other == file).map(|(_, usage)| usage));
    for usage in imported {
        add(&mut uses, usage);
    }
    uses
}
