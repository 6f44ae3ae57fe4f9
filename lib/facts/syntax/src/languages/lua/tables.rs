//! Tables, which serve as records, modules and classes.

use super::function_of;
use crate::prelude::*;

pub fn constructor(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let key_of = |field: Node<'_>| field.field("name").filter(|key| key.is("identifier") && !field.has("[")).is_some();
    // A list, or a table in a function that only fills it, has no members to look up.
    let is_record = node.children().any(key_of) || node.first().is_none() && !b.in_function();
    if !is_record {
        b.read_children(node);
        return ExprId::UNKNOWN;
    }
    let id = b.define(node, None, None, Kind::Struct);
    b.inside_header(id, |b| {
        for field in node.children() {
            match (field.field("name").filter(|_| key_of(field)), field.field("value")) {
                (Some(key), Some(value)) => member(b, field, key, value),
                _ => b.read_children(field),
            }
        }
    });
    b.instance_of(id)
}

fn member(b: &mut Builder<'_>, field: Node<'_>, key: Node<'_>, written: Node<'_>) {
    let flags = Flags::PUBLIC | Flags::IMPLIED;
    if written.is("function_definition") {
        let id = b.define_value(field, key, Kind::Function, flags, ExprId::UNKNOWN);
        return function_of(b, id, written);
    }
    // `return { save = save }` only hands the function on.
    let flags = flags | Flags::ALIAS.when(b.text(written) == b.text(key));
    let id = b.define_value(field, key, Kind::Field, flags, ExprId::UNKNOWN);
    b.def(id).value = b.read(written);
}

/// Qualifies the members of a table by the variable that holds it.
pub fn name_after(b: &mut Builder<'_>, value: ExprId, variable: DefId) {
    if let Expr::Instance { of, .. } = *b.expr(value)
        && let Expr::Def(table) = *b.expr(of)
    {
        b.def(table).owner = b.def(variable).name;
    }
}

/// The table has its own members, and those of the metatable's `__index`, which is usually the metatable itself.
pub fn with_metatable(b: &mut Builder<'_>, table: Node<'_>, metatable: Node<'_>) -> ExprId {
    let own = b.read(table);
    let meta = b.read(metatable);
    let inherited = if metatable.is("table_constructor") { b.member(meta, "__index", Space::Value) } else { meta };
    b.known_union([own, inherited])
}

/// The name of the table in `a.b`.
fn owner_name(b: &mut Builder<'_>, target: Node<'_>) -> NameId {
    let holder = target.field("table").map(|holder| holder.field("field").unwrap_or(holder));
    let method = b.around(|def| def.owner != NameId::NONE && def.kind.is_callable());
    match (holder, method) {
        (Some(holder), Some(method)) if b.text(holder) == "self" => b.def(method).owner,
        (Some(holder), _) if holder.is("identifier") => b.name(holder),
        _ => NameId::NONE,
    }
}

/// Defines `a.b` apart from the table `a`.
pub fn define_member(b: &mut Builder<'_>, whole: Node<'_>, target: Node<'_>, table: ExprId, kind: Kind) -> DefId {
    let owner = owner_name(b, target);
    let id = b.define(whole, target.field("field").or(target.field("method")), None, kind);
    let def = b.def(id);
    (def.owner, def.owner_expr, def.parent) = (owner, table, None);
    def.flags = Flags::PUBLIC | Flags::IMPLIED.when(kind == Kind::Field);
    id
}

/// The first assignment to a field of `self`, or of a table of the file, defines the field.
pub fn assign_field(b: &mut Builder<'_>, whole: Node<'_>, target: Node<'_>, value: ExprId) {
    let (Some(holder), Some(key)) = (target.field("table"), target.field("field")) else { return };
    let table = b.read(holder);
    let name = b.name(key);
    let is_own = b.text(holder) == "self" || matches!(b.expr(table), Expr::Def(_));
    let owner = owner_name(b, target);
    if is_own && b.assigned_members.insert((owner, name)) {
        let id = define_member(b, whole, target, table, Kind::Field);
        b.def(id).value = value;
    } else {
        b.use_member(table, Some(key), Space::Value, Role::Write);
    }
}
