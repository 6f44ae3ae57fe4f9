//! The rules of one settings file, as patterns below the folders that they start from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use cx_record::path::to_text;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::settings;

/// Lines as in a `.gitignore` in one folder.
pub struct Rules {
    pub source: PathBuf,
    /// As a [`key`], with a slash at its end.
    folder: String,
    patterns: Arc<Gitignore>,
}

/// The folders that a settings file's rules may start from.
#[derive(Clone, Copy)]
pub struct Anchors<'a> {
    /// For `/path`.
    pub source: &'a [PathBuf],
    /// For `path` and `./path`.
    pub session: &'a [PathBuf],
}

/// Rules ignore case. Lowering both sides keeps the matcher's quick ways with plain names.
pub fn key(location: &Path) -> String {
    to_text(location).to_lowercase()
}

impl Rules {
    /// `paths` are those of the rules in `source`.
    pub fn of(source: &Path, paths: &[String], anchors: Anchors<'_>) -> Result<Vec<Self>> {
        let [mut absolute, mut in_home, mut at_source, mut relative] = <[Vec<&str>; 4]>::default();
        for path in paths {
            match path.as_str() {
                _ if path.starts_with("//") => absolute.push(&path[1..]),
                _ if path.starts_with("~/") => in_home.push(&path[1..]),
                _ if path.starts_with('/') => at_source.push(path),
                _ => relative.push(path.strip_prefix("./").unwrap_or(path)),
            }
        }
        let top = [PathBuf::from("/")];
        let home = Vec::from_iter(settings::home());
        let groups = [(absolute, &top[..]), (in_home, &home), (at_source, anchors.source), (relative, anchors.session)];
        let mut all = Vec::new();
        for (paths, folders) in groups.into_iter().filter(|(paths, _)| !paths.is_empty()) {
            let patterns = compile(source, &paths)?;
            for folder in folders {
                all.push(Self::at(folder, source, patterns.clone()));
                for (real, rest) in paths.iter().filter_map(|path| through_links(folder, path)) {
                    all.push(Self::at(&real, source, compile(source, &[&rest])?));
                }
            }
        }
        Ok(all)
    }

    fn at(folder: &Path, source: &Path, patterns: Arc<Gitignore>) -> Self {
        Self { source: source.to_owned(), folder: format!("{}/", key(folder).trim_end_matches('/')), patterns }
    }

    /// Whether they deny the very entry with this [`key`]. The folders around it are not looked at.
    pub fn deny(&self, key: &str, is_folder: bool) -> bool {
        let inner = key.strip_prefix(&self.folder).filter(|inner| !inner.is_empty());
        inner.is_some_and(|inner| self.patterns.matched(inner, is_folder).is_ignore())
    }
}

fn compile(source: &Path, paths: &[&str]) -> Result<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(".");
    for path in paths {
        // To Claude Code, `name/**` is the folder itself, and so matches at any depth.
        let path = match path.strip_suffix("/**").unwrap_or(path) {
            "" | "/" => "*".to_owned(),
            path => path.to_lowercase(),
        };
        // Its patterns have no lists and no comments. One that is no pattern at all stands for that very path.
        if builder.add_line(None, &escape(&path, "{}#")).is_err() {
            builder.add_line(None, &escape(&path.replace('\\', "\\\\"), "{}#*?[]"))?;
        }
    }
    let patterns = builder.build().with_context(|| format!("cannot apply the Read rules; mend {}", source.display()));
    patterns.map(Arc::new)
}

/// Puts a backslash before each of the `special` characters that has none.
fn escape(pattern: &str, special: &str) -> String {
    let mut escaped = String::new();
    let mut is_escaped = false;
    for c in pattern.chars() {
        if special.contains(c) && !is_escaped {
            escaped.push('\\');
        }
        escaped.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    escaped
}

/// The index has a file under its real path. So if a rule's plain start leads through a link, this gives the same rule
/// from the real folder.
fn through_links(folder: &Path, path: &str) -> Option<(PathBuf, String)> {
    let plain_end = path.find(['*', '?', '[']).map_or(path.len(), |at| path[..at].rfind('/').unwrap_or(0));
    let (plain, rest) = path.split_at(plain_end);
    let named = folder.join(plain.trim_matches('/'));
    let real = named.canonicalize().ok().filter(|real| *real != named)?;
    if rest.is_empty() && real.is_file() {
        let name = escape(&to_text(real.file_name()?.as_ref()), "*?[]");
        return Some((real.parent()?.to_owned(), format!("/{name}")));
    }
    Some((real, rest.to_owned()))
}
