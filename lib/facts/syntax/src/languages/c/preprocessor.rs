//! Reads what the grammar does not see: directives, the bodies of macros, and hidden code.

use cx_facts::{Def, Local, Ref, Span};

use super::tokens::{Place, Token, is_name, is_primitive, is_tag};
use super::types::pointer;
use crate::prelude::*;

/// Reads one directive, or one stretch of hidden code.
pub fn read<'s>(b: &mut Builder<'s>, run: &[Token<'s>]) {
    match run {
        [first, ..] if first.place == Place::Hidden => {
            b.scoped(|b| uses(b, run, Space::Value));
        }
        [hash, directive, rest @ ..] => match directive.text {
            "include" | "include_next" | "import" => include(b, hash.at, rest),
            "define" => define(b, hash.at, rest),
            "if" | "elif" | "ifdef" | "ifndef" | "elifdef" | "elifndef" | "undef" => {
                b.scoped(|b| uses(b, rest, Space::Macro));
            }
            _ => {}
        },
        _ => {}
    }
}

/// The module is spelled with its quotes or angle brackets. The use is the file's name alone, by which the index
/// finds those who include a file.
fn include<'s>(b: &mut Builder<'s>, start: u32, path: &[Token<'s>]) {
    let (Some(first), Some(last)) = (path.first(), path.last()) else { return };
    let spelling = b.slice(first.at, last.end());

    let Some(inner) = spelling.strip_prefix(['"', '<']).and_then(|rest| rest.strip_suffix(['"', '>'])) else {
        b.scoped(|b| uses(b, path, Space::Macro));
        // A macro of this file may spell the path.
        let name = b.intern(spelling);
        if let Some(def) = b.defs.iter().rfind(|def| def.name == name && def.kind == Kind::Macro) {
            let value = b.module(b.slice(def.at + spelling.len() as u32, def.end).trim());
            b.add_import(ImportKind::Binding, start..last.end(), NameId::NONE, value);
        }
        return;
    };
    let file_name = inner.rsplit('/').next().unwrap_or(inner);
    let (value, name) = (b.module(spelling), b.intern(file_name));
    b.refs.push(Ref { at: last.end() - 1 - file_name.len() as u32, name, role: Role::Import, expr: value });
    b.spans.push(Span { at: first.at, length: last.end() - first.at, role: Role::Import });
    b.add_import(ImportKind::Binding, start..last.end(), NameId::NONE, value);
}

fn define<'s>(b: &mut Builder<'s>, start: u32, tokens: &[Token<'s>]) {
    let ([name, rest @ ..], Some(last)) = (tokens, tokens.last()) else { return };
    let takes_arguments = rest.first().is_some_and(|open| open.text == "(" && open.at == name.end());
    let close = rest.iter().position(|token| token.text == ")").filter(|_| takes_arguments);
    let (params, body) = rest.split_at(close.map_or(0, |close| close + 1));
    let value = b.scoped(|b| {
        let params = params.iter().filter(|param| is_name(param.text));
        let params = params.map(|param| local(b, param, Kind::Parameter)).map(|()| ExprId::UNKNOWN).collect();
        let last_use = uses(b, body, Space::Value);
        let result = if body.len() == 1 { last_use } else { cast(b, body) };
        if takes_arguments { b.add(Expr::Function { params, result }) } else { result }
    });
    let is_multiline = b.slice(start, last.end()).contains('\n');
    let body = if is_multiline { params.last().unwrap_or(name).end() } else { last.end() };
    let def = Def::new(b.intern(name.text), Kind::Macro, start..last.end(), name.at);
    b.defs.push(Def { flags: Flags::PUBLIC, body, value, ..def });
    if !takes_arguments && !rest.iter().any(|token| token.text == "}") {
        super::macro_namespaces::define_in(b, rest);
    }
}

/// The type of a macro whose body is `((Type *) ...)`.
fn cast<'s>(b: &mut Builder<'s>, body: &[Token<'s>]) -> ExprId {
    let texts = body.iter().map(|token| token.text).filter(|text| !is_tag(text) && *text != "const");
    let ["(", "(", name, "*", ")"] = texts.take(5).collect::<Vec<_>>()[..] else { return ExprId::UNKNOWN };
    let name = b.intern(name);
    let named = b.lookup(name, Space::Value);
    let value = b.instance(named, &[]);
    pointer(b, value)
}

fn local<'s>(b: &mut Builder<'s>, token: &Token<'s>, kind: Kind) {
    let name = b.intern(token.text);
    let expr = b.add_local(Local { at: token.at, name, kind }, ExprId::UNKNOWN);
    b.bind(name, expr);
}

/// Records each name as a use, following chains of members. Gives the value of the last token.
fn uses<'s>(b: &mut Builder<'s>, tokens: &[Token<'s>], plain: Space) -> ExprId {
    let text = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| token.text);
    let mut value = ExprId::UNKNOWN;
    for (at, token) in tokens.iter().enumerate() {
        let (previous, next) = (text(at.checked_sub(1)), text(Some(at + 1)));
        if token.text.starts_with('"') {
            b.spans.push(Span { at: token.at, length: token.end() - token.at, role: Role::String });
        }
        // Pasted tokens are only parts of names.
        if !is_name(token.text) || previous == "##" || next == "##" {
            if !matches!(token.text, "." | "->" | "::") {
                value = ExprId::UNKNOWN;
            }
            continue;
        }
        if matches!(next, "=" | ";") && (is_primitive(previous) || is_name(previous)) {
            local(b, token, Kind::Variable);
            continue;
        }
        let (space, role) = match next {
            _ if plain == Space::Macro => (plain, Role::Reference),
            _ if is_tag(previous) || next == "::" => (Space::Type, Role::Type),
            "(" => (Space::Callable, Role::Call),
            "=" => (plain, Role::Write),
            _ => (plain, Role::Reference),
        };
        let name = b.intern(token.text);
        value = match previous {
            "->" => {
                let of = b.derive(value, Expr::Unwrap);
                b.member(of, token.text, space)
            }
            "::" if value == ExprId::UNKNOWN => b.lookup(name, space),
            "." | "::" => b.member(value, token.text, space),
            _ => b.lookup(name, space),
        };
        b.refs.push(Ref { at: token.at, name, role, expr: value });
    }
    value
}
