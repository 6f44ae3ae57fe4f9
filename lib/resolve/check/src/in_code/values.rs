//! A removed member that is asked of a value.

use super::{InCode, is_known_whole};
use crate::callers::checks_types;
use cx_facts::{ExprId, Space};
use cx_language::Lang;
use cx_record::{Confidence, Kind, Role};
use cx_resolver::DefRef;
use cx_resolver::guess::is_called_after;
use cx_resolver::resolver::{Value, Values};
use cx_text::words;

impl<'a> InCode<'_, 'a> {
    /// `expr` asks `receiver` for the name, and does not find it.
    pub(super) fn member_of(&self, receiver: &Value<'a>, expr: ExprId) -> Option<Confidence> {
        let (r, index, removed) = (self.resolver(), self.index(), self.removed);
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
            Value::Outside(..) if !checks_types(removed.lang) && !removed.went_with_owner() => {
                let is_alone = removed.namesakes.is_empty() && removed.is_distinctive() && !self.is_common();
                (is_alone || self.is_called_after_owner(expr)).then_some(Confidence::Likely)
            }
            Value::Object(def, _) if removed.is_key(index) && removed.home.file == Some(def.file) => {
                r.name_of(*def).is_empty().then_some(Confidence::Likely)
            }
            Value::Object(..) | Value::Param(_) => {
                let is_known_whole = is_known_whole(r, receiver);
                let is_universal = r.rules(self.file).library().universal(receiver, &removed.name).is_some();
                // A Rust type gets many methods from macros and blanket impls that cx does not see.
                let may_be_implied =
                    is_universal || self.is_common() && (!is_known_whole || removed.lang == Lang::Rust);
                let is_alone = removed.namesakes.is_empty() && !may_be_implied;
                let is_evident = match removed.went_with_owner() || removed.is_key(index) {
                    true => is_known_whole && removed.is_distinctive(),
                    false => is_known_whole || removed.is_distinctive(),
                };
                (is_alone && is_evident).then_some(Confidence::Likely)
            }
            _ => None,
        }
    }

    /// Whether it could be called on a library's type, as a trait's method or an extension method can.
    fn was_extension(&self) -> bool {
        let (index, removed) = (self.index(), self.removed);
        match removed.lang {
            Lang::Rust => removed.is_distinctive() && removed.owners.iter().any(|it| it.get(index).kind == Kind::Trait),
            Lang::CSharp => removed.signature.as_ref().is_some_and(|signature| signature.has_receiver),
            _ => false,
        }
    }

    /// A member of a value whose type is not known.
    pub(super) fn on_unknown(&self, expr: ExprId) -> Option<Confidence> {
        let (index, removed) = (self.index(), self.removed);
        if removed.went_with_owner() || self.is_used_otherwise() {
            return None;
        }
        if self.is_called_after_owner(expr) {
            return Some(Confidence::Likely);
        }
        let receiver = self.navigator.receiver_words(self.file, expr);
        let owner_of = |def: &DefRef| index.outline(def.file).owner_name(def.id);
        // The owner may have the name yet, as an overload or from a supertype.
        let is_namesakes = |def: &DefRef| {
            receiver.last().is_some_and(|word| words::parts(owner_of(def)).last() == Some(word))
                || is_called_after(&receiver, &words::parts(owner_of(def)))
                || owner_of(def) == removed.owner && !removed.is_key(index)
        };
        if removed.namesakes.iter().any(is_namesakes) || self.is_inherited() {
            return None;
        }
        let is_alone = removed.namesakes.is_empty() && !self.is_common();
        if is_alone && removed.is_distinctive() {
            return Some(Confidence::Likely);
        }
        if removed.is_key(index) {
            let is_called_so = is_called_after(&receiver, &words::parts(removed.module_name()));
            return (is_called_so || is_alone && self.used.role == Role::Call).then_some(Confidence::Name);
        }
        // Where types are written out, a value of unknown type comes from a library, unless the file has the owner.
        let is_untyped = !checks_types(removed.lang) || removed.lang == Lang::Php;
        let may_be_owner = !self.is_common() && (is_untyped || self.mentions_owner());
        may_be_owner.then_some(if is_alone { Confidence::Likely } else { Confidence::Name })
    }

    /// Whether the use has a form that the removed definition did not allow.
    pub(super) fn is_used_otherwise(&self) -> bool {
        let call = self.call();
        let tells_fields_from_methods = matches!(self.removed.lang, Lang::Rust | Lang::Java);
        match (&self.removed.signature, call) {
            (Some(old), Some(call)) if old.parameters.is_some() => {
                self.removed.lang != Lang::JavaScript && !call.fits(old)
            }
            (_, Some(_)) => tells_fields_from_methods && self.removed.kind == Some(Kind::Field),
            (_, None) => {
                let follows_dot = self.index().source(self.file).slice(0, self.used.at).ends_with('.');
                tells_fields_from_methods
                    && follows_dot
                    && self.removed.kind == Some(Kind::Method)
                    && self.used.role != Role::Call
            }
        }
    }

    pub(super) fn is_inherited(&self) -> bool {
        let r = self.resolver();
        let Some(name) = self.removed.namesakes.first().map(|def| r.name_of(*def)) else { return false };
        self.removed.owners.iter().any(|owner| {
            let instance = Value::Object(*owner, Values::default());
            !r.member(r.rules(owner.file), &instance, name, Space::Any).hits().is_empty()
        })
    }

    pub(super) fn is_called_after_owner(&self, expr: ExprId) -> bool {
        is_called_after(&self.navigator.receiver_words(self.file, expr), &words::parts(&self.removed.owner))
    }
}
