//! Ruby's branches and loops, which are expressions.

use super::variables;
use crate::prelude::*;

/// `if`, `unless`, `elsif` and `? :`, and the modifiers `if` and `unless`.
pub fn conditional(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    b.read(node.field("condition"));
    let branches = ["consequence", "body", "alternative"].into_iter().filter_map(|branch| node.field(branch));
    let is_exhaustive = node.field("consequence").is_some() && node.field("alternative").is_some();
    let values = b.alternatives(branches, is_exhaustive);
    b.read_all(node.children().filter(|part| part.is("heredoc_body")));
    b.one_of(values)
}

pub fn case(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let is_branch = |part: &Node<'_>| matches!(part.kind(), "when" | "in_clause" | "else");
    b.read_all(node.children().filter(|part| !is_branch(part)));
    let values = b.alternatives(node.children().filter(is_branch), node.has("else"));
    b.one_of(values)
}

/// Statements, with any `rescue`, `else` and `ensure`.
pub fn sequence(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    if !node.has("rescue") {
        let mut last = b.nothing();
        for part in node.children() {
            let value = b.read(part);
            if !matches!(part.kind(), "ensure" | "heredoc_body") {
                last = value;
            }
        }
        return last;
    }
    let body: Vec<_> = node.children().take_while(|part| !part.is("rescue")).collect();
    let mut values = b.attempt(&body, node.children().filter(|part| part.is("rescue")));
    for part in node.children().skip(body.len()).filter(|part| !part.is("rescue")) {
        if part.is("else") {
            values.push(b.perhaps(|b| b.read(part)));
        } else {
            b.read(part);
        }
    }
    b.one_of(values)
}

pub fn rescue(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let classes: Vec<_> = node.items("exceptions").map(|class| b.visit(class, Usage::TYPE)).collect();
    let class = b.union(classes);
    let caught = b.instance(class, &[]);
    node.items("variable").for_each(|target| variables::assign(b, target, target, caught));
    match node.field("body") {
        Some(body) => b.read(body),
        None => b.nothing(),
    }
}

pub fn for_loop(b: &mut Builder<'_>, node: Node<'_>) {
    let element = b.read_operand(node.field("value"), Expr::Element);
    b.repeatedly(|b| {
        if let Some(target) = node.field("pattern") {
            variables::assign(b, target, target, element);
        }
        b.read(node.field("body"));
    });
}
