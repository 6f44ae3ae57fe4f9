use std::collections::BTreeSet;

use insta::assert_snapshot;
use regex::RegexBuilder;

use crate::repo::Repo;

#[test]
fn hits_are_ranked_by_what_they_are() {
    assert_snapshot!(Repo::shop().sh("cx-grep -p Reserve").transcript());
}

#[test]
fn hits_can_be_counted() {
    let shop = Repo::shop();
    assert_snapshot!(shop.sh("cx-grep -p --summary -w Reserve; cx-grep -c NewMemory; cx-grep -l NewMemory").stdout);
}

#[test]
fn it_has_the_habits_of_ripgrep() {
    let repo = Repo::new(&[
        ("a.go", "// Foo\n// foo\n// food\n// f.o\n// -x\n"),
        ("b.py", "# foo\n"),
        ("sub/c.go", "// foo\n"),
    ]);
    for (args, places) in [
        ("foo a.go", "a.go:2 a.go:3"),
        ("-i foo a.go", "a.go:1 a.go:2 a.go:3"),
        ("-S Foo", "a.go:1"),
        ("-Sw foo a.go", "a.go:1 a.go:2"),
        ("-i -s Foo", "a.go:1"),
        ("-F f.o", "a.go:4"),
        ("-e -x -e Foo a.go", "a.go:1 a.go:5"),
        ("-t py foo", "b.py:1"),
        ("-T go -n foo", "b.py:1"),
        ("-w foo -g '*.go' -g '!sub'", "a.go:2"),
        ("foo sub", "sub/c.go:1"),
        ("food -B 1 -A 2", "a.go:2 a.go:3 a.go:4 a.go:5"),
    ] {
        assert_eq!(repo.sh(&format!("cx-grep {args}")).column("path:line").join(" "), places, "{args}");
    }
}

#[test]
fn a_cut_is_never_silent() {
    let repo = Repo::new(&[("a.txt", &"hit\n".repeat(60))]);
    assert_eq!(repo.sh("cx-grep hit").says(0, "50 of 60; --limit 0 for all").records().len(), 50);
    assert!(repo.sh("cx-grep -p hit").stdout.ends_with("\n# 50 of 60; --limit 0 for all\n"));
    assert_eq!(repo.sh("cx-grep hit --limit 0").records().len(), 60);
    assert_eq!(repo.sh("cx-grep -c hit").column("count"), ["60"]);
}

#[test]
fn faults_and_misses_say_what_to_do() {
    let shop = Repo::shop();
    shop.sh("cx-grep 'foo('").says(2, "add -F");
    shop.sh(r"cx-grep 'a\nb'").says(2, "within one line");
    shop.sh("cx-grep Cart nowhere").says(2, "nowhere: no such file");
    shop.sh("cx-grep Cart -t golang").says(2, "ripgrep's types");
    shop.sh("cx-grep zebra").says(1, "try -i");
    shop.sh("cx-grep NewMemory retry").says(1, "there is one in main.go");
    shop.sh("cx-grep NewMemory --area doc").says(1, "all removed by --area");
}

#[test]
fn the_index_loses_no_match() {
    const WORDS: [&str; 10] =
        ["alpha", "Alpha", "ALPHABET", "kelvin", "\u{212a}elvin", "größe", "GRÖSSE", "a_b", "x1", "."];
    const PIECES: [&str; 16] = [
        "alp",
        "pha",
        "Alpha",
        "kel",
        "vin",
        "grö",
        "ße",
        "[ak]",
        r"\w+",
        "(lph|elv)",
        "(bet)?",
        "a*",
        r"\b",
        "^",
        "$",
        " ",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut line = || Vec::from_iter((0..3).map(|_| random.choice(WORDS).unwrap())).join(" ");
    let files: Vec<_> = (0..30).map(|nth| (format!("{nth}.txt"), [line(), line()])).collect();
    let repo = Repo::new(&[]);
    files.iter().for_each(|(path, lines)| repo.write(path, lines.join("\r\n")));
    let mut matched = 0;
    for _ in 0..80 {
        let pattern = String::from_iter((0..random.usize(1..4)).map(|_| random.choice(PIECES).unwrap()));
        let ignores_case = random.bool();
        let regex = RegexBuilder::new(&pattern).case_insensitive(ignores_case).build().unwrap();
        let lines = files
            .iter()
            .flat_map(|(path, lines)| (1..).zip(lines).map(move |(number, line)| (format!("{path}:{number}"), line)));
        let wanted = BTreeSet::from_iter(lines.filter(|(_, line)| regex.is_match(line)).map(|(place, _)| place));
        let got = repo.sh(&format!("cx-grep --limit 0 {} '{pattern}'", if ignores_case { "-i" } else { "" }));
        assert_eq!(BTreeSet::from_iter(got.column("path:line")), wanted, "{pattern}");
        matched += usize::from(!wanted.is_empty());
    }
    assert!(matched > 20);
}

#[test]
fn a_whole_word_is_found_where_it_is_no_search_term() {
    let constants = String::from_iter((0..600).map(|nth| format!("#define FLAG_{nth} {nth}\n")));
    let repo = Repo::new(&[
        ("body.py", "def f():\n    return leaseHolder\n"),
        ("import.py", "from pool import leaseHolder\n"),
        ("licence.go", "// Copyright leaseHolder. Licensed under the Apache License.\n\npackage a\n"),
        ("mixed.txt", "用leaseHolder\n"),
        ("table.h", &format!("{constants}#define LAST leaseHolder\n")),
        // With so much text that has every trigram, the index looks the word up.
        ("large.txt", &"a leaseHolderName, or leaseHolders_ and the like\n".repeat(10_000)),
    ]);
    let found = |args: &str| BTreeSet::from_iter(repo.sh(&format!("cx-grep {args}")).column("path"));
    let mut wanted = BTreeSet::from(["body.py", "import.py", "licence.go", "table.h"].map(String::from));
    assert_eq!(found("-w leaseHolder"), wanted);
    assert_eq!(found(r"'\bleaseHolder\b'"), wanted);
    wanted.insert("mixed.txt".into());
    assert_eq!(found(r"'(?-u:\b)leaseHolder(?-u:\b)'"), wanted);
}

#[test]
fn real_definitions_lead_those_of_doubles_and_examples() {
    let body =
        "{\n\tif free := pool.next(); free != nil {\n\t\treturn free.claim(owner, deadline)\n\t}\n\treturn nil\n}\n";
    let repo = Repo::new(&[
        ("a/fake_pool.go", &format!("package a\nfunc Allocate() {body}")),
        ("b/pool.go", "package b\ntype noopPool struct{}\nfunc (noopPool) Allocate() {}\n"),
        ("examples/pool.go", &format!("package c\nfunc Allocate() {body}")),
        ("y/pool.go", "package y\ntype Pool interface {\n\tAllocate()\n}\n"),
        ("z/allocator.go", &format!("package z\nfunc Allocate() {body}")),
    ]);
    let order = ["z/allocator.go", "y/pool.go", "examples/pool.go", "a/fake_pool.go", "b/pool.go"];
    assert_eq!(repo.sh("cx-grep -i allocate").column("path"), order);
}
