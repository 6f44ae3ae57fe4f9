//! Changes to a user's files. All are worked out before any is made, so a file that cannot be read changes nothing.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::DocumentMut;

use super::jsonc;

/// In each file that is cx's alone.
pub const MARK: &str = "Written by `cx setup`";
const BLOCK: [&str; 2] = ["<!-- cx: begin -->", "<!-- cx: end -->"];

/// A file with bytes that would be replaced is refused, since writing it back would lose them.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let decoded = cx_text::Encoding::UTF_8.decode(&std::fs::read(path)?);
    match decoded.misread_as {
        Some(encoding) => Err(std::io::Error::other(format!("it is not {}; save it as UTF-8", encoding.name()))),
        None => Ok(decoded.text),
    }
}

/// An empty text stands for no file.
pub struct Edit {
    pub path: PathBuf,
    pub old: String,
    pub new: String,
}

impl Edit {
    pub fn of(path: PathBuf, change: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        let old = match read_text(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {}; nothing was changed", path.display()))?,
        };
        let new =
            change(&old).with_context(|| format!("{} is left as it is, and nothing was changed", path.display()))?;
        Ok(Self { path, old, new })
    }

    /// A file that is cx's alone.
    pub fn own(path: PathBuf, text: Option<&str>) -> Result<Self> {
        Self::of(path, |old| match text {
            _ if old.is_empty() || old.contains(MARK) => Ok(text.unwrap_or_default().to_owned()),
            Some(_) => bail!("cx did not write it; move it away first"),
            None => Ok(old.to_owned()),
        })
    }

    /// A marked block in a Markdown file.
    pub fn block(path: PathBuf, text: Option<&str>) -> Result<Self> {
        Self::of(path, |old| with_block(old, text))
    }

    pub fn json(path: PathBuf, change: impl FnOnce(&mut jsonc::Object) -> Result<()>) -> Result<Self> {
        Self::of(path, |old| jsonc::changed(old, change))
    }

    pub fn toml(path: PathBuf, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<Self> {
        Self::of(path, |old| {
            let mut document: DocumentMut = old.parse().context("mend its TOML")?;
            let before = document.to_string();
            change(&mut document)?;
            Ok(Some(document.to_string()).filter(|after| *after != before).unwrap_or_else(|| old.to_owned()))
        })
    }

    /// The file, and the lines that come and go, or their number if it is above `most`.
    pub fn describe(&self, most: usize) -> String {
        let verb = if self.old.is_empty() {
            "create"
        } else if self.new.is_empty() {
            "delete"
        } else {
            "change"
        };
        let lacking = |text: &str, other: &str, mark: &str| {
            let bare = |line: &str| line.trim().trim_end_matches(',').to_owned();
            let others = std::collections::HashSet::<_>::from_iter(other.lines().map(bare));
            Vec::from_iter(
                text.lines().filter(|line| !others.contains(&bare(line))).map(|line| format!("  {mark} {line}\n")),
            )
        };
        let lines = [lacking(&self.old, &self.new, "-"), lacking(&self.new, &self.old, "+")].concat();
        match lines.len() {
            count if count > most => format!("{verb} {} ({count} lines)\n", self.path.display()),
            _ => format!("{verb} {}\n{}", self.path.display(), lines.concat()),
        }
    }

    pub fn apply(&self) -> Result<()> {
        let write = || {
            if self.new.is_empty() && !self.path.is_symlink() {
                std::fs::remove_file(&self.path)?;
                // The skill's own folder, unless the user has put something there.
                if let Some(folder) = self.path.parent().filter(|folder| folder.ends_with("skills/cx")) {
                    std::fs::remove_dir(folder).ok();
                }
                return Ok(());
            }
            // Dotfiles are often links, which must stay so.
            let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
            let folder = path.parent().unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(self.new.as_bytes())?;
            let usual = std::os::unix::fs::PermissionsExt::from_mode(0o644);
            file.as_file().set_permissions(path.metadata().map_or(usual, |old| old.permissions()))?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().with_context(|| format!("cannot write {}; check its permissions", self.path.display()))
    }
}

/// The edits that make a difference.
pub fn changes(edits: Vec<Edit>) -> Vec<Edit> {
    edits.into_iter().filter(|edit| edit.old != edit.new).collect()
}

/// An editor may have changed the ends of the block's lines.
fn with_block(old: &str, text: Option<&str>) -> Result<String> {
    let ([begin, end], newline) = (BLOCK, if old.contains("\r\n") { "\r\n" } else { "\n" });
    let block = text.map(|text| format!("{begin}\n{text}{end}\n").replace('\n', newline)).unwrap_or_default();
    let Some((before, rest)) = old.split_once(begin) else {
        return Ok([old, if old.is_empty() || block.is_empty() { "" } else { newline }, &block].concat());
    };
    let (held, after) = rest.split_once(end).context("cx's block in it has lost its end; delete that block")?;
    if text.is_some_and(|text| text.split_whitespace().eq(held.split_whitespace())) {
        return Ok(old.to_owned());
    }
    let after = after.trim_start_matches([' ', '\t']);
    let after = after.strip_prefix(newline).or(after.strip_prefix('\n')).unwrap_or(after);
    let before = before.strip_suffix(newline).filter(|_| block.is_empty() && after.is_empty()).unwrap_or(before);
    Ok([before, &block, after].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_is_found_after_an_editor_has_saved_it() {
        let written = with_block("Mine\n", Some("Use cx\n")).unwrap();
        for (saved, rest) in [
            (written.replace('\n', "\r\n"), "Mine\r\n"),
            (written.replace(">\n", ">  \n"), "Mine\n"),
            (written.trim_end().to_owned(), "Mine\n"),
        ] {
            assert_eq!(with_block(&saved, Some("Use cx\n")).unwrap(), saved);
            assert_eq!(with_block(&saved, Some("New\n")).unwrap(), with_block(rest, Some("New\n")).unwrap());
            assert_eq!(with_block(&saved, None).unwrap(), rest);
        }
    }
}
