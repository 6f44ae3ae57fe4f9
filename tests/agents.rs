//! `cx`, its set-up and hook, the guidance for agents, and the MCP server.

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
fn every_command_in_the_guidance_works() {
    let shop = Repo::shop();
    shop.commit();
    shop.sh("sed -i.old 's/count int) error {/count int, now bool) error {/' store/store.go && rm store/*.old").found();
    let command = regex::Regex::new(r"(?m)`(cx-[^`]+)`|^    (cx-.+)$").unwrap();
    for (name, least) in [("SKILL.md", 20), ("AGENTS.md", 7), ("cx-context.md", 5)] {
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
fn setup_keeps_the_users_settings_is_idempotent_and_can_be_undone() {
    let settings = "{\n  \"env\": {\n    \"A\": \"b\"\n  }\n}\n";
    for (agent, files, added) in [
        (
            "claude",
            [(".claude/settings.json", settings), (".claude/CLAUDE.md", "Be brief.\n")],
            "\"CX_FORMAT\": \"text\"",
        ),
        (
            "codex",
            [(".codex/config.toml", "# mine\nmodel = 'x'\n"), (".codex/AGENTS.md", "Be brief.\n")],
            "CX_FORMAT = \"text\"",
        ),
    ] {
        let repo = Repo::new(&[]);
        files.iter().for_each(|(path, text)| repo.write(repo.home().join(path), text));
        let home = || repo.sh("cd; find . -type f | sort | xargs tail -n +1").stdout;
        let before = home();
        assert!(repo.sh(&format!("cx setup {agent} --dry-run")).stdout.contains(added) && home() == before);
        repo.sh(&format!("cx setup {agent} --hook --mcp")).found();
        assert!(
            [added, "Be brief.", "SKILL.md", "cx-context", "cx hook", "cx-mcp"]
                .iter()
                .all(|part| home().contains(part))
        );
        assert_eq!(repo.sh(&format!("cx setup {agent} --hook --mcp")).stdout, "nothing to change\n");
        repo.sh(&format!("cx setup {agent} --remove")).found();
        assert_eq!(home(), before);
    }
}

#[test]
fn setup_changes_nothing_if_a_file_is_broken_or_not_its_own() {
    for (path, text, remedy) in
        [("settings.json", "{", "mend its JSON"), ("skills/cx/SKILL.md", "mine", "move it away")]
    {
        let repo = Repo::new(&[]);
        repo.write(repo.home().join(".claude").join(path), text);
        repo.sh("cx setup claude").says(2, remedy);
        assert_eq!(repo.sh("cd; find . -type f | xargs cat").stdout, text);
    }
}

#[test]
fn setup_shell_installs_and_removes_and_setup_mcp_only_prints() {
    let repo = Repo::new(&[]);
    repo.sh("cx setup shell && cd ~/.local/share && ls man/man1/cx-sem.1 man/man7/cx.7 zsh/site-functions/_cx").found();
    assert!(repo.sh("cx setup shell --remove && cx setup mcp").stdout.contains("\"mcpServers\""));
    assert_eq!(repo.sh("cd; find . -type f").stdout, "");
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
fn the_hook_adds_code_only_when_it_has_some() {
    let shop = Repo::shop();
    let hook =
        |prompt: &str| shop.pipe(format!("{{\"prompt\": \"{prompt}\"}}"), "cx hook --timeout 100").found().stdout;
    assert_eq!(hook("why is the exponential backoff slow"), "");
    shop.sh("cx-index").found();
    assert!(hook("how does the exponential backoff retry?").contains("## retry/retry.go"));
    assert!(hook("look at ReserveOne").contains("## store/store.go"));
    for prompt in ["thanks!", "write a poem about volcanoes", "\\", "run the tests on main again", "/retry backoff"] {
        assert_eq!(hook(prompt), "", "{prompt}");
    }
}

#[test]
fn the_hook_shows_a_conversation_no_code_twice() {
    let shop = Repo::shop();
    shop.sh("cx-index").found();
    let hook = |session: &str| {
        let event = serde_json::json!({"prompt": "how does the exponential backoff retry?", "session_id": session});
        shop.pipe(event.to_string(), "cx hook --timeout 100 --tokens 9000").found().stdout.contains("## retry/retry.go")
    };
    assert_eq!([hook("a"), hook("a"), hook("b")], [true, false, true]);
    let folder = "~/.cache/cx/conversations";
    shop.sh(&format!("chmod -R go+rX {folder}")).found();
    hook("a");
    hook("b");
    assert_eq!(shop.sh(&format!("ls -ld {folder} {folder}/* | cut -c 5-10 | uniq")).stdout, "------\n");
}

#[test]
fn setup_follows_the_tools_when_they_have_moved() {
    for agent in ["claude", "codex"] {
        let repo = Repo::new(&[]);
        let home = || repo.sh("cd; find . -type f | sort | xargs cat").stdout;
        repo.sh(&format!("cx setup {agent} --hook --mcp")).found();
        let before = home();
        let tools = env!("CARGO_BIN_EXE_cx");
        repo.sh(&format!("cd; find . -type f | xargs perl -pi -e 's|\\Q{tools}|/gone/cx|'")).found();
        assert!(repo.sh("cx doctor").stdout.contains(&format!("run `cx setup {agent}`")), "{agent}");
        repo.sh(&format!("cx setup {agent}")).found();
        assert_eq!(home(), before);
    }
}

#[test]
fn setup_says_what_is_left_to_do() {
    let repo = Repo::new(&[]);
    repo.sh("cx setup claude").says(0, "--allow lets it run");
    assert_eq!(repo.sh("cx setup claude --allow").found().stderr, "");
    repo.sh("cx setup claude --remove").found();
    assert_eq!(repo.sh("cd; find . -type f").stdout, "");
    repo.sh("cx setup codex --hook").says(0, "under /hooks");
    repo.sh(&format!("PATH=/nowhere '{}' setup shell", env!("CARGO_BIN_EXE_cx"))).says(0, "first on it");
    repo.sh("cx setup shell --hook").says(2, "leave them out");
}

#[test]
fn codex_gets_the_snippet_in_the_file_that_it_reads() {
    let repo = Repo::new(&[]);
    repo.write(repo.home().join(".codex/AGENTS.override.md"), "Be brief.\n");
    assert_eq!(repo.sh("cx setup codex >&2; cd ~/.codex; grep -l 'with cx' *.md").stdout, "AGENTS.override.md\n");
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
#[ignore = "needs Claude Code and Codex"]
fn the_real_agents_load_what_setup_wrote() {
    for agent in ["claude", "codex"] {
        let shop = Repo::shop();
        shop.commit();
        shop.sh(&format!("cx-index && python3 '{ROOT}/tests/agent_session.py' {agent}")).found();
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
