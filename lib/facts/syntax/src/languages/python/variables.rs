//! Python's assignments. The first one to a name or to an attribute of `self` defines it.

use super::{current_class, models, type_of};
use crate::prelude::*;

/// A use of a name. The module's own statements know which value its variables have at that point.
pub fn read(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let expr = b.use_name(node, Space::Value, role);
    let name = b.name(node);
    let is_global = !b.in_function() && b.scope.is_none() && matches!(b.expr(expr), Expr::Name { .. });
    let global = b.defined(None, name).filter(|_| is_global && role != Role::Type && role != Role::Implementation);
    global.and_then(|id| b.value_here(Variable::Global(id))).unwrap_or(expr)
}

/// An import or a definition takes over a name of the module.
pub fn rebound(b: &mut Builder<'_>, name: NameId) {
    if let Some(id) = b.defined(None, name).filter(|_| b.parent.is_none()) {
        b.flow.forget(Variable::Global(id));
    }
}

pub fn assignment(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(target) = node.field("left") else { return b.read_opaque(node) };
    let (written, right) = (node.field("type"), node.field("right"));
    let annotation = written.map_or("", |written| b.text(written));
    let declared = written.map(|written| type_of(b, written)).filter(|_| !matches!(annotation, "Final" | "ClassVar"));
    let is_alias =
        annotation.ends_with("TypeAlias") || b.parent.is_none() && right.is_some_and(|right| is_written_type(b, right));
    if let (true, Some(right)) = (is_alias && target.is("identifier"), right) {
        let value = type_of(b, right);
        b.define_value(node, target, Kind::Type, Flags::ALIAS, value);
        return value;
    }
    let callee = right.and_then(|right| right.field("function")).map_or("", |function| b.text(function));
    if let (true, Some(right)) = (callee.ends_with("TypeVar") && target.is("identifier"), right) {
        b.read(right);
        let bound =
            right.items("arguments").find(|arg| b.text(*arg).starts_with("bound")).and_then(|arg| arg.field("value"));
        let supers = b.without_uses(|b| bound.map(|bound| type_of(b, bound))).into_iter().collect();
        let id = b.define(node, Some(target), None, Kind::TypeParameter);
        b.def(id).supers = supers;
        return ExprId::UNKNOWN;
    }
    let given = b.read(right);
    let given = right.map_or(given, |right| models::attribute(b, target, right, given));
    let name = b.name(target);
    match declared {
        Some(declared) if target.is("identifier") && is_local_scope(b) && !is_own_local(b, name) => {
            b.local(target, Kind::Variable, declared);
        }
        Some(declared) => {
            assign(b, node, target, declared);
            declare(b, target, declared);
        }
        None => assign(b, node, target, given),
    }
    given
}

/// Whether a value can only be a type, which makes its variable an alias.
fn is_written_type(b: &Builder<'_>, given: Node<'_>) -> bool {
    const GENERICS: [&str; 11] =
        ["Annotated", "Union", "Optional", "Callable", "list", "List", "dict", "Dict", "tuple", "Tuple", "Sequence"];
    let generic = given.field("value").filter(|_| given.is("subscript"));
    generic.is_some_and(|generic| GENERICS.contains(&b.text(generic.field("attribute").unwrap_or(generic))))
}

/// Gives a field, or a variable of the module, the type that is written for it.
fn declare(b: &mut Builder<'_>, target: Node<'_>, declared: ExprId) {
    let (holder, name) = match target.field("attribute") {
        Some(name) => (class_of_receiver(b, target), name),
        None => (b.parent, target),
    };
    let name = b.name(name);
    let Some(id) = b.defined(holder, name).filter(|_| holder.is_some() || target.is("identifier")) else { return };
    if matches!(b.def(id).kind, Kind::Field | Kind::Variable | Kind::Constant) && b.flow.declared.insert(id) {
        b.def(id).value = declared;
        b.flow.forget(Variable::Global(id));
    }
}

/// The class whose `self` has the attribute `target`.
fn class_of_receiver(b: &mut Builder<'_>, target: Node<'_>) -> Option<DefId> {
    let receiver = b.name(target.field("object").filter(|object| object.is("identifier"))?);
    let Expr::Local(_, mut value) = *b.expr(b.binding(receiver)?.0) else { return None };
    while let Expr::Local(_, inner) = b.expr(value) {
        value = *inner;
    }
    if let Expr::This(class) = b.expr(value) { Some(*class) } else { None }
}

fn is_local_scope(b: &Builder<'_>) -> bool {
    b.in_function() && current_class(b).is_none()
}

/// Whether the innermost function has bound `name` already, or declared it global.
fn is_own_local(b: &Builder<'_>, name: NameId) -> bool {
    let function_start = b.parent.map_or(0, |function| b.defs[function.index()].start);
    b.binding(name).is_some_and(|(expr, depth)| match b.expr(expr) {
        Expr::Local(id, _) => b.locals[id.index()].at >= function_start || depth == b.depth(),
        _ => depth == b.depth(),
    })
}

pub fn destructure(b: &mut Builder<'_>, target: Node<'_>, value: ExprId, bind: Bind<'_>) {
    match target.kind() {
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "list_splat_pattern" => {
            for (index, part) in target.children().enumerate() {
                let value = if part.is("list_splat_pattern") { ExprId::UNKNOWN } else { b.nth(value, index) };
                destructure(b, part, value, bind);
            }
        }
        _ => bind(b, target, value),
    }
}

pub fn assign(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    destructure(b, target, value, &mut |b, target, value| {
        if !target.is("identifier") {
            return assign_attribute(b, statement, target, value);
        }
        let name = b.name(target);
        if is_local_scope(b) {
            if is_own_local(b, name) {
                let written = b.use_name(target, Space::Value, Role::Write);
                b.assign(name, value);
                if matches!(b.expr(written), Expr::Name { .. }) {
                    reassign(b, None, name, value);
                }
            } else {
                b.inferred_local(target, Kind::Variable, value);
            }
        } else if b.defined(b.parent, name).is_some() {
            b.use_name(target, Space::Value, Role::Write);
            reassign(b, b.parent, name, value);
        } else {
            let kind = match current_class(b) {
                Some(_) => Kind::Field,
                None if b.text(target).contains(char::is_lowercase) => Kind::Variable,
                None => Kind::Constant,
            };
            let id = b.define_value(statement, target, kind, Flags::NONE, value);
            // Under a condition it may be the fallback for an import.
            if b.parent.is_none() && b.conditions.at(target.start()).is_none() {
                let nothing = b.nothing();
                b.follow(Variable::Global(id), nothing, value);
                b.set_variable(Variable::Global(id), value);
            }
        }
    });
}

/// Another value for a field, or for a variable of the module.
fn reassign(b: &mut Builder<'_>, parent: Option<DefId>, name: NameId, value: ExprId) {
    b.learn(parent, name, value);
    if let Some(id) = b.defined(parent, name) {
        b.set_variable(Variable::Global(id), value);
    }
}

fn assign_attribute(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    b.visit(target, Usage::WRITE);
    let (Some(class), Some(name_node)) = (class_of_receiver(b, target), target.field("attribute")) else { return };
    let name = b.name(name_node);
    if b.defined(Some(class), name).is_some() {
        return b.learn(Some(class), name, value);
    }
    let method = b.parent.replace(class);
    let id = b.define_value(statement, name_node, Kind::Field, Flags::NONE, value);
    b.def(id).flags = Flags::IMPLIED;
    b.parent = method;
}
