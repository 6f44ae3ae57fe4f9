//! Downloads of models, from a hub that the tests run.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use sha2::{Digest, Sha256};

use crate::model::FILES;
use crate::repo::{Repo, Run};

const VOCABULARY: &[u8] = b"[PAD]\ncar\nautomobile\nbanana\n##s\n";
const INSTALL: &str = "cx-index --model test/tiny && cx-sem cars";

/// Those of a tiny BERT.
fn weights() -> Vec<u8> {
    let rows = [[0f32; 3], [1.0, 0.1, 0.0], [0.9, 0.2, 0.0], [-1.0, 0.0, 0.3], [0.0, 0.0, 0.1], [0.0; 3]];
    let data: Vec<u8> = rows.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let tensor = TensorView::new(Dtype::F32, vec![6, 3], &data).unwrap();
    safetensors::serialize([("bert.embeddings.word_embeddings.weight", tensor)], None).unwrap()
}

/// How the weights are sent.
#[derive(Clone, Copy)]
enum Line {
    Sound,
    Corrupt,
    /// Each connection ends after 50 bytes.
    Flaky,
    /// Nothing comes after the first 50 bytes, though the connection stays open.
    Stuck,
    /// It takes longer in all than it may be silent.
    Slow,
    IgnoresRanges,
}

/// Serves the model under any name as the hub does: by redirects, and the weights from another host.
struct Hub {
    endpoint: String,
    /// The head of each request, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    fn start(line: Line) -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [endpoint, storage] = [0, 1].map(|nth| format!("http://{}", listeners[nth].local_addr().unwrap()));
        let requests = Arc::<Mutex<Vec<String>>>::default();
        for listener in listeners {
            let (requests, storage) = (requests.clone(), storage.clone());
            std::thread::spawn(move || {
                let mut held = Vec::new();
                for mut stream in listener.incoming().flatten() {
                    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n").to_lowercase();
                    requests.lock().unwrap().push(head.clone());
                    answer(&mut stream, &head, &storage, line).ok();
                    held.extend(matches!(line, Line::Stuck).then_some(stream));
                }
            });
        }
        Self { endpoint, requests }
    }

    fn run(&self, repo: &Repo, script: &str) -> Run {
        Run::of(repo.shell(script).env("HF_ENDPOINT", &self.endpoint).env_remove("CX_OFFLINE"))
    }

    fn requests_with(&self, text: &str) -> Vec<String> {
        self.requests.lock().unwrap().iter().filter(|head| head.contains(text)).cloned().collect()
    }
}

fn answer(stream: &mut TcpStream, head: &str, storage: &str, line: Line) -> std::io::Result<()> {
    let mut weights = weights();
    let git_id = sha1::Sha1::digest([format!("blob {}\0", VOCABULARY.len()).as_bytes(), VOCABULARY].concat());
    let linked = format!("X-Linked-Etag: \"{:x}\"\r\nX-Linked-Size: {}\r\n", Sha256::digest(&weights), weights.len());
    weights[20] ^= u8::from(matches!(line, Line::Corrupt));
    let range =
        head.lines().find_map(|header| header.strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok());
    let offset = range.filter(|_| !matches!(line, Line::IgnoresRanges)).unwrap_or(0);
    let path = head.split(' ').nth(1).unwrap();
    let (status, headers, body) = match path.split_once("/resolve/main/").map_or(path, |(_, file)| file) {
        _ if path.starts_with("/private/") && !head.contains("bearer hf_right") => (401, String::new(), &[][..]),
        "vocab.txt" => (307, "Location: /small\r\n".to_owned(), &[][..]),
        "model.safetensors" => (302, format!("{linked}Location: {storage}/large\r\n"), &[][..]),
        "/small" => (200, format!("ETag: \"{git_id:x}\"\r\n"), VOCABULARY),
        "/large" => (if offset > 0 { 206 } else { 200 }, String::new(), &weights[offset..]),
        _ => (404, String::new(), &[][..]),
    };
    write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\n{headers}Content-Length: {}\r\n\r\n", body.len())?;
    match line {
        _ if !head.starts_with("get") => Ok(()),
        Line::Stuck if offset > 0 => Ok(()),
        Line::Flaky | Line::Stuck => stream.write_all(&body[..body.len().min(50)]),
        Line::Slow => body.chunks(5).try_for_each(|piece| {
            std::thread::sleep(Duration::from_millis(100));
            stream.write_all(piece)
        }),
        _ => stream.write_all(body),
    }
}

fn models_folder(repo: &Repo) -> String {
    repo.sh("ls ~/.cache/cx/models").stdout
}

#[test]
fn a_model_is_verified_and_fetched_once() {
    let repo = Repo::new(&FILES);
    Hub::start(Line::Corrupt).run(&repo, INSTALL).says(2, "fails its checksum");
    assert_eq!(models_folder(&repo), "");
    assert_eq!(repo.sh("cx-index --status").column("state:model"), ["fresh:"]);

    let hub = Hub::start(Line::Sound);
    // The default is pinned, whatever the hub states.
    hub.run(&repo, "cx-index").says(0, "no model: cannot get vocab.txt");
    assert_eq!(hub.run(&repo, INSTALL).column("path"), ["a.py"]);
    assert_eq!(repo.sh("cx-index --model test/tiny && cx-index --status").column("model"), ["test/tiny"]);
}

#[test]
fn a_transfer_goes_on_for_as_long_as_it_moves() {
    for line in [Line::Flaky, Line::Slow] {
        let run = Hub::start(line).run(&Repo::new(&FILES), &format!("HF_HUB_DOWNLOAD_TIMEOUT=2 {INSTALL}"));
        assert_eq!(run.column("path"), ["a.py"]);
    }
}

#[test]
fn the_next_run_goes_on_from_where_a_transfer_stuck() {
    for (line, spoil) in [(Line::Sound, ":"), (Line::IgnoresRanges, ":"), (Line::Sound, "printf %050d 0 > $kept")] {
        let repo = Repo::new(&FILES);
        Hub::start(Line::Stuck).run(&repo, &format!("HF_HUB_DOWNLOAD_TIMEOUT=1 {INSTALL}")).says(2, "run this again");
        repo.sh(&format!("kept=$(ls ~/.cache/cx/models/*.incomplete) && {spoil}")).found();
        let hub = Hub::start(line);
        assert_eq!(hub.run(&repo, INSTALL).column("path"), ["a.py"]);
        assert!(hub.requests_with("/large")[0].contains("range: bytes=50-"));
        assert_eq!(models_folder(&repo), "test--tiny.v1.table\n");
    }
}

#[test]
fn the_token_goes_to_the_hub_alone() {
    let hub = Hub::start(Line::Sound);
    let install = "cx-index --model private/tiny";
    let refused = hub.run(&Repo::new(&FILES), &format!("HF_TOKEN=hf_wrong {install}")).says(2, "HF_TOKEN");
    assert!(!refused.stderr.contains("hf_wrong"));
    hub.run(&Repo::new(&FILES), &format!("HF_TOKEN=hf_right {install}")).found();
    let login = "mkdir -p ~/.cache/huggingface && echo hf_right > ~/.cache/huggingface/token";
    hub.run(&Repo::new(&FILES), &format!("{login} && {install}")).found();
    assert_eq!(Vec::from_iter(hub.requests_with("/large").iter().map(|head| head.contains("hf_"))), [false; 2]);
}

#[test]
fn offline_a_model_comes_from_the_cache_of_the_hub_or_not_at_all() {
    let (repo, hub) = (Repo::new(&FILES), Hub::start(Line::Sound));
    hub.run(&repo, &format!("HF_HUB_OFFLINE=true {INSTALL}")).says(2, "HF_HUB_OFFLINE forbids");
    assert!(!hub.run(&repo, "HF_HUB_OFFLINE=1 cx-index").found().stderr.contains("model"));

    repo.write("../hub/models--test--tiny/refs/main", "abc");
    repo.write("../hub/models--test--tiny/snapshots/abc/vocab.txt", VOCABULARY);
    repo.write("../hub/models--test--tiny/snapshots/abc/model.safetensors", weights());
    assert_eq!(hub.run(&repo, &format!("HF_HUB_OFFLINE=1 HF_HUB_CACHE=../hub {INSTALL}")).column("path"), ["a.py"]);
    assert_eq!(hub.requests_with(""), [""; 0]);

    hub.run(&repo, &format!("rm -r ~/.cache/cx/models && HF_HUB_CACHE=../hub {INSTALL}")).found();
    assert_eq!(hub.requests_with("get /"), [""; 0]);
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_passed_by() {
    let (repo, hub) = (Repo::new(&FILES), Hub::start(Line::Sound));
    for (name, proxy) in [
        ("ALL_PROXY", "socks5://me:hidden@127.0.0.1:1"),
        ("http_proxy", "'not a url'"),
        ("HTTPS_PROXY", "ftp://127.0.0.1"),
    ] {
        let fault = format!("cannot use the proxy in {name}");
        assert!(!hub.run(&repo, &format!("{name}={proxy} {INSTALL}")).says(2, &fault).stderr.contains("hidden"));
        repo.sh(&format!("{name}={proxy} CX_REMOTE=http://cx.invalid CX_TOKEN=t cx-def --remote a")).says(2, &fault);
    }
    assert_eq!(hub.requests_with(""), [""; 0]);

    // This one refuses to connect anywhere.
    let proxy = Hub::start(Line::Sound);
    hub.run(&repo, &format!("ALL_PROXY=socks5://127.0.0.1:1 HTTP_PROXY={} {INSTALL}", proxy.endpoint))
        .says(2, "cannot get");
    assert_eq!((proxy.requests_with("127.0.0.1").len(), hub.requests_with("").len()), (1, 0));
    hub.run(&repo, &format!("ALL_PROXY=socks5://127.0.0.1:1 NO_PROXY='a.test, 127.0.0.1' {INSTALL}")).found();
}
