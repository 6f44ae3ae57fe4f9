//! Lets tests make a write go wrong at any step. A release build has none of this.
//!
//! `CX_FAULT=kill:STEP` ends the process at once, and `CX_FAULT=full:STEP` reports a full disk from then on. `STEP` is
//! the name of a step, or how many of any name come before it.

#[cfg(debug_assertions)]
pub fn reach(step: &str) -> std::io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static REACHED: AtomicUsize = AtomicUsize::new(0);
    let Ok(fault) = std::env::var("CX_FAULT") else { return Ok(()) };
    let (harm, when) = fault.split_once(':').unwrap_or_default();
    let before = REACHED.fetch_add(1, Ordering::Relaxed);
    match (harm, when == step || when.parse().is_ok_and(|nth: usize| before >= nth)) {
        ("kill", true) => Ok(rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)?),
        ("full", true) => Err(rustix::io::Errno::NOSPC.into()),
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
pub fn reach(_: &str) -> std::io::Result<()> {
    Ok(())
}
