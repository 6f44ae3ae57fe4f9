//! A finished pack, as Markdown and as records.

use cx_note::{CommandLine, Terms};
use cx_record::Purpose;
use serde::{Deserialize, Serialize};

use crate::left_out::Omissions;
use crate::options::View;

/// One unbroken range of a file. A file that is only named has the lines 0 to 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub view: View,
    pub tokens: usize,
    pub text: String,
    /// The file that this one is nearly the same as.
    pub copy_of: String,
    pub purpose: Purpose,
    /// Set if the file is of a published repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// For each section of the output: its first and last line, and its title.
pub type Contents = Vec<(usize, usize, String)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pack {
    /// The Markdown up to the section on what is left out, which each front words in its own terms.
    pub(crate) body: String,
    pub left_out: Option<Omissions>,
    /// It counts the Markdown as the command line words it.
    pub tokens: usize,
    pub parts: Vec<Part>,
    pub contents: Contents,
}

impl Pack {
    pub fn markdown(&self, terms: &dyn Terms) -> String {
        self.body.clone() + &self.left_out.as_ref().map(|left_out| left_out.section(terms)).unwrap_or_default()
    }

    /// One pack of two, as when some files are in a checkout and others are published.
    pub fn followed_by(mut self, mut next: Self) -> Self {
        let start = self.markdown(&CommandLine) + "\n";
        let shift = start.lines().count();
        self.contents
            .extend(next.contents.into_iter().map(|(first, last, title)| (first + shift, last + shift, title)));
        self.parts.append(&mut next.parts);
        Self { body: start + &next.body, left_out: next.left_out, tokens: self.tokens + 1 + next.tokens, ..self }
    }

    /// Whether it has any line of code, and not only the names of files.
    pub fn shows_code(&self) -> bool {
        self.parts.iter().any(|part| part.start_line > 0)
    }

    /// The parts as JSON lines.
    pub fn as_json(&self) -> anyhow::Result<(String, Contents)> {
        let lines = self.parts.iter().map(|part| Ok(serde_json::to_string(part)? + "\n"));
        let title = |part: &Part| format!("{}:{}-{}", part.path, part.start_line, part.end_line);
        let contents = (1..).zip(&self.parts).map(|(line, part)| (line, line, title(part))).collect();
        Ok((lines.collect::<anyhow::Result<_>>()?, contents))
    }
}
