//! Finds the macros and attributes around declarations, as in `API int open(void) NOTHROW;`.
//!
//! Their definitions are in other files, so they are told by their spelling, and by standing where no name can.

use super::tokens::{Place, Token, is_macro_like, is_name, is_primitive, is_specifier, is_tag, is_word};

/// Longer arguments are code rather than decoration.
const MAX_ARGUMENT_TOKENS: usize = 400;

/// What is known of the statement being read.
#[derive(Clone, Copy, Default)]
struct Statement<'s> {
    /// The class that it stands in, and the one that it names.
    class: &'s str,
    tag: &'s str,
    /// It stands in a function or an initialiser, not in a file, namespace or class.
    is_in_body: bool,
    /// A brace in it would open a namespace or class.
    opens_scope: bool,
    has_value: bool,
    parentheses: usize,
    /// The depth of angle brackets in `template <...>`.
    angles: usize,
}

pub fn hide(tokens: &mut [Token<'_>]) {
    let code: Vec<_> = (0..tokens.len()).filter(|&at| tokens[at].place == Place::Code).collect();
    let texts: Vec<_> = code.iter().map(|&at| tokens[at].text).collect();
    let (mut outer, mut statement) = (Vec::new(), Statement::default());
    let (mut at, mut before) = (0, [";", ";"]);
    while let Some(&text) = texts.get(at) {
        let is_attribute = matches!(text, "__attribute__" | "__attribute" | "__declspec" | "_Pragma");
        let is_reserved = text.starts_with("__") && !text.ends_with("_t") && !text.contains("asm");
        if is_attribute || is_reserved || is_macro_like(text) && before[1] != "if" {
            let end = at + 1 + arguments_length(&texts[at + 1..]);
            let candidate = Candidate {
                name: text,
                before,
                after: &texts[end..],
                has_arguments: end > at + 1,
                ends_line: code.get(end).is_none_or(|&next| tokens[next].starts_line),
            };
            if is_attribute || candidate.is_decoration(statement) {
                code[at..end].iter().for_each(|&hidden| tokens[hidden].place = Place::Hidden);
                at = end;
                continue;
            }
        }
        let length = unreadable_length(before[1], &texts[at..]);
        if length > 0 {
            code[at..at + length].iter().for_each(|&hidden| tokens[hidden].place = Place::Hidden);
            at += length;
            continue;
        }
        match text {
            "{" => {
                outer.push(statement);
                let is_scope = statement.opens_scope && !statement.has_value;
                statement = Statement { is_in_body: !is_scope, class: statement.tag, ..Statement::default() };
            }
            "}" => {
                statement = Statement { opens_scope: false, has_value: false, ..outer.pop().unwrap_or_default() };
            }
            ";" => {
                statement =
                    Statement { is_in_body: statement.is_in_body, class: statement.class, ..Statement::default() }
            }
            "(" => statement = Statement { opens_scope: false, parentheses: statement.parentheses + 1, ..statement },
            ")" => statement.parentheses = statement.parentheses.saturating_sub(1),
            "<" if statement.parentheses == 0 && (statement.angles > 0 || before[1] == "template") => {
                statement.angles += 1;
            }
            ">" if statement.parentheses == 0 && statement.angles > 0 => {
                statement =
                    Statement { angles: statement.angles - 1, opens_scope: false, has_value: false, ..statement };
            }
            "=" if statement.parentheses == 0 && before[1] != "operator" => statement.has_value = true,
            "struct" | "class" | "union" | "namespace" | "extern" if statement.parentheses == 0 => {
                (statement.opens_scope, statement.has_value) = (true, false);
            }
            _ if is_tag(before[1]) => statement.tag = text,
            _ => {}
        }
        (at, before) = (at + 1, [before[1], text]);
    }
}

/// How many of the next tokens are legal, but more than the grammar can read.
fn unreadable_length(previous: &str, texts: &[&str]) -> usize {
    match texts {
        // An explicit instantiation.
        ["extern", "template", ..] | ["template", _, ..] if matches!(previous, ";" | "{" | "}") && texts[1] != "<" => {
            texts.iter().take(MAX_ARGUMENT_TOKENS).position(|text| *text == ";").map_or(0, |last| last + 1)
        }
        ["typename", _, "::" | "<", ..] => usize::from(previous != "using"),
        ["*", ..] if previous == "->" => 1,
        // A cast that is written like a call.
        ["unsigned", "(", next, ..] if *next != "*" && !matches!(previous, ";" | "{" | "}") && !is_word(previous) => 1,
        // `if CONSTEXPR (…)`
        [name, "(", ..] if previous == "if" && is_macro_like(name) => 1,
        _ => usize::from(previous == "*" && qualifies_pointer(texts)),
    }
}

/// Of two plain names after `*` the first must be a macro, as in `char *nonnull name`.
fn qualifies_pointer(texts: &[&str]) -> bool {
    let [first, second, ..] = texts else { return false };
    let is_plain = is_name(second) && !is_macro_like(second) && !second.starts_with("__");
    is_name(first)
        && (is_plain || matches!(*second, "operator" | "const"))
        && !matches!(*second, "asm" | "in" | "and" | "or" | "xor")
}

/// The number of tokens in the parentheses that open `texts`, if any do.
pub fn arguments_length(texts: &[&str]) -> usize {
    if texts.first() != Some(&"(") {
        return 0;
    }
    let mut depth = 0;
    let closes = |text: &&str| {
        depth += i32::from(*text == "(") - i32::from(*text == ")");
        depth == 0
    };
    texts.iter().take(MAX_ARGUMENT_TOKENS).position(closes).map_or(0, |last| last + 1)
}

/// A word that may be a macro, with its arguments.
struct Candidate<'t> {
    name: &'t str,
    before: [&'t str; 2],
    after: &'t [&'t str],
    has_arguments: bool,
    ends_line: bool,
}

impl Candidate<'_> {
    fn next(&self, ahead: usize) -> &str {
        self.after.get(ahead).copied().unwrap_or_default()
    }

    fn is_decoration(&self, statement: Statement<'_>) -> bool {
        let is_declaration = !statement.is_in_body && !statement.has_value && statement.parentheses == 0;
        match self.before[1] {
            tag if is_tag(tag) => {
                let names = self.after.iter().take(MAX_ARGUMENT_TOKENS).take_while(|text| is_name(text)).count();
                names > 0 && matches!(self.next(names), "{" | ":" | "final")
                    || names > 1 && self.next(names) == ";" && !is_macro_like(self.next(names - 1))
            }
            "::" | "." | "->" | "namespace" => false,
            // `enum Kind BASE(char) {`
            _ if self.before[0] == "enum" && self.has_arguments && self.next(0) == "{" => true,
            _ if is_declaration && self.precedes_constructor(statement.class) => true,
            // `DEFINE_FLAG(int, size, 1);`
            ";" | "{" | "}" if is_declaration && self.has_arguments && self.next(0) == ";" => {
                self.name != statement.class
            }
            previous if is_name(previous) && !statement.has_value && self.next(0) == "=" && self.trails() => true,
            _ if is_declaration => self.precedes_type() || self.precedes_name() || self.trails() || self.stands_alone(),
            ")" if !self.has_arguments && self.next(0) == "{" => true,
            ";" | "{" | "}" if statement.is_in_body && !statement.has_value && self.handles_exceptions() => true,
            _ if !statement.is_in_body && !statement.has_value && self.trails() => true,
            _ => !self.has_arguments && (self.precedes_type() || self.precedes_name()),
        }
    }

    /// `API int f()`, `API Type *f()`
    fn precedes_type(&self) -> bool {
        let skipped = self.after.iter().take(2).take_while(|text| matches!(**text, "const" | "volatile")).count();
        let next = |ahead: usize| self.next(skipped + ahead);
        if is_primitive(next(0)) || is_tag(next(0)) || is_specifier(next(0)) {
            return true;
        }
        is_name(next(0))
            && match next(1) {
                "*" | "&" | "<" | "const" | "operator" => true,
                // `TYPE Class::method()` has no other type, but a constructor needs none.
                "::" if next(2) == next(0) || next(2) == "~" => true,
                "::" => !matches!(next(3), "(" | "=" | ";") && next(2) != "operator",
                "(" => next(2) == "*" || next(3) == ")" && next(4) == "(",
                name => is_name(name) && (!is_macro_like(name) || is_macro_like(next(0)) || next(2) == "="),
            }
    }

    /// `INLINE Class()`, `INLINE ~Class()`
    fn precedes_constructor(&self, class: &str) -> bool {
        self.next(0) == "~" || self.next(0) == class && self.next(1) == "("
    }

    /// `void NORETURN f()`
    fn precedes_name(&self) -> bool {
        let previous = self.before[1];
        let follows_type = is_primitive(previous) || is_name(previous) || matches!(previous, "*" | "&");
        follows_type && is_name(self.next(0)) && !is_macro_like(self.next(0)) && !self.has_arguments
    }

    /// `void f() NOTHROW;`, `int count GUARDED_BY(lock);`
    fn trails(&self) -> bool {
        let [earlier, previous] = self.before;
        let follows_type = is_primitive(earlier) || is_name(earlier) || matches!(earlier, "*" | "&" | ">");
        let follows_declarator = previous == ")" && self.next(0) != ")"
            || matches!(previous, "]" | "noexcept" | "override" | "final")
            || previous == "const" && earlier == ")"
            || is_name(previous) && follows_type;
        follows_declarator
            && (matches!(self.next(0), ";" | "{" | "=" | ":" | "," | ")" | "->") || is_word(self.next(0)))
    }

    /// `LIB_TRY {` or `LIB_CATCH(error)`
    fn handles_exceptions(&self) -> bool {
        let is_of_exceptions = self.name.split('_').any(|word| matches!(word, "TRY" | "CATCH"));
        is_of_exceptions && (matches!(self.next(0), "{" | "}") || self.ends_line && is_word(self.next(0)))
    }

    /// `BEGIN_NAMESPACE` on a line of its own.
    fn stands_alone(&self) -> bool {
        let is_result_type = !self.has_arguments && is_name(self.next(0)) && !is_macro_like(self.next(0));
        self.ends_line
            && matches!(self.before[1], ";" | "{" | "}" | ":")
            && !matches!(self.next(0), ";" | "{" | ":" | "=" | "," | "*")
            && !is_result_type
    }
}
