#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(cx_workspace::Config::parse(text)));
