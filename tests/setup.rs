//! `cx setup`.

use crate::repo::Repo;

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
    repo.sh("cx setup shell --hook").says(2, "leave it out");
}

#[test]
fn codex_gets_the_snippet_in_the_file_that_it_reads() {
    let repo = Repo::new(&[]);
    repo.write(repo.home().join(".codex/AGENTS.override.md"), "Be brief.\n");
    assert_eq!(repo.sh("cx setup codex >&2; cd ~/.codex; grep -l 'with cx' *.md").stdout, "AGENTS.override.md\n");
}

const AGENTS: [&str; 6] = ["claude", "codex", "cursor", "gemini", "opencode", "vscode"];

fn files_in(repo: &Repo, folder: &str) -> String {
    repo.sh(&format!("cd {folder}; find . -type f | sort | xargs tail -v -n +1")).stdout
}

#[test]
fn comments_and_other_servers_stay_in_the_settings() {
    for (agent, path, key) in [
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("opencode", ".config/opencode/opencode.jsonc", "mcp"),
        ("vscode", ".config/Code/User/mcp.json", "servers"),
    ] {
        for newline in ["\n", "\r\n"] {
            let repo = Repo::new(&[]);
            let own = format!(
                "// Mine\n{{\n\t\"{key}\": {{\n\t\t/* Stays */\n\t\t\"other\": {{ \"url\": \"x\" }},\n\t}},\n}}\n"
            );
            let (own, file) = (own.replace('\n', newline), repo.home().join(path));
            repo.write(&file, &own);
            repo.sh(&format!("cx setup {agent}")).found();
            let changed = std::fs::read_to_string(&file).unwrap();
            assert!(own.lines().all(|line| changed.contains(line)) && changed.contains("/cx-mcp\""), "{changed}");
            assert_eq!(repo.sh(&format!("cx setup {agent}")).stdout, "nothing to change\n");
            repo.sh(&format!("cx setup {agent} --remove")).found();
            assert_eq!(files_in(&repo, "~"), format!("==> ./{path} <==\n{own}"));
        }
    }
}

#[test]
fn a_project_holds_nothing_of_this_machine_and_shared_files_go_with_their_last_reader() {
    let repo = Repo::new(&[("AGENTS.md", "Be brief.\n"), ("src/a.py", "")]);
    let before = files_in(&repo, ".");
    for agent in AGENTS {
        let more = if matches!(agent, "claude" | "codex") { "--hook --mcp" } else { "" };
        repo.sh(&format!("cd src; cx setup {agent} --project {more}")).says(0, "commit these files");
    }
    let written = files_in(&repo, ".");
    let tools = std::path::Path::new(env!("CARGO_BIN_EXE_cx")).parent().unwrap();
    assert!([tools, &repo.outside("")].iter().all(|path| !written.contains(path.to_str().unwrap())), "{written}");
    assert!(written.contains("\"command\": \"cx hook\"") && files_in(&repo, "~").lines().count() < 2);
    for (nth, agent) in AGENTS.iter().enumerate() {
        for other in &AGENTS[nth..] {
            assert_eq!(repo.sh(&format!("cx setup {other} --project")).stdout, "nothing to change\n", "{other}");
        }
        repo.sh(&format!("cx setup {agent} --project --remove")).found();
    }
    assert_eq!(files_in(&repo, "."), before);
}

#[test]
fn a_project_cannot_lead_the_set_up_to_other_files() {
    let repo = Repo::new(&[("../home/.profile", "mine\n")]);
    repo.sh("ln -s ../home/.profile GEMINI.md; cx setup gemini --project").says(2, "out of the project");
    repo.sh("ln -s ../home .cursor; cx setup cursor --project").says(2, "out of the project");
    repo.sh("cd; cx setup claude --project").says(2, "no project");
    assert_eq!(files_in(&repo, "~"), "==> ./.profile <==\nmine\n");
}

#[test]
fn a_bare_setup_tells_what_it_finds_and_writes_nothing() {
    let repo = Repo::new(&[("../bin/gemini", "")]);
    repo.sh("mkdir ~/.cursor; cx setup codex").found();
    let before = files_in(&repo, "~");
    let report = repo.sh("PATH=${PATH%%:*}:$PWD/../bin cx setup").found().stdout;
    for part in [
        "Claude Code: not found",
        ".codex; it is set up",
        "`cx setup cursor` would",
        "bin/gemini; `cx setup gemini`",
        ".cursor/mcp.json",
    ] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert_eq!(files_in(&repo, "~"), before);
}

#[test]
fn a_server_that_an_earlier_release_gave_codex_gets_its_variables() {
    let repo =
        Repo::new(&[("../home/.codex/config.toml", "[mcp_servers.cx]\ncommand = \"cx-mcp\"\nenv_vars = [\"MINE\"]\n")]);
    assert!(repo.sh("cx setup codex >&2; cat ~/.codex/config.toml").stdout.contains("[\"MINE\", \"CX_INDEX_DIR\", "));
}
