use std::ffi::OsString;

use clap::Parser;

use super::filters::Filters;
use crate::output::Output;

/// List the files to read or change along with these
///
/// There is one record a file, best first, and 20 unless --limit says otherwise. `relation` is what the file is to
/// the given one, `why` has the evidence, and `score` is roughly the chance that the two change together.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-related",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  What else a change here is likely to need:
    cx-related -p store/store.go
  The tests that exercise it:
    cx-related store/store.go --relation test --format paths
  The code to copy for a new plugin, and where to register it:
    cx-related --pattern plugins/audit --relation example,missing | cx-pack
  The surroundings of a search's best hits, as code:
    cx-sem 'reserve stock' --limit 3 | cx-related | cx-pack"
)]
pub struct RelatedArgs {
    /// Files or folders. With none, or with -, the files of piped records
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    /// Show the house pattern of this file or folder, which need not exist yet: the best example to copy, the parts
    /// that it lacks and has, and its siblings. --relation then takes example, missing, part and sibling
    #[arg(long, value_name = "PATH", conflicts_with = "paths", value_hint = clap::ValueHint::AnyPath)]
    pub pattern: Option<OsString>,

    #[command(flatten)]
    pub filters: Filters,

    /// Only files with one of these relations: header, source, generated, origin, test, tested, wrapper, interface,
    /// implementation, guide, importer, import, mention, cochange, similar, namesake, neighbor
    #[arg(long, value_name = "RELATION")]
    pub relation: Vec<String>,

    #[command(flatten)]
    pub output: Output,
}
