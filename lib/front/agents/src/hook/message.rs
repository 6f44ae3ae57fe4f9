//! What the user typed, apart from what an editor or the agent has put before it.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// The tags in which Claude Code's extension for VS Code tells of the editor's state.
const EDITOR_TAGS: [&str; 4] = ["ide_", "terminal", "browser", "pasted_content"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The file in a tag, with the first of the selected lines if there are any.
static FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:lines ([0-9]+) to [0-9]+ )?(?:from|file) (/[^\n]*?)(?::\n| in the (?:IDE|editor))"));
/// Words that point at what the user is looking at.
static POINTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(this|these|the (open|current|selected)) (file|code|function|method|class|module|component|test|line|block)",
    )
});

#[derive(Debug, PartialEq)]
pub struct Message {
    pub text: String,
    /// The full path of the file that is open in the editor.
    pub open_file: Option<String>,
    /// Where the selection in that file starts.
    pub line: Option<u32>,
}

impl Message {
    /// `None` for a slash command, and for an agent's own notice.
    pub fn read(prompt: &str) -> Option<Self> {
        let mut message = Self { text: String::new(), open_file: None, line: None };
        let mut rest = prompt.trim();
        while let Some((tag, content, after)) = element(rest) {
            if !EDITOR_TAGS.iter().any(|known| tag.starts_with(known)) {
                // Markup of the user's own is followed by a question.
                if after.is_empty() || tag.contains(['-', '_']) {
                    return None;
                }
                break;
            }
            if let Some(found) = FILE.captures(content).filter(|_| tag.starts_with("ide_") && message.line.is_none()) {
                message.line = found.get(1).and_then(|line| line.as_str().parse().ok());
                message.open_file = Some(found[2].to_owned());
            }
            rest = after;
        }
        message.text = rest.to_owned();
        (!is_command(rest.split_whitespace().next()?)).then_some(message)
    }

    /// The place in the editor, as a path from `folder`, if the message is about that.
    pub fn place_meant(&self, folder: &Path) -> Option<String> {
        let path = self.open_path(folder)?;
        match self.line {
            Some(line) => Some(format!("{path}:{line}")),
            None => POINTING.is_match(&self.text).then_some(path),
        }
    }

    /// The open file as records name it, if it is there.
    pub fn open_path(&self, folder: &Path) -> Option<String> {
        let file = Path::new(self.open_file.as_ref()?).canonicalize().ok()?;
        Some(cx_record::path::to_text(&cx_record::path::relative(folder, &file)))
    }
}

/// The tag and content of the element with which `text` begins, and what follows it.
fn element(text: &str) -> Option<(&str, &str, &str)> {
    let (opening, rest) = text.strip_prefix('<')?.split_once('>')?;
    let tag = opening.split_whitespace().next()?;
    let (content, after) = rest.split_once(&format!("</{tag}>"))?;
    Some((tag, content, after.trim_start()))
}

/// A path or a URL has a further slash, or an extension.
fn is_command(word: &str) -> bool {
    word.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']))
}
