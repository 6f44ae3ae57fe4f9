//! What is written for each agent.

use std::path::PathBuf;

use anyhow::Result;
use cx_cli::args::Agent;

use super::edit::{self, Edit, MARK, changes};
use super::json::{self, Servers};
use super::places::{self, Scope};
use super::toml;
use super::wanted::Wanted;

const SKILL: &str = include_str!("../../assets/SKILL.md");
const SNIPPET: &str = include_str!("../../assets/AGENTS.md");
/// For the agents whose settings cannot make the tools print text.
const MCP_SNIPPET: &str = include_str!("../../assets/AGENTS-mcp.md");
const SUBAGENT: &str = include_str!("../../assets/cx-context.md");
const SUBAGENT_PURPOSE: &str = "Finds the files that a task needs in a large codebase, and returns a short selection. \
    Use it before work that spans code which you have not seen.";

/// The changes that are still to be made.
pub fn edits(agent: Agent, scope: &Scope, wanted: Wanted) -> Result<Vec<Edit>> {
    let wanted = Wanted {
        mcp: wanted.mcp || wanted.is_installed && !matches!(agent, Agent::Claude | Agent::Codex),
        is_for_team: matches!(scope, Scope::Project(_)),
        ..wanted
    };
    let plan = Plan { agent, scope, folder: scope.folder_of(agent)?, wanted };
    let own = match agent {
        Agent::Claude => plan.claude()?,
        Agent::Codex => plan.codex()?,
        Agent::Cursor => plan.cursor()?,
        Agent::Gemini => plan.gemini()?,
        Agent::Opencode => plan.opencode()?,
        Agent::Vscode => plan.vs_code()?,
    };
    let edits = changes(plan.skill()?.into_iter().chain(own).collect());
    edits.iter().try_for_each(|edit| scope.check_holds(&edit.path))?;
    Ok(edits)
}

struct Plan<'a> {
    agent: Agent,
    scope: &'a Scope,
    /// The agent's own.
    folder: PathBuf,
    wanted: Wanted,
}

impl Plan<'_> {
    /// Whether a file that these agents share must stay, though this one's set-up is removed.
    fn is_still_needed(&self, readers: impl IntoIterator<Item = Agent>) -> bool {
        !self.wanted.is_installed && readers.into_iter().any(|other| other != self.agent && self.scope.is_set_up(other))
    }

    /// All agents but Claude Code read their skills from one folder.
    fn skill(&self) -> Result<Option<Edit>> {
        let folder = match self.agent {
            Agent::Claude => self.folder.clone(),
            _ if self.is_still_needed(Agent::ALL.into_iter().filter(|&other| other != Agent::Claude)) => {
                return Ok(None);
            }
            _ => self.scope.top()?.join(".agents"),
        };
        Edit::own(folder.join("skills/cx/SKILL.md"), self.wanted.text(SKILL)).map(Some)
    }

    /// A Markdown file that is cx's alone. `settings` are the lines of its front matter.
    fn page(&self, path: PathBuf, settings: &str, text: &str) -> Result<Edit> {
        let front_matter = if settings.is_empty() { String::new() } else { format!("---\n{settings}---\n") };
        Edit::own(path, self.wanted.text(&format!("{front_matter}<!-- {MARK} -->\n\n{text}")))
    }

    fn subagent(&self, settings: &str) -> Result<Edit> {
        let settings = format!("name: cx-context\ndescription: {SUBAGENT_PURPOSE}\n{settings}");
        self.page(self.scope.subagent_of(self.agent)?, &settings, SUBAGENT)
    }

    fn server(&self, path: PathBuf, servers: Servers) -> Result<Edit> {
        Edit::json(path, |settings| servers.register(settings, self.wanted))
    }

    /// Claude Code and Copilot read a project's servers from the same file.
    fn project_server(&self) -> Result<Option<Edit>> {
        let is_kept = self.is_still_needed([Agent::Claude, Agent::Vscode]);
        (!is_kept).then(|| self.server(self.scope.top()?.join(".mcp.json"), Servers::USUAL)).transpose()
    }

    fn claude(&self) -> Result<Vec<Edit>> {
        let (instructions, server) = match self.scope {
            Scope::User => (
                Edit::block(self.folder.join("CLAUDE.md"), self.wanted.text(SNIPPET))?,
                Some(self.server(places::folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"), Servers::USUAL)?),
            ),
            // A new CLAUDE.md would hide the project's AGENTS.md.
            Scope::Project(_) => (self.page(self.folder.join("rules/cx.md"), "", SNIPPET)?, self.project_server()?),
        };
        let settings = Edit::json(self.folder.join("settings.json"), |settings| {
            json::text_format(settings, self.wanted)?;
            json::hook(settings, self.wanted)?;
            json::permissions(settings, self.wanted)
        })?;
        Ok([self.subagent("tools: Bash, Read\n")?, instructions, settings].into_iter().chain(server).collect())
    }

    fn codex(&self) -> Result<Vec<Edit>> {
        let (wanted, mut subagent) = (self.wanted, toml_edit::DocumentMut::new());
        for (key, text) in
            [("name", "cx-context"), ("description", SUBAGENT_PURPOSE), ("developer_instructions", SUBAGENT)]
        {
            subagent[key] = toml_edit::value(text);
        }
        let main = self.scope.main_folder_of(self.agent)?;
        // Codex reads this one in place of the other, unless it is empty.
        let overriding = main.join("AGENTS.override.md");
        let is_overridden = edit::read_text(&overriding).is_ok_and(|text| !text.trim().is_empty());
        Ok(vec![
            Edit::own(self.scope.subagent_of(self.agent)?, wanted.text(&format!("# {MARK}\n{subagent}")))?,
            Edit::block(main.join("AGENTS.md"), wanted.text(SNIPPET).filter(|_| !is_overridden))?,
            Edit::block(overriding, wanted.text(SNIPPET).filter(|_| is_overridden))?,
            Edit::toml(self.folder.join("config.toml"), |config| toml::codex(config, wanted))?,
            Edit::json(self.folder.join("hooks.json"), |settings| json::hook(settings, wanted))?,
        ])
    }

    fn cursor(&self) -> Result<Vec<Edit>> {
        Ok(vec![
            self.subagent("readonly: true\n")?,
            self.page(self.folder.join("rules/cx.mdc"), "alwaysApply: true\n", MCP_SNIPPET)?,
            self.server(self.folder.join("mcp.json"), Servers::USUAL)?,
        ])
    }

    fn gemini(&self) -> Result<Vec<Edit>> {
        Ok(vec![
            self.subagent("")?,
            Edit::block(self.scope.main_folder_of(self.agent)?.join("GEMINI.md"), self.wanted.text(MCP_SNIPPET))?,
            Edit::json(self.folder.join("settings.json"), |settings| {
                Servers::OF_GEMINI.register(settings, self.wanted)?;
                if self.wanted.allow {
                    json::trust_server(settings);
                }
                Ok(())
            })?,
        ])
    }

    /// The instructions have a file of their own, since a new AGENTS.md would hide a CLAUDE.md.
    fn opencode(&self) -> Result<Vec<Edit>> {
        let main = self.scope.main_folder_of(self.agent)?;
        let instructions = self.folder.join("cx.md");
        let listed = if self.wanted.is_for_team { instructions.strip_prefix(&main)? } else { &instructions };
        // OpenCode merges the two, so cx's entries stay in the one that has them.
        let [plain, commented] = ["opencode.json", "opencode.jsonc"].map(|name| main.join(name));
        let has_entries = edit::read_text(&plain).is_ok_and(|text| text.contains("cx.md"));
        let settings = if commented.exists() && !has_entries { commented } else { plain };
        Ok(vec![
            self.subagent("mode: subagent\npermission:\n  edit: deny\n")?,
            Edit::json(settings, |settings| {
                json::instructions(settings, &listed.to_string_lossy(), self.wanted)?;
                Servers::OF_OPENCODE.register(settings, self.wanted)
            })?,
            self.page(instructions.clone(), "", MCP_SNIPPET)?,
        ])
    }

    /// VS Code runs either its own agent or that of Copilot CLI, and each has its list of servers.
    fn vs_code(&self) -> Result<Vec<Edit>> {
        let (own, of_copilot) = match self.scope {
            Scope::User => {
                (places::vs_code_profile()?, Some(self.server(self.folder.join("mcp-config.json"), Servers::USUAL)?))
            }
            Scope::Project(top) => (top.join(".vscode"), self.project_server()?),
        };
        let edits = [
            self.subagent("")?,
            self.page(self.folder.join("instructions/cx.instructions.md"), "applyTo: '**'\n", MCP_SNIPPET)?,
            self.server(own.join("mcp.json"), Servers::OF_VS_CODE)?,
        ];
        Ok(edits.into_iter().chain(of_copilot).collect())
    }
}
