//! Rewrites Kotlin that the grammar misreads into text of the same length that it reads well.
//!
//! Names are still taken from the source, so only the shape of the tree changes.

use std::borrow::Cow;
use std::ops::Range;

/// Modifiers that the grammar may take for names, each with one of its length that it never does.
const SOFT_MODIFIERS: [(&str, &str); 9] = [
    ("actual", "public"),
    ("expect", "public"),
    ("annotation", "public    "),
    ("const", "final"),
    ("inner", "final"),
    ("value", "final"),
    ("data", "open"),
    ("enum", "open"),
    ("operator", "abstract"),
];
const DECLARATION_WORDS: &str = "class interface object fun val var typealias constructor companion public internal \
    protected private open abstract override inline suspend";
/// Keywords only where they modify something, though the grammar never takes them for names.
const SOFT_KEYWORDS: [&str; 7] = ["final", "open", "sealed", "inline", "external", "override", "by"];
/// No header or type argument is sought further than this many tokens.
const MAX_LOOKAHEAD: usize = 64;

struct Code<'s> {
    source: &'s str,
    /// Words, strings and single signs, without comments.
    tokens: Vec<Range<usize>>,
    rewritten: Vec<u8>,
}

pub fn prepare(source: &str) -> Cow<'_, str> {
    let mut code = Code { source, tokens: tokens(source.as_bytes()), rewritten: source.into() };
    (0..code.tokens.len()).for_each(|index| code.repair(index));
    String::from_utf8(code.rewritten).ok().filter(|text| text != source).map_or(Cow::Borrowed(source), Cow::Owned)
}

impl<'s> Code<'s> {
    /// Empty outside the file.
    fn text(&self, index: usize) -> &'s str {
        self.tokens.get(index).and_then(|token| self.source.get(token.clone())).unwrap_or_default()
    }

    /// What lies between a token and the next.
    fn gap(&self, index: usize) -> Range<usize> {
        let start = self.tokens.get(index).map_or(0, |token| token.end);
        start..self.tokens.get(index.wrapping_add(1)).map_or(start, |next| next.start)
    }

    fn ends_line(&self, index: usize) -> bool {
        self.source.as_bytes()[self.gap(index)].contains(&b'\n')
    }

    fn overwrite(&mut self, index: usize, text: &str) {
        self.rewritten[self.tokens[index].clone()].iter_mut().zip(text.bytes()).for_each(|(old, new)| *old = new);
    }

    fn repair(&mut self, index: usize) {
        let previous = self.text(index.wrapping_sub(1));
        let word = self.text(index);
        let next = self.text(index + 1);
        match word {
            // The last member of a body on one line lacks an end.
            "}" if index > 0 && self.source.get(self.gap(index - 1)) == Some(" ") && previous != "{" => {
                self.rewritten[self.tokens[index].start - 1] = b'\n';
            }
            "class" if previous != ":" => self.join_constructor(index),
            // `insert { … } get id` is an infix call.
            "get" | "set"
                if matches!(previous, "}" | ")") && !self.ends_line(index - 1) && !self.is_accessor(index) =>
            {
                self.overwrite(index, "_")
            }
            // A clause of bounds goes on with a name and a colon.
            "where" if self.text(index + 2) != ":" || !next.starts_with(char::is_alphabetic) => {
                self.overwrite(index, "_")
            }
            "suspend" if next == "{" => self.overwrite(index, "_"),
            "context" if next == "(" && self.text(index + 3) == ":" && index > 0 && self.ends_line(index - 1) => {
                self.blank_line(index)
            }
            // A line that starts with a call of these would be joined to the one before.
            "get" | "set" if next == "(" && !self.is_accessor(index) => self.overwrite(index, "_"),
            "get" if next == "(" => self.blank_annotation(index),
            "<" => self.mark_type_argument(index),
            "$" if next == "$" => self.overwrite(index, " "),
            "$" if next.starts_with('"') => self.blank_single_dollars(index),
            "is" if index > 1 && self.ends_line(index - 1 - usize::from(previous == "!")) => self.separate_guard(index),
            _ if SOFT_KEYWORDS.contains(&word) => {
                let is_negated = previous == "!" && self.gap(index - 1).is_empty();
                let is_called = next == "(" && word != "by";
                if is_negated
                    || is_called
                    || matches!(next, "." | "," | ")" | ":" | "=" | "?")
                    || matches!(previous, "val" | "var")
                {
                    self.overwrite(index, "_");
                }
            }
            _ => {
                let Some((_, stand_in)) = SOFT_MODIFIERS.iter().find(|(soft, _)| *soft == word) else { return };
                let mut followers = DECLARATION_WORDS.split_whitespace().chain(SOFT_MODIFIERS.map(|(soft, _)| soft));
                if followers.any(|follower| follower == next) && !self.ends_line(index) {
                    self.overwrite(index, stand_in);
                }
            }
        }
    }

    /// Puts a primary constructor on the line of its class, where it would be read as a secondary one.
    fn join_constructor(&mut self, class: usize) {
        let mut depth = 0usize;
        for index in class + 2..class + MAX_LOOKAHEAD {
            match self.text(index) {
                "<" => depth += 1,
                "(" if depth > 0 || self.text(index - 2) == "@" => depth += 1,
                ">" | ")" => depth = depth.saturating_sub(1),
                "constructor" if depth == 0 => {
                    for gap in (class..index).map(|before| self.gap(before)).collect::<Vec<_>>() {
                        self.rewritten[gap].fill(b' ');
                    }
                    return;
                }
                "@" | "public" | "internal" | "protected" | "private" | "actual" => {}
                _ if depth > 0 || self.text(index - 1) == "@" => {}
                _ => return,
            }
        }
    }

    /// Whether the `get` or `set` at `index` starts an accessor.
    fn is_accessor(&self, index: usize) -> bool {
        match [0, 2, 3, 4].map(|ahead| self.text(index + ahead)) {
            ["get", ")", after, _] => matches!(after, "=" | "{" | ":"),
            ["set", "@", ..] | ["set", _, ":", _] => true,
            ["set", _, ")", after] => matches!(after, "=" | "{" | ":"),
            _ => false,
        }
    }

    /// In a string after `$$`, only two dollars start code.
    fn blank_single_dollars(&mut self, mark: usize) {
        self.overwrite(mark, " ");
        for at in self.tokens[mark + 1].clone() {
            let text = self.source.as_bytes();
            if text[at] == b'$' && text[at - 1] != b'$' {
                self.rewritten[at] = b' ';
            }
        }
    }

    fn blank_line(&mut self, first: usize) {
        let last = (first..first + MAX_LOOKAHEAD).find(|&index| self.ends_line(index)).unwrap_or(first);
        self.rewritten[self.tokens[first].start..self.tokens[last].end].fill(b' ');
    }

    /// `@Name(…)` parts a getter from a property that has no declared type.
    fn blank_annotation(&mut self, getter: usize) {
        let mut before = (getter.saturating_sub(MAX_LOOKAHEAD)..getter).rev();
        let Some(start) = before.find(|&index| self.text(index) == "(").and_then(|open| open.checked_sub(2)) else {
            return;
        };
        if self.text(start) == "@" && self.text(getter - 1) == ")" {
            self.rewritten[self.tokens[start].start..self.tokens[getter].start].fill(b' ');
        }
    }

    /// `f<T>(x)` would be two comparisons. A star in the type's place makes it a call, and the source has the type.
    fn mark_type_argument(&mut self, open: usize) {
        let is_declaration = matches!(self.text(open.wrapping_sub(2)), "class" | "interface");
        if open == 0 || is_declaration || !self.gap(open - 1).is_empty() || self.text(open - 1) == "fun" {
            return;
        }
        let is_part = |index: &usize| self.text(*index).starts_with(|c: char| c.is_alphabetic() || c == '.');
        let parts = (open + 1..open + MAX_LOOKAHEAD).take_while(is_part).take_while(|&part| self.gap(part).is_empty());
        let Some(last) = parts.last() else { return };
        if self.text(last + 1) == ">" && matches!(self.text(last + 2), "(" | "{") && self.text(open + 1) != "this" {
            self.rewritten[self.tokens[open + 1].start..self.tokens[last].end].fill(b' ');
            self.overwrite(open + 1, "*");
        }
    }

    /// The guard of `is T if x ->` becomes a second condition.
    fn separate_guard(&mut self, test: usize) {
        let rest = (test + 1..test + MAX_LOOKAHEAD).take_while(|&index| !self.ends_line(index - 1));
        let end = rest.take_while(|&index| self.text(index) != "-").find(|&index| self.text(index) == "if");
        if let Some(guard) = end {
            self.overwrite(guard, ", ");
        }
    }
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(rest @ [first, ..]) = text.get(at..) {
        let through = |skip: usize, end: u8| {
            rest.iter().skip(skip).position(|byte| *byte == end).map_or(rest.len(), |found| skip + found + 1)
        };
        let (length, is_token) = match rest {
            [b'/', b'/', ..] => (through(2, b'\n'), false),
            [b'/', b'*', ..] => (comment_length(rest), false),
            [b'"', ..] => (string_length(rest), true),
            [b'\'', b'\\', ..] => (through(3, b'\''), true),
            [b'\'' | b'`', ..] => (through(2, *first), true),
            _ => (rest.iter().take_while(|byte| is_word(byte)).count().max(1), !first.is_ascii_whitespace()),
        };
        tokens.extend(is_token.then_some(at..at + length));
        at += length;
    }
    tokens
}

/// Comments nest.
fn comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// With the code inside it, which may have strings of its own.
fn string_length(text: &[u8]) -> usize {
    let is_raw = text.starts_with(b"\"\"\"");
    let (mut depth, mut at) = (0usize, if is_raw { 3 } else { 1 });
    while at < text.len() {
        match text[at..] {
            [b'\\', ..] if !is_raw => at += 1,
            [b'$', b'{', ..] if depth == 0 => (depth, at) = (1, at + 1),
            [b'{', ..] if depth > 0 => depth += 1,
            [b'}', ..] if depth > 0 => depth -= 1,
            [b'"', b'"', b'"', b'"', ..] if is_raw => {}
            [b'"', b'"', b'"', ..] if is_raw && depth == 0 => return at + 3,
            [b'"' | b'\n', ..] if !is_raw && depth == 0 => return at + 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}
