//! Python's branches and loops, and what `isinstance` shows in them.

use super::{type_of, variables};
use crate::prelude::*;

pub fn conditional(b: &mut Builder<'_>, node: Node<'_>) {
    let (condition, consequence) = (node.field("condition"), node.field("consequence"));
    b.read(condition);
    let mut fork = b.fork();
    b.branch(&mut fork, consequence, |b| guarded(b, node));
    for clause in node.fields("alternative") {
        b.branch(&mut fork, Some(clause), |b| {
            if clause.is("elif_clause") {
                b.read(clause.field("condition"));
                guarded(b, clause);
            } else {
                b.read_children(clause);
            }
        });
    }
    if !node.has("else_clause") {
        b.branch(&mut fork, None, |_| ());
    }
    b.join(fork);

    let last = consequence.and_then(|block| block.children().last()).map_or("", Node::kind);
    let leaves = matches!(last, "return_statement" | "raise_statement" | "continue_statement" | "break_statement");
    if let Some(negated) = condition.filter(|condition| leaves && condition.is("not_operator")).and_then(Node::first) {
        narrow(b, negated);
    }
}

/// Reads the block of an `if` or `elif`, knowing that its condition holds.
fn guarded(b: &mut Builder<'_>, clause: Node<'_>) {
    let tested = clause.field("condition").map(|condition| tested_types(b, condition)).unwrap_or_default();
    b.narrowing(&tested, |b| b.read(clause.field("consequence")));
}

/// `for` or `while`.
pub fn repetition(b: &mut Builder<'_>, node: Node<'_>) {
    let over = b.read(node.field("right"));
    let element = b.derive(over, cx_facts::Expr::Element);
    b.repeatedly(|b| {
        if let Some(target) = node.field("left") {
            variables::assign(b, target, target, element);
        }
        b.read(node.field("condition"));
        b.read(node.field("body"));
    });
    b.perhaps(|b| b.read(node.field("alternative")));
}

pub fn attempt(b: &mut Builder<'_>, node: Node<'_>) {
    let is_handler = |part: &Node<'_>| part.kind().starts_with("except");
    b.attempt(&Vec::from_iter(node.field("body")), node.children().filter(is_handler));
    for part in node.children().filter(|part| part.field_name() != "body" && !is_handler(part)) {
        if part.is("else_clause") {
            b.perhaps(|b| b.read(part));
        } else {
            b.read(part);
        }
    }
}

pub fn matching(b: &mut Builder<'_>, node: Node<'_>) {
    b.read_all(node.children().filter(|part| part.field_name() != "body"));
    let takes_all =
        |case: Node<'_>| case.first().is_some_and(|pattern| b.text(pattern) == "_") && !case.has("if_clause");
    let is_exhaustive = node.items("body").any(takes_all);
    b.alternatives(node.items("body"), is_exhaustive);
}

/// Reads `node` knowing that `condition` holds.
pub fn narrowed(b: &mut Builder<'_>, condition: Option<Node<'_>>, node: Option<Node<'_>>) -> ExprId {
    let tested = condition.map(|condition| tested_types(b, condition)).unwrap_or_default();
    if tested.is_empty() {
        return b.read(node);
    }
    b.scoped(|b| {
        for (name, value) in tested {
            b.narrow(name, value);
        }
        b.read(node)
    })
}

pub fn narrow(b: &mut Builder<'_>, condition: Node<'_>) {
    for (name, value) in tested_types(b, condition) {
        b.narrow(name, value);
    }
}

/// The variables that `isinstance` shows to be of a type when `condition` holds.
fn tested_types(b: &mut Builder<'_>, condition: Node<'_>) -> Vec<(NameId, ExprId)> {
    if condition.has("and") || condition.is("parenthesized_expression") {
        return condition.children().flat_map(|part| tested_types(b, part)).collect();
    }
    let is_test = condition.field("function").is_some_and(|function| b.text(function) == "isinstance");
    let mut args = condition.items("arguments");
    let (true, Some(subject), Some(types)) = (is_test, args.next(), args.next()) else { return Vec::new() };
    let written = if types.is("tuple") { types.children().collect() } else { vec![types] };
    let types = b.without_uses(|b| written.into_iter().map(|one| type_of(b, one)).collect());
    vec![(b.name(subject), b.union(types))]
}
