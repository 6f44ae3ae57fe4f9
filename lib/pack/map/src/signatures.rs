//! A file's definitions on one line.

use std::cmp::Reverse;

use cx_facts::{Def, DefId, Flags, NameId};
use cx_language::conventions::keywords::LIKE_ATTRIBUTES;
use cx_outline::visible_definitions;
use cx_record::{Kind, Role};
use cx_resolver::{DefRef, area_at};
use cx_store::{FileId, Index, Selection};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::graph::FileGraph;
use crate::row::{listed, with_rest};

const BRIEF_SIGNATURE_BYTES: usize = 110;

/// How much of a file's interface its row shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Glance,
    Main,
    All,
}

pub fn of(index: &Index, graph: &FileGraph, selection: &Selection, file: FileId, detail: Detail) -> String {
    let outline = index.outline(file);
    let is_kept = |(id, def): &(DefId, &Def)| {
        selection.row_rejection(Some(area_at(index, file, Some(*id))), Some(Role::Definition), Some(def.kind)).is_none()
    };
    let defs = visible_definitions(outline).filter(is_kept).sorted_by_key(|(_, def)| def.at).collect_vec();
    match detail {
        _ if defs.is_empty() => String::new(),
        Detail::Glance => brief(index, graph, file, defs, 3, 5),
        Detail::Main => brief(index, graph, file, defs, 10, 10),
        Detail::All => nested(index, file, &defs),
    }
}

fn signature(index: &Index, file: FileId, def: &Def) -> String {
    cx_outline::signature(index.source(file), def).trim_end_matches([';', ',', '{', ':', '=', ' ']).to_owned()
}

/// Every signature, with members between braces.
fn nested(index: &Index, file: FileId, defs: &[(DefId, &Def)]) -> String {
    let outline = index.outline(file);
    let mut text = String::new();
    let mut open = Vec::new();
    let mut previous = None;
    for &(id, def) in defs {
        let is_inside = |outer: DefId| outline.lineage(id).any(|above| above == outer);
        while open.pop_if(|outer| !is_inside(*outer)).is_some() {
            text += " }";
        }
        match previous {
            Some(outer) if is_inside(outer) => {
                open.push(outer);
                text += " { ";
            }
            Some(_) => text += "; ",
            None => {}
        }
        text += &signature(index, file, def);
        previous = Some(id);
    }
    text + &" }".repeat(open.len())
}

/// The signatures of the most used definitions, with the names of their members.
fn brief(
    index: &Index,
    graph: &FileGraph,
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
    let mut members = FxHashMap::<NameId, Vec<&Def>>::default();
    let mut top_level = Vec::new();
    for (id, def) in defs {
        match outline.owner_of(id) {
            owner if types.contains(&owner) => members.entry(owner).or_default().push(def),
            _ => top_level.push((id, def)),
        }
    }
    top_level.sort_by_cached_key(|&(id, def)| {
        let users = graph.users_of(DefRef { file, id }).len();
        let size = members.get(&def.name).map_or(0, Vec::len);
        let factor = if def.kind.is_type() { 4 + size.min(12) } else { 1 + usize::from(def.kind.is_callable()) };
        let visibility = if def.flags.has(Flags::PUBLIC) { 4 } else { 1 };
        (def.kind == Kind::Module, Reverse((2 * users + 1) * factor * visibility))
    });
    let shown = top_level.iter().take(max_defs).map(|(_, def)| {
        let own = members.get(&def.name).filter(|_| def.kind.is_type());
        with_members(index, file, def, own.map_or(&[], Vec::as_slice), max_members)
    });
    with_rest(shown.format("; ").to_string(), top_level.len().saturating_sub(max_defs))
}

/// A short signature, with the names of its first members: the public ones, and of those the methods.
fn with_members(index: &Index, file: FileId, def: &Def, members: &[&Def], max_members: usize) -> String {
    let text = cx_outline::shorten(without_attributes(&signature(index, file, def)).to_owned(), BRIEF_SIGNATURE_BYTES);
    let members = members.iter().filter(|member| member.kind != Kind::Constructor);
    let members = members.sorted_by_key(|member| (!member.flags.has(Flags::PUBLIC), !member.kind.is_callable()));
    let names = members.map(|member| index.outline(file).name(member.name)).unique().collect_vec();
    if names.is_empty() { text } else { format!("{text} {{ {} }}", listed(&names, max_members, ", ")) }
}

/// A signature from after its leading `#[...]` and `@Name(...)`.
fn without_attributes(mut text: &str) -> &str {
    while text.starts_with(['@', '#']) && !LIKE_ATTRIBUTES.iter().any(|keyword| text.starts_with(keyword)) {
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
