//! Whether a removed name is left where no parser resolves it: in a template, a string, a symbol or a setting.

mod strings;
mod templates;

use cx_language::Lang;
use cx_record::path::{folder_of, is_within, name_of};
use cx_record::{Area, Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::classify;
use cx_text::words::{self, is_identifier_char};

use super::edits::Edits;
use super::removed::{Fate, Removed, uncapitalised};
use cx_resolver::rules;

/// How far back the start of a template's expression or comment is looked for.
const MAX_EXPRESSION_BYTES: u32 = 400;
/// A setting with more words on its line is a description.
const MAX_SETTING_WORDS: usize = 8;
const EXPRESSIONS: [(&str, &str); 7] =
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}"), ("#{", "}"), ("{!!", "!!}"), ("<?", "?>")];
const COMMENTS: [(&str, &str); 6] =
    [("<!--", "-->"), ("{#", "#}"), ("<%#", "%>"), ("{{--", "--}}"), ("/*", "*/"), ("@*", "*@")];

/// Whether a file only tells of the code, or of how it once was.
pub fn is_prose(index: &Index, file: FileId) -> bool {
    let (info, path) = (index.info(file), index.path(file));
    let is_history = folder_of(path)
        .to_lowercase()
        .split('/')
        .any(|folder| matches!(folder, "migrations" | "migrate" | ".changeset"));
    let is_record = matches!(&*classify::extension_of(path), "snap" | "patch" | "diff" | "log" | "csv" | "svg" | "out");
    let is_writing =
        info.lang == Lang::Markdown || matches!(&*classify::extension_of(path), "rst" | "adoc" | "po" | "pot");
    let is_list_to_ignore = name_of(path).starts_with('.') && name_of(path).ends_with("ignore");
    matches!(info.area, Area::Doc | Area::Generated | Area::Vendored)
        || is_history
        || is_record
        || is_writing
        || is_list_to_ignore
        || classify::is_changelog(path) && !info.parsed
}

/// Whether all of a file is code that cx has parsed, as opposed to markup or settings.
fn is_code(index: &Index, file: FileId) -> bool {
    let info = index.info(file);
    let has_markup = matches!(info.lang, Lang::Vue | Lang::Svelte) || index.path(file).ends_with(".blade.php");
    info.parsed && rules::has_references(info.lang) && !has_markup
}

/// The other ways in which templates spell a name: `<price-tag>` for a component, `user.name` for `getName`.
pub fn spellings(removed: &Removed) -> Vec<String> {
    let (name, parts) = (&removed.name, words::parts(&removed.name));
    let mut spellings = vec![name.clone()];
    if rules::are_compatible(removed.lang, Lang::TypeScript) && parts.len() > 1 && !name.contains('_') {
        spellings.push(parts.join("-"));
    }
    let is_accessor = rules::are_compatible(removed.lang, Lang::Java) || removed.lang == Lang::Php;
    let property = name.strip_prefix("get").or(name.strip_prefix("is")).filter(|_| is_accessor);
    if let Some(property) = property.filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase())) {
        spellings.push(uncapitalised(property));
    }
    spellings
}

/// The offsets at which `word` stands alone, or as one step of a look-up such as `parcel__ships_on__lt`.
pub fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = u32> + 't {
    let is_whole = move |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let step_before = before.strip_suffix("__").is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        let step_after = after.strip_prefix("__").is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        (step_before || !before.ends_with(is_identifier_char)) && (step_after || !after.starts_with(is_identifier_char))
    };
    memchr::memmem::find_iter(text.as_bytes(), word).filter(is_whole).map(|at| at as u32)
}

/// Whether `at` is in a comment of a file that has no parser.
pub fn is_in_comment(index: &Index, file: FileId, at: u32) -> bool {
    let source = index.source(file);
    let line = source.slice(source.line_start(source.line_of(at)), at);
    let opens_line = ["# ", "##", "//", "* ", "-- ", "; "].iter().any(|mark| line.trim_start().starts_with(mark));
    opens_line || line.contains(" # ") || line.contains(" // ") || is_between(before(index, file, at), &COMMENTS)
}

fn before(index: &Index, file: FileId, at: u32) -> &str {
    let text = index.source(file).text();
    &text[text.ceil_char_boundary(at.saturating_sub(MAX_EXPRESSION_BYTES) as usize)..at as usize]
}

fn is_between(before: &str, pairs: &[(&str, &str)]) -> bool {
    pairs.iter().any(|(opening, closing)| {
        // `{#if` opens a Svelte block, and `dir/*` is a pattern.
        let opens = |rest: &&str| !matches!(*opening, "{#" | "/*") || rest.starts_with([' ', '\n', '*']);
        before.rsplit_once(opening).map(|(_, rest)| rest).filter(opens).is_some_and(|rest| !rest.contains(closing))
    })
}

pub struct InText<'c> {
    pub index: &'c Index,
    pub edits: &'c Edits<'c>,
    pub removed: &'c Removed,
    pub file: FileId,
    pub at: u32,
    pub spelling: &'c str,
}

impl InText<'_> {
    fn before(&self) -> &str {
        before(self.index, self.file, self.at)
    }

    fn after(&self) -> &str {
        &self.index.source(self.file).text()[self.at as usize + self.spelling.len()..]
    }

    pub fn judge(&self) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        let span = index.facts(self.file).span_at(self.at);
        let is_unparsed_comment = || !is_code(index, self.file) && is_in_comment(index, self.file, self.at);
        let is_comment = span.map_or_else(is_unparsed_comment, |it| it.role == Role::Comment);
        let is_longer_name = removed.lang == Lang::Ruby && self.after().starts_with(['?', '!']);
        if is_comment || is_longer_name || is_prose(index, self.file) || removed.overrode || self.is_deliberate() {
            return None;
        }
        // A step in the path of a module is no use of a definition.
        if span.is_some_and(|span| span.role == Role::Import) {
            return None;
        }
        if removed.fate.still_exists() {
            return self.follows_old_module().then_some(Confidence::Likely);
        }
        if self.is_prop_of_home() || self.is_fixture() {
            return Some(Confidence::Likely);
        }
        let is_code_file = is_code(index, self.file);
        match span {
            Some(span) if is_code_file => self.in_string(index.source(self.file).slice(span.at, span.at + span.length)),
            _ if is_code_file => self.in_unread_code(),
            _ if self.is_in_expression() => self.in_expression(),
            _ if self.line().split_whitespace().count() > MAX_SETTING_WORDS => None,
            _ => self.as_word(),
        }
    }

    /// A test's parameter, by which pytest asks for a fixture.
    fn is_fixture(&self) -> bool {
        let (index, removed, facts) = (self.index, self.removed, self.index.facts(self.file));
        let function = facts.outline.enclosing(self.at).map(|id| facts.outline.def(id));
        let is_parameter = facts.local_at(self.at).is_some()
            && function.is_some_and(|def| self.at < def.body && facts.name(def.name).starts_with("test"));
        let is_shared = name_of(&removed.home.path) == "conftest.py"
            && is_within(index.path(self.file), folder_of(&removed.home.path));
        let is_given = ["\"", "'", ","]
            .iter()
            .any(|mark| index.source(self.file).text().contains(&format!("{mark}{}", removed.name)));
        is_parameter
            && removed.lang == Lang::Python
            && removed.namesakes.is_empty()
            && (is_shared || removed.home.file == Some(self.file))
            && !is_given
    }

    /// An old name that the change itself wrote beside the new one is kept on purpose, as an alias or a column's name.
    fn is_deliberate(&self) -> bool {
        let Fate::Renamed(new) = self.removed.fate else { return false };
        let (source, extent) = (self.index.source(self.file), new.get(self.index));
        let has_new_name = source.line(source.line_of(self.at)).contains(new.name(self.index));
        let is_in_head = new.file == self.file && (extent.start..extent.body).contains(&self.at);
        is_in_head || has_new_name && self.edits.touches(self.file, self.at, self.at + 1)
    }

    fn line(&self) -> &str {
        self.index.source(self.file).line(self.index.source(self.file).line_of(self.at))
    }

    /// A key, a named argument, or code that the parser passed over.
    fn in_unread_code(&self) -> Option<Confidence> {
        let (facts, lang) = (self.index.facts(self.file), self.index.info(self.file).lang);
        let is_declared = facts.local_at(self.at).is_some() || facts.def_at(self.at).is_some();
        let is_step = self.before().ends_with("__") || self.after().starts_with("__");
        let is_key = !facts.refs_at(self.at).is_empty();
        if is_declared || self.spelling != self.removed.name || !rules::are_compatible(lang, self.removed.lang) {
            return None;
        }
        if is_step || is_key {
            let is_looked_up = matches!(lang, Lang::Python | Lang::Ruby) && self.removed.is_member(self.index);
            let is_field = self.removed.kind == Some(Kind::Field) || lang == Lang::Ruby || is_step;
            return self.as_word().filter(|_| is_looked_up && is_field);
        }
        let looks_like_code =
            self.after().starts_with(['(', '<']) && !self.after().starts_with("</") || self.before().ends_with('.');
        let is_alone = self.removed.namesakes.is_empty() && (self.removed.is_distinctive() || looks_like_code);
        (is_alone && !self.removed.was_hidden_from(self.index, self.file)).then_some(Confidence::Name)
    }

    /// The word before the dot, as `parcel` in `parcel.weight`. Empty where it is no word.
    fn receiver(&self) -> Option<&str> {
        let start = [".", "->", "::", "#", "@"].iter().find_map(|joint| self.before().strip_suffix(joint))?;
        let start = start.trim_end_matches(['?', '&']);
        Some(&start[start.trim_end_matches(is_identifier_char).len()..])
    }

    fn mentions(&self, name: &str) -> bool {
        let text = self.index.source(self.file).text();
        let snake_case = words::parts(name).join("_");
        !name.is_empty()
            && [name, &snake_case].iter().any(|word| !word.is_empty() && occurrences(text, word).next().is_some())
    }
}
