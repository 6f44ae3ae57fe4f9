//! What a commit holds, and what tells that two clones are of one repository.

use anyhow::{Result, bail};

use crate::run::{Git, fields};

/// A file or a symbolic link of a commit.
pub struct TreeEntry {
    pub path: Vec<u8>,
    pub blob: String,
    pub is_link: bool,
}

impl Git {
    /// Submodules are not listed.
    pub fn tree(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let mut entries = Vec::new();
        for line in fields(&self.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?) {
            let (header, path) = line.split_at(line.iter().position(|&byte| byte == b'\t').map_or(0, |tab| tab + 1));
            let header = String::from_utf8_lossy(header);
            match Vec::from_iter(header.split_whitespace())[..] {
                [mode, "blob", blob] => {
                    entries.push(TreeEntry { path: path.to_vec(), blob: blob.to_owned(), is_link: mode == "120000" });
                }
                [_, _, _] => {}
                _ => bail!("git listed a file as `{header}`; use git 2.31 or later"),
            }
        }
        Ok(entries)
    }

    /// The size of each blob. It is 0 for one that a partial clone lacks.
    pub fn sizes(&self, blobs: &[&str]) -> Result<Vec<u64>> {
        let request = String::from_iter(blobs.iter().flat_map(|name| [name, "\n"]));
        let output = self.feed(&["cat-file", "--batch-check=%(objectsize)", "--buffer"], request.as_bytes())?;
        let listing = String::from_utf8_lossy(&output.stdout);
        let mut sizes = listing.lines().map(|line| line.parse().unwrap_or(0));
        Ok(blobs.iter().map(|_| sizes.next().unwrap_or(0)).collect())
    }

    pub fn tags_of(&self, commit: &str) -> Vec<String> {
        self.line(&["tag", "--points-at", commit]).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// `HEAD` and the commits before it, newest first.
    pub fn recent_commits(&self, count: usize) -> Vec<String> {
        let listed = self.line(&["rev-list", &format!("--max-count={count}"), "HEAD", "--"]);
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The host and the path of the remote `origin`, the same whatever protocol or user it is reached with.
    pub fn origin(&self) -> Option<String> {
        address_of(&self.line(&["config", "--get", "remote.origin.url"]).ok()?)
    }
}

/// `None` for a folder on this machine.
fn address_of(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':').filter(|(host, _)| !host.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?.split(':').next().filter(|host| !host.is_empty())?;
    let path = path.split('?').next()?.trim_matches('/').trim_end_matches(".git");
    Some(format!("{}/{path}", host.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_reach_a_repository_gives_one_address_without_credentials() {
        for url in [
            "git@git.example.com:team/api.git",
            "https://ci:hunter2@Git.Example.com/team/api.git",
            "ssh://git@git.example.com:2222/team/api/",
            "https://git.example.com/team/api?token=hunter2",
        ] {
            assert_eq!(address_of(url).as_deref(), Some("git.example.com/team/api"), "{url}");
        }
        for url in ["/srv/git/api", "../a:b", "file:///srv/git/api"] {
            assert_eq!(address_of(url), None, "{url}");
        }
    }
}
