use std::process::ExitCode;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::DiffArgs;
use cx_context::diff::{Comparison, Parser, changes};
use cx_record::{Choice, Notes, count_of};
use cx_store::{Selection, Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(diff)
}

fn diff(args: DiffArgs) -> Result<Exit> {
    let comparison = match args.read_patch()? {
        Some(patch) => Comparison::Patch(patch),
        None => Comparison::of_revisions(&args.revisions, args.staged)?,
    };
    let kinds = Choice::of_words("--change", &args.change)?;
    let parser = Parser { extract: cx_syntax::extract, stack_bytes: cx_syntax::STACK_BYTES };
    let workspace = Workspace::find()?;
    let (records, notes) = with_current_index(&workspace, |index| {
        let mut notes = Notes::default();
        let changed = changes(index, &comparison, parser, &mut notes)?;
        let mut records: Vec<_> = changed.into_iter().map(|changed| changed.record).collect();
        let count = records.len();
        let mut culprits = args.filters.apply_by_path(&workspace.current, &mut records)?;
        if records.extract_if(.., |record| !kinds.keeps_word(record.change_kind())).count() > 0 {
            culprits.insert("--change");
        }
        if count == 0 {
            notes.remark("nothing has changed; `cx-diff HEAD~1..HEAD` gives the last commit");
        } else if records.is_empty() {
            notes.remark(Selection::blame(&culprits, &count_of(count, "change")));
        }
        notes.limit(&mut records, args.filters.limit.unwrap_or(0));
        Ok((records, notes))
    })?;
    args.output.print(&records, &notes)
}
