//! Reads the JSON that an agent sends.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

/// A pair of surrogates, a lone one, or any other escape.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?:u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(u[dD][89a-fA-F][[:xdigit:]]{2})|.)")
        .expect("the pattern is valid")
});

/// JavaScript leaves a lone surrogate where it cuts a text inside an emoji. That is read as U+FFFD.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mend = |escape: &Captures<'_>| if escape.get(1).is_some() { r"\ufffd" } else { &escape[0] }.to_owned();
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&ESCAPE.replace_all(text, mend)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let text: String = super::parse(r#""\ud83d \uDE00 \ud83d\ud83d\ude00 \\ud83d""#).unwrap();
        assert_eq!(text, "\u{fffd} \u{fffd} \u{fffd}😀 \\ud83d");
    }
}
