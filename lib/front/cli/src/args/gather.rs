use std::ffi::OsString;

use clap::{Parser, ValueEnum};

use super::filters::Filters;
use crate::output::{Output, Remote};

/// Find everything that a task needs, ready for cx-pack
///
/// Give it the whole task. It resolves the symbols, paths, folders, messages and frames that the task names, and says
/// which do not exist. A learned model ranks the files, and the functions in them. A refactoring also gets every use, a
/// fix the callers and tests, a feature the pattern to follow, and a review the work tree's change with what it broke.
///
/// Text output has a line for each file, and --limit counts files. Each record's `purpose` says what it is there for. A
/// codebase that fits the budget is given whole.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-gather",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  The one call before starting work:
    cx-gather 'rename Store.Reserve to Hold' | cx-pack --tokens 30000
  The code behind a failure:
    cx-gather --task fix 'KeyError: total at shop/cart.py:41' | cx-pack --tokens 12000
  Let a model search further, and choose:
    cx-gather 'add rate limits to uploads' --ask 'llm -m MODEL' | cx-pack --tokens 30000"
)]
pub struct GatherArgs {
    /// What is to be done, in any words; - to read it from stdin
    #[arg(value_name = "TASK")]
    pub text: OsString,

    /// What sort of task it is [default: guessed, and said on stderr]
    #[arg(long, value_name = "KIND")]
    pub task: Option<TaskName>,

    /// The budget of the pack that follows. A larger one reaches for less likely files [default: as in .cx.toml, else 30000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub tokens: Option<u32>,

    /// Let this shell command, a model's client, search further and choose. It gets the task and code on stdin
    #[arg(long, value_name = "COMMAND", value_hint = clap::ValueHint::CommandString)]
    pub ask: Option<String>,

    /// How often --ask runs its command at most
    #[arg(long, value_name = "N", default_value_t = 4, requires = "ask", value_parser = clap::value_parser!(u32).range(1..=20))]
    pub ask_rounds: u32,

    /// How long each run may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, requires = "ask", value_parser = clap::value_parser!(u32).range(1..))]
    pub ask_timeout: u32,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum TaskName {
    /// The best matches, with their entry points and interfaces
    Understand,
    /// The likely places, with the callers above and the tests
    Fix,
    /// Every use of the names in the task
    Refactor,
    /// The likely places, and an example to follow
    Feature,
    /// The work tree's change, with its users and tests
    Review,
}
