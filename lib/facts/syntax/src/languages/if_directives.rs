//! The branches of `#if`, which C, C++, C# and Swift write alike.

use crate::conditions::Conditions;

/// The macros that a compiler on Linux defines by itself.
const PREDEFINED: [&str; 8] =
    ["__linux__", "__linux", "linux", "__unix__", "__GNUC__", "__x86_64__", "__GLIBC__", "__LP64__"];
/// A macro with one of these in its name says what a platform has, and may well be defined.
const FEATURE_WORDS: [&str; 6] = ["HAVE_", "HAS_", "__has_", "__cpp", "__cplusplus", "__STDC"];
/// A macro with one of these in its name is zero on Linux.
const OTHER_PLATFORMS: [&str; 5] = ["WIN32", "WIN64", "_MSC_", "__APPLE__", "__CYGWIN__"];

struct Open {
    /// Where its current branch starts.
    branch: u32,
    /// Whether a plain build surely takes one of the branches so far.
    is_taken: bool,
}

pub fn conditions(text: &str) -> Conditions {
    let mut conditions = Conditions::default();
    let mut open: Vec<Open> = Vec::new();
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        let word = directive.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let continues = matches!(word, "else" | "elif" | "elseif" | "elifdef" | "elifndef");
        let opens = continues || matches!(word, "if" | "ifdef" | "ifndef");
        let was_taken = (continues || word == "endif") && open.pop().is_some_and(|before| before.is_taken);
        if opens {
            let holds = holds_in_plain_build(word, &directive[word.len()..]);
            let is_in_unusual = open.last().is_some_and(|outer| conditions.unusual.contains(&outer.branch));
            if was_taken || is_in_unusual || holds == Some(false) {
                conditions.unusual.insert(at);
            }
            open.push(Open { branch: at, is_taken: was_taken || holds == Some(true) });
        }
        if opens || word == "endif" {
            conditions.enter(at, open.last().map(|innermost| innermost.branch));
        }
        at += line.len() as u32;
    }
    conditions
}

/// Whether a directive holds on Linux without any options, if that is plain to see.
fn holds_in_plain_build(word: &str, rest: &str) -> Option<bool> {
    let condition = rest.split(['/', '\\']).next().unwrap_or_default().trim();
    match word {
        "else" => Some(true),
        "ifdef" | "elifdef" => is_defined(condition),
        "ifndef" | "elifndef" => is_defined(condition).map(|is_defined| !is_defined),
        _ if condition.contains("||") && condition.contains("&&") => None,
        _ => {
            // One true part settles an "or", and one false part an "and".
            let settling = condition.contains("||");
            let parts = Vec::from_iter(condition.split(if settling { "||" } else { "&&" }).map(part_holds));
            let is_whole = !parts.contains(&None) && !rest.contains('\\');
            if parts.contains(&Some(settling)) { Some(settling) } else { is_whole.then_some(!settling) }
        }
    }
}

fn part_holds(part: &str) -> Option<bool> {
    let part = part.trim().trim_start_matches('(');
    let (is_negated, part) = part.strip_prefix('!').map_or((false, part), |rest| (true, rest.trim_start()));
    let holds = match part.strip_prefix("defined") {
        Some(name) => is_defined(name.trim_matches([' ', '(', ')'])),
        None if part.starts_with('(') || part.contains('<') => None,
        None => OTHER_PLATFORMS.iter().any(|mark| part.contains(mark)).then_some(false),
    };
    holds.map(|holds| holds != is_negated)
}

fn is_defined(name: &str) -> Option<bool> {
    (!FEATURE_WORDS.iter().any(|word| name.contains(word))).then(|| PREDEFINED.contains(&name))
}
