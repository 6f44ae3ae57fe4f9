//! Chooses among functions of one name, by the number and the types of the arguments.

use cx_facts::{ExprId, Flags};
use cx_record::Kind;
use cx_store::FileId;

use super::calls::Signature;
use super::{Hit, Param, Resolver, Value};
use crate::rules::Rules;

/// What it costs to pass an argument. A step up the hierarchy costs 1; the cheapest overload wins.
const TO_TYPE_PARAMETER: u32 = 30;
const UNKNOWN_FIT: u32 = 40;
const VARIADIC: u32 = 200;

impl<'a> Resolver<'a> {
    /// The overloads that fit best, of which there is one unless the evidence runs out. An override hides what it
    /// overrides. `args` are the first of `count` arguments.
    pub fn choose_overload(&self, file: FileId, hits: &[Hit<'a>], args: &[ExprId], count: usize) -> Vec<Hit<'a>> {
        if hits.len() <= 1 {
            return hits.to_vec();
        }
        let mut candidates: Vec<(&Hit<'a>, Signature<'a>)> = Vec::new();
        for (hit, signature) in hits.iter().filter_map(|hit| Some((hit, self.signature(hit)?))) {
            let def = self.def(self.prototype(hit.def));
            let optional = usize::from(def.optional_params) + usize::from(def.flags.has(Flags::VARIADIC));
            let params = &signature.params;
            let takes_count = count + optional >= params.len() && (count <= params.len() || signature.is_variadic);
            let is_hidden = candidates.iter().any(|(earlier, other)| {
                self.rules(file).may_override(self, earlier.def, hit.def) && is_same_list(params, &other.params)
            });
            if takes_count && !is_hidden {
                candidates.push((hit, signature));
            }
        }
        if candidates.len() > 1 {
            let (rules, args) = (self.rules(file), self.values(file, args));
            let cost = |signature: &Signature<'a>| -> Option<u32> {
                let fit = |(index, arg): (usize, &Value<'a>)| {
                    let param = signature.param(index)?;
                    let is_rest = signature.is_variadic && index + 1 == signature.params.len();
                    let as_array = || {
                        self.fit(
                            rules,
                            param,
                            arg.args().first().filter(|_| is_rest && matches!(arg, Value::Builtin("[]", _)))?,
                        )
                    };
                    as_array().or_else(|| self.fit(rules, param, arg))
                };
                Some(
                    args.iter().enumerate().map(fit).sum::<Option<u32>>()?
                        + VARIADIC * u32::from(signature.is_variadic),
                )
            };
            let costs: Vec<_> = candidates.iter().map(|(_, signature)| cost(signature).unwrap_or(u32::MAX)).collect();
            let (least, mut costs) = (costs.iter().min().copied(), costs.iter());
            candidates.retain(|_| costs.next().copied() == least);
        }
        if candidates.is_empty() { hits.to_vec() } else { candidates.into_iter().map(|(hit, _)| hit.clone()).collect() }
    }

    /// The cost of passing `arg` for `param`; `None` if that cannot be.
    fn fit(&self, rules: &dyn Rules, param: &Value<'a>, arg: &Value<'a>) -> Option<u32> {
        match (param, arg) {
            (Value::Unknown, _) | (_, Value::Unknown | Value::Outside(..)) => Some(UNKNOWN_FIT),
            (Value::Union(alternatives), _) => alternatives.iter().filter_map(|one| self.fit(rules, one, arg)).min(),
            (_, Value::Union(alternatives)) => alternatives.iter().filter_map(|one| self.fit(rules, param, one)).min(),
            (Value::Param(one), Value::Param(other)) if one == other => Some(0),
            (Value::Param(Param::Def(def)), _) if self.def(*def).kind == Kind::TypeParameter => {
                let bound = self.lineage(param).into_iter().next();
                let Some(bound) = bound else { return Some(TO_TYPE_PARAMETER) };
                self.nested(|| self.fit(rules, &bound, arg)).map(|cost| cost + 1)
            }
            (Value::Param(_), _) => Some(TO_TYPE_PARAMETER),
            (_, Value::Function(params, _)) => match self.as_function(rules, param) {
                Some(wanted) => rules.takes_closure(wanted.params.len(), params.len()).then_some(0),
                None => matches!(param, Value::Builtin(name, _) if !rules.is_value_type(name)).then_some(UNKNOWN_FIT),
            },
            (_, Value::Callable(_) | Value::Type(_)) => {
                Some(if self.as_function(rules, param).is_some() { 0 } else { UNKNOWN_FIT })
            }
            (Value::Builtin(wanted, elements), Value::Builtin(given, _))
                if wanted == given && matches!(*wanted, "[]" | "Array") =>
            {
                self.fit(rules, elements.first().unwrap_or(&Value::Unknown), &arg.arg(0))
            }
            _ => {
                let lineage = self.lineage(arg);
                let steps = (0..).zip(&lineage).filter_map(|(distance, holder)| match (param, holder) {
                    _ if param.is_same_type(holder) => Some(distance),
                    (_, Value::Unknown) => Some(UNKNOWN_FIT),
                    _ => rules.conversion(param, holder).map(|cost| cost + distance),
                });
                steps.min().or(lineage.is_empty().then_some(UNKNOWN_FIT))
            }
        }
    }
}

/// Whether two lists of parameters have the same types, as far as can be told.
pub fn is_same_list<'a>(one: &[Value<'a>], other: &[Value<'a>]) -> bool {
    let is_open = |value: &Value<'_>| matches!(value, Value::Unknown | Value::Param(_));
    one.len() == other.len()
        && one.iter().zip(other).all(|pair| match pair {
            (Value::Builtin(one, ours), Value::Builtin(other, theirs))
                if one == other && matches!(*one, "[]" | "slice") =>
            {
                is_same_list(ours, theirs)
            }
            (Value::Tuple(ours), Value::Tuple(theirs)) => is_same_list(ours, theirs),
            (one, other) => is_open(one) || is_open(other) || one.is_same_type(other),
        })
}
