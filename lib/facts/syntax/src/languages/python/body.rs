//! Python statements and expressions.

use super::control::{self, narrow, narrowed};
use super::variables::{self, assign, assignment, destructure};
use super::{definition, frameworks, import, models, parameters, strings, type_of};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => variables::read(b, node, usage.role),
        "none" => b.nothing(),
        "attribute" => {
            let of = b.read(node.field("object"));
            b.use_member(of, node.field("attribute"), Space::Value, usage.role)
        }
        "dotted_name" => node
            .children()
            .fold(None, |of, name| match of {
                None => Some(b.use_name(name, Space::Value, Role::Reference)),
                Some(of) => Some(b.use_member(of, Some(name), Space::Value, Role::Reference)),
            })
            .unwrap_or_default(),
        "call" => call(b, node),
        "subscript" => {
            let of = b.visit(node.field("value"), usage);
            b.read_all(node.fields("subscript"));
            if node.has("slice") { of } else { b.derive(of, Expr::Index) }
        }
        "string" => {
            b.read_children(node);
            strings::read_path(b, node);
            b.string(node, "str")
        }
        "integer" | "float" | "true" | "false" => b.builtin("int", &[]),
        "parenthesized_expression" | "await" => b.visit(node.first(), usage),
        "binary_operator" => [b.read(node.field("left")), b.read(node.field("right"))][0],
        "boolean_operator" => {
            let left = b.read(node.field("left"));
            if node.has("or") {
                let right = b.perhaps(|b| b.read(node.field("right")));
                return b.one_of([left, right]);
            }
            narrowed(b, node.field("left"), node.field("right"))
        }
        "conditional_expression" => {
            let [then, condition, otherwise] = [0, 1, 2].map(|nth| node.children().nth(nth));
            b.read(condition);
            let branches = [narrowed(b, condition, then), b.visit(otherwise, usage)];
            b.one_of(branches)
        }
        "list" | "set" => {
            let items: Vec<_> = node.children().map(|item| b.read(item)).collect();
            let element = b.one_of(items);
            b.builtin("list", &[element])
        }
        "tuple" | "expression_list" | "pair" => {
            let items = node.children().map(|item| b.read(item)).collect();
            b.add(Expr::Tuple(items))
        }
        "dictionary" => {
            let pairs: Vec<_> = node.children().map(|pair| b.read(pair)).collect();
            let pair = b.one_of(pairs);
            dictionary_of(b, pair)
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            let item = b.scoped(|b| comprehension(b, node));
            if node.is("dictionary_comprehension") { dictionary_of(b, item) } else { b.builtin("list", &[item]) }
        }
        "lambda" => b.scoped(|b| {
            let params = parameters(b, node, None, usage.expected, None).into();
            let result = b.function_body(ExprId::UNKNOWN, |b| b.read(node.field("body")));
            b.add(Expr::Function { params, result })
        }),
        "assignment" => assignment(b, node),
        "named_expression" => {
            let value = b.read(node.field("value"));
            if let Some(name) = node.field("name") {
                assign(b, node, name, value);
            }
            value
        }
        "keyword_argument" => b.read(node.field("value")),
        "type" => type_of(b, node),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(b, node),
        "future_import_statement" => {}
        "function_definition" | "class_definition" | "decorated_definition" => definition(b, node),
        "expression_statement" => match node.first() {
            Some(docstring) if docstring.is("string") && !docstring.has("interpolation") => {
                b.span(docstring, Role::Comment)
            }
            _ => b.read_children(node),
        },
        "type_alias_statement" => {
            let name = std::iter::successors(node.field("left"), |node| node.first()).last();
            let value = node.field("right").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
            if let Some(name) = name {
                b.define_value(node, name, Kind::Type, Flags::ALIAS, value);
            }
        }
        "augmented_assignment" => {
            b.visit(node.field("left"), Usage::WRITE);
            b.read(node.field("right"));
        }
        "for_statement" | "while_statement" => control::repetition(b, node),
        "try_statement" => control::attempt(b, node),
        "match_statement" => control::matching(b, node),
        "with_item" | "except_clause" | "except_group_clause" => {
            for part in node.children() {
                let Some(target) = part.field("alias").filter(|_| part.is("as_pattern")) else {
                    b.read(part);
                    continue;
                };
                let value = b.read(part.first());
                let value = if node.is("with_item") { b.derive(value, Expr::Entered) } else { b.instance(value, &[]) };
                assign(b, part, target.first().unwrap_or(target), value);
            }
        }
        "if_statement" => control::conditional(b, node),
        "assert_statement" => {
            b.read_children(node);
            if let Some(condition) = node.first() {
                narrow(b, condition);
            }
        }
        "global_statement" | "nonlocal_statement" => {
            for name in node.children() {
                let outer = b.use_name(name, Space::Value, Role::Reference);
                let name = b.name(name);
                b.bind(name, outer);
            }
        }
        "return_statement" => b.returned(node.first()),
        "yield" if frameworks::is_fixture(b) => b.returned(node.first()),
        _ => b.read_children(node),
    }
}

fn dictionary_of(b: &mut Builder<'_>, pair: ExprId) -> ExprId {
    let args = [b.nth(pair, 0), b.nth(pair, 1)];
    b.builtin("dict", &args)
}

fn comprehension(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    for clause in node.children().skip(1) {
        let Some(target) = clause.field("left") else {
            b.read_children(clause);
            if let Some(condition) = clause.first() {
                narrow(b, condition);
            }
            continue;
        };
        let element = b.read_operand(clause.field("right"), Expr::Element);
        destructure(b, target, element, &mut |b, name, value| b.inferred_local(name, Kind::Variable, value));
    }
    b.read(node.first())
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let function = node.field("function");
    let callee = b.visit(function, Usage::CALL);
    let Some(list) = node.field("arguments") else { return ExprId::UNKNOWN };
    match (function.map_or("", |function| b.text(function)), list.first()) {
        ("super", _) => {
            b.read_children(list);
            return b.around(|def| def.kind == Kind::Class).map_or(ExprId::UNKNOWN, |class| b.add(Expr::Super(class)));
        }
        ("cast" | "typing.cast" | "t.cast", Some(written)) => {
            b.read(list.children().nth(1));
            return type_of(b, written);
        }
        _ => {}
    }
    frameworks::register_keywords(b, node);
    let read_arguments = |b: &mut Builder<'_>| match list.kind() {
        "argument_list" => b.arguments(callee, list.children(), visit),
        _ => [b.read(list)].into(),
    };
    if let Some(args) = models::query(b, node, callee, read_arguments) {
        return b.derive(callee, |callee| Expr::Call { callee, args });
    }
    // The keywords of a data class's constructor are its fields.
    for keyword in list.children().filter(|arg| arg.is("keyword_argument")) {
        b.use_member(callee, keyword.field("name"), Space::Key, Role::Write);
    }
    let args = read_arguments(b);
    strings::read_attribute(b, node, &args);
    b.derive(callee, |callee| Expr::Call { callee, args })
}
