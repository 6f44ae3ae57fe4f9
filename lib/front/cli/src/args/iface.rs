use std::ffi::OsString;

use clap::Parser;

use super::filters::Filters;
use crate::output::{Output, Remote};

const DEFAULT_MAP_TOKENS: usize = 6000;

/// List the imports and signatures of files or folders, without bodies
///
/// There is one record for each import and each definition, in the order of the text. Its `text` is the whole
/// signature on one line.
///
/// With --tokens it prints a map of that size: every file's interface if they fit, else an outline of the folders with
/// their purposes, key types and dependencies, and then the most depended-on files.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-iface",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  The map to start from:
    cx-iface -p . --tokens 6000
  The same, with more about one subject:
    cx-iface -p . --focus 'pod eviction' --focus pkg/scheduler
  What a package offers:
    cx-iface -p pkg/scheduler --area source
  The types of the whole repository:
    cx-iface . --kind struct,class,interface
  The HTTP routes of an application:
    cx-iface -p . --kind route
  The interfaces of the files that a search finds:
    cx-sem 'leader election' --limit 3 | cx-iface"
)]
pub struct IfaceArgs {
    /// Files or folders. With none, or with -, the files of piped records
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    /// Print a map of at most N tokens, as o200k counts them in the chosen format [default with --focus: 6000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tokens: Option<u32>,

    /// Give more of the map to this file or folder, or else to what these words find; may be repeated
    #[arg(long, value_name = "PATH|QUERY", value_hint = clap::ValueHint::AnyPath)]
    pub focus: Vec<String>,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub output: Output,
}

impl IfaceArgs {
    /// The budget, if a map is asked for.
    pub fn map_tokens(&self) -> Option<usize> {
        self.tokens.map(|tokens| tokens as usize).or((!self.focus.is_empty()).then_some(DEFAULT_MAP_TOKENS))
    }
}
