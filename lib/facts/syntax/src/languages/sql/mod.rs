//! SQL: what `CREATE` and `ALTER TABLE` statements define. Dialects differ too much for one grammar.

mod tokens;

use std::ops::Range;

use crate::prelude::*;
use tokens::{Class, Token};

/// Words such as `OR REPLACE` and `DEFINER = ...` come between `CREATE` and what it creates.
const MAX_MODIFIERS: usize = 20;
const ROUTINES: &str = "function procedure proc trigger";
const UNLISTED: &str = "index sequence schema database extension role user policy rule publication event cast operator";
const CONSTRAINTS: &str = "constraint primary foreign unique check like fulltext spatial";

pub fn outline(text: &str) -> Option<Builder<'_>> {
    let (tokens, comments) = tokens::split(text);
    let mut b = Builder::new(text, comments);
    let mut rest = &tokens[..];
    while let Some(start) = rest.iter().position(|token| token.is_any("create alter")) {
        let statement;
        (statement, rest) = rest[start..].split_at(statement_length(&rest[start..]));
        if statement[0].is("create") {
            create(&mut b, statement);
        } else {
            alter_table(&mut b, statement);
        }
    }
    Some(b)
}

/// Where the word stands that says what a statement is about.
fn subject(statement: &[Token<'_>]) -> Option<usize> {
    let is_subject =
        |token: &Token<'_>| token.is_any("table view type domain") || token.is_any(ROUTINES) || token.is_any(UNLISTED);
    statement.iter().take(MAX_MODIFIERS).take_while(|token| !token.is_any("; as")).position(is_subject)
}

/// At least 1. A statement ends at a semicolon outside any block, or where the next plainly starts.
fn statement_length(tokens: &[Token<'_>]) -> usize {
    let is_routine = subject(tokens).is_some_and(|at| tokens[at].is_any(ROUTINES));
    let mut blocks = 0usize;
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let precedes = |words| tokens.get(at + 1).is_some_and(|next| next.is_any(words));
        let is_next = token.is_any("create go delimiter") || token.is("alter") && precedes("table");
        if token.starts_line && is_next {
            return at;
        } else if token.is(";") && blocks == 0 {
            return at + 1;
        } else if is_routine && token.is_any("begin case") {
            blocks += usize::from(!tokens[at - 1].is("end") && !precedes("tran transaction"));
        } else if token.is("end") && !precedes("if loop while repeat") {
            blocks = blocks.saturating_sub(1);
        }
    }
    tokens.len()
}

fn skip<'t, 's>(tokens: &'t [Token<'s>], words: &str) -> &'t [Token<'s>] {
    &tokens[tokens.iter().take_while(|token| token.is_any(words)).count()..]
}

/// The last part of the qualified name that `tokens` start with, and what follows it.
fn object_name<'t, 's>(tokens: &'t [Token<'s>]) -> Option<(Range<u32>, &'t [Token<'s>])> {
    let mut rest = skip(tokens, "if not exists only");
    while rest.get(1).is_some_and(|token| token.is(".")) {
        rest = &rest[2..];
    }
    Some((rest.first()?.name()?, &rest[1..]))
}

fn extent(tokens: &[Token<'_>]) -> Range<u32> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

/// The parts between commas, up to the end of the list or statement that `tokens` are in.
fn items<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" => depth += 1,
            // BigQuery's `STRUCT<a INT64, b STRING>`
            "<" if at > 0 && tokens[at - 1].is_any("struct array map") => depth += 1,
            ">" if depth > 0 && tokens[start..at].iter().take(4).any(|token| token.is_any("struct array map")) => {
                depth -= 1
            }
            ")" | "]" if depth > 0 => depth -= 1,
            "," | ")" | ";" if depth == 0 => {
                items.push(&tokens[start..at]);
                start = at + 1;
                if token.text != "," {
                    return items;
                }
            }
            _ => {}
        }
    }
    items.push(&tokens[start..]);
    items
}

fn create(b: &mut Builder<'_>, statement: &[Token<'_>]) -> Option<()> {
    let at = subject(statement)?;
    let (name, rest) = object_name(&statement[at + 1..])?;
    let listed = if statement[at].is("type") { skip(rest, "as enum object table") } else { rest };
    let list = listed.split_first().filter(|(open, _)| open.is("("));
    let kind = match &statement[at] {
        word if word.is_any("table view") => Kind::Table,
        word if word.is_any(ROUTINES) => Kind::Function,
        word if word.is("type") && rest.get(1).is_some_and(|token| token.is("enum")) => Kind::Enum,
        word if word.is_any("type domain") => Kind::Type,
        _ => return None,
    };
    let id = b.define_at(kind, None, extent(statement), name);
    match list.filter(|_| kind != Kind::Function) {
        Some((open, inner)) => {
            b.def(id).body = open.start;
            for item in items(inner) {
                column(b, Some(id), item, if kind == Kind::Enum { Kind::Variant } else { Kind::Field });
            }
        }
        None if kind == Kind::Type => {}
        None => b.def(id).body = body_start(rest).unwrap_or(extent(statement).end),
    }
    Some(())
}

fn body_start(tokens: &[Token<'_>]) -> Option<u32> {
    let mut depth = 0usize;
    let opener = tokens.iter().find(|token| {
        depth = (depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
        depth == 0 && token.is_any("as is begin return")
    });
    opener.map(|token| token.start)
}

fn column(b: &mut Builder<'_>, table: Option<DefId>, item: &[Token<'_>], kind: Kind) -> Option<DefId> {
    let name = item.first()?.name()?;
    (!is_constraint(item)).then(|| b.define_at(kind, table, extent(item), name))
}

/// `KEY by_name (name)` is an index, but `key varchar(20)` a column.
fn is_constraint(item: &[Token<'_>]) -> bool {
    let lists_columns = |pair: &[Token<'_>]| {
        pair[0].is("(") && pair[1].class != Class::String && !pair[1].text.starts_with(|c: char| c.is_ascii_digit())
    };
    item.first().is_some_and(|first| {
        first.is_any(CONSTRAINTS)
            || first.is_any("key index exclude partition") && item.windows(2).take(4).any(lists_columns)
    })
}

fn alter_table(b: &mut Builder<'_>, statement: &[Token<'_>]) -> Option<()> {
    statement.get(1).filter(|word| word.is("table"))?;
    let (table, actions) = object_name(&statement[2..])?;
    let owner = b.intern(b.slice(table.start, table.end));
    for (nth, action) in items(actions).into_iter().enumerate() {
        let Some((_, added)) = action.split_first().filter(|(verb, _)| verb.is("add")) else { continue };
        let added = skip(added, "column if not exists");
        let is_list = added.first().is_some_and(|open| open.is("("));
        for item in if is_list { items(&added[1..]) } else { vec![added] } {
            let Some(id) = column(b, None, item, Kind::Field) else { continue };
            b.def(id).owner = owner;
            if !is_list {
                b.def(id).head = if nth == 0 { statement[0].start } else { action[0].start };
            }
        }
    }
    Some(())
}
