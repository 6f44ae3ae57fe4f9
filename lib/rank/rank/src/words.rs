//! The word lists of `data/words.toml`, which explains each of them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::data::{parse, table};

pub static WORDS: LazyLock<Words> = LazyLock::new(|| parse(include_str!("../data/words.toml")));

table!(Query of WordList: stop_words, instructions, template_words, commands, capital_commands, test_nouns, test_links, test_endings);
table!(Areas of WordList: test, doc, generated, vendored, config);
table!(Paths of WordList: side_folders, internal_folders, test_doubles);
table!(Kinds of WordList: understand, review, refactor, fix, feature);
table!(Task of WordList: commands, refactorings, adding, members, finding, exclusions, change_nouns, signature_parts, question_openings, question_endings, fillers, before_place, before_new_name);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub query: Query,
    pub areas: Areas,
    pub paths: Paths,
    pub kinds: Kinds,
    pub task: Task,
}

/// Words with spaces between them.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct WordList(Vec<String>);

impl From<String> for WordList {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl WordList {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|listed| listed == word)
    }

    pub fn has_ignoring_case(&self, word: &str) -> bool {
        self.0.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }
}
