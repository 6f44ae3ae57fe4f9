//! Writes the tables of terms. The files of a publication get a new one, which takes in the small ones before it, so
//! that a repository has few tables and one changed file rewrites little.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use cx_engine::Writer;
use cx_store::published::{FileList, Key, ListedTable, NewPublishedFile, TABLE_PARTS, TermTable};

/// A table is written once it has this many pairs. Each part is then a few megabytes.
const FULL_PAIRS: usize = 4_000_000;
/// An earlier table is taken in if it has at most so many times the files of the new one, or if most of it is dead.
const MERGE_RATIO: usize = 2;

pub struct Tables<'a> {
    writer: &'a Writer,
    open: Mutex<Pending>,
    written: Mutex<Vec<Written>>,
}

/// The terms of some files, which are not in a table yet.
#[derive(Default)]
struct Pending {
    files: Vec<Key>,
    /// For each part, the hash of a term and the number of a file.
    pairs: [Vec<(u64, u32)>; 2],
}

struct Written {
    key: Key,
    bytes: [u64; 2],
    /// There is none for a file that has gone.
    files: Vec<Option<Key>>,
}

impl Pending {
    fn is_full(&self) -> bool {
        self.pairs.iter().map(Vec::len).sum::<usize>() >= FULL_PAIRS
    }

    /// Adds the files of an earlier table that are left.
    fn take_in(&mut self, writer: &Writer, table: &Written) -> Result<()> {
        let mut numbers = Vec::new();
        for file in &table.files {
            numbers.push(file.map(|_| self.files.len() as u32));
            self.files.extend(file);
        }
        for (pairs, part) in self.pairs.iter_mut().zip(TABLE_PARTS) {
            let bytes = writer.part(table.key, part)?;
            pairs.extend(
                TermTable(&bytes).pairs().filter_map(|(hash, file)| Some((hash, (*numbers.get(file as usize)?)?))),
            );
        }
        Ok(())
    }

    fn write(self, writer: &Writer) -> Result<Written> {
        let [names, words] = self.pairs.map(TermTable::write);
        let key = writer.add_parts(&[(TABLE_PARTS[0], &names), (TABLE_PARTS[1], &words)])?;
        Ok(Written {
            key,
            bytes: [names.len() as u64, words.len() as u64],
            files: self.files.into_iter().map(Some).collect(),
        })
    }
}

impl<'a> Tables<'a> {
    pub fn new(writer: &'a Writer) -> Self {
        Self { writer, open: Mutex::default(), written: Mutex::default() }
    }

    pub fn add(&self, key: Key, file: &NewPublishedFile) -> Result<()> {
        let hashes = file.term_hashes();
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let number = open.files.len() as u32;
        open.files.push(key);
        for (pairs, hashes) in open.pairs.iter_mut().zip(hashes) {
            pairs.extend(hashes.into_iter().map(|hash| (hash, number)));
        }
        if open.is_full() {
            let full = std::mem::take(&mut *open);
            drop(open);
            let written = full.write(self.writer)?;
            self.written.lock().unwrap_or_else(PoisonError::into_inner).push(written);
        }
        Ok(())
    }

    /// The tables for `list`, which has the added files and some of the `last` one.
    pub fn finish(self, list: &FileList, last: Option<&FileList>) -> Result<Vec<ListedTable>> {
        let mut open = self.open.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut new = self.written.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut kept = Vec::new();
        for table in last.into_iter().flat_map(|last| what_is_left(last, list)).rev() {
            let live = table.files.iter().flatten().count();
            if live == 0 {
                continue;
            }
            if 2 * live < table.files.len()
                || kept.is_empty() && new.is_empty() && live <= MERGE_RATIO * open.files.len()
            {
                open.take_in(self.writer, &table)?;
            } else {
                kept.push(table);
            }
            if open.is_full() {
                new.push(std::mem::take(&mut open).write(self.writer)?);
            }
        }
        if !open.files.is_empty() {
            new.push(open.write(self.writer)?);
        }
        let listed = |Written { key, bytes, files }| ListedTable {
            key,
            bytes,
            positions: files.into_iter().map(|file| list.position_of(file?)).collect(),
        };
        Ok(kept.into_iter().rev().chain(new).map(listed).collect())
    }
}

/// The tables of the `last` list, each with the files that `list` still has.
fn what_is_left(last: &FileList, list: &FileList) -> Vec<Written> {
    let key_at = |position: &Option<u32>| {
        Some(last.files().get((*position)? as usize)?.key).filter(|&key| list.position_of(key).is_some())
    };
    let of_table =
        |it: &ListedTable| Written { key: it.key, bytes: it.bytes, files: it.positions.iter().map(key_at).collect() };
    last.tables.iter().map(of_table).collect()
}
