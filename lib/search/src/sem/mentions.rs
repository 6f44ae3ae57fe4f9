//! What a query cites of the code: paths, the frames of a stack trace, and the text of messages.

use aho_corasick::AhoCorasick;
use cx_facts::words;
use cx_record::Role;
use cx_record::path::{name_of, stem_of};
use cx_store::{Field, FileId, Index};

const MAX_PATHS: usize = 40;
/// A name that fits more files than this tells nothing.
const MAX_NAMESAKES: usize = 8;
const QUOTE_WORDS: usize = 4;
const MAX_QUOTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub file: FileId,
    /// 0 if none was given.
    pub line: u32,
    /// Less for the outer frames of a trace, and for a name that several files have.
    pub strength: f32,
}

/// The files that `text` names, strongest first. A path from another machine is matched by its end.
pub fn paths(index: &Index, text: &str) -> Vec<Mention> {
    let mut cited = cited_paths(text);
    // Python lists the innermost frame last.
    if text.contains("most recent call last") {
        cited.reverse();
    }
    let (mut mentions, mut found) = (Vec::<Mention>::new(), 0.0);
    for (path, line) in cited.into_iter().take(MAX_PATHS) {
        let Some(term) = words::stems(stem_of(&path)).pop().or_else(|| words::stems(&path).pop()) else { continue };
        let mut files = index.files_with(Field::Path, term);
        files.retain(|&file| name_of(index.path(file)) == name_of(&path));
        let shared_end = |file: FileId| {
            let own = index.workspace_path(file);
            own.rsplit('/').zip(path.rsplit('/')).take_while(|(own, cited)| own == cited).count()
        };
        let longest = files.iter().map(|&file| shared_end(file)).max().unwrap_or(0);
        // `/usr/lib/go/src/runtime/proc.go` is not this workspace's `proc.go`.
        let is_whole = |file: FileId| longest > 1 || !path.contains('/') || !index.path(file).contains('/');
        files.retain(|&file| shared_end(file) == longest && is_whole(file));
        if files.is_empty() || files.len() > MAX_NAMESAKES {
            continue;
        }
        let strength = 1.0 / (1.0 + 0.25 * found) / (files.len() as f32).sqrt();
        found += 1.0;
        for file in files {
            let line = if line <= index.info(file).lines { line } else { 0 };
            if !mentions.iter().any(|known| (known.file, known.line) == (file, line)) {
                mentions.push(Mention { file, line, strength });
            }
        }
    }
    mentions.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    mentions
}

/// Each word with a file's extension, and the line number that follows it.
fn cited_paths(text: &str) -> Vec<(String, u32)> {
    let is_path_char = |c: char| words::is_identifier_char(c) || "/\\.-@+".contains(c);
    let cite = |word: &str| {
        let path = word.trim_end_matches('.');
        let extension = name_of(path).rsplit_once('.')?.1;
        let after = &text[path.as_ptr().addr() - text.as_ptr().addr() + path.len()..];
        let number = [":line ", ":", "\", line ", "(", " on line ", "#L"].iter().find_map(|it| after.strip_prefix(it));
        let line = number.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let is_extension = extension.starts_with(|c: char| c.is_ascii_lowercase()) && extension.len() <= 10;
        is_extension.then(|| (path.replace('\\', "/"), line.unwrap_or(0)))
    };
    text.split(|c| !is_path_char(c)).filter_map(cite).collect()
}

/// Finds runs of the query's words in string literals, as when it holds an error message with its values filled in.
pub struct Quotes(AhoCorasick);

impl Quotes {
    pub fn of(text: &str) -> Option<Self> {
        let mut runs: Vec<String> = Vec::new();
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().take(MAX_QUOTES).collect();
            let run = |run: &[&str]| run.join(" ").trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
            runs.extend(words.windows(QUOTE_WORDS).map(run).filter(|run| run.len() >= 4 * QUOTE_WORDS));
        }
        runs.truncate(MAX_QUOTES);
        AhoCorasick::new(&runs).ok().filter(|_| !runs.is_empty()).map(Self)
    }

    /// How surely the file is quoted, from 0 to 1, and where.
    pub fn in_file(&self, index: &Index, file: FileId) -> Option<(f32, u32)> {
        let text = index.source(file).text();
        let mut found: Vec<_> = self.0.find_overlapping_iter(text).take(MAX_QUOTES).collect();
        found.retain(|run| index.facts(file).span_at(run.start() as u32).is_some_and(|span| span.role == Role::String));
        let one_message = found.chunk_by(|a, b| b.start() < a.end() + 80).rev().max_by_key(|runs| runs.len())?;
        // One run of a longer query may be chance.
        let (runs, share) = (one_message.len() as i32, one_message.len() as f32 / self.0.patterns_len() as f32);
        Some(((1.0 - 0.5f32.powi(runs - 1)).max(share * share).min(1.0), one_message[0].start() as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_read_in_each_language() {
        for (frame, path, line) in [
            ("\t/go/src/shop/cart.go:22 +0x1d", "/go/src/shop/cart.go", 22),
            ("  File \"app/views.py\", line 7, in get", "app/views.py", 7),
            ("at Cart$1 (Cart.java:41)", "Cart.java", 41),
            (r"in src\Cart.cs:line 9", "src/Cart.cs", 9),
            ("see config.yaml.", "config.yaml", 0),
        ] {
            assert_eq!(cited_paths(frame), [(path.to_owned(), line)]);
        }
    }
}
