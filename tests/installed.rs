//! Definitions in the dependencies that a project has installed.

use std::io::Write;
use std::os::unix::fs::symlink;

use crate::repo::Repo;

const IGNORE: (&str, &str) = (".gitignore", ".venv\nnode_modules\n");
const CRONISH: &str =
    "class Schedule:\n    def upcoming(self) -> \"Moment\": ...\nclass Moment:\n    def hour(self): ...\n";
const PYTHON_APP: &str = "from cronish import Schedule\n\nSchedule().upcoming().hour()\n";

/// The place of the first definition, with as much of its path as `ending` has.
fn assert_defined(repo: &Repo, command: &str, ending: &str) {
    let found = repo.sh(command).found().column("path:line:confidence").remove(0);
    assert!(found.ends_with(ending), "{command}: {found}");
}

fn with_virtualenv() -> Repo {
    let package = ".venv/lib/python3.12/site-packages/cronish/__init__.py";
    Repo::new(&[IGNORE, (".venv/pyvenv.cfg", "home = /usr/bin\n"), (package, CRONISH), ("app.py", PYTHON_APP)])
}

#[test]
fn types_flow_through_a_virtualenv() {
    assert_defined(&with_virtualenv(), "cx-def app.py:3:hour", "cronish/__init__.py:4:exact");
}

#[test]
fn a_dependency_can_be_shown_but_is_not_searched() {
    let repo = with_virtualenv();
    assert!(repo.sh("cx-def app.py:3:hour | cx-pack").found().stdout.contains("def hour(self)"));
    assert!(repo.sh("cx-def app.py:3:hour | cx-iface").column("name").contains(&"Moment".to_owned()));
    let confined = repo.sh("export CX_CONFINED=1; cx-def app.py:3:hour | cx-pack");
    assert!(confined.found().stdout.contains("def hour(self)"));
    assert_eq!(repo.sh("cx-grep Moment").code, 1);
    assert_eq!(repo.sh("cx-def Moment").code, 1);
    assert_eq!(repo.sh("cx-refs app.py:3:hour --role call").column("path:line"), ["app.py:3"]);
}

#[test]
fn node_modules_are_entered_by_their_exports() {
    let repo = Repo::new(&[
        IGNORE,
        ("package.json", r#"{"dependencies": {"tick": "1"}}"#),
        ("node_modules/tick/package.json", r#"{"name": "tick", "exports": {"./clock": {"types": "./t/c.d.ts"}}}"#),
        ("node_modules/tick/t/c.d.ts", "export declare class Clock {\n  now(): number;\n}\n"),
        ("app.ts", "import { Clock } from 'tick/clock';\nnew Clock().now();\n"),
    ]);
    assert_defined(&repo, "cx-def app.ts:2:now", "node_modules/tick/t/c.d.ts:2:exact");
}

fn write_at_home(repo: &Repo, path: &str, content: impl AsRef<[u8]>) {
    repo.write(repo.home().join(path), content);
}

#[test]
fn go_and_cargo_give_the_version_that_the_project_pins() {
    let lock = "[[package]]\nname = \"tick\"\nversion = \"1.2.0\"\nsource = \"registry+x\"\n";
    let repo = Repo::new(&[
        ("go.mod", "module app\nrequire example.com/Tick v1.2.0\n"),
        ("main.go", "package main\nimport \"example.com/Tick/clock\"\nfunc main() { clock.Now() }\n"),
        ("Cargo.toml", "[package]\nname = \"app\"\n[dependencies]\ntick = \"1\"\n"),
        ("Cargo.lock", lock),
        ("src/main.rs", "fn main() { tick::now().hour(); }\n"),
    ]);
    for version in ["1.1.0", "1.2.0", "1.3.0"] {
        write_at_home(
            &repo,
            &format!("go/pkg/mod/example.com/!tick@v{version}/clock/a.go"),
            "package clock\nfunc Now() {}\n",
        );
        let folder = format!(".cargo/registry/src/index/tick-{version}");
        let manifest = "[package]\nname = \"tick\"\n[lib]\npath = \"rust/lib.rs\"\n";
        write_at_home(&repo, &format!("{folder}/Cargo.toml"), manifest);
        let code = "pub fn now() -> Time {}\npub struct Time;\nimpl Time { pub fn hour(&self) {} }\n";
        write_at_home(&repo, &format!("{folder}/rust/lib.rs"), code);
    }
    let clean = "env -u GOPATH -u GOMODCACHE -u CARGO_HOME";
    assert_defined(&repo, &format!("{clean} cx-def main.go:3:Now"), "!tick@v1.2.0/clock/a.go:2:exact");
    assert_defined(&repo, &format!("{clean} cx-def src/main.rs:1:hour"), "tick-1.2.0/rust/lib.rs:3:exact");
}

#[test]
fn a_source_jar_is_read_without_unpacking() {
    let dependency = "<groupId>org.tick</groupId><artifactId>core</artifactId><version>2.0</version>";
    let repo = Repo::new(&[
        ("pom.xml", &format!("<project><dependencies><dependency>{dependency}</dependency></dependencies></project>")),
        ("App.java", "import org.tick.Clock;\nclass App { void run(Clock clock) { clock.now(); } }\n"),
    ]);
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    jar.start_file("org/tick/Clock.java", zip::write::SimpleFileOptions::default()).unwrap();
    jar.write_all(b"package org.tick;\npublic class Clock {\n  public long now() { return 7; }\n}\n").unwrap();
    write_at_home(&repo, ".m2/repository/org/tick/core/2.0/core-2.0-sources.jar", jar.finish().unwrap().into_inner());
    assert_defined(&repo, "cx-def App.java:2:now", "core-2.0-sources.jar!/org/tick/Clock.java:3:exact");
    assert!(repo.sh("cx-def App.java:2:now | cx-pack").found().stdout.contains("return 7"));
}

#[test]
fn a_repository_cannot_point_at_other_files_of_the_user() {
    let repo = Repo::new(&[
        IGNORE,
        (".venv/pyvenv.cfg", "home = /usr/bin\n"),
        (".venv/lib/python3.12/site-packages/keep", ""),
        ("node_modules/escape/package.json", r#"{"name": "escape", "main": "../../../private/diary.js"}"#),
        ("go.mod", "module app\nrequire ../../../../private v1\n"),
        ("app.py", "from linked import hidden\nhidden()\n"),
        ("app.js", "import { hidden } from 'escape';\nimport * as linked from 'linked';\nhidden(linked.hidden);\n"),
    ]);
    let private = repo.outside("private");
    repo.write(private.join("diary.js"), "export function hidden() { return 'CONFIDENTIAL' }\n");
    repo.write(private.join("index.js"), "export function hidden() { return 'CONFIDENTIAL' }\n");
    repo.write(private.join("__init__.py"), "def hidden(): return 'CONFIDENTIAL'\n");
    symlink(&private, repo.path("node_modules/linked")).unwrap();
    symlink(&private, repo.path(".venv/lib/python3.12/site-packages/linked")).unwrap();
    for command in [
        "cx-def -p app.py:2:1 app.js:3:1 app.js:3:15",
        "cx-iface -p node_modules/linked/index.js",
        "cx-pack node_modules/linked/index.js",
        "CX_CONFINED=1 cx-pack node_modules/escape/../../../private/diary.js",
        "cx-iface node_modules/escape/../../../private/diary.js",
    ] {
        let run = repo.sh(command);
        assert!(run.code != 0 && !run.transcript().contains("CONFIDENTIAL"), "{}", run.transcript());
    }
}
