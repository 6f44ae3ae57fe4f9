//! Calls that are among nobody's uses, since they fit no overload, or stand in a template.

use cx_facts::NameId;
use cx_language::Checking;
use cx_record::{Confidence, Role};
use cx_resolver::arguments::call;
use cx_resolver::uses::Use;
use cx_resolver::{Resolution, Value};
use cx_store::{Field, FileId};
use cx_text::words;

use super::Callers;
use crate::names::definitions_named;
use crate::unparsed::{is_in_comment, is_prose, offsets_of};

impl Callers<'_, '_> {
    pub fn hidden_calls(&self) -> Vec<Use> {
        [self.unfitting_calls(), self.template_calls()].concat()
    }

    /// Where arguments choose among overloads, a call that fits none leads nowhere.
    fn unfitting_calls(&self) -> Vec<Use> {
        let (r, index, def) = (&self.navigator.resolver, self.index, self.def);
        if !r.rules(def.file).profile().has_overloads {
            return Vec::new();
        }
        let (name, owner) = (def.name(index), r.owner(def));
        let is_owner = |holder: &Value<'_>| owner.as_ref().is_some_and(|owner| owner.is_same_type(holder));
        let mut files = index.files_with(Field::Used, name);
        files.retain(|&file| index.info(file).lang.mixes_with(self.lang));
        let mut calls = Vec::new();
        for file in files {
            let facts = index.facts(file);
            for used in facts.body.refs.iter().filter(|used| used.role == Role::Call && facts.name(used.name) == name) {
                let may_mean_it = match call::receiver(r, file, self.navigator.callee(file, used.expr).0) {
                    Some(receiver) => r.lineage(&receiver).iter().any(is_owner),
                    None => file == def.file || def.get(index).parent.is_none(),
                };
                if may_mean_it && !matches!(self.navigator.resolve(file, used), Resolution::Defs(..)) {
                    calls.push(call_at(file, used.at));
                }
            }
        }
        calls
    }

    /// Only a name that nothing else has can be told in a template. Strictly typed code is not called from one.
    fn template_calls(&self) -> Vec<Use> {
        let (index, name) = (self.index, self.def.name(self.index));
        if self.lang.spec().types.checking == Checking::Nominal
            || words::parts(name).len() <= 1
            || definitions_named(index, name, self.lang).len() != 1
        {
            return Vec::new();
        }
        let mut calls = Vec::new();
        for file in index.files_that_may_hold(name.as_bytes()) {
            let lang = index.info(file).lang;
            if lang.has_references() && !lang.has_markup(index.path(file)) || is_prose(index, file) {
                continue;
            }
            let (text, facts) = (index.source(file).text(), index.facts(file));
            for at in offsets_of(text, name).filter(|&at| text[at as usize + name.len()..].starts_with('(')) {
                let is_unread =
                    facts.refs_at(at).is_empty() && facts.def_at(at).is_none() && facts.span_at(at).is_none();
                if is_unread && !is_in_comment(index, file, at) {
                    calls.push(call_at(file, at));
                }
            }
        }
        calls
    }
}

fn call_at(file: FileId, at: u32) -> Use {
    Use { file, at, name: NameId::NONE, role: Role::Call, confidence: Confidence::Likely, through: None }
}
