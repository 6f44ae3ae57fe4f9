//! The order in which a growing budget buys the parts of a map.

use super::signatures::Detail;
use super::survey::Survey;
use super::tree::Tree;

/// What is left of a folder's worth for each level below the main parts: breadth comes before depth.
const DEPTH_DISCOUNT: f64 = 0.4;
/// A folder with a build file is a unit that people speak of.
const PACKAGE_BONUS: f64 = 1.5;
/// The worth of a top folder of tests, docs or vendored code, if it held all files.
const SIDE_FOLDER_WORTH: f64 = 0.1;
/// A folder with less worth than this many average files waits for the files.
const MIN_FOLDER_FILES: f64 = 0.5;
/// For each detail: its worth against that of the first, and its cost in folder rows.
const DETAILS: [(Detail, f64, f64); 3] =
    [(Detail::Glance, 1.0, 1.5), (Detail::Main, 0.08, 2.5), (Detail::All, 0.01, 6.0)];
/// The least and the most that files get for each token of the outline.
const FILE_RATIOS: (f64, f64) = (0.22, 4.0);

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Folder(usize),
    File(usize, Detail),
}

/// Starts with the root, and has a folder after its parent.
pub fn steps(survey: &Survey, tree: &Tree) -> Vec<Step> {
    let floor = MIN_FOLDER_FILES / survey.core().count() as f64;
    let (folders, minor): (Vec<_>, Vec<_>) = folders(survey, tree).into_iter().partition(|(_, worth)| *worth >= floor);
    let mut files: Vec<_> = (survey.entries.iter().enumerate().filter(|(_, entry)| entry.rank > 0.0))
        .flat_map(|(at, entry)| DETAILS.map(|(detail, worth, cost)| (Step::File(at, detail), entry.rank * worth, cost)))
        .collect();
    files.sort_by(|one, other| other.1.total_cmp(&one.1));

    // An outline says little about code that lies flat in one folder.
    let mut own_sizes = vec![0.0; tree.nodes.len()];
    survey.entries.iter().zip(&tree.homes).for_each(|(entry, &home)| own_sizes[home] += entry.weight);
    let flat = own_sizes.into_iter().fold(0.0, f64::max) / tree.nodes[0].weight;
    let ratio = (FILE_RATIOS.1 * flat.powf(1.5)).clamp(FILE_RATIOS.0, FILE_RATIOS.1);
    let (mut steps, mut files, mut credit) = (Vec::new(), files.into_iter().peekable(), 0.0);
    for (id, _) in folders {
        steps.push(Step::Folder(id));
        credit += ratio;
        while let Some((step, _, cost)) = files.next_if(|(_, _, cost)| *cost <= credit) {
            steps.push(step);
            credit -= cost;
        }
    }
    steps.extend(files.map(|(step, ..)| step).chain(minor.into_iter().map(|(id, _)| Step::Folder(id))));
    steps
}

/// The nodes with their worth, best first.
fn folders(survey: &Survey, tree: &Tree) -> Vec<(usize, f64)> {
    let mut worths = vec![f64::INFINITY; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        let depth = tree.lineage(parent).filter(|&above| !tree.nodes[above].is_shelf).count();
        let bonus = if node.is_package { PACKAGE_BONUS } else { 1.0 };
        let side = SIDE_FOLDER_WORTH * node.entries.len() as f64 / survey.entries.len() as f64;
        let worth = node.weight * bonus * DEPTH_DISCOUNT.powi(depth as i32);
        worths[id] = worths[parent].min(if parent == 0 { worth.max(side) } else { worth });
    }
    let mut order: Vec<_> = worths.into_iter().enumerate().collect();
    order.sort_by(|one, other| other.1.total_cmp(&one.1));
    order
}
