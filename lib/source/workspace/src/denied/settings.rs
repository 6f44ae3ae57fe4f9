//! Where Claude Code keeps its settings, and the `Read` rules that one such file denies.

use std::io::ErrorKind;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cx_text::Encoding;
use serde_json::Value;

pub const SHARED: &str = ".claude/settings.json";
pub const LOCAL: &str = ".claude/settings.local.json";
const MANAGED: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };
const MAX_BYTES: u64 = 16 << 20;
/// What a rule without a path stands for.
pub const EVERYTHING: &str = "//**";

/// The folder that a variable names, without links if it exists.
pub fn named_folder(variable: &str) -> Option<PathBuf> {
    let folder = std::path::absolute(std::env::var_os(variable)?).ok()?;
    Some(folder.canonicalize().unwrap_or(folder))
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.canonicalize().unwrap_or(home))
}

/// The folder of the user's own `settings.json`.
pub fn user_folder() -> Option<PathBuf> {
    named_folder("CLAUDE_CONFIG_DIR").or_else(|| Some(home()?.join(".claude")))
}

/// The files that an administrator may have put on this machine.
pub fn managed_files() -> Vec<PathBuf> {
    let folder = Path::new(MANAGED);
    let additions = cx_disk::list_folder(&folder.join("managed-settings.d"));
    let mut files = Vec::from_iter(additions.map(|entry| entry.path()));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    files.push(folder.join("managed-settings.json"));
    files
}

/// The path of each rule, in order. A file that is not there has none.
pub fn denied_paths(file: &Path) -> Result<Vec<String>> {
    let paths = read(file).and_then(|text| parse(&text));
    paths.with_context(|| format!("cannot tell which files Claude Code denies; mend {}", file.display()))
}

fn read(file: &Path) -> Result<String> {
    match file.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(String::new()),
        // A sandbox keeps a settings file from being made by putting /dev/null in its place.
        Ok(metadata) if metadata.file_type().is_char_device() => Ok(String::new()),
        _ => Ok(Encoding::UTF_8.decode(&cx_disk::read_regular(&file.canonicalize()?, MAX_BYTES)?).text),
    }
}

fn parse(text: &str) -> Result<Vec<String>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let settings: Value = serde_json::from_str(text)?;
    let permissions = &settings["permissions"];
    let has_objects = settings.is_object() && (permissions.is_object() || permissions.is_null());
    let rules = match &permissions["deny"] {
        Value::Array(rules) => rules,
        Value::Null if has_objects => return Ok(Vec::new()),
        _ => bail!("`permissions.deny` must be a list of strings"),
    };
    let mut paths = Vec::new();
    for rule in rules {
        let rule = rule.as_str().context("`permissions.deny` must be a list of strings")?;
        paths.extend(path_of(rule.trim())?.map(str::to_owned));
    }
    Ok(paths)
}

/// `None` for a rule about another tool.
fn path_of(rule: &str) -> Result<Option<&str>> {
    let Some(rest) = rule.strip_prefix("Read(") else {
        let names_read = rule == "Read" || rule.strip_suffix('*').is_some_and(|start| "Read".starts_with(start));
        return Ok(names_read.then_some(EVERYTHING));
    };
    match rest.strip_suffix(')').map(str::trim) {
        None => bail!("a Read rule lacks its closing bracket"),
        Some(path) if path.contains(char::REPLACEMENT_CHARACTER) => bail!("a Read rule is not UTF-8"),
        Some("") => Ok(None),
        Some("*") => Ok(Some(EVERYTHING)),
        Some(path) => Ok(Some(path)),
    }
}
