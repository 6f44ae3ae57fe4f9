//! A removed member that is asked of a value.

use cx_facts::{ExprId, Space};
use cx_language::Checking;
use cx_record::{Confidence, Kind, Role};
use cx_resolver::{Value, is_called_after};
use cx_text::words;

use super::InCode;
use crate::names::{is_fully_known, owner_name};

impl<'a> InCode<'_, 'a> {
    /// `expr` asks `receiver` for the name, and does not find it.
    pub(super) fn member_of(&self, receiver: &Value<'a>, expr: ExprId) -> Option<Confidence> {
        let (r, index, removed) = (self.resolver(), self.index, self.removed);
        match receiver {
            Value::Module(module) => self.member_of_module(module),
            _ if removed.overrode => None,
            _ if self.is_owner(receiver) => (!removed.fate.still_exists()).then_some(Confidence::Exact),
            Value::Unknown | Value::Outside(..) if !removed.is_member(index) => {
                self.through_import(expr).or_else(|| self.on_unknown_module(receiver, expr))
            }
            _ if removed.fate.still_exists() || !removed.is_member(index) => None,
            Value::Unknown => self.on_unknown(expr),
            Value::Param(_) if r.lineage(receiver).iter().all(|it| !matches!(it, Value::Object(..))) => {
                self.on_unknown(expr)
            }
            Value::Builtin(..) if self.was_extension() => {
                (removed.namesakes.is_empty() && !self.is_common()).then_some(Confidence::Likely)
            }
            Value::Type(inner) => self.member_of(inner, expr),
            Value::Builtin(name, _) if !r.rules(self.file).library().is_closed(name) => self.on_unknown(expr),
            // An attribute of what a library gives may be anything, as `request.user` is.
            Value::Outside(..) if !removed.lang.checks_types() && !removed.went_with_owner => {
                let is_unique = removed.is_unique() && !self.is_common();
                (is_unique || self.is_named_after(expr, &removed.owner)).then_some(Confidence::Likely)
            }
            Value::Object(def, _) if removed.is_key(index) && removed.was_in(def.file) => {
                def.name(index).is_empty().then_some(Confidence::Likely)
            }
            Value::Object(..) | Value::Param(_) => self.is_meant_on_other_type(receiver).then_some(Confidence::Likely),
            _ => None,
        }
    }

    /// Whether the removed member is all that could be meant, on a type of the workspace that is not its owner.
    fn is_meant_on_other_type(&self, receiver: &Value<'a>) -> bool {
        let (r, removed) = (self.resolver(), self.removed);
        let is_known = is_fully_known(r, receiver);
        // Traits bring many methods through macros and blanket implementations that cx does not see.
        let may_have_unseen = !is_known || removed.lang.spec().members.come_from_traits;
        let may_be_implied = r.rules(self.file).library().universal(receiver, &removed.name).is_some()
            || may_have_unseen && self.is_common();
        let is_evident = if removed.went_with_owner || removed.is_key(self.index) {
            is_known && removed.is_distinctive()
        } else {
            is_known || removed.is_distinctive()
        };
        removed.namesakes.is_empty() && !may_be_implied && is_evident
    }

    /// Whether it could be called on a library's type, as a trait's method or an extension method can.
    fn was_extension(&self) -> bool {
        let (removed, members) = (self.removed, &self.removed.lang.spec().members);
        let was_in_trait = removed.owners.iter().any(|owner| owner.get(self.index).kind == Kind::Trait);
        members.come_from_traits && was_in_trait && removed.is_distinctive()
            || members.may_be_extensions && removed.signature.as_ref().is_some_and(|signature| signature.has_receiver)
    }

    /// A member of a value whose type is not known.
    fn on_unknown(&self, expr: ExprId) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        if removed.went_with_owner || self.is_used_otherwise() {
            return None;
        }
        if self.is_named_after(expr, &removed.owner) {
            return Some(Confidence::Likely);
        }
        if self.may_mean_namesake(expr) || self.is_inherited() {
            return None;
        }
        let is_alone = removed.namesakes.is_empty() && !self.is_common();
        if is_alone && removed.is_distinctive() {
            return Some(Confidence::Likely);
        }
        if removed.is_key(index) {
            let is_named_so = self.is_named_after(expr, removed.module_name());
            return (is_named_so || is_alone && self.used.role == Role::Call).then_some(Confidence::Name);
        }
        // Where types are written out, a value of unknown type comes from a library, unless the file has the owner.
        let is_untyped = matches!(removed.lang.spec().types.checking, Checking::Unchecked | Checking::Optional);
        let may_be_owner = !self.is_common() && (is_untyped || self.mentions_owner());
        may_be_owner.then_some(if is_alone { Confidence::Likely } else { Confidence::Name })
    }

    /// Whether the receiver is named after another type that has the name, or the owner still has an overload.
    fn may_mean_namesake(&self, expr: ExprId) -> bool {
        let receiver = self.navigator.receiver_words(self.file, expr);
        self.removed.namesakes.iter().map(|def| owner_name(self.index, *def)).any(|owner| {
            let parts = words::parts(owner);
            !receiver.is_empty() && receiver.last() == parts.last()
                || is_called_after(&receiver, &parts)
                || owner == self.removed.owner && !self.removed.is_key(self.index)
        })
    }

    /// Whether the use has a form that the removed definition did not allow.
    fn is_used_otherwise(&self) -> bool {
        let (removed, spec) = (self.removed, self.removed.lang.spec());
        match (&removed.signature, self.call()) {
            (Some(old), Some(call)) if old.parameters.is_some() => {
                !spec.calls.ignore_missing_arguments && !call.fits(old)
            }
            _ if !spec.members.fields_differ_from_methods => false,
            (_, Some(_)) => removed.was(Kind::Field),
            (_, None) => {
                let follows_dot = self.index.source(self.file).slice(0, self.used.at).ends_with('.');
                follows_dot && removed.was(Kind::Method) && self.used.role != Role::Call
            }
        }
    }

    fn is_inherited(&self) -> bool {
        let r = self.resolver();
        let Some(name) = self.removed.namesakes.first().map(|def| r.name_of(*def)) else { return false };
        let mut owners = self.removed.owners.iter();
        owners.any(|owner| !r.member(r.rules(owner.file), &Value::object(*owner), name, Space::Any).hits().is_empty())
    }

    /// Whether the receiver in `expr` has a name like `holder`.
    fn is_named_after(&self, expr: ExprId, holder: &str) -> bool {
        is_called_after(&self.navigator.receiver_words(self.file, expr), &words::parts(holder))
    }
}
