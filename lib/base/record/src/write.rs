//! Prints rows as JSON lines, as text or as paths.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{FileLine, Paint, Record, Row, path, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Json,
    Text,
    Paths,
    /// Paths as raw bytes, each ended by a NUL.
    NulPaths,
}

impl Format {
    pub fn is_paths(self) -> bool {
        matches!(self, Self::Paths | Self::NulPaths)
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

    pub fn write_all(&mut self, rows: &[impl Row]) -> io::Result<()> {
        rows.iter().try_for_each(|row| self.write(row))
    }

    /// Text has a line for each file. The other formats are as ever.
    pub fn write_by_file(&mut self, records: &[Record]) -> io::Result<()> {
        if self.format == Format::Text { self.write_all(&FileLine::of(records)) } else { self.write_all(records) }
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

    /// Ends the output, with a notice of any `warnings` where the format has room for one.
    pub fn finish(mut self, warnings: &[String]) -> io::Result<()> {
        if self.format == Format::Text && !warnings.is_empty() {
            writeln!(self.out, "{}", self.paint.faint(&format!("# {}", printable(&warnings.join(". ")))))?;
        }
        self.out.flush()
    }
}
