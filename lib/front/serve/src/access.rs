//! The access file: which token may read which repositories. It holds only hashes, so reading it gives nobody a token.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use cx_store::Stamp;
use cx_text::Encoding;
use globset::{Glob, GlobSet};
use serde::Deserialize;
use sha2::{Digest, Sha256};

const MAX_BYTES: u64 = 16 << 20;
/// A token without a name is logged by so many digits of its hash.
const LABEL_DIGITS: usize = 8;

/// What one token may read.
pub struct Grant {
    pub label: String,
    repositories: GlobSet,
}

/// By the hash of the token, in small hexadecimal digits.
type Grants = HashMap<String, Arc<Grant>>;

pub struct AccessFile {
    path: PathBuf,
    /// With the stamp that the file had before they were read.
    known: Mutex<(Stamp, Arc<Grants>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entries {
    #[serde(default)]
    token: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    sha256: String,
    repos: Vec<String>,
    name: Option<String>,
}

impl Grant {
    pub fn may_read(&self, repository: &str) -> bool {
        self.repositories.is_match(repository)
    }
}

impl AccessFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Self { path: path.to_owned(), known: Mutex::new((Stamp::UNSETTLED, Arc::default())) };
        ensure!(!file.grants()?.is_empty(), "{} has no [[token]]; add one with its sha256 and repos", path.display());
        Ok(file)
    }

    /// While the file cannot be read, no token is valid: one may have been taken out.
    pub fn grant_of(&self, token: &str) -> Result<Option<Arc<Grant>>> {
        Ok(self.grants()?.get(&format!("{:x}", Sha256::digest(token))).cloned())
    }

    fn grants(&self) -> Result<Arc<Grants>> {
        let read = || -> Result<_> {
            // A secret that is mounted into a container is a link, which leads elsewhere after an update.
            let real = self.path.canonicalize()?;
            let stamp = Stamp::settled(&real, SystemTime::now());
            let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
            if stamp == Stamp::UNSETTLED || stamp != known.0 {
                *known = (stamp, Arc::new(parse(&cx_disk::read_regular(&real, MAX_BYTES)?)?));
            }
            Ok(known.1.clone())
        };
        read().with_context(|| format!("mend the access file {}", self.path.display()))
    }
}

fn parse(bytes: &[u8]) -> Result<Grants> {
    let text = Encoding::UTF_8.decode(bytes).text;
    // The parser's own message quotes the line, which may hold a token by mistake.
    let entries: Entries = toml::from_str(&text).map_err(|error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow!("line {line}: {}", error.message().trim())
    })?;
    let mut grants = Grants::new();
    for (nth, entry) in (1..).zip(entries.token) {
        let hash = entry.sha256.trim().to_ascii_lowercase();
        let remedy = "give the 64 digits that `printf %s TOKEN | sha256sum` prints";
        ensure!(
            hash.len() == 64 && hash.bytes().all(|it| it.is_ascii_hexdigit()),
            "token {nth} has no sha256; {remedy}"
        );
        ensure!(hash != format!("{:x}", Sha256::digest("")), "token {nth} is empty; {remedy}");
        let mut patterns = GlobSet::builder();
        for pattern in &entry.repos {
            ensure!(!pattern.starts_with('!'), "token {nth} has `{pattern}`; list only what it may read");
            patterns.add(Glob::new(pattern).with_context(|| format!("token {nth}"))?);
        }
        let label = entry.name.unwrap_or_else(|| hash[..LABEL_DIGITS].to_owned());
        let earlier = grants.insert(hash, Arc::new(Grant { label, repositories: patterns.build()? }));
        ensure!(earlier.is_none(), "token {nth} is listed twice; put its repos in one entry");
    }
    Ok(grants)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_names() {
        let file = format!("[[token]]\nsha256 = \"{}\"\nrepos = [\"team/*\", \"docs\"]\n", "A".repeat(64));
        let grant = &parse(file.as_bytes()).unwrap()[&"a".repeat(64)];
        let names = ["team/api", "team/web/ui", "docs", "team", "teams/api", "other/team/api", "docs/x", "Team/api"];
        assert_eq!(Vec::from_iter(names.into_iter().filter(|name| grant.may_read(name))), names[..3]);
    }
}
