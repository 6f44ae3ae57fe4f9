//! A client that keeps one `cx-mcp` running across calls.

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
