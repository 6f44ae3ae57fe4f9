//! Gets a model's files from the Hugging Face hub, or from the cache of the hub's own clients.

mod client;
mod expected;
mod settings;
mod transfer;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ureq::http::StatusCode;

use crate::model::{Model, make_folder};
use expected::{Expected, PINS, Pin};
use transfer::Download;
pub use transfer::{Progress, Transfer};

/// A file is held in memory, and one ONNX file can be no larger.
const MAX_BYTES: u64 = 2 << 30;
const BRANCH: &str = "main";

/// A download is needed, and the variable of this name forbids it.
#[derive(Debug)]
pub struct Offline(&'static str);

impl std::fmt::Display for Offline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "it is not installed, and {} forbids a download; unset that, or name a folder", self.0)
    }
}

impl std::error::Error for Offline {}

pub(crate) struct Hub<'a> {
    model: Model<'a>,
    pin: Option<&'static Pin>,
    /// Where files are kept while they arrive.
    folder: &'a Path,
    progress: Progress<'a>,
}

impl<'a> Hub<'a> {
    /// A default model is pinned in its own role, `default`; named for the other, it is like any model.
    pub fn new(model: Model<'a>, default: Model<'_>, folder: &'a Path, progress: Progress<'a>) -> Self {
        Self { model, pin: PINS.iter().find(|pin| pin.model == model && model == default), folder, progress }
    }

    /// The content of a file, or `None` if the model has no such file.
    pub fn get(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let cannot_get = || format!("cannot get {file} from {}", settings::endpoint());
        let offline = settings::offline_by().map(Offline);
        let expected = match self.pin {
            Some(pin) => pin.expected(file),
            None if let Some(offline) = offline => {
                return Ok(std::fs::read(self.cached_branch().ok_or(offline)?.join(file)).ok());
            }
            None => self.ask(file).with_context(cannot_get)?,
        };
        let Some(expected) = expected else { return Ok(None) };
        if let Some(content) = self.cached(file, &expected) {
            return Ok(Some(content));
        } else if let Some(offline) = offline {
            bail!(offline);
        }
        make_folder(self.folder)?;
        // Some mirrors serve only the main branch, which will do if its checksum is right.
        let paths = [expected.revision, BRANCH].map(|revision| self.path(revision, file));
        let download = Download { paths: &paths, expected: &expected, progress: self.progress };
        download.run(self.folder).map(Some).with_context(cannot_get)
    }

    fn path(&self, revision: &str, file: &str) -> String {
        format!("{}/resolve/{revision}/{file}", self.model.name)
    }

    fn ask(&self, file: &str) -> Result<Option<Expected>> {
        let response = client::head(&self.path(BRANCH, file))?;
        match response.status() {
            StatusCode::NOT_FOUND => return Ok(None),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => bail!(
                "it has no such model that you may read ({status}); check the name and HF_TOKEN, or write a folder as ./{}",
                self.model.name
            ),
            status => {
                ensure!(status.is_success() || status.is_redirection(), "the answer is {status}; try again later")
            }
        }
        let is_final = response.status().is_success();
        let header = |name| client::header(&response, name);
        let stated = |linked, plain| header(linked).or_else(|| header(plain).filter(|_| is_final));
        let bytes = stated("x-linked-size", "content-length").and_then(|size| size.parse().ok());
        let bytes = bytes.context("it does not state the size; download the model yourself, and name its folder")?;
        ensure!(bytes <= MAX_BYTES, "it is over 2 GiB; name a smaller model");
        let tag = stated("x-linked-etag", "etag").map(|tag| tag.trim_start_matches("W/").trim_matches('"'));
        let sum = tag.filter(|tag| matches!(tag.len(), 40 | 64) && tag.bytes().all(|c| c.is_ascii_hexdigit()));
        Ok(Some(Expected { revision: BRANCH, bytes, sum: sum.map(str::to_ascii_lowercase) }))
    }

    fn cache(&self) -> Option<PathBuf> {
        Some(settings::cache()?.join(format!("models--{}", self.model.name.replace('/', "--"))))
    }

    /// The folder with the files that another program has downloaded from the main branch.
    fn cached_branch(&self) -> Option<PathBuf> {
        let commit = std::fs::read_to_string(self.cache()?.join("refs").join(BRANCH)).ok()?;
        Some(self.cache()?.join("snapshots").join(commit.trim())).filter(|folder| folder.is_dir())
    }

    /// The copy that another program has downloaded.
    fn cached(&self, file: &str, expected: &Expected) -> Option<Vec<u8>> {
        let folder = self.cache()?;
        let places = [format!("snapshots/{}/{file}", expected.revision), format!("blobs/{}", expected.sum.as_ref()?)];
        let places =
            places.map(|place| folder.join(place)).into_iter().chain(self.cached_branch().map(|it| it.join(file)));
        places.filter_map(|place| std::fs::read(place).ok()).find(|bytes| expected.is_met_by(bytes))
    }
}
