//! Reads files on all cores, and writes those that have changed into new segments.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::Result;
use cx_embed::Table;
use cx_facts::keys;
use cx_record::path::locate;
use cx_secrets::Masked;
use cx_store::{
    Entry, Field, MAX_FILE_BYTES, NewFile, Pinned, SegmentBuilder, SegmentEntry, Skip, Stamp, content_hash, hash,
};
use cx_text::{Decoded, Encoding, Source, classify};
use rayon::prelude::*;

use crate::terms::Analyser;
use crate::{Progress, chunks, helpers};

/// A segment is written once it holds this much source, which bounds each worker's memory.
pub const SEGMENT_BYTES: u64 = 40 << 20;
/// Workers take neighbouring files, which share their terms.
const FILES_PER_TURN: usize = 16;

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

pub struct Intake<'a> {
    pub root: &'a Path,
    pub folder: &'a Path,
    pub table: Option<&'a Table>,
    pub encoding: Encoding,
    pub progress: Progress,
    /// Told of each segment as it is finished.
    pub note: &'a (dyn Fn(&SegmentEntry) + Sync),
}

impl Intake<'_> {
    /// Gives an outcome for each pending file, in their order, and the new segments.
    pub fn run(&self, pending: &[Pending]) -> Result<(Vec<Outcome>, Vec<SegmentEntry>)> {
        let next = AtomicUsize::new(0);
        let workers = rayon::current_num_threads().min(pending.len().div_ceil(FILES_PER_TURN));
        let work = |_| self.work(pending, &next).inspect_err(|_| next.store(pending.len(), Ordering::Relaxed));
        let shares: Vec<_> = (0..workers).into_par_iter().with_max_len(1).map(work).collect::<Result<_>>()?;
        let (outcomes, segments): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
        let mut outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
        outcomes.sort_by_key(|(nth, _)| *nth);
        Ok((outcomes.into_iter().map(|(_, outcome)| outcome).collect(), segments.concat()))
    }

    fn work(&self, pending: &[Pending], next: &AtomicUsize) -> Result<Share> {
        let (mut outcomes, mut segments) = (Vec::new(), Vec::new());
        let (mut builder, mut analyser) = (SegmentBuilder::default(), Analyser::new(self.table));
        let turns = std::iter::repeat_with(|| next.fetch_add(FILES_PER_TURN, Ordering::Relaxed));
        for nth in turns.flat_map(|start| start..start + FILES_PER_TURN).take_while(|&nth| nth < pending.len()) {
            outcomes.push((nth, self.take(&pending[nth], &mut builder, &mut analyser)?));
            self.progress.advance(1);
            if builder.source_bytes() >= SEGMENT_BYTES {
                analyser = Analyser::new(self.table);
                segments.push(std::mem::take(&mut builder).write(self.folder).inspect(self.note)?);
            }
        }
        if builder.next_file() > 0 {
            segments.push(builder.write(self.folder).inspect(self.note)?);
        }
        Ok((outcomes, segments))
    }

    fn take(&self, file: &Pending, builder: &mut SegmentBuilder, analyser: &mut Analyser<'_>) -> Result<Outcome> {
        let (path, location) = (file.path.as_str(), locate(self.root, &file.path));
        let pinned = Pinned::received().get(&location);
        // The file on disk may be newer than what was pinned, so the next query must look again.
        let (stamp, is_settled) =
            if pinned.is_some() { (Stamp::UNSETTLED, false) } else { Stamp::take(&location, SystemTime::now()) };
        let outcome = |doubt, skip, is_unchanged| Ok(Outcome { entry: Entry { stamp, doubt, skip }, is_unchanged });
        let bytes = match pinned.map_or_else(|| read(&location), |bytes| Ok(bytes.to_vec())) {
            Ok(bytes) => bytes,
            Err(skip) => return outcome(None, Some(skip), false),
        };
        let doubt = (!is_settled).then(|| hash(&bytes));
        let (hash, length) = (content_hash(&bytes, self.encoding), bytes.len() as u32);
        if file.indexed_hash == Some(hash) {
            return outcome(doubt, None, true);
        }
        let Some(Decoded { text, misread_as }) = cx_text::decode(path, &bytes, self.encoding) else {
            return outcome(doubt, Some(Skip::Binary), false);
        };
        drop(bytes);
        if cx_secrets::is_key_file(path, &text) {
            return outcome(doubt, Some(Skip::Secret), false);
        }
        if misread_as.is_some() {
            let file = builder.next_file();
            builder.field(Field::Key).add_term(keys::MISREAD, file);
        }
        let lang = classify::lang_of(path, &text);
        let area = classify::area_of(path, lang, &text);
        // Nothing of a secret enters the index, so no query can find one.
        let masked = Masked::new(path, text);
        if !masked.secrets.is_empty() {
            let file = builder.next_file();
            builder.field(Field::Key).add_term(cx_secrets::MASKED_KEY, file);
        }
        // A fault in one extractor must not cost the whole index: the file is then plain text.
        let facts = std::panic::catch_unwind(|| cx_syntax::extract(path, lang, &masked.to_parse(lang))).ok().flatten();
        let source = Source::new(masked.text);
        let mut chunks = chunks::cut(&source, facts.as_ref().map(|(outline, _)| outline), area);
        if facts.as_ref().is_some_and(|(outline, _)| helpers::raises_doubt(path, lang, area, outline)) {
            let file = builder.next_file();
            builder.field(Field::Key).add_term(keys::DOUBTFUL_AREA, file);
        }
        let vectors = analyser.add(builder, path, &source, facts.as_ref(), &mut chunks);
        let (lines, vectors) = (source.line_count(), vectors.as_deref());
        builder.add_file(NewFile { path, hash, bytes: length, lines, lang, area, facts, chunks: &chunks, vectors })?;
        outcome(doubt, None, false)
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Skip> {
    cx_store::read_regular(path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
        std::io::ErrorKind::FileTooLarge => Skip::TooLarge,
        _ => Skip::Unreadable,
    })
}
