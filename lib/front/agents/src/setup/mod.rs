//! `cx setup`: what to write for each agent and shell, and what is then left for the user to do.

mod agents;
mod edit;
mod json;
mod jsonc;
mod places;
mod programs;
mod shell;
mod toml;
mod wanted;

use cx_cli::args::Agent;

pub use agents::edits;
pub use edit::Edit;
pub use json::mcp_entry;
pub use places::{Scope, sign_of};
pub use programs::path_fault;
pub use shell::{shell, shell_hint};
pub use wanted::Wanted;

/// Which agents the user has, and what setting each up would change.
pub fn survey(scope: &Scope) -> String {
    let flag = if matches!(scope, Scope::User) { "" } else { " --project" };
    let mut report = String::new();
    for agent in Agent::ALL {
        let (title, name) = (agent.title(), agent.name());
        let Some(sign) = sign_of(agent) else {
            report += &format!("{title}: not found\n");
            continue;
        };
        report += &format!("{title}: found {}; ", sign.display());
        match edits(agent, scope, Wanted { is_installed: true, ..Wanted::default() }) {
            Ok(edits) if edits.is_empty() => report += "it is set up\n",
            Ok(edits) => {
                report += &format!("`cx setup {name}{flag}` would\n");
                report.extend(edits.iter().map(|edit| format!("  {}", edit.describe(0))));
            }
            Err(fault) => report += &format!("{fault:#}\n"),
        }
    }
    report
}

/// What the user must still do for the set-up to take effect.
pub fn next_step(agent: Agent, scope: &Scope) -> Option<String> {
    let is_unapproved = || {
        edits(agent, scope, Wanted { is_installed: true, allow: true, ..Wanted::default() })
            .is_ok_and(|it| !it.is_empty())
    };
    match (agent, scope) {
        (_, Scope::Project(_)) => Some(format!(
            "commit these files; each user needs cx on the PATH, and must have {} trust the folder",
            agent.title()
        )),
        (Agent::Claude | Agent::Gemini, _) if is_unapproved() => {
            Some(format!("{} may ask before each use of cx; --allow lets it run what only reads", agent.title()))
        }
        (Agent::Codex, _) => codex_hook_fault(),
        _ => None,
    }
}

/// The remedy, if Codex has the hook but passes over it. To trust a hook is the user's decision, so cx never does.
pub fn codex_hook_fault() -> Option<String> {
    let read = |name| edit::read_text(&Scope::User.folder_of(Agent::Codex).ok()?.join(name)).ok();
    let position = json::hook_position(&serde_json::from_str(&read("hooks.json")?).ok()?)?;
    let is_trusted =
        read("config.toml").and_then(|text| text.parse().ok()).is_some_and(|it| toml::trusts_hook(&it, position));
    (!is_trusted)
        .then(|| "Codex runs the hook only once you trust it; start `codex`, and do so under /hooks".to_owned())
}
