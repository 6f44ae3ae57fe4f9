//! The files of one publication. A file that is not in the list does not exist for a reader, whatever the engine holds.

use bincode::{Decode, Encode};
use cx_facts::Strings;
use cx_record::Area;

use super::part::Key;
use crate::format::segment::FileInfo;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct ListedFile {
    /// It stays the same for as long as the file does.
    pub key: Key,
    /// Tells whether a later commit has the same file, without reading that.
    pub version: u64,
    /// Its area is the one that queries go by.
    pub info: FileInfo,
    /// The area that its name and text suggest, and the one that its users give it.
    pub own_area: Area,
    pub area_by_users: Option<Area>,
    pub has_secrets: bool,
    pub is_misread: bool,
    /// A hash of the name of the model that its vectors are from.
    pub model: Option<u64>,
}

/// A table of terms. Each file of a list is in one of its tables.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct ListedTable {
    pub key: Key,
    /// The size of each of its parts.
    pub bytes: [u64; 2],
    /// For each file of the table its position in the list, unless it has changed or gone since.
    pub positions: Vec<Option<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct FileList {
    /// In order.
    paths: Strings,
    files: Vec<ListedFile>,
    /// The positions of the files, in order of key.
    by_key: Vec<u32>,
    /// The newest comes last.
    pub tables: Vec<ListedTable>,
    /// Symbolic links that stay inside the repository, as (link, target), in order.
    pub links: Vec<(String, String)>,
    /// The versions of the files that are binary or hold keys, and of the text files that are too large. Each is in order.
    pub skipped: Vec<u64>,
    pub too_large: Vec<u64>,
    /// The name of the encoding in which the files were read.
    pub encoding: String,
}

impl FileList {
    pub fn new(mut listed: Vec<(String, ListedFile)>) -> Self {
        listed.sort_by(|one, other| one.0.cmp(&other.0));
        let mut list = Self::default();
        for (path, file) in listed {
            list.paths.push(&path);
            list.files.push(file);
        }
        list.by_key = (0..list.files.len() as u32).collect();
        list.by_key.sort_by_key(|&position| list.files[position as usize].key);
        list
    }

    pub fn files(&self) -> &[ListedFile] {
        &self.files
    }

    /// No key may be changed.
    pub fn files_mut(&mut self) -> &mut [ListedFile] {
        &mut self.files
    }

    pub fn path(&self, position: usize) -> &str {
        self.paths.get(position)
    }

    /// The position of the first file whose path is not `before` what is sought.
    pub fn partition(&self, before: impl Fn(&str) -> bool) -> usize {
        self.paths.partition_point(before)
    }

    pub fn find(&self, path: &str) -> Option<&ListedFile> {
        let position = self.partition(|other| other < path);
        self.files.get(position).filter(|_| self.path(position) == path)
    }

    pub fn position_of(&self, key: Key) -> Option<u32> {
        let found = self.by_key.binary_search_by_key(&key, |&position| self.files[position as usize].key);
        found.ok().map(|nth| self.by_key[nth])
    }

    /// The keys of its files and of its tables.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.files.iter().map(|file| file.key).chain(self.tables.iter().map(|table| table.key))
    }

    /// How many parts the engine has under those keys. A file without facts has no outline and no body.
    pub fn part_count(&self) -> usize {
        2 * (self.files.len() + self.files.iter().filter(|file| file.info.parsed).count() + self.tables.len())
    }

    pub fn table_bytes(&self) -> [u64; 2] {
        [0, 1].map(|nth| self.tables.iter().map(|table| table.bytes[nth]).sum())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.paths.text_bytes() + self.files.len() * (size_of::<ListedFile>() + 4 * size_of::<u32>())
    }
}

/// Models go by their names. Two machines may round a table differently, but its vectors still compare.
pub fn model_hash(name: &str) -> u64 {
    cx_disk::hash(name.as_bytes())
}
