//! The record that cx tools pipe to each other, and every way to read and write it.
//!
//! Internal to cx: the API may change in any release. The format is in `docs/records.md`.

mod change;
mod file_line;
mod filter;
mod folded;
mod keys;
mod lines;
mod paint;
pub mod path;
mod read;
mod record;
mod remarks;
mod row;
mod text;
mod vocabulary;
mod write;

pub use change::Change;
pub use cx_language::{Word, words};
pub use file_line::FileLine;
pub use filter::{Choice, Filter, PathFilter};
pub use paint::Paint;
pub use read::{FAILURE_MARK, Form, Incoming, Reader};
pub use record::Record;
pub use remarks::COUNT as COUNT_REMARK;
pub use row::Row;
pub use text::{clip, count_of, first_of, printable, shell_word, tell};
pub use vocabulary::{Area, ChangeKind, Confidence, Kind, Purpose, Relation, Role};
pub use write::{Format, Writer};
