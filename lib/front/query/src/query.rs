//! Runs a question on a current index.

use std::sync::Arc;

use anyhow::Result;
use cx_note::{GeneralNote, Notes};
use cx_record::Format;
use cx_store::{Cancel, Index, Session};
use cx_workspace::Workspace;

use crate::filters::Filters;
use crate::response::{Results, Rows};

/// Where a request is answered, and with which rights. The front decides this, so no request can change it.
#[derive(Clone)]
pub struct Context {
    pub workspace: Workspace,
    pub session: Arc<Session>,
    pub cancel: Cancel,
}

/// What each type of question implements.
pub trait Answer {
    fn answer(&self, query: &Query<'_>, notes: &mut Notes) -> Result<Results>;
}

/// All that a question needs besides itself.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub context: &'a Context,
    pub filters: &'a Filters,
    pub format: Format,
}

impl Query<'_> {
    /// Runs `read` on a current index. It runs again if a file changes under it, and only the last run's notes count.
    pub fn with_index<T>(&self, notes: &mut Notes, read: impl Fn(&mut Index, &mut Notes) -> Result<T>) -> Result<T> {
        let Context { workspace, session, cancel } = self.context;
        let (found, own_notes) = session.read(workspace, cancel, notes, |index| {
            let mut own_notes = Notes::default();
            Ok((read(index, &mut own_notes)?, own_notes))
        })?;
        notes.append(own_notes);
        Ok(found)
    }

    /// Like [`Self::with_index`], for the rows of the response. It adds the notes on how their text is to be read.
    pub fn rows(&self, notes: &mut Notes, find: impl Fn(&mut Index, &mut Notes) -> Result<Rows>) -> Result<Results> {
        self.with_index(notes, |index, notes| {
            let rows = find(index, notes)?;
            let quotations = || rows.quotations().filter(|_| !self.format.is_paths());
            if index.has_masked() && quotations().any(|(_, text)| index.shows_mask(text.as_bytes())) {
                notes.warn(GeneralNote::SecretsAreMasked);
            }
            notes.remarks.extend(index.misread_note(quotations()));
            notes.remarks.extend(index.denied_note());
            Ok(Results::Rows(rows))
        })
    }

    /// The budget of a pack: the one that was asked for, or else the workspace's setting.
    pub fn budget(&self, tokens: Option<u32>) -> Option<usize> {
        tokens.or(self.context.workspace.config.tokens).map(|tokens| tokens as usize)
    }
}
