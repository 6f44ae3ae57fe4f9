//! Claude Code's deny rules, which hold for whatever a model runs.

use serde_json::json;

use crate::mcp::Server;
use crate::repo::{Repo, Run};

const PROJECT: &str = ".claude/settings.json";
const REFUSAL: &str = "is denied by a Read rule in";
const PAYROLL: &str =
    "from app.main import serve\n\ndef salary_table():\n    \"\"\"Quokka wages.\"\"\"\n    return serve(4711)\n";

fn settings(rules: &[&str]) -> String {
    json!({"permissions": {"deny": rules}}).to_string()
}

fn confined(repo: &Repo, script: &str) -> Run {
    repo.sh(&format!("export CX_CONFINED=1; {script}"))
}

fn company() -> Repo {
    let repo = Repo::plain(&[
        ("app/main.py", "def serve(port):\n    return port\n"),
        ("app/other.py", "from app.main import serve\nserve(1)\n"),
        ("private/payroll.py", PAYROLL),
        (".cx.toml", "pin = ['private/payroll.py']"),
        (".cxignore", ".cx*\n.claude\n"),
        (PROJECT, &settings(&["Bash(rm *)", "Read(./private/**)"])),
    ]);
    repo.commit();
    repo
}

#[track_caller]
fn assert_hidden(output: &str) {
    for trace in ["payroll", "salary", "Quokka", "4711", "private/"] {
        assert!(!output.contains(trace), "{trace} in {output}");
    }
}

/// Which of the files with `hit` a confined search finds, from the top.
fn found(repo: &Repo, start: &str) -> String {
    let mut paths = confined(repo, &format!("{start} cx-grep -l '^hit'")).column("path");
    paths.sort();
    paths.join(" ")
}

#[test]
fn no_tool_shows_a_trace_of_a_denied_file() {
    let repo = company();
    for command in [
        "cx-grep -i 'serve|wages'",
        "cx-grep wages --scope app",
        "cx-grep serve --summary --scope '!private'",
        "cx-sem 'table of wages' --explain",
        "cx-def salery_table",
        "cx-refs serve --all",
        "cx-iface .",
        "cx-iface . --tokens 2000",
        "cx-related app/main.py",
        "cx-gather 'change serve' | cx-pack",
        "cx-pack .",
        "git ls-files | cx-pack",
        "echo ' --> private/payroll.py:3:1' | cx-pack",
        "cd app; cx-refs serve",
        "cx-index --skipped",
    ] {
        assert_hidden(&confined(&repo, command).transcript());
    }
    assert_eq!(confined(&repo, "cx-grep -c serve").says(0, "were not searched").records().len(), 2);
    assert!(!confined(&repo, "cx-pack payroll.py").says(2, "no such file").stderr.contains("private"));
    assert!(repo.sh("cx-refs serve").found().stdout.contains("4711"));
}

#[test]
fn naming_a_denied_path_is_refused_whether_or_not_it_exists() {
    let repo = company();
    repo.sh("ln -s private/payroll.py link.py; ln -s private door").found();
    for command in [
        "cx-pack private/payroll.py",
        "cx-pack private/none.py",
        "cx-pack app/../private/payroll.py:3",
        "cx-pack link.py",
        "cx-pack door/none.py",
        "cx-grep a private",
        "cx-sem wages --scope private",
        "cx-def private/payroll.py:3",
        "cx-iface $PWD/private",
        "cx-related --pattern private/new.py",
        "cx-diff --scope private",
    ] {
        confined(&repo, command).says(2, REFUSAL);
    }
    assert!(!confined(&repo, "cx-pack app --pin private/payroll.py").says(0, REFUSAL).stdout.contains("payroll"));
    assert_eq!(confined(&repo, "cx-grep 'def ' *").says(0, REFUSAL).column("path"), ["app/main.py"]);
}

#[test]
fn patterns_mean_what_they_mean_to_claude_code() {
    let all = ["a/b/x", "a/k.key", "b/x", "k.key", "s/a/b/x", "z.{c}"];
    let repo = Repo::new(&all.map(|path| (path, "hit\n")));
    repo.sh("ln -s s link; ln -s \"$PWD\" ~/work").found();
    let absolute = format!("Read(/{}/a)", repo.outside("repo").display());
    for (rules, denied) in [
        (&["Read(./k.key)"][..], "a/k.key k.key"),
        (&["Read(/k.key)"], "k.key"),
        (&["Read(*.KEY)", "Read(!a/k.key)"], "k.key"),
        (&["Read(b/**)", "Read(!b/x)"], "a/b/x b/x s/a/b/x"),
        (&["Read(a/b/**)"], "a/b/x"),
        (&["Read(**/a/b/*)"], "a/b/x s/a/b/x"),
        (&[&absolute], "a/b/x a/k.key"),
        (&["Read(//**/*.key)"], "a/k.key k.key"),
        (&["Read(~/work/b/**)"], "b/x"),
        (&["Read(/link/**)"], "s/a/b/x"),
        (&["Read(z.{c})", "Read([z-a])", "Read(x/)"], "z.{c}"),
        (&["Edit(**)", "Read()", "ReadMore"], ""),
    ] {
        repo.write(PROJECT, settings(rules));
        let kept = Vec::from_iter(all.into_iter().filter(|path| denied.split(' ').all(|other| other != *path)));
        assert_eq!(found(&repo, ""), kept.join(" "), "{rules:?}");
    }
    for rule in ["Read", "Read(*)", "Read(./**)", "*"] {
        repo.write(PROJECT, settings(&[rule]));
        confined(&repo, "cx-grep hit").says(2, "every file of the workspace is denied");
    }
}

#[test]
fn the_rules_of_each_settings_file_hold_from_any_folder() {
    for (file, rule, start) in [
        ("../home/.claude/settings.json", "Read(one/in/no)", ""),
        ("../config/settings.json", "Read(no)", "CLAUDE_CONFIG_DIR=$HOME/../config"),
        ("../elsewhere/.claude/settings.json", "Read(//**/no)", "CLAUDE_PROJECT_DIR=$HOME/../elsewhere"),
        ("../.claude/settings.json", "Read(/repo/one/in/no)", ""),
        (".claude/settings.local.json", "Read(/one/in/no)", ""),
        ("one/.claude/settings.json", "Read(in/no)", ""),
        ("one/in/.claude/settings.local.json", "Read(no)", ""),
    ] {
        let repo = Repo::new(&[("one/in/no", "hit\n"), ("two/yes", "hit\n")]);
        repo.write(file, format!("\u{feff}{}", settings(&[rule])));
        assert_eq!(found(&repo, start), "two/yes", "{file}");
        assert_eq!(found(&repo, &format!("cd two; {start}")), "yes", "{file}");
        assert_eq!(found(&repo, &format!("cx-index one two; cd two; {start}")), "yes", "{file}");
    }
}

#[test]
fn a_worktree_has_the_local_rules_of_its_main_checkout() {
    let repo = Repo::plain(&[("no", "hit\n"), ("yes", "hit\n")]);
    repo.commit();
    repo.write(".claude/settings.local.json", settings(&["Read(/no)"]));
    assert_eq!(found(&repo, "git worktree add -q ../tree; cd ../tree;"), "yes");
}

#[test]
fn settings_that_cannot_be_read_lift_nothing() {
    let repo = company();
    let shapes = [r#"{"permissions": {"deny": "Read(a)"}}"#, r#"{"permissions": {"deny": ["Read(a)",]}}"#];
    for broken in shapes.map(str::to_owned).into_iter().chain([settings(&["Read(private"])]) {
        repo.write(PROJECT, broken);
        for command in ["cx-grep wages", "cx-diff --check"] {
            confined(&repo, command).says(2, "cannot tell which files Claude Code denies; mend /");
        }
        assert!(repo.sh("cx-grep wages && cx doctor").stdout.contains("FAULT  Claude Code: cannot tell"));
    }
    repo.write(PROJECT, "");
    repo.write("private/.claude/settings.json", "{");
    confined(&repo, "cx-grep wages").says(1, "private is left out");
}

#[test]
fn a_diff_has_no_version_of_a_denied_file() {
    for edit in [
        "echo 'def salary_list(): pass' > private/payroll.py",
        "git rm -qr private",
        "git mv private/payroll.py private/wages.py",
    ] {
        let repo = company();
        repo.sh(&format!("{edit}; echo 'def added(): pass' >> app/main.py; git add -A")).found();
        for command in ["cx-diff", "cx-diff --staged", "git diff HEAD | cx-diff -"] {
            let run = confined(&repo, command);
            assert_eq!(run.column("name"), ["added"], "{edit}; {command}");
            assert_hidden(&run.transcript());
        }
        confined(&repo, "cx-diff HEAD:private").says(2, "is no revision");
    }
}

#[test]
fn a_denied_version_is_not_shown_under_another_name() {
    let repo = company();
    let patch = "diff --git a/app/main.py b/app/main.py\nindex $(git rev-parse HEAD:private/payroll.py)..1111111 100644\n\
        --- a/app/main.py\n+++ b/app/main.py\n@@ -1,3 +1,3 @@\n from app.main import serve\n \n-def salary_table():\n+def x():\n";
    let script = format!("cx-diff - <<END\n{patch}END");
    repo.sh(&script).found();
    confined(&repo, &script).says(2, "does not fit");
    repo.sh("git mv app/main.py private/main.py").found();
    assert_eq!(confined(&repo, "cx-diff").stdout, "");
}

#[test]
fn a_check_gives_no_all_clear_for_what_it_may_not_see() {
    let repo = company();
    repo.sh("perl -pi -e s/serve/start/ app/*.py; git add -A; echo '# later' >> app/other.py").found();
    for command in ["cx-diff --check", "cx-diff --check --staged", "cx-diff | cx-refs --untouched"] {
        let run = confined(&repo, command);
        assert!(run.stderr.contains("not seen") && !run.stderr.contains("nothing is left"), "{}", run.stderr);
        assert_hidden(&run.transcript());
    }
}

#[test]
fn the_hook_and_a_running_server_follow_the_rules() {
    let repo = company();
    let mut server = Server::start(&repo, "");
    let hook = || repo.pipe(r#"{"prompt": "look at salary_table"}"#, "cx hook --timeout 100").found().stdout;
    let search = r#"{"pattern": "wages"}"#;
    assert_hidden(&server.call("keyword_search", search));
    assert!(server.call("read", r#"{"paths": ["private/payroll.py"]}"#).contains(REFUSAL));
    assert_hidden(&hook());
    repo.write(PROJECT, settings(&[]));
    assert!(server.call("keyword_search", search).contains("Quokka") && hook().contains("Quokka"));
    repo.write(".claude/settings.local.json", settings(&["Read(pay*)"]));
    assert_hidden(&server.call("keyword_search", search));
}
