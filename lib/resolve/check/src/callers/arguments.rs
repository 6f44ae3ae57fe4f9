//! Whether an unedited argument suits the new type of its parameter.

use cx_facts::{Def, Flags};
use cx_language::Lang;
use cx_record::Kind;
use cx_text::words::is_identifier_char;

use super::literals::{Literal, literal_kind, literal_kind_of};
use super::{Callers, checks_types};
use crate::removed::definitions_named;
use cx_resolver::arguments::call::Argument;
use cx_resolver::arguments::signature::Parameter;
use cx_resolver::resolver::Value;
use cx_resolver::uses::Use;

/// Types that take whatever was passed before.
const ANY_TYPE: [&str; 10] = ["any", "unknown", "Any", "Object", "object", "interface", "impl", "auto", "mixed", "dyn"];

impl Callers<'_, '_> {
    pub(super) fn needs_other_type(
        &self,
        argument: &Argument,
        before: &Parameter,
        after: &Parameter,
        found: &Use,
    ) -> bool {
        let (r, range) = (&self.navigator.resolver, &argument.range);
        if !self.differ(&before.written_type, &after.written_type) || self.takes_more(before, after) {
            return false;
        }
        let text = r.index.source(found.file).slice(range.start, range.end);
        let value = text.get(argument.name.len()..).unwrap_or(text).trim_start_matches([' ', '=', ':']);
        // A literal that spells the old type is one of that type.
        if self.lang() == Lang::Go && value.starts_with(&format!("{}{{", before.written_type.concat())) {
            return true;
        }
        // An address is taken for a parameter that wants one no more.
        let starts_with_mark = |written: &[String]| written.first().is_some_and(|mark| mark == "&" || mark == "*");
        let has_lost_mark = starts_with_mark(&before.written_type) && !starts_with_mark(&after.written_type);
        if value.starts_with('&') && has_lost_mark && before.written_type.ends_with(&after.written_type) {
            return true;
        }
        match literal_kind(value) {
            Some(Literal::Other) => false,
            Some(kind) => match literal_kind_of(&after.written_type) {
                Some(wanted) => wanted != kind,
                // A named type may well take a number or a text.
                None => kind == Literal::Boolean && literal_kind_of(&before.written_type) == Some(kind),
            },
            None => {
                !self.edits.may_retype(r, found.file, range.start, range.end)
                    && !self.has_type(found, argument, before, after)
            }
        }
    }

    /// Whether two written types are different ones, of which the old can still be had.
    pub(super) fn differ(&self, old: &[String], new: &[String]) -> bool {
        checks_types(self.lang())
            && old != new
            && !old.is_empty()
            && !new.is_empty()
            && !old.iter().any(|word| self.edits.removes(word))
    }

    /// Whether the new type takes all that the old one took, as far as their spelling tells.
    fn takes_more(&self, before: &Parameter, after: &Parameter) -> bool {
        let (old, new) = (&before.written_type, &after.written_type);
        let is_new_word = |word: &&String| !old.contains(word);
        let is_generic = |word: &String| {
            ANY_TYPE.contains(&word.as_str())
                || word.len() == 1 && word.starts_with(char::is_uppercase)
                || self.is_defined_as(word, |def| def.kind == Kind::TypeParameter)
        };
        let keeps_all = old.iter().all(|word| new.contains(word));
        let is_widened = keeps_all && new.iter().filter(is_new_word).any(|mark| matches!(&**mark, "|" | "?" | "."));
        let (old_text, new_text) = (old.concat(), new.concat());
        let is_coerced = match self.lang() {
            // Types are compared by their shape, which only the compiler does well.
            Lang::TypeScript => literal_kind_of(old).is_none() && literal_kind_of(new).is_none(),
            Lang::Rust => {
                old_text.starts_with('&') && new_text.starts_with('&') && !new_text.starts_with("&mut") && {
                    let is_view = ["&str", "&Path", "&OsStr"].contains(&&*new_text) || new_text.starts_with("&[");
                    is_view || old_text.contains(&new_text[1..])
                }
            }
            Lang::Java if new_text.contains('?') => old.first() == new.first(),
            Lang::Cpp => old_text.trim_end_matches('&') == new_text.trim_end_matches('&'),
            _ => old_text.eq_ignore_ascii_case(&new_text),
        };
        let converts_numbers = !matches!(self.lang(), Lang::Go | Lang::Rust | Lang::Swift | Lang::Kotlin);
        let are_numbers = [old, new].iter().all(|it| literal_kind_of(it) == Some(Literal::Number));
        let is_alias = |word: &String| {
            !(old.contains(word) && new.contains(word)) && self.is_defined_as(word, |def| def.flags.has(Flags::ALIAS))
        };
        new.iter().filter(is_new_word).any(is_generic)
            || old.iter().chain(new).any(is_alias)
            || is_widened
            || is_coerced
            || converts_numbers && are_numbers
    }

    /// Whether some definition called `name` passes `test`: one in the changed file, or one that others can name.
    pub(super) fn is_defined_as(&self, name: &str, test: impl Fn(&Def) -> bool) -> bool {
        let index = self.navigator.resolver.index;
        let outline = index.outline(self.change.def.file);
        let own = index.defs_named(self.change.def.file, name).iter().map(|id| outline.def(*id));
        own.chain(definitions_named(index, name, self.lang()).iter().map(|def| def.get(index))).any(test)
    }

    /// Whether an argument is known to be of a parameter's new type, or of a subtype.
    fn has_type(&self, found: &Use, argument: &Argument, before: &Parameter, parameter: &Parameter) -> bool {
        let (r, index) = (&self.navigator.resolver, self.navigator.resolver.index);
        let Some(wanted) = parameter.written_type.iter().find(|word| word.starts_with(is_identifier_char)) else {
            return false;
        };
        let is_new_name = !before.written_type.contains(wanted);
        let facts = index.facts(found.file);
        let last = facts.refs_at(argument.range.end - 1).iter().map(|used| r.value(found.file, used.expr));
        let is_wanted = |holder: &Value<'_>| match holder {
            Value::Object(def, _) => r.name_of(*def) == wanted,
            Value::Builtin(name, _) => name == wanted || r.rules(found.file).library().distance(name, wanted).is_some(),
            _ => false,
        };
        // Whether a value has the methods of an interface is not worked out.
        let is_interface = || self.is_defined_as(wanted, |def| def.kind == Kind::Interface);
        is_new_name && (last.flat_map(|value| r.lineage(&value)).any(|holder| is_wanted(&holder)) || is_interface())
    }
}
