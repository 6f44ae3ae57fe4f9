//! The index on disk, and how a query reads it.
//!
//! `format` has the files: one manifest over immutable segments. There is one writer, `cx-index`, and any number of
//! readers, which take no lock. A [`Session`] checks that the index is fresh, and hands each query an [`Index`] of its
//! own. `docs/index-format.md` describes the files.
//!
//! The same [`Index`] also reads repositories that are [`published`] to an engine.
//!
//! Internal to cx: the API may change in any release.

mod cancel;
mod captured;
mod files;
mod folder_table;
mod format;
mod history;
mod index;
mod installed;
mod lookup;
mod misread_files;
pub mod published;
mod scip;
mod selection;
mod session;
mod snapshot;
mod sweep;
mod update;
pub mod watcher;

pub use cancel::Cancel;
pub use captured::CapturedFiles;
pub use files::{FileId, FileSet};
pub use format::builder::{NewFile, SegmentBuilder};
pub use format::codec::{Damage, FEATURE_VERSION, MAX_FILE_BYTES, content_hash, decode, encode};
pub use format::commit::Transaction;
pub use format::container::{Container, PartRef};
pub use format::deep::{Catalog, DeepLock, DeepVectors, DeepWriter, TextKey};
pub use format::inverter::{Inverter, TermId};
pub use format::manifest::{Manifest, ModelInfo, RootEntry};
pub use format::postings::Field;
pub use format::segment::{Chunk, FileInfo, Segment, SegmentEntry};
pub use format::stamps::{Change, DirtyFolders, Entry, Folder, RootStamps, Skip, Stamp, Stamps};
pub use history::{Commit, History, log_to_publish};
pub use index::{INSTALLED_ROOT, Index, Interest, LeftOut, Narrowed, Reach};
pub use installed::{Cache as PackageCache, IN_ARCHIVE, serve_outlines};
pub use lookup::{Lookup, trigrams_of};
pub use published::Part;
pub use scip::{ScipData, ScipFile, Site};
pub use selection::{Found, Selection};
pub use session::{Session, with_current_index};
pub use update::tool;
