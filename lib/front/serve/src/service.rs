//! Runs queries, a few at a time and each within limits, on the repositories that a token may read.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use cx_cli::args::ServeLimits;
use cx_engine::{Reader, Traffic, View};
use cx_note::{Note, RemoteNote};
use cx_query::Context;
use cx_store::published::Allowance;
use cx_store::{Cancel, ModelInfo, Session};
use rayon::ThreadPoolBuilder;
use tokio::sync::Semaphore;

use crate::access::Grant;
use crate::report::{Outcome, Report};

const MAX_THREADS_PER_QUERY: usize = 8;
const HEALTH_TIME: Duration = Duration::from_secs(3);

pub struct Service {
    reader: Reader,
    model: Option<ModelInfo>,
    pub limits: ServeLimits,
    allowance: Allowance,
    turns: Arc<Semaphore>,
    pub report: Report,
}

/// What a query is given.
pub struct Reading {
    pub context: Context,
    pub view: Arc<View>,
    /// About the repositories that the token may read and the server cannot.
    pub warning: Option<Note>,
}

impl Reading {
    /// A question about no repository at all would find nothing, and that must not read as an answer.
    pub fn refusal(&self) -> Option<Note> {
        let is_empty = self.context.workspace.roots.is_empty();
        is_empty.then(|| self.warning.clone().unwrap_or(RemoteNote::NothingToRead.into()))
    }
}

/// Stops the query when whoever waits for it gives up.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Service {
    pub fn new(reader: Reader, model: Option<ModelInfo>, limits: ServeLimits) -> Self {
        let turns = Arc::new(Semaphore::new(limits.workers as usize));
        let allowance = Allowance::of(limits.query_memory << 20);
        Self { reader, model, limits, allowance, turns, report: Report::new() }
    }

    pub fn is_healthy(&self) -> bool {
        self.reader.check(&Traffic::within(HEALTH_TIME)).is_ok()
    }

    /// Waits for a turn, and runs `query`. The error is why it could not run to its end.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        grant: Arc<Grant>,
        question: &'static str,
        query: impl Fn(&Reading) -> T + Send + Sync + 'static,
    ) -> Result<T, Note> {
        let started = Instant::now();
        let time = Duration::from_secs(self.limits.timeout);
        let traffic = Arc::new(Traffic::within(time));
        let work = tokio::time::timeout(time, self.run_in_turn(grant.clone(), traffic.clone(), query));
        // At the end of the time, the request to the engine that is under way fails too.
        let in_time = work.await.ok().filter(|answer| answer.is_ok() || started.elapsed() < time);
        let answer = in_time.unwrap_or_else(|| Err(RemoteNote::TimedOut { seconds: self.limits.timeout }.into()));
        self.report.query(&grant.label, question, Outcome::of(answer.as_ref().err()), started.elapsed(), &traffic);
        answer
    }

    async fn run_in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        grant: Arc<Grant>,
        traffic: Arc<Traffic>,
        query: impl Fn(&Reading) -> T + Send + Sync + 'static,
    ) -> Result<T, Note> {
        let turn = self.turns.clone().acquire_owned().await.map_err(|_| RemoteNote::Busy)?;
        let cancel = Cancel::default();
        let _guard = CancelOnDrop(cancel.clone());
        let service = self.clone();
        let work = tokio::task::spawn_blocking(move || {
            // A query that was given up keeps its turn until it has really stopped.
            let _turn = turn;
            in_own_pool(|| service.read(&grant, &traffic, &cancel, &query))
        });
        work.await.map_err(|_| RemoteNote::InternalError)?
    }

    fn read<T>(
        &self,
        grant: &Grant,
        traffic: &Arc<Traffic>,
        given_up: &Cancel,
        query: impl Fn(&Reading) -> T,
    ) -> Result<T, Note> {
        let answer = self.reader.read(
            |name| grant.may_read(name),
            traffic,
            |view, names| {
                let (session, workspace) =
                    Session::of_published(view.clone(), self.allowance.clone(), self.model.clone());
                // A failure of this attempt must not stop the next.
                let context = Context { workspace, session: Arc::new(session), cancel: given_up.child() };
                let warning = (!names.is_empty()).then(|| RemoteNote::Unreadable { names }.into());
                let reading = Reading { context, view, warning };
                let answer = query(&reading);
                reading.context.cancel.reason().cloned().map_or(Ok(answer), Err)
            },
        );
        answer.unwrap_or_else(|error| Err(Note::of_engine(error)))
    }
}

/// A query waits for the engine on its threads, so in one shared pool it would hold up the others. The threads end with
/// the query, since the allocator keeps an idle thread's memory for it.
fn in_own_pool<T: Send>(work: impl FnOnce() -> Result<T, Note> + Send) -> Result<T, Note> {
    let threads = rayon::current_num_threads().clamp(2, MAX_THREADS_PER_QUERY);
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(cx_cli::WORKER_STACK_BYTES).build();
    let pool = pool.map_err(|_| RemoteNote::Busy)?;
    catch_unwind(AssertUnwindSafe(|| pool.install(work))).map_err(|_| RemoteNote::InternalError)?
}
