use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use super::filters::Filters;
use crate::output::{Masking, Remote};

/// Print code as Markdown, within a budget of tokens
///
/// Whole files are preferred. What does not fit steps down to the enclosing symbols with their imports, then to
/// excerpts, signatures and paths. Earlier input ranks higher. When not everything fits, no file takes more than a
/// third of the budget unless it is pinned or alone. Of several near-identical files one is shown and the others are
/// named. Piped records are grouped by purpose, with the best at the two ends. The pack ends with what was left out, and the command that fetches it.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-pack",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  The code behind a topic, with its callers:
    cx-sem 'DRA allocation' | cx-refs | cx-pack --tokens 30000
  A file, and some lines of another:
    cx-pack src/main.rs src/parser.rs:120-180
  The whole repository, if it fits, into a file:
    cx-pack . --tokens 200000 -o /tmp/pack.md
  The uses of a type, always with its README and never with tests:
    cx-refs Config | cx-pack --pin README.md --exclude '*_test.go'"
)]
pub struct PackArgs {
    /// Files, folders, PATH:LINE or PATH:FROM-TO. With none, or with -, records are read from stdin
    #[arg(value_name = "PATH[:FROM-TO]", value_hint = clap::ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    /// The most tokens to print, headers included, as o200k counts them [default: as in .cx.toml, else 6000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub tokens: Option<u32>,

    /// Use this one view, not the fullest that fits
    #[arg(long, value_name = "VIEW")]
    pub view: Option<ViewName>,

    /// Put this first, whole if it fits, whatever the ranking and the filters say
    #[arg(long, value_name = "PATH[:FROM-TO]", value_hint = clap::ValueHint::AnyPath)]
    pub pin: Vec<OsString>,

    /// Leave out this file or folder, or the files that match a glob
    #[arg(long, value_name = "PATH|GLOB", value_hint = clap::ValueHint::AnyPath)]
    pub exclude: Vec<String>,

    /// Leave out what was shown before and has not changed. FILE is an earlier pack, or a new file in which cx-pack
    /// then keeps track
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub seen: Vec<PathBuf>,

    /// Print the same selection as records: path, start_line, end_line, view, tokens, text
    #[arg(long)]
    pub json: bool,

    /// Write the pack to FILE, and print only its contents with their line offsets
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub masking: Masking,
    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ViewName {
    /// Whole files
    File,
    /// The enclosing definitions, with their imports
    Symbol,
    /// The signature, the enclosing branches and the block of each hit
    Excerpt,
    /// Signatures
    Signature,
    /// Paths
    Path,
}
