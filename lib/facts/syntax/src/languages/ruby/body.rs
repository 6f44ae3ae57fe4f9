//! Ruby statements and expressions.

use super::{class_or_module, control, directives, method, overridden, rails, scope, singleton_class, variables};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => identifier(b, node),
        "constant" => b.use_name(node, Space::Type, usage.role),
        "scope_resolution" => {
            let of = if node.field("scope").is_some() { b.read(node.field("scope")) } else { b.module("::") };
            b.use_member(of, node.field("name"), Space::Type, usage.role)
        }
        "instance_variable" | "class_variable" | "global_variable" => variables::use_shared(b, node, usage.role),
        "nil" => b.nothing(),
        "self" => scope::receiver(b),
        "super" => {
            let callee = overridden(b, node);
            result_of(b, callee)
        }
        "call" => call(b, node, usage),
        "assignment" | "operator_assignment" => variables::assignment(b, node),
        "element_reference" => {
            let of = b.read(node.field("object"));
            b.read_all(node.children().skip(1));
            if node.has("range") { ExprId::UNKNOWN } else { b.derive(of, Expr::Index) }
        }
        "string" | "heredoc_body" | "subshell" => literal(b, node, "String"),
        "regex" => literal(b, node, "Regexp"),
        "string_array" | "symbol_array" => literal(b, node, "Array"),
        "simple_symbol" | "delimited_symbol" => literal(b, node, "Symbol"),
        "heredoc_beginning" => b.builtin("String", &[]),
        "integer" => b.builtin("Integer", &[]),
        "float" => b.builtin("Float", &[]),
        "array" => {
            let items: Vec<_> = node.children().map(|item| b.read(item)).collect();
            let element = b.one_of(items);
            b.builtin("Array", &[element])
        }
        "right_assignment_list" => {
            let items = node.children().map(|item| b.read(item)).collect();
            b.add(Expr::Tuple(items))
        }
        "hash" => {
            b.read_children(node);
            b.builtin("Hash", &[])
        }
        // `{ name: }` stands for `{ name: name }`.
        "pair" if node.field("value").is_none() => {
            if let Some(key) = node.child("hash_key_symbol") {
                identifier(b, key);
            }
            ExprId::UNKNOWN
        }
        "binary" => {
            let sides = [b.read(node.field("left")), b.perhaps(|b| b.read(node.field("right")))];
            if node.has("||") || node.has("or") { b.one_of(sides) } else { ExprId::UNKNOWN }
        }
        "if" | "unless" | "elsif" | "conditional" | "if_modifier" | "unless_modifier" => control::conditional(b, node),
        "case" | "case_match" => control::case(b, node),
        "when" | "body_statement" | "block_body" | "then" | "else" | "begin" | "parenthesized_statements" | "in" => {
            control::sequence(b, node)
        }
        "rescue" => control::rescue(b, node),
        "return" | "next" | "break" => {
            statement(b, node);
            b.nothing()
        }
        "block" | "do_block" | "lambda" => block(b, node, ExprId::UNKNOWN),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "class" | "module" => class_or_module(b, node),
        "singleton_class" => singleton_class(b, node),
        "method" | "singleton_method" => method(b, node),
        "alias" => directives::alias(b, node, node.field("name"), node.field("alias")),
        "undef" => {}
        "return" => match node.first() {
            Some(values) if values.children().count() == 1 => b.returned(values.first()),
            _ => b.read_children(node),
        },
        "for" => control::for_loop(b, node),
        "while" | "until" | "while_modifier" | "until_modifier" => b.repeatedly(|b| b.read_children(node)),
        "rescue_modifier" => b.perhaps(|b| b.read_children(node)),
        "in_clause" | "match_pattern" | "test_pattern" => {
            for part in node.children() {
                if part.field_name() == "pattern" { variables::pattern(b, part) } else { b.read_uses(part) }
            }
        }
        _ => b.read_children(node),
    }
}

fn literal(b: &mut Builder<'_>, node: Node<'_>, class: &'static str) -> ExprId {
    b.read_children(node);
    b.string(node, class)
}

fn result_of(b: &mut Builder<'_>, callee: ExprId) -> ExprId {
    b.derive(callee, |callee| Expr::Call { callee, args: [].into() })
}

/// A local variable if one is in reach, and else a call.
fn identifier(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let name = b.name(node);
    if let Some(local) = scope::local(b, name) {
        return b.refer(node, Role::Reference, local);
    }
    let text = b.text(node);
    if matches!(text, "public" | "private" | "protected" | "module_function") && directives::read(b, node, text) {
        return ExprId::UNKNOWN;
    }
    let callee = own_method(b, node);
    if text == "new" {
        may_construct(b);
        let class = scope::receiver(b);
        return b.instance(class, &[]);
    }
    if raises(text) { b.nothing() } else { result_of(b, callee) }
}

/// Notes a `new` that no class's name stands before, so that a search for the constructor finds it.
fn may_construct(b: &mut Builder<'_>) {
    let respelling = cx_facts::Respelling { meant: b.intern("initialize"), written: b.intern("new") };
    b.respellings.push(respelling);
}

fn raises(method: &str) -> bool {
    matches!(method, "raise" | "fail")
}

/// A method that is called without a receiver.
fn own_method(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let (name, of) = (b.name(node), scope::receiver(b));
    let callee = match b.scope {
        None if of == ExprId::UNKNOWN => b.add(Expr::Name { name, space: Space::Callable, scope: None }),
        _ => b.add(Expr::Member { of, name, space: Space::Callable }),
    };
    b.refer(node, Role::Call, callee)
}

fn call(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let (receiver, method) = (node.field("receiver"), node.field("method"));
    let name = method.map_or("", |method| b.text(method));
    if receiver.is_none() && directives::read(b, node, name) {
        return ExprId::UNKNOWN;
    }
    let constructs = name == "new";
    let of = match receiver {
        Some(receiver) if constructs && matches!(receiver.kind(), "constant" | "scope_resolution") => {
            b.visit(receiver, Usage::CALL)
        }
        Some(receiver) => b.read(receiver),
        None => scope::receiver(b),
    };
    let callee = match (receiver, method) {
        (None, Some(keyword)) if keyword.is("super") => overridden(b, keyword),
        (None, Some(method)) => own_method(b, method),
        _ => {
            b.use_member(of, method, Space::Callable, if usage.role == Role::Write { Role::Write } else { Role::Call })
        }
    };
    if constructs && !receiver.is_some_and(|class| matches!(class.kind(), "constant" | "scope_resolution")) {
        may_construct(b);
    }
    rails::read_arguments(b, node, of, name);
    b.read_children(node.field("arguments"));
    b.read_all(node.children().filter(|part| part.is("heredoc_body")));
    if let Some(given) = node.field("block") {
        // A class-level macro such as `included` or `test` runs its block on an object of its own choosing.
        let is_macro = receiver.is_none() && !b.in_function();
        let changes_receiver = is_macro || name.ends_with("_eval") || name.ends_with("_exec");
        let is_anonymous_class = constructs && receiver.is_some_and(|class| b.text(class) == "Class");
        let expected = b.derive(callee, |callee| Expr::Argument { callee, before: [].into(), count: 1 });
        b.scoped(|b| {
            if changes_receiver || is_anonymous_class {
                scope::set_receiver(b, ExprId::UNKNOWN);
            }
            if is_anonymous_class {
                let class = b.define(node, None, Some(given), Kind::Class);
                b.inside(class, |b| block(b, given, ExprId::UNKNOWN));
            } else {
                block(b, given, expected);
            }
        });
    }
    if receiver.is_none() && raises(name) {
        return b.nothing();
    }
    if constructs { b.instance(of, &[]) } else { result_of(b, callee) }
}

fn block(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    b.repeatedly(|b| {
        b.scoped(|b| {
            variables::parameters(b, node, expected);
            b.read(node.field("body"));
        })
    });
    b.builtin("Proc", &[])
}
