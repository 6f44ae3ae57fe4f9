//! `cx-index --watch`, which has events only on Linux.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::repo::Repo;

struct Watcher(Child);

impl Watcher {
    fn start(repo: &Repo) -> Self {
        let mut child = repo.process("exec cx-index --watch").stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("watching") || line.contains("instead")));
        Self(child)
    }

    fn signal(&self, repo: &Repo, name: &str) {
        repo.sh(&format!("kill -{name} {}", self.0.id())).found();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

const QUERY: &str = "cx-grep '^(one|two)'";

#[test]
fn a_query_right_after_a_write_sees_it() {
    let repo = Repo::new(&[("a/b/a.txt", "one\n"), ("c/b/a.txt", "two\n")]);
    let _watcher = Watcher::start(&repo);
    for (edit, found) in [
        ("echo two > a/b/a.txt", "a/b/a.txt:two c/b/a.txt:two"),
        ("echo one > a/b/a.txt; mv a x; mv c a; mv x c", "a/b/a.txt:two c/b/a.txt:one"),
        ("echo one > a/b/new; mv a/b/new a/b/a.txt; rm -r c", "a/b/a.txt:one"),
        ("mkdir -p d/e; echo two > d/e/f.txt", "a/b/a.txt:one d/e/f.txt:two"),
        ("echo d > .gitignore", "a/b/a.txt:one"),
        ("echo a > .gitignore", "d/e/f.txt:two"),
        ("echo one > d/e/f.txt", "d/e/f.txt:one"),
        ("mkdir .git/info; echo d > .git/info/exclude", ""),
        ("rm .gitignore; cx-index a 2>&1 >/dev/null | cat >&2; echo two > a/b/a.txt", "a/b/a.txt:two"),
    ] {
        let mut rows = repo.sh(&format!("{edit}; {QUERY}")).column("path:text");
        rows.sort();
        assert_eq!(rows.join(" "), found, "{edit}");
    }
}

#[test]
fn queries_sweep_when_the_watcher_stalls_overflows_or_dies() {
    let repo = Repo::new(&[("a.txt", "one\n"), ("noise/.gitignore", "*\n")]);
    let watcher = Watcher::start(&repo);
    repo.sh("cx-index --watch").says(2, "watched already");
    watcher.signal(&repo, "STOP");
    assert_eq!(repo.sh(&format!("echo two > a.txt; {QUERY}")).column("text"), ["two"]);

    // More events than the kernel queues by default, so that the last write's is lost.
    (0..9000).for_each(|nth| repo.write(format!("noise/{}", nth % 2), "x"));
    repo.write("a.txt", "one\n");
    watcher.signal(&repo, "CONT");
    assert_eq!(repo.sh(QUERY).column("text"), ["one"]);

    drop(watcher);
    assert_eq!(repo.sh(&format!("echo two > a.txt; {QUERY}")).column("text"), ["two"]);
}

#[test]
fn a_query_that_is_vouched_for_does_not_sweep() {
    let repo = Repo::new(&[("a.txt", "one\n")]);
    let watcher = Watcher::start(&repo);
    repo.sh(QUERY).found();
    // Only a sweep reads the stamps, which are the smallest part.
    let swept = format!("rm -f \"$(ls -S .cx/v1/*.part | tail -1)\"; {QUERY}");
    let is_skipped = (0..20).any(|_| !repo.sh(&swept).found().stderr.contains("damaged"));
    assert!(is_skipped);
    drop(watcher);
    repo.sh(QUERY).says(0, "damaged");
}

#[test]
fn a_write_through_any_hard_link_is_seen() {
    let repo = Repo::new(&[("a/a.txt", "one\n"), ("b/b.txt", "one\n"), ("c/c.txt", "one\n")]);
    repo.sh("ln a/a.txt c/a.txt && ln b/b.txt ../early").found();
    let _watcher = Watcher::start(&repo);
    for (edit, found) in [
        ("echo two > a/a.txt", "a/a.txt c/a.txt"),
        ("echo one > c/a.txt; echo two > ../early", "b/b.txt"),
        ("echo one > ../early; ln c/c.txt ../late; echo two > ../late", "c/c.txt"),
        ("echo one > c/new; mv c/new c/c.txt", ""),
        ("ln c/c.txt ../again; echo two > ../again", "c/c.txt"),
    ] {
        assert_eq!(repo.sh(&format!("{edit}; cx-grep -l ^two | sort")).column("path").join(" "), found, "{edit}");
    }
}

#[test]
fn answers_follow_what_git_tracks_with_and_without_a_watcher() {
    for is_watched in [false, true] {
        let repo = Repo::plain(&[(".gitignore", "out\n*.log\n"), ("out/a/a.txt", "one\n"), ("out/a/b.txt", "one\n")]);
        repo.write("a.log", "one\n");
        repo.commit();
        let _watcher = is_watched.then(|| Watcher::start(&repo));
        for (edit, found) in [
            ("true", ""),
            ("git add -f out/a/a.txt a.log", "a.log:one out/a/a.txt:one"),
            ("echo two > out/a/a.txt; echo two > out/a/c.txt", "a.log:one out/a/a.txt:two"),
            ("git rm -qf --cached a.log; rm out/a/a.txt", ""),
            ("git checkout -q out/a/a.txt", "out/a/a.txt:one"),
            ("git rm -q --cached out/a/a.txt", ""),
        ] {
            assert_eq!(repo.sh(&format!("{edit}; {QUERY} | sort")).column("path:text").join(" "), found, "{edit}");
        }
    }
}

#[test]
fn a_new_encoding_holds_at_the_next_query() {
    let repo = Repo::new(&[]);
    repo.write("a/a.txt", b"one \xe9\n");
    let _watcher = Watcher::start(&repo);
    for (encoding, found) in [("latin1", "one é"), ("koi8-r", "one И"), ("utf-8", "one \u{fffd}")] {
        repo.write(".cx.toml", format!("encoding = '{encoding}'"));
        assert_eq!(repo.sh(&format!("cx-grep '{found}'")).column("text"), [found]);
    }
}
