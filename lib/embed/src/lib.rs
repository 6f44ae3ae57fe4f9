//! Static vectors: a text is the weighted sum of its word pieces' rows in a table.
//!
//! A stored vector depends on its chunk and the table alone, never on the rest of the corpus, so an updated index
//! equals a fresh one. Only the query is weighted by the corpus.
//!
//! Internal to cx: the API may change in any release.

#[cfg(feature = "install")]
mod distil;
#[cfg(feature = "install")]
mod download;
mod table;

use std::path::PathBuf;

#[cfg(feature = "install")]
pub use distil::distil;
#[cfg(feature = "install")]
pub use download::{Progress, install};
pub use table::{Piece, Table, Tally, similarity};

/// A file of a model on the hub, pinned so that a download can be verified.
#[derive(Clone, Copy, Debug)]
pub struct HubFile<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub sha256: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub name: &'a str,
    pub revision: &'a str,
    pub vocabulary: HubFile<'a>,
    pub weights: HubFile<'a>,
}

pub const DEFAULT_MODEL: Model<'static> = Model {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    vocabulary: HubFile {
        name: "vocab.txt",
        bytes: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    weights: HubFile {
        name: "model.safetensors",
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
};

/// Raised when the same model would give another table.
const TABLE_VERSION: u32 = 1;

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

impl Model<'_> {
    pub fn table_name(&self) -> String {
        format!("{}.v{TABLE_VERSION}.table", self.name.replace('/', "--"))
    }

    /// Where its table is kept: under `HF_HOME` if that is set, else in the user's cache.
    pub fn table_path(&self) -> Option<PathBuf> {
        let folder = variable("HF_HOME").map(|home| PathBuf::from(home).join("cx"));
        Some(folder.or_else(|| Some(cx_store::cache_folder()?.join("models")))?.join(self.table_name()))
    }

    /// Its table, if that is installed and whole.
    pub fn table(&self) -> Option<Table> {
        Table::open(&self.table_path()?).ok()
    }
}
