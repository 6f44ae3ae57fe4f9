//! Splits SQL of any common dialect into tokens.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Word,
    /// A name in quotes, backticks or brackets.
    Quoted,
    String,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
    pub start: u32,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// Whether it is one of `words`, which spaces separate.
    pub fn is_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }

    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// Where its name stands, without any quotes. SQLite takes a string for a name.
    pub fn name(&self) -> Option<Range<u32>> {
        match self.class {
            Class::Word => Some(self.start..self.end()),
            Class::Quoted | Class::String if self.text.len() > 2 => Some(self.start + 1..self.end() - 1),
            _ => None,
        }
    }
}

/// The tokens, and the comments.
pub fn split(text: &str) -> (Vec<Token<'_>>, Vec<Range<u32>>) {
    // MySQL alone has backslash escapes in every string, and comments that start with `#`.
    let is_mysql =
        ["ENGINE=", "TABLE `", "INTO `", "EXISTS `", "AUTO_INCREMENT"].iter().any(|sign| text.contains(sign));
    let mut tokens = Vec::<Token<'_>>::new();
    let mut comments = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (rest, starts_line) = (&text[at..], at == 0 || text[..at].ends_with('\n'));
        let touching = tokens.last().filter(|last| last.end() as usize == at);
        let through =
            |skip: usize, close: &str| rest[skip..].find(close).map_or(rest.len(), |n| skip + n + close.len());
        let is_line_comment =
            rest.starts_with("--") || first == '#' && is_mysql || starts_line && rest.starts_with("# ");
        if is_line_comment || rest.starts_with("/*") {
            let length = if is_line_comment { rest.find('\n').unwrap_or(rest.len()) } else { through(2, "*/") };
            comments.push(at as u32..(at + length) as u32);
            at += length;
            continue;
        }
        let (class, length) = match first {
            _ if first.is_whitespace() => {
                at += first.len_utf8();
                continue;
            }
            '\'' => (Class::String, quoted_length(rest, is_mysql || touching.is_some_and(|last| last.is("e")))),
            '"' | '`' => (Class::Quoted, quoted_length(rest, is_mysql && first == '"')),
            '[' if touching.is_none_or(|last| last.class == Class::Mark) => {
                bracketed_length(rest).map_or((Class::Mark, 1), |length| (Class::Quoted, length))
            }
            // After MySQL's `DELIMITER $$` the dollars end statements.
            '$' if !is_mysql && !tokens.last().is_some_and(|last| last.is_any("delimiter end")) => {
                dollar_tag(rest).map_or((Class::Mark, 1), |tag| (Class::String, through(tag.len(), tag)))
            }
            _ if is_word_char(first) => (Class::Word, word_length(rest)),
            _ => (Class::Mark, first.len_utf8()),
        };
        tokens.push(Token { class, text: &rest[..length], start: at as u32, starts_line });
        at += length;
    }
    (tokens, comments)
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word_length(rest: &str) -> usize {
    rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())
}

/// Up to the quote that closes the first one. A doubled quote stands for itself.
fn quoted_length(rest: &str, has_escapes: bool) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    while let Some(&byte) = bytes.get(at) {
        if byte == bytes[0] && bytes.get(at + 1) != Some(&byte) {
            return at + 1;
        }
        at += if byte == bytes[0] || byte == b'\\' && has_escapes { 2 } else { 1 };
    }
    rest.len()
}

/// `[Order Details]`
fn bracketed_length(rest: &str) -> Option<usize> {
    let end = 1 + rest[1..].find(|c| !is_word_char(c) && !" -$#".contains(c))?;
    rest[end..].starts_with(']').then_some(end + 1)
}

/// `$$` or `$body$`
fn dollar_tag(rest: &str) -> Option<&str> {
    rest.get(..word_length(&rest[1..]) + 2).filter(|tag| tag.ends_with('$'))
}
