//! What a condition shows of the values in it, and the statements whose branches know that.

use super::hoist;
use crate::prelude::*;

/// That `subject` passes `test`, or fails it. A test is `is<T>`, `has<name, tag>`, or a union of tests.
#[derive(Clone, Copy)]
struct Finding {
    subject: ExprId,
    test: ExprId,
    holds: bool,
}

#[derive(Default)]
pub struct Condition {
    pub value: ExprId,
    if_true: Vec<Finding>,
    if_false: Vec<Finding>,
}

impl Condition {
    fn testing(value: ExprId, subject: ExprId, test: ExprId) -> Self {
        let finding = |holds| vec![Finding { subject, test, holds }];
        Self { value, if_true: finding(true), if_false: finding(false) }
    }

    fn negated(self) -> Self {
        Self { if_true: self.if_false, if_false: self.if_true, ..self }
    }
}

fn assume(b: &mut Builder<'_>, findings: &[Finding]) {
    findings.iter().for_each(|finding| b.assume(finding.subject, finding.test, finding.holds));
}

fn knowing<T>(b: &mut Builder<'_>, findings: &[Finding], read: impl FnOnce(&mut Builder<'_>) -> T) -> T {
    b.scoped(|b| {
        assume(b, findings);
        read(b)
    })
}

/// A string or an enum's variant as a type, which a union's alternatives are told apart by.
pub fn tag(b: &mut Builder<'_>, node: Node<'_>, value: ExprId) -> ExprId {
    match node.child("string_fragment").filter(|_| node.is("string")) {
        Some(text) => {
            let text = b.builtin(b.text(text), &[]);
            b.builtin("literal", &[text])
        }
        None if node.is("member_expression") => b.instance(value, &[]),
        None => ExprId::UNKNOWN,
    }
}

/// The value whose member `member` is, and the test that this member has `tag`.
fn has_tag(b: &mut Builder<'_>, member: ExprId, tag: ExprId) -> Option<(ExprId, ExprId)> {
    let Expr::Member { of, name, .. } = *b.expr(b.unnarrowed(member)) else { return None };
    let name = b.add(Expr::Builtin { name, args: [].into() });
    (tag != ExprId::UNKNOWN).then(|| (of, b.builtin("has", &[name, tag])))
}

pub fn condition(b: &mut Builder<'_>, node: Option<Node<'_>>, usage: Usage) -> Condition {
    let Some(node) = node else { return Condition::default() };
    let (left, right) = (node.field("left"), node.field("right"));
    match (node.kind(), node.field("operator").map_or("", Node::kind)) {
        ("parenthesized_expression", _) => condition(b, node.first(), usage),
        ("unary_expression", "!") => {
            Condition { value: ExprId::UNKNOWN, ..condition(b, node.first(), Usage::READ).negated() }
        }
        ("binary_expression", "&&") => {
            let left = condition(b, left, Usage::READ);
            let right = b.perhaps(|b| knowing(b, &left.if_true, |b| condition(b, right, usage)));
            both(b, left, right)
        }
        ("binary_expression", "||" | "??") => {
            let left = condition(b, left, usage);
            let right = b.perhaps(|b| knowing(b, &left.if_false, |b| condition(b, right, usage)));
            let value = b.one_of([left.value, right.value]);
            Condition { value, ..both(b, left.negated(), right.negated()).negated() }
        }
        ("binary_expression", operator) => {
            let [subject, other] = [left, right].map(|side| b.read(side));
            let test = match (operator, right) {
                ("===" | "==" | "!==" | "!=", Some(right)) => {
                    let tag = tag(b, right, other);
                    has_tag(b, subject, tag)
                }
                ("instanceof", _) => {
                    let instance = b.instance(other, &[]);
                    Some((subject, b.builtin("is", &[instance])))
                }
                _ => None,
            };
            let value = b.builtin("number", &[]);
            let found = test.map_or(Condition { value, ..Condition::default() }, |(subject, test)| {
                Condition::testing(value, subject, test)
            });
            if operator.starts_with('!') { found.negated() } else { found }
        }
        _ => {
            let value = b.visit(node, usage);
            match b.expr(value) {
                Expr::Call { args, .. } if node.is("call_expression") && !args.is_empty() => {
                    Condition::testing(value, args[0], value)
                }
                _ => Condition { value, ..Condition::default() },
            }
        }
    }
}

/// `left && right`. If it is false, something is known only when both sides rule out part of the same value.
fn both(b: &mut Builder<'_>, left: Condition, right: Condition) -> Condition {
    let if_false = match (&left.if_false[..], &right.if_false[..]) {
        ([one], [other]) if one.holds && other.holds && b.unnarrowed(one.subject) == b.unnarrowed(other.subject) => {
            vec![Finding { test: b.union(vec![one.test, other.test]), ..*one }]
        }
        _ => Vec::new(),
    };
    Condition { value: right.value, if_true: [left.if_true, right.if_true].concat(), if_false }
}

fn leaves(statement: Node<'_>) -> bool {
    match statement.kind() {
        "statement_block" => statement.children().last().is_some_and(leaves),
        kind => matches!(kind, "return_statement" | "throw_statement" | "continue_statement" | "break_statement"),
    }
}

/// `if`, `while` and `? :`.
pub fn branches(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let tested = condition(b, node.field("condition"), Usage::READ);
    let consequence = node.field("consequence").or(node.field("body"));
    let alternative = node.field("alternative");
    let mut fork = b.fork();
    let then = b.branch(&mut fork, consequence, |b| knowing(b, &tested.if_true, |b| b.visit(consequence, usage)));
    let otherwise = b.branch(&mut fork, alternative, |b| knowing(b, &tested.if_false, |b| b.visit(alternative, usage)));
    b.join(fork);
    if node.is("if_statement") && consequence.is_some_and(leaves) {
        assume(b, &tested.if_false);
    }
    b.one_of([then, otherwise])
}

pub fn switch(b: &mut Builder<'_>, node: Node<'_>) {
    let subject = b.read(node.field("value"));
    // The tags of the cases that fall through to here; `None` after one that cannot be told.
    let mut tags = Some(Vec::new());
    for case in node.items("body") {
        let value = b.read(case.field("value"));
        let own = case.field("value").map(|label| tag(b, label, value)).filter(|tag| *tag != ExprId::UNKNOWN);
        tags = tags.zip(own).map(|(tags, own)| [tags, vec![own]].concat());
        let any = b.union(tags.clone().unwrap_or_default());
        let test = has_tag(b, subject, any);
        let known = b.assumption_count();
        if let Some((subject, test)) = test {
            b.assume(subject, test, true);
        }
        hoist(b, case);
        b.perhaps(|b| b.read_all(case.fields("body")));
        b.forget_assumptions(known);
        if case.fields("body").last().is_some_and(leaves) {
            tags = Some(Vec::new());
        }
    }
}
