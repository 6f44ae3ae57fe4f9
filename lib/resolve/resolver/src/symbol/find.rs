//! Finds the definitions that a typed symbol means.

use cx_facts::{Flags, Space};
use cx_language::conventions::keywords;
use cx_record::Kind;
use cx_store::{Field, FileId, Index, Part};
use rayon::prelude::*;

use super::group::main;
use super::print::{of, qualifiers};
use crate::DefRef;
use crate::definition::{area_at, is_minor};
use crate::languages::resolver_for;
use crate::resolver::Value;

const MAX_SUGGESTIONS: usize = 5;
/// Only this many definitions of the same name are compared with a symbol that names nothing.
const MAX_COMPARED: usize = 200;

/// How well a typed symbol describes a definition, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    /// It has the file's path, then `#`, then all the names.
    InFile,
    /// It has the whole path and all the names, or after `#` the last of the names.
    Whole,
    Ending,
    /// It ends like the declared package and the names.
    InPackage,
    /// Its parts occur in order, as when a name is exported from further up.
    Loose,
}

pub fn is_known(index: &Index, text: &str) -> bool {
    !find(index, text).is_empty()
}

/// The definitions that `text` may mean, best first, one for each symbol.
pub fn find(index: &Index, text: &str) -> Vec<DefRef> {
    let typed = split(text);
    let Some(&last) = typed.last() else { return Vec::new() };
    // A name may hold a separator itself, as `#count` and `kube::log` do.
    let tail = text.rsplit('.').next().unwrap_or(text);
    let tail = tail.split_once('#').filter(|(path, _)| !path.is_empty()).map_or(tail, |(_, name)| name);
    let defines_tail = |&file: &FileId| DefRef::named(index, file, tail).any(|def| !is_minor(index, def));
    let (name, typed) = if tail != last && index.files_with(Field::Defined, tail).iter().any(defines_tail) {
        (tail, [split(&text[..text.len() - tail.len()]), vec![tail]].concat())
    } else {
        (last, typed)
    };
    let in_file =
        |file| DefRef::named(index, file, name).filter_map(|def| Some((match_of(index, def, text, &typed)?, def)));
    let definers = index.files_with(Field::Defined, name);
    index.will_read(definers.iter().copied(), &[Part::Outline]);
    let mut found: Vec<_> = definers.into_par_iter().flat_map_iter(in_file).collect();
    // Where a constructor is called like its class, the class is meant.
    let grade = |(matched, def): &(Match, DefRef)| {
        let is_namesake =
            index.outline(def.file).owner_name(def.id) == name && def.get(index).kind == Kind::Constructor;
        (is_minor(index, *def), *matched, is_namesake)
    };
    let best = found.iter().map(grade).min();
    found.retain(|candidate| Some(grade(candidate)) == best);
    let is_loose = best.is_none_or(|(_, matched, _)| matched == Match::Loose);
    let mut defs: Vec<_> = found.into_iter().map(|(_, def)| main(index, def)).collect();
    if let Some(inherited) = is_loose.then(|| inherited(index, text, name)).filter(|inherited| !inherited.is_empty()) {
        defs = inherited;
    }
    defs.sort_by_cached_key(|def| prominence(index, *def));
    defs.dedup();
    defs
}

fn split(text: &str) -> Vec<&str> {
    text.split(['.', ':', '#', '/']).filter(|part| !part.is_empty()).collect()
}

fn match_of(index: &Index, def: DefRef, text: &str, typed: &[&str]) -> Option<Match> {
    let outline = index.outline(def.file);
    let names = outline.qualified(def.id);
    if let Some((path, inner)) = text.rsplit_once('#')
        && (path == index.workspace_path(def.file) || path == index.shown_path(def.file))
    {
        let names = Vec::from_iter(names.iter().flat_map(|name| split(name)));
        let inner = split(inner);
        return names.ends_with(&inner).then_some(if names == inner { Match::InFile } else { Match::Whole });
    }
    if names.ends_with(typed) {
        return Some(Match::Ending);
    }
    let path = qualifiers(index, def.file).join("/");
    let full = [split(&path), names.clone()].concat();
    let by_package = [split(outline.name(outline.package)), names].concat();
    let is_same = |typed: &str, part: &str| typed.replace('-', "_") == part.replace('-', "_");
    let mut rest = full.iter();
    if full == typed {
        Some(Match::Whole)
    } else if full.ends_with(typed) {
        Some(Match::Ending)
    } else if by_package.ends_with(typed) {
        Some(Match::InPackage)
    } else {
        let mut parts = typed.iter().filter(|part| !keywords::RELATIVE_STEPS.contains(part));
        parts.all(|typed| rest.any(|part| is_same(typed, part))).then_some(Match::Loose)
    }
}

/// `Type.member`, where the type gets the member from a supertype.
fn inherited(index: &Index, text: &str, name: &str) -> Vec<DefRef> {
    let owner = text.strip_suffix(name).unwrap_or_default().trim_end_matches(['.', ':', '#']);
    let resolver = resolver_for(index);
    let types = find(index, owner).into_iter().filter(|def| def.get(index).kind.is_type());
    let member = |def: DefRef| {
        let class = Value::Type(Value::object(def).into());
        let meaning = resolver.member(resolver.rules(def.file), &class, name, Space::Any);
        meaning.hits().first().map(|hit| hit.def)
    };
    types.filter_map(member).collect()
}

/// Sorts the definition that is most likely wanted first.
fn prominence(index: &Index, def: DefRef) -> impl Ord + use<> {
    let (outline, found) = (index.outline(def.file), def.get(index));
    let is_data = !found.kind.is_type() && !found.kind.is_callable();
    let area = area_at(index, def.file, Some(def.id));
    let is_deprecated = outline.inherits(def.id, Flags::DEPRECATED);
    let depth = index.path(def.file).matches('/').count();
    (area, is_deprecated, is_data, outline.qualified(def.id).len(), !found.flags.has(Flags::PUBLIC), depth, def)
}

/// What to try when `text` names nothing.
pub fn suggestions(index: &Index, text: &str) -> Vec<String> {
    let Some(&name) = split(text).last() else { return Vec::new() };
    let same_name = if name == text { Vec::new() } else { find(index, name) };
    if !same_name.is_empty() {
        let mut symbols: Vec<_> = same_name.iter().take(MAX_COMPARED).map(|def| of(index, *def)).collect();
        symbols.sort_by_key(|symbol| {
            strsim::levenshtein(&symbol[symbol.ceil_char_boundary(symbol.len().saturating_sub(text.len()))..], text)
        });
        symbols.truncate(MAX_SUGGESTIONS);
        return symbols;
    }
    similar_names(index, name)
}

/// The defined names that are within a few edits of `name`, and then the longer ones that start with it.
fn similar_names(index: &Index, name: &str) -> Vec<String> {
    let lower = name.to_lowercase();
    let tolerance = (name.len() / 4).clamp(1, 3);
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    // Comparing the sets of letters rules out most names at little cost.
    let letters = |word: &str| word.bytes().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let is_near = |other: &str| {
        other.len().abs_diff(name.len()) <= tolerance
            && (letters(other) ^ letters(name)).count_ones() as usize <= 2 * tolerance
            && distance(other) <= tolerance
    };
    let mut near = index.terms_near(Field::Defined, name, is_near);
    near.sort_by_cached_key(|other| distance(other));
    near.extend(index.terms(Field::Defined, name, |other| other.len() > name.len() + tolerance));
    let is_live = |other: &String| other != name && !index.files_with(Field::Defined, other).is_empty();
    near.into_iter().filter(is_live).take(MAX_SUGGESTIONS).collect()
}
