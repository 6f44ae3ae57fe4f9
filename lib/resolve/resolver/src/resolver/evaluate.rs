//! From an expression to what it means, and from a definition to its value.

use cx_facts::{DefId, Expr, ExprId, Flags, Space};
use cx_record::Kind;
use cx_record::path::folder_of;
use cx_store::FileId;

use super::limits::Question;
use super::{
    Bindings, Doubt, Hit, Library, Meaning, MemberUse, Module, NameUse, Operator, Param, Resolver, Rules, Value, Values,
};
use crate::DefRef;

impl<'a> Resolver<'a> {
    /// What an expression of `file` refers to.
    pub fn meaning(&self, file: FileId, id: ExprId) -> Meaning<'a> {
        match self.expr(file, id) {
            _ if !self.limits.has_stack() => Meaning::Unknown,
            Expr::Unknown | Expr::Nothing => Meaning::Unknown,
            Expr::Local(_, held) => Meaning::Value(self.nested(|| self.value(file, *held))),
            Expr::Either(parts) => {
                let work = || Meaning::Value(self.either(file, id, parts));
                let finished = self.limits.remember(Question::Expr(file, id), work).known();
                finished.unwrap_or_else(|| Meaning::Value(self.so_far(file, id)))
            }
            Expr::Def(id) => Meaning::Defs(vec![DefRef { file, id: *id }.into()]),
            expr => self.limits.remember(Question::Expr(file, id), || self.work_out(file, expr)),
        }
    }

    fn work_out(&self, file: FileId, expr: &'a Expr) -> Meaning<'a> {
        let rules = self.rules(file);
        match *expr {
            Expr::Name { name, space, scope } => {
                rules.name(self, NameUse { file, scope, name: self.name(file, name), space })
            }
            Expr::Registered { registry, name, scope } => self.registered(file, scope, registry, self.name(file, name)),
            Expr::ClassOf(instance) => {
                let classes = self.value(file, instance);
                let classes = classes.alternatives().iter().filter_map(|one| self.lineage(one).first()?.object_type());
                Meaning::of(classes).unwrap_or(Meaning::Value(Value::Unknown))
            }
            Expr::Module(spelling) => self.imported_module(file, self.name(file, spelling)),
            Expr::Member { of, name, space } => {
                self.used_member(MemberUse { file, of: &self.value(file, of), name: self.name(file, name), space })
            }
            Expr::Apply { of, ref args } => self.apply(self.meaning(file, of), self.values(file, args)),
            _ => Meaning::Value(self.evaluate(file, expr)),
        }
    }

    fn imported_module(&self, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let rules = self.rules(file);
        if rules.profile().has_computed_imports {
            return rules.module(self, file, spelling);
        }
        let question = Question::Module(self.index.root_of(file), folder_of(self.index.path(file)), spelling);
        self.limits.remember(question, || rules.module(self, file, spelling))
    }

    fn used_member(&self, used: MemberUse<'_, 'a>) -> Meaning<'a> {
        let MemberUse { file, of, name, space } = used;
        let rules = self.rules(file);
        if space == Space::Key {
            return rules.key(self, file, of, name).unwrap_or_else(|| self.member(rules, of, name, space));
        }
        match self.member(rules, of, name, space) {
            Meaning::Defs(hits) if space == Space::Callable && self.is_called_field(&hits[0]) => {
                Meaning::Defs(vec![Hit::standing_for(hits[0].def, Value::giving(self.declared(&hits[0])))])
            }
            Meaning::Defs(hits) if matches!(of, Value::Module(_)) => Meaning::Defs(rules.in_view(self, file, hits)),
            found @ Meaning::Defs(_) => found,
            otherwise => rules.fallback_member(self, used).unwrap_or(otherwise),
        }
    }

    /// Whether a call of the member reads a field, as that of a record's component does.
    fn is_called_field(&self, member: &Hit<'a>) -> bool {
        self.def(member.def).kind == Kind::Field && self.def(member.def).flags.has(Flags::ACCESSOR)
    }

    /// The value of an expression that names nothing.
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
                Meaning::Defs(hits) if self.def(hits[0].def).kind == Kind::Variant => Value::object(hits[0].def),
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
            Expr::Labelled { value: given, .. } => value(given),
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
                let Some(signature) = self.as_function(rules, &value(of)) else { return Value::Unknown };
                signature.param(*index as usize).map_or(Value::Unknown, Value::without_free_params)
            }
            Expr::Result(of) => {
                self.as_function(rules, &value(of)).map_or(Value::Unknown, |it| it.result.without_free_params())
            }
            // `meaning` has dealt with these.
            Expr::Unknown | Expr::Nothing | Expr::Local(..) | Expr::Either(_) | Expr::Def(_) => Value::Unknown,
            Expr::Name { .. } | Expr::Module(_) | Expr::Member { .. } | Expr::Apply { .. } => Value::Unknown,
            Expr::Registered { .. } | Expr::ClassOf(_) => Value::Unknown,
        }
    }

    /// Gives a generic function or type its explicit type arguments.
    fn apply(&self, generic: Meaning<'a>, args: Values<'a>) -> Meaning<'a> {
        match generic {
            Meaning::Defs(hits) => {
                let mut hits = self.rules(hits[0].def.file).specialise(self, hits, &args);
                let takes_them = |hit: &Hit<'a>| self.type_params(hit.def).len() >= args.len();
                if hits.iter().all(|hit| self.def(hit.def).kind.is_callable()) && hits.iter().any(takes_them) {
                    hits.retain(takes_them);
                }
                for hit in &mut hits {
                    hit.bindings.extend(self.bind(hit.def, &args));
                }
                Meaning::Defs(hits)
            }
            Meaning::Value(Value::Outside(name, _)) => Meaning::Value(Value::Outside(name, args)),
            Meaning::Value(function @ Value::Function(..)) => Meaning::Value(Library::applied(&function, &args)),
            other => other,
        }
    }

    pub fn in_module(&self, rules: &dyn Rules, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        self.limits
            .remember(Question::InModule(module.clone(), name, space), || rules.in_module(self, module, name, space))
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
        if let Some(value) = hits[0].stand_in() {
            return value.clone();
        }
        let is_function = |hit: &Hit<'_>| {
            let def = self.def(hit.def);
            def.kind == Kind::Component || def.kind.is_callable() && !def.flags.has(Flags::PROPERTY)
        };
        if hits.first().is_some_and(is_function) {
            return Value::Callable(hits.into_iter().filter(is_function).collect());
        }
        let values = hits.iter().filter(|hit| !is_function(hit)).map(|hit| self.value_of_def(hit));
        if self.are_alternatives(&hits) { self.one_of(values) } else { Value::union(values) }
    }

    /// The definition that `def` only hands on, as the key of `{ save }` does, or else `def` itself.
    pub fn forwarded(&self, def: DefRef) -> DefRef {
        let found = self.def(def);
        if !found.flags.has(Flags::ALIAS | Flags::TAKEN) || found.kind.is_type() {
            return def;
        }
        let (origin, doubt) = self.doubted(|| self.meaning(def.file, found.value));
        let whole = || self.rules(def.file).whole(self, origin.modules().next()?);
        let origin = whole().unwrap_or(origin.clone());
        let origin = origin.hits().first().filter(|_| doubt == Doubt::default());
        let origin = origin.and_then(|hit| self.nested(|| Some(self.forwarded(hit.def))));
        origin.filter(|origin| !found.flags.has(Flags::TAKEN) || self.keeps_identity(*origin)).unwrap_or(def)
    }

    /// Whether a variable that takes this definition by its name stands for it. One that takes a field of a value is a
    /// copy, and a symbol of its own.
    pub fn keeps_identity(&self, def: DefRef) -> bool {
        match self.def(def).kind {
            Kind::Method => self.def(def).flags.has(Flags::IMPLIED),
            Kind::Field => self.def(def).flags.has(Flags::ALIAS),
            kind => kind != Kind::Variant,
        }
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
            Kind::Variant => self.parent(hit.def).map_or(Value::Unknown, Value::object),
            kind if kind.is_type() => {
                let is_applied = self.type_params(hit.def).first().is_some_and(|first| hit.binds(*first));
                let own =
                    if is_applied { self.own_type(hit.def).substitute(&hit.bindings) } else { Value::object(hit.def) };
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
        let value = match self.limits.remember(Question::Declared(hit.def), stored) {
            Meaning::Unknown => self.so_far(hit.def.file, self.def(hit.def).value),
            stored => self.value_of(stored),
        };
        value.substitute(&hit.bindings)
    }

    /// The receiver of a type's methods. In a class or trait that is a parameter, since each subtype has its own.
    pub fn this_of(&self, owner: DefRef) -> Value<'a> {
        match self.def(owner).kind {
            Kind::Impl => self.declared(&owner.into()),
            _ => Value::Param(Param::Def(owner)),
        }
    }

    /// They are stored right after the definition, before its other children.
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

    /// Pairs a definition's type parameters with those of `args` that are known.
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
            // In some languages any function can serve as a constructor.
            Value::Callable(hits) => Value::Object(hits[0].def, args),
            Value::Union(parts) | Value::Tuple(parts) => {
                Value::union(parts.iter().map(|part| self.instance(rules, part, args.clone())))
            }
            _ => Value::Unknown,
        }
    }

    /// Any function that may come to call itself goes through this. Past the limits it gives the default.
    pub fn nested<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        self.limits.nested(work)
    }

    /// Remembers something that a language's rules work out about a file.
    pub fn remember_about(&self, file: FileId, topic: &'static str, work: impl FnOnce() -> Meaning<'a>) -> Meaning<'a> {
        self.limits.remember(Question::About(file, topic), work)
    }

    /// Likewise about a definition.
    pub fn remember_about_def(
        &self,
        def: DefRef,
        topic: &'static str,
        work: impl FnOnce() -> Meaning<'a>,
    ) -> Meaning<'a> {
        self.limits.remember(Question::AboutDef(def, topic), work)
    }
}
