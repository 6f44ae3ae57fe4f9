//! `cx setup`: what to write for each agent and shell.

mod edit;
mod json;
mod programs;
mod toml;
mod wanted;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use edit::Edit;
pub use json::mcp_entry;
pub use programs::path_fault;
pub use wanted::Wanted;

const SKILL: &str = include_str!("../../assets/SKILL.md");
const SNIPPET: &str = include_str!("../../assets/AGENTS.md");
const SUBAGENT: &str = include_str!("../../assets/cx-context.md");
const SUBAGENT_PURPOSE: &str = "Finds the files that a task needs in a large codebase, and returns a short selection. \
    Use it before work that spans code which you have not seen.";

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
    Ok(changes(vec![
        Edit::own(home.join("skills/cx/SKILL.md"), wanted.text(SKILL))?,
        Edit::own(home.join("agents/cx-context.md"), wanted.text(&subagent))?,
        Edit::block(home.join("CLAUDE.md"), wanted.text(SNIPPET))?,
        Edit::json(home.join("settings.json"), |settings| {
            json::text_format(settings, wanted)?;
            json::hook(settings, wanted)?;
            json::permissions(settings, wanted)
        })?,
        Edit::json(folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"), |settings| json::server(settings, wanted))?,
    ]))
}

/// The remedy, if Claude Code will ask before each of cx's commands.
pub fn claude_approval_hint() -> Option<String> {
    let would_change = !claude(Wanted { is_installed: true, allow: true, ..Wanted::default() }).ok()?.is_empty();
    would_change.then(|| "Claude Code may ask before each command; --allow lets it run those that only read".to_owned())
}

pub fn codex(wanted: Wanted) -> Result<Vec<Edit>> {
    let (home, mut subagent) = (codex_folder()?, toml_edit::DocumentMut::new());
    for (key, text) in [("name", "cx-context"), ("description", SUBAGENT_PURPOSE), ("developer_instructions", SUBAGENT)]
    {
        subagent[key] = toml_edit::value(text);
    }
    // Codex reads this one in place of the other, unless it is empty.
    let overriding = home.join("AGENTS.override.md");
    let is_overridden = edit::read_text(&overriding).is_ok_and(|text| !text.trim().is_empty());
    Ok(changes(vec![
        Edit::own(folder("HOME", "")?.join(".agents/skills/cx/SKILL.md"), wanted.text(SKILL))?,
        Edit::own(home.join("agents/cx-context.toml"), wanted.text(&format!("# {}\n{subagent}", edit::MARK)))?,
        Edit::block(home.join("AGENTS.md"), wanted.text(SNIPPET).filter(|_| !is_overridden))?,
        Edit::block(overriding, wanted.text(SNIPPET).filter(|_| is_overridden))?,
        Edit::toml(home.join("config.toml"), |config| toml::codex(config, wanted))?,
        Edit::json(home.join("hooks.json"), |settings| json::hook(settings, wanted))?,
    ]))
}

/// The remedy, if Codex has the hook but passes over it. To trust a hook is the user's decision, so cx never does.
pub fn codex_hook_fault() -> Option<String> {
    let read = |name| edit::read_text(&codex_folder().ok()?.join(name)).ok();
    let position = json::hook_position(&serde_json::from_str(&read("hooks.json")?).ok()?)?;
    let is_trusted =
        read("config.toml").and_then(|text| text.parse().ok()).is_some_and(|it| toml::trusts_hook(&it, position));
    (!is_trusted)
        .then(|| "Codex runs the hook only once you trust it; start `codex`, and do so under /hooks".to_owned())
}

fn share_folder() -> Result<PathBuf> {
    folder("XDG_DATA_HOME", ".local/share")
}

pub fn shell_hint() -> Result<String> {
    let functions = share_folder()?.join("zsh/site-functions");
    Ok(format!("a new bash, fish or Nushell finds these; zsh needs `fpath+={}` before compinit", functions.display()))
}

/// Each file is named after a cx tool, and so is cx's.
pub fn shell(wanted: Wanted) -> Result<Vec<Edit>> {
    let share = share_folder()?;
    let nushell =
        if cfg!(target_os = "macos") { folder("XDG_DATA_HOME", "Library/Application Support")? } else { share.clone() };
    let edit = |file: cx_cli::manuals::File| {
        let data = if file.installed.starts_with("nushell") { &nushell } else { &share };
        Edit::of(data.join(file.installed), |_| Ok(wanted.text(&file.text).unwrap_or_default().to_owned()))
    };
    cx_cli::manuals::files()?.into_iter().map(edit).collect::<Result<_>>().map(changes)
}
