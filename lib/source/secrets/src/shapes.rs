//! Finds what marks a secret in any file, whatever it is called: a token's prefix, a key's armour, a URL, a command.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::randomness::is_random;
use crate::slices::{clip, last_line, run_of};
use crate::values::{Look, secret_in};
use crate::{commands, kubernetes, tables, urls};
use cx_text::words::is_identifier_char;

/// How tokens start, with spaces between the starts, and how many characters follow at least.
const TOKEN_STARTS: [(&str, usize); 8] = [
    ("AKIA ASIA sk_live_ sk_test_ rk_live_ rk_test_", 16),
    ("glpat- glrt- gldt- glptt- xoxb- xoxp- xoxa- xoxr- xoxs- xapp- dckr_pat_ sq0atp- sq0csp- GOCSPX- NRAK-", 20),
    ("whsec_ hvs. hvb. hooks.slack.com/services/ hooks.slack.com/workflows/", 24),
    ("ya29. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ AIza hf_ r8_ tskey- glsa_ glc_ sbp_ sb_secret_ figd_ ntn_", 30),
    ("sk- shpat_ shpss_ shpca_ dapi gsk_ xai- pplx- lin_api_ npm_ pul- dp.pt. dp.st. pscale_tkn_ pscale_pw_", 32),
    ("eyJ dop_v1_ doo_v1_ PMAK- rubygems_ sntrys_ sntryu_ xkeysib- ATATT api.telegram.org/bot", 40),
    ("pypi- AGE-SECRET-KEY- SG. discord.com/api/webhooks/ discordapp.com/api/webhooks/ office.com/webhookb2/", 50),
    // The armour of a private key, in base64: plain, RSA, EC and OpenSSH.
    ("LS0tLS1CRUdJTiBQUklW LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBFQyBQUklW LS0tLS1CRUdJTiBPUEVOU1NI", 20),
];
pub const KEY_MARK: &str = "PRIVATE KEY";

#[derive(Clone, Copy)]
enum Mark {
    Token { least: usize },
    PrivateKey,
    Url,
    GoAddress,
    OracleUrl,
    TelegramToken,
    CharArray,
    Command,
    KubernetesSecret,
    SecretGenerator,
    Insert,
}

fn marks() -> Vec<(&'static str, Mark)> {
    let mut marks = vec![(KEY_MARK, Mark::PrivateKey), ("://", Mark::Url), ("oracle:thin:", Mark::OracleUrl)];
    marks.extend([(":AA", Mark::TelegramToken), ("secretGenerator:", Mark::SecretGenerator)]);
    marks.push(("\".toCharArray()", Mark::CharArray));
    marks.extend(["@tcp(", "@unix("].map(|mark| (mark, Mark::GoAddress)));
    marks.extend(["INSERT INTO", "insert into"].map(|mark| (mark, Mark::Insert)));
    marks.extend(kubernetes::MARKS.map(|mark| (mark, Mark::KubernetesSecret)));
    marks.extend(commands::programs().map(|program| (program, Mark::Command)));
    for (starts, least) in TOKEN_STARTS {
        marks.extend(starts.split(' ').map(|start| (start, Mark::Token { least })));
    }
    marks
}

pub fn find<'a>(text: &'a str, found: &mut Vec<&'a str>) {
    static MARKS: LazyLock<Vec<(&str, Mark)>> = LazyLock::new(marks);
    static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let spellings = MARKS.iter().map(|(spelling, _)| spelling);
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::DFA))
            .build(spellings)
            .ok()
    });
    let mut token_end = 0;
    let mut secret_end = 0;
    for hit in SEARCHER.iter().flat_map(|searcher| searcher.find_iter(text)) {
        let (spelling, mark) = MARKS[hit.pattern().as_usize()];
        let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
        let starts_word = !before.ends_with(is_identifier_char) || before.ends_with("\\n");
        match mark {
            Mark::Token { least } if starts_word && hit.start() >= token_end => {
                let body = token_body(spelling, after);
                token_end = hit.end() + body.len();
                found.extend(is_token(spelling, body, least).then_some(body));
            }
            Mark::PrivateKey => found.extend(key_lines(after)),
            Mark::Url => found.extend(urls::credential(after)),
            Mark::GoAddress => found.extend(urls::password_before(before)),
            Mark::OracleUrl => found.extend(urls::oracle_password(after)),
            Mark::Command if starts_word => found.extend(commands::password(spelling, before, after)),
            Mark::KubernetesSecret if hit.start() >= secret_end => {
                secret_end = kubernetes::find(text, hit.range(), found)
            }
            Mark::SecretGenerator => kubernetes::find_in_generator(before, after, found),
            Mark::TelegramToken => {
                let body = token_body(spelling, clip(after, 40));
                found.extend((before.ends_with(|c: char| c.is_ascii_digit()) && body.len() == 33).then_some(body));
            }
            Mark::CharArray => found.extend(password_as_chars(before)),
            Mark::Insert => tables::find_in_insert(after, found),
            Mark::Token { .. } | Mark::Command | Mark::KubernetesSecret => {}
        }
    }
}

/// Java takes passwords as arrays of characters. `before` ends with the literal that is turned into one.
fn password_as_chars(before: &str) -> Option<&str> {
    let (_, content) = last_line(before).rsplit_once('"')?;
    let is_alphabet = content.len() > 24 || content.contains("abc") || content.contains("012");
    let has_letters_and_digits = content.contains(char::is_lowercase) && content.contains(char::is_numeric);
    secret_in(content, Look::Mixed).filter(|_| has_letters_and_digits && !is_alphabet)
}

fn token_body<'a>(start: &str, after: &'a str) -> &'a str {
    let joints = match start {
        _ if start.starts_with("LS0t") => "+/=",
        _ if start.contains('/') => "_-/@:",
        _ if start.contains('.') || start == "eyJ" => "_-.",
        _ => "_-",
    };
    run_of(after, |c| c.is_ascii_alphanumeric() || joints.contains(c)).trim_end_matches('.')
}

/// A long name, such as `npm_config_user_agent_of_the_current_process`, is none.
fn is_token(start: &str, body: &str, least: usize) -> bool {
    let longest_run = body.split(['_', '-', '.', '/']).map(str::len).max().unwrap_or(0);
    body.len() >= least
        && !is_placeholder(body)
        && match start {
            "AKIA" | "ASIA" => body.len() == least && !body.contains(|c: char| c.is_lowercase() || c == '_'),
            "eyJ" => body.contains(".eyJ"),
            "dapi" | "SG." | "ATATT" => is_random(body),
            _ if start.len() <= 4 || start == "pypi-" => longest_run >= 20 || is_random(body),
            _ => body.contains(|c: char| c.is_ascii_digit()) || longest_run >= 16 || is_random(body),
        }
}

fn is_placeholder(body: &str) -> bool {
    body.contains("xxxxxx") || body.contains("XXXXXX")
}

/// The base64 after a private key's mark, which may be spread over string literals.
fn key_lines(after_mark: &str) -> Vec<&str> {
    let Some(block) = after_mark.trim_start_matches(" BLOCK").strip_prefix("-----") else { return Vec::new() };
    let block = clip(block, 16 << 10);
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let (block, is_closed) = match block.split_once("-----") {
        Some((inside, mark)) => (inside, mark.starts_with("END")),
        None => (block, false),
    };
    let runs = block.split("\\n").flat_map(|line| line.split(|c| !is_base64(c))).filter(|run| run.len() > 1);
    // A key that is cut short ends with its last full line.
    let runs: Vec<_> = runs.take_while(|run| is_closed || run.len() >= 40).collect();
    // Code that only mentions both marks has no such run.
    if runs.iter().any(|run| run.len() >= 40 && !is_placeholder(run)) { runs } else { Vec::new() }
}
