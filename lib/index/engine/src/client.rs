//! Sends requests to the engine. An answer is whole, or it is an error.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use opensearch::auth::{ClientCertificate, Credentials};
use opensearch::cert::{Certificate, CertificateValidation};
use opensearch::http::headers::{HeaderMap, HeaderName, HeaderValue};
use opensearch::http::transport::{SingleNodeConnectionPool, Transport, TransportBuilder};
use opensearch::http::{Method, StatusCode, Url};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::schema::Indices;

const USER: &str = "CX_ENGINE_USER";
const PASSWORD: &str = "CX_ENGINE_PASSWORD";

/// How often each node is tried. The pause between two rounds doubles.
const ROUNDS: u32 = 4;
/// A publisher waits longer for an engine that says it has too much to do, as when many jobs end at once.
const ROUNDS_WHEN_BUSY: u32 = 11;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_REASON_BYTES: usize = 300;

/// How to reach the engine.
#[derive(Clone, Debug)]
pub struct Connection {
    /// Of nodes of one cluster. When one fails, the next is tried.
    pub urls: Vec<String>,
    /// What the names of the indices start with.
    pub prefix: String,
    /// A PEM file with further authorities to trust.
    pub authority: Option<PathBuf>,
    /// A PEM file with the client's certificate and its key.
    pub identity: Option<PathBuf>,
}

pub struct Engine {
    runtime: Runtime,
    /// Each with its URL, which has no credentials.
    nodes: Vec<(Url, Transport)>,
    /// The node that answered last.
    preferred: AtomicUsize,
    pub(crate) indices: Indices,
}

/// What one query or publication has asked of the engine.
#[derive(Debug)]
pub struct Traffic {
    deadline: Option<Instant>,
    /// After so long, a node is taken to hang.
    patience: Duration,
    requests: AtomicU64,
    bytes: AtomicU64,
}

/// A request that the engine has understood and refused.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub status: StatusCode,
    pub kind: String,
    reason: String,
}

/// A failure that may pass, or that another node may not have.
#[derive(Debug)]
pub(crate) struct Passing(pub String);

/// A reply that can have the status 200 though a part of the work has failed.
pub(crate) trait Reply: DeserializeOwned {
    fn check(&self) -> Result<()>;
}

#[derive(Deserialize)]
pub(crate) struct Shards {
    #[serde(default)]
    failed: u32,
}

impl Traffic {
    /// A node gets a third of the time, so that one which hangs leaves time for another.
    pub fn within(time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), patience: time / 3, ..Self::unhurried() }
    }

    pub fn unhurried() -> Self {
        Self { deadline: None, patience: Duration::from_secs(300), requests: 0.into(), bytes: 0.into() }
    }

    pub fn requests(&self) -> u64 {
        self.requests.load(Ordering::Relaxed)
    }

    /// Sent and received.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

impl Engine {
    /// Nothing is sent yet.
    pub fn new(connection: &Connection) -> Result<Self> {
        let nodes = connection.urls.iter().map(|url| node(url, connection)).collect::<Result<Vec<_>>>()?;
        ensure!(!nodes.is_empty(), "no engine is named; give --engine the URL of an OpenSearch node");
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        Ok(Self { runtime, nodes, preferred: AtomicUsize::new(0), indices: Indices::new(&connection.prefix)? })
    }

    /// `path` may have parameters. The request must do no harm if it arrives twice.
    pub(crate) fn call<T: Reply>(&self, traffic: &Traffic, method: Method, path: &str, body: Vec<u8>) -> Result<T> {
        let first = self.preferred.load(Ordering::Relaxed);
        let mut failure = anyhow!("no time was left to ask the engine");
        for round in 0..ROUNDS_WHEN_BUSY {
            if round >= ROUNDS && !(traffic.deadline.is_none() && is_busy(&failure)) {
                break;
            } else if round > 0 {
                std::thread::sleep((FIRST_PAUSE * 2u32.pow(round - 1)).min(traffic.time_left()));
            }
            for nth in (first..first + self.nodes.len()).map(|nth| nth % self.nodes.len()) {
                if traffic.time_left().is_zero() {
                    return Err(failure);
                }
                match self.runtime.block_on(self.send(nth, traffic, method, path, body.clone())) {
                    Err(error) if error.is::<Passing>() || is_busy(&error) => failure = error,
                    outcome => {
                        self.preferred.store(nth, Ordering::Relaxed);
                        return outcome;
                    }
                }
            }
        }
        Err(failure)
    }

    pub(crate) fn post<T: Reply>(&self, traffic: &Traffic, path: &str, body: &Value) -> Result<T> {
        self.call(traffic, Method::Post, path, serde_json::to_vec(body)?)
    }

    async fn send<T: Reply>(
        &self,
        nth: usize,
        traffic: &Traffic,
        method: Method,
        path: &str,
        body: Vec<u8>,
    ) -> Result<T> {
        let (url, transport) = &self.nodes[nth];
        let unreachable = |error: opensearch::Error| match error.is_timeout() {
            true => Passing(format!("{url} did not answer in time")),
            false => Passing(format!("{url} cannot be reached: {}", anyhow!(error).root_cause())),
        };
        let timeout = if self.nodes.len() > 1 || traffic.deadline.is_none() { traffic.patience } else { Duration::MAX };
        let timeout = Some(timeout.min(traffic.time_left()));
        traffic.requests.fetch_add(1, Ordering::Relaxed);
        traffic.bytes.fetch_add(body.len() as u64, Ordering::Relaxed);
        let body = Some(body).filter(|body| !body.is_empty());
        let response = transport.send(method, path, HeaderMap::new(), None::<&()>, body, timeout).await;
        let response = response.map_err(unreachable)?;
        let status = response.status_code();
        let bytes = response.bytes().await.map_err(unreachable)?;
        traffic.bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if !status.is_success() {
            let answer: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            return Err(failure_of(status.as_u16(), &answer["error"]));
        }
        let reply: T = serde_json::from_slice(&bytes)
            .with_context(|| format!("{url} does not answer as OpenSearch does; check the URL"))?;
        reply.check()?;
        Ok(reply)
    }
}

fn node(text: &str, connection: &Connection) -> Result<(Url, Transport)> {
    // The text is not repeated, as it may hold a password.
    let remedy = "the engine's URL is not valid; write it as https://HOST:PORT";
    let mut url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).context(remedy)?;
    let credentials = credentials(&url, connection)?;
    url.set_username("").and_then(|()| url.set_password(None)).ok().context(remedy)?;

    let mut builder = TransportBuilder::new(SingleNodeConnectionPool::new(url.clone()))
        // The parts are compressed already, and gzip would take most of a query's time.
        .header(HeaderName::from_static("accept-encoding"), HeaderValue::from_static("identity"));
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        builder = builder.disable_proxy();
    }
    if let Some(credentials) = credentials {
        builder = builder.auth(credentials);
    }
    if let Some(path) = &connection.authority {
        let authorities = std::fs::read(path).ok().and_then(|pem| Certificate::from_pem(&pem).ok());
        let authorities = authorities.with_context(|| format!("{} is no readable PEM certificate", path.display()))?;
        builder = builder.cert_validation(CertificateValidation::Full(authorities));
    }
    Ok((url, builder.build().context("TLS cannot be set up; check the certificates and the key")?))
}

fn credentials(url: &Url, connection: &Connection) -> Result<Option<Credentials>> {
    if let Some(path) = &connection.identity {
        let pem = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        return Ok(Some(ClientCertificate::Pem(pem).into()));
    }
    let given = |in_url: Option<&str>, variable| {
        let in_url = in_url.map(|text| percent_decode_str(text).decode_utf8_lossy().into_owned());
        in_url.into_iter().chain(std::env::var(variable).ok()).find(|text| !text.is_empty())
    };
    match (given(Some(url.username()), USER), given(url.password(), PASSWORD)) {
        (Some(user), Some(password)) => Ok(Some(Credentials::Basic(user, password))),
        (None, None) => Ok(None),
        _ => bail!("the engine needs both a user and a password; set {USER} and {PASSWORD}"),
    }
}

/// The error for a status and the `error` object that came with it.
pub(crate) fn failure_of(status: u16, error: &Value) -> anyhow::Error {
    let cause = if error["root_cause"][0].is_object() { &error["root_cause"][0] } else { error };
    let [kind, reason] = ["type", "reason"].map(|key| cause[key].as_str().unwrap_or_default());
    let reason = reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].to_owned();
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let refusal = Refusal { status, kind: kind.to_owned(), reason };
    if status.is_server_error() { Passing(refusal.to_string()).into() } else { refusal.into() }
}

fn is_busy(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.status == StatusCode::TOO_MANY_REQUESTS)
}

/// Whether the engine has refused a request with an error of this type.
pub(crate) fn is_refusal(error: &anyhow::Error, kind: &str) -> bool {
    error.downcast_ref::<Refusal>().is_some_and(|refusal| refusal.kind == kind)
}

impl Shards {
    pub fn check(&self) -> Result<()> {
        ensure!(self.failed == 0, Passing(format!("{} of the engine's shards failed", self.failed)));
        Ok(())
    }
}

/// For a reply of which nothing is needed but that it is whole.
impl Reply for Value {
    fn check(&self) -> Result<()> {
        ensure!(self["timed_out"] != true, Passing("the engine ran out of time".to_owned()));
        Shards { failed: self["_shards"]["failed"].as_u64().unwrap_or(0) as u32 }.check()
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { status, kind, reason } = self;
        match *status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN if kind != "cluster_block_exception" => {
                write!(
                    formatter,
                    "the engine refused access ({status}); check {USER}, {PASSWORD} and that user's rights"
                )
            }
            _ if kind.is_empty() => write!(formatter, "the engine answered {status}"),
            _ => write!(formatter, "the engine answered {status}, {kind}: {reason}"),
        }
    }
}

impl std::fmt::Display for Passing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
impl std::error::Error for Passing {}
