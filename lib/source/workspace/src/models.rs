//! `models.json`: the models that the user chose. Like the list of roots, it outlives every rebuild.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::home::{Home, newest_file};
use crate::workspace::Workspace;

const FILE_NAME: &str = "models.json";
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
struct ModelsFile {
    version: u32,
    #[serde(flatten)]
    choice: ModelChoice,
    #[serde(default)]
    seal: String,
}

impl ModelChoice {
    /// The latest choice. One that came with a copied or cloned tree does not count.
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let Some((home, path)) = newest_file(workspace.homes(), FILE_NAME) else { return Ok(Self::default()) };
        let fault = |what: &str| format!("{} {what}; delete it, and give --model or --deep again", path.display());
        let bytes = cx_disk::read_regular(&path, 1 << 20).with_context(|| fault("cannot be read"))?;
        let file: ModelsFile = serde_json::from_slice(&bytes).ok().with_context(|| fault("is damaged"))?;
        ensure!(file.version <= VERSION, fault("is from a newer cx"));
        Ok(if home.accepts(&file.seal) { file.choice } else { Self::default() })
    }

    pub fn write(self, home: &Home) -> Result<()> {
        home.write_json(FILE_NAME, &ModelsFile { version: VERSION, choice: self, seal: home.seal() })
    }
}
