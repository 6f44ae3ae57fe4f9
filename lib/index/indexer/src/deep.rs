//! Adds transformer vectors to an index that is already committed, the most useful first.
//!
//! This runs outside the index's lock and saves as it goes, so queries neither wait for it nor lose it to an interrupt.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cx_embed::{DEFAULT_DEEP_MODEL, DeepVector, Model, Onnx, Runtime, Transformer, texts};
use cx_record::{Area, count_of, tell};
use cx_store::{Catalog, DeepLock, DeepVectors, DeepWriter, FileId, Index, TextKey, with_current_index};
use cx_workspace::{Home, ModelChoice, Workspace};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::model::with_progress;
use crate::progress::Progress;

/// The most work that an interrupt loses.
const SAVE_TIME: Duration = Duration::from_secs(2);
/// When the first plain line of progress comes. The gaps then double, up to the longest.
const FIRST_LOG_TIME: Duration = Duration::from_secs(10);
const LONGEST_LOG_TIME: Duration = Duration::from_secs(300);
/// Each worker has its own copy of the model. Beyond this much, a worker gets more threads instead.
const MODEL_MEMORY: usize = 512 << 20;
/// Fewer are not worth loading another copy.
const TEXTS_PER_WORKER: usize = 32;
const WORKER_NICENESS: i32 = 10;

fn chosen(workspace: &Workspace) -> Option<String> {
    ModelChoice::read(workspace).ok()?.deep
}

fn choose(workspace: &Workspace, home: &Home, deep: Option<String>) -> Result<()> {
    let choice = ModelChoice::read(workspace).unwrap_or_default();
    if choice.deep == deep { Ok(()) } else { ModelChoice { deep, ..choice }.write(home) }
}

/// Says that this process waits for the lock, and answers that it does.
fn wait() -> bool {
    tell("cx-index", "waiting for another cx-index, which is adding deep vectors");
    true
}

/// Turns deep vectors on, with the `named` model, or else the one from before, or else the default.
pub fn enable(workspace: &Workspace, home: &Home, named: Option<String>) -> Result<()> {
    // The runtime comes first, as the download is of no use without it.
    Runtime::load(workspace)?;
    let is_named = named.is_some();
    let name = named.or_else(|| chosen(workspace)).unwrap_or_else(|| DEFAULT_DEEP_MODEL.name.to_owned());
    let model = Model { name: &name };
    let onnx = installed(workspace, model, is_named && model.is_folder())?;
    choose(workspace, home, Some(name.clone()))?;
    DeepLock::take(home, wait)?.map_or(Ok(()), |lock| complete(workspace, lock, model, &onnx))
}

/// Embeds what is left, if deep vectors are on. The index is whole without them, so a failure is only reported.
pub fn resume(workspace: &Workspace, home: &Home) {
    let Some(name) = chosen(workspace) else { return };
    let model = Model { name: &name };
    let resumed = DeepLock::take(home, || false).and_then(|lock| match lock {
        Some(lock) => complete(workspace, lock, model, &installed(workspace, model, false)?),
        None => {
            tell("cx-index", "another cx-index is adding deep vectors");
            Ok(())
        }
    });
    if let Err(error) = resumed {
        tell("cx-index", &format!("{error:#}. `cx-index --no-deep` turns deep vectors off"));
    }
}

pub fn disable(workspace: &Workspace, home: &Home) -> Result<()> {
    // A run that is under way sees this at its next save, and stops.
    choose(workspace, home, None)?;
    DeepLock::take(home, wait)?.map_or(Ok(()), DeepLock::remove_all)
}

fn installed(workspace: &Workspace, model: Model<'_>, afresh: bool) -> Result<Onnx> {
    if let Some(onnx) = model.onnx().filter(|onnx| !afresh && onnx.is_intact()) {
        return Ok(onnx);
    }
    let runtime = Runtime::load(workspace)?;
    let check = |onnx: &Onnx| Transformer::load(&runtime, onnx, texts::MAX_TOKENS, 1)?.embed("a trial").map(drop);
    with_progress(model, |progress| cx_embed::install_onnx(model, progress, check))
        .with_context(|| format!("cannot use the model {} for deep vectors", model.name))
}

fn complete(workspace: &Workspace, lock: DeepLock, model: Model<'_>, onnx: &Onnx) -> Result<()> {
    let is_wanted = || chosen(workspace).as_deref() == Some(model.name);
    let mut run = Run { workspace, onnx, writer: lock.writer(onnx.id()), is_wanted: &is_wanted, embedded: 0 };
    let started = Instant::now();
    // If files change meanwhile, this runs again and finds only them left to do.
    let total = with_current_index(workspace, |index| run.catch_up(index))?;
    let seconds = started.elapsed().as_secs_f32();
    let outcome = if is_wanted() { count_of(total, "text") } else { "stopped by another cx-index".to_owned() };
    tell("cx-index", &format!("deep vectors, {outcome}: {} embedded, in {seconds:.1} s", run.embedded));
    Ok(())
}

/// The card of one file, or its chunks, as far as they lack vectors. Texts are made again when their turn comes.
struct Job {
    file: FileId,
    keys: FxHashSet<TextKey>,
}

/// The lowest comes first.
fn priority(area: Area) -> u8 {
    match area {
        Area::Source => 0,
        Area::Test | Area::Doc => 1,
        Area::Config => 2,
        Area::Generated | Area::Vendored => 3,
    }
}

/// `keys` are by file. Within an area all cards come first: they are few, and make every file findable.
fn plan(index: &Index, keys: &[Vec<TextKey>], stored: &DeepVectors) -> Vec<Job> {
    let mut turns: Vec<_> = index.files().flat_map(|file| [(file, false), (file, true)]).collect();
    turns.sort_by_key(|&(file, is_chunks)| (priority(index.info(file).area), is_chunks, file));
    let mut planned = FxHashSet::default();
    let job = |(file, is_chunks): (FileId, bool)| {
        let (card, chunks) = keys[file.index()].split_at(1);
        let keys = if is_chunks { chunks } else { card }.iter().copied();
        Job { file, keys: keys.filter(|&key| stored.get(key).is_none() && planned.insert(key)).collect() }
    };
    turns.into_iter().map(job).filter(|job| !job.keys.is_empty()).collect()
}

struct Run<'a> {
    workspace: &'a Workspace,
    onnx: &'a Onnx,
    writer: DeepWriter,
    is_wanted: &'a dyn Fn() -> bool,
    embedded: usize,
}

impl Run<'_> {
    /// Gives the number of texts in the index.
    fn catch_up(&mut self, index: &Index) -> Result<usize> {
        let keys_of = |file| texts::of_file(index, file).iter().map(|text| texts::key(text)).collect();
        let keys: Vec<Vec<TextKey>> = Vec::from_iter(index.files()).into_par_iter().map(keys_of).collect();
        let jobs = plan(index, &keys, &DeepVectors::open(self.workspace, self.onnx.id()));
        let total = keys.iter().map(Vec::len).sum();
        let mut catalog = Catalog::default();
        for (file, keys) in index.files().zip(keys) {
            catalog.insert(index.path(file), index.info(file), keys);
        }
        self.writer.write_catalog(&catalog)?;
        let embedded = if jobs.is_empty() || !(self.is_wanted)() { Ok(()) } else { self.embed(index, &jobs) };
        self.writer.finish(&catalog)?;
        embedded.map(|()| total)
    }

    fn embed(&mut self, index: &Index, jobs: &[Job]) -> Result<()> {
        let runtime = Runtime::load(self.workspace)?;
        let onnx = self.onnx;
        let count: usize = jobs.iter().map(|job| job.keys.len()).sum();
        let cores = rayon::current_num_threads();
        let workers = (MODEL_MEMORY / onnx.bytes().max(1)).min(count / TEXTS_PER_WORKER).clamp(1, cores);
        let next = AtomicUsize::new(0);
        let work = |results: &Sender<Result<(TextKey, DeepVector)>>| -> Result<()> {
            // Queries, and whatever else the user does, go first.
            rustix::process::setpriority_process(None, WORKER_NICENESS).ok();
            let mut transformer = Transformer::load(&runtime, onnx, texts::MAX_TOKENS, cores / workers)?;
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let mut left = job.keys.clone();
                for text in texts::of_file(index, job.file) {
                    let key = texts::key(&text);
                    if left.remove(&key) && results.send(Ok((key, transformer.embed(&text)?))).is_err() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let (results, received) = mpsc::channel();
            for results in std::iter::repeat_n(results, workers) {
                scope.spawn(move || {
                    if let Err(error) = work(&results) {
                        results.send(Err(error)).ok();
                    }
                });
            }
            self.store(received.into_iter(), Progress::counted("embedding", count, "texts"))
        })
    }

    fn store(
        &mut self,
        results: impl Iterator<Item = Result<(TextKey, DeepVector)>>,
        progress: Progress,
    ) -> Result<()> {
        let started = Instant::now();
        let mut next_save = Duration::ZERO;
        let mut next_log = FIRST_LOG_TIME;
        for result in results {
            let (key, vector) = result?;
            self.writer.add(key, &vector.0)?;
            self.embedded += 1;
            progress.advance(1);
            let now = started.elapsed();
            if now >= next_save {
                next_save = now + SAVE_TIME;
                self.writer.save()?;
                if !(self.is_wanted)() {
                    break;
                }
            }
            if now >= next_log {
                next_log = now + now.min(LONGEST_LOG_TIME);
                progress.log("cx-index");
            }
        }
        Ok(())
    }
}
