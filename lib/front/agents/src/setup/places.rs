//! Where each agent keeps its files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cx_cli::args::Agent;

use super::edit::{MARK, read_text};
use super::programs;

/// The folder that `variable` names, or else `default` in the user's home.
pub fn folder(variable: &str, default: &str) -> Result<PathBuf> {
    let named = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    named(variable).or_else(|| Some(named("HOME")?.join(default))).context("there is no home folder; set HOME")
}

/// That of VS Code's default profile.
pub fn vs_code_profile() -> Result<PathBuf> {
    let settings = if cfg!(target_os = "macos") {
        folder("HOME", "")?.join("Library/Application Support")
    } else {
        folder("XDG_CONFIG_HOME", ".config")?
    };
    Ok(settings.join("Code/User"))
}

/// What shows that the user has the agent: its program, or else its folder.
pub fn sign_of(agent: Agent) -> Option<PathBuf> {
    let names: &[&str] = match agent {
        Agent::Claude => &["claude"],
        Agent::Codex => &["codex"],
        Agent::Cursor => &["cursor", "cursor-agent"],
        Agent::Gemini => &["gemini"],
        Agent::Opencode => &["opencode"],
        Agent::Vscode => &["code", "copilot"],
    };
    let folders =
        Scope::User.folder_of(agent).into_iter().chain(vs_code_profile().ok().filter(|_| agent == Agent::Vscode));
    names.iter().copied().find_map(programs::first_on_path).or(folders.into_iter().find(|folder| folder.is_dir()))
}

/// Whom a set-up is for.
#[derive(Clone)]
pub enum Scope {
    User,
    /// Everyone who checks out the project with this top folder.
    Project(PathBuf),
}

impl Scope {
    /// The repository around the current folder.
    pub fn project() -> Result<Self> {
        let current =
            Path::new(".").canonicalize().context("the current folder is gone or unreadable; change to another")?;
        let top = cx_git::repository_around(&current).unwrap_or(&current);
        let is_home = folder("HOME", "").is_ok_and(|home| home.canonicalize().is_ok_and(|home| home == top));
        ensure!(!is_home, "the home folder is no project; change to a repository, or leave out --project");
        Ok(Self::Project(top.to_owned()))
    }

    pub(super) fn folder_of(&self, agent: Agent) -> Result<PathBuf> {
        Ok(match (agent, self) {
            (Agent::Claude, Self::User) => folder("CLAUDE_CONFIG_DIR", ".claude")?,
            (Agent::Claude, Self::Project(top)) => top.join(".claude"),
            (Agent::Codex, Self::User) => folder("CODEX_HOME", ".codex")?,
            (Agent::Codex, Self::Project(top)) => top.join(".codex"),
            (Agent::Cursor, _) => self.top()?.join(".cursor"),
            (Agent::Gemini, Self::User) => folder("GEMINI_CLI_HOME", "")?.join(".gemini"),
            (Agent::Gemini, Self::Project(top)) => top.join(".gemini"),
            (Agent::Opencode, Self::User) => folder("XDG_CONFIG_HOME", ".config")?.join("opencode"),
            (Agent::Opencode, Self::Project(top)) => top.join(".opencode"),
            (Agent::Vscode, Self::User) => folder("COPILOT_HOME", ".copilot")?,
            (Agent::Vscode, Self::Project(top)) => top.join(".github"),
        })
    }

    /// The home folder, or that of the project.
    pub(super) fn top(&self) -> Result<PathBuf> {
        match self {
            Self::User => folder("HOME", ""),
            Self::Project(top) => Ok(top.clone()),
        }
    }

    /// Where a file goes that a user has in the agent's folder, and a project at its top.
    pub(super) fn main_folder_of(&self, agent: Agent) -> Result<PathBuf> {
        if matches!(self, Self::User) { self.folder_of(agent) } else { self.top() }
    }

    pub(super) fn subagent_of(&self, agent: Agent) -> Result<PathBuf> {
        let extension = match agent {
            Agent::Codex => "toml",
            Agent::Vscode => "agent.md",
            _ => "md",
        };
        Ok(self.folder_of(agent)?.join(format!("agents/cx-context.{extension}")))
    }

    pub(super) fn is_set_up(&self, agent: Agent) -> bool {
        self.subagent_of(agent).is_ok_and(|file| read_text(&file).is_ok_and(|text| text.contains(MARK)))
    }

    /// A link that came with a clone must not lead a project's set-up to the user's own files.
    pub(super) fn check_holds(&self, file: &Path) -> Result<()> {
        let Self::Project(top) = self else { return Ok(()) };
        let is_inside =
            file.ancestors().find_map(|part| part.canonicalize().ok()).is_some_and(|real| real.starts_with(top));
        ensure!(
            is_inside,
            "a link leads {} out of the project, so nothing was changed; remove that link",
            file.display()
        );
        Ok(())
    }
}
