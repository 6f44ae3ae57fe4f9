//! Bytes that are not UTF-8: declared, marked, or reported, and never guessed at.

use crate::repo::Repo;

const CLEAN: &str = "# Holds the oven at 25°C.\ndef hold_oven():  # 25°C\n    pass\n\nhold_oven()  # 5 µs\n";
const NOTICE: &str = "oven.py is not UTF-8, so some bytes are replaced; set `encoding` in .cx.toml";
const DECLARED: &str = "encoding = 'windows-1252'\n";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn legacy() -> Repo {
    let repo = Repo::new(&[("plain.py", "def other(): pass\n")]);
    repo.write("oven.py", latin1(CLEAN));
    repo
}

#[test]
fn every_tool_that_shows_replaced_bytes_says_so() {
    let repo = legacy();
    for command in [
        "cx-grep hold",
        "cx-sem 'hold oven'",
        "cx-def hold_oven",
        "cx-refs hold_oven",
        "cx-iface oven.py",
        "cx-gather hold_oven",
        "cx-pack oven.py",
        "cx-pack oven.py --json",
        "echo oven.py > .cxignore; cx-pack oven.py; rm .cxignore",
    ] {
        repo.sh(command).says(0, NOTICE);
    }
    assert!(repo.sh("cx-pack oven.py").stdout.contains("25\u{fffd}C"));
    repo.sh("cx-grep 25°C").says(1, NOTICE);
    assert!(!repo.sh("cx-grep 'def other'").found().stderr.contains("UTF-8"));
    assert!(repo.pipe(r#"{"prompt": "look at hold_oven"}"#, "cx hook --timeout 100").stdout.contains(NOTICE));
    for (tool, arguments) in [
        ("read", r#"{"paths": ["oven.py"], "tokens": 300}"#),
        ("keyword_search", r#"{"pattern": "hold", "tokens": 300}"#),
        ("gather", r#"{"text": "hold_oven"}"#),
    ] {
        let reply = crate::mcp::Server::start(&repo, "").call(tool, arguments);
        assert_eq!(reply.matches(NOTICE).count(), 1, "{reply}");
    }
}

#[test]
fn the_notice_is_short_and_only_for_replaced_bytes() {
    let repo = Repo::new(&[("real.txt", "hit \u{fffd}\n")]);
    assert_eq!(repo.sh("cx-grep hit; cx-pack real.txt").found().stderr, "");
    (10..40).for_each(|nth| repo.write(format!("{nth}.txt"), b"hit \xb0\n"));
    let run = repo.sh("cx-grep hit").says(0, "10.txt, 11.txt, 12.txt and 27 more are not UTF-8");
    assert_eq!(run.stderr.lines().count(), 1);
    repo.write(".cx.toml", "encoding = 'sjis'");
    repo.write("cut.txt", b"hit \x93\n");
    repo.sh("cx-pack cut.txt").says(0, "cut.txt is not Shift_JIS");
}

#[test]
fn a_change_of_the_setting_indexes_again_what_it_affects() {
    let repo = legacy();
    repo.write(".cxignore", ".cx*\n");
    repo.sh("cx-index; cp -R . ../copy; mkdir ../all; cp -R . ../all/a").found();
    for folder in [".", "../copy", "../all"] {
        repo.write(format!("{folder}/.cx.toml"), DECLARED);
        let roots = if folder == "../all" { "a" } else { "" };
        repo.sh(&format!("cd {folder}; cx-index {roots}")).says(0, "2 files: 1 indexed");
        let run = repo.sh(&format!("cd {folder}; cx-grep '5 µs'"));
        assert_eq!((run.column("text"), &*run.stderr), (vec!["hold_oven()  # 5 µs".to_owned()], ""));
    }
    repo.sh("rm .cx.toml; cx-grep '5 µs'").says(1, NOTICE);
    repo.sh("echo 'encoding = \"latin-one\"' > .cx.toml; cx-grep a").says(2, "such as \"windows-1252\"");
}

#[test]
fn old_versions_are_read_like_new_ones() {
    let repo = Repo::plain(&[("main.py", "größe()\n")]);
    repo.write("a.py", latin1("def größe():\n    pass\n"));
    repo.write("main.py", latin1("from a import größe\ngröße()\n"));
    repo.commit();
    repo.write("a.py", "def size():\n    pass\n");
    repo.sh("cx-diff").says(0, "a.py is not UTF-8");
    repo.write(".cx.toml", DECLARED);
    assert_eq!(repo.sh("cx-diff --scope a.py").column("old_name"), ["größe"]);
    // The copy that is checked has no settings of its own, as they are not staged.
    assert_eq!(repo.sh("git add a.py; cx-diff --check --staged").column("path"), ["main.py", "main.py"]);
}

#[test]
fn settings_ignore_files_and_pipes_may_have_a_mark() {
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    for save in [utf16, marked] {
        for (file, text) in [
            (".gitignore", "café\r\n"),
            (".ignore", "# old\rcafé\r"),
            (".cxignore", "café\r\n"),
            (".cx.toml", "exclude = ['café']\r\n"),
        ] {
            let repo = Repo::new(&[("café/a.txt", "hit\n"), ("b.txt", "hit\n")]);
            repo.write(file, save(text));
            assert_eq!(repo.sh("cx-grep hit").column("path"), ["b.txt"], "{file}");
        }
        let repo = Repo::new(&[("café.txt", "hit\n"), ("b.txt", "hit\n")]);
        assert_eq!(repo.pipe(save("café.txt\r\n"), "cx-grep hit -").column("path"), ["café.txt"]);
        repo.write(repo.home().join(".claude/settings.json"), save(r#"{"model": "café"}"#));
        assert!(repo.sh("cx setup claude >&2 && cat ~/.claude/settings.json").found().stdout.contains("café"));
    }
}

#[test]
fn a_legacy_byte_in_a_rule_is_declared_or_reported() {
    let repo = Repo::new(&[("café/a.txt", "hit\n"), ("b.txt", "hit\n")]);
    // PowerShell's `>>` adds UTF-16 to a file of any encoding.
    repo.write(".cxignore", "café\nx\0\r\0\n\0");
    assert_eq!(repo.sh("cx-grep hit").column("path"), ["b.txt"]);
    repo.write(".cxignore", latin1("café\n"));
    repo.sh("cx-grep hit").says(0, ".cxignore is not UTF-8");
    repo.write(".cx.toml", latin1(&format!("# für alle\n{DECLARED}")));
    assert_eq!(repo.sh("cx-grep hit").column("path"), ["b.txt"]);
    repo.write(".cx.toml", latin1("exclude = ['café']"));
    repo.sh("cx-grep hit").says(2, "save it as UTF-8");
}
