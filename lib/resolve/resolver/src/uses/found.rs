//! What a search for uses gives, and how it may be limited.

use cx_facts::{NameId, Ref};
use cx_record::path::folder_of;
use cx_record::{Area, Confidence, Role};
use cx_store::{FileId, Index};

use crate::DefRef;
use crate::paths::distance;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub file: FileId,
    pub at: u32,
    pub confidence: Confidence,
    /// None where a keyword or a template stands for it.
    pub name: NameId,
    pub role: Role,
    /// The method that is named here, if the use only may reach the target through it.
    pub through: Option<DefRef>,
}

impl Use {
    pub(super) fn of(file: FileId, used: &Ref, confidence: Confidence) -> Self {
        Self { file, at: used.at, confidence, name: used.name, role: used.role, through: None }
    }

    /// The name as it is written here.
    pub fn spelling<'a>(&self, index: &'a Index) -> &'a str {
        if self.name == NameId::NONE {
            index.source(self.file).word_at(self.at)
        } else {
            index.facts(self.file).name(self.name)
        }
    }
}

/// Which files a search looks at when it need not be complete.
pub struct Sample<'a> {
    pub max_files: usize,
    pub preferred: &'a [FileId],
}

impl Sample<'_> {
    /// Keeps the files that matter most to a definition in `home`, and gives the number of the others.
    pub fn thin(&self, index: &Index, home: FileId, files: &mut Vec<FileId>) -> usize {
        let Some(excess) = files.len().checked_sub(self.max_files) else { return 0 };
        let is_remote = |file: FileId| index.info(file).area > Area::Test;
        let is_beside = |file: FileId, other: &FileId| {
            index.root_of(file) == index.root_of(*other) && folder_of(index.path(file)) == folder_of(index.path(*other))
        };
        let is_preferred = |file: FileId| self.preferred.iter().any(|other| is_beside(file, other));
        files.sort_by_cached_key(|&file| (is_remote(file), !is_preferred(file), distance(index, home, file)));
        files.truncate(self.max_files);
        files.sort();
        excess
    }
}

#[derive(Default)]
pub struct Uses {
    /// By file and offset.
    pub uses: Vec<Use>,
    pub unexamined_files: usize,
}
