use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::DefArgs;
use cx_query::questions::{Definitions, Follow};

pub fn run(args: DefArgs) -> Result<Exit> {
    let follow = if args.type_of {
        Some(Follow::Type)
    } else if args.supertypes {
        Some(Follow::Supertypes)
    } else {
        args.callees.then_some(Follow::Callees { depth: args.depth.unwrap_or(1) })
    };
    let question = Definitions { targets: args.targets.read(args.remote)?, follow, context: args.context.into() };
    args.output.answer_from(args.remote, question, args.filters)
}
