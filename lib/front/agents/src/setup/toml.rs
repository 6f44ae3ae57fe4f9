//! cx's few entries in Codex's `config.toml`. A value that the user has chosen is kept.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, TableLike};

use super::programs;
use super::wanted::Wanted;

const FORMAT: [&str; 3] = ["shell_environment_policy", "set", "CX_FORMAT"];
const SERVER: [&str; 3] = ["mcp_servers", "cx", "command"];
/// Codex passes a server few variables. These say where the index, the model, the dependencies and the settings are.
const VARIABLES: &str = "CX_INDEX_DIR CX_ANN XDG_CACHE_HOME XDG_CONFIG_HOME HF_HOME ORT_DYLIB_PATH PYTHONPATH \
    LD_LIBRARY_PATH VIRTUAL_ENV CONDA_PREFIX GOPATH GOMODCACHE CARGO_HOME GRADLE_USER_HOME GIT_CONFIG_GLOBAL CLAUDE_CONFIG_DIR";

pub fn codex(config: &mut DocumentMut, wanted: Wanted) -> Result<()> {
    let table = config.as_table_mut();
    let is_own = |item: &Item| item.as_str().is_some_and(|command| programs::is_tool(command, "cx-mcp"));
    if !wanted.is_installed {
        unset(table, &FORMAT, &|item| item.as_str() == Some("text"));
        unset(table, &SERVER[..2], &|server| server.get("command").is_some_and(is_own));
        return Ok(());
    }
    set(table, &FORMAT, "text")?;
    let held = table.get(SERVER[0]).and_then(|servers| servers.get(SERVER[1])?.get(SERVER[2]));
    if held.is_some_and(|held| is_own(held) && held.as_str().is_some_and(programs::is_gone)) {
        table[SERVER[0]][SERVER[1]][SERVER[2]] = toml_edit::value(wanted.program("cx-mcp"));
    }
    if wanted.mcp {
        set(table, &SERVER, &wanted.program("cx-mcp"))?;
    }
    let server = table
        .get_mut(SERVER[0])
        .and_then(|servers| servers.as_table_like_mut()?.get_mut(SERVER[1])?.as_table_like_mut());
    server.filter(|server| server.get(SERVER[2]).is_some_and(is_own)).map_or(Ok(()), pass_variables)
}

fn pass_variables(server: &mut dyn TableLike) -> Result<()> {
    let list = server.entry("env_vars").or_insert(toml_edit::value(toml_edit::Array::new()));
    let list = list.as_array_mut().context("its env_vars is no list")?;
    for name in VARIABLES.split_whitespace() {
        if list.iter().all(|listed| listed.as_str() != Some(name)) {
            list.push(name);
        }
    }
    Ok(())
}

/// Whether the user has told Codex to trust the hook at this place in `hooks.json`.
pub fn trusts_hook(config: &DocumentMut, (group, nth): (usize, usize)) -> bool {
    let ending = format!("hooks.json:user_prompt_submit:{group}:{nth}");
    let states = config.get("hooks").and_then(|hooks| hooks.get("state")?.as_table_like());
    states
        .is_some_and(|all| all.iter().any(|(key, state)| key.ends_with(&ending) && state.get("trusted_hash").is_some()))
}

fn set(table: &mut dyn TableLike, keys: &[&str], text: &str) -> Result<()> {
    if table.get(keys[0]).is_none() {
        let mut inner = toml_edit::Table::new();
        inner.set_implicit(true);
        table.insert(keys[0], if keys.len() == 1 { toml_edit::value(text) } else { Item::Table(inner) });
    }
    let inner = table.get_mut(keys[0]).and_then(Item::as_table_like_mut);
    if keys.len() == 1 {
        Ok(())
    } else {
        set(inner.with_context(|| format!("its {} is no table", keys[0]))?, &keys[1..], text)
    }
}

/// Also drops the tables that this leaves empty, and tells whether it dropped the first.
fn unset(table: &mut dyn TableLike, keys: &[&str], is_own: &dyn Fn(&Item) -> bool) -> bool {
    let is_gone = match table.get_mut(keys[0]) {
        Some(item) if keys.len() == 1 => is_own(item),
        item => item
            .and_then(Item::as_table_like_mut)
            .is_some_and(|inner| unset(inner, &keys[1..], is_own) && inner.is_empty()),
    };
    is_gone && table.remove(keys[0]).is_some()
}
