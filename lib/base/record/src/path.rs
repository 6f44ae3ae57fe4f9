//! Paths as text: `/` between parts, and `\xNN` for each byte that is not UTF-8.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

/// A path as records spell it.
pub fn to_text(path: &Path) -> String {
    bytes_to_text(path.as_os_str().as_encoded_bytes())
}

pub fn bytes_to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The file that `text` names, seen from `base`. A file with that literal name wins over the unescaped one.
pub fn locate(base: &Path, text: &str) -> PathBuf {
    let literal = base.join(text);
    if !text.contains("\\x") || literal.symlink_metadata().is_ok() { literal } else { base.join(unescape(text)) }
}

/// Like [`locate`], for a path from elsewhere: if it names nothing, its backslashes are taken to part it, as on Windows.
pub fn locate_loosely(base: &Path, text: &str) -> PathBuf {
    let location = locate(base, text);
    if text.contains('\\') && !location.exists() { base.join(text.replace('\\', "/")) } else { location }
}

/// Undoes every `\xNN`.
pub fn unescape(text: &str) -> PathBuf {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("\\x") {
        bytes.extend_from_slice(before.as_bytes());
        let byte = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        // Only these are ever escaped; `\x2f` must not turn into a separator.
        if let Some(byte) = byte.filter(|byte| !byte.is_ascii() || byte.is_ascii_control()) {
            bytes.push(byte);
            rest = &after[2..];
        } else {
            bytes.extend_from_slice(b"\\x");
            rest = after;
        }
    }
    bytes.extend_from_slice(rest.as_bytes());
    from_bytes(bytes)
}

pub fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// The way from the folder `from` to `to`, both absolute and free of `..`. Empty when they are the same.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}

/// Whether `path` is `folder` or lies below it. The empty folder holds everything.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn folder_of(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

pub fn name_of(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// On so few bytes, a plain loop is several times as fast as `rfind`.
#[inline]
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The file's name up to its last dot.
pub fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0).map_or(name, |dot| &name[..dot])
}

pub fn has_extension(path: &str) -> bool {
    let extension = name_of(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
}

/// `folder`, its parent, and so on up to the empty folder.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// Joins two relative paths and folds `.` and `..`. Any `..` that is left over leads the result.
pub fn join(folder: &str, path: &str) -> String {
    let mut joined = String::with_capacity(folder.len() + path.len() + 1);
    for part in folder.split(['/']).chain(path.split(['/'])) {
        match part {
            "" | "." => {}
            ".." if !joined.is_empty() && name_of(&joined) != ".." => joined.truncate(folder_of(&joined).len()),
            _ => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_utf8_survive() {
        let path = from_bytes(b"caf\xe9/\\x41.txt".to_vec());
        assert_eq!(to_text(&path), r"caf\xe9/\x41.txt");
        assert_eq!(unescape(&to_text(&path)), path);
    }

    #[test]
    fn joins_and_containment_go_by_whole_parts() {
        assert_eq!(join("a/b", "../../../c/./d"), "../c/d");
        assert_eq!(relative(Path::new("/a/b"), Path::new("/a/c/d")), Path::new("../c/d"));
        assert!(is_within("pkg/a", "pkg") && is_within("pkg", "") && !is_within("pkgs/a", "pkg"));
        assert_eq!(ancestors("a/b").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }
}
