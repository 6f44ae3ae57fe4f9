use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::setup::SetupArgs;

/// Print the guide, run a tool, or set cx up for an agent or a shell
///
/// With no command it prints a one-screen guide. `cx grep ...` runs cx-grep, and so on for each tool.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx",
    version,
    disable_help_subcommand = true,
    after_long_help = "\
Examples:
  See which agents are here, and what would be written for them:
    cx setup
  Write a set-up for Cursor that the team can commit:
    cx setup cursor --project
  Set up Claude Code, and let it search without asking:
    cx setup claude --allow
  Set up Codex, and have code added to each message:
    cx setup codex --hook
  Find out why something does not work:
    cx doctor"
)]
pub struct CxArgs {
    #[command(subcommand)]
    pub command: Option<CxCommand>,
}

#[derive(Subcommand, Clone, Debug)]
pub enum CxCommand {
    /// Install cx's skill, sub-agent and settings for an agent, print an mcp entry, or install shell files
    Setup(SetupArgs),
    /// Check the tools, index, model, ONNX Runtime and agents; the exit code is 1 if there is a fault
    Doctor,
    /// Read an agent's UserPromptSubmit event on stdin, and print the code that the message is about, if any
    Hook {
        /// The most tokens of code to add. Claude Code cuts what has over 10,000 characters
        #[arg(long, value_name = "N", default_value_t = 1800)]
        tokens: u32,
        /// After this long it adds nothing
        #[arg(long, value_name = "SECONDS", default_value_t = 3)]
        timeout: u32,
    },
    #[command(external_subcommand)]
    Tool(Vec<OsString>),
}

/// Serve cx's answers over the Model Context Protocol, on stdin and stdout
///
/// Its tools are keyword_search, semantic_search, definition, references, interfaces, related, gather and read. They
/// only read. Each takes a `folder`, which must lie in the served workspace, in a worktree of it, in one of the client's
/// roots, or in an allowed folder. `cx setup mcp` prints the entry for a client.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-mcp",
    version,
    after_long_help = "\
Examples:
  Serve the workspace around the folder that the client starts it in:
    cx-mcp
  Serve another:
    cx-mcp ../server
  Also serve any repository in ~/src that a call names:
    cx-mcp --allow ~/src
  Print the entry for a client's settings:
    cx setup mcp"
)]
pub struct McpArgs {
    /// A folder in the workspace [default: the current one, or else the client's root]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    pub folder: Option<PathBuf>,

    /// Also answer about the repositories in this folder; it can be repeated
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    pub allow: Vec<PathBuf>,
}
