//! Builds the graph of vectors, and measures it against the exact scan so that users see whether it pays.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cx_embed::{Graph, Table, packed};
use cx_store::{FileId, Index, with_current_index};
use cx_text::words;
use cx_workspace::{Home, Workspace};
use rayon::prelude::*;

use crate::progress::Progress;

/// Every other one sets the beam, and the rest measure it.
const QUERIES: usize = 120;
const NEAREST: usize = 50;
const LEAST_RECALL: f32 = 0.95;
/// Higher, since other queries may do a little worse.
const AIMED_RECALL: f32 = 0.97;

/// A query, with the exact scan's answer and the time that it took.
struct Sample {
    query: Vec<u8>,
    closest: Vec<(FileId, usize)>,
    scan_time: Duration,
}

struct Trial {
    recall: f32,
    search_ms: f32,
    scan_ms: f32,
}

/// Gives a line that says how well the graph does.
pub fn build(workspace: &Workspace, home: &Home) -> Result<String> {
    // A writer's commit clears away unfinished files, so the graph is made elsewhere and then moved in.
    let scratch = tempfile::Builder::new().prefix("cx-graph-").tempdir_in(home.data_folder())?;
    let report = with_current_index(workspace, |index| {
        let table =
            Table::of(index).context("--ann needs vectors, and so the model; run `cx-index` with a network first")?;
        let chunks = index.files().map(|file| index.info(file).chunk_count as usize).sum();
        let progress = Progress::counted("linking vectors", chunks, "chunks");
        Graph::build(index, table.dimensions(), scratch.path(), &|count| progress.advance(count))?;
        let mut graph = Graph::open(scratch.path()).context("the graph cannot be read back; check the disk")?;
        let samples = samples(index, &table);
        let half = |start: usize| Vec::from_iter(samples.iter().skip(start).step_by(2));
        while measure(index, &graph, &half(1)).recall < AIMED_RECALL && graph.beam < chunks {
            graph.beam *= 2;
        }
        let trial = measure(index, &graph, &half(0));
        graph.save(scratch.path(), trial.pays())?;
        Ok(format!("graph of {chunks} vectors: {}", trial.summary()))
    })?;
    std::fs::rename(Graph::path(scratch.path()), Graph::path(&home.data_folder()))?;
    Ok(report)
}

pub fn remove(home: &Home) -> Result<()> {
    match std::fs::remove_file(Graph::path(&home.data_folder())) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.context("cannot delete the graph; check the index's permissions"),
    }
}

/// The queries are the words of a file's name and of one of its definitions, for files spread over the workspace.
fn samples(index: &Index, table: &Table) -> Vec<Sample> {
    let files = Vec::from_iter(index.files());
    let sampled = files.iter().step_by(files.len().div_ceil(QUERIES).max(1));
    sampled.map(|&file| scan(index, &files, query_of(index, table, file))).collect()
}

fn query_of(index: &Index, table: &Table, file: FileId) -> Vec<u8> {
    let outline = index.outline(file);
    let name = outline.defs.get(outline.defs.len() / 2).map_or("", |def| outline.name(def.name));
    let parts = [cx_record::path::stem_of(index.path(file)), name].into_iter().flat_map(words::identifiers);
    table.vector(parts.flat_map(words::parts).flat_map(|word| table.pieces(&word)).map(|piece| (piece, 1.0)))
}

fn scan(index: &Index, files: &[FileId], query: Vec<u8>) -> Sample {
    let started = Instant::now();
    let wanted = &query;
    let cosines = |&file: &FileId| {
        let vectors = index.vectors(file).unwrap_or_default().chunks_exact(packed::width(wanted.len()));
        vectors.enumerate().map(move |(chunk, vector)| (packed::similarity(wanted, vector), file, chunk))
    };
    let mut all: Vec<_> = files.par_iter().flat_map_iter(cosines).collect();
    let scan_time = started.elapsed();
    all.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let best = all.into_iter().take(NEAREST).filter(|best| best.0 > 0.0);
    Sample { closest: best.map(|(_, file, chunk)| (file, chunk)).collect(), query, scan_time }
}

fn measure(index: &Index, graph: &Graph, samples: &[&Sample]) -> Trial {
    let mut found = 0;
    let mut wanted = 0;
    let mut search_time = Duration::ZERO;
    for sample in samples {
        let started = Instant::now();
        let closest = graph.closest(&sample.query).unwrap_or_default();
        search_time += started.elapsed();
        let is_found = |&&(file, chunk): &&(FileId, usize)| {
            graph.nodes(index, file).is_some_and(|it| closest.contains_key(&it[chunk]))
        };
        found += sample.closest.iter().filter(is_found).count();
        wanted += sample.closest.len();
    }
    let mean_ms = |time: Duration| time.as_secs_f32() * 1000.0 / samples.len().max(1) as f32;
    let recall = if wanted == 0 { 1.0 } else { found as f32 / wanted as f32 };
    Trial { recall, search_ms: mean_ms(search_time), scan_ms: mean_ms(samples.iter().map(|it| it.scan_time).sum()) }
}

impl Trial {
    /// Queries use the graph by default only if this holds.
    fn pays(&self) -> bool {
        self.recall >= LEAST_RECALL && self.search_ms < self.scan_ms
    }

    fn summary(&self) -> String {
        let Self { recall, search_ms, scan_ms } = *self;
        let advice = if self.pays() { "" } else { "; it does not pay here, and `cx-index --no-ann` removes it" };
        format!("recall@{NEAREST} {recall:.3}, in {search_ms:.1} ms against {scan_ms:.1} ms for the exact scan{advice}")
    }
}
