//! cx's few entries among an agent's settings. A value that the user has chosen is kept.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, TableLike};

use super::Wanted;

type Object = Map<String, Value>;

const HOOK_COMMAND: &str = "cx hook";

/// By its full path, since a client may be started without the user's `PATH`.
fn server_command() -> String {
    cx_store::tool("cx-mcp").get_program().to_string_lossy().into_owned()
}

pub fn mcp_entry() -> Value {
    json!({"mcpServers": {"cx": {"command": server_command(), "args": []}}})
}

/// Changes the object at `key`, which is made if need be, and dropped if the change empties it.
fn within(parent: &mut Object, key: &str, change: impl FnOnce(&mut Object) -> Result<()>) -> Result<()> {
    let before = parent.get(key).map_or(Some(Map::new()), |value| value.as_object().cloned());
    let before = before.with_context(|| format!("its \"{key}\" is not an object"))?;
    let mut after = before.clone();
    change(&mut after)?;
    if after.is_empty() && after != before {
        parent.shift_remove(key);
    } else if after != before {
        parent.insert(key.to_owned(), after.into());
    }
    Ok(())
}

pub fn text_format(settings: &mut Object, wanted: Wanted) -> Result<()> {
    within(settings, "env", |variables| {
        if wanted.is_installed {
            variables.entry("CX_FORMAT").or_insert("text".into());
        } else {
            variables.retain(|name, value| name != "CX_FORMAT" || value != "text");
        }
        Ok(())
    })
}

pub fn hook(settings: &mut Object, wanted: Wanted) -> Result<()> {
    const EVENT: &str = "UserPromptSubmit";
    let is_own =
        |hook: &Value| hook["command"].as_str().is_some_and(|it| it == HOOK_COMMAND || it.starts_with("cx hook "));
    let has_own = |group: &Value| group["hooks"].as_array().is_some_and(|hooks| hooks.iter().any(is_own));
    within(settings, "hooks", |events| {
        let mut groups =
            events.get(EVENT).map_or(Some(Vec::new()), |it| it.as_array().cloned()).context("its hooks are no list")?;
        match (wanted.is_installed, groups.iter().any(has_own)) {
            (true, false) if wanted.hook => {
                groups.push(json!({"hooks": [{"type": "command", "command": HOOK_COMMAND, "timeout": 10}]}))
            }
            (false, true) => groups.retain_mut(|group| {
                let hooks = has_own(group).then(|| group["hooks"].as_array_mut()).flatten();
                hooks.is_none_or(|hooks| {
                    hooks.retain(|hook| !is_own(hook));
                    !hooks.is_empty()
                })
            }),
            _ => return Ok(()),
        }
        if groups.is_empty() {
            events.shift_remove(EVENT)
        } else {
            events.insert(EVENT.to_owned(), groups.into())
        };
        Ok(())
    })
}

pub fn server(settings: &mut Object, wanted: Wanted) -> Result<()> {
    within(settings, "mcpServers", |servers| {
        if wanted.is_installed {
            servers.entry("cx").or_insert(json!({"type": "stdio", "command": server_command(), "args": []}));
        } else {
            servers.retain(|name, entry| {
                name != "cx" || !entry["command"].as_str().is_some_and(|it| it.ends_with("cx-mcp"))
            });
        }
        Ok(())
    })
}

pub fn codex(config: &mut DocumentMut, wanted: Wanted) -> Result<()> {
    let (format, command) = (["shell_environment_policy", "set", "CX_FORMAT"], ["mcp_servers", "cx", "command"]);
    if !wanted.is_installed {
        unset(config.as_table_mut(), &format, &|item| item.as_str() == Some("text"));
        let is_own = |item: &Item| item.get("command").and_then(Item::as_str).is_some_and(|it| it.ends_with("cx-mcp"));
        unset(config.as_table_mut(), &command[..2], &is_own);
        return Ok(());
    }
    set(config.as_table_mut(), &format, "text")?;
    if wanted.mcp { set(config.as_table_mut(), &command, &server_command()) } else { Ok(()) }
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

/// Also drops the tables that this leaves empty.
fn unset(table: &mut dyn TableLike, keys: &[&str], is_own: &dyn Fn(&Item) -> bool) -> bool {
    let is_gone = match table.get_mut(keys[0]) {
        Some(item) if keys.len() == 1 => is_own(item),
        item => item
            .and_then(Item::as_table_like_mut)
            .is_some_and(|inner| unset(inner, &keys[1..], is_own) && inner.is_empty()),
    };
    is_gone && table.remove(keys[0]).is_some()
}
