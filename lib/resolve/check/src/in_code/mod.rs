//! Whether a use of a removed name in code is left over. It is, unless it can be shown to mean something else.

mod bare_names;
mod modules;
mod values;

use cx_facts::{Expr, ExprId, Ref, Space};
use cx_record::{Confidence, Kind, Role};
use cx_resolver::arguments::Signature;
use cx_resolver::arguments::call::{self, Call};
use cx_resolver::{Hit, Meaning, Navigator, Param, Resolver, Value};
use cx_store::{FileId, Index};

use crate::edits::Edits;
use crate::names::{last_name, owner_name};
use crate::removed::Removed;

/// What is known of one use, gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Left(Confidence),
    /// No use, or a key of something unknown: only its spelling can tie it to the name.
    OnlySpelled,
    SomethingElse,
}

/// One use of a removed name.
pub struct InCode<'c, 'a> {
    pub index: &'a Index,
    pub navigator: &'c Navigator<'a>,
    pub edits: &'c Edits<'a>,
    pub removed: &'c Removed,
    pub file: FileId,
    pub used: &'c Ref,
}

impl<'a> InCode<'_, 'a> {
    /// How many imports of imports are followed.
    const MAX_HOPS: u32 = 6;

    pub fn judge(&self) -> Finding {
        let (r, file) = (self.resolver(), self.file);
        let (named, _) = self.navigator.callee(file, self.used.expr);
        let is_key = self.used.role != Role::Call;
        let left = match (r.expr(file, named), self.navigator.meaning_or_whole(file, named)) {
            // An import inside a function binds a local, which is judged as any other import is.
            (Expr::Local(..), _) if self.used.role != Role::Import => None,
            (_, Meaning::Defs(hits)) => self.resolved(named, &hits),
            (_, Meaning::Value(Value::Module(_))) => None,
            (Expr::Member { of, space: Space::Key, .. }, _) if is_key && self.is_parameter_of(&r.value(file, *of)) => {
                None
            }
            (Expr::Member { of, space: Space::Key, .. }, _) if is_key && !self.is_owner(&r.value(file, *of)) => {
                return Finding::OnlySpelled;
            }
            (Expr::Unknown, _) => return Finding::OnlySpelled,
            _ if self.removed.was_hidden_from(self.index, file) => None,
            _ => self.unresolved(named, 0),
        };
        left.map_or(Finding::SomethingElse, Finding::Left)
    }

    /// A use that leads somewhere is still left if that is a mere prototype, or overloads that do not take it.
    fn resolved(&self, named: ExprId, hits: &[Hit<'a>]) -> Option<Confidence> {
        if hits.iter().all(|hit| self.removed.has_left_prototype(self.index, hit.def)) {
            return Some(Confidence::Likely);
        }
        let receiver = call::receiver(self.resolver(), self.file, named).unwrap_or_default();
        (self.is_lost_by_one_of(&receiver) || self.fits_only_removed(&receiver, hits)).then_some(Confidence::Likely)
    }

    /// Whether the receiver has several types, of which one has lost the name.
    fn is_lost_by_one_of(&self, receiver: &Value<'a>) -> bool {
        let r = self.resolver();
        let name = self.index.facts(self.file).name(self.used.name);
        let has_lost_it = |one: &Value<'a>| {
            self.is_owner(one) && r.member(r.rules(self.file), one, name, Space::Any).hits().is_empty()
        };
        receiver.alternatives().len() > 1 && !self.removed.overrode && receiver.alternatives().iter().any(has_lost_it)
    }

    /// Whether a call fits the removed overload, and none of those that remain.
    fn fits_only_removed(&self, receiver: &Value<'a>, hits: &[Hit<'a>]) -> bool {
        let (r, index, removed) = (self.resolver(), self.index, self.removed);
        let (Some(call), Some(old)) = (self.call(), &removed.signature) else { return false };
        let overloads = if removed.was(Kind::Constructor) && r.def(hits[0].def).kind.is_type() {
            r.constructors(&Value::object(hits[0].def))
        } else {
            hits.to_vec()
        };
        let was_candidate = overloads.iter().any(|hit| owner_name(index, hit.def) == removed.owner)
            || self.is_owner(receiver)
            || *receiver == Value::Unknown && removed.was_in(self.file);
        let takes_call =
            |hit: &Hit<'_>| Signature::of(index, hit.def).is_none_or(|it| it.parameters.is_none() || call.fits(&it));
        was_candidate && call.fits(old) && !overloads.iter().any(takes_call)
    }

    fn unresolved(&self, expr: ExprId, hops: u32) -> Option<Confidence> {
        let (r, outline) = (self.resolver(), self.index.outline(self.file));
        match r.expr(self.file, expr) {
            _ if hops > Self::MAX_HOPS => Some(Confidence::Name),
            Expr::Apply { of, .. } | Expr::Instance { of, .. } | Expr::Local(_, of) => self.unresolved(*of, hops + 1),
            // An import under another name brings something else.
            Expr::Member { name, .. } if self.index.facts(self.file).name(*name) != self.removed.name => None,
            Expr::Member { .. } => match call::receiver(r, self.file, expr) {
                Some(receiver) => receiver.alternatives().iter().filter_map(|one| self.member_of(one, expr)).min(),
                None => self.bare_name(),
            },
            Expr::Either(parts) => parts.iter().filter_map(|part| self.unresolved(*part, hops + 1)).min(),
            Expr::Module(_) if hops > 0 => self.through_import(expr),
            Expr::Name { .. } | Expr::Module(_) => {
                let mut imports = outline.imports.iter().filter(|import| import.binds_name());
                match imports.find(|import| outline.name(import.alias) == self.removed.name && import.value != expr) {
                    Some(import) => self.unresolved(import.value, hops + 1),
                    None => self.bare_name(),
                }
            }
            _ => None,
        }
    }

    fn resolver(&self) -> &Resolver<'a> {
        &self.navigator.resolver
    }

    fn call(&self) -> Option<Call> {
        let name_end = self.used.at + self.removed.name.len() as u32;
        Call::at(self.navigator, self.file, self.used.at, name_end).filter(|call| !call.is_spread)
    }

    /// Whether the name is that of a parameter of `callee`.
    fn is_parameter_of(&self, callee: &Value<'a>) -> bool {
        let functions = match callee {
            Value::Callable(hits) => hits.to_vec(),
            Value::Type(instance) => self.resolver().constructors(instance),
            _ => return false,
        };
        let parameters = functions.iter().filter_map(|hit| Signature::of(self.index, hit.def)?.parameters);
        parameters.flatten().any(|parameter| parameter.name == self.removed.name)
    }

    /// Whether the standard library has a member of this name.
    fn is_common(&self) -> bool {
        self.resolver().rules(self.file).library().has_member(&self.removed.name)
    }

    fn mentions_owner(&self) -> bool {
        !self.removed.owner.is_empty() && self.index.facts(self.file).find_name(&self.removed.owner).is_some()
    }

    /// Whether `value` is of the type that had the name, or of a subtype.
    fn is_owner(&self, value: &Value<'a>) -> bool {
        let (r, removed) = (self.resolver(), self.removed);
        let is_it = |one: &Value<'a>| match one {
            Value::Object(def, _) | Value::Param(Param::Def(def)) => removed.owners.contains(def),
            Value::Outside(name, _) | Value::Builtin(name, _) => {
                // A library's type of the same name may have taken the owner's place.
                last_name(name) == removed.owner
                    && !removed.was_in(self.file)
                    && removed.lang.spec().members.may_join_foreign_types
                    && removed.owners.iter().any(|owner| r.def(*owner).kind.is_type())
                    && !self.is_common()
            }
            _ => false,
        };
        let value = if let Value::Type(inner) = value { inner } else { value };
        !removed.owner.is_empty() && (is_it(value) || r.lineage(value).iter().any(is_it))
    }
}
