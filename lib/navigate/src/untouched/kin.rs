//! The methods that were one family before a change broke their ties.

use cx_facts::{Space, words};
use cx_record::{Kind, Lang};
use cx_store::Index;

use crate::resolver::{Resolver, Value};
use crate::{DefRef, rules};

fn signature(index: &Index, def: DefRef) -> &str {
    index.source(def.file).slice(def.get(index).at, def.get(index).body)
}

/// What follows `name` where a signature declares it.
fn after_name<'a>(signature: &'a str, name: &str) -> Option<&'a str> {
    let whole = signature.match_indices(name).filter(|(at, _)| !signature[..*at].ends_with(words::is_identifier_char));
    let rests = Vec::from_iter(whole.map(|(at, _)| &signature[at + name.len()..]));
    let declared = rests.iter().find(|rest| rest.trim_start().starts_with(['(', '<']));
    declared.or(rests.iter().find(|rest| !rest.starts_with(words::is_identifier_char))).copied()
}

/// The items in the brackets that `text` starts with, and the rest.
fn bracketed(text: &str) -> (Vec<&str>, &str) {
    let (mut items, mut depth, mut start) = (Vec::new(), 0, 1);
    let text = text.trim_start();
    if !text.starts_with(['(', '[', '<']) {
        return (items, text);
    }
    for (at, c) in text.char_indices() {
        match c {
            '<' if text[at..].starts_with("<-") => {}
            '>' if text[..at].ends_with(['-', '=']) => {}
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
        if depth == 0 || depth == 1 && c == ',' {
            items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            return (items, &text[start..]);
        }
    }
    (items, "")
}

/// The types in a Go list, where `a, b int` names two of one type.
fn go_types<'a>(items: &[&'a str]) -> Vec<&'a str> {
    let has_names = items.iter().any(|item| item.contains(' '));
    let mut last = "";
    let type_of = |item: &&'a str| {
        last = if has_names { item.split_once(' ').map_or(last, |(_, written)| written.trim()) } else { item };
        last
    };
    items.iter().rev().map(type_of).collect()
}

/// The types of the parameters and results in a Go signature, from the end of its name.
fn go_shape(text: &str) -> [Vec<&str>; 2] {
    let (params, rest) = bracketed(text);
    let result = rest.trim().trim_end_matches('{').trim();
    let results =
        if result.starts_with('(') { go_types(&bracketed(result).0) } else { result.lines().take(1).collect() };
    [go_types(&params), results]
}

/// Whether two signatures, each from the end of its name, could be those of one family.
fn are_alike(lang: Lang, one: &str, other: &str) -> bool {
    // Each package spells a type in its own way.
    let last_words =
        |text| go_shape(text).map(|types| Vec::from_iter(types.iter().map(|one| words::identifiers(one).last())));
    match lang {
        Lang::Go => last_words(one) == last_words(other),
        _ => bracketed(one).0.len() == bracketed(other).0.len(),
    }
}

/// A new supertype or modifier asks nothing of those who use a type. New parameters do.
pub fn concerns_users(index: &Index, def: DefRef, old_signature: &str) -> bool {
    let (kind, name) = (def.get(index).kind, def.name(index));
    let Some(old) = after_name(old_signature, name) else { return true };
    let new = signature(index, def).strip_prefix(name).unwrap_or_default();
    if !kind.is_container() {
        let is_go_function = index.info(def.file).lang == Lang::Go && kind.is_callable() && old.starts_with('(');
        // A Go caller never sees the name of a parameter. A patch that is not applied yet leaves all as it was.
        return !is_go_function
            || go_shape(old) != go_shape(new)
            || old.split_whitespace().eq(new.trim_end_matches('{').split_whitespace());
    }
    let is_alias = def.get(index).flags.has(cx_facts::Flags::ALIAS);
    is_alias || index.info(def.file).lang != Lang::Python && bracketed(old).0.len() != bracketed(new).0.len()
}

/// Whether the type of `method` extends or implements that of `general`, whatever these two now look like.
fn is_below<'a>(r: &Resolver<'a>, method: DefRef, general: DefRef) -> bool {
    let (Some(owner), Some(declarer)) = (r.owner(method), r.owner(general)) else { return false };
    let rules = r.rules(method.file);
    if owner.is_same_type(&declarer) {
        return false;
    }
    if rules.has_implicit_interfaces() {
        let Value::Object(interface, _) = declarer else { return false };
        let has = |wanted: DefRef| !r.member(rules, &owner, r.name_of(wanted), Space::Callable).hits().is_empty();
        let mut others = r.children(interface).filter(|other| *other != general && r.def(*other).kind == Kind::Method);
        return r.is_implicit_interface(interface) && others.all(has);
    }
    match r.parent(method).filter(|block| r.def(*block).kind == Kind::Impl) {
        Some(block) if r.index.info(method.file).lang == Lang::Rust => {
            r.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer))
        }
        _ => r.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer)),
    }
}

/// The methods that still have the name and signature that `changed` had, and were of its family then.
pub fn left_behind(r: &Resolver<'_>, changed: DefRef, old_name: &str, old_signature: &str) -> Vec<DefRef> {
    let index = r.index;
    if r.def(changed).kind != Kind::Method {
        return Vec::new();
    }
    let (lang, rules) = (index.info(changed.file).lang, r.rules(changed.file));
    let tail = |def: DefRef| signature(index, def).strip_prefix(def.name(index)).unwrap_or_default();
    let old = after_name(old_signature, old_name).unwrap_or_else(|| tail(changed));
    let goes_by_signature = rules.has_implicit_interfaces() || rules.inherits_overloads();
    let files = index.files_with(cx_store::Field::Defined, old_name).into_iter();
    let mut others: Vec<_> = files.flat_map(|file| DefRef::named(index, file, old_name)).collect();
    others.retain(|&other| {
        other != changed
            && r.def(other).kind == Kind::Method
            && rules::are_compatible(lang, index.info(other.file).lang)
            && (!goes_by_signature || are_alike(lang, old, tail(other)))
    });
    let (mut family, mut done) = (vec![changed], 0);
    while let Some(&one) = family.get(done) {
        family.extend(others.extract_if(.., |other| is_below(r, one, *other) || is_below(r, *other, one)));
        done += 1;
    }
    family.split_off(1)
}
