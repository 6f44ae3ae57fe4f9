//! Declarations of types, and what all declarations share: attributes, modifiers and type parameters.

use super::body::keyed;
use super::members::parameters;
use super::types::{type_as, type_name, type_of};
use crate::prelude::*;

const TEST_ATTRIBUTES: [&str; 7] = ["Test", "TestCase", "TestFixture", "TestMethod", "TestClass", "Fact", "Theory"];

pub fn has_modifier(b: &Builder<'_>, node: Node<'_>, word: &str) -> bool {
    node.children().any(|part| part.is("modifier") && b.text(part) == word)
}

/// Reads a declaration's attributes, and gives its flags.
pub fn modifiers(b: &mut Builder<'_>, node: Node<'_>) -> Flags {
    let in_interface = b.parent.is_some_and(|parent| b.def(parent).kind == Kind::Interface);
    let has = |word| has_modifier(b, node, word);
    let mut flags = Flags::PUBLIC.when(has("public") || has("protected") || in_interface && !has("private"))
        | Flags::STATIC.when(has("static") || has("const"))
        | Flags::PARTIAL.when(has("partial"));
    for list in node.children().filter(|part| part.is("attribute_list")) {
        b.read_children(list);
        for name in list.children().filter_map(|attribute| attribute.field("name")) {
            let name = b.text(name.field("name").unwrap_or(name)).trim_end_matches("Attribute");
            flags |= Flags::DEPRECATED.when(name == "Obsolete") | Flags::TEST.when(TEST_ATTRIBUTES.contains(&name));
        }
    }
    flags
}

/// The name is in the space of macros, where `Foo` also means `FooAttribute`.
pub fn attribute(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let (class, args) = type_name(b, name, Space::Macro, Role::Type);
    let value = b.instance(class, &args);
    for argument in node.child("attribute_argument_list").into_iter().flat_map(Node::children) {
        match (argument.field("name"), argument.children().last()) {
            (Some(key), given) if argument.has("=") => keyed(b, value, key, given),
            (_, Some(pair)) if pair.is("assignment_expression") => {
                if let Some(key) = pair.field("left") {
                    keyed(b, value, key, pair.field("right"));
                }
            }
            (_, given) => b.read_uses(given),
        }
    }
}

pub fn type_declaration(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let flags = modifiers(b, node);
    let id = b.define(node, node.field("name"), node.field("body"), kind);
    b.def(id).flags |= flags;
    if let Some(name) = node.field("name") {
        alias_attribute(b, id, name);
        if let Some(view) = super::razor::view_behind(b.path).filter(|view| view.starts_with(b.text(name))) {
            b.register_def(Registry::View, view, id);
        }
    }
    b.inside_header(id, |b| {
        type_parameters(b, node);
        let bases = node.child("base_list").into_iter().flat_map(Node::children);
        let written = bases.clone().filter(|base| !base.is("argument_list") && kind != Kind::Enum);
        let written = written.map(|base| base.field("type").unwrap_or(base));
        b.def(id).supers = written.map(|base| type_as(b, base, Role::Implementation)).collect();
        b.scope = Some(id);
        match node.child("parameter_list") {
            Some(list) if node.is("delegate_declaration") => {
                let result = type_of(b, node.field("type"));
                parameters(b, Some(list), false).describe(b, id, result);
            }
            Some(list) => primary_constructor(b, id, list, node.is("record_declaration")),
            None => {}
        }
        for arguments in bases.map(|base| base.child("argument_list").unwrap_or(base)) {
            if arguments.is("argument_list") {
                b.read_children(arguments);
            }
        }
        b.read_children(node.field("body"));
    });
}

/// Lets `FooAttribute` import itself as `Foo`, so that a search for its uses tries that name too.
fn alias_attribute(b: &mut Builder<'_>, id: DefId, name: Node<'_>) {
    let Some(short) = b.text(name).strip_suffix("Attribute").filter(|short| !short.is_empty()) else { return };
    let (alias, class) = (b.intern(short), b.add(Expr::Def(id)));
    b.refer(name, Role::Import, class);
    b.add_import(ImportKind::ShortName, name.range(), alias, class);
}

fn primary_constructor(b: &mut Builder<'_>, class: DefId, list: Node<'_>, is_record: bool) {
    let declared = parameters(b, Some(list), is_record);
    if is_record {
        // What the record deconstructs into.
        b.def(class).value = b.add(Expr::Tuple(declared.types.clone().into()));
    }
    let id = b.define(list, None, None, Kind::Constructor);
    declared.describe(b, id, ExprId::UNKNOWN);
}

pub fn enum_member(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let flags = modifiers(b, node) | Flags::PUBLIC | Flags::STATIC;
    b.define_value(node, name, Kind::Variant, flags, ExprId::UNKNOWN);
    b.read(node.field("value"));
}

/// Each type parameter of a declaration, and its name.
pub fn written_type_parameters(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let written = node.child("type_parameter_list").into_iter().flat_map(Node::children);
    written.filter_map(|parameter| Some((parameter, parameter.field("name")?)))
}

pub fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    for (parameter, name) in written_type_parameters(node) {
        b.type_parameter(parameter, name);
    }
    for clause in node.children().filter(|part| part.is("type_parameter_constraints_clause")) {
        let Some(name) = clause.first() else { continue };
        let parameter = b.use_name(name, Space::Type, Role::Type);
        let bounds = clause.children().filter_map(|constraint| constraint.field("type"));
        let bounds = bounds.map(|bound| type_of(b, Some(bound))).collect();
        if let Expr::Def(id) = *b.expr(parameter) {
            b.def(id).supers = bounds;
        }
    }
}
