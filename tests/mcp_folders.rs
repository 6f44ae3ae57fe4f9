//! Which folders the MCP server answers from.

use serde_json::json;

use crate::mcp::Server;
use crate::repo::Repo;

const REFUSAL: &str = "no folder that this server may read";

/// Each of these checkouts defines `place`, and says which one it is.
fn checkouts() -> Repo {
    let repo = Repo::plain(&[("a.py", "place = 'main'\n"), (".gitignore", "private\n.claude/worktrees\n")]);
    repo.commit();
    repo.sh("git worktree add -q ../beside && git worktree add -q .claude/worktrees/inner").found();
    for folder in ["../beside", ".claude/worktrees/inner", "private", "../src/my app", "../src/second", "../home"] {
        repo.write(format!("{folder}/a.py"), format!("place = '{}'\n", folder.rsplit('/').next().unwrap()));
        repo.sh(&format!("cd '{folder}' && test -e .git || git init -q")).found();
    }
    repo
}

fn place(server: &mut Server, folder: &str) -> String {
    server.call("definition", &json!({"target": "place", "folder": folder}).to_string())
}

#[test]
fn a_call_may_name_a_worktree_but_no_other_repository() {
    let repo = checkouts();
    repo.sh("ln -s ../src/second link").found();
    let mut server = Server::start(&repo, "");
    let unnamed = place(&mut server, "");
    assert!(unnamed.contains("'main'") && unnamed.contains("for another worktree, give `folder`"), "{unnamed}");
    assert!(
        place(&mut server, repo.outside("beside").to_str().unwrap())
            .starts_with("a.py:1:1: [definition] place = 'beside'")
    );
    assert!(place(&mut server, ".claude/worktrees/inner").contains("'inner'"));
    for folder in ["private", "../src/second", "link", "../home", "..", "/", "../missing", "a.py"] {
        assert!(place(&mut server, folder).contains(REFUSAL), "{folder}");
    }
    assert!(!repo.path("private/.cx").exists() && !repo.outside("src/second/.cx").exists());
}

#[test]
fn the_server_follows_its_client_into_a_worktree() {
    let repo = checkouts();
    let mut server = Server::start(&repo, "");
    for (root, wanted) in [("beside", "'beside'"), ("repo", "'main'"), ("src/second", "'main'")] {
        server.roots = vec![repo.outside(root)];
        assert!(place(&mut server, "").contains(wanted), "{root}");
    }
    assert!(place(&mut server, "../src/second").contains("'second'"));
}

#[test]
fn a_server_that_starts_at_home_serves_the_roots_and_leaves_the_home_folder_alone() {
    let repo = checkouts();
    let mut server = Server::for_client("Cursor", &repo, "cd && exec cx-mcp");
    assert!(place(&mut server, "").contains("holds the home folder"));
    server.roots = vec![repo.outside("src/my app")];
    assert!(place(&mut server, "").contains("'my app'"));
    assert!(place(&mut server, ".").contains(REFUSAL));
    server.roots.push(repo.path(""));
    assert!(place(&mut server, "").contains("several repositories are open"));
    assert!(place(&mut server, "../beside").contains("'beside'"));
    server.roots = vec![repo.home()];
    assert!(
        place(&mut server, "").contains("no repository is open") && place(&mut server, ".").contains("holds the home")
    );

    let mut server =
        Server::for_client("Cursor", &repo, "cd && WORKSPACE_FOLDER_PATHS=$HOME/../src/second exec cx-mcp");
    assert!(place(&mut server, "").contains("'second'"));
    assert!(!repo.home().join(".cx").exists());
    assert!(place(&mut Server::start(&repo, "~"), "").contains("'home'"));
}

#[test]
fn the_user_may_allow_more_and_the_deny_rules_of_the_session_hold_there() {
    let repo = checkouts();
    let rule = format!("Read(/{}/a.py)", repo.outside("src/second").display());
    repo.write(".claude/settings.json", json!({"permissions": {"deny": [rule]}}).to_string());
    let mut server = Server::start(&repo, "--allow ../src");
    assert!(place(&mut server, "../src/my app").contains("'my app'"));
    let denied = place(&mut server, "../src/second");
    assert!(!denied.contains("'second'") && denied.contains("Read rule"), "{denied}");
    repo.sh("cx-mcp --allow ../missing").says(2, "name a folder");
}

#[test]
fn a_running_server_obeys_settings_that_appear_in_a_subfolder() {
    let repo = Repo::new(&[("sub/a.py", "place = 'sub'\n"), ("b.py", ""), (".gitignore", ".claude\n")]);
    repo.sh("cx-index && sleep 0.1 && cx-index").found();
    let mut server = Server::start(&repo, "");
    assert!((0..3).all(|_| place(&mut server, "").contains("'sub'")));
    repo.write("sub/.claude/settings.json", r#"{"permissions": {"deny": ["Read(./a.py)"]}}"#);
    assert!((0..3).all(|_| !place(&mut server, "").contains("'sub'")));
}
