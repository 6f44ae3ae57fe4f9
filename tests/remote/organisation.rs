//! Some repositories side by side in one folder, with indices of their own in the engine, and a server for them.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::repo::{Repo, Run};

/// Nothing listens there.
pub const NO_ENGINE: &str = "http://127.0.0.1:1";

pub struct Organisation {
    pub repo: Repo,
    pub engine: String,
    pub prefix: String,
}

pub struct Server {
    child: Child,
    pub address: String,
}

pub fn token_entry(token: &str, repos: &[&str]) -> String {
    format!("[[token]]\nsha256 = \"{:x}\"\nrepos = {repos:?}\n", Sha256::digest(token))
}

/// The status and the body.
pub fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, String) {
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let mut request = ureq::http::Request::builder().method(method).uri(url).header("content-type", "application/json");
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let sent =
        if body.is_empty() { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
    let mut response = sent.unwrap();
    (response.status().as_u16(), response.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap())
}

impl Organisation {
    /// Each path starts with the name of its repository. The token `all` reads everything, and `team` reads `team/*`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::on(&std::env::var("CX_TEST_ENGINE").expect("run this with `make test-remote`"), files)
    }

    pub fn on(engine: &str, files: &[(&str, &str)]) -> Self {
        let organisation = Self {
            repo: Repo::plain(files),
            engine: engine.to_owned(),
            prefix: format!("test_{:x}", fastrand::u64(..)),
        };
        organisation.allow(&(token_entry("all", &["*"]) + &token_entry("team", &["team/*"])));
        organisation
    }

    pub fn allow(&self, access: &str) {
        std::fs::write(self.repo.outside("access.toml"), access).unwrap();
    }

    /// Commits all that the repository's folder holds, and gives the commit.
    pub fn commit(&self, name: &str) -> String {
        let git = "git -c user.name=test -c user.email=test@example.com";
        let script = format!("cd {name} && git init -q && git add -A && {git} commit -qm change && git rev-parse HEAD");
        self.repo.sh(&script).found().stdout.trim().to_owned()
    }

    pub fn publish_to(&self, engine: &str, name: &str) -> Run {
        self.repo.sh(&format!("cd {name} && cx-publish --engine {engine} --prefix {} --name {name}", self.prefix))
    }

    #[track_caller]
    pub fn publish(&self, name: &str) -> Run {
        self.publish_to(&self.engine, name).found()
    }

    pub fn remove(&self, name: &str) -> Run {
        self.repo.sh(&format!("cx-publish --engine {} --prefix {} --remove {name}", self.engine, self.prefix))
    }

    pub fn serve(&self) -> Server {
        self.serve_with(&self.engine, "")
    }

    pub fn serve_with(&self, engine: &str, flags: &str) -> Server {
        let script = format!(
            "exec cx-serve --engine {engine} --prefix {} --access ../access.toml --listen 0 {flags}",
            self.prefix
        );
        let mut child = self.repo.process(&script).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let first = lines.next().unwrap();
        let address = first.split_once("listening on ").unwrap_or_else(|| panic!("{first}")).1.to_owned();
        let log = self.repo.outside("serve.log");
        std::thread::spawn(move || {
            let mut all = String::new();
            for line in lines {
                all += &(line + "\n");
                std::fs::write(&log, &all).ok();
            }
        });
        Server { child, address }
    }

    /// Runs a script in a folder that is no checkout, with the token `all`.
    pub fn ask(&self, server: &Server, script: &str) -> Run {
        self.ask_in("../tmp", server, "all", script)
    }

    pub fn ask_in(&self, folder: &str, server: &Server, token: &str, script: &str) -> Run {
        Run::of(
            self.repo.shell(&format!("cd {folder}; {script}")).env("CX_REMOTE", &server.address).env("CX_TOKEN", token),
        )
    }

    /// The number of documents in the index of files.
    pub fn stored_files(&self) -> u64 {
        let index = format!("{}/{}-*-files", self.engine, self.prefix);
        http("POST", &format!("{index}/_refresh"), &[], b"");
        serde_json::from_str::<Value>(&http("GET", &format!("{index}/_count"), &[], b"").1).unwrap()["count"]
            .as_u64()
            .unwrap()
    }
}

impl Server {
    pub fn send(&self, method: &str, path: &str, token: &str, body: &[u8]) -> (u16, String) {
        let headers =
            [("authorization", &*format!("Bearer {token}")), ("accept", "application/json, text/event-stream")];
        http(method, &format!("{}{path}", self.address), &headers, body)
    }

    pub fn mcp(&self, token: &str, method: &str, params: &Value) -> Value {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let (status, body) = self.send("POST", "/mcp", token, message.to_string().as_bytes());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// The text of the reply.
    pub fn call(&self, token: &str, tool: &str, arguments: &Value) -> String {
        let reply = self.mcp(token, "tools/call", &json!({"name": tool, "arguments": arguments}));
        reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
