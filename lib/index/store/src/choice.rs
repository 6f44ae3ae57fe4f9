//! `models.json`: the models that the user chose. Like the list of roots, it outlives every rebuild.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::commit::write_atomically;
use crate::{Home, Workspace};

const VERSION: u32 = 1;

/// Each model is a name on the hub, or the absolute path of a folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelChoice {
    /// The source of the static table, if not the default.
    pub model: Option<String>,
    /// The transformer, if deep vectors are wanted.
    pub deep: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct ChoiceFile {
    version: u32,
    #[serde(flatten)]
    choice: ModelChoice,
    #[serde(default)]
    seal: String,
}

fn path(home: &Home) -> PathBuf {
    home.folder().join("models.json")
}

impl ModelChoice {
    /// The latest choice. One that came with a copied or cloned tree does not count.
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let written = |home: &Home| path(home).metadata().ok().filter(|file| file.is_file())?.modified().ok();
        let latest = workspace.homes().iter().filter_map(|home| Some((written(home)?, home))).max_by_key(|at| at.0);
        let Some((_, home)) = latest else { return Ok(Self::default()) };
        let path = path(home);
        let fault = |what: &str| format!("{} {what}; delete it, and give --model or --deep again", path.display());
        let bytes = crate::read_regular(&path, 1 << 20).with_context(|| fault("cannot be read"))?;
        let file: ChoiceFile = serde_json::from_slice(&bytes).ok().with_context(|| fault("is damaged"))?;
        ensure!(file.version <= VERSION, fault("is from a newer cx"));
        Ok(if home.is_in_tree() && file.seal != home.seal() { Self::default() } else { file.choice })
    }

    pub fn write(self, home: &Home) -> Result<()> {
        let mut json = serde_json::to_vec_pretty(&ChoiceFile { version: VERSION, choice: self, seal: home.seal() })?;
        json.push(b'\n');
        write_atomically(&path(home), &json)
    }
}
