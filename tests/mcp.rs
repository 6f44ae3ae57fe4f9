//! The MCP server, through a client that keeps one `cx-mcp` running across calls.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::repo::Repo;

pub struct Server {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u32,
    /// What it answers when it is asked for its roots.
    pub roots: Vec<PathBuf>,
}

impl Server {
    pub fn start(repo: &Repo, operands: &str) -> Self {
        Self::for_client("test", repo, &format!("exec cx-mcp {operands}"))
    }

    pub fn for_client(name: &str, repo: &Repo, script: &str) -> Self {
        let mut command = repo.process(script);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { child, replies, last_id: 0, roots: Vec::new() };
        let client = json!({"name": name, "version": "1"});
        server.ask(
            "initialize",
            &json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": client}),
        );
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    /// The text of the reply. `arguments` is JSON.
    pub fn call(&mut self, tool: &str, arguments: &str) -> String {
        let arguments: Value = serde_json::from_str(arguments).unwrap();
        let reply = self.ask("tools/call", &json!({"name": tool, "arguments": arguments}));
        reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn send(&mut self, message: &dyn std::fmt::Display) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.reply()
    }

    fn reply(&mut self) -> Value {
        let message: Value = serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap();
        if message["method"] != "roots/list" {
            return message;
        }
        let uri = |root: &PathBuf| json!({"uri": format!("file://{}", root.display()).replace(' ', "%20")});
        let roots = Vec::from_iter(self.roots.iter().map(uri));
        self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": roots}}));
        self.reply()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn a_task_may_be_longer_than_a_command_line() {
    let shop = Repo::shop();
    let task = json!({"text": "the exponential backoff is wrong ".repeat(8000)});
    assert!(Server::start(&shop, "").call("gather", &task.to_string()).contains("## retry/retry.go"));
}

#[test]
fn advice_names_arguments_and_tools_but_paths_stay_as_they_are() {
    let functions = String::from_iter((0..900).map(|nth| format!("fn f{nth}() {{ g({nth}); }}\n")));
    let repo = Repo::new(&[("bins/cx-def.rs", &functions), ("bins/cx-grep--limit.rs", &functions.replace('g', "h"))]);
    let mut server = Server::start(&repo, "");

    let pack = server.call("read", r#"{"paths": ["bins"], "tokens": 4000}"#);
    let (_, left_out) = pack.split_once("## Left out").unwrap();
    for text in ["read, with tokens", "bins/cx-def.rs", "bins/cx-grep--limit.rs"] {
        assert!(left_out.contains(text), "{text} is not in {left_out}");
    }
    for (tool, arguments, advice) in [
        ("keyword_search", r#"{"pattern": "fn", "limit": 2}"#, "# 2 of 1800; `limit` 0 for all"),
        ("keyword_search", r#"{"pattern": "FN"}"#, "try `ignore_case`, or semantic_search"),
        ("keyword_search", r#"{"pattern": "("}"#, "add `fixed_strings`"),
        ("keyword_search", r#"{"pattern": "fn", "area": "tests"}"#, "`area` does not know `tests`"),
        ("definition", r#"{"target": "cx-grep.x"}"#, "cx-grep.x"),
        ("references", r#"{"target": "f1", "depth": 0}"#, "depth must be from 1 to 100"),
        ("references", r#"{"target": "f1", "depth": 2, "family": true}"#, "cannot be used with"),
        ("gather", r#"{"text": "f1", "task": "chore"}"#, "`task` does not know `chore`"),
    ] {
        let reply = server.call(tool, arguments);
        assert!(reply.contains(advice), "{tool} {arguments}: {reply}");
    }
}

#[test]
fn a_dash_is_text_like_any_other() {
    let repo = Repo::new(&[("a.py", "total = 3 - 1\n")]);
    assert!(Server::start(&repo, "").call("keyword_search", r#"{"pattern": "-"}"#).contains("a.py:1"));
}

#[test]
fn a_running_server_sees_each_edit() {
    let repo = Repo::new(&[("a.py", "def first(): pass\n")]);
    let mut server = Server::start(&repo, "");
    assert!(server.call("definition", r#"{"target": "first"}"#).contains("a.py:1"));
    repo.write("a.py", "\ndef other(): pass\n");
    assert!(server.call("definition", r#"{"target": "other"}"#).contains("a.py:2"));
    assert!(server.call("definition", r#"{"target": "first"}"#).contains("no definition of first"));
}

#[test]
fn every_request_gets_a_reply() {
    let repo = Repo::new(&[("a.py", "def total(): pass\n")]);
    let mut server = Server::start(&repo, "");
    let request = |id: u32, rest: &str| format!(r#"{{"jsonrpc": "2.0", "id": {id}, {rest}}}"#);
    let search = |query: &str| {
        format!(r#""method": "tools/call", "params": {{"name": "semantic_search", "arguments": {{"query": {query}}}}}"#)
    };
    server.send(&request(10, &search(r#""total \ud83d""#)));
    assert!(server.reply()["result"]["content"][0]["text"].as_str().unwrap().contains("a.py:1"));

    let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
    let faults = [
        search(&deep),
        search("1e999"),
        r#""method": "tools/call", "params": 3"#.into(),
        r#""method": "tools/call""#.into(),
        r#""method": "other""#.into(),
        r#""method": 4"#.into(),
    ];
    for (id, fault) in (11..).zip(faults) {
        server.send(&request(id, &fault));
        let reply = server.reply();
        assert!(reply["id"] == id && reply["error"]["message"].is_string(), "{fault}: {reply}");
    }
    for line in ["{", "[]", r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#] {
        server.send(&line);
        assert!(server.reply()["error"].is_object(), "{line}");
    }
    server.send(&r#"{"jsonrpc": "2.0", "method": "notifications/other", "params": 3}"#);
    assert!(server.call("definition", r#"{"target": "total"}"#).contains("a.py:1"));
}

#[test]
fn what_a_schema_allows_is_taken() {
    let shop = Repo::shop();
    shop.commit();
    let mut server = Server::start(&shop, "");
    for tool in server.ask("tools/list", &json!({}))["result"]["tools"].as_array().unwrap() {
        let schema = &tool["inputSchema"];
        let mut usual =
            json!({"pattern": "store", "query": "store", "target": "Reserve", "text": "store", "paths": ["store"]});
        let is_needed = |name: &str| schema["required"].as_array().unwrap().contains(&json!(name));
        usual
            .as_object_mut()
            .unwrap()
            .retain(|name, _| is_needed(name) || name == "paths" && tool["name"] == "related");
        for (name, property) in schema["properties"].as_object().unwrap() {
            let values = match property["type"].as_str().unwrap() {
                "integer" => vec![property["minimum"].clone(), json!(property["maximum"].as_f64().unwrap_or(1e15))],
                "boolean" => vec![json!(true)],
                _ if let Some(words) = property["enum"].as_array() => words.clone(),
                "string" if property["minLength"].is_null() => vec![json!("")],
                _ => Vec::new(),
            };
            for value in values {
                let mut arguments = usual.clone();
                arguments[name] = value;
                let reply = server.ask("tools/call", &json!({"name": tool["name"], "arguments": arguments}));
                assert_eq!(reply["result"]["isError"], false, "{} {arguments}: {reply}", tool["name"]);
            }
        }
    }
}

#[test]
fn a_default_reply_fits_under_the_cut_of_each_client() {
    // These words take many bytes for each token.
    let function = |nth| format!("def responsibilities_{nth}():\n    return '{}'\n", " responsibilities".repeat(8));
    let repo = Repo::new(&[("a.py", &String::from_iter((0..280).map(function)))]);
    for (client, cut) in [("codex-mcp-client", 40_000), ("copilot-cli", 20_000), ("Visual Studio Code", 8192)] {
        let mut server = Server::for_client(client, &repo, "exec cx-mcp");
        for (tool, arguments) in [
            ("gather", r#"{"text": "explain responsibilities in a.py"}"#),
            ("read", r#"{"paths": ["a.py:1-200"]}"#),
            ("keyword_search", r#"{"pattern": "return", "limit": 0}"#),
        ] {
            let reply = server.call(tool, arguments);
            assert!(reply.len() <= cut && reply.contains("responsibilities"), "{client} {tool}: {}", reply.len());
        }
        assert!(server.call("read", r#"{"paths": ["a.py"], "tokens": 30000}"#).len() > 40_000);
    }
}
