//! Rust: items and types. Expressions and patterns are in `body`, the arguments of macros in `macros`.

mod body;
mod macros;
mod manifest;
mod routes;

use crate::prelude::*;
use body::visit;
pub use manifest::read_build_file;

pub static EXTRACTOR: Extractor = Extractor { read_file, read_routes: routes::read, ..Extractor::new(&GRAMMAR, visit) };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    sequence(b, root, Usage::READ);
}

/// Reads items or statements, each with the attributes before it, and gives the value of the last.
fn sequence(b: &mut Builder<'_>, list: Node<'_>, usage: Usage) -> ExprId {
    let mut attributes: Vec<Node<'_>> = Vec::new();
    let mut last = ExprId::UNKNOWN;
    mark_conditions(b, list);
    for node in list.children() {
        if node.is("attribute_item") {
            attributes.push(node);
            continue;
        }
        let hoisted = node.field("name").and_then(|name| b.hoisted.get(&name.start()).copied());
        let id = hoisted.unwrap_or(DefId(b.defs.len() as u32));
        last = b.visit(node, usage);
        if b.defs.get(id.index()).is_some_and(|def| def.head == node.start()) {
            attributes.iter().rev().for_each(|attribute| apply_attribute(b, id, *attribute));
        }
        attributes.clear();
    }
    last
}

/// Each item or statement with a `cfg` is a branch of its own.
fn mark_conditions(b: &mut Builder<'_>, list: Node<'_>) {
    let mut is_conditional = false;
    for node in list.children() {
        if node.is("attribute_item") {
            is_conditional |= b.text(node).starts_with("#[cfg(");
        } else if std::mem::take(&mut is_conditional) {
            b.conditions.mark(node.range());
        }
    }
}

fn apply_attribute(b: &mut Builder<'_>, id: DefId, attribute: Node<'_>) {
    let text = b.text(attribute);
    let name = text.trim_start_matches(['#', '[']).split(['(', ']', '=', ' ']).next().unwrap_or_default();
    let is_test = ["test", "bench"].contains(&name)
        || name.ends_with("::test")
        || text.starts_with("#[cfg(test")
        || text.starts_with("#[cfg(all(test");
    if let (Some(path), "path") = (text.split('"').nth(1), name) {
        b.def(id).value = b.module(path);
    }
    let def = b.def(id);
    (def.start, def.head) = (attribute.start(), attribute.start());
    def.flags |= Flags::TEST.when(is_test) | Flags::PUBLIC.when(name == "macro_export");
}

fn kind_of_item(b: &Builder<'_>, node: Node<'_>) -> Option<Kind> {
    let parent = b.parent.map(|parent| b.defs[parent.index()].kind);
    Some(match node.kind() {
        "function_item" | "function_signature_item" if matches!(parent, Some(Kind::Impl | Kind::Trait)) => Kind::Method,
        "function_item" | "function_signature_item" => Kind::Function,
        "struct_item" | "union_item" => Kind::Struct,
        "enum_item" => Kind::Enum,
        "enum_variant" => Kind::Variant,
        "field_declaration" => Kind::Field,
        "trait_item" => Kind::Trait,
        "type_item" | "associated_type" => Kind::Type,
        "const_item" => Kind::Constant,
        "static_item" => Kind::Variable,
        "mod_item" => Kind::Module,
        "macro_definition" => Kind::Macro,
        _ => return None,
    })
}

fn declare(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) -> DefId {
    let id = b.define(node, node.field("name"), node.field("body").or(node.child("macro_rule")), kind);
    let is_public = b.parent.is_some_and(|parent| {
        let parent = b.def(parent);
        matches!(parent.kind, Kind::Trait | Kind::Enum | Kind::Variant)
            || parent.kind == Kind::Impl && !parent.supers.is_empty()
    });
    let lacks_body = matches!(node.kind(), "function_signature_item" | "associated_type")
        || kind == Kind::Module && node.field("body").is_none();
    b.def(id).flags |=
        Flags::PUBLIC.when(is_public || node.has("visibility_modifier")) | Flags::DECLARATION.when(lacks_body);
    id
}

/// Items in a block are visible before the place where they stand.
fn hoist_items(b: &mut Builder<'_>, block: Node<'_>) {
    mark_conditions(b, block);
    for node in block.children() {
        if let (Some(kind), Some(name)) =
            (kind_of_item(b, node).filter(|kind| *kind != Kind::Macro), node.field("name"))
        {
            let id = declare(b, node, kind);
            b.bind_def(id);
            b.hoisted.insert(name.start(), id);
        }
    }
}

fn item(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let id = declare(b, node, kind);
    b.inside(id, |b| {
        // A type's members are not in scope inside it.
        if kind != Kind::Module {
            b.scope = b.around(|def| def.kind == Kind::Module);
        }
        generics(b, node);
        let declared = optional_type(b, node.field("type"));
        b.def(id).value = declared;
        b.def(id).flags |= Flags::ALIAS.when(node.is("type_item"));
        b.def(id).supers = node.items("bounds").map(|bound| type_of(b, bound)).collect();
        match (kind, node.field("body")) {
            (Kind::Function | Kind::Method, _) => function(b, id, node),
            (Kind::Macro, _) => macros::definition(b, node),
            (_, Some(fields)) if fields.is("ordered_field_declaration_list") => {
                let types = fields.fields("type").map(|written| type_of(b, written)).collect();
                b.def(id).value = b.add(Expr::Tuple(types));
                b.def(id).body = node.end();
            }
            (_, Some(members)) => {
                sequence(b, members, Usage::READ);
            }
            (_, None) => {
                b.function_body(declared, |b| b.read(node.field("value")));
            }
        }
    });
}

fn implementation(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(target) = node.field("type") else { return };
    let id = b.define(node, Some(last_name(target)), node.field("body"), Kind::Impl);
    b.inside_header(id, |b| {
        generics(b, node);
        b.def(id).supers = node.fields("trait").map(|written| type_as(b, written, Role::Implementation)).collect();
        b.def(id).value = type_of(b, target);
        if let Some(members) = node.field("body") {
            sequence(b, members, Usage::READ);
        }
    });
}

fn last_name(written: Node<'_>) -> Node<'_> {
    let inner = written.field("name").or(written.field("type")).or(written.field("trait")).or(written.field("element"));
    inner.or(written.first()).map_or(written, last_name)
}

fn generics(b: &mut Builder<'_>, node: Node<'_>) {
    let mut bounded = Vec::new();
    for parameter in node.items("type_parameters").filter(|parameter| !parameter.is("lifetime_parameter")) {
        if let Some(name) = parameter.field("name") {
            bounded.push((Some(b.type_parameter(parameter, name)), parameter));
        }
    }
    for predicate in node.child("where_clause").into_iter().flat_map(Node::children) {
        let subject = predicate.field("left").filter(|left| !left.is("lifetime"));
        optional_type(b, subject);
        let name = subject.map(|subject| b.name(subject));
        bounded.push((name.and_then(|name| b.defined(b.parent, name)), predicate));
    }
    for (id, declaration) in bounded {
        optional_type(b, declaration.field("default_type"));
        let bounds: Vec<_> = declaration.items("bounds").map(|bound| type_of(b, bound)).collect();
        if let Some(def) = id.map(|id| b.def(id)) {
            def.supers = [&def.supers[..], &bounds].concat().into();
        }
    }
}

fn function(b: &mut Builder<'_>, id: DefId, node: Node<'_>) {
    let mut params = Vec::new();
    let mut has_receiver = false;
    for parameter in node.items("parameters").filter(|parameter| !parameter.is("attribute_item")) {
        let value = optional_type(b, parameter.field("type"));
        match parameter.field("pattern") {
            Some(pattern) if !pattern.is("self") => {
                body::bind_pattern(b, pattern, value, Kind::Parameter);
                params.push(value);
            }
            _ => has_receiver = true,
        }
    }
    let result = match node.field("return_type") {
        Some(written) => type_of(b, written),
        None => b.add(Expr::Tuple([].into())),
    };
    let is_async = node.child("function_modifiers").is_some_and(|modifiers| modifiers.has("async"));
    let returned = if is_async { b.builtin("Future", &[result]) } else { result };
    b.def(id).value = b.add(Expr::Function { params: params.into(), result: returned });
    b.def(id).flags |= Flags::STATIC.when(!has_receiver);
    b.function_body(result, |b| b.visit(node.field("body"), Usage::expecting(result)));
}

/// Reads one branch of a `use` tree, below the path `prefix`.
fn use_tree(b: &mut Builder<'_>, statement: Node<'_>, node: Node<'_>, prefix: Option<ExprId>) {
    let flags = Flags::PUBLIC.when(statement.has("visibility_modifier"));
    match node.kind() {
        "use_list" => node.children().for_each(|branch| use_tree(b, statement, branch, prefix)),
        "scoped_use_list" => {
            let prefix = node.field("path").map(|path| use_path(b, path, prefix, Space::Type)).or(prefix);
            if let Some(list) = node.field("list") {
                use_tree(b, statement, list, prefix);
            }
        }
        "use_wildcard" => {
            let value = node.first().map(|path| use_path(b, path, prefix, Space::Type)).or(prefix);
            b.import(statement, NameId::NONE, value.unwrap_or_default()).flags |= flags;
        }
        _ => {
            let path = if node.is("use_as_clause") { node.first().unwrap_or(node) } else { node };
            let value = use_path(b, path, prefix, Space::Any);
            let alias = match (node.field("alias"), b.expr(value).clone()) {
                (Some(alias), _) => {
                    b.refer(alias, Role::Import, value);
                    b.name(alias)
                }
                (None, Expr::Member { name, .. } | Expr::Name { name, .. }) => name,
                _ => b.name(path),
            };
            b.import(statement, alias, value).flags |= flags;
        }
    }
}

fn use_path(b: &mut Builder<'_>, node: Node<'_>, prefix: Option<ExprId>, space: Space) -> ExprId {
    match (node.field("name"), prefix) {
        (Some(name), _) => {
            let outer = node.field("path").map(|path| use_path(b, path, prefix, Space::Type));
            use_path(b, name, outer, space)
        }
        (None, Some(prefix)) if node.is("self") => prefix,
        (None, Some(prefix)) => b.use_member(prefix, Some(node), space, Role::Import),
        (None, None) => path(b, node, space, Role::Import),
    }
}

/// What a path such as `a::B::<T>::c` names.
fn path(b: &mut Builder<'_>, node: Node<'_>, space: Space, role: Role) -> ExprId {
    match node.kind() {
        "crate" | "super" | "self" => b.unbound(b.text(node), Space::Type),
        "identifier" | "type_identifier" if b.text(node) == "Self" => {
            let this = this(b);
            b.builtin("type", &[this])
        }
        "identifier" | "type_identifier" | "primitive_type" => b.use_name(node, space, role),
        "scoped_identifier" | "scoped_type_identifier" => {
            let Some(outer) = node.field("path") else {
                return node.field("name").map_or(ExprId::UNKNOWN, |name| path(b, name, space, role));
            };
            let is_type = b.text(last_name(outer)).starts_with(char::is_uppercase);
            let of = path(b, outer, Space::Type, if is_type { Role::Type } else { Role::Reference });
            b.use_member(of, node.field("name"), space, role)
        }
        "generic_type" | "generic_type_with_turbofish" => {
            let of = node.field("type").map_or(ExprId::UNKNOWN, |name| path(b, name, space, role));
            let args = type_arguments(b, node).into();
            b.derive(of, |of| Expr::Apply { of, args })
        }
        _ => {
            let value = type_of(b, node);
            b.builtin("type", &[value])
        }
    }
}

fn this(b: &mut Builder<'_>) -> ExprId {
    let owner = b.around(|def| matches!(def.kind, Kind::Impl | Kind::Trait | Kind::Struct | Kind::Enum));
    owner.map_or(ExprId::UNKNOWN, |owner| b.add(Expr::This(owner)))
}

/// `Iterator<Item = T>` counts as `Iterator<T>`.
fn type_arguments(b: &mut Builder<'_>, node: Node<'_>) -> Vec<ExprId> {
    let written = node.items("type_arguments").filter(|arg| !arg.is("lifetime"));
    written.map(|arg| type_of(b, arg.field("type").filter(|_| arg.is("type_binding")).unwrap_or(arg))).collect()
}

fn optional_type(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    node.map_or(ExprId::UNKNOWN, |node| type_of(b, node))
}

/// A value of the written type. References count as what they refer to, and `dyn T` and `impl T` as `T`.
fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "type_identifier" if b.text(node) == "_" => ExprId::UNKNOWN,
        "type_identifier" if b.text(node) == "Self" => this(b),
        "type_identifier" | "scoped_type_identifier" | "identifier" | "scoped_identifier" | "generic_type" => {
            let name = node.field("type").unwrap_or(node);
            let (named, args) = (path(b, name, Space::Type, role), type_arguments(b, node));
            b.instance(named, &args)
        }
        "primitive_type" => b.builtin(b.text(node), &[]),
        "array_type" => {
            let element = optional_type(b, node.field("element"));
            b.read(node.field("length"));
            b.builtin("Vec", &[element])
        }
        "tuple_type" | "unit_type" => {
            let parts = node.children().map(|part| type_of(b, part)).collect();
            b.add(Expr::Tuple(parts))
        }
        "function_type" => {
            let params = node
                .items("parameters")
                .map(|one| type_of(b, one.field("type").filter(|_| one.is("parameter")).unwrap_or(one)))
                .collect();
            let result = optional_type(b, node.field("return_type"));
            b.add(Expr::Function { params, result })
        }
        "lifetime" | "mutable_specifier" | "type_parameters" | "for_lifetimes" => ExprId::UNKNOWN,
        "macro_invocation" | "block" => b.read(node),
        _ => {
            let parts = node.children().map(|part| type_as(b, part, role));
            let parts = parts.filter(|part| *part != ExprId::UNKNOWN).collect();
            b.union(parts)
        }
    }
}
