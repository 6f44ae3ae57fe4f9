//! `cx-diff`, and `cx-refs --untouched` behind it.

use crate::repo::Repo;

const STORE: &str = "package shop

type Store interface {
\tReserve(item string) error
}

type Memory struct{ count int }

func (m *Memory) Reserve(item string) error { return nil }

func Total(prices []int) int {
\treturn len(prices)
}

func Unused() {}
";
const DISK: &str = "package shop\n\ntype Disk struct{}\n\nfunc (d Disk) Reserve(item string) error { return nil }\n
type Seat struct{}\n\nfunc (s Seat) Reserve(row int) error { return nil }\n\nfunc (s Seat) Total() int { return 0 }\n";
const CART: &str = "package shop

func Buy(s Store, m *Memory, seat Seat) int {
\ts.Reserve(\"a\")
\tm.Reserve(
\t\t\"b\",
\t)
\tseat.Reserve(1)
\treturn Total(nil) + seat.Total()
}
";

fn committed(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::plain(files);
    repo.commit();
    repo
}

fn shop() -> Repo {
    committed(&[("go.mod", "module shop\n"), ("store.go", STORE), ("disk.go", DISK), ("cart.go", CART)])
}

fn edit(repo: &Repo, path: &str, from: &str, to: &str) {
    let text = std::fs::read_to_string(repo.path(path)).unwrap();
    assert!(text.contains(from), "{from}");
    repo.write(path, text.replacen(from, to, 1));
}

/// What is left, which must not depend on the format in the pipe.
#[track_caller]
fn left(repo: &Repo) -> Vec<String> {
    let [json, text] = ["", "-p"].map(|format| repo.sh(&format!("cx-diff {format} | cx-refs --untouched")));
    assert_eq!(json.column("path:line"), text.column("path:line"));
    assert_eq!(json.code, i32::from(json.stdout.is_empty()));
    let mut places = json.column("path:line");
    places.sort();
    places
}

#[test]
fn every_way_to_name_a_change_gives_the_same_symbols() {
    let repo = shop();
    repo.sh("cx-diff").says(1, "nothing has changed");
    repo.sh("cp -R . ../old").found();
    edit(&repo, "store.go", "Total(", "Sum(");
    edit(&repo, "store.go", "\nfunc Unused() {}\n", "");
    edit(&repo, "store.go", "count int }", "count int64 }\n\nconst Limit = 3");
    edit(&repo, "store.go", "return nil", "panic(item)");
    let expected = ["signature:count:", "renamed:Sum:Total", "deleted:Unused:", "modified:Reserve:", "added:Limit:"];
    let check = |script: &str| assert_eq!(repo.sh(script).column("change:name:old_name"), expected, "{script}");
    check("cx-diff");
    check("git diff | tee ../change.patch | cx-diff -");
    check("diff -u ../old/store.go store.go | cx-diff -");
    check("git diff -U0 --no-prefix | cx-diff -");
    repo.sh("cx-diff --staged").says(1, "nothing has changed");
    check("git add . && cx-diff --staged");
    repo.commit();
    for revisions in ["HEAD~", "HEAD~..", "HEAD~...HEAD", "HEAD~ HEAD"] {
        check(&format!("cx-diff {revisions}"));
    }
    repo.sh("git checkout -q HEAD~").found();
    let pending = repo.sh("cx-diff - < ../change.patch").column("change:name");
    assert_eq!(pending, ["signature:count", "renamed:Total", "deleted:Unused", "modified:Reserve", "added:Limit"]);
    assert_eq!(repo.sh("cx-diff - < ../change.patch | cx-refs --untouched").column("path:line"), ["cart.go:9"]);
}

#[test]
fn a_changed_signature_is_followed_through_its_family_until_done() {
    let repo = shop();
    edit(&repo, "store.go", "Memory) Reserve(item string", "Memory) Reserve(item string, n int");
    assert_eq!(left(&repo), ["cart.go:4", "cart.go:5", "disk.go:5", "store.go:4"]);
    edit(&repo, "store.go", "\tReserve(item string", "\tReserve(item string, n int");
    edit(&repo, "cart.go", "\"b\",", "\"b\", 2,");
    assert_eq!(left(&repo), ["cart.go:4", "disk.go:5"]);
    edit(&repo, "disk.go", "item string", "item string, n int");
    edit(&repo, "cart.go", "\"a\"", "\"a\", 1");
    assert_eq!(left(&repo), [""; 0]);
}

#[test]
fn a_staged_edit_of_a_body_is_checked_without_a_copy_of_the_tree() {
    let repo = shop();
    edit(&repo, "store.go", "return nil", "panic(item)");
    repo.sh("git add . && cx-index").found();
    edit(&repo, "store.go", "Total(", "Sum(");
    repo.sh("TMPDIR=/dev/null cx-diff --check --staged").says(0, "nothing is left");
    repo.sh("git add . && echo >>cart.go && TMPDIR=/dev/null cx-diff --check --staged").says(2, "cannot copy the tree");
}

#[test]
fn what_callers_cannot_see_asks_nothing_of_them() {
    let repo = shop();
    edit(&repo, "store.go", "Total(prices []int)", "Total(all []int)");
    assert_eq!(left(&repo), ["store.go:12"], "its own body sees the name");
    edit(&repo, "store.go", "len(prices)", "len(all)");
    edit(&repo, "store.go", "count int", "count, limit int");
    assert_eq!(repo.sh("cx-diff --change signature").column("name"), ["Total"]);
    assert_eq!(left(&repo), [""; 0]);
}

#[test]
fn a_removed_name_is_flagged_but_no_namesake_and_no_move() {
    let repo = shop();
    let total = "func Total(prices []int) int {\n\treturn len(prices)\n}\n";
    edit(&repo, "store.go", total, "");
    assert_eq!(repo.sh("cx-diff | cx-refs --untouched").column("path:line:col"), ["cart.go:9:9"]);
    assert_eq!(repo.sh("cx-diff -p | cx-refs").column("change:role"), ["deleted:definition", ":call"]);
    repo.write("total.go", format!("package shop\n\n{total}"));
    assert_eq!(repo.sh("cx-diff --kind function").column("change:path:old_path"), ["moved:total.go:store.go"]);
    assert_eq!(left(&repo), [""; 0]);
    edit(&repo, "store.go", "Memory) Reserve", "Memory) Hold");
    assert_eq!(left(&repo), ["cart.go:4", "cart.go:5", "disk.go:5", "store.go:4"]);
}

#[test]
fn renames_are_checked_in_each_language() {
    type Files = &'static [(&'static str, &'static str)];
    let cases: [(Files, &[&str]); 4] = [
        (
            &[
                ("a.py", "def load(x):\n    return x\n"),
                ("b.py", "from a import load\nimport a, json\nload(1)\na.load(2)\njson.load(3)\n"),
                ("c.py", "from pickle import load\nload(1)\n"),
            ],
            &["b.py:1", "b.py:3", "b.py:4"],
        ),
        (
            &[
                ("a.ts", "export function load(x: number) { return x }\n"),
                ("b.ts", "import { load } from './a'\nload(1)\n"),
                ("c.ts", "import { load } from 'yaml'\nload(1)\n"),
            ],
            &["b.ts:1", "b.ts:2"],
        ),
        (
            &[
                ("A.java", "class A {\n  void load(int x) {}\n  void f() { load(1); }\n}\n"),
                ("B.java", "class B extends A {\n  void load(int x) {}\n  void load() {}\n}\n"),
                (
                    "C.java",
                    "class C {\n  void f(A a) { a.load(1); }\n  void g(java.util.Properties p) { p.load(null); }\n}\n",
                ),
            ],
            &["A.java:3", "B.java:2", "C.java:2"],
        ),
        (
            &[
                ("src/a.rs", "pub trait A {\n    fn load(&self);\n}\n"),
                (
                    "src/lib.rs",
                    "mod a;\nstruct B;\nimpl a::A for B {\n    fn load(&self) {}\n}\nfn f(x: &dyn a::A) { x.load() }\n",
                ),
                ("Cargo.toml", "[package]\nname = \"a\"\n"),
            ],
            &["src/lib.rs:4", "src/lib.rs:6"],
        ),
    ];
    for (files, expected) in cases {
        let repo = committed(files);
        edit(&repo, files[0].0, "load", "fetch");
        assert_eq!(left(&repo), expected);
    }
}

#[test]
fn files_that_are_gone_binary_secret_or_renamed_pipe_on() {
    let notes = "first line\nsecond line\nthird line\n";
    let repo = committed(&[
        ("lib/old.py", "def gone():\n    pass\n"),
        ("use.py", "from lib.old import gone\ngone()\n"),
        ("a.txt", notes),
        ("dos.py", "def f():\n    return 1\n\ndef g():\n    return 2\n"),
        ("list.txt", "one\ntwo\n"),
    ]);
    repo.sh("rm -r lib && mv a.txt 'b: \"é\".txt'").found();
    repo.write("image.png", b"PNG\0");
    repo.write(".env", "TOKEN=hidden\n");
    repo.write("list.txt", "one\n2\n");
    repo.write("dos.py", "def f():\r\n    return 1\r\n\r\ndef g():\r\n    return 3\r\n");
    let mut changes = repo.sh("cx-diff").column("path:line:change:name");
    changes.sort();
    let expected = [
        ".env:0:added:.env",
        "b: \"é\".txt:0:renamed:b: \"é\".txt",
        "dos.py:4:modified:g",
        "image.png:0:added:image.png",
        "lib/old.py:0:deleted:gone",
        "lib/old.py:0:deleted:old.py",
        "list.txt:2:modified:",
    ];
    assert_eq!(changes, expected);
    assert_eq!(left(&repo), ["use.py:1", "use.py:2"]);
    for format in ["", "-p"] {
        let pack = repo.sh(&format!("cx-diff {format} | cx-pack")).found().stdout;
        assert!(pack.contains("return 3") && !pack.contains("hidden"), "{pack}");
        assert_eq!(repo.sh(&format!("cx-diff {format} | cx-def")).column("name"), ["g"]);
    }
    repo.sh("cx-diff --scope lib | cx-def").says(1, "deleted");
}

#[test]
fn roots_subfolders_and_a_repository_without_commits() {
    let repo = Repo::plain(&[("one/src/a.py", "def a():\n    pass\n"), ("two/b.py", "def b():\n    pass\n")]);
    repo.sh("git init -q one && git init -q two && cx-index one/src two").found();
    let run = repo.sh("cd two && cx-diff --kind function");
    assert_eq!(run.column("root:path:change"), ["one/src:../one/src/a.py:added", "two:b.py:added"]);
    assert_eq!(repo.sh("cd two && git add . && cx-diff --staged --kind function").column("name"), ["b"]);
    repo.sh("cx-diff --change deleted").says(1, "all removed by --change");
}

#[test]
fn nothing_in_a_repository_gets_to_run() {
    let repo = shop();
    repo.write(".git/info/attributes", "store.go filter=a=b diff=spy\ncart.go filter=long\n");
    let spy = format!("touch {}; cat", repo.outside("ran").display());
    let keys =
        "filter.a=b.clean filter.a=b.smudge filter.long.process diff.spy.textconv diff.spy.command diff.external";
    // An index no newer than its files makes git look at their content.
    repo.sh("touch -t 200101010000 *.go && git update-index --refresh; touch -t 200101010000 .git/index").found();
    repo.sh(&format!("for key in {keys} core.fsmonitor; do git config $key '{spy}'; done")).found();
    repo.sh("git config filter.a=b.required true").found();
    edit(&repo, "disk.go", "return 0", "return 1");
    assert_eq!(repo.sh("cx-diff").column("name"), ["Total"]);
    repo.sh("cx-diff --staged").says(1, "nothing has changed");
    assert!(!repo.outside("ran").exists());
    repo.sh("git -c core.fsmonitor=false diff-index HEAD -- store.go");
    assert!(repo.outside("ran").exists(), "plain git runs the filter");
}

#[test]
fn bad_input_is_refused_with_a_remedy() {
    let repo = shop();
    repo.sh("cx-diff -- --output=x").says(2, "is no revision");
    repo.sh("cx-diff HEAD..--output=x").says(2, "is no revision");
    assert!(!repo.path("x").exists());
    repo.sh("cx-diff --staged HEAD HEAD").says(2, "one revision");
    repo.sh("cx-refs Total --untouched").says(2, "cx-diff | cx-refs --untouched");
    repo.pipe("hello\n", "cx-diff -").says(2, "not a unified patch");
    repo.pipe("--- a/cart.go\n+++ b/cart.go\n@@ -1 +1 @@\n-x\n+y\n", "cx-diff -").says(2, "does not fit cart.go");
    repo.pipe("--- a/../x\n+++ b/../x\n@@ -1 +1 @@\n-x\n+y\n", "cx-diff -").says(2, "outside the workspace");
}
