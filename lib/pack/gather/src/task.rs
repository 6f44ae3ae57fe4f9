//! A task, and what its wording tells: whether it asks or reports, and which sentences it has.

use cx_language::{Lang, Word};
use cx_rank::WORDS;
use cx_record::Area;
use cx_search::sem::{Query, Section, lines_of};
use cx_store::Found;
use cx_text::words;

use crate::kind::{TaskKind, is_question, sentences_of};

/// A longer text has parts, and is no single question.
const BRIEF_WORDS: usize = 24;
/// So few words name a topic, where more describe a change.
const TOPIC_WORDS: usize = 4;
const MAX_SENTENCES: usize = 200;

pub struct Task<'a> {
    pub text: &'a str,
    pub kind: TaskKind,
    pub is_kind_guessed: bool,
    /// The budget of the pack that is to follow.
    pub tokens: usize,
    /// For a review: the records of the change, and of what it has left undone.
    pub change: Vec<Found>,
    pub broken: Vec<Found>,
    pub sentences: Vec<Sentence<'a>>,
    /// Whether it shows code or errors. Its sentences then tell what happened, and not what is wanted.
    pub is_report: bool,
    /// The languages whose files it asks for, as in "which Go files".
    pub languages: Vec<Lang>,
    /// The areas that its first sentence has a word for.
    pub areas: Vec<Area>,
}

#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    pub text: &'a str,
    /// Whether it says what to leave out.
    pub excludes: bool,
}

impl<'a> Task<'a> {
    pub fn new(text: &'a str, kind: Option<TaskKind>, tokens: usize) -> Self {
        let lines = lines_of(text);
        let is_prose = |section| matches!(section, Section::Title | Section::Prose);
        let prose = lines.iter().filter(|line| is_prose(line.section));
        let sentences: Vec<_> =
            prose.flat_map(|line| sentences_of(line.text)).take(MAX_SENTENCES).map(Sentence::of).collect();
        Self {
            text,
            kind: kind.unwrap_or_else(|| TaskKind::guess(text)),
            is_kind_guessed: kind.is_none(),
            tokens,
            change: Vec::new(),
            broken: Vec::new(),
            languages: sentences.iter().filter(|it| !it.excludes).flat_map(|it| languages_in(it.text)).collect(),
            areas: sentences.first().map(|first| Query::read(first.text, None).asks_for).unwrap_or_default(),
            sentences,
            is_report: lines.iter().filter(|line| !is_prose(line.section)).nth(1).is_some(),
        }
    }

    pub fn is_brief(&self) -> bool {
        self.text.split_whitespace().nth(BRIEF_WORDS).is_none()
    }

    /// Whether it is after code to read, and not code to change.
    pub fn asks(&self) -> bool {
        let is_topic = self.text.split_whitespace().nth(TOPIC_WORDS).is_none();
        let is_evident = !self.is_kind_guessed || is_topic || self.sentences.iter().any(|it| is_question(it.text));
        self.kind == TaskKind::Understand && is_evident && !self.is_report
    }

    pub fn is_brief_question(&self) -> bool {
        self.asks() && self.is_brief()
    }

    /// Whether every sentence that has `text` says to leave something out.
    pub fn excludes(&self, text: &str) -> bool {
        let mut having = self.sentences.iter().filter(|sentence| sentence.text.contains(text)).peekable();
        having.peek().is_some() && having.all(|sentence| sentence.excludes)
    }
}

impl<'a> Sentence<'a> {
    fn of(text: &'a str) -> Self {
        let words: Vec<_> = words::identifiers(text).map(str::to_lowercase).collect();
        let is_phrase = |pair: &[String]| WORDS.task.exclusions.has(&pair.join("-"));
        let opens_so = words.first().is_some_and(|first| WORDS.task.exclusions.has(first));
        Self { text, excludes: opens_so || words.windows(2).any(is_phrase) }
    }
}

pub fn language_called(word: &str) -> Option<Lang> {
    Lang::parse(&word.to_lowercase()).filter(|lang| lang.has_references() && word.starts_with(char::is_uppercase))
}

fn languages_in(sentence: &str) -> Vec<Lang> {
    let words: Vec<_> = words::identifiers(sentence).collect();
    let before_files = words.windows(2).filter(|pair| matches!(pair[1], "source" | "file" | "files"));
    before_files.filter_map(|pair| language_called(pair[0])).collect()
}
