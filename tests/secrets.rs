//! Secrets are masked wherever they stand, cannot be searched for, and nothing else is touched.

use std::fs;
use std::path::Path;
use std::process::Command;

use cx_secrets::{Masked, is_key_file};
use fastrand::Rng;

use crate::repo::{Repo, fixtures};

const PASSWORD: &str = "hunter2hunter2";
const LETTERS_AND_DIGITS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const HEX: &str = "0123456789abcdef";
const WORDS: [&str; 8] = ["marble", "otter", "thunder", "velvet", "quartz", "walnut", "falcon", "meadow"];

fn with_secrets() -> (Repo, String) {
    let token = format!("ghp_{}", "Ab3".repeat(12));
    let repo = Repo::plain(&[
        ("config.yaml", &format!("database:\n  user: shop\n  password: {PASSWORD}\n  port: 1\n")),
        ("db.py", &format!("def connect(token='{token}'):\n    return database\n")),
    ]);
    repo.commit();
    repo.write(".env", format!("API_TOKEN={PASSWORD}\n"));
    (repo, token)
}

#[test]
fn every_tool_masks_secrets_and_says_so() {
    let (repo, token) = with_secrets();
    for script in [
        "cx-grep password",
        "cx-grep -A2 database",
        "cx-grep TOKEN .env",
        "cx-sem 'database password'",
        "cx-def connect",
        "cx-refs connect",
        "cx-iface .",
        "cx-gather 'connect to the database'",
        "cx-pack .",
        "cx-pack .env --json",
    ] {
        let masked = repo.sh(script).says(0, "--no-mask shows them").stdout;
        assert!(masked.contains("***") && !masked.contains(PASSWORD) && !masked.contains(&token), "{script}: {masked}");
        let plain = repo.sh(&format!("{script} --no-mask"));
        assert!(plain.stdout.contains(PASSWORD) || plain.stdout.contains(&token), "{script}");
        assert!(!plain.stderr.contains("mask"));
    }
}

#[test]
fn a_masked_value_leaves_the_outline_whole() {
    let keys = with_secrets().0.sh("cx-iface config.yaml").column("name");
    assert_eq!(keys, ["database", "user", "password", "port"]);
}

#[test]
fn a_changed_secret_is_a_change_that_shows_neither_value() {
    let (repo, _) = with_secrets();
    repo.write("config.yaml", "database:\n  user: shop\n  password: hunter3hunter3\n  port: 1\n");
    let changed = repo.sh("cx-diff").stdout;
    assert!(changed.contains("config.yaml") && !changed.contains("hunter"), "{changed}");
    assert!(!repo.sh("rm config.yaml; cx-diff").found().stdout.contains("hunter"));
}

/// A project that has `secret` in many places.
fn project_with(secret: &str) -> Repo {
    let token = format!("ghp_{}", secret.repeat(3));
    let repo = Repo::new(&[
        ("app.yml", &format!("db:\n  password: {secret}\n{token}: x\n")),
        (
            "app.py",
            &format!("PASSWORD = '{secret}'\ndef connect():\n    raise Error('no way in with {secret} here')\n"),
        ),
        ("app.js", &format!("export const owners = {{ '{token}': 1 }};\n")),
        ("notes.md", &format!("# Use {token}\n\npostgres://app:{secret}@db/x\n")),
        (".env", &format!("API_KEY={secret}\n")),
    ]);
    crate::model::install_table(&repo, false);
    repo
}

#[test]
fn no_answer_tells_a_right_guess_from_a_wrong_one() {
    let (guess, other) = ("Zq9xK9vTw7mPb4", "Lm2cR5hYd8nGf6");
    let (right, wrong) = (project_with(guess), project_with(other));
    for script in [
        "cx-index --no-mask 2> /dev/null; cx-grep GUESS",
        "cx-grep GUESS .env",
        "cx-grep -c GUESS; cx-grep -l GUESS; cx-grep --summary GUESS",
        "cx-grep -i 'password: z'; cx-grep -c \"= '[M-Z]\"; cx-grep 'password: \\w+'",
        "cx-grep GUESS -t go; cx-grep GUESS --role comment; cx-grep GUESS app.js",
        "cx-grep .; cx-iface .; cx-iface . --tokens 500; cx-related app.py; cx-pack .",
        "cx-sem GUESS; cx-sem Zq9xK9vTw7mPb5; cx-sem '\"no way in with GUESS here\"'; cx-sem --like app.yml",
        "cx-gather 'the error \"no way in with GUESS here\" at `GUESS`'",
        "cx-def GUESS; cx-def Zq9xK9; cx-def ghp_GUESSGUESSGUESS; cx-def ghp_",
        "cx-refs GUESS; cx-refs GUESS --all; cx-refs ghp_GUESSGUESSGUESS --all",
    ] {
        let script = script.replace("GUESS", guess);
        assert_eq!(right.sh(&script).transcript(), wrong.sh(&script).transcript(), "{script}");
    }
    right.sh(&format!("cx-grep {guess}")).says(1, "the secrets in 4 files are searched only with --no-mask");
    let shown = right.sh(&format!("cx-grep --no-mask -w {guess}")).column("text");
    assert!(shown.len() == 4 && shown.iter().all(|line| line.contains(guess)), "{shown:?}");
}

/// The examples of a fixture: each has a line `== PATH`, and then the file's text.
fn examples(name: &str) -> Vec<(String, String)> {
    let all = fs::read_to_string(fixtures().join("secrets").join(name)).unwrap();
    let example = |part: &str| part.split_once('\n').map(|(path, text)| (path.to_owned(), format!("{text}\n")));
    format!("\n{}", all.trim_end()).split("\n== ").skip(1).filter_map(example).collect()
}

fn drawn(random: &mut Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(random.choice(alphabet.bytes()).unwrap())).collect()
}

/// A value of a kind that `fixtures/secrets/README.md` lists.
fn made_up(kind: &str, random: &mut Rng) -> String {
    if let Some(value) = kind.strip_prefix('=') {
        return value.to_owned();
    }
    let (kind, length) = kind.split_once(' ').map_or((kind, None), |(kind, length)| (kind, length.parse().ok()));
    let word = random.choice(WORDS).unwrap();
    let any_length = length.unwrap_or(random.usize(14..40));
    match kind {
        "random" => drawn(random, LETTERS_AND_DIGITS, any_length),
        "upper" => drawn(random, &LETTERS_AND_DIGITS[26..], any_length),
        "hex" => drawn(random, HEX, length.unwrap_or(32)),
        "base64" => drawn(random, &format!("{LETTERS_AND_DIGITS}+/"), length.unwrap_or(43)) + "=",
        "symbols" => drawn(random, &format!("{LETTERS_AND_DIGITS}!@#%^*-_+"), any_length),
        "uuid" => [8, 4, 4, 4, 12].map(|length| drawn(random, HEX, length)).join("-"),
        "human" => {
            format!("{}{}{}{}", word[..1].to_uppercase(), &word[1..], random.u32(10..3000), drawn(random, "!_@", 1))
        }
        "word" => word.to_owned(),
        "phrase" => [(); 4].map(|()| random.choice(WORDS).unwrap()).join(" "),
        "digits" => drawn(random, "123456789", 8),
        _ => panic!("{kind} is no kind of value"),
    }
}

/// Fills in each `«kind»`, and tells what was printed if a value is not wholly masked.
fn leak(path: &str, template: &str, random: &mut Rng) -> Option<String> {
    let (mut text, mut values) = (String::new(), Vec::new());
    for (nth, part) in template.split(['«', '»']).enumerate() {
        let start = text.len();
        if nth % 2 == 0 {
            text += part;
        } else {
            text += &made_up(part, random);
            values.push(start..text.len());
        }
    }
    assert!(!values.is_empty(), "{template}");
    let masked = mask(path, text.clone());
    assert!(masked.len() == text.len() && masked.lines().count() == text.lines().count());
    let is_hidden = values.into_iter().all(|value| masked[value].bytes().all(|byte| byte == b'*'));
    (!is_hidden).then(|| format!("== {path}\n{masked}"))
}

/// Tries each spelling with ten values, half of them in a file with CRLF, and prints how many hide all ten.
#[test]
fn the_spellings_of_secrets_are_masked() {
    let (mut random, mut missed) = (Rng::with_seed(4), String::new());
    for (name, least) in [("spellings.txt", 200), ("later-spellings.txt", 60), ("chosen-spellings.txt", 280)] {
        let (spellings, mut wholly_masked) = (examples(name), 0);
        for (path, template) in &spellings {
            let texts = [template.clone(), template.replace('\n', "\r\n")];
            let leaks: Vec<_> = (0..10).filter_map(|nth| leak(path, &texts[nth % 2], &mut random)).collect();
            wholly_masked += usize::from(leaks.is_empty());
            // Now and then a drawn value happens to read like a name.
            missed.extend(leaks.into_iter().nth(1));
        }
        println!("{name}: {wholly_masked} of {} masked", spellings.len());
        assert!(missed.is_empty(), "{missed}");
        assert!(spellings.len() >= least && 100 * wholly_masked >= 95 * spellings.len(), "{name}");
    }
}

#[test]
fn what_is_no_secret_stays() {
    let mut altered = String::new();
    for (path, text) in examples("harmless.txt") {
        let masked = mask(&path, text.clone());
        for (line, _) in masked.lines().zip(text.lines()).filter(|(masked, line)| masked != line) {
            altered += &format!("{path}: {line}\n");
        }
    }
    assert!(altered.is_empty(), "{altered}");
}

#[test]
fn only_the_value_is_masked() {
    for (path, text, masked) in [
        ("a.yml", "db:\n  password: größe2 # old\n  user: me", "db:\n  password: ******** # old\n  user: me"),
        ("a.yml", "privateKey: |\n  otter\n  def\nx: y", "privateKey: |\n  *****\n  ***\nx: y"),
        ("a.json", r#"{"apiKey":"a1\"bc","token":null}"#, r#"{"apiKey":"******","token":null}"#),
        ("a.cs", "Open(\"Server=db;Password=otter42;Pool=5\");", "Open(\"Server=db;Password=*******;Pool=5\");"),
        ("a.sh", "DB_PASSWORD=otter run pg://me:walnut@db/x\r\n", "DB_PASSWORD=***** run pg://me:******@db/x\r\n"),
        ("a.py", "h = {'Authorization': 'Bearer otter4242'}", "h = {'Authorization': 'Bearer *********'}"),
    ] {
        assert_eq!(mask(path, text.to_owned()), masked);
    }
}

#[test]
fn any_text_keeps_its_offsets_and_lines() {
    let (spellings, mut random) = (examples("spellings.txt"), Rng::with_seed(9));
    for _ in 0..20_000 {
        let mut text = String::new();
        for _ in 0..3 {
            let chars: Vec<_> = random.choice(&spellings).unwrap().1.chars().collect();
            let start = random.usize(..chars.len());
            text.extend(&chars[start..random.usize(start..=chars.len())]);
            text += random.choice(["", "", "é", "\n", "\r\n", "\"", "\\", "日", "x7Kq9Zp2Wm4R"]).unwrap();
        }
        let masked = mask(&random.choice(&spellings).unwrap().0, text.clone());
        let is_kept = |(new, old): (u8, u8)| new == old || new == b'*' && old != b'\n' && old != b'\r';
        assert!(masked.len() == text.len() && masked.bytes().zip(text.bytes()).all(is_kept), "{text}");
    }
}

#[test]
fn a_long_line_of_marks_hides_no_secret_after_it() {
    for (path, mark) in
        [("a.yml", "kind: Secret "), ("a.rb", "pw=%w[ "), ("a.yml", "token=xK9qZ2wVb7LmQ4tR,"), ("a.js", "token(")]
    {
        let masked = mask(path, format!("{}\npassword = '{PASSWORD}'\n", mark.repeat(3000)));
        assert!(masked.ends_with("\npassword = '**************'\n"), "{mark}");
    }
}

/// Prints each masked line of the checkout in `DIR`, for counting the false masks.
#[test]
#[ignore = "needs a checkout in DIR"]
fn list_the_masks_of_a_project() {
    let folder = std::env::var("DIR").unwrap();
    let listed = Command::new("git").args(["-C", &folder, "ls-files", "-z"]).output().unwrap().stdout;
    let (mut lines, mut masked_lines) = (0, 0);
    for path in String::from_utf8_lossy(&listed).split('\0') {
        let text = fs::read_to_string(Path::new(&folder).join(path)).unwrap_or_default();
        if is_key_file(path, &text) {
            continue;
        }
        let masked = Masked::new(path, text.clone()).text;
        for (number, (line, masked)) in (1..).zip(text.lines().zip(masked.lines())) {
            lines += 1;
            if line != masked {
                let at = line.bytes().zip(masked.bytes()).take_while(|(old, new)| old == new).count();
                masked_lines += 1;
                let (before, after) =
                    (line.floor_char_boundary(at.saturating_sub(60)), line.floor_char_boundary(at + 50));
                println!("{path}:{number}: {}«{}", line[before..at].trim_start(), &line[at..after]);
            }
        }
    }
    println!("{masked_lines} of {lines} lines have a mask");
    assert!(lines > 0, "{folder} is no checkout");
}

#[test]
fn a_deleted_heading_does_not_give_its_secret_away() {
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let repo = Repo::plain(&[("notes.md", &format!("# Notes\n\n## Use {token}\n\nText.\n"))]);
    repo.commit();
    repo.write("notes.md", "# Notes\n");
    let changes = repo.sh("cx-diff").found().stdout;
    assert!(changes.contains("deleted") && !changes.contains(&token[4..]), "{changes}");
}

fn mask(path: &str, text: String) -> String {
    Masked::new(path, text).text
}

#[test]
fn masks_stay_with_their_files_when_segments_are_merged() {
    let repo = Repo::new(&[]);
    let settings = |nth: usize, password: &str| format!("user: {}\npassword: {password}\n", "u".repeat(nth + 1));
    for nth in (0..12).rev() {
        repo.write(format!("{nth:02}.yaml"), settings(nth, "hunter22"));
        repo.write("plain.txt", format!("version {nth}\n"));
        repo.sh("cx-index").found();
    }
    let wanted = String::from_iter((0..12).map(|nth| settings(nth, "********")));
    let mut lines = repo.sh("cx-grep : --limit 0").column("path:line:text");
    lines.sort();
    let texts = lines.iter().map(|line| line.splitn(3, ':').last().unwrap());
    assert_eq!(Vec::from_iter(texts), Vec::from_iter(wanted.lines()));
}
