//! Which proxy a request goes through. ureq's own choice passes over one that it cannot use, and connects directly.
//!
//! Internal to cx: the API may change in any release.

use anyhow::{Context, Result};
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// The proxy that the environment names for `uri`.
pub fn for_uri(uri: &Uri) -> Result<Option<Proxy>> {
    let order = match uri.scheme_str() {
        Some("https") => ["https_proxy", "all_proxy", "http_proxy"],
        _ => ["http_proxy", "all_proxy", "https_proxy"],
    };
    let Some((name, url)) = order.into_iter().find_map(variable) else { return Ok(None) };
    if is_exempt(uri)? {
        return Ok(None);
    }
    let is_usable = |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    // The value is not shown, since it may hold a password.
    let fault = || format!("cx cannot use the proxy in {name}; name an HTTP proxy, as http://HOST:PORT");
    Proxy::new(&url).ok().filter(is_usable).map(Some).with_context(fault)
}

/// The name and value of a variable, which may be in either case.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var_os(&name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

fn is_exempt(uri: &Uri) -> Result<bool> {
    let Some((_, hosts)) = variable("no_proxy") else { return Ok(false) };
    let matcher =
        hosts.split(',').fold(Proxy::builder(ProxyProtocol::Http), |so_far, host| so_far.no_proxy(host.trim()));
    Ok(matcher.build()?.is_no_proxy(uri))
}
