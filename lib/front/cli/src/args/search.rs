use std::ffi::OsString;

use clap::{Parser, ValueEnum};

use super::filters::{ContextLines, Filters, Tallies};
use crate::output::{Output, Remote};

/// Find the lines that match a regex, ranked by what the match is
///
/// The lines are those that ripgrep finds with --hidden. Definitions come first, then uses in source, then tests,
/// deprecated code, configuration, generated and vendored code, comments and docs. The first 50 are shown.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-grep",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  Where a name is defined and used, definitions first:
    cx-grep -w NewController
  Only calls, outside tests, with two lines around each:
    cx-grep -i 'retry|backoff' --role call --area '!test' -C 2
  Where the matches of a common word are, before reading any:
    cx-grep --summary -i allocate
  Which callers of a function mention a context:
    cx-refs Dial --role call | cx-grep ctx -"
)]
pub struct GrepArgs {
    /// A regex in ripgrep's syntax
    #[arg(required_unless_present = "regexp")]
    pub pattern: Option<OsString>,

    /// Search only these files and folders; - for the definitions that piped records are in
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    /// A pattern, which may start with a dash; repeat it to match any. Every operand is then a path
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regexp: Vec<String>,

    /// Take the pattern as it is, not as a regex
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,

    /// Ignore case
    #[arg(short, long, overrides_with_all = ["smart_case", "case_sensitive"])]
    pub ignore_case: bool,

    /// Ignore case unless the pattern has a capital
    #[arg(short = 'S', long, overrides_with = "case_sensitive")]
    pub smart_case: bool,

    /// Heed case, which is the default
    #[arg(short = 's', long)]
    pub case_sensitive: bool,

    /// Match whole words only
    #[arg(short, long)]
    pub word_regexp: bool,

    /// Search only files of one of ripgrep's types, such as go, py or ts
    #[arg(short = 't', long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,

    /// Leave out files of a type
    #[arg(short = 'T', long, value_name = "TYPE", value_delimiter = ',')]
    pub type_not: Vec<String>,

    /// Accepted out of habit: results always have line numbers
    #[arg(short = 'n', long)]
    pub line_number: bool,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub context: ContextLines,
    #[command(flatten)]
    pub tallies: Tallies,
    #[command(flatten)]
    pub output: Output,
}

/// Find the code that a plain-language query is about
///
/// Ranks files by their words, their names and the meaning of their text, and points at the best definition in each.
/// The first 20 are shown. A query may be a name, a question, an error message, a stack trace or a whole task, and
/// nothing in it is syntax. Near-identical copies share one record, whose `copies` lists them. Without the model that
/// cx-index downloads, it ranks by words and names alone.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-sem",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  Find a mechanism by what it does:
    cx-sem 'retry failed work with exponential backoff'
  Read it, with the code that uses it:
    cx-sem 'DRA allocation' | cx-refs | cx-pack --tokens 30000
  Rank the files that use a type by a topic:
    cx-refs Pod | cx-sem eviction -
  See whether a helper like this one exists already:
    cx-sem --like src/util/retry.go:42
  See why a file ranks where it does:
    cx-sem 'leader election' --explain -p"
)]
pub struct SemArgs {
    /// Words, a name, an error message or a whole task; - to read it from stdin
    #[arg(required_unless_present = "like")]
    pub query: Option<OsString>,

    /// Search only these files and folders; - for the files of piped records
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    /// Find code that resembles the definition at PATH:LINE, or of this name. Every operand is then a path
    #[arg(long, value_name = "TARGET", value_hint = clap::ValueHint::FilePath)]
    pub like: Option<OsString>,

    /// Give up to N definitions of each file; 0 for all that fit well
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub per_file: usize,

    /// Which signals to rank by
    #[arg(long, value_name = "MODE", default_value = "hybrid")]
    pub mode: SearchMode,

    /// Add the parts of each score, as the key `explain`
    #[arg(long)]
    pub explain: bool,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SearchMode {
    /// Words and names; needs no model
    Keyword,
    /// Vectors
    Semantic,
    /// Both
    Hybrid,
}
