//! PHP types: those in the code, and those in doc comments.

use cx_text::words::is_identifier_char;

use super::names;
use crate::prelude::*;

const MAX_DOCUMENTED_BYTES: usize = 400;

pub fn instance_of(b: &mut Builder<'_>, name: Node<'_>, role: Role) -> ExprId {
    names::relative_class(b, b.text(name)).unwrap_or_else(|| {
        let class = names::use_path(b, name, Space::Type, role);
        b.instance(class, &[])
    })
}

/// A value of a type in the code. Nothing is known of a primitive one, which has no members.
pub fn written(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    let Some(node) = node else { return ExprId::UNKNOWN };
    match node.kind() {
        "name" | "qualified_name" | "relative_name" => instance_of(b, node, Role::Type),
        "primitive_type" => names::relative_class(b, b.text(node)).unwrap_or_default(),
        _ => {
            let parts = node.children().map(|part| written(b, Some(part)));
            let parts = parts.filter(|part| *part != ExprId::UNKNOWN).collect();
            b.union(parts)
        }
    }
}

/// The type in the code if it names a class, and else the documented one.
pub fn declared<'s>(b: &mut Builder<'s>, node: Option<Node<'_>>, doc: Option<&'s str>) -> ExprId {
    match (written(b, node), doc) {
        (ExprId::UNKNOWN, Some(text)) => documented(b, text),
        (value, _) => value,
    }
}

/// The doc comment right before `node`; empty if there is none.
pub fn doc_of<'s>(b: &Builder<'s>, node: Node<'_>) -> &'s str {
    let before = b.comments[..b.comments.partition_point(|comment| comment.end <= node.start())].last();
    let adjacent = before.filter(|comment| b.slice(comment.end, node.start()).trim_end().is_empty());
    adjacent.map(|comment| b.slice(comment.start, comment.end)).filter(|text| text.starts_with("/**")).unwrap_or("")
}

/// Splits at the separators that are outside brackets.
fn split_outer(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c: char| {
        depth += i32::from("<({".contains(c)) - i32::from(">)}".contains(c));
        depth == 0 && is_separator(c)
    })
}

/// The type after the tag `name`, which must be about `variable` if one is given.
pub fn tag<'s>(doc: &'s str, name: &str, variable: Option<&str>) -> Option<&'s str> {
    doc.lines().find_map(|line| {
        let rest = line.split_once(name)?.1.strip_prefix(char::is_whitespace)?;
        let mut words = split_outer(rest, char::is_whitespace).filter(|word| !word.is_empty());
        let written = words.next().filter(|written| written.len() <= MAX_DOCUMENTED_BYTES)?;
        let subject = words.next().map(|word| word.trim_start_matches(['.', '&']));
        (variable.is_none() || subject == variable).then_some(written)
    })
}

pub fn documented<'s>(b: &mut Builder<'s>, text: &'s str) -> ExprId {
    let parts = split_outer(text, |c| c == '|' || c == '&').map(|part| documented_part(b, part.trim()));
    let parts = parts.filter(|part| *part != ExprId::UNKNOWN).collect();
    b.union(parts)
}

fn documented_part<'s>(b: &mut Builder<'s>, text: &'s str) -> ExprId {
    let text = text.trim_start_matches('?');
    let (name, args) = text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
    let element = match name {
        "array" | "list" | "iterable" => split_outer(args, |c| c == ',').last(),
        _ => text.strip_suffix("[]"),
    };
    if let Some(element) = element {
        let element = documented(b, element);
        return b.builtin("array", &[element]);
    }
    if let Some(class) = names::relative_class(b, name) {
        return class;
    }
    // By convention `T` and `TValue` are template parameters, and what starts in lower case is no class.
    let is_template = name.strip_prefix('T').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let is_path = name.chars().all(|c| is_identifier_char(c) || c == '\\');
    if is_template || !is_path || !name.contains('\\') && !name.starts_with(char::is_uppercase) {
        return ExprId::UNKNOWN;
    }
    let of = names::path(b, None, name, Space::Type);
    b.add(Expr::Instance { of, args: [].into() })
}
