//! What files offer, without the bodies of their definitions.

use anyhow::Result;
use cx_note::Notes;
use cx_record::{Choice, Confidence, Record};
use cx_store::{FileId, FileSet, Index};
use serde::{Deserialize, Serialize};

use crate::operands::Operands;
use crate::query::{Answer, Query};
use crate::response::{Results, Rows};

/// Every import and signature of some files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    pub files: Operands,
}

impl Answer for Interface {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        query.rows(notes, |index, notes| {
            index.allow_installed();
            let selection = query.filters.selection(index)?;
            let files = self.files.files(index, notes)?;
            look_only_at(index, &files);
            let mut results = cx_outline::records(index, &files, notes);
            selection.apply(index, &mut results, notes);
            notes.limit(&mut results, query.filters.limit_or_all());
            // These are no guesses of a search, so the next tool follows each of them completely.
            let exact = results.into_iter().map(|found| Record { confidence: Some(Confidence::Exact), ..found.record });
            Ok(Rows::Records(exact.collect()))
        })
    }
}

/// As much about some files and their folders as fits a budget.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Map {
    pub files: Operands,
    pub tokens: usize,
    /// Paths or topics to give more room to.
    pub focus: Vec<String>,
}

impl Answer for Map {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        query.rows(notes, |index, notes| {
            let selection = query.filters.selection(index)?;
            let files = self.files.files(index, notes)?;
            look_only_at(index, &files);
            let options = cx_map::Options {
                tokens: self.tokens,
                format: query.format,
                focus: &self.focus,
                selection: &selection,
                limit: query.filters.limit_or_all(),
            };
            Ok(Rows::Map(cx_map::rows(index, &files, options, notes)?))
        })
    }
}

/// Of published repositories, the routes and namesakes of all the others would be fetched for nothing.
fn look_only_at(index: &Index, files: &[FileId]) {
    if index.is_published() {
        let scope = Choice { wanted: vec![FileSet::of(files.iter().copied())], unwanted: Vec::new() };
        index.look_only_in([&scope].into_iter());
    }
}
