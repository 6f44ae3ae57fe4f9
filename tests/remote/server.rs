//! What the server and its clients do before any engine answers.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use serde_json::json;

use super::organisation::{NO_ENGINE, Organisation, http, token_entry};
use super::proxy;
use crate::repo::Repo;

const GREP: &[u8] = br#"{"question": {"Grep": {"patterns": ["x"]}}, "format": "Json"}"#;

#[test]
fn without_a_valid_token_nothing_is_answered() {
    let organisation = Organisation::on(NO_ENGINE, &[]);
    let server = organisation.serve();
    assert!(server.address.starts_with("http://127.0.0.1:"));
    let hash = token_entry("all", &[]).split('"').nth(1).unwrap().to_owned();
    for (method, path) in
        [("POST", "/v1/request"), ("GET", "/v1/repositories"), ("POST", "/mcp"), ("GET", "/metrics"), ("GET", "/other")]
    {
        assert_eq!(http(method, &format!("{}{path}", server.address), &[], b"").0, 401, "{path}");
        for token in ["", "al", &hash] {
            assert_eq!(server.send(method, path, token, b"").0, 401, "{path} {token}");
        }
    }
    organisation.ask_in("../tmp", &server, "guess", "cx-grep --remote x").says(2, "does not know this token");
    let metrics = server.send("GET", "/metrics", "all", b"").1;
    assert!(metrics.contains(r#"cx_requests_total{question="",outcome="unauthorised"} 21"#), "{metrics}");
}

#[test]
fn the_access_file_counts_as_it_is_now() {
    let organisation = Organisation::on(NO_ENGINE, &[]);
    let server = organisation.serve();
    let status = |token| server.send("GET", "/metrics", token, b"").0;
    organisation.allow(&format!("\u{feff}{}", token_entry("new", &["*"]).replace('\n', "\r\n")));
    assert_eq!([status("new"), status("all")], [200, 401]);
    organisation.allow("[[token");
    assert_eq!(status("new"), 503);
}

#[test]
fn a_bad_access_file_is_named_with_its_fault_and_no_token() {
    let organisation = Organisation::on(NO_ENGINE, &[]);
    for (access, message) in [
        (String::new(), "has no [[token]]"),
        ("[[token]]\nsha256 = \"hunter2\"\nrepos = []\n".to_owned(), "token 1 has no sha256"),
        ("[[token]]\nsha256 = hunter2\n".to_owned(), "line 2"),
        (token_entry("a", &["*"]).replace("repos", "repositories"), "unknown field"),
        (token_entry("a", &["*", "!secret"]), "list only what it may read"),
        (token_entry("a", &["a"]) + &token_entry("a", &["b"]), "listed twice"),
        (token_entry("", &["*"]), "token 1 is empty"),
    ] {
        organisation.allow(&access);
        let run =
            organisation.repo.sh(&format!("cx-serve --engine {NO_ENGINE} --access ../access.toml")).says(2, message);
        assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
    }
}

#[test]
fn only_the_typed_questions_about_published_code_are_taken() {
    let organisation = Organisation::on(NO_ENGINE, &[]);
    let server = organisation.serve();
    let post = |body: &[u8]| server.send("POST", "/v1/request", "all", body);
    assert_eq!(post(br#"{"query": {"match_all": {}}}"#).0, 400);
    let related = json!({"question": {"Related": {"files": {"named": ["/etc"]}, "relations": []}}, "format": "Json"});
    assert!(matches!(post(related.to_string().as_bytes()), (422, body) if body.contains("NotServed")));
    let paths = String::from_iter((0..90_000).map(|nth| format!("team/api/{nth}.go\n")));
    std::fs::write(organisation.repo.outside("tmp/paths"), paths).unwrap();
    organisation.ask(&server, "cx-pack --remote <paths").says(2, "pipe fewer records");
}

#[test]
fn an_engine_that_is_down_is_an_error_that_shows_no_password() {
    let organisation = Organisation::on("http://reader:hunter2@127.0.0.1:1", &[("api/a.go", "package a\n")]);
    let server = organisation.serve();
    assert_eq!(http("GET", &format!("{}/health", server.address), &[], b"").0, 503);
    let query = organisation.ask(&server, "cx-grep --remote x").says(2, "engine failed");
    let publication = organisation.publish_to(&organisation.engine, "api").says(2, "cannot be reached");
    assert!(query.stdout.is_empty() && !(query.stderr + &publication.stderr).contains("hunter2"));
}

#[test]
fn a_query_is_stopped_in_time_and_a_full_queue_refuses_more() {
    let (arrive, arrived) = channel();
    let arrive = Mutex::new(arrive);
    let engine = proxy::start(NO_ENGINE, move |_| {
        arrive.lock().unwrap().send(()).ok();
        loop {
            std::thread::park();
        }
    });
    let organisation = Organisation::on(&engine, &[]);
    let server = organisation.serve_with(&engine, "--workers 1 --queue 0 --timeout 3");
    std::thread::scope(|scope| {
        let first = scope.spawn(|| organisation.ask(&server, "cx-grep --remote x"));
        arrived.recv().unwrap();
        assert!(matches!(server.send("POST", "/v1/request", "all", GREP), (503, body) if body.contains("Busy")));
        first.join().unwrap().says(2, "stopped the query after 3 s");
    });
}

#[test]
fn only_the_environment_names_the_server() {
    let repo = Repo::new(&[(".env", "CX_REMOTE=http://127.0.0.1:1\n"), ("a.go", "package a\n")]);
    repo.sh("cx-def --remote A").says(2, "set CX_REMOTE");
    repo.sh("CX_REMOTE=http://127.0.0.1:1 cx-def --remote A").says(2, "set CX_TOKEN");
    repo.sh("CX_REMOTE=example.com CX_TOKEN=t cx-def --remote A").says(2, "CX_REMOTE is not valid");
    repo.sh("CX_REMOTE=http://127.0.0.1:1 CX_TOKEN=t cx-def --remote A").says(2, "that cx-serve runs");
    repo.sh("cx-def --remote --no-mask A").says(2, "cannot be used with");
    repo.write(".cx.toml", "remote = \"http://127.0.0.1:1\"\n");
    repo.sh("cx-def A").says(2, "there is no key `remote`");
}

#[test]
fn a_redirect_is_not_followed_with_the_token() {
    let other = proxy::start(NO_ENGINE, |_| Some((307, String::new())));
    Repo::plain(&[]).sh(&format!("CX_REMOTE={other} CX_TOKEN=t cx-def --remote A")).says(2, "answered 307");
}

#[test]
fn records_of_published_repositories_need_the_flag() {
    let record = json!({"path": "team/api/a.go", "line": 1, "commit": "abc"}).to_string();
    Repo::new(&[("a.go", "package a\n")]).pipe(record, "cx-pack").says(2, "add --remote");
}

#[test]
fn a_folder_outside_git_is_published_only_under_a_given_name() {
    let repo = Repo::plain(&[("notes.txt", "private\n")]);
    repo.sh(&format!("cx-publish --engine {NO_ENGINE}")).says(2, "give --name");
    repo.sh(&format!("cx-publish --engine {NO_ENGINE} --name ../up")).says(2, "cannot name a repository");
}
