//! Each tool's command line. The examples after the options go into `--help` and into the manual.

mod diff;
mod eval;
mod filters;
mod gather;
mod iface;
mod index;
mod launcher;
mod navigation;
mod pack;
mod related;
mod remote;
mod search;
mod setup;

use clap::{Command, CommandFactory};

pub use diff::*;
pub use eval::*;
pub use gather::*;
pub use iface::IfaceArgs;
pub use index::{ForQuery, IndexArgs};
pub use launcher::{CxArgs, CxCommand, McpArgs};
pub use navigation::{DefArgs, RefsArgs};
pub use pack::{PackArgs, ViewName};
pub use related::*;
pub use remote::{EngineArgs, PublishArgs, ServeArgs, ServeLimits};
pub use search::{GrepArgs, SearchMode, SemArgs};
pub use setup::{Agent, SetupArgs, SetupTarget};

pub fn commands() -> [Command; 15] {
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
        PublishArgs::command(),
        ServeArgs::command(),
        CxArgs::command(),
    ]
}
