//! The constructors of C++ that run without a call: for a variable, for a base class, and in `make_unique`.

use cx_facts::Ref;

use super::types::{bare_name, split_path};
use crate::prelude::*;

/// The functions that pass their arguments on to a constructor of their first type argument.
const MAKERS: [&str; 3] = ["make_unique", "make_shared", "make_optional"];
/// The use of a type's name is sought among so many of the latest uses.
const MAX_USES_BACK: usize = 256;

/// Records that the type `written`, which has been read, is also called.
pub fn construct(b: &mut Builder<'_>, written: Option<Node<'_>>, args: Vec<ExprId>) {
    let Some(at) = written.map(|written| bare_name(split_path(written).1).start()) else { return };
    let Some(&used) = b.refs.iter().rev().take(MAX_USES_BACK).find(|used| used.at == at) else { return };
    let expr = b.add(Expr::Call { callee: used.expr, args: args.into() });
    b.refs.push(Ref { role: Role::Call, expr, ..used });
}

/// The values of arguments whose uses are recorded already. Only a name is read again, since more may define something.
pub fn values_of(b: &mut Builder<'_>, list: Node<'_>) -> Vec<ExprId> {
    let is_plain = |argument: &Node<'_>| argument.is("identifier") || argument.is("number_literal");
    let value = |argument: Node<'_>| b.without_uses(|b| b.read(Some(argument).filter(is_plain)));
    list.children().map(value).collect()
}

pub fn in_call(b: &mut Builder<'_>, call: Node<'_>) {
    let (Some(function), Some(arguments)) = (call.field("function"), call.field("arguments")) else { return };
    let last = split_path(function).1;
    if MAKERS.contains(&b.text(bare_name(last))) {
        let args = values_of(b, arguments);
        construct(b, last.items("arguments").next().and_then(|made| made.field("type")), args);
    }
}
