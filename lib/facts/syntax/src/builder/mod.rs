//! What every language's extractor writes into. The methods of [`Builder`] are in the files beside this one.

mod definitions;
mod exprs;
mod finish;
mod flow;
mod flow_state;
mod frameworks;
mod renumbering;
mod scopes;
mod usage;
mod uses;

use std::ops::Range;

use bumpalo::Bump;
use cx_facts::routing::Routing;
use cx_facts::{Build, Def, DefId, Expr, ExprId, Import, Label, Local, NameId, Ref, Registration, Respelling, Span};
use cx_language::Typing;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conditions::{Branch, Conditions};
use crate::tree::Node;
use flow_state::{Flow, Time};
pub use flow_state::{Jumps, Variable};
pub use usage::Usage;

/// Reads one node of a language, records the uses in it, and gives its value.
pub type Visit = fn(&mut Builder<'_>, Node<'_>, Usage) -> ExprId;

/// Takes each name in a pattern, with its part of the value.
pub type Bind<'f> = &'f mut dyn FnMut(&mut Builder<'_>, Node<'_>, ExprId);

#[derive(Default)]
pub struct Builder<'s> {
    pub source: &'s str,
    /// The path of the file in its root.
    pub path: &'s str,
    /// Holds the names that are not in the text.
    pub arena: Option<&'s Bump>,
    pub comments: Vec<Range<u32>>,

    // What the language says of itself.
    pub visitor: Option<Visit>,
    pub typing: Typing,
    pub jumps: Jumps,

    // The facts so far.
    pub names: Vec<&'s str>,
    exprs: Vec<Expr>,
    pub defs: Vec<Def>,
    pub labels: Vec<Label>,
    pub imports: Vec<Import>,
    pub refs: Vec<Ref>,
    pub locals: Vec<Local>,
    pub spans: Vec<Span>,
    pub package: NameId,
    pub registrations: Vec<Registration>,
    pub respellings: Vec<Respelling>,
    pub routing: Routing,
    pub build: Option<Box<Build>>,
    pub conditions: Conditions,
    /// The members that an assignment has defined apart from their type, by the names of that and of them.
    pub assigned_members: FxHashSet<(NameId, NameId)>,
    name_ids: FxHashMap<&'s str, NameId>,
    expr_ids: FxHashMap<Expr, ExprId>,
    def_ids: FxHashMap<(Option<DefId>, NameId), DefId>,

    // What holds at the place that is being read.
    /// The definition that new ones go into.
    pub parent: Option<DefId>,
    /// The container from which names that are not local are looked up.
    pub scope: Option<DefId>,
    /// Definitions made ahead of their place in the text, by the offset of their name, or without one of their start.
    pub hoisted: FxHashMap<u32, DefId>,
    /// How many macro calls are being read, one inside another.
    pub macro_depth: usize,
    pub flow: Flow,
    /// The bindings of each name, innermost last.
    bindings: Vec<Vec<Binding>>,
    /// The names bound in each open scope.
    scopes: Vec<Vec<NameId>>,
    frames: Vec<Frame>,
    /// Each expression that a surrounding condition tests, with its narrowed form, innermost last.
    assumptions: Vec<(ExprId, ExprId)>,
}

/// What a name means in a local scope.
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

    /// Makes a text last as long as the source. Only the extractors of code have the room for that.
    pub fn keep(&self, text: &str) -> &'s str {
        self.arena.map_or("", |arena| arena.alloc_str(text))
    }

    /// Where a part of the source stands in it.
    pub fn range_of(&self, part: &str) -> Range<u32> {
        let start = part.as_ptr().addr().saturating_sub(self.source.as_ptr().addr()) as u32;
        start..start + part.len() as u32
    }

    pub fn name(&mut self, node: Node<'_>) -> NameId {
        self.intern(self.text(node))
    }
}
