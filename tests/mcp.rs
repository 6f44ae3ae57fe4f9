//! The MCP server, through a client that keeps one `cx-mcp` running across calls.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::repo::Repo;

pub struct Server {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u32,
}

impl Server {
    pub fn start(repo: &Repo, operands: &str) -> Self {
        let mut command = repo.process(&format!("exec cx-mcp {operands}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { child, replies, last_id: 0 };
        let client = json!({"name": "test", "version": "1"});
        server.ask("initialize", &json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}));
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        server
    }

    /// The text of the reply. `arguments` is JSON.
    pub fn call(&mut self, tool: &str, arguments: &str) -> String {
        let arguments: Value = serde_json::from_str(arguments).unwrap();
        let reply = self.ask("tools/call", &json!({"name": tool, "arguments": arguments}));
        reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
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
