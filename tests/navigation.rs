//! Resolution in each language, against the marks in `fixtures/navigation`.

use std::collections::BTreeSet;

use regex::Regex;

use crate::repo::{Repo, fixtures, test_each};

struct Mark {
    /// `path:line:col`
    place: String,
    is_definition: bool,
    labels: Vec<String>,
}

fn load(name: &str) -> (Repo, Vec<Mark>) {
    let fixture = std::fs::read_to_string(fixtures().join(format!("navigation/{name}.txt"))).unwrap();
    let (repo, mut marks) = (Repo::new(&[]), Vec::new());
    let mark = Regex::new("([«‹])(.*?)[»›]").unwrap();
    for file in fixture.split("//- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        for (number, line) in (1..).zip(text.lines()) {
            for found in mark.captures_iter(line) {
                let col = mark.replace_all(&line[..found.get(0).unwrap().start()], "").len() + 1;
                let labels = found[2].split_whitespace().map(str::to_owned).collect();
                marks.push(Mark { place: format!("{path}:{number}:{col}"), is_definition: &found[1] == "«", labels });
            }
        }
        repo.write(path, &*mark.replace_all(text, ""));
    }
    (repo, marks)
}

/// The confidence with which the `nth` label of a use refers to `definition`, if it does.
fn confidence(nth: usize, label: &str, definition: &str) -> Option<&'static str> {
    let is_likely = label.ends_with('?') || nth > 0 && !label.ends_with('!');
    (label.trim_end_matches(['?', '!']) == definition).then_some(if is_likely { "likely" } else { "exact" })
}

fn check(name: &str) {
    let (repo, marks) = load(name);
    let (definitions, uses): (Vec<_>, Vec<_>) = marks.iter().partition(|mark| mark.is_definition);
    assert!(!definitions.is_empty() && !uses.is_empty());
    let mut faults = Vec::new();
    for used in &uses {
        let answer = |definition: &&Mark| {
            Some(format!("{}:{}", definition.place, confidence(0, used.labels.first()?, &definition.labels[0])?))
        };
        let wanted = definitions.iter().find_map(answer);
        let got = repo.sh(&format!("cx-def {}", used.place)).column("path:line:col:confidence").into_iter().next();
        if got != wanted {
            faults.push(format!("cx-def {} {:?}: {got:?}, not {wanted:?}", used.place, used.labels));
        }
    }
    for definition in &definitions {
        let answer = |used: &&Mark| {
            let confidence = used
                .labels
                .iter()
                .enumerate()
                .find_map(|(nth, label)| confidence(nth, label, &definition.labels[0]))?;
            Some(format!("{}:{confidence}", used.place))
        };
        let wanted = BTreeSet::from_iter(uses.iter().filter_map(answer));
        let run = repo.sh(&format!("cx-refs {} --role '!definition,!declaration'", definition.place));
        let got = BTreeSet::from_iter(run.column("path:line:col:confidence"));
        if got != wanted {
            faults.push(format!(
                "cx-refs {:?}: lacks {:?}, adds {:?}",
                definition.labels,
                &wanted - &got,
                &got - &wanted
            ));
        }
        let symbol = repo.sh(&format!("cx-def {}", definition.place)).column("symbol").remove(0);
        if !repo.sh(&format!("cx-def '{symbol}'")).column("path:line:col").contains(&definition.place) {
            faults.push(format!("the symbol {symbol} does not lead back to {}", definition.place));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

test_each! { check: c cpp csharp go java javascript kotlin php python ruby rust scala shell swift typescript vue }
test_each! { check: dart elixir lua objc terraform }
test_each! { check: arguments assignments conditions everyday frameworks misfits paths templates }

#[test]
fn the_definition_for_a_plain_build_comes_first() {
    let header = "#ifdef _WIN32\n#define SEP 1\n#elif defined(HAVE_X) && defined(WIDE)\n#define SEP 2\n#else\n#define SEP 3\n#endif\n";
    let repo = Repo::new(&[("sep.h", header), ("a.c", "#include \"sep.h\"\nint a = SEP;\n")]);
    assert_eq!(repo.sh("cx-def a.c:2:SEP").column("line:confidence"), ["6:likely", "2:likely", "4:likely"]);
}

#[test]
fn a_word_that_is_no_use_does_not_mean_the_function_around_it() {
    let repo = Repo::new(&[("a.tsx", "interface Tags { h1: 1 }\nfunction Page() {\n  return <h1 />;\n}\n")]);
    assert_eq!(repo.sh("cx-def a.tsx:3:h1").column("name:confidence"), ["h1:name"]);
}

#[test]
fn a_stray_nul_does_not_hide_the_uses_in_source_code() {
    let repo = Repo::new(&[("a.py", "def total(): ...\n"), ("b.py", "from a import total\n# a\0b\ntotal()\n")]);
    assert_eq!(repo.sh("cx-refs total --role call").column("path:line"), ["b.py:3"]);
}
