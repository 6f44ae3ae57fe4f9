//! Both a container's frame, and what lies in one whose checksums are right.
#![no_main]

use cx_store::{Container, Manifest, Segment, SegmentEntry, Stamps, decode};

libfuzzer_sys::fuzz_target!(|sections: (&[u8], &[u8], &[u8])| {
    let (files, chunks, facts) = sections;
    let folder = std::env::temp_dir().join(format!("cx-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("raw"), facts).unwrap();
    Container::open(&folder.join("raw")).map(|container| container.verify()).ok();
    drop((decode::<Manifest>(facts), decode::<Stamps>(facts), decode::<cx_facts::Outline>(facts)));

    let data = Container::write_part(&folder, &[("files", files), ("chunks", chunks), ("facts", facts)]).unwrap();
    if let Ok(segment) = Segment::open(&folder, &SegmentEntry { data, vectors: None, dead: Vec::new() }) {
        for file in segment.files() {
            drop((segment.outline(file), segment.body(file), segment.chunks(file).map(Iterator::count)));
        }
    }
    std::fs::remove_dir_all(folder).unwrap();
});
