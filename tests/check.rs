//! What `cx-diff --check` and `cx-refs --untouched` list, against the marks in `fixtures/changes`.

use regex::Regex;

use crate::repo::{Repo, fixtures};

const COMMIT: &str = "git -c user.name=test -c user.email=test@example.com commit -q";

fn places(repo: &Repo, script: &str) -> Vec<String> {
    let mut places = repo.sh(script).column("path:line");
    places.sort();
    places.dedup();
    places
}

/// Gives a description of each way in which the answer differs from the marks.
fn run_scenario(scenario: &str) -> Vec<String> {
    let (title, files) = scenario.split_once('\n').unwrap();
    let (repo, edit) = (Repo::plain(&[]), Regex::new("(?s)«(.*?)→(.*?)»").unwrap());
    let (mut after, mut wanted) = (Vec::new(), Vec::new());
    for file in files.split("//- ").skip(1) {
        let (paths, text) = file.split_once('\n').unwrap();
        let [old_path, new_path] = ["$1", "$2"].map(|side| edit.replace_all(paths, side).into_owned());
        let [old, new] = ["$1", "$2"].map(|side| edit.replace_all(text, side).into_owned());
        let marked = (1..).zip(new.lines()).filter(|(_, line)| line.ends_with('✗'));
        wanted.extend(marked.map(|(number, _)| format!("{new_path}:{number}")));
        if !old_path.is_empty() {
            repo.write(&old_path, old.replace(" ✗", ""));
        }
        after.push((old_path, new_path, new.replace(" ✗", "")));
    }
    repo.commit();
    for (old_path, new_path, text) in after {
        if !old_path.is_empty() {
            std::fs::remove_file(repo.path(old_path)).unwrap();
        }
        if !new_path.is_empty() {
            repo.write(new_path, text);
        }
    }
    wanted.sort();
    let mut faults = Vec::new();
    for script in ["cx-diff --check", "cx-diff | cx-refs --untouched", "cx-diff -p | cx-refs --untouched"] {
        let got = places(&repo, script);
        if got != wanted {
            faults.push(format!("{title}: {script} gives {got:?}, not {wanted:?}"));
            break;
        }
    }
    faults
}

fn check(name: &str) {
    let fixture = std::fs::read_to_string(fixtures().join(format!("changes/{name}.txt"))).unwrap();
    let scenarios = Vec::from_iter(fixture.split("//= ").skip(1));
    assert!(!scenarios.is_empty());
    let faults = Vec::from_iter(scenarios.into_iter().flat_map(run_scenario));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn removed_names() {
    check("removed");
}

#[test]
fn names_in_templates_and_strings() {
    check("spelled");
}

#[test]
fn names_that_frameworks_make_or_read() {
    check("frameworks");
}

#[test]
fn moves() {
    check("moved");
}

#[test]
fn signatures() {
    check("signatures");
}

#[test]
fn new_members() {
    check("members");
}

fn taxes() -> Repo {
    let repo = Repo::plain(&[("tax.py", "def vat(x):\n    return x\n"), ("cart.py", "import tax\ntax.vat(1)\n")]);
    repo.commit();
    repo
}

#[test]
fn the_exit_code_tells_clean_from_left_from_failed() {
    let repo = taxes();
    repo.sh("cx-diff --check").says(0, "nothing has changed");
    repo.sh("cx-diff | cx-refs --untouched").says(1, "nothing was checked");
    repo.sh("sed -i s/vat/duty/ tax.py; cx-diff --check").says(1, "left of");
    assert_eq!(repo.sh("{ sleep 0.2; cx-diff --check; echo $? >../code; } | true; cat ../code").stdout, "1\n");
    repo.sh("cx-diff --check no-such-branch").says(2, "is no revision");
    for failing in ["no-such-branch", "--no-such-flag"] {
        repo.sh(&format!("cx-diff {failing} | cx-refs --untouched")).says(2, "cx-diff failed");
    }
    repo.sh("sed -i s/vat/duty/ cart.py; cx-diff --check").says(0, "nothing is left");
}

#[test]
fn what_is_staged_or_committed_is_checked_and_not_the_work_tree() {
    let repo = taxes();
    repo.sh("sed -i s/vat/duty/ tax.py cart.py; git add tax.py; mkdir sub").found();
    assert_eq!(places(&repo, "cd sub && cx-diff --check --staged"), ["../cart.py:2"]);
    repo.sh(&format!("{COMMIT} -m half")).found();
    assert_eq!(places(&repo, "CX_INDEX_DIR=../indexes cx-diff --check HEAD~..HEAD"), ["cart.py:2"]);
    repo.sh(&format!("{COMMIT} -am rest; echo 'from tax import vat' >draft.py")).found();
    repo.sh("cx-diff --check HEAD~2...HEAD").says(0, "nothing is left");
    assert_eq!(repo.sh("ls ../tmp; ls ../indexes | wc -l").stdout.trim(), "1");
}

#[test]
fn a_hook_sees_what_the_commit_stages() {
    let repo = taxes();
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexec cx-diff --check --staged -p\n");
    repo.sh("chmod +x .git/hooks/pre-commit; sed -i s/vat/duty/ tax.py").found();
    repo.sh(&format!("{COMMIT} -am half")).says(1, "cart.py:2:");
    repo.sh(&format!("sed -i s/vat/duty/ cart.py; {COMMIT} -m half tax.py")).says(1, "cart.py:2:");
    repo.sh(&format!("{COMMIT} -am whole")).says(0, "nothing is left");
}

#[test]
fn a_change_inside_a_submodule_counts() {
    let repo = Repo::plain(&[("cart.py", "from lib.tax import vat\n")]);
    repo.write("../origin/tax.py", "def vat(x):\n    return x\n");
    repo.sh(&format!("cd ../origin && git init -q && git add . && {COMMIT} -m start")).found();
    repo.sh("git init -q && git -c protocol.file.allow=always submodule -q add ../origin lib").found();
    repo.commit();
    repo.sh("sed -i s/vat/duty/ lib/tax.py").found();
    assert_eq!(places(&repo, "cx-diff --check"), ["cart.py:1"]);
    repo.sh(&format!("cd lib && {COMMIT} -am rename")).found();
    assert_eq!(places(&repo, "cx-diff | cx-refs --untouched"), ["cart.py:1"]);
    assert_eq!(places(&repo, "git add lib && cx-diff --check --staged"), ["cart.py:1"]);
    repo.commit();
    assert_eq!(places(&repo, "cx-diff --check HEAD~..HEAD"), ["cart.py:1"]);
    repo.sh("git submodule -q deinit lib && cx-diff --check HEAD~..HEAD")
        .says(0, "not seen: the change in the submodule lib");
}

#[test]
fn a_sparse_checkout_is_not_called_clean() {
    let repo = Repo::plain(&[("a/tax.py", "def vat(x):\n    return x\n"), ("b/cart.py", "from a.tax import vat\n")]);
    repo.commit();
    repo.sh("git sparse-checkout set a && sed -i s/vat/duty/ a/tax.py").found();
    let run = repo.sh("cx-diff | cx-refs --untouched -p").says(1, "1 file outside the sparse checkout");
    assert!(!run.stderr.contains("nothing is left") && run.stdout.starts_with("# not seen"), "{}", run.transcript());
}
