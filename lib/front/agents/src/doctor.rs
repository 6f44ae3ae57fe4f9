//! `cx doctor`: looks at everything that cx needs, and changes nothing.

use std::path::Path;

use anyhow::{Result, bail};
use cx_cli::args::Agent;
use cx_embed::{DEFAULT_MODEL, Model, Runtime};
use cx_git::{Git, repository_around};
use cx_record::path::to_text;
use cx_record::{count_of, printable, shell_word};
use cx_workspace::{Denied, ModelChoice, Workspace};
use serde_json::Value;

use crate::setup::{self, Scope, Wanted};

/// What was checked, and what was found: an error is a fault, with its remedy.
pub fn checks() -> Vec<(&'static str, Result<String>)> {
    let workspace = Workspace::find();
    let choice = workspace.as_ref().map_or(Ok(ModelChoice::default()), ModelChoice::read);
    let ModelChoice { model, deep, .. } = choice.as_ref().ok().cloned().unwrap_or_default();
    let index = workspace.as_ref().map_err(|error| anyhow::anyhow!("{error:#}")).and_then(index);
    let mut checks = vec![
        ("tools", tools().and_then(|it| unless(setup::path_fault(), it))),
        ("index", index),
        ("history", workspace.as_ref().map_or_else(|_| Ok("no workspace to look at".to_owned()), history)),
        ("model", choice.and_then(|_| table(model.as_deref().unwrap_or(DEFAULT_MODEL.name)))),
        ("ONNX Runtime", runtime(workspace.as_ref().ok(), deep.is_some())),
    ];
    checks.extend(Agent::ALL.map(|each| (each.title(), agent(each, workspace.as_ref().ok()))));
    checks
}

fn unless(fault: Option<String>, finding: String) -> Result<String> {
    fault.map_or(Ok(finding), |fault| bail!(fault))
}

fn tools() -> Result<String> {
    for name in cx_cli::args::commands().iter().map(|command| command.get_name()) {
        let version = cx_store::tool(name).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
        if !version.trim_ascii().ends_with(env!("CARGO_PKG_VERSION").as_bytes()) {
            bail!("{name} is missing or of another release; install all of cx into one folder");
        }
    }
    Ok(format!("all of {}", env!("CARGO_PKG_VERSION")))
}

/// What git has for each root. A root that git cannot be asked about is a fault, as answers then differ.
fn history(workspace: &Workspace) -> Result<String> {
    let mut findings = Vec::new();
    for root in &workspace.roots {
        let name = if workspace.roots.len() > 1 { format!("{}: ", root.name) } else { String::new() };
        findings.push(format!("{name}{}", history_at(&root.folder)?));
    }
    Ok(findings.join("; "))
}

fn history_at(folder: &Path) -> Result<String> {
    const LOSS: &str = "so there is no history or diff, and tracked files that .gitignore matches are not indexed";
    let Some(top) = repository_around(folder) else {
        return Ok("none, as this is no git repository; `git init` and a commit start one".to_owned());
    };
    let ask = |words: &[&str]| Git::at(folder).command().args(words).output();
    let shallow = match ask(&["rev-parse", "--is-shallow-repository"]) {
        Ok(answer) => answer,
        Err(error) => bail!("git cannot be run ({error}), {LOSS}; install git, and put it on the PATH"),
    };
    let (complaint, shown) = (String::from_utf8_lossy(&shallow.stderr), shell_word(&to_text(top)));
    if complaint.contains("safe.directory") {
        bail!(
            "git refuses {shown}, which another user owns, {LOSS}; \
             if you trust it, run `git config --global --add safe.directory {shown}`"
        );
    } else if complaint.contains("not a git repository") {
        return Ok(format!(
            "none, as git finds no repository behind the .git in {shown}; `git status` there tells more"
        ));
    } else if !shallow.status.success() {
        bail!("git fails in {shown} ({}), {LOSS}; mend that until `git log` works", printable(complaint.trim()));
    }
    let counted = ask(&["rev-list", "--count", "--max-count=1000", "HEAD", "--"])?;
    let Ok(count) = String::from_utf8_lossy(&counted.stdout).trim().parse::<usize>() else {
        return Ok("none, as this branch has no commit yet; the first one starts it".to_owned());
    };
    let commits = format!("{}{}", count_of(count, "commit"), if count == 1000 { " or more" } else { "" });
    Ok(match shallow.stdout.trim_ascii() {
        b"true" => format!("only {commits}, as this is a shallow clone; `git fetch --unshallow` gets the rest"),
        _ => commits,
    })
}

fn index(workspace: &Workspace) -> Result<String> {
    workspace.check_roots()?;
    let output = cx_store::tool("cx-index").args(["--status", "--format", "json"]).output()?;
    let status: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    match status["state"].as_str() {
        Some("fresh") if status["files"] == 0 => bail!("it has no files; `cx-index --skipped -p` tells why"),
        Some("fresh") => Ok(format!("{} files, current", status["files"])),
        Some("stale") => Ok("behind the files; the next query updates it".to_owned()),
        Some(state) => bail!("it is {state}; run `cx-index`"),
        None => bail!("{}", String::from_utf8_lossy(&output.stderr).trim()),
    }
}

fn table(name: &str) -> Result<String> {
    match (Model { name }).table() {
        Some(_) => Ok(name.to_owned()),
        None => bail!("{name} is not installed, so search goes by words alone; run `cx-index` with a network"),
    }
}

fn runtime(workspace: Option<&Workspace>, is_needed: bool) -> Result<String> {
    match workspace.map(Runtime::load) {
        Some(Ok(_)) => Ok("found".to_owned()),
        Some(Err(error)) if is_needed => Err(error),
        _ => Ok("not found; only `cx-index --deep` needs it".to_owned()),
    }
}

fn agent(agent: Agent, workspace: Option<&Workspace>) -> Result<String> {
    if agent == Agent::Claude {
        // Rules that cannot be read stop every confined tool, and the hook does not say why.
        workspace.map(Denied::read).transpose()?;
    }
    if setup::sign_of(agent).is_none() {
        return Ok("not in use".to_owned());
    }
    let name = agent.name();
    let pending = |is_installed| {
        setup::edits(agent, &Scope::User, Wanted { is_installed, ..Wanted::default() }).map(|edits| !edits.is_empty())
    };
    match (pending(true)?, pending(false)?) {
        (false, _) => unless(setup::codex_hook_fault().filter(|_| agent == Agent::Codex), "set up".to_owned()),
        (true, false) => Ok(format!("not set up; `cx setup {name}` does that")),
        (true, true) => bail!("its set-up is incomplete, or from another release or folder; run `cx setup {name}`"),
    }
}
