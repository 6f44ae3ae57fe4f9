//! Masks secrets in a file's text. Each is replaced by as many `*` as it has bytes, so that no offset moves.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use aho_corasick::AhoCorasick;
use cx_record::Lang;
use cx_record::path::name_of;

use crate::{classify, words};

/// How tokens start, and how many characters follow at least.
const TOKEN_SHAPES: [(&str, usize); 31] = [
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 35),
    ("ya29.", 30),
    ("ghp_", 30),
    ("gho_", 30),
    ("ghu_", 30),
    ("ghs_", 30),
    ("ghr_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("xoxa-", 20),
    ("xapp-", 20),
    ("sk-", 32),
    ("sk_live_", 16),
    ("sk_test_", 16),
    ("rk_live_", 16),
    ("whsec_", 24),
    ("npm_", 36),
    ("pypi-", 50),
    ("hf_", 34),
    ("dop_v1_", 40),
    ("shpat_", 32),
    ("hvs.", 24),
    ("SG.", 60),
    ("eyJ", 40),
    ("dckr_pat_", 20),
    ("hooks.slack.com/services/", 30),
    ("AGE-SECRET-KEY-", 50),
];
const KEY_MARK: &str = "PRIVATE KEY";
const URL_MARK: &str = "://";
/// The last word of a setting that holds a secret.
const SECRET_WORDS: [&str; 13] = [
    "password",
    "passwd",
    "pass",
    "pwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "credential",
    "credentials",
    "authorization",
    "auth",
    "authtoken",
];
/// What makes a `key` a secret one.
const SECRET_KEYS: [&str; 9] =
    ["api", "secret", "private", "access", "signing", "encryption", "master", "app", "client"];

static IS_LIFTED: AtomicBool = AtomicBool::new(false);
static HAS_MASKED: AtomicBool = AtomicBool::new(false);

/// From now on nothing is masked in this process.
pub fn lift() {
    IS_LIFTED.store(true, Ordering::Relaxed);
}

pub fn has_masked() -> bool {
    HAS_MASKED.load(Ordering::Relaxed)
}

/// Whether `output` seems to hold a mask that this process has made.
pub fn shows_mask(output: &[u8]) -> bool {
    has_masked() && memchr::memmem::find(output, b"***").is_some()
}

/// A file that is there to hold secrets. Source code that quotes a key is not one.
pub fn is_key_file(path: &str, text: &str) -> bool {
    let name = name_of(path);
    let is_template = ["example", "sample", "template", "dist"].iter().any(|ending| name.ends_with(ending));
    let is_environment = (name == ".env" || name.starts_with(".env.")) && !is_template;
    let opening = text.trim_start();
    let is_key = opening.starts_with("-----BEGIN") && text.contains(KEY_MARK) || opening.starts_with("PuTTY-User-Key");
    is_environment || is_key || [".netrc", ".git-credentials", ".pgpass"].contains(&name)
}

pub fn mask(path: &str, text: String) -> String {
    if IS_LIFTED.load(Ordering::Relaxed) {
        return text;
    }
    let lang = classify::lang_of(path, &text);
    let is_config = classify::is_config(path, lang) && !matches!(classify::extension_of(path).as_str(), "csv" | "tsv");
    let mut secrets = by_shape(&text, is_config);
    if is_config {
        secrets.extend(by_setting(&text, lang));
    }
    if secrets.is_empty() {
        return text;
    }
    HAS_MASKED.store(true, Ordering::Relaxed);
    let mut bytes = text.into_bytes();
    for range in secrets {
        bytes[range].iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b'*');
    }
    // The ranges end between characters, so nothing is lost here.
    String::from_utf8_lossy(&bytes).into_owned()
}

fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn by_shape(text: &str, with_urls: bool) -> Vec<Range<usize>> {
    static STARTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let starts = TOKEN_SHAPES.iter().map(|shape| shape.0).chain([KEY_MARK, URL_MARK]);
        AhoCorasick::builder().match_kind(aho_corasick::MatchKind::LeftmostFirst).build(starts).ok()
    });
    let (mut secrets, mut examined) = (Vec::new(), 0);
    for found in STARTS.iter().flat_map(|starts| starts.find_iter(text)) {
        let (before, rest) = (&text[..found.start()], &text[found.end()..]);
        if found.start() < examined {
            continue;
        }
        let parts = match (TOKEN_SHAPES.get(found.pattern().as_usize()), &text[found.range()]) {
            (Some(_), _) if before.ends_with(words::is_identifier_char) && !before.ends_with("\\n") => continue,
            (Some(&(start, least)), _) => {
                let is_body = |c: char| {
                    c.is_ascii_alphanumeric()
                        || "_-".contains(c)
                        || c == '.' && (start.contains('.') || start == "eyJ")
                        || c == '/' && start.ends_with('/')
                };
                let body = &rest[..rest.len() - rest.trim_start_matches(is_body).len()];
                examined = found.end() + body.len();
                Vec::from_iter(is_token(start, body, least).then_some(body))
            }
            (None, KEY_MARK) => key_lines(rest),
            (None, _) if with_urls => Vec::from_iter(url_password(rest)),
            (None, _) => continue,
        };
        secrets.extend(parts.into_iter().map(|part| range_of(part, text)));
        examined = examined.max(secrets.last().map_or(0, |last| last.end));
    }
    secrets
}

/// A long name, such as `npm_config_user_agent_of_the_current_process`, is none.
fn is_token(start: &str, body: &str, least: usize) -> bool {
    let longest_run = body.split(['_', '-', '.', '/']).map(str::len).max().unwrap_or(0);
    match start {
        "AKIA" | "ASIA" => body.len() == least && body.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit()),
        "eyJ" => body.len() >= least && body.contains(".eyJ"),
        "sk-" | "npm_" | "hf_" | "SG." | "hvs." | "pypi-" => body.len() >= least && longest_run >= 20,
        _ => body.len() >= least,
    }
}

/// The base64 between a private key's marks, which may be spread over string literals.
fn key_lines(after_mark: &str) -> Vec<&str> {
    let Some(block) = after_mark.trim_start_matches(" BLOCK").strip_prefix("-----") else { return Vec::new() };
    let block = &block[..block.floor_char_boundary(16 << 10)];
    let Some((block, _)) = block.split_once("-----END").filter(|(block, _)| !block.contains("-----")) else {
        return Vec::new();
    };
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let runs: Vec<_> =
        block.split("\\n").flat_map(|line| line.split(|c| !is_base64(c))).filter(|run| run.len() > 1).collect();
    // Code that only mentions both marks has no such run.
    if runs.iter().any(|run| run.len() >= 40) { runs } else { Vec::new() }
}

/// In `user:password@host`.
fn url_password(after_scheme: &str) -> Option<&str> {
    let start = &after_scheme[..after_scheme.floor_char_boundary(500)];
    let authority = start.split(|c: char| c.is_whitespace() || "/\"'<".contains(c)).next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1).filter(|password| is_literal(password))
}

fn names_secret(key: &str) -> bool {
    let parts: Vec<_> = words::identifiers(key).flat_map(words::parts).collect();
    match Vec::from_iter(parts.iter().map(String::as_str))[..] {
        [.., kind, "key"] | [.., kind, "key", "base" | "data"] => SECRET_KEYS.contains(&kind),
        [.., last] => SECRET_WORDS.contains(&last) || last.ends_with("password"),
        [] => false,
    }
}

/// Not a switch, a version, or a reference to a secret that is kept elsewhere.
fn is_literal(value: &str) -> bool {
    let is_word = ["true", "false", "null", "none", "yes", "off", "read", "write"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(value));
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let is_version = value
        .trim_start_matches(['^', '~', '=', 'v'])
        .split('.')
        .take(2)
        .filter(|it| it.parse::<u16>().is_ok())
        .count()
        == 2;
    value.len() >= 3 && !is_word && !is_variable && !is_version && !value.starts_with(['{', '[', '<'])
}

/// The values of `key: value`, `key = value`, `"key": "value"` and `<key>value</key>`, where the key names a secret.
fn by_setting(text: &str, lang: Lang) -> Vec<Range<usize>> {
    static HINTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(["pass", "pwd", "secret", "token", "key", "credential", "auth"])
            .ok()
    });
    let is_key_char = |c: char| words::is_identifier_char(c) || c == '-' || c == '.';
    let (mut secrets, mut examined) = (Vec::new(), 0);
    for hint in HINTS.iter().flat_map(|hints| hints.find_iter(text)) {
        if hint.start() < examined {
            continue;
        }
        let (before, after) = (
            text[examined..hint.start()].trim_end_matches(is_key_char),
            text[hint.end()..].trim_start_matches(is_key_char),
        );
        let key = &text[examined + before.len()..text.len() - after.len()];
        examined = text.len() - after.len();
        let value = value_after(after, lang, before.ends_with('<')).filter(|_| names_secret(key));
        for part in value.into_iter().flat_map(|value| block_or_value(text, value, range_of(key, text).start)) {
            secrets.push(range_of(part, text));
            examined = range_of(part, text).end;
        }
    }
    secrets
}

fn value_after(after_key: &str, lang: Lang, is_tag: bool) -> Option<&str> {
    let rest = &after_key[..after_key.floor_char_boundary(8 << 10)];
    if is_tag {
        return rest.strip_prefix('>')?.split(['<', '\n']).next().map(str::trim);
    }
    let rest = rest.trim_start_matches(['"', '\'']).trim_start_matches([' ', '\t']);
    // Kubernetes and .NET give the name and the value each a key of their own.
    let paired =
        rest.trim_start().trim_start_matches([',', '"']).trim_start().trim_start_matches('"').strip_prefix("value");
    let rest = paired.map_or(rest, |rest| rest.trim_start_matches('"'));
    let value = rest.strip_prefix([':', '=']).filter(|value| !value.starts_with([':', '/']))?;
    let value = value.trim_start_matches('=').trim_start_matches([' ', '\t']).lines().next()?;
    match value.chars().next()? {
        quote @ ('"' | '\'') => {
            let mut escaped = false;
            value[1..].split(|c| !std::mem::replace(&mut escaped, c == '\\') && c == quote).next()
        }
        _ if lang == Lang::Json => value.split([';', '"', ',', '}']).next().map(str::trim_end),
        _ => value.split(" #").next().map(str::trim_end),
    }
}

/// The value, or the lines of the YAML block that it opens.
fn block_or_value<'a>(text: &'a str, value: &'a str, key_start: usize) -> Vec<&'a str> {
    if !["|", "|-", "|+", ">", ">-"].contains(&value) {
        return Vec::from_iter(is_literal(value).then_some(value));
    }
    let indent = key_start - text[..key_start].rfind('\n').map_or(0, |at| at + 1);
    let lines = text[range_of(value, text).end..].lines().skip(1);
    lines.take_while(|line| line.len() - line.trim_start().len() > indent).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_secret_settings_are_masked() {
        for (path, text, masked) in [
            ("a.yml", "db:\n  password: größe 2 # old\n  user: me", "db:\n  password: ********* # old\n  user: me"),
            ("a.yml", "- name: DB_PASS\n  value: \"abc\"", "- name: DB_PASS\n  value: \"***\""),
            ("a.yml", "privateKey: |\n  abc\n  def\nx: y", "privateKey: |\n  ***\n  ***\nx: y"),
            ("a.json", r#"{"apiKey":"a\"bc","token":null}"#, r#"{"apiKey":"*****","token":null}"#),
            ("a.xml", "<password>abcd</password>", "<password>****</password>"),
            (
                ".env.local",
                "URL=pg://me:abcd@db/x\r\nexport SECRET_KEY=abc\r\n",
                "URL=pg://me:****@db/x\r\nexport SECRET_KEY=***\r\n",
            ),
        ] {
            assert_eq!(mask(path, text.to_owned()), masked);
        }
    }

    #[test]
    fn references_switches_and_source_stay() {
        for (path, text) in [
            ("a.yml", "token: ${{ secrets.TOKEN }}\nid-token: write\npassword_file: /run/pw\nkey: name\nauth: true"),
            ("package.json", r#"{"next-auth": "^4.2.1"}"#),
            ("a.py", "password = 'hunter2'\nnpm_config_user_agent_of_the_current_child_process_2 = task-1"),
            ("a.go", "const start, end = `-----BEGIN PRIVATE KEY-----`, `-----END PRIVATE KEY-----`"),
        ] {
            assert_eq!(mask(path, text.to_owned()), text);
        }
    }

    #[test]
    fn token_shapes_are_masked_anywhere() {
        let body = "A1".repeat(20);
        let key = |body: &str| format!("\"-----BEGIN EC {KEY_MARK}-----\\n{body}\\n-----END EC {KEY_MARK}-----\"");
        assert_eq!(mask("a.go", format!("x(\"ghp_{body}\")")), format!("x(\"ghp_{}\")", "*".repeat(40)));
        assert_eq!(mask("a.md", format!("AKIA{}.", &body[..16])), format!("AKIA{}.", "*".repeat(16)));
        assert_eq!(mask("a.go", key(&body)), key(&"*".repeat(40)));
    }
}
