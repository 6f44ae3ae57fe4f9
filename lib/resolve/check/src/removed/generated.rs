//! The names that frameworks and templates make of a removed one.

use cx_language::Accessors;
use cx_record::Kind;
use cx_resolver::DefRef;
use cx_store::Index;
use cx_text::names::uncapitalised;
use cx_text::words;

use super::{Fate, Removed};
use crate::edits::Edits;
use crate::names::definitions_named;
use crate::unparsed::offsets_of;

impl Removed {
    /// The name, and how templates spell it: `<price-tag>` for a component, `user.name` for `getName`.
    pub fn spellings(&self) -> Vec<String> {
        let frameworks = &self.lang.spec().frameworks;
        let mut spellings = vec![self.name.clone()];
        let parts = words::parts(&self.name);
        if frameworks.have_components && parts.len() > 1 && !self.name.contains('_') {
            spellings.push(parts.join("-"));
        }
        let property = frameworks.getter_starts.iter().find_map(|start| self.name.strip_prefix(start));
        spellings.extend(property.filter(is_capitalised).map(uncapitalised));
        spellings
    }

    /// What goes with it: `Audit` for `AuditAttribute`, `published` for `scopePublished`, or a field's accessors.
    pub(super) fn derived(&self, index: &Index) -> Vec<Self> {
        let derive = |name: String| Self {
            kind: self.kind.map(|kind| if kind.is_type() { kind } else { Kind::Method }),
            signature: None,
            namesakes: definitions_named(index, &name, self.lang),
            name,
            ..self.clone()
        };
        self.derived_names(index).into_iter().map(derive).collect()
    }

    fn derived_names(&self, index: &Index) -> Vec<String> {
        let frameworks = &self.lang.spec().frameworks;
        match self.kind {
            _ if self.fate.still_exists() => Vec::new(),
            Some(Kind::Class) => {
                let short = frameworks.optional_class_ending.and_then(|ending| self.name.strip_suffix(ending));
                Vec::from_iter(short.filter(is_capitalised).map(str::to_owned))
            }
            Some(Kind::Method) => {
                let short = frameworks.optional_method_start.and_then(|start| self.name.strip_prefix(start));
                Vec::from_iter(short.filter(is_capitalised).map(uncapitalised))
            }
            Some(Kind::Field) if self.name.is_ascii() => {
                let (first, rest) = self.name.split_at(1);
                let verbs = self.accessors(index).map_or(&[][..], |accessors| accessors.verbs);
                verbs.iter().map(|verb| format!("{verb}{}{rest}", first.to_ascii_uppercase())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The library that generates methods in its file, if any.
    fn accessors(&self, index: &Index) -> Option<Accessors> {
        let accessors = self.lang.spec().frameworks.accessors?;
        index.source(self.home.file?).text().contains(accessors.library).then_some(accessors)
    }

    /// Whether a deleted method has given way to one that a library, or a new directive, generates.
    pub(super) fn is_generated_now(&self, edits: &Edits<'_>) -> bool {
        let index = edits.index;
        let (Some(file), Some(Kind::Method), Fate::Deleted) = (self.home.file, self.kind, &self.fate) else {
            return false;
        };
        if let Some(accessors) = self.accessors(index) {
            let field = accessors.verbs.iter().find_map(|verb| self.name.strip_prefix(verb)).map(uncapitalised);
            let has_field = field.is_some_and(|field| DefRef::named(index, file, &field).next().is_some());
            return has_field || accessors.other_methods.contains(&self.name.as_str());
        }
        let text = index.source(file).text();
        let is_new_symbol = |at: u32| text[..at as usize].ends_with(':') && edits.touches_line(file, at);
        self.lang.spec().frameworks.have_symbols && offsets_of(text, &self.name).any(is_new_symbol)
    }
}

fn is_capitalised(word: &&str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
}
