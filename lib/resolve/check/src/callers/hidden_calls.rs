//! Calls that are among nobody's uses, since they fit no overload, or stand in a template.

use cx_facts::NameId;
use cx_language::Lang;
use cx_record::{Confidence, Role};
use cx_store::{Field, FileId};

use super::{Callers, checks_types};
use crate::in_text::{is_in_comment, is_prose, occurrences};
use crate::removed::definitions_named;
use cx_resolver::arguments::call;
use cx_resolver::resolution::Resolution;
use cx_resolver::resolver::Value;
use cx_resolver::rules::{are_compatible, has_references};
use cx_resolver::uses::Use;

fn call_at(file: FileId, at: u32) -> Use {
    Use { file, at, name: NameId::NONE, role: Role::Call, confidence: Confidence::Likely, through: None }
}

impl Callers<'_, '_> {
    pub fn hidden_calls(&self) -> Vec<Use> {
        [self.unfitting_calls(), self.template_calls()].concat()
    }

    /// Where arguments choose among overloads, a call that fits none leads nowhere.
    fn unfitting_calls(&self) -> Vec<Use> {
        let (r, index, def) = (&self.navigator.resolver, self.navigator.resolver.index, self.change.def);
        let (name, owner) = (def.name(index), r.owner(def));
        if !r.rules(def.file).inherits_overloads() && self.lang() != Lang::Swift {
            return Vec::new();
        }
        let is_owner = |holder: &Value<'_>| owner.as_ref().is_some_and(|owner| owner.is_same_type(holder));
        let mut calls = Vec::new();
        for file in index.files_with(Field::Used, name) {
            let facts = index.facts(file);
            for used in facts.body.refs.iter().filter(|used| used.role == Role::Call && facts.name(used.name) == name) {
                let may_mean_it = match call::receiver(r, file, self.navigator.callee(file, used.expr).0) {
                    Some(receiver) => r.lineage(&receiver).iter().any(is_owner),
                    None => file == def.file || def.get(index).parent.is_none(),
                };
                let is_lost = || !matches!(self.navigator.resolve(file, used), Resolution::Defs(..));
                if are_compatible(index.info(file).lang, self.lang()) && may_mean_it && is_lost() {
                    calls.push(call_at(file, used.at));
                }
            }
        }
        calls
    }

    /// Only a name that nothing else has can be told in a template.
    fn template_calls(&self) -> Vec<Use> {
        let (index, def) = (self.navigator.resolver.index, self.change.def);
        let name = def.name(index);
        let is_scripted = !checks_types(self.lang()) || matches!(self.lang(), Lang::Php | Lang::TypeScript);
        let is_telling =
            cx_text::words::parts(name).len() > 1 && definitions_named(index, name, self.lang()).len() == 1;
        let mut files = if is_scripted && is_telling { index.files_that_may_hold(name.as_bytes()) } else { Vec::new() };
        files.retain(|&file| {
            let lang = index.info(file).lang;
            let has_markup = matches!(lang, Lang::Vue | Lang::Svelte) || index.path(file).ends_with(".blade.php");
            (has_markup || !has_references(lang)) && !is_prose(index, file)
        });
        let mut calls = Vec::new();
        for file in files {
            let (text, facts) = (index.source(file).text(), index.facts(file));
            let is_unread =
                |at: u32| facts.refs_at(at).is_empty() && facts.def_at(at).is_none() && facts.span_at(at).is_none();
            let is_call = |&at: &u32| {
                text[at as usize + name.len()..].starts_with('(') && is_unread(at) && !is_in_comment(index, file, at)
            };
            calls.extend(occurrences(text, name).filter(is_call).map(|at| call_at(file, at)));
        }
        calls
    }
}
