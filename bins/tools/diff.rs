use std::process::ExitCode;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::DiffArgs;
use cx_diff::Comparison;
use cx_query::questions::{Changes, Check};

pub fn main() -> ExitCode {
    let exit = cx_cli::run(diff);
    if exit == ExitCode::from(Exit::Failed as u8) {
        cx_cli::mark_failure_in_pipe();
    }
    exit
}

fn diff(args: DiffArgs) -> Result<Exit> {
    let comparison = match args.read_patch()? {
        Some(patch) => Comparison::Patch(patch),
        None => Comparison::of_revisions(&args.revisions, args.staged)?,
    };
    if !args.check {
        return args.output.answer(Changes { comparison, kinds: args.change }, args.filters);
    }
    let (left, notes) = args.output.respond(Check { comparison }, args.filters)?;
    match args.output.print(&notes, |writer| left.write_to(writer)) {
        // A reader that has seen enough must not turn a failed check into a pass.
        Err(error) if !cx_cli::is_closed_pipe(&error) => Err(error),
        _ => Ok(Exit::passed_if(left.is_empty())),
    }
}
