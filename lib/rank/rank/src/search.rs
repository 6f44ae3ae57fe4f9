//! The features of `cx-sem`. Their weights are in `data/search.toml`.

use std::sync::LazyLock;

use enum_map::EnumMap;
use serde::Deserialize;

use crate::data::{feature_set, parse, table};
use crate::decay::CommitWeight;
use crate::linear::Linear;

pub static SEARCH: LazyLock<SearchModel> = LazyLock::new(|| parse(include_str!("../data/search.toml")));

feature_set! {
    /// What is measured of a file that matches a query. Most values are between 0 and 1.
    FileFeature:
    Words = "BM25 of the whole file.",
    Opening = "BM25 of its first chunk, where a file describes itself.",
    Extent = "For a query of one or two words: many of its chunks match.",
    Meaning = "The static vectors of several of its chunks are close to the query's.",
    Gist = "The sum of its vectors, less the mean of the workspace, is close to the query's.",
    Deep = "The transformer's vector of its best chunk is close to the query's.",
    Card = "The transformer's vector of its summary card is close to the query's.",
    Twin = "The best text score among the file, its header, its source and its tests.",
    Name = "The query has the words of the file's name.",
    Path = "Its path has words that are close in meaning to the query's.",
    Folder = "Its folders have the query's words.",
    Symbol = "The name of one of its larger definitions matches.",
    Named = "It defines, or is named after, a word that the query writes as code.",
    Mention = "The query has its path, as a stack trace does.",
    Quote = "The query quotes one of its string literals.",
    Precedent = "For a task: commits whose messages read like the query changed the file.",
    Substance = "The logarithm of its number of functions with bodies.",
    Tested = "It has a test of its own.",
    LongName = "The logarithm of the number of words in its name.",
    Depth = "The logarithm of the number of folders above it.",
    Aside = "It is an example, a test double or an entry file, or lies in an internal, old or pre-release folder.",
    Test = "It is a test.",
    Area = "It is documentation, configuration, generated or vendored.",
}

feature_set! {
    /// What is measured of a chunk, to order the chunks of one file for a task.
    PassageFeature:
    Words = "BM25 of the chunk, relative to the best chunk anywhere.",
    WordsInFile = "The same, relative to the file's best chunk.",
    Neighbour = "The chunk before or after it matches.",
    Named = "It has a word that the query writes as code.",
    First = "It opens the file, and a change often needs another import.",
    LastTest = "It ends the file's tests, where a new test goes.",
    Generated = "It lies in a generated part of the file.",
    Size = "The logarithm of its size, which is what it costs in a pack.",
}

feature_set! {
    /// What is measured of a function, to find those that answer a question.
    FunctionFeature:
    File = "The score of its file.",
    Passage = "The score of its best chunk.",
    Name = "The cosine of its name and the query.",
    NameInQuery = "The share of its name's words that the query has.",
    Text = "BM25 of its own text.",
    Size = "The logarithm of the size of its body, up to a limit.",
    Excess = "The logarithm of how much larger it is than a function should be.",
    Public = "It is public, and a public function often only hands the work on.",
    Constructor = "It only builds a value.",
    Named = "The query writes its name as code.",
    Called = "A good function calls it.",
    Calling = "It calls good functions.",
}

table!(Terms of f32: half_weight_position, repeat, instruction, error, joined_words, abbreviation, defined_name, acronym_in_path);
table!(Bm25 of f32: k, b);
table!(Mix of f32: chunk_vector, vector_alone, shortlist_text, shortlist_size);
table!(Prior of f32: sought_test, mentioned_test, asked_area, changelog, generated, internal_folder, entry_file);
table!(Citation of f32: bare_name, namesakes, later_name, later_path, whole_literal);
table!(Prominence of f32: data, test_or_deprecated, declared_method, alias);
table!(Exactness of f32: function, data, hidden, declaration);
table!(PlaceWeights of f32: own_text, size, public, cited);
table!(Like of f32: other_area);

/// The weight of a [`FileFeature`], and what is added to it in a large workspace and for a task.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileWeight {
    weight: f32,
    #[serde(default)]
    large: f32,
    #[serde(default)]
    task: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchModel {
    half_large_files: f32,
    file: EnumMap<FileFeature, FileWeight>,
    pub passage: Linear<PassageFeature>,
    pub function: Linear<FunctionFeature>,
    pub terms: Terms,
    pub chunk_bm25: Bm25,
    pub file_bm25: Bm25,
    pub mix: Mix,
    pub prior: Prior,
    pub citation: Citation,
    pub commits: CommitWeight,
    pub prominence: Prominence,
    pub exactness: Exactness,
    pub place: PlaceWeights,
    pub like: Like,
}

impl SearchModel {
    /// The model of files for one query, in a workspace of `file_count` files.
    pub fn for_files(&self, file_count: usize, is_task: bool) -> Linear<FileFeature> {
        let largeness = file_count as f32 / (file_count as f32 + self.half_large_files);
        let weights = EnumMap::from_fn(|feature| {
            let FileWeight { weight, large, task } = self.file[feature];
            let adjusted = weight + large * largeness + if is_task { task } else { 0.0 };
            // The additions may cancel a feature, but never turn it round.
            if adjusted * weight < 0.0 { 0.0 } else { adjusted }
        });
        Linear { weights }
    }
}

impl Bm25 {
    /// How much `count` occurrences of a term are worth, from 0 to 1, in a text of this multiple of the mean length.
    pub fn saturate(&self, count: f32, relative_length: f32) -> f32 {
        count / (count + self.k * (1.0 - self.b + self.b * relative_length))
    }
}
