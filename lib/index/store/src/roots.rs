//! `roots.json`: the list of roots that the user chose. It cannot be rebuilt.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::Home;
use crate::commit::write_atomically;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct RootsFile {
    version: u32,
    roots: Vec<String>,
    #[serde(default)]
    seal: String,
}

pub(crate) struct StoredRoots {
    /// Relative to the workspace's folder, or absolute if outside it.
    pub names: Vec<String>,
    /// Whether the user's own cx wrote the list, so that it may lead outside the workspace's folder.
    pub is_own: bool,
}

pub(crate) fn path(home: &Home) -> PathBuf {
    home.folder().join("roots.json")
}

pub(crate) fn read(home: &Home) -> Result<Option<StoredRoots>> {
    let path = path(home);
    let bytes = match path.is_file().then(|| crate::read_regular(&path, 1 << 24)) {
        None => return Ok(None),
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Some(read) => read.with_context(|| format!("cannot read {}; check its permissions", path.display()))?,
    };
    let Ok(file) = serde_json::from_slice::<RootsFile>(&bytes) else {
        bail!("the list of roots in {} is damaged; name them again with `cx-index ROOT...`", path.display());
    };
    if file.version > VERSION {
        bail!("{} is from a newer cx; upgrade, or name the roots again with `cx-index ROOT...`", path.display());
    }
    Ok(Some(StoredRoots { names: file.roots, is_own: !home.is_in_tree() || file.seal == home.seal() }))
}

pub(crate) fn write(home: &Home, names: Vec<String>) -> Result<()> {
    let mut json = serde_json::to_vec_pretty(&RootsFile { version: VERSION, roots: names, seal: home.seal() })?;
    json.push(b'\n');
    write_atomically(&path(home), &json)
}
