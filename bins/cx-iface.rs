use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use cx_cli::args::IfaceArgs;
use cx_cli::{Exit, Operands};
use cx_record::Notes;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(iface)
}

fn iface(args: IfaceArgs) -> Result<Exit> {
    let operands = Operands::read(&args.paths, Some("a PATH (. for everything)"))?;
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let selection = args.filters.selection(index)?;
        let mut files = Vec::new();
        for path in &operands.named {
            files.extend(index.select(path)?.files());
        }
        files.extend(operands.records(index, &mut notes)?.iter().map(|piped| piped.file));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(*file));

        let mut results = cx_context::interface::records(index, &files, &mut notes);
        selection.apply(index, &mut results, &mut notes);
        notes.limit(&mut results, args.filters.limit.unwrap_or(0));
        Ok((Vec::from_iter(results.into_iter().map(|found| found.record)), notes))
    })?;
    args.output.print(&records, &notes)
}
