//! Expressions.

use super::declarations::{has_modifier, modifiers};
use super::patterns::{cases, designate, pattern};
use super::queries::query;
use super::statements::statement;
use super::types::{applied_name, identifier_of, type_name, type_of, use_name};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" if b.text(node) == "_" => ExprId::UNKNOWN,
        "identifier" | "generic_name" => use_name(b, None, node, usage),
        "qualified_name" | "alias_qualified_name" => applied_name(b, node, Role::Type),
        "this" | "base" => this_or_base(b, node),
        "member_access_expression" => {
            let of = receiver(b, node);
            node.field("name").map_or(ExprId::UNKNOWN, |name| use_name(b, Some(of), name, usage))
        }
        "conditional_access_expression" => {
            let of = last_operand(b, node.field("condition"));
            match node.child("member_binding_expression").and_then(|binding| binding.field("name")) {
                Some(name) => use_name(b, Some(of), name, usage),
                None => {
                    b.read(node.child("element_binding_expression"));
                    b.derive(of, Expr::Index)
                }
            }
        }
        "element_access_expression" => {
            let of = b.read(node.field("expression"));
            b.read(node.field("subscript"));
            let is_slice = node.items("subscript").any(|index| index.has("range_expression"));
            if is_slice { of } else { b.derive(of, Expr::Index) }
        }
        "invocation_expression" => invocation(b, node),
        "argument" => {
            let is_written = node.has("out") || node.has("ref");
            let usage = if is_written { Usage { role: Role::Write, ..usage } } else { usage };
            let Some(label) = node.field("name").map(|name| b.text(name)) else {
                return b.visit(node.tokens().last(), usage);
            };
            let expected = b.expected_by_label(usage.expected, label);
            let value = b.visit(node.tokens().last(), Usage { expected, ..usage });
            b.labelled(label, value)
        }
        "declaration_expression" => {
            let declared = type_of(b, node.field("type"));
            let value = if declared == ExprId::UNKNOWN { usage.expected } else { declared };
            if let Some(name) = node.field("name") {
                designate(b, name, value);
            }
            declared
        }
        "object_creation_expression" => creation(b, node),
        "implicit_object_creation_expression" => {
            let class = b.derive(usage.expected, Expr::ClassOf);
            b.refer(node.child("new").filter(|_| class != ExprId::UNKNOWN), Role::Call, class);
            b.overloaded_call(class, node.child("argument_list").into_iter().flat_map(Node::children), visit);
            b.visit(node.child("initializer_expression"), usage);
            ExprId::UNKNOWN
        }
        "anonymous_object_creation_expression" => anonymous_object(b, node),
        "array_creation_expression" | "stackalloc_expression" => {
            let value = type_of(b, node.field("type"));
            b.visit(node.child("initializer_expression"), Usage::expecting(value));
            value
        }
        "implicit_array_creation_expression" => {
            let elements: Vec<_> = node.children().flat_map(Node::children).map(|one| b.read(one)).collect();
            let element = b.known_union(elements.into_iter().take(1));
            b.builtin("[]", &[element])
        }
        "initializer_expression" | "collection_expression" => initializer(b, node, usage.expected),
        "with_expression" => {
            let value = b.read(node.tokens().next());
            for entry in node.children().filter(|part| part.is("with_initializer")) {
                if let Some(key) = entry.first() {
                    keyed(b, value, key, entry.children().nth(1));
                }
            }
            value
        }
        "tuple_expression" => {
            let part = |(index, part): (usize, Node<'_>)| {
                let expected = b.nth(usage.expected, index);
                b.visit(part.tokens().last(), Usage { expected, ..usage })
            };
            let parts = node.children().enumerate().map(part).collect();
            b.add(Expr::Tuple(parts))
        }
        "lambda_expression" | "anonymous_method_expression" => b.scoped(|b| lambda(b, node, usage.expected)),
        "query_expression" => b.scoped(|b| query(b, node)),
        "parenthesized_expression"
        | "arrow_expression_clause"
        | "ref_expression"
        | "checked_expression"
        | "collection_element"
        | "expression_element" => b.visit(node.tokens().last(), usage),
        "await_expression" => b.read_operand(node.first(), Expr::Unwrap),
        "cast_expression" => {
            let value = type_of(b, node.field("type"));
            b.visit(node.field("value"), Usage::expecting(value));
            value
        }
        "as_expression" => {
            b.read(node.field("left"));
            type_of(b, node.field("right"))
        }
        "is_expression" => {
            b.read(node.field("left"));
            type_of(b, node.field("right"));
            b.builtin("bool", &[])
        }
        "is_pattern_expression" => {
            let subject = b.read(node.field("expression"));
            pattern(b, node.field("pattern"), subject);
            b.builtin("bool", &[])
        }
        "switch_expression" => {
            let subject = b.read(node.tokens().next());
            let arms = node.children().filter(|part| part.is("switch_expression_arm"));
            let values: Vec<_> = arms.map(|arm| b.scoped(|b| cases(b, arm, subject, usage))).collect();
            common(b, values)
        }
        "conditional_expression" => {
            b.read(node.field("condition"));
            let values = ["consequence", "alternative"].map(|branch| b.visit(node.field(branch), usage));
            common(b, values.into())
        }
        "assignment_expression" if node.field("left").is_some_and(|left| left.is("tuple_expression")) => {
            let expected = b.read(node.field("right"));
            b.visit(node.field("left"), Usage { expected, ..Usage::WRITE })
        }
        "assignment_expression" => b.read_assignment(node),
        "prefix_unary_expression" | "postfix_unary_expression" => {
            let is_step = node.has("++") || node.has("--");
            b.visit(node.first(), if is_step { Usage::WRITE } else { usage })
        }
        "binary_expression" => binary(b, node),
        "default_expression" => type_of(b, node.field("type")),
        "typeof_expression" | "sizeof_expression" => {
            type_of(b, node.field("type"));
            b.builtin(if node.is("typeof_expression") { "Type" } else { "int" }, &[])
        }
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => b.string(node, "string"),
        "interpolated_string_expression" => {
            b.read_children(node);
            b.builtin("string", &[])
        }
        "string_content" => b.string(node, "string"),
        "character_literal" => b.builtin("char", &[]),
        "boolean_literal" => b.builtin("bool", &[]),
        "null_literal" => b.builtin("null", &[]),
        "integer_literal" | "real_literal" => b.builtin(number_type(node, b.text(node)), &[]),
        kind if kind.ends_with("_type") => type_of(b, Some(node)),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

/// The grammar reads `a ?? b?.C` as `(a ?? b)?.C`, though the member is one of `b`.
fn last_operand(b: &mut Builder<'_>, node: Option<Node<'_>>) -> ExprId {
    let Some(node) = node else { return ExprId::UNKNOWN };
    match node.kind() {
        "binary_expression" => b.read(node.field("left")),
        "cast_expression" => type_of(b, node.field("type")),
        "await_expression" | "prefix_unary_expression" => ExprId::UNKNOWN,
        _ => return b.read(node),
    };
    last_operand(b, node.tokens().last())
}

fn number_type(node: Node<'_>, text: &str) -> &'static str {
    let is_real = node.is("real_literal");
    match (text.contains(['u', 'U']), text.contains(['l', 'L'])) {
        _ if is_real && text.ends_with(['f', 'F']) => "float",
        _ if is_real && text.ends_with(['m', 'M']) => "decimal",
        _ if is_real => "double",
        (true, true) => "ulong",
        (true, false) => "uint",
        (false, true) => "long",
        (false, false) => "int",
    }
}

/// The value of a choice among `values`, of which `null` says nothing.
fn common(b: &mut Builder<'_>, values: Vec<ExprId>) -> ExprId {
    let null = b.builtin("null", &[]);
    b.branch_value(values.into_iter().filter(|value| *value != null))
}

/// The base class may be written in another part of a partial class, so the rules find it, as the member `base`.
pub fn this_or_base(b: &mut Builder<'_>, keyword: Node<'_>) -> ExprId {
    let Some(class) = b.around(|def| def.kind.is_type()) else { return ExprId::UNKNOWN };
    let this = b.add(Expr::This(class));
    if keyword.is("base") { b.member(this, "base", Space::Any) } else { this }
}

/// In `Color.Red` only the member tells a type from a property that is named after it, so the name keeps both.
fn receiver(b: &mut Builder<'_>, access: Node<'_>) -> ExprId {
    if let (Some(of), Some(member)) = (access.field("expression"), access.field("name"))
        && of.is("identifier")
        && b.text(of).starts_with(char::is_uppercase)
    {
        let bare = b.name(of);
        if b.binding(bare).is_none() {
            let name = b.intern(b.slice(of.start(), identifier_of(member).end()));
            let named = b.lookup(name, Space::Value);
            return b.refer(of, Role::Reference, named);
        }
    }
    b.read(access.field("expression"))
}

fn invocation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return b.read_opaque(node) };
    if b.text(function) == "nameof" {
        b.read(node.field("arguments"));
        return b.builtin("string", &[]);
    }
    let callee = b.visit(function, Usage::CALL);
    b.overloaded_call(callee, node.items("arguments"), visit)
}

fn creation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let value = match node.field("type") {
        Some(written) if written.is("identifier") || written.kind().ends_with("_name") => {
            let (class, args) = type_name(b, written, Space::Type, Role::Call);
            let value = b.instance(class, &args);
            // The constructor's parameters may depend on the type arguments.
            let callee = b.apply(class, args);
            if let Some(used) = b.refs.last_mut() {
                used.expr = callee;
            }
            b.overloaded_call(callee, node.items("arguments"), visit);
            value
        }
        written => {
            b.read(node.field("arguments"));
            type_of(b, written)
        }
    };
    b.visit(node.field("initializer"), Usage::expecting(value));
    value
}

/// The entries of an object, a collection or an array of the type `of`.
fn initializer(b: &mut Builder<'_>, node: Node<'_>, of: ExprId) -> ExprId {
    let element = b.derive(of, Expr::Element);
    for (index, entry) in node.tokens().filter(|entry| !matches!(entry.kind(), "," | "[")).enumerate() {
        match entry.field("left").filter(|_| entry.is("assignment_expression")) {
            Some(key) => keyed(b, of, key, entry.field("right")),
            None => {
                // The `{ key, value }` of a dictionary is the element of one.
                let is_pair = matches!(b.expr(of), Expr::Element(_)) && node.is("initializer_expression");
                let expected = if is_pair { b.nth(of, index) } else { element };
                b.visit(entry, Usage::expecting(expected));
            }
        }
    }
    ExprId::UNKNOWN
}

/// `Key = value` or `[key] = value`, set on a value of the type `of`.
pub fn keyed(b: &mut Builder<'_>, of: ExprId, key: Node<'_>, value: Option<Node<'_>>) {
    let target = if key.is("identifier") {
        b.use_member(of, Some(key), Space::Key, Role::Write)
    } else {
        b.read(key);
        b.derive(of, Expr::Index)
    };
    b.visit(value, Usage::expecting(target));
}

fn anonymous_object(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let class = b.define(node, None, None, Kind::Class);
    let mut parts = node.tokens().skip(1).filter(|part| !part.is(",")).peekable();
    while let Some(part) = parts.next() {
        if parts.next_if(|next| next.is("=")).is_none() {
            b.read(part);
            continue;
        }
        let value = b.read(parts.next());
        b.inside(class, |b| b.define_value(part, part, Kind::Field, Flags::IMPLIED, value));
    }
    b.instance_of(class)
}

fn lambda(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    modifiers(b, node);
    type_of(b, node.field("type"));
    let single = node.field("parameters").filter(|list| list.is("implicit_parameter"));
    let mut params = Vec::new();
    for (index, parameter) in single.into_iter().chain(node.items("parameters")).enumerate() {
        let declared = type_of(b, parameter.field("type"));
        let value = if declared == ExprId::UNKNOWN { b.parameter_of(expected, index) } else { declared };
        b.local(parameter.field("name").unwrap_or(parameter), Kind::Parameter, value);
        params.push(declared);
    }
    let is_async = has_modifier(b, node, "async");
    let expected = b.derive(expected, Expr::Result);
    let expected = if is_async { b.derive(expected, Expr::Unwrap) } else { expected };
    let body = node.field("body").or_else(|| node.child("block"));
    let result = b.function_body(expected, |b| b.visit(body, Usage::expecting(expected)));
    let result = if is_async { b.builtin("Task", &[result]) } else { result };
    b.add(Expr::Function { params: params.into(), result })
}

fn binary(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let operator = node.field("operator").map_or("", Node::kind);
    let left = b.read(node.field("left"));
    let right = b.visit(node.field("right"), if operator == "??" { Usage::expecting(left) } else { Usage::READ });
    let string = b.builtin("string", &[]);
    match operator {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.builtin("bool", &[]),
        "+" if left == string || right == string => string,
        "??" | "|" | "&" | "^" | "<<" | ">>" | ">>>" => left,
        _ if left == right => left,
        // The wider side or an overloaded operator decides, and neither is known here.
        _ => ExprId::UNKNOWN,
    }
}
