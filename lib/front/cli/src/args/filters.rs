//! The flags that several tools share: filters, context lines and tallies.

use clap::Args;
use cx_query::{Tally, questions};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Filters (each takes a comma-separated list; ! negates)")]
pub struct Filters {
    /// Only results in these files or folders
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,

    /// Only results in files that match, as in .gitignore
    #[arg(short, long, value_name = "GLOB")]
    glob: Vec<String>,

    /// Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    #[arg(long, value_name = "LANG")]
    lang: Vec<String>,

    /// Only these areas: source, test, config, generated, vendored, doc
    #[arg(long, value_name = "AREA")]
    area: Vec<String>,

    /// Only these roles: definition, declaration, implementation, call, write, type, reference, import, string,
    /// comment, text
    #[arg(long, value_name = "ROLE")]
    role: Vec<String>,

    /// Only these kinds: function, method, struct, class, interface, field, ...
    #[arg(long, value_name = "KIND")]
    kind: Vec<String>,

    /// At most N results; 0 for all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl From<Filters> for cx_query::Filters {
    fn from(Filters { scope, glob, lang, area, role, kind, limit }: Filters) -> Self {
        Self { scope, glob, lang, area, role, kind, limit }
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct ContextLines {
    /// Add N lines after each result, as records of role `context`
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<u32>,

    /// Add N lines before each result
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<u32>,

    /// Add N lines before and after each result
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<u32>,
}

impl From<ContextLines> for questions::ContextLines {
    fn from(flags: ContextLines) -> Self {
        Self {
            before: flags.before_context.or(flags.context).unwrap_or(0),
            after: flags.after_context.or(flags.context).unwrap_or(0),
        }
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
#[group(multiple = false)]
pub struct Tallies {
    /// List the files that have results
    #[arg(short = 'l', long)]
    files_with_matches: bool,

    /// Count the results in each file
    #[arg(short, long)]
    count: bool,

    /// Count the results by role and folder
    #[arg(long)]
    summary: bool,
}

impl Tallies {
    pub fn chosen(&self) -> Option<Tally> {
        if self.summary {
            Some(Tally::Summary)
        } else if self.count {
            Some(Tally::Counts)
        } else {
            self.files_with_matches.then_some(Tally::Files)
        }
    }
}
