//! The files of installed dependencies. They are in no index: a query reads one when a name leads there.

mod folders;
mod outliner;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use folders::{Cache, Folders};
pub(crate) use outliner::Outliner;
pub use outliner::serve_outlines;

/// A larger file would not be parsed.
const MAX_BYTES: u64 = 4 << 20;

/// What parts the path of an archive from a path inside it.
pub const IN_ARCHIVE: &str = ".jar!/";

/// The file on disk that holds `location`, and the path inside it if that is an archive.
pub(crate) fn split_archive(location: &Path) -> (PathBuf, Option<&str>) {
    match location.to_str().and_then(|text| text.split_once(IN_ARCHIVE)) {
        Some((archive, entry)) => (format!("{archive}.jar").into(), Some(entry)),
        None => (location.to_owned(), None),
    }
}

pub(crate) fn read(file: &Path, entry: Option<&str>) -> Option<Vec<u8>> {
    let Some(entry) = entry else { return cx_disk::read_regular(file, MAX_BYTES).ok() };
    let mut bytes = Vec::new();
    open_archive(file)?.by_name(entry).ok()?.take(MAX_BYTES + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 <= MAX_BYTES).then_some(bytes)
}

/// The paths of the files in an archive.
pub(crate) fn entries(archive: &Path) -> Vec<String> {
    let names = |archive: zip::ZipArchive<_>| archive.file_names().flatten().map(|name| name.into_owned()).collect();
    open_archive(archive).map(names).unwrap_or_default()
}

fn open_archive(file: &Path) -> Option<zip::ZipArchive<std::io::BufReader<std::fs::File>>> {
    let opened = file.is_file().then(|| std::fs::File::open(file).ok())??;
    zip::ZipArchive::new(std::io::BufReader::new(opened)).ok()
}
