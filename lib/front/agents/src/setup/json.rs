//! cx's few entries among an agent's JSON settings. A value that the user has chosen is kept.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::jsonc::Object;
use super::programs;
use super::wanted::Wanted;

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
                    hook["command"] = programs::hook_command(&wanted.program("cx"), flags).into();
                }
            }
            !hooks.is_empty()
        });
        if wanted.hook && !is_there {
            let command = programs::hook_command(&wanted.program("cx"), "");
            groups.push(json!({"hooks": [{"type": "command", "command": command, "timeout": 10}]}));
        }
        Ok(())
    };
    within(settings, "hooks", |events| within(events, EVENT, change))
}

/// How an agent lists its MCP servers.
#[derive(Clone, Copy)]
pub struct Servers {
    key: &'static str,
    /// A new entry, for a program.
    entry: fn(String) -> Value,
    /// Where an entry names its program, as a JSON pointer.
    program: &'static str,
}

impl Servers {
    pub const USUAL: Self = Self {
        key: "mcpServers",
        entry: |program| json!({"type": "stdio", "command": program, "args": []}),
        program: "/command",
    };
    pub const OF_GEMINI: Self = Self { entry: |program| json!({"command": program, "args": []}), ..Self::USUAL };
    pub const OF_VS_CODE: Self = Self { key: "servers", ..Self::USUAL };
    pub const OF_OPENCODE: Self =
        Self { key: "mcp", entry: |program| json!({"type": "local", "command": [program]}), program: "/command/0" };

    pub fn register(self, settings: &mut Object, wanted: Wanted) -> Result<()> {
        within(settings, self.key, |servers: &mut Object| {
            let is_taken = servers.contains_key("cx");
            let held = servers.get_mut("cx").and_then(|entry| entry.pointer_mut(self.program));
            match held.filter(|held| held.as_str().is_some_and(|held| programs::is_tool(held, "cx-mcp"))) {
                Some(_) if !wanted.is_installed => drop(servers.shift_remove("cx")),
                Some(held) if held.as_str().is_some_and(programs::is_gone) => *held = wanted.program("cx-mcp").into(),
                None if wanted.mcp && !is_taken => {
                    servers.insert("cx".to_owned(), (self.entry)(wanted.program("cx-mcp")));
                }
                _ => {}
            }
            Ok(())
        })
    }
}

/// Lets Gemini CLI call the server's tools unasked.
pub fn trust_server(settings: &mut Object) {
    let entry = settings.get_mut(Servers::OF_GEMINI.key).and_then(|servers| servers.get_mut("cx"));
    if let Some(entry) = entry.filter(|it| it["command"].as_str().is_some_and(|held| programs::is_tool(held, "cx-mcp")))
    {
        entry["trust"] = true.into();
    }
}

/// Lists a file among OpenCode's instructions.
pub fn instructions(settings: &mut Object, file: &str, wanted: Wanted) -> Result<()> {
    within(settings, "instructions", |files: &mut Vec<Value>| {
        if !wanted.is_installed {
            files.retain(|listed| listed != file);
        } else if !files.iter().any(|listed| listed == file) {
            files.push(file.into());
        }
        Ok(())
    })
}
