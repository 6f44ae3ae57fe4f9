//! What one use refers to, and how sure that is.

use cx_facts::{Expr, ExprId, LocalId, Ref, Space};
use cx_record::{Confidence, Kind};
use cx_store::{FileId, Index};

use crate::resolver::{Meaning, Module, Resolver, Value, Values};
use crate::{DefRef, symbol};

#[derive(Clone, Debug, PartialEq)]
pub enum Resolution {
    /// Never empty. The best comes first.
    Defs(Vec<DefRef>, Confidence),
    Local(LocalId),
    Module(Module),
    /// Nothing that the workspace defines.
    Outside,
}

pub struct Navigator<'a> {
    pub resolver: Resolver<'a>,
}

impl<'a> Navigator<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { resolver: Resolver::new(index) }
    }

    /// The expression that names something, and the arguments that it is called with.
    fn callee(&self, file: FileId, expr: ExprId) -> (ExprId, Option<&'a [ExprId]>) {
        match self.resolver.expr(file, expr) {
            Expr::Call { callee, args } => (*callee, Some(args)),
            _ => (expr, None),
        }
    }

    /// The expression that a use names, without any call around it.
    pub fn named(&self, file: FileId, used: &Ref) -> &'a Expr {
        self.resolver.expr(file, self.callee(file, used.expr).0)
    }

    /// What an expression means, with a module that is one function or class taken as that.
    pub fn meaning_or_whole(&self, file: FileId, expr: ExprId) -> Meaning<'a> {
        let r = &self.resolver;
        let meaning = r.meaning(file, expr);
        let Meaning::Value(Value::Module(module)) = &meaning else { return meaning };
        r.rules(file).whole(r, module).unwrap_or(meaning)
    }

    pub fn resolve(&self, file: FileId, used: &Ref) -> Resolution {
        let r = &self.resolver;
        let (named, args) = self.callee(file, used.expr);
        if let Expr::Local(id, _) = r.expr(file, named) {
            return Resolution::Local(*id);
        }
        if let Some(compiled) = self.compiled(file, used) {
            return compiled;
        }
        let mut hits = match self.meaning_or_whole(file, named) {
            Meaning::Defs(hits) => hits,
            Meaning::Value(Value::Module(module)) => return Resolution::Module(module),
            Meaning::Value(_) => return Resolution::Outside,
            Meaning::Unknown => return self.guess(file, used, named),
        };
        if let Some(args) = args.filter(|_| r.rules(file).inherits_overloads() && r.def(hits[0].def).kind.is_callable())
        {
            hits = r.choose_overload(file, &hits, args, args.len());
        }
        let mut defs = Vec::new();
        for def in hits.iter().map(|hit| if hits.len() > 1 { symbol::group(r.index, hit.def)[0] } else { hit.def }) {
            if !defs.contains(&def) {
                defs.push(def);
            }
        }
        let is_shared = || {
            let Expr::Member { of, space: Space::Value, .. } = r.expr(file, named) else { return false };
            let has_it =
                |one: &Value<'a>| r.member(r.rules(file), one, r.name_of(defs[0]), Space::Value) != Meaning::Unknown;
            r.rules(file).has_union_types() && r.value(file, *of).alternatives().iter().all(has_it)
        };
        let is_built = |def: &DefRef| r.rules(file).is_built_with(r.index, file, def.file);
        let is_chosen_by_build = || is_built(&defs[0]) && !defs[1..].iter().any(is_built);
        let confidence =
            if defs.len() == 1 || is_shared() || is_chosen_by_build() { Confidence::Exact } else { Confidence::Likely };
        Resolution::Defs(defs, confidence)
    }

    /// Each definition of a resolution with its own confidence: one that only another build would use is `likely`.
    pub fn graded(&self, file: FileId, defs: &[DefRef], confidence: Confidence) -> Vec<(DefRef, Confidence)> {
        let is_built = |def: &DefRef| self.resolver.rules(file).is_built_with(self.resolver.index, file, def.file);
        let has_choice = defs.len() > 1 && defs.iter().any(is_built);
        let grade =
            |def: &DefRef| if has_choice && !is_built(def) { confidence.max(Confidence::Likely) } else { confidence };
        defs.iter().map(|def| (*def, grade(def))).collect()
    }

    /// A compiler's answer, if there is one for this text and it is a definition that cx knows.
    fn compiled(&self, file: FileId, used: &Ref) -> Option<Resolution> {
        let index = self.resolver.index;
        let sites = index.compiled().definitions(file, used.at)?;
        if sites.is_empty() {
            // What is outside the compiler's project may still be in the workspace.
            let is_known = self.meaning_or_whole(file, self.callee(file, used.expr).0).inside().is_some();
            return (!is_known).then_some(Resolution::Outside);
        }
        let mut defs = Vec::new();
        for (file, at) in sites {
            let id = index.outline(file).defs().find(|(_, def)| def.at == at && def.is_symbol())?.0;
            // A call of a class is a use of the class, from which its constructor follows.
            let class =
                index.outline(file).def(id).parent.filter(|_| index.outline(file).def(id).kind == Kind::Constructor);
            let def = symbol::group(index, DefRef { file, id: class.unwrap_or(id) })[0];
            defs.extend((!defs.contains(&def)).then_some(def));
        }
        Some(Resolution::Defs(defs, Confidence::Exact))
    }

    /// The constructors that a call of `class` may run.
    pub fn constructors(&self, file: FileId, used: &Ref, class: DefRef) -> Vec<DefRef> {
        let r = &self.resolver;
        let mut hits = r.constructors(&Value::Object(class, Values::default()));
        if let (_, Some(args)) = self.callee(file, used.expr) {
            hits = r.choose_overload(file, &hits, args, args.len());
        }
        hits.into_iter().map(|hit| hit.def).collect()
    }
}
