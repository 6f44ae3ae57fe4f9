//! A finished pack, as Markdown and as records.

use cx_note::Terms;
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
