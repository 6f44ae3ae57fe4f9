//! What the templates of Vue, Svelte, Astro and Angular share: their expressions are TypeScript.

pub mod angular;
pub mod braces;
pub mod vue;

use super::body::bind_pattern;
use super::{GRAMMAR, TSX_GRAMMAR};
use crate::prelude::*;

/// Bound to the value whose members a template names without a receiver.
const CONTEXT: &str = "template context";

/// Reads a template. Its names that the script does not define are members of `context`, if that is known.
pub fn read<'s>(b: &mut Builder<'s>, context: ExprId, read: impl FnOnce(&mut Builder<'s>)) {
    b.scoped(|b| {
        let key = b.intern(CONTEXT);
        b.bind(key, context);
        b.function_body(ExprId::UNKNOWN, |b| {
            read(b);
            ExprId::UNKNOWN
        })
    });
}

/// The value of which the bare `name` is a member here.
pub fn context_of(b: &mut Builder<'_>, name: NameId) -> Option<ExprId> {
    let key = b.intern(CONTEXT);
    let (context, _) = b.binding(key).filter(|(context, _)| *context != ExprId::UNKNOWN)?;
    // A component that is a class has nothing but its members in view.
    let sees_script = super::components::own(b).is_some();
    (b.binding(name).is_none() && !(sees_script && is_in_script(b, name))).then_some(context)
}

fn is_in_script(b: &Builder<'_>, name: NameId) -> bool {
    b.defined(None, name).is_some() || b.imports.iter().any(|import| import.alias == name)
}

/// Reads an expression that is a part of the source.
fn expression<'s>(b: &mut Builder<'s>, code: &'s str, usage: Usage) -> ExprId {
    let has_tags = code.contains("</") || code.contains("/>");
    let tree = b.parse_part(if has_tags { &TSX_GRAMMAR } else { &GRAMMAR }, "(", code, ")");
    let Some(tree) = tree.filter(|_| !code.trim().is_empty()) else { return ExprId::UNKNOWN };
    let statement = tree.root().first();
    b.visit(statement.filter(|it| it.is("expression_statement")).and_then(Node::first).or(statement), usage)
}

/// Reads what handles an event, which may be several statements.
fn statements<'s>(b: &mut Builder<'s>, code: &'s str) {
    if let Some(tree) = b.parse_part(&GRAMMAR, "", code, "") {
        b.read_children(tree.root());
    }
}

/// Introduces the variables of a list of patterns, of which the first takes `value`.
fn bind<'s>(b: &mut Builder<'s>, patterns: &'s str, mut value: ExprId) {
    let Some(tree) = b.parse_part(&GRAMMAR, "function f(", patterns, "){}") else { return };
    for parameter in tree.root().first().into_iter().flat_map(|function| function.items("parameters")) {
        let value = std::mem::take(&mut value);
        bind_pattern(b, parameter.field("pattern"), value, &mut |b, name, value| b.local(name, Kind::Variable, value));
    }
}

/// Reads `items`, and introduces the variables of a loop over them.
fn bind_loop<'s>(b: &mut Builder<'s>, patterns: &'s str, items: &'s str) {
    let items = expression(b, items, Usage::READ);
    let element = b.derive(items, Expr::Element);
    bind(b, patterns, element);
}

/// The type of the attributes of a component.
fn props_of(b: &mut Builder<'_>, component: ExprId) -> ExprId {
    b.derive(component, |callee| Expr::Argument { callee, before: [].into(), count: 1 })
}

/// Records that an attribute sets a member of `props`, and gives how its value is used.
fn set_prop<'s>(b: &mut Builder<'s>, props: ExprId, written: &'s str) -> Usage {
    if props == ExprId::UNKNOWN || !written.starts_with(char::is_alphabetic) {
        return Usage::READ;
    }
    let meant = if written.contains('-') { b.keep(&cruet::to_camel_case(written)) } else { written };
    let member = b.member(props, meant, Space::Key);
    Usage::expecting(b.refer_as(written, meant, Role::Write, member))
}

/// Records the use of a component that the script imports, such as `Card` or `Card.Header`.
fn use_component<'s>(b: &mut Builder<'s>, tag: &'s str, role: Role) -> ExprId {
    expression(b, tag, Usage { role, ..Usage::READ })
}
