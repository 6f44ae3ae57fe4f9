//! Reads the URLs in a line of code, and the verb that each is requested with. It goes by the text, so that it serves
//! every language and every client library.

use std::sync::LazyLock;

use cx_facts::routing::VERBS;
use cx_text::words;
use regex::Regex;

use crate::pattern::HOLE;
use crate::request::{MAX_PATH_BYTES, without_host};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What is computed in a string or added to it, each with the text that takes its place.
static COMPUTED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let operand = r#"[\w$@](?:[\w$.\[\]]|->|::|\([^()]*\))*"#;
    let rules = [
        (r"\{\{.*?\}\}|<%=.*?%>|[$#]?\{(?:[\w$.\[\]!?()>-]|\['\w+'\]|\[\x22\w+\x22\])+\}|\$\{[^{}]*\}|\\\([^()]*\)|%[sdv]\b".to_owned(), "\u{1}"),
        (r"/\$\w+(?:->\w+)*".to_owned(), "/\u{1}"),
        (format!(r#"["'`]\s*(?:\+|\s[.~]\s|<>)\s*{operand}\s*(?:\+|\s[.~]\s|<>)\s*["'`]"#), "\u{1}"),
        (format!(r#"/(["'`])\s*(?:\+|\s[.~]\s|<>)\s*{operand}"#), "/\u{1}$1"),
    ];
    rules.into_iter().filter_map(|(pattern, replacement)| Some((Regex::new(&pattern).ok()?, replacement))).collect()
});

pub struct Url {
    /// Without a host, a query or slashes at its ends. What is computed is a hole.
    pub path: String,
    /// Whether it starts at a root, as its slash or its host shows.
    pub is_rooted: bool,
    pub verb: Option<String>,
}

/// The lines around a place, in which the rest of its call may stand.
pub struct Surroundings<'t> {
    pub before: &'t str,
    pub line: &'t str,
    pub after: &'t str,
}

/// The strings in a line that have `word` and may be URLs.
pub fn with_word(around: &Surroundings<'_>, word: &str) -> Vec<Url> {
    if around.line.len() > MAX_PATH_BYTES {
        return Vec::new();
    }
    let line = COMPUTED
        .iter()
        .fold(around.line.to_owned(), |line, (regex, hole)| regex.replace_all(&line, *hole).into_owned());
    let url_at = |at: usize| {
        let start = line[..at].rfind(QUOTES)? + 1;
        let end = at + line[at..].find(QUOTES)?;
        // `"GET /a"` has its verb inside.
        let (verb, written) = line[start..end]
            .split_once(' ')
            .filter(|(verb, _)| VERBS.contains(verb))
            .unwrap_or(("", &line[start..end]));
        let url = written
            .split(['?', '#'])
            .next()
            .filter(|url| url.contains(word) && !url.contains(' ') && !url.starts_with('.'))?;
        let path = without_host(url).trim_start_matches([HOLE, '~']);
        // What is added right after a word is usually a query.
        let path = path.strip_suffix(HOLE).filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(path);
        let verb = Some(verb.to_owned())
            .filter(|verb| !verb.is_empty())
            .or_else(|| verb_around(around, &line[..start - 1], &line[end..]));
        Some(Url { path: path.trim_matches('/').to_owned(), is_rooted: path.starts_with('/'), verb })
    };
    line.match_indices(word).filter_map(|(at, _)| url_at(at)).collect()
}

fn verb_in(text: &str) -> Option<String> {
    let parts = words::identifiers(text).flat_map(words::parts).map(|word| word.to_uppercase());
    parts.filter(|word| VERBS.contains(&word.as_str())).last()
}

/// The verb of a request whose URL stands between `start` and `rest` of its line.
pub fn verb_around(around: &Surroundings<'_>, start: &str, rest: &str) -> Option<String> {
    static OPTION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?i)\b(?:method|type)["']?\s*(?::|=>?)\s*[:"'`]?([\w.]+)"#).ok());
    static CALL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"([\w-]+)(?:<.*>)?(?:\s*=\s*|\(\s*|\s+)(?:["']?([\w.]+)["']?,\s*)?[fr$@]?$"#).ok()
    });
    let start = if start.trim().len() <= 1 { around.before.trim_end() } else { start };
    let call = CALL.as_ref()?.captures(start);
    let named = |group: usize| call.as_ref().and_then(|call| call.get(group)).map_or("", |found| found.as_str());
    let is_unfinished = !rest.trim_end().ends_with([';', ')', '>']);
    let options = [around.line, if is_unfinished { around.after } else { "" }];
    let option = || {
        options
            .iter()
            .flat_map(|text| OPTION.iter().flat_map(|regex| regex.captures_iter(text)))
            .find_map(|found| verb_in(&found[1]))
    };
    let is_plain_read =
        ["fetch", "href", "visit", "goto", "src", "redirect", "redirect_to", "link_to"].contains(&named(1));
    verb_in(named(1)).or_else(|| verb_in(named(2))).or_else(option).or_else(|| is_plain_read.then(|| "GET".to_owned()))
}
