use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use cx_cli::Exit;
use cx_cli::args::{GatherArgs, TaskName};
use cx_gather::ask::Asking;
use cx_gather::{self as gather, Task, TaskKind};
use cx_note::Notes;
use cx_record::Record;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(gather)
}

fn gather(args: GatherArgs) -> Result<Exit> {
    if args.ask.is_some() {
        cx_cli::confined::refuse("--ask")?;
    }
    let text = cx_cli::text_operand(&args.text)?;
    ensure!(!text.trim().is_empty(), "the task is empty; say in a few words what is to be done");
    let (kind, workspace) = (args.task.map_or_else(|| TaskKind::guess(&text), kind_of), Workspace::find()?);
    let tokens = args.tokens.or(workspace.config.tokens).map_or(gather::DEFAULT_TOKENS, |tokens| tokens as usize);
    let (mut records, mut notes) = with_current_index(&workspace, |index| {
        let mut notes = Notes::default();
        let guessed = if args.task.is_none() { " (guessed; --task sets it)" } else { "" };
        notes.remark(format!("task: {}{guessed}", kind.name()));
        let selection = args.filters.selection(index)?;
        let change =
            if kind == TaskKind::Review { gather::change::of_work_tree(index, &mut notes)? } else { Vec::new() };
        let results =
            gather::gather(index, &Task { text: &text, kind, tokens, change }, &selection, &mut notes)?.results;
        Ok((Record::with_same_keys(results.into_iter().map(|found| found.record).collect()), notes))
    })?;
    if let Some(command) = &args.ask {
        let time_limit = Duration::from_secs(args.ask_timeout.into());
        let asking = Asking { command, rounds: args.ask_rounds, time_limit, task: &text, kind, tokens };
        match asking.run(&workspace, &records, |index| args.filters.selection(index), &mut notes) {
            Ok(selected) => records = selected,
            Err(error) => notes.warn(format!("this is the plain result, without --ask: {error:#}")),
        }
    }
    notes.limit(&mut records, args.filters.limit.unwrap_or(0));
    args.output.print(&records, &notes)
}

fn kind_of(name: TaskName) -> TaskKind {
    match name {
        TaskName::Understand => TaskKind::Understand,
        TaskName::Fix => TaskKind::Fix,
        TaskName::Refactor => TaskKind::Refactor,
        TaskName::Feature => TaskKind::Feature,
        TaskName::Review => TaskKind::Review,
    }
}
