//! Chooses among functions of one name, by the number and the types of the arguments.

use std::rc::Rc;

use cx_facts::{ExprId, Flags};
use cx_record::Kind;
use cx_store::FileId;

use super::calls::Signature;
use super::library::Group;
use super::signature_tree::SignatureTree;
use super::{Hit, Param, Resolver, Rules, TypeKey, Value};
use crate::DefRef;
use crate::memo::MANY;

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
            let chosen = chosen
                .unwrap_or_else(|| self.cheapest(file, self.candidates(file, hits.iter(), args, count), args, count));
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
        let is_in_order = || args.iter().all(|arg| self.label_of(file, *arg).is_none());
        let values = (hits.len() > MANY && args.len() == count && is_in_order()).then(|| self.values(file, args))?;
        let near = self.overloads_taking(hits, |hit| hit.def, &values);
        let chosen = self.cheapest(file, self.candidates(file, near.into_iter(), args, count), args, count);
        let cost = self.cost(file, &chosen.first()?.1, args, count);
        let are_objects = values.iter().all(|value| matches!(value, Value::Object(..)));
        (cost == 0 || are_objects && cost < LEAST_CONVERSION).then_some(chosen)
    }

    /// The overloads in which each parameter is generic, or has the type of its argument or a supertype.
    pub(crate) fn overloads_taking<'o, T>(
        &self,
        overloads: &'o [T],
        def_of: impl Fn(&T) -> DefRef,
        args: &[Value<'a>],
    ) -> Vec<&'o T> {
        let (Some(first), Some(last)) = (overloads.first(), overloads.last()) else { return Vec::new() };
        let key = (def_of(first), def_of(last), overloads.len());
        let tree = self.caches.signature_trees.get(key, |_| Rc::new(self.signature_tree(overloads.iter().map(def_of))));
        let types_of = |arg| self.lineage(arg).iter().map(TypeKey::of).chain([TypeKey::Other]).collect();
        tree.matching(args.iter().map(types_of)).into_iter().map(|position| &overloads[position]).collect()
    }

    fn signature_tree(&self, overloads: impl Iterator<Item = DefRef>) -> SignatureTree<'a> {
        let mut tree = SignatureTree::new();
        for (position, def) in overloads.enumerate() {
            let Some(signature) = self.signature(&def.into()) else { continue };
            let prototype = self.def(self.prototype(def));
            if prototype.flags.has(Flags::VARIADIC) {
                tree.variadic.push(position);
            } else {
                tree.insert(position, &signature.params, usize::from(prototype.optional_params));
            }
        }
        tree
    }

    /// The overloads that take `count` arguments, which start with `args`, and are not overridden.
    fn candidates<'h>(
        &self,
        file: FileId,
        hits: impl Iterator<Item = &'h Hit<'a>>,
        args: &[ExprId],
        count: usize,
    ) -> Vec<Candidate<'h, 'a>> {
        let rules = self.rules(file);
        let mut candidates: Vec<Candidate<'h, 'a>> = Vec::new();
        // The overloads of one type stand together, and none of them hides another.
        let mut holder = None;
        let mut inherited_by = 0;
        for (hit, signature) in hits.filter_map(|hit| Some((hit, self.signature(hit)?))) {
            let parent = self.parent(self.prototype(hit.def));
            if parent != holder {
                holder = parent;
                inherited_by = candidates.len();
            }
            let is_hidden = || {
                candidates[..inherited_by].iter().any(|(earlier, other)| {
                    rules.may_override(self, earlier.def, hit.def)
                        && rules.library().is_same_list(&signature.params, &other.params)
                })
            };
            let takes_them =
                self.takes_count(hit, &signature, count) && self.places(file, &signature, args, count).is_some();
            if takes_them && !is_hidden() {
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
        count: usize,
    ) -> Vec<Candidate<'h, 'a>> {
        if candidates.len() > 1 {
            let costs: Vec<_> = candidates.iter().map(|(_, it)| self.cost(file, it, args, count)).collect();
            let least = costs.iter().min();
            let cheapest = candidates.into_iter().zip(&costs).filter(|(_, cost)| Some(*cost) == least);
            candidates = cheapest.map(|(candidate, _)| candidate).collect();
        }
        if candidates.len() > 1 && args.len() == count && self.rules(file).profile().has_named_arguments {
            self.prefer_fewest_defaults(file, &mut candidates, args);
        }
        candidates
    }

    /// Of overloads that want the same types for the arguments, that which leaves the fewest to their defaults wins.
    fn prefer_fewest_defaults(&self, file: FileId, candidates: &mut Vec<Candidate<'_, 'a>>, args: &[ExprId]) {
        let wanted = |(_, signature): &Candidate<'_, 'a>| {
            let places = self.places(file, signature, args, args.len()).unwrap_or_default();
            Vec::from_iter(places.into_iter().map(|place| signature.param(place).cloned().unwrap_or_default()))
        };
        let Some(shortest) = candidates.iter().min_by_key(|(_, signature)| signature.params.len()) else { return };
        let (length, types) = (shortest.1.params.len(), wanted(shortest));
        let library = self.rules(file).library();
        candidates.retain(|other| other.1.params.len() == length || !library.is_same_list(&wanted(other), &types));
    }

    pub(super) fn cost(&self, file: FileId, signature: &Signature<'a>, args: &[ExprId], count: usize) -> u32 {
        let rules = self.rules(file);
        let Some(placed) = self.placed(file, signature, args, count) else { return MISFIT };
        let fit = |(index, arg): &(usize, Value<'a>)| {
            let param = signature.param(*index)?;
            let is_rest = match self.named_parameters(file, signature) {
                Some((_, parameters)) => parameters[*index].repeats,
                None => signature.is_variadic && index + 1 == signature.params.len(),
            };
            let element = arg.args().first().filter(|_| is_rest && rules.library().is_in(Group::Array, arg));
            element.and_then(|element| self.fit(rules, param, element)).or_else(|| self.fit(rules, param, arg))
        };
        let sum = placed.iter().map(fit).sum::<Option<u32>>();
        sum.map_or(MISFIT, |sum| sum + VARIADIC * u32::from(signature.is_variadic))
    }

    /// Splits the functions of several alternatives into sets of overloads. No argument chooses between the sets.
    pub fn rival_sets<'h>(&self, file: FileId, hits: &'h [Hit<'a>]) -> Vec<&'h [Hit<'a>]> {
        let has_overloads = self.rules(file).profile().has_overloads;
        let are_overloads = |one: &Hit<'a>, other: &Hit<'a>| {
            if has_overloads {
                return self.receiver(one).zip(self.receiver(other)).is_none_or(|(one, other)| one == other);
            }
            (one.def.file, self.parent(one.def)) == (other.def.file, self.parent(other.def))
                && !self.def(other.def).flags.has(Flags::CONDITIONAL)
        };
        hits.chunk_by(are_overloads).collect()
    }

    /// The value on which a member was found.
    fn receiver<'h>(&self, hit: &'h Hit<'a>) -> Option<&'h Value<'a>> {
        let is_this = |param: &Param| matches!(param, Param::Def(def) if self.def(*def).kind != Kind::TypeParameter);
        hit.bindings.iter().rfind(|(param, _)| is_this(param)).map(|(_, receiver)| receiver)
    }

    /// The cost of passing `arg` for `param`, if that can be done.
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
                Some(wanted) if rules.profile().has_strict_closures => {
                    (params.len() == wanted.params.len()).then_some(0)
                }
                Some(wanted) => (params.len() <= wanted.params.len()).then_some(0),
                None => matches!(param, Value::Builtin(name, _) if !rules.is_value_type(name)).then_some(UNKNOWN_FIT),
            },
            (_, Value::Callable(_) | Value::Type(_)) => {
                Some(if self.as_function(rules, param).is_some() { 0 } else { UNKNOWN_FIT })
            }
            (Value::Builtin(wanted, elements), Value::Builtin(given, _))
                if wanted == given && [Group::Array, Group::List].iter().any(|it| rules.library().is_in(*it, arg)) =>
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
