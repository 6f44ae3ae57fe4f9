use anyhow::{Context, Result};
use cx_cli::Exit;
use cx_cli::args::GrepArgs;
use cx_query::questions::Grep;
use cx_search::grep::{Case, PatternOptions};

pub fn run(args: GrepArgs) -> Result<Exit> {
    let mut patterns = args.regexp;
    let mut paths = args.paths;
    match args.pattern {
        Some(pattern) if patterns.is_empty() => {
            let pattern = pattern.into_string().ok();
            patterns.push(pattern.context("the pattern is not UTF-8; files of any encoding are searched as UTF-8")?);
        }
        // With -e, the first operand is a path too.
        Some(path) => paths.insert(0, path),
        None => {}
    }
    let case = match (args.ignore_case, args.smart_case) {
        (true, _) => Case::Insensitive,
        (_, true) => Case::Smart,
        _ => Case::Sensitive,
    };
    let question = Grep {
        patterns,
        options: PatternOptions { case, whole_word: args.word_regexp, literal: args.fixed_strings },
        types: args.types,
        unwanted_types: args.type_not,
        within: args.remote.read_operands(&paths, None)?,
        tally: args.tallies.chosen(),
        context: args.context.into(),
    };
    args.output.answer_from(args.remote, question, args.filters)
}
