//! Whether a removed name is left where no parser resolves it: in a template, a string, a symbol or a setting.

mod strings;
mod templates;

use cx_language::Lang;
use cx_language::conventions::frameworks::QUERY_STEP;
use cx_record::path::{folder_of, is_within, name_of};
use cx_record::{Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::words;

use crate::edits::Edits;
use crate::removed::{Fate, Removed};
use crate::unparsed::{is_in_comment, is_parsed_code, is_prose, last_word, line_at, offsets_of, text_before};

/// A setting with more words on its line is a description.
const MAX_SETTING_WORDS: usize = 8;

/// One place that spells a removed name.
pub struct InText<'c> {
    pub index: &'c Index,
    pub edits: &'c Edits<'c>,
    pub removed: &'c Removed,
    pub file: FileId,
    pub at: u32,
    pub spelling: &'c str,
}

impl InText<'_> {
    pub fn judge(&self) -> Option<Confidence> {
        let &Self { index, removed, file, at, .. } = self;
        let span = index.facts(file).span_at(at);
        let is_code = is_parsed_code(index, file);
        let is_no_use = match span {
            // A step in the path of a module is no use of a definition.
            Some(span) => matches!(span.role, Role::Comment | Role::Import),
            None => !is_code && is_in_comment(index, file, at),
        };
        let is_longer_name = self.after().starts_with(removed.lang.spec().declarations.name_endings);
        if is_no_use || is_longer_name || is_prose(index, file) || removed.overrode || self.is_deliberate() {
            return None;
        }
        if removed.fate.still_exists() {
            return self.follows_old_module().then_some(Confidence::Likely);
        }
        if self.is_prop_of_home() || self.asks_for_fixture() {
            return Some(Confidence::Likely);
        }
        match span {
            Some(span) if is_code => self.in_string(index.source(file).slice(span.at, span.at + span.length)),
            _ if is_code => self.in_unread_code(),
            _ if self.is_in_expression() => self.in_expression(),
            _ if self.line().split_whitespace().count() > MAX_SETTING_WORDS => None,
            _ => self.as_word(),
        }
    }

    /// Whether it is a test's parameter, which asks for the removed function as a fixture.
    fn asks_for_fixture(&self) -> bool {
        let &Self { index, removed, file, at, .. } = self;
        let Some(fixtures) = removed.lang.spec().tests.fixtures else { return false };
        let (facts, home) = (index.facts(file), &removed.home.path);
        let function = facts.outline.enclosing(at).map(|id| facts.outline.def(id));
        let is_parameter = facts.local_at(at).is_some()
            && function.is_some_and(|def| at < def.body && facts.name(def.name).starts_with(fixtures.test_start));
        let is_shared = name_of(home) == fixtures.shared_file && is_within(index.path(file), folder_of(home));
        // A decorator that lists the name in a string gives the parameter its values.
        let is_listed_after = |mark: &str| index.source(file).text().contains(&format!("{mark}{}", removed.name));
        is_parameter
            && removed.namesakes.is_empty()
            && (is_shared || removed.was_in(file))
            && !["\"", "'", ","].into_iter().any(is_listed_after)
    }

    /// An old name that the change itself wrote beside the new one is kept on purpose, as an alias or a column's name.
    fn is_deliberate(&self) -> bool {
        let Fate::Renamed(new) = self.removed.fate else { return false };
        let extent = new.get(self.index);
        let is_in_head = new.file == self.file && (extent.start..extent.body).contains(&self.at);
        is_in_head || self.line().contains(new.name(self.index)) && self.edits.touches_line(self.file, self.at)
    }

    /// A key, a named argument, or code that the parser passed over.
    fn in_unread_code(&self) -> Option<Confidence> {
        let &Self { index, removed, file, at, .. } = self;
        let (facts, before, after) = (index.facts(file), self.before(), self.after());
        let is_declared = facts.local_at(at).is_some() || facts.def_at(at).is_some();
        if is_declared || self.spelling != removed.name || !self.lang().mixes_with(removed.lang) {
            return None;
        }
        let is_step = before.ends_with(QUERY_STEP) || after.starts_with(QUERY_STEP);
        let is_key = !facts.refs_at(at).is_empty();
        if is_step || is_key {
            let frameworks = &self.lang().spec().frameworks;
            let is_field = removed.was(Kind::Field) || frameworks.have_symbols || is_step;
            return self.as_word().filter(|_| frameworks.keys_name_members && removed.is_member(index) && is_field);
        }
        let looks_like_code = after.starts_with(['(', '<']) && !after.starts_with("</") || before.ends_with('.');
        let is_evident = removed.namesakes.is_empty() && (removed.is_distinctive() || looks_like_code);
        (is_evident && !removed.was_hidden_from(index, file)).then_some(Confidence::Name)
    }

    fn lang(&self) -> Lang {
        self.index.info(self.file).lang
    }

    fn before(&self) -> &str {
        text_before(self.index, self.file, self.at)
    }

    fn after(&self) -> &str {
        &self.index.source(self.file).text()[self.at as usize + self.spelling.len()..]
    }

    fn line(&self) -> &str {
        line_at(self.index, self.file, self.at)
    }

    /// The word before the dot, as `parcel` in `parcel.weight`. Empty where it is no word.
    fn receiver(&self) -> Option<&str> {
        let start = [".", "->", "::", "#", "@"].iter().find_map(|joint| self.before().strip_suffix(joint))?;
        Some(last_word(start.trim_end_matches(['?', '&'])))
    }

    /// Whether the file has `name` anywhere, as it is or in snake case.
    fn mentions(&self, name: &str) -> bool {
        let text = self.index.source(self.file).text();
        let snake_case = words::parts(name).join("_");
        [name, &snake_case].iter().any(|word| !word.is_empty() && offsets_of(text, word).next().is_some())
    }
}
