//! One step along a call path.

use cx_facts::{Flags, LocalId};
use cx_record::{Confidence, Kind, Relation, Role};
use cx_store::{FileId, Index};

use super::flow::{self, Destination};
use cx_resolver::resolution::{Navigator, Resolution};
use cx_resolver::uses::{self, Use};
use cx_resolver::{DefRef, area_at, symbol};

/// How many variables, fields and parameters a function value is followed through.
const MAX_HOPS: usize = 5;
/// A call through an interface with more implementations than this says nothing of which one runs.
const MAX_IMPLEMENTATIONS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Up,
    Down,
}

#[derive(Clone, Debug)]
pub struct Edge {
    /// The caller going up, the callee going down. `None` where the path ends.
    pub other: Option<DefRef>,
    pub file: FileId,
    pub at: u32,
    pub role: Role,
    pub confidence: Confidence,
    pub relation: Relation,
    pub why: String,
}

/// Something that can hold a function, or be one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Holder {
    Def(DefRef),
    Local(FileId, LocalId),
}

struct Tracer<'a> {
    index: &'a Index,
    navigator: Navigator<'a>,
    visited: Vec<Holder>,
    edges: Vec<Edge>,
}

pub fn of(index: &Index, def: DefRef, direction: Direction) -> Vec<Edge> {
    let mut tracer = Tracer { index, navigator: Navigator::new(index), visited: Vec::new(), edges: Vec::new() };
    match direction {
        Direction::Up => {
            tracer.calls_of(Holder::Def(def), def.get(index).kind.is_callable(), 0);
            tracer.edges.sort_by_key(|edge| {
                (area_at(index, edge.file, index.outline(edge.file).enclosing(edge.at)), edge.file, edge.at)
            });
            tracer.edges.dedup_by_key(|edge| (edge.file, edge.at));
        }
        Direction::Down => {
            tracer.calls_in(def);
            let mut seen = rustc_hash::FxHashSet::default();
            tracer.edges.retain(|edge| edge.other.is_none_or(|other| seen.insert(other)));
        }
    }
    tracer.edges
}

impl Tracer<'_> {
    fn function_around(&self, file: FileId, at: u32) -> Option<DefRef> {
        let id = self.index.outline(file).enclosing(at)?;
        Some(symbol::main(self.index, DefRef { file, id }))
    }

    fn name(&self, holder: Holder) -> String {
        match holder {
            Holder::Def(def) => self.index.outline(def.file).qualified(def.id).join("."),
            Holder::Local(file, id) => {
                self.index.facts(file).name(self.index.body(file).locals[id.index()].name).to_owned()
            }
        }
    }

    fn uses(&self, holder: Holder) -> Vec<Use> {
        let mut found = match holder {
            Holder::Def(def) => uses::find(self.index, &[def], None).into_iter().flat_map(|found| found.uses).collect(),
            Holder::Local(file, id) => uses::of_local(self.index, file, id),
        };
        found.retain(|found| found.role != Role::Import);
        found
    }

    /// What the name at `at` is, where it is introduced or used.
    fn holder_at(&self, file: FileId, at: u32) -> Option<Holder> {
        let facts = self.index.facts(file);
        let used =
            facts.refs_at(at).iter().rev().find_map(|used| match self.navigator.answer(file, used).resolution? {
                Resolution::Defs(defs, _) => Some(Holder::Def(defs[0])),
                Resolution::Local(id) => Some(Holder::Local(file, id)),
                _ => None,
            });
        used.or_else(|| facts.local_at(at).map(|id| Holder::Local(file, id)))
            .or_else(|| facts.def_at(at).map(|id| Holder::Def(DefRef { file, id })))
    }

    /// A function's parameters, without its receiver.
    fn parameters(&self, function: DefRef) -> Vec<LocalId> {
        let (found, facts) = (function.get(self.index), self.index.facts(function.file));
        let own = (0..)
            .zip(&facts.body.locals)
            .filter(|(_, local)| local.kind == Kind::Parameter && (found.at..found.body).contains(&local.at));
        let own = own.filter(|(_, local)| !matches!(facts.name(local.name), "self" | "cls"));
        // The parameters of a callback's type stand inside the list too.
        let source = self.index.source(function.file);
        let depths: Vec<_> =
            own.map(|(id, local)| (LocalId(id), flow::nesting(source.slice(found.at, local.at)))).collect();
        let outermost = depths.iter().map(|(_, depth)| *depth).min();
        let mut own: Vec<_> =
            depths.into_iter().filter(|(_, depth)| Some(*depth) == outermost).map(|(id, _)| id).collect();
        own.sort_by_key(|id| facts.body.locals[id.index()].at);
        own
    }

    /// The function that a call of the name at `at` runs.
    fn callee_at(&self, file: FileId, at: u32) -> Option<DefRef> {
        let Holder::Def(def) = self.holder_at(file, at)? else { return None };
        let constructor =
            || self.navigator.constructors(file, self.index.facts(file).refs_at(at).first()?, def).first().copied();
        if def.get(self.index).kind.is_type() { constructor() } else { Some(def) }
    }

    /// Adds the calls of a function, or of what holds it after `hops` moves.
    fn calls_of(&mut self, holder: Holder, is_function: bool, hops: usize) {
        self.visited.push(holder);
        for found in self.uses(holder) {
            let (file, at, role) = (found.file, found.at, found.role);
            let edge = Edge {
                other: self.function_around(file, at),
                file,
                at,
                role,
                confidence: found.confidence,
                relation: Relation::Call,
                why: String::new(),
            };
            let edge = match (role, found.through) {
                (Role::Call, _) if hops > 0 => {
                    Edge { confidence: Confidence::Likely, why: format!("through {}", self.name(holder)), ..edge }
                }
                (Role::Call, Some(general)) => {
                    Edge { why: format!("through {}", self.name(Holder::Def(general))), ..edge }
                }
                (Role::Call, None) => edge,
                _ if !is_function => Edge { relation: Relation::Use, ..edge },
                (Role::Reference, _) => match self.follow_value(edge, hops) {
                    Some(edge) => edge,
                    None => continue,
                },
                _ => continue,
            };
            self.edges.push(edge);
        }
    }

    /// Follows a function that is used as a value. Gives the edge that tells of it, unless that is of no interest.
    fn follow_value(&mut self, edge: Edge, hops: usize) -> Option<Edge> {
        let destination = flow::destination(self.index.facts(edge.file), self.index.source(edge.file), edge.at);
        let (relation, why, holders) = match destination {
            Destination::Argument { callee, position } => {
                let callee = callee.and_then(|at| self.callee_at(edge.file, at));
                let bodies =
                    callee.into_iter().flat_map(|callee| [vec![callee], self.implementations(callee)].concat());
                let parameter =
                    |body: DefRef| self.parameters(body).get(position).map(|&id| Holder::Local(body.file, id));
                (Relation::Passed, "passed as a value here", bodies.filter_map(parameter).collect())
            }
            Destination::Stored(at) => {
                (Relation::Stored, "kept as a value here", Vec::from_iter(self.holder_at(edge.file, at)))
            }
            Destination::Channel => (Relation::Sent, "sent on this channel", Vec::new()),
            Destination::Returned => (Relation::Returned, "returned as a value here", Vec::new()),
            Destination::Other if hops > 0 => return None,
            Destination::Other => (Relation::Passed, "used as a value here", Vec::new()),
        };
        let known = self.edges.len();
        for holder in holders {
            if hops < MAX_HOPS && !self.visited.contains(&holder) {
                self.calls_of(holder, true, hops + 1);
            }
        }
        // Whoever hands a function to code that cannot be seen is the nearest thing to its caller.
        let is_traced = self.edges.len() > known;
        let other = edge.other.filter(|_| !is_traced && relation == Relation::Passed);
        (hops == 0 || !is_traced).then(|| Edge {
            other,
            relation,
            why: why.to_owned(),
            confidence: Confidence::Likely,
            ..edge
        })
    }

    fn implementations(&self, method: DefRef) -> Vec<DefRef> {
        let (found, resolver) = (method.get(self.index), &self.navigator.resolver);
        let may_have = found.kind == Kind::Method
            && (found.flags.has(Flags::DECLARATION) || !resolver.rules(method.file).has_implicit_interfaces());
        let files = if may_have {
            self.index.files_with(cx_store::Field::Defined, method.name(self.index))
        } else {
            Vec::new()
        };
        let mut methods = resolver.overriders_in(method, files.into_iter());
        methods.retain(|method| !method.get(self.index).flags.has(Flags::DECLARATION));
        methods
    }

    fn calls_in(&mut self, def: DefRef) {
        let (index, file, found) = (self.index, def.file, def.get(self.index));
        let inside = index.body(file).refs_within(found.at..found.end).iter();
        for used in inside.filter(|used| matches!(used.role, Role::Call | Role::Reference)) {
            let (is_call, why) = (used.role == Role::Call, String::new());
            let edge = Edge {
                other: None,
                file,
                at: used.at,
                role: used.role,
                confidence: Confidence::Likely,
                relation: Relation::Call,
                why,
            };
            match self.navigator.answer(file, used).resolution {
                Some(Resolution::Defs(defs, confidence)) => match defs[0].get(index).kind {
                    kind if is_call && (kind.is_callable() || kind == Kind::Macro || kind.is_type()) => {
                        self.callee_at(file, used.at)
                            .into_iter()
                            .for_each(|callee| self.add_callee(callee, Edge { confidence, ..edge.clone() }));
                    }
                    kind if kind.is_callable() && !defs[0].get(index).flags.has(Flags::PROPERTY) => {
                        self.add_callee(
                            defs[0],
                            Edge { relation: Relation::Passed, why: "passed as a value".to_owned(), ..edge },
                        );
                    }
                    _ if is_call => self.add_held(Holder::Def(defs[0]), edge),
                    _ => {}
                },
                None if is_call => {
                    self.edges.push(Edge { confidence: Confidence::Name, why: "not resolved".to_owned(), ..edge })
                }
                Some(Resolution::Local(id))
                    if is_call && index.body(file).locals[id.index()].kind == Kind::Parameter =>
                {
                    self.edges.push(Edge {
                        relation: Relation::Passed,
                        why: "whatever the caller passes".to_owned(),
                        ..edge
                    });
                }
                _ => {}
            }
        }
    }

    fn add_callee(&mut self, callee: DefRef, edge: Edge) {
        let implementations = self.implementations(callee);
        let why = match implementations.len() {
            count if count > MAX_IMPLEMENTATIONS => {
                format!("has {count} implementations; see cx-refs --implementations")
            }
            _ => edge.why.clone(),
        };
        self.edges.push(Edge { other: Some(symbol::main(self.index, callee)), why, ..edge.clone() });
        let why = format!("through {}", self.name(Holder::Def(callee)));
        let indirect = |method: &DefRef| Edge {
            other: Some(*method),
            confidence: Confidence::Likely,
            why: why.clone(),
            ..edge.clone()
        };
        self.edges
            .extend(implementations.iter().filter(|_| implementations.len() <= MAX_IMPLEMENTATIONS).map(indirect));
    }

    /// Adds the functions that a field or variable is given anywhere.
    fn add_held(&mut self, holder: Holder, edge: Edge) {
        let mut functions = Vec::new();
        self.visited.clear();
        self.functions_in(holder, 0, &mut functions);
        let name = self.name(holder);
        if functions.is_empty() {
            self.edges.push(Edge { relation: Relation::Stored, why: format!("whatever {name} holds"), ..edge.clone() });
        }
        functions
            .into_iter()
            .for_each(|function| self.add_callee(function, Edge { why: format!("through {name}"), ..edge.clone() }));
    }

    fn functions_in(&mut self, holder: Holder, hops: usize, functions: &mut Vec<DefRef>) {
        if hops > MAX_HOPS || self.visited.contains(&holder) {
            return;
        }
        self.visited.push(holder);
        let index = self.index;
        let (file, at, kind) = match holder {
            Holder::Def(def) if def.get(index).kind.is_callable() => return functions.push(def),
            Holder::Def(def) => (def.file, def.get(index).at, def.get(index).kind),
            Holder::Local(file, id) => {
                (file, index.body(file).locals[id.index()].at, index.body(file).locals[id.index()].kind)
            }
        };
        let writes =
            self.uses(holder).into_iter().filter(|found| found.role == Role::Write).map(|found| (found.file, found.at));
        let assigned = |(file, at)| Some((file, flow::assigned(index.source(file), at)?));
        let mut sources: Vec<_> = writes
            .chain((kind != Kind::Parameter && kind != Kind::Field).then_some((file, at)))
            .filter_map(assigned)
            .collect();
        if let (Holder::Local(_, id), Some(function)) = (holder, self.function_around(file, at)) {
            let position = self.parameters(function).iter().position(|parameter| *parameter == id);
            let calls = position
                .map(|_| self.uses(Holder::Def(function)))
                .unwrap_or_default()
                .into_iter()
                .filter(|found| found.role == Role::Call);
            sources.extend(calls.filter_map(|call| {
                Some((call.file, flow::argument(index.facts(call.file), index.source(call.file), call.at, position?)?))
            }));
        }
        for source in sources.into_iter().filter_map(|(file, at)| self.holder_at(file, at)).collect::<Vec<_>>() {
            self.functions_in(source, hops + 1, functions);
        }
    }
}
