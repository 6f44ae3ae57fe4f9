//! What both directions need to follow a function value through variables, fields and parameters.

use cx_facts::{Flags, LocalId};
use cx_language::conventions::keywords::RECEIVERS;
use cx_record::{Kind, Role};
use cx_resolver::uses::{self, Use};
use cx_resolver::{DefRef, Navigator, Resolution, symbol};
use cx_store::{Field, FileId, Index};

use super::edge::Edge;
use super::flow;
use crate::output::hit::Binding;

/// A function value is followed through so many variables, fields and parameters.
pub const MAX_HOPS: usize = 5;

/// The search for the edges of one function.
pub struct Tracer<'a> {
    pub index: &'a Index,
    pub navigator: Navigator<'a>,
    /// What the value has been followed through.
    pub visited: Vec<Binding>,
    pub edges: Vec<Edge>,
}

impl<'a> Tracer<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, navigator: Navigator::new(index), visited: Vec::new(), edges: Vec::new() }
    }

    pub fn function_around(&self, file: FileId, at: u32) -> Option<DefRef> {
        let id = self.index.outline(file).enclosing(at)?;
        Some(symbol::main(self.index, DefRef { file, id }))
    }

    /// The uses of `binding`, without the imports.
    pub fn uses(&self, binding: Binding) -> Vec<Use> {
        let mut found = match binding {
            Binding::Def(def) => uses::find(self.index, &[def], None).into_iter().flat_map(|it| it.uses).collect(),
            Binding::Local(file, id) => uses::of_local(self.index, file, id),
        };
        found.retain(|found| found.role != Role::Import);
        found
    }

    /// What the name at `at` uses or introduces.
    pub fn binding_at(&self, file: FileId, at: u32) -> Option<Binding> {
        let facts = self.index.facts(file);
        for used in facts.refs_at(at).iter().rev() {
            match self.navigator.answer(file, used).resolution {
                Some(Resolution::Defs(defs, _)) => return Some(Binding::Def(defs[0])),
                Some(Resolution::Local(id)) => return Some(Binding::Local(file, id)),
                _ => {}
            }
        }
        let local = facts.local_at(at).map(|id| Binding::Local(file, id));
        local.or_else(|| Some(Binding::Def(DefRef { file, id: facts.def_at(at)? })))
    }

    /// The function that a call of the name at `at` runs.
    pub fn callee_at(&self, file: FileId, at: u32) -> Option<DefRef> {
        let Binding::Def(def) = self.binding_at(file, at)? else { return None };
        if !def.get(self.index).kind.is_type() {
            return Some(def);
        }
        self.navigator.constructors(file, self.index.facts(file).refs_at(at).first()?, def).first().copied()
    }

    /// A function's parameters in order, without its receiver.
    pub fn parameters(&self, function: DefRef) -> Vec<LocalId> {
        let (def, facts) = (function.get(self.index), self.index.facts(function.file));
        let mut parameters = Vec::from_iter((0..).map(LocalId).zip(&facts.body.locals).filter(|(_, local)| {
            let is_in_head = local.kind == Kind::Parameter && (def.at..def.body).contains(&local.at);
            is_in_head && !RECEIVERS.contains(&facts.name(local.name))
        }));
        parameters.sort_by_key(|(_, local)| local.at);
        // The parameters of a callback's type stand inside the list too.
        let depth = |at| flow::nesting(self.index.source(function.file).slice(def.at, at));
        let outermost = parameters.iter().map(|(_, local)| depth(local.at)).min();
        parameters.into_iter().filter(|(_, local)| Some(depth(local.at)) == outermost).map(|(id, _)| id).collect()
    }

    /// The methods with a body that a call of `method` may run in its place.
    pub fn implementations(&self, method: DefRef) -> Vec<DefRef> {
        let (def, resolver) = (method.get(self.index), &self.navigator.resolver);
        let may_be_overridden =
            def.flags.has(Flags::DECLARATION) || !resolver.rules(method.file).profile().has_implicit_interfaces;
        if def.kind != Kind::Method || !may_be_overridden {
            return Vec::new();
        }
        let files = self.index.files_with(Field::Defined, method.name(self.index));
        let mut methods = resolver.overriders_in(method, files.into_iter());
        methods.retain(|method| !method.get(self.index).flags.has(Flags::DECLARATION));
        methods
    }
}
