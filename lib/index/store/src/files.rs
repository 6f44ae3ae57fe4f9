//! How a query refers to files.

use std::collections::BTreeSet;
use std::ops::Range;

/// A live file. Ids follow root and path, so sorting by them gives the same order however the index was built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What one path names.
#[derive(Clone, Debug, PartialEq)]
pub enum FileSet {
    File(FileId),
    /// Ranges of ids, in order.
    Folder(Vec<Range<u32>>),
}

impl FileSet {
    pub fn of(files: impl Iterator<Item = FileId>) -> Self {
        Self::Folder(BTreeSet::from_iter(files).into_iter().map(|file| file.0..file.0 + 1).collect())
    }

    pub fn files(&self) -> Vec<FileId> {
        match self {
            Self::File(file) => vec![*file],
            Self::Folder(ranges) => ranges.iter().cloned().flatten().map(FileId).collect(),
        }
    }

    pub fn contains(&self, file: FileId) -> bool {
        match self {
            Self::File(own) => *own == file,
            Self::Folder(ranges) => ranges
                .get(ranges.partition_point(|range| range.end <= file.0))
                .is_some_and(|range| range.contains(&file.0)),
        }
    }
}
