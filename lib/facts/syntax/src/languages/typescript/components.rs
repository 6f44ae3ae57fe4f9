//! Vue, Svelte and Astro components: the file is a definition, whose script has its attributes and members.

use std::borrow::Cow;

use cx_language::conventions::keywords::DEFAULT_EXPORT;
use cx_record::path::{folder_of, name_of, stem_of};

use super::{modules, templates};
use crate::markup;
use crate::prelude::*;

/// The options of a Vue component whose keys are members of it, and those that return such members.
const MEMBER_OPTIONS: [&str; 3] = ["props", "computed", "methods"];
const MEMBER_FACTORIES: [&str; 2] = ["data", "setup"];

/// The text with everything outside `<script>` elements blanked.
pub fn scripts_only(text: &str) -> Cow<'_, str> {
    let mut scripts = Vec::new();
    let mut read_to = 0;
    for (tag, _) in text.match_indices("<script") {
        let starts_line =
            text[..tag].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n' || c == '>');
        if tag < read_to || !starts_line {
            continue;
        }
        // An attribute such as `generic="T extends List<U>"` may hold the bracket.
        let mut is_quoted = false;
        let closes = |c: char| {
            is_quoted ^= c == '"';
            c == '>' && !is_quoted
        };
        let Some(start) = text[tag..].find(closes).map(|length| tag + length + 1) else { break };
        let is_empty = text[..start].ends_with("/>");
        let script =
            if is_empty { &text[start..start] } else { text[start..].split("</script").next().unwrap_or_default() };
        read_to = start + script.len();
        scripts.push(script);
    }
    Cow::Owned(markup::only(text, scripts))
}

/// The code between the fences at the top of an Astro file, and the markup after it.
fn split_front_matter(text: &str) -> (Option<&str>, &str) {
    let parts = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    parts.map_or((None, text), |(code, rest)| (Some(code), rest))
}

pub fn front_matter_and_scripts(text: &str) -> Cow<'_, str> {
    let (code, rest) = split_front_matter(text);
    Cow::Owned(markup::only(&text[..text.len() - rest.len()], code) + &scripts_only(rest))
}

/// The component that the file is, if it is one.
pub fn own(b: &Builder<'_>) -> Option<DefId> {
    b.defs.first().filter(|first| first.kind == Kind::Component).map(|_| DefId(0))
}

/// The name by which others would import the file.
fn name_of_file(path: &str) -> String {
    let stem = stem_of(path);
    let stem = if stem == "index" && path.contains('/') { name_of(folder_of(path)) } else { stem };
    let is_ready = stem.starts_with(char::is_uppercase) && stem.chars().all(char::is_alphanumeric);
    if is_ready { stem.to_owned() } else { cruet::to_pascal_case(stem) }
}

fn define(b: &mut Builder<'_>) -> DefId {
    let name = b.keep(&name_of_file(b.path));
    let id = b.define_component(if name.is_empty() { "Page" } else { name }, Kind::Component);
    let (alias, value) = (b.intern(DEFAULT_EXPORT), b.add(Expr::Def(id)));
    b.add_import(ImportKind::DefaultExport, 0..0, alias, value).flags |= Flags::PUBLIC;
    id
}

pub fn read_vue(b: &mut Builder<'_>, root: Node<'_>) {
    let id = define(b);
    let name = b.names[b.defs[id.index()].name.index()];
    b.register_def(Registry::Tag, name, id);
    // Nuxt puts the folders below `components` before the name, as far as it does not start with them.
    if let Some((_, below)) = b.path.rsplit_once("components/").filter(|(_, below)| below.contains('/')) {
        let mut folders = Vec::from_iter(folder_of(below).split('/').map(cruet::to_pascal_case));
        folders.truncate(
            (0..folders.len()).find(|&first| name.starts_with(&folders[first..].concat())).unwrap_or(folders.len()),
        );
        if !folders.is_empty() {
            b.register_def(Registry::Tag, b.keep(&(folders.concat() + name)), id);
        }
    }
    b.read_children(root);
    let this = b.instance_of(id);
    templates::read(b, this, |b| templates::vue::read(b, b.source));
}

pub fn read_svelte(b: &mut Builder<'_>, root: Node<'_>) {
    define(b);
    b.read_children(root);
    if b.defs[0].value == ExprId::UNKNOWN {
        let exported = modules::own_exports(b);
        set_props(b, exported);
    }
    templates::read(b, ExprId::UNKNOWN, |b| templates::braces::read(b, b.source));
}

pub fn read_astro(b: &mut Builder<'_>, root: Node<'_>) {
    define(b);
    let props = astro_props(b);
    set_props(b, props);
    b.read_children(root);
    templates::read(b, ExprId::UNKNOWN, |b| templates::braces::read(b, split_front_matter(b.source).1));
}

/// By convention, an Astro component declares its attributes as the type `Props`.
pub fn astro_props(b: &mut Builder<'_>) -> ExprId {
    let named = b.unbound("Props", Space::Type);
    b.instance(named, &[])
}

/// Says what the attributes of the file's component are.
pub fn set_props(b: &mut Builder<'_>, props: ExprId) {
    let Some(id) = own(b) else { return };
    b.def(id).value = b.add(Expr::Function { params: [props].into(), result: ExprId::UNKNOWN });
    add_members(b, id, props);
}

fn add_members(b: &mut Builder<'_>, component: DefId, holder: ExprId) {
    let def = b.def(component);
    def.supers = [&*def.supers, &[holder]].concat().into();
}

/// Reads the argument of `defineProps`, or the option `props`, as far as it is a list of names.
pub fn listed_props(b: &mut Builder<'_>, list: Node<'_>) -> Option<ExprId> {
    let component = own(b).filter(|_| list.is("array"))?;
    let outer = b.parent.replace(component);
    for name in list.children().filter_map(|item| item.child("string_fragment")) {
        b.define_value(name, name, Kind::Field, Flags::PUBLIC | Flags::IMPLIED, ExprId::UNKNOWN);
    }
    b.parent = outer;
    let this = b.instance_of(component);
    b.def(component).value = b.add(Expr::Function { params: [this].into(), result: ExprId::UNKNOWN });
    Some(this)
}

/// Reads the default export of a Vue script. In all its functions, `this` is the component.
pub fn read_options(b: &mut Builder<'_>, component: DefId, given: Node<'_>) {
    let this = b.instance_of(component);
    let options = b.scoped(|b| {
        super::receivers::fix(b, this);
        b.read(given)
    });
    let literal = given.items("arguments").last().unwrap_or(given);
    for entry in literal.children() {
        let key = entry.field("key").or(entry.field("name")).map_or("", |key| b.text(key));
        let option = b.member(options, key, Space::Value);
        match entry.field("value") {
            Some(list) if key == "props" && listed_props(b, list).is_some() => {}
            _ if key == "props" => set_props(b, option),
            _ if MEMBER_OPTIONS.contains(&key) => add_members(b, component, option),
            _ if MEMBER_FACTORIES.contains(&key) => {
                let made = b.add(Expr::Result(option));
                add_members(b, component, made);
            }
            _ if key == "mixins" => {
                let mixin = b.add(Expr::Element(option));
                for key in MEMBER_OPTIONS {
                    let members = b.member(mixin, key, Space::Value);
                    add_members(b, component, members);
                }
            }
            _ => {}
        }
    }
}
