use std::process::ExitCode;

use anyhow::{Result, ensure};
use cx_cli::args::SemArgs;
use cx_cli::{Exit, Operands, narrow_to_piped};
use cx_record::Notes;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_LIMIT: usize = 20;

fn main() -> ExitCode {
    cx_cli::run(sem)
}

fn sem(args: SemArgs) -> Result<Exit> {
    let query = args.query.to_string_lossy();
    ensure!(!query.trim().is_empty(), "the query is empty; say in a few words what the code does");
    let operands = Operands::read(&args.paths, None)?;
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let mut selection = args.filters.selection(index)?;
        narrow_to_piped(index, &operands, &mut selection, &mut notes)?;
        let results =
            cx_search::sem::search(index, &query, &selection, args.filters.limit.unwrap_or(DEFAULT_LIMIT), &mut notes);
        Ok((Vec::from_iter(results.into_iter().map(|found| found.record)), notes))
    })?;
    args.output.print(&records, &notes)
}
