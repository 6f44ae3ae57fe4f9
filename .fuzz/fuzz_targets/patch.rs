//! The parser is private to its crate, so its files are compiled here once more.
#![no_main]
#![allow(dead_code)]

#[path = "../../lib/resolve/diff/src/files/content.rs"]
mod content;
#[path = "../../lib/resolve/diff/src/files/patch.rs"]
mod patch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(patch::parse(bytes)));
