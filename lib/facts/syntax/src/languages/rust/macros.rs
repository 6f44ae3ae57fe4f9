//! The arguments of macros, which the grammar leaves as bare tokens. Most are ordinary code, so they are parsed again.

use cx_text::words::is_identifier_char;

use super::body::match_arm;
use super::{GRAMMAR, path, sequence, this};
use crate::prelude::*;

/// Each level parses all that is inside it again.
const MAX_NESTING: usize = 4;

pub fn invocation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let name = node.field("macro").map_or("", |name| {
        path(b, name, Space::Macro, Role::Call);
        b.text(name)
    });
    let Some(tokens) = node.child("token_tree") else { return ExprId::UNKNOWN };
    if takes_format(name) {
        tokens
            .children()
            .filter(|token| token.kind().ends_with("string_literal"))
            .for_each(|string| captures(b, tokens, string));
    }
    b.macro_depth += 1;
    let parsed = if b.macro_depth <= MAX_NESTING && tokens.first().is_some() { as_code(b, name, tokens) } else { None };
    let first = parsed.unwrap_or_else(|| as_tokens(b, tokens));
    b.macro_depth -= 1;
    match name {
        "vec" => b.builtin("Vec", &[first]),
        "format" => b.builtin("String", &[]),
        "dbg" => first,
        "ready" => b.derive(first, Expr::Unwrap),
        _ => ExprId::UNKNOWN,
    }
}

fn takes_format(name: &str) -> bool {
    const PARTS: [&str; 14] = [
        "print",
        "format",
        "write",
        "panic",
        "assert",
        "unreachable",
        "todo",
        "bail",
        "anyhow",
        "ensure",
        "error",
        "warn",
        "info",
        "debug",
    ];
    name.ends_with("trace") || PARTS.iter().any(|part| name.contains(part))
}

/// Records the names that a format string takes from the scope around it, as in `"{total:width$}"`.
fn captures(b: &mut Builder<'_>, arguments: Node<'_>, string: Node<'_>) {
    let rest = b.slice(string.end(), arguments.end());
    let mut text = b.text(string);
    while let Some((before, after)) = text.split_once('{') {
        text = after.strip_prefix('{').unwrap_or(after);
        let is_escape = after.starts_with('{') || before.ends_with("\\u");
        let Some((inside, _)) = after.split_once('}').filter(|_| !is_escape) else { continue };
        let (value, format) = inside.split_once(':').unwrap_or((inside, ""));
        let counts = format
            .split_inclusive('$')
            .filter_map(|part| part.strip_suffix('$')?.rsplit(|c| !is_identifier_char(c)).next());
        for name in counts.map(|name| name.trim_start_matches('0')).chain([value]) {
            let is_name =
                name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_identifier_char);
            if is_name && name != "self" && !rest.contains(&format!("{name} = ")) {
                let id = b.intern(name);
                let named = b.lookup(id, Space::Value);
                b.refer_text(name, Role::Reference, named);
            }
        }
    }
}

/// Reads the tokens as expressions, a pattern or items, if they are. Gives the first expression.
fn as_code(b: &mut Builder<'_>, name: &str, tokens: Node<'_>) -> Option<ExprId> {
    let start = tokens.start() + 1;
    let inner = b.slice(start, tokens.end().saturating_sub(1));
    let parse = |before: &str, code: &str, after: &str| {
        let mut tree = Tree::parse(&GRAMMAR, &format!("{before}{code}\n{after}")).filter(|tree| !tree.has_errors)?;
        tree.shift(i64::from(start) - before.len() as i64);
        Some(tree)
    };
    if name.ends_with("matches") {
        // `subject, pattern` and `subject{ pattern` have the same offsets.
        let comma = (tokens.child(",")?.start() - start) as usize;
        let code = format!("{}{{{}", inner.get(..comma)?, inner.get(comma + 1..)?.trim_end().trim_end_matches(','));
        let tree = parse("match ", &code, "=> ()}")?;
        let matching = tree.root().first()?.first()?;
        let subject = b.read(matching.field("value"));
        for arm in matching.items("body") {
            b.scoped(|b| match_arm(b, arm, subject, Usage::READ));
        }
        return Some(ExprId::UNKNOWN);
    }
    if let Some(tree) = b.in_function().then(|| parse("[", inner, "];")).flatten() {
        let values: Vec<_> = tree.root().first()?.first()?.children().map(|item| b.read(item)).collect();
        return Some(values.first().copied().unwrap_or_default());
    }
    let tree = parse("", inner, "")?;
    Some(sequence(b, tree.root(), Usage::READ))
}

pub fn definition(b: &mut Builder<'_>, node: Node<'_>) {
    for template in node.children().filter_map(|rule| rule.field("right")) {
        as_tokens(b, template);
    }
}

/// Follows paths, fields and calls from token to token.
fn as_tokens(b: &mut Builder<'_>, tree: Node<'_>) -> ExprId {
    let tokens: Vec<_> = tree.tokens().collect();
    let mut value = ExprId::UNKNOWN;
    for (index, &token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |before| b.text(tokens[before]));
        let after = tokens.get(index + 1).map_or("", |after| b.text(*after));
        let usage = if after.starts_with('(') || after == "!" { Usage::CALL } else { Usage::READ };
        let space = match after {
            "!" => Space::Macro,
            "::" => Space::Type,
            _ if before == "." => usage.space(),
            _ => Space::Value,
        };
        value = match token.kind() {
            "identifier" | "super" if matches!(before, "." | "::") => {
                b.use_member(value, Some(token), space, usage.role)
            }
            "identifier" if matches!(before, "'" | "fn" | "let" | "struct" | "mod") => ExprId::UNKNOWN,
            "self" if after != "::" => this(b),
            "identifier" | "crate" | "super" | "self" => path(b, token, space, usage.role),
            "metavariable" if b.text(token) == "$crate" => {
                let name = b.intern("crate");
                b.add(Expr::Name { name, space, scope: None })
            }
            "token_tree" | "token_repetition" => {
                as_tokens(b, token);
                let is_call = b.text(token).starts_with('(');
                if is_call { b.derive(value, |callee| Expr::Call { callee, args: [].into() }) } else { ExprId::UNKNOWN }
            }
            "string_literal" | "raw_string_literal" => b.string(token, "str"),
            _ if matches!(b.text(token), "." | "::") => value,
            "?" => b.derive(value, Expr::Unwrap),
            _ => ExprId::UNKNOWN,
        };
    }
    ExprId::UNKNOWN
}
