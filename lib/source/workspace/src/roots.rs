//! `roots.json`: the list of roots that the user chose. It cannot be rebuilt.

use std::io::ErrorKind;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::home::{Home, newest_file};

pub const FILE_NAME: &str = "roots.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct RootsFile {
    version: u32,
    roots: Vec<String>,
    #[serde(default)]
    seal: String,
}

pub struct RootList {
    /// Each is relative to the workspace's folder, or absolute if it lies outside.
    pub names: Vec<String>,
    /// Whether the user's own cx wrote the list, so that it may lead outside the workspace's folder.
    pub is_own: bool,
}

/// The list that was written last.
pub fn read(homes: &[Home]) -> Result<Option<RootList>> {
    let Some((home, path)) = newest_file(homes, FILE_NAME) else { return Ok(None) };
    let bytes = match cx_disk::read_regular(&path, 1 << 24) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("cannot read {}; check its permissions", path.display()))?,
    };
    let Ok(file) = serde_json::from_slice::<RootsFile>(&bytes) else {
        bail!("the list of roots in {} is damaged; name them again with `cx-index ROOT...`", path.display());
    };
    if file.version > VERSION {
        bail!("{} is from a newer cx; upgrade, or name the roots again with `cx-index ROOT...`", path.display());
    }
    Ok(Some(RootList { names: file.roots, is_own: home.accepts(&file.seal) }))
}

pub fn write(home: &Home, names: Vec<String>) -> Result<()> {
    home.write_json(FILE_NAME, &RootsFile { version: VERSION, roots: names, seal: home.seal() })
}
