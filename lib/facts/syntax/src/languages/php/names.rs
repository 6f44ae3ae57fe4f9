//! PHP's qualified names and `use`. A part of a path that stands for a namespace is in [`Space::Any`].

use crate::prelude::*;

const GLOBAL: &str = "\\";
/// The name under which a class's base is bound; no class can have it.
const PARENT: &str = "parent";

pub fn set_parent(b: &mut Builder<'_>, base: ExprId) {
    let key = b.intern(PARENT);
    b.bind(key, base);
}

/// An instance of the class that `self`, `static` or `parent` stands for.
pub fn relative_class(b: &mut Builder<'_>, word: &str) -> Option<ExprId> {
    match word {
        "self" | "static" | "$this" => {
            Some(b.around(|def| def.kind.is_type()).map_or(ExprId::UNKNOWN, |class| b.add(Expr::This(class))))
        }
        PARENT => {
            let key = b.intern(PARENT);
            Some(b.binding(key).unwrap_or_default().0)
        }
        _ => None,
    }
}

/// What `text` means: in the namespace `base` if there is one, and else where it is written.
pub fn path<'s>(b: &mut Builder<'s>, base: Option<ExprId>, text: &'s str, space: Space) -> ExprId {
    let (prefix, last) = text.rsplit_once('\\').map_or((None, text), |(prefix, last)| (Some(prefix), last));
    let mut of = base;
    for part in prefix.into_iter().flat_map(|prefix| prefix.split('\\')) {
        of = Some(match (of, part) {
            (_, "") => b.module(GLOBAL),
            (Some(of), _) => b.member(of, part, Space::Any),
            (None, _) => b.unbound(part, Space::Any),
        });
    }
    let name = b.intern(last);
    match of {
        Some(of) => b.add(Expr::Member { of, name, space }),
        None => b.lookup(name, space),
    }
}

fn last_name(node: Node<'_>) -> Node<'_> {
    node.child("name").unwrap_or(node)
}

pub fn use_path(b: &mut Builder<'_>, node: Node<'_>, space: Space, role: Role) -> ExprId {
    let named = path(b, None, b.text(node), space);
    b.refer(last_name(node), role, named)
}

pub fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let global = b.module(GLOBAL);
    let base = node.child("namespace_name").map_or(global, |prefix| path(b, Some(global), b.text(prefix), Space::Any));
    let clauses = node.field("body").unwrap_or(node).children().filter(|part| part.is("namespace_use_clause"));
    // In `use function a, b` the keyword is part of the first clause.
    let shared = node.field("type").or_else(|| node.child("namespace_use_clause")?.field("type"));
    for clause in clauses {
        let Some(target) = clause.first() else { continue };
        let space = match clause.field("type").or(shared).map(Node::kind) {
            Some("function") => Space::Callable,
            Some("const") => Space::Value,
            _ => Space::Type,
        };
        let value = path(b, Some(base), b.text(target), space);
        b.refer(last_name(target), Role::Import, value);
        let alias = clause.field("alias");
        b.refer(alias, Role::Import, value);
        let name = b.name(alias.unwrap_or(last_name(target)));
        b.import(node, name, value);
    }
}
