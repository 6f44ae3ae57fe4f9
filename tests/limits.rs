//! Input far beyond the usual, under caps that end a tool which needs too much memory or processor time.

use crate::repo::Repo;

/// Address space that is only reserved counts as data too, hence few threads and a small arena.
const CAPS: &str = "ulimit -t 100; ulimit -d 1500000; export RAYON_NUM_THREADS=2 MIMALLOC_ARENA_RESERVE=64MiB";

#[test]
fn a_million_piped_records_take_bounded_memory() {
    let repo = Repo::new(&[("a.txt", "hit\n"), ("b.txt", "hit\n")]);
    let input = format!("{}{{\"path\":\"b.txt\"}}\n", "{\"path\":\"a.txt\",\"line\":1}\n".repeat(1_000_000));
    repo.sh("cx-index").found();
    let run = repo.pipe(input, &format!("{CAPS}; ulimit -d 600000; cx-grep hit -")).says(0, "only their files count");
    assert_eq!(run.column("path"), ["a.txt", "b.txt"]);
}

#[test]
fn oversized_patterns_records_and_queries_are_refused_or_cut() {
    let repo = Repo::new(&[("a.txt", "hit\n")]);
    let nested = format!("{}a{}", "(".repeat(5000), ")".repeat(5000));
    for pattern in [&nested, "((a{1000}){1000}){1000}"] {
        repo.sh(&format!("{CAPS}; cx-grep '{pattern}'")).says(2, "-F");
    }
    let record = format!("{{\"path\":\"a.txt\",\"text\":\"{}\"}}", "x".repeat(17 << 20));
    repo.pipe(record, &format!("{CAPS}; cx-refs")).says(2, "over 16 MiB");
    repo.pipe("[".repeat(100_000), &format!("{CAPS}; cx-refs")).says(2, "valid JSON");
    let task = String::from_iter((0..100_000).map(|nth| format!("hit word{nth} ")));
    assert_eq!(repo.pipe(task, &format!("{CAPS}; cx-gather -")).column("path"), ["a.txt"]);
}

#[test]
fn huge_lines_and_files_stay_searchable_and_say_what_they_lack() {
    let repo = Repo::new(&[
        ("bundle.js", &format!("{}var needle=1;", "var a=1;".repeat(600_000))),
        ("equal.txt", &format!("needle <|endoftext|>\n{}\n", "=".repeat(1_000_000))),
    ]);
    std::fs::File::create(repo.path("huge.txt")).unwrap().set_len(300 << 20).unwrap();
    let hits = repo.sh(&format!("{CAPS}; cx-grep needle"));
    assert_eq!(hits.column("path:area"), ["bundle.js:generated", "equal.txt:doc"]);
    assert!(hits.column("text").iter().all(|text| text.contains("needle") && text.len() < 300));
    assert_eq!(repo.sh("cx-index --skipped").column("path:reason"), ["bundle.js:text_only", "huge.txt:too_large"]);
    let pack = repo.sh(&format!("{CAPS}; cx-pack equal.txt --tokens 300")).found().stdout;
    assert!(pack.contains("<|endoftext|>") && bpe_openai::o200k_base().count(&pack) <= 300, "{pack}");
}
