//! Local scopes: what each name is bound to, and what the tests around a place have shown of it.

use cx_facts::{Expr, ExprId, Local, LocalId, NameId, Space};
use cx_language::Typing;
use cx_record::Kind;

use super::flow_state::Variable;
use super::{Binding, Builder};
use crate::tree::Node;

/// Only this many of the latest assumptions are looked at.
const MAX_ASSUMPTIONS: usize = 48;

impl<'s> Builder<'s> {
    /// Reads something in a scope of its own. The bindings and assumptions that it makes end with it.
    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.open_scope();
        let assumed = self.assumption_count();
        let result = read(self);
        self.forget_assumptions(assumed);
        self.close_scope();
        result
    }

    /// Starts a scope that does not end with a node, as those of a template do not.
    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    /// The scope of the file itself stays open, however many ends a broken template has.
    pub fn close_scope(&mut self) {
        let closed = if self.scopes.len() > 1 { self.scopes.pop() } else { None };
        for name in closed.unwrap_or_default() {
            self.bindings[name.index()].pop();
        }
    }

    /// The number of open scopes, to compare with [`Self::binding`].
    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    /// The depth of the innermost function's own scope, or of the file's.
    pub fn function_depth(&self) -> usize {
        self.frames.last().map_or(1, |frame| frame.depth)
    }

    pub fn bind(&mut self, name: NameId, expr: ExprId) {
        self.push_binding(name, Binding { expr, depth: self.scopes.len(), narrowed_at: None, branch: None });
    }

    fn push_binding(&mut self, name: NameId, binding: Binding) {
        self.bindings[name.index()].push(binding);
        if let Some(scope) = self.scopes.get_mut(binding.depth - 1) {
            scope.push(name);
        }
    }

    /// Binds a name that is declared at `at`. What another branch bound it to in this scope stays possible.
    pub(super) fn bind_declared(&mut self, name: NameId, mut expr: ExprId, at: u32) {
        let depth = self.depth();
        let branch = self.conditions.at(at);
        let is_rival = |earlier: &Binding| earlier.depth == depth && branch.is_some() && earlier.branch != branch;
        if let Some(earlier) = self.bindings[name.index()].last().copied().filter(is_rival) {
            expr = match (self.expr(earlier.expr), self.expr(expr)) {
                (&Expr::Local(_, other), &Expr::Local(id, value)) if self.typing == Typing::Static => {
                    let value = self.one_of([value, other]);
                    self.add(Expr::Local(id, value))
                }
                (Expr::Local(..), _) | (_, Expr::Local(..)) => expr,
                _ => self.one_of([earlier.expr, expr]),
            };
        }
        self.push_binding(name, Binding { expr, depth, narrowed_at: None, branch });
    }

    /// Makes the binding that was just made last to the end of the function.
    pub fn hoist_binding(&mut self, name: NameId) {
        if let Some(binding) = self.bindings[name.index()].pop() {
            if let Some(scope) = self.scopes.last_mut() {
                scope.pop();
            }
            self.push_binding(name, Binding { depth: self.function_depth(), ..binding });
        }
    }

    /// The innermost binding of a name, and the depth of its scope.
    pub fn binding(&self, name: NameId) -> Option<(ExprId, usize)> {
        self.bindings[name.index()].last().map(|binding| (binding.expr, binding.depth))
    }

    /// What a name means here: its innermost binding, or else whatever the resolver finds.
    pub fn lookup(&mut self, name: NameId, space: Space) -> ExprId {
        let fits = |binding: &&Binding| match self.exprs[binding.expr.index()] {
            _ if space == Space::Macro => false,
            Expr::Local(..) => space != Space::Type,
            _ => true,
        };
        match self.bindings[name.index()].iter().rev().find(fits) {
            Some(&binding) => self.current(binding),
            None => self.add(Expr::Name { name, space, scope: self.scope }),
        }
    }

    /// The innermost binding of a name, if it was made in a scope at least `depth` deep.
    pub fn lookup_within(&mut self, name: NameId, depth: usize) -> Option<ExprId> {
        let binding = *self.bindings[name.index()].last().filter(|binding| binding.depth >= depth)?;
        Some(self.current(binding))
    }

    /// What is bound, and for a variable with the value that it has here.
    fn current(&mut self, binding: Binding) -> ExprId {
        let Expr::Local(id, _) = *self.expr(binding.expr) else { return binding.expr };
        let Some(since) = self.flow.since(Variable::Local(id)) else { return binding.expr };
        if binding.narrowed_at.is_some_and(|time| time >= since) {
            return binding.expr;
        }
        // What a condition has shown of a variable holds inside the loops and closures that it guards.
        let settled = self.flow.settled_value(Variable::Local(id));
        let settled = self.add(Expr::Local(id, settled));
        if self.narrowed(settled) != settled {
            return settled;
        }
        let value = self.value_here(Variable::Local(id)).unwrap_or_default();
        self.add(Expr::Local(id, value))
    }

    /// Introduces a local variable or parameter whose value, if known, stays what it is whatever is assigned to it.
    pub fn local<'t>(&mut self, name: impl Into<Option<Node<'t>>>, kind: Kind, value: ExprId) {
        match name.into() {
            Some(name) if value != ExprId::UNKNOWN => self.new_local(name, kind, value),
            name => self.inferred_local(name, kind, value),
        }
    }

    /// Introduces a local variable whose value follows [`Self::assign`].
    pub fn inferred_local<'t>(&mut self, name: impl Into<Option<Node<'t>>>, kind: Kind, value: ExprId) {
        let Some(name) = name.into() else { return };
        if self.typing != Typing::Static {
            let variable = Variable::Local(LocalId(self.locals.len() as u32));
            let nothing = self.nothing();
            self.follow(variable, nothing, value);
            self.set_variable(variable, value);
        }
        self.new_local(name, kind, value);
    }

    fn new_local(&mut self, node: Node<'_>, kind: Kind, value: ExprId) {
        let name = self.name(node);
        let local = self.add_local(Local { at: node.start(), name, kind }, value);
        self.bind_declared(name, local, node.start());
    }

    /// Introduces a local variable whose name is a part of the source that need not be a node.
    pub fn local_text(&mut self, written: &'s str, value: ExprId) {
        let (at, name) = (self.range_of(written).start, self.intern(written));
        let local = self.add_local(Local { at, name, kind: Kind::Variable }, value);
        self.bind(name, local);
    }

    /// Records a local without binding it, and gives the expression for it.
    pub fn add_local(&mut self, local: Local, value: ExprId) -> ExprId {
        self.locals.push(local);
        self.add(Expr::Local(LocalId(self.locals.len() as u32 - 1), value))
    }

    /// Gives a local variable another value from here on.
    pub fn assign(&mut self, name: NameId, value: ExprId) {
        let Some(&binding) = self.bindings[name.index()].last() else { return };
        let Expr::Local(id, _) = *self.expr(binding.expr) else { return };
        if self.flow.since(Variable::Local(id)).is_some() {
            self.set_variable(Variable::Local(id), value);
        } else if binding.narrowed_at.is_some() && value != ExprId::UNKNOWN {
            self.narrow(name, value);
        }
    }

    /// Says what a test has shown a local variable to be, until the current scope ends.
    pub fn narrow(&mut self, name: NameId, value: ExprId) {
        if let Some(Expr::Local(id, _)) = self.binding(name).map(|(expr, _)| self.expr(expr).clone()) {
            let expr = self.add(Expr::Local(id, value));
            let narrowed_at = Some(self.flow.now);
            self.push_binding(name, Binding { expr, depth: self.scopes.len(), narrowed_at, branch: None });
        }
    }

    /// Reads something with variables narrowed. Unlike a scope, this does not end the variables that it introduces.
    pub fn narrowing<T>(&mut self, tested: &[(NameId, ExprId)], read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = tested.iter().filter_map(|(name, _)| Some((*name, *self.bindings[name.index()].last()?)));
        let outer: Vec<_> = outer.collect();
        tested.iter().for_each(|(name, value)| self.narrow(*name, *value));
        let result = read(self);
        for (name, binding) in outer {
            self.push_binding(name, Binding { depth: self.scopes.len(), ..binding });
        }
        result
    }

    /// Until the current scope ends, `subject` passes `test` or fails it.
    pub fn assume(&mut self, subject: ExprId, test: ExprId, holds: bool) {
        let plain = self.unnarrowed(subject);
        let narrowed = self.derive(self.narrowed(plain), |of| Expr::Narrowed { of, test, holds });
        self.assumptions.push((plain, narrowed));
    }

    /// What was assumed of `target` ends with an assignment to it.
    pub fn unassume(&mut self, target: ExprId) {
        let plain = self.unnarrowed(target);
        for (_, narrowed) in self.assumptions.iter_mut().filter(|(subject, _)| *subject == plain) {
            *narrowed = plain;
        }
    }

    /// The expression with all that is assumed of it here.
    pub fn narrowed(&self, expr: ExprId) -> ExprId {
        let latest = self.assumptions.iter().rev().take(MAX_ASSUMPTIONS).find(|(subject, _)| *subject == expr);
        latest.map_or(expr, |(_, narrowed)| *narrowed)
    }

    pub fn unnarrowed(&self, mut expr: ExprId) -> ExprId {
        while let Expr::Narrowed { of, .. } = self.expr(expr) {
            expr = *of;
        }
        expr
    }

    pub fn assumption_count(&self) -> usize {
        self.assumptions.len()
    }

    pub fn forget_assumptions(&mut self, kept: usize) {
        self.assumptions.truncate(kept);
    }
}
