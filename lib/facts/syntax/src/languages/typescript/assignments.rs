//! Assignments in TypeScript and JavaScript, and what they tell of variables and fields.

use cx_language::Typing;

use super::body::bind_pattern;
use super::{add_field, doc_types, modules, receivers, templates};
use crate::prelude::*;

/// An earlier assignment to a field is sought among this many definitions.
const MAX_FIELDS: usize = 256;
/// What follows a dollar in Svelte and is no store.
const RUNES: [&str; 8] = ["", "state", "derived", "effect", "props", "bindable", "inspect", "host"];

/// A use of a variable. The module's own statements know which value its variables were last given.
pub fn read(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let expr = use_variable(b, node, role);
    let global = match *b.expr(expr) {
        Expr::Name { name, scope: None, .. } if !b.in_function() => b.defined(None, name),
        _ => None,
    };
    let value = global.and_then(|id| b.value_here(Variable::Global(id))).unwrap_or(expr);
    b.narrowed(value)
}

/// Records the use of a bare name, which in a template may be a member, and in Svelte the value of a store.
pub fn use_variable(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let (written, name) = (b.text(node), b.name(node));
    if let Some(context) = templates::context_of(b, name) {
        return b.use_member(context, Some(node), Space::Value, role);
    }
    match written.strip_prefix('$').filter(|store| b.path.ends_with(".svelte") && !RUNES.contains(store)) {
        Some(store) if b.binding(name).is_none() => {
            let name = b.intern(store);
            let named = b.lookup(name, Space::Value);
            b.refer_as(written, store, role, named);
            b.add(Expr::Unwrap(named))
        }
        _ => b.use_name(node, Space::Value, role),
    }
}

pub fn assignment(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    if let Some(value) = modules::defining_assignment(b, node) {
        return value;
    }
    let Some(target) = node.field("left") else { return ExprId::UNKNOWN };
    if target.kind().ends_with("_pattern") {
        let value = b.read(node.field("right"));
        assign_pattern(b, target, value);
        return value;
    }
    let written = b.visit(target, Usage::WRITE);
    let written = b.unnarrowed(written);
    let expected = b.known_union([written, usage.expected]);
    let value = b.visit(node.field("right"), Usage::expecting(expected));
    let operator = node.field("operator").map_or("=", Node::kind);
    let may_replace = matches!(operator, "=" | "||=" | "??=" | "&&=");
    if may_replace && target.is("identifier") {
        let name = b.name(target);
        if operator == "=" { assign(b, name, value) } else { b.perhaps(|b| assign(b, name, value)) }
    }
    b.unassume(written);
    if let (true, Some(name)) = (target.first().is_some_and(|of| of.is("this")), target.field("property")) {
        let comment = doc_types::comment_of(b, node);
        let value = doc_types::tagged(b, comment, "@type", "").unwrap_or(value);
        match b.parent {
            Some(parent) if b.defs[parent.index()].kind == Kind::Constructor => {
                add_field(b, node, name, Flags::IMPLIED, value)
            }
            Some(parent) if receivers::is_constructor_function(b, parent) => {
                add_instance_field(b, parent, node, name, value)
            }
            // JavaScript needs no declaration, so any method may be the first to give its class a field.
            Some(parent) if b.typing == Typing::Dynamic && is_method_of_root_class(b, parent) => {
                add_field(b, node, name, Flags::IMPLIED, value)
            }
            _ => {}
        }
        if let (true, Some(class)) = (may_replace, b.around(|def| def.kind == Kind::Class)) {
            let name = b.name(name);
            b.learn(Some(class), name, value);
        }
    }
    b.known_union([value, written])
}

/// In a subclass, the field may as well be an inherited one.
fn is_method_of_root_class(b: &Builder<'_>, id: DefId) -> bool {
    let method = &b.defs[id.index()];
    let class = method.parent.map(|class| &b.defs[class.index()]);
    method.kind == Kind::Method && class.is_some_and(|class| class.kind == Kind::Class && class.supers.is_empty())
}

/// Defines what a constructor function assigns to `this`, beside the methods of its prototype.
fn add_instance_field(b: &mut Builder<'_>, constructor: DefId, whole: Node<'_>, name: Node<'_>, value: ExprId) {
    let (owner, name_id) = (b.def(constructor).name, b.name(name));
    if b.defs[constructor.index()..].iter().rev().take(MAX_FIELDS).any(|def| def.owner == owner && def.name == name_id)
    {
        return;
    }
    modules::define_on(b, owner, whole, name, Kind::Field, value);
}

/// Assigns to the variables in a pattern, which were declared elsewhere.
pub fn assign_pattern(b: &mut Builder<'_>, pattern: Node<'_>, value: ExprId) {
    bind_pattern(b, pattern, value, &mut write);
}

fn write(b: &mut Builder<'_>, variable: Node<'_>, value: ExprId) {
    b.use_name(variable, Space::Value, Role::Write);
    let name = b.name(variable);
    assign(b, name, value);
}

fn assign(b: &mut Builder<'_>, name: NameId, value: ExprId) {
    if b.binding(name).is_some() {
        return b.assign(name, value);
    }
    b.learn(None, name, value);
    let Some(id) = b.defined(None, name).filter(|id| !b.flow.declared.contains(id)) else { return };
    if b.def(id).kind == Kind::Variable {
        let initial = b.def(id).value;
        b.follow(Variable::Global(id), initial, initial);
        b.set_variable(Variable::Global(id), value);
    }
}

/// `var` declares a variable for the whole function, and may do so again.
pub fn declare_var(b: &mut Builder<'_>, variable: Node<'_>, value: ExprId) {
    let name = b.name(variable);
    let is_own = |(expr, depth)| matches!(b.expr(expr), Expr::Local(..)) && depth >= b.function_depth();
    let is_global = !b.in_function() && b.defined(None, name).is_some();
    if !b.binding(name).map_or(is_global, is_own) {
        b.inferred_local(variable, Kind::Variable, value);
        b.hoist_binding(name);
    } else if *b.expr(value) == Expr::Nothing {
        b.use_name(variable, Space::Value, Role::Write);
    } else {
        write(b, variable, value);
    }
}
