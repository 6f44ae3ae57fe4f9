use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};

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
  See what would be written for Claude Code:
    cx setup claude --dry-run
  Set it up, and let it search without asking:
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
    /// Install cx's skill, sub-agent and settings for claude or codex, print an mcp entry, or install shell files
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

#[derive(Args, Clone, Debug)]
pub struct SetupArgs {
    pub target: SetupTarget,

    /// Also add code to each of your messages, by `cx hook`
    #[arg(long)]
    pub hook: bool,

    /// Also register cx-mcp
    #[arg(long)]
    pub mcp: bool,

    /// For claude: also let it run the tools that read without asking, confined to the workspace
    #[arg(long)]
    pub allow: bool,

    /// Take out all that cx setup has put in
    #[arg(long, conflicts_with_all = ["hook", "mcp", "allow"])]
    pub remove: bool,

    /// Only show what would be written
    #[arg(long)]
    pub dry_run: bool,
}

impl SetupArgs {
    pub fn check(&self) -> Result<()> {
        use SetupTarget::*;
        ensure!(!self.allow || self.target == Claude, "--allow is for claude alone; leave it out");
        ensure!(
            !(self.hook || self.mcp) || matches!(self.target, Claude | Codex),
            "--hook and --mcp are for claude and codex; leave them out"
        );
        ensure!(
            !self.remove || self.target != Mcp,
            "`cx setup mcp` only prints; delete the entry in the client's settings"
        );
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum SetupTarget {
    /// Claude Code
    Claude,
    /// OpenAI Codex
    Codex,
    /// Print the entry for any other client
    Mcp,
    /// Manuals, completions and the Nushell module
    Shell,
}

/// Serve cx's answers over the Model Context Protocol, on stdin and stdout
///
/// Its tools are keyword_search, semantic_search, definition, references, interfaces, related, gather and read. They
/// only read, and only inside the workspace. `cx setup mcp` prints the entry for a client.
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
  Print the entry for a client's settings:
    cx setup mcp"
)]
pub struct McpArgs {
    /// A folder in the workspace [default: the current one]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    pub folder: Option<PathBuf>,
}
