//! What other programs print, piped in as it is.

use crate::repo::Repo;

fn project() -> Repo {
    let filler = "\n".repeat(9);
    let names = [
        "src/a.ts",
        "src/my app/(auth)/page.js",
        "src/main.rs",
        "src/cart.py",
        "src/café.py",
        "src/A.cs",
        "lib/a.rb",
        "web/a.php",
        "store/store_test.go",
        "one/twin.go",
        "two/twin.go",
        "util.py",
        "Makefile",
        "make/rules.txt",
        "java/com/shop/Cart.java",
    ];
    let repo = Repo::new(&names.map(|name| (name, filler.as_str())));
    repo.write("src/a.ts", "export function f() {}\nexport function g() {\n  f(1); 'ééé'; f(2)\n}\n");
    repo.write("src/main.rs", "fn main() {\n\n    nothing();\n}\n");
    repo.write("kotlin/Main File.kt", "package com.shop\n\nfun start() {}\n");
    repo.write("kotlin/Till.kt", "package com.shop\n\nfun ring() {}\n");
    repo.write(
        "tests/test_a.py",
        "class TestA:\n    def test_it(self): pass\nclass TestB:\n    def test_it(self): pass\n",
    );
    repo
}

/// The places that cx-refs takes from `input`, in order. It passes those on without a confidence.
fn places(repo: &Repo, input: &str, folder: &str) -> String {
    let input = input.replace("ROOT", repo.path("").to_str().unwrap().trim_end_matches('/'));
    let run = repo.pipe(input, &format!("cd {folder}; cx-refs --limit 0"));
    if run.code == 2 {
        return String::new();
    }
    let rows = run.column("path:line:col:confidence");
    Vec::from_iter(rows.iter().filter_map(|row| row.strip_suffix(':'))).join(" ")
}

#[test]
fn each_tool_s_spelling_of_a_place_is_read() {
    let repo = project();
    for (line, wanted) in [
        ("src/a.ts(3,3): error TS2554: Expected 0 arguments", "src/a.ts:3:3"),
        ("src/a.ts(3,16): error TS2554: its column counts characters", "src/a.ts:3:19"),
        ("src/a.ts:3:3 - error TS2554: Expected 0 arguments", "src/a.ts:3:3"),
        ("\x1b[96msrc/a.ts\x1b[0m:\x1b[93m3\x1b[0m:\x1b[93m3\x1b[0m - \x1b[91merror\x1b[0m TS2554", "src/a.ts:3:3"),
        ("ROOT/src/a.ts\n  3:3  error  'f' is odd  no-odd\n  4:1  warning  so is this\n", "src/a.ts:3:3 src/a.ts:4:1"),
        ("error[E0425]: no such thing\n --> src/main.rs:3:5\n  |\n3 |     nothing();", "src/main.rs:3:5"),
        ("thread 'main' panicked at src/main.rs:3:5:", "src/main.rs:3:5"),
        ("[INFO] Building\n[ERROR] ROOT/java/com/shop/Cart.java:[3,1] no symbol", "java/com/shop/Cart.java:3:1"),
        ("\tat com.shop.Cart$Line.lambda$add$0(Cart.java:4)", "java/com/shop/Cart.java:4:0"),
        ("\tat app//com.shop.TillKt.ring(Till.kt:3)", "kotlin/Till.kt:3:0"),
        ("e: file://ROOT/kotlin/Main%20File.kt:3:5 Unresolved reference", "kotlin/Main File.kt:3:5"),
        ("e: ROOT/kotlin/Till.kt: (3, 5): Unresolved reference", "kotlin/Till.kt:3:5"),
        ("  File \"ROOT/src/cart.py\", line 5, in total", "src/cart.py:5:0"),
        ("  File \"/home/runner/work/shop/src/cart.py\", line 5, in total", "src/cart.py:5:0"),
        ("..\nFAILED tests/test_a.py::TestB::test_it[1-2] - assert 1", "tests/test_a.py:4:9"),
        ("tests/test_a.py::TestA::test_it PASSED", "tests/test_a.py:2:9"),
        ("    at Object.run (ROOT/src/my app/(auth)/page.js:2:1)", "src/my app/(auth)/page.js:2:1"),
        ("    at async file://ROOT/src/a.ts:3:3", "src/a.ts:3:3"),
        ("\tROOT/store/store_test.go:7 +0x1d", "store/store_test.go:7:0"),
        ("\texample.com/shop/store/store_test.go:7 +0x1d", "store/store_test.go:7:0"),
        ("1>src\\A.cs(6): error", "src/A.cs:6:0"),
        ("    store_test.go:7: got 1", "store/store_test.go:7:0"),
        ("\tfrom lib/a.rb:2:in 'Cart#total'", "lib/a.rb:2:0"),
        ("Failures:\n     # ./lib/a.rb:2:in 'block'", "lib/a.rb:2:0"),
        ("PHP Fatal error:  x in ROOT/web/a.php on line 3\n#0 ROOT/web/a.php(5): f()", "web/a.php:3:0 web/a.php:5:0"),
        ("   at Shop.A.Run(Int32 n) in C:\\build\\src\\A.cs:line 6\r\n", "src/A.cs:6:0"),
        ("src\\A.cs(6,1,6,9): error CS0103: x [C:\\build\\a.csproj]\r\n", "src/A.cs:6:1"),
        ("src\\cart.py:4:1:def total\r\n", "src/cart.py:4:1"),
        ("make: *** [Makefile:2: all] Error 1", "Makefile:2:0"),
        ("src/main.rs: In function 'main':\nsrc/main.rs:3:5: error: x", "src/main.rs:3:5"),
        ("\"src/caf\\303\\251.py\":3:text", "src/café.py:3:0"),
        ("Error: x\n{\n  code: 1\n}\n[ 50%] Linking\n[\"a\"]\nsrc/cart.py:5: TypeError", "src/cart.py:5:0"),
    ] {
        assert_eq!(places(&repo, line, "."), wanted, "{line}");
    }
    assert_eq!(places(&repo, " --> src/main.rs:3:5", "lib"), "../src/main.rs:3:5");
}

#[test]
fn a_log_never_leads_to_a_namesake_or_out_of_the_workspace() {
    let repo = project();
    repo.write("../notes.txt", "private\n");
    for line in [
        "    twin.go:3: which one?",
        "  File \"/opt/lib/python3.99/site-packages/other/util.py\", line 3, in f",
        "\tat java.base/java.util.Cart.add(Cart.java:4)",
        "could not read ../notes.txt:1",
        "make: Nothing to be done",
    ] {
        assert_eq!(places(&repo, line, "."), "", "{line}");
    }
    assert!(
        !repo.pipe("a test failed\n../notes.txt:1: in load\nutil.py:1", "cx-pack").found().stdout.contains("private")
    );
    repo.pipe("Finished in 3 s\n", "cx-pack").says(2, "no piped line names a place");
    let log = format!("{}src/cart.py:5: TypeError\n", "[INFO] step one\ngone.py:3: x\n".repeat(500));
    assert_eq!(repo.pipe(log, "cx-pack").found().stderr.lines().count(), 1);
    repo.pipe("[INFO] step one\n{\"path\": \"src/a.ts", "cx-pack").says(2, "valid JSON");
}

#[test]
fn each_of_git_s_lists_gives_its_files() {
    let long = format!("sub/{}/end.txt", "long".repeat(30));
    let names = ["sub/café \"x\".txt", "sub/old/a b.txt", long.as_str(), "top/same.txt"];
    let repo = Repo::plain(&names.map(|name| (name, "")));
    names.iter().for_each(|name| repo.write(name, format!("hit in {name}\n").repeat(9)));
    repo.commit();
    repo.sh("git mv sub/old sub/new && echo more | tee -a sub/caf* sub/long*/end.txt && git add -A").found();
    for list in [
        "status",
        "status --short --branch",
        "status --porcelain -z",
        "-c color.ui=always status --short",
        "diff HEAD --name-only",
        "diff HEAD --name-status",
        "diff HEAD --numstat",
        "diff HEAD --raw",
        "diff HEAD --stat",
        "ls-files -s \"$(git rev-parse --show-toplevel)/sub\"",
    ] {
        for (folder, prefix) in [(".", ""), ("top", "../")] {
            let mut found = repo.sh(&format!("cd {folder}; git {list} | cx-grep -l hit -")).column("path");
            found.sort();
            let wanted = [names[0], &long, "sub/new/a b.txt"].map(|name| format!("{prefix}{name}"));
            assert_eq!(found, wanted, "git {list} in {folder}");
        }
    }
}
