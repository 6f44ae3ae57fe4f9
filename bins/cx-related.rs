use std::process::ExitCode;

use anyhow::Result;
use cx_cli::args::RelatedArgs;
use cx_cli::{Exit, Operands};
use cx_note::Notes;
use cx_pattern as pattern;
use cx_record::Choice;
use cx_record::path::{folder_of, locate};
use cx_related::{self as related, Reach};
use cx_store::{History, Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_LIMIT: usize = 20;

fn main() -> ExitCode {
    cx_cli::run(related)
}

fn house_pattern(args: &RelatedArgs, path: &str) -> Result<Exit> {
    let relations = Choice::of_words("--relation", &args.relation)?;
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let (selection, mut notes) = (args.filters.selection(index)?, Notes::default());
        // The path may be of a file that is yet to be written, but its siblings must be known.
        let folder = folder_of(path.trim_end_matches('/'));
        if !folder.is_empty() && locate(&index.workspace().current, folder).exists() {
            index.select(folder)?;
        }
        let mut records = pattern::of(index, path, &selection, &mut notes)?;
        pattern::narrow(&mut records, &relations, args.filters.limit, &mut notes);
        Ok((records, notes))
    })?;
    args.output.print(&records, &notes)
}

fn related(args: RelatedArgs) -> Result<Exit> {
    if let Some(path) = &args.pattern {
        return house_pattern(&args, &cx_record::path::to_text(path.as_ref()));
    }
    let relations = Choice::of_words("--relation", &args.relation)?;
    let operands = Operands::read(&args.paths, Some("a PATH"))?;
    let limit = args.filters.limit.unwrap_or(DEFAULT_LIMIT);
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let selection = args.filters.selection(index)?;
        let files = operands.files(index, &mut notes)?;
        let reach = if limit == 0 { Reach::All } else { Reach::Likeliest };
        let found = related::of(index, &History::open(index), &files, reach, &mut notes);
        if found.is_empty() && (!files.is_empty() || !operands.named.is_empty()) {
            notes.remark("no other file is related; name fewer files, or search by meaning with `cx-sem --like PATH`");
        }
        Ok((related::records(index, found, &relations, &selection, limit, &mut notes), notes))
    })?;
    args.output.print(&records, &notes)
}
