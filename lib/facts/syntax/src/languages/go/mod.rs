//! Go: declarations and types. Statements and expressions are in `body`.

mod body;
mod manifest;
mod routes;
mod tables;

use crate::prelude::*;
use body::visit;
pub use manifest::read_build_file;

pub static EXTRACTOR: Extractor = Extractor {
    prepare: tables::without_numbers,
    read_file,
    read_routes: routes::read,
    ..Extractor::new(&GRAMMAR, visit)
};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let header = b.slice(0, root.first().map_or(0, Node::start));
    let line = |mark: &str| header.lines().find(|line| line.starts_with(mark));
    if let Some(constraint) = line("//go:build").or_else(|| line("// +build")) {
        b.build.get_or_insert_default().constraint = Some(constraint.to_owned());
    }
    b.read_children(root);
    for index in 0..b.defs.len() {
        let is_exported = b.names[b.defs[index].name.index()].starts_with(char::is_uppercase);
        b.defs[index].flags |= Flags::PUBLIC.when(is_exported);
    }
}

/// The specs of a declaration, each with the node that counts as its whole text.
fn specs(declaration: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let list = declaration.first().filter(|first| first.kind().ends_with("_list")).unwrap_or(declaration);
    let is_alone = list.first().is_some_and(|first| first.end() == declaration.end());
    list.children().map(move |spec| (if is_alone { declaration } else { spec }, spec))
}

fn imports(b: &mut Builder<'_>, declaration: Node<'_>) {
    for (_, spec) in specs(declaration) {
        let Some(path) = spec.field("path") else { continue };
        b.span(path, Role::Import);
        let path = b.text(path).trim_matches(['"', '`']);
        let module = b.module(path);
        // Without an alias the name is that of the package, which only its own files know.
        let (alias, kind) = match spec.field("name") {
            Some(dot) if dot.is("dot") => (NameId::NONE, ImportKind::Binding),
            Some(alias) => (b.name(alias), ImportKind::Binding),
            None => (b.intern(path.rsplit('/').next().unwrap_or(path)), ImportKind::Unnamed),
        };
        b.import(declaration, alias, module).kind = kind;
    }
}

fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let receiver = node.items("receiver").next();
    let kind = if receiver.is_some() { Kind::Method } else { Kind::Function };
    let id = b.define(node, node.field("name"), node.field("body"), kind);
    b.inside(id, |b| {
        if let Some(receiver) = receiver {
            bind_receiver(b, id, receiver);
        }
        type_parameters(b, node);
        b.def(id).value = signature(b, node, Some(id));
        b.function_body(ExprId::UNKNOWN, |b| b.read_opaque(node.field("body")));
    });
}

fn bind_receiver(b: &mut Builder<'_>, method: DefId, receiver: Node<'_>) {
    let mut named = receiver.field("type");
    while let Some(node) = named.filter(|node| !node.is("type_identifier")) {
        // `func (l List[T])` introduces `T`.
        for parameter in node.items("type_arguments").filter_map(Node::first) {
            b.type_parameter(parameter, parameter);
        }
        named = node.first();
    }
    b.def(method).owner = named.map_or(NameId::NONE, |name| b.name(name));
    let value = optional_type(b, receiver.field("type"));
    if let Some(name) = receiver.field("name") {
        b.local(name, Kind::Parameter, value);
    }
}

fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    let mut declared = Vec::new();
    for declaration in node.items("type_parameters") {
        let ids: Vec<_> = declaration.fields("name").map(|name| b.type_parameter(declaration, name)).collect();
        declared.push((ids, declaration.field("type")));
    }
    for (ids, constraint) in declared {
        let bound = optional_type(b, constraint);
        for id in ids {
            b.def(id).supers = [bound].into();
        }
    }
}

/// Reads parameters and results, and binds their names once all types are read.
fn signature(b: &mut Builder<'_>, node: Node<'_>, def: Option<DefId>) -> ExprId {
    let mut names = Vec::new();
    let mut read_list = |b: &mut Builder<'_>, field: &str| {
        let mut types = Vec::new();
        for declaration in node.items(field) {
            let mut value = optional_type(b, declaration.field("type"));
            types.extend(std::iter::repeat_n(value, declaration.fields("name").count().max(1)));
            if declaration.is("variadic_parameter_declaration") {
                value = b.builtin("slice", &[value]);
                if let Some(def) = def {
                    b.def(def).flags |= Flags::VARIADIC;
                }
            }
            names.extend(declaration.fields("name").map(|name| (name, value)));
        }
        types
    };
    let params = read_list(b, "parameters").into();
    let result = match node.field("result") {
        Some(list) if list.is("parameter_list") => match &read_list(b, "result")[..] {
            [only] => *only,
            several => b.add(Expr::Tuple(several.into())),
        },
        Some(result) => type_of(b, result),
        None => b.add(Expr::Tuple([].into())),
    };
    for (name, value) in names {
        b.local(name, Kind::Parameter, value);
    }
    b.add(Expr::Function { params, result })
}

fn types(b: &mut Builder<'_>, declaration: Node<'_>) {
    for (whole, spec) in specs(declaration) {
        let Some(written) = spec.field("type") else { continue };
        let kind = match written.kind() {
            "struct_type" => Kind::Struct,
            "interface_type" => Kind::Interface,
            _ => Kind::Type,
        };
        let id = b.define(whole, spec.field("name"), None, kind);
        b.bind_if_local(id);
        b.inside(id, |b| {
            b.scope = None;
            type_parameters(b, spec);
            if kind == Kind::Type {
                b.def(id).value = type_of(b, written);
                b.def(id).flags |= Flags::ALIAS.when(spec.is("type_alias"));
            } else {
                members(b, id, written);
            }
        });
    }
}

fn members(b: &mut Builder<'_>, id: DefId, written: Node<'_>) {
    b.def(id).body = written.start() + b.text(written).find('{').unwrap_or(0) as u32;
    let mut embedded = Vec::new();
    for member in written.child("field_declaration_list").unwrap_or(written).children() {
        match member.kind() {
            "field_declaration" => {
                let value = optional_type(b, member.field("type"));
                for name in member.fields("name") {
                    b.define_value(member, name, Kind::Field, Flags::NONE, value);
                }
                if let (None, Some(name)) = (member.field("name"), member.field("type").and_then(last_name)) {
                    b.define_value(member, name, Kind::Field, Flags::EMBEDDED, value);
                    embedded.push(value);
                }
                b.read(member.field("tag"));
            }
            "method_elem" => {
                let method = b.define(member, member.field("name"), None, Kind::Method);
                b.def(method).flags |= Flags::DECLARATION;
                b.def(method).value = b.inside(method, |b| signature(b, member, Some(method)));
            }
            _ => embedded.push(type_of(b, member)),
        }
    }
    b.def(id).supers = embedded.into();
}

fn last_name(written: Node<'_>) -> Option<Node<'_>> {
    match written.kind() {
        "type_identifier" => Some(written),
        "qualified_type" => written.field("name"),
        _ => last_name(written.first()?),
    }
}

fn values(b: &mut Builder<'_>, declaration: Node<'_>, kind: Kind) {
    let mut repeated = Vec::new();
    for (whole, spec) in specs(declaration) {
        let count = spec.fields("name").count();
        let declared = spec.field("type").map(|written| type_of(b, written));
        let is_local = b.in_function();
        let define = |name| b.define(whole, Some(name), None, kind);
        let defs: Vec<_> = spec.fields("name").filter(|_| !is_local).map(define).collect();
        let outer = b.parent;
        b.parent = defs.first().copied().or(outer);
        let given = spec.field("value").map(|list| body::spread(b, list, count));
        b.parent = outer;
        // A constant with neither type nor value repeats the one before it.
        repeated = declared.map(|declared| vec![declared; count]).or(given).unwrap_or(repeated);
        for (index, name) in spec.fields("name").enumerate() {
            let value = repeated.get(index).copied().unwrap_or_default();
            match defs.get(index) {
                Some(&id) => b.def(id).value = value,
                None => b.local(name, kind, value),
            }
        }
    }
}

fn optional_type(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    node.map_or(ExprId::UNKNOWN, |node| type_of(b, node))
}

/// A value of the written type. Pointers count as what they point to.
fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    match node.kind() {
        "type_identifier" | "qualified_type" | "identifier" | "selector_expression" => {
            let named = type_name(b, node);
            b.instance(named, &[])
        }
        "generic_type" | "type_instantiation_expression" => {
            let named = node.first().map_or(ExprId::UNKNOWN, |name| type_name(b, name));
            let written = node
                .field("type_arguments")
                .map_or_else(|| node.children().skip(1).collect(), |list| Vec::from_iter(list.children()));
            let args: Vec<_> = written.into_iter().map(|arg| type_of(b, arg)).collect();
            b.instance(named, &args)
        }
        "slice_type" | "array_type" | "implicit_length_array_type" => {
            b.read(node.field("length"));
            let element = optional_type(b, node.field("element"));
            b.builtin("slice", &[element])
        }
        "map_type" => {
            let args = ["key", "value"].map(|field| optional_type(b, node.field(field)));
            b.builtin("map", &args)
        }
        "channel_type" => {
            let element = optional_type(b, node.field("value"));
            b.builtin("chan", &[element])
        }
        "function_type" => b.scoped(|b| signature(b, node, None)),
        "interface_type" if node.first().is_none() => b.builtin("any", &[]),
        "struct_type" | "interface_type" => {
            let id = b.define(node, None, None, if node.is("struct_type") { Kind::Struct } else { Kind::Interface });
            b.inside(id, |b| {
                b.scope = None;
                members(b, id, node);
            });
            b.instance_of(id)
        }
        _ => {
            let parts = node.children().map(|part| type_of(b, part)).collect();
            b.union(parts)
        }
    }
}

fn type_name(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(package) = node.first() else { return b.use_name(node, Space::Type, Role::Type) };
    let package = b.use_name(package, Space::Type, Role::Reference);
    b.use_member(package, node.children().nth(1), Space::Type, Role::Type)
}
