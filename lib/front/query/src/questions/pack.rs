//! Code within a budget of tokens.

use std::path::PathBuf;

use anyhow::Result;
use cx_note::{CommandLine, GeneralNote, Notes};
use cx_pack::{Input, Seen, View};
use cx_record::Record;
use cx_store::{Index, Reach};
use serde::{Deserialize, Serialize};

use crate::operands::Operands;
use crate::query::{Answer, Query};
use crate::response::Results;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pack {
    pub contents: Operands,
    pub tokens: Option<u32>,
    /// The one view to use, in place of the fullest that fits.
    pub view: Option<View>,
    pub pins: Vec<String>,
    pub excludes: Vec<String>,
    /// What earlier packs have shown. The front reads this from its ledgers, and adds the new pack to them.
    pub seen: Seen,
    /// The file that the front will write the pack to, which is therefore not packed.
    #[serde(skip)]
    pub destination: Option<PathBuf>,
}

impl Answer for Pack {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results> {
        query.with_index(notes, |index, notes| Ok(Results::Pack(self.build(index, query, notes)?.map(Box::new))))
    }
}

impl Pack {
    /// The pack of an earlier answer, as if its records had been piped.
    pub fn of_records(records: Vec<Record>, tokens: u32) -> Self {
        let piped = Some(records.into_iter().map(Into::into).collect());
        Self { contents: Operands { named: Vec::new(), piped }, tokens: Some(tokens), ..Self::default() }
    }

    fn build(&self, index: &mut Index, query: &Query<'_>, notes: &mut Notes) -> Result<Option<cx_pack::Pack>> {
        index.allow_installed();
        let pins = [self.pins.clone(), cx_pack::configured_pins(index, notes)].concat();
        let mut records = self.contents.records(index, Reach::Text, notes)?;
        let selection = query.filters.selection_within(index, Reach::Text)?;
        if !selection.filter.kind.is_empty() {
            cx_navigate::name_referents(index, &mut records);
        }
        let input = Input {
            pins: &pins,
            operands: &self.contents.named,
            records,
            excludes: &self.excludes,
            selection,
            destination: self.destination.as_deref(),
            limit: query.filters.limit_or_all(),
        };
        let candidates = cx_pack::candidates(index, &input, notes)?;
        if candidates.is_empty() {
            return Ok(None);
        }
        let tokens = query.budget(self.tokens).unwrap_or(cx_pack::DEFAULT_TOKENS);
        let pack = cx_pack::build(index, &candidates, cx_pack::Options { tokens, view: self.view }, &self.seen)?;
        notes.warnings.extend(index.misread_note(pack.parts.iter().map(|part| (&*part.path, part.text.clone()))));
        if index.shows_mask(pack.markdown(&CommandLine).as_bytes()) {
            notes.warn(GeneralNote::SecretsAreMasked);
        }
        Ok(Some(pack))
    }
}
