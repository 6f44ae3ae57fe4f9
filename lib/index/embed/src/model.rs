//! Names a model, and finds what cx has made of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::onnx::Onnx;
use crate::table::Table;

/// Raised when the same model would give another table.
const TABLE_VERSION: u32 = 1;
/// Raised when an [`Onnx`] file changes its layout.
const ONNX_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model<'a> {
    /// `owner/name` on the hub, or the absolute path of a folder.
    pub name: &'a str,
}

pub const DEFAULT_MODEL: Model<'static> = Model { name: "sentence-transformers/all-MiniLM-L6-v2" };
pub const DEFAULT_DEEP_MODEL: Model<'static> = Model { name: "Xenova/all-MiniLM-L6-v2" };

/// The name of the model that a user means by `given`.
///
/// `owner/name` is always the hub's, or a repository could slip in a model of its own by having such a folder.
pub fn model_name(given: &str) -> Result<String> {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if given.split_once('/').is_some_and(|(owner, name)| is_word(owner) && is_word(name)) {
        return Ok(given.to_owned());
    }
    let folder = Path::new(given).canonicalize().ok().filter(|folder| folder.is_dir()).with_context(|| {
        format!("the model `{given}` is neither a folder nor a name on the hub, such as {}", DEFAULT_MODEL.name)
    })?;
    folder.into_os_string().into_string().ok().context("the path of the model is not UTF-8; move it to one that is")
}

impl Model<'_> {
    pub fn is_folder(&self) -> bool {
        self.name.starts_with('/')
    }

    fn file_stem(&self) -> String {
        if self.is_folder() {
            format!("folder-{:016x}", cx_disk::hash(self.name.as_bytes()))
        } else {
            self.name.replace('/', "--")
        }
    }

    pub fn table_name(&self) -> String {
        format!("{}.v{TABLE_VERSION}.table", self.file_stem())
    }

    pub fn table_path(&self) -> Option<PathBuf> {
        Some(models_folder()?.join(self.table_name()))
    }

    pub(crate) fn onnx_path(&self) -> Option<PathBuf> {
        Some(models_folder()?.join(format!("{}.v{ONNX_VERSION}.deep", self.file_stem())))
    }

    /// Its table, if that is installed and whole.
    pub fn table(&self) -> Option<Table> {
        Table::open(&self.table_path()?).ok()
    }

    /// Its transformer, if that is installed.
    pub fn onnx(&self) -> Option<Onnx> {
        Onnx::open(&self.onnx_path()?).ok()
    }
}

impl Table {
    /// The one that the index's static vectors were made with.
    pub fn of(index: &cx_store::Index) -> Option<Self> {
        let model = index.manifest().model.as_ref()?;
        Model { name: &model.name }.table().filter(|table| table.id() == model.id)
    }
}

/// Under `HF_HOME` if that is set, else in the user's cache.
fn models_folder() -> Option<PathBuf> {
    let chosen = variable("HF_HOME").map(|home| PathBuf::from(home).join("cx"));
    chosen.or_else(|| Some(cx_workspace::cache_folder()?.join("models")))
}

/// Makes the folder of the models.
pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}; set HF_HOME to a writable folder", folder.display()))
}

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
