//! Reads a unified patch, from git or from `diff -u`. Nothing here touches a file.

use anyhow::{Result, bail};

use super::content::lines;

/// The positions of the two sides in a [`Hunk`].
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// What a patch does to one file. Paths are as written, with any `a/` and `b/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilePatch {
    /// `None` for a file that is added.
    pub old_path: Option<Vec<u8>>,
    /// `None` for a file that is deleted.
    pub new_path: Option<Vec<u8>>,
    /// The hexadecimal name that git gave the old content, if any.
    pub old_blob: Option<String>,
    pub is_git: bool,
    pub is_copy: bool,
    pub hunks: Vec<Hunk>,
}

/// One run of changed lines, which are kept without their endings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk {
    /// How many lines come before it, in the old file and in the new.
    pub starts: [usize; 2],
    /// Its lines in the old file and in the new, context included.
    pub sides: [Vec<Vec<u8>>; 2],
}

/// The files of a patch. Text around them, such as a commit message, is passed over.
pub fn parse(patch: &[u8]) -> Result<Vec<FilePatch>> {
    let mut files = Vec::<FilePatch>::new();
    let mut lines = (1usize..).zip(lines(patch)).peekable();
    let mut in_git_header = false;
    while let Some((number, line)) = lines.next() {
        if let Some(paths) = line.strip_prefix(b"diff --git ") {
            let (old, new) = split_paths(paths);
            files.push(FilePatch { old_path: Some(old), new_path: Some(new), is_git: true, ..FilePatch::default() });
            in_git_header = true;
        } else if line.starts_with(b"diff --cc ") || line.starts_with(b"@@@ ") {
            bail!("line {number} of the patch starts the combined diff of a merge; compare with one parent");
        } else if let Some(old) = line.strip_prefix(b"--- ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with(b"+++ "))
        {
            if !std::mem::take(&mut in_git_header) {
                files.push(FilePatch::default());
            }
            if let Some(file) = files.last_mut() {
                (file.old_path, file.new_path) = (header_path(old), header_path(&new[4..]));
            }
        } else if line.starts_with(b"@@ -") {
            let (Some(file), Some(ranges)) = (files.last_mut(), hunk_ranges(line)) else {
                bail!("line {number} of the patch starts no valid hunk; make the patch with `git diff` or `diff -u`");
            };
            let Some(hunk) = read_hunk(ranges, lines.by_ref().map(|(_, line)| line)) else {
                bail!("the hunk on line {number} of the patch is cut short; pipe in the whole patch");
            };
            file.hunks.push(hunk);
            in_git_header = false;
        } else if let Some(file) = files.last_mut().filter(|_| in_git_header) {
            in_git_header = !line.is_empty();
            read_git_header(file, line);
        }
    }
    if files.is_empty() && !patch.trim_ascii().is_empty() {
        bail!("the input is not a unified patch; pipe in `git diff --no-color` or `diff -u`");
    }
    Ok(files)
}

/// Reads lines until both sides have as many as `ranges` say.
fn read_hunk<'a>(ranges: [(usize, usize); 2], mut lines: impl Iterator<Item = &'a [u8]>) -> Option<Hunk> {
    // An empty side is given by the line before it, and any other by its first line.
    let starts = ranges.map(|(line, count)| line.saturating_sub(usize::from(count > 0)));
    let [(_, old_count), (_, new_count)] = ranges;
    let (mut old, mut new) = (Vec::new(), Vec::new());
    while old.len() < old_count || new.len() < new_count {
        // Mail and editors strip the space of an empty line of context.
        match lines.next()?.split_first().unwrap_or((&b' ', &[])) {
            (b' ', text) => {
                old.push(text.to_vec());
                new.push(text.to_vec());
            }
            (b'-', text) => old.push(text.to_vec()),
            (b'+', text) => new.push(text.to_vec()),
            (b'\\', _) => {}
            _ => return None,
        }
    }
    Some(Hunk { starts, sides: [old, new] })
}

fn read_git_header(file: &mut FilePatch, line: &[u8]) {
    if line.starts_with(b"new file mode ") {
        file.old_path = None;
    } else if line.starts_with(b"deleted file mode ") {
        file.new_path = None;
    } else if let Some(path) = line.strip_prefix(b"rename from ") {
        file.old_path = Some([b"a/", &unquote(path).0[..]].concat());
    } else if let Some(path) = line.strip_prefix(b"rename to ").or(line.strip_prefix(b"copy to ")) {
        file.new_path = Some([b"b/", &unquote(path).0[..]].concat());
        file.is_copy = line.starts_with(b"copy");
    } else if let Some(blobs) = line.strip_prefix(b"index ") {
        let name: String =
            blobs.iter().take_while(|byte| byte.is_ascii_hexdigit()).map(|&byte| char::from(byte)).collect();
        file.old_blob = Some(name).filter(|name| name.contains(|digit| digit != '0'));
    }
}

/// The line and count of each side in `@@ -1,2 +3 @@`.
fn hunk_ranges(line: &[u8]) -> Option<[(usize, usize); 2]> {
    let mut words = line.split(|&byte| byte == b' ').skip(1);
    let mut range = |sign: char| {
        let range = str::from_utf8(words.next()?).ok()?.strip_prefix(sign)?;
        let (line, count) = range.split_once(',').unwrap_or((range, "1"));
        Some((line.parse::<u32>().ok()? as usize, count.parse::<u32>().ok()? as usize))
    };
    Some([range('-')?, range('+')?])
}

fn header_path(text: &[u8]) -> Option<Vec<u8>> {
    let path = unquote(text.split(|&byte| byte == b'\t').next().unwrap_or_default()).0;
    (path != b"/dev/null").then_some(path)
}

/// Unless the file was renamed, which later lines tell, the two paths are equally long.
fn split_paths(text: &[u8]) -> (Vec<u8>, Vec<u8>) {
    if text.starts_with(b"\"") {
        let (old, rest) = unquote(text);
        return (old, unquote(rest.trim_ascii_start()).0);
    }
    let (old, new) = text.split_at(text.len() / 2);
    (old.to_vec(), new.trim_ascii_start().to_vec())
}

/// A path that may be quoted as in C, and what follows it.
fn unquote(text: &[u8]) -> (Vec<u8>, &[u8]) {
    let Some(mut rest) = text.strip_prefix(b"\"") else { return (text.to_vec(), &[]) };
    let mut path = Vec::new();
    loop {
        let (byte, after) = match rest {
            [] => return (path, rest),
            [b'"', after @ ..] => return (path, after),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', letter, after @ ..] => {
                (b"abtnvfr".iter().position(|known| known == letter).map_or(*letter, |nth| 7 + nth as u8), after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        path.push(byte);
        rest = after;
    }
}

impl FilePatch {
    /// How many lines the hunks have on one side.
    pub fn line_count(&self, side: usize) -> usize {
        self.hunks.iter().map(|hunk| hunk.sides[side].len()).sum()
    }

    /// Whether the hunks show that the file has any line on one side.
    pub fn has_side(&self, side: usize) -> bool {
        self.line_count(side) > 0 || self.hunks.iter().any(|hunk| hunk.starts[side] > 0)
    }

    /// The other side of the patch, given the content on side `from`. `None` if the hunks do not fit it.
    pub fn apply(&self, content: &[u8], from: usize) -> Option<Vec<u8>> {
        let given: Vec<_> = lines(content).collect();
        let (mut result, mut done) = (Vec::<&[u8]>::new(), 0);
        for hunk in &self.hunks {
            let (found, put) = (&hunk.sides[from], &hunk.sides[1 - from]);
            let places = done..=given.len().checked_sub(found.len())?;
            let fits = |at: &usize| given[*at..].iter().zip(found).all(|(a, b)| a == b);
            let at = places.filter(fits).min_by_key(|at| at.abs_diff(hunk.starts[from]))?;
            result.extend(&given[done..at]);
            result.extend(put.iter().map(Vec::as_slice));
            done = at + found.len();
        }
        result.extend(&given[done..]);
        Some(result.into_iter().flat_map(|line| [line, b"\n"]).flatten().copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: &[u8] = b"Subject: x\n---\ndiff --git \"a/caf\\351\\t\" \"b/caf\\351\\t\"\nindex 12ab..34cd 100644\n\
        --- \"a/caf\\351\\t\"\n+++ \"b/caf\\351\\t\"\n@@ -1,3 +1,3 @@\n a\n\n--- b\n\\ No newline\n+++ c\n\
        diff --git a/x y b/z\nrename from x y\nrename to z\n";

    #[test]
    fn quoted_paths_renames_and_lines_like_headers_are_read() {
        let files = parse(PATCH).unwrap();
        assert_eq!(files[0].new_path.as_deref(), Some(&b"b/caf\xe9\t"[..]));
        assert_eq!(files[0].apply(b"moved\r\na\r\n\r\n-- b", OLD).unwrap(), b"moved\na\n\n++ c\n");
        assert_eq!(files[0].apply(b"a\n\n-- b\n", NEW), None);
        assert_eq!((files.len(), files[1].old_path.as_deref()), (2, Some(&b"a/x y"[..])));
    }

    #[test]
    fn a_patch_cut_anywhere_is_read_or_refused() {
        let refused = (0..PATCH.len()).filter_map(|end| parse(&PATCH[..end]).err());
        assert!(Vec::from_iter(refused).iter().any(|error| error.to_string().contains("cut short")));
    }
}
