use anyhow::{Result, ensure};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

#[derive(Args, Clone, Debug)]
pub struct SetupArgs {
    /// What to set up. Without it, cx shows which agents it finds and what it would write for them
    pub target: Option<SetupTarget>,

    /// Write into this repository, for a team to commit, and not into your home folder
    #[arg(long)]
    pub project: bool,

    /// For claude and codex: also add code to each of your messages, by `cx hook`
    #[arg(long, requires = "target")]
    pub hook: bool,

    /// Also register cx-mcp. All agents but claude and codex get it anyway
    #[arg(long, requires = "target")]
    pub mcp: bool,

    /// For claude and gemini: also let it use the tools that read without asking, confined to the workspace
    #[arg(long, requires = "target")]
    pub allow: bool,

    /// Take out all that cx setup has put in
    #[arg(long, requires = "target", conflicts_with_all = ["hook", "mcp", "allow"])]
    pub remove: bool,

    /// Only show what would be written
    #[arg(long)]
    pub dry_run: bool,
}

impl SetupArgs {
    pub fn agent(&self) -> Option<Agent> {
        if let Some(SetupTarget::Agent(agent)) = self.target { Some(agent) } else { None }
    }

    pub fn check(&self) -> Result<()> {
        let is_for = |agents: &[Agent]| self.agent().is_some_and(|agent| agents.contains(&agent));
        ensure!(
            !self.allow || is_for(&[Agent::Claude, Agent::Gemini]),
            "--allow is for claude and gemini; leave it out"
        );
        ensure!(!self.hook || is_for(&[Agent::Claude, Agent::Codex]), "--hook is for claude and codex; leave it out");
        ensure!(
            !(self.mcp || self.project) || self.target.is_none() || is_for(&Agent::ALL),
            "--mcp and --project are for agents; leave them out"
        );
        ensure!(
            !self.remove || self.target != Some(SetupTarget::Mcp),
            "`cx setup mcp` only prints; delete the entry in the client's settings"
        );
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
    Opencode,
    Vscode,
}

impl Agent {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::Cursor, Self::Gemini, Self::Opencode, Self::Vscode];

    /// As it is typed after `cx setup`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn title(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => ("claude", "Claude Code"),
            Self::Codex => ("codex", "Codex"),
            Self::Cursor => ("cursor", "Cursor"),
            Self::Gemini => ("gemini", "Gemini CLI"),
            Self::Opencode => ("opencode", "OpenCode"),
            Self::Vscode => ("vscode", "VS Code with Copilot"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetupTarget {
    Agent(Agent),
    Mcp,
    Shell,
}

impl ValueEnum for SetupTarget {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Agent(Agent::Claude),
            Self::Agent(Agent::Codex),
            Self::Agent(Agent::Cursor),
            Self::Agent(Agent::Gemini),
            Self::Agent(Agent::Opencode),
            Self::Agent(Agent::Vscode),
            Self::Mcp,
            Self::Shell,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Agent(agent) => agent.words(),
            Self::Mcp => ("mcp", "Print the entry for any other client"),
            Self::Shell => ("shell", "Manuals, completions and the Nushell module"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
