//! Keeps resolution finite, whatever the code says: `x = x`, `class A(A)`, two modules that export each other.
//!
//! There are three limits. A question that is asked while it is being answered is a cycle. Every recursive function
//! counts its depth and steps. And every look-up checks the stack itself, so a recursion that forgets to count ends too.

use std::cell::{Cell, RefCell};

use cx_facts::{ExprId, Space};
use cx_store::FileId;
use rustc_hash::FxHashMap;

use super::doubt::Doubt;
use super::value::{Meaning, Module};
use crate::DefRef;

/// Past these limits a question goes unanswered, which lowers its confidence.
const MAX_DEPTH: usize = 240;
const MAX_STEPS: u32 = 40_000;

/// Enough to return in order, and to drop or compare a value on the way.
const STACK_RESERVE_BYTES: usize = 256 << 10;

/// A question whose answer is remembered.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Question<'a> {
    Expr(FileId, ExprId),
    Declared(DefRef),
    InModule(Module, &'a str, Space),
    Module(usize, &'a str, &'a str),
    Ancestors(DefRef),
    About(FileId, &'static str),
    AboutDef(DefRef, &'static str),
}

enum Answer<'a> {
    /// Being worked out, at this depth.
    Pending(usize),
    /// Cut short by a question that is still pending.
    Provisional(Meaning<'a>, Doubt),
    Done(Meaning<'a>, Doubt),
}

#[derive(Default)]
pub struct Limits<'a> {
    answers: RefCell<FxHashMap<Question<'a>, Answer<'a>>>,
    /// The provisional answers in their order, each with the shallowest pending question that any up to it ran into.
    provisional: RefCell<Vec<(Question<'a>, usize)>>,
    /// The doubts of the current work.
    pub doubt: Cell<Doubt>,
    depth: Cell<usize>,
    /// The steps taken since the outermost question was asked.
    steps: Cell<u32>,
    /// The shallowest pending question that the current work has run into.
    cycle_depth: Cell<Option<usize>>,
    /// This is never reset, since the recursion that ran out of stack would only start again.
    is_out_of_stack: Cell<bool>,
}

impl<'a> Limits<'a> {
    /// Whether facts may still be followed. No cycle can go round without following one.
    pub fn has_stack(&self) -> bool {
        if stacker::remaining_stack().is_some_and(|bytes| bytes < STACK_RESERVE_BYTES) {
            self.is_out_of_stack.set(true);
        }
        !self.is_out_of_stack.get()
    }

    /// Does `work` one level deeper. Past a limit it gives the default, which stands for "unknown".
    pub fn nested<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get().saturating_add(1) });
        if depth > MAX_DEPTH || self.steps.get() > MAX_STEPS || !self.has_stack() {
            self.cycle_depth.set(Some(0));
            self.add_doubt(Doubt::OPEN);
            return T::default();
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        if depth == 0 {
            self.forget_provisional(0);
        }
        result
    }

    /// An answer that a cycle or a limit cut short is kept only until that cycle is through. Asked afresh it may come
    /// out better, but to ask afresh inside the cycle would try every path round it.
    pub fn remember(&self, question: Question<'a>, work: impl FnOnce() -> Meaning<'a>) -> Meaning<'a> {
        match self.answers.borrow().get(&question) {
            Some(Answer::Done(meaning, doubt)) => {
                self.add_doubt(*doubt);
                return meaning.clone();
            }
            Some(Answer::Pending(depth)) => {
                self.note_cycle(Some(*depth));
                return Meaning::Unknown;
            }
            Some(Answer::Provisional(meaning, doubt)) => {
                self.add_doubt(*doubt);
                self.note_cycle(self.provisional_depth());
                return meaning.clone();
            }
            None => {}
        }
        let depth = self.depth.get();
        let earlier_provisional = self.provisional.borrow().len();
        self.answers.borrow_mut().insert(question.clone(), Answer::Pending(depth));
        let outer_cycle = self.cycle_depth.take();
        let outer_doubt = self.doubt.take();
        let meaning = self.nested(work).within_size();
        let doubt = self.doubt.replace(self.doubt.get() | outer_doubt);
        if let Some(cycle) = self.cycle_depth.get().filter(|cycle| *cycle < depth) {
            let shallowest = self.provisional_depth().map_or(cycle, |other| other.min(cycle));
            self.provisional.borrow_mut().push((question.clone(), shallowest));
            self.answers.borrow_mut().insert(question, Answer::Provisional(meaning.clone(), doubt));
            self.note_cycle(outer_cycle);
        } else {
            self.forget_provisional(earlier_provisional);
            self.answers.borrow_mut().insert(question, Answer::Done(meaning.clone(), doubt));
            self.cycle_depth.set(outer_cycle);
        }
        meaning
    }

    fn provisional_depth(&self) -> Option<usize> {
        self.provisional.borrow().last().map(|(_, depth)| *depth)
    }

    fn forget_provisional(&self, kept: usize) {
        for (question, _) in self.provisional.borrow_mut().drain(kept..) {
            self.answers.borrow_mut().remove(&question);
        }
    }

    pub fn add_doubt(&self, doubt: Doubt) {
        self.doubt.set(self.doubt.get() | doubt);
    }

    /// The result of `work`, and whether that ran into a pending question.
    pub fn watching_cycles<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let outer_cycle = self.cycle_depth.take();
        let result = work();
        let is_cyclic = self.cycle_depth.get().is_some();
        self.note_cycle(outer_cycle);
        (result, is_cyclic)
    }

    fn note_cycle(&self, depth: Option<usize>) {
        self.cycle_depth.set(self.cycle_depth.get().into_iter().chain(depth).min());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recursion_that_does_not_count_ends_with_the_stack() {
        fn descend(limits: &Limits<'_>) -> u64 {
            if limits.has_stack() { std::hint::black_box(descend(limits)) + descend(limits) + 1 } else { 0 }
        }
        let limits = Limits::default();
        assert!(descend(&limits) > 0);
        assert!(!limits.has_stack());
    }

    #[test]
    fn a_branching_recursion_ends_with_its_steps_and_spares_the_next_question() {
        fn branch(limits: &Limits<'_>) -> u32 {
            limits.nested(|| branch(limits) + branch(limits) + 1)
        }
        let limits = Limits::default();
        assert!((1..=MAX_STEPS).contains(&branch(&limits)));
        assert_eq!(limits.nested(|| 7), 7);
    }
}
