//! Operands, and the records that are piped in.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{BufReader, IsTerminal, Read};
use std::path::Path;

use anyhow::{Result, bail};
use cx_navigate::{Piped, Target, name_referents};
use cx_note::{Culprit, Notes};
use cx_record::path::{locate_loosely, to_text};
use cx_record::{Choice, Form, Incoming, Reader, clip, tell};
use cx_store::{FileId, FileSet, Index, LeftOut, Reach, misread};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::run::tool_name;

const MAX_RECORDS: usize = 100_000;
const MAX_PATHS: usize = 300_000;
const MAX_PATH_BYTES: usize = 16 << 10;
const MAX_TEXT_BYTES: usize = 1000;
/// For a row of text, whose remarks are still part of it.
const MAX_ROW_BYTES: usize = 4000;

/// One of a selection's scopes.
type Scope = (Culprit, Choice<FileSet>);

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
        let exists = |path: &str| locate_loosely(Path::new(""), path).exists();
        let piped = reads_stdin.then(|| within_bounds(Reader::new(unmarked(stdin.lock()), exists))).transpose()?;
        Ok(Self { named, piped })
    }

    /// The piped records, in their files.
    pub fn records(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<Vec<Piped>> {
        let Some(piped) = &self.piped else { return Ok(Vec::new()) };
        if piped.is_empty() {
            notes.remark("no records came in");
        }
        Piped::locate_within(index, piped, reach, notes)
    }

    /// What each of the named paths holds.
    fn paths(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<Vec<FileSet>> {
        let (mut sets, mut left_out) = (Vec::new(), Vec::new());
        for path in &self.named {
            match index.select_named(path, reach) {
                Ok(set) => sets.push(set),
                Err(error) => left_out.push(error.downcast::<LeftOut>()?),
            }
        }
        LeftOut::report(left_out, !sets.is_empty() || self.piped.is_some(), notes)?;
        Ok(sets)
    }

    /// The indexed files of the paths and records, in order and each once.
    pub fn files(&self, index: &mut Index, notes: &mut Notes) -> Result<Vec<FileId>> {
        let mut files: Vec<_> = self.paths(index, Reach::Indexed, notes)?.iter().flat_map(FileSet::files).collect();
        files.extend(self.records(index, Reach::Indexed, notes)?.iter().map(|piped| piped.file));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(*file));
        Ok(files)
    }

    /// What a search is limited to: the named paths and the files of the piped records. Also gives those records.
    pub fn scope(&self, index: &mut Index, reach: Reach, notes: &mut Notes) -> Result<(Scope, Vec<Piped>)> {
        let mut wanted = self.paths(index, reach, notes)?;
        let records = self.records(index, reach, notes)?;
        if self.piped.is_some() {
            wanted.push(FileSet::of(records.iter().map(|piped| piped.file)));
        }
        let name = if self.piped.is_some() { Culprit::PipedRecords } else { Culprit::GivenPaths };
        Ok(((name, Choice { wanted, unwanted: Vec::new() }), records))
    }

    pub fn targets(&self, index: &mut Index, symbols: &[String], notes: &mut Notes) -> Result<Vec<Target>> {
        let mut targets = symbols.iter().map(|name| Target::symbol(name)).collect::<Result<Vec<_>>>()?;
        for operand in &self.named {
            targets.push(Target::parse(index, operand)?);
        }
        for target in &targets {
            if let Target::Symbol(name) = target {
                misread::note_search(index, name);
            }
        }
        let mut records = self.records(index, Reach::Indexed, notes)?;
        name_referents(index, &mut records);
        targets.extend(records.into_iter().map(|piped| Target::Piped(piped.into())));
        targets.extend(Target::gone(index, self.piped.as_deref().unwrap_or_default()));
        Ok(targets)
    }
}

/// Input with a byte order mark, as from PowerShell, becomes UTF-8. Any other stays as it is: paths are bytes.
fn unmarked(input: impl Read) -> BufReader<impl Read> {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// Keeps [`MAX_RECORDS`] records, and of the rest each new path, so that memory does not grow with the input.
fn within_bounds(records: impl Iterator<Item = Result<Incoming>>) -> Result<Vec<Incoming>> {
    let (mut kept, mut paths, mut beyond) = (Vec::new(), HashSet::new(), 0);
    let mut has_prose = false;
    for incoming in records {
        let Incoming { mut record, resolved, form } = incoming?;
        // One line shows that the input is a log, however long that is.
        if form == Form::Prose && std::mem::replace(&mut has_prose, true) {
            continue;
        }
        if record.path.len() > MAX_PATH_BYTES {
            bail!("a piped path has {} bytes; send records or PATH:LINE, one a line", record.path.len());
        }
        let is_new = paths.insert(cx_store::hash(record.path.as_bytes()));
        if paths.len() > MAX_PATHS {
            bail!("over {MAX_PATHS} different paths were piped in; name their folder instead");
        } else if kept.len() < MAX_RECORDS {
            let most = if form == Form::Text { MAX_ROW_BYTES } else { MAX_TEXT_BYTES };
            [&mut record.text, &mut record.why]
                .into_iter()
                .filter(|it| it.len() > most)
                .for_each(|it| *it = clip(it, 0));
            kept.push(Incoming { record, resolved, form });
        } else {
            beyond += 1;
            let form = if form == Form::Text { Form::Exact } else { form };
            kept.extend(is_new.then(|| Incoming::path(record.path, form)));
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
