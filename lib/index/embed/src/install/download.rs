//! Fetches a model's files from the Hugging Face hub. This is cx's only use of the network.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha1::Sha1;
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::model::{DEFAULT_DEEP_MODEL, DEFAULT_MODEL, Model, variable};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const CONNECT_TIME: Duration = Duration::from_secs(10);
const RESPONSE_TIME: Duration = Duration::from_secs(60);
const TRANSFER_TIME: Duration = Duration::from_secs(600);
const MAX_REDIRECTS: usize = 5;
/// A file is held in memory, and one ONNX file can be no larger.
const MAX_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, Debug)]
pub enum Transfer {
    /// A file of this size is about to come.
    Starts {
        bytes: u64,
    },
    Brings {
        bytes: u64,
    },
}

pub type Progress<'a> = &'a dyn Fn(Transfer);

/// A default model, fixed so that neither the hub nor a mirror can change it.
struct Pin {
    model: Model<'static>,
    revision: &'static str,
    /// Name, size and SHA-256. The model has no other files, as far as cx is concerned.
    files: [(&'static str, u64, &'static str); 2],
}

const PINS: [Pin; 2] = [
    Pin {
        model: DEFAULT_MODEL,
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        files: [
            ("vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
            ("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        ],
    },
    Pin {
        model: DEFAULT_DEEP_MODEL,
        revision: "751bff37182d3f1213fa05d7196b954e230abad9",
        files: [
            ("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
            (
                "onnx/model_quantized.onnx",
                22_972_370,
                "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            ),
        ],
    },
];

pub fn is_offline() -> bool {
    variable("CX_OFFLINE").is_some_and(|value| value != "0")
}

/// What a file must turn out to be.
struct Expected {
    revision: &'static str,
    bytes: u64,
    /// SHA-256 for a large file, and git's id for a small one. Some mirrors give neither.
    sum: Option<String>,
}

impl Expected {
    fn is_met_by(&self, bytes: &[u8]) -> bool {
        let git_id = || Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        let sum_like = |sum: &str| match sum.len() {
            40 => format!("{:x}", git_id()),
            _ => format!("{:x}", Sha256::digest(bytes)),
        };
        bytes.len() as u64 == self.bytes && self.sum.as_ref().is_none_or(|sum| *sum == sum_like(sum))
    }
}

pub(crate) struct Hub<'a> {
    model: Model<'a>,
    pin: Option<&'static Pin>,
    endpoint: String,
    agent: ureq::Agent,
    progress: Progress<'a>,
}

impl<'a> Hub<'a> {
    /// A default model is pinned in its own role, `default`; named for the other, it is like any model.
    pub fn new(model: Model<'a>, default: Model<'_>, progress: Progress<'a>) -> Self {
        // The system's verifier knows private authorities and SSL_CERT_FILE. Proxies come from the environment.
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_resolve(Some(CONNECT_TIME))
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_recv_response(Some(RESPONSE_TIME))
            .timeout_global(Some(TRANSFER_TIME));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into());
        let endpoint = endpoint.to_string_lossy().trim_end_matches('/').to_owned();
        let pin = PINS.iter().find(|pin| pin.model == model && model == default);
        Self { model, pin, endpoint, agent: config.build().new_agent(), progress }
    }

    /// The verified content of a file, or `None` if the model has no such file.
    pub fn get(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let expected = match self.pin {
            Some(pin) => pin.files.iter().find(|pinned| pinned.0 == file).map(|&(_, bytes, sum)| Expected {
                revision: pin.revision,
                bytes,
                sum: Some(sum.to_owned()),
            }),
            None => self.ask(file)?,
        };
        let fetch = |expected| self.cached(file, &expected).map_or_else(|| self.download(file, &expected), Ok);
        expected.map(fetch).transpose()
    }

    fn url(&self, revision: &str, file: &str) -> Result<String> {
        ensure!(!is_offline(), "it is not installed, and CX_OFFLINE forbids a download; unset that, or name a folder");
        Ok(format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.model.name))
    }

    fn cannot_get(&self, file: &str) -> String {
        format!("cannot get {file} from {}", self.endpoint)
    }

    /// The hub states a file's sum in the answer that redirects to it, so redirects are followed by hand.
    fn ask(&self, file: &str) -> Result<Option<Expected>> {
        let mut url = self.url("main", file)?;
        for _ in 0..MAX_REDIRECTS {
            let request = self.agent.head(&url).header("Accept-Encoding", "identity");
            let response = match request.config().max_redirects(0).build().call() {
                Err(ureq::Error::StatusCode(404)) => return Ok(None),
                Err(ureq::Error::StatusCode(status @ (401 | 403))) => bail!(
                    "{} has no such public model (status {status}); check the name, or write a folder as ./{}",
                    self.endpoint,
                    self.model.name
                ),
                response => response.with_context(|| self.cannot_get(file))?,
            };
            let header = |name: &str| response.headers().get(name)?.to_str().ok();
            let is_final = !response.status().is_redirection();
            let stated = |linked, plain| header(linked).or_else(|| header(plain).filter(|_| is_final));
            if let Some(bytes) = stated("x-linked-size", "content-length").and_then(|size| size.parse().ok()) {
                ensure!(bytes <= MAX_BYTES, "its {file} is over 2 GiB; name a smaller model");
                let tag = stated("x-linked-etag", "etag").map(|tag| tag.trim_start_matches("W/").trim_matches('"'));
                let sum = tag.filter(|tag| matches!(tag.len(), 40 | 64) && tag.bytes().all(|c| c.is_ascii_hexdigit()));
                return Ok(Some(Expected { revision: "main", bytes, sum: sum.map(str::to_ascii_lowercase) }));
            }
            let Some(location) = header("location") else { break };
            let origin = Vec::from_iter(url.split('/').take(3)).join("/");
            url = if location.starts_with('/') { origin + location } else { location.to_owned() };
        }
        bail!("{} does not state the size of {file}; download the model yourself, and name its folder", self.endpoint)
    }

    /// The copy that another program has downloaded.
    fn cached(&self, file: &str, expected: &Expected) -> Option<Vec<u8>> {
        let default_home = || Some(cx_workspace::cache_folder()?.with_file_name("huggingface"));
        let home = variable("HF_HOME").map(PathBuf::from).or_else(default_home)?;
        let folder = home.join(format!("hub/models--{}", self.model.name.replace('/', "--")));
        let places = [format!("snapshots/{}/{file}", expected.revision), format!("blobs/{}", expected.sum.as_ref()?)];
        places.iter().filter_map(|place| std::fs::read(folder.join(place)).ok()).find(|bytes| expected.is_met_by(bytes))
    }

    fn download(&self, file: &str, expected: &Expected) -> Result<Vec<u8>> {
        // Some mirrors serve only the main branch, which will do if its checksum is right.
        let response = match self.agent.get(self.url(expected.revision, file)?).call() {
            Err(ureq::Error::StatusCode(403 | 404)) => self.agent.get(self.url("main", file)?).call(),
            response => response,
        };
        let body = response.with_context(|| self.cannot_get(file))?.into_body();
        let mut body = body.into_reader().take(expected.bytes + 1);
        let mut bytes = Vec::new();
        (self.progress)(Transfer::Starts { bytes: expected.bytes });
        loop {
            match (&mut body).take(1 << 20).read_to_end(&mut bytes).with_context(|| format!("{file} broke off"))? {
                0 => break,
                count => (self.progress)(Transfer::Brings { bytes: count as u64 }),
            }
        }
        ensure!(expected.is_met_by(&bytes), "{file} from {} fails its checksum; try again later", self.endpoint);
        Ok(bytes)
    }
}
