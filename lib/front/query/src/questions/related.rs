//! The files that belong with others.

use anyhow::Result;
use cx_note::{Flag, Notes, RelatedNote};
use cx_record::path::{folder_of, locate};
use cx_related::Reach;
use cx_store::History;
use serde::{Deserialize, Serialize};

use crate::filters::choice_of;
use crate::operands::Operands;
use crate::query::{Answer, Query};
use crate::response::{Results, Rows};

const DEFAULT_LIMIT: usize = 20;

/// The files to read or change along with some others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Related {
    pub files: Operands,
    /// A filter, written like the others.
    pub relations: Vec<String>,
}

impl Answer for Related {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        let relations = choice_of(Flag::Relation, &self.relations)?;
        let limit = query.filters.limit.unwrap_or(DEFAULT_LIMIT);
        let reach = if limit == 0 { Reach::All } else { Reach::Likeliest };
        query.rows(notes, |index, notes| {
            let selection = query.filters.selection(index)?;
            let files = self.files.files(index, notes)?;
            let found = cx_related::of(index, &History::open(index), &files, reach, notes);
            if found.is_empty() && (!files.is_empty() || !self.files.named.is_empty()) {
                notes.remark(RelatedNote::NothingRelated);
            }
            Ok(Rows::Records(cx_related::records(index, found, &relations, &selection, limit, notes)))
        })
    }
}

/// The siblings of a file or folder, the parts that they have, and the best of them to copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    pub path: String,
    /// A filter, written like the others.
    pub relations: Vec<String>,
}

impl Answer for Pattern {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        let relations = choice_of(Flag::Relation, &self.relations)?;
        query.rows(notes, |index, notes| {
            let selection = query.filters.selection(index)?;
            // The path may be of a file that is yet to be written, but its siblings must be known.
            let folder = folder_of(self.path.trim_end_matches('/'));
            if !folder.is_empty() && locate(&index.workspace().current, folder).exists() {
                index.select(folder)?;
            }
            let mut records = cx_pattern::of(index, &self.path, &selection, notes)?;
            cx_pattern::narrow(&mut records, &relations, query.filters.limit, notes);
            Ok(Rows::Records(records))
        })
    }
}
