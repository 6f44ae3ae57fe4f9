//! Splits source into the preprocessor's tokens.

const PRIMITIVES: [&str; 11] =
    ["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "auto"];

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The grammar sees it.
    Code,
    /// Part of the directive that starts at this offset.
    Directive(u32),
    /// Code that would derail the grammar.
    Hidden,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub text: &'s str,
    pub at: u32,
    pub starts_line: bool,
    pub place: Place,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.at + self.text.len() as u32
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 128..)
}

pub fn is_word(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| is_word_byte(first) && !first.is_ascii_digit()) && !text.ends_with('"')
}

pub fn is_primitive(text: &str) -> bool {
    PRIMITIVES.contains(&text)
}

pub fn is_tag(text: &str) -> bool {
    matches!(text, "struct" | "union" | "enum" | "class")
}

/// A keyword that only a declaration starts with.
pub fn is_specifier(text: &str) -> bool {
    matches!(text, "static" | "extern" | "inline" | "typedef" | "virtual" | "explicit" | "constexpr" | "friend")
        || matches!(text, "template" | "typename" | "namespace" | "using" | "mutable" | "register" | "thread_local")
}

fn is_other_keyword(text: &str) -> bool {
    matches!(text, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return" | "goto")
        || matches!(text, "break" | "continue" | "sizeof" | "const" | "volatile" | "operator" | "throw" | "defined")
        || matches!(text, "noexcept" | "override" | "final" | "public" | "private" | "protected" | "new" | "delete")
}

/// A word that is no keyword.
pub fn is_name(text: &str) -> bool {
    is_word(text) && !(is_primitive(text) || is_tag(text) || is_specifier(text) || is_other_keyword(text))
}

/// Spelled as macros are by convention.
pub fn is_macro_like(text: &str) -> bool {
    text.len() > 2 && is_word(text) && !text.contains(|c: char| c.is_lowercase())
}

pub fn split(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let (mut starts_line, mut place) = (true, Place::Code);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        at += match &bytes[at..] {
            [b'\n', ..] => {
                (starts_line, place) = (true, Place::Code);
                1
            }
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => 1,
            [b'/', b'/', ..] => line_comment_length(rest),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |length| length + 4),
            _ => {
                if starts_line && rest.starts_with('#') {
                    place = Place::Directive(at as u32);
                }
                let length = token_length(rest);
                tokens.push(Token { text: &rest[..length], at: at as u32, starts_line, place });
                starts_line = false;
                length
            }
        };
    }
    tokens
}

fn line_comment_length(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !rest[..at].trim_end_matches('\r').ends_with('\\')).unwrap_or(rest.len())
}

fn token_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    match bytes {
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
                if byte == *quote {
                    return at + 1;
                }
                at += if byte == b'\\' { 2 + usize::from(bytes.get(at + 1) == Some(&b'\r')) } else { 1 };
            }
            at.min(bytes.len())
        }
        [b'0'..=b'9', ..] => bytes.iter().take_while(|&&byte| is_word_byte(byte) || b".'".contains(&byte)).count(),
        [b'-', b'>', ..] | [b':', b':', ..] | [b'#', b'#', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
        [b'.', b'.', b'.', ..] => 3,
        _ => {
            let length = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1);
            raw_string_length(rest, length).unwrap_or(length)
        }
    }
}

fn raw_string_length(rest: &str, prefix: usize) -> Option<usize> {
    const MAX_DELIMITER: usize = 16;
    let inner = rest[prefix..].strip_prefix('"').filter(|_| matches!(&rest[..prefix], "R" | "LR" | "uR" | "u8R"))?;
    let delimiter = &inner[..inner.bytes().take(MAX_DELIMITER + 1).position(|byte| byte == b'(')?];
    let close = format!("){delimiter}\"");
    Some(inner.find(&close).map_or(rest.len(), |at| prefix + 1 + at + close.len()))
}
