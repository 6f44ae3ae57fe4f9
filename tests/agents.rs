//! `cx`, its doctor, the guidance for agents, and the real agents and clients.

use crate::repo::Repo;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn cx_guides_and_runs_the_tools() {
    let shop = Repo::shop();
    assert!((10..=24).contains(&shop.sh("cx").found().stdout.lines().count()));
    assert_eq!(shop.sh("cx grep -i --limit 3 reserve").found().stdout, shop.sh("cx-grep -i --limit 3 reserve").stdout);
    shop.sh("cx gerp x").says(2, "`cx` lists the tools");
}

#[test]
fn a_tool_that_is_moved_away_from_cx_says_so_but_a_link_to_it_works() {
    let shop = Repo::shop();
    shop.sh("cp \"$(command -v cx-def)\" ../cx-def && ../cx-def Cart").says(2, "install all of cx into one folder");
    assert_eq!(shop.sh("ln -s \"$(command -v cx-def)\" ../def && ../def Cart").column("path"), ["cart/cart.go"]);
}

#[test]
fn every_command_in_the_guidance_works() {
    let shop = Repo::shop();
    shop.commit();
    shop.sh("sed -i.old 's/count int) error {/count int, now bool) error {/' store/store.go && rm store/*.old").found();
    let command = regex::Regex::new(r"(?m)`(cx-[^`]+)`|^    (cx-.+)$").unwrap();
    for (name, least) in [("SKILL.md", 20), ("AGENTS.md", 7), ("AGENTS-mcp.md", 1), ("cx-context.md", 5)] {
        let text = std::fs::read_to_string(format!("{ROOT}/lib/front/agents/assets/{name}")).unwrap();
        assert!(text.len() < 8000 && (name != "AGENTS.md" || text.lines().count() == 10));
        let commands: Vec<_> = command.captures_iter(&text).map(|found| found.extract::<1>().1[0]).collect();
        assert!(commands.len() >= least);
        for command in commands {
            // As `cx setup claude --allow` has it.
            let run =
                shop.sh(&format!("export CX_FORMAT=text CX_CONFINED=1; {}", command.replace("/tmp/", "$TMPDIR/")));
            if command.contains("--check") {
                // The shop's change is half done.
                assert!(!run.says(1, "left of").stdout.is_empty());
                continue;
            }
            assert!(run.code == 0 || run.code == 1 && command.contains("--pattern"), "{command}: {}", run.stderr);
        }
    }
}

#[test]
fn the_doctor_gives_a_remedy_for_each_fault() {
    let shop = Repo::shop();
    let report = shop.sh("cx setup claude && rm ~/.claude/CLAUDE.md && cx doctor");
    assert_eq!(report.code, 1);
    for line in ["ok     tools", "index: it is missing; run `cx-index`", "FAULT  model", "run `cx setup claude`"] {
        assert!(report.stdout.contains(line), "{line} is not in {}", report.stdout);
    }
    crate::model::install_table(&shop, false);
    shop.sh("cx-index && cx setup claude && cx doctor").found();
}

#[test]
fn the_doctor_says_why_git_gives_no_history() {
    let repo = Repo::plain(&[("a.txt", "one\n")]);
    repo.commit();
    repo.write("a.txt", "two\n");
    repo.commit();
    for (script, finding) in [
        ("cx doctor", "ok     history: 2 commits\n"),
        ("git clone -q --depth 1 file://$PWD ../shallow; cd ../shallow; cx doctor", "`git fetch --unshallow`"),
        ("GIT_TEST_ASSUME_DIFFERENT_OWNER=1 cx doctor", "run `git config --global --add safe.directory /"),
        ("PATH=${PATH%%:*} cx doctor", "FAULT  history: git cannot be run"),
        ("git init -q ../new; cd ../new; cx doctor", "no commit yet"),
    ] {
        let report = repo.sh(script).stdout;
        assert!(report.contains(finding), "{script}: {report}");
    }
}

#[test]
fn confined_tools_run_nothing_and_write_only_packs_to_the_temporary_folder() {
    let shop = Repo::shop();
    shop.write(shop.outside("tmp/notes"), "mine");
    for (command, remedy) in [
        ("cx-gather total --ask 'touch made'", "leave it out"),
        ("cx-grep total --no-mask", "leave it out"),
        ("cx-pack cart -o made", "only a file directly in"),
        ("cx-pack cart --seen made", "only a file directly in"),
        ("ln -s $PWD/made $TMPDIR/link; cx-pack cart -o $TMPDIR/link", "only a file directly in"),
        ("cx-pack cart -o $TMPDIR/notes", "give -o a new file"),
    ] {
        shop.sh(&format!("export CX_CONFINED=1; {command}")).says(2, remedy);
    }
    assert!(!shop.path("made").exists());
    shop.sh("export CX_CONFINED=1; cx-pack cart -o $TMPDIR/pack && cx-pack store -o $TMPDIR/pack").found();
}

#[test]
#[ignore = "needs the agents"]
fn the_real_agents_load_what_setup_wrote() {
    let agents = ["claude", "codex", "gemini", "opencode", "vscode"];
    for session in agents.into_iter().flat_map(|agent| [agent.to_owned(), format!("{agent} --project")]) {
        let shop = Repo::shop();
        shop.commit();
        shop.sh(&format!("cx-index && python3 -B '{ROOT}/tests/agent_session.py' {session}")).found();
    }
}

#[test]
#[ignore = "needs the Python package mcp"]
fn the_official_client_is_served_in_both_versions() {
    for version in ["2026-07-28", "2025-11-25"] {
        let (shop, script) = (Repo::shop(), format!("python3 '{ROOT}/tests/mcp_client.py' {version}"));
        crate::repo::Run::of(shop.shell(&script).env("PYTHONPATH", std::env::var_os("PYTHONPATH").unwrap())).found();
    }
}
