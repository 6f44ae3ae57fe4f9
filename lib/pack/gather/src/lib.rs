//! Everything that a task needs, in the order in which a pack should take it.
//!
//! [`chances`] ranks the files that the task concerns. [`needs`] adds what its [`kind`] calls for, such as every use
//! of a name, the callers, or an example. [`ask`] lets a model go on from there.

pub mod ask;
mod chances;
pub mod change;
mod kind;
mod needs;

use std::sync::OnceLock;

use anyhow::Result;
use cx_note::Notes;
use cx_record::{Area, Kind, Purpose, Record, count_of};
use cx_resolver::DefRef;
use cx_search::sem::{self, Form, Mode, Query, Search};
use cx_store::{FileId, Found, History, Index, Selection};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use chances::{Chance, Ties};
pub use kind::TaskKind;

pub const DEFAULT_TOKENS: usize = 30_000;
/// For the default budget. A less likely file takes more room from the others than it gains.
const MIN_CHANCE: f32 = 0.01;
/// A file this likely is listed as one to edit.
const LIKELY: f32 = 0.12;
const MIN_FILES: usize = 3;
/// A question's answers end at this share of the best one's score.
const MIN_RELATIVE_SCORE: f32 = 0.5;
const MIN_FUNCTION_ODDS: f32 = 0.005;
const PASSAGES: usize = 24;
/// What a pack takes for a file, on the safe side.
const BYTES_PER_TOKEN: f32 = 3.6;
const TOKENS_PER_LINE: f32 = 1.5;
const TOKENS_PER_FILE: f32 = 30.0;

pub struct Task<'a> {
    pub text: &'a str,
    pub kind: TaskKind,
    /// The budget of the pack that is to follow.
    pub tokens: usize,
    /// For a review: the records of the change.
    pub change: Vec<Found>,
}

pub struct Gathered {
    pub results: Vec<Found>,
    /// How well the best file fits the task, from 0 to 1.
    pub strength: f32,
}

/// A record with its claim to a place. The claim of a file that was searched for is the chance that it is needed.
struct Pick {
    claim: f32,
    found: Found,
    def: Option<DefRef>,
}

impl Pick {
    fn new(claim: f32, purpose: Purpose, Found { file, record }: Found) -> Self {
        let purpose =
            if record.area == Some(Area::Test) && purpose == Purpose::Caller { Purpose::Test } else { purpose };
        let record = Record { purpose: Some(purpose), score: claim.min(1.0), branch: String::new(), ..record };
        Self { claim, found: Found { file, record }, def: None }
    }
}

struct Gathering<'a> {
    index: &'a Index,
    task: &'a Task<'a>,
    search: Search<'a>,
    history: &'a History,
}

pub fn gather(index: &Index, task: &Task<'_>, selection: &Selection, notes: &mut Notes) -> Result<Gathered> {
    let form = if task.kind == TaskKind::Understand { None } else { Some(Form::Task) };
    let (query, history) = (Query::read(task.kind.subject(task.text), form), OnceLock::new());
    let search = Search::run(index, query, Mode::Hybrid, &history, selection, notes)?;
    let gathering = Gathering { index, task, search, history: history.get_or_init(History::default) };

    let reviews_change = !task.change.is_empty();
    let strength = if reviews_change { 1.0 } else { gathering.search.strength(notes) };
    let mut picks = match task.kind {
        _ if reviews_change => Vec::new(),
        TaskKind::Understand => gathering.answers(),
        _ => gathering.likely_files(),
    };
    picks.extend(gathering.needs(&picks, notes));
    picks.sort_by(|a, b| b.claim.total_cmp(&a.claim));

    let mut places = FxHashSet::default();
    let mut results: Vec<Found> = Vec::new();
    for Pick { found, .. } in picks {
        let place = (found.file, found.record.line, found.record.col);
        if places.insert(place) {
            results.push(found);
        } else if let Some(passages) = found.record.passages {
            let same = results.iter_mut().find(|it| (it.file, it.record.line, it.record.col) == place);
            same.into_iter().for_each(|same| _ = same.record.passages.get_or_insert_with(|| passages.clone()));
        }
    }
    results.extend(rest_if_it_fits(index, &results, task.tokens, selection, notes));
    selection.apply(index, &mut results, notes);
    if results.is_empty() {
        notes.remark("no file has any word of the task; try other words, or start from `cx-iface . --tokens 6000`");
    }
    Ok(Gathered { results, strength })
}

impl Gathering<'_> {
    /// For a question: the functions that do the work, and the search's own answers, which may be types or docs.
    fn answers(&self) -> Vec<Pick> {
        let limit = (self.task.tokens / 2500).clamp(MIN_FILES, 40);
        let options = sem::Options { mode: Mode::Hybrid, limit, per_file: 1, explain: false };
        let (functions, found) =
            rayon::join(|| self.search.functions(2 * limit), || self.search.records(options, &mut Notes::default()));
        let pick = |claim: f32, found: Found| {
            let at = self.index.source(found.file).offset(found.record.line, found.record.col);
            let def = self.index.facts(found.file).def_at(at).map(|id| DefRef { file: found.file, id });
            Pick { def, ..Pick::new(claim, Purpose::Read, found) }
        };
        // A bare topic may as well be after a type.
        let (for_function, for_answer) = if kind::is_question(self.task.text) { (0.8, 0.4) } else { (0.4, 0.8) };
        let functions = functions.into_iter().take_while(|found| found.record.score >= MIN_FUNCTION_ODDS);
        let mut picks = Vec::from_iter(functions.map(|found| pick(for_function * found.record.score.powf(0.4), found)));
        let best = found.first().map_or(1.0, |best| best.record.score);
        let fitting = found.into_iter().enumerate().map(|(nth, found)| (nth, found.record.score / best, found));
        let fitting = fitting.take_while(|(nth, fit, _)| *nth < MIN_FILES || *fit >= MIN_RELATIVE_SCORE);
        picks.extend(fitting.map(|(_, fit, found)| pick(for_answer * fit.powi(4), found)));
        picks.sort_by(|a, b| b.claim.total_cmp(&a.claim));
        picks
    }

    fn likely_files(&self) -> Vec<Pick> {
        let chances = chances::estimate(self.index, &self.search, self.history);
        let least = MIN_CHANCE * DEFAULT_TOKENS as f32 / self.task.tokens as f32;
        let kept = chances.files.iter().enumerate().take_while(|(nth, it)| *nth < MIN_FILES || it.chance >= least);
        let pick = |(nth, &Chance { file, chance, ties }): (usize, &Chance)| {
            let (place, record) = self.search.best_place(file)?;
            let purpose = match self.index.info(file).area {
                Area::Test => Purpose::Test,
                _ if self.task.kind == TaskKind::Review => Purpose::Read,
                _ if nth == 0 || chance >= LIKELY => Purpose::Edit,
                _ => Purpose::Background,
            };
            let passages = Some(self.search.passages(file, PASSAGES, &chances.names));
            let record = Record { passages, why: reason(ties, record.why.clone()), ..record };
            Some(Pick { def: place.def_ref(), ..Pick::new(chance, purpose, Found { file, record }) })
        };
        Vec::from_iter(kept).into_par_iter().filter_map(pick).collect()
    }
}

fn reason(ties: Ties, shared_words: String) -> String {
    let reasons = [
        (ties.twin, "has the name of a best match"),
        (ties.co_change, "often changes with the best matches"),
        (4.0 * ties.user, "uses what the best matches define"),
        (ties.definer, "defines what the best matches use"),
    ];
    match reasons.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((strength, reason)) if strength > 0.0 && ties.rank.is_none_or(|rank| rank >= 10) => reason.to_owned(),
        _ => shared_words,
    }
}

/// The record of a file as a whole.
fn whole_file(index: &Index, file: FileId, why: &str) -> Found {
    Found { file, record: Record { kind: Some(Kind::File), why: why.to_owned(), ..index.record(file) } }
}

/// Every other hand-written file, if all of them fit the budget.
fn rest_if_it_fits(
    index: &Index,
    chosen: &[Found],
    tokens: usize,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Found> {
    let is_wanted = |file: &FileId| {
        let area = index.info(*file).area;
        !matches!(area, Area::Generated | Area::Vendored)
            && selection.filter.area.keeps_word(Some(area))
            && selection.file_rejection(index, *file).is_none()
    };
    let (mut files, mut total) = (Vec::new(), 0.0);
    for file in index.files().filter(is_wanted) {
        let info = index.info(file);
        total += info.bytes as f32 / BYTES_PER_TOKEN + info.lines as f32 * TOKENS_PER_LINE + TOKENS_PER_FILE;
        if total > tokens as f32 {
            return Vec::new();
        }
        files.push(file);
    }
    notes.remark(format!(
        "all of the code fits {tokens} tokens, so here is all of it: {}",
        count_of(files.len(), "file")
    ));
    files.retain(|file| chosen.iter().all(|found| found.file != *file));
    files.sort_by_key(|&file| index.info(file).area);
    let background = |file| Pick::new(0.0, Purpose::Background, whole_file(index, file, "it all fits")).found;
    files.into_iter().map(background).collect()
}
