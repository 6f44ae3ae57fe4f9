//! Asks a `cx-serve`. Only the environment names it, so that no repository can send a token or a query elsewhere.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cx_note::CommandLine;
use cx_query::remote::{RepositoryRow, Server};
use cx_query::{Request, Response};
use serde::de::DeserializeOwned;
use ureq::http::{self, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

const ADDRESS: &str = "CX_REMOTE";
const TOKEN: &str = "CX_TOKEN";

pub const REQUEST_PATH: &str = "/v1/request";
pub const REPOSITORIES_PATH: &str = "/v1/repositories";

/// Enough for about 10,000 piped records. A server holds this much for each request that waits.
pub const MAX_REQUEST_BYTES: usize = 8 << 20;
/// A server that refuses a request does not read its body, and so cuts off the sending of a larger one.
const UNANNOUNCED_BYTES: usize = 32 << 10;

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// The server has a limit of its own, which is far lower unless its operator has raised it.
const ANSWER_TIME: Duration = Duration::from_secs(600);
const MAX_ANSWER_BYTES: u64 = 1 << 30;

pub struct Client {
    agent: Agent,
    address: String,
    authorization: String,
}

pub fn too_large() -> anyhow::Error {
    anyhow!("the request is over {} MiB; pipe fewer records in", MAX_REQUEST_BYTES >> 20)
}

impl Client {
    pub fn from_environment() -> Result<Self> {
        let variable = |name| std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|it| !it.is_empty());
        let address =
            variable(ADDRESS).with_context(|| format!("--remote needs a server; set {ADDRESS} to its URL"))?;
        let is_plain = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.authority().is_some_and(|it| !it.as_str().contains('@'))
        };
        let uri = address.parse().ok().filter(is_plain);
        let uri: Uri = uri.with_context(|| format!("{ADDRESS} is not valid; write it as https://HOST[:PORT]"))?;
        let token = variable(TOKEN).with_context(|| format!("--remote needs a token; set {TOKEN} to yours"))?;
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            bail!("{TOKEN} has a space or a character beyond ASCII; set it to the token alone");
        }
        let is_here = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .proxy(if is_here { None } else { cx_proxy::for_uri(&uri)? })
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(ANSWER_TIME));
        let address = address.trim_end_matches('/').to_owned();
        Ok(Self { agent: config.build().into(), address, authorization: format!("Bearer {token}") })
    }

    fn read<T: DeserializeOwned>(&self, sent: Result<http::Response<Body>, ureq::Error>) -> Result<T> {
        let address = &self.address;
        let unreachable =
            |error| anyhow!("no whole answer from {address} ({error}); check {ADDRESS}, and that cx-serve runs");
        let mut response = sent.map_err(unreachable)?;
        let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec().map_err(unreachable)?;
        match response.status() {
            StatusCode::OK => serde_json::from_slice(&bytes)
                .with_context(|| format!("the answer of {address} cannot be read; use the release of cx that it runs")),
            StatusCode::UNAUTHORIZED => bail!("{address} does not know this token; check {TOKEN}"),
            _ if let Ok(Response { results: Err(failure), .. }) = serde_json::from_slice(&bytes) => {
                bail!(failure.say(&CommandLine))
            }
            status => bail!("{address} answered {status}; check that {ADDRESS} is the address of a cx-serve"),
        }
    }
}

impl Server for Client {
    fn respond(&self, request: &Request) -> Result<Response> {
        let body = serde_json::to_vec(request)?;
        ensure!(body.len() <= MAX_REQUEST_BYTES, too_large());
        let mut post = self.agent.post(format!("{}{REQUEST_PATH}", self.address)).content_type("application/json");
        if body.len() > UNANNOUNCED_BYTES {
            post = post.header("expect", "100-continue");
        }
        self.read(post.header("authorization", &self.authorization).send(body))
    }

    fn repositories(&self) -> Result<Vec<RepositoryRow>> {
        let get = self.agent.get(format!("{}{REPOSITORIES_PATH}", self.address));
        self.read(get.header("authorization", &self.authorization).call())
    }
}
