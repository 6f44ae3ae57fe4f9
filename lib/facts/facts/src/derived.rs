//! Tables that make look-ups in a file's facts cheap. Each is made when it is first needed, and none is stored.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};

/// Sorting a list costs about as much as going through it this often.
const SCANS_BEFORE_SORTING: u8 = 16;

/// Something that follows from the data beside it, and so is no part of that data's value or encoding.
#[derive(Default)]
pub struct Derived<T> {
    value: OnceLock<Box<T>>,
    scans: AtomicU8,
}

impl<T> Derived<T> {
    pub(crate) fn get(&self, make: impl FnOnce() -> T) -> &T {
        self.value.get_or_init(|| Box::new(make()))
    }

    /// Gives `None` the first few times, when the caller does better to scan.
    pub(crate) fn get_if_often(&self, make: impl FnOnce() -> T) -> Option<&T> {
        let is_often = self.value.get().is_some() || self.scans.fetch_add(1, Ordering::Relaxed) >= SCANS_BEFORE_SORTING;
        is_often.then(|| self.get(make))
    }
}

impl<T: Default> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Derived<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("_")
    }
}

impl<T> Encode for Derived<T> {
    fn encode<E: Encoder>(&self, _: &mut E) -> Result<(), EncodeError> {
        Ok(())
    }
}

impl<T: Default, Context> Decode<Context> for Derived<T> {
    fn decode<D: Decoder<Context = Context>>(_: &mut D) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }
}

impl<'de, T: Default, Context> bincode::BorrowDecode<'de, Context> for Derived<T> {
    fn borrow_decode<D: bincode::de::BorrowDecoder<'de, Context = Context>>(_: &mut D) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }
}

/// The positions of a list's items, sorted by a key, and where keys are equal by position.
pub type Order = Vec<u32>;

pub(crate) fn order_by<K: Ord>(count: usize, key: impl Fn(usize) -> K) -> Order {
    let mut order: Order = (0..count as u32).collect();
    order.sort_by_key(|&position| key(position as usize));
    order
}

/// The part of `order` whose key is `wanted`.
pub(crate) fn having<K: Ord>(order: &[u32], wanted: K, key: impl Fn(usize) -> K) -> &[u32] {
    let rest = &order[order.partition_point(|&position| key(position as usize) < wanted)..];
    &rest[..rest.partition_point(|&position| key(position as usize) == wanted)]
}

/// The part of `order`, which is by offset, that has the last offset up to `offset`.
pub(crate) fn last_before(order: &[u32], offset: u32, at: impl Fn(usize) -> u32) -> &[u32] {
    let before = &order[..order.partition_point(|&position| at(position as usize) <= offset)];
    before.last().map_or(&[], |&last| having(before, at(last as usize), &at))
}
