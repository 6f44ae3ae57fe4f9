//! `cx-eval` on small histories.

use crate::repo::Repo;

const COMMIT: &str = "git -c user.name=test -c user.email=test@example.com commit -q";

/// Two commits can be replayed. The second one's words are only in what it adds.
fn history() -> Repo {
    let repo = Repo::plain(&[("tax.py", "def tax_rate():\n    return 1\n"), (".gitattributes", "* filter=spy\n")]);
    repo.write("other.py", format!("def other():\n{}", "    pass\n".repeat(3000)));
    repo.commit();
    repo.sh(&format!(
        "sed -i.bak s/1/2/ tax.py && rm tax.py.bak && {COMMIT} -am '--raise the tax rate' &&
         echo 'x = 1' > new.py && git add . && {COMMIT} -m 'Add a file' &&
         echo 'zebra = 1' >> other.py && {COMMIT} -am zebra"
    ))
    .found();
    repo
}

#[test]
fn commits_are_asked_without_the_future_and_leave_no_trace() {
    let repo = history();
    let spy = format!("touch {}; cat", repo.outside("ran").display());
    repo.sh(&format!("git config filter.spy.smudge '{spy}' && git config --global filter.spy.smudge '{spy}'")).found();
    repo.write("tax.py", "not committed\n");
    let state = || repo.sh("find . -type f -exec cksum {} + | sort; ls -A \"$TMPDIR\"").stdout;
    let before = state();
    let run = repo.sh("cx-eval --tokens 60000,500").says(0, "replayed 2 commits; skipped 2").says(0, "no model");
    assert_eq!(run.column("tokens:commits:keyword_recall"), ["500:2:0.5", "60000:2:0.5"]);
    assert_eq!(run.column("cx_recall")[0], "0.5");
    assert_eq!(state(), before);
    assert!(!repo.outside("ran").exists());
    let chart = repo.sh("cx-eval --commits 1 --tokens 500 -p").found().stdout;
    assert!(chart.contains("keyword") && chart.contains("too few commits to tell"), "{chart}");
}

#[test]
fn a_file_that_the_clone_lacks_is_left_out() {
    let repo = history();
    repo.sh("rm .git/objects/$(git rev-parse HEAD:new.py | sed 's|..|&/|')").found();
    assert_eq!(repo.sh("cx-eval --tokens 500").column("commits"), ["2"]);
}

#[test]
fn an_interrupt_removes_the_scratch_checkout() {
    let repo = history();
    let budgets = Vec::from_iter((500..900).map(|tokens| tokens.to_string())).join(",");
    let wait = "while [ -z \"$(ls \"$TMPDIR\")\" ] && kill -0 $!; do sleep 0.05; done";
    repo.sh(&format!("cx-eval --tokens {budgets} & {wait}; kill $!; wait $!")).says(2, "interrupted");
    assert_eq!(repo.sh("ls -A \"$TMPDIR\"").stdout, "");
}

#[test]
fn nothing_to_replay_is_explained() {
    let repo = Repo::plain(&[("a.py", "x = 1\n")]);
    repo.sh("cx-eval").says(2, "in no git repository");
    repo.sh("git init -q && cx-eval").says(1, "no commit to replay");
    repo.sh("cx-eval --commits 0").says(2, "--commits");
}
