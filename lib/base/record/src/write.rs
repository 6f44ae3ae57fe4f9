//! Prints rows as JSON lines, as text or as paths.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::keys::Keys;
use crate::{Paint, Record, path, printable};

const PASSAGES_ON_TERMINAL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Json,
    Text,
    Paths,
    /// Paths as raw bytes, each ended by a NUL.
    NulPaths,
}

/// Anything that a tool prints one a line.
pub trait Row: Serialize {
    /// The row with its documented keys. Its own `Serialize` may hold more, so that a response loses nothing.
    fn as_json(&self) -> impl Serialize {
        self
    }

    fn path(&self) -> &str;

    /// The code in its text, and the part of that to mark.
    fn code(&self) -> &str {
        ""
    }

    fn mark(&self) -> &str {
        ""
    }

    /// Every file that the row names.
    fn paths(&self) -> Vec<&str> {
        vec![self.path()]
    }

    /// The row for people, on one line.
    fn as_text(&self) -> String;

    /// The row for people, where one line is not enough.
    fn lines(&self) -> Vec<String> {
        vec![self.as_text()]
    }

    /// The same on a terminal, where nothing reads it back.
    fn brief_lines(&self) -> Vec<String> {
        self.lines()
    }
}

impl Row for Record {
    fn as_json(&self) -> impl Serialize {
        Keys(self)
    }

    fn path(&self) -> &str {
        &self.path
    }

    fn code(&self) -> &str {
        &self.text
    }

    fn mark(&self) -> &str {
        if self.matched.is_empty() { &self.name } else { &self.matched }
    }

    fn paths(&self) -> Vec<&str> {
        std::iter::once(self.path()).chain(self.copy_places().map(|(path, _)| path)).collect()
    }

    fn brief_lines(&self) -> Vec<String> {
        let passages = self.passages.as_ref().map(|all| all[..all.len().min(PASSAGES_ON_TERMINAL)].to_vec());
        Self { passages, ..self.clone() }.lines()
    }

    fn as_text(&self) -> String {
        let (label, remark) = (self.label(), self.remarks());
        // The reader takes what follows the last mark, which must not be a comment in the code.
        let needs_mark = self.change_kind().is_some() && self.text.contains("  #");
        let mark = if remark.is_empty() && !needs_mark { "" } else { "  # " };
        let (line, col) = (self.line.max(1), self.col.max(1));
        format!("{}{}:{line}:{col}: [{label}] {}{mark}{remark}", self.branch, self.path, self.text)
    }
}

pub struct Writer<W> {
    out: W,
    format: Format,
    paint: Paint,
    seen_paths: HashSet<String>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, format: Format) -> Self {
        Self { out, format, paint: Paint::default(), seen_paths: HashSet::new() }
    }

    pub fn painted(self, paint: Paint) -> Self {
        Self { paint, ..self }
    }

    pub fn write(&mut self, row: &impl Row) -> io::Result<()> {
        match self.format {
            Format::Json => {
                serde_json::to_writer(&mut self.out, &row.as_json())?;
                self.out.write_all(b"\n")
            }
            Format::Text => {
                let lines = if self.paint.is_terminal { row.brief_lines() } else { row.lines() };
                lines.iter().try_for_each(|line| writeln!(self.out, "{}", self.paint.line(row, line)))
            }
            Format::Paths | Format::NulPaths => row.paths().into_iter().try_for_each(|path| self.write_path(path)),
        }
    }

    fn write_path(&mut self, path: &str) -> io::Result<()> {
        if !self.seen_paths.insert(path.to_owned()) {
            Ok(())
        } else if self.format == Format::Paths {
            writeln!(self.out, "{}", printable(path))
        } else {
            self.out.write_all(path::locate(Path::new(""), path).as_os_str().as_encoded_bytes())?;
            self.out.write_all(b"\0")
        }
    }

    /// Ends the output, with a notice of any `cuts` where the format has room for one.
    pub fn finish(mut self, cuts: &[String]) -> io::Result<()> {
        if self.format == Format::Text && !cuts.is_empty() {
            writeln!(self.out, "{}", self.paint.faint(&format!("# {}", printable(&cuts.join(". ")))))?;
        }
        self.out.flush()
    }
}
