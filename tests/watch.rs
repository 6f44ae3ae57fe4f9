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
