use std::process::ExitCode;

use anyhow::{Result, bail};
use cx_check::untouched;
use cx_cli::args::RefsArgs;
use cx_cli::{Exit, Listing};
use cx_navigate::{ReferenceOptions, Target, callers, chain, implementations, references, with_context};
use cx_note::Notes;
use cx_record::Role;
use cx_store::{Workspace, with_current_index};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(refs)
}

fn refs(args: RefsArgs) -> Result<Exit> {
    let operands = args.targets.read()?;
    let RefsArgs { all, variants, family, members, .. } = args;
    let options = ReferenceOptions { all, variants, family, members, uncapped: args.filters.limit == Some(0) };
    let (listing, notes) = with_current_index(&Workspace::find()?, |index| {
        let mut notes = Notes::default();
        let selection = args.filters.selection(index)?;
        let targets = operands.targets(index, &args.targets.symbols, &mut notes)?;
        let related = if let Some(goal) = &args.to {
            let goal = Target::parse(index, goal)?;
            Some(chain(index, &targets, goal, &mut notes))
        } else if args.untouched {
            let mut piped = operands.piped.iter().flatten().peekable();
            let is_from_diff = piped.peek().is_none() || piped.any(|one| one.record.change_kind().is_some());
            if operands.piped.is_none() || !is_from_diff {
                bail!("--untouched needs the records of a change; run `cx-diff | cx-refs --untouched`");
            }
            Some(untouched(index, index.workspace(), &targets, all, &mut notes))
        } else if let Some(depth) = args.depth {
            Some(callers(index, &targets, depth, &mut notes))
        } else {
            args.implementations.then(|| implementations(index, &targets, &mut notes))
        };
        let mut results = match related {
            Some(mut related) => {
                selection.apply(index, &mut related, &mut notes);
                related
            }
            None => {
                references(index, &targets, cx_check::uses_of_removed(index, &targets), options, &selection, &mut notes)
            }
        };
        let roles = results.iter().map(|found| (found.file, found.record.role.unwrap_or(Role::Text)));
        let listing =
            args.tallies.of(index, roles, &args.output, args.filters.limit, &mut notes).unwrap_or_else(|| {
                notes.limit(&mut results, args.filters.limit.unwrap_or(0));
                Listing::Records(with_context(index, results, args.context.before(), args.context.after()))
            });
        Ok((listing, notes))
    })?;
    listing.print(&args.output, &notes)
}
