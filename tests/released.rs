//! What release 0.1 promised. A later one may add to these lists, and must not take from them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::repo::Repo;

#[test]
fn stored_roots_and_settings_open() {
    let folder = Repo::plain(&[
        ("app/main.go", "package app\nfunc Start() {}\n"),
        ("app/qa/check.go", "package qa\nfunc Start() {}\n"),
        ("app/old/main.go", "package old\nfunc Start() {}\n"),
        ("other/main.go", "package other\nfunc Start() {}\n"),
        (".cx/roots.json", r#"{"version": 1, "roots": ["app"], "seal": ""}"#),
        (".cx/origin", ""),
        (".cx.toml", "roots = ['other']\nexclude = ['old/']\nareas.test = ['qa/']\npin = []\ntokens = 900\n"),
    ]);
    assert_eq!(folder.sh("cx-def Start").column("path:area"), ["app/main.go:source", "app/qa/check.go:test"]);
}

#[test]
fn the_mcp_tools_keep_their_arguments() {
    let shop = Repo::shop();
    shop.sh("cx-index").found();
    let mut server = shop.process("cx-mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let client =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ] {
        writeln!(server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
    let reply = BufReader::new(server.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    assert!(server.wait().unwrap().success());
    let reply: Value = serde_json::from_str(&reply).unwrap();
    for (name, arguments) in [
        ("keyword_search", "pattern paths ignore_case fixed_strings word_regexp area limit"),
        ("semantic_search", "query paths area limit"),
        ("definition", "target callees"),
        ("references", "target family implementations depth all area"),
        ("interfaces", "paths focus"),
        ("related", "paths pattern limit"),
        ("gather", "text task"),
        ("read", "paths"),
    ] {
        let tool = reply["result"]["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        for argument in arguments.split(' ').chain(["tokens", "offset"]) {
            assert!(tool["inputSchema"]["properties"].get(argument).is_some(), "{name} lacks {argument}");
        }
    }
}
