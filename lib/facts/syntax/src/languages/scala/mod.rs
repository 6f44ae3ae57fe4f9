//! Scala: packages and imports.

mod body;
mod definitions;
mod patterns;
mod types;

use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor = Extractor { read_file, ..Extractor::new(&GRAMMAR, visit) };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_scala::LANGUAGE));

/// Each clause of a chain keeps its joined name for good, so their number is bounded.
const MAX_CHAINED_PACKAGES: usize = 8;

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let mut clauses = root.children().filter(|node| node.is("package_clause")).peekable();
    let opens_file = |clause: &Node<'_>| clause.field("body").is_none();
    // Of several packages with braces, the first stands for the file.
    let first = clauses.next_if(|clause| !opens_file(clause));
    first
        .into_iter()
        .chain(clauses.filter(opens_file))
        .take(MAX_CHAINED_PACKAGES)
        .for_each(|clause| package(b, clause));
    b.read_children(root);
}

/// A clause after another names a package inside it, and leaves the outer one's members in view.
fn package(b: &mut Builder<'_>, clause: Node<'_>) {
    let Some(name) = clause.field("name") else { return };
    if b.package == NameId::NONE {
        b.package = b.name(name);
        return;
    }
    let outer = b.names[b.package.index()];
    let module = b.module(outer);
    b.add_import(ImportKind::OuterPackage, clause.range(), NameId::NONE, module);
    // The builder borrows its names, and this one stands nowhere in the source.
    b.package = b.intern(format!("{outer}.{}", b.text(name)).leak());
}

fn is_name(node: &Node<'_>) -> bool {
    matches!(node.kind(), "identifier" | "operator_identifier" | "type_identifier")
}

fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let parts: Vec<_> = node.tokens().filter(|part| part.is_named() || part.is(",")).collect();
    for clause in parts.split(|part| part.is(",")) {
        let Some((last, path)) = clause.split_last() else { continue };
        let mut of = None;
        for part in path.iter().filter(|part| is_name(part)) {
            of = Some(imported(b, of, *part, Space::Value));
        }
        let selectors: Vec<_> = if last.is("namespace_selectors") { last.children().collect() } else { vec![*last] };
        for selector in selectors {
            if let Some(of) = of.filter(|_| selector.is("namespace_wildcard") && b.text(selector) != "given") {
                b.import(node, NameId::NONE, of);
            } else if let Some(name) = selector.field("name").or(Some(selector).filter(is_name)) {
                let value = imported(b, of, name, Space::Any);
                match selector.field("alias").unwrap_or(name) {
                    // `name => _` keeps a name out of the wildcard.
                    hidden if hidden.is("wildcard") => {
                        let name = b.name(name);
                        b.add_import(ImportKind::Exclusion, node.range(), name, ExprId::UNKNOWN);
                    }
                    // It may bring a class and its companion, so even in a function the rules choose between them.
                    alias => {
                        let alias = b.name(alias);
                        b.add_import(ImportKind::Binding, node.range(), alias, value);
                    }
                }
            }
        }
    }
}

/// One name of an import's path. The first is looked up as a `Key`, which most wildcards cannot bring.
fn imported(b: &mut Builder<'_>, of: Option<ExprId>, name: Node<'_>, space: Space) -> ExprId {
    match of {
        Some(of) => b.use_member(of, Some(name), space, Role::Import),
        None if b.text(name) == "_root_" => b.module(""),
        None => b.use_name(name, Space::Key, Role::Import),
    }
}

/// Reads a definition's annotations, and gives its flags.
fn modifiers(b: &mut Builder<'_>, node: Node<'_>) -> Flags {
    b.read_all(node.children().filter(|part| part.is("annotation")));
    let access = node.child("modifiers").and_then(|list| list.child("access_modifier"));
    Flags::PUBLIC.when(!access.is_some_and(|access| access.has("private")) && !b.in_function())
}

fn enclosing_class(b: &mut Builder<'_>, wrap: fn(cx_facts::DefId) -> Expr) -> ExprId {
    b.scope.map_or(ExprId::UNKNOWN, |class| b.add(wrap(class)))
}
