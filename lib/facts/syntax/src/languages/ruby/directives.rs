//! Ruby calls that act as declarations: `require`, `include`, `attr_reader`, `private` and the like.

use cx_facts::{Ref, Span};

use super::{IMPLEMENTATION, define_method, rails, scope, variables};
use crate::prelude::*;

/// Reads a call of `method` without a receiver if it declares something, and says whether it did.
pub fn read(b: &mut Builder<'_>, call: Node<'_>, method: &str) -> bool {
    if matches!(method, "require" | "require_relative") {
        return require(b, call, method).is_some();
    }
    if method == "create_table" && b.path.ends_with("schema.rb") {
        rails::read_table(b, call);
    }
    let Some(class) = b.scope.filter(|_| !b.in_function()) else { return false };
    rails::read_macro(b, class, call, method);
    match method {
        "include" | "prepend" | "extend" => mix_in(b, class, call, method == "extend"),
        "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => {
            attributes(b, call);
            visit_arguments(b, call);
        }
        "delegate" => {
            for name in symbols(call) {
                define_by_symbol(b, call, name);
            }
            visit_arguments(b, call);
        }
        "alias_method" => alias(b, call, call.items("arguments").next(), call.items("arguments").nth(1)),
        "define_method" => return block_method(b, call).is_some(),
        "public" | "private" | "protected" => visibility(b, class, call, method != "public"),
        "module_function" => {
            let own = scope::own_receiver(b, false);
            extend(b, call, own);
            visit_arguments(b, call);
        }
        "class_methods" if call.field("block").is_some() => b.scoped(|b| {
            scope::set_singleton(b, true);
            b.read(call.field("block").and_then(|block| block.field("body")));
        }),
        _ => return false,
    }
    true
}

fn visit_arguments(b: &mut Builder<'_>, call: Node<'_>) {
    b.read_all(call.items("arguments"));
}

pub fn symbols(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.items("arguments").filter(|arg| arg.is("simple_symbol"))
}

/// The name in `:name` or `name`, and its offset.
pub fn symbol_name(b: &mut Builder<'_>, symbol: Node<'_>) -> (NameId, u32) {
    let at = symbol.start() + u32::from(symbol.is("simple_symbol"));
    let text = b.slice(at, symbol.end());
    let getter = text.strip_suffix('=').filter(|name| name.ends_with(cx_text::words::is_identifier_char));
    (b.intern(getter.unwrap_or(text)), at)
}

/// The spelling of a relative path starts with the call, which is all that tells it from one on the load path.
fn require(b: &mut Builder<'_>, call: Node<'_>, method: &str) -> Option<()> {
    let string = call.items("arguments").next().filter(|arg| arg.is("string") && !arg.has("interpolation"))?;
    let path = string.first()?;
    let at = if method == "require" { path.start() } else { call.start() };
    b.spans.push(Span { at, length: path.end() - at, role: Role::Import });
    let module = b.module(b.slice(at, path.end()));
    let flags = Flags::LOCAL.when(b.in_function());
    b.import(call, NameId::NONE, module).flags |= flags;
    Some(())
}

/// A module that extends the class itself is no supertype of its instances.
fn extend(b: &mut Builder<'_>, call: Node<'_>, module: ExprId) {
    b.add_import(ImportKind::ClassMixin, call.range(), NameId::NONE, module);
}

fn mix_in(b: &mut Builder<'_>, class: DefId, call: Node<'_>, extends: bool) {
    let modules: Vec<_> = call.items("arguments").collect();
    for module in modules.into_iter().rev() {
        let named = b.visit(module, if module.is("call") { Usage::READ } else { IMPLEMENTATION });
        let mixin = b.instance(named, &[]);
        if extends || scope::is_singleton(b) {
            extend(b, call, mixin);
        } else {
            // What is mixed in last is searched first.
            let def = b.def(class);
            def.supers = [&[mixin], &*def.supers].concat().into();
        }
    }
}

pub fn define_by_symbol(b: &mut Builder<'_>, whole: Node<'_>, symbol: Node<'_>) -> DefId {
    let is_static = scope::is_singleton(b);
    let id = define_method(b, whole, symbol, is_static);
    let (name, at) = symbol_name(b, symbol);
    let def = b.def(id);
    (def.name, def.at) = (name, at);
    id
}

/// Defines a method for each symbol, which gives the instance variable of that name.
pub fn attributes(b: &mut Builder<'_>, call: Node<'_>) {
    for symbol in symbols(call) {
        let id = define_by_symbol(b, call, symbol);
        b.def(id).body = call.field("arguments").map_or(call.end(), Node::end);
        let is_static = scope::is_singleton(b);
        let (of, name) = (scope::own_receiver(b, is_static), b.def(id).name);
        let result = b.add(Expr::Member { of, name, space: Space::Key });
        b.def(id).value = b.add(Expr::Function { params: [].into(), result });
    }
}

/// A use of the method that a symbol names.
fn use_symbol(b: &mut Builder<'_>, symbol: Node<'_>) -> ExprId {
    let is_static = scope::is_singleton(b);
    let (of, (name, at)) = (scope::own_receiver(b, is_static), symbol_name(b, symbol));
    let expr = b.add(Expr::Member { of, name, space: Space::Callable });
    b.refs.push(Ref { at, name, role: Role::Reference, expr });
    expr
}

pub fn alias(b: &mut Builder<'_>, whole: Node<'_>, new: Option<Node<'_>>, old: Option<Node<'_>>) {
    let is_name = |node: &Node<'_>| matches!(node.kind(), "simple_symbol" | "identifier" | "setter" | "operator");
    let is_literal = |node: &Node<'_>| is_name(node) && (whole.is("alias") || node.is("simple_symbol"));
    let (Some(new), Some(old)) = (new.filter(is_literal), old.filter(is_literal)) else {
        return visit_arguments(b, whole);
    };
    let (id, callee) = (define_by_symbol(b, whole, new), use_symbol(b, old));
    let result = b.add(Expr::Call { callee, args: [].into() });
    b.def(id).value = b.add(Expr::Function { params: [].into(), result });
}

fn block_method(b: &mut Builder<'_>, call: Node<'_>) -> Option<()> {
    let (name, block) = (symbols(call).next()?, call.field("block")?);
    let id = define_by_symbol(b, call, name);
    b.def(id).body = block.field("parameters").map_or(block.start(), Node::end);
    b.inside(id, |b| {
        let is_static = scope::is_singleton(b);
        let receiver = scope::own_receiver(b, is_static);
        scope::set_receiver(b, receiver);
        variables::parameters(b, block, ExprId::UNKNOWN);
        b.function_body(ExprId::UNKNOWN, |b| b.read(block.field("body")));
    });
    Some(())
}

fn visibility(b: &mut Builder<'_>, class: DefId, call: Node<'_>, is_private: bool) {
    if call.field("arguments").is_none() {
        return scope::set_private(b, is_private);
    }
    for arg in call.items("arguments") {
        if arg.is("simple_symbol") {
            use_symbol(b, arg);
            let name = symbol_name(b, arg).0;
            if let Some(def) = b.defined(Some(class), name).map(|id| b.def(id)) {
                def.flags = Flags::STATIC.when(def.flags.has(Flags::STATIC)) | Flags::PUBLIC.when(!is_private);
            }
            continue;
        }
        let first = b.defs.len();
        b.scoped(|b| {
            scope::set_private(b, is_private);
            b.read(arg);
        });
        if let Some(def) = b.defs.get_mut(first) {
            (def.start, def.head) = (call.start(), call.start());
        }
    }
}
