//! Swift calls, where argument labels are part of the callee's name.
//!
//! A callee is a key of the tuple `(receiver, labels...)`, which the rules look up. The receiver `Implicit<self>`
//! stands for none. The label `_` is a missing one, and `{` that of a first trailing closure. The key `()` of
//! `(callee, labels...)` is the callee's signature, with one parameter for each argument given.

use super::expressions::{follows_dot, last_operand, member_name, receiver, visit};
use super::types::{metatype, this, type_as, type_of};
use crate::prelude::*;

/// The functions by which a package's manifest declares a module.
const TARGETS: [&str; 4] = ["target", "executableTarget", "testTarget", "macro"];

#[derive(Default)]
struct Arguments<'t> {
    labels: Vec<ExprId>,
    values: Vec<Node<'t>>,
}

impl<'t> Arguments<'t> {
    fn read(b: &mut Builder<'_>, suffixes: impl Iterator<Item = Node<'t>>) -> Self {
        let mut arguments = Self::default();
        let mut closure_label = "{";
        for part in suffixes.flat_map(Node::children) {
            match part.kind() {
                "simple_identifier" => closure_label = b.text(part),
                "lambda_literal" => {
                    arguments.labels.push(b.builtin(closure_label, &[]));
                    arguments.values.push(part);
                }
                _ => {
                    for argument in part.children() {
                        let Some(value) = argument.fields("value").next() else { continue };
                        let label = argument.field("name").map_or("_", |label| b.text(label).trim_matches('`'));
                        arguments.labels.push(b.builtin(label, &[]));
                        arguments.values.push(value);
                    }
                }
            }
        }
        arguments
    }

    fn select<'s>(&self, b: &mut Builder<'s>, of: ExprId, name: &'s str) -> ExprId {
        let labelled = b.add(Expr::Tuple([of].iter().chain(&self.labels).copied().collect()));
        b.member(labelled, name, Space::Key)
    }

    /// Reads the arguments, records `name` as a use of `callee`, and gives the result.
    fn pass_to(&self, b: &mut Builder<'_>, callee: ExprId, name: Option<Node<'_>>) -> ExprId {
        let signature = self.select(b, callee, "()");
        let args = b.arguments(signature, self.values.iter().copied(), visit);
        if let Some(name) = name {
            // Defaults may be skipped, so only the first argument's position is sure to choose an overload.
            let sure = args.iter().enumerate().map(|(index, &arg)| if index == 0 { arg } else { ExprId::UNKNOWN });
            let call = b.add(Expr::Call { callee, args: sure.collect() });
            b.refer(name, Role::Call, call);
        }
        b.add(Expr::Call { callee: signature, args })
    }

    /// A call of the type `class`, whose `name` is also a use of the initialiser.
    fn construct(&self, b: &mut Builder<'_>, class: ExprId, name: Option<Node<'_>>) {
        let initialiser = self.select(b, class, "init");
        self.pass_to(b, initialiser, name);
    }
}

pub fn call(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let (Some(target), Some(suffix)) = (node.first(), node.child("call_suffix")) else {
        return b.read_opaque(node);
    };
    let mut target = last_operand(b, target);
    if is_subscript(suffix) {
        let indexed = b.visit(target, Usage { expected: ExprId::UNKNOWN, ..usage });
        b.read_children(suffix);
        return b.derive(indexed, Expr::Index);
    }
    // The grammar may take a trailing closure for a second call.
    let is_list = |list: &Node<'_>| !list.has("lambda_literal") && !is_subscript(*list);
    let list = target.child("call_suffix").filter(|list| is_list(list) && !suffix.has("value_arguments"));
    if let (Some(_), Some(inner)) = (list, target.first()) {
        target = last_operand(b, inner);
    }
    let arguments = Arguments::read(b, list.into_iter().chain([suffix]));
    declare_target(b, node, target, &arguments);
    let (of, name) = match target.kind() {
        "simple_identifier" => (follows_dot(b, target).then(|| metatype(b, usage.expected)), Some(target)),
        "navigation_expression" => (Some(receiver(b, target, usage.expected)), member_name(target)),
        _ => (None, None),
    };
    let Some(name) = name.filter(|name| name.is("simple_identifier")) else {
        let callee = b.read(target);
        return arguments.pass_to(b, callee, None);
    };
    let (text, spelling) = (b.text(name), b.name(name));
    let is_type = text.trim_start_matches('_').starts_with(char::is_uppercase)
        && !(target.is("simple_identifier") && of.is_some());
    let callee = match of {
        None if text == "defer" => return arguments.pass_to(b, ExprId::UNKNOWN, None),
        None if text == "Self" => b.read(name),
        None if is_type => b.use_name(name, Space::Value, Role::Call),
        Some(of) if is_type => b.use_member(of, Some(name), Space::Value, Role::Call),
        Some(of) => arguments.select(b, of, text),
        None => {
            let unlabelled = [b.builtin("_", &[]), b.builtin("{", &[])];
            let has_labels = arguments.labels.iter().any(|label| !unlabelled.contains(label));
            // A variable that holds a closure takes no labels, so it does not hide a method that does.
            match b.binding(spelling).filter(|(bound, _)| !has_labels || matches!(b.expr(*bound), Expr::Def(_))) {
                Some((local, _)) => local,
                None => {
                    let this = this(b);
                    let implicit = b.builtin("Implicit", &[this]);
                    arguments.select(b, implicit, text)
                }
            }
        }
    };
    if !is_type {
        return arguments.pass_to(b, callee, Some(name));
    }
    arguments.construct(b, callee, Some(name));
    b.instance(callee, &[])
}

/// `Type<Argument>(...)` or `[Element](...)`
pub fn construction(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.first() else { return ExprId::UNKNOWN };
    let value = if written.is("user_type") { type_as(b, written, Role::Call) } else { type_of(b, written) };
    let class = metatype(b, value);
    let name = written.children().filter(|part| part.is("type_identifier")).last();
    Arguments::read(b, node.children().skip(1)).construct(b, class, name);
    value
}

fn is_subscript(suffix: Node<'_>) -> bool {
    suffix.first().is_some_and(|list| list.has("["))
}

fn declare_target(b: &mut Builder<'_>, call: Node<'_>, callee: Node<'_>, arguments: &Arguments<'_>) {
    if TARGETS.contains(&b.text(callee))
        && follows_dot(b, callee)
        && b.source.lines().next().is_some_and(|first| first.contains("swift-tools-version"))
        && let Some(name) = arguments.values.first().and_then(|literal| literal.child("line_str_text"))
    {
        b.define_value(call, name, Kind::Module, Flags::NONE, ExprId::UNKNOWN);
    }
}
