//! The golden set: the top results of the queries in `fixtures/golden`, so that any change of ranking shows as a diff.

use std::fmt::Write;

use cx_embed::DEFAULT_MODEL;
use regex::Regex;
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
    let flags = match command.trim_start_matches("../").split(' ').next() {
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

/// The offset of the first significant digit of each number in a data file, with a label for the number.
fn numbers_in(model: &str) -> Vec<(usize, String)> {
    let table_or_number = Regex::new(r"(?m)#.*|^\[(\w+)\]|(\w+) = -?(?:0\.0*)?(\d)").unwrap();
    let mut table = "";
    let mut numbers = Vec::new();
    for found in table_or_number.captures_iter(model) {
        table = found.get(1).map_or(table, |name| name.as_str());
        if let Some(digit) = found.get(3) {
            let line = model[..digit.start()].lines().last().unwrap();
            let entry = line.split(' ').next().unwrap();
            let field = if entry == &found[2] { "" } else { &found[2] };
            numbers.push((digit.start(), format!("[{table}] {entry} {field}").trim_end().to_owned()));
        }
    }
    numbers
}

/// The numbers of a data file that can change without any change in the results of `tools`.
///
/// A data file is in the binary as text, so a digit is changed in a copy of the binary, and nothing is compiled again.
fn unnoticed_numbers(repo: &Repo, name: &str, tools: &[&str]) -> Vec<String> {
    let model = std::fs::read_to_string(fixtures().join(format!("../lib/rank/rank/data/{name}.toml"))).unwrap();
    let mut starts = Vec::new();
    let mut queries = Vec::new();
    for tool in tools {
        repo.sh(&format!("cp \"$(command -v {tool})\" ../{tool}")).found();
        let binary = std::fs::read(repo.outside(tool)).unwrap();
        starts.push(regex::bytes::Regex::new(&regex::escape(&model)).unwrap().find(&binary).unwrap().start());
        for (command, expected) in queries_of(tool) {
            let command = format!("../{command}");
            queries.push((run(repo, &command, &expected).0, command, expected));
        }
    }
    let write_digit = |offset: usize, digit: u8| {
        for (tool, start) in tools.iter().zip(&starts) {
            repo.pipe([digit], &format!("dd of=../{tool} bs=1 seek={} conv=notrunc", start + offset)).found();
        }
    };
    let mut unnoticed = Vec::new();
    for (offset, label) in numbers_in(&model) {
        let digit = model.as_bytes()[offset];
        write_digit(offset, if digit < b'5' { digit + 3 } else { digit - 3 });
        match queries.iter().position(|(report, command, expected)| run(repo, command, expected).0 != *report) {
            // Neighbouring numbers tend to show in the same query, so that one is tried first next time.
            Some(nth) => queries[..=nth].rotate_right(1),
            None => unnoticed.push(format!("  {label}")),
        }
        write_digit(offset, digit);
    }
    unnoticed
        .insert(0, format!("{name}.toml: {} of {} numbers go unnoticed", unnoticed.len(), numbers_in(&model).len()));
    unnoticed
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "macOS does not run a binary whose signature no longer fits")]
fn nearly_every_weight_shows_in_the_golden_set() {
    let repo = project();
    let unnoticed = [
        unnoticed_numbers(&repo, "search", &["cx-sem", "cx-gather"]),
        unnoticed_numbers(&repo, "gather", &["cx-gather"]),
        unnoticed_numbers(&repo, "related", &["cx-related"]),
        unnoticed_numbers(&repo, "grep", &["cx-grep"]),
    ];
    insta::assert_snapshot!(unnoticed.concat().join("\n"));
}
