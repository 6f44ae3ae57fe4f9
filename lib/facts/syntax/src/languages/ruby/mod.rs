//! Ruby: classes, modules and methods. Expressions are in `body`, and calls that declare something in `directives`.
//!
//! A module with instance methods is a trait, since they are members of whatever includes it.

mod body;
mod control;
mod directives;
mod erb;
mod rails;
mod routes;
mod scope;
mod variables;

use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor =
    Extractor { jumps: JUMPS, read_routes: routes::read, ..Extractor::new(&GRAMMAR, visit) };
pub static ERB: Extractor = Extractor { prepare: erb::code_only, read_file: erb::read_file, ..EXTRACTOR };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE));

const JUMPS: Jumps =
    Jumps { statements: &["return", "next", "break"], blocks: &["block", "then", "else", "when", "rescue"] };

const IMPLEMENTATION: Usage = Usage { role: Role::Implementation, ..Usage::READ };

/// Defines the constant `path`, such as `A::B::C`. Its owner is then `B`, whose expression is `A::B`.
fn define_constant(b: &mut Builder<'_>, whole: Node<'_>, path: Node<'_>, kind: Kind) -> DefId {
    let holder = path.field("scope");
    let value = b.read(holder);
    let parent = b.parent;
    b.parent = b.scope.filter(|_| !b.text(path).starts_with("::"));
    let id = b.define(whole, Some(path.field("name").unwrap_or(path)), None, kind);
    b.parent = parent;
    if let Some(holder) = holder.filter(|holder| holder.is("constant") || holder.is("scope_resolution")) {
        b.def(id).owner = b.name(holder.field("name").unwrap_or(holder));
        b.def(id).owner_expr = value;
    }
    b.def(id).flags |= Flags::PUBLIC;
    id
}

fn class_or_module(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(path) = node.field("name") else { return };
    let id = define_constant(b, node, path, if node.is("class") { Kind::Class } else { Kind::Module });
    let superclass = node.field("superclass");
    b.def(id).body = superclass.unwrap_or(path).end();
    inherit(b, id, superclass.and_then(Node::first));
    class_body(b, id, |b| b.read_uses(node.field("body")));
}

fn inherit(b: &mut Builder<'_>, class: DefId, superclass: Option<Node<'_>>) {
    let Some(superclass) = superclass else { return };
    let usage = if superclass.is("call") { Usage::READ } else { IMPLEMENTATION };
    let named = b.visit(superclass, usage);
    b.def(class).supers = [b.instance(named, &[])].into();
}

fn class_body(b: &mut Builder<'_>, id: DefId, read: impl FnOnce(&mut Builder<'_>)) {
    b.inside(id, |b| {
        let receiver = scope::own_receiver(b, true);
        scope::enter(b, receiver, false);
        read(b);
    });
}

/// `class << self`
fn singleton_class(b: &mut Builder<'_>, node: Node<'_>) {
    let object = b.read(node.field("value"));
    let is_own = node.field("value").is_some_and(|value| is_own_class(b, value));
    b.scoped(|b| {
        scope::enter(b, object, true);
        let read = |b: &mut Builder<'_>| b.read(node.field("body"));
        if is_own { read(b) } else { b.function_body(ExprId::UNKNOWN, read) }
    });
}

fn is_own_class(b: &Builder<'_>, object: Node<'_>) -> bool {
    object.is("self") || b.scope.is_some_and(|class| b.names[b.defs[class.index()].name.index()] == b.text(object))
}

/// Defines a method of the class being read, or a function outside any.
fn define_method(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, is_static: bool) -> DefId {
    let kind = match b.scope {
        None => Kind::Function,
        Some(_) if !is_static && b.text(name) == "initialize" => Kind::Constructor,
        Some(_) => Kind::Method,
    };
    let id = b.define(whole, Some(name), None, kind);
    let flags = Flags::STATIC.when(is_static) | Flags::PUBLIC.when(!scope::is_private(b));
    b.def(id).flags |= flags;
    if let Some(holder) = b.scope.map(|holder| b.def(holder)).filter(|holder| holder.kind == Kind::Module && !is_static)
    {
        holder.kind = Kind::Trait;
    }
    id
}

/// A setter goes by its getter's name, as its uses do.
fn method(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let object = node.field("object");
    let is_static = object.is_some() || scope::is_singleton(b);
    let id = define_method(b, node, name.field("name").unwrap_or(name), is_static);
    b.def(id).body = node.field("parameters").unwrap_or(name).end();
    let mut receiver = scope::own_receiver(b, is_static);
    if let Some(object) = object {
        let value = b.read(object);
        b.def(id).flags |= Flags::PUBLIC;
        if !is_own_class(b, object) {
            receiver = value;
            match object.kind() {
                "constant" if b.scope.is_none() => {
                    b.def(id).owner = b.name(object);
                    b.def(id).kind = Kind::Method;
                }
                _ => b.def(id).flags |= Flags::LOCAL,
            }
        }
    }
    b.inside(id, |b| {
        scope::enter(b, receiver, false);
        let params = node.items("parameters").map(|_| ExprId::UNKNOWN).collect();
        variables::parameters(b, node, ExprId::UNKNOWN);
        let result = b.function_body(ExprId::UNKNOWN, |b| {
            b.returned(node.field("body"));
            ExprId::UNKNOWN
        });
        b.def(id).value = b.add(Expr::Function { params, result });
    });
}

/// `super` names the method that the one being read overrides.
fn overridden(b: &mut Builder<'_>, keyword: Node<'_>) -> ExprId {
    let method = b.around(|def| def.kind.is_callable()).map(|id| &b.defs[id.index()]);
    let (Some(method), Some(class)) = (method, b.scope) else { return ExprId::UNKNOWN };
    let (name, is_static) = (method.name, method.flags.has(Flags::STATIC));
    let ancestors = b.add(Expr::Super(class));
    let of = if is_static { b.builtin("type", &[ancestors]) } else { ancestors };
    let member = b.add(Expr::Member { of, name, space: Space::Callable });
    b.refer(keyword, Role::Call, member)
}
