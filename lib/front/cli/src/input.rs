//! Reads operands, and what is piped in.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{BufReader, IsTerminal, Read};
use std::path::Path;

use anyhow::{Result, bail};
use cx_query::Operands;
use cx_record::path::{has_extension, locate_loosely, to_text};
use cx_record::{Form, Incoming, Reader, clip, tell};
use cx_text::classify::lang_of;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::run::tool_name;

const MAX_RECORDS: usize = 100_000;
const MAX_PATHS: usize = 300_000;
const MAX_PATH_BYTES: usize = 16 << 10;
const MAX_TEXT_BYTES: usize = 1000;
/// For a row of text, whose remarks are still part of it.
const MAX_ROW_BYTES: usize = 4000;

/// Reads stdin only if an operand is `-`, or if there is none and `needed` says that one is needed: agents leave stdin
/// open and silent.
pub fn read_operands(operands: &[OsString], needed: Option<&str>) -> Result<Operands> {
    read(operands, needed, is_here)
}

/// The same, where piped paths may be those of published repositories.
pub(crate) fn read_remote_operands(operands: &[OsString], needed: Option<&str>) -> Result<Operands> {
    read(operands, needed, |path| is_here(path) || may_be_published(path))
}

fn is_here(path: &str) -> bool {
    locate_loosely(Path::new(""), path).exists()
}

/// Only the server knows, so this goes by the look of it. A path with a final slash is asked about as a folder.
fn may_be_published(path: &str) -> bool {
    let is_plain = path.contains('/') && !path.starts_with(['/', '.']) && !path.contains([':', ' ', '\t', '\x1b']);
    is_plain && !path.strip_suffix('/').is_some_and(|folder| lang_of(folder, "").is_known() || has_extension(folder))
}

fn read(operands: &[OsString], needed: Option<&str>, exists: fn(&str) -> bool) -> Result<Operands> {
    let named: Vec<_> =
        operands.iter().filter(|operand| *operand != "-").map(|operand| to_text(Path::new(operand))).collect();
    let stdin = std::io::stdin();
    let reads_stdin = match needed.filter(|_| operands.is_empty()) {
        Some(what) if stdin.is_terminal() => bail!("give {what}, or pipe records in; see `{} --help`", tool_name()),
        Some(_) => true,
        None => named.len() < operands.len(),
    };
    if !reads_stdin {
        return Ok(Operands::named(named));
    }
    let piped = within_bounds(Reader::new(unmarked(stdin.lock()), exists))?;
    Ok(Operands { named, piped: Some(piped) })
}

/// Input with a byte order mark, as from PowerShell, becomes UTF-8. Any other stays as it is: paths are bytes.
fn unmarked(input: impl Read) -> BufReader<impl Read> {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// Keeps [`MAX_RECORDS`] records, and of the rest each new path, so that memory does not grow with the input.
fn within_bounds(records: impl Iterator<Item = Result<Incoming>>) -> Result<Vec<Incoming>> {
    let mut kept = Vec::new();
    let mut path_hashes = HashSet::new();
    let mut beyond = 0;
    let mut has_prose = false;
    for incoming in records {
        let Incoming { mut record, resolved, form } = incoming?;
        // One line shows that the input is a log, however long that is.
        if form == Form::Prose && has_prose {
            continue;
        }
        has_prose |= form == Form::Prose;
        if record.path.len() > MAX_PATH_BYTES {
            bail!("a piped path has {} bytes; send records or PATH:LINE, one a line", record.path.len());
        }
        let is_new = path_hashes.insert(cx_disk::hash(record.path.as_bytes()));
        if path_hashes.len() > MAX_PATHS {
            bail!("over {MAX_PATHS} different paths were piped in; name their folder instead");
        } else if kept.len() < MAX_RECORDS {
            let most = if form == Form::Text { MAX_ROW_BYTES } else { MAX_TEXT_BYTES };
            for text in [&mut record.text, &mut record.why] {
                if text.len() > most {
                    *text = clip(text, 0);
                }
            }
            kept.push(Incoming { record, resolved, form });
        } else {
            beyond += 1;
            let form = if form == Form::Text { Form::Exact } else { form };
            if is_new {
                kept.push(Incoming::path(record.path, form));
            }
        }
    }
    if beyond > 0 {
        tell(
            tool_name(),
            &format!(
                "of the {beyond} piped records after the first {MAX_RECORDS}, only their files count; narrow the input"
            ),
        );
    }
    Ok(kept)
}

/// Free text, such as a task, or stdin for `-`. Only its start matters, so no more than a megabyte is read.
pub fn text_operand(operand: &OsStr) -> Result<String> {
    if operand != "-" {
        return Ok(operand.to_string_lossy().into_owned());
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(1 << 20).read_to_end(&mut bytes)?;
    Ok(cx_text::Encoding::UTF_8.decode(&bytes).text)
}
