//! Vectors, with a table made here. `make test-model` runs the ignored test, which downloads the real one.

use cx_embed::DEFAULT_MODEL;

use crate::repo::{Repo, Run};

const FILES: [(&str, &str); 2] = [("a.py", "def wash(automobile): pass\n"), ("b.py", "def peel(banana): pass\n")];

fn install_table(repo: &Repo, car_is_fruit: bool) {
    let folder = repo.home().join(".cache/cx/models");
    std::fs::create_dir_all(&folder).unwrap();
    let (vehicle, fruit) = ([1.0, 0.0], [-1.0, 0.0]);
    let rows = [[0.0, 1.0], vehicle, fruit, if car_is_fruit { fruit } else { vehicle }];
    cx_embed::distil(
        &["other", "automobile", "banana", "car"],
        rows.as_flattened(),
        &folder.join(DEFAULT_MODEL.table_name()),
    )
    .unwrap();
}

#[test]
fn a_model_that_comes_later_gives_the_same_as_one_that_was_there() {
    let (early, late) = (Repo::new(&FILES), Repo::new(&FILES));
    late.sh("cx-sem car").says(1, "no model");
    for repo in [&early, &late] {
        install_table(repo, false);
        repo.sh("cx-index").found();
        assert_eq!(repo.sh("cx-sem car").column("path:name"), ["a.py:wash"]);
    }
    assert_eq!(early.sh("cx-sem 'peel car'").transcript(), late.sh("cx-sem 'peel car'").transcript());
    assert_eq!(late.sh("cx-index --status").column("model"), [DEFAULT_MODEL.name]);
}

#[test]
fn vectors_of_two_tables_never_mix() {
    let repo = Repo::new(&FILES);
    install_table(&repo, false);
    repo.sh("cx-index").found();
    install_table(&repo, true);
    repo.sh("cx-sem car").says(1, "no model");
    assert_eq!(repo.sh("cx-index && cx-sem car").column("path"), ["b.py"]);
}

#[test]
fn only_cx_index_downloads_and_a_failure_leaves_a_working_index() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", server.local_addr().unwrap());
    let repo = Repo::new(&FILES);
    let online = |script: &str| Run::of(repo.shell(script).env("HF_ENDPOINT", &endpoint).env_remove("CX_OFFLINE"));
    online("cx-sem wash && CX_OFFLINE=1 cx-index").found();
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());

    server.set_nonblocking(false).unwrap();
    let hang_up = std::thread::spawn(move || drop(server.accept()));
    online("cx-index").says(0, "no model: cannot get vocab.txt");
    hang_up.join().unwrap();
    assert_eq!(online("cx-sem wash").column("path"), ["a.py"]);
}

#[test]
#[ignore = "downloads the model"]
fn the_real_model_finds_code_by_meaning() {
    let repo = Repo::new(&FILES);
    let mut shell = repo.shell("cx-index && cx-sem vehicle --limit 1 && cx-sem fruit --limit 1");
    let is_for_network =
        |name: &String| ["HF_ENDPOINT", "SSL_CERT", "_PROXY"].iter().any(|part| name.to_uppercase().contains(part));
    let run = Run::of(shell.env_remove("CX_OFFLINE").envs(std::env::vars().filter(|(name, _)| is_for_network(name))));
    assert_eq!(run.says(0, "getting the model").column("name"), ["wash", "peel"]);
    assert!(!repo.sh("cx-index").stderr.contains("model"));
}
