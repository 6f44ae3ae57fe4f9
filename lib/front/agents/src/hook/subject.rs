//! Whether a message is about code. A large codebase has a match for any words, even for "go ahead and do that".

use std::collections::BTreeSet;

use cx_record::Record;
use cx_search::sem::Query;
use cx_text::words;

/// Words with which people steer an agent, whatever the code is about.
const TALK: &str = include_str!("talk.txt");
const MIN_WORDS: usize = 2;

/// What a message has besides talk.
pub struct Subject {
    stems: BTreeSet<String>,
    /// The words that are written as code.
    names: Vec<String>,
    message: String,
}

impl Subject {
    pub fn of(message: &str) -> Option<Self> {
        let query = Query::read(message, None);
        let talk = BTreeSet::from_iter(TALK.split_whitespace().map(words::stem));
        let stems =
            BTreeSet::from_iter(query.words().map(|(_, word)| words::stem(word)).filter(|stem| !talk.contains(stem)));
        let is_one_word = !message.contains(char::is_whitespace);
        let names = if is_one_word && words::parts(message).len() < 2 { Vec::new() } else { query.names };
        (stems.len() >= MIN_WORDS || !names.is_empty()).then(|| Self { stems, names, message: message.to_owned() })
    }

    /// Whether the message names the record's definition or file, or has a word of what those are called and another
    /// of the code.
    pub fn is_met_by(&self, record: &Record) -> bool {
        let Record { path, name, within, text, why, .. } = record;
        let file = cx_record::path::name_of(path);
        let is_named =
            words::identifiers(text).chain([within.as_str()]).any(|word| self.names.iter().any(|own| own == word))
                || file.contains('.') && self.message.contains(file);
        let met = |texts: &[&str]| {
            BTreeSet::from_iter(texts.iter().flat_map(|text| words::stems(text))).intersection(&self.stems).count()
        };
        is_named || met(&[file, name, within]) > 0 && met(&[path, name, within, why]) >= MIN_WORDS
    }
}
