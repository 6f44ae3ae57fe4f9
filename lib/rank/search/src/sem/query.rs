//! Reads a query as weighted search terms. Nothing in it is syntax.

use cx_record::Area;
use cx_text::words;

use super::weights;

/// A longer query, such as a stack trace, is cut here.
const MAX_TERMS: usize = 200;
const MAX_NAMES: usize = 24;
/// A query of this many words describes a task.
const TASK_WORDS: usize = 20;
const STOP_WORDS: &str = "a about after all also an and any are as at be been before being but by can could did do \
    does each for from had has have how if in into is it its not of on or our should so such than that the their them \
    then there these they this those to us was we were what when where whether which while who why will with would you";
/// Words that open a request for a change.
const ORDERS: &str = "add added adds allow avoid correct deprecate enhance fix fixed fixes implement improve migrate \
    refactor rename simplify support";
/// In lower case these rather say what the code does: "remove unused images".
const SENTENCE_ORDERS: &str = "Change Do Enable Extend Handle Make Move Pass Put Remove Replace Update Use";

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

#[derive(Clone, Debug)]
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
    pub stand_ins: Vec<(String, f32)>,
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

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

impl Term {
    /// Whether it may only say what to do, so that no code need have it.
    pub fn is_order(&self) -> bool {
        self.word.as_deref().is_some_and(|word| is_among(word, ORDERS))
    }
}

impl Query {
    /// Without a `form`, it is guessed.
    pub fn read(text: &str, form: Option<Form>) -> Self {
        let identifiers: Vec<_> = words::identifiers(text).take(10 * MAX_TERMS).collect();
        let mut query = Self { text: text.to_owned(), form: form.unwrap_or_else(|| form_of(text)), ..Self::default() };
        let has_content = identifiers.iter().any(|word| !is_among(word, STOP_WORDS));
        let (mut previous, mut position) = (None, 0.0);
        for identifier in &identifiers {
            if has_content && is_among(identifier, STOP_WORDS) {
                previous = None;
                continue;
            }
            let weight = 1.0 / (1.0 + position / weights::HALF_WEIGHT_POSITION);
            let parts = query.add_identifier(identifier, weight);
            let single = parts.first().filter(|_| parts.len() == 1).cloned();
            let pair = std::mem::replace(&mut previous, single.clone()).zip(single);
            if let Some(joined) = pair.and_then(|(first, second)| words::compound(&[first, second])) {
                query.add(joined, weights::JOINED_WORDS * weight, None);
            }
            position += 1.0;
        }
        query.names = match query.form {
            Form::Name => identifiers.last().map(|name| (*name).to_owned()).into_iter().collect(),
            _ => names_in(text, &identifiers),
        };
        query.asks_for = areas_asked_for(&identifiers);
        query.seeks_tests = query.form == Form::Question && seeks_tests(&identifiers);
        query
    }

    /// A query for code that resembles `code`, in which no word leads.
    pub fn of_code(code: &str) -> Self {
        let mut query = Self { text: code.to_owned(), ..Self::default() };
        let identifiers = words::identifiers(code).filter(|word| !is_among(word, STOP_WORDS));
        identifiers.take(10 * MAX_TERMS).for_each(|identifier| _ = query.add_identifier(identifier, 1.0));
        query
    }

    /// Whether it is too short to mean one place, and so asks where a subject is treated at length.
    pub fn is_topic(&self) -> bool {
        self.form != Form::Task && self.names.is_empty() && self.terms.iter().filter(|term| term.is_typed).count() <= 2
    }

    /// The terms that are single words, with their positions.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        self.terms.iter().enumerate().filter_map(|(nth, term)| Some((nth, term.word.as_deref()?)))
    }

    fn add_identifier(&mut self, identifier: &str, weight: f32) -> Vec<String> {
        let parts = words::parts(identifier);
        for part in parts.iter().filter(|part| words::is_meaningful(part)) {
            self.add_word(part, weight).into_iter().for_each(|nth| self.terms[nth].is_typed = true);
        }
        words::compound(&parts).map(|whole| self.add(whole, weight, None));
        parts
    }

    pub fn add_word(&mut self, word: &str, weight: f32) -> Option<usize> {
        self.add(words::stem(word), weight, Some(word))
    }

    fn add(&mut self, text: String, weight: f32, word: Option<&str>) -> Option<usize> {
        let word = word.map(str::to_owned);
        if let Some(nth) = self.terms.iter().position(|term| term.text == text) {
            let term = &mut self.terms[nth];
            // A repeat adds less and less.
            term.weight = term.weight.hypot(0.7 * weight).max(weight);
            term.word = term.word.take().or(word);
            return Some(nth);
        }
        (self.terms.len() < MAX_TERMS).then(|| {
            let (spelled_out, stand_ins) = Default::default();
            self.terms.push(Term { text, weight, word, is_typed: false, spelled_out, stand_ins });
            self.terms.len() - 1
        })
    }
}

pub fn form_of(text: &str) -> Form {
    let (text, first) = (text.trim(), words::identifiers(text).next().unwrap_or_default());
    let Some((opening, _)) = text.split_once(char::is_whitespace) else { return Form::Name };
    let is_order = is_among(first, ORDERS) || SENTENCE_ORDERS.split(' ').any(|order| order == first);
    let is_long = text.contains('\n') || text.split_whitespace().nth(TASK_WORDS - 1).is_some();
    // Commit subjects and error messages open with their origin: "tsdb: ...", "panic: ...".
    if is_order || is_long || opening.ends_with(':') { Form::Task } else { Form::Question }
}

/// `identifiers` must be slices of `text`.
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

/// "Unit tests for the parser", "parser tests", "where the parser is tested".
fn seeks_tests(identifiers: &[&str]) -> bool {
    let is_subject =
        |pair: &[&str]| is_among(pair[0], "test tests mock mocks") && is_among(pair[1], "for of that covering");
    identifiers.windows(2).take(3).any(is_subject)
        || identifiers.last().is_some_and(|last| is_among(last, "test tests tested"))
}

fn areas_asked_for(identifiers: &[&str]) -> Vec<Area> {
    let area = |word: &&str| match word.to_ascii_lowercase().as_str() {
        "test" | "tests" | "mock" | "mocks" | "fixture" | "fixtures" | "benchmark" | "e2e" => Some(Area::Test),
        "docs" | "documentation" | "readme" | "changelog" => Some(Area::Doc),
        "generated" => Some(Area::Generated),
        "vendor" | "vendored" => Some(Area::Vendored),
        "yaml" | "toml" | "makefile" | "dockerfile" => Some(Area::Config),
        _ => None,
    };
    identifiers.iter().filter_map(area).collect()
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
