//! Whether a place lies in a string or a comment, judged from the start of its line.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quoting {
    /// The place that the other fields describe.
    at: usize,
    /// What ends the string that is open.
    pub quote: Option<char>,
    pub is_comment: bool,
}

impl Quoting {
    /// The state at a later place. Going on from the last one keeps a long line linear.
    pub fn moved_to(mut self, text: &str, to: usize) -> Self {
        let bytes = text.as_bytes();
        if let Some(newline) = bytes.get(self.at..to).and_then(|skipped| memchr::memrchr(b'\n', skipped)) {
            let at = self.at + newline + 1;
            self = Self { at, quote: None, is_comment: text[at..to].trim_start().starts_with("* ") };
        }
        while self.at < to {
            let (before, after) = bytes.split_at(self.at);
            match (self.quote, after) {
                (Some(_), [b'\\', ..]) => self.at += 1,
                (Some(quote), [byte, ..]) if char::from(*byte) == quote => self.quote = None,
                (None, [b'\'', ..]) if is_apostrophe(before) => {}
                (None, [byte @ (b'"' | b'\'' | b'`'), ..]) => self.quote = Some(char::from(*byte)),
                (None, [b'/', b'/' | b'*', ..] | [b'#' | b'-', b' ', ..]) => {
                    self.is_comment |= after[0] != b'-' || before.ends_with(b"-");
                }
                _ => {}
            }
            self.at += 1;
        }
        self
    }

    pub fn is_code(self) -> bool {
        self.quote.is_none() && !self.is_comment
    }
}

/// As in `don't` and `&'static`, but not `b'bytes'`.
fn is_apostrophe(before: &[u8]) -> bool {
    match before {
        [.., b'&' | b'<'] => true,
        [.., first, b'b' | b'r' | b'f' | b'u' | b'N' | b'E' | b'p'] => first.is_ascii_alphanumeric(),
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}
