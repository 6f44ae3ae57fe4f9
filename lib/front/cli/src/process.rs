//! What a tool asks of Linux for its own process.

/// Every tool runs from the file `cx`, which `top` and `pkill` would take for its name.
pub(crate) fn name(name: &str) {
    if cfg!(target_os = "linux") {
        std::fs::write("/proc/self/comm", name).ok();
    }
}

/// The allocator asks for huge pages, each of which is cleared whole when its first byte is used.
pub fn refuse_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        let (on, unused): (libc::c_ulong, libc::c_ulong) = (1, 0);
        // SAFETY: this option takes four integers, and reads and writes no memory. If it fails, nothing changes.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused) };
    }
}
