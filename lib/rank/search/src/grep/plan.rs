//! From a regex to the files that could match it. The plan may admit extra files, but never loses a match.

use std::collections::BTreeSet;

use cx_store::{FileId, Index};
use regex_syntax::hir::{Class, Hir, HirKind};

/// More spellings than this cost more to look up than they rule out.
const MAX_STRINGS: usize = 24;
const MAX_CLASS: usize = 10;
const TRIGRAM: usize = 3;

/// A set of spellings, with ASCII in lower case as in the index.
type Strings = BTreeSet<Vec<u8>>;

/// What a file must hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    Literal(Vec<u8>),
    /// With no parts, this admits every file.
    All(Vec<Plan>),
    Any(Vec<Plan>),
}

impl Plan {
    pub const EVERY_FILE: Self = Self::All(Vec::new());

    pub fn of(hir: &Hir) -> Self {
        if let Some(strings) = exact(hir) {
            return Self::one_of(strings);
        }
        match hir.kind() {
            HirKind::Capture(group) => Self::of(&group.sub),
            HirKind::Repetition(repeat) if repeat.min > 0 => Self::of(&repeat.sub),
            HirKind::Alternation(branches) => Self::any(branches.iter().map(Self::of).collect()),
            HirKind::Concat(parts) => Self::of_sequence(parts),
            _ => Self::EVERY_FILE,
        }
    }

    /// Joins neighbouring parts into literals for as long as their spellings stay few.
    fn of_sequence(parts: &[Hir]) -> Self {
        let mut required = Vec::new();
        let mut run = only_empty();
        for part in parts {
            let strings = exact(part);
            if let Some(longer) = strings.as_ref().and_then(|strings| product(&run, strings)) {
                run = longer;
                continue;
            }
            if strings.is_none() {
                required.push(Self::of(part));
            }
            required.push(Self::one_of(run));
            run = strings.unwrap_or_else(only_empty);
        }
        required.push(Self::one_of(run));
        required.retain(|plan| *plan != Self::EVERY_FILE);
        Self::All(required)
    }

    pub fn any(plans: Vec<Self>) -> Self {
        if plans.contains(&Self::EVERY_FILE) { Self::EVERY_FILE } else { Self::Any(plans) }
    }

    fn one_of(strings: Strings) -> Self {
        let plan = |string: Vec<u8>| if string.len() < TRIGRAM { Self::EVERY_FILE } else { Self::Literal(string) };
        Self::any(strings.into_iter().map(plan).collect())
    }

    /// The files that may match, in order.
    pub fn files(&self, index: &Index) -> Vec<FileId> {
        match self {
            Self::Literal(literal) => index.files_that_may_hold(literal),
            Self::All(plans) => {
                let shared = plans.iter().map(|plan| plan.files(index)).reduce(|mut files, others| {
                    files.retain(|file| others.binary_search(file).is_ok());
                    files
                });
                shared.unwrap_or_else(|| index.files().collect())
            }
            Self::Any(choices) => {
                BTreeSet::from_iter(choices.iter().flat_map(|choice| choice.files(index))).into_iter().collect()
            }
        }
    }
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

    fn describe(plan: &Plan) -> String {
        let join = |plans: &[Plan], between| plans.iter().map(describe).collect::<Vec<_>>().join(between);
        match plan {
            Plan::Literal(literal) => String::from_utf8_lossy(literal).into_owned(),
            Plan::All(plans) => format!("({})", join(plans, " ")),
            Plan::Any(choices) => join(choices, "|"),
        }
    }

    #[test]
    fn plans() {
        for (pattern, plan) in [
            (r"\bNewPod\b", "newpod"),
            (r"func \w+Pod", "(func  pod)"),
            ("(get|set)Name?", "getnam|getname|setnam|setname"),
            ("(?i)kub", "kub|\u{212a}ub"),
            ("abc|d", "()"),
            ("(abc)*x", "()"),
            ("(abc)+", "abc"),
        ] {
            assert_eq!(describe(&Plan::of(&regex_syntax::parse(pattern).unwrap())), plan, "{pattern}");
        }
    }
}
