//! Turns a model on the hub or in a folder into one file of cx's own, which appears whole or not at all.

mod distil;
mod hub;
mod tensors;
mod vocabulary;

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use cx_facts::Strings;
use cx_store::Container;
use safetensors::SafeTensors;

use crate::model::{DEFAULT_DEEP_MODEL, DEFAULT_MODEL, Model, make_folder};
use crate::onnx::Onnx;
use crate::table::{PIECES, ROWS, Table};
use crate::vector::quantise;
pub use distil::distil;
use hub::Hub;
pub use hub::{Offline, Progress, Transfer};
use tensors::Matrix;

/// Best first. The quantised graph is nearly twice as fast.
const GRAPHS: [&str; 4] = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
/// As Model2Vec and sentence-transformers name a finished table.
const STATIC_TENSORS: [&str; 2] = ["embeddings", "embedding.weight"];
const INPUT_TENSOR_ENDING: &str = "word_embeddings.weight";

enum Files<'a> {
    Folder(&'a Path),
    Hub(Hub<'a>),
}

impl<'a> Files<'a> {
    /// `installed` is the file that the model is to become.
    fn of(model: Model<'a>, default: Model<'_>, installed: &'a Path, progress: Progress<'a>) -> Self {
        if model.is_folder() {
            Self::Folder(model.name.as_ref())
        } else {
            Self::Hub(Hub::new(model, default, folder_of(installed), progress))
        }
    }

    fn get(&self, file: &str) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Hub(hub) => hub.get(file),
            Self::Folder(folder) => match std::fs::read(folder.join(file)) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                read => read.map(Some).with_context(|| format!("cannot read its {file}; check the permissions")),
            },
        }
    }

    fn require(&self, file: &str) -> Result<Vec<u8>> {
        self.get(file)?.with_context(|| format!("it has no {file}; check the name"))
    }
}

/// The name and the table of the `named` model, or else of the default one. It is downloaded if it is missing. Without
/// the default one, `tool` says so and goes on.
pub fn table_for(tool: &str, named: Option<&str>) -> Result<Option<(String, Table)>> {
    let name = named.map_or_else(|| Ok(DEFAULT_MODEL.name.to_owned()), crate::model::model_name)?;
    let model = Model { name: &name };
    if model.table().is_none() {
        match install_table(model, &|_| {}) {
            Err(error) if named.is_none() && error.is::<Offline>() => {}
            Err(error) if named.is_none() => {
                cx_record::tell(tool, &format!("no model, so searches rank by words: {error:#}"))
            }
            installed => installed.map(drop).with_context(|| format!("cannot use the model {name}"))?,
        }
    }
    Ok(model.table().map(|table| (name.clone(), table)))
}

const NO_FOLDER: &str = "there is no folder for it; set HOME or HF_HOME";

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// `check` sees the model before it takes the place of any that was installed under this name.
pub fn install_onnx(model: Model<'_>, progress: Progress<'_>, check: impl FnOnce(&Onnx) -> Result<()>) -> Result<Onnx> {
    let path = model.onnx_path().context(NO_FOLDER)?;
    let files = Files::of(model, DEFAULT_DEEP_MODEL, &path, progress);
    let tokenizer = files.require("tokenizer.json")?;
    let Some(graph) = GRAPHS.iter().find_map(|file| files.get(file).transpose()).transpose()? else {
        bail!("it has no onnx/model.onnx or model.onnx; name an ONNX export, such as {}", DEFAULT_DEEP_MODEL.name);
    };
    let config = files.get("1_Pooling/config.json")?.unwrap_or_default();
    let config: serde_json::Value = serde_json::from_slice(&config).unwrap_or_default();
    let is_cls = config["pooling_mode_cls_token"] == true || config["pooling_mode"] == "cls";
    let pooling: &[u8] = if is_cls { b"cls" } else { b"mean" };

    make_folder(folder_of(&path))?;
    let trial = path.with_extension(format!("trial-{}", std::process::id()));
    Container::write(&trial, &[(Onnx::POOLING, pooling), (Onnx::TOKENIZER, &tokenizer), (Onnx::GRAPH, &graph)])?;
    let accept = || {
        let onnx = Onnx::open(&trial)?;
        check(&onnx)?;
        std::fs::rename(&trial, &path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(onnx)
    };
    accept().inspect_err(|_| drop(std::fs::remove_file(&trial)))
}

pub fn install_table(model: Model<'_>, progress: Progress<'_>) -> Result<Table> {
    let path = model.table_path().context(NO_FOLDER)?;
    let files = Files::of(model, DEFAULT_MODEL, &path, progress);
    let pieces = match files.get("tokenizer.json")? {
        Some(tokenizer) => vocabulary::of_tokenizer(&tokenizer)?,
        None => {
            let list = files.get("vocab.txt")?.context("it has no tokenizer.json or vocab.txt; check the name")?;
            String::from_utf8_lossy(&list).lines().map(str::to_owned).collect()
        }
    };
    let pieces: Vec<_> = pieces.iter().map(String::as_str).collect();
    ensure!(pieces.iter().any(|piece| is_word(piece)), "its vocabulary has no words; name a text embedding model");
    let weights = files.get("model.safetensors")?.context("it has no model.safetensors; an ONNX model needs --deep")?;
    let tensors = SafeTensors::deserialize(&weights).context("its model.safetensors is damaged; get it again")?;
    make_folder(folder_of(&path))?;
    let names = tensors.names();
    if let Some(name) = STATIC_TENSORS.iter().find(|name| names.contains(name)) {
        import(&pieces, &Matrix::read(&tensors, name)?, &tensors, &path)?;
    } else if let Some(name) = names.iter().filter(|name| name.ends_with(INPUT_TENSOR_ENDING)).min() {
        let matrix = Matrix::read(&tensors, name)?;
        // Some models have spare rows at the end.
        distil(&pieces, matrix.values.get(..pieces.len() * matrix.width).context(MISFIT)?, &path)?;
    } else {
        bail!("it has no word embeddings; name a Model2Vec model or a BERT-style sentence transformer");
    }
    Table::open(&path)
}

const MISFIT: &str = "its weights do not fit its vocabulary; take all files from one model";

fn is_word(piece: &str) -> bool {
    piece.trim_start_matches("##").starts_with(char::is_alphanumeric)
}

/// A Model2Vec table is already reduced and weighted, so only its form changes.
fn import(vocabulary: &[&str], matrix: &Matrix, tensors: &SafeTensors<'_>, path: &Path) -> Result<()> {
    let optional = |name| tensors.tensor(name).ok().map(|tensor| tensors::numbers(&tensor)).transpose();
    let token_weights = optional("weights")?;
    let mapping = optional("mapping")?;
    let mut ids: Vec<_> = (0..vocabulary.len()).filter(|&id| is_word(vocabulary[id])).collect();
    ids.sort_by_key(|&id| vocabulary[id]);
    let mut pieces = Strings::default();
    let mut weights = Vec::new();
    let mut rows = Vec::new();
    for id in ids {
        let entry =
            |list: &Option<Vec<f32>>| list.as_ref().map(|list| list.get(id).copied().context(MISFIT)).transpose();
        let row = matrix.row(entry(&mapping)?.map_or(id, |row| row as usize)).context(MISFIT)?;
        let (bytes, step) = quantise(row);
        rows.extend(bytes);
        weights.push(step * entry(&token_weights)?.unwrap_or(1.0));
        pieces.push(vocabulary[id]);
    }
    Container::write(path, &[(PIECES, &cx_store::encode(&(pieces, weights))?), (ROWS, &rows)])
}
