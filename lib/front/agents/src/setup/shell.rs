//! The manuals and completions, for a user whose installation came without them.

use std::path::PathBuf;

use anyhow::Result;

use super::edit::{Edit, changes};
use super::places::folder;
use super::wanted::Wanted;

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
