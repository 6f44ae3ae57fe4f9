//! Parses and sends the files that the last publication does not have.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use cx_embed::Table;
use cx_engine::Writer;
use cx_indexer::{Progress, Tree, TreeFile, files_to_publish};
use cx_store::MAX_FILE_BYTES;
use cx_store::published::{FileList, ListedFile, model_hash};
use rayon::prelude::*;

use crate::tables::Tables;

/// The model that gives chunks their vectors, with its name.
pub type Model<'a> = Option<(&'a str, &'a Table)>;

/// The engine holds a whole document in its heap several times over.
pub const MAX_PUBLISHED_BYTES: u64 = 16 << 20;
/// The files of a batch share the work on their identifiers.
const BATCH_BYTES: u64 = 2 << 20;
const BATCH_FILES: usize = 500;
/// More would fill the queue of a small engine, and make it refuse some.
const MAX_SENDERS: usize = 8;
const LOG_EVERY: Duration = Duration::from_secs(2);

pub struct Upload {
    /// Its areas are not settled yet.
    pub list: FileList,
    pub sent: usize,
    /// The text files that could not be published.
    pub left_out: Vec<String>,
}

/// What became of a file.
enum Fate {
    Listed(ListedFile),
    /// It is binary or holds keys, as for a local index.
    Skipped,
    TooLarge,
    /// A partial clone lacks it.
    Missing,
}

pub fn changed_files(writer: &Writer, tree: &Tree, last: Option<&FileList>, model: Model<'_>) -> Result<Upload> {
    let encoding = tree.config.encoding.name();
    let last = last.filter(|last| last.encoding == encoding);
    let mut fates = Vec::new();
    let mut changed = Vec::new();
    for file in &tree.files {
        match last.and_then(|last| earlier_fate(last, file, model)) {
            Some(fate) => fates.push((file, fate)),
            None => changed.push(file),
        }
    }
    let tables = Tables::new(writer);
    let new_fates = send_all(writer, &tables, tree, &changed, model)?;
    let sent = new_fates.iter().filter(|(_, fate)| matches!(fate, Fate::Listed(_))).count();
    fates.extend(new_fates);

    let (mut listed, mut skipped, mut too_large, mut left_out) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (file, fate) in fates {
        left_out.extend(matches!(fate, Fate::TooLarge | Fate::Missing).then(|| file.path.clone()));
        match fate {
            Fate::Listed(entry) => listed.push((file.path.clone(), entry)),
            Fate::Skipped => skipped.push(file.version),
            Fate::TooLarge => too_large.push(file.version),
            Fate::Missing => {}
        }
    }
    skipped.sort_unstable();
    too_large.sort_unstable();
    let mut list = FileList::new(listed);
    (list.skipped, list.too_large, list.links, list.encoding) =
        (skipped, too_large, tree.links.clone(), encoding.into());
    list.tables = tables.finish(&list, last)?;
    Ok(Upload { list, sent, left_out })
}

/// A file is sent again if it lacks the vectors of the model. Without a model, it keeps those that it has.
fn earlier_fate(last: &FileList, file: &TreeFile, model: Model<'_>) -> Option<Fate> {
    let has_vectors = |listed: &ListedFile| model.is_none_or(|(name, _)| listed.model == Some(model_hash(name)));
    match last.find(&file.path) {
        Some(listed) => (listed.version == file.version && has_vectors(listed)).then(|| Fate::Listed(listed.clone())),
        None if last.skipped.binary_search(&file.version).is_ok() => Some(Fate::Skipped),
        None => last.too_large.binary_search(&file.version).is_ok().then_some(Fate::TooLarge),
    }
}

fn send_all<'a>(
    writer: &Writer,
    tables: &Tables<'_>,
    tree: &Tree,
    files: &[&'a TreeFile],
    model: Model<'_>,
) -> Result<Vec<(&'a TreeFile, Fate)>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let mut fates = Vec::new();
    let mut batches = vec![Vec::new()];
    let mut bytes = 0;
    for (&file, size) in files.iter().zip(tree.sizes(files)?) {
        if size > MAX_FILE_BYTES {
            fates.push((file, Fate::Skipped));
        } else if let Some(batch) =
            batches.last_mut().filter(|it| bytes + size <= BATCH_BYTES && it.len() < BATCH_FILES)
        {
            batch.push(file);
            bytes += size;
        } else {
            batches.push(vec![file]);
            bytes = size;
        }
    }
    let progress = Progress::counted("publishing", files.len(), "files");
    let logged = Mutex::new(None::<Instant>);
    let send = |batch: &Vec<&'a TreeFile>| {
        let fates = send_batch(writer, tables, tree, batch, model)?;
        progress.advance(batch.len() as u64);
        if let Some(mut logged) = logged.lock().ok().filter(|at| at.is_none_or(|at| at.elapsed() > LOG_EVERY)) {
            *logged = Some(Instant::now());
            progress.log("cx-publish");
        }
        Ok(fates)
    };
    // One more than there are cores, as each waits for the engine part of the time.
    let threads = (rayon::current_num_threads() + 1).min(MAX_SENDERS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(cx_indexer::STACK_BYTES).build()?;
    let sent: Vec<Vec<_>> = pool.install(|| batches.par_iter().with_max_len(1).map(send).collect::<Result<_>>())?;
    fates.extend(sent.into_iter().flatten());
    Ok(fates)
}

fn send_batch<'a>(
    writer: &Writer,
    tables: &Tables<'_>,
    tree: &Tree,
    batch: &[&'a TreeFile],
    model: Model<'_>,
) -> Result<Vec<(&'a TreeFile, Fate)>> {
    let encoding = tree.config.encoding;
    let mut fates = Vec::new();
    let mut contents = Vec::new();
    for (&file, bytes) in batch.iter().zip(tree.read(batch)?) {
        let fate = match bytes {
            None => Fate::Missing,
            Some(bytes) if bytes.len() as u64 <= MAX_PUBLISHED_BYTES => {
                contents.push((file.path.as_str(), bytes));
                Fate::Skipped
            }
            Some(bytes) if cx_text::decode(&file.path, &bytes, encoding).is_some() => Fate::TooLarge,
            Some(_) => Fate::Skipped,
        };
        fates.push((file, fate));
    }
    let parsed = files_to_publish(contents.into_iter(), encoding, model.map(|(_, table)| table))?;
    // The parsed files are in the order of the batch.
    let mut rest = fates.iter_mut();
    for (new, key) in parsed.iter().zip(writer.add_files(&parsed)?) {
        tables.add(key, new)?;
        if let Some((file, fate)) = rest.find(|(file, _)| file.path == new.path) {
            *fate = Fate::Listed(new.listed(key, file.version, model.map(|(name, _)| model_hash(name))));
        }
    }
    Ok(fates)
}
