//! The part of a task that is searched for.

use cx_language::{Lang, Word};
use cx_store::Index;

use crate::folders::root_called;
use crate::task::Task;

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

/// A sentence without the words that say in which repositories and files to look.
pub fn without_scope(index: &Index, sentence: &str) -> String {
    let text = WANTED_FILES.iter().fold(sentence.to_owned(), |text, phrase| text.replace(phrase, ""));
    let is_language = |word: &str| {
        word.starts_with(char::is_uppercase) && Lang::parse(&word.to_lowercase()).is_some_and(Lang::has_references)
    };
    let words = text.split(' ').filter(|word| !is_language(word) && root_called(index, word).is_none());
    words.collect::<Vec<_>>().join(" ")
}
