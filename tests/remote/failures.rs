//! An engine that fails in part, loses a node, or asks who is calling.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::organisation::{Organisation, http};
use super::proxy::{self, Reply};

const FILES: [(&str, &str); 2] =
    [("api/pay.py", "def charge():\n    pass\n"), ("api/app.py", "from pay import charge\n\ncharge()\n")];

/// Marks a reply as partial in the way of its kind, and takes its results out.
fn with_failed_shard(mut reply: Value) -> Reply {
    let part = if reply["responses"].is_array() { &mut reply["responses"][0] } else { &mut reply };
    if part["docs"].is_array() {
        part["docs"][0] = serde_json::json!({"error": {"type": "no_shard_available_action_exception"}});
    } else {
        part["_shards"]["failed"] = 1.into();
        part["hits"]["hits"] = Value::Array(Vec::new());
    }
    Some((200, reply.to_string()))
}

fn timed_out(mut reply: Value) -> Reply {
    let part = if reply["responses"].is_array() { &mut reply["responses"][0] } else { &mut reply };
    (part["timed_out"], part["docs"]) = (true.into(), Value::Array(Vec::new()));
    part["hits"]["hits"] = Value::Array(Vec::new());
    Some((200, reply.to_string()))
}

fn cut_short(reply: Value) -> Reply {
    Some((200, reply.to_string()[..20].to_owned()))
}

#[test]
#[ignore = "needs OpenSearch"]
fn a_failure_at_any_request_is_an_error_and_never_a_shorter_list() {
    let organisation = Organisation::new(&FILES);
    organisation.publish("api");
    let query = "cx-refs --remote charge";
    let whole = organisation.ask(&organisation.serve(), query).found().stdout;
    std::thread::scope(|scope| {
        for spoil in [with_failed_shard, timed_out, cut_short] {
            let (organisation, whole) = (&organisation, &whole);
            scope.spawn(move || {
                let left = Arc::new(AtomicUsize::new(0));
                let shared = left.clone();
                let engine = proxy::start(&organisation.engine, move |request| {
                    let is_whole =
                        shared.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(1)).is_ok();
                    let reply = request.forward()?;
                    // The directory stays whole, so that its last look cannot be what catches the others.
                    let is_spoiled = !is_whole && !request.path.contains("-repositories");
                    if is_spoiled { spoil(serde_json::from_str(&reply.1).unwrap()) } else { Some(reply) }
                });
                for requests in 1.. {
                    left.store(requests, Ordering::Relaxed);
                    let run = organisation.ask(&organisation.serve_with(&engine, ""), query);
                    if run.code == 0 {
                        assert!(run.stdout == *whole && requests > 4, "{requests}: {}", run.stdout);
                        break;
                    }
                    assert_eq!(run.says(2, "engine failed").stdout, "");
                }
            });
        }
    });
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn free_ports<const N: usize>() -> [u16; N] {
    std::array::from_fn(|_| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap().port())
}

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(300), "{what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

fn is_listening(port: u16) -> bool {
    std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
}

#[test]
#[ignore = "needs OpenSearch"]
fn with_two_nodes_and_a_replica_killing_one_loses_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    Command::new("chmod").arg("a+x").arg(folder.path()).status().unwrap();
    let [http_a, http_b, transport_a, transport_b] = free_ports();
    let node = |name: &str, http: u16, transport: u16| {
        let mut engine = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine.sh"));
        engine.arg("run").arg(folder.path().join(name)).arg(http.to_string()).args([
            format!("node.name: {name}"),
            format!("transport.port: {transport}"),
            format!("discovery.seed_hosts: [\"127.0.0.1:{transport_a}\", \"127.0.0.1:{transport_b}\"]"),
            "cluster.initial_cluster_manager_nodes: [a]".to_owned(),
        ]);
        Process(engine.spawn().unwrap())
    };
    let (first, _second) = (node("a", http_a, transport_a), node("b", http_b, transport_b));
    let [url_a, url_b] = [http_a, http_b].map(|port| format!("http://127.0.0.1:{port}"));
    let is_green =
        || http("GET", &format!("{url_a}/_cluster/health?wait_for_nodes=2&wait_for_status=green"), &[], b"").0 == 200;
    wait_until("the nodes do not start", || is_listening(http_a) && is_listening(http_b) && is_green());
    let template = br#"{"index_patterns": ["test_*"], "template": {"settings": {"number_of_shards": 4}}}"#;
    assert_eq!(http("PUT", &format!("{url_a}/_index_template/cx"), &[], template).0, 200);

    let organisation = Organisation::on(&format!("{url_a},{url_b}"), &FILES);
    for nth in 0..40 {
        organisation.repo.write(format!("api/user{nth}.py"), FILES[1].1);
    }
    organisation.publish("api");
    wait_until("the replicas do not start", is_green);
    let server = organisation.serve_with(&organisation.engine, "--cache-memory 0");
    let queries = "cx-refs --remote charge && cx-grep --remote harge --limit 0";
    let whole = organisation.ask(&server, queries).found();
    assert_eq!(whole.records().len(), 2 * (1 + 2 * 41));
    std::thread::scope(|scope| {
        // This is the node that the server talks to, and the one that manages the cluster.
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(300));
            drop(first);
        });
        for _ in 0..12 {
            assert_eq!(organisation.ask(&server, queries).found().stdout, whole.stdout);
        }
    });
    assert!(!is_listening(http_a));
    let fresh = organisation.serve();
    assert_eq!(organisation.ask(&fresh, queries).found().stdout, whole.stdout);
}

#[test]
#[ignore = "needs OpenSearch"]
fn the_engine_is_reached_with_tls_and_a_password_or_a_certificate() {
    let organisation = Organisation::new(&FILES);
    let guarded = proxy::start(&organisation.engine, |request| match &*request.authorization {
        // This is `ci:p@ss`.
        "Basic Y2k6cEBzcw==" => request.forward(),
        _ => Some((401, String::new())),
    });
    let new_key = "openssl req -x509 -newkey rsa:2048 -nodes -days 2";
    let signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost";
    let certificates = format!(
        "cd .. && {new_key} -subj /CN=ca -keyout ca.key -out ca.pem && {new_key} {signed} -subj /CN=own -keyout own.key -out own.crt \
         && cat own.crt own.key >own.pem"
    );
    organisation.repo.sh(&certificates).found();
    let terminate = |port: u16, target: &str, client_authority: &str| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/remote/tls.py");
        let target = target.rsplit(':').next().unwrap();
        let mut tls = organisation
            .repo
            .process(&format!("cd .. && exec python3 '{script}' {port} {target} own.pem {client_authority}"));
        let process = Process(tls.stderr(Stdio::null()).spawn().unwrap());
        wait_until("tls.py does not start", || is_listening(port));
        process
    };
    let [by_password, by_certificate] = free_ports();
    let _processes = [terminate(by_password, &guarded, ""), terminate(by_certificate, &organisation.engine, "ca.pem")];
    let [authority, own] = ["ca.pem", "own.pem"].map(|name| organisation.repo.outside(name).display().to_string());

    let url = format!("https://localhost:{by_password}");
    organisation.publish_to(&url, "api").says(2, "certificate");
    let trusted = format!("{url} --engine-ca {authority}");
    organisation.publish_to(&trusted, "api").says(2, "check CX_ENGINE_USER");
    let publish = format!("cx-publish --engine {trusted} --prefix {} --name api", organisation.prefix);
    organisation.repo.sh(&format!("cd api && CX_ENGINE_USER=ci CX_ENGINE_PASSWORD=p@ss {publish}")).found();
    let server = organisation.serve_with(&trusted.replace("://", "://ci:p%40ss@"), "");
    organisation.ask(&server, "cx-def --remote charge").found();

    let trusted = format!("https://localhost:{by_certificate} --engine-ca {authority}");
    organisation.publish_to(&trusted, "api").says(2, "cannot be reached");
    organisation.publish_to(&format!("{trusted} --engine-cert {own}"), "api").found();
}
