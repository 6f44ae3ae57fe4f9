//! Ordinary files that are easy to get wrong.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use insta::assert_snapshot;

use crate::repo::Repo;

#[test]
fn encodings_and_line_endings_change_nothing() {
    let clean = "# café\ndef größe():\n    pass\n\ngröße()\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let queries = "cx-refs größe; cx-grep 'pass$'; cx-iface .";
    let wanted = Repo::new(&[("A.PY", clean)]).sh(queries).column("line:col:role:text");
    assert_eq!(wanted.len(), 4);
    for bytes in [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.trim_end().into(),
        utf16,
    ] {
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
    let texts = repo.sh("cx-refs deep").column("text");
    assert!(texts.len() == 3 && texts.iter().all(|text| text.len() < 300), "{texts:?}");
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

#[test]
fn the_area_of_a_fake_or_helper_follows_its_users() {
    let repo = Repo::new(&[
        ("p/fake_clock.go", "package p\nfunc NewFakeClock() {}\n"),
        ("p/mock_mode.go", "package p\nfunc DryRun() {}\n"),
        ("p/fake_disk.go", "package p\nfunc NewDisk() {}\n"),
        ("p/helpers.go", "package p\nfunc mustOpen() {}\n"),
        ("p/api.go", "package p\nfunc Serve() { NewFakeClock(); DryRun() }\n"),
        ("p/api_test.go", "package p\nfunc TestIt() { Serve(); NewFakeClock(); NewDisk(); mustOpen() }\n"),
    ]);
    let tests =
        || repo.sh("cx-grep -l func --area test").column("path").into_iter().collect::<std::collections::BTreeSet<_>>();
    assert!(tests().iter().eq(["p/api_test.go", "p/fake_disk.go", "p/helpers.go"]), "{:?}", tests());
    repo.write("p/api.go", "package p\nfunc Serve() { NewDisk(); mustOpen() }\n");
    assert!(tests().iter().eq(["p/api_test.go", "p/fake_clock.go", "p/mock_mode.go"]), "{:?}", tests());
}

#[test]
fn ignore_files_hold_outside_git_and_end_at_a_nested_clone() {
    let names =
        ["a.git", "a.ign", "a.cx", "kept.git", "clone/a.git", "clone/a.ign", "clone/.git/x", "out/a", "module/a"];
    let folder = Repo::plain(&names.map(|name| (name, "hit\n")));
    for (name, rules) in [(".gitignore", "*.git\nout\n"), (".ignore", "*.ign\n"), (".cxignore", "*.cx\n!kept.git\n")] {
        folder.write(name, rules);
    }
    folder.write("module/.git", "gitdir: ../.git/modules/module\n");
    let found = |roots: &str| folder.sh(&format!("cx-index {roots} && cx-grep hit")).column("path");
    assert_eq!(found(""), ["clone/a.git", "kept.git", "module/a"]);
    assert_eq!(found("out"), ["out/a"]);
    folder.sh("mkdir .git && echo '/*' > .gitignore && rm .cxignore && cx-index .").says(0, "`!/*` in .cxignore");
    assert_eq!(found("out"), ["out/a"]);
}

#[test]
fn a_notebook_is_its_cells_on_the_lines_of_the_file() {
    let notebook = "{\n \"cells\": [{\n  \"outputs\": [\n   \"total 3\"\n  ],\n  \"source\": [\n   \"total = 1 + 2\\n\"\n  ]\n }]\n}\n";
    assert_eq!(Repo::new(&[("a.ipynb", notebook)]).sh("cx-grep total").column("line:text"), ["7:total = 1 + 2"]);
}

#[test]
fn legacy_comments_and_replacement_characters_move_no_symbol() {
    for comment in
        [&b"\x93\xfa\x96\x7b\x8c\xea\x82\xcc\x95\x5c"[..], b"\xd6\xd0\xce\xc4\xd7\xa2\xca\xcd", "\u{fffd}".as_bytes()]
    {
        let repo = Repo::new(&[]);
        repo.write("a.c", [b"// ", comment, b"\nint after(void) { return 0; }\n"].concat());
        assert_eq!(repo.sh("cx-def after").column("line:col"), ["2:5"]);
    }
}

#[test]
fn lock_files_and_source_maps_are_searchable_as_generated() {
    let repo = Repo::new(&[("yarn.lock", "left-pad@1\n"), ("a.js.map", "{\"names\":[\"left-pad\"]}")]);
    assert_eq!(repo.sh("cx-grep left-pad").column("area"), ["generated", "generated"]);
}

/// Runs a script to which permissions apply, even for root.
fn unprivileged(repo: &Repo, script: &str) -> crate::repo::Run {
    let drop = "setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-dac_override,-dac_read_search";
    repo.sh(&format!("if [ $(id -u) = 0 ]; then {drop} sh -c '{script}'; else {script}; fi"))
}

#[test]
fn what_cannot_be_read_is_skipped_and_what_cannot_be_written_is_no_damage() {
    let repo = Repo::new(&[("a.txt", "hit\n"), ("closed.txt", "hit\n"), ("shut/b.txt", "hit\n")]);
    repo.sh("chmod 0 closed.txt shut").found();
    assert_eq!(
        unprivileged(&repo, "cx-index --skipped").column("path:reason"),
        ["closed.txt:unreadable", "shut:unreadable"]
    );
    for (change, count) in
        [("true", 1), ("chmod 755 closed.txt shut", 3), ("chmod 0 .cx/v1/*.part; rm -r $HOME/.cache", 3)]
    {
        repo.sh(&format!("{change}; chmod -R a-w .cx .")).found();
        let run = unprivileged(&repo, "cx-grep hit").found();
        assert!(run.records().len() == count && !run.stderr.contains("damaged"), "{change}: {}", run.transcript());
    }
    repo.sh("chmod -R u+rwx .").found();
}

#[test]
fn what_git_tracks_is_indexed_whatever_its_own_rules_say() {
    let tracked = ["a.log", "by_info.txt", "by_user.txt", "out/deep/kept.txt", "out/cx.txt", "out/toml.txt"];
    let repo = Repo::plain(&tracked.map(|name| (name, "hit\n")));
    repo.write("../module/gen/kept.txt", "hit\n");
    let commit = "git -c user.name=test -c user.email=test@example.com commit -qm test";
    repo.sh(&format!("cd ../module && git init -q && echo gen > .gitignore && git add -Af && {commit}")).found();
    repo.commit();
    repo.sh("git -c protocol.file.allow=always submodule -q add ../module out/module").found();
    for name in ["b.log", "out/other.txt", "out/deep/other.txt", "out/new/other.txt", "out/module/gen/other.txt"] {
        repo.write(name, "hit\n");
    }
    for (name, rules) in [
        (".gitignore", "*.log\nout/\n"),
        (".git/info/exclude", "by_info.txt\n"),
        ("../home/.config/git/ignore", "by_user.txt\n"),
        (".cxignore", "cx.txt\n"),
        (".cx.toml", "exclude = ['toml.txt']\n"),
    ] {
        repo.write(name, rules);
    }
    assert_eq!(
        repo.sh("cx-grep -l hit | sort").column("path"),
        ["a.log", "by_info.txt", "by_user.txt", "out/deep/kept.txt", "out/module/gen/kept.txt"]
    );
    let in_module = repo.sh("git -C out/module add -f gen/other.txt && cx-grep -l hit out/module");
    assert_eq!(in_module.records().len(), 2);
}

#[test]
fn a_key_file_is_read_only_as_an_operand() {
    let secret = "machine example.com login hit password first\n";
    let repo = Repo::plain(&[("a.py", "def hit(): pass\n"), (".netrc", secret), ("out/.env", "hit=1\n")]);
    repo.write("out/a.txt", "hit\n");
    repo.write(".gitignore", "out\n");
    repo.commit();
    let lists = ["git ls-files", "find .", "grep -rn hit .", r#"echo '{"path":"a.py","copies":".netrc:1"}'"#];
    for list in lists {
        for tool in ["cx-pack", "cx-grep hit -", "cx-sem hit -", "cx-refs", "cx-def", "cx-iface", "cx-related"] {
            let run = repo.sh(&format!("{list} | {tool}"));
            let is_read = run.stdout.contains("login") || run.stdout.contains("hit=") || run.stdout.contains("[core]");
            assert!(run.code < 2 && !is_read, "{list} | {tool}: {}", run.transcript());
        }
    }
    repo.sh("echo .netrc | cx-pack").says(2, "key file");
    assert_eq!(repo.sh("cx-grep hit out").column("path"), ["out/a.txt"]);
    assert!(repo.sh("cx-grep login .netrc").found().stdout.contains("login"));
}

#[test]
fn a_path_outside_the_index_is_searched_or_refused() {
    let code = "def hit(): pass\n";
    let repo = Repo::plain(&[("a.py", code), ("logs/.gitkeep", ""), ("images/a.png", "\0")]);
    repo.commit();
    repo.write(".gitignore", "out\nlogs\n");
    ["out/a.py", "logs/a.py", "node_modules/x/a.py"].iter().for_each(|name| repo.write(name, code));
    repo.sh("git worktree add -q nested && git worktree add -q ../beside").found();
    for folder in ["out", "logs", "node_modules/x", "nested"] {
        let (file, is_dependency) = (format!("{folder}/a.py"), folder.starts_with("node_modules"));
        for path in [folder, &file] {
            for script in [format!("cx-grep hit {path}"), format!("cx-grep hit --scope {path}")] {
                assert_eq!(repo.sh(&script).column("path"), [file.as_str()], "{script}");
            }
            assert!(repo.sh(&format!("cx-pack {path}")).found().stdout.contains("def hit"), "{path}");
            let remedy = if folder == "nested" { "run cx there" } else { "cx-index --add" };
            for tool in ["cx-sem hit", "cx-iface", "cx-related", "cx-refs hit --scope", "cx-gather hit --scope"] {
                let run = repo.sh(&format!("{tool} {path}"));
                if is_dependency && tool == "cx-iface" {
                    assert_eq!(run.column("name"), ["hit"]);
                } else {
                    run.says(2, remedy);
                }
            }
        }
        let navigating = ["cx-def", "cx-refs"].into_iter().filter(|_| !is_dependency);
        for tool in navigating.chain(["cx-sem --like", "cx-related --pattern"]) {
            assert_eq!(repo.sh(&format!("{tool} {file}")).code, 2, "{tool} {file}");
        }
    }
    repo.sh("cx-grep hit ../beside").says(2, "run cx there");
    repo.sh("cx-diff --scope nested").says(2, "run cx there");
    repo.sh("cx-grep hit .git").says(2, "belongs to version control");
    repo.sh("cx-grep hit images").says(2, "holds no text file");
    assert_eq!(repo.sh("cx-iface a.py out").says(0, "out is not in the index").column("path"), ["a.py"]);
    assert_eq!(repo.sh("cx-def hit --scope '!out'").column("path"), ["a.py"]);
    assert_eq!(repo.sh("cx-grep hit a.py node_modules --scope '!node_modules/x'").column("path"), ["a.py"]);
    assert_eq!(repo.sh("cx-index --add out; cx-iface out").column("path"), ["out/a.py"]);
}

#[test]
fn a_notebook_s_pack_has_its_cells_and_nothing_else() {
    let output = "    \"noise\",\n".repeat(300);
    let cell = |source: &str| format!("  {{\n   \"outputs\": [\n{output}   ],\n   \"source\": [\n{source}\n   ]\n  }}");
    let cells = [cell("    \"a = 1\\n\",\n    \"\\n\",\n    \"b = 2\""), cell("    \"c = 3\"")].join(",\n");
    let repo = Repo::new(&[("n.ipynb", &format!("{{\n \"cells\": [\n{cells}\n ]\n}}\n"))]);
    for script in ["cx-pack n.ipynb --tokens 200", "cx-grep 'c =' | cx-pack --tokens 200"] {
        let pack = repo.sh(script).found().stdout;
        assert!(pack.ends_with("(whole)\n```text\n307\ta = 1\n308\n309\tb = 2\n\n616\tc = 3\n```\n"), "{pack}");
    }
    assert_eq!(repo.sh("cx-pack n.ipynb --json").column("start_line:end_line"), ["307:309", "616:616"]);
}
