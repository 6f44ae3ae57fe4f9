//! Evaluates the stored expressions against the stored definitions.
//!
//! There is one evaluator for all languages. What differs between them, it asks of their [`Rules`].

mod bounds;
mod calls;
mod doubt;
mod library;
mod members;
mod misfits;
mod overloads;
mod signatures;
mod value;

use std::cell::RefCell;
use std::rc::Rc;

use cx_facts::{Build, Def, DefId, Expr, ExprId, Flags, Import, NameId, Outline, Space, keys};
use cx_record::Kind;
use cx_store::{Field, FileId, Index};
use rustc_hash::FxHashMap;

use crate::DefRef;
use crate::rules::{self, Rules};
use bounds::{Bounds, Question};
pub use doubt::Doubt;
pub use library::Library;
pub use members::Operator;
pub use overloads::is_same_list;
pub use signatures::TypeKey;
pub use value::{Bindings, Hit, Meaning, Module, Param, Value, Values};

/// Holds what one thread has worked out so far.
pub struct Resolver<'a> {
    pub index: &'a Index,
    pub includes: rules::Includes<'a>,
    namesakes: RefCell<FxHashMap<&'a str, Rc<[DefRef]>>>,
    files_by_key: RefCell<FxHashMap<String, Rc<[FileId]>>>,
    pub kin: crate::hierarchy::Kin<'a>,
    /// Whether a module that is not found is looked for by the end of its path. No answer is then exact.
    pub guesses_modules: bool,
    signatures: signatures::Indexes<'a>,
    unfinished: RefCell<FxHashMap<(FileId, ExprId), Value<'a>>>,
    bounds: Bounds<'a>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index) -> Self {
        let (includes, namesakes, files_by_key, kin, signatures, unfinished, bounds) = Default::default();
        Self { index, includes, namesakes, files_by_key, kin, guesses_modules: false, signatures, unfinished, bounds }
    }

    /// For any function that may come to call itself. Past the limits of depth and steps it gives the default.
    pub fn nested<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        self.bounds.nested(work)
    }

    /// Remembers something that a language's rules work out about a file.
    pub fn remember_about(&self, file: FileId, topic: &'static str, work: impl FnOnce() -> Meaning<'a>) -> Meaning<'a> {
        self.bounds.remember(Question::About(file, topic), work)
    }

    /// Likewise about a definition.
    pub fn remember_about_def(
        &self,
        def: DefRef,
        topic: &'static str,
        work: impl FnOnce() -> Meaning<'a>,
    ) -> Meaning<'a> {
        self.bounds.remember(Question::AboutDef(def, topic), work)
    }

    /// The definitions called `name`, in any file and language.
    pub fn namesakes(&self, name: &'a str) -> Rc<[DefRef]> {
        let files = || self.index.files_with(Field::Defined, name).into_iter();
        let find = || files().flat_map(|file| DefRef::named(self.index, file, name)).collect();
        self.namesakes.borrow_mut().entry(name).or_insert_with(find).clone()
    }

    pub fn rules(&self, file: FileId) -> &'static dyn Rules {
        rules::of(self.index.info(file).lang)
    }

    pub fn outline(&self, file: FileId) -> &'a Outline {
        self.index.outline(file)
    }

    /// What a build file says. Most other files say nothing.
    pub fn build(&self, file: FileId) -> Option<&'a Build> {
        self.outline(file).build.as_deref()
    }

    pub fn def(&self, def: DefRef) -> &'a Def {
        self.outline(def.file).def(def.id)
    }

    pub fn name_of(&self, def: DefRef) -> &'a str {
        self.outline(def.file).name(self.def(def).name)
    }

    pub fn parent(&self, def: DefRef) -> Option<DefRef> {
        self.def(def).parent.map(|id| DefRef { id, ..def })
    }

    pub fn expr(&self, file: FileId, id: ExprId) -> &'a Expr {
        let outline = self.outline(file);
        outline
            .exprs
            .get(id.index())
            .or_else(|| self.index.body(file).exprs.get(id.index() - outline.exprs.len()))
            .unwrap_or(&Expr::Unknown)
    }

    pub fn name(&self, file: FileId, id: NameId) -> &'a str {
        let outline = self.outline(file);
        if id.index() < outline.names.len() { outline.name(id) } else { self.index.facts(file).name(id) }
    }

    /// The files with one of the keys of [`cx_facts::keys`].
    pub fn files_with(&self, key: String) -> Rc<[FileId]> {
        self.files_by_key
            .borrow_mut()
            .entry(key)
            .or_insert_with_key(|key| self.index.files_with(Field::Key, key).into())
            .clone()
    }

    /// The files that define `name` at their top level.
    pub fn files_defining(&self, name: &str) -> Rc<[FileId]> {
        self.files_with(keys::member("", name))
    }

    /// The definitions directly inside `parent`.
    pub fn children(&self, parent: DefRef) -> impl Iterator<Item = DefRef> + use<'a> {
        self.outline(parent.file).children(parent.id).map(move |id| DefRef { id, ..parent })
    }

    /// The definitions called `name` that belong to `owner`, and are written inside `parent`.
    fn named(&self, file: FileId, parent: Option<DefId>, owner: &str, name: &str) -> Vec<DefRef> {
        let outline = self.outline(file);
        let id_of = |name: &str| outline.names.position(name).map(|position| NameId(position as u32));
        let Some(name) = id_of(name).filter(|_| self.bounds.has_stack()) else { return Vec::new() };
        let ids = id_of(owner).into_iter().flat_map(|owner| outline.named(parent, owner, name));
        let mut defs: Vec<_> =
            ids.filter(|&id| outline.def(id).kind != Kind::Impl).map(|id| DefRef { file, id }).collect();
        defs.sort();
        defs
    }

    /// The definitions called `name` directly inside `parent`, or at the top level.
    pub fn defs_in(&self, file: FileId, parent: Option<DefId>, name: &str) -> Vec<DefRef> {
        let mut defs = self.named(file, parent, "", name);
        defs.retain(|def| parent.is_some() || !self.def(*def).flags.has(Flags::LOCAL));
        defs
    }

    /// The methods called `name` that stand at a file's top level, apart from their type `owner`.
    pub fn methods_in(&self, file: FileId, owner: &str, name: &str) -> Vec<DefRef> {
        self.named(file, None, owner, name)
    }

    /// The imports of `scope` that bind `alias`; the wildcards, if that is empty.
    pub fn imports(
        &self,
        file: FileId,
        scope: Option<DefId>,
        alias: &'a str,
    ) -> impl Iterator<Item = &'a Import> + use<'a> {
        let imports = self.outline(file).imports_as(alias);
        imports.filter(move |import| import.scope == scope && import.is_outer_statement())
    }

    /// Drops the definitions that cannot be meant in `space`.
    pub fn in_space(&self, meaning: Meaning<'a>, space: Space) -> Option<Meaning<'a>> {
        let Meaning::Defs(mut hits) = meaning else { return meaning.known() };
        hits.retain(|hit| self.rules(hit.def.file).fits(self.def(hit.def), space));
        Meaning::of(hits)
    }

    pub fn in_module(&self, rules: &dyn Rules, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        self.bounds
            .remember(Question::InModule(module.clone(), name, space), || rules.in_module(self, module, name, space))
    }

    pub fn meaning(&self, file: FileId, id: ExprId) -> Meaning<'a> {
        match self.expr(file, id) {
            _ if !self.bounds.has_stack() => Meaning::Unknown,
            Expr::Unknown | Expr::Nothing => Meaning::Unknown,
            Expr::Local(_, held) => Meaning::Value(self.nested(|| self.value(file, *held))),
            Expr::Either(parts) => {
                let work = || Meaning::Value(self.either(file, id, parts));
                let finished = self.bounds.remember(Question::Expr(file, id), work).known();
                finished.unwrap_or_else(|| Meaning::Value(self.so_far(file, id)))
            }
            Expr::Def(id) => Meaning::Defs(vec![DefRef { file, id: *id }.into()]),
            expr => self.bounds.remember(Question::Expr(file, id), || self.work_out(file, expr)),
        }
    }

    fn work_out(&self, file: FileId, expr: &'a Expr) -> Meaning<'a> {
        let rules = self.rules(file);
        match expr {
            Expr::Name { name, space, scope } => rules.name(self, file, *scope, self.name(file, *name), *space),
            Expr::Module(spelling) if rules.has_computed_imports() => {
                rules.module(self, file, self.name(file, *spelling))
            }
            Expr::Module(spelling) => {
                let (spelling, folder) =
                    (self.name(file, *spelling), cx_record::path::folder_of(self.index.path(file)));
                self.bounds.remember(Question::Module(self.index.root_of(file), folder, spelling), || {
                    rules.module(self, file, spelling)
                })
            }
            Expr::Member { of, name, space: Space::Key } => {
                let (of, name) = (self.value(file, *of), self.name(file, *name));
                rules.key(self, file, &of, name).unwrap_or_else(|| self.member(rules, &of, name, Space::Key))
            }
            Expr::Member { of, name, space } => {
                let (of, name) = (self.value(file, *of), self.name(file, *name));
                match self.member(rules, &of, name, *space) {
                    found @ Meaning::Defs(_) => found,
                    otherwise => rules.extension(self, file, &of, name, *space).unwrap_or(otherwise),
                }
            }
            Expr::Apply { of, args } => self.apply(self.meaning(file, *of), self.values(file, args)),
            _ => Meaning::Value(self.evaluate(file, expr)),
        }
    }

    fn apply(&self, generic: Meaning<'a>, args: Values<'a>) -> Meaning<'a> {
        match generic {
            Meaning::Defs(mut hits) => {
                for hit in &mut hits {
                    hit.bindings.extend(self.bind(hit.def, &args));
                }
                Meaning::Defs(hits)
            }
            Meaning::Value(Value::Outside(name, _)) => Meaning::Value(Value::Outside(name, args)),
            // The one explicit argument of `collect` or `parse` is its result.
            Meaning::Value(function @ Value::Function(..)) => {
                Meaning::Value(function.substitute(&[(Param::Free(b'X'), args.first().cloned().unwrap_or_default())]))
            }
            other => other,
        }
    }

    pub fn value(&self, file: FileId, id: ExprId) -> Value<'a> {
        self.value_of(self.meaning(file, id))
    }

    pub fn values(&self, file: FileId, ids: &[ExprId]) -> Values<'a> {
        ids.iter().map(|id| self.value(file, *id)).collect()
    }

    pub fn value_of(&self, meaning: Meaning<'a>) -> Value<'a> {
        let hits = match meaning {
            Meaning::Unknown => return Value::Unknown,
            Meaning::Value(value) => return value,
            Meaning::Defs(hits) => hits,
        };
        let is_function =
            |hit: &Hit<'_>| self.def(hit.def).kind.is_callable() && !self.def(hit.def).flags.has(Flags::PROPERTY);
        if hits.first().is_some_and(is_function) {
            return Value::Callable(hits.into_iter().filter(is_function).collect());
        }
        let values = hits.iter().filter(|hit| !is_function(hit)).map(|hit| self.value_of_def(hit));
        if self.are_alternatives(&hits) { self.one_of(values) } else { Value::union(values) }
    }

    /// Whether several of these stand under different conditions.
    pub fn are_alternatives(&self, hits: &[Hit<'a>]) -> bool {
        let mut conditional = hits.iter().map(|hit| hit.def).filter(|def| self.def(*def).flags.has(Flags::CONDITIONAL));
        conditional.next().is_some_and(|first| conditional.any(|other| other != first))
    }

    fn value_of_def(&self, hit: &Hit<'a>) -> Value<'a> {
        let def = self.def(hit.def);
        match def.kind {
            Kind::Module => self.rules(hit.def.file).module_of(self, hit.def).map_or(Value::Unknown, Value::Module),
            Kind::TypeParameter => Value::Type(Value::Param(Param::Def(hit.def)).into()),
            Kind::Variant => {
                self.parent(hit.def).map_or(Value::Unknown, |owner| Value::Object(owner, Values::default()))
            }
            kind if kind.is_type() => {
                let is_applied = self
                    .type_params(hit.def)
                    .first()
                    .is_some_and(|first| hit.bindings.iter().any(|(param, _)| param == first));
                let own = if is_applied {
                    self.own_type(hit.def).substitute(&hit.bindings)
                } else {
                    Value::Object(hit.def, Values::default())
                };
                Value::Type(own.into())
            }
            kind => match self.declared(hit) {
                Value::Function(_, getter) if kind.is_callable() => (*getter).clone(),
                value => value,
            },
        }
    }

    /// A definition's stored value: a variable's type, a function's signature, an alias's target.
    pub fn declared(&self, hit: &Hit<'a>) -> Value<'a> {
        let stored = || Meaning::Value(self.value(hit.def.file, self.def(hit.def).value));
        let value = match self.bounds.remember(Question::Declared(hit.def), stored) {
            Meaning::Unknown => self.so_far(hit.def.file, self.def(hit.def).value),
            stored => self.value_of(stored),
        };
        value.substitute(&hit.bindings)
    }

    fn evaluate(&self, file: FileId, expr: &'a Expr) -> Value<'a> {
        let rules = self.rules(file);
        let value = |id: &ExprId| self.value(file, *id);
        let operate = |operator: Operator, id: &ExprId| self.operate(rules, operator, &value(id));
        match expr {
            Expr::Call { callee, args } => self.call(file, &value(callee), args),
            Expr::Otherwise { of, fallback } => {
                let (found, doubt) = self.doubted(|| value(of));
                self.doubt(if found.is_known() { doubt } else { Doubt::default() });
                found.known().unwrap_or_else(|| value(fallback))
            }
            Expr::Instance { of, args } => match self.meaning(file, *of) {
                // A variant with fields is a type of its own in patterns and literals.
                Meaning::Defs(hits) if self.def(hits[0].def).kind == Kind::Variant => {
                    Value::Object(hits[0].def, Values::default())
                }
                named => self.instance(rules, &self.value_of(named), self.values(file, args)),
            },
            Expr::Builtin { name, args } => rules.library().normalise(self.name(file, *name), self.values(file, args)),
            Expr::Tuple(parts) => Value::Tuple(self.values(file, parts)),
            Expr::Union(parts) => Value::union(parts.iter().map(value)),
            Expr::Function { params, result } => {
                Value::Function(self.without_doubt(|| self.values(file, params)), value(result).into())
            }
            Expr::Narrowed { of, test, holds } => {
                let value_of = value(of);
                self.without_doubt(|| rules.narrow(self, value_of, &value(test), *holds))
            }
            Expr::Index(of) => operate(Operator::Index, of),
            Expr::Element(of) => operate(Operator::Element, of),
            Expr::Key(of) => operate(Operator::Key, of),
            Expr::Unwrap(of) => operate(Operator::Unwrap, of),
            Expr::Entered(of) => operate(Operator::Enter, of),
            Expr::Nth(of, index) => self.nth(rules, &value(of), *index as usize),
            Expr::Payload { subject, variant, index } => {
                self.payload(rules, &value(subject), self.meaning(file, *variant), *index as usize)
            }
            Expr::This(id) => self.this_of(DefRef { file, id: *id }),
            Expr::Super(id) => Value::union(self.supertypes(DefRef { file, id: *id })),
            Expr::Argument { callee, before, count } => {
                self.expected_argument(file, &value(callee), before, *count as usize)
            }
            Expr::Parameter { of, index } => {
                let signature = self.as_function(rules, &value(of));
                signature
                    .and_then(|signature| signature.param(*index as usize).cloned())
                    .unwrap_or_default()
                    .without_free_params()
            }
            Expr::Result(of) => self
                .as_function(rules, &value(of))
                .map(|signature| signature.result.without_free_params())
                .unwrap_or_default(),
            Expr::Unknown
            | Expr::Nothing
            | Expr::Local(..)
            | Expr::Either(_)
            | Expr::Def(_)
            | Expr::Name { .. }
            | Expr::Module(_)
            | Expr::Member { .. }
            | Expr::Apply { .. } => Value::Unknown,
        }
    }

    /// In a class or trait `this` is a parameter, since each subtype has its own.
    pub fn this_of(&self, owner: DefRef) -> Value<'a> {
        match self.def(owner).kind {
            Kind::Impl => self.declared(&owner.into()),
            _ => Value::Param(Param::Def(owner)),
        }
    }

    pub fn type_params(&self, def: DefRef) -> Vec<Param> {
        let outline = self.outline(def.file);
        let own = (def.id.0 + 1..).map(DefId).zip(&outline.defs[def.id.index() + 1..]);
        let own = own.take_while(|(_, next)| next.kind == Kind::TypeParameter && next.parent == Some(def.id));
        let own: Vec<_> = own.map(|(id, _)| Param::Def(DefRef { id, ..def })).collect();
        if own.is_empty() { self.without_doubt(|| self.rules(def.file).implied_type_params(self, def)) } else { own }
    }

    /// The type as its own members see it, with its parameters as its arguments.
    pub fn own_type(&self, def: DefRef) -> Value<'a> {
        Value::Object(def, self.type_params(def).into_iter().map(Value::Param).collect())
    }

    pub fn bind(&self, def: DefRef, args: &[Value<'a>]) -> Bindings<'a> {
        if args.is_empty() {
            return Vec::new();
        }
        self.type_params(def).into_iter().zip(args.iter().cloned()).filter(|(_, arg)| arg.is_known()).collect()
    }

    /// A value of the type `named`.
    pub fn instance(&self, rules: &dyn Rules, named: &Value<'a>, args: Values<'a>) -> Value<'a> {
        match named {
            Value::Type(inner) => match &**inner {
                Value::Object(def, own) => {
                    let args = if args.is_empty() { own.clone() } else { args };
                    if self.def(*def).flags.has(Flags::ALIAS) {
                        self.declared(&Hit { def: *def, bindings: self.bind(*def, &args) })
                    } else {
                        Value::Object(*def, args)
                    }
                }
                other => other.clone(),
            },
            Value::Outside(name, own) => {
                rules.library().normalise(name, if args.is_empty() { own.clone() } else { args })
            }
            Value::Module(module) => self.nested(|| {
                let whole = self.value_of(rules.whole(self, module).unwrap_or_default());
                self.instance(rules, &whole, args)
            }),
            // A JavaScript constructor function.
            Value::Callable(hits) => Value::Object(hits[0].def, args),
            Value::Union(parts) | Value::Tuple(parts) => {
                Value::union(parts.iter().map(|part| self.instance(rules, part, args.clone())))
            }
            _ => Value::Unknown,
        }
    }
}
