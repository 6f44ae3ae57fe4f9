//! Whether an unedited use still suits the new type of a result or field.

use cx_facts::Expr;
use cx_language::Lang;
use cx_record::{Confidence, Kind};

use super::literals::literal_kind_of;
use super::{Callers, Redeclared, Verdict, checks_types};
use crate::in_code::is_known_whole;
use cx_resolver::arguments::brackets;
use cx_resolver::arguments::signature::Signature;
use cx_resolver::resolver::Meaning;
use cx_resolver::uses::Use;

/// Types from which a result must be taken out before it is used as before.
const WRAPPERS: [&str; 9] =
    ["Result", "Option", "Optional", "Promise", "Future", "Task", "CompletableFuture", "Mono", "Either"];
const NO_RESULT: [&str; 5] = ["", "void", "()", "Unit", "Void"];

impl Callers<'_, '_> {
    /// For an unedited use that ends at `end`: whether what is done with its value still fits.
    pub(super) fn judge_result(&self, found: &Use, end: u32) -> Verdict {
        let (index, Redeclared { old, new, .. }) = (self.navigator.resolver.index, self.change);
        let source = index.source(found.file);
        let before = source.slice(source.line_start(source.line_of(found.at)), found.at).trim_start();
        let after = source.slice(end, source.line_start(source.line_of(end) + 1)).trim();
        let is_async = |signature: &Signature| signature.has_modifier("async");
        let is_statement =
            matches!(after, "" | ";") && !before.contains(['=', '(', ',', ' ']) && !before.starts_with('.');
        let body = self.change.def.get(index);
        let is_generator = index.source(self.change.def.file).slice(body.body, body.end).contains("yield ");
        if is_async(new)
            && !is_async(old)
            && !is_generator
            && !old.result.iter().any(|word| WRAPPERS.contains(&word.as_str()))
        {
            let is_awaited = before.contains("await") || after.contains("await") || before.starts_with("return");
            let may_run_alone = is_statement && !matches!(self.lang(), Lang::Python | Lang::Rust);
            return (!is_awaited && !may_run_alone).then_some((Confidence::Likely, "its result must now be awaited"));
        }
        let had_none = NO_RESULT.contains(&&*old.result.concat());
        if is_statement || had_none || !checks_types(self.lang()) || old.result == new.result {
            return None;
        }
        if self.lacks_next_member(found, end) {
            return Some((Confidence::Likely, "its new type lacks the member that follows"));
        }
        let is_left = if self.lang() == Lang::Go && count_of_results(old) != count_of_results(new) {
            !(before.starts_with("return") && self.edits.touches_around(found.file, found.at))
        } else {
            self.changes_shape() && !self.edits.touches_around(found.file, found.at) && !self.is_given_to_changed(found)
        };
        is_left.then_some((Confidence::Likely, "its result has another type"))
    }

    /// Whether a result is wrapped, unwrapped or dropped, or is another kind of plain value.
    fn changes_shape(&self) -> bool {
        let (old, new) = (&self.change.old.result, &self.change.new.result);
        let wrapper = |written: &[String]| written.first().filter(|word| WRAPPERS.contains(&word.as_str())).cloned();
        // Where values convert by themselves, a named type may be a plain one.
        let (old_kind, new_kind) = (literal_kind_of(old), literal_kind_of(new));
        let converts = matches!(self.lang(), Lang::C | Lang::Cpp | Lang::Php | Lang::TypeScript);
        let is_other_kind = old_kind != new_kind && (!converts || old_kind.and(new_kind).is_some());
        let is_dropped =
            NO_RESULT.contains(&&*new.concat()) && (!new.is_empty() || matches!(self.lang(), Lang::Go | Lang::Rust));
        let is_generic = matches!(&new[..], [word] if self.is_defined_as(word, |def| def.kind == Kind::TypeParameter));
        is_dropped || !is_generic && self.differ(old, new) && (wrapper(old) != wrapper(new) || is_other_kind)
    }

    fn lacks_next_member(&self, found: &Use, end: u32) -> bool {
        let (r, index) = (&self.navigator.resolver, self.navigator.resolver.index);
        let text = index.source(found.file).text();
        let Some(member) = text[end as usize..].trim_start().strip_prefix('.') else { return false };
        index.facts(found.file).refs_at((text.len() - member.len()) as u32).iter().any(|used| {
            let named = self.navigator.named(found.file, used);
            let Expr::Member { of, name, space } = named else { return false };
            let (receiver, name) = (r.value(found.file, *of), index.facts(found.file).name(*name));
            let rules = r.rules(found.file);
            is_known_whole(r, &receiver)
                && !rules.library().has_member(name)
                && r.member(rules, &receiver, name, *space) == Meaning::Unknown
        })
    }
}

fn count_of_results(signature: &Signature) -> usize {
    let text = format!("({})", signature.result.concat());
    brackets::split(&text, 0).map_or(1, |list| list.items.len())
}
