//! A file's definitions on one line.

use std::cmp::Reverse;

use cx_facts::{Def, DefId, Flags, NameId};
use cx_record::{Kind, Role};
use cx_resolver::{DefRef, area_at};
use cx_store::{FileId, Index, Selection};
use rustc_hash::FxHashMap;

use super::survey::Survey;
use cx_outline::{one_line, signature_end, visible_definitions};

const BRIEF_SIGNATURE_BYTES: usize = 110;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    Glance,
    Main,
    All,
}

pub fn of(index: &Index, survey: &Survey, selection: &Selection, file: FileId, detail: Detail) -> String {
    let outline = index.outline(file);
    let is_kept = |(id, def): &(DefId, &Def)| {
        selection.row_rejection(Some(area_at(index, file, Some(*id))), Some(Role::Definition), Some(def.kind)).is_none()
    };
    let mut defs: Vec<_> = visible_definitions(outline).filter(is_kept).collect();
    defs.sort_by_key(|(_, def)| def.at);
    match detail {
        _ if defs.is_empty() => String::new(),
        Detail::Glance => brief(index, survey, file, defs, 3, 5),
        Detail::Main => brief(index, survey, file, defs, 10, 10),
        Detail::All => nested(index, file, &defs),
    }
}

fn signature(index: &Index, file: FileId, def: &Def) -> String {
    let source = index.source(file);
    one_line(source.slice(def.head, signature_end(source, def)))
        .trim_end_matches([';', ',', '{', ':', '=', ' '])
        .to_owned()
}

/// Every signature, with members between braces.
fn nested(index: &Index, file: FileId, defs: &[(DefId, &Def)]) -> String {
    let (outline, mut text, mut open) = (index.outline(file), String::new(), Vec::new());
    let mut previous = None;
    for &(id, def) in defs {
        let is_inside = |outer: DefId| outline.lineage(id).any(|above| above == outer);
        while open.pop_if(|outer| !is_inside(*outer)).is_some() {
            text += " }";
        }
        match previous.replace(id) {
            Some(outer) if is_inside(outer) => {
                open.push(outer);
                text += " { ";
            }
            Some(_) => text += "; ",
            None => {}
        }
        text += &signature(index, file, def);
    }
    text + &" }".repeat(open.len())
}

/// The signatures of the most used definitions, with the names of their members.
fn brief(
    index: &Index,
    survey: &Survey,
    file: FileId,
    mut defs: Vec<(DefId, &Def)>,
    max_defs: usize,
    max_members: usize,
) -> String {
    let outline = index.outline(file);
    if defs.iter().any(|(id, _)| !outline.inherits(*id, Flags::TEST)) {
        defs.retain(|(id, _)| !outline.inherits(*id, Flags::TEST));
    }
    defs.retain(|(_, def)| def.kind != Kind::Impl && outline.name(def.name) != "_");
    let types: Vec<_> = defs.iter().filter(|(_, def)| def.kind.is_type()).map(|(_, def)| def.name).collect();
    let (mut members, mut tops) = (FxHashMap::<NameId, Vec<&Def>>::default(), Vec::new());
    for (id, def) in defs {
        match outline.owner_of(id) {
            owner if types.contains(&owner) => members.entry(owner).or_default().push(def),
            _ => tops.push((id, def)),
        }
    }
    tops.sort_by_cached_key(|&(id, def)| {
        let users = survey.def_users.get(&DefRef { file, id }).map_or(0, Vec::len);
        let size = members.get(&def.name).map_or(0, Vec::len);
        let factor = if def.kind.is_type() { 4 + size.min(12) } else { 1 + usize::from(def.kind.is_callable()) };
        let openness = if def.flags.has(Flags::PUBLIC) { 4 } else { 1 };
        (def.kind == Kind::Module, Reverse((2 * users + 1) * factor * openness))
    });
    let shown = |&(_, def): &(DefId, &Def)| {
        let mut text = without_attributes(&signature(index, file, def)).to_owned();
        if text.len() > BRIEF_SIGNATURE_BYTES {
            text.truncate(text.floor_char_boundary(BRIEF_SIGNATURE_BYTES));
            text.push('…');
        }
        let mut own = members.get(&def.name).filter(|_| def.kind.is_type()).cloned().unwrap_or_default();
        own.retain(|member| member.kind != Kind::Constructor);
        own.sort_by_key(|member| (!member.flags.has(Flags::PUBLIC), !member.kind.is_callable()));
        let mut seen = rustc_hash::FxHashSet::default();
        let names: Vec<_> =
            own.iter().map(|member| outline.name(member.name)).filter(|name| seen.insert(*name)).collect();
        if names.is_empty() { text } else { format!("{text} {{ {} }}", listed(&names, max_members, ", ")) }
    };
    let texts: Vec<_> = tops.iter().take(max_defs).map(shown).collect();
    with_rest(texts.join("; "), tops.len() - texts.len())
}

/// A signature from after its leading `#[...]` and `@Name(...)`.
fn without_attributes(mut text: &str) -> &str {
    while text.starts_with(['@', '#']) && !text.starts_with("#define") && !text.starts_with("@interface") {
        let mut depth = 0;
        let ends = |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            c == ' ' && depth == 0
        };
        let Some(end) = text.find(ends) else { break };
        text = &text[end + 1..];
    }
    text
}

/// The first `max` names, and how many more there are.
pub fn listed(names: &[impl AsRef<str>], max: usize, separator: &str) -> String {
    let shown: Vec<_> = names.iter().take(max).map(AsRef::as_ref).collect();
    with_rest(shown.join(separator), names.len() - shown.len())
}

fn with_rest(text: String, rest: usize) -> String {
    if rest == 0 { text } else { format!("{text} +{rest}") }
}
