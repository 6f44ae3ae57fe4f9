//! The templates of Svelte and Astro, in which single braces hold code.

use super::{bind, bind_loop, expression, props_of, set_prop, use_component};
use crate::markup::{self, Attribute, Event, Tag, split_outside, split_word};
use crate::prelude::*;

const BRACES: &[(&str, &str)] = &[("{", "}")];
/// The directives whose name, after the colon, is a variable or a function.
const NAMING_DIRECTIVES: [&str; 5] = ["use", "transition", "in", "out", "animate"];

pub fn read<'s>(b: &mut Builder<'s>, text: &'s str) {
    // What each open `{#await}` waits for.
    let mut awaited = Vec::new();
    markup::read(b, text, BRACES, &mut |b, event| match event {
        Event::Open(tag) => element(b, &tag),
        Event::Close(name) => {
            component(b, name, Role::Reference);
        }
        Event::Code(island) => block(b, island.code.trim(), &mut awaited),
        Event::Text(_) => {}
    });
}

fn component<'s>(b: &mut Builder<'s>, tag: &'s str, role: Role) -> ExprId {
    let is_component = tag.starts_with(char::is_uppercase) || tag.contains('.');
    if is_component { use_component(b, tag, role) } else { ExprId::UNKNOWN }
}

fn element<'s>(b: &mut Builder<'s>, tag: &Tag<'s>) {
    let component = component(b, tag.name, Role::Call);
    let props = props_of(b, component);
    for &Attribute { name, value, is_braced } in &tag.attributes {
        let (directive, subject) = name.split_once(':').unwrap_or(("", name));
        let subject = subject.split('|').next().unwrap_or(subject);
        let usage = match directive {
            "" if name.is_empty() && split_word(value).1.is_empty() => set_prop(b, props, value),
            "" | "bind" => set_prop(b, props, subject),
            _ => Usage::READ,
        };
        let is_shorthand =
            value.is_empty() && matches!(directive, "bind" | "class" | "style") && !subject.contains('-');
        if is_shorthand || NAMING_DIRECTIVES.contains(&directive) {
            expression(b, subject, Usage::READ);
        }
        if directive == "let" {
            bind(b, if is_braced { value } else { subject }, ExprId::UNKNOWN);
        } else if is_braced {
            expression(b, value.trim().trim_start_matches("...").trim_start_matches("@attach"), usage);
        } else {
            for island in markup::islands(value, BRACES) {
                expression(b, island.code, Usage::READ);
            }
        }
    }
}

/// Reads what stands in one pair of braces: an expression, or a part of a block.
fn block<'s>(b: &mut Builder<'s>, code: &'s str, awaited: &mut Vec<ExprId>) {
    let Some(tagged) = code.strip_prefix(['#', ':', '/', '@']).filter(|rest| rest.starts_with(char::is_alphabetic))
    else {
        expression(b, code, Usage::READ);
        return;
    };
    let (keyword, rest) = split_word(tagged);
    if code.starts_with('/') {
        awaited.pop_if(|_| keyword == "await");
        return b.close_scope();
    }
    if keyword == "snippet" {
        let (name, parameters) = split_word(rest.trim_start());
        b.local_text(name, ExprId::UNKNOWN);
        b.open_scope();
        return bind(b, markup::bracketed(parameters).map_or(parameters, |(inner, _)| inner), ExprId::UNKNOWN);
    }
    if code.starts_with('#') {
        b.open_scope();
    }
    match keyword {
        "each" if let Some((items, patterns)) = split_outside(rest, " as ") => {
            let (patterns, key) = split_outside(patterns, " (").unwrap_or((patterns, &patterns[..0]));
            bind_loop(b, patterns, items);
            expression(b, key.trim_end().strip_suffix(')').unwrap_or(key), Usage::READ);
        }
        "await" => {
            let (promise, pattern) = split_outside(rest, " then ").unwrap_or((rest, &rest[..0]));
            let promise = expression(b, promise, Usage::READ);
            let result = b.derive(promise, Expr::Unwrap);
            awaited.push(result);
            bind(b, pattern, result);
        }
        "then" => bind(b, rest, awaited.last().copied().unwrap_or_default()),
        "catch" => bind(b, rest, ExprId::UNKNOWN),
        "const" if let Some((pattern, given)) = split_outside(rest, "=") => {
            let value = expression(b, given, Usage::READ);
            bind(b, pattern, value);
        }
        _ => {
            expression(b, rest.trim_start().strip_prefix("if ").unwrap_or(rest), Usage::READ);
        }
    }
}
