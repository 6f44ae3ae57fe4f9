//! Operands, and the records that are piped in.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, Read};
use std::path::Path;

use anyhow::{Result, bail};
use cx_navigate::{Piped, Target};
use cx_record::path::{locate, to_text};
use cx_record::{Choice, Incoming, Notes, Reader, Record, clip, tell};
use cx_store::{FileSet, Index, Selection};

use crate::run::tool_name;

const MAX_RECORDS: usize = 100_000;
const MAX_PATHS: usize = 300_000;
const MAX_PATH_BYTES: usize = 16 << 10;
const MAX_TEXT_BYTES: usize = 1000;

pub struct Operands {
    /// Without any `-`.
    pub named: Vec<String>,
    /// `None` if stdin was not read.
    pub piped: Option<Vec<Incoming>>,
}

impl Operands {
    /// Reads stdin only if an operand is `-`, or if there is none and `needed` says that one is needed: agents leave
    /// stdin open and silent.
    pub fn read(operands: &[OsString], needed: Option<&str>) -> Result<Self> {
        let named: Vec<_> =
            operands.iter().filter(|operand| *operand != "-").map(|operand| to_text(Path::new(operand))).collect();
        let stdin = std::io::stdin();
        let reads_stdin = match needed.filter(|_| operands.is_empty()) {
            Some(what) if stdin.is_terminal() => bail!("give {what}, or pipe records in; see `{} --help`", tool_name()),
            Some(_) => true,
            None => named.len() < operands.len(),
        };
        let exists = |path: &str| locate(Path::new(""), path).exists();
        let piped = reads_stdin.then(|| within_bounds(Reader::new(stdin.lock(), exists))).transpose()?;
        Ok(Self { named, piped })
    }

    /// The piped records, in their files.
    pub fn records(&self, index: &mut Index, notes: &mut Notes) -> Result<Vec<Piped>> {
        let Some(piped) = &self.piped else { return Ok(Vec::new()) };
        if piped.is_empty() {
            notes.remark("no records came in");
        }
        Piped::locate(index, piped, notes)
    }

    pub fn targets(&self, index: &mut Index, symbols: &[String], notes: &mut Notes) -> Result<Vec<Target>> {
        let mut targets = symbols.iter().map(|name| Target::symbol(name)).collect::<Result<Vec<_>>>()?;
        for operand in &self.named {
            targets.push(Target::parse(index, operand)?);
        }
        targets.extend(self.records(index, notes)?.into_iter().map(|piped| Target::Piped(piped.into())));
        targets.extend(Target::gone(index, self.piped.as_deref().unwrap_or_default()));
        Ok(targets)
    }
}

/// Keeps [`MAX_RECORDS`] records, and of the rest each new path, so that memory does not grow with the input.
fn within_bounds(records: impl Iterator<Item = Result<Incoming>>) -> Result<Vec<Incoming>> {
    let (mut kept, mut paths, mut beyond) = (Vec::new(), HashSet::new(), 0);
    for incoming in records {
        let Incoming { mut record, resolved } = incoming?;
        if record.path.len() > MAX_PATH_BYTES {
            bail!("a piped path has {} bytes; send records or PATH:LINE, one a line", record.path.len());
        }
        let is_new = paths.insert(cx_store::hash(record.path.as_bytes()));
        if paths.len() > MAX_PATHS {
            bail!("over {MAX_PATHS} different paths were piped in; name their folder instead");
        } else if kept.len() < MAX_RECORDS {
            [&mut record.text, &mut record.why]
                .into_iter()
                .filter(|it| it.len() > MAX_TEXT_BYTES)
                .for_each(|it| *it = clip(it, 0));
            kept.push(Incoming { record, resolved });
        } else {
            beyond += 1;
            kept.extend(
                is_new.then(|| Incoming { record: Record { path: record.path, ..Record::default() }, resolved: false }),
            );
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
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Limits a search to the paths among its operands and the files of its piped records, and gives those records.
pub fn narrow_to_piped(
    index: &mut Index,
    operands: &Operands,
    selection: &mut Selection,
    notes: &mut Notes,
) -> Result<Vec<Piped>> {
    let mut wanted = operands.named.iter().map(|path| index.select(path)).collect::<Result<Vec<_>>>()?;
    let records = operands.records(index, notes)?;
    if operands.piped.is_some() {
        wanted.push(FileSet::of(records.iter().map(|piped| piped.file)));
    }
    let name = if operands.piped.is_some() { "the piped records" } else { "the given paths" };
    selection.scopes.push((name, Choice { wanted, unwanted: Vec::new() }));
    Ok(records)
}
