//! The methods that must keep in step with a changed one, and the types that lack a method which they now need.

use cx_facts::{Flags, Space};
use cx_language::Lang;
use cx_record::path::folder_of;
use cx_record::{Confidence, Kind};
use cx_store::{Field, Index};
use cx_text::words;

use super::callers::checks_types;
use super::removed::definitions_named;
use cx_resolver::DefRef;
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::hierarchy::{def_of, object};
use cx_resolver::resolver::{Resolver, Value};

fn written_types(signature: &Signature) -> Vec<&[String]> {
    signature.parameters.iter().flatten().map(|one| &one.written_type[..]).collect()
}

/// Whether two signatures could be those of one family.
fn are_alike(lang: Lang, one: &Signature, other: &Signature) -> bool {
    match lang {
        Lang::Go => written_types(one) == written_types(other) && one.result == other.result,
        _ => written_types(one).len() == written_types(other).len(),
    }
}

/// Whether `member`, which was not edited, no longer goes with the `new` signature of its relative.
pub fn must_follow(r: &Resolver<'_>, member: DefRef, changed: DefRef, old: &Signature, new: &Signature) -> bool {
    let (Some(own), lang) = (Signature::of(r.index, member), r.index.info(member.file).lang) else { return false };
    let (Some(own_counts), Some(new_counts)) = (own.counts(), new.counts()) else { return false };
    let is_above = is_below(r, changed, member);
    if checks_types(lang) && lang != Lang::TypeScript {
        // An override may narrow its result in most languages.
        let result_matters = matches!(lang, Lang::Go | Lang::Rust) || !is_above;
        let keeps_old_result = result_matters && own.result == old.result && own.result != new.result;
        let keeps_old_types = written_types(&own) == written_types(old) && written_types(&own) != written_types(new);
        let adds_optional = lang == Lang::Php && is_above && new_counts.0 <= own_counts.0;
        return !adds_optional && (written_types(&own).len() != written_types(new).len() || keeps_old_types)
            || keeps_old_result && lang == Lang::Go;
    }
    let ((general_least, _), (least, most)) =
        if is_above { (own_counts, new_counts) } else { (new_counts, own_counts) };
    let ignores_more = matches!(lang, Lang::TypeScript | Lang::JavaScript);
    let is_related = is_above || is_below(r, member, changed);
    is_related
        && old.counts() != new.counts()
        && own.counts() == old.counts()
        && (least > general_least || most < general_least && !ignores_more)
}

/// Whether the type of `method` extends or implements that of `general`, whatever these two now look like.
fn is_below(r: &Resolver<'_>, method: DefRef, general: DefRef) -> bool {
    let (Some(owner), Some(declarer)) = (r.owner(method), r.owner(general)) else { return false };
    if owner.is_same_type(&declarer) {
        return false;
    }
    if r.rules(method.file).has_implicit_interfaces() {
        let (Value::Object(holder, _), Value::Object(interface, _)) = (owner, declarer) else { return false };
        return r.is_implicit_interface(interface) && implements_but_for(r, holder, interface, &[general]).is_some();
    }
    match r.parent(method).filter(|block| r.def(*block).kind == Kind::Impl) {
        Some(block) if r.index.info(method.file).lang == Lang::Rust => {
            r.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer))
        }
        _ => r.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer)),
    }
}

/// How sure it is that `holder` is meant to implement a Go interface, of which it may lack the methods `spared`.
fn implements_but_for(r: &Resolver<'_>, holder: DefRef, interface: DefRef, spared: &[DefRef]) -> Option<Confidence> {
    let mut required = Vec::from_iter(r.lineage(&object(interface)).iter().flat_map(|part| r.abstract_methods(part)));
    required.retain(|method| !spared.contains(&method.def));
    let has = |name| !r.member(r.rules(holder.file), &object(holder), name, Space::Callable).hits().is_empty();
    if r.def(holder).kind == Kind::Interface || !required.iter().all(|method| has(r.name_of(method.def))) {
        return None;
    }
    // A type can have a few methods by chance, so something must bring the two together.
    let (index, name) = (r.index, r.name_of(interface));
    let mut users = index.files_with(Field::Used, name);
    users.retain(|&file| r.rules(file).can_see(index, file, interface));
    let is_asserted = |text: &str| {
        let mut assertions = text.lines().filter(|line| line.contains("_ ") && line.contains('='));
        assertions
            .any(|line| [name, r.name_of(holder)].iter().all(|it| words::identifiers(line).any(|word| word == *it)))
    };
    users.retain(|&file| index.facts(file).find_name(r.name_of(holder)).is_some());
    if users.iter().any(|&file| is_asserted(index.source(file).text())) {
        return Some(Confidence::Exact);
    }
    let is_beside = folder_of(index.path(holder.file)) == folder_of(index.path(interface.file));
    (!users.is_empty() || is_beside || required.len() >= 2).then_some(Confidence::Likely)
}

/// The methods that still have the name and signature that `changed` had, and were of its family then.
pub fn left_behind(r: &Resolver<'_>, changed: DefRef, old_name: &str, old: Option<&Signature>) -> Vec<DefRef> {
    let (index, rules) = (r.index, r.rules(changed.file));
    if r.def(changed).kind != Kind::Method || matches!(old_name, "__init__" | "__new__" | "initialize") {
        return Vec::new();
    }
    let lang = index.info(changed.file).lang;
    let goes_by_signature = rules.has_implicit_interfaces() || rules.inherits_overloads();
    let has_old_signature =
        |other| old.zip(Signature::of(index, other)).is_none_or(|(old, own)| are_alike(lang, old, &own));
    let mut others = definitions_named(index, old_name, lang);
    let is_declared = |def: DefRef| r.def(def).flags.has(Flags::DECLARATION);
    if rules.has_implicit_interfaces() && !is_declared(changed) && r.name_of(changed) == old_name {
        // A method that fits another interface now has changed sides, and asks nothing of the first.
        let new = Signature::of(index, changed);
        let fits = |other: &DefRef| {
            new.as_ref().zip(Signature::of(index, *other)).is_some_and(|(new, own)| are_alike(lang, new, &own))
        };
        if others.iter().any(|other| is_declared(*other) && fits(other)) {
            return Vec::new();
        }
    }
    others.retain(|&other| {
        let is_hidden = r.def(other).flags.has(Flags::STATIC) && rules.inherits_overloads();
        other != changed
            && r.def(other).kind == Kind::Method
            && !is_hidden
            && (!goes_by_signature || has_old_signature(other))
    });
    // An override that gave way to something else leaves its calls to the method above, if that has a body.
    let is_replaced = r.name_of(changed) != old_name && Signature::of(index, changed).as_ref() != old;
    let is_tied_above = |one: DefRef, general: DefRef| {
        is_below(r, one, general) && (!is_replaced || r.def(general).flags.has(Flags::DECLARATION))
    };
    let (mut family, mut done) = (vec![changed], 0);
    while let Some(&one) = family.get(done) {
        family.extend(others.extract_if(.., |other| is_tied_above(one, *other) || is_below(r, *other, one)));
        done += 1;
    }
    family.split_off(1)
}

/// Whether implementations must supply `member` themselves.
pub fn is_required(index: &Index, member: DefRef) -> bool {
    let (outline, found, lang) = (index.outline(member.file), member.get(index), index.info(member.file).lang);
    let Some(parent) = found.parent.map(|id| outline.def(id)) else { return false };
    let head = index.source(member.file).slice(found.head, found.end);
    let is_optional = signature::text_of(index, member).contains(&format!("{}?", member.name(index)));
    let is_declared = found.flags.has(Flags::DECLARATION) && !found.flags.has(Flags::STATIC)
        || lang == Lang::Rust && found.flags.has(Flags::DECLARATION);
    match parent.kind {
        Kind::Interface if lang == Lang::TypeScript => !is_optional && matches!(found.kind, Kind::Method | Kind::Field),
        Kind::Interface | Kind::Trait => is_declared,
        _ => is_declared && (head.contains("abstract") || head.trim_end_matches([';', ' ']).ends_with("= 0")),
    }
}

/// The concrete types below the owner of `required` that have no such member. `added` are all the new members.
pub fn lacking(r: &Resolver<'_>, required: DefRef, added: &[DefRef]) -> Vec<(DefRef, Confidence)> {
    let index = r.index;
    let Some(interface) = r.parent(required) else { return Vec::new() };
    let lacks = |holder: DefRef| lacks(r, holder, required);
    if r.is_implicit_interface(interface) {
        let mut others =
            r.children(interface).filter(|other| r.def(*other).kind == Kind::Method && !added.contains(other));
        let Some(known) = others.next() else { return Vec::new() };
        let methods = definitions_named(index, r.name_of(known), Lang::Go).into_iter();
        let holders = methods.filter_map(|method| def_of(&r.owner(method)?));
        return holders
            .filter(|it| lacks(*it))
            .filter_map(|it| Some((it, implements_but_for(r, it, interface, added)?)))
            .collect();
    }
    let subtypes = r.descendants(interface).into_iter().map(|(def, _)| def);
    subtypes.filter(|def| is_concrete(r, *def) && lacks(*def)).map(|def| (def, Confidence::Exact)).collect()
}

fn lacks(r: &Resolver<'_>, holder: DefRef, required: DefRef) -> bool {
    let (index, rules, name) = (r.index, r.rules(holder.file), r.name_of(required));
    let on_value = r.member(rules, &object(holder), name, Space::Callable);
    let on_type = r.member(rules, &Value::Type(object(holder).into()), name, Space::Any);
    let is_own = |def: DefRef| def != required && !is_required(index, def) && has_arity(index, def, required);
    // A supertype from a library may bring an everyday method, such as `close`.
    let is_known_whole = r
        .lineage(&object(holder))
        .iter()
        .all(|it| matches!(it, Value::Object(..) | Value::Builtin("ABC" | "Protocol" | "Generic" | "Serializable", _)));
    let is_telling = words::parts(name).len() > 1 && !rules.library().has_member(name);
    let head = index.source(holder.file).slice(r.def(holder).head, r.def(holder).body);
    let may_be_generated = [" by ", "@Data", "@Getter", "@Value", "record "].iter().any(|sign| head.contains(sign));
    !on_value.hits().iter().chain(on_type.hits()).any(|hit| is_own(hit.def))
        && !may_be_generated
        && (is_known_whole || is_telling || index.info(holder.file).lang == Lang::Rust)
}

/// A member that `holder` lacks, of a supertype that its old declaration did not name.
pub fn newly_required(r: &Resolver<'_>, holder: DefRef, old_signature: &str) -> Option<DefRef> {
    let supertypes = r.supertypes(holder).into_iter();
    let mut added = supertypes
        .filter_map(|it| def_of(&it))
        .filter(|def| is_concrete(r, holder) && !words::identifiers(old_signature).any(|word| word == r.name_of(*def)));
    added.find_map(|def| r.children(def).find(|member| is_required(r.index, *member) && lacks(r, holder, *member)))
}

/// Where there are overloads, one with other parameters does not count.
fn has_arity(index: &Index, def: DefRef, required: DefRef) -> bool {
    let count = |def| Signature::of(index, def).and_then(|signature| signature.parameters).map(|list| list.len());
    let has_overloads = cx_resolver::rules::of(index.info(def.file).lang).inherits_overloads();
    !has_overloads || count(def).zip(count(required)).is_none_or(|(own, wanted)| own == wanted)
}

fn is_concrete(r: &Resolver<'_>, def: DefRef) -> bool {
    let (index, found) = (r.index, r.def(def));
    let head = index.source(def.file).slice(found.head, found.body);
    let is_marked = words::identifiers(head).any(|word| matches!(word, "abstract" | "sealed" | "ABC" | "Protocol"));
    // Python and C++ have no mark, but a class that others extend may leave the method to them.
    let may_pass_on = matches!(index.info(def.file).lang, Lang::Python | Lang::Cpp)
        && (r.children(def).any(|member| is_required(index, member)) || !r.descendants(def).is_empty());
    found.is_symbol()
        && !matches!(found.kind, Kind::Interface | Kind::Trait | Kind::Type | Kind::TypeParameter)
        && !is_marked
        && !may_pass_on
}
