//! Has one `cx-index` parse the dependencies that a query reads, since a query's threads lack the stack for that.

use std::io::{BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result};
use bincode::{Decode, Encode};
use cx_facts::{Body, Outline};
use cx_language::Lang;

use crate::format::codec::{decode, encode};
use crate::update::tool;

#[derive(Encode, Decode)]
struct Request {
    path: String,
    lang: Lang,
    text: String,
    wants_body: bool,
}

pub struct Outliner {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Outliner {
    pub fn start() -> Result<Self> {
        let mut command = tool("cx-index");
        command.args(["--for-query", "outline"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let (requests, replies) = process.stdin.take().zip(process.stdout.take()).context("it has no pipes")?;
        Ok(Self { process, requests, replies: BufReader::new(replies) })
    }

    /// The facts of a text. The body is empty unless it is wanted.
    pub fn parse(&mut self, path: &str, lang: Lang, text: &str, wants_body: bool) -> Result<(Outline, Body)> {
        send(&mut self.requests, &Request { path: path.to_owned(), lang, text: text.to_owned(), wants_body })?;
        receive(&mut self.replies)
    }
}

impl Drop for Outliner {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// The other end: answers the requests on stdin until there are no more.
pub fn serve_outlines(extract: impl Fn(&str, Lang, &str) -> Option<(Outline, Body)>) -> Result<()> {
    let mut replies = BufWriter::new(std::io::stdout().lock());
    while let Ok(Request { path, lang, text, wants_body }) = receive(&mut std::io::stdin().lock()) {
        let (outline, body) = extract(&path, lang, &text).unwrap_or_default();
        send(&mut replies, &(outline, if wants_body { body } else { Body::default() }))?;
    }
    Ok(())
}

fn send(pipe: &mut impl Write, message: &impl Encode) -> Result<()> {
    let bytes = encode(message)?;
    pipe.write_all(&(bytes.len() as u64).to_le_bytes())?;
    pipe.write_all(&bytes)?;
    Ok(pipe.flush()?)
}

fn receive<T: Decode<()>>(pipe: &mut impl Read) -> Result<T> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    Ok(decode(&bytes)?)
}
