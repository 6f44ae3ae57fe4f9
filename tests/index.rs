//! Workspaces, freshness and damage.

use std::fs;

use cx_note::{IndexNote, Note, Notes};
use cx_store::{Cancel, Index, Session};
use cx_workspace::{Access, Workspace};

use crate::repo::Repo;

const QUERIES: &str =
    "cx-grep --limit 0 '\\w'; cx-sem 'step weight shared'; cx-refs Shared; cx-iface .; cx-pack . --tokens 500";

#[test]
fn a_plain_folder_must_be_indexed_by_hand() {
    let folder = Repo::plain(&[("sub/a.txt", "hit\n")]);
    folder.sh("cx-grep hit").says(2, "run `cx-index`");
    assert_eq!(folder.sh("cx-index --status").says(1, "").column("state"), ["missing"]);
    folder.sh("cx-index").says(0, "1 file: 1 indexed");
    assert_eq!(folder.sh("cd sub && cx-grep hit").column("path"), ["a.txt"]);
}

#[test]
fn only_what_changed_is_indexed_again() {
    let shop = Repo::shop();
    shop.sh("cx-index").says(0, "13 files: 13 indexed, 0 removed");
    shop.sh("touch main.go && cx-index").says(0, "13 files: 0 indexed, 0 removed");
    shop.sh("echo >> main.go && rm config.yaml").found();
    assert_eq!(shop.sh("cx-index --status").column("state:files"), ["stale:13"]);
    shop.sh("cx-index").says(0, "12 files: 1 indexed, 1 removed");
    let status = shop.sh("cx-index --status").records().remove(0);
    assert_eq!((&status["state"], &status["languages"]["go"]), (&"fresh".into(), &7.into()));
    assert!(status["index_bytes"].as_u64() > Some(0));
}

#[test]
fn every_kind_of_edit_shows_in_the_next_answer() {
    let repo = Repo::new(&[("a.txt", "one\n")]);
    for (edit, found) in [
        ("true", "a.txt:one"),
        ("cp -p a.txt ../old; echo two > a.txt; touch -r ../old a.txt", "a.txt:two"),
        ("mkdir -p x/y; mv a.txt x/y/b.txt", "x/y/b.txt:two"),
        ("printf '.gitignore\\nb.txt\\n' > x/.gitignore", ""),
        ("echo .gitignore > x/.gitignore", "x/y/b.txt:two"),
        ("printf 'two\\0' > x/y/b.txt", ""),
        ("echo one > x/y/b.txt", "x/y/b.txt:one"),
        ("mkdir .git/info; echo y > .git/info/exclude", ""),
    ] {
        assert_eq!(repo.sh(&format!("{edit}; cx-grep '^(one|two)'")).column("path:text").join(" "), found, "{edit}");
    }
}

#[test]
fn an_updated_index_equals_a_fresh_one() {
    let mut random = fastrand::Rng::with_seed(3);
    let repo = Repo::new(&[("shared.go", "package a\nfunc Shared() {}\n")]);
    for round in 0..24 {
        let [path, other] = [(); 2].map(|()| format!("f{}.go", random.usize(..9)));
        match random.usize(..5) {
            0 => drop(fs::remove_file(repo.path(path))),
            1 => drop(fs::rename(repo.path(path), repo.path(other))),
            _ => repo.write(
                path,
                format!("package a\n// weight\nfunc Step{round}() {{ {} }}\n", "Shared(); ".repeat(random.usize(..4))),
            ),
        }
        repo.sh("cx-def Shared").found();
        if round % 8 == 7 {
            let fresh = repo.sh(&format!("export CX_INDEX_DIR=../fresh{round}; {QUERIES}"));
            assert_eq!(repo.sh(QUERIES).transcript(), fresh.transcript());
        }
    }
    assert!(fs::read_dir(repo.path(".cx/v1")).unwrap().count() <= 8, "small segments are merged, and old ones deleted");
}

#[test]
fn damage_to_any_file_is_repaired() {
    let repo = Repo::new(&[("shared.go", "package a\nfunc Shared() { Shared() }\n")]);
    let right = repo.sh(QUERIES).stdout;
    let harms: [fn(&mut Vec<u8>); 3] = [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[1] ^= 1];
    for (harm, nth) in harms.iter().flat_map(|harm| (0..3).map(move |nth| (harm, nth))) {
        let mut files: Vec<_> = fs::read_dir(repo.path(".cx/v1")).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.retain(|path| !path.ends_with("lock"));
        files.sort_by_key(|path| path.metadata().unwrap().len());
        let mut bytes = fs::read(&files[nth]).unwrap();
        harm(&mut bytes);
        fs::write(&files[nth], bytes).unwrap();
        assert_eq!(repo.sh("cx-index --status").column("state"), ["damaged"]);
        assert_eq!(repo.sh(QUERIES).says(0, "the index is damaged").stdout, right);
    }
}

fn two_modules() -> Repo {
    Repo::plain(&[
        ("lib/go.mod", "module example.com/lib\n"),
        ("lib/lib.go", "package lib\nfunc Start() {}\n"),
        ("app/go.mod", "module example.com/app\n"),
        ("app/.git/HEAD", ""),
        ("app/main.go", "package main\nimport \"example.com/lib\"\nfunc main() { lib.Start() }\n"),
        ("other/x.txt", "Start\n"),
    ])
}

#[test]
fn several_roots_are_one_workspace() {
    let folder = two_modules();
    folder.sh("cx-index lib app").found();
    let refs = folder.sh("cd app && cx-refs Start").says(0, "by root: app 1, lib 0");
    assert_eq!(refs.column("root:path:confidence"), ["lib:../lib/lib.go:exact", "app:main.go:exact"]);
    folder.sh("cx-index --add other").says(0, "1 indexed");
    folder.sh("cx-index --remove lib && cx-index").found();
    assert_eq!(folder.sh("cx-grep -l Start").column("path"), ["app/main.go", "other/x.txt"]);
    folder.sh("cx-index --remove lib").says(2, "the roots are: app, other");
    folder.sh("cx-index nowhere").says(2, "nowhere is not a folder");
    folder.sh("rm -r other; cx-grep Start").says(2, "cx-index --remove other");
    assert_eq!(folder.sh("cx-index --remove other && cx-grep -l Start").column("path"), ["app/main.go"]);
}

#[test]
fn roots_outlive_the_index_and_a_damaged_list_is_never_guessed_at() {
    let folder = two_modules();
    assert_eq!(folder.sh("cx-index lib && mv .cx/v1 .cx/v0 && cx-grep -l Start").column("path"), ["lib/lib.go"]);
    folder.sh("echo '{' > .cx/roots.json; cx-grep Start").says(2, "name them again with `cx-index ROOT...`");
    folder.sh("cx-index app && cx-grep Start").found();
}

#[test]
fn with_an_index_folder_the_tree_is_not_written() {
    let folder = two_modules();
    let run = folder.sh("export CX_INDEX_DIR=$HOME/indexes; cx-index && cd lib && cx-index && cx-grep -l Start");
    assert_eq!(run.records().len(), 3);
    assert!(!folder.path(".cx").exists() && !folder.path("lib/.cx").exists());
    assert_eq!(fs::read_dir(folder.home().join("indexes")).unwrap().count(), 1);
}

#[test]
fn where_the_tree_cannot_hold_the_index_the_cache_or_temporary_folder_does() {
    let repo = Repo::new(&[("a.txt", "hit\n"), (".cx", "not a folder")]);
    for (setup, home) in [("unset HOME", "/tmp/cx-"), ("echo >> a.txt; cx-index", "/home/.cache/cx/index/")] {
        repo.sh(&format!("{setup}; cx-grep hit")).found();
        assert!(repo.sh(&format!("{setup}; cx-index --status")).column("index")[0].contains(home));
    }
}

#[test]
fn an_index_that_came_with_the_repository_is_not_believed() {
    let repo = Repo::plain(&[("a.txt", "hit\n"), ("../private/b.txt", "hit\n"), (".cx/origin", "")]);
    repo.write(".cx/roots.json", r#"{"version": 1, "roots": ["../private"]}"#);
    repo.sh("cx-grep hit").says(2, "was copied from elsewhere");
    repo.commit();
    assert_eq!(repo.sh("cx-grep hit").column("path"), ["a.txt"]);
    assert_eq!(repo.sh("git status --porcelain").stdout, "");
}

#[test]
fn the_index_ignores_itself_and_survives_a_move() {
    let shop = Repo::shop();
    shop.commit();
    assert_eq!(shop.sh("cx-index && git status --porcelain").stdout, "");
    shop.sh("cp -R . ../copy && cd ../copy && cx-index").says(0, "13 files: 0 indexed");
}

#[test]
fn every_place_of_the_index_is_private_and_is_closed_if_it_was_not() {
    let repo = Repo::new(&[("a.txt", "hit\n")]);
    for (setting, folder) in [
        ("true", ".cx"),
        ("export CX_INDEX_DIR=../chosen", "../chosen/repo-*"),
        ("rm -r .cx; touch .cx", "$HOME/.cache/cx/index $HOME/.cache/cx/index/repo-*"),
        ("rm -r $HOME/.cache; touch $HOME/.cache", "$TMPDIR/cx-* $TMPDIR/cx-*/repo-*"),
    ] {
        let modes = format!("cx-grep hit >&2; ls -ld {folder} | cut -c 1-10");
        let run = repo.sh(&format!("umask 022; {setting}; {modes}; chmod -R go+rX {folder}; {modes}"));
        assert!(run.stdout.len() > 20 && run.stdout.lines().all(|mode| mode == "drwx------"), "{}", run.transcript());
    }
}

fn in_session<T>(session: &Session, repo: &Repo, access: Access, query: impl Fn(&Index) -> T) -> T {
    let mut workspace = Workspace::find_from(&repo.outside("repo")).unwrap();
    workspace.access = access;
    session.run(&workspace, &Cancel::default(), &mut Notes::default(), |index| Ok(query(index))).unwrap()
}

fn all_text(index: &Index) -> String {
    index.files().map(|file| index.read_text(file)).collect()
}

#[test]
fn a_session_keeps_the_index_open_until_the_next_commit() {
    let repo = Repo::new(&[("a.txt", "one\n")]);
    repo.sh("cx-index").found();
    let session = Session::default();
    let manifest_address =
        || in_session(&session, &repo, Access::default(), |index| std::ptr::from_ref(index.manifest()));
    assert_eq!(manifest_address(), manifest_address());
    repo.sh("echo two > b.txt && cx-index").found();
    assert_eq!(in_session(&session, &repo, Access::default(), all_text), "one\ntwo\n");
}

#[test]
fn queries_side_by_side_each_keep_to_their_own_access() {
    let repo = Repo::new(&[
        ("a.yaml", "password: Zebra-4711-x\n"),
        ("private/b.txt", "wages\n"),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(./private/**)"]}}"#),
    ]);
    repo.sh("cx-index").found();
    let session = Session::default();
    let check = |access: Access| {
        in_session(&session, &repo, access, |index| {
            assert!(!index.has_masked());
            let text = all_text(index);
            assert_eq!(text.contains("wages"), !access.is_confined);
            assert_eq!(index.denied_note().is_some(), access.is_confined);
            assert_eq!(text.contains("Zebra"), access.shows_secrets);
            assert_eq!(index.has_masked(), !access.shows_secrets);
        })
    };
    std::thread::scope(|scope| {
        for (is_confined, shows_secrets) in [(false, false), (true, false), (false, true)] {
            scope.spawn(move || (0..10).for_each(|_| check(Access { is_confined, shows_secrets })));
        }
    });
}

#[test]
fn a_cancelled_query_stops_and_leaves_the_session_usable() {
    let repo = Repo::new(&[("a.txt", "one\n")]);
    repo.sh("cx-index").found();
    let workspace = Workspace::find_from(&repo.outside("repo")).unwrap();
    let session = Session::default();
    let cancel = Cancel::default();
    let mut went_on = false;
    let answer = session.run(&workspace, &cancel, &mut Notes::default(), |index| {
        cancel.cancel();
        all_text(index);
        went_on = true;
        Ok(())
    });
    assert!(!went_on);
    assert_eq!(answer.unwrap_err().downcast::<Note>().unwrap(), IndexNote::Cancelled.into());
    assert_eq!(in_session(&session, &repo, Access::default(), all_text), "one\n");
}
