use crate::repo::Repo;

const PASSWORD: &str = "hunter2hunter2";

fn with_secrets() -> (Repo, String) {
    let token = format!("ghp_{}", "Ab3".repeat(12));
    let repo = Repo::plain(&[
        ("config.yaml", &format!("database:\n  user: shop\n  password: {PASSWORD}\n")),
        ("db.py", &format!("password = 'in source'\ndef connect(token='{token}'):\n    return database\n")),
    ]);
    repo.commit();
    repo.write(".env", format!("API_TOKEN={PASSWORD}\n"));
    (repo, token)
}

#[test]
fn every_tool_masks_secrets_and_says_so() {
    let (repo, token) = with_secrets();
    for script in [
        "cx-grep hunter2",
        "cx-grep -A2 database",
        "cx-grep TOKEN .env",
        "cx-sem 'database password'",
        "cx-def connect",
        "cx-refs connect",
        "cx-iface .",
        "cx-gather 'connect to the database'",
        "cx-pack .",
        "cx-pack .env --json",
    ] {
        let masked = repo.sh(script).says(0, "--no-mask shows them").stdout;
        assert!(masked.contains("***") && !masked.contains(PASSWORD) && !masked.contains(&token), "{script}: {masked}");
        let plain = repo.sh(&format!("{script} --no-mask"));
        assert!(plain.stdout.contains(PASSWORD) || plain.stdout.contains(&token), "{script}");
        assert!(!plain.stderr.contains("mask"));
    }
}

#[test]
fn other_source_is_never_altered() {
    let run = with_secrets().0.sh("cx-grep 'in source'");
    assert_eq!(run.column("text"), ["password = 'in source'"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_changed_secret_is_a_change_that_shows_neither_value() {
    let (repo, _) = with_secrets();
    repo.write("config.yaml", "database:\n  user: shop\n  password: hunter3hunter3\n");
    let changed = repo.sh("cx-diff").stdout;
    assert!(changed.contains("config.yaml") && !changed.contains("hunter"), "{changed}");
    assert!(!repo.sh("rm config.yaml; cx-diff").found().stdout.contains("hunter"));
}
