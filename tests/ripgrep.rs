//! cx-grep against the real ripgrep. `make test-ripgrep` runs it, and with `DIR=FOLDER` on that folder's code.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::repo::Repo;

const WORDS: [&str; 16] = [
    "parseHeader",
    "parse_header",
    "HEADER",
    "kelvin",
    "\u{212a}elvin",
    "größe",
    "GRÖSSE",
    "ſtop",
    "Stop",
    "Σίσυφος",
    "用户登录",
    "a.b",
    "x1",
    "(",
    "\t",
    "\r",
];

/// A literal, or one with an alternative, a class, a repeat, an anchor or a gap in it.
fn pattern(random: &mut Rng, words: &[String]) -> String {
    let mut part = |whole: bool| {
        let chars: Vec<_> = random.choice(words).unwrap().chars().collect();
        let cut = |random: &mut Rng| if whole { 0 } else { random.usize(..=chars.len() / 4) };
        String::from_iter(&chars[cut(random)..chars.len() - cut(random)])
    };
    let (word, piece, other) = (regex::escape(&part(true)), part(false), regex::escape(&part(false)));
    let (start, end) = piece.split_at(piece.floor_char_boundary(piece.len() / 2));
    let (start, end, piece) = (regex::escape(start), regex::escape(end), regex::escape(&piece));
    let class = random.choice([r"\w?", "[a-zA-Z_]*", r"\p{L}{0,2}", ".?", "[^ ]?", "[é_]?"]).unwrap();
    match random.usize(..9) {
        0 => word,
        1 => piece,
        2 => format!("{piece}|{other}"),
        3 => format!("{start}{class}{end}"),
        4 => format!(r"^\s*{word}"),
        5 => format!(r"{word}\W*$"),
        6 => format!(r"\b{piece}"),
        7 => format!("({start}|{other}){end}+"),
        _ => format!("{piece}.*(?i:{})", random.choice(["s", "k", "err", "ö"]).unwrap()),
    }
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.code() < Some(2), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn compare(folder: &Path, words: &[String], count: usize, tool: impl Fn(&str) -> Command) {
    let mut random = Rng::with_seed(17);
    let rows =
        |text: String| Vec::from_iter(text.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap()));
    let left_out = rows(output(tool("cx-index").arg("--skipped")));
    let left_out = BTreeSet::from_iter(
        left_out.iter().filter(|row| row["reason"] != "text_only").map(|row| row["path"].as_str().unwrap()),
    );
    let is_comparable = |(path, _): &(String, u64)| {
        !left_out.contains(path.as_str())
            && !path.ends_with(".ipynb")
            && std::fs::read_to_string(folder.join(path)).is_ok()
    };
    let (mut matched, mut lines) = (0, 0);
    for _ in 0..count {
        let (pattern, flag) = (pattern(&mut random, words), random.choice(["-s", "-s", "-i", "-S", "-w"]).unwrap());
        let theirs = output(
            tool("rg").args(["--hidden", "--crlf", "-n0", "-M1", "-g!.git", "-g!.cx", flag, "-e", &pattern, "."]),
        );
        let place = |row: &str| {
            let (path, rest) = row.strip_prefix("./")?.split_once('\0')?;
            Some((path.to_owned(), rest.split(':').next()?.parse().ok()?))
        };
        let theirs = BTreeSet::from_iter(theirs.lines().filter_map(place));
        let ours = rows(output(tool("cx-grep").args(["--limit", "0", flag, "-e", &pattern])));
        let ours = BTreeSet::from_iter(
            ours.iter().map(|row| (row["path"].as_str().unwrap().to_owned(), row["line"].as_u64().unwrap())),
        );
        let differing: Vec<_> =
            ours.symmetric_difference(&theirs).filter(|place| is_comparable(place)).take(5).collect();
        assert!(differing.is_empty(), "{flag} {pattern}: {differing:?}");
        (matched, lines) = (matched + usize::from(!ours.is_empty()), lines + ours.len());
    }
    assert!(matched > count / 2, "only {matched} patterns matched");
    eprintln!("{count} patterns agree; {matched} of them match, on {lines} lines");
}

#[test]
#[ignore = "needs ripgrep"]
fn the_lines_are_those_of_ripgrep() {
    let Some(folder) = std::env::var_os("CX_COMPARE_IN").filter(|folder| !folder.is_empty()) else {
        let (repo, mut random) = (Repo::new(&[]), Rng::with_seed(1));
        for nth in 0..40 {
            let mut line = || {
                String::from_iter(
                    (0..random.usize(..5))
                        .flat_map(|_| [random.choice(WORDS).unwrap(), random.choice([" ", ""]).unwrap()]),
                )
            };
            repo.write(
                format!("{}{nth}.py", [".", ""][nth % 2]),
                [line(), line(), line()].join(["\n", "\r\n"][nth / 20]),
            );
        }
        let tool = |name: &str| {
            let mut shell = repo.process("exec \"$@\"");
            shell.args(["sh", name]);
            shell
        };
        return compare(&repo.path(""), &WORDS.map(str::to_owned)[..14], 300, tool);
    };
    let tool = |name: &str| {
        let mut command = Command::new(name);
        command.current_dir(&folder);
        command
    };
    let words = output(tool("rg").args(["-owIN", "-m1", r"\p{L}\w{11,30}", "."]));
    let words = Vec::from_iter(BTreeSet::from_iter(words.lines()).into_iter().map(str::to_owned));
    compare(Path::new(&folder), &words, 1000, tool);
}
