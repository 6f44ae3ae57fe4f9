//! Prints the features of the candidates for each task on stdin, in the workspace around the current folder.
//!
//! `lib/rank/rank/fit` runs this. The first line has the names of the features, and then there is a line for each task.

use std::sync::OnceLock;

use anyhow::Result;
use cx_note::Notes;
use cx_rank::locate::{BlockFeatures, FileFeatures};
use cx_search::sem::{Form, Mode, Query, Search};
use cx_store::{History, Index, Selection};
use cx_tools_locate::Evidence;
use cx_workspace::Workspace;
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
struct Task {
    text: String,
    /// The files whose blocks are wanted.
    paths: Vec<String>,
    /// Some tasks go without these, so that the models also serve a workspace that lacks them.
    has_model: bool,
    has_history: bool,
}

fn main() -> Result<()> {
    let tasks: Vec<Task> = serde_json::from_reader(std::io::stdin().lock())?;
    let lines = cx_store::with_current_index(&Workspace::find()?, |index| {
        let histories = [OnceLock::from(History::default()), OnceLock::from(History::open(index))];
        tasks
            .iter()
            .map(|task| measure(index, task, &histories[usize::from(task.has_history)]))
            .collect::<Result<Vec<_>>>()
    })?;
    println!("{}", json!({"files": FileFeatures::names(), "blocks": BlockFeatures::names()}));
    for line in lines {
        println!("{line}");
    }
    Ok(())
}

fn measure(index: &Index, task: &Task, history: &OnceLock<History>) -> Result<Value> {
    let mode = if task.has_model { Mode::Hybrid } else { Mode::Keyword };
    let selection = Selection::default();
    let query = Query::read(&task.text, Some(Form::Task));
    let search = Search::run(index, query, mode, history, &selection, &mut Notes::default())?;
    let evidence = Evidence::new(index, &search, history.get_or_init(History::default));
    let files =
        evidence.measured_files(|_| true).into_iter().map(|(file, features)| json!([index.path(file), features.row()]));
    let mut matcher = search.matcher();
    let mut blocks = serde_json::Map::new();
    for file in task.paths.iter().filter_map(|path| index.find_file(0, path)) {
        let measured = evidence.measured_blocks(file, &mut matcher).into_iter();
        let rows = measured
            .map(|(block, features)| json!([index.source(file).lines_of(block.start, block.end), features.row()]));
        blocks.insert(index.path(file).to_owned(), rows.collect());
    }
    Ok(json!({"files": Vec::from_iter(files), "blocks": blocks}))
}
