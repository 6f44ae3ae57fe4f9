//! What `this` is in each function.

use cx_language::Typing;

use crate::prelude::*;

const THIS: &str = "this";
/// Bound where a framework gives every function the same `this`.
const FIXED: &str = "fixed this";

pub fn this(b: &mut Builder<'_>) -> ExprId {
    let name = b.intern(THIS);
    b.binding(name).unwrap_or_default().0
}

/// Until the current scope ends, `this` is `value`.
pub fn set(b: &mut Builder<'_>, value: ExprId) {
    let name = b.intern(THIS);
    b.bind(name, value);
}

/// Likewise, in all methods of literals.
pub fn fix(b: &mut Builder<'_>, value: ExprId) {
    let name = b.intern(FIXED);
    b.bind(name, value);
}

/// Gives the function `node` its `this`. An arrow function and a mere signature keep the one around them.
pub fn enter(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(body) = node.field("body").filter(|_| !node.is("arrow_function")) else { return };
    let own = b.parent.filter(|id| b.defs[id.index()].body == body.start());
    let value = own.map_or(ExprId::UNKNOWN, |own| of_definition(b, own));
    set(b, value);
}

fn of_definition(b: &mut Builder<'_>, id: DefId) -> ExprId {
    let def = b.def(id).clone();
    let fixed = b.intern(FIXED);
    match def.parent.map(|parent| (parent, b.def(parent).kind)) {
        // A method that was assigned to an object, or to a constructor's prototype.
        _ if def.owner != NameId::NONE => {
            let owner = b.lookup(def.owner, Space::Value);
            if def.flags.has(Flags::STATIC) { owner } else { b.instance(owner, &[]) }
        }
        Some((_, Kind::Struct)) if let Some((fixed, _)) = b.binding(fixed) => fixed,
        Some((holder, Kind::Class | Kind::Struct)) => b.add(Expr::This(holder)),
        _ if is_constructor_function(b, id) => b.instance_of(id),
        _ => ExprId::UNKNOWN,
    }
}

/// Without classes, a function whose name has a capital is called with `new`.
pub fn is_constructor_function(b: &Builder<'_>, id: DefId) -> bool {
    let def = &b.defs[id.index()];
    b.typing == Typing::Dynamic
        && def.kind == Kind::Function
        && b.names[def.name.index()].trim_start_matches('_').starts_with(char::is_uppercase)
}
