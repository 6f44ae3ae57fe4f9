use std::process::ExitCode;

use anyhow::{Context, Result};
use cx_cli::args::GrepArgs;
use cx_cli::{Exit, Listing, Operands};
use cx_navigate::with_context;
use cx_note::Notes;
use cx_search::grep::{self, Case, Pattern, PatternOptions};
use cx_store::{Reach, Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_LIMIT: usize = 50;

fn main() -> ExitCode {
    cx_cli::run(grep)
}

fn grep(mut args: GrepArgs) -> Result<Exit> {
    match args.pattern.take() {
        Some(pattern) if args.regexp.is_empty() => {
            args.regexp.push(
                pattern
                    .into_string()
                    .ok()
                    .context("the pattern is not UTF-8; files of any encoding are searched as UTF-8")?,
            );
        }
        path => _ = args.paths.splice(0..0, path),
    }
    let case = match (args.ignore_case, args.smart_case) {
        (true, _) => Case::Insensitive,
        (_, true) => Case::Smart,
        _ => Case::Sensitive,
    };
    let pattern =
        Pattern::new(&args.regexp, PatternOptions { case, whole_word: args.word_regexp, literal: args.fixed_strings })?;
    let types = grep::file_types(&args.types, &args.type_not)?;
    let operands = Operands::read(&args.paths, None)?;

    let (listing, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let (scope, piped) = operands.scope(index, Reach::Text, &mut notes)?;
        let mut selection = args.filters.selection_within(index, Reach::Text)?;
        selection.scopes.push(scope);
        cx_store::misread::note_search(index, &args.regexp.concat());
        let mut hits = grep::search(index, &pattern, types.as_ref(), &selection, &mut notes);
        grep::keep_within(index, &mut hits, &piped, &mut notes);
        let tally = args.tallies.of(
            index,
            hits.iter().map(|hit| (hit.file, hit.role)),
            &args.output,
            args.filters.limit,
            &mut notes,
        );
        let listing = tally.unwrap_or_else(|| {
            notes.limit(&mut hits, args.filters.limit.unwrap_or(DEFAULT_LIMIT));
            Listing::Records(with_context(
                index,
                grep::records(index, &hits),
                args.context.before(),
                args.context.after(),
            ))
        });
        Ok((listing, notes))
    })?;
    listing.print(&args.output, &notes)
}
