//! What could be shown of a file, and the value of each choice. The planner weighs these against their tokens.

use cx_store::Index;

use crate::candidate::{Candidate, Hit, MAX_HITS};
use crate::options::{Options, View};
use crate::shown::{Lines, PlannedFile};
use crate::support::Support;
use crate::views::Views;

/// The value of a file's interface, for one that was asked for whole, against that of a hit.
const INTERFACE: f32 = 4.0;
/// What a whole file adds to having each of its hits in full, relative to the file's value.
const REST_OF_FILE: f32 = 3.0;
/// Whole files are for the best hits, so their value falls off faster than that of symbols.
const FILE_FALLOFF: f32 = 2.2;
/// A file that would take more than this share of the budget must rank higher still.
const BULKY_SHARE: f32 = 0.08;
/// The value of all of the best file of a search, and how that falls with rank.
const SEARCHED_FILE: f32 = 12.0;
const FILE_HALF_RANK: f32 = 2.0;
const FILE_RANK_FALLOFF: f32 = 1.5;
/// How the need for a passage falls with its rank in its file.
const PASSAGE_FALLOFF: f32 = 0.9;
/// It is above 1, because a change needs all of its places.
const COMPLETENESS: f32 = 1.5;

/// For a file whose lines cx-gather has chosen, the shares of its likelihood that go to the place of its first record,
/// to its passages, and to the rest of it.
const FIRST_PLACE: f32 = 0.5;
const PLANNED_PASSAGES: f32 = 0.5;
const UNPLANNED_REST: f32 = 0.02;

/// One thing that could be shown, in ever fuller versions. Each has its lines and its whole value.
pub type Item = Vec<(Vec<Lines>, f32)>;

/// The items of a file. The last is the whole file, if that may be shown.
pub fn of(index: &Index, file: &PlannedFile<'_>, support: &Support, options: Options) -> Vec<Item> {
    let wanted = &file.wanted;
    let views = Views::of(index, wanted.file);
    let item = |value: f32, is_definition: bool, versions: Vec<(View, Vec<Lines>)>| -> Item {
        let allowed = versions.into_iter().filter(|(view, lines)| !lines.is_empty() && options.allows(*view));
        allowed.map(|(view, lines)| (lines, value * share_of(view, is_definition))).collect()
    };
    let mut items = Vec::new();
    let is_planned = wanted.is_planned() && options.view.is_none();
    for (nth, hit) in wanted.hits.iter().take(MAX_HITS).enumerate() {
        // The first record has the likelihood of its whole file.
        let second = wanted.hits.get(1).map_or(0.0, |second| second.value);
        let value = if is_planned && nth == 0 { second.max(FIRST_PLACE * hit.value) } else { hit.value };
        items.push(item(value, hit.is_definition, views_of_hit(index, wanted, hit)));
    }
    if is_planned {
        items.extend(planned_passages(index, wanted));
        return items;
    }
    if wanted.is_wanted_whole() {
        items.push(item(INTERFACE * wanted.whole_value, true, vec![(View::Signature, views.interface(None))]));
    }
    if options.view.is_none() || wanted.is_wanted_whole() {
        for (id, value) in support.in_file(wanted.file) {
            items.push(item(value, true, vec![(View::Symbol, views.symbol(id))]));
        }
    }
    if options.view.is_none() && !wanted.passages.is_empty() {
        items.push(passages(index, wanted));
    } else if wanted.may_widen() {
        let lines = vec![if options.view.is_none() { views.without_licence() } else { file.shown.whole_file() }];
        let bulk = (file.shown.estimate(&lines) as f32 / (BULKY_SHARE * options.tokens as f32)).max(1.0);
        let value = REST_OF_FILE * wanted.value().powf(FILE_FALLOFF) * wanted.value().min(1.0).powf(bulk - 1.0);
        items.push(item(value, true, vec![(View::File, lines)]));
    }
    items
}

/// The share of a hit's value that a view delivers.
fn share_of(view: View, is_definition: bool) -> f32 {
    match view {
        View::Path => 0.0,
        View::Signature => 0.06,
        View::Excerpt if is_definition => 0.15,
        View::Excerpt => 0.6,
        View::Symbol | View::File => 1.0,
    }
}

fn views_of_hit(index: &Index, wanted: &Candidate, hit: &Hit) -> Vec<(View, Vec<Lines>)> {
    let views = Views::of(index, wanted.file);
    let excerpt = (View::Excerpt, views.excerpt(hit));
    let Some(id) = views.definition_at(hit) else {
        let extent = Lines::excerpt(hit.extent(index, wanted.file));
        return vec![excerpt, (View::Symbol, vec![extent, Lines::single(hit.line)])];
    };
    let is_type = hit.is_definition && views.outline.def(id).kind.is_container();
    let signature = if is_type { views.interface(Some(id)) } else { views.signature(id, View::Signature) };
    vec![(View::Signature, signature), excerpt, (View::Symbol, views.symbol(id))]
}

/// Each passage that cx-gather chose, with a share of the file's value by its length, and then the whole file.
fn planned_passages(index: &Index, wanted: &Candidate) -> Vec<Item> {
    let views = Views::of(index, wanted.file);
    let value = wanted.likelihood.unwrap_or_default();
    let length = |&(first, last): &(u32, u32)| (last + 1 - first) as f32;
    let total: f32 = wanted.passages.iter().map(length).sum();
    let item =
        |passage: &(u32, u32)| vec![(views.passage(*passage), PLANNED_PASSAGES * value * length(passage) / total)];
    let whole = vec![(vec![views.without_licence()], UNPLANNED_REST * value)];
    wanted.passages.iter().map(item).chain([whole]).collect()
}

/// The best passage, the best two, and so on up to the whole file.
fn passages(index: &Index, wanted: &Candidate) -> Item {
    let views = Views::of(index, wanted.file);
    let count = (index.info(wanted.file).chunk_count as usize).max(wanted.passages.len());
    let need = |nth: usize| ((nth + 1) as f32).powf(-PASSAGE_FALLOFF);
    let total_need: f32 = (0..count).map(need).sum();
    let value = SEARCHED_FILE * (FILE_HALF_RANK / (FILE_HALF_RANK + wanted.search_rank as f32)).powf(FILE_RANK_FALLOFF);
    let mut versions = Vec::new();
    let mut lines = Vec::new();
    let mut share = 0.0;
    for (nth, &passage) in wanted.passages.iter().enumerate().take(count - 1) {
        lines.extend(views.passage(passage));
        share += need(nth) / total_need;
        versions.push((lines.clone(), value * share.powf(COMPLETENESS)));
    }
    versions.push((vec![views.without_licence()], value));
    versions
}
