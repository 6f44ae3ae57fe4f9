//! Works out the path that a script sources, from the variables and commands that say where the script itself is.

use cx_record::Role;

use crate::paths::{nearest, with_stem};
use crate::prelude::*;

/// Stands for the folder of the root, with which every path that is worked out starts.
const ROOT: &str = "\0";
/// How many variables and commands may stand inside each other.
const MAX_DEPTH: usize = 8;
/// A longer text is no path, and would make the work of expanding it grow.
const MAX_BYTES: usize = 400;
/// How far above the root the folder that an unknown variable holds may be.
const MAX_LEVELS_ABOVE_ROOT: usize = 2;

/// The files that `source spelling` may load, the likeliest first, and whether the script leaves no doubt of it.
pub fn sourced(index: &Index, file: FileId, spelling: &str) -> (Vec<FileId>, bool) {
    let expanded = Script { index, file }.expand(spelling, 0);
    if let Some(path) = expanded.as_deref().and_then(|path| path.strip_prefix(ROOT)) {
        let found = index.follow(index.root_of(file), &cx_record::path::join("", path.trim_start_matches('/')));
        return (Vec::from_iter(found.and_then(|(root, path)| index.find_file(root, &path))), true);
    }
    let is_literal = expanded.is_some();
    let Some(path) = expanded.filter(|path| !path.starts_with(['/', '~'])).or_else(|| literal_end(spelling)) else {
        return (Vec::new(), true);
    };
    // A relative path starts from wherever the script is run.
    let levels = index.path(file).matches('/').count() + MAX_LEVELS_ABOVE_ROOT;
    let mut files: Vec<_> =
        (0..=levels).filter_map(|up| index.find_beside(file, &format!("{}{path}", "../".repeat(up)))).collect();
    files.dedup();
    if !is_literal || files.is_empty() {
        let ending = format!("/{}", path.trim_start_matches("./").trim_start_matches("../"));
        let is_further = |other: &FileId| index.path(*other).ends_with(&ending) && !files.contains(other);
        let others = with_stem(index, cx_record::path::stem_of(&path)).filter(is_further).collect();
        files.extend(nearest(index, file, others));
        files.retain(|&other| other != file);
        return (files, false);
    }
    let is_certain = files.len() == 1;
    (files, is_certain)
}

/// What follows the last expansion of a path: `lib/a.sh` of `"$ROOT/lib/a.sh"`.
fn literal_end(spelling: &str) -> Option<String> {
    let path = spelling.replace(['"', '\''], "");
    path[path.rfind(['$', '}', ')', '`'])?..].split_once('/').map(|(_, end)| end.to_owned())
}

/// The length of the start of `text` up to a character for which `ends` holds, outside quotes and brackets.
fn length_until(text: &str, ends: impl Fn(char) -> bool) -> usize {
    let mut open = Vec::new();
    for (at, c) in text.char_indices() {
        match c {
            _ if open.last() == Some(&c) => {
                open.pop();
            }
            _ if open.is_empty() && ends(c) => return at,
            '"' | '\'' | '`' => open.push(c),
            '(' => open.push(')'),
            '{' => open.push('}'),
            _ => {}
        }
    }
    text.len()
}

/// The words of a command, without its options and redirections.
fn words_of(mut command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while !command.is_empty() {
        let (word, rest) = command.split_at(length_until(command, |c| c.is_ascii_whitespace() || c == ';'));
        words.push(word);
        command = rest.get(1..).unwrap_or_default();
    }
    let is_noise = |word: &str| {
        word.is_empty()
            || word.contains('>')
            || ["/dev/null", "&&", "||", "exit", "1", "CDPATH=", "CDPATH=''"].contains(&word)
    };
    words.retain(|word| !is_noise(word) && (!word.starts_with('-') || *word == "--show-toplevel"));
    words
}

fn folder_of(path: &str) -> String {
    let is_plain = |name: &str| !matches!(name, "." | ".." | "");
    path.rsplit_once('/')
        .filter(|(_, name)| is_plain(name))
        .map_or_else(|| format!("{path}/.."), |(folder, _)| folder.to_owned())
}

struct Script<'a> {
    index: &'a Index,
    file: FileId,
}

impl Script<'_> {
    /// `None` if the script does not tell.
    fn expand(&self, word: &str, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH || word.len() > MAX_BYTES || word.matches('$').count() > 4 {
            return None;
        }
        let (mut expanded, mut rest) = (String::new(), word);
        while let Some(at) = rest.find(['$', '`']) {
            expanded.push_str(&rest[..at]);
            let start = &rest[at..];
            let (value, after) = if let Some(inner) = start.strip_prefix("$(") {
                let (command, after) = inner.split_at(length_until(inner, |c| c == ')'));
                (self.output(command, depth + 1)?, after.get(1..)?)
            } else if let Some(inner) = start.strip_prefix('`') {
                let (command, after) = inner.split_once('`')?;
                (self.output(command, depth + 1)?, after)
            } else if let Some(inner) = start.strip_prefix("${") {
                let (parameter, after) = inner.split_at(length_until(inner, |c| c == '}'));
                (self.parameter(parameter, depth + 1)?, after.get(1..)?)
            } else {
                let after = start[1..].trim_start_matches(cx_text::words::is_identifier_char);
                (self.parameter(&start[1..start.len() - after.len()], depth + 1)?, after)
            };
            expanded.push_str(&value);
            rest = after;
        }
        expanded.push_str(rest);
        Some(expanded.replace(['"', '\''], "")).filter(|expanded| expanded.len() <= MAX_BYTES)
    }

    fn parameter(&self, parameter: &str, depth: usize) -> Option<String> {
        if let Some(path) = parameter.strip_suffix("%/*") {
            return self.parameter(path, depth + 1).filter(|_| depth < MAX_DEPTH).map(|path| folder_of(&path));
        }
        if matches!(parameter.trim_end_matches(":-$0"), "0" | "BASH_SOURCE" | "BASH_SOURCE[0]") {
            return Some(format!("{ROOT}/{}", self.index.path(self.file)));
        }
        self.expand(self.assigned(parameter)?, depth)
    }

    fn output(&self, command: &str, depth: usize) -> Option<String> {
        match words_of(command)[..] {
            ["dirname", path] => self.expand(path, depth).map(|path| folder_of(&path)),
            ["cd" | "pushd", path, "pwd"] | ["realpath" | "readlink", path] => self.expand(path, depth),
            ["git", "rev-parse", "--show-toplevel"] => Some(ROOT.to_owned()),
            _ => None,
        }
    }

    /// The word that the script assigns to a variable, if it assigns no other.
    fn assigned(&self, name: &str) -> Option<&str> {
        let (facts, source) = (self.index.facts(self.file), self.index.source(self.file));
        let id = facts.find_name(name)?;
        let defined = DefRef::named(self.index, self.file, name).map(|def| def.get(self.index).at);
        let declared = facts.body.locals.iter().filter(|local| local.name == id).map(|local| local.at);
        let written = facts.body.refs_named(id).into_iter().filter(|used| used.role == Role::Write).map(|used| used.at);
        let mut words = Vec::new();
        for at in defined.chain(declared).chain(written) {
            let rest = source.slice(at + name.len() as u32, source.line_start(source.line_of(at) + 1));
            match rest.strip_prefix('=') {
                Some(value) => words.push(&value[..length_until(value, |c| c.is_whitespace() || c == ';')]),
                // `local dir` alone assigns nothing.
                None if facts.local_at(at).is_some() && rest.trim().is_empty() => {}
                None => return None,
            }
        }
        words.dedup();
        if let [only] = words[..] { Some(only) } else { None }
    }
}
