//! What Objective-C adds to C. An `@interface` is the class, and its categories and its `@implementation` are blocks
//! that add to it. A method is named by the first word of its selector, and the other words are its labels.

use std::borrow::Cow;

use cx_facts::Label;

use super::declarators::{self, declared};
use super::tokens::{self, Token};
use super::types::type_of;
use crate::prelude::*;

/// The starts of Apple's macros that only decorate a declaration.
const DECORATIONS: [&str; 10] = [
    "NS_",
    "API_",
    "UI_APPEARANCE",
    "DEPRECATED_",
    "FOUNDATION_",
    "UIKIT_",
    "APPKIT_",
    "CF_RETURNS",
    "__OSX_",
    "__IOS_",
];
const QUALIFIERS: [&str; 8] =
    ["_Nullable", "_Nonnull", "_Null_unspecified", "__nullable", "__nonnull", "__kindof", "nullable", "nonnull"];
const ENUM_MACROS: [&str; 4] = ["NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM"];

/// Turns `typedef NS_ENUM(int, Name)` into `enum Name`, and blanks decorations.
pub fn prepare(text: &str) -> Cow<'_, str> {
    let mut bytes = text.as_bytes().to_vec();
    let mut blank =
        |run: &[Token<'_>]| run.iter().for_each(|token| bytes[token.at as usize..token.end() as usize].fill(b' '));
    let mut tokens = tokens::split(text);
    tokens.retain(|token| token.place == tokens::Place::Code);
    let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    let mut enums = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let end = at + 1 + super::decorations::arguments_length(&texts[at + 1..]);
        if ENUM_MACROS.contains(&token.text) && end > at + 4 && at > 0 && texts[at - 1] == "typedef" {
            blank(&tokens[at - 1..end - 2]);
            blank(&tokens[end - 1..end]);
            enums.push(tokens[at - 1].at as usize);
        } else if DECORATIONS.iter().any(|start| token.text.starts_with(start)) || token.text.contains("_API_") {
            blank(&tokens[at..end]);
        } else if QUALIFIERS.contains(&token.text.trim_start_matches("cg_"))
            && texts.get(at + 1).is_some_and(|next| *next != "," && *next != ")" || token.text.starts_with('_'))
        {
            blank(&tokens[at..=at]);
        } else if token.text == "protocol" && end > at + 1 && at > 0 && texts[at - 1] == "@" {
            blank(&tokens[at - 1..=at]);
        }
    }
    enums.into_iter().for_each(|at| bytes[at..at + 4].copy_from_slice(b"enum"));
    String::from_utf8(bytes).map_or(Cow::Borrowed(text), |text| Cow::Owned(super::prepare(&text).into_owned()))
}

/// Reads a node, if it is one that C lacks.
pub fn visit(b: &mut Builder<'_>, node: Node<'_>) -> Option<ExprId> {
    match node.kind() {
        "message_expression" => return Some(message(b, node)),
        "identifier" if matches!(b.text(node), "self" | "super") => return receiver(b, b.text(node) == "super"),
        "field_expression" if b.text(node) == "self.class" => return receiver(b, false),
        "type_name" | "generic_specifier" | "typedefed_specifier" | "method_type" => {
            return Some(written_type(b, node));
        }
        "class_interface" | "class_implementation" | "protocol_declaration" => class(b, node),
        "selector_expression" => selector(b, node),
        "block_literal" => b.scoped(|b| {
            b.read_children(node.child("parameter_list"));
            b.function_body(ExprId::UNKNOWN, |b| b.read(node.child("compound_statement")));
        }),
        "for_statement" if node.has("in") => b.scoped(|b| {
            let value = b.read(node.field("type"));
            let mut parts = node.children().filter(|part| part.field_name() != "type");
            b.local(parts.next().and_then(|declarator| declared(declarator).name), Kind::Variable, value);
            b.read_all(parts);
        }),
        "module_import" => {}
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

fn receiver(b: &mut Builder<'_>, is_super: bool) -> Option<ExprId> {
    let block = b.around(|def| def.kind == Kind::Impl)?;
    Some(b.add(if is_super { Expr::Super(block) } else { Expr::This(block) }))
}

/// A pointer to an object counts as the object. `id<P>` is a `P`, and an array of `T` has them as its elements.
fn written_type(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut parts = node.children().filter(|part| !part.kind().ends_with("qualifier"));
    let Some(first) = parts.next() else { return ExprId::UNKNOWN };
    if let Some(protocols) = node.child("protocol_reference_list") {
        let values = protocols.children().map(|name| named_type(b, name, Role::Type)).collect();
        return b.union(values);
    }
    if b.text(first) == "instancetype" {
        return b.around(|def| def.kind.is_container()).map_or(ExprId::UNKNOWN, |class| b.add(Expr::This(class)));
    }
    let value = if b.text(first) == "id" { ExprId::UNKNOWN } else { type_of(b, first) };
    for part in parts {
        match declared(part).name.filter(|_| part.is("pointer_declarator")) {
            // The variable of `@catch`.
            Some(name) => b.local(name, Kind::Variable, value),
            None => b.scoped(|b| b.read_uses(part)),
        }
    }
    value
}

fn named_type(b: &mut Builder<'_>, name: Node<'_>, role: Role) -> ExprId {
    let named = b.use_name(name.first().unwrap_or(name), Space::Type, role);
    b.instance(named, &[])
}

fn class(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.child("identifier") else { return };
    let kind = match node.kind() {
        "protocol_declaration" => Kind::Interface,
        "class_interface" if !node.has("(") => Kind::Class,
        _ => Kind::Impl,
    };
    let is_header =
        |part: &Node<'_>| matches!(part.kind(), "identifier" | "parameterized_arguments" | "protocol_reference_list");
    let first_member = node.children().find(|part| !is_header(part));
    let extended = if kind == Kind::Impl { named_type(b, name, Role::Type) } else { ExprId::UNKNOWN };
    let id = b.define(node, Some(name), first_member, kind);
    b.def(id).flags |= Flags::PUBLIC;
    b.def(id).value = extended;
    let superclass = node.field("superclass");
    let lists = node
        .children()
        .filter(|part| is_header(part) && superclass.is_none_or(|superclass| part.start() > superclass.start()));
    let supers = superclass.into_iter().chain(lists.flat_map(Node::children));
    b.def(id).supers = supers.map(|written| named_type(b, written, Role::Implementation)).collect();
    node.children().filter(|part| !is_header(part)).for_each(|part| member(b, id, part));
}

fn member(b: &mut Builder<'_>, class: DefId, node: Node<'_>) {
    match node.kind() {
        "implementation_definition" | "instance_variables" | "qualified_protocol_interface_declaration" => {
            node.children().for_each(|part| member(b, class, part));
        }
        "property_declaration" | "instance_variable" => b.inside(class, |b| fields(b, node)),
        "method_declaration" | "method_definition" => b.inside(class, |b| method(b, node)),
        "property_implementation" => b.inside(class, |b| {
            let object = receiver(b, false).unwrap_or_default();
            b.use_member(object, node.first(), Space::Value, Role::Reference);
        }),
        // Functions and variables of C belong to the file.
        _ => b.read_uses(node),
    }
}

fn fields(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(declaration) = node.child("struct_declaration") else { return };
    let written = declaration.children().find(|part| !part.kind().ends_with("qualifier"));
    let written = written.map_or(ExprId::UNKNOWN, |written| type_of(b, written));
    for declarator in declaration.children().filter(|part| part.is("struct_declarator")).filter_map(Node::first) {
        let value = declarators::apply(b, Some(declarator), written, None);
        if let Some(name) = declared(declarator).name {
            let is_property = node.is("property_declaration");
            b.define_value(node, name, Kind::Field, (Flags::PUBLIC | Flags::ACCESSOR).when(is_property), value);
        }
    }
}

fn method(b: &mut Builder<'_>, node: Node<'_>) {
    let (name, body) = (node.child("identifier"), node.child("compound_statement"));
    let parameters: Vec<_> = node.children().filter(|part| part.is("method_parameter")).collect();
    let is_variadic = b.slice(node.start(), body.map_or(node.end(), Node::start)).contains("...");
    let id = b.define(node, name, body, Kind::Method);
    b.def(id).flags |= Flags::PUBLIC.when(body.is_none())
        | Flags::DECLARATION.when(body.is_none())
        | Flags::STATIC.when(node.has("+"))
        | Flags::PROPERTY.when(parameters.is_empty())
        | Flags::VARIADIC.when(is_variadic);
    for word in node.children().filter(|part| part.is("identifier")).skip(1) {
        let name = b.name(word);
        b.labels.push(Label { function: id, name, is_optional: false, repeats: false });
    }
    b.inside(id, |b| {
        let result = b.read(node.child("method_type"));
        let mut params = Vec::new();
        for parameter in parameters {
            let value = b.read(parameter.child("method_type"));
            b.local(parameter.child("identifier"), Kind::Parameter, value);
            params.push(value);
        }
        b.def(id).value = b.add(Expr::Function { params: params.into(), result });
        b.function_body(result, |b| b.read(body));
    });
}

fn message(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let of = b.read(node.field("receiver"));
    let Some(word) = node.field("method") else { return ExprId::UNKNOWN };
    let arguments: Vec<_> = node.children().filter(|part| part.field_name().is_empty()).collect();
    let is_plain = arguments.is_empty();
    let method = b.use_member(of, Some(word), Space::Callable, Role::Call);
    let called = b.overloaded_call(method, arguments.into_iter(), super::body::visit);
    match b.text(word) {
        "alloc" | "new" => b.instance(of, &[]),
        "class" | "copy" | "mutableCopy" | "autorelease" | "retain" => of,
        name if name.starts_with("init") => of,
        // A method without arguments is read like a property.
        _ if is_plain => b.member(of, b.text(word), Space::Value),
        _ => called,
    }
}

/// `@selector(save:with:)` may mean a method of any class.
fn selector(b: &mut Builder<'_>, node: Node<'_>) {
    let written = b.text(node).split(['(', ')', ':']).nth(1).unwrap_or_default();
    b.use_member_text(ExprId::UNKNOWN, written.trim(), Space::Callable, Role::Reference);
}
