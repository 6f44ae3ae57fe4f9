//! The part of a task that is searched for.

use cx_record::path::name_of;
use cx_store::Index;
use cx_text::words;

use crate::task::{Task, language_called};

/// These say that files are wanted.
const WANTED_FILES: [&str; 2] = ["source files", "source file"];

/// A question loses what it says to leave out, and the words that only ask.
pub fn of(index: &Index, task: &Task<'_>) -> String {
    if !task.asks() || task.is_brief() {
        return task.kind.subject(task.text).to_owned();
    }
    let kept = task.sentences.iter().filter(|sentence| !sentence.excludes).map(|it| without_scope(index, it.text));
    kept.collect::<Vec<_>>().join("\n")
}

/// The root that a word such as `owner/name` stands for, in a workspace of several.
pub fn root_called(index: &Index, word: &str) -> Option<usize> {
    let roots = &index.workspace().roots;
    let (_, name) = word.trim_matches(|c: char| !words::is_identifier_char(c)).split_once('/')?;
    index.roots().into_iter().find(|&root| roots.len() > 1 && name_of(&roots[root].name) == name)
}

/// A sentence without the words that say in which repositories and files to look.
pub fn without_scope(index: &Index, sentence: &str) -> String {
    let text = WANTED_FILES.iter().fold(sentence.to_owned(), |text, phrase| text.replace(phrase, ""));
    let words = text.split(' ').filter(|word| language_called(word).is_none() && root_called(index, word).is_none());
    words.collect::<Vec<_>>().join(" ")
}
