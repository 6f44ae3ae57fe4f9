//! Requests to the hub. Redirects are followed here, so that each host gets its own proxy, and only the hub the token.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ureq::Body;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use super::settings;

const CONNECT_TIME: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 5;

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The hub states a large file's size and sum in the answer that redirects to it, so this ends there.
pub fn head(path: &str) -> Result<Response<Body>> {
    follow(&Method::HEAD, path, 0)
}

/// Asks for the bytes from `offset` on. A server may send them all the same from the start.
pub fn get(path: &str, offset: u64) -> Result<Response<Body>> {
    follow(&Method::GET, path, offset)
}

fn follow(method: &Method, path: &str, offset: u64) -> Result<Response<Body>> {
    let mut url = Url::parse(&format!("{}/{path}", settings::endpoint()))
        .context("HF_ENDPOINT is not valid; write it as https://HOST")?;
    let hub = url.origin();
    for _ in 0..=MAX_REDIRECTS {
        let mut request = Request::builder().method(method).uri(url.as_str()).header("accept-encoding", "identity");
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        if let Some(token) = settings::token().filter(|_| url.origin() == hub) {
            ensure!(
                token.bytes().all(|byte| byte.is_ascii_graphic()),
                "the token is not valid; set HF_TOKEN to it alone"
            );
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = send(request.body(())?)?;
        let is_enough = method == Method::HEAD && header(&response, "x-linked-size").is_some();
        match header(&response, "location") {
            Some(location) if response.status().is_redirection() && !is_enough => url = url.join(location)?,
            _ => return Ok(response),
        }
    }
    bail!("it redirects more than {MAX_REDIRECTS} times")
}

fn send(request: Request<()>) -> Result<Response<Body>> {
    // The system's verifier knows private authorities and SSL_CERT_FILE.
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .proxy(cx_proxy::for_uri(request.uri())?)
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(CONNECT_TIME))
        .timeout_connect(Some(CONNECT_TIME))
        .timeout_per_read(Some(settings::silence()));
    Ok(config.build().new_agent().run(request)?)
}
