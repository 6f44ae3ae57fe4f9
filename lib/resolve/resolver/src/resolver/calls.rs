//! Calls: the signature of what is called, what the call gives, and what it expects of its arguments.

use cx_facts::{ExprId, Flags};
use cx_record::Kind;
use cx_store::FileId;

use super::{Doubt, Hit, Library, Operator, Param, Resolver, Rules, Value, Values};
use crate::DefRef;

/// The place of a named argument of a function whose parameters' names are not known.
pub const NOWHERE: usize = usize::MAX;

/// Picks one of several overloads.
type Choose<'c, 'a> = &'c dyn Fn(&[Hit<'a>]) -> Option<Hit<'a>>;

#[derive(Clone)]
pub struct Signature<'a> {
    pub params: Values<'a>,
    pub result: Value<'a>,
    pub is_variadic: bool,
    /// The definition that names the parameters, if there is one.
    pub function: Option<DefRef>,
}

impl<'a> Signature<'a> {
    pub fn param(&self, index: usize) -> Option<&Value<'a>> {
        self.params.get(index).or(self.params.last().filter(|_| self.is_variadic && index != NOWHERE))
    }
}

impl<'a> Resolver<'a> {
    /// The declaration that has the signature of a function, and the place of a method in its type.
    pub fn prototype(&self, def: DefRef) -> DefRef {
        self.rules(def.file).prototype(self, def)
    }

    pub fn signature(&self, hit: &Hit<'a>) -> Option<Signature<'a>> {
        let is_variadic = self.def(hit.def).flags.has(Flags::VARIADIC);
        let prototype = self.prototype(hit.def);
        match self.value(prototype.file, self.def(prototype).value).substitute(&hit.bindings) {
            Value::Function(mut params, result) => {
                // An extension method that was found as a member of its first argument binds itself.
                if self.def(hit.def).flags.has(Flags::EXTENSION) && hit.binds(Param::Def(hit.def)) {
                    params = params.iter().skip(1).cloned().collect();
                }
                Some(Signature { params, result: (*result).clone(), is_variadic, function: Some(prototype) })
            }
            // A function whose variable has a named function type.
            named @ (Value::Object(..) | Value::Builtin(..) | Value::Union(_))
                if !self.name_of(hit.def).is_empty() && self.def(hit.def).kind.is_callable() =>
            {
                self.nested(|| self.function_type(self.rules(hit.def.file), &named, &|hits| hits.first().cloned()))
            }
            _ => None,
        }
    }

    /// The signature of anything that can be called, or that a closure can stand for.
    pub fn as_function(&self, rules: &dyn Rules, value: &Value<'a>) -> Option<Signature<'a>> {
        self.signature_for(rules, value, &|hits| hits.first().cloned())
    }

    fn signature_for(&self, rules: &dyn Rules, callee: &Value<'a>, choose: Choose<'_, 'a>) -> Option<Signature<'a>> {
        self.nested(|| match callee {
            Value::Callable(hits) => self.signature(&choose(hits)?),
            Value::Type(_) => {
                // What the class is stays certain, whatever its constructor is.
                Some(self.without_doubt(|| self.construction(rules, callee, choose)))
            }
            Value::Module(module) => self.signature_for(rules, &self.value_of(rules.whole(self, module)?), choose),
            Value::Outside(name, args) => {
                self.function_type(rules, &Library::applied(&rules.library().function(name)?, args), choose)
            }
            Value::Union(alternatives) => alternatives.iter().find_map(|one| self.signature_for(rules, one, choose)),
            _ => self.function_type(rules, callee, choose),
        })
    }

    fn function_type(&self, rules: &dyn Rules, value: &Value<'a>, choose: Choose<'_, 'a>) -> Option<Signature<'a>> {
        value.alternatives().iter().flat_map(|one| self.lineage(one)).find_map(|holder| {
            let function = match &holder {
                Value::Builtin(name, args) => rules.library().operate(name, args, Operator::Call)?,
                Value::Object(..) => self.declared(&choose(&self.operator_method(Operator::Call, &holder))?),
                _ => holder,
            };
            let Value::Function(params, result) = function else { return None };
            Some(Signature { params, result: (*result).clone(), is_variadic: false, function: None })
        })
    }

    pub fn constructors(&self, object: &Value<'a>) -> Vec<Hit<'a>> {
        let constructors =
            self.lineage(object).into_iter().map(|holder| self.operator_method(Operator::Construct, &holder));
        constructors.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Calling a type gives an instance, whose type arguments may follow from the constructor's arguments.
    fn construction(&self, rules: &dyn Rules, class: &Value<'a>, choose: Choose<'_, 'a>) -> Signature<'a> {
        let mut result = self.instance(rules, class, Values::default());
        let mut params = Values::default();
        if let Value::Object(def, args) = result.clone() {
            if args.is_empty() {
                result = self.own_type(def);
            }
            if let Some(constructor) = choose(&self.constructors(&result)).and_then(|hit| self.signature(&hit)) {
                return Signature { result, ..constructor };
            }
            if let Value::Tuple(fields) = self.declared(&def.into()) {
                params = fields;
            }
        }
        Signature { params, result, is_variadic: false, function: None }
    }

    /// The signature that `count` arguments select, of which `args` are the first.
    fn selected(&self, file: FileId, callee: &Value<'a>, args: &[ExprId], count: usize) -> Option<Signature<'a>> {
        self.signature_for(self.rules(file), callee, &|hits| {
            let chosen = self.choose_overload(file, hits, args, count);
            let is_whole_call = args.len() == count && !self.ends_with_label(file, args);
            if is_whole_call && self.rules(file).profile().has_overloads && !self.agree_on_result(&chosen, count) {
                self.doubt(Doubt::OPEN);
            }
            chosen.into_iter().next()
        })
    }

    /// Whether the overloads that were chosen take `count` arguments, and agree on the type of their result.
    fn agree_on_result(&self, chosen: &[Hit<'a>], count: usize) -> bool {
        let mut signatures = chosen.iter().filter_map(|hit| Some((hit, self.without_doubt(|| self.signature(hit))?)));
        let Some((hit, first)) = signatures.next() else { return true };
        self.takes_count(hit, &first, count) && signatures.all(|(_, other)| other.result.is_same_type(&first.result))
    }

    pub(super) fn call(&self, file: FileId, callee: &Value<'a>, args: &[ExprId]) -> Value<'a> {
        let is_one_of_several = self.limits.doubt.get().has(Doubt::SEVERAL);
        let callees = match callee {
            Value::Union(alternatives) => alternatives.to_vec(),
            Value::Callable(hits) if hits.len() > 1 && (is_one_of_several || self.are_alternatives(hits)) => {
                self.rival_sets(file, hits).into_iter().map(|set| Value::Callable(set.into())).collect()
            }
            _ => return self.call_one(file, callee, args),
        };
        let results = callees.iter().map(|one| self.call_one(file, one, args));
        if is_one_of_several || matches!(callee, Value::Callable(_)) {
            self.one_of(results)
        } else {
            Value::union(results)
        }
    }

    fn call_one(&self, file: FileId, callee: &Value<'a>, args: &[ExprId]) -> Value<'a> {
        match (self.selected(file, callee, args, args.len()), callee) {
            (Some(signature), _) => {
                self.fill_in(file, &signature, (args, args.len()), &signature.result).without_free_params()
            }
            // A variant with a payload is called, and is of its enum.
            (None, Value::Object(def, _)) if self.def(*def).kind == Kind::Enum => callee.clone(),
            (None, _) => self.rules(file).result_of_unknown_call(callee),
        }
    }

    pub(super) fn expected_argument(
        &self,
        file: FileId,
        callee: &Value<'a>,
        before: &[ExprId],
        count: usize,
    ) -> Value<'a> {
        let Some(signature) = self.selected(file, callee, before, count) else { return Value::Unknown };
        let place = match self.places(file, &signature, before, count) {
            Some(mut places) if self.ends_with_label(file, before) => places.pop(),
            _ => {
                self.places(file, &signature, &[before, &[ExprId::UNKNOWN]].concat(), count).and_then(|mut it| it.pop())
            }
        };
        let Some(param) = place.and_then(|place| signature.param(place)) else { return Value::Unknown };
        // The bounds of `F: Fn(T)` hide the parameters that the receiver and the earlier arguments fill in.
        let bound = match (param, callee) {
            (Value::Param(Param::Def(def)), Value::Callable(hits)) if self.def(*def).kind == Kind::TypeParameter => {
                Value::union(self.supertypes(*def)).substitute(&hits[0].bindings).known()
            }
            _ => None,
        };
        self.fill_in(file, &signature, (before, count), bound.as_ref().unwrap_or(param))
    }
}
