//! Ruby parameters, patterns and assignments. The first assignment to a name defines it.

use super::{class_body, define_constant, directives, inherit, scope};
use crate::prelude::*;

/// Binds the parameters of a method or block, which is of the function type `expected`.
pub fn parameters(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) {
    for (index, item) in node.items("parameters").enumerate() {
        let value = b.parameter_of(expected, index);
        parameter(b, item, value);
    }
}

fn parameter(b: &mut Builder<'_>, node: Node<'_>, value: ExprId) {
    match node.kind() {
        "identifier" => b.inferred_local(node, Kind::Parameter, value),
        "destructured_parameter" => node.children().for_each(|part| parameter(b, part, ExprId::UNKNOWN)),
        _ => {
            b.read(node.field("value"));
            b.inferred_local(node.field("name"), Kind::Parameter, ExprId::UNKNOWN);
        }
    }
}

/// What follows `in`.
pub fn pattern(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "identifier" => assign(b, node, node, ExprId::UNKNOWN),
        "keyword_pattern" => match (node.field("value"), node.field("key")) {
            (Some(value), _) => pattern(b, value),
            (None, Some(key)) if key.is("hash_key_symbol") => assign_local(b, key, ExprId::UNKNOWN),
            _ => {}
        },
        kind if kind.ends_with("pattern") && !kind.contains("reference") || kind.ends_with("parameter") => {
            node.children().for_each(|part| pattern(b, part))
        }
        _ => b.read_uses(node),
    }
}

pub fn assignment(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let (Some(target), Some(right)) = (node.field("left"), node.field("right")) else {
        return b.read_opaque(node);
    };
    if (target.is("constant") || target.is("scope_resolution")) && makes_class(b, right) {
        made_class(b, node, target, right);
        return ExprId::UNKNOWN;
    }
    let value = b.read(right);
    if node.has("||=") || node.has("&&=") {
        b.perhaps(|b| assign(b, node, target, value));
    } else if node.is("operator_assignment") {
        // `+=` and its like mostly keep the type.
        let nothing = b.nothing();
        b.perhaps(|b| assign(b, node, target, nothing));
        return ExprId::UNKNOWN;
    } else {
        assign(b, node, target, value);
    }
    value
}

fn makes_class(b: &Builder<'_>, call: Node<'_>) -> bool {
    let text = |field: &str| call.field(field).map_or("", |part| b.text(part));
    matches!((text("receiver"), text("method")), ("Class" | "Struct", "new") | ("Data", "define"))
}

/// `Point = Struct.new(:x, :y)`, or `Fault = Class.new(Error)`.
fn made_class(b: &mut Builder<'_>, whole: Node<'_>, path: Node<'_>, call: Node<'_>) {
    let id = define_constant(b, whole, path, Kind::Class);
    let block = call.field("block");
    b.def(id).body = block.map_or(whole.end(), Node::start);
    b.read(call.field("receiver"));
    inherit(b, id, call.items("arguments").find(|arg| arg.is("constant") || arg.is("scope_resolution")));
    class_body(b, id, |b| {
        directives::attributes(b, call);
        b.read(block.and_then(|block| block.field("body")));
    });
}

pub fn assign(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    match target.kind() {
        "identifier" => assign_local(b, target, value),
        "left_assignment_list" | "destructured_left_assignment" => {
            let mut whole = value;
            for (index, part) in target.children().enumerate() {
                if part.is("rest_assignment") {
                    whole = ExprId::UNKNOWN;
                }
                let value = b.nth(whole, index);
                assign(b, statement, part, value);
            }
        }
        "rest_assignment" => target.children().for_each(|name| assign(b, statement, name, ExprId::UNKNOWN)),
        "constant" | "scope_resolution" => {
            let id = define_constant(b, statement, target, Kind::Constant);
            b.def(id).value = value;
        }
        "instance_variable" | "class_variable" | "global_variable" => assign_shared(b, statement, target, value),
        _ => {
            b.visit(target, Usage::WRITE);
        }
    }
}

fn assign_local(b: &mut Builder<'_>, target: Node<'_>, value: ExprId) {
    let name = b.name(target);
    let Some(local) = scope::local(b, name) else {
        b.inferred_local(target, Kind::Variable, value);
        return;
    };
    b.refer(target, Role::Write, local);
    b.assign(name, value);
}

/// The class that holds a variable with a sigil, and whether it is the class's own and not its instances'.
fn holder(b: &mut Builder<'_>, variable: Node<'_>) -> (Option<DefId>, bool) {
    let receiver = scope::receiver(b);
    let is_static = variable.is("instance_variable") && matches!(b.expr(receiver), Expr::Builtin { .. });
    (b.scope.filter(|_| !variable.is("global_variable")), is_static)
}

/// A use of `@a`, `@@a` or `$a`.
pub fn use_shared(b: &mut Builder<'_>, variable: Node<'_>, role: Role) -> ExprId {
    if scope::is_view(b) && variable.is("instance_variable") {
        let controller = scope::receiver(b);
        return b.use_member(controller, Some(variable), Space::Value, role);
    }
    let (Some(_), is_static) = holder(b, variable) else { return b.use_name(variable, Space::Value, role) };
    let receiver = scope::own_receiver(b, is_static);
    b.use_member(receiver, Some(variable), Space::Value, role)
}

fn assign_shared(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    let ((class, is_static), name) = (holder(b, target), b.name(target));
    let earlier = b.defined(class, name).and_then(|first| {
        b.defs[first.index()..]
            .iter()
            .position(|def| (def.parent, def.name, def.flags.has(Flags::STATIC)) == (class, name, is_static))
            .map(|offset| DefId(first.0 + offset as u32))
    });
    if let Some(id) = earlier {
        use_shared(b, target, Role::Write);
        let known = b.def(id).value;
        b.def(id).value = b.one_of([known, value]);
        return;
    }
    let parent = std::mem::replace(&mut b.parent, class);
    let kind = if class.is_some() { Kind::Field } else { Kind::Variable };
    let id = b.define_value(statement, target, kind, Flags::NONE, value);
    b.def(id).flags = Flags::IMPLIED | Flags::STATIC.when(is_static);
    b.parent = parent;
}
