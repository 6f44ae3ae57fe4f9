//! Reads a query as weighted search terms. Nothing in it is syntax.

use cx_rank::{WORDS, search::SEARCH};
use cx_record::Area;
use cx_store::{Field, Index};
use cx_text::words;
use rustc_hash::FxHashMap;

use super::statement::{self, Line, Section};

/// Of a longer query, such as a log, only the weightiest terms are searched for.
const MAX_TERMS: usize = 200;
/// This many of a task's last error messages count however late they stand.
const LAST_ERRORS: usize = 3;
const MAX_NAMES: usize = 24;
/// A query of this many words describes a task.
const TASK_WORDS: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Nothing but a name.
    Name,
    /// Asks for the one place where something happens.
    #[default]
    Question,
    /// Describes a change or a failure, which concerns several files and their tests.
    Task,
}

#[derive(Clone, Debug, Default)]
pub struct Term {
    /// As the index has it.
    pub text: String,
    pub weight: f32,
    /// The word in lower case. `None` for several run together.
    pub word: Option<String>,
    /// Whether the user typed it, as opposed to an acronym of it.
    pub is_typed: bool,
    /// Whether it is only two neighbouring words, run together.
    pub is_phrase: bool,
    /// How often each [`Section`] of the query has it.
    pub counts: [u32; 4],
    /// For an acronym, the terms of the words that it stands for.
    pub spelled_out: Vec<String>,
    /// Other terms that may stand in for it, each with the share that it then counts.
    pub synonyms: Vec<(String, f32)>,
}

#[derive(Debug, Default)]
pub struct Query {
    pub text: String,
    pub form: Form,
    pub terms: Vec<Term>,
    /// The words that are written as code, in order: `parseHeader`, `max_size`, the end of `io::Read`.
    pub names: Vec<String>,
    /// The areas that it has a word for.
    pub asks_for: Vec<Area>,
    /// Whether tests are what it is after, as opposed to being its topic.
    pub seeks_tests: bool,
    /// How many of its words were not read.
    pub(super) cut_words: usize,
    /// The position of each term, by its text.
    pub(super) positions: FxHashMap<String, usize>,
}

impl Term {
    /// The term and then its synonyms, each with the share that it counts.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, f32)> {
        let synonyms = self.synonyms.iter().map(|(text, share)| (text.as_str(), *share));
        std::iter::once((self.text.as_str(), 1.0)).chain(synonyms)
    }

    /// Whether it may only say what to do, so that no code need have it.
    pub fn is_command(&self) -> bool {
        self.word.as_deref().is_some_and(|word| WORDS.query.commands.has_ignoring_case(word))
    }
}

impl Query {
    /// Without a `form`, it is guessed.
    pub fn read(text: &str, form: Option<Form>) -> Self {
        let mut query = Self { text: text.to_owned(), form: form.unwrap_or_else(|| form_of(text)), ..Self::default() };
        let (lines, cut_words) =
            if query.form == Form::Task { statement::lines_and_cut(text) } else { Default::default() };
        query.cut_words = cut_words;
        let mut lines: Vec<_> = lines.into_iter().map(|line| (line, Vec::from_iter(line.identifiers()))).collect();
        if lines.iter().all(|(_, identifiers)| identifiers.is_empty()) {
            lines = vec![(Line { text, section: Section::Title }, words::identifiers(text).collect())];
        }
        query.add_lines(&lines);
        let identifiers: Vec<_> =
            lines.into_iter().flat_map(|(_, identifiers)| identifiers).take(10 * MAX_TERMS).collect();
        query.names = match query.form {
            Form::Name => identifiers.last().map(|name| (*name).to_owned()).into_iter().collect(),
            _ => names_in(text, &identifiers),
        };
        query.asks_for = areas_asked_for(&identifiers);
        query.seeks_tests = query.form == Form::Question && seeks_tests(&identifiers);
        query
    }

    /// Adds the words, each with less weight than the one before, and each two simple neighbours run together.
    fn add_lines(&mut self, lines: &[(Line<'_>, Vec<&str>)]) {
        let has_content = lines.iter().flat_map(|(_, identifiers)| identifiers).any(|word| !is_stop_word(word));
        let is_message = |line: Line<'_>| line.section == Section::Error && !line.is_frame();
        let mut messages_left = lines.iter().filter(|(line, _)| is_message(*line)).count();
        let mut position = 0.0;
        for (line, identifiers) in lines {
            let least = if is_message(*line) && messages_left <= LAST_ERRORS { SEARCH.terms.error } else { 0.0 };
            messages_left -= usize::from(is_message(*line));
            let mut previous = None;
            for identifier in identifiers {
                if has_content && is_stop_word(identifier) {
                    previous = None;
                    continue;
                }
                let mut weight = (1.0 / (1.0 + position / SEARCH.terms.half_weight_position)).max(least);
                let is_prose = self.form == Form::Task && matches!(line.section, Section::Title | Section::Prose);
                if is_prose
                    && WORDS.query.instructions.has_ignoring_case(identifier)
                    && !is_written_as_code(line.text, identifier)
                {
                    weight *= SEARCH.terms.instruction;
                }
                let parts = self.add_identifier(identifier, weight, line.section);
                let simple = parts.first().filter(|_| parts.len() == 1).cloned();
                if let Some(joined) = previous.zip(simple.clone()).and_then(|(a, b)| words::compound(&[a, b])) {
                    let term = self.add(joined, SEARCH.terms.joined_words * weight, None);
                    term.is_phrase |= term.counts == [0; 4];
                    term.counts[line.section as usize] += 1;
                }
                previous = simple;
                position += 1.0;
            }
        }
    }

    /// Cuts a long query down to its weightiest terms. Tells how many words that the workspace has were left out.
    pub(super) fn shorten(&mut self, index: &Index) -> usize {
        if self.terms.len() <= MAX_TERMS {
            return self.cut_words;
        }
        let mut terms: Vec<_> = std::mem::take(&mut self.terms).into_iter().enumerate().collect();
        terms.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
        let unchecked = terms.len().saturating_sub(20 * MAX_TERMS);
        terms.truncate(20 * MAX_TERMS);
        terms.retain(|(_, term)| {
            index.has_chunk_with(Field::Words, &term.text) || term.counts[Section::Title as usize] > 0
        });
        let left_out = terms.iter().skip(MAX_TERMS).filter(|(_, term)| !term.is_phrase).count();
        terms.truncate(MAX_TERMS);
        terms.sort_by_key(|(position, _)| *position);
        self.terms = terms.into_iter().map(|(_, term)| term).collect();
        self.positions = self.terms.iter().enumerate().map(|(position, term)| (term.text.clone(), position)).collect();
        self.cut_words + left_out + unchecked
    }

    /// A query for code that resembles `code`, in which no word leads.
    pub fn of_code(code: &str) -> Self {
        let mut query = Self { text: code.to_owned(), ..Self::default() };
        for identifier in words::identifiers(code).filter(|word| !is_stop_word(word)).take(10 * MAX_TERMS) {
            query.add_identifier(identifier, 1.0, Section::Code);
        }
        query.terms.truncate(MAX_TERMS);
        query.positions.retain(|_, position| *position < MAX_TERMS);
        query
    }

    /// Whether it is too short to mean one place, and so asks where a subject is treated at length.
    pub fn is_topic(&self) -> bool {
        self.form != Form::Task && self.names.is_empty() && self.terms.iter().filter(|term| term.is_typed).count() <= 2
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// The terms that are single words, with their positions.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        self.terms.iter().enumerate().filter_map(|(nth, term)| Some((nth, term.word.as_deref()?)))
    }

    fn add_identifier(&mut self, identifier: &str, weight: f32, section: Section) -> Vec<String> {
        let parts = words::parts(identifier);
        for part in parts.iter().filter(|part| words::is_meaningful(part)) {
            let term = self.add_word(part, weight);
            term.is_typed = true;
            term.is_phrase = false;
            term.counts[section as usize] += 1;
        }
        if let Some(whole) = words::compound(&parts) {
            let term = self.add(whole, weight, None);
            term.is_phrase = false;
            term.counts[section as usize] += 1;
        }
        parts
    }

    pub fn add_word(&mut self, word: &str, weight: f32) -> &mut Term {
        self.add(words::stem(word), weight, Some(word))
    }

    fn add(&mut self, text: String, weight: f32, word: Option<&str>) -> &mut Term {
        let position = *self.positions.entry(text.clone()).or_insert(self.terms.len());
        if position == self.terms.len() {
            self.terms.push(Term { text, ..Term::default() });
        }
        let term = &mut self.terms[position];
        // A repeat adds less and less.
        term.weight = term.weight.hypot(SEARCH.terms.repeat * weight).max(weight);
        term.word = term.word.take().or_else(|| word.map(str::to_owned));
        term
    }
}

fn is_stop_word(word: &str) -> bool {
    WORDS.query.stop_words.has_ignoring_case(word)
}

pub fn form_of(text: &str) -> Form {
    let text = text.trim();
    let Some((opening, _)) = text.split_once(char::is_whitespace) else { return Form::Name };
    let first = words::identifiers(text).next().unwrap_or_default();
    let is_command = WORDS.query.commands.has_ignoring_case(first) || WORDS.query.capital_commands.has(first);
    let is_long = text.contains('\n') || text.split_whitespace().nth(TASK_WORDS - 1).is_some();
    // Commit subjects and error messages open with their origin: "tsdb: ...", "panic: ...".
    if is_command || is_long || opening.ends_with(':') { Form::Task } else { Form::Question }
}

/// Whether its spelling or the marks around it show an identifier to be code. It must be a slice of `text`.
pub fn is_written_as_code(text: &str, identifier: &str) -> bool {
    let start = identifier.as_ptr().addr() - text.as_ptr().addr();
    let (before, after) = (&text[..start], &text[start + identifier.len()..]);
    let is_member = before.strip_suffix(['.', '#']).is_some_and(|rest| rest.ends_with(words::is_identifier_char));
    let is_called = after.starts_with('(') && !after.starts_with("(s)");
    let is_marked = is_member || before.ends_with("::") || before.ends_with('`') || is_called;
    is_marked || identifier.is_ascii() && words::ascii_parts(identifier).nth(1).is_some()
}

fn names_in(text: &str, identifiers: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for identifier in identifiers.iter().filter(|identifier| is_written_as_code(text, identifier)) {
        if names.len() < MAX_NAMES && !names.iter().any(|name| name == identifier) {
            names.push((*identifier).to_owned());
        }
    }
    names
}

/// Whether it reads like "unit tests for the parser", "parser tests" or "where the parser is tested".
fn seeks_tests(identifiers: &[&str]) -> bool {
    let lists = &WORDS.query;
    let is_subject =
        |pair: &[&str]| lists.test_nouns.has_ignoring_case(pair[0]) && lists.test_links.has_ignoring_case(pair[1]);
    identifiers.windows(2).take(3).any(is_subject)
        || identifiers.last().is_some_and(|last| lists.test_endings.has_ignoring_case(last))
}

fn areas_asked_for(identifiers: &[&str]) -> Vec<Area> {
    let lists = [
        (Area::Test, &WORDS.areas.test),
        (Area::Doc, &WORDS.areas.doc),
        (Area::Generated, &WORDS.areas.generated),
        (Area::Vendored, &WORDS.areas.vendored),
        (Area::Config, &WORDS.areas.config),
    ];
    let asked_for = lists.into_iter().filter(|(_, list)| identifiers.iter().any(|word| list.has_ignoring_case(word)));
    asked_for.map(|(area, _)| area).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_questions_and_tasks_are_told_apart() {
        for (text, form) in [
            (" absl::StrSplit ", Form::Name),
            ("remove unused images when the disk fills up", Form::Question),
            ("Remove the unused flag", Form::Task),
            ("fix the race in the cache", Form::Task),
            ("tsdb: leak on reload", Form::Task),
            ("Traceback\n  File \"a.py\", line 3", Form::Task),
        ] {
            assert_eq!(form_of(text), form, "{text}");
        }
    }

    #[test]
    fn words_written_as_code_are_names() {
        let query = Query::read("how `open` and io::Read use maxSize. Then close() runs", None);
        assert_eq!(query.names, ["open", "Read", "maxSize", "close"]);
    }
}
