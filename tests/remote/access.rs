//! A token sees nothing of the repositories outside its list: each answer is what it was before they were published.

use std::sync::LazyLock;

use serde_json::json;

use super::organisation::{Organisation, Server, token_entry};

const OPEN: &str = "package pay\n\n// Charge bills a card.\nfunc Charge() {}\n\nfunc Refund() { Charge() }\n";
const HIDDEN: &str = "package vault\n\nimport \"example.com/pay\"\n\n// Charge bills the merger.\nfunc Charge() { pay.Charge() }\n\n\
    func Mergers() { pay.Refund() }\n\nconst password = \"hunter2-Zq81xK\"\n";

/// For each tool, queries that the hidden repository would change.
const QUERIES: [(&str, &[&str]); 7] = [
    (
        "cx-grep",
        &["Charge", "merger", "-c Charge", "Charge --limit 1", "merger team", "x secret", "x --scope secret/vault"],
    ),
    ("cx-sem", &["'bill the merger'", "card --explain", "--like Charge", "card secret/vault"]),
    ("cx-def", &["Charge", "Mergers", "Merger", "vault.Charge", "secret/vault/pay.go:6:6", "nowhere/vault.go:1"]),
    ("cx-refs", &["Charge", "Refund --all", "Refund --depth 2", "Refund --summary", "Mergers --variants"]),
    ("cx-iface", &[".", ". --tokens 500", "secret", "team/../secret/vault", ". --tokens 500 --focus secret/vault"]),
    ("cx-gather", &["'rename Charge to Bill'", "'fix Mergers in secret/vault/vault.go'"]),
    ("cx-pack", &[".", "secret/vault/vault.go", "vault.go", "team/pay/pay.go --pin secret/vault/vault.go"]),
];

fn transcript(organisation: &Organisation, server: &Server, token: &str, tool: &str) -> String {
    if tool == "mcp" {
        let calls = [
            ("keyword_search", json!({"pattern": "merger|Charge"})),
            ("semantic_search", json!({"query": "bill the merger"})),
            ("definition", json!({"target": "Merger"})),
            ("references", json!({"target": "Refund"})),
            ("interfaces", json!({})),
            ("gather", json!({"text": "rename Charge to Bill"})),
            ("read", json!({"paths": ["secret/vault/vault.go"]})),
        ];
        let listing = server.send("GET", "/v1/repositories", token, b"").1;
        return listing + &String::from_iter(calls.iter().map(|(name, arguments)| server.call(token, name, arguments)));
    }
    let (_, queries) = QUERIES.iter().find(|(name, _)| *name == tool).unwrap();
    let ask = |query| organisation.ask_in("../tmp", server, token, &format!("{tool} --remote {query}")).transcript();
    queries.iter().map(ask).collect()
}

/// For each tool what the token `team` got before and after, and what `all` got in between.
static TRANSCRIPTS: LazyLock<Vec<(&str, [String; 3])>> = LazyLock::new(|| {
    let organisation = Organisation::new(&[
        ("team/pay/go.mod", "module example.com/pay\n"),
        ("team/pay/pay.go", OPEN),
        ("secret/vault/go.mod", "module example.com/vault\n"),
        ("secret/vault/vault.go", HIDDEN),
    ]);
    organisation.publish("team/pay");
    let server = organisation.serve();
    let tools = Vec::from_iter(QUERIES.iter().map(|(tool, _)| *tool).chain(["mcp"]));
    let before = Vec::from_iter(tools.iter().map(|tool| transcript(&organisation, &server, "team", tool)));
    organisation.publish("secret/vault");
    // The other token goes first, so that the server's caches are full of what is hidden.
    let later = |tool| ["all", "team"].map(|token| transcript(&organisation, &server, token, tool));
    let with_later = |(tool, before)| {
        let [all, after] = later(tool);
        (tool, [before, all, after])
    };
    tools.into_iter().zip(before).map(with_later).collect()
});

macro_rules! sees_nothing {
    ($($test:ident: $tool:literal),*) => {$(
        #[test]
        #[ignore = "needs OpenSearch"]
        fn $test() {
            let (_, [before, all, after]) = TRANSCRIPTS.iter().find(|(tool, _)| *tool == $tool).unwrap();
            assert_eq!(after, before);
            assert!(before.contains("team/pay") && all != before, "{all}");
        }
    )*};
}

sees_nothing!(grep: "cx-grep", sem: "cx-sem", def: "cx-def", refs: "cx-refs", iface: "cx-iface", gather: "cx-gather", pack: "cx-pack", mcp: "mcp");

#[test]
#[ignore = "needs OpenSearch"]
fn no_path_tells_anything_of_the_servers_disk() {
    let organisation = Organisation::new(&[("etc/a.go", "package a\n\nimport \"../../../../etc\"\n")]);
    organisation.publish("etc");
    let server = organisation.serve();
    let access = organisation.repo.outside("access.toml").display().to_string();
    // A record, since the client reads a line of text with the help of its own disk, which here is the server's too.
    let piped = r#"echo '{"path":"@","line":1}' | cx-pack"#;
    for (there, missing) in [
        ("/etc/passwd", "/etc/nothing"),
        ("etc/passwd", "etc/nothing"),
        ("../../../etc/passwd", "../../../etc/nothing"),
        (&access, "/nothing"),
    ] {
        for query in ["cx-pack @", "cx-grep root @", "cx-def @:1", "cx-iface @", "cx-sem root --scope @", piped] {
            let ask = |path| {
                organisation
                    .ask(&server, &format!("{} --remote", query.replace('@', path)))
                    .transcript()
                    .replace(path, "@")
            };
            assert_eq!(ask(there), ask(missing), "{query} {there}");
            assert!(ask(there).starts_with("--- stderr, exit 2"), "{query} {there}");
        }
    }
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_token_without_repositories_gets_an_error_and_not_an_empty_answer() {
    let organisation = Organisation::new(&[("team/pay/pay.go", OPEN)]);
    organisation.allow(&token_entry("none", &[]));
    let server = organisation.serve();
    let ask = || organisation.ask_in("../tmp", &server, "none", "cx-grep --remote Charge").says(2, "no repository");
    let before = ask().transcript();
    organisation.publish("team/pay");
    assert_eq!(ask().transcript(), before);
}
