//! Runs calls on threads of their own, a few at a time, over one open index.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use cx_store::{Cancel, Session};
use tokio::sync::Semaphore;

use super::call::Call;
use super::reply;
use crate::confined;

/// Each call uses all cores already, so more would only take more memory.
const MAX_RUNNING_CALLS: usize = 4;

pub struct Workers {
    session: Arc<Session>,
    turns: Arc<Semaphore>,
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Workers {
    pub fn new() -> Self {
        Self { session: Arc::new(Session::for_server()), turns: Arc::new(Semaphore::new(MAX_RUNNING_CALLS)) }
    }

    /// Waits for a turn, and then for the reply. Dropping the future stops the call.
    pub async fn answer(&self, call: Call) -> Result<String> {
        let turn = self.turns.clone().acquire_owned().await?;
        let session = self.session.clone();
        let cancel = Cancel::default();
        let _guard = CancelOnDrop(cancel.clone());
        let work = tokio::task::spawn_blocking(move || {
            // A cancelled call keeps its turn until it has really stopped.
            let _turn = turn;
            reply::to(&call, &confined::context(session, cancel)?, None)
        });
        work.await.map_err(|fault| anyhow!("internal error: {fault}; {}", cx_cli::PANIC_REMEDY))?
    }
}
