//! Angular's templates, and the decorators that tie them to classes.

use cx_record::path::name_of;

use super::{bind, bind_loop, expression, set_prop, statements};
use crate::markup::{self, Attribute, Event, Tag, split_outside, split_word};
use crate::prelude::*;

const INTERPOLATION: &[(&str, &str)] = &[("{{", "}}")];
/// What only Angular's templates have.
const MARKS: [&str; 8] =
    ["*ngIf=", "*ngFor=", "@if (", "@for (", "(click)=", "[ngClass]=", "[(ngModel)]=", "<router-outlet"];

pub fn claims(path: &str, text: &str) -> bool {
    let has_only_bindings =
        path.contains("src/app/") && !text.contains("{%") && (text.contains("{{") || text.contains("]=\""));
    path.ends_with(".component.html") || has_only_bindings || MARKS.iter().any(|mark| text.contains(mark))
}

/// Reads a template that has a file of its own.
pub fn read_file(b: &mut Builder<'_>, _: Node<'_>) {
    let class = b.registered(Registry::View, name_of(b.path));
    let this = b.instance(class, &[]);
    read(b, b.source, this);
}

/// Registers a class under the names that its decorator gives it, and reads a template that is written there.
pub fn read_decorator(b: &mut Builder<'_>, class: DefId, decorator: Node<'_>) {
    let Some(call) = decorator.child("call_expression") else { return };
    let kind = call.field("function").map_or("", |function| b.text(function));
    for option in call.items("arguments").take(1).flat_map(Node::children) {
        let Some(string) = option.field("value").filter(|value| value.kind().ends_with("string")) else { continue };
        let text = b.slice(string.start() + 1, string.end() - 1);
        match (kind, option.field("key").map_or("", |key| b.text(key))) {
            ("Component" | "Directive", "selector") => {
                for selector in text.split(',').map(str::trim) {
                    // Of `button[appConfirm]`, the attribute counts.
                    let name = selector.rsplit('[').next().unwrap_or(selector).trim_end_matches(']');
                    b.register_def(Registry::Tag, name, class);
                }
            }
            ("Pipe", "name") => b.register_def(Registry::Helper, text, class),
            ("Component", "templateUrl") => b.register_def(Registry::View, name_of(text), class),
            ("Component", "template") => {
                b.spans.retain(|span| span.at != string.start());
                let this = b.instance_of(class);
                read(b, text, this);
            }
            _ => {}
        }
    }
}

fn read<'s>(b: &mut Builder<'s>, text: &'s str, this: ExprId) {
    super::read(b, this, |b| {
        // A template's references are in view before the elements that they name.
        for (at, _) in text.match_indices(" #") {
            let (name, after) = split_word(&text[at + 2..]);
            if name.starts_with(char::is_lowercase) && after.starts_with(['=', '>', ' ', '\n']) {
                b.local_text(name, ExprId::UNKNOWN);
            }
        }
        markup::read(b, text, INTERPOLATION, &mut |b, event| match event {
            Event::Open(tag) => element(b, &tag),
            Event::Close(name) => {
                component(b, name, name.contains('-'), Role::Reference);
            }
            Event::Code(island) => {
                piped(b, island.code, Usage::READ);
            }
            Event::Text(text) => control_flow(b, text),
        });
    });
}

/// Records the use of a selector if `may_be_one`, and gives an instance of its class.
fn component<'s>(b: &mut Builder<'s>, selector: &'s str, may_be_one: bool, role: Role) -> ExprId {
    if !may_be_one {
        return ExprId::UNKNOWN;
    }
    let class = b.registered(Registry::Tag, selector);
    b.refer_text(selector, role, class);
    b.instance(class, &[])
}

fn element<'s>(b: &mut Builder<'s>, tag: &Tag<'s>) {
    let bare = |name: &'s str| name.trim_matches(['[', ']', '(', ')', '*']);
    let mut holders = vec![component(b, tag.name, tag.name.contains('-'), Role::Reference)];
    for attribute in &tag.attributes {
        let name = bare(attribute.name);
        holders.push(component(
            b,
            name,
            name.contains(char::is_uppercase) && !name.starts_with(['#', '@']),
            Role::Reference,
        ));
        if attribute.name.starts_with('*') {
            clauses(b, attribute.value);
        } else if let Some(variable) = attribute.name.strip_prefix("let-") {
            b.local_text(variable, ExprId::UNKNOWN);
        }
    }
    let props = b.known_union(holders);
    for &Attribute { name, value, .. } in tag.attributes.iter().filter(|it| !it.name.starts_with(['*', '#'])) {
        let usage = if name.contains(['.', '-']) { Usage::READ } else { set_prop(b, props, bare(name)) };
        if name.starts_with('(') {
            statements(b, value);
        } else if name.starts_with('[') {
            piped(b, value, usage);
        } else {
            for island in markup::islands(value, INTERPOLATION) {
                piped(b, island.code, Usage::READ);
            }
        }
    }
}

/// Reads an expression with its pipes, such as `total | money: currency`.
fn piped<'s>(b: &mut Builder<'s>, code: &'s str, usage: Usage) -> ExprId {
    let code = code.trim();
    let code =
        markup::bracketed(code).filter(|(_, after)| after.is_empty() && code.starts_with('(')).map_or(code, |it| it.0);
    let Some((first, mut pipes)) = split_outside(code, "|") else { return expression(b, code, usage) };
    let mut value = expression(b, first, Usage::READ);
    while !pipes.is_empty() {
        let (pipe, rest) = split_outside(pipes, "|").unwrap_or((pipes, ""));
        let (name, mut arguments) = split_word(pipe.trim_start());
        let class = b.registered(Registry::Helper, name);
        b.refer_text(name, Role::Reference, class);
        while let Some((argument, rest)) = split_outside(arguments, ":") {
            expression(b, argument, Usage::READ);
            arguments = rest;
        }
        expression(b, arguments, Usage::READ);
        value = if name == "async" { b.derive(value, Expr::Unwrap) } else { ExprId::UNKNOWN };
        pipes = rest;
    }
    value
}

/// Reads the head of a block or of a structural directive, such as `let item of items; trackBy: byId`.
fn clauses<'s>(b: &mut Builder<'s>, code: &'s str) {
    let mut subject = ExprId::UNKNOWN;
    let mut rest = code;
    while !rest.is_empty() {
        let (clause, after) = split_outside(rest, ";").unwrap_or((rest, ""));
        let clause = clause.trim();
        let (keyword, operand) = split_word(clause);
        if let Some((variable, items)) = split_outside(clause, " of ") {
            let variable = variable.strip_prefix("let ").unwrap_or(variable);
            if split_outside(items, "|").is_some() {
                let items = piped(b, items, Usage::READ);
                let element = b.derive(items, Expr::Element);
                bind(b, variable, element);
            } else {
                bind_loop(b, variable, items);
            }
        } else if keyword == "as" {
            bind(b, operand, subject);
        } else if keyword == "let" {
            b.local_text(split_word(operand.trim_start()).0, ExprId::UNKNOWN);
        } else if matches!(keyword, "track" | "trackBy" | "else" | "then" | "context" | "when")
            && operand.starts_with([' ', ':'])
        {
            piped(b, operand.trim_start_matches(':'), Usage::READ);
        } else {
            let (given, alias) = split_outside(clause, " as ").unwrap_or((clause, &clause[..0]));
            subject = piped(b, given, Usage::READ);
            bind(b, alias, subject);
        }
        rest = after;
    }
}

/// Reads `@if (…)` and its like in the text between tags. Their variables last to the end of the element around them.
fn control_flow<'s>(b: &mut Builder<'s>, text: &'s str) {
    for (at, _) in text.match_indices('@') {
        // A comparison in the head looks like the start of a tag, so the head may go on past this text.
        let start = b.range_of(text).start + at as u32 + 1;
        let ahead = &b.source[start as usize..];
        let (keyword, rest) = split_word(&ahead[..ahead.floor_char_boundary(MAX_HEAD_BYTES)]);
        let rest = rest.trim_start();
        match keyword {
            "let" if let Some((name, given)) = split_outside(rest, ";").and_then(|(it, _)| it.split_once('=')) => {
                let value = piped(b, given, Usage::READ);
                bind(b, name, value);
            }
            "if" | "else" | "for" | "switch" | "case" => {
                let head = rest.strip_prefix("if").unwrap_or(rest).trim_start();
                if let Some((head, _)) = head.starts_with('(').then(|| markup::bracketed(head)).flatten() {
                    clauses(b, head);
                }
            }
            _ => {}
        }
    }
}

/// The end of a block's head is sought within this many bytes.
const MAX_HEAD_BYTES: usize = 2000;
