//! Finding code by a regex, or by what it does.

use anyhow::{Result, ensure};
use cx_navigate::Target;
use cx_note::Notes;
use cx_search::grep::{self, PatternOptions};
use cx_search::sem::{self, Mode};
use cx_store::Reach;
use serde::{Deserialize, Serialize};

use super::listing::{ContextLines, tallied};
use crate::operands::Operands;
use crate::query::{Answer, Query};
use crate::response::{Results, Rows};
use crate::tally::Tally;

const DEFAULT_GREP_LIMIT: usize = 50;
const DEFAULT_SEARCH_LIMIT: usize = 20;

/// The lines that match any of the patterns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Grep {
    pub patterns: Vec<String>,
    pub options: PatternOptions,
    /// File types, as ripgrep names them.
    pub types: Vec<String>,
    pub unwanted_types: Vec<String>,
    pub within: Operands,
    pub tally: Option<Tally>,
    pub context: ContextLines,
}

impl Answer for Grep {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        let pattern = grep::Pattern::new(&self.patterns, self.options)?;
        let types = grep::file_types(&self.types, &self.unwanted_types)?;
        query.rows(notes, |index, notes| {
            let scope = self.within.scope(index, Reach::Text, notes)?;
            let mut selection = query.filters.selection_within(index, Reach::Text)?;
            selection.scopes.push(scope.limit);
            index.note_search(&self.patterns.concat());
            let mut hits = grep::search(index, &pattern, types.as_ref(), &selection, notes);
            grep::keep_within(index, &mut hits, &scope.piped, notes);
            if let Some(rows) = tallied(index, query, self.tally, hits.iter().map(|hit| (hit.file, hit.role)), notes) {
                return Ok(rows);
            }
            notes.limit(&mut hits, query.filters.limit.unwrap_or(DEFAULT_GREP_LIMIT));
            Ok(self.context.around(index, grep::records(index, &hits)))
        })
    }
}

/// The definitions that some words are about, or that resemble another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub sought: Sought,
    pub within: Operands,
    pub mode: Mode,
    /// The most results from one file, or 0 for all.
    pub per_file: usize,
    /// Whether each record gives the parts of its score.
    pub explain: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sought {
    Words(String),
    /// Code like that of this target.
    Like(String),
}

impl Answer for Search {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        if let Sought::Words(words) = &self.sought {
            ensure!(!words.trim().is_empty(), "the query is empty; say in a few words what the code does");
        }
        let options = sem::Options {
            mode: self.mode,
            limit: query.filters.limit.unwrap_or(DEFAULT_SEARCH_LIMIT),
            per_file: if self.per_file == 0 { usize::MAX } else { self.per_file },
            explain: self.explain,
        };
        query.rows(notes, |index, notes| {
            let mut selection = query.filters.selection(index)?;
            selection.scopes.push(self.within.scope(index, Reach::Indexed, notes)?.limit);
            let results = match &self.sought {
                Sought::Words(words) => sem::search(index, words, options, &selection, notes)?,
                Sought::Like(target) => {
                    let target = Target::parse(index, target)?;
                    sem::like(index, &target, options, &selection, notes)?
                }
            };
            Ok(Rows::Records(results.into_iter().map(|found| found.record).collect()))
        })
    }
}
