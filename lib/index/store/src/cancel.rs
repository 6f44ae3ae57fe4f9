//! Stops a query from another thread.
//!
//! The index looks at the flag whenever it hands out a file's text, facts or postings, and unwinds the stack if it is
//! set. So no other code has to pass an error up. Nothing that queries share is locked or half built at those places.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};

/// All clones share one flag, which holds the reason.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    reason: Arc<OnceLock<Note>>,
    parent: Option<Box<Self>>,
}

impl Cancel {
    pub fn cancel(&self) {
        self.cancel_for(IndexNote::Cancelled.into());
    }

    /// The first reason becomes the query's error.
    pub fn cancel_for(&self, reason: Note) {
        self.reason.get_or_init(|| reason);
    }

    pub fn reason(&self) -> Option<&Note> {
        self.reason.get().or_else(|| self.parent.as_ref()?.reason())
    }

    /// One that stops when this one does, but not the other way round.
    pub fn child(&self) -> Self {
        Self { reason: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.reason().is_some()
    }

    /// Unlike a panic, this prints nothing. Rayon carries it from a worker to the thread that waits for the work.
    pub(crate) fn unwind_if_cancelled(&self) {
        if self.is_cancelled() {
            resume_unwind(Box::new(()));
        }
    }

    /// Stops the query from inside.
    pub(crate) fn unwind_for(&self, reason: Note) -> ! {
        self.cancel_for(reason);
        resume_unwind(Box::new(()))
    }

    /// Runs `work`, and turns a cancellation into an error. A real panic goes on.
    pub(crate) fn catch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        if let Some(reason) = self.reason() {
            bail!(reason.clone());
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}
