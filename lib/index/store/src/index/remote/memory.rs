//! Counts the memory that a query keeps. Most need little, so the few that need much take turns, and get more.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cx_note::RemoteNote;

use crate::cancel::Cancel;
use crate::index::loaded::lock;
use crate::published::Allowance;

/// A query is large once it keeps this share of what it may.
const SMALL_SHARE: u64 = 8;
const PAUSE: Duration = Duration::from_millis(10);

pub struct Memory {
    pub allowance: Allowance,
    spent: AtomicU64,
    has_turn: Mutex<bool>,
}

impl Memory {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, spent: AtomicU64::new(0), has_turn: Mutex::new(false) }
    }

    /// This may wait for another query to end, or stop this one.
    pub fn spend(&self, bytes: u64, cancel: &Cancel) {
        let Allowance { memory_bytes, ref has_large_query, .. } = self.allowance;
        let spent = self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if spent > memory_bytes {
            cancel.unwind_for(RemoteNote::TooMuchMemory { mebibytes: memory_bytes >> 20 }.into());
        }
        if spent > memory_bytes / SMALL_SHARE {
            let mut has_turn = lock(&self.has_turn);
            while !*has_turn && has_large_query.swap(true, Ordering::Acquire) {
                cancel.unwind_if_cancelled();
                std::thread::sleep(PAUSE);
            }
            *has_turn = true;
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if *lock(&self.has_turn) {
            self.allowance.has_large_query.store(false, Ordering::Release);
        }
    }
}
