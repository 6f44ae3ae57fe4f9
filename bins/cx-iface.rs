use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use cx_cli::args::IfaceArgs;
use cx_cli::{Exit, Operands};
use cx_context::{interface, map};
use cx_record::Notes;
use cx_store::{FileId, Index, Workspace, with_current_index};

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
            let (selection, files) = (args.filters.selection(index)?, files(index, &operands, &mut notes)?);
            let options = map::Options { tokens, format, focus: &args.focus, selection: &selection, limit };
            Ok((map::rows(index, &files, options, &mut notes)?, notes))
        })?;
        return args.output.print(&rows, &notes);
    }
    let (records, notes) = with_current_index(&workspace, |index| {
        let mut notes = Notes::default();
        let (selection, files) = (args.filters.selection(index)?, files(index, &operands, &mut notes)?);
        let mut results = interface::records(index, &files, &mut notes);
        selection.apply(index, &mut results, &mut notes);
        notes.limit(&mut results, limit);
        Ok((Vec::from_iter(results.into_iter().map(|found| found.record)), notes))
    })?;
    args.output.print(&records, &notes)
}

fn files(index: &mut Index, operands: &Operands, notes: &mut Notes) -> Result<Vec<FileId>> {
    let mut files = Vec::new();
    for path in &operands.named {
        files.extend(index.select(path)?.files());
    }
    files.extend(operands.records(index, notes)?.iter().map(|piped| piped.file));
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(*file));
    Ok(files)
}
