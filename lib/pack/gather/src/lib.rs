//! Everything that a task needs, in the order in which a pack should take it.
//!
//! `cx-locate` says how likely the [`task`] is to concern each file and function. Claims add to that: for what the task
//! has [`named`], its [`requests`], [`folders`], [`messages`] and [`parts`], and a [`new_field`]. [`files`] and [`places`] choose from
//! both. A brief question also gets its [`answers`], and [`context`] adds what the [`kind`] of task calls for. [`ask`]
//! lets a model go on from there.
//!
//! Internal to cx: the API may change in any release.

mod answers;
pub mod ask;
mod change;
mod context;
mod files;
mod folders;
mod kind;
mod listing;
mod messages;
mod named;
mod new_field;
mod parts;
mod passages;
mod pick;
mod places;
mod refactoring;
mod requests;
mod subject;
mod task;

use std::sync::OnceLock;

use anyhow::Result;
use cx_locate::Evidence;
use cx_note::{GatherNote, Notes};
use cx_rank::gather::GATHER;
use cx_record::Record;
use cx_search::sem::{Form, Mode, Query, Search, choose_ranked_files};
use cx_store::{Found, History, Index, Selection};

pub use files::DEFAULT_TOKENS;
pub use kind::TaskKind;
use new_field::NewField;
use pick::{ESSENTIAL, Gathering, Pick};
use task::Task;

/// The records for a task, whose `kind` is guessed if it is not given, and for a pack of `tokens`.
pub fn for_task(
    index: &mut Index,
    text: &str,
    kind: Option<TaskKind>,
    tokens: usize,
    selection: &Selection,
    notes: &mut Notes,
) -> Result<Vec<Record>> {
    let mut task = Task::new(text, kind, tokens);
    notes.remark(GatherNote::Kind { name: task.kind.to_string(), is_guessed: task.is_kind_guessed });
    if task.kind == TaskKind::Review {
        (task.change, task.broken) = change::of_work_tree(index, notes)?;
    }
    let results = collect(index, &task, selection, notes)?;
    Ok(Record::with_same_keys(results.into_iter().map(|found| found.record).collect()))
}

fn collect(index: &Index, task: &Task<'_>, selection: &Selection, notes: &mut Notes) -> Result<Vec<Found>> {
    let new_field = task.sentences.first().and_then(|first| NewField::read(index, first.text, task.text));
    let subject = new_field.as_ref().map_or_else(|| subject::of(index, task), |new| new.subject.clone());
    let form = if task.is_brief_question() { None } else { Some(Form::Task) };
    let history = OnceLock::new();
    let query = Query::read(&subject, form);
    if index.is_published() && task.kind == TaskKind::Refactor {
        // Every use must be found, also in a repository that has nothing else to do with the task.
        choose_ranked_files(index, &query, Mode::Hybrid, &refactoring::files_with_names(index, task.text), selection);
    }
    let search = Search::run(index, query, Mode::Hybrid, &history, selection, notes)?;
    let evidence = Evidence::new(index, &search, history.get_or_init(History::default));
    let gathering = Gathering { index, task, selection, search: &search, evidence };

    let is_about_change = !task.change.is_empty() || !task.broken.is_empty();
    let mut picks = if is_about_change { Vec::new() } else { matches(&gathering, new_field.as_ref(), notes) };
    picks.extend(gathering.context(&picks, notes));
    if picks.iter().any(|pick| pick.priority >= ESSENTIAL) && !is_about_change {
        // With every use of a name listed, there is little left to guess.
        picks.retain(|pick| pick.priority >= GATHER.cutoff.file_to_edit);
    }
    let mut results = listing::by_file(picks);
    results.extend(listing::rest_if_it_fits(index, &results, task.tokens, selection, notes));
    selection.apply(index, &mut results, notes);
    if results.is_empty() {
        notes.remark(GatherNote::NoWordMatches);
    }
    Ok(results)
}

/// The code that the task itself is about, likeliest first.
fn matches(gathering: &Gathering<'_>, new_field: Option<&NewField<'_>>, notes: &mut Notes) -> Vec<Pick> {
    let mut of_request = gathering.only_request();
    if !of_request.is_empty() {
        of_request.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        return of_request;
    }
    let mut claims = gathering.named(notes);
    claims.extend(gathering.requests());
    // A task whose names are there is in the right workspace, whatever its other words.
    if claims.is_empty() {
        gathering.search.warn_if_weak(notes);
    }
    claims.extend(gathering.named_folders());
    claims.extend(gathering.translated_messages());
    claims.extend(gathering.parts());
    claims.extend(new_field.map(|new| gathering.places_of_fields(new)).unwrap_or_default());

    let is_question = gathering.task.is_brief_question();
    let trust = if is_question || new_field.is_some() { GATHER.answers.learned } else { 1.0 };
    let mut picks = gathering.places(gathering.choose_files(claims, trust));
    if is_question {
        picks.extend(gathering.answers());
    }
    picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    picks
}
