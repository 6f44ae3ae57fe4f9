//! Resolution in each language, against the marks in `fixtures/navigation`.

use std::collections::BTreeSet;

use regex::Regex;

use crate::repo::{Repo, fixtures};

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

macro_rules! fixtures {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

fixtures! { c cpp csharp go java javascript kotlin php python ruby rust scala shell swift typescript vue }
fixtures! { dart elixir lua objc terraform }
fixtures! { assignments conditions frameworks misfits paths templates }
