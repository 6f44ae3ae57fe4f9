use std::ffi::OsString;

use clap::Parser;

use crate::{Filters, Output};

/// List the imports and signatures of files or folders, without bodies
///
/// There is one record for each import and each definition, in the order of the text. Its `text` is the whole
/// signature on one line.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-iface",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  What a package offers:
    cx-iface -p pkg/scheduler --area source
  The types of the whole repository:
    cx-iface . --kind struct,class,interface
  The interfaces of the files that a search finds:
    cx-sem 'leader election' --limit 3 | cx-iface"
)]
pub struct IfaceArgs {
    /// Files or folders. With none, or with -, the files of piped records
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub output: Output,
}
