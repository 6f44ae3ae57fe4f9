//! The content of a changed file, and how it is read from the work tree.

use std::path::{Path, PathBuf};

use cx_store::MAX_FILE_BYTES;
use cx_workspace::Workspace;

/// A file that is added has no old side, and one that is deleted has no new side.
pub struct ChangedFile {
    pub root: usize,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

pub struct Content {
    /// Within its root.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Stands for content that has no text to compare: the NUL makes it binary.
pub fn opaque(bytes: &[u8]) -> Vec<u8> {
    [b"\0", bytes].concat()
}

/// What the work tree has at `location`. Links are not followed.
pub fn read(location: &Path) -> Option<Vec<u8>> {
    let metadata = location.symlink_metadata().ok()?;
    if metadata.is_symlink() {
        return Some(opaque(location.read_link().ok()?.as_os_str().as_encoded_bytes()));
    }
    let bytes = || (metadata.len() <= MAX_FILE_BYTES).then(|| std::fs::read(location).ok()).flatten();
    metadata.is_file().then(|| bytes().unwrap_or_else(|| opaque(b"")))
}

/// The innermost root that holds `location`, and the path within it.
pub fn place_in(workspace: &Workspace, location: &Path) -> Option<(usize, PathBuf)> {
    let roots = workspace.roots.iter().enumerate();
    let inside = roots.filter_map(|(nth, root)| Some((nth, location.strip_prefix(&root.folder).ok()?)));
    inside.min_by_key(|(_, path)| path.as_os_str().len()).map(|(nth, path)| (nth, path.to_owned()))
}

/// The lines without their endings.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}
