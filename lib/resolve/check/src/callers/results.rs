//! Whether an unedited use still suits the new type of a result or field.

use cx_facts::Expr;
use cx_language::conventions::keywords::{AWAIT, Modifier, RETURN, YIELD};
use cx_language::conventions::types::{Literal, NO_RESULT, WRAPPERS};
use cx_record::Kind;
use cx_resolver::Meaning;
use cx_resolver::arguments::{Signature, brackets};
use cx_resolver::uses::Use;

use super::Callers;
use crate::names::is_fully_known;

impl Callers<'_, '_> {
    /// Why what is done with the value of an unedited use, which ends at `end`, does not fit any more.
    pub(super) fn judge_result(&self, found: &Use, end: u32) -> Option<&'static str> {
        let Self { old, new, lang, .. } = self;
        let source = self.index.source(found.file);
        let before = source.slice(source.line_start(source.line_of(found.at)), found.at).trim_start();
        let after = source.slice(end, source.line_start(source.line_of(end) + 1)).trim();
        let is_statement =
            matches!(after, "" | ";") && !before.contains(['=', '(', ',', ' ']) && !before.starts_with('.');
        if self.must_now_be_awaited() {
            let is_awaited = before.contains(AWAIT) || after.contains(AWAIT) || before.starts_with(RETURN);
            let may_run_alone = is_statement && !lang.spec().calls.async_is_lazy;
            return (!is_awaited && !may_run_alone).then_some("its result must now be awaited");
        }
        let had_none = NO_RESULT.contains(&&*old.result.concat());
        if is_statement || had_none || !lang.checks_types() || old.result == new.result {
            return None;
        }
        if self.lacks_next_member(found, end) {
            return Some("its new type lacks the member that follows");
        }
        let is_left = if lang.spec().calls.have_several_results && count_of_results(old) != count_of_results(new) {
            !(before.starts_with(RETURN) && self.edits.touches_around(found.file, found.at))
        } else {
            self.changes_shape() && !self.may_be_adapted(found)
        };
        is_left.then_some("its result has another type")
    }

    fn must_now_be_awaited(&self) -> bool {
        let def = self.def.get(self.index);
        let is_generator = self.index.source(self.def.file).slice(def.body, def.end).contains(YIELD);
        self.has_gained(Modifier::Async) && !is_generator && !self.old.result.iter().any(|word| WRAPPERS.contains(word))
    }

    /// Whether a result is wrapped, unwrapped or dropped, or is another kind of plain value.
    fn changes_shape(&self) -> bool {
        let (old, new, spec) = (&self.old.result, &self.new.result, self.lang.spec());
        let is_dropped =
            NO_RESULT.contains(&&*new.concat()) && (!new.is_empty() || spec.declarations.omit_empty_result);
        let is_generic = matches!(&new[..], [word] if self.is_defined_as(word, |def| def.kind == Kind::TypeParameter));
        let is_other_kind = match (Literal::of_type(old), Literal::of_type(new)) {
            (Some(old), Some(new)) => old != new,
            (None, None) => false,
            _ => !spec.types.convert_to_plain,
        };
        is_dropped || !is_generic && self.differ(old, new) && (wrapper_of(old) != wrapper_of(new) || is_other_kind)
    }

    fn lacks_next_member(&self, found: &Use, end: u32) -> bool {
        let (r, facts) = (&self.navigator.resolver, self.index.facts(found.file));
        let text = self.index.source(found.file).text();
        let Some(member) = text[end as usize..].trim_start().strip_prefix('.') else { return false };
        facts.refs_at((text.len() - member.len()) as u32).iter().any(|used| {
            let Expr::Member { of, name, space } = self.navigator.named(found.file, used) else { return false };
            let (receiver, name) = (r.value(found.file, *of), facts.name(*name));
            let rules = r.rules(found.file);
            is_fully_known(r, &receiver)
                && !rules.library().has_member(name)
                && r.member(rules, &receiver, name, *space) == Meaning::Unknown
        })
    }
}

fn wrapper_of(written: &[String]) -> Option<&String> {
    written.first().filter(|word| WRAPPERS.contains(word))
}

fn count_of_results(signature: &Signature) -> usize {
    let text = format!("({})", signature.result.concat());
    brackets::split(&text, 0).map_or(1, |list| list.items.len())
}
