//! Ordinary files that are easy to get wrong.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use insta::assert_snapshot;

use crate::repo::Repo;

#[test]
fn encodings_and_line_endings_change_nothing() {
    let clean = "# café\ndef größe():\n    pass\n\ngröße()\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1 = clean.chars().map(|c| c as u8).collect();
    let queries = "cx-refs größe; cx-grep 'pass$'; cx-iface .";
    let wanted = Repo::new(&[("A.PY", clean)]).sh(queries).column("line:col:role:text");
    assert_eq!(wanted.len(), 4);
    for bytes in
        [format!("\u{feff}{clean}").into(), clean.replace('\n', "\r\n").into(), clean.trim_end().into(), utf16, latin1]
    {
        let repo = Repo::new(&[]);
        repo.write("A.PY", bytes);
        assert_eq!(repo.sh(queries).column("line:col:role:text"), wanted);
    }
}

#[test]
fn odd_paths_survive_every_pipe() {
    let names: [&[u8]; 7] =
        [b"a b.py", b"a:1:b.py", b"it's \"q\".py", b"new\nline.py", b"[*].py", b"-dash.py", b"caf\xe9.py"];
    // macOS refuses names that are not UTF-8.
    for name in names.into_iter().filter(|name| cfg!(target_os = "linux") || name.is_ascii()) {
        let repo = Repo::new(&[]);
        repo.write(OsStr::from_bytes(name), "def run(): pass\n");
        for format in ["", "-p", "-0", "--format paths"] {
            let packed = repo.sh(&format!("cx-grep run {format} | cx-refs {format} | cx-pack --json"));
            assert_eq!(packed.column("text"), ["def run(): pass\n"], "{name:?} {format}: {}", packed.stderr);
        }
        assert_eq!(repo.sh("cx-grep -0 run | xargs -0 cat --").stdout, "def run(): pass\n");
    }
}

#[test]
fn each_file_left_out_has_a_reason() {
    let repo = Repo::new(&[
        (".gitignore", "*.log\nout/\n"),
        ("a.log", "x"),
        ("out/a", "x"),
        ("a.bin", "\0"),
        (".env", "KEY=x"),
        ("build/env/kept.txt", "x"),
        (".github/kept.yml", "x"),
    ]);
    repo.write("node_modules/dep/index.js", "x");
    repo.write("venv/pyvenv.cfg", "x");
    repo.write("huge.go", "// x\n".repeat(900_000));
    repo.sh("mkfifo pipe && ln -s build inner && ln -s .. outer && ln -s gone dangling").found();
    assert_snapshot!(repo.sh("cx-index --skipped -p").transcript());
    assert_eq!(repo.sh("cx-grep -l '^(KEY=)?x$'").column("path"), [".github/kept.yml", "build/env/kept.txt"]);
    assert_eq!(repo.sh("cx-grep x .env a.log inner").column("path").len(), 3);
    repo.sh("cx-pack pipe").says(2, "only regular files");
    repo.sh("cx-pack a.bin").says(2, "binary");
}

#[test]
fn tracked_dependencies_are_indexed_and_a_nested_worktree_is_not() {
    let repo = Repo::plain(&[("node_modules/kept/index.js", "hit\n")]);
    repo.commit();
    repo.write("node_modules/other/index.js", "hit\n");
    repo.sh("git worktree add -q nested").found();
    for folder in [".", "nested"] {
        assert_eq!(repo.sh(&format!("cd {folder}; cx-grep hit")).column("path"), ["node_modules/kept/index.js"]);
    }
}

#[test]
fn an_import_leads_through_a_link() {
    let repo = Repo::new(&[
        ("staging/lib/lib.go", "package lib\nfunc Start() {}\n"),
        ("main.go", "package main\nimport \"x.io/lib\"\nvar _ = lib.Start\n"),
        ("go.mod", "module app\n"),
    ]);
    let found = repo.sh("mkdir -p vendor/x.io && ln -s ../../staging/lib vendor/x.io/lib && cx-def main.go:3:Start");
    assert_eq!(found.column("path:confidence"), ["staging/lib/lib.go:exact"]);
}

#[test]
fn broken_and_deeply_nested_code_still_yields_its_symbols() {
    let nested = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
    let repo = Repo::new(&[
        ("a.go", &format!("package a\nvar deep = {nested}\nfunc broken() {{ x := }}\nfunc After() {{}}\n")),
        (
            "a.py",
            &format!("deep = {nested}\n<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\n\ndef After(): pass\n"),
        ),
        ("a.ts", &format!("const deep = a{};\nexport function After() {{}}\n", ".b()".repeat(20_000))),
    ]);
    assert_eq!(repo.sh("cx-def After").records().len(), 3);
    assert!(repo.sh("cx-refs deep").records().iter().all(|record| record["text"].as_str().unwrap().len() < 300));
}

#[test]
fn cycles_among_definitions_end() {
    let repo = Repo::new(&[
        ("a.py", "from b import *\nfrom b import x\nclass A(B): pass\nclass B(A): pass\nA().run(x.y)\n"),
        ("b.py", "from a import *\nfrom a import x\n"),
        ("c.ts", "type T<X> = T<X[]>;\ndeclare const t: T<number>;\nt.run;\n"),
    ]);
    for place in ["a.py:5:run", "a.py:5:y", "c.ts:3:run"] {
        repo.sh(&format!("cx-def {place}")).says(1, "not defined in the workspace");
    }
}
