//! Reads the nodes of a body, and records the uses of names in them.

use cx_facts::{Expr, ExprId, List, Ref, Space, Span};
use cx_record::Role;

use super::usage::Usage;
use super::{Builder, Visit};
use crate::tree::{Node, Nodes};

/// A callback's parameters are inferred from at most this many arguments before it.
const MAX_ARGUMENTS_BEFORE: usize = 8;

impl<'s> Builder<'s> {
    /// Has the language read a node, which may be missing, and gives its value.
    pub fn visit<'t>(&mut self, node: impl Into<Option<Node<'t>>>, usage: Usage) -> ExprId {
        match (node.into(), self.visitor) {
            (Some(node), Some(visit)) => visit(self, node, usage),
            _ => ExprId::UNKNOWN,
        }
    }

    /// Visits a node of which nothing in particular is expected.
    pub fn read<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        self.visit(node, Usage::READ)
    }

    /// Reads an operand, and gives what `operator` makes of it.
    pub fn read_operand(&mut self, node: Option<Node<'_>>, operator: fn(ExprId) -> Expr) -> ExprId {
        let operand = self.read(node);
        self.derive(operand, operator)
    }

    /// Reads an assignment in a language where that leaves the type of the target as it is, and gives the target.
    pub fn read_assignment(&mut self, node: Node<'_>) -> ExprId {
        let target = self.visit(node.field("left"), Usage::WRITE);
        self.visit(node.field("right"), Usage::expecting(target));
        target
    }

    /// Reads statements, and gives the value of the last, which is used as `usage` says.
    pub fn read_sequence<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>, usage: Usage) -> ExprId {
        let mut nodes = nodes.peekable();
        let mut value = ExprId::UNKNOWN;
        while let Some(node) = nodes.next() {
            value = self.visit(node, if nodes.peek().is_none() { usage } else { Usage::READ });
        }
        value
    }

    /// Reads a node whose value does not matter.
    pub fn read_uses<'t>(&mut self, node: impl Into<Option<Node<'t>>>) {
        self.read(node);
    }

    pub fn read_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        for node in nodes {
            self.read(node);
        }
    }

    pub fn read_children<'t>(&mut self, node: impl Into<Option<Node<'t>>>) {
        if let Some(node) = node.into() {
            self.read_all(node.children());
        }
    }

    /// Reads the children of an expression whose own value is unknown.
    pub fn read_opaque<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        self.read_children(node);
        ExprId::UNKNOWN
    }

    /// Reads a call's arguments, each with the type that the callee expects of it.
    pub fn arguments<'t>(&mut self, callee: ExprId, nodes: impl Nodes<'t>, visit: Visit) -> List {
        let count = nodes.clone().count();
        let mut args = Vec::new();
        for node in nodes {
            let is_leaf = node.first().is_none();
            let expected = if is_leaf { ExprId::UNKNOWN } else { self.expected_argument(callee, &args, count) };
            args.push(visit(self, node, Usage::expecting(expected)));
        }
        args.into()
    }

    /// The type that `callee` expects of the argument after `before`, out of `count` in all.
    pub fn expected_argument(&mut self, callee: ExprId, before: &[ExprId], count: usize) -> ExprId {
        if before.len() > MAX_ARGUMENTS_BEFORE {
            return ExprId::UNKNOWN;
        }
        self.derive(callee, |callee| Expr::Argument { callee, before: before.into(), count: count as u32 })
    }

    /// An argument with the name of its parameter.
    pub fn labelled(&mut self, label: &'s str, value: ExprId) -> ExprId {
        let label = self.intern(label);
        self.add(Expr::Labelled { label, value })
    }

    /// What is expected of an argument that has `label`, given what would be expected at its position.
    pub fn expected_by_label(&mut self, at_position: ExprId, label: &'s str) -> ExprId {
        let Expr::Argument { callee, before, count } = self.expr(at_position).clone() else { return ExprId::UNKNOWN };
        let nothing = self.nothing();
        let before = before.into_iter().chain([self.labelled(label, nothing)]).collect();
        self.add(Expr::Argument { callee, before, count })
    }

    /// A call, just after the use of `callee` was recorded. That use learns the arguments, to choose an overload.
    pub fn overloaded_call<'t>(&mut self, callee: ExprId, nodes: impl Nodes<'t>, visit: Visit) -> ExprId {
        let callee_use = self.refs.len().checked_sub(1).filter(|&last| self.refs[last].expr == callee);
        let args = self.arguments(callee, nodes, visit);
        let call = self.derive(callee, |callee| Expr::Call { callee, args });
        if let Some(index) = callee_use {
            self.refs[index].expr = call;
        }
        call
    }

    /// Records that the name `node` is a use of `expr`, and gives that back.
    pub fn refer<'t>(&mut self, node: impl Into<Option<Node<'t>>>, role: Role, expr: ExprId) -> ExprId {
        let Some(node) = node.into() else { return expr };
        let name = self.name(node);
        self.refs.push(Ref { at: node.start(), name, role, expr });
        expr
    }

    pub fn use_name(&mut self, node: Node<'_>, space: Space, role: Role) -> ExprId {
        let name = self.name(node);
        let expr = self.lookup(name, space);
        self.refer(node, role, expr)
    }

    pub fn use_member(&mut self, of: ExprId, node: Option<Node<'_>>, space: Space, role: Role) -> ExprId {
        let Some(node) = node else { return ExprId::UNKNOWN };
        let expr = self.member(of, self.text(node), space);
        self.refer(node, role, expr)
    }

    /// Reads something again whose uses are recorded already.
    pub fn without_uses<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let recorded = self.refs.len();
        let result = read(self);
        self.refs.truncate(recorded);
        result
    }

    pub fn span(&mut self, node: Node<'_>, role: Role) {
        self.spans.push(Span { at: node.start(), length: node.end() - node.start(), role });
    }

    /// Records a string literal, and gives a value of the built-in type `name`.
    pub fn string(&mut self, node: Node<'_>, name: &'s str) -> ExprId {
        self.span(node, Role::String);
        self.builtin(name, &[])
    }
}
