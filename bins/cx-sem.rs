use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use cx_cli::args::{SearchMode, SemArgs};
use cx_cli::{Exit, Operands};
use cx_navigate::Target;
use cx_note::Notes;
use cx_record::path::to_text;
use cx_search::sem::{self, Mode, Options};
use cx_store::{Reach, Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_LIMIT: usize = 20;

fn main() -> ExitCode {
    cx_cli::run(sem)
}

fn sem(args: SemArgs) -> Result<Exit> {
    let (query, paths) = match (&args.like, args.query) {
        (Some(_), first_path) => (String::new(), first_path.into_iter().chain(args.paths).collect()),
        (None, query) => {
            let query = query.unwrap_or_default();
            let are_both_piped = query == "-" && args.paths.iter().any(|path| path == "-");
            ensure!(!are_both_piped, "stdin can bring the query or the records, not both; type the query");
            (cx_cli::text_operand(&query)?, args.paths)
        }
    };
    ensure!(
        args.like.is_some() || !query.trim().is_empty(),
        "the query is empty; say in a few words what the code does"
    );
    let operands = Operands::read(&paths, None)?;
    let options = Options {
        mode: match args.mode {
            SearchMode::Keyword => Mode::Keyword,
            SearchMode::Semantic => Mode::Semantic,
            SearchMode::Hybrid => Mode::Hybrid,
        },
        limit: args.filters.limit.unwrap_or(DEFAULT_LIMIT),
        per_file: if args.per_file == 0 { usize::MAX } else { args.per_file },
        explain: args.explain,
    };
    let (records, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let mut selection = args.filters.selection(index)?;
        selection.scopes.push(operands.scope(index, Reach::Indexed, &mut notes)?.0);
        let results = match args.like.as_ref().map(|like| Target::parse(index, &to_text(Path::new(like)))) {
            Some(target) => sem::like(index, &target?, options, &selection, &mut notes)?,
            None => sem::search(index, &query, options, &selection, &mut notes)?,
        };
        Ok((Vec::from_iter(results.into_iter().map(|found| found.record)), notes))
    })?;
    args.output.print(&records, &notes)
}
