//! The methods that must keep in step with a changed one, and the types that lack a method which they now need.

use cx_facts::{Flags, Space};
use cx_language::conventions::{frameworks, keywords, types};
use cx_language::{Checking, Lang};
use cx_record::path::folder_of;
use cx_record::{Confidence, Kind};
use cx_resolver::arguments::Signature;
use cx_resolver::{DefRef, Resolver, Value, descendants};
use cx_store::{Field, Index};
use cx_text::words;

use crate::names::{definitions_named, has_word, is_marked_optional};

/// Whether `member`, which was not edited, no longer goes with the `new` signature of its `changed` relative.
pub fn must_follow(r: &Resolver<'_>, member: DefRef, changed: DefRef, old: &Signature, new: &Signature) -> bool {
    let spec = r.index.info(member.file).lang.spec();
    let Some(own) = Signature::of(r.index, member) else { return false };
    let (Some(own_counts), Some(new_counts)) = (own.counts(), new.counts()) else { return false };
    let is_above = is_below(r, changed, member);
    if matches!(spec.types.checking, Checking::Nominal | Checking::Optional) {
        let (own_types, new_types) = (parameter_types(&own), parameter_types(new));
        let keeps_old_types = own_types == parameter_types(old) && own_types != new_types;
        let adds_optional = spec.members.overrides_may_add_optional && is_above && new_counts.0 <= own_counts.0;
        // An override may narrow its result in most languages.
        let keeps_old_result = spec.members.overrides_are_exact && own.result == old.result && own.result != new.result;
        return keeps_old_result || !adds_optional && (keeps_old_types || own_types.len() != new_types.len());
    }
    let ((general_least, _), (least, most)) =
        if is_above { (own_counts, new_counts) } else { (new_counts, own_counts) };
    (is_above || is_below(r, member, changed))
        && old.counts() != new.counts()
        && own.counts() == old.counts()
        && (least > general_least || most < general_least && !spec.calls.ignore_extra_arguments)
}

fn parameter_types(signature: &Signature) -> Vec<&[String]> {
    signature.parameters.iter().flatten().map(|one| &one.written_type[..]).collect()
}

/// Whether one signature could override the other.
fn are_alike(lang: Lang, one: &Signature, other: &Signature) -> bool {
    if lang.spec().members.overrides_are_exact {
        return parameter_types(one) == parameter_types(other) && one.result == other.result;
    }
    parameter_types(one).len() == parameter_types(other).len()
}

/// Whether the type of `method` extends or implements that of `general`, whatever these two now look like.
fn is_below(r: &Resolver<'_>, method: DefRef, general: DefRef) -> bool {
    let (Some(owner), Some(declarer)) = (r.owner(method), r.owner(general)) else { return false };
    if owner.is_same_type(&declarer) {
        return false;
    }
    if r.rules(method.file).profile().has_implicit_interfaces {
        let (Value::Object(holder, _), Value::Object(interface, _)) = (owner, declarer) else { return false };
        return r.is_implicit_interface(interface) && implements_but_for(r, holder, interface, &[general]).is_some();
    }
    match r.parent(method).filter(|block| r.def(*block).kind == Kind::Impl) {
        Some(block) if r.index.info(method.file).lang.spec().members.come_from_traits => {
            r.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer))
        }
        _ => r.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer)),
    }
}

/// How sure it is that `holder` is meant to implement an implicit interface, whose `excused` methods it may lack.
fn implements_but_for(r: &Resolver<'_>, holder: DefRef, interface: DefRef, excused: &[DefRef]) -> Option<Confidence> {
    let mut required =
        Vec::from_iter(r.lineage(&Value::object(interface)).iter().flat_map(|part| r.abstract_methods(part)));
    required.retain(|method| !excused.contains(&method.def));
    let has = |name| !r.member(r.rules(holder.file), &Value::object(holder), name, Space::Callable).hits().is_empty();
    if r.def(holder).kind == Kind::Interface || !required.iter().all(|method| has(r.name_of(method.def))) {
        return None;
    }
    // A type can have a few methods by chance, so something must bring the two together.
    let index = r.index;
    let (holder_name, interface_name) = (r.name_of(holder), r.name_of(interface));
    let mut users = index.files_with(Field::Used, interface_name);
    users.retain(|&file| r.rules(file).can_see(index, file, interface));
    users.retain(|&file| index.facts(file).find_name(holder_name).is_some());
    // An assignment to the blank name is there only to assert that the type fits.
    let is_assertion = |line: &str| {
        line.contains("_ ") && line.contains('=') && has_word(line, interface_name) && has_word(line, holder_name)
    };
    if users.iter().any(|&file| index.source(file).text().lines().any(is_assertion)) {
        return Some(Confidence::Exact);
    }
    let is_beside = folder_of(index.path(holder.file)) == folder_of(index.path(interface.file));
    (!users.is_empty() || is_beside || required.len() >= 2).then_some(Confidence::Likely)
}

/// The methods that still have the name and signature that `changed` had, and that it overrode or was overridden by.
pub fn left_behind(r: &Resolver<'_>, changed: DefRef, old_name: &str, old: Option<&Signature>) -> Vec<DefRef> {
    if r.def(changed).kind != Kind::Method || keywords::CONSTRUCTING_METHODS.contains(&old_name) {
        return Vec::new();
    }
    let (index, rules) = (r.index, r.rules(changed.file));
    let lang = index.info(changed.file).lang;
    let new = Signature::of(index, changed);
    let is_declared = |def: DefRef| r.def(def).flags.has(Flags::DECLARATION);
    let is_like = |def, signature: Option<&Signature>| Some(are_alike(lang, signature?, &Signature::of(index, def)?));
    let mut others = definitions_named(index, old_name, lang);
    // A method that fits another interface now has changed sides, and asks nothing of the first.
    if rules.profile().has_implicit_interfaces
        && !is_declared(changed)
        && r.name_of(changed) == old_name
        && others.iter().any(|&other| is_declared(other) && is_like(other, new.as_ref()) == Some(true))
    {
        return Vec::new();
    }
    let goes_by_signature = rules.profile().has_implicit_interfaces || rules.profile().has_overloads;
    others.retain(|&other| {
        let is_hidden = r.def(other).flags.has(Flags::STATIC) && rules.profile().has_overloads;
        other != changed
            && r.def(other).kind == Kind::Method
            && !is_hidden
            && (!goes_by_signature || is_like(other, old) != Some(false))
    });
    // An override that gave way to something else leaves its calls to the method above, if that has a body.
    let is_replaced = r.name_of(changed) != old_name && new.as_ref() != old;
    let is_tied =
        |one, other| is_below(r, one, other) && (!is_replaced || is_declared(other)) || is_below(r, other, one);
    let mut family = vec![changed];
    let mut done = 0;
    while let Some(&one) = family.get(done) {
        family.extend(others.extract_if(.., |other| is_tied(one, *other)));
        done += 1;
    }
    family.split_off(1)
}

/// Whether implementations must supply `member` themselves.
pub fn is_required(index: &Index, member: DefRef) -> bool {
    let (found, spec) = (member.get(index), index.info(member.file).lang.spec());
    let Some(parent) = found.parent.map(|id| index.outline(member.file).def(id)) else { return false };
    let is_declared =
        found.flags.has(Flags::DECLARATION) && (!found.flags.has(Flags::STATIC) || spec.members.come_from_traits);
    match parent.kind {
        Kind::Interface if spec.types.checking == Checking::Structural => {
            matches!(found.kind, Kind::Method | Kind::Field) && !is_marked_optional(index, member)
        }
        Kind::Interface | Kind::Trait => is_declared,
        _ => is_declared && keywords::is_abstract_method(index.source(member.file).slice(found.head, found.end)),
    }
}

/// The concrete types below the owner of `required` that have no such member. `added` are all the new members.
pub fn types_lacking(r: &Resolver<'_>, required: DefRef, added: &[DefRef]) -> Vec<(DefRef, Confidence)> {
    let Some(interface) = r.parent(required) else { return Vec::new() };
    if !r.is_implicit_interface(interface) {
        let subtypes = descendants(r, interface).into_iter().map(|(def, _)| def);
        let lacking = subtypes.filter(|def| is_concrete(r, *def) && lacks(r, *def, required));
        return lacking.map(|def| (def, Confidence::Exact)).collect();
    }
    // Every type that implemented the interface has each of its older methods.
    let older = r.children(interface).find(|other| r.def(*other).kind == Kind::Method && !added.contains(other));
    let Some(older) = older else { return Vec::new() };
    definitions_named(r.index, r.name_of(older), r.index.info(interface.file).lang)
        .into_iter()
        .filter_map(|method| r.owner(method)?.object_type())
        .filter(|holder| lacks(r, *holder, required))
        .filter_map(|holder| Some((holder, implements_but_for(r, holder, interface, added)?)))
        .collect()
}

fn lacks(r: &Resolver<'_>, holder: DefRef, required: DefRef) -> bool {
    let (index, rules, name) = (r.index, r.rules(holder.file), r.name_of(required));
    let on_value = r.member(rules, &Value::object(holder), name, Space::Callable);
    let on_type = r.member(rules, &Value::Type(Value::object(holder).into()), name, Space::Any);
    let supplies_it = |def: DefRef| def != required && !is_required(index, def) && has_arity(r, def, required);
    let head = index.source(holder.file).slice(r.def(holder).head, r.def(holder).body);
    if on_value.hits().iter().chain(on_type.hits()).any(|hit| supplies_it(hit.def))
        || frameworks::GENERATED_METHODS.iter().any(|sign| head.contains(sign))
    {
        return false;
    }
    // A supertype from a library may bring an everyday method, such as `close`.
    let inherits_nothing_unseen = r.lineage(&Value::object(holder)).iter().all(|ancestor| match ancestor {
        Value::Builtin(name, _) => types::MARKERS.contains(name),
        other => matches!(other, Value::Object(..)),
    });
    let is_distinctive = words::parts(name).len() > 1 && !rules.library().has_member(name);
    inherits_nothing_unseen || is_distinctive || index.info(holder.file).lang.spec().members.come_from_traits
}

/// A member that `holder` lacks, of a supertype that its old declaration did not name.
pub fn newly_required(r: &Resolver<'_>, holder: DefRef, old_signature: &str) -> Option<DefRef> {
    let supertypes = r.supertypes(holder);
    let added =
        supertypes.iter().filter_map(Value::object_type).filter(|def| !has_word(old_signature, r.name_of(*def)));
    added
        .filter(|_| is_concrete(r, holder))
        .flat_map(|def| r.children(def))
        .find(|member| is_required(r.index, *member) && lacks(r, holder, *member))
}

/// Where there are overloads, one with other parameters does not count.
fn has_arity(r: &Resolver<'_>, def: DefRef, required: DefRef) -> bool {
    let count = |def| Some(Signature::of(r.index, def)?.parameters?.len());
    !r.rules(def.file).profile().has_overloads
        || count(def).zip(count(required)).is_none_or(|(own, wanted)| own == wanted)
}

fn is_concrete(r: &Resolver<'_>, def: DefRef) -> bool {
    let (index, found) = (r.index, r.def(def));
    let head = index.source(def.file).slice(found.head, found.body);
    let is_marked = words::identifiers(head).any(|word| keywords::ABSTRACT_CLASS.contains(&word));
    // Where there is no mark, a class that others extend may leave the method to them.
    let may_pass_on = index.info(def.file).lang.spec().members.abstract_is_unmarked
        && (r.children(def).any(|member| is_required(index, member)) || !descendants(r, def).is_empty());
    found.is_symbol()
        && !matches!(found.kind, Kind::Interface | Kind::Trait | Kind::Type | Kind::TypeParameter)
        && !is_marked
        && !may_pass_on
}
