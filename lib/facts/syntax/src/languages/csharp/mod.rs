//! C#: what a file holds at its top level. The other modules read declarations, types and bodies.

mod body;
mod declarations;
mod directives;
mod members;
mod patterns;
mod queries;
mod razor;
mod routes;
mod statements;
mod types;

use crate::languages::if_directives;
use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor = Extractor {
    read_file,
    read_routes: routes::read,
    prepare: directives::prepare,
    conditions: if_directives::conditions,
    ..Extractor::new(&GRAMMAR, visit)
};

pub static RAZOR: Extractor = Extractor::of_template(&GRAMMAR, visit, razor::read_file);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let statements = root.children().filter(|part| part.is("global_statement")).filter_map(Node::first);
    b.function_body(ExprId::UNKNOWN, |b| statements::block(b, statements));
    for part in root.children().filter(|part| !part.is("global_statement")) {
        if part.is("file_scoped_namespace_declaration") {
            enter_namespace(b, part, root.end());
        } else {
            b.read(part);
        }
    }
}

/// A namespace is a scope without a name or children, so that types stay at the top level, as in a Java package.
/// Its value is its name as written.
fn enter_namespace(b: &mut Builder<'_>, node: Node<'_>, end: u32) {
    let Some(name) = node.field("name") else { return };
    if b.package == NameId::NONE {
        b.package = b.name(name);
    }
    let id = b.define(node, None, node.field("body"), Kind::Module);
    b.def(id).value = b.module(b.text(name));
    b.def(id).end = end;
    b.scope = Some(id);
}

fn namespace(b: &mut Builder<'_>, node: Node<'_>) {
    let outer = b.scope;
    enter_namespace(b, node, node.end());
    b.read_children(node.field("body"));
    b.scope = outer;
}

fn using(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(target) = node.children().last() else { return };
    let alias = node.field("name").map_or(NameId::NONE, |name| b.name(name));
    let value = match target.kind() {
        _ if alias == NameId::NONE && !node.has("static") => {
            b.span(target, Role::Import);
            b.module(b.text(target).trim_start_matches("global::"))
        }
        "identifier" | "qualified_name" | "alias_qualified_name" | "generic_name" => {
            types::applied_name(b, target, Role::Import)
        }
        _ => types::type_of(b, Some(target)),
    };
    let import = b.import(node, alias, value);
    if node.has("global") {
        import.kind = ImportKind::ProjectWide;
        import.flags |= Flags::PUBLIC;
    }
}
