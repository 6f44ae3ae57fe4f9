//! The script blocks of Vue and Svelte components.

use std::borrow::Cow;

/// The text with everything outside `<script>` elements blanked. Every offset stays as it is.
pub fn scripts_only(text: &str) -> Cow<'_, str> {
    let mut code = String::with_capacity(text.len());
    let blank_to = |code: &mut String, end: usize| {
        let markup = text.as_bytes()[code.len()..end].iter();
        code.extend(markup.map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    for (tag, _) in text.match_indices("<script") {
        let starts_line =
            text[..tag].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n' || c == '>');
        if tag < code.len() || !starts_line {
            continue;
        }
        // An attribute such as `generic="T extends List<U>"` may hold the bracket.
        let mut is_quoted = false;
        let closes = |c: char| {
            is_quoted ^= c == '"';
            c == '>' && !is_quoted
        };
        let Some(start) = text[tag..].find(closes).map(|length| tag + length + 1) else { break };
        blank_to(&mut code, start);
        code.push_str(text[start..].split("</script").next().unwrap_or_default());
    }
    blank_to(&mut code, text.len());
    Cow::Owned(code)
}
