//! What a query cites of the code: paths, and the frames of a stack trace.

use cx_facts::keys;
use cx_language::conventions::messages::{BEFORE_LINE_NUMBER, INNERMOST_FRAME_LAST};
use cx_rank::search::SEARCH;
use cx_record::path::{name_of, stem_of};
use cx_store::{Field, FileId, Index, Lookup};
use cx_text::words;

const MAX_PATHS: usize = 40;
/// A name that fits more files than this tells nothing.
const MAX_NAMESAKES: usize = 8;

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
    if text.contains(INNERMOST_FRAME_LAST) {
        cited.reverse();
    }
    cited.truncate(MAX_PATHS);
    index.will_look_up(cited.iter().map(|(path, _)| Lookup::Term(Field::Key, keys::stem(stem_of(path)))));
    let mut mentions = Vec::<Mention>::new();
    let mut earlier_paths = 0.0;
    for (path, line) in cited {
        let files = files_ending_like(index, &path);
        if files.is_empty() || files.len() > MAX_NAMESAKES {
            continue;
        }
        let strength = 1.0 / (1.0 + SEARCH.citation.later_path * earlier_paths) / (files.len() as f32).sqrt();
        earlier_paths += 1.0;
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

/// The files whose paths have the longest end in common with `path`.
fn files_ending_like(index: &Index, path: &str) -> Vec<FileId> {
    let mut files = index.files_called(name_of(path));
    let shared_end = |file: FileId| {
        let own = index.workspace_path(file);
        own.rsplit('/').zip(path.rsplit('/')).take_while(|(own, cited)| own == cited).count()
    };
    let longest = files.iter().map(|&file| shared_end(file)).max().unwrap_or(0);
    // `/usr/lib/go/src/runtime/proc.go` is not this workspace's `proc.go`.
    let is_whole = |file: FileId| longest > 1 || !path.contains('/') || !index.path(file).contains('/');
    files.retain(|&file| shared_end(file) == longest && is_whole(file));
    files
}

/// Each word with a file's extension, and the line number that follows it.
fn cited_paths(text: &str) -> Vec<(String, u32)> {
    let is_path_char = |c: char| words::is_identifier_char(c) || "/\\.-@+".contains(c);
    let cite = |word: &str| {
        let path = word.trim_end_matches('.');
        let extension = name_of(path).rsplit_once('.')?.1;
        let after = &text[path.as_ptr().addr() - text.as_ptr().addr() + path.len()..];
        let number = BEFORE_LINE_NUMBER.iter().find_map(|it| after.strip_prefix(it));
        let line = number.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let is_extension = extension.starts_with(|c: char| c.is_ascii_lowercase()) && extension.len() <= 10;
        is_extension.then(|| (path.replace('\\', "/"), line.unwrap_or(0)))
    };
    text.split(|c| !is_path_char(c)).filter_map(cite).collect()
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
