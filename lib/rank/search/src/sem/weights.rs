//! Every weight that ranking depends on. `docs/search.md` says how they were set and what each contributes.

use super::query::Form;

pub const CHUNK_K: f32 = 1.2;
pub const CHUNK_B: f32 = 0.5;
pub const FILE_K: f32 = 2.0;
pub const FILE_B: f32 = 0.6;
/// A term in a defined name counts as this many more in the text.
pub const DEFINED: f32 = 2.0;
/// Neighbouring words of the query, run together as an identifier.
pub const JOINED_WORDS: f32 = 0.4;
/// An abbreviation, in place of its word or the reverse.
pub const ABBREVIATION: f32 = 0.8;
/// How fully a file counts as having an acronym that its path spells out.
pub const IMPLIED_BY_PATH: f32 = 0.6;
/// A task says first what it is about: the word at this position counts half.
pub const HALF_WEIGHT_POSITION: f32 = 30.0;
/// A workspace of this many files counts as half crowded.
pub const CROWD: f32 = 4000.0;

macro_rules! signals {
    ($($signal:ident $name:literal $question:literal $crowd:literal $task:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal { $($signal),* }

        impl Signal {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$signal),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$signal => $name),* }
            }

            /// `crowding` runs from 0 in a tiny workspace to 1 in a huge one.
            pub fn weight(self, form: Form, crowding: f32) -> f32 {
                let (question, crowd, task): (f32, f32, f32) =
                    match self { $(Self::$signal => ($question, $crowd, $task)),* };
                let weight = question + crowd * crowding + if form == Form::Task { task } else { 0.0 };
                // The columns may cancel a signal, but never turn it round.
                if weight * question < 0.0 { 0.0 } else { weight }
            }
        }
    };
}

// A score is the sum of its signals times their weights, in the natural logarithm of the odds. The columns are the
// weight, what a crowded workspace adds to it, and what a task as the query adds.
signals! {
    Words     "words"      1.0   6.0   0.0,
    Opening   "opening"    0.8   1.5  -1.3,
    Extent    "extent"     0.0   4.0   0.0,
    Meaning   "meaning"    2.0   0.0  -1.8,
    Gist      "gist"       1.0   0.0   0.0,
    Deep      "deep"       4.5   0.0   0.0,
    Card      "card"       2.0   0.0   0.0,
    Twin      "twin"       3.0   0.0   0.0,
    Name      "name"       1.5  -1.5   0.0,
    Path      "path"       4.0   0.0   0.0,
    Folder    "folder"     3.0   0.0   0.0,
    Symbol    "symbol"     1.8   0.0   0.0,
    Named     "named"      2.5   1.5  -2.0,
    Mention   "mention"    6.0   3.0   0.0,
    Quote     "quote"      6.0   6.0   0.0,
    Precedent "precedent"  2.8   0.0   0.0,
    Substance "substance"  1.2   0.0   0.0,
    Tested    "tested"     0.8   2.0  -1.8,
    LongName  "long_name" -1.5   0.0   0.0,
    Depth     "depth"     -1.6   1.6   0.0,
    Aside     "aside"     -2.0   0.0   0.0,
    Test      "test"      -3.0   0.0   2.8,
    Area      "area"      -2.8   0.0   0.0,
}

/// The same for the chunks of one file.
pub mod passage {
    pub const WORDS: f32 = 1.3;
    /// Relative to the file's best chunk.
    pub const WORDS_IN_FILE: f32 = 1.1;
    pub const NEIGHBOUR: f32 = 0.6;
    /// It has a name of the query.
    pub const NAMED: f32 = 0.55;
    /// It has a name that another file of the answer defines.
    pub const LINKED: f32 = 0.5;
    /// A change often needs another import.
    pub const FIRST: f32 = 0.75;
    pub const LAST_TEST: f32 = 1.0;
    pub const GENERATED: f32 = -2.2;
}

/// The same for the functions that explain something.
pub mod function {
    /// Its file's score.
    pub const FILE: f32 = 0.45;
    /// Its best chunk's.
    pub const PASSAGE: f32 = 2.9;
    pub const NAME: f32 = 1.2;
    pub const NAME_IN_QUERY: f32 = 0.75;
    pub const TEXT: f32 = 1.1;
    pub const SIZE: f32 = 1.1;
    pub const EXCESS: f32 = -1.2;
    /// The public function often only hands the work on.
    pub const PUBLIC: f32 = -0.5;
    pub const CONSTRUCTOR: f32 = -1.2;
    /// The query writes its name as code.
    pub const NAMED: f32 = 5.0;
    pub const CALLED: f32 = 1.6;
    pub const CALLING: f32 = 1.3;
}

/// The value of each signal for one file, mostly between 0 and 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence([f32; Signal::ALL.len()]);

impl std::ops::Index<Signal> for Evidence {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl std::ops::IndexMut<Signal> for Evidence {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
