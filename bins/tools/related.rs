use anyhow::Result;
use cx_cli::args::RelatedArgs;
use cx_cli::{Exit, read_operands};
use cx_query::questions::{Pattern, Related};
use cx_record::path::to_text;

pub fn run(args: RelatedArgs) -> Result<Exit> {
    let relations = args.relation;
    if let Some(path) = args.pattern {
        return args.output.answer(Pattern { path: to_text(path.as_ref()), relations }, args.filters);
    }
    let files = read_operands(&args.paths, Some("a PATH"))?;
    args.output.answer(Related { files, relations }, args.filters)
}
