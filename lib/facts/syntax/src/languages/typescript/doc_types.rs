//! The types that JavaScript declares in JSDoc comments.

use cx_language::Typing;

use super::{GRAMMAR, types};
use crate::markup::{bracketed, split_word};
use crate::prelude::*;

/// What may stand between a comment and the function or variable that it is about.
const MAX_GAP_BYTES: usize = 120;

/// The JSDoc comment of the statement that `node` starts or is the value of. It is empty in TypeScript, which ignores it.
pub fn comment_of<'s>(b: &Builder<'s>, node: Node<'_>) -> &'s str {
    if b.typing != Typing::Dynamic {
        return "";
    }
    let before = b.comments[..b.comments.partition_point(|comment| comment.end <= node.start())].last();
    let Some(comment) = before else { return "" };
    let gap = b.slice(comment.end, node.start());
    let is_attached = gap.len() <= MAX_GAP_BYTES && !gap.trim_start().contains(['\n', '(', ';', '{', ',']);
    Some(b.slice(comment.start, comment.end)).filter(|text| is_attached && text.starts_with("/**")).unwrap_or_default()
}

/// A value of the type after `tag`, for the parameter `name` if that is not empty.
pub fn tagged<'s>(b: &mut Builder<'s>, comment: &'s str, tag: &str, name: &str) -> Option<ExprId> {
    let written = comment.match_indices(tag).find_map(|(at, _)| {
        let (written, after) = bracketed(comment[at + tag.len()..].trim_start_matches(['s', ' ']))?;
        let (subject, rest) = split_word(after.trim_start_matches([' ', '[']));
        (name.is_empty() || subject == name && !rest.starts_with('.')).then_some(written)
    })?;
    let written = written.trim().trim_matches(['?', '!', '=']);
    let tree = b.parse_part(&GRAMMAR, "type T=", written, "").filter(|tree| !tree.has_errors)?;
    let node = tree.root().first()?.field("value").filter(|node| !node.is("object_type"))?;
    let spans = b.spans.len();
    let value = b.without_uses(|b| types::type_of(b, node));
    b.spans.truncate(spans);
    Some(value).filter(|value| {
        !matches!(b.expr(*value), Expr::Unknown) && !matches!(written, "any" | "object" | "Object" | "Function")
    })
}
