//! What extensions, in any file, add to a Swift type.

use super::Swift;
use crate::prelude::*;

/// The extensions of the type `name`, which `def` declares if the workspace does, in the files that have `key`.
fn blocks(r: &Resolver<'_>, name: &str, def: Option<DefRef>, key: String) -> Vec<DefRef> {
    let mut blocks = Vec::new();
    for &file in r.files_with(key).iter().filter(|&&file| r.index.info(file).code == Lang::Swift) {
        let outline = r.outline(file);
        let named = outline.defs().filter(|(_, def)| def.kind == Kind::Impl && outline.name(def.name) == name);
        blocks.extend(named.map(|(id, _)| DefRef { file, id }));
    }
    let is_it = |extended: &Value<'_>| match extended {
        Value::Object(extended, _) => def == Some(*extended),
        Value::Builtin(..) => def.is_none(),
        _ => false,
    };
    blocks.retain(|block| r.declared(&(*block).into()).alternatives().iter().any(is_it));
    blocks
}

/// The members called `name` that are added to the type `owner`, which `def` declares if the workspace does.
pub fn members(r: &Resolver<'_>, owner: &str, def: Option<DefRef>, name: &str) -> Vec<DefRef> {
    let blocks = blocks(r, owner, def, keys::member(owner, name));
    blocks.into_iter().flat_map(|block| r.defs_in(block.file, Some(block.id), name)).collect()
}

pub fn conformances<'a>(r: &Resolver<'a>, of: &Value<'a>) -> Vec<Value<'a>> {
    let (name, def) = match of {
        Value::Object(def, _) => (r.name_of(*def), Some(*def)),
        Value::Builtin(name, _) | Value::Outside(name, _) => (*name, None),
        _ => return Vec::new(),
    };
    let blocks = blocks(r, name, def, keys::implements_for(name));
    blocks.into_iter().flat_map(|block| r.values(block.file, &r.def(block).supers).to_vec()).collect()
}

/// Whether an extension may give `of` a member of this name, by way of supertypes that the workspace does not show.
pub fn may_add(r: &Resolver<'_>, of: &Value<'_>, name: &str) -> bool {
    let holders = DefRef::named_in(r.index, Lang::Swift, name).filter_map(|def| r.parent(def));
    let is_untyped = matches!(of, Value::Outside(name, _) if !name.starts_with(char::is_uppercase));
    holders.filter(|holder| r.def(*holder).kind == Kind::Impl).any(|block| match r.declared(&block.into()) {
        Value::Object(extended, _) => is_untyped && r.def(extended).kind == Kind::Interface,
        Value::Builtin(extended, _) => is_untyped || !Swift.is_value_type(extended),
        _ => true,
    })
}
