//! Whether an unedited argument suits the new type of its parameter.

use cx_facts::{Def, Flags};
use cx_language::conventions::types::{self, Literal};
use cx_record::Kind;
use cx_resolver::Value;
use cx_resolver::arguments::Parameter;
use cx_resolver::arguments::call::Argument;
use cx_resolver::uses::Use;
use cx_text::words::is_identifier_char;

use super::Callers;
use crate::names::definitions_named;

impl Callers<'_, '_> {
    pub(super) fn needs_other_type(
        &self,
        found: &Use,
        argument: &Argument,
        before: &Parameter,
        after: &Parameter,
    ) -> bool {
        let (old, new) = (&before.written_type, &after.written_type);
        if !self.differ(old, new) || self.takes_more(old, new) {
            return false;
        }
        let (start, end) = (argument.range.start, argument.range.end);
        let text = self.index.source(found.file).slice(start, end);
        let value = text.get(argument.name.len()..).unwrap_or(text).trim_start_matches([' ', '=', ':']);
        let spells_old_type =
            self.lang.spec().types.start_literals && value.starts_with(&format!("{}{{", old.concat()));
        let is_needless_address = value.starts_with('&') && is_pointer(old) && !is_pointer(new) && old.ends_with(new);
        if spells_old_type || is_needless_address {
            return true;
        }
        match (Literal::of_value(value), Literal::of_type(new)) {
            (Some(Literal::Adaptable), _) => false,
            (Some(given), Some(wanted)) => given != wanted,
            // A named type may well take a number or a text.
            (Some(given), None) => given == Literal::Boolean && Literal::of_type(old) == Some(given),
            (None, _) => {
                !self.edits.may_retype(&self.navigator.resolver, found.file, start, end)
                    && !self.has_new_type(found, argument, old, new)
            }
        }
    }

    /// Whether two written types are different ones, of which the old can still be had.
    pub(super) fn differ(&self, old: &[String], new: &[String]) -> bool {
        self.lang.checks_types()
            && old != new
            && !old.is_empty()
            && !new.is_empty()
            && !old.iter().any(|word| self.edits.removes(word))
    }

    /// Whether the new type takes all that the old one took, as far as their spelling tells.
    fn takes_more(&self, old: &[String], new: &[String]) -> bool {
        let types = &self.lang.spec().types;
        let gained = Vec::from_iter(new.iter().filter(|word| !old.contains(word)));
        let lost = Vec::from_iter(old.iter().filter(|word| !new.contains(word)));
        let is_widened = lost.is_empty() && gained.iter().any(|mark| matches!(mark.as_str(), "|" | "?" | "."));
        let are_numbers = [old, new].iter().all(|written| Literal::of_type(written) == Some(Literal::Number));
        is_widened
            || types.convert_numbers && are_numbers
            || (types.coerces)(old, new)
            || gained.iter().any(|word| self.takes_anything(word))
            || lost.iter().chain(&gained).any(|word| self.is_defined_as(word, |def| def.flags.has(Flags::ALIAS)))
    }

    fn takes_anything(&self, name: &str) -> bool {
        types::ANY.contains(&name)
            || name.len() == 1 && name.starts_with(char::is_uppercase)
            || self.is_defined_as(name, |def| def.kind == Kind::TypeParameter)
    }

    /// Whether some definition called `name` passes `test`: one in the changed file, or one that others can name.
    pub(super) fn is_defined_as(&self, name: &str, test: impl Fn(&Def) -> bool) -> bool {
        let (index, file) = (self.index, self.def.file);
        let own = index.defs_named(file, name).iter().map(|id| index.outline(file).def(*id));
        own.chain(definitions_named(index, name, self.lang).iter().map(|def| def.get(index))).any(test)
    }

    /// Whether an argument is known to be of the new type, or of a subtype.
    fn has_new_type(&self, found: &Use, argument: &Argument, old: &[String], new: &[String]) -> bool {
        let r = &self.navigator.resolver;
        let first_name = new.iter().find(|word| word.starts_with(is_identifier_char));
        let Some(wanted) = first_name.filter(|name| !old.contains(name)) else { return false };
        let is_wanted = |holder: Value<'_>| match holder {
            Value::Object(def, _) => r.name_of(def) == wanted,
            Value::Builtin(name, _) => name == wanted || r.rules(found.file).library().distance(name, wanted).is_some(),
            _ => false,
        };
        let last_names = self.index.facts(found.file).refs_at(argument.range.end - 1);
        last_names.iter().flat_map(|used| r.lineage(&r.value(found.file, used.expr))).any(is_wanted)
            // Whether a value has the methods of an interface is not worked out.
            || self.is_defined_as(wanted, |def| def.kind == Kind::Interface)
    }
}

fn is_pointer(written: &[String]) -> bool {
    written.first().is_some_and(|mark| mark == "&" || mark == "*")
}
