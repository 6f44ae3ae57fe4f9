//! Transformer vectors. `make test-deep` installs ONNX Runtime and runs the ignored tests, which use the real model.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cx_embed::DEFAULT_DEEP_MODEL;

use crate::model::{FILES, network_settings};
use crate::repo::{Repo, Run};

/// The folder with the library.
fn runtime() -> String {
    std::env::var("ORT_DYLIB_PATH").expect("run this test with `make test-deep`")
}

/// The model as cx keeps it, downloaded once for all tests.
static MODEL: LazyLock<(PathBuf, Vec<u8>)> = LazyLock::new(|| {
    let repo = Repo::new(&FILES);
    repo.write("../stand-in/tokenizer.json", include_bytes!("../fixtures/model2vec/tokenizer.json"));
    repo.write("../stand-in/model.safetensors", include_bytes!("../fixtures/model2vec/int8.safetensors"));
    // With a table at hand, only the transformer is downloaded.
    let mut shell = repo.shell("cx-index --model ../stand-in && cx-index --deep");
    Run::of(shell.env_remove("CX_OFFLINE").envs(network_settings()).env("ORT_DYLIB_PATH", runtime()))
        .says(0, &format!("getting the model {}", DEFAULT_DEEP_MODEL.name));
    let path = Path::new(".cache/cx/models/Xenova--all-MiniLM-L6-v2.v1.deep");
    (path.to_owned(), std::fs::read(repo.home().join(path)).unwrap())
});

/// It has the transformer and no static table, so whatever is found by meaning is found by deep vectors.
fn repo_with_model(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new(files);
    repo.write(repo.home().join(&MODEL.0), &MODEL.1);
    repo
}

fn sh(repo: &Repo, script: &str) -> Run {
    Run::of(repo.shell(script).env("ORT_DYLIB_PATH", runtime()))
}

fn done_and_total(repo: &Repo) -> (u64, u64) {
    let status = repo.sh("cx-index --status").records().remove(0);
    (status["deep_done"].as_u64().unwrap(), status["deep_total"].as_u64().unwrap())
}

/// A function that fills one chunk.
fn function(name: &str) -> String {
    format!("def {name}():\n{}\n", format!("    {name}_step()\n").repeat(80))
}

#[test]
fn an_unusable_runtime_is_explained_and_leaves_a_working_index() {
    let repo = Repo::new(&FILES);
    repo.write("lib/libonnxruntime.so", "");
    repo.write("../libonnxruntime.so", "text");
    std::os::unix::fs::symlink(repo.path("lib/libonnxruntime.so"), repo.outside("link.so")).unwrap();
    for (path, fault) in [
        ("../missing.so", "does not exist"),
        ("../libonnxruntime.so", "cannot be loaded"),
        ("lib/libonnxruntime.so", "is inside the indexed tree"),
        ("../link.so", "is inside the indexed tree"),
    ] {
        repo.sh(&format!("ORT_DYLIB_PATH={path} cx-index --deep")).says(2, fault).says(2, "pip install");
    }
    assert_eq!(repo.sh("cx-index --status").column("state:deep_model:deep_total"), ["fresh::0"]);
}

#[test]
fn a_repository_cannot_turn_deep_vectors_on() {
    let repo = Repo::new(&FILES);
    repo.write(".cx/models.json", r#"{"version": 1, "model": "some/table", "deep": "some/graph"}"#);
    let run = repo.sh("cx-index && cx-sem wash >/dev/null && cx-index --status");
    assert_eq!(run.column("model:deep_model"), [":"]);
    assert!(!run.stderr.contains("some/"), "{}", run.stderr);
}

#[test]
#[ignore = "needs ONNX Runtime, and downloads the model"]
fn queries_find_code_by_meaning_until_it_is_turned_off() {
    let repo = repo_with_model(&FILES);
    sh(&repo, "cx-index --deep").says(0, "4 texts: 4 embedded");
    assert_eq!(sh(&repo, "cx-sem vehicle --limit 1 && cx-sem fruit --limit 1").column("path"), ["a.py", "b.py"]);

    let without = repo.sh("ORT_DYLIB_PATH=/missing cx-sem wash").says(0, "pip install");
    assert_eq!(without.column("path"), ["a.py"]);
    assert_eq!(without.stderr.lines().filter(|line| line.contains("ONNX")).count(), 1);
    repo.sh("echo 'x = 1' > c.py; ORT_DYLIB_PATH=/missing cx-index").says(0, "--no-deep");

    assert_eq!(sh(&repo, "cx-index --no-deep && cx-index && cx-index --status").column("deep_model"), [""]);
    assert!(!repo.path(".cx/v1/deep").exists());
    assert_eq!(sh(&repo, "cx-sem vehicle").code, 1);
}

#[test]
#[ignore = "needs ONNX Runtime, and downloads the model"]
fn only_what_changed_is_embedded_again() {
    let code = ["wash_automobile", "read_letter"].map(function).concat();
    let repo = repo_with_model(&[("a.py", &code), FILES[1]]);
    sh(&repo, "cx-index --deep").says(0, "5 texts: 5 embedded");

    // The query embeds nothing, and still has the vectors of the chunks that only moved.
    repo.write("a.py", function("open_window") + &code);
    assert_eq!(sh(&repo, "cx-sem 'clean a vehicle' --limit 1").column("path"), ["a.py"]);
    assert_eq!(done_and_total(&repo), (2, 6));
    sh(&repo, "cx-index").says(0, "6 texts: 2 embedded");
    sh(&repo, "rm .cx/v1/manifest .cx/v1/*.part; cx-index").says(0, "2 indexed").says(0, "6 texts: 0 embedded");

    sh(&repo, "for part in .cx/v1/deep/*; do echo damage >> $part; done; cx-sem banana").says(0, "no deep vectors yet");
    sh(&repo, "cx-index").says(0, "6 texts: 6 embedded");
    // Once most vectors are unused they go, and the rest stay.
    sh(&repo, "mv a.py .. && cx-index && cx-index").says(0, "2 texts: 0 embedded");
    sh(&repo, "mv ../a.py . && cx-index").says(0, "6 texts: 4 embedded");
}

#[test]
#[ignore = "needs ONNX Runtime, and downloads the model"]
fn a_run_holds_up_no_query_and_resumes_with_source_done_first() {
    let vendored: String = (0..100).map(|nth| function(&format!("helper{nth}"))).collect();
    let repo = repo_with_model(&[("a/vendor/big.py", &vendored), ("z.py", FILES[0].1)]);
    let interrupted = "RAYON_NUM_THREADS=1 cx-index --deep >/dev/null 2>&1 & run=$!
        until ls .cx/v1/deep/*.part >/dev/null 2>&1; do kill -0 $run || exit 2; sleep 0.01; done
        kill -STOP $run
        echo 'def fresh(): pass' > new.py; cx-def fresh; rm new.py; cx-index
        kill -KILL $run; wait";
    assert_eq!(sh(&repo, interrupted).says(0, "another cx-index is adding").column("path"), ["new.py"]);
    let (done, total) = done_and_total(&repo);
    assert!(0 < done && done < total, "{done} of {total}");
    assert_eq!(repo.sh("mv a .. && cx-def wash >/dev/null && cx-index --status").column("deep_total"), ["2"]);
    assert!(done_and_total(&repo).0 > 0);

    sh(&repo, "mv ../a . && cx-index").says(0, &format!("{total} texts: {} embedded", total - done));
    assert_eq!(done_and_total(&repo), (total, total));
}

#[test]
#[ignore = "needs ONNX Runtime, and downloads the model"]
fn another_model_starts_afresh_and_a_bad_one_changes_nothing() {
    let repo = repo_with_model(&FILES);
    let installed = cx_store::Container::open(&repo.home().join(&MODEL.0)).unwrap();
    repo.write("../own/tokenizer.json", installed.section("tokenizer").unwrap());
    sh(&repo, "cx-index --deep; cx-index --deep --model ../own").says(2, "it has no onnx/model.onnx");
    sh(&repo, "echo no > ../own/model.onnx; cx-index --deep --model ../own").says(2, "does not load");
    let kept = format!("{}:4", DEFAULT_DEEP_MODEL.name);
    assert_eq!(repo.sh("cx-index --status").column("deep_model:deep_done"), [kept]);

    repo.write("../own/model.onnx", installed.section("graph").unwrap());
    repo.write("../own/1_Pooling/config.json", r#"{"pooling_mode_cls_token": true}"#);
    sh(&repo, "cx-index --deep --model ../own").says(0, "4 texts: 4 embedded");
    let status = sh(&repo, "cx-index --deep && cx-index --status").says(0, "4 texts: 0 embedded");
    assert_eq!(status.column("deep_model"), [repo.outside("own").to_str().unwrap()]);
}

#[test]
#[ignore = "needs ONNX Runtime, and downloads the model"]
fn the_runtime_is_found_where_pip_puts_it_and_past_a_broken_one() {
    let repo = repo_with_model(&FILES);
    let broken =
        format!("../home/.cache/cx/runtime/onnxruntime/capi/libonnxruntime.{}", std::env::consts::DLL_EXTENSION);
    repo.write(broken, "text");
    let package = repo.home().join(".local/lib/python3.12/site-packages/onnxruntime");
    std::fs::create_dir_all(&package).unwrap();
    std::os::unix::fs::symlink(runtime(), package.join("capi")).unwrap();
    repo.sh("cx-index --deep").says(0, "4 embedded");
}
