//! Which of some files have a term. The engine can tell that too, but resolving and ranking ask hundreds of times,
//! each question after the answer to the last. So a query that asks often fetches these tables, and asks no more.
//!
//! A table is read in place. Its numbers are little-endian.
//!
//! ```text
//! bits      one byte: there are 2^bits buckets, by the leading bits of a term's hash
//! starts    where each bucket starts among the entries, and where the last ends; u32 each
//! entries   in order of hash: 6 bytes of hash, the length of the rest, and the gaps between its files; LEB128 each
//! ```

use integer_encoding::VarInt;

use super::part::Part;
use crate::format::postings::Field;

const HASH_BYTES: usize = 6;
const HASH_BITS: u32 = 8 * HASH_BYTES as u32;
const TERMS_PER_BUCKET: usize = 8;

/// The parts that each table is stored as. Navigation needs only the first.
pub const TABLE_PARTS: [Part; 2] = [Part::NameTable, Part::WordTable];

/// The position among [`TABLE_PARTS`] of the one that has a field.
pub fn table_of(field: Field) -> Option<usize> {
    match field {
        Field::Defined | Field::Used | Field::Key | Field::Path => Some(0),
        Field::Words => Some(1),
        Field::Trigram | Field::Names => None,
    }
}

/// In a table of a million terms, one lookup in 300 million meets another term's hash.
pub fn term_hash(field: Field, term: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(term.as_bytes(), field as u64) >> (u64::BITS - HASH_BITS)
}

/// A file goes by its number in the table.
#[derive(Clone, Copy)]
pub struct TermTable<'a>(pub &'a [u8]);

impl<'a> TermTable<'a> {
    /// The bytes of the table that has these (hash, file) pairs.
    pub fn write(mut pairs: Vec<(u64, u32)>) -> Vec<u8> {
        pairs.sort_unstable();
        let terms = || pairs.chunk_by(|one, other| one.0 == other.0);
        let bits = (terms().count() / TERMS_PER_BUCKET).max(1).ilog2();
        let (mut starts, mut entries, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        let push = |bytes: &mut Vec<u8>, number: usize| {
            let mut encoded = [0; 10];
            let length = number.encode_var(&mut encoded);
            bytes.extend_from_slice(&encoded[..length]);
        };
        for postings in terms() {
            let hash = postings[0].0;
            starts.resize(bucket_of(hash, bits) + 1, entries.len() as u32);
            gaps.clear();
            let mut previous = 0;
            for &(_, file) in postings {
                push(&mut gaps, (file - std::mem::replace(&mut previous, file)) as usize);
            }
            entries.extend_from_slice(&hash.to_le_bytes()[..HASH_BYTES]);
            push(&mut entries, gaps.len());
            entries.extend_from_slice(&gaps);
        }
        starts.resize((1 << bits) + 1, entries.len() as u32);
        [bits as u8].into_iter().chain(starts.into_iter().flat_map(u32::to_le_bytes)).chain(entries).collect()
    }

    /// The entries of some buckets, each as its hash and its gaps.
    fn entries(self, buckets: impl FnOnce(u32) -> [usize; 2]) -> impl Iterator<Item = (u64, &'a [u8])> {
        let within = || {
            let (&bits, rest) = self.0.split_first()?;
            let (starts, entries) = rest.split_at_checked(4 * (1usize.checked_shl(bits.into())? + 1))?;
            let [start, end] = buckets(bits.into()).map(|bucket| u32::from_le_bytes(starts.as_chunks().0[bucket]));
            entries.get(start as usize..end as usize)
        };
        let mut rest = within().unwrap_or_default();
        std::iter::from_fn(move || {
            let mut hash = [0; 8];
            hash[..HASH_BYTES].copy_from_slice(rest.split_off(..HASH_BYTES)?);
            let length = take_number(&mut rest)?;
            Some((u64::from_le_bytes(hash), rest.split_off(..length)?))
        })
    }

    /// In order.
    pub fn files_with(self, hash: u64) -> impl Iterator<Item = u32> + use<'a> {
        let mut bucket = self.entries(move |bits| [bucket_of(hash, bits), bucket_of(hash, bits) + 1]);
        files_in(bucket.find(|(own, _)| *own == hash).map_or(&[], |(_, gaps)| gaps))
    }

    /// All that it was written from.
    pub fn pairs(self) -> impl Iterator<Item = (u64, u32)> + use<'a> {
        self.entries(|bits| [0, 1 << bits]).flat_map(|(hash, gaps)| files_in(gaps).map(move |file| (hash, file)))
    }
}

fn bucket_of(hash: u64, bits: u32) -> usize {
    (hash >> HASH_BITS.saturating_sub(bits)) as usize
}

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let (number, length) = usize::decode_var(bytes)?;
    bytes.split_off(..length).map(|_| number)
}

fn files_in(mut gaps: &[u8]) -> impl Iterator<Item = u32> {
    let mut file = 0u32;
    std::iter::from_fn(move || {
        file = file.checked_add(take_number(&mut gaps)? as u32)?;
        Some(file)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_back_what_it_was_written_from() {
        let hash = |term: u32| term_hash(Field::Used, &term.to_string());
        for terms in [0, 1, 9, 1000] {
            let files_of = |term: u32| (0..term % 7 + 1).map(move |nth| term + nth * nth * 500);
            let mut pairs =
                Vec::from_iter((0..terms).flat_map(|term| files_of(term).map(move |file| (hash(term), file))));
            let bytes = TermTable::write(pairs.clone());
            for term in 0..terms {
                assert!(TermTable(&bytes).files_with(hash(term)).eq(files_of(term)), "{term} of {terms}");
            }
            assert_eq!(TermTable(&bytes).files_with(hash(terms)).count(), 0);
            pairs.sort_unstable();
            assert!(TermTable(&bytes).pairs().eq(pairs));
        }
    }
}
