//! A request as people write it: `POST /api/crates/42/move`, a whole URL, or a path alone.

use std::fmt;
use std::sync::LazyLock;

use cx_facts::routing::VERBS;
use regex::Regex;

use crate::pattern::Pattern;

/// What stands for the verbs of a route that takes all.
pub const ANY_VERB: &str = "ANY";
/// A longer text is no path of a route.
pub const MAX_PATH_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// With none, any verb will do.
    pub verbs: Vec<String>,
    /// As it was written, from its first slash on.
    pub path: String,
}

impl Request {
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace().filter(|word| !word.starts_with("HTTP/"));
        let (verbs, url) = match (words.next()?, words.next(), words.next()) {
            (url, None, _) => ("", url),
            (verbs, Some(url), None) => (verbs, url),
            _ => return None,
        };
        let verbs = Vec::from_iter(verbs.split_terminator('|').map(str::to_uppercase).filter(|verb| verb != ANY_VERB));
        let path = without_host(url);
        let is_request = path.starts_with('/')
            && path.len() <= MAX_PATH_BYTES
            && verbs.iter().all(|verb| VERBS.contains(&verb.as_str()));
        is_request.then(|| Self { verbs, path: path.to_owned() })
    }

    /// The requests in a text. A path counts if it has a verb or a local host, or cannot be a file's.
    pub fn all_in(text: &str) -> Vec<Self> {
        static WRITTEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
            let verbs = VERBS.join("|");
            Regex::new(&format!(r#"(?:\b(?:{verbs}) +['"`]?(?:https?://[\w.:-]+)?|https?://(?:localhost|127\.0\.0\.1)[:\d]*|(?:^|[ `'"]))/[\w{{:<][^ \t\r\n'"`,;)]*"#)).ok()
        });
        let written = WRITTEN.iter().flat_map(|regex| regex.find_iter(text));
        let requests = written.filter_map(|found| {
            Self::parse(found.as_str().replace(['"', '\'', '`'], "").trim_end_matches(['.', ':', '?']))
        });
        requests.filter(|request| !request.verbs.is_empty() || !request.path.contains('.')).collect()
    }

    /// The path without a query and without slashes at its ends. A parameter in it is a hole.
    pub(crate) fn sample(&self) -> String {
        let is_query = |at: usize| {
            self.path[at..].starts_with('#')
                || self.path[at + 1..].starts_with(|c: char| c.is_alphabetic()) && !self.path[..at].ends_with('(')
        };
        let end = self.path.match_indices(['?', '#']).map(|(at, _)| at).find(|&at| is_query(at));
        Pattern::parse(&self.path[..end.unwrap_or(self.path.len())]).sample()
    }
}

impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verbs = if self.verbs.is_empty() { ANY_VERB.to_owned() } else { self.verbs.join("|") };
        write!(out, "{verbs} {}", self.path)
    }
}

pub fn without_host(url: &str) -> &str {
    match url.strip_prefix("http://").or(url.strip_prefix("https://")) {
        Some(rest) => rest.find('/').map_or("/", |at| &rest[at..]),
        None => url,
    }
}

#[cfg(test)]
mod tests {
    use super::Request;

    #[test]
    fn requests_are_found_in_a_report() {
        let report =
            "`POST /api/a/42` fails, see /usr/lib/x.py and https://docs.example/a/b or http://localhost:80/b?c=1.";
        let found = Vec::from_iter(Request::all_in(report).iter().map(Request::to_string));
        assert_eq!(found, ["POST /api/a/42", "ANY /b?c=1"]);
        assert_eq!(Request::parse("get https://shop.example/b/:id?c=1 HTTP/1.1").unwrap().sample(), "b/\u{1}");
        assert_eq!(Request::parse("fetch /b"), None);
    }
}
