//! Takes the path out of a line of a list of files, as git prints them.

use std::sync::LazyLock;

use regex::Regex;

use super::logs::regex;
use crate::path::bytes_to_text;

/// Each form has one group, which is the path.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x)
          ^(?:[MTADRCU?!][\x20MTADRCU?!]|\x20[MTADRCU])\x20(.+)$                # status --short
        | ^\t(?:modified|new\x20file|renamed|copied|typechange|both\x20[a-z]+):\x20+(.+)$   # status
        | ^(?:[ACDMRTUX][0-9]*|[0-9-]+\t[0-9-]+|:?[0-7]{6}\x20[^\t]+)\t(?:.*\t)?(.+)$   # --name-status, --numstat, --raw
        | ^\x20(\S.*?)\x20+\|\x20+(?:[0-9]+\x20?[+-]*|Bin.*)$                   # --stat
        | ^\+\+\+\x20(.+?)\t?$                                                  # a patch
        | ^\x20*(?:FAIL|ERROR)\x20+([^\s:]+\.[a-z]+)(?:\x20|$)                  # a test runner's failed file
        ",
    )
});

pub(crate) fn path_in(line: &str) -> Option<String> {
    let entry = ENTRY.captures(line)?.iter().skip(1).flatten().next()?.as_str();
    let path = after_rename(entry);
    let path = unquoted(&path).filter(|(_, rest)| rest.is_empty()).map_or_else(|| path.clone(), |(path, _)| path);
    Some(path.strip_prefix("b/").filter(|_| line.starts_with("+++")).unwrap_or(&path).to_owned())
}

/// The new path of `old -> new`, `old => new` or `folder/{old => new}/name`.
fn after_rename(entry: &str) -> String {
    let Some((old, new)) = entry.split_once(" -> ").or_else(|| entry.split_once(" => ")) else {
        return entry.to_owned();
    };
    match (old.rsplit_once('{'), new.split_once('}')) {
        (Some((start, _)), Some((middle, end))) => {
            format!("{start}{middle}{end}").replace("//", "/").trim_start_matches('/').to_owned()
        }
        _ => new.to_owned(),
    }
}

/// The path in quotes that `text` starts with, and what follows it. Git quotes as C does.
pub(crate) fn unquoted(text: &str) -> Option<(String, &str)> {
    let (mut rest, mut bytes) = (text.strip_prefix('"')?, Vec::new());
    loop {
        let (plain, marked) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend_from_slice(plain.as_bytes());
        let Some(escaped) = marked.strip_prefix('\\') else { return Some((bytes_to_text(&bytes), &marked[1..])) };
        let (byte, length) = match *escaped.as_bytes().first()? {
            b'0'..=b'3' => (u8::from_str_radix(escaped.get(..3)?, 8).ok()?, 3),
            same @ (b'"' | b'\\') => (same, 1),
            // These stand for the codes from 7 on.
            letter => (7 + b"abtnvfr".iter().position(|known| *known == letter)? as u8, 1),
        };
        bytes.push(byte);
        rest = &escaped[length..];
    }
}
