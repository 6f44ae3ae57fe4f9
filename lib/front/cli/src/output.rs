//! Prints rows and notes in the format that the user, or the terminal, asks for.

use std::io::{BufWriter, IsTerminal, StdoutLock, Write};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use cx_note::Notes;
use cx_record::{Format, Paint, Row, Writer, tell};
use cx_secrets as secrets;

use crate::Exit;
use crate::run::tool_name;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum FormatName {
    /// One JSON object a line
    Json,
    /// path:line:col: [role within] text
    Text,
    /// Each file once
    Paths,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// How to print [default: $CX_FORMAT, else text on a terminal and json elsewhere]
    #[arg(long, value_name = "FORMAT", overrides_with = "plain")]
    format: Option<FormatName>,

    /// The same as --format text
    #[arg(short, long)]
    plain: bool,

    /// Print each path once, as raw bytes ended by NUL, for xargs -0
    #[arg(short = '0', long)]
    null: bool,

    #[command(flatten)]
    masking: Masking,
}

/// [`crate::run`] acts on it, before any file is read.
#[derive(Args, Clone, Debug)]
pub struct Masking {
    /// Show passwords and tokens, not stars in their place
    #[arg(long)]
    no_mask: bool,
}

pub const MASK_NOTICE: &str = "secrets are masked with *; --no-mask shows them";

pub fn write_stdout(write: impl FnOnce(BufWriter<StdoutLock<'_>>) -> std::io::Result<()>) -> Result<()> {
    write(BufWriter::with_capacity(64 << 10, std::io::stdout().lock()))
        .context("cannot write the output; check where it is redirected to")
}

pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_stdout(|mut stdout| stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

impl Output {
    pub fn format(&self) -> Result<Format> {
        let chosen = match (self.format, std::env::var("CX_FORMAT").ok().filter(|name| !name.is_empty())) {
            _ if self.null => return Ok(Format::NulPaths),
            _ if self.plain => FormatName::Text,
            (Some(chosen), _) => chosen,
            (None, Some(name)) => match FormatName::from_str(&name, true) {
                Ok(chosen) => chosen,
                Err(_) => bail!("CX_FORMAT is `{name}`; set it to json, text or paths"),
            },
            (None, None) if std::io::stdout().is_terminal() => FormatName::Text,
            (None, None) => FormatName::Json,
        };
        Ok(match chosen {
            FormatName::Json => Format::Json,
            FormatName::Text => Format::Text,
            FormatName::Paths => Format::Paths,
        })
    }

    pub fn lists_paths(&self) -> bool {
        matches!(self.format(), Ok(Format::Paths | Format::NulPaths))
    }

    pub fn print(&self, rows: &[impl Row], notes: &Notes) -> Result<Exit> {
        let (format, mut notes) = (self.format()?, notes.clone());
        if !self.lists_paths()
            && secrets::has_masked()
            && rows.iter().any(|row| secrets::shows_mask(row.lines().concat().as_bytes()))
        {
            notes.warn(MASK_NOTICE);
        }
        let quoting = rows.iter().filter(|_| !self.lists_paths());
        if let Some(notice) = cx_store::misread::notice(quoting.map(|row| (row.path(), row.as_text()))) {
            notes.remark(notice);
        }
        notes.remarks.extend(cx_store::denied::notice().map(Into::into));
        write_stdout(|stdout| {
            let mut writer = Writer::new(stdout, format).painted(Paint::detect());
            rows.iter().try_for_each(|row| writer.write(row))?;
            writer.finish(&Vec::from_iter(notes.warnings.iter().map(ToString::to_string)))
        })?;
        // Text has the cuts in its last line, but a pipe may take that out of sight.
        let are_cuts_seen = format == Format::Text && std::io::stdout().is_terminal();
        notes
            .remarks
            .iter()
            .chain(notes.warnings.iter().filter(|_| !are_cuts_seen))
            .for_each(|note| tell(tool_name(), &note.to_string()));
        Ok(Exit::found_if(!rows.is_empty()))
    }
}
