//! Repositories that are published to an engine, and read from there a few files at a time.
//!
//! A [`Repository`] names the [`FileList`] of one commit. Each listed file has a key, under which the engine holds its
//! terms and its [`Part`]s. Nothing under a key ever changes. [`Remote`] is all that a query needs of the engine.

mod chunk_terms;
mod file_list;
mod new_file;
mod part;
mod remote;
mod repository;
mod term_table;

pub use chunk_terms::ChunkTerms;
pub use file_list::{FileList, ListedFile, ListedTable, model_hash};
pub use new_file::NewPublishedFile;
pub use part::{Key, Part, pack, unpack};
pub use remote::{Allowance, Among, Remote, Spelling, WeightedTerm};
pub use repository::{Repositories, Repository, origin_hash};
pub use term_table::{TABLE_PARTS, TermTable, table_of, term_hash};

pub(crate) use part::RankingPart;
