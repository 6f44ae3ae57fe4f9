//! The features of the two learned models: which files a task concerns, and which blocks of such a file.
//!
//! A feature that has no natural scale is relative to the best candidate. `make fit` writes the models to `data/`.

use std::sync::LazyLock;

use enum_map::{EnumArray, EnumMap};
use serde::Serialize;

use crate::data::feature_set;
use crate::linear::{Features, name_of};
use crate::search;
use crate::trees::Trees;

pub static FILES: LazyLock<Trees> = LazyLock::new(|| parse(include_str!("../data/files.json"), &FileFeatures::names()));
pub static BLOCKS: LazyLock<Trees> =
    LazyLock::new(|| parse(include_str!("../data/blocks.json"), &BlockFeatures::names()));

fn parse(json: &str, names: &[String]) -> Trees {
    Trees::parse(json, names).expect("a unit test parses every data file")
}

feature_set! {
    /// A way to weigh the terms of a task. Each gives a BM25 score of its own.
    View:
    Leading = "All terms, and the earlier ones more.",
    Even = "All terms, by how often the task has them.",
    Title = "The terms of its first sentence.",
    Prose = "Those of its further sentences.",
    Code = "Those of its code.",
    Error = "Those of its error messages and stack traces.",
    Identifiers = "Its identifiers of several words, each as a whole.",
    Phrases = "Its neighbouring words, run together as an identifier.",
}

feature_set! {
    /// What is measured of the task itself, so that a model can treat a bug report and a short request differently.
    TaskFeature:
    Words = "The number of its words.",
    CodeShare = "The share of those that are in code.",
    ErrorShare = "The share that are in errors.",
    Names = "The number of definitions that it names.",
}

feature_set! {
    /// What is measured of a file, besides what the search does. The seeds are the best matches of the search.
    FileFeature:
    Rank = "Its rank in the search.",
    RankInArea = "Its rank among the files of its area.",
    Gap = "How far its score in the search is below the best.",
    GapInArea = "How far that is from the best other file of its area.",
    TopChunks = "The sum of the scores of its three best chunks.",
    ChunkVector = "The cosine of its best chunk.",
    TitleShare = "The share of the title's weight that it holds.",
    NameInTitle = "The share of its name's words that the title has.",
    NameAsWord = "The task has its whole name as a word.",
    ModulePath = "How many steps of its path the task spells in a row, with dots or slashes.",
    FolderInTitle = "The share of its folder's words that the title has.",
    Defines = "The sum of the weights of the named definitions in it.",
    DefinesBest = "The greatest of those.",
    DefinesInTitle = "The greatest among those that the title names.",
    DefinesType = "The greatest among types.",
    DefinesFunction = "The greatest among functions.",
    DefinesQualified = "The greatest among those that are named with their owner.",
    Uses = "It uses the rare names of the task.",
    Called = "The functions that the task names call into it.",
    Frame = "A stack trace goes through it, and the more so the further in.",
    CodeLines = "The number of lines of the task's code that it has verbatim.",
    Cochange = "It changed together with the seeds.",
    Companion = "It is the header, source or test of a seed.",
    User = "It uses what the best passages of the seeds define.",
    Definer = "It defines what those passages use.",
    TestedBy = "It defines what the passages of the best tests use.",
    Namesake = "A test, document or source that is named after it matches, wherever that lies.",
    TitlePrecedent = "Commits whose messages read like the title changed it.",
    Neighbours = "The other files of its folder match.",
    Language = "The matching files are in its language.",
    Commits = "The number of commits that changed it.",
    Activity = "The same with more weight on recent and small ones, as a share of the busiest candidate's.",
    ChangeRate = "The share of the recent commits that changed it.",
    Fixes = "The number of its commits that were fixes.",
    LastChange = "How many commits ago it last changed, or -1 without history.",
    Size = "The number of its terms.",
    Area = "Its area, by position: source, test, config, generated, vendored, doc.",
    IsCode = "It is in a programming language.",
    IsHeader = "It only declares what another file defines.",
    IsIndex = "It stands for its folder, as `__init__.py` does.",
    Files = "The number of files in the workspace.",
}

feature_set! {
    /// What is measured of a block of a file: a function, a type, or the text between two of those.
    BlockFeature:
    Sort = "0 for text between definitions, 1 for a type or data, 2 for a constructor, 3 for another function.",
    Lines = "The number of its lines.",
    SizeShare = "Its share of the file's bytes.",
    Uses = "The number of names that it uses.",
    Branches = "The number of its conditions.",
    CommentShare = "The share of its bytes that are comments and strings.",
    Blocks = "The number of blocks in the file.",
    Position = "Where it starts in the file, from 0 to 1.",
    IsLast = "It ends the file.",
    HasImports = "It holds import statements.",
    IsPublic = "It is public.",
    IsMember = "It belongs to a type.",
    Area = "Its area, by position.",
    Text = "BM25 of its text, as a share of the most that the task can give.",
    TextOfCode = "BM25 of its text without comments and strings, relative to the best in the file.",
    Terms = "How many of the task's terms it has, relative to the best in the file.",
    TextRank = "Its rank in the file by that.",
    TitleShare = "The share of the title's weight that it holds.",
    RareHere = "BM25 in which a term counts by how rare it is in this file.",
    RareHereInTitle = "The same for the title's terms.",
    Chunk = "The score of its best chunk, relative to the best anywhere.",
    ChunkVector = "The cosine of its best chunk.",
    Adjacent = "The better text score of the blocks before and after it.",
    Siblings = "The best text score of the other members of its type.",
    Name = "The cosine of its name and the task.",
    NameRelative = "The same, relative to the best in the file.",
    NameMeaning = "Its name is close in meaning to the task, relative to the best in the file.",
    Namesakes = "The number of blocks in the file that have its name.",
    NameInTask = "The share of its name's words that the task has.",
    NameInTitle = "The share that the title has.",
    OwnerInTitle = "The share of its owner's words that the title has.",
    Named = "The task names it.",
    NamedRelative = "The same, relative to the best in the file.",
    NamedInTitle = "The title names it.",
    OwnerNamed = "The task names its type, relative to the best in the file.",
    UsesNamed = "It uses the rare names of the task.",
    Called = "The functions that the task names call it, directly or not.",
    Callers = "The number of blocks of the file that use its name.",
    BestCaller = "The best text score among those.",
    BestCallee = "The best text score among the blocks whose names it uses.",
    Frame = "A stack trace goes through it, and the more so the further in.",
    Cited = "The task gives one of its lines, or quotes one of its messages.",
    CodeLines = "The number of lines of the task's code that it has verbatim.",
    InCommits = "The number of the file's commits whose messages have its name.",
}

#[derive(Clone, Default)]
pub struct FileFeatures {
    pub task: Features<TaskFeature>,
    pub search: Features<search::FileFeature>,
    /// BM25 of the whole file, and of its best chunk.
    pub whole: Features<View>,
    pub chunk: Features<View>,
    pub own: Features<FileFeature>,
}

#[derive(Clone, Default)]
pub struct BlockFeatures {
    pub task: Features<TaskFeature>,
    /// BM25 of its text, relative to the best in the file.
    pub text: Features<View>,
    pub own: Features<BlockFeature>,
}

fn names_of<F: EnumArray<f32> + Serialize>(group: &str) -> Vec<String> {
    EnumMap::<F, f32>::default().into_iter().map(|(feature, _)| format!("{group}.{}", name_of(feature))).collect()
}

impl FileFeatures {
    pub fn names() -> Vec<String> {
        let search = names_of::<search::FileFeature>("search");
        let [whole, chunk] = ["whole", "chunk"].map(names_of::<View>);
        [names_of::<TaskFeature>("task"), search, whole, chunk, names_of::<FileFeature>("file")].concat()
    }

    /// The values, in the order of [`Self::names`].
    pub fn row(&self) -> Vec<f32> {
        let Self { task, search, whole, chunk, own } = self;
        [task.as_slice(), search.as_slice(), whole.as_slice(), chunk.as_slice(), own.as_slice()].concat()
    }
}

impl BlockFeatures {
    pub fn names() -> Vec<String> {
        [names_of::<TaskFeature>("task"), names_of::<View>("text"), names_of::<BlockFeature>("block")].concat()
    }

    pub fn row(&self) -> Vec<f32> {
        [self.task.as_slice(), self.text.as_slice(), self.own.as_slice()].concat()
    }
}
