//! Infers type parameters from the values that are passed for them.

use cx_facts::{ExprId, Space};
use cx_record::Kind;
use cx_store::FileId;

use super::calls::Signature;
use super::{Bindings, Operator, Param, Resolver, Rules, Value, Values};

const MAX_UNIFY_DEPTH: usize = 5;

/// Each is a part of a pattern, and the part of a value that stands in its place.
type Pairs<'a> = Vec<(Value<'a>, Value<'a>)>;

impl<'a> Resolver<'a> {
    /// `part` of a signature, with the type parameters that `args`, the first of `count`, determine filled in.
    pub(super) fn fill_in(
        &self,
        file: FileId,
        of: &Signature<'a>,
        (args, count): (&[ExprId], usize),
        part: &Value<'a>,
    ) -> Value<'a> {
        if !part.has_params() {
            return part.clone();
        }
        let mut bindings = Bindings::new();
        for (place, arg) in self.places(file, of, args, count).unwrap_or_default().into_iter().zip(args) {
            if let Some(param) = of.param(place).filter(|param| param.has_params()) {
                self.unify(self.rules(file), param, &self.value(file, *arg), &mut bindings);
            }
        }
        part.substitute(&bindings)
    }

    /// Binds the parameters in `pattern` to the matching parts of `actual`. The first binding of each stands.
    pub fn unify(&self, rules: &dyn Rules, pattern: &Value<'a>, actual: &Value<'a>, bindings: &mut Bindings<'a>) {
        Unifier { resolver: self, rules, depth: 0 }.unify(pattern, actual, bindings);
    }
}

#[derive(Clone, Copy)]
struct Unifier<'r, 'a> {
    resolver: &'r Resolver<'a>,
    rules: &'r dyn Rules,
    depth: usize,
}

impl<'a> Unifier<'_, 'a> {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn unify(self, pattern: &Value<'a>, actual: &Value<'a>, bindings: &mut Bindings<'a>) {
        if self.depth > MAX_UNIFY_DEPTH || !actual.is_known() || !pattern.has_params() {
            return;
        }
        let r = self.resolver;
        let with_actual = |part: &Value<'a>| (part.clone(), actual.clone());
        let pairs: Pairs<'a> = match pattern {
            Value::Param(param) if bindings.iter().any(|(bound, _)| bound == param) => return,
            Value::Param(Param::Def(def)) if r.def(*def).kind != Kind::TypeParameter => return,
            Value::Param(param) => {
                bindings.push((*param, actual.clone()));
                let Param::Def(def) = param else { return };
                r.supertypes(*def).iter().map(with_actual).collect()
            }
            Value::Union(alternatives) => {
                // A bare parameter matches anything, so it comes last.
                let is_bare = |one: &&Value<'a>| matches!(one, Value::Param(_));
                let takes_keys = |one: &Value<'a>| matches!(one, Value::Builtin("keys", _));
                let shaped =
                    alternatives.iter().filter(|one| takes_keys(one) || one.is_same_type(actual) && !is_bare(one));
                shaped.chain(alternatives.iter().filter(is_bare)).map(with_actual).collect()
            }
            Value::Builtin("keys", keys) => {
                let of_key = |key: &Value<'a>| {
                    let Value::Builtin(name, _) = key else { return None };
                    Some((key.arg(0), r.value_of(r.member(self.rules, actual, name, Space::Value).inside()?)))
                };
                keys.iter().filter_map(of_key).collect()
            }
            Value::Type(inner) => vec![((**inner).clone(), r.instance(self.rules, actual, Values::default()))],
            _ => self.parts(pattern, actual, bindings),
        };
        for (pattern, actual) in pairs {
            self.deeper().unify(&pattern, &actual, bindings);
        }
    }

    /// Pairs the type arguments of two values, or the parameters and results of two functions.
    fn parts(self, pattern: &Value<'a>, actual: &Value<'a>, bindings: &Bindings<'a>) -> Pairs<'a> {
        let r = self.resolver;
        let with_args_of = |other: &Value<'a>| pattern.args().iter().cloned().zip(other.args().to_vec()).collect();
        let lineage: Vec<_> = actual.alternatives().iter().flat_map(|one| r.lineage(one)).collect();
        let is_function =
            matches!(actual, Value::Function(..) | Value::Callable(_) | Value::Type(_) | Value::Outside(..));
        if let Some(same) = lineage.iter().find(|holder| holder.is_same_type(pattern) && !is_function) {
            return with_args_of(same);
        }
        if is_function || matches!(pattern, Value::Function(..)) {
            let signatures = r.as_function(self.rules, pattern).zip(r.as_function(self.rules, actual));
            return signatures.map(|(wanted, given)| self.function_parts(wanted, given, bindings)).unwrap_or_default();
        }
        // One kind of collection is given where another is asked for.
        match (pattern, pattern.args()) {
            (Value::Builtin(..), [element]) => {
                vec![(element.clone(), r.operate(self.rules, Operator::Element, actual))]
            }
            (Value::Builtin(..), _) => with_args_of(actual),
            _ => Vec::new(),
        }
    }

    fn function_parts(self, wanted: Signature<'a>, given: Signature<'a>, bindings: &Bindings<'a>) -> Pairs<'a> {
        // The given function may be generic itself, and its result then depends on what it will be passed.
        let mut own = Bindings::new();
        for (param, arg) in given.params.iter().zip(wanted.params.iter()) {
            self.deeper().unify(param, &arg.substitute(bindings).without_free_params(), &mut own);
        }
        let results = (wanted.result, given.result.substitute(&own).without_free_params());
        let params = wanted.params.iter().cloned().zip(given.params.iter().map(Value::without_free_params));
        std::iter::once(results).chain(params).collect()
    }
}
