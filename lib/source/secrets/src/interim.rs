//! INTERIM: this whole file goes when the fronts set `Access` and ask the `Index`.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_LIFTED: AtomicBool = AtomicBool::new(false);
static HAS_MASKED: AtomicBool = AtomicBool::new(false);

pub fn lift() {
    IS_LIFTED.store(true, Ordering::Relaxed);
}

pub fn is_lifted() -> bool {
    IS_LIFTED.load(Ordering::Relaxed)
}

pub fn note_masked(has_masked: bool) {
    HAS_MASKED.fetch_or(has_masked, Ordering::Relaxed);
}

pub fn has_masked() -> bool {
    HAS_MASKED.load(Ordering::Relaxed)
}

pub fn shows_mask(output: &[u8]) -> bool {
    has_masked() && crate::has_stars(output)
}
