use std::process::ExitCode;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::DiffArgs;
use cx_diff::{Comparison, Parser, changes, check};
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::Choice;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PARSER: Parser = Parser { extract: cx_syntax::extract, stack_bytes: cx_syntax::STACK_BYTES };

fn main() -> ExitCode {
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
    let workspace = Workspace::find()?;
    if args.check { list_left(&args, &workspace, &comparison) } else { list_changes(&args, &workspace, &comparison) }
}

fn list_changes(args: &DiffArgs, workspace: &Workspace, comparison: &Comparison) -> Result<Exit> {
    let kinds = Choice::of_words("--change", &args.change)?;
    let (records, notes) = with_current_index(workspace, |index| {
        let mut notes = Notes::default();
        let changed = changes(index, comparison, PARSER, &mut notes)?;
        let mut records: Vec<_> = changed.into_iter().map(|changed| changed.record).collect();
        let count = records.len();
        let mut culprits = args.filters.apply_by_path(&workspace.current, &mut records)?;
        if records.extract_if(.., |record| !kinds.keeps_word(record.change_kind())).count() > 0 {
            culprits.insert(Culprit::Flag(Flag::Change));
        }
        if count == 0 {
            notes.remark("nothing has changed; `cx-diff HEAD~1..HEAD` gives the last commit");
        } else if records.is_empty() {
            notes.blame(culprits, Removed::Changes(count));
        }
        notes.limit(&mut records, args.filters.limit.unwrap_or(0));
        Ok((records, notes))
    })?;
    args.output.print(&records, &notes)
}

fn list_left(args: &DiffArgs, workspace: &Workspace, comparison: &Comparison) -> Result<Exit> {
    let (mut left, mut notes) = check(workspace, comparison, PARSER)?;
    let count = left.len();
    let culprits = args.filters.apply_by_path(&workspace.current, &mut left)?;
    if left.is_empty() && count > 0 {
        notes.blame(culprits, Removed::Results(count));
    }
    notes.limit(&mut left, args.filters.limit.unwrap_or(0));
    match args.output.print(&left, &notes) {
        // A reader that has seen enough must not turn a failed check into a pass.
        Err(error) if !cx_cli::is_closed_pipe(&error) => Err(error),
        _ => Ok(Exit::passed_if(left.is_empty())),
    }
}
