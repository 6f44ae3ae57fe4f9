//! The calls that define something: modules, functions, fields, attributes and types.

use super::{arguments, bare, function_use, modules, operator, option, pattern};
use crate::prelude::*;

/// The calls that give a struct a field in a schema of Ecto.
const SCHEMA_FIELDS: [&str; 7] =
    ["field", "belongs_to", "has_one", "has_many", "many_to_many", "embeds_one", "embeds_many"];
/// The attributes that are instructions to the compiler, and no constants.
const RESERVED_ATTRIBUTES: &str = "behaviour impl derive deprecated compile enforce_keys before_compile after_compile \
    dialyzer external_resource on_load optional_callbacks tag moduletag describetag primary_key";

/// Reads the call if it defines something, and says whether it does.
pub fn read(b: &mut Builder<'_>, call: Node<'_>, keyword: &str) -> bool {
    let arguments = arguments(call);
    let Some(&first) = arguments.first() else { return false };
    match keyword {
        "defmodule" | "defprotocol" if first.is("alias") => module(b, call, first),
        "defimpl" => implementation(b, call, first),
        "def" | "defdelegate" => function(b, call, first, Kind::Function, Flags::PUBLIC),
        "defp" => function(b, call, first, Kind::Function, Flags::NONE),
        "defmacro" | "defguard" => function(b, call, first, Kind::Macro, Flags::PUBLIC),
        "defmacrop" | "defguardp" => function(b, call, first, Kind::Macro, Flags::NONE),
        "defstruct" | "defexception" => fields(b, first),
        _ if SCHEMA_FIELDS.contains(&keyword) && first.is("atom") && !b.in_function() => {
            define_text(b, call, bare(b, first), Kind::Field);
            b.read_all(arguments);
        }
        _ => return false,
    }
    true
}

fn define_text(b: &mut Builder<'_>, whole: Node<'_>, name: &str, kind: Kind) -> DefId {
    b.define_at(kind, b.parent, whole.range(), b.range_of(name))
}

/// The module `A.B.C` is `C`, and its owner is `A.B`.
fn module(b: &mut Builder<'_>, call: Node<'_>, name: Node<'_>) {
    let (owner, name) = b.text(name).rsplit_once('.').unwrap_or(("", b.text(name)));
    let id = define_text(b, call, name, Kind::Module);
    b.def(id).owner = b.intern(owner);
    read_block(b, id, call);
}

fn implementation(b: &mut Builder<'_>, call: Node<'_>, protocol: Node<'_>) {
    modules::module(b, protocol, Role::Implementation);
    let target = option(b, call, "for");
    b.read(target);
    let written = b.text(target.unwrap_or(protocol));
    let id = define_text(b, call, written.rsplit('.').next().unwrap_or(written), Kind::Impl);
    read_block(b, id, call);
}

fn read_block(b: &mut Builder<'_>, id: DefId, call: Node<'_>) {
    let block = call.child("do_block");
    b.def(id).body = block.map_or(call.end(), Node::start);
    b.inside(id, |b| {
        b.scope = Some(id);
        b.read_children(block);
    });
}

fn fields(b: &mut Builder<'_>, node: Node<'_>) {
    match (node.kind(), node.field("key")) {
        ("list" | "keywords", _) => node.children().for_each(|item| fields(b, item)),
        ("atom", _) => _ = define_text(b, node, bare(b, node), Kind::Field),
        ("pair", Some(key)) => {
            define_text(b, node, bare(b, key), Kind::Field);
            b.read(node.field("value"));
        }
        _ => b.read_uses(node),
    }
}

/// `save(a, b)` of `save(a, b) when a > 0`, and of `save(a, b) :: result`.
fn signature(head: Node<'_>) -> Node<'_> {
    head.field("left").filter(|_| matches!(operator(head), "when" | "::")).map_or(head, signature)
}

/// The function that a clause goes on with: the latest one, if it has that name and arity.
fn continued(b: &mut Builder<'_>, name: NameId, arity: usize) -> Option<DefId> {
    let is_function = |kind: Kind| matches!(kind, Kind::Function | Kind::Macro);
    let position =
        b.defs.iter().rposition(|def| def.parent == b.parent && is_function(def.kind) || def.kind == Kind::Module)?;
    let def = &b.defs[position];
    let has_arity = matches!(b.expr(def.value), Expr::Function { params, .. } if params.len() == arity);
    (def.name == name && has_arity && !def.flags.has(Flags::DECLARATION)).then_some(DefId(position as u32))
}

fn function(b: &mut Builder<'_>, call: Node<'_>, head: Node<'_>, kind: Kind, flags: Flags) {
    let signature = signature(head);
    let name = signature.field("target").unwrap_or(signature);
    if !name.is("identifier") || b.text(name) == "unquote" {
        return b.scoped(|b| b.read_all(call.children().skip(1)));
    }
    let (parameters, name_id) = (arguments(signature), b.name(name));
    let id = if let Some(id) = continued(b, name_id, parameters.len()) {
        let earlier = b.add(Expr::Def(id));
        b.refer(name, Role::Reference, earlier);
        b.def(id).end = call.end();
        id
    } else {
        let id = define_function(b, call, name, kind, parameters.len());
        b.def(id).flags |= flags;
        b.def(id).body = head.end();
        let optional = parameters.iter().filter(|parameter| operator(**parameter) == "\\\\").count();
        b.def(id).optional_params = u8::try_from(optional).unwrap_or(u8::MAX);
        id
    };
    if let Some(target) = option(b, call, "to") {
        let module = modules::module(b, target, Role::Reference);
        let written = option(b, call, "as").map_or(b.text(name), |other| bare(b, other));
        if written != b.text(name) {
            b.use_member_text(module, written, Space::Callable, Role::Call);
        }
        return;
    }
    b.inside(id, |b| {
        b.function_body(ExprId::UNKNOWN, |b| {
            parameters.into_iter().for_each(|parameter| _ = pattern(b, Some(parameter), ExprId::UNKNOWN));
            b.read(head.field("right").filter(|_| operator(head) == "when"));
            b.read_all(arguments(call).into_iter().skip(1));
            b.read(call.child("do_block"))
        })
    });
}

fn define_function(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, kind: Kind, arity: usize) -> DefId {
    let value = b.add(Expr::Function { params: vec![ExprId::UNKNOWN; arity].into(), result: ExprId::UNKNOWN });
    b.define_value(whole, name, kind, Flags::NONE, value)
}

/// Reads `@name`, which is a use, or `@name value`.
pub fn attribute(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(operand) = node.field("operand") else { return ExprId::UNKNOWN };
    let (Some(name), Some(&value)) = (operand.field("target"), arguments(operand).first()) else {
        return if operand.is("identifier") {
            b.use_name(operand, Space::Macro, Role::Reference)
        } else {
            b.read(operand)
        };
    };
    let (subject, name_id) = (signature(value), b.name(name));
    let (subject_name, arity) = (subject.field("target").unwrap_or(subject), arguments(subject).len());
    match b.text(name) {
        "doc" | "typedoc" | "moduledoc" => b.comments.push(node.range()),
        "spec" => {
            function_use(b, subject_name, arity, Role::Reference);
            read_type(b, value, subject_name);
        }
        "type" | "typep" | "opaque" => {
            b.define_value(
                node,
                subject_name,
                Kind::Type,
                Flags::PUBLIC.when(b.text(name) != "typep"),
                ExprId::UNKNOWN,
            );
            read_type(b, value, subject_name);
        }
        "callback" | "macrocallback" => {
            let id = define_function(b, node, subject_name, Kind::Function, arity);
            b.def(id).flags |= Flags::PUBLIC | Flags::DECLARATION;
            read_type(b, value, subject_name);
        }
        "behaviour" => _ = modules::module(b, value, Role::Implementation),
        reserved if is_listed(RESERVED_ATTRIBUTES, reserved) => b.read_uses(value),
        _ if b.defined(b.parent, name_id).is_some_and(|earlier| b.def(earlier).kind == Kind::Constant) => {
            b.use_name(name, Space::Macro, Role::Write);
            b.read(value);
        }
        _ => {
            let value = b.read(value);
            b.define_value(node, name, Kind::Constant, Flags::NONE, value);
        }
    }
    ExprId::UNKNOWN
}

/// Reads the types in a specification of `subject`.
fn read_type(b: &mut Builder<'_>, node: Node<'_>, subject: Node<'_>) {
    match node.kind() {
        "identifier" if node.start() == subject.start() => {}
        "identifier" => _ = b.use_name(node, Space::Type, Role::Type),
        "alias" => _ = modules::module(b, node, Role::Type),
        "dot" => {
            let module = node.field("left").map_or(ExprId::UNKNOWN, |module| modules::module(b, module, Role::Type));
            b.use_member(module, node.field("right"), Space::Type, Role::Type);
        }
        _ => node.children().for_each(|part| read_type(b, part, subject)),
    }
}
