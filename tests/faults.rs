//! Crashes, full disks, damage, and many processes at once.

use std::fs;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::model::install_table;
use crate::repo::{Repo, Run};

const QUERIES: &str = "cx-grep 'func \\w+' && cx-sem 'fix the automobile step' && cx-refs Shared";

fn small_project() -> Repo {
    let repo =
        Repo::plain(&[("a.go", "package a\nfunc Shared() {}\n"), ("b.go", "package a\nfunc Step() { Shared() }\n")]);
    install_table(&repo, false);
    repo.commit();
    repo
}

/// Makes each step of an update go wrong in turn, until one is past them all. `check` gets the run that failed.
#[cfg(debug_assertions)]
fn at_every_step(harm: &str, check: impl Fn(&Repo, Run)) {
    let repo = small_project();
    repo.sh("cx-index && mv .cx/v1 ../before && echo 'func Automobile() { Shared() }' >> b.go").found();
    let right = repo.sh(QUERIES).found().stdout;
    for step in 0.. {
        repo.sh("rm -r .cx/v1 && cp -R ../before .cx/v1").found();
        let update = repo.sh(&format!("CX_FAULT={harm}:{step} cx-index; exit $?"));
        let is_past_all = update.code == 0;
        if is_past_all {
            assert!(step > 10, "only {step} steps");
            assert_eq!(repo.sh("cx-index --status").column("state"), ["fresh"]);
        } else {
            check(&repo, update);
        }
        let after = repo.sh(QUERIES).found();
        assert!(after.stdout == right && !after.stderr.contains("damaged"), "step {step}: {}", after.transcript());
        if is_past_all {
            return;
        }
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_writer_that_is_killed_at_any_step_leaves_a_whole_index_and_no_lock() {
    const KILLED: i32 = 128 + 9;
    at_every_step("kill", |repo, update| {
        update.says(KILLED, "");
        let state = repo.sh("cx-index --status").found().column("state");
        assert!(state == ["stale"] || state == ["fresh"], "{state:?}");
    });
}

#[test]
#[cfg(debug_assertions)]
fn a_full_disk_gives_an_error_and_never_the_old_answer() {
    at_every_step("full", |repo, update| {
        update.says(2, "No space left");
        // The update may have failed only after its commit.
        let is_fresh = repo.sh("cx-index --status").found().column("state") == ["fresh"];
        let query = repo.sh("CX_FAULT=full:0 cx-def Automobile");
        if is_fresh {
            assert_eq!(query.found().column("name"), ["Automobile"]);
        } else {
            query.says(2, "free some space");
        }
    });
}

#[test]
fn no_flipped_byte_or_cut_gives_a_wrong_answer() {
    let (repo, mut random) = (small_project(), fastrand::Rng::with_seed(11));
    let right = repo.sh(&format!("cx-index && {QUERIES} && cp -R .cx/v1 ../whole")).found().stdout;
    let files = fs::read_dir(repo.outside("whole")).unwrap().map(|entry| entry.unwrap().file_name());
    let files: Vec<_> = files.filter(|name| name != "lock").collect();
    assert!(files.len() >= 5, "manifest, segment, vectors, stamps and history: {files:?}");
    for (name, round) in files.iter().flat_map(|name| (0..4).map(move |round| (name, round))) {
        repo.sh("rm -r .cx/v1 && cp -R ../whole .cx/v1").found();
        let path = repo.path(".cx/v1").join(name);
        let mut bytes = fs::read(&path).unwrap();
        let at = random.usize(..bytes.len());
        if round == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.u8(..8)
        }
        fs::write(path, bytes).unwrap();
        assert_eq!(repo.sh(QUERIES).found().stdout, right, "{name:?} at {at}");
    }
}

#[test]
fn readers_of_a_current_index_take_no_lock() {
    let repo = small_project();
    let right = repo.sh(&format!("cx-index && {QUERIES}")).found().stdout;
    let lock = fs::File::open(repo.path(".cx/v1/lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(repo.sh(QUERIES).found().stdout, right);
}

/// `CX_STRESS_SECONDS` sets how long; `make test-stress` gives it a minute.
#[test]
fn readers_writers_and_an_editor_work_together() {
    let seconds = std::env::var("CX_STRESS_SECONDS").map_or(3, |seconds| seconds.parse().unwrap());
    let (repo, is_over) = (small_project(), AtomicBool::new(false));
    let repeat =
        |work: &dyn Fn(usize)| (0..).take_while(|&nth| nth == 0 || !is_over.load(Ordering::Relaxed)).for_each(work);
    std::thread::scope(|scope| {
        for query in
            ["cx-refs Shared", "cx-grep -w Shared", "cx-sem Shared", "cx-def Shared | cx-refs | cx-pack --json"]
                .repeat(2)
        {
            let read = |query: &str| {
                let run = repo.sh(query).found();
                assert!(
                    run.column("path").contains(&"b.go".to_owned()) && !run.stderr.contains("damaged"),
                    "{}",
                    run.transcript()
                );
            };
            scope.spawn(move || repeat(&|_| read(query)));
        }
        for _ in 0..2 {
            scope.spawn(|| repeat(&|_| drop(repo.sh("cx-index").found())));
        }
        scope.spawn(|| {
            repeat(&|nth| {
                repo.write(format!("d{}/f{}.go", nth % 3, nth % 7), format!("package d\nfunc Edit{nth}() {{}}\n"));
                fs::remove_dir_all(repo.path(format!("d{}", (nth + 1) % 9))).ok();
                assert_eq!(repo.sh(&format!("cx-def Edit{nth}")).found().records().len(), 1);
            })
        });
        std::thread::sleep(Duration::from_secs(seconds));
        is_over.store(true, Ordering::Relaxed);
    });
    let fresh = repo.sh(&format!("export CX_INDEX_DIR=../fresh; {QUERIES}")).found();
    assert_eq!(repo.sh(QUERIES).found().stdout, fresh.stdout);
}

/// Asks again and again while `change` runs, and checks that each answer is of one version of `b.py`.
fn ask_during(change: impl Fn(&Repo, usize) + Sync, script: &str, check: impl Fn(Run)) {
    let repo = Repo::new(&[("a.py", "def keep(): pass\n"), ("b.py", "from a import keep\nkeep()\n")]);
    let is_over = AtomicBool::new(false);
    let runs: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            for nth in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                change(&repo, nth);
                std::thread::sleep(Duration::from_micros(300));
            }
        });
        let outputs: Vec<_> = (0..8).map(|_| std::panic::catch_unwind(|| repo.sh(script))).collect();
        is_over.store(true, Ordering::Relaxed);
        outputs.into_iter().map(Result::unwrap).collect()
    });
    runs.into_iter().for_each(check);
}

fn rewrite(repo: &Repo, nth: usize) {
    repo.write(".git/next", format!("from a import keep\n{}keep()\n", format!("# note {nth}\n").repeat(1 + nth % 7)));
    fs::rename(repo.path(".git/next"), repo.path("b.py")).unwrap();
}

fn has_every_row(run: Run) {
    let mut rows = run.column("path:text");
    rows.sort();
    assert_eq!(rows, ["a.py:def keep(): pass", "b.py:from a import keep", "b.py:keep()"], "{}", run.stderr);
    assert!(!run.stderr.contains("changing"), "{}", run.stderr);
}

#[test]
fn a_file_that_keeps_being_rewritten_gives_the_rows_of_one_version() {
    ask_during(rewrite, "cx-refs keep", has_every_row);
}

#[test]
fn a_file_that_keeps_growing_is_answered_as_it_was() {
    let append = |repo: &Repo, nth: usize| {
        let mut file = fs::OpenOptions::new().append(true).open(repo.path("b.py")).unwrap();
        file.write_all(format!("# note {nth}\n").as_bytes()).unwrap();
    };
    ask_during(append, "cx-grep keep", has_every_row);
}

#[test]
fn a_file_that_cannot_be_had_in_one_version_is_left_out_and_named() {
    let repo = Repo::new(&[("a.py", "def keep(): pass\n"), ("b.py", "from a import keep\nkeep()\n")]);
    let tools = std::path::Path::new(env!("CARGO_BIN_EXE_cx-index")).parent().unwrap().display();
    // After each update, another writer indexes a version that is gone before the query reads it.
    let indexer = format!(
        "#!/bin/sh\n'{tools}/cx-index' \"$@\"\necho \"keep($$)\" > b.py\n\
         '{tools}/cx-index' \"$@\" < /dev/null > /dev/null\necho '# note' > b.py\n"
    );
    repo.write("../bin/cx-index", indexer);
    let run = repo
        .sh(&format!("chmod +x ../bin/cx-index && cp '{tools}/cx' '{tools}/cx-grep' ../bin && ../bin/cx-grep keep"));
    assert_eq!(run.says(0, "b.py keeps changing").column("path:text"), ["a.py:def keep(): pass"]);
}

#[test]
fn after_edits_and_branch_switches_every_tool_answers_as_from_a_fresh_index() {
    const EVERY_TOOL: [&str; 11] = [
        "cx-grep --limit 0 '\\w'",
        "cx-sem 'fix the shared step'",
        "cx-sem --like Shared",
        "cx-def Shared",
        "cx-refs Shared --all",
        "cx-iface .",
        "cx-iface . --tokens 600",
        "cx-related a.go",
        "cx-diff",
        "cx-index --skipped",
        "cx-gather 'rename Shared' | cx-pack --tokens 900",
    ];
    let (repo, mut random) = (small_project(), fastrand::Rng::with_seed(5));
    let commit = "git add -A; git -c user.name=test -c user.email=test@example.com commit -qm 'fix a step'";
    repo.sh("git branch one; git branch two").found();
    for round in 0..36 {
        let [folder, other] = [(); 2].map(|()| random.choice([".", "x", "x/y", "z"]).unwrap());
        let file = format!("{folder}/{}.go", random.choice(["f", "fake_g", "f_test"]).unwrap());
        let edit = match random.usize(..9) {
            0 => format!("rm -f {file}"),
            1 => format!("mv {file} {other}/"),
            2 => "mv x w; mv z x; mv w z".to_owned(),
            3 => format!("{commit}; git checkout -q {}", random.choice(["one", "two"]).unwrap()),
            4 => format!("echo {} > {folder}/.gitignore", random.choice(["y", "f.go"]).unwrap()),
            5 => "git stash -u || git stash pop".to_owned(),
            _ => format!(
                "mkdir -p {folder}; printf 'package a\\nfunc Step{}() {{ Shared(); Step{}() }}\\n' > {file}",
                round % 3,
                (round + 1) % 3
            ),
        };
        repo.sh(&format!("{edit}; cx-def Shared")).found();
        if round % 9 == 8 {
            for query in EVERY_TOOL {
                let fresh = repo.sh(&format!("export CX_INDEX_DIR=../fresh{round}; {query}"));
                let updated = repo.sh(query);
                let has_answer = fresh.code == 0 || query == "cx-diff" && fresh.code == 1;
                assert!(has_answer, "round {round}, {query}: {}", fresh.transcript());
                assert_eq!((updated.code, updated.stdout), (fresh.code, fresh.stdout), "round {round}, {query}");
            }
        }
    }
}
