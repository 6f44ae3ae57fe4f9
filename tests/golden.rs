//! The golden set: the top results of the queries in `fixtures/golden`, so that any change of ranking shows as a diff.

use std::fmt::Write;

use cx_embed::DEFAULT_MODEL;
use serde_json::Value;

use crate::repo::{Repo, fixtures};

const SHOWN_RESULTS: usize = 8;
/// Recall is the share of the expected files among this many of the first files.
const RECALL_DEPTH: usize = 3;
/// Empty commits stand between those of the fixture, so that its oldest commits are old enough to count less.
const COMMITS_BETWEEN: usize = 20;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixtures().join("golden").join(name)).unwrap()
}

/// The lines of a fixture that have the form `TEXT => FILES`.
fn labelled_lines(name: &str) -> Vec<(String, Vec<String>)> {
    let split = |line: &str| {
        let (text, files) = line.split_once(" => ").unwrap();
        (text.to_owned(), files.split(' ').map(str::to_owned).collect())
    };
    fixture(name).lines().map(split).collect()
}

fn project() -> Repo {
    let repo = Repo::plain(&[]);
    for file in fixture("project.txt").split("//- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        repo.write(path, text);
    }
    import_history(&repo);
    install_toy_model(&repo);
    repo.sh("cx-index").found();
    repo
}

/// Only the messages and the paths of a commit count, so each writes its own message into its files.
fn import_history(repo: &Repo) {
    let data = |text: &str| format!("data {}\n{text}\n", text.len());
    let commit = |message: &str| format!("commit refs/heads/main\ncommitter test <> 0 +0000\n{}", data(message));
    let mut stream = String::new();
    for (message, files) in labelled_lines("history.txt") {
        stream += &commit(&message);
        for file in files {
            assert!(repo.path(&file).is_file(), "{file} is not in the project");
            write!(stream, "M 644 inline {file}\n{}", data(&message)).unwrap();
        }
        stream += &commit("-").repeat(COMMITS_BETWEEN);
    }
    repo.pipe(stream, "git init -q -b main && git fast-import --quiet").found();
}

/// Each line of synonyms gets an axis of its own. A further, unused word on each axis brings the mean to zero, and the
/// axes differ in length, so that distilling leaves the vectors as they are on every processor.
fn install_toy_model(repo: &Repo) {
    let synonyms = fixture("synonyms.txt");
    let dimensions = synonyms.lines().count();
    let mut words = Vec::new();
    let mut rows = Vec::new();
    for (axis, line) in synonyms.lines().enumerate() {
        let length = 1.0 + axis as f32 / 16.0;
        let opposite = (format!("0opposite{axis}"), -length * line.split(' ').count() as f32);
        for (word, value) in line.split(' ').map(|word| (word.to_owned(), length)).chain([opposite]) {
            words.push(word);
            rows.extend((0..dimensions).map(|other| if other == axis { value } else { 0.0 }));
        }
    }
    let folder = repo.home().join(".cache/cx/models");
    std::fs::create_dir_all(&folder).unwrap();
    let vocabulary = Vec::from_iter(words.iter().map(String::as_str));
    cx_embed::distil(&vocabulary, &rows, &folder.join(DEFAULT_MODEL.table_name())).unwrap();
}

fn queries_of(tool: &str) -> Vec<(String, Vec<String>)> {
    labelled_lines("queries.txt").into_iter().filter(|(command, _)| command.starts_with(tool)).collect()
}

/// The query's part of the snapshot, and its recall.
fn run(repo: &Repo, command: &str, expected: &[String]) -> (String, f32) {
    let flags = match command.split(' ').next() {
        Some("cx-sem") => "--explain",
        // With the default budget the whole project would fit.
        Some("cx-gather") => "--tokens 12000",
        _ => "",
    };
    let records = repo.sh(&format!("{command} {flags}")).found().records();
    let mut files = Vec::new();
    for path in records.iter().map(|record| text(&record["path"])) {
        if !files.contains(&path) {
            files.push(path);
        }
    }
    let mut report = format!("$ {command}\n");
    for record in records.iter().take(SHOWN_RESULTS) {
        report += &row(record, expected.contains(&text(&record["path"])));
    }
    let position = |file: &String| files.iter().position(|found| found == file);
    let ranks = expected.iter().map(|file| match position(file) {
        Some(position) => format!("{file} is file {}", position + 1),
        None => format!("{file} is missing"),
    });
    writeln!(report, "  {} results; {}\n", records.len(), Vec::from_iter(ranks).join(", ")).unwrap();
    let recalled = expected.iter().filter_map(position).filter(|&position| position < RECALL_DEPTH).count();
    (report, recalled as f32 / expected.len() as f32)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn row(record: &Value, is_expected: bool) -> String {
    let mark = if is_expected { '*' } else { ' ' };
    let mut row =
        format!("{mark} {:.3} {}:{}", record["score"].as_f64().unwrap(), text(&record["path"]), record["line"]);
    for key in ["name", "purpose", "relation", "passages", "copies"] {
        if !text(&record[key]).is_empty() {
            write!(row, " {key}={}", text(&record[key])).unwrap();
        }
    }
    // The terms of the expected files say why they moved. Those of every file would bury that.
    if is_expected && record["explain"].is_string() {
        write!(row, "\n        {}", text(&record["explain"])).unwrap();
    }
    row + "\n"
}

fn report(tool: &str) -> String {
    let repo = project();
    let (reports, recalls): (Vec<_>, Vec<_>) =
        queries_of(tool).iter().map(|(command, expected)| run(&repo, command, expected)).unzip();
    let mean = recalls.iter().sum::<f32>() / recalls.len() as f32;
    format!("recall@{RECALL_DEPTH} {mean:.3} over {} queries\n\n{}", recalls.len(), reports.concat())
}

#[test]
fn sem() {
    insta::assert_snapshot!(report("cx-sem"));
}

#[test]
fn gather() {
    insta::assert_snapshot!(report("cx-gather"));
}

#[test]
fn related() {
    insta::assert_snapshot!(report("cx-related"));
}

#[test]
fn grep() {
    insta::assert_snapshot!(report("cx-grep"));
}
