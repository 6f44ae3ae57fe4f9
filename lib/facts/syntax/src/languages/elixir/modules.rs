//! The names of modules, and `alias`, `import`, `require` and `use`.

use super::{arguments, bare, option};
use crate::prelude::*;

/// What `A.B`, `__MODULE__.C` or `:erlang` means.
pub fn module(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "alias" => path(b, None, node, role),
        "atom" => b.module(b.text(node)),
        "identifier" if b.text(node) == "__MODULE__" => {
            b.around(|def| def.kind == Kind::Module).map_or(ExprId::UNKNOWN, |id| b.add(Expr::Def(id)))
        }
        "dot" => {
            let outer = node.field("left").map(|outer| module(b, outer, role));
            node.field("right")
                .filter(|inner| inner.is("alias"))
                .map_or(ExprId::UNKNOWN, |inner| path(b, outer, inner, role))
        }
        // A module that a variable holds may be any.
        _ => {
            b.read(node);
            ExprId::UNKNOWN
        }
    }
}

fn path(b: &mut Builder<'_>, mut module: Option<ExprId>, node: Node<'_>, role: Role) -> ExprId {
    for part in b.text(node).split('.').map(str::trim) {
        let named = match module {
            Some(outer) => b.member(outer, part, Space::Type),
            None => b.unbound(part, Space::Type),
        };
        module = Some(b.refer_text(part, role, named));
    }
    module.unwrap_or_default()
}

/// Reads the call if it is a directive, and says whether it is.
pub fn read_directive(b: &mut Builder<'_>, call: Node<'_>, keyword: &str) -> bool {
    let arguments = arguments(call);
    let ([written, options @ ..], "alias" | "import" | "require" | "use") = (&arguments[..], keyword) else {
        return false;
    };
    // `alias A.{B, C}`
    let group = written.field("right").filter(|group| group.is("tuple"));
    let outer = group.and(written.field("left")).map(|outer| module(b, outer, Role::Import));
    for name in group.map_or(vec![*written], |group| group.children().collect()) {
        let value = if outer.is_some() { path(b, outer, name, Role::Import) } else { module(b, name, Role::Import) };
        let own_name = b.text(name).rsplit('.').next().filter(|_| keyword == "alias");
        let alias = option(b, call, "as").map(|alias| b.text(alias)).or(own_name);
        match (keyword, alias, option(b, call, "only").and_then(|only| only.child("keywords"))) {
            ("alias" | "require", Some(alias), _) => bind(b, call, alias, value),
            ("import", _, Some(only)) => only.children().for_each(|pair| import_function(b, call, value, pair)),
            ("import", _, None) => bind(b, call, "", value),
            _ => _ = b.add_import(ImportKind::SideEffect, call.range(), NameId::NONE, value),
        }
    }
    if keyword == "use" {
        b.read_all(options.iter().copied());
    }
    true
}

fn bind<'s>(b: &mut Builder<'s>, call: Node<'_>, alias: &'s str, value: ExprId) {
    let alias = b.intern(alias);
    b.add_import(ImportKind::Binding, call.range(), alias, value);
}

/// `save: 2` in the list after `only:`.
fn import_function(b: &mut Builder<'_>, call: Node<'_>, module: ExprId, pair: Node<'_>) {
    let Some(name) = pair.field("key").map(|key| bare(b, key)) else { return };
    let callee = b.member(module, name, Space::Callable);
    let arity = pair.field("value").and_then(|arity| b.text(arity).parse::<u8>().ok()).unwrap_or_default();
    let call_of_it = b.add(Expr::Call { callee, args: vec![ExprId::UNKNOWN; arity.into()].into() });
    b.refer_text(name, Role::Import, call_of_it);
    bind(b, call, name, callee);
}
