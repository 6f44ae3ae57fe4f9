#![no_main]

// On its own, since its crate would bring in the tokenizer and the transformer.
#[allow(dead_code)]
#[path = "../../lib/context/src/diff/patch.rs"]
mod patch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(patch::parse(bytes)));
