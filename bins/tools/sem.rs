use anyhow::{Result, ensure};
use cx_cli::args::{SearchMode, SemArgs};
use cx_cli::{Exit, text_operand};
use cx_query::questions::{Search, Sought};
use cx_record::path::to_text;
use cx_search::sem::Mode;

pub fn run(args: SemArgs) -> Result<Exit> {
    let mut paths = args.paths;
    let sought = if let Some(target) = args.like {
        // There is no query, so the first operand is a path too.
        paths = args.query.into_iter().chain(paths).collect();
        Sought::Like(to_text(target.as_ref()))
    } else {
        let query = args.query.unwrap_or_default();
        let are_both_piped = query == "-" && paths.iter().any(|path| path == "-");
        ensure!(!are_both_piped, "stdin can bring the query or the records, not both; type the query");
        Sought::Words(text_operand(&query)?)
    };
    let mode = match args.mode {
        SearchMode::Keyword => Mode::Keyword,
        SearchMode::Semantic => Mode::Semantic,
        SearchMode::Hybrid => Mode::Hybrid,
    };
    let within = args.remote.read_operands(&paths, None)?;
    args.output.answer_from(
        args.remote,
        Search { sought, within, mode, per_file: args.per_file, explain: args.explain },
        args.filters,
    )
}
