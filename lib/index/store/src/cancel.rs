//! Stops a query from another thread.
//!
//! The index looks at the flag whenever it hands out a file's text, facts or postings, and unwinds the stack if it is
//! set. So no other code has to pass an error up. Nothing that queries share is locked or half built at those places.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};

/// All clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Unlike a panic, this prints nothing. Rayon carries it from a worker to the thread that waits for the work.
    pub(crate) fn unwind_if_cancelled(&self) {
        if self.is_cancelled() {
            resume_unwind(Box::new(()));
        }
    }

    /// Runs `work`, and turns a cancellation into an error. A real panic goes on.
    pub(crate) fn catch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        if self.is_cancelled() {
            bail!(Note::from(IndexNote::Cancelled));
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}
