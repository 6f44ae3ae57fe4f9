//! From a regex to the files that could match it. The plan may admit extra files, but never loses a match.

use std::collections::BTreeSet;

use cx_store::Lookup;
use cx_text::words;
use regex_syntax::hir::{Class, Hir, HirKind, Literal, Look};

/// More spellings than this cost more to look up than they rule out.
const MAX_STRINGS: usize = 24;
const MAX_CLASS: usize = 10;
const TRIGRAM: usize = 3;

/// A set of spellings, with ASCII in lower case as in the index.
type Strings = BTreeSet<Vec<u8>>;

/// What a file must hold for `hir` to match in it.
pub fn of(hir: &Hir) -> Lookup {
    if let Some(word) = between_boundaries(hir) {
        return Lookup::Word(word.to_owned());
    } else if let Some(strings) = exact(hir) {
        return one_of(strings);
    }
    match hir.kind() {
        HirKind::Capture(group) => of(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => of(&repeat.sub),
        HirKind::Alternation(branches) => Lookup::any(branches.iter().map(of).collect()),
        HirKind::Concat(parts) => of_sequence(parts),
        _ => Lookup::EVERY_FILE,
    }
}

/// The same, where a match must be a whole word.
pub fn of_word(hir: &Hir) -> Lookup {
    match hir.kind() {
        HirKind::Literal(literal) if let Ok(word) = str::from_utf8(&literal.0) => Lookup::Word(word.to_owned()),
        _ => of(hir),
    }
}

/// The name in `\bname\b`.
fn between_boundaries(hir: &Hir) -> Option<&str> {
    let is_boundary = |hir: &Hir| matches!(hir.kind(), HirKind::Look(Look::WordUnicode | Look::WordAscii));
    let HirKind::Concat(parts) = hir.kind() else { return None };
    let [before, name, after] = &parts[..] else { return None };
    let HirKind::Literal(Literal(name)) = name.kind() else { return None };
    // Beside any other character, a boundary means that a word goes on outside.
    let is_name = name.iter().copied().all(words::is_ascii_word_byte);
    str::from_utf8(name).ok().filter(|_| is_name && is_boundary(before) && is_boundary(after))
}

/// Joins neighbouring parts into literals for as long as their spellings stay few.
fn of_sequence(parts: &[Hir]) -> Lookup {
    let mut required = Vec::new();
    let mut run = only_empty();
    for part in parts {
        let strings = exact(part);
        if let Some(longer) = strings.as_ref().and_then(|strings| product(&run, strings)) {
            run = longer;
            continue;
        }
        if strings.is_none() {
            required.push(of(part));
        }
        required.push(one_of(run));
        run = strings.unwrap_or_else(only_empty);
    }
    required.push(one_of(run));
    required.retain(|plan| *plan != Lookup::EVERY_FILE);
    Lookup::All(required)
}

fn one_of(strings: Strings) -> Lookup {
    let plan = |string: Vec<u8>| if string.len() < TRIGRAM { Lookup::EVERY_FILE } else { Lookup::Literal(string) };
    Lookup::any(strings.into_iter().map(plan).collect())
}

fn only_empty() -> Strings {
    Strings::from([Vec::new()])
}

fn product(starts: &Strings, ends: &Strings) -> Option<Strings> {
    let all = || starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat())).collect();
    (starts.len() * ends.len() <= MAX_STRINGS).then(all)
}

/// Every string that `hir` matches, if they are few.
fn exact(hir: &Hir) -> Option<Strings> {
    let strings: Strings = match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => only_empty(),
        HirKind::Literal(literal) => Strings::from([literal.0.to_ascii_lowercase()]),
        HirKind::Class(Class::Unicode(class)) => {
            let chars: Vec<_> =
                class.iter().flat_map(|range| range.start()..=range.end()).take(MAX_CLASS + 1).collect();
            (chars.len() <= MAX_CLASS)
                .then(|| chars.iter().map(|c| c.to_ascii_lowercase().to_string().into_bytes()).collect())?
        }
        HirKind::Capture(group) => exact(&group.sub)?,
        HirKind::Repetition(repeat) if repeat.max == Some(1) => {
            exact(&repeat.sub)?.into_iter().chain(only_empty()).collect()
        }
        HirKind::Alternation(branches) => {
            branches.iter().map(exact).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
        }
        HirKind::Concat(parts) => parts.iter().try_fold(only_empty(), |run, part| product(&run, &exact(part)?))?,
        HirKind::Class(Class::Bytes(_)) | HirKind::Repetition(_) => return None,
    };
    (strings.len() <= MAX_STRINGS).then_some(strings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(plan: &Lookup) -> String {
        let join = |plans: &[Lookup], between| plans.iter().map(describe).collect::<Vec<_>>().join(between);
        match plan {
            Lookup::Literal(literal) => String::from_utf8_lossy(literal).into_owned(),
            Lookup::All(plans) => format!("({})", join(plans, " ")),
            Lookup::Any(choices) => join(choices, "|"),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn plans() {
        for (pattern, plan) in [
            (r"\bNewPod\b", r#"Word("NewPod")"#),
            (r"\b\.NewPod\b", ".newpod"),
            (r"\bNewPod", "newpod"),
            (r"func \w+Pod", "(func  pod)"),
            ("(get|set)Name?", "getnam|getname|setnam|setname"),
            ("(?i)kub", "kub|\u{212a}ub"),
            ("abc|d", "()"),
            ("(abc)*x", "()"),
            ("(abc)+", "abc"),
        ] {
            assert_eq!(describe(&of(&regex_syntax::parse(pattern).unwrap())), plan, "{pattern}");
        }
    }
}
