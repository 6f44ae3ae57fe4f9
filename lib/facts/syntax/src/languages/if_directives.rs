//! The branches of `#if`, which C, C++, C# and Swift write alike.

use crate::conditions::Conditions;

pub fn conditions(text: &str) -> Conditions {
    let mut conditions = Conditions::default();
    let mut open = Vec::new();
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        let word = directive.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let continues = matches!(word, "else" | "elif" | "elseif" | "elifdef" | "elifndef");
        let opens = continues || matches!(word, "if" | "ifdef" | "ifndef");
        if continues || word == "endif" {
            open.pop();
        }
        if opens {
            open.push(at);
        }
        if opens || word == "endif" {
            conditions.enter(at, open.last().copied());
        }
        at += line.len() as u32;
    }
    conditions
}
