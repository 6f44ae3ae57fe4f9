//! A graph of near neighbours among the chunks' vectors, which finds the closest ones without a scan.
//!
//! hnsw_rs builds it. Its bottom layer is then kept in a container, which is checked as it is read and takes no time
//! to load. Its upper layers only lead to a good start, for which the best of their points will do.
//!
//! ```text
//! catalog   bincode: the model's id, the entry nodes, and for each file its key and the node of each chunk
//! vectors   one for each node; equal vectors share one
//! starts    u32: where each node's links begin, and where the last one's end
//! links     u32: the neighbours of each node
//! beam      bincode: how many nodes a search keeps, if not the least
//! pays      empty; it is there only if the graph was measured to beat the exact scan
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cx_store::{Container, FileId, Index};
use hnsw_rs::prelude::{Distance, Hnsw};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::variable;
use crate::packed;
use crate::vector::{dot, similarity};

const FILE_NAME: &str = "graph";
const PAYS: &str = "pays";
const CONNECTIONS: usize = 16;
/// The bottom layer has twice as many.
const LINKS: usize = 2 * CONNECTIONS;
const LAYERS: usize = 16;
const BUILD_BEAM: usize = 48;
/// A query of a few words lies far from every chunk, so it needs a wide beam.
const LEAST_BEAM: usize = 2000;
const ENTRY_LAYER: u8 = 2;

type Catalog = (u64, Vec<u32>, Vec<(u64, Vec<u32>)>);

struct Cosine;

impl Distance<u8> for Cosine {
    fn eval(&self, one: &[u8], other: &[u8]) -> f32 {
        // Rounding can lift a cosine a little above 1, and a distance must not be negative.
        2.0 - similarity(one, other)
    }
}

pub struct Graph {
    container: Container,
    model: u64,
    entries: Vec<u32>,
    nodes_by_file: FxHashMap<u64, Vec<u32>>,
    vectors: Range<usize>,
    starts: Range<usize>,
    links: Range<usize>,
    /// A wider one finds more of the closest nodes, and takes longer.
    pub beam: usize,
}

/// A chunk's vector follows from its file's path and content.
fn key(index: &Index, file: FileId) -> u64 {
    cx_disk::hash(index.path(file).as_bytes()) ^ index.info(file).hash
}

/// Has hnsw_rs link the vectors. Gives the edges of the bottom layer, and the nodes that reach the upper layers.
fn link(vectors: &[&[u8]], progress: &(dyn Fn(u64) + Sync)) -> (Vec<(u32, u32)>, Vec<u32>) {
    if vectors.is_empty() {
        return Default::default();
    }
    let mut hnsw = Hnsw::new(CONNECTIONS, vectors.len(), LAYERS, BUILD_BEAM, Cosine);
    hnsw.set_keeping_pruned(true);
    // In the order of the files, each folder would form an island before the next is begun.
    let mut order = Vec::from_iter(0..vectors.len());
    order.sort_by_cached_key(|&node| cx_disk::hash(&node.to_le_bytes()));
    order.par_iter().with_max_len(64).for_each(|&node| {
        hnsw.insert((vectors[node], node));
        progress(1);
    });

    let mut edges = Vec::new();
    let mut entries = Vec::new();
    for point in hnsw.get_point_indexation() {
        let node = point.get_origin_id() as u32;
        let layers = point.get_neighborhood_id();
        edges.extend(layers.iter().flatten().take(LINKS).map(|neighbour| (node, neighbour.d_id as u32)));
        entries.extend((point.get_point_id().0 >= ENTRY_LAYER).then_some(node));
    }
    (edges, entries)
}

/// Gives the sections `starts` and `links`. hnsw_rs leaves many nodes with no link to them, so each link is made to run
/// both ways, and each island that has no entry gets one.
fn connect(nodes: usize, mut edges: Vec<(u32, u32)>, entries: &mut Vec<u32>) -> (Vec<u32>, Vec<u32>) {
    edges.extend(Vec::from_iter(edges.iter().map(|&(from, to)| (to, from))));
    edges.par_sort_unstable();
    edges.dedup();
    let starts = Vec::from_iter((0..=nodes as u32).map(|node| edges.partition_point(|edge| edge.0 < node) as u32));
    let links = Vec::from_iter(edges.into_iter().map(|(_, to)| to));
    let mut is_reached = vec![false; nodes];
    let mut open = entries.clone();
    for next in 0..nodes {
        while let Some(node) = open.pop().map(|node| node as usize) {
            if !std::mem::replace(&mut is_reached[node], true) {
                let neighbours = &links[starts[node] as usize..starts[node + 1] as usize];
                open.extend(neighbours.iter().filter(|&&it| !is_reached[it as usize]));
            }
        }
        if !is_reached[next] {
            entries.push(next as u32);
            open.push(next as u32);
        }
    }
    (starts, links)
}

impl Graph {
    pub fn path(data_folder: &Path) -> PathBuf {
        data_folder.join(FILE_NAME)
    }

    /// Writes the graph of the index's vectors, which have `width` bytes. `progress` is told of each chunk.
    pub fn build(index: &Index, width: usize, data_folder: &Path, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let mut numbers = FxHashMap::default();
        let mut vectors = Vec::new();
        let mut files = Vec::new();
        for file in index.files() {
            let mut node_of = |vector| {
                *numbers.entry(vector).or_insert_with(|| {
                    vectors.push(vector);
                    vectors.len() as u32 - 1
                })
            };
            let nodes: Vec<_> =
                index.vectors(file).unwrap_or_default().chunks_exact(packed::width(width)).map(&mut node_of).collect();
            files.push((key(index, file), nodes));
        }
        progress((files.iter().map(|(_, nodes)| nodes.len()).sum::<usize>() - vectors.len()) as u64);
        let plain = Vec::from_iter(vectors.into_iter().flat_map(|vector| packed::unpack(vector, width)));
        let vectors = Vec::from_iter(plain.chunks_exact(width));
        let (edges, mut entries) = link(&vectors, progress);
        let (starts, links) = connect(vectors.len(), edges, &mut entries);
        let catalog: Catalog = (index.manifest().model.as_ref().map_or(0, |model| model.id), entries, files);
        let [starts, links] = [starts, links].map(|list| Vec::from_iter(list.into_iter().flat_map(u32::to_le_bytes)));
        let catalog = cx_store::encode(&catalog)?;
        let vectors = plain;
        let sections = [("catalog", &catalog[..]), ("vectors", &vectors), ("starts", &starts), ("links", &links)];
        Container::write(&Self::path(data_folder), &sections)
    }

    /// The graph that a query is to use. Its answers are approximate, so it serves only where `cx-index --ann` measured
    /// that it pays, or where the user insists with `CX_ANN=1`.
    pub fn for_query(index: &Index) -> Option<Self> {
        let container = Container::open(&Self::path(&index.workspace().indexed_homes().first()?.data_folder())).ok()?;
        let is_wanted = container.range_of(PAYS).is_ok() || variable("CX_ANN").is_some_and(|value| value == "1");
        is_wanted.then(|| Self::read(container))?
    }

    /// `None` if there is none, or it is damaged.
    pub fn open(data_folder: &Path) -> Option<Self> {
        Self::read(Container::open(&Self::path(data_folder)).ok()?)
    }

    fn read(container: Container) -> Option<Self> {
        let (model, entries, files): Catalog = cx_store::decode(container.section("catalog").ok()?).ok()?;
        Some(Self {
            model,
            entries,
            nodes_by_file: files.into_iter().collect(),
            vectors: container.range_of("vectors").ok()?,
            starts: container.range_of("starts").ok()?,
            links: container.range_of("links").ok()?,
            beam: container.section("beam").and_then(cx_store::decode).unwrap_or(LEAST_BEAM),
            container,
        })
    }

    /// Writes a copy that has the present beam, and says whether the graph `pays`.
    pub fn save(&self, data_folder: &Path, pays: bool) -> Result<()> {
        let beam = cx_store::encode(&self.beam)?;
        let mut sections = vec![("beam", &beam[..])];
        sections.extend(pays.then_some((PAYS, &[][..])));
        for name in ["catalog", "vectors", "starts", "links"] {
            sections.push((name, self.container.section(name)?));
        }
        Container::write(&Self::path(data_folder), &sections)
    }

    /// The node of each of the file's chunks. `None` if it has changed since, and so has to be scanned.
    pub fn nodes(&self, index: &Index, file: FileId) -> Option<&[u32]> {
        let has_model = index.manifest().model.as_ref().is_some_and(|model| model.id == self.model);
        self.nodes_by_file.get(&key(index, file)).filter(|_| has_model).map(Vec::as_slice)
    }

    fn row(&self, section: &Range<usize>, node: u32, width: usize) -> Option<&[u8]> {
        let start = section.start + node as usize * width;
        self.container.read(start..start + width).ok().filter(|_| start + width <= section.end)
    }

    /// The cosines of the closest nodes. `None` if the graph turns out to be damaged.
    pub fn closest(&self, query: &[u8]) -> Option<FxHashMap<u32, f32>> {
        let vector = |node: u32| self.row(&self.vectors, node, query.len());
        let mut seen = FxHashSet::default();
        let mut open = BinaryHeap::new();
        let mut best = BinaryHeap::new();
        let mut reached = self.entries.clone();
        loop {
            for node in reached.drain(..).filter(|&node| seen.insert(node)) {
                let found = (dot(query, vector(node)?), node);
                if best.len() < self.beam || best.peek().is_some_and(|Reverse(worst)| found > *worst) {
                    open.push(found);
                    best.push(Reverse(found));
                    if best.len() > self.beam {
                        best.pop();
                    }
                }
            }
            match open.pop() {
                Some(next) if best.peek().is_some_and(|Reverse(worst)| next >= *worst) => {
                    reached.extend(self.neighbours(next.1)?);
                }
                _ => break,
            }
        }
        best.into_iter().map(|Reverse((_, node))| Some((node, similarity(query, vector(node)?)))).collect()
    }

    fn neighbours(&self, node: u32) -> Option<impl Iterator<Item = u32>> {
        let offset = |node: u32| {
            let start = u32::from_le_bytes(self.row(&self.starts, node, 4)?.try_into().ok()?);
            Some(self.links.start + 4 * start as usize)
        };
        let range =
            Some(offset(node)?..offset(node + 1)?).filter(|it| it.start <= it.end && it.end <= self.links.end)?;
        Some(self.container.read(range).ok()?.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_can_be_reached() {
        let mut entries = vec![1];
        let (starts, links) = connect(5, vec![(0, 1), (3, 2), (2, 3)], &mut entries);
        assert_eq!((starts, links, entries), (vec![0, 1, 2, 3, 4, 4], vec![1, 0, 3, 2], vec![1, 2, 4]));
    }
}
