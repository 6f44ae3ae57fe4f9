use std::process::Stdio;

use insta::assert_snapshot;

use crate::repo::Repo;

#[test]
fn the_headline_pipeline_builds_one_index_and_packs_callers() {
    let shop = Repo::shop();
    assert_snapshot!(shop.sh("cx-sem 'exponential backoff' | cx-refs | cx-pack --tokens 2000").found().stdout);
    assert_eq!(shop.sh("cx-index --status").column("state"), ["fresh"]);
}

/// Checks that each receiver makes the same of the sender's text as of its JSON, and tells whether it printed anything.
fn compare_formats<const N: usize>(repo: &Repo, sender: &str, receivers: [&str; N]) -> [bool; N] {
    let [json, text] = ["", "-p"].map(|format| repo.sh(&format!("{sender} {format}")).found().stdout);
    assert!(json.starts_with('{') && !text.starts_with('{'), "{sender} printed\n{json}and\n{text}");
    receivers.map(|receiver| {
        let [from_json, from_text] = [&json, &text].map(|input| repo.pipe(input.as_str(), receiver));
        assert!(from_json.code < 2, "{sender} | {receiver}: {}", from_json.stderr);
        assert_eq!(from_json.stdout, from_text.stdout, "{sender} | {receiver}, given\n{text}");
        assert_eq!(from_json.code, from_text.code, "{sender} | {receiver}: {}", from_text.stderr);
        !from_json.stdout.is_empty()
    })
}

#[test]
fn text_pipes_like_json() {
    let shop = &Repo::shop();
    for nth in 0..7 {
        let code = "from tools.stock import (\n    count,\n)\n\ndef check():\n    count()  # see 1-2; for: edit\n";
        shop.write(format!("tools/user{nth}.py"), code);
    }
    shop.write("tools/stock.py", "def count():\n    pass\n");
    shop.write("docs/log.md", "# [1.0] - stock, name\n\nCount the stock.\n");
    shop.commit();
    shop.write("tools/stock.py", "import os\n\ndef count(all=True):\n    pass\n");
    shop.sh("echo '# New' > docs/new.md && echo '  other: 1' >> config.yaml && git add -A && cx-index").found();
    let senders = [
        "cx-diff HEAD",
        "cx-grep 'def count'",
        "cx-grep -i 'count|Reserve' -C 1",
        "cx-grep -c count",
        "cx-grep -l Reserve",
        "cx-grep --summary NewMemory",
        "cx-sem 'exponential backoff'",
        "cx-sem 'count the stock'",
        "cx-sem 'reserving stock fails when sold out, and should retry instead' | cx-refs",
        "cx-def Memory.Reserve",
        "cx-def Cart.Checkout --callees",
        "cx-refs Memory.Reserve",
        "cx-refs Memory.Reserve --role call",
        "cx-refs Memory.Reserve --depth 2",
        "cx-refs count --variants",
        "cx-iface tools/user0.py tools/stock.py store",
        "cx-iface . --tokens 200 --limit 2",
        "cx-related store/store.go",
        "cx-related --pattern tools/user0.py",
        "cx-gather 'fix reserving stock' --tokens 3000",
        "echo main.go:11 | cx-refs",
    ];
    let receivers = [
        "cx-def -p",
        "cx-refs -p",
        "cx-refs --kind method,function --format paths",
        "cx-grep -p --limit 0 . -",
        "cx-sem -p stock -",
        "cx-iface -p",
        "cx-related -p",
        "cx-pack --tokens 700",
        "cx-pack --json --view symbol --kind method,function",
    ];
    let comparisons = senders.map(|sender| move || compare_formats(shop, sender, receivers));
    let answered = std::thread::scope(|scope| comparisons.map(|it| scope.spawn(it)).map(|it| it.join().unwrap()));
    // Two empty answers are equal too, so each sender must lead to some, and each receiver must answer most.
    for (sender, answered) in senders.iter().zip(&answered) {
        assert!(answered.contains(&true), "nothing came of {sender}");
    }
    for (nth, receiver) in receivers.iter().enumerate() {
        assert!(2 * answered.iter().filter(|row| row[nth]).count() > senders.len(), "{receiver} seldom answered");
    }
}

#[test]
fn every_form_of_input_names_the_same_definition() {
    let shop = Repo::shop();
    for input in [
        r#"{"path": "main.go", "line": 11, "col": 17}"#,
        "[\n  {\n    \"path\": \"store/store.go\",\n    \"line\": 21\n  }\n]",
        r#"{"type":"match","data":{"path":{"text":"main.go"},"line_number":11,"submatches":[{"start":16}]}}"#,
        "./main.go:11:17:\tstock := store.NewMemory()",
        "store/store.go:20",
    ] {
        assert_eq!(shop.pipe(input, "cx-def").column("name"), ["NewMemory"], "{input}");
    }
    assert_eq!(shop.sh("cx-grep -0 backoff | cx-def").column("name"), ["Do"]);
}

#[test]
fn hits_get_their_most_telling_uses_and_names_get_all() {
    let repo = Repo::new(&[("helper.go", "package a\n\n// Popular helper.\nfunc Help() {}\n")]);
    (0..12).for_each(|nth| repo.write(format!("user{nth}.go"), format!("package a\nfunc User{nth}() {{ Help() }}\n")));
    assert_eq!(
        repo.sh("cx-sem popular | cx-refs").says(0, "4 of 12 uses of the hits; --limit 0 for all").records().len(),
        5
    );
    assert_eq!(repo.sh("cx-sem popular | cx-refs --limit 0").records().len(), 13);
    assert_eq!(repo.sh("cx-def Help | cx-refs").records().len(), 13);
}

#[test]
fn a_hit_on_an_interface_brings_its_implementations() {
    let rows = Repo::shop().pipe("store/store.go:10", "cx-refs --role implementation").column("path:line");
    assert_eq!(rows, ["store/store.go:25"]);
}

#[test]
fn searches_narrow_to_piped_records() {
    let shop = Repo::shop();
    assert_eq!(shop.sh("cx-def Memory.Reserve | cx-grep ErrSoldOut -").column("path:line"), ["store/store.go:27"]);
    assert_eq!(shop.sh("cx-refs retry.Do | cx-sem 'stock payment' -").column("path"), ["cart/cart.go"]);
}

#[test]
fn bad_input_is_explained() {
    let shop = Repo::shop();
    for tool in ["cx-def", "cx-refs", "cx-iface", "cx-pack", "cx-grep x -", "cx-sem x -"] {
        shop.pipe("main.go\n{\"path\": ", tool).says(2, "input line 2 does not start valid JSON");
        shop.pipe("not a record", tool).says(2, "not a record: no such file");
        shop.pipe("", tool).says(1, "no records came in");
    }
    shop.pipe("╭───┬──────╮", "cx-pack").says(2, "add `| to json`");
    assert_eq!(shop.pipe("gone.go\nmain.go\n", "cx-pack --json").says(0, "skipped 1 path").column("path"), ["main.go"]);
    shop.pipe("main.go:900:900", "cx-refs | cx-pack").found();
    shop.sh("CX_FORMAT=xml cx-def Cart").says(2, "set it to json, text or paths");
}

#[test]
fn an_open_stdin_is_left_alone_and_a_closed_stdout_ends_quietly() {
    let repo = Repo::new(&[("a.txt", &"hit\n".repeat(5000))]);
    repo.sh("cx-index").found();
    let mut grep = std::process::Command::new(env!("CARGO_BIN_EXE_cx-grep"));
    grep.args(["hit", "--limit", "0"]).current_dir(repo.path("")).env_clear().env("HOME", repo.home());
    let mut child = grep.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _silent_stdin = child.stdin.take();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
