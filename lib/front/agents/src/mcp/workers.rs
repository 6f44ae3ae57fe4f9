//! Runs calls on threads of their own, a few at a time, over the indexes that it keeps open.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};
use cx_store::{Cancel, Session};
use cx_workspace::Workspace;
use tokio::sync::Semaphore;

use super::call::Call;
use super::reply;
use super::startup::FirstIndex;
use crate::confined;

/// Each call uses all cores already, so more would only take more memory.
const MAX_RUNNING_CALLS: usize = 4;
const MAX_OPEN_INDEXES: usize = 8;

pub struct Workers {
    /// Oldest first.
    open: Mutex<VecDeque<Arc<OpenIndex>>>,
    turns: Arc<Semaphore>,
}

pub struct OpenIndex {
    folder: PathBuf,
    session: Arc<Session>,
    pub first_index: FirstIndex,
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Workers {
    pub fn new() -> Self {
        Self { open: Mutex::default(), turns: Arc::new(Semaphore::new(MAX_RUNNING_CALLS)) }
    }

    pub fn open(&self, workspace: &Workspace) -> Arc<OpenIndex> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = open.iter().find(|index| index.folder == workspace.folder) {
            return index.clone();
        } else if open.len() == MAX_OPEN_INDEXES {
            open.pop_front();
        }
        let (folder, session) = (workspace.folder.clone(), Arc::new(Session::for_server()));
        let index = Arc::new(OpenIndex { folder, session, first_index: FirstIndex::start(workspace) });
        open.push_back(index.clone());
        index
    }

    /// Waits for the index and for a turn, and then for the reply. Dropping the future stops the call.
    pub async fn answer(&self, call: Call, workspace: Workspace, index: &OpenIndex) -> Result<String> {
        index.first_index.finished().await;
        let turn = self.turns.clone().acquire_owned().await?;
        let guard = CancelOnDrop(Cancel::default());
        let context = confined::context(workspace, index.session.clone(), guard.0.clone());
        let work = tokio::task::spawn_blocking(move || {
            // A cancelled call keeps its turn until it has really stopped.
            let _turn = turn;
            reply::to(&call, &context, None)
        });
        work.await.map_err(|fault| anyhow!("internal error: {fault}; {}", cx_cli::PANIC_REMEDY))?
    }
}
