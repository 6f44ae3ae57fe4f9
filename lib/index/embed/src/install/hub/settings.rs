//! The variables that the hub's own clients obey.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::variable;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_SILENCE: Duration = Duration::from_secs(30);

fn text(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().trim().to_owned())
}

fn is_on(name: &str) -> bool {
    text(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

/// The variable that forbids downloads, if one does.
pub fn offline_by() -> Option<&'static str> {
    let own = text("CX_OFFLINE").is_some_and(|value| value != "0").then_some("CX_OFFLINE");
    own.or(is_on("HF_HUB_OFFLINE").then_some("HF_HUB_OFFLINE"))
}

pub fn endpoint() -> String {
    text("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned()
}

/// How long a transfer may bring nothing. One that moves has no limit.
pub fn silence() -> Duration {
    let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
    seconds.filter(|&seconds| seconds > 0).map_or(DEFAULT_SILENCE, |seconds| Duration::from_secs(seconds.into()))
}

fn home() -> Option<PathBuf> {
    variable("HF_HOME").map(PathBuf::from).or_else(|| Some(cx_workspace::cache_folder()?.with_file_name("huggingface")))
}

/// Where other programs keep what they have downloaded.
pub fn cache() -> Option<PathBuf> {
    variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")))
}

/// The one in `HF_TOKEN`, or else the one that `hf auth login` has stored.
pub fn token() -> Option<String> {
    let stored = || {
        let file = variable("HF_TOKEN_PATH").map(PathBuf::from).or_else(|| Some(home()?.join("token")))?;
        Some(std::fs::read_to_string(file).ok()?.trim().to_owned())
    };
    text("HF_TOKEN").or_else(stored).filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}
