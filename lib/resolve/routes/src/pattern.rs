//! The path of a route as a pattern. The frameworks spell parameters so differently that one reader can take them all.

/// Stands for a part of a URL that is computed. Only a parameter matches it.
pub const HOLE: char = '\u{1}';
/// Optional parts may stand inside each other so deep.
const MAX_NESTING: usize = 8;

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Char(char),
    /// A parameter within one segment.
    Word,
    Number,
    /// Any number of segments, or none.
    Rest,
    Optional(Vec<Part>),
}

#[derive(Clone, Debug, Default)]
pub struct Pattern(Vec<Part>);

impl Pattern {
    pub fn parse(path: &str) -> Self {
        Self(parts_of(path.trim_matches('/'), 0))
    }

    /// `path` has no slash at either end.
    pub fn matches(&self, path: &str) -> bool {
        matches(&self.0, path)
    }

    /// Whether `path` is the end of what it matches, from a literal segment on.
    pub fn ends_with(&self, path: &str) -> bool {
        let starts =
            (2..self.0.len()).filter(|&at| self.0[at - 1] == Part::Char('/') && matches!(self.0[at], Part::Char(_)));
        starts.into_iter().any(|at| matches(&self.0[at..], path))
    }

    /// Of several patterns that match, the one for which this is greatest is meant.
    pub fn precision(&self) -> (usize, bool, usize) {
        let letters = self.0.iter().filter(|part| matches!(part, Part::Char(c) if *c != '/')).count();
        (letters, !self.0.contains(&Part::Rest), self.0.iter().filter(|part| **part == Part::Number).count())
    }

    /// A URL that it matches, with a hole for each parameter.
    pub fn sample(&self) -> String {
        let letter = |part: &Part| match part {
            Part::Char(c) => Some(*c),
            Part::Optional(_) => None,
            Part::Word | Part::Number | Part::Rest => Some(HOLE),
        };
        self.0.iter().filter_map(letter).collect()
    }
}

fn matches(parts: &[Part], path: &str) -> bool {
    // An optional part at the end may leave its slash behind.
    let text = Vec::from_iter(path.chars().chain(['/']));
    let mut starts = vec![false; text.len() + 1];
    starts[0] = true;
    advance(parts, &text, starts)[text.len() - 1..].contains(&true)
}

/// From the positions of `text` at which `parts` may start, those at which they may end.
fn advance(parts: &[Part], text: &[char], mut reached: Vec<bool>) -> Vec<bool> {
    for part in parts {
        let mut next = match part {
            Part::Optional(inner) => advance(inner, text, reached.clone()),
            _ => vec![false; reached.len()],
        };
        for at in 0..reached.len() {
            let last = at.checked_sub(1).map(|before| (text[before], reached[before], reached[before] || next[before]));
            next[at] |= match (part, last) {
                (Part::Optional(_), _) => reached[at],
                (Part::Rest, _) => reached[at] || last.is_some_and(|(_, _, is_inside)| is_inside),
                (Part::Char(wanted), Some((c, was_reached, _))) => was_reached && c.eq_ignore_ascii_case(wanted),
                (Part::Word, Some((c, _, is_inside))) => is_inside && c != '/',
                (Part::Number, Some((c, _, is_inside))) => is_inside && (c.is_ascii_digit() || c == HOLE),
                (_, None) => false,
            };
        }
        if !next.contains(&true) {
            return next;
        }
        reached = next;
    }
    reached
}

/// Splits a text that starts with a bracket into what is inside that, and what follows it.
fn bracketed(text: &str, open: char, close: char) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    });
    end.map_or((&text[1..], ""), |end| (&text[1..end], &text[end + 1..]))
}

/// What a parameter takes, by its type or its regular expression.
fn parameter(written: &str) -> Part {
    let has = |marks: &[&str]| marks.iter().any(|mark| written.contains(mark));
    if written.starts_with('*') || has(&["...", ".*", ".+", "path:", ":path"]) {
        Part::Rest
    } else if written.starts_with("int:")
        || has(&[":int", ":long"])
        || written.ends_with("\\d+")
        || written.ends_with("[0-9]+")
    {
        Part::Number
    } else {
        Part::Word
    }
}

fn parts_of(path: &str, depth: usize) -> Vec<Part> {
    let (mut parts, mut rest) = (Vec::new(), path);
    let after_name = |text| str::trim_start_matches(text, cx_text::words::is_identifier_char);
    while let Some(first) = rest.chars().next() {
        let tail = &rest[first.len_utf8()..];
        let (part, after, is_optional) = match first {
            '\\' if let Some(escaped) = tail.chars().next() => {
                (Part::Char(escaped), &tail[escaped.len_utf8()..], false)
            }
            // A constant whose value is not known, with the slash after it.
            '$' if tail.starts_with('{') => (Part::Rest, bracketed(tail, '{', '}').1.trim_start_matches('/'), false),
            '{' => {
                let (inner, after) = bracketed(rest, '{', '}');
                (
                    if inner == "$" { Part::Optional(Vec::new()) } else { parameter(inner) },
                    after,
                    inner.ends_with(['?', '$']) || inner.contains('='),
                )
            }
            '<' | '[' => {
                let (inner, after) = bracketed(rest, first, if first == '<' { '>' } else { ']' });
                (parameter(inner), after.trim_start_matches(['+', '*']), inner.starts_with('['))
            }
            '(' => {
                let (inner, after) = bracketed(rest, '(', ')');
                let is_group = (inner.starts_with(['/', ':'])
                    || inner.starts_with(".:")
                    || inner.starts_with("?:") && !inner.contains('|'))
                    && depth < MAX_NESTING;
                (
                    if is_group {
                        Part::Optional(parts_of(inner.trim_start_matches("?:"), depth + 1))
                    } else {
                        parameter(inner)
                    },
                    after,
                    false,
                )
            }
            ':' if tail.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !matches!(parts.last(), Some(Part::Word)) =>
            {
                match after_name(tail) {
                    after if after.starts_with(['*', '+']) => (Part::Rest, &after[1..], false),
                    after if after.starts_with("(\\") || after.starts_with("([") => {
                        (Part::Word, bracketed(after, '(', ')').1, false)
                    }
                    after if after.starts_with('{') => {
                        (parameter(bracketed(after, '{', '}').0), bracketed(after, '{', '}').1, false)
                    }
                    after => (Part::Word, after, false),
                }
            }
            '*' => (Part::Rest, after_name(tail.trim_start_matches('*')), false),
            '.' if tail.starts_with(['*', '+']) => (Part::Rest, &tail[1..], false),
            _ => (Part::Char(first), tail, false),
        };
        rest = after.strip_prefix('?').unwrap_or(after);
        if is_optional || rest.len() < after.len() {
            let slash = parts.pop_if(|before| *before == Part::Char('/') && (rest.is_empty() || rest.starts_with('/')));
            parts.push(Part::Optional(slash.into_iter().chain([part]).collect()));
        } else {
            parts.push(part);
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn every_spelling_of_a_parameter_matches() {
        let spellings =
            [":id", "{id}", "{id:int}", "{id:[0-9]{2}}", "<int:id>", "[id]", "(?P<id>[^/.]+)", r":id(\d+)", "{id?}"];
        for spelling in spellings {
            let pattern = Pattern::parse(&format!("/crates/{spelling}/move"));
            assert!(pattern.matches("crates/42/move"), "{spelling}");
            assert!(pattern.matches("crates/\u{1}/move"), "{spelling}");
            assert!(!pattern.matches("crates/4/2/move"), "{spelling}");
            assert!(!pattern.matches("crates/42/moves"), "{spelling}");
        }
    }

    #[test]
    fn parts_may_be_optional_or_take_the_rest() {
        for (pattern, path, holds) in [
            ("/a(/:page)(.:format)", "a", true),
            ("/a(/:page)(.:format)", "a/2.json", true),
            ("/a/{id?}", "a", true),
            ("/a/<int:id>", "a/new", false),
            ("/files/*path", "files/a/b", true),
            ("/files/[...path]", "files/a/b", true),
            ("/files/{$}", "files", true),
            ("${BASE}/a", "v1/x/a", true),
            (r"/a\.txt/?", "a.txt", true),
            ("/", "", true),
            ("/:id", "", false),
        ] {
            assert_eq!(Pattern::parse(pattern).matches(path), holds, "{pattern} {path}");
        }
    }
}
