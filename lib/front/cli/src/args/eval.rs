use clap::Parser;
use clap::builder::RangedU64ValueParser;

/// Measure what cx finds on this repository's own history
///
/// Each commit's message is asked on its parent's tree, in a scratch checkout. Recall is the share of the files that
/// the commit modified whose changed lines are all in the pack. It is compared with whole files from keyword search.
/// Your work tree, index and .git are only read.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-eval",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  Whether cx pays here, and at which budget:
    cx-eval
  A quick chart, also into a file or pipe:
    cx-eval --commits 10 -p
  A closer look at two budgets, as records:
    cx-eval --commits 100 --tokens 6000,30000 --format json"
)]
pub struct EvalArgs {
    /// How many commits to replay. Merges, bulk commits and those that only add files do not count
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub commits: usize,

    /// The budgets, as a comma-separated list
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "2000,6000,15000,30000,60000", value_parser = RangedU64ValueParser::<usize>::new().range(100..=100_000_000))]
    pub tokens: Vec<usize>,

    /// Records or a chart [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    #[arg(long, value_name = "FORMAT", value_parser = ["json", "text"], overrides_with = "plain")]
    format: Option<String>,

    /// The same as --format text
    #[arg(short, long)]
    plain: bool,
}

impl EvalArgs {
    pub fn wants_chart(&self) -> bool {
        match self.format.clone().or_else(|| std::env::var("CX_FORMAT").ok()).map(|name| name.to_lowercase()).as_deref()
        {
            _ if self.plain => true,
            Some("text") => true,
            Some("json") => false,
            _ => std::io::IsTerminal::is_terminal(&std::io::stdout()),
        }
    }
}
