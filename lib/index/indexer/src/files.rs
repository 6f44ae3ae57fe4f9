//! Reads files on all cores, and writes those that have changed into new segments.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::Result;
use cx_disk::hash;
use cx_embed::Table;
use cx_facts::keys;
use cx_record::Area;
use cx_record::path::locate;
use cx_secrets::Masked;
use cx_store::{
    CapturedFiles, Entry, Field, MAX_FILE_BYTES, NewFile, SegmentBuilder, SegmentEntry, Skip, Stamp, content_hash,
};
use cx_text::{Decoded, Encoding, Source, classify};
use cx_workspace::Root;
use rayon::prelude::*;

use crate::progress::Progress;
use crate::reuse::Journal;
use crate::terms::{Analyser, is_table};
use crate::{areas, chunks, outlines};

/// A segment is written once it holds this much source, which bounds each worker's memory.
pub const SEGMENT_BYTES: u64 = 40 << 20;
/// Workers take neighbouring files, which share their terms.
const FILES_PER_TURN: usize = 16;

/// The files that the query which started this process has handed to it.
static CAPTURED: LazyLock<CapturedFiles> = LazyLock::new(|| {
    let mut input = Vec::new();
    if std::env::var_os(CapturedFiles::VARIABLE).is_some() {
        // Without them the query finds the files changed, and asks again.
        std::io::stdin().read_to_end(&mut input).ok();
    }
    cx_store::decode(&input).unwrap_or_default()
});

/// A file whose stamp does not show it to be unchanged.
pub struct Pending {
    pub path: String,
    /// The hash of the version in the index.
    pub indexed_hash: Option<u64>,
}

pub struct Outcome {
    pub entry: Entry,
    /// Whether the version in the index is still right.
    pub is_unchanged: bool,
}

/// What one worker did: outcomes by the position of their file, and segments.
type Share = (Vec<(usize, Outcome)>, Vec<SegmentEntry>);

pub struct FileIndexer<'a> {
    pub root: &'a Root,
    /// Where the segments go.
    pub folder: &'a Path,
    pub table: Option<&'a Table>,
    pub encoding: Encoding,
    pub progress: Progress,
    pub journal: &'a Journal,
}

impl FileIndexer<'_> {
    /// Gives an outcome for each pending file, in their order, and the new segments.
    pub fn run(&self, pending: &[Pending]) -> Result<(Vec<Outcome>, Vec<SegmentEntry>)> {
        let next = AtomicUsize::new(0);
        let workers = rayon::current_num_threads().min(pending.len().div_ceil(FILES_PER_TURN));
        // After an error no files are left for the other workers.
        let work = |_| self.work(pending, &next).inspect_err(|_| next.store(pending.len(), Ordering::Relaxed));
        let shares: Vec<_> = (0..workers).into_par_iter().with_max_len(1).map(work).collect::<Result<_>>()?;
        let (outcomes, segments): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
        let mut outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
        outcomes.sort_by_key(|(nth, _)| *nth);
        Ok((outcomes.into_iter().map(|(_, outcome)| outcome).collect(), segments.concat()))
    }

    fn work(&self, pending: &[Pending], next: &AtomicUsize) -> Result<Share> {
        let mut outcomes = Vec::new();
        let mut segments = Vec::new();
        let mut builder = SegmentBuilder::default();
        let mut analyser = Analyser::new(self.table);
        let turns = std::iter::repeat_with(|| next.fetch_add(FILES_PER_TURN, Ordering::Relaxed));
        for nth in turns.flat_map(|start| start..start + FILES_PER_TURN).take_while(|&nth| nth < pending.len()) {
            outcomes.push((nth, self.index_file(&pending[nth], &mut builder, &mut analyser)?));
            self.progress.advance(1);
            if builder.source_bytes() >= SEGMENT_BYTES {
                analyser = Analyser::new(self.table);
                segments.push(self.write(std::mem::take(&mut builder))?);
            }
        }
        if builder.next_file() > 0 {
            segments.push(self.write(builder)?);
        }
        Ok((outcomes, segments))
    }

    fn write(&self, builder: SegmentBuilder) -> Result<SegmentEntry> {
        let segment = builder.write(self.folder)?;
        self.journal.note(self.root, &segment);
        Ok(segment)
    }

    fn index_file(&self, file: &Pending, builder: &mut SegmentBuilder, analyser: &mut Analyser<'_>) -> Result<Outcome> {
        let path = file.path.as_str();
        let location = locate(&self.root.folder, path);
        let captured = CAPTURED.get(&location);
        // The file on disk may be newer than what was captured, so the next query must look again.
        let (stamp, is_settled) =
            if captured.is_some() { (Stamp::UNSETTLED, false) } else { Stamp::take(&location, SystemTime::now()) };
        let outcome =
            |racy_hash, skip, is_unchanged| Ok(Outcome { entry: Entry { stamp, racy_hash, skip }, is_unchanged });
        let bytes = match captured.map_or_else(|| read(&location), |bytes| Ok(bytes.to_vec())) {
            Ok(bytes) => bytes,
            Err(skip) => return outcome(None, Some(skip), false),
        };
        let racy_hash = (!is_settled).then(|| hash(&bytes));
        let hash = content_hash(&bytes, self.encoding);
        if file.indexed_hash == Some(hash) {
            return outcome(racy_hash, None, true);
        }
        let added = add_file(path, bytes, hash, self.encoding, builder, analyser)?;
        outcome(racy_hash, added.err(), false)
    }
}

/// Parses one file into `builder`. Gives its text with the secrets masked, or why it is left out.
pub fn add_file(
    path: &str,
    bytes: Vec<u8>,
    hash: u64,
    encoding: Encoding,
    builder: &mut SegmentBuilder,
    analyser: &mut Analyser<'_>,
) -> Result<Result<Source, Skip>> {
    let length = bytes.len() as u32;
    let Some(Decoded { text, misread_as }) = cx_text::decode(path, bytes, encoding) else {
        return Ok(Err(Skip::Binary));
    };
    if cx_secrets::is_key_file(path, &text) {
        return Ok(Err(Skip::Secret));
    }
    if misread_as.is_some() {
        builder.add_file_term(Field::Key, keys::MISREAD);
    }
    let lang = classify::lang_of(path, &text);
    let area = classify::area_of(path, lang, &text);
    // Nothing of a secret enters the index, so no query can find one.
    let masked = Masked::new(path, text);
    if !masked.secrets.is_empty() {
        builder.add_file_term(Field::Key, cx_secrets::MASKED_KEY);
    }
    let facts = outlines::extract(path, lang, &masked.to_parse(lang));
    let source = Source::new(masked.text);
    let outline = facts.as_ref().map(|(outline, _)| outline);
    let mut chunks = chunks::cut(&source, outline, area == Area::Generated || is_table(&source, outline));
    if outline.is_some_and(|outline| areas::depends_on_users(path, lang, area, outline)) {
        builder.add_file_term(Field::Key, keys::DOUBTFUL_AREA);
    }
    let vectors = analyser.add(builder, path, &source, facts.as_ref(), &mut chunks);
    let lines = source.line_count();
    let vectors = vectors.as_deref();
    builder.add_file(NewFile {
        path,
        hash,
        bytes: length,
        lines,
        lang,
        area,
        facts,
        chunks: &chunks,
        masks: masked.secrets,
        vectors,
    })?;
    Ok(Ok(source))
}

fn read(path: &Path) -> Result<Vec<u8>, Skip> {
    cx_disk::read_regular(path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
        std::io::ErrorKind::FileTooLarge => Skip::TooLarge,
        _ => Skip::Unreadable,
    })
}
