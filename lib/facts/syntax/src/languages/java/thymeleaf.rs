//! Thymeleaf's templates. Their variables come from code that they do not name, so most types are unknown.

use crate::markup::paths::{self, Position};
use crate::markup::{self, Event, Tag, islands, split_word};
use crate::prelude::*;

const INLINE: &[(&str, &str)] = &[("[[", "]]"), ("[(", ")]")];
/// A path after the star starts at the object of the form around it.
const EXPRESSIONS: &[(&str, &str)] = &[("${", "}"), ("*{", "}")];
const SELECTED: &str = "selected object";

pub fn claims(text: &str) -> bool {
    text.contains("xmlns:th=") || text.contains(" th:text=") || text.contains(" th:each=")
}

pub fn read_file(b: &mut Builder<'_>, _: Node<'_>) {
    markup::read(b, b.source, INLINE, &mut |b, event| match event {
        Event::Open(tag) => element(b, &tag),
        Event::Code(island) => {
            expressions(b, island.code);
        }
        Event::Close(_) | Event::Text(_) => {}
    });
}

fn element<'s>(b: &mut Builder<'s>, tag: &Tag<'s>) {
    let mut attributes =
        Vec::from_iter(tag.attributes.iter().filter_map(|it| Some((it.name.split_once("th:")?.1, it.value))));
    attributes.sort_by_key(|(name, _)| !matches!(*name, "each" | "object" | "with"));
    for (name, code) in attributes {
        let value = expressions(b, code);
        let variable = split_word(code.trim_start()).0;
        match name {
            "each" if !variable.is_empty() => {
                let element = b.derive(value, Expr::Element);
                b.local_text(variable, element);
            }
            "with" if !variable.is_empty() => b.local_text(variable, value),
            "object" => {
                let key = b.intern(SELECTED);
                b.bind(key, value);
            }
            _ => {}
        }
    }
}

/// Reads the expressions in a text, and gives the value of the first.
fn expressions<'s>(b: &mut Builder<'s>, text: &'s str) -> ExprId {
    let key = b.intern(SELECTED);
    let selected = b.binding(key).unwrap_or_default().0;
    let read = |island: markup::Island<'s>| {
        paths::read(b, island.code, &|b, name, position, is_called| match position {
            Position::Member(of) => member(b, of, name, is_called),
            Position::First if island.opener == "*{" => member(b, selected, name, is_called),
            _ => paths::supplied(b, name),
        })
    };
    Vec::from_iter(islands(text, EXPRESSIONS).map(read)).first().copied().unwrap_or_default()
}

/// A property is read through its getter, and is named after the field behind that.
fn member<'s>(b: &mut Builder<'s>, of: ExprId, name: &'s str, is_called: bool) -> ExprId {
    if is_called {
        return b.use_member_text(of, name, Space::Callable, Role::Call);
    }
    let field = b.use_member_text(of, name, Space::Value, Role::Reference);
    for verb in ["get", "is"] {
        let meant = b.keep(&format!("{verb}{}", cruet::to_pascal_case(name)));
        let getter = b.member(of, meant, Space::Callable);
        b.refer_as(name, meant, Role::Reference, getter);
    }
    field
}
