//! Builds the graph of vectors, and measures it against the exact scan so that users see whether it pays.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cx_embed::{Graph, Model, Table, similarity};
use cx_facts::words;
use cx_store::{FileId, Home, Index, Workspace, with_current_index};
use rayon::prelude::*;

use crate::Progress;

const TRIALS: usize = 40;
const NEAREST: usize = 50;
const LEAST_RECALL: f32 = 0.95;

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
        let table = index.manifest().model.as_ref().and_then(|model| Model { name: &model.name }.table());
        let table = table.context("--ann needs vectors, and so the model; run `cx-index` with a network first")?;
        let chunks = index.files().map(|file| index.info(file).chunk_count as usize).sum();
        let progress = Progress::counted("linking vectors", chunks, "chunks");
        Graph::build(index, table.dimensions(), scratch.path(), &|count| progress.advance(count))?;
        let mut graph = Graph::open(scratch.path()).context("the graph cannot be read back; check the disk")?;
        let mut trial = measure(index, &table, &graph);
        while trial.recall < LEAST_RECALL && graph.beam < chunks {
            graph.beam *= 2;
            trial = measure(index, &table, &graph);
        }
        graph.save(scratch.path())?;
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
fn measure(index: &Index, table: &Table, graph: &Graph) -> Trial {
    let files = Vec::from_iter(index.files());
    let query = |&file: &FileId| {
        let outline = index.outline(file);
        let name = outline.defs.get(outline.defs.len() / 2).map_or("", |def| outline.name(def.name));
        let parts = [cx_record::path::stem_of(index.path(file)), name].into_iter().flat_map(words::identifiers);
        table.vector(parts.flat_map(words::parts).flat_map(|word| table.pieces(&word)).map(|piece| (piece, 1.0)))
    };
    let queries: Vec<_> = files.iter().step_by(files.len().div_ceil(TRIALS).max(1)).map(query).collect();
    let (mut found, mut wanted, mut times) = (0, 0, [Duration::ZERO; 2]);
    for (nth, query) in queries.iter().take(1).chain(&queries).enumerate() {
        let started = Instant::now();
        let of_file = |&file: &FileId| {
            let vectors = index.vectors(file).unwrap_or_default().chunks_exact(query.len());
            vectors.enumerate().map(move |(chunk, vector)| (similarity(query, vector), file, chunk))
        };
        let mut exact: Vec<_> = files.par_iter().flat_map_iter(of_file).collect();
        let scanned = Instant::now();
        let closest = graph.closest(query).unwrap_or_default();
        // The first round only brings the files into memory.
        if nth > 0 {
            times = [times[0] + (scanned - started), times[1] + scanned.elapsed()];
            exact.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            for &(_, file, chunk) in exact.iter().take(NEAREST).filter(|best| best.0 > 0.0) {
                wanted += 1;
                found += usize::from(graph.nodes(index, file).is_some_and(|nodes| closest.contains_key(&nodes[chunk])));
            }
        }
    }
    let [scan_ms, search_ms] = times.map(|time| time.as_secs_f32() * 1000.0 / queries.len().max(1) as f32);
    let recall = if wanted == 0 { 1.0 } else { found as f32 / wanted as f32 };
    Trial { recall, search_ms, scan_ms }
}

impl Trial {
    fn summary(&self) -> String {
        let Self { recall, search_ms, scan_ms } = *self;
        let pays = recall >= LEAST_RECALL && search_ms < scan_ms;
        let advice = if pays { "" } else { "; it does not pay here, and `cx-index --no-ann` removes it" };
        format!("recall@{NEAREST} {recall:.3}, in {search_ms:.1} ms against {scan_ms:.1} ms for the exact scan{advice}")
    }
}
