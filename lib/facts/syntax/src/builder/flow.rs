//! What a variable holds at each place, in the languages where that depends on what was assigned to it.
//!
//! The text is read once, from the top. A branch's assignments are undone at its end, and joined with those of the
//! other branches. A read inside a loop or a closure gets a blank, which is filled in once the later assignments
//! are known.

use std::collections::BTreeMap;
use std::ops::Range;

use cx_facts::{DefId, Expr, ExprId, NameId};
use cx_language::Typing;
use cx_record::Kind;

use super::Builder;
use super::flow_state::{Blank, Fork, Repeat, State, Time, Track, Variable};
use crate::tree::Node;

impl Builder<'_> {
    /// Starts to follow a variable, which until here held `before`.
    pub fn follow(&mut self, variable: Variable, before: ExprId, initial: ExprId) {
        let function = self.flow.repeats.iter().rfind(|repeat| repeat.is_function);
        let since = function.filter(|_| matches!(variable, Variable::Local(_))).map_or(0, |repeat| repeat.start);
        let state = State { value: before, since };
        self.flow.tracks.entry(variable).or_insert(Track { state, initial, assignments: Vec::new() });
    }

    /// Gives a variable that is followed another value from here on.
    pub fn set_variable(&mut self, variable: Variable, value: ExprId) {
        let Some(initial) = self.flow.tracks.get(&variable).map(|track| track.initial) else { return };
        let value = self.assigned_value(value, initial);
        self.flow.set(variable, value);
        self.flow.assignments.push((variable, value));
        if let Some(track) = self.flow.tracks.get_mut(&variable) {
            track.assignments.push((self.flow.now, value));
        }
    }

    /// What a variable holds once `value` is assigned to it, if its first value was `initial`.
    fn assigned_value(&mut self, value: ExprId, initial: ExprId) -> ExprId {
        let says_nothing = |id: ExprId| matches!(self.expr(id), Expr::Unknown | Expr::Nothing);
        if self.typing != Typing::Inferred || value == initial || says_nothing(initial) {
            value
        } else if says_nothing(value) {
            initial
        } else {
            self.add(Expr::Otherwise { of: value, fallback: initial })
        }
    }

    /// What a variable holds here, if it is followed.
    pub fn value_here(&mut self, variable: Variable) -> Option<ExprId> {
        let State { value, since } = self.flow.tracks.get(&variable)?.state;
        let entered = &self.flow.repeats[self.flow.repeats.partition_point(|repeat| repeat.start <= since)..];
        let Some(outermost) = entered.first() else { return Some(value) };
        let in_function = entered.iter().any(|repeat| repeat.is_function);
        let blank = Blank { variable, value, start: outermost.start, in_function };
        Some(*self.flow.blanks.entry(blank).or_insert_with(|| {
            self.exprs.push(Expr::Either([].into()));
            ExprId(self.exprs.len() as u32 - 1)
        }))
    }

    /// Notes a value of the field or module variable `name`, which may be defined later in the text.
    pub fn learn(&mut self, parent: Option<DefId>, name: NameId, value: ExprId) {
        self.flow.shared.entry((parent, name)).or_default().push(value);
    }

    pub fn fork(&self) -> Fork {
        Fork { first_assignment: self.flow.assignments.len(), arrivals: 0, values: BTreeMap::new() }
    }

    /// Reads something and undoes its assignments. Gives what it left in each variable that it changed.
    fn undoing<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, BTreeMap<Variable, ExprId>) {
        let mark = self.flow.undo.len();
        let result = read(self);
        let mut left = BTreeMap::new();
        for (variable, before) in self.flow.undo.drain(mark..).rev() {
            if let Some(track) = self.flow.tracks.get_mut(&variable) {
                left.entry(variable).or_insert(std::mem::replace(&mut track.state, before).value);
            }
        }
        (result, left)
    }

    /// Reads `node` as one branch of a fork. A missing one stands for the way past all others.
    pub fn branch<T>(&mut self, fork: &mut Fork, node: Option<Node<'_>>, read: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(node) = node {
            self.conditions.mark(node.range());
        }
        let (result, left) = self.undoing(read);
        if !node.is_some_and(|node| self.jumps.end(node)) {
            fork.arrivals += 1;
            for (variable, value) in left {
                fork.values.entry(variable).or_default().push(value);
            }
        }
        result
    }

    pub fn join(&mut self, fork: Fork) {
        for (variable, values) in fork.values {
            let before = if values.len() < fork.arrivals { self.value_here(variable) } else { None };
            let value = self.one_of(before.into_iter().chain(values));
            self.flow.set(variable, value);
        }
    }

    /// Reads branches of which one runs, or unless `is_exhaustive` none, and gives their values.
    pub fn alternatives<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>, is_exhaustive: bool) -> Vec<ExprId> {
        let mut fork = self.fork();
        let mut values = Vec::new();
        for node in nodes {
            values.push(self.branch(&mut fork, Some(node), |b| b.read(node)));
        }
        fork.arrivals += usize::from(!is_exhaustive);
        self.join(fork);
        values
    }

    /// Reads `try` with its handlers, each of which may start after any assignment in the body.
    /// Gives the values of the body and of the handlers.
    pub fn attempt<'t>(&mut self, body: &[Node<'t>], handlers: impl Iterator<Item = Node<'t>>) -> Vec<ExprId> {
        let mut fork = self.fork();
        if let (Some(first), Some(last)) = (body.first(), body.last()) {
            self.conditions.mark(first.start()..last.end());
        }
        let (mut in_order, left) = self.undoing(|b| Vec::from_iter(body.iter().map(|part| b.read(*part))));
        if !body.last().is_some_and(|last| self.jumps.end(*last)) {
            fork.arrivals = 1;
            fork.values = left.into_iter().map(|(variable, value)| (variable, vec![value])).collect();
        }
        let in_body = fork.first_assignment..self.flow.assignments.len();
        let mut values = Vec::from_iter(in_order.pop());
        for handler in handlers {
            values.push(self.branch(&mut fork, Some(handler), |b| {
                b.add_possible(in_body.clone(), |_| true);
                b.read(handler)
            }));
        }
        self.join(fork);
        values
    }

    /// From here on, the variables may also hold what a stretch of the assignments gave them.
    fn add_possible(&mut self, assignments: Range<usize>, is_wanted: impl Fn(Variable) -> bool) {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for &(variable, value) in &self.flow.assignments[assignments] {
            if is_wanted(variable) {
                values.entry(variable).or_default().push(value);
            }
        }
        for (variable, values) in values {
            let before = self.value_here(variable);
            let value = self.one_of(before.into_iter().chain(values));
            self.flow.set(variable, value);
        }
    }

    /// Reads code that may not run, or may stop anywhere.
    pub fn perhaps<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.flow.assignments.len();
        let (result, _) = self.undoing(read);
        self.add_possible(first..self.flow.assignments.len(), |_| true);
        result
    }

    /// Reads code that runs any number of times.
    pub fn repeatedly<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.perhaps(|b| b.in_repeat(false, read))
    }

    /// Reads a function's body, which may run at any time from here on.
    pub(super) fn deferred<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.flow.assignments.len();
        let outer_locals = self.locals.len();
        let (result, _) = self.undoing(|b| b.in_repeat(true, read));
        let is_outer = |variable| !matches!(variable, Variable::Local(id) if id.index() >= outer_locals);
        self.add_possible(first..self.flow.assignments.len(), is_outer);
        result
    }

    fn in_repeat<T>(&mut self, is_function: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        self.flow.now += 1;
        let start = self.flow.now;
        self.flow.repeats.push(Repeat { start, is_function });
        let result = read(self);
        self.flow.repeats.pop();
        if !is_function {
            self.flow.loop_ends.insert(start, self.flow.now);
        }
        result
    }

    /// Fills in the blanks, and gives each field and variable of the module all that is assigned to it.
    pub(super) fn finish_flow(&mut self) {
        let flow = std::mem::take(&mut self.flow);
        let mut blanks = Vec::from_iter(flow.blanks);
        blanks.sort_by_key(|(_, id)| *id);
        for (blank, id) in blanks {
            let end = flow.loop_ends.get(&blank.start).filter(|_| !blank.in_function).map_or(Time::MAX, |end| *end);
            let all = flow.tracks.get(&blank.variable).map_or(&[][..], |track| &track.assignments);
            let later = &all[all.partition_point(|(time, _)| *time < blank.start)..];
            let later = later.iter().take_while(|(time, _)| *time <= end).map(|(_, value)| *value);
            let value = self.one_of(std::iter::once(blank.value).chain(later));
            self.exprs[id.index()] = match self.expr(value) {
                Expr::Either(parts) if parts.is_empty() => Expr::Either([value].into()),
                filled => filled.clone(),
            };
        }
        for ((parent, name), values) in flow.shared {
            let Some(id) = self.defined(parent, name).filter(|id| !flow.declared.contains(id)) else { continue };
            let (kind, initial) = (self.def(id).kind, self.def(id).value);
            if !kind.is_callable() && !kind.is_container() && kind != Kind::TypeParameter {
                let values: Vec<_> = values.into_iter().map(|value| self.assigned_value(value, initial)).collect();
                self.def(id).value = self.one_of(std::iter::once(initial).chain(values));
            }
        }
    }
}
