//! Chooses among functions of one name, by the number and the types of the arguments.

use cx_facts::{ExprId, Flags};
use cx_record::Kind;
use cx_store::FileId;

use super::calls::Signature;
use super::{Hit, Param, Resolver, Value};
use crate::memo::MANY;
use crate::rules::Rules;

/// What it costs to pass an argument. A step up the hierarchy costs 1; the cheapest overload wins.
const TO_TYPE_PARAMETER: u32 = 30;
const UNKNOWN_FIT: u32 = 40;
const VARIADIC: u32 = 200;
/// No conversion of a value of the workspace costs less.
const LEAST_CONVERSION: u32 = 20;
pub const MISFIT: u32 = u32::MAX;

type Candidate<'h, 'a> = (&'h Hit<'a>, Signature<'a>);

impl<'a> Resolver<'a> {
    /// The overloads that fit best, of which there is one unless the evidence runs out. An override hides what it
    /// overrides. `args` are the first of `count` arguments.
    pub fn choose_overload(&self, file: FileId, hits: &[Hit<'a>], args: &[ExprId], count: usize) -> Vec<Hit<'a>> {
        if hits.len() <= 1 {
            return hits.to_vec();
        }
        self.without_doubt(|| {
            let chosen = self.closely_fitting(file, hits, args, count);
            let chosen = chosen.unwrap_or_else(|| self.cheapest(file, self.candidates(file, hits.iter(), count), args));
            if chosen.is_empty() { hits.to_vec() } else { chosen.into_iter().map(|(hit, _)| hit.clone()).collect() }
        })
    }

    /// Among very many overloads, those that fit so well that no conversion could do better.
    fn closely_fitting<'h>(
        &self,
        file: FileId,
        hits: &'h [Hit<'a>],
        args: &[ExprId],
        count: usize,
    ) -> Option<Vec<Candidate<'h, 'a>>> {
        let values = (hits.len() > MANY && args.len() == count).then(|| self.values(file, args))?;
        let near = self.overloads_taking(hits, |hit| hit.def, &values);
        let chosen = self.cheapest(file, self.candidates(file, near.into_iter(), count), args);
        let cost = self.cost(self.rules(file), &chosen.first()?.1, &values);
        let are_objects = values.iter().all(|value| matches!(value, Value::Object(..)));
        (cost == 0 || are_objects && cost < LEAST_CONVERSION).then_some(chosen)
    }

    /// The overloads that take `count` arguments and are not overridden.
    fn candidates<'h>(
        &self,
        file: FileId,
        hits: impl Iterator<Item = &'h Hit<'a>>,
        count: usize,
    ) -> Vec<Candidate<'h, 'a>> {
        let mut candidates: Vec<Candidate<'h, 'a>> = Vec::new();
        // The overloads of one type stand together, and none of them hides another.
        let (mut holder, mut inherited_by) = (None, 0);
        for (hit, signature) in hits.filter_map(|hit| Some((hit, self.signature(hit)?))) {
            let parent = self.parent(self.prototype(hit.def));
            if std::mem::replace(&mut holder, parent) != parent {
                inherited_by = candidates.len();
            }
            let is_hidden = || {
                candidates[..inherited_by].iter().any(|(earlier, other)| {
                    self.rules(file).may_override(self, earlier.def, hit.def)
                        && is_same_list(&signature.params, &other.params)
                })
            };
            if self.takes_count(hit, &signature, count) && !is_hidden() {
                candidates.push((hit, signature));
            }
        }
        candidates
    }

    pub(super) fn takes_count(&self, hit: &Hit<'a>, signature: &Signature<'a>, count: usize) -> bool {
        let def = self.def(self.prototype(hit.def));
        let optional = usize::from(def.optional_params) + usize::from(def.flags.has(Flags::VARIADIC));
        count + optional >= signature.params.len() && (count <= signature.params.len() || signature.is_variadic)
    }

    fn cheapest<'h>(
        &self,
        file: FileId,
        mut candidates: Vec<Candidate<'h, 'a>>,
        args: &[ExprId],
    ) -> Vec<Candidate<'h, 'a>> {
        if candidates.len() > 1 {
            let (rules, args) = (self.rules(file), self.values(file, args));
            let costs: Vec<_> = candidates.iter().map(|(_, signature)| self.cost(rules, signature, &args)).collect();
            let (least, mut costs) = (costs.iter().min().copied(), costs.iter());
            candidates.retain(|_| costs.next().copied() == least);
        }
        candidates
    }

    pub(super) fn cost(&self, rules: &dyn Rules, signature: &Signature<'a>, args: &[Value<'a>]) -> u32 {
        let fit = |(index, arg): (usize, &Value<'a>)| {
            let param = signature.param(index)?;
            let is_rest = signature.is_variadic && index + 1 == signature.params.len();
            let element = arg.args().first().filter(|_| is_rest && matches!(arg, Value::Builtin("[]", _)));
            element.and_then(|element| self.fit(rules, param, element)).or_else(|| self.fit(rules, param, arg))
        };
        let sum = args.iter().enumerate().map(fit).sum::<Option<u32>>();
        sum.map_or(MISFIT, |sum| sum + VARIADIC * u32::from(signature.is_variadic))
    }

    /// Splits the functions of several alternatives into sets of overloads. No argument chooses between the sets.
    pub fn rival_sets<'h>(&self, file: FileId, hits: &'h [Hit<'a>]) -> Vec<&'h [Hit<'a>]> {
        let receiver = |hit: &'h Hit<'a>| {
            let is_this =
                |param: &Param| matches!(param, Param::Def(def) if self.def(*def).kind != Kind::TypeParameter);
            hit.bindings.iter().rfind(|(param, _)| is_this(param)).map(|(_, receiver)| receiver)
        };
        let has_overloads = self.rules(file).inherits_overloads();
        let are_overloads = |one: &'h Hit<'a>, other: &'h Hit<'a>| {
            if has_overloads {
                return receiver(one).zip(receiver(other)).is_none_or(|(one, other)| one == other);
            }
            (one.def.file, self.parent(one.def)) == (other.def.file, self.parent(other.def))
                && !self.def(other.def).flags.has(Flags::CONDITIONAL)
        };
        let mut sets = Vec::new();
        let mut start = 0;
        for end in 1..=hits.len() {
            if hits.get(end).is_none_or(|next| !are_overloads(&hits[end - 1], next)) {
                sets.push(&hits[std::mem::replace(&mut start, end)..end]);
            }
        }
        sets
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
