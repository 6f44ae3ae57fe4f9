//! What every language's extractor writes into: names, expressions, definitions, uses and local scopes.

use std::ops::Range;

use cx_facts::{
    Build, Def, DefId, Expr, ExprId, Flags, Import, ImportKind, Label, List, Local, LocalId, NameId, Ref, Space, Span,
};
use cx_record::{Kind, Role};
use rustc_hash::FxHashMap;

use crate::conditions::{Branch, Conditions};
use crate::flow::{Flow, Time, Typing, Variable};
use crate::tree::Node;

/// More alternatives than this say little about a value, and cost much to follow.
const MAX_ALTERNATIVES: usize = 4;
/// Only this many of the latest conditions are kept in mind.
const MAX_ASSUMPTIONS: usize = 48;
/// A callback's parameters are inferred from at most this many arguments before it.
const MAX_ARGUMENTS_BEFORE: usize = 8;

#[derive(Clone, Copy)]
struct Binding {
    expr: ExprId,
    /// How many scopes were open when it was made.
    depth: usize,
    /// When a test narrowed the variable to this. It holds until the next assignment.
    narrowed_at: Option<Time>,
    branch: Branch,
}

/// The function whose body is being read.
#[derive(Default)]
struct Frame {
    expected_result: ExprId,
    results: Vec<ExprId>,
    /// How many scopes were open at its start.
    depth: usize,
}

/// How an expression is used by what surrounds it.
#[derive(Clone, Copy)]
pub struct Usage {
    /// The role of its last name.
    pub role: Role,
    /// The type that it must have, which gives meaning to a literal's keys and a closure's parameters.
    pub expected: ExprId,
}

impl Usage {
    pub const READ: Self = Self { role: Role::Reference, expected: ExprId::UNKNOWN };
    pub const WRITE: Self = Self { role: Role::Write, ..Self::READ };
    pub const CALL: Self = Self { role: Role::Call, ..Self::READ };
    pub const TYPE: Self = Self { role: Role::Type, ..Self::READ };

    pub fn expecting(expected: ExprId) -> Self {
        Self { expected, ..Self::READ }
    }

    pub fn space(self) -> Space {
        if self.role == Role::Call { Space::Callable } else { Space::Value }
    }
}

/// Reads one expression of a language, records the uses in it, and says what it is.
pub type Visit = fn(&mut Builder<'_>, Node<'_>, Usage) -> ExprId;

#[derive(Default)]
pub struct Builder<'s> {
    pub(crate) source: &'s str,
    pub(crate) comments: Vec<Range<u32>>,
    pub(crate) names: Vec<&'s str>,
    name_ids: FxHashMap<&'s str, NameId>,
    pub(crate) exprs: Vec<Expr>,
    expr_ids: FxHashMap<Expr, ExprId>,
    pub(crate) defs: Vec<Def>,
    def_ids: FxHashMap<(Option<DefId>, NameId), DefId>,
    pub(crate) imports: Vec<Import>,
    pub(crate) refs: Vec<Ref>,
    pub(crate) locals: Vec<Local>,
    pub(crate) spans: Vec<Span>,
    pub typing: Typing,
    pub flow: Flow,
    pub conditions: Conditions,
    pub package: NameId,
    pub build: Option<Box<Build>>,
    pub labels: Vec<Label>,
    /// The definition that new ones go into.
    pub parent: Option<DefId>,
    /// The container from which names that are not local are looked up.
    pub scope: Option<DefId>,
    /// Definitions made ahead of their place in the text, by the offset of their name.
    pub hoisted: FxHashMap<u32, DefId>,
    /// How many macro calls are being read, one inside another.
    pub macro_depth: usize,
    /// By name, innermost last.
    bindings: Vec<Vec<Binding>>,
    /// The names bound in each open scope.
    scopes: Vec<Vec<NameId>>,
    frames: Vec<Frame>,
    /// What the conditions around the current place show, as (expression, its narrowed form); innermost last.
    assumptions: Vec<(ExprId, ExprId)>,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s str, comments: Vec<Range<u32>>) -> Self {
        let mut builder = Self { source, comments, scopes: vec![Vec::new()], ..Self::default() };
        builder.intern("");
        builder.add(Expr::Unknown);
        builder
    }

    pub fn text(&self, node: Node<'_>) -> &'s str {
        self.slice(node.start(), node.end())
    }

    pub fn slice(&self, start: u32, end: u32) -> &'s str {
        self.source.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn intern(&mut self, name: &'s str) -> NameId {
        *self.name_ids.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.bindings.push(Vec::new());
            NameId(self.names.len() as u32 - 1)
        })
    }

    pub fn name(&mut self, node: Node<'_>) -> NameId {
        self.intern(self.text(node))
    }

    // Expressions

    pub fn add(&mut self, expr: Expr) -> ExprId {
        *self.expr_ids.entry(expr).or_insert_with_key(|expr| {
            self.exprs.push(expr.clone());
            ExprId(self.exprs.len() as u32 - 1)
        })
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    /// `wrap(of)`, unless nothing is known of `of`.
    pub fn derive(&mut self, of: ExprId, wrap: impl FnOnce(ExprId) -> Expr) -> ExprId {
        if of == ExprId::UNKNOWN { of } else { self.add(wrap(of)) }
    }

    pub fn nth(&mut self, of: ExprId, index: usize) -> ExprId {
        self.derive(of, |of| Expr::Nth(of, index as u32))
    }

    pub fn builtin(&mut self, name: &'s str, args: &[ExprId]) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Builtin { name, args: args.into() })
    }

    pub fn instance(&mut self, of: ExprId, args: &[ExprId]) -> ExprId {
        self.derive(of, |of| Expr::Instance { of, args: args.into() })
    }

    pub fn member(&mut self, of: ExprId, name: &'s str, space: Space) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member { of, name, space })
    }

    pub fn module(&mut self, spelling: &'s str) -> ExprId {
        let spelling = self.intern(spelling);
        self.add(Expr::Module(spelling))
    }

    /// A value of which each of these may tell the type. See [`Self::one_of`] where they can differ.
    pub fn either(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut known = Vec::new();
        for value in values {
            if value != ExprId::UNKNOWN && !known.contains(&value) && known.len() < MAX_ALTERNATIVES {
                known.push(value);
            }
        }
        self.union(known)
    }

    /// A declared union, with every alternative kept.
    pub fn union(&mut self, parts: Vec<ExprId>) -> ExprId {
        match parts[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.add(Expr::Union(parts.into())),
        }
    }

    /// Reads a call's arguments, each with the type that the callee expects of it.
    pub fn arguments<'t>(
        &mut self,
        callee: ExprId,
        nodes: impl Iterator<Item = Node<'t>> + Clone,
        visit: Visit,
    ) -> List {
        let count = nodes.clone().count() as u32;
        let mut args = Vec::new();
        for node in nodes {
            let is_leaf = node.first().is_none();
            let expected = if is_leaf || args.len() > MAX_ARGUMENTS_BEFORE {
                ExprId::UNKNOWN
            } else {
                self.derive(callee, |callee| Expr::Argument { callee, before: args.clone().into(), count })
            };
            args.push(visit(self, node, Usage::expecting(expected)));
        }
        args.into()
    }

    /// A call, just after the use of `callee` was recorded. That use learns the arguments, to choose an overload.
    pub fn overloaded_call<'t>(
        &mut self,
        callee: ExprId,
        nodes: impl Iterator<Item = Node<'t>> + Clone,
        visit: Visit,
    ) -> ExprId {
        let callee_use = self.refs.len().checked_sub(1).filter(|&last| self.refs[last].expr == callee);
        let args = self.arguments(callee, nodes, visit);
        let call = self.derive(callee, |callee| Expr::Call { callee, args });
        if let Some(index) = callee_use {
            self.refs[index].expr = call;
        }
        call
    }

    /// Reads every child for its uses.
    pub fn visit_children(&mut self, node: Node<'_>, visit: Visit) -> ExprId {
        for child in node.children() {
            visit(self, child, Usage::READ);
        }
        ExprId::UNKNOWN
    }

    /// Reads a child that may be missing.
    pub fn visit(&mut self, node: Option<Node<'_>>, usage: Usage, visit: Visit) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| visit(self, node, usage))
    }

    // Uses

    pub fn refer(&mut self, node: Node<'_>, role: Role, expr: ExprId) -> ExprId {
        let name = self.name(node);
        self.refs.push(Ref { at: node.start(), name, role, expr });
        expr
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

    pub fn span(&mut self, node: Node<'_>, role: Role) {
        self.spans.push(Span { at: node.start(), length: node.end() - node.start(), role });
    }

    /// Records a string literal, and gives a value of the built-in type `name`.
    pub fn string(&mut self, node: Node<'_>, name: &'s str) -> ExprId {
        self.span(node, Role::String);
        self.builtin(name, &[])
    }

    // Scopes

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Vec::new());
        let assumed = self.assumption_count();
        let result = read(self);
        self.forget_assumptions(assumed);
        for name in self.scopes.pop().unwrap_or_default() {
            self.bindings[name.index()].pop();
        }
        result
    }

    /// The number of open scopes, to compare with [`Self::binding`].
    pub fn depth(&self) -> usize {
        self.scopes.len()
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
    fn bind_declared(&mut self, name: NameId, mut expr: ExprId, at: u32) -> ExprId {
        let (depth, branch) = (self.scopes.len(), self.conditions.at(at));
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
        expr
    }

    /// The innermost binding of a name, and the depth of its scope.
    pub fn binding(&self, name: NameId) -> Option<(ExprId, usize)> {
        self.bindings[name.index()].last().map(|binding| (binding.expr, binding.depth))
    }

    /// Introduces a local variable or parameter whose value, if known, stays what it is whatever is assigned to it.
    pub fn local(&mut self, node: Node<'_>, kind: Kind, value: ExprId) -> ExprId {
        if value == ExprId::UNKNOWN {
            self.inferred_local(node, kind, value)
        } else {
            self.new_local(node, kind, value)
        }
    }

    /// Introduces a local variable whose value follows [`Self::assign`].
    pub fn inferred_local(&mut self, node: Node<'_>, kind: Kind, value: ExprId) -> ExprId {
        if self.typing != Typing::Static {
            let (variable, nothing) = (Variable::Local(LocalId(self.locals.len() as u32)), self.nothing());
            self.follow(variable, nothing, value);
            self.set_variable(variable, value);
        }
        self.new_local(node, kind, value)
    }

    fn new_local(&mut self, node: Node<'_>, kind: Kind, value: ExprId) -> ExprId {
        let name = self.name(node);
        let expr = self.add(Expr::Local(LocalId(self.locals.len() as u32), value));
        self.locals.push(Local { at: node.start(), name, kind });
        self.bind_declared(name, expr, node.start())
    }

    /// The depth of the innermost function's own scope, or of the file's.
    pub fn function_depth(&self) -> usize {
        self.frames.last().map_or(1, |frame| frame.depth)
    }

    /// Makes the binding that was just made last to the end of the function.
    pub fn hoist_binding(&mut self, name: NameId) {
        if let Some(binding) = self.bindings[name.index()].pop() {
            self.scopes.last_mut().map(Vec::pop);
            self.push_binding(name, Binding { depth: self.function_depth(), ..binding });
        }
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

    // Conditions

    /// Until the current scope ends, `subject` passes `test` or fails it.
    pub fn assume(&mut self, subject: ExprId, test: ExprId, holds: bool) {
        let plain = self.unnarrowed(subject);
        let narrowed = self.derive(self.narrowed(plain), |of| Expr::Narrowed { of, test, holds });
        self.assumptions.push((plain, narrowed));
    }

    /// What was assumed of `target` ends with an assignment to it.
    pub fn unassume(&mut self, target: ExprId) {
        let plain = self.unnarrowed(target);
        self.assumptions
            .iter_mut()
            .filter(|(subject, _)| *subject == plain)
            .for_each(|assumption| assumption.1 = plain);
    }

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

    // Functions

    pub fn in_function(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Reads a function's body, and gives what it was seen to return.
    pub fn function_body(&mut self, expected_result: ExprId, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.frames.push(Frame { expected_result, results: Vec::new(), depth: self.scopes.len() });
        let last = self.deferred(read);
        let mut results = self.frames.pop().unwrap_or_default().results;
        results.extend(Some(last).filter(|last| *last != ExprId::UNKNOWN));
        if self.typing == Typing::Static || results.is_empty() { self.either(results) } else { self.one_of(results) }
    }

    /// Reads the operand of `return`.
    pub fn returned(&mut self, node: Option<Node<'_>>, visit: Visit) -> ExprId {
        let expected = self.frames.last().map_or(ExprId::UNKNOWN, |frame| frame.expected_result);
        let value = self.visit(node, Usage::expecting(expected), visit);
        if let (Some(frame), Some(_)) = (self.frames.last_mut(), node) {
            frame.results.push(value);
        }
        ExprId::UNKNOWN
    }

    /// The parameter `index` of the function type `expected`.
    pub fn parameter_of(&mut self, expected: ExprId, index: usize) -> ExprId {
        self.derive(expected, |of| Expr::Parameter { of, index: index as u32 })
    }

    // Definitions

    /// Defines `name` (none for an anonymous type) as the text of `whole`, whose signature ends at `body`.
    pub fn define(&mut self, whole: Node<'_>, name: Option<Node<'_>>, body: Option<Node<'_>>, kind: Kind) -> DefId {
        if let Some(id) = name.and_then(|name| self.hoisted.remove(&name.start())) {
            return id;
        }
        let id = DefId(self.defs.len() as u32);
        let name_id = name.map_or(NameId::NONE, |name| self.name(name));
        let def = Def {
            flags: Flags::LOCAL.when(self.in_function()),
            parent: self.parent,
            body: body.map_or(whole.end(), Node::start),
            ..Def::new(name_id, kind, whole.start()..whole.end(), name.unwrap_or(whole).start())
        };
        self.def_ids.entry((self.parent, def.name)).or_insert(id);
        self.defs.push(def);
        id
    }

    /// Defines something without parts of its own, such as a field.
    pub fn define_value(&mut self, whole: Node<'_>, name: Node<'_>, kind: Kind, flags: Flags, value: ExprId) -> DefId {
        let id = self.define(whole, Some(name), None, kind);
        self.def(id).flags |= flags;
        self.def(id).value = value;
        id
    }

    pub fn def(&mut self, id: DefId) -> &mut Def {
        &mut self.defs[id.index()]
    }

    /// The first definition of `name` directly in `parent`.
    pub fn defined(&self, parent: Option<DefId>, name: NameId) -> Option<DefId> {
        self.def_ids.get(&(parent, name)).copied()
    }

    /// Makes a definition's name mean it in the current scope.
    pub fn bind_def(&mut self, id: DefId) -> ExprId {
        let expr = self.add(Expr::Def(id));
        self.bind_declared(self.defs[id.index()].name, expr, self.defs[id.index()].at);
        expr
    }

    /// Makes a definition inside a function known there. The resolver finds all others.
    pub fn bind_if_local(&mut self, id: DefId) {
        let in_container = self.parent.is_some_and(|parent| self.defs[parent.index()].kind.is_container());
        if self.in_function() && !in_container {
            self.bind_def(id);
        }
    }

    /// Defines and binds a type parameter, whose bounds the caller may then fill in.
    pub fn type_parameter(&mut self, whole: Node<'_>, name: Node<'_>) -> DefId {
        let id = self.define(whole, Some(name), None, Kind::TypeParameter);
        self.bind_def(id);
        id
    }

    /// Reads the parts of a definition, in a scope of their own.
    pub fn inside<T>(&mut self, id: DefId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.parent.replace(id), self.scope);
        let def = &self.defs[id.index()];
        if def.kind.is_container() {
            self.scope = Some(id);
        }
        let result = self.scoped(read);
        (self.parent, self.scope) = outer;
        result
    }

    /// The innermost definition being read for which `wanted` holds.
    pub fn around(&self, wanted: impl Fn(&Def) -> bool) -> Option<DefId> {
        std::iter::successors(self.parent, |id| self.defs[id.index()].parent).find(|id| wanted(&self.defs[id.index()]))
    }

    /// Binds `alias`, or without one every member of `value`, by the import `statement`.
    pub fn import(&mut self, statement: Node<'_>, alias: NameId, value: ExprId) -> &mut Import {
        let is_local = self.in_function() && alias != NameId::NONE;
        if is_local {
            self.bind_declared(alias, value, statement.start());
        }
        let import = self.add_import(ImportKind::Binding, statement.start()..statement.end(), alias, value);
        import.flags |= Flags::LOCAL.when(is_local);
        import
    }

    /// Records an import, and leaves it to the resolver to find what it binds.
    pub fn add_import(&mut self, kind: ImportKind, statement: Range<u32>, alias: NameId, value: ExprId) -> &mut Import {
        let Range { start, end } = statement;
        let mut import = Import { kind, alias, value, scope: self.scope, flags: Flags::NONE, start, end };
        import.flags |= Flags::STATIC.when(!import.binds_name()); // INTERIM
        self.imports.push_mut(import)
    }
}
