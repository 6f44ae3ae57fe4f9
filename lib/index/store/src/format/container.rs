//! An immutable file of named sections, mapped into memory and verified as it is read.
//!
//! ```text
//! sections   their bytes, back to back
//! table      bincode: Vec<(name, start, length)>
//! sums       one XXH3 for each 8 KiB block of the sections, u64
//! footer     offset of the table, offset of the sums, XXH3 of both; u64 each
//! ```
//! Numbers are little-endian. The footer's hash covers every byte indirectly, and so serves as the file's id.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use bincode::{Decode, Encode};
use cx_disk::{hash, write_atomically};
use memmap2::Mmap;

use super::codec::{Damage, decode, encode};

const BLOCK_BYTES: usize = 8 << 10;
const FOOTER_BYTES: usize = 24;

/// How the manifest names a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct PartRef {
    pub id: u64,
    pub length: u64,
}

impl PartRef {
    pub fn file_name(self) -> String {
        format!("{:016x}.part", self.id)
    }
}

type Table = Vec<(String, u64, u64)>;

#[derive(Debug)]
pub struct Container {
    path: PathBuf,
    map: Mmap,
    table: Table,
    id: u64,
    sections_end: usize,
    sums_start: usize,
    verified: Vec<AtomicBool>,
}

impl Container {
    /// Writes a container into `folder`, named after its content.
    pub fn write_part(folder: &Path, sections: &[(&str, &[u8])]) -> Result<PartRef> {
        let (bytes, id) = assemble(sections)?;
        let part = PartRef { id, length: bytes.len() as u64 };
        write_atomically(&folder.join(part.file_name()), &bytes)?;
        Ok(part)
    }

    pub fn write(path: &Path, sections: &[(&str, &[u8])]) -> Result<()> {
        write_atomically(path, &assemble(sections)?.0)
    }

    pub fn open_part(folder: &Path, part: PartRef) -> Result<Self> {
        let container = Self::open(&folder.join(part.file_name()))?;
        if container.id != part.id || container.map.len() as u64 != part.length {
            return Err(container.damage("is not the file that the manifest names").into());
        }
        Ok(container)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let damage = |fault: &str| Damage(format!("{} {fault}", path.display()));
        let file = match cx_disk::open_regular(path).map(|(file, _)| file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(damage("is missing").into()),
            Err(error) if error.kind() == ErrorKind::InvalidData => return Err(damage("is no regular file").into()),
            other => other.with_context(|| format!("cannot read {}; check its permissions", path.display()))?,
        };
        // SAFETY: cx never changes a container in place: it writes a new file and renames it. Deleting or
        // replacing the name leaves this mapping intact.
        let map = unsafe { Mmap::map(&file) }.with_context(|| format!("cannot map {}", path.display()))?;
        let footer = map.len().checked_sub(FOOTER_BYTES).ok_or_else(|| damage("is cut short"))?;
        let sections_end = number_at(&map, footer) as usize;
        let sums_start = number_at(&map, footer + 8) as usize;
        let id = number_at(&map, footer + 16);
        let blocks = sections_end.div_ceil(BLOCK_BYTES);
        let fits = sections_end <= sums_start && footer.checked_sub(sums_start) == Some(blocks * 8);
        if !fits || hash(&map[sections_end..footer]) != id {
            return Err(damage("has a bad footer").into());
        }
        let table = decode(&map[sections_end..sums_start])?;
        let verified = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { path: path.to_owned(), map, table, id, sections_end, sums_start, verified })
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where each section lies.
    pub fn sections(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let range = |start: u64, length: u64| start as usize..start.saturating_add(length) as usize;
        self.table.iter().map(move |(name, start, length)| (name.as_str(), range(*start, *length)))
    }

    pub fn range_of(&self, section: &str) -> Result<Range<usize>, Damage> {
        let found = self.sections().find(|(name, _)| *name == section);
        found.map(|(_, range)| range).ok_or_else(|| self.damage("lacks a section"))
    }

    pub fn section(&self, section: &str) -> Result<&[u8], Damage> {
        self.read(self.range_of(section)?)
    }

    pub fn read(&self, range: Range<usize>) -> Result<&[u8], Damage> {
        let sections = &self.map[..self.sections_end];
        let bytes = sections.get(range.clone()).ok_or_else(|| self.damage("points outside itself"))?;
        for block in range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES) {
            if !self.verified[block].load(Ordering::Relaxed) {
                let start = block * BLOCK_BYTES;
                let sum = hash(&sections[start..sections.len().min(start + BLOCK_BYTES)]);
                if sum != number_at(&self.map, self.sums_start + block * 8) {
                    return Err(self.damage("fails its checksum"));
                }
                self.verified[block].store(true, Ordering::Relaxed);
            }
        }
        Ok(bytes)
    }

    pub fn verify(&self) -> Result<(), Damage> {
        self.read(0..self.sections_end).map(drop)
    }

    /// Bytes that [`Self::read`] has already accepted.
    pub fn unverified(&self, range: Range<usize>) -> &[u8] {
        &self.map[range]
    }

    pub(crate) fn damage(&self, fault: impl std::fmt::Display) -> Damage {
        Damage(format!("{} {fault}", self.path.display()))
    }
}

fn number_at(bytes: &[u8], at: usize) -> u64 {
    bytes[at..].first_chunk().map_or(0, |number| u64::from_le_bytes(*number))
}

fn assemble(sections: &[(&str, &[u8])]) -> Result<(Vec<u8>, u64)> {
    let length: usize = sections.iter().map(|(_, bytes)| bytes.len()).sum();
    let mut bytes = Vec::with_capacity(length + length / 512 + 1024);
    let mut table = Table::new();
    for (name, section) in sections {
        table.push(((*name).to_owned(), bytes.len() as u64, section.len() as u64));
        bytes.extend_from_slice(section);
    }
    let sums: Vec<u8> = bytes.chunks(BLOCK_BYTES).flat_map(|block| hash(block).to_le_bytes()).collect();
    bytes.extend(encode(&table)?);
    let sums_start = bytes.len();
    bytes.extend(sums);
    let id = hash(&bytes[length..]);
    for number in [length as u64, sums_start as u64, id] {
        bytes.extend(number.to_le_bytes());
    }
    Ok((bytes, id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flipped_byte_and_every_cut_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let part = Container::write_part(folder.path(), &[("a", b"first"), ("b", b"second")]).unwrap();
        assert_eq!(Container::open_part(folder.path(), part).unwrap().section("b").unwrap(), b"second");

        let path = folder.path().join(part.file_name());
        let whole = std::fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x80;
            for bytes in [&flipped, &whole[..at]] {
                std::fs::write(&path, bytes).unwrap();
                let read = Container::open_part(folder.path(), part).and_then(|file| Ok(file.verify()?));
                assert!(read.unwrap_err().is::<Damage>(), "byte {at}");
            }
        }
    }
}
