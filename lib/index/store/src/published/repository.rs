//! One publication of a repository, and the numbering of the files of many.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::part::Key;
use crate::files::FileId;

/// What a reader must know of a repository before it reads any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    pub name: String,
    pub commit: String,
    /// The tags of that commit.
    pub tags: Vec<String>,
    /// A hash of the address that it was cloned from, by which a checkout is known to be of it.
    pub origin: Option<String>,
    /// The key of its [`super::FileList`]. Each publication has another.
    pub list: Key,
    /// The key of its recent commits.
    pub log: Option<Key>,
    pub files: u32,
    pub bytes: u64,
    pub lines: u64,
    /// The size of each part of its tables of terms, over all of them.
    pub table_bytes: [u64; 2],
    /// How many text files of the commit could not be published.
    pub left_out: u32,
}

/// The repositories that a query may read, in order of name. Their files are numbered as a workspace's are.
#[derive(Debug)]
pub struct Repositories {
    all: Vec<Arc<Repository>>,
    /// The first id of each, and then the number of all files.
    starts: Vec<u32>,
}

impl Repositories {
    pub fn new(mut all: Vec<Arc<Repository>>) -> Self {
        all.sort_by(|one, other| one.name.cmp(&other.name));
        let mut starts = vec![0];
        for repository in &all {
            starts.push(starts[starts.len() - 1] + repository.files);
        }
        Self { all, starts }
    }

    pub fn all(&self) -> &[Arc<Repository>] {
        &self.all
    }

    pub fn file_count(&self) -> usize {
        self.starts[self.all.len()] as usize
    }

    pub fn ids(&self, root: usize) -> Range<u32> {
        self.starts[root]..self.starts[root + 1]
    }

    pub fn root_of(&self, file: FileId) -> usize {
        self.starts.partition_point(|&start| start <= file.0) - 1
    }
}

/// What is published of the address that a repository was cloned from.
pub fn origin_hash(address: &str) -> String {
    format!("{:016x}", cx_disk::hash(address.as_bytes()))
}
