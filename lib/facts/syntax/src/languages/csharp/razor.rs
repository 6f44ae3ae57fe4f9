//! Razor's views and components. Each file is a class, whose code stands after `@`.

use cx_record::path::{name_of, stem_of};

use super::GRAMMAR;
use crate::markup::{bracketed, split_word};
use crate::prelude::*;

/// The end of brackets in markup is sought within this many bytes.
const MAX_BRACKET_BYTES: usize = 8000;
/// The directives that take the rest of their line, and name no code.
const PLAIN_DIRECTIVES: [&str; 7] =
    ["addTagHelper", "removeTagHelper", "section", "typeparam", "rendermode", "media", "keyframes"];

/// The name under which the class in a file such as `Cart.razor.cs` is registered, if that is its path.
pub fn view_behind(path: &str) -> Option<&str> {
    name_of(path).strip_suffix(".cs").filter(|view| view.ends_with(".razor"))
}

struct View<'s> {
    class: DefId,
    /// The type in `@model`.
    model: ExprId,
    /// An instance of the component whose tag is being read.
    component: ExprId,
    rest: &'s str,
}

pub fn read_file(b: &mut Builder<'_>, _: Node<'_>) {
    let is_component = b.path.ends_with(".razor") && !name_of(b.path).starts_with('_');
    // A view cannot be named by other code.
    let class = b.define_component(if is_component { stem_of(b.path) } else { "" }, Kind::Class);
    if is_component {
        b.register_def(Registry::Tag, stem_of(b.path), class);
        let behind = b.registered(Registry::View, name_of(b.path));
        b.def(class).supers = [b.instance(behind, &[])].into();
    }
    let mut view = View { class, model: ExprId::UNKNOWN, component: ExprId::UNKNOWN, rest: b.source };
    b.inside(class, |b| {
        while let Some(at) = view.rest.find(['@', '<', '>', '=', '\n']) {
            let (before, text) = view.rest.split_at(at);
            view.rest = &text[1..];
            match text.as_bytes()[0] {
                b'@' if !before.ends_with(char::is_alphanumeric) => view.transition(b),
                b'<' => view.tag(b),
                b'>' => view.component = ExprId::UNKNOWN,
                b'=' => view.attribute(b, before),
                b'\n' => view.line_of_code(b),
                _ => {}
            }
        }
    });
}

fn within_reach(text: &str) -> Option<(&str, &str)> {
    let (inner, _) = bracketed(&text[..text.floor_char_boundary(MAX_BRACKET_BYTES)])?;
    Some((inner, &text[inner.len() + 2..]))
}

fn expression<'s>(b: &mut Builder<'s>, code: &'s str) -> ExprId {
    let Some(tree) = b.parse_part(&GRAMMAR, "return ", code, ";") else { return ExprId::UNKNOWN };
    let node = tree.root().first().and_then(Node::first).and_then(Node::first);
    b.function_body(ExprId::UNKNOWN, |b| b.read(node))
}

/// Reads statements, whose variables stay in view for the rest of the file.
fn statements<'s>(b: &mut Builder<'s>, code: &'s str) {
    let Some(tree) = b.parse_part(&GRAMMAR, "", code, "") else { return };
    b.function_body(ExprId::UNKNOWN, |b| {
        b.read_all(tree.root().children().filter(|part| part.is("global_statement")).filter_map(Node::first));
        ExprId::UNKNOWN
    });
}

/// A value of the type that `code` is.
fn written_type<'s>(b: &mut Builder<'s>, code: &'s str) -> ExprId {
    let Some(tree) = b.parse_part(&GRAMMAR, "return default(", code, ");") else { return ExprId::UNKNOWN };
    let default = tree.root().first().and_then(Node::first).and_then(Node::first);
    super::types::type_of(b, default.and_then(Node::first))
}

impl<'s> View<'s> {
    fn take_line(&mut self, from: &'s str) -> &'s str {
        let (line, rest) = from.split_at(from.find('\n').unwrap_or(from.len()));
        self.rest = rest;
        line.trim().trim_end_matches(';')
    }

    /// Reads what follows an `@`.
    fn transition(&mut self, b: &mut Builder<'s>) {
        let text = self.rest;
        let (word, after) = split_word(text);
        let ahead = after.trim_start();
        match word {
            "" if text.starts_with('@') => self.rest = &text[1..],
            "" if text.starts_with('*') => self.rest = text.split_once("*@").map_or("", |(_, rest)| rest),
            "" if text.starts_with('(')
                && let Some((code, rest)) = within_reach(text) =>
            {
                expression(b, code);
                self.rest = rest;
            }
            "" if let Some((code, _)) = within_reach(text).filter(|_| text.starts_with('{')) => {
                // Markup may follow the first statements.
                let is_markup = |line: &&str| line.trim_start().starts_with(['<', '@']);
                let length: usize = code.split_inclusive('\n').take_while(|line| !is_markup(line)).map(str::len).sum();
                statements(b, &code[..length]);
                self.rest = &text[1 + length..];
            }
            "code" | "functions" if ahead.starts_with('{') => {
                let (members, rest) = bracketed(ahead).unwrap_or((&ahead[1..], ""));
                if let Some(tree) = b.parse_part(&GRAMMAR, "class C{", members, "}") {
                    b.read_all(tree.root().first().into_iter().flat_map(|class| class.items("body")));
                }
                self.rest = rest;
            }
            "if" | "while" | "switch" | "lock" | "foreach" | "for" | "using" if ahead.starts_with('(') => {
                self.head(b, word, ahead)
            }
            "using" | "namespace" | "model" | "inject" | "inherits" | "implements" | "layout" | "page"
                if after.starts_with([' ', '\r', '\n']) =>
            {
                let line = self.take_line(after);
                self.directive(b, word, line);
            }
            "await" => self.implicit_expression(b, ahead),
            _ if PLAIN_DIRECTIVES.contains(&word) || word.is_empty() => {}
            // An attribute such as `@onclick="Save"`.
            _ if let Some((code, rest)) = after
                .trim_start_matches(|c: char| c.is_alphanumeric() || "-:".contains(c))
                .strip_prefix("=\"")
                .and_then(|value| value.split_once('"'))
                .filter(|(code, _)| !code.starts_with('@')) =>
            {
                expression(b, code);
                self.rest = rest;
            }
            _ => self.implicit_expression(b, text),
        }
    }

    fn directive(&mut self, b: &mut Builder<'s>, word: &str, line: &'s str) {
        match word {
            "using" | "namespace" => {
                let namespace = b.module(line);
                b.add_import(ImportKind::Binding, b.range_of(line), NameId::NONE, namespace).scope = None;
            }
            "page" => super::routes::add_page(b, self.class, line),
            "inject" if let Some((written, name)) = line.rsplit_once(' ') => {
                let value = written_type(b, written);
                let id = b.define_at(Kind::Field, Some(self.class), b.range_of(line), b.range_of(name));
                b.def(id).value = value;
            }
            _ => {
                // A supertype must not be looked for among the members that it brings.
                let scope = b.scope.take();
                let value = written_type(b, line);
                b.scope = scope;
                if word == "model" {
                    self.model = value;
                    let (name, local) = (b.intern("Model"), b.add(Expr::Union([value].into())));
                    b.bind(name, local);
                } else if word != "layout" {
                    let class = b.def(self.class);
                    class.supers = [&*class.supers, &[value]].concat().into();
                }
            }
        }
    }

    /// Reads the brackets after the keyword of a statement.
    fn head(&mut self, b: &mut Builder<'s>, keyword: &str, text: &'s str) {
        let Some((code, rest)) = within_reach(text) else { return };
        self.rest = rest;
        match (keyword, code.split_once(" in ")) {
            ("foreach", Some((variable, items))) => {
                let items = expression(b, items);
                let element = b.derive(items, Expr::Element);
                let (written, name) = variable.trim().rsplit_once(' ').unwrap_or(("var", variable));
                let declared = if written == "var" { ExprId::UNKNOWN } else { written_type(b, written) };
                b.local_text(name, declared.or(element));
            }
            ("for", _) => statements(b, code),
            _ => {
                expression(b, code);
            }
        }
    }

    /// Reads a path with calls and indexes, such as `Model.Items[0].Total()`.
    fn implicit_expression(&mut self, b: &mut Builder<'s>, text: &'s str) {
        let mut rest = split_word(text).1;
        loop {
            let member = ["?.", "!.", "."]
                .iter()
                .find_map(|dot| rest.strip_prefix(dot))
                .filter(|it| it.starts_with(char::is_alphabetic));
            let brackets = rest.starts_with(['(', '[']).then(|| within_reach(rest)).flatten();
            let Some(after) = member.map(|member| split_word(member).1).or(brackets.map(|(_, after)| after)) else {
                break;
            };
            rest = after;
        }
        expression(b, &text[..text.len() - rest.len()]);
        self.rest = rest;
    }

    /// Inside a block, a line may be code without an `@`.
    fn line_of_code(&mut self, b: &mut Builder<'s>) {
        let line = self.rest.trim_start_matches([' ', '\t', '}']);
        let (word, after) = split_word(line.strip_prefix("else ").unwrap_or(line));
        if matches!(word, "if" | "foreach" | "switch") && after.trim_start_matches(' ').starts_with('(') {
            self.head(b, word, after.trim_start());
        } else if word == "var"
            && let Some(statement) = line.lines().next().filter(|it| it.trim_end().ends_with(';'))
        {
            statements(b, statement);
            self.rest = &line[statement.len()..];
        }
    }

    fn tag(&mut self, b: &mut Builder<'s>) {
        let is_end = self.rest.starts_with('/');
        let (name, after) = split_word(self.rest.trim_start_matches('/'));
        if name.starts_with(char::is_uppercase) && b.path.ends_with(".razor") {
            let class = b.registered(Registry::Tag, name);
            b.refer_text(name, if is_end { Role::Reference } else { Role::Type }, class);
            self.component = b.instance(class, &[]);
            self.rest = after;
        }
    }

    /// Reads an attribute, whose name ends the text `before` its equals sign.
    fn attribute(&mut self, b: &mut Builder<'s>, before: &'s str) {
        let name = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let value =
            self.rest.strip_prefix('"').map(|value| &value[..value.find(['"', '\n']).unwrap_or(0)]).unwrap_or_default();
        let is_path = !value.is_empty() && value.split('.').all(|step| split_word(step).1.is_empty());
        if matches!(name, "asp-for" | "asp-validation-for") && is_path {
            value.split('.').fold(self.model, |of, step| b.use_member_text(of, step, Space::Value, Role::Reference));
        } else if self.component != ExprId::UNKNOWN && name.starts_with(char::is_uppercase) {
            b.use_member_text(self.component, name, Space::Key, Role::Write);
            // Unless the parameter is a string, its value is code. A word that means nothing here is no use.
            if is_path {
                expression(b, value);
            }
        }
    }
}
