use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::RefsArgs;
use cx_navigate::ReferenceOptions;
use cx_query::questions::{References, Wanted};

pub fn run(args: RefsArgs) -> Result<Exit> {
    let RefsArgs { all, variants, family, members, .. } = args;
    let wanted = if let Some(goal) = args.to {
        Wanted::ChainTo(goal)
    } else if let Some(depth) = args.depth {
        Wanted::Callers { depth }
    } else if args.untouched {
        Wanted::Untouched { all }
    } else if args.implementations {
        Wanted::Implementations
    } else {
        Wanted::Uses(ReferenceOptions { all, variants, family, members, ..ReferenceOptions::default() })
    };
    let targets = args.targets.read(args.remote)?;
    let question = References { targets, wanted, tally: args.tallies.chosen(), context: args.context.into() };
    args.output.answer_from(args.remote, question, args.filters)
}
