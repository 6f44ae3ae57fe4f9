//! Reads a query as weighted search terms. Nothing in it is syntax.

use cx_rank::{WORDS, search::SEARCH};
use cx_record::Area;
use cx_text::words;

/// A longer query, such as a stack trace, is cut here.
const MAX_TERMS: usize = 200;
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
}

impl Term {
    /// Whether it may only say what to do, so that no code need have it.
    pub fn is_command(&self) -> bool {
        self.word.as_deref().is_some_and(|word| WORDS.query.commands.has_ignoring_case(word))
    }
}

impl Query {
    /// Without a `form`, it is guessed.
    pub fn read(text: &str, form: Option<Form>) -> Self {
        let identifiers: Vec<_> = words::identifiers(text).take(10 * MAX_TERMS).collect();
        let mut query = Self { text: text.to_owned(), form: form.unwrap_or_else(|| form_of(text)), ..Self::default() };
        query.add_prose(&identifiers);
        query.names = match query.form {
            Form::Name => identifiers.last().map(|name| (*name).to_owned()).into_iter().collect(),
            _ => names_in(text, &identifiers),
        };
        query.asks_for = areas_asked_for(&identifiers);
        query.seeks_tests = query.form == Form::Question && seeks_tests(&identifiers);
        query
    }

    /// Adds the words, each with less weight than the one before, and each two simple neighbours run together.
    fn add_prose(&mut self, identifiers: &[&str]) {
        let has_content = identifiers.iter().any(|word| !is_stop_word(word));
        let mut previous = None;
        let mut position = 0.0;
        for identifier in identifiers {
            if has_content && is_stop_word(identifier) {
                previous = None;
                continue;
            }
            let weight = 1.0 / (1.0 + position / SEARCH.terms.half_weight_position);
            let parts = self.add_identifier(identifier, weight);
            let simple = parts.first().filter(|_| parts.len() == 1).cloned();
            if let Some(joined) = previous.zip(simple.clone()).and_then(|(a, b)| words::compound(&[a, b])) {
                self.add(joined, SEARCH.terms.joined_words * weight, None);
            }
            previous = simple;
            position += 1.0;
        }
    }

    /// A query for code that resembles `code`, in which no word leads.
    pub fn of_code(code: &str) -> Self {
        let mut query = Self { text: code.to_owned(), ..Self::default() };
        for identifier in words::identifiers(code).filter(|word| !is_stop_word(word)).take(10 * MAX_TERMS) {
            query.add_identifier(identifier, 1.0);
        }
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

    fn add_identifier(&mut self, identifier: &str, weight: f32) -> Vec<String> {
        let parts = words::parts(identifier);
        for part in parts.iter().filter(|part| words::is_meaningful(part)) {
            if let Some(nth) = self.add_word(part, weight) {
                self.terms[nth].is_typed = true;
            }
        }
        if let Some(whole) = words::compound(&parts) {
            self.add(whole, weight, None);
        }
        parts
    }

    pub fn add_word(&mut self, word: &str, weight: f32) -> Option<usize> {
        self.add(words::stem(word), weight, Some(word))
    }

    /// Gives the position of the term, unless the query is full.
    fn add(&mut self, text: String, weight: f32, word: Option<&str>) -> Option<usize> {
        let word = word.map(str::to_owned);
        if let Some(nth) = self.terms.iter().position(|term| term.text == text) {
            let term = &mut self.terms[nth];
            // A repeat adds less and less.
            term.weight = term.weight.hypot(SEARCH.terms.repeat * weight).max(weight);
            term.word = term.word.take().or(word);
            return Some(nth);
        }
        if self.terms.len() == MAX_TERMS {
            return None;
        }
        self.terms.push(Term { text, weight, word, ..Term::default() });
        Some(self.terms.len() - 1)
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

/// The identifiers that are written as code. They must be slices of `text`.
fn names_in(text: &str, identifiers: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for identifier in identifiers {
        let start = identifier.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], &text[start + identifier.len()..]);
        let is_member = before.strip_suffix(['.', '#']).is_some_and(|rest| rest.ends_with(words::is_identifier_char));
        let is_marked = is_member || before.ends_with("::") || before.ends_with('`') || after.starts_with("()");
        let is_code = is_marked || identifier.is_ascii() && words::parts(identifier).len() > 1;
        if is_code && names.len() < MAX_NAMES && !names.iter().any(|name| name == identifier) {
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
