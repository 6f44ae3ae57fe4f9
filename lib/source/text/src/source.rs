//! A file's decoded text, by line and by offset.

/// Lines and columns count from 1. Positions past the end are clamped, never a panic.
#[derive(Debug, Default)]
pub struct Source {
    text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_newlines).filter(|&start| start < text.len());
        Self { line_starts: starts.map(|start| start as u32).collect(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    pub fn line_start(&self, line: u32) -> u32 {
        self.line_starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(self.text.len() as u32)
    }

    /// One line without its ending.
    pub fn line(&self, line: u32) -> &str {
        let text = self.lines(line, line);
        let text = text.strip_suffix('\n').unwrap_or(text);
        text.strip_suffix('\r').unwrap_or(text)
    }

    /// The lines from `first` to `last` with their endings.
    pub fn lines(&self, first: u32, last: u32) -> &str {
        self.slice(self.line_start(first), self.line_start(last.saturating_add(1)))
    }

    pub fn slice(&self, start: u32, end: u32) -> &str {
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        (self.line_starts.partition_point(|&start| start <= offset) as u32).max(1)
    }

    /// The first and last line of the text from `start` up to `end`.
    pub fn lines_of(&self, start: u32, end: u32) -> (u32, u32) {
        (self.line_of(start), self.line_of(end.saturating_sub(1).max(start)))
    }

    /// The line and column of an offset.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_of(offset);
        (line, offset.saturating_sub(self.line_start(line)) + 1)
    }

    pub fn offset(&self, line: u32, col: u32) -> u32 {
        self.line_start(line) + col.saturating_sub(1).min(self.line(line).len() as u32)
    }

    /// The offset of a line's first character that is not white space.
    pub fn first_word(&self, line: u32) -> u32 {
        let text = self.line(line);
        self.line_start(line) + (text.len() - text.trim_start().len()) as u32
    }

    /// The identifier that covers `offset`, if any.
    pub fn word_at(&self, offset: u32) -> &str {
        let at = self.text.floor_char_boundary(offset as usize);
        let after = self.text[at..].trim_start_matches(crate::words::is_identifier_char);
        if after.len() == self.text.len() - at {
            return "";
        }
        let before = self.text[..at].trim_end_matches(crate::words::is_identifier_char);
        &self.text[before.len()..self.text.len() - after.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_ignore_their_endings() {
        let source = Source::new("one\r\n  twö_2 x\nlast".into());
        assert_eq!((source.line_count(), source.line(1), source.line(3), source.line(9)), (3, "one", "last", ""));
        assert_eq!(source.position(source.first_word(2)), (2, 3));
        assert_eq!(source.word_at(source.offset(2, 6)), "twö_2");
        assert_eq!(source.word_at(source.offset(2, 1)), "");
    }
}
