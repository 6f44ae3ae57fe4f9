//! Vue's templates.

use super::{bind, bind_loop, expression, is_in_script, props_of, set_prop, statements, use_component};
use crate::markup::{self, Attribute, Event, Tag, split_outside};
use crate::prelude::*;

pub fn read<'s>(b: &mut Builder<'s>, text: &'s str) {
    markup::read(b, text, &[("{{", "}}")], &mut |b, event| match event {
        Event::Open(tag) => element(b, &tag),
        Event::Close(name) => {
            component(b, name, Role::Reference);
        }
        Event::Code(island) => {
            expression(b, island.code, Usage::READ);
        }
        Event::Text(_) => {}
    });
}

fn element<'s>(b: &mut Builder<'s>, tag: &Tag<'s>) {
    let written_loop =
        tag.value_of("v-for").and_then(|code| split_outside(code, " in ").or(split_outside(code, " of ")));
    if let Some((patterns, items)) = written_loop {
        let patterns = patterns.trim();
        bind_loop(b, patterns.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(patterns), items);
    }
    let component = component(b, tag.name, Role::Call);
    let props = props_of(b, component);
    for &Attribute { name, value, .. } in &tag.attributes {
        let name = name.split('.').next().unwrap_or(name);
        if let Some(prop) = [":", "v-bind:", "v-model:"].iter().find_map(|start| name.strip_prefix(start)) {
            let usage = set_prop(b, props, prop);
            // `:total` is short for `:total="total"`.
            expression(b, if value.is_empty() && !prop.contains(['-', '[']) { prop } else { value }, usage);
        } else if name.starts_with('@') || name.starts_with("v-on:") {
            statements(b, value);
        } else if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" {
            bind(b, value, ExprId::UNKNOWN);
        } else if name == "v-model" {
            expression(b, value, Usage::WRITE);
        } else if name.starts_with("v-") && name != "v-for" {
            expression(b, value, Usage::READ);
        } else if name == "ref" && is_known_to_script(b, value) {
            expression(b, value, Usage::WRITE);
        } else if !name.starts_with("v-") {
            set_prop(b, props, name);
        }
    }
}

fn is_known_to_script<'s>(b: &mut Builder<'s>, name: &'s str) -> bool {
    let name = b.intern(name);
    name != NameId::NONE && is_in_script(b, name)
}

/// Records the use of the component that a tag names, unless it is one of HTML.
fn component<'s>(b: &mut Builder<'s>, tag: &'s str, role: Role) -> ExprId {
    if tag.contains('.') {
        return use_component(b, tag, role);
    } else if !tag.contains(|c: char| c == '-' || c.is_uppercase()) {
        return ExprId::UNKNOWN;
    }
    let meant = if tag.contains('-') { b.keep(&cruet::to_pascal_case(tag)) } else { tag };
    let named = if is_known_to_script(b, meant) {
        b.unbound(meant, Space::Value)
    } else {
        // Only the name of its file says that it is this one.
        let global = b.registered(Registry::Tag, meant);
        b.probably(global)
    };
    b.refer_as(tag, meant, role, named)
}
