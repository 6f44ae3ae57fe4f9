//! The map of a codebase within a budget of tokens.
//!
//! [`survey`] ranks the files and [`tree`] groups them. [`plan`] lists what could be shown, best first, and the
//! longest start of that list is taken whose printed form fits.

mod focus;
mod plan;
mod purpose;
mod render;
mod row;
mod signatures;
mod survey;
mod tree;

use anyhow::{Result, bail};
use cx_note::Notes;
use cx_record::{Format, Writer, count_of};
use cx_store::{FileId, Index, Selection};

use cx_pack::tokens;
use plan::Step;
use render::Renderer;
pub use row::MapRow;
use survey::Survey;
use tree::Tree;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub tokens: usize,
    /// The form in which the rows must fit.
    pub format: Format,
    /// Paths, or else queries.
    pub focus: &'a [String],
    pub selection: &'a Selection,
    /// The most rows; 0 for all.
    pub limit: usize,
}

/// Rows, and the notice of what they leave out.
struct Map {
    rows: Vec<MapRow>,
    cuts: Vec<String>,
}

impl Map {
    fn printed(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, format);
        // Writing to memory cannot fail.
        self.rows.iter().try_for_each(|row| writer.write(row)).and_then(|()| writer.finish(&self.cuts)).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn fits(&self, options: Options<'_>) -> bool {
        (options.limit == 0 || self.rows.len() <= options.limit)
            && tokens::count_up_to(&self.printed(options.format), options.tokens) <= options.tokens
    }
}

/// The rows of the map. With the cut that is added to `notes`, they print within the budget.
pub fn rows(index: &Index, files: &[FileId], options: Options<'_>, notes: &mut Notes) -> Result<Vec<MapRow>> {
    let map = make(index, files, options, notes)?;
    notes.warnings.extend(map.cuts.into_iter().map(Into::into));
    Ok(map.rows)
}

/// The map as text of at most `tokens`. It is empty if there is nothing to show, or no room for one row.
pub fn text(index: &Index, files: &[FileId], focus: &[String], tokens: usize) -> String {
    let options = Options { tokens, format: Format::Text, focus, selection: &Selection::default(), limit: 0 };
    make(index, files, options, &mut Notes::default()).map(|map| map.printed(Format::Text)).unwrap_or_default()
}

fn make(index: &Index, files: &[FileId], options: Options<'_>, notes: &mut Notes) -> Result<Map> {
    tokens::preload();
    let mut survey = Survey::of(index, files, options.selection, notes);
    if survey.entries.is_empty() {
        return Ok(Map { rows: Vec::new(), cuts: Vec::new() });
    }
    focus::apply(index, &mut survey, options.focus, notes)?;
    let tree = Tree::of(&survey);
    let renderer = Renderer::new(index, &survey, &tree, options.selection);
    if let Some(whole) = renderer.whole(options.tokens).filter(|whole| whole.fits(options)) {
        return Ok(whole);
    }
    let steps = plan::steps(&survey, &tree);
    let fitting = |steps: &[Step]| Some(renderer.map(steps)).filter(|map| map.fits(options));
    let Some(mut best) = fitting(&steps[..1]) else {
        let needed = tokens::count(&renderer.map(&steps[..1]).printed(options.format));
        bail!("--tokens {} is too small for a map; its first row takes {}", options.tokens, count_of(needed, "token"));
    };
    // Doubling first keeps the work in proportion to the budget, not to the codebase.
    let (mut low, mut high) = (1, steps.len() + 1);
    while low + 1 < high {
        let middle = (2 * low).min((low + high) / 2);
        match fitting(&steps[..middle]) {
            Some(map) => (best, low) = (map, middle),
            None => high = middle,
        }
    }
    Ok(best)
}
