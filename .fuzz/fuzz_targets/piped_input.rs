#![no_main]

use cx_record::{Reader, Row};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for mut incoming in Reader::new(bytes, |path: &str| path.len() % 3 == 1).map_while(Result::ok) {
        incoming.record.read_remarks();
        incoming.record.as_text();
        incoming.record.paths();
    }
});
