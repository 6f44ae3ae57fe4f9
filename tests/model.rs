//! Vectors, with a table made here. `make test-model` runs the ignored test, which downloads the real one.

use std::net::TcpListener;

use cx_embed::{DEFAULT_MODEL, Graph, Table, packed, similarity};
use cx_store::{Index, with_current_index};
use cx_workspace::Workspace;

use crate::repo::{Repo, Run, fixtures};

pub const FILES: [(&str, &str); 2] = [("a.py", "def wash(automobile): pass\n"), ("b.py", "def peel(banana): pass\n")];

pub fn install_table(repo: &Repo, car_is_fruit: bool) {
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

pub fn network_settings() -> impl Iterator<Item = (String, String)> {
    let is_for_network =
        |name: &String| ["HF_ENDPOINT", "SSL_CERT", "_PROXY"].iter().any(|part| name.to_uppercase().contains(part));
    std::env::vars().filter(move |(name, _)| is_for_network(name))
}

/// Puts a model that the Python package model2vec 0.13 saved, with weights and a mapping, in `../model`.
fn copy_model2vec(repo: &Repo, precision: &str) {
    for (from, to) in [("tokenizer.json", "tokenizer.json"), (&format!("{precision}.safetensors"), "model.safetensors")]
    {
        repo.write(format!("../model/{to}"), std::fs::read(fixtures().join("model2vec").join(from)).unwrap());
    }
}

#[test]
fn a_model2vec_table_gives_the_cosine_that_its_own_package_does() {
    for precision in ["float32", "float16", "int8"] {
        let repo = Repo::new(&FILES);
        copy_model2vec(&repo, precision);
        assert_eq!(repo.sh("cx-index --model ../model && cx-sem car").column("path"), ["a.py"]);
        let installed = repo.home().join(".cache/cx/models").read_dir().unwrap().next().unwrap().unwrap();
        let table = Table::open(&installed.path()).unwrap();
        let vector = |text: &str| table.vector(text.split(' ').flat_map(|word| table.pieces(word)).map(|it| (it, 1.0)));
        let cosine = similarity(&vector("wash cars"), &vector("peel automobile banana"));
        assert!((cosine - 0.557).abs() < 0.01, "{precision}: {cosine}");
    }
}

#[test]
fn the_choice_of_model_outlives_the_index_but_not_a_copy() {
    let repo = Repo::new(&FILES);
    install_table(&repo, true);
    copy_model2vec(&repo, "float32");
    assert_eq!(repo.sh("cx-index && cx-sem car").column("path"), ["b.py"]);
    assert_eq!(repo.sh("cx-index --model ../model && cx-sem car").column("path"), ["a.py"]);
    assert_eq!(repo.sh("rm -r .cx/v1 && cx-sem car").column("path"), ["a.py"]);
    assert_eq!(repo.sh("cx-index --status").column("model"), [repo.outside("model").to_str().unwrap()]);

    let copy = repo.sh("cp -R . ../copy && cd ../copy && cx-index && cx-index --status");
    assert_eq!(copy.column("model"), [DEFAULT_MODEL.name]);
    assert_eq!(repo.sh(&format!("cx-index --model {} && cx-sem car", DEFAULT_MODEL.name)).column("path"), ["b.py"]);
    repo.sh("echo '{' > .cx/models.json && cx-index").says(0, "models.json is damaged; delete it");
}

#[test]
fn a_model_that_cannot_be_used_changes_nothing() {
    let repo = Repo::new(&FILES);
    install_table(&repo, false);
    repo.sh("cx-index --model nowhere").says(2, "neither a folder nor a name on the hub");
    repo.sh("cx-index --model .").says(2, "it has no tokenizer.json or vocab.txt");
    for (spoil, message) in [
        ("rm model.safetensors", "an ONNX model needs --deep"),
        ("echo no > model.safetensors", "its model.safetensors is damaged"),
        ("echo no > tokenizer.json", "its tokenizer.json is damaged"),
        ("rm tokenizer.json; seq 20 > vocab.txt", "do not fit its vocabulary"),
    ] {
        copy_model2vec(&repo, "int8");
        repo.sh(&format!("(cd ../model; {spoil}); cx-index --model ../model")).says(2, message);
    }
    // A folder of the repository does not stand in for a name on the hub.
    copy_model2vec(&repo, "int8");
    repo.sh("mkdir some && cp -R ../model some && cx-index --model some/model").says(2, "CX_OFFLINE forbids");
    assert_eq!(repo.sh("cx-index --status").column("state:model"), [format!("fresh:{}", DEFAULT_MODEL.name)]);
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
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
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
    let run = Run::of(shell.env_remove("CX_OFFLINE").envs(network_settings()));
    assert_eq!(run.says(0, "getting the model").column("name"), ["wash", "peel"]);
    assert!(!repo.sh("cx-index").stderr.contains("model"));
}

#[test]
fn the_graph_is_built_and_dropped() {
    let repo = Repo::new(&FILES);
    repo.sh("cx-index --ann").says(2, "--ann needs vectors");
    install_table(&repo, false);
    repo.sh("cx-index --ann").says(0, "graph of 2 vectors");
    repo.write("c.py", "def drive(automobile): pass\n");
    let paths = repo.sh("CX_ANN=1 cx-sem car").column("path");
    assert!(paths.len() == 2 && paths == repo.sh("cx-sem car").column("path"), "{paths:?}");
    repo.sh("cx-index --no-ann && cx-index --no-ann").found();
    assert!(!repo.path(".cx/v1/graph").exists());
}

/// A repository of `count` small files, each with a few of the words of a table that is drawn at random.
fn scattered_files(count: usize) -> Repo {
    let mut random = fastrand::Rng::with_seed(3);
    let words: Vec<String> = (0..200).map(|_| (0..8).map(|_| random.lowercase()).collect()).collect();
    let rows: Vec<f32> = (0..words.len() * 16).map(|_| random.f32() - 0.5).collect();
    let repo = Repo::new(&[]);
    let folder = repo.home().join(".cache/cx/models");
    std::fs::create_dir_all(&folder).unwrap();
    let words = Vec::from_iter(words.iter().map(String::as_str));
    cx_embed::distil(&words, &rows, &folder.join(DEFAULT_MODEL.table_name())).unwrap();
    for nth in 0..count {
        let [name, text @ ..] = [(); 4].map(|()| random.choice(&words).copied().unwrap());
        repo.write(format!("{nth}/{name}.txt"), text.join(" "));
    }
    repo
}

/// The share of the ten closest vectors that the graph finds, with the vectors of some files as the queries.
fn recall(index: &Index, graph: &Graph, dimensions: usize) -> f32 {
    let (mut found, mut wanted) = (0, 0);
    for file in index.files().step_by(25) {
        let query = &Vec::from_iter(packed::unpack(index.vectors(file).unwrap(), dimensions));
        let cosine = |file| packed::similarity(query, index.vectors(file).unwrap());
        let mut exact = Vec::from_iter(index.files().map(|file| (cosine(file), file)));
        exact.sort_by(|a, b| b.0.total_cmp(&a.0));
        let closest = graph.closest(query).unwrap();
        assert_eq!(closest.len(), graph.beam);
        found +=
            exact[..10].iter().filter(|(_, file)| closest.contains_key(&graph.nodes(index, *file).unwrap()[0])).count();
        wanted += 10;
    }
    found as f32 / wanted as f32
}

#[test]
fn the_graph_finds_the_closest_vectors_and_serves_only_where_it_pays() {
    let repo = scattered_files(1000);
    let report = repo.sh("cx-index --ann").says(0, "graph of 1000 vectors").stderr;
    let folder = repo.path(".cx/v1");
    let mut graph = Graph::open(&folder).unwrap();
    // A search keeps only a twenty-fifth of the nodes, so it must follow good links to find the right ones.
    graph.beam = 40;
    let dimensions =
        Table::open(&repo.home().join(".cache/cx/models").join(DEFAULT_MODEL.table_name())).unwrap().dimensions();
    with_current_index(&Workspace::find_from(&repo.outside("repo")).unwrap(), |index| {
        let recall = recall(index, &graph, dimensions);
        assert!(recall >= 0.95, "{recall}");
        assert_eq!(Graph::for_query(index).is_none(), report.contains("does not pay"), "{report}");
        for pays in [true, false] {
            graph.save(&folder, pays)?;
            assert_eq!(Graph::for_query(index).is_some(), pays);
        }
        Ok(())
    })
    .unwrap();
}
