use std::process::ExitCode;

use anyhow::Result;
use cx_cli::args::IfaceArgs;
use cx_cli::{Exit, Operands};
use cx_map as map;
use cx_note::Notes;
use cx_outline as interface;
use cx_record::{Confidence, Record};
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(iface)
}

fn iface(args: IfaceArgs) -> Result<Exit> {
    let operands = Operands::read(&args.paths, Some("a PATH (. for everything)"))?;
    let (workspace, limit) = (Workspace::find()?, args.filters.limit.unwrap_or(0));
    if let Some(tokens) = args.map_tokens() {
        let format = args.output.format()?;
        let (rows, notes) = with_current_index(&workspace, |index| {
            let mut notes = Notes::default();
            let (selection, files) = (args.filters.selection(index)?, operands.files(index, &mut notes)?);
            let options = map::Options { tokens, format, focus: &args.focus, selection: &selection, limit };
            Ok((map::rows(index, &files, options, &mut notes)?, notes))
        })?;
        return args.output.print(&rows, &notes);
    }
    let (records, notes) = with_current_index(&workspace, |index| {
        let mut notes = Notes::default();
        let (selection, files) = (args.filters.selection(index)?, operands.files(index, &mut notes)?);
        let mut results = interface::records(index, &files, &mut notes);
        selection.apply(index, &mut results, &mut notes);
        notes.limit(&mut results, limit);
        // These are no guesses of a search, so the next tool follows each of them completely.
        let exact = results.into_iter().map(|found| Record { confidence: Some(Confidence::Exact), ..found.record });
        Ok((Vec::from_iter(exact), notes))
    })?;
    args.output.print(&records, &notes)
}
