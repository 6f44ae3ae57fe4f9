//! Qualified names: printing one that is unique, and finding the definitions that one means.
//!
//! A symbol is the end of its module's path, then its containers and its name: `core/v1.Pod.Spec`. It has as much
//! of the path as tells it from all others. Where none does, it is `PATH#Name`, or at worst `PATH:LINE:COL`.

use cx_facts::{DefId, Flags, NameId, keys};
use cx_language::Lang;
use cx_record::Kind;
use cx_record::path::stem_of;
use cx_store::{Field, FileId, Index};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memo::{self, MANY};
use crate::resolver::{Resolver, Value, Values};
use crate::{DefRef, rules};

/// A name that more files define gets its whole path, without comparing.
const MAX_RIVALS: usize = 100;
const MAX_SUGGESTIONS: usize = 5;

/// A definition that nobody looks up by name while there is another: one inside a function, a key or a heading.
pub fn is_minor(index: &Index, def: DefRef) -> bool {
    let (outline, found) = (index.outline(def.file), def.get(index));
    let in_literal =
        found.flags.has(Flags::IMPLIED) && found.parent.is_some_and(|parent| outline.def(parent).name == NameId::NONE);
    outline.inherits(def.id, Flags::LOCAL)
        || in_literal && found.kind == Kind::Field
        || matches!(found.kind, Kind::Key | Kind::Section)
}

/// The definitions that are one symbol with `def`: overload signatures, a getter and its setter, merged
/// declarations. One with a body comes first.
pub fn group(index: &Index, def: DefRef) -> Vec<DefRef> {
    rules::of(index.info(def.file).lang).declarations(index, def).unwrap_or_else(|| merged(index, def).collect())
}

/// The first of its [`group`].
pub fn main(index: &Index, def: DefRef) -> DefRef {
    match rules::of(index.info(def.file).lang).declarations(index, def) {
        Some(declarations) => declarations[0],
        None => merged(index, def).next().unwrap_or(def),
    }
}

/// The group of a definition in a language where that lies in one file.
fn merged(index: &Index, def: DefRef) -> impl Iterator<Item = DefRef> {
    let (lang, found) = (index.info(def.file).lang, def.get(index));
    let is_alone = rules::of(lang).inherits_overloads() || !found.is_symbol() || found.flags.has(Flags::LOCAL);
    let merges = move |other: &DefRef| {
        let other = other.get(index);
        (other.kind == found.kind || lang == Lang::TypeScript) && other.is_symbol() && !other.flags.has(Flags::LOCAL)
    };
    let namesakes = (!is_alone).then(|| index.outline(def.file).named(found.parent, found.owner, found.name));
    namesakes.into_iter().flatten().map(move |id| DefRef { id, ..def }).filter(merges).chain(is_alone.then_some(def))
}

/// The definitions of one name in a file, by their qualified names. Those that are only overloads are left out.
struct Twins(FxHashMap<Vec<String>, Vec<DefId>>);

fn are_overloads(index: &Index, one: DefRef, other: DefRef) -> bool {
    let (one, other) = (one.get(index), other.get(index));
    one.kind.is_callable() && other.kind.is_callable() && one.parent == other.parent
}

/// Whether its file has another symbol with the same qualified name, other than an overload.
fn has_twin(index: &Index, def: DefRef) -> bool {
    let (outline, name) = (index.outline(def.file), def.name(index));
    let count = index.defs_named(def.file, name).len();
    if count < 2 {
        return false;
    }
    let qualified = |id: DefId| Vec::from_iter(outline.qualified_from_inside(id).map(str::to_owned));
    let work = || {
        let mut twins = FxHashMap::<_, Vec<_>>::default();
        DefRef::named(index, def.file, name)
            .for_each(|other| twins.entry(qualified(other.id)).or_default().push(other.id));
        let overloads =
            |one: DefId, other: DefId| are_overloads(index, DefRef { id: one, ..def }, DefRef { id: other, ..def });
        twins.retain(|_, ids| ids.len() > 1 && !ids.iter().all(|&id| overloads(ids[0], id)));
        Twins(twins)
    };
    let twins = memo::keep(index, format!("{}:{name}", def.file.0), work, |_| count > MANY);
    twins.0.get(&qualified(def.id)).is_some_and(|ids| {
        let own_group = FxHashSet::from_iter(group(index, def));
        let mut others = ids.iter().map(|&id| DefRef { id, ..def });
        others.any(|other| !are_overloads(index, def, other) && !own_group.contains(&other))
    })
}

/// Never empty.
fn qualifiers(index: &Index, file: FileId) -> Vec<String> {
    let path = index.workspace_path(file);
    let parts = rules::of(index.info(file).lang).qualifiers(&path);
    if !parts.is_empty() {
        return parts.into_iter().map(str::to_owned).collect();
    }
    let package = index.outline(file).name(index.outline(file).package);
    vec![if package.is_empty() { stem_of(&path) } else { package }.to_owned()]
}

fn split(text: &str) -> Vec<&str> {
    text.split(['.', ':', '#', '/']).filter(|part| !part.is_empty()).collect()
}

pub fn of(index: &Index, def: DefRef) -> String {
    let (outline, found, name) = (index.outline(def.file), def.get(index), def.name(index));
    let names = outline.qualified(def.id);
    let place = || {
        let (line, col) = index.source(def.file).position(found.at);
        format!("{}:{line}:{col}", index.shown_path(def.file))
    };
    let is_odd = |name: &&str| name.contains(|c: char| !cx_text::words::is_identifier_char(c) && !"$?!@-:".contains(c));
    let is_unnameable = !found.is_symbol() || names.iter().any(is_odd) || is_minor(index, def);
    // Before any look at its namesakes: a data file can have one key thousands of times.
    if is_unnameable && !found.flags.has(Flags::DECLARATION) {
        return place();
    }
    // A prototype in a header goes by the name of its definition.
    if found.flags.has(Flags::DECLARATION) {
        let main = main(index, def);
        if main.file != def.file && !main.get(index).flags.has(Flags::DECLARATION) {
            return of(index, main);
        }
    }
    if is_unnameable || has_twin(index, def) {
        return place();
    }

    let own = qualifiers(index, def.file);
    let definers = memo::files_with_key(index, &keys::member(outline.owner_name(def.id), name));
    // One more than may be compared, even without its own file.
    let mut rivals: Vec<_> = definers.iter().copied().take(MAX_RIVALS + 2).filter(|&file| file != def.file).collect();
    if (1..=MAX_RIVALS).contains(&rivals.len()) {
        let parts = rules::of(index.info(def.file).lang).declarations(index, def).unwrap_or_default();
        rivals.retain(|&file| parts.iter().all(|part| part.file != file));
    }
    let mut length = if rivals.len() > MAX_RIVALS { usize::MAX } else { 1 };
    for theirs in rivals.iter().copied().filter(|_| rivals.len() <= MAX_RIVALS).map(|file| qualifiers(index, file)) {
        let shared = own.iter().rev().zip(theirs.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count();
        length = length.max(if theirs == own { usize::MAX } else { own.len().min(shared + 1) });
    }
    // `a.B.c` could also be the function `c` of a module `a/B`, and `B.c` the method `c` of a class `B`.
    let is_mistakable = match names[..] {
        [_] => own.last().is_some_and(|module| !memo::files_with_key(index, &keys::member(module, name)).is_empty()),
        _ => false,
    };
    if length == usize::MAX || is_mistakable {
        format!("{}#{}", index.workspace_path(def.file), names.join("."))
    } else {
        format!("{}.{}", own[own.len() - length..].join("/"), names.join("."))
    }
}

/// How well the parts of a typed symbol describe a definition; lower is better.
fn mismatch(index: &Index, def: DefRef, text: &str, typed: &[&str]) -> Option<u8> {
    let outline = index.outline(def.file);
    let names = outline.qualified(def.id);
    if let Some((path, inner)) = text.rsplit_once('#')
        && (path == index.workspace_path(def.file) || path == index.shown_path(def.file))
    {
        let (names, inner) = (Vec::from_iter(names.iter().flat_map(|name| split(name))), split(inner));
        return names.ends_with(&inner).then_some(u8::from(names != inner));
    }
    if names.ends_with(typed) {
        return Some(2);
    }
    let path = qualifiers(index, def.file).join("/");
    let full = [split(&path), names.clone()].concat();
    let by_package = [split(outline.name(outline.package)), names].concat();
    let is_same = |typed: &str, part: &str| typed.replace('-', "_") == part.replace('-', "_");
    let mut rest = full.iter();
    if full == typed {
        Some(1)
    } else if full.ends_with(typed) {
        Some(2)
    } else if by_package.ends_with(typed) {
        Some(3)
    } else {
        // A name that is exported from further up, or a module's path with its host left off the folders.
        let mut parts = typed.iter().filter(|part| !matches!(**part, "crate" | "self" | "super"));
        parts.all(|typed| rest.any(|part| is_same(typed, part))).then_some(4)
    }
}

pub fn is_known(index: &Index, text: &str) -> bool {
    !find(index, text).is_empty()
}

/// The definitions that `text` may mean, best first, one for each symbol.
pub fn find(index: &Index, text: &str) -> Vec<DefRef> {
    let typed = split(text);
    let Some(&last) = typed.last() else { return Vec::new() };
    // A name may hold a separator itself: `#count` in JavaScript, `kube::log` in a shell script.
    let tail = text.rsplit('.').next().unwrap_or(text);
    let tail = tail.split_once('#').filter(|(path, _)| !path.is_empty()).map_or(tail, |(_, name)| name);
    let defines_tail = |&file: &FileId| DefRef::named(index, file, tail).any(|def| !is_minor(index, def));
    let (name, typed) = if tail != last && index.files_with(Field::Defined, tail).iter().any(defines_tail) {
        (tail, [split(&text[..text.len() - tail.len()]), vec![tail]].concat())
    } else {
        (last, typed)
    };
    let in_file =
        |file| DefRef::named(index, file, name).filter_map(|def| Some((mismatch(index, def, text, &typed)?, def)));
    let mut found: Vec<_> = index.files_with(Field::Defined, name).into_par_iter().flat_map_iter(in_file).collect();
    // A Java constructor is called like its class, which is the one that is meant.
    let grade = |(mismatch, def): &(u8, DefRef)| {
        let is_namesake =
            index.outline(def.file).owner_name(def.id) == name && def.get(index).kind == Kind::Constructor;
        (is_minor(index, *def), *mismatch, is_namesake)
    };
    let best = found.iter().map(grade).min();
    found.retain(|candidate| Some(grade(candidate)) == best);
    let is_loose = best.is_none_or(|(_, mismatch, _)| mismatch > 3);
    let mut defs: Vec<_> = found.into_iter().map(|(_, def)| main(index, def)).collect();
    if let Some(inherited) = is_loose.then(|| inherited(index, text, name)).filter(|inherited| !inherited.is_empty()) {
        defs = inherited;
    }
    defs.sort_by_cached_key(|def| prominence(index, *def));
    defs.dedup();
    defs
}

/// `Type.member`, where the type gets the member from a supertype.
fn inherited(index: &Index, text: &str, name: &str) -> Vec<DefRef> {
    let owner = text.strip_suffix(name).unwrap_or_default().trim_end_matches(['.', ':', '#']);
    let resolver = Resolver::new(index);
    let types = find(index, owner).into_iter().filter(|def| def.get(index).kind.is_type());
    let member = |def: DefRef| {
        let class = Value::Type(Value::Object(def, Values::default()).into());
        let meaning = resolver.member(resolver.rules(def.file), &class, name, cx_facts::Space::Any);
        meaning.hits().first().map(|hit| hit.def)
    };
    types.filter_map(member).collect()
}

/// Sorts the definition that is most likely wanted first.
fn prominence(index: &Index, def: DefRef) -> impl Ord + use<> {
    let (outline, found) = (index.outline(def.file), def.get(index));
    let is_data = !found.kind.is_type() && !found.kind.is_callable();
    let (area, is_deprecated) =
        (crate::area_at(index, def.file, Some(def.id)), outline.inherits(def.id, Flags::DEPRECATED));
    let depth = index.path(def.file).matches('/').count();
    (area, is_deprecated, is_data, outline.qualified(def.id).len(), !found.flags.has(Flags::PUBLIC), depth, def)
}

/// What to try when `text` names nothing.
pub fn suggestions(index: &Index, text: &str) -> Vec<String> {
    let Some(&name) = split(text).last() else { return Vec::new() };
    let same_name = if name == text { Vec::new() } else { find(index, name) };
    if !same_name.is_empty() {
        let mut symbols: Vec<_> = same_name.iter().take(200).map(|def| of(index, *def)).collect();
        symbols.sort_by_key(|symbol| {
            strsim::levenshtein(&symbol[symbol.ceil_char_boundary(symbol.len().saturating_sub(text.len()))..], text)
        });
        symbols.truncate(MAX_SUGGESTIONS);
        return symbols;
    }
    let (lower, tolerance) = (name.to_lowercase(), (name.len() / 4).clamp(1, 3));
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    let letters = |word: &str| word.bytes().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let is_near = |other: &str| {
        other.len().abs_diff(name.len()) <= tolerance
            && (letters(other) ^ letters(name)).count_ones() as usize <= 2 * tolerance
            && distance(other) <= tolerance
    };
    let mut near = index.terms(Field::Defined, "", is_near);
    near.sort_by_cached_key(|other| distance(other));
    near.extend(index.terms(Field::Defined, name, |other| other.len() > name.len() + tolerance));
    let is_live = |other: &String| other != name && !index.files_with(Field::Defined, other).is_empty();
    near.into_iter().filter(is_live).take(MAX_SUGGESTIONS).collect()
}
