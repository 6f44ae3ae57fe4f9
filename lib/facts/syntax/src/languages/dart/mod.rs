//! Dart: imports, types and their members. Statements and expressions are in `body`.

mod body;
mod functions;

use crate::build_file::BuildFile;
use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor = Extractor::new(&GRAMMAR, visit);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_dart::LANGUAGE));

/// Of `pubspec.yaml` only the name counts, which imports spell after `package:`.
pub fn read_build_file(name: &str, text: &str) -> Option<BuildFile> {
    let value = text.lines().find_map(|line| line.strip_prefix("name:")).filter(|_| name == "pubspec.yaml")?;
    let package = value.split_whitespace().next()?.trim_matches(['"', '\'']);
    Some(BuildFile { package: Some(package.to_owned()), ..BuildFile::default() })
}

fn visibility(b: &Builder<'_>, name: Option<Node<'_>>) -> Flags {
    Flags::PUBLIC.when(name.is_some_and(|name| !b.text(name).starts_with('_')))
}

/// The modules that a directive names. With `if (…) 'other.dart'` there are several.
fn modules(b: &mut Builder<'_>, node: Node<'_>, found: &mut Vec<ExprId>) {
    if node.is("uri") {
        b.span(node, Role::Import);
        found.push(b.module(b.text(node).trim_matches(['"', '\''])));
    } else {
        node.children().for_each(|part| modules(b, part, found));
    }
}

/// A `part` is recorded as an export, and `part of` as the package around the file.
fn directive(b: &mut Builder<'_>, statement: Node<'_>, kind: ImportKind) {
    let node = statement.child("import_specification").unwrap_or(statement);
    let mut found = Vec::new();
    modules(b, node, &mut found);
    let prefix = node.field("alias").map(|prefix| b.name(prefix));
    for module in found {
        let mut is_whole = true;
        for combinator in node.children().filter(|part| part.is("combinator")) {
            is_whole &= !combinator.has("show");
            for name in combinator.children() {
                let (alias, value) = (b.name(name), b.use_member(module, Some(name), Space::Any, Role::Import));
                if prefix.is_none() {
                    b.add_import(
                        if combinator.has("show") { kind } else { ImportKind::Exclusion },
                        statement.range(),
                        alias,
                        value,
                    );
                }
            }
        }
        if is_whole || prefix.is_some() {
            let import = b.add_import(kind, statement.range(), prefix.unwrap_or_default(), module);
            import.flags |= Flags::PUBLIC.when(statement.is("library_export"));
        }
    }
}

fn class(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let name = node.field("name").map(|name| name.first().unwrap_or(name));
    let id = b.define(node, name, node.field("body"), kind);
    let flags = visibility(b, name);
    b.def(id).flags |= flags;
    b.inside_header(id, |b| {
        type_parameters(b, node);
        b.read_all(node.children().filter(|part| part.is("annotation")));
        let (superclass, mixins) = (node.child("superclass"), node.child("superclass").unwrap_or(node).child("mixins"));
        // A later mixin hides an earlier one, and all hide the superclass.
        let mut written: Vec<_> = mixins.into_iter().flat_map(Node::children).collect();
        written.reverse();
        written
            .extend([superclass, Some(node), node.child("interfaces")].into_iter().flatten().flat_map(Node::children));
        let supers =
            written.into_iter().filter(|part| part.is("type")).map(|part| type_as(b, part, Role::Implementation));
        let supers = supers.collect();
        b.def(id).supers = supers;
        b.scope = Some(id);
        if let Some((field, name)) = node.field("representation").and_then(|field| Some((field, field.field("name")?)))
        {
            let value = written_type(b, field);
            b.define_value(field, name, Kind::Field, Flags::PUBLIC, value);
        }
        b.read_children(node.field("body"));
    });
}

/// An extension is named after the type that it extends.
fn extension(b: &mut Builder<'_>, node: Node<'_>) {
    let extended = node.field("class");
    let id =
        b.define(node, extended.and_then(|extended| extended.child("type_identifier")), node.field("body"), Kind::Impl);
    b.inside_header(id, |b| {
        type_parameters(b, node);
        b.def(id).value = b.read(extended);
        b.scope = Some(id);
        b.read_children(node.field("body"));
    });
}

fn type_alias(b: &mut Builder<'_>, node: Node<'_>) {
    let name = node.child("type_identifier");
    let id = b.define(node, name, None, Kind::Type);
    let flags = visibility(b, name);
    b.def(id).flags |= flags | Flags::ALIAS;
    b.def(id).value = b.inside_header(id, |b| {
        type_parameters(b, node);
        let written = written_type(b, node);
        let Some(list) = node.child("formal_parameter_list") else { return written };
        let params = functions::parameters(b, Some(list), ExprId::UNKNOWN).into();
        b.add(Expr::Function { params, result: written })
    });
}

fn enum_entry(b: &mut Builder<'_>, node: Node<'_>) {
    let (Some(name), Some(owner)) = (node.field("name"), b.parent) else { return };
    let value = b.instance_of(owner);
    b.define_value(node, name, Kind::Variant, Flags::PUBLIC | Flags::STATIC, value);
    b.read_children(node.child("arguments"));
}

/// Fields, or variables at the top level.
fn variables(b: &mut Builder<'_>, whole: Node<'_>, node: Node<'_>) {
    let written = written_type(b, node);
    let kind = match b.parent {
        _ if node.has("const") => Kind::Constant,
        Some(_) => Kind::Field,
        None => Kind::Variable,
    };
    for declarator in node.children().filter(|part| part.kind().ends_with("_list")).flat_map(Node::children) {
        let name = declarator.field("name").unwrap_or(declarator);
        let flags = visibility(b, Some(name)) | Flags::STATIC.when(node.has("static"));
        let id = b.define_value(whole, name, kind, flags, written);
        let given = b.inside(id, |b| b.visit(declarator.field("value"), Usage::expecting(written)));
        b.def(id).value = written.or(given);
    }
}

fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let written = node.child("type_parameters").into_iter().flat_map(Node::children);
    let declared: Vec<_> = written.filter_map(|one| Some((b.type_parameter(one, one.field("name")?), one))).collect();
    for (id, parameter) in declared {
        b.def(id).supers = parameter.fields("bound").map(|bound| type_as(b, bound, Role::Type)).collect();
    }
}

/// A value of the type that stands in a declaration, if one does.
fn written_type(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    node.child("type").map_or(ExprId::UNKNOWN, |written| type_as(b, written, Role::Type))
}

/// The type that `A` or `prefix.A` names.
fn type_name(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> Option<ExprId> {
    node.children().filter(|part| part.is("type_identifier")).fold(None, |of, name| {
        Some(match of {
            Some(of) => b.use_member(of, Some(name), Space::Any, role),
            None => b.use_name(name, Space::Type, role),
        })
    })
}

fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    if let Some(function) = node.child("function_type") {
        let result = written_type(b, function);
        let written = function.child("parameter_type_list").into_iter().flat_map(Node::children);
        let params = written.map(|parameter| parameter_type(b, parameter)).collect();
        return b.add(Expr::Function { params, result });
    }
    let Some(named) = type_name(b, node, role) else { return parameter_type(b, node) };
    let args: Vec<_> =
        node.child("type_arguments").into_iter().flat_map(Node::children).map(|arg| b.read(arg)).collect();
    b.instance(named, &args)
}

/// Reads the types in a part of a function type or a record type, whose names bind nothing.
fn parameter_type(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let parts: Vec<_> =
        node.children().map(|part| if part.is("type") { b.read(part) } else { parameter_type(b, part) }).collect();
    parts.first().copied().filter(|_| !node.is("record_type")).unwrap_or_default()
}
