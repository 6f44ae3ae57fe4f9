//! Each tool's command line. The examples after the options go into `--help` and into the manual.

mod diff;
mod eval;
mod gather;
mod iface;
mod index;
mod launcher;
mod navigation;
mod pack;
mod related;
mod search;

use clap::{Args, Command, CommandFactory};

pub use diff::*;
pub use eval::*;
pub use gather::*;
pub use iface::IfaceArgs;
pub use index::{ForQuery, IndexArgs};
pub use launcher::{CxArgs, CxCommand, McpArgs, SetupArgs, SetupTarget};
pub use navigation::{DefArgs, RefsArgs};
pub use pack::{PackArgs, ViewName};
pub use related::*;
pub use search::{GrepArgs, SearchMode, SemArgs};

pub fn commands() -> [Command; 13] {
    [
        IndexArgs::command(),
        GrepArgs::command(),
        SemArgs::command(),
        DefArgs::command(),
        RefsArgs::command(),
        IfaceArgs::command(),
        PackArgs::command(),
        RelatedArgs::command(),
        DiffArgs::command(),
        GatherArgs::command(),
        EvalArgs::command(),
        McpArgs::command(),
        CxArgs::command(),
    ]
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

impl ContextLines {
    pub fn before(&self) -> u32 {
        self.before_context.or(self.context).unwrap_or(0)
    }

    pub fn after(&self) -> u32 {
        self.after_context.or(self.context).unwrap_or(0)
    }
}
