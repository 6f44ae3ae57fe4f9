//! The order in which a growing budget buys the parts of a map.

use itertools::Itertools;

use crate::graph::FileGraph;
use crate::signatures::Detail;
use crate::tree::{ROOT, Tree};

/// What is left of a folder's value for each level below the main parts: breadth comes before depth.
const DEPTH_DISCOUNT: f64 = 0.4;
/// A folder with a build file is a unit that people speak of.
const PACKAGE_BONUS: f64 = 1.5;
/// The value of a top folder of tests, docs or vendored code, if it held all files.
const SIDE_FOLDER_VALUE: f64 = 0.1;
/// A folder with less value than this many average files waits for the files.
const MIN_FOLDER_FILES: f64 = 0.5;
/// For each detail: its value against that of the first, and its cost in folder rows.
const DETAILS: [(Detail, f64, f64); 3] =
    [(Detail::Glance, 1.0, 1.5), (Detail::Main, 0.08, 2.5), (Detail::All, 0.01, 6.0)];
/// The least and the most that files get for each token of the outline.
const FILE_RATIOS: (f64, f64) = (0.22, 4.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Folder(usize),
    File(usize, Detail),
}

/// Starts with the root, and has a folder after its parent.
pub fn steps(graph: &FileGraph, tree: &Tree) -> Vec<Step> {
    let floor = MIN_FOLDER_FILES / graph.core().count() as f64;
    let (major, minor): (Vec<_>, Vec<_>) =
        ranked_folders(graph, tree).into_iter().partition(|(_, value)| *value >= floor);
    let mut files = ranked_files(graph).peekable();
    let ratio = file_ratio(graph, tree);
    let mut steps = Vec::new();
    // Each folder earns some room, which the next files spend.
    let mut credit = 0.0;
    for (id, _) in major {
        steps.push(Step::Folder(id));
        credit += ratio;
        while let Some((step, cost)) = files.next_if(|(_, cost)| *cost <= credit) {
            steps.push(step);
            credit -= cost;
        }
    }
    steps.extend(files.map(|(step, _)| step).chain(minor.into_iter().map(|(id, _)| Step::Folder(id))));
    steps
}

/// Each detail of each file with its cost, best first.
fn ranked_files(graph: &FileGraph) -> impl Iterator<Item = (Step, f64)> {
    let files = graph.files.iter().enumerate().filter(|(_, file)| file.rank > 0.0);
    let steps = files
        .flat_map(|(at, file)| DETAILS.map(|(detail, value, cost)| (file.rank * value, Step::File(at, detail), cost)));
    steps.sorted_by(|one, other| other.0.total_cmp(&one.0)).map(|(_, step, cost)| (step, cost))
}

/// Folder rows say little about code that lies flat in one folder, so there the files get more.
fn file_ratio(graph: &FileGraph, tree: &Tree) -> f64 {
    let mut own_weights = vec![0.0; tree.folders.len()];
    for (file, &folder) in graph.files.iter().zip(&tree.folder_of_file) {
        own_weights[folder] += file.weight;
    }
    let flatness = own_weights.into_iter().fold(0.0, f64::max) / tree.folders[ROOT].weight;
    (FILE_RATIOS.1 * flatness.powf(1.5)).clamp(FILE_RATIOS.0, FILE_RATIOS.1)
}

/// The folders with their value, best first.
fn ranked_folders(graph: &FileGraph, tree: &Tree) -> Vec<(usize, f64)> {
    let mut values = vec![f64::INFINITY; tree.folders.len()];
    for (id, folder) in tree.folders.iter().enumerate() {
        let Some(parent) = folder.parent else { continue };
        let depth = tree.lineage(parent).filter(|&above| !tree.folders[above].is_container).count();
        let bonus = if folder.is_package { PACKAGE_BONUS } else { 1.0 };
        let side = SIDE_FOLDER_VALUE * folder.files.len() as f64 / graph.files.len() as f64;
        let value = folder.weight * bonus * DEPTH_DISCOUNT.powi(depth as i32);
        values[id] = values[parent].min(if parent == ROOT { value.max(side) } else { value });
    }
    values.into_iter().enumerate().sorted_by(|one, other| other.1.total_cmp(&one.1)).collect()
}
