//! `cx setup`: what to write for each agent and shell.

mod edit;
mod settings;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use edit::Edit;
pub use settings::mcp_entry;

const SKILL: &str = include_str!("../../assets/SKILL.md");
const SNIPPET: &str = include_str!("../../assets/AGENTS.md");
const SUBAGENT: &str = include_str!("../../assets/cx-context.md");
const SUBAGENT_PURPOSE: &str = "Finds the files that a task needs in a large codebase, and returns a short selection. \
    Use it before work that spans code which you have not seen.";

/// What is to be there afterwards. Without `is_installed`, nothing is.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub is_installed: bool,
    /// Each is added if asked for, and otherwise left as it is.
    pub hook: bool,
    pub mcp: bool,
}

impl Wanted {
    fn text(self, text: &str) -> Option<&str> {
        self.is_installed.then_some(text)
    }
}

/// The folder that `variable` names, or else `default` in the user's home.
fn folder(variable: &str, default: &str) -> Result<PathBuf> {
    let named = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    named(variable).or_else(|| Some(named("HOME")?.join(default))).context("there is no home folder; set HOME")
}

pub fn claude_folder() -> Result<PathBuf> {
    folder("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn codex_folder() -> Result<PathBuf> {
    folder("CODEX_HOME", ".codex")
}

fn changes(edits: Vec<Edit>) -> Vec<Edit> {
    edits.into_iter().filter(|edit| edit.old != edit.new).collect()
}

pub fn claude(wanted: Wanted) -> Result<Vec<Edit>> {
    let home = claude_folder()?;
    let mark = edit::MARK;
    let subagent = format!(
        "---\nname: cx-context\ndescription: {SUBAGENT_PURPOSE}\ntools: Bash, Read\n---\n<!-- {mark} -->\n\n{SUBAGENT}"
    );
    let mut edits = vec![
        Edit::own(home.join("skills/cx/SKILL.md"), wanted.text(SKILL))?,
        Edit::own(home.join("agents/cx-context.md"), wanted.text(&subagent))?,
        Edit::block(home.join("CLAUDE.md"), wanted.text(SNIPPET))?,
        Edit::json(home.join("settings.json"), |json| {
            settings::text_format(json, wanted).and(settings::hook(json, wanted))
        })?,
    ];
    if wanted.mcp || !wanted.is_installed {
        edits.push(Edit::json(folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"), |json| {
            settings::server(json, wanted)
        })?);
    }
    Ok(changes(edits))
}

pub fn codex(wanted: Wanted) -> Result<Vec<Edit>> {
    let (home, mut subagent) = (codex_folder()?, toml_edit::DocumentMut::new());
    for (key, text) in [("name", "cx-context"), ("description", SUBAGENT_PURPOSE), ("developer_instructions", SUBAGENT)]
    {
        subagent[key] = toml_edit::value(text);
    }
    Ok(changes(vec![
        Edit::own(folder("HOME", "")?.join(".agents/skills/cx/SKILL.md"), wanted.text(SKILL))?,
        Edit::own(home.join("agents/cx-context.toml"), wanted.text(&format!("# {}\n{subagent}", edit::MARK)))?,
        Edit::block(home.join("AGENTS.md"), wanted.text(SNIPPET))?,
        Edit::toml(home.join("config.toml"), |toml| settings::codex(toml, wanted))?,
        Edit::json(home.join("hooks.json"), |json| settings::hook(json, wanted))?,
    ]))
}

/// Each file is named after a cx tool, and so is cx's.
pub fn shell(wanted: Wanted) -> Result<Vec<Edit>> {
    let share = folder("XDG_DATA_HOME", ".local/share")?;
    let edit = |file: cx_cli::manuals::File| {
        Edit::of(share.join(file.installed), |_| Ok(wanted.text(&file.text).unwrap_or_default().to_owned()))
    };
    cx_cli::manuals::files()?.into_iter().map(edit).collect::<Result<_>>().map(changes)
}
