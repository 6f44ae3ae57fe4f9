//! Answers a request, and prints its rows and notes in the format that the user, or the terminal, asks for.

use std::ffi::OsString;
use std::io::{BufWriter, IsTerminal, StdoutLock, Write};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};
use cx_note::{CommandLine, Note, Notes};
use cx_query::remote::Divisible;
use cx_query::{Answer, Context, Filters, Operands, Request, Response, Results, Rows};
use cx_record::{Format, Paint, Writer, tell};
use cx_workspace::Workspace;

use crate::input::{read_operands, read_remote_operands};
use crate::remote::Client;
use crate::run::{Exit, tool_name};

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

/// [`crate::run`] refuses it if the tool is confined.
#[derive(Args, Clone, Debug)]
pub struct Masking {
    /// Show passwords and tokens, not stars in their place
    #[arg(long)]
    no_mask: bool,
}

#[derive(Args, Clone, Copy, Debug)]
pub struct Remote {
    /// Ask the server at $CX_REMOTE, with the token in $CX_TOKEN, about all repositories that are published there.
    /// Their paths are NAME/path
    #[arg(long, conflicts_with = "no_mask")]
    remote: bool,
}

type Stdout<'a> = BufWriter<StdoutLock<'a>>;

pub fn write_stdout(write: impl FnOnce(Stdout<'_>) -> std::io::Result<()>) -> Result<()> {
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

    /// Answers a question about the workspace around the current folder.
    pub fn respond(&self, question: impl Answer, filters: impl Into<Filters>) -> Result<(Rows, Notes)> {
        as_rows(self.masking.respond(&self.request(question, filters)?)?)
    }

    fn request<Q>(&self, question: Q, filters: impl Into<Filters>) -> Result<Request<Q>> {
        Ok(Request { question, filters: filters.into(), format: self.format()? })
    }

    /// Answers a question, and prints its rows and notes.
    pub fn answer(&self, question: impl Answer, filters: impl Into<Filters>) -> Result<Exit> {
        self.print_rows(self.respond(question, filters)?)
    }

    /// The same, for a question that may be for a server.
    pub fn answer_from(&self, remote: Remote, question: impl Divisible, filters: impl Into<Filters>) -> Result<Exit> {
        self.print_rows(as_rows(self.masking.respond_from(remote, &self.request(question, filters)?)?)?)
    }

    fn print_rows(&self, (rows, notes): (Rows, Notes)) -> Result<Exit> {
        self.print(&notes, |writer| rows.write_to(writer))?;
        Ok(Exit::found_if(!rows.is_empty()))
    }

    /// Prints the rows that `write` writes, and then the notes.
    pub fn print(
        &self,
        notes: &Notes,
        write: impl FnOnce(&mut Writer<Stdout<'_>>) -> std::io::Result<()>,
    ) -> Result<()> {
        let format = self.format()?;
        let warnings: Vec<_> = notes.warnings.iter().map(Note::to_string).collect();
        write_stdout(|stdout| {
            let mut writer = Writer::new(stdout, format).painted(Paint::detect());
            write(&mut writer)?;
            writer.finish(&warnings)
        })?;
        tell_notes(&notes.remarks);
        // Text has the warnings in its last line, but a pipe may take that out of sight.
        if format != Format::Text || !share_destination() {
            tell_notes(&notes.warnings);
        }
        Ok(())
    }
}

impl Masking {
    /// Answers a request about the workspace around the current folder. A failure becomes the error.
    pub fn respond(&self, request: &Request<impl Answer>) -> Result<(Results, Notes)> {
        unless_failed(request.respond(&self.context()?))
    }

    /// The same, for a request that may be for a server.
    pub fn respond_from(&self, remote: Remote, request: &Request<impl Divisible>) -> Result<(Results, Notes)> {
        if !remote.remote {
            return self.respond(request);
        }
        unless_failed(cx_query::remote::respond(request, &Client::from_environment()?, self.context().ok().as_ref())?)
    }

    fn context(&self) -> Result<Context> {
        let mut workspace = Workspace::find()?;
        workspace.access.shows_secrets = self.no_mask;
        Ok(Context { workspace, session: Default::default(), cancel: Default::default() })
    }
}

impl Remote {
    pub fn is_set(self) -> bool {
        self.remote
    }

    /// Like [`read_operands`], for a tool that may ask a server.
    pub fn read_operands(self, operands: &[OsString], needed: Option<&str>) -> Result<Operands> {
        if self.remote { read_remote_operands(operands, needed) } else { read_operands(operands, needed) }
    }
}

fn unless_failed(Response { results, notes }: Response) -> Result<(Results, Notes)> {
    match results {
        Ok(results) => Ok((results, notes)),
        Err(failure) => {
            tell_notes(notes.iter());
            bail!(failure.say(&CommandLine))
        }
    }
}

fn as_rows(answer: (Results, Notes)) -> Result<(Rows, Notes)> {
    match answer {
        (Results::Rows(rows), notes) => Ok((rows, notes)),
        (Results::Pack(_), _) => bail!("a pack cannot be printed as rows"),
    }
}

/// Whether stdout and stderr go to one place, as on a terminal and in an agent's shell.
fn share_destination() -> bool {
    let identity = |stream: BorrowedFd<'_>| rustix::fs::fstat(stream).ok().map(|file| (file.st_dev, file.st_ino));
    identity(std::io::stdout().as_fd()).is_some_and(|own| Some(own) == identity(std::io::stderr().as_fd()))
}

/// Writes notes to stderr, in the terms of the command line.
pub fn tell_notes<'a>(notes: impl IntoIterator<Item = &'a Note>) {
    for note in notes {
        tell(tool_name(), &note.to_string());
    }
}
