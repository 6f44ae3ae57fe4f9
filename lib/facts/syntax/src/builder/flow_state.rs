//! What the builder remembers of variables while it follows their assignments.

use std::collections::BTreeMap;

use cx_facts::{DefId, ExprId, LocalId, NameId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Local(LocalId),
    /// One of the module, as the module's own statements see it.
    Global(DefId),
}

/// Counts the events of a file, in the order in which they are read.
pub type Time = u32;

#[derive(Clone, Copy)]
pub struct State {
    pub value: ExprId,
    pub since: Time,
}

/// The history of one variable.
pub struct Track {
    pub state: State,
    pub initial: ExprId,
    pub assignments: Vec<(Time, ExprId)>,
}

/// Code that may run again after what follows it: a loop's body or a function's.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub start: Time,
    pub is_function: bool,
}

/// A read inside the repeat that starts at `start`, of a variable that had `value` before that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blank {
    pub variable: Variable,
    pub value: ExprId,
    pub start: Time,
    pub in_function: bool,
}

#[derive(Default)]
pub struct Flow {
    pub now: Time,
    pub tracks: FxHashMap<Variable, Track>,
    /// Every assignment so far, undone or not.
    pub assignments: Vec<(Variable, ExprId)>,
    /// The state before each change that is still in force.
    pub undo: Vec<(Variable, State)>,
    /// Outermost first.
    pub repeats: Vec<Repeat>,
    /// When each loop ended, by its start.
    pub loop_ends: FxHashMap<Time, Time>,
    pub blanks: FxHashMap<Blank, ExprId>,
    /// What is assigned to fields and to variables of the module, by their parent and name.
    pub shared: BTreeMap<(Option<DefId>, NameId), Vec<ExprId>>,
    /// The fields and variables whose type is written, and so does not follow from that.
    pub declared: FxHashSet<DefId>,
}

impl Flow {
    pub fn set(&mut self, variable: Variable, value: ExprId) {
        let Some(track) = self.tracks.get_mut(&variable) else { return };
        self.now += 1;
        self.undo.push((variable, std::mem::replace(&mut track.state, State { value, since: self.now })));
    }

    /// When the variable got its present value, if it is followed.
    pub fn since(&self, variable: Variable) -> Option<Time> {
        self.tracks.get(&variable).map(|track| track.state.since)
    }

    /// Its present value, as if nothing ran twice.
    pub fn settled_value(&self, variable: Variable) -> ExprId {
        self.tracks.get(&variable).map_or(ExprId::UNKNOWN, |track| track.state.value)
    }

    pub fn forget(&mut self, variable: Variable) {
        self.tracks.remove(&variable);
    }
}

/// Branches of which at most one runs.
pub struct Fork {
    pub first_assignment: usize,
    /// How many of the branches reach their end.
    pub arrivals: usize,
    /// What those branches left in each variable that they changed.
    pub values: BTreeMap<Variable, Vec<ExprId>>,
}

/// The kinds of node by which a grammar shows that a branch does not reach its end.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    pub statements: &'static [&'static str],
    /// These end in a jump if their last child does.
    pub blocks: &'static [&'static str],
}

impl Jumps {
    pub fn end(self, node: Node<'_>) -> bool {
        self.statements.contains(&node.kind())
            || self.blocks.contains(&node.kind()) && node.children().last().is_some_and(|last| self.end(last))
    }
}
