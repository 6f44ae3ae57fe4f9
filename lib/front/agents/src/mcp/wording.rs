//! The tools advise with flags and commands. A client has only arguments and tools, so the advice is put in those.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::tools::{self, Spec};

static TERM: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"cx-pack --tokens (\d+)|\bcx-[a-z]+\b|(?:^|\B)(?:--[a-z][a-z-]*|-F\b)").ok());

pub fn for_client(advice: &str, tool: &Spec) -> String {
    let term = |found: &Captures<'_>| {
        let (text, budget) = (&found[0], found.get(1).and_then(|tokens| tokens.as_str().parse().ok()));
        let argument = if text == "-F" { "fixed_strings".to_owned() } else { text[2..].replace('-', "_") };
        match tools::ALL.iter().find(|other| other.program == text) {
            _ if let Some(budget) = budget => format!("read, with tokens {} and the paths", tools::tokens_for(budget)),
            Some(other) => other.name.to_owned(),
            None if tool.takes(&argument) => format!("`{argument}`"),
            None => text.to_owned(),
        }
    };
    let advice = advice.split("\n\nUsage:").next().unwrap_or(advice);
    TERM.as_ref().map_or(advice.into(), |terms| terms.replace_all(advice, term)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_arguments_and_commands_tools() {
        for (tool, advice, wanted) in [
            (
                "keyword_search",
                "4 of 9; --limit 0 for all, or add -F",
                "4 of 9; `limit` 0 for all, or add `fixed_strings`",
            ),
            ("semantic_search", "try cx-grep; `cx-index --deep` helps", "try keyword_search; `cx-index --deep` helps"),
            ("read", "cx-pack --tokens 9000 a--tokens.go", "read, with tokens 10683 and the paths a--tokens.go"),
            ("references", "--family cannot be used\n\nUsage: cx-refs", "`family` cannot be used"),
        ] {
            assert_eq!(for_client(advice, tools::ALL.iter().find(|it| it.name == tool).unwrap()), wanted);
        }
    }
}
