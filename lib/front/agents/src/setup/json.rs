//! cx's few entries among an agent's JSON settings. A value that the user has chosen is kept.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::programs;
use super::wanted::Wanted;

type Object = Map<String, Value>;

const EVENT: &str = "UserPromptSubmit";
/// While confined, these only read the workspace.
const READERS: [&str; 9] =
    ["cx-grep", "cx-sem", "cx-def", "cx-refs", "cx-iface", "cx-related", "cx-diff", "cx-gather", "cx-pack"];

pub fn mcp_entry() -> Value {
    json!({"mcpServers": {"cx": {"command": programs::location("cx-mcp"), "args": []}}})
}

/// Changes the object or list at `key`, which is made if need be, and dropped if the change empties it.
fn within<T>(parent: &mut Object, key: &str, change: impl FnOnce(&mut T) -> Result<()>) -> Result<()>
where
    T: Clone + Default + PartialEq + Into<Value> + serde::de::DeserializeOwned,
{
    let before = parent.get(key).map_or_else(|| Ok(T::default()), T::deserialize);
    let before = before.with_context(|| format!("mend its \"{key}\""))?;
    let mut after = before.clone();
    change(&mut after)?;
    if after != before && after == T::default() {
        parent.shift_remove(key);
    } else if after != before {
        parent.insert(key.to_owned(), after.into());
    }
    Ok(())
}

fn variable(settings: &mut Object, name: &str, value: &str, is_wanted: bool) -> Result<()> {
    within(settings, "env", |variables: &mut Object| {
        if is_wanted {
            variables.entry(name).or_insert(value.into());
        } else {
            variables.retain(|own, held| own != name || held != value);
        }
        Ok(())
    })
}

pub fn text_format(settings: &mut Object, wanted: Wanted) -> Result<()> {
    variable(settings, "CX_FORMAT", "text", wanted.is_installed)
}

/// Lets Claude Code run the reading tools unasked, and confines them.
pub fn permissions(settings: &mut Object, wanted: Wanted) -> Result<()> {
    if wanted.is_installed && !wanted.allow {
        return Ok(());
    }
    let own = Vec::from_iter(READERS.iter().map(|tool| json!(format!("Bash({tool} *)"))).chain([json!("mcp__cx")]));
    let mut was_allowed = false;
    within(settings, "permissions", |permissions| {
        within(permissions, "allow", |rules: &mut Vec<Value>| {
            let missing = Vec::from_iter(own.iter().filter(|rule| !rules.contains(rule)).cloned());
            was_allowed = missing.len() < own.len();
            if wanted.allow {
                rules.extend(missing);
            } else {
                rules.retain(|rule| !own.contains(rule));
            }
            Ok(())
        })
    })?;
    if wanted.allow || was_allowed { variable(settings, cx_workspace::CONFINED, "1", wanted.allow) } else { Ok(()) }
}

fn is_own_hook(hook: &Value) -> bool {
    hook["command"].as_str().and_then(programs::split_hook).is_some()
}

/// The number of the group that holds cx's hook, and its number there.
pub fn hook_position(settings: &Value) -> Option<(usize, usize)> {
    let mut groups = settings["hooks"][EVENT].as_array()?.iter().enumerate();
    groups.find_map(|(nth, group)| Some((nth, group["hooks"].as_array()?.iter().position(is_own_hook)?)))
}

pub fn hook(settings: &mut Object, wanted: Wanted) -> Result<()> {
    let change = |groups: &mut Vec<Value>| {
        let mut is_there = false;
        groups.retain_mut(|group| {
            let hooks = group.get_mut("hooks").and_then(Value::as_array_mut);
            let Some(hooks) = hooks.filter(|hooks| hooks.iter().any(is_own_hook)) else { return true };
            is_there = true;
            hooks.retain(|hook| wanted.is_installed || !is_own_hook(hook));
            for hook in hooks.iter_mut() {
                let parts = hook["command"].as_str().and_then(programs::split_hook);
                if let Some((_, flags)) = parts.filter(|(program, _)| programs::is_gone(program)) {
                    hook["command"] = programs::hook_command(flags).into();
                }
            }
            !hooks.is_empty()
        });
        if wanted.hook && !is_there {
            groups.push(json!({"hooks": [{"type": "command", "command": programs::hook_command(""), "timeout": 10}]}));
        }
        Ok(())
    };
    within(settings, "hooks", |events| within(events, EVENT, change))
}

pub fn server(settings: &mut Object, wanted: Wanted) -> Result<()> {
    within(settings, "mcpServers", |servers: &mut Object| {
        let command = programs::location("cx-mcp");
        let held = servers.get("cx").and_then(|entry| entry["command"].as_str());
        match held.filter(|held| programs::is_tool(held, "cx-mcp")) {
            Some(_) if !wanted.is_installed => {
                servers.shift_remove("cx");
            }
            Some(held) if programs::is_gone(held) => servers["cx"]["command"] = command.into(),
            None if wanted.mcp => {
                servers.entry("cx").or_insert(json!({"type": "stdio", "command": command, "args": []}));
            }
            _ => {}
        }
        Ok(())
    })
}
