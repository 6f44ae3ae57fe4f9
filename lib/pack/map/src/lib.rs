//! The map of a codebase within a budget of tokens.
//!
//! [`graph`] ranks the files and [`tree`] groups them. [`plan`] lists what could be shown, best first, and the
//! longest start of that list is taken whose printed form fits.

mod dependencies;
mod focus;
mod graph;
mod key_names;
mod plan;
mod render;
mod row;
mod signatures;
mod summary;
mod tree;

use anyhow::{Result, bail};
use cx_note::{MapNote, Note, Notes};
use cx_pack::tokens;
use cx_record::Format;
use cx_store::{FileId, Index, Selection};

use graph::FileGraph;
use render::Renderer;
use row::Map;
pub use row::{MapRow, RowKind};
use tree::Tree;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub tokens: usize,
    /// The rows must fit in this form, together with the notice of the cut.
    pub format: Format,
    /// Each is a path, or else a query.
    pub focus: &'a [String],
    pub selection: &'a Selection,
    /// The most rows, or 0 for all.
    pub limit: usize,
}

/// The rows of the map. With the cut that is added to `notes`, they print within the budget.
pub fn rows(index: &Index, files: &[FileId], options: Options<'_>, notes: &mut Notes) -> Result<Vec<MapRow>> {
    let map = largest_that_fits(index, files, options, notes)?;
    notes.warnings.extend(map.cut.map(Note::from));
    Ok(map.rows)
}

/// The map as text of at most `tokens`. It is empty if there is nothing to show, or no room for one row.
pub fn text(index: &Index, files: &[FileId], focus: &[String], tokens: usize) -> String {
    let selection = &Selection::default();
    let options = Options { tokens, format: Format::Text, focus, selection, limit: 0 };
    let map = largest_that_fits(index, files, options, &mut Notes::default()).unwrap_or_default();
    map.printed(Format::Text)
}

fn largest_that_fits(index: &Index, files: &[FileId], options: Options<'_>, notes: &mut Notes) -> Result<Map> {
    let Options { tokens: budget, format, focus, selection, limit } = options;
    let fits = |map: &Map| {
        (limit == 0 || map.rows.len() <= limit) && tokens::count_up_to(&map.printed(format), budget) <= budget
    };
    let mut graph = FileGraph::of(index, files, selection, notes);
    if graph.files.is_empty() {
        return Ok(Map::default());
    }
    focus::apply(index, &mut graph, focus, notes)?;
    let tree = Tree::of(&graph);
    let mut renderer = Renderer::new(index, &graph, &tree, selection);
    if let Some(whole) = renderer.whole(budget).filter(fits) {
        return Ok(whole);
    }
    let steps = plan::steps(&graph, &tree);
    let mut best = renderer.map(&steps[..1]);
    if !fits(&best) {
        bail!(Note::from(MapNote::BudgetTooSmall { budget, needed: tokens::count(&best.printed(format)) }));
    }
    // Doubling before bisecting keeps the work in proportion to the budget, not to the codebase.
    let mut fitting = 1;
    let mut too_many = steps.len() + 1;
    while fitting + 1 < too_many {
        let count = (2 * fitting).min((fitting + too_many) / 2);
        let map = renderer.map(&steps[..count]);
        if fits(&map) {
            best = map;
            fitting = count;
        } else {
            too_many = count;
        }
    }
    Ok(best)
}
