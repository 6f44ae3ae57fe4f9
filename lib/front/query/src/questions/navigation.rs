//! Going from a name to its definition, and from a definition to its uses.

use std::collections::HashSet;

use anyhow::{Result, bail};
use cx_navigate::{self as navigate, ReferenceOptions, Target};
use cx_note::{Culprit, GeneralNote, NavigationNote, Note, Notes};
use cx_record::{Choice, Confidence, Role};
use cx_store::{FileSet, Found, Index, Selection};
use serde::{Deserialize, Serialize};

use super::listing::{ContextLines, by_file, tallied};
use crate::anchors::Landing;
use crate::operands::Targets;
use crate::query::{Answer, Query};
use crate::response::Results;
use crate::tally::Tally;

const MAX_PLAIN_ROWS: usize = 60;

/// The definitions of the targets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub targets: Targets,
    pub follow: Option<Follow>,
    pub context: ContextLines,
}

/// What to give in place of the definitions themselves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Follow {
    Type,
    Supertypes,
    Callees { depth: u32 },
}

impl Answer for Definitions {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        query.rows(notes, |index, notes| {
            index.allow_installed();
            let selection = query.filters.selection(index)?;
            let mut targets = self.targets.locate(index, notes)?;
            targets.extend(self.targets.anchors.land(index, notes).targets);
            index.list_only_from(selection.limits());
            let mut results = match self.follow {
                None => navigate::definitions(index, &targets, &selection, notes),
                Some(Follow::Type) => navigate::types(index, &targets, notes),
                Some(Follow::Supertypes) => navigate::supertypes(index, &targets, notes),
                Some(Follow::Callees { depth }) => navigate::callees(index, &targets, depth, notes),
            };
            // The definitions are filtered as they are found.
            if self.follow.is_some() {
                selection.apply(index, &mut results, notes);
            }
            notes.limit(&mut results, query.filters.limit_or_all());
            Ok(self.context.around(index, results))
        })
    }
}

/// What refers to the targets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct References {
    pub targets: Targets,
    pub wanted: Wanted,
    pub tally: Option<Tally>,
    #[serde(default)]
    pub context: ContextLines,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Wanted {
    Uses(ReferenceOptions),
    Implementations,
    Callers {
        depth: u32,
    },
    /// The chain of calls that leads to this target.
    ChainTo(String),
    /// What the piped change has yet to reach. `all` adds prose that has a removed name.
    Untouched {
        all: bool,
    },
}

impl Answer for References {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        query.rows(notes, |index, notes| {
            let mut results = self.find(index, query, notes)?;
            let roles = results.iter().map(|found| (found.file, found.record.role.unwrap_or(Role::Text)));
            if let Some(rows) = tallied(index, query, self.tally, roles, notes) {
                return Ok(rows);
            }
            notes.limit(&mut results, query.filters.limit_or_all());
            if self.is_too_long(results.len(), query) {
                return Ok(by_file(results));
            }
            Ok(self.context.around(index, results))
        })
    }
}

impl References {
    /// With comments and strings a list can be very long, and their lines say little.
    fn is_too_long(&self, results: usize, query: &Query<'_>) -> bool {
        let has_all = matches!(&self.wanted, Wanted::Uses(options) if options.all);
        let is_plain = query.filters.limit.is_none() && self.context.before == 0 && self.context.after == 0;
        has_all && is_plain && results > MAX_PLAIN_ROWS
    }

    fn find(&self, index: &mut Index, query: &Query<'_>, notes: &mut Notes) -> Result<Vec<Found>> {
        if !matches!(self.wanted, Wanted::Untouched { .. }) {
            index.allow_installed();
        }
        let mut selection = query.filters.selection(index)?;
        let mut targets = self.targets.locate(index, notes)?;
        let Landing { targets: anchored, vendored, own_roots } = self.targets.anchors.land(index, notes);
        targets.extend(anchored);
        if matches!(self.wanted, Wanted::Uses(_) | Wanted::Implementations) {
            let unwanted = own_roots.iter().map(|&root| FileSet::Folder(vec![index.files_below(root, "")])).collect();
            selection.scopes.push((Culprit::Checkout, Choice { wanted: Vec::new(), unwanted }));
            index.list_only_from(selection.limits());
        }
        let mut results = match &self.wanted {
            Wanted::Uses(options) => {
                let options = ReferenceOptions { uncapped: query.filters.limit == Some(0), ..*options };
                let of_removed = cx_check::uses_of_removed(index, &targets);
                // The uses are filtered as they are found.
                let mut results = navigate::references(index, &targets, of_removed, options, &selection, notes);
                add_uses_of_copies(index, &vendored, &selection, &mut results, notes);
                return Ok(results);
            }
            Wanted::Implementations => navigate::implementations(index, &targets, notes),
            Wanted::Callers { depth } => navigate::callers(index, &targets, *depth, notes),
            Wanted::ChainTo(goal) => {
                let goal = Target::parse(index, goal)?;
                navigate::chain(index, &targets, goal, notes)
            }
            Wanted::Untouched { .. } if !self.targets.are_a_change() => bail!(Note::from(GeneralNote::NeedsChange)),
            Wanted::Untouched { all } => cx_check::untouched(index, index.workspace(), &targets, *all, notes),
        };
        selection.apply(index, &mut results, notes);
        Ok(results)
    }
}

/// A consumer that keeps its own copy of a package has pinned that version.
fn add_uses_of_copies(
    index: &Index,
    copies: &[Target],
    selection: &Selection,
    results: &mut Vec<Found>,
    notes: &mut Notes,
) {
    if copies.is_empty() {
        return;
    }
    let options = ReferenceOptions::default();
    let mut uses = navigate::references(index, copies, Vec::new(), options, selection, &mut Notes::default());
    let listed = HashSet::<_>::from_iter(results.iter().map(navigate::place_of));
    uses.retain(|it| !it.record.role.is_some_and(Role::defines) && !listed.contains(&navigate::place_of(it)));
    for Found { record, .. } in &mut uses {
        record.confidence = record.confidence.max(Some(Confidence::Likely));
        record.score = record.confidence.map_or(record.score, navigate::score_of);
        record.why = "of a vendored copy".to_owned();
    }
    results.append(&mut uses);
    for note in &mut notes.remarks {
        if let Note::Navigation(NavigationNote::Totals { uses, .. }) = note {
            *uses = navigate::totals(index, results);
        }
    }
}
