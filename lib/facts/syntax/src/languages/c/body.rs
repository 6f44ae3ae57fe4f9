//! Statements and expressions.

use super::declarations::{bind, declaration, typedef};
use super::scopes::{self, Header};
use super::types::{path, pointer, step, type_of, written_type};
use super::{constructions, declarators, objective_c, tokens};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    if let Some(value) = objective_c::visit(b, node) {
        return value;
    }
    match node.kind() {
        // The parser's recovery leaves keywords as names.
        "identifier" if tokens::is_primitive(b.text(node)) => ExprId::UNKNOWN,
        "identifier" | "qualified_identifier" | "template_function" | "template_method" => {
            path(b, node, usage.space(), usage.role)
        }
        "field_identifier" => b.use_member(ExprId::UNKNOWN, Some(node), Space::Value, usage.role),
        "this" => {
            let object = this(b);
            pointer(b, object)
        }
        "field_expression" => {
            let mut of = b.read(node.field("argument"));
            if node.has("->") {
                of = b.derive(of, Expr::Unwrap);
            }
            match node.field("field") {
                Some(name) if name.is("qualified_identifier") => path(b, name, usage.space(), usage.role),
                name => name.map_or(ExprId::UNKNOWN, |name| step(b, Some(of), name, usage.space(), usage.role)),
            }
        }
        "call_expression" => call(b, node),
        "new_expression" => {
            b.read(node.field("placement"));
            b.read(node.field("declarator"));
            let value = match node.field("type") {
                Some(class) if class.kind().ends_with("identifier") || class.is("template_type") => {
                    let class = path(b, class, Space::Type, Role::Call);
                    b.overloaded_call(class, node.items("arguments"), visit);
                    b.instance(class, &[])
                }
                _ => {
                    b.read(node.field("arguments"));
                    written_type(b, node)
                }
            };
            pointer(b, value)
        }
        "pointer_expression" => {
            let of = b.read(node.field("argument"));
            if node.has("&") { pointer(b, of) } else { b.derive(of, Expr::Unwrap) }
        }
        "subscript_expression" => {
            let of = b.visit(node.field("argument"), if usage.role == Role::Write { usage } else { Usage::READ });
            b.read(node.field("index"));
            b.read(node.field("indices"));
            b.derive(of, Expr::Index)
        }
        "parenthesized_expression" | "extension_expression" => {
            node.children().fold(ExprId::UNKNOWN, |_, inner| b.visit(inner, usage))
        }
        "cast_expression" | "compound_literal_expression" => {
            let value = written_type(b, node);
            b.visit(node.field("value"), Usage::expecting(value));
            value
        }
        "assignment_expression" => b.read_assignment(node),
        "update_expression" => b.visit(node.field("argument"), Usage::WRITE),
        "unary_expression" | "binary_expression" => operation(b, node),
        "comma_expression" => {
            b.read(node.field("left"));
            b.read(node.field("right"))
        }
        "conditional_expression" => {
            b.read(node.field("condition"));
            let branches = ["consequence", "alternative"].map(|branch| b.visit(node.field(branch), usage));
            // A literal beside a pointer is a null pointer.
            let is_literal = |value: &ExprId| matches!(b.expr(*value), Expr::Builtin { .. });
            let others: Vec<_> = branches.into_iter().filter(|value| !is_literal(value)).collect();
            if others.is_empty() { branches[0] } else { b.branch_value(others) }
        }
        "offsetof_expression" => {
            let of = written_type(b, node);
            b.use_member(of, node.field("member"), Space::Value, Role::Reference);
            b.builtin("size_t", &[])
        }
        "initializer_list" => initialiser_list(b, node, usage.expected),
        "lambda_expression" => b.scoped(|b| lambda(b, node)),
        "string_literal" | "raw_string_literal" => {
            let character = b.string(node, "char");
            pointer(b, character)
        }
        "char_literal" => b.builtin("char", &[]),
        "number_literal" => b.builtin(if b.text(node).contains('.') { "double" } else { "int" }, &[]),
        // The grammars also take `TRUE`, `FALSE` and `NULL` for keywords.
        "true" | "false" | "null" => {
            if tokens::is_macro_like(b.text(node)) {
                b.use_name(node, Space::Value, Role::Reference);
            }
            b.builtin(if node.is("null") { "null" } else { "bool" }, &[])
        }
        "type_descriptor" | "type_identifier" | "template_type" | "primitive_type" => type_of(b, node),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "declaration" | "field_declaration" | "function_definition" => declaration(b, node, Header::of(node)),
        "type_definition" => typedef(b, node),
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            scopes::define_type(b, node, Header::of(node));
        }
        "template_declaration" => scopes::template(b, node, node),
        "alias_declaration" => scopes::alias(b, node, Header::of(node)),
        "namespace_definition" => scopes::namespace(b, node),
        "namespace_alias_definition" => scopes::namespace_alias(b, node),
        "using_declaration" => scopes::using(b, node),
        "friend_declaration" => scopes::friend(b, node),
        "parameter_declaration" => {
            declarators::parameter(b, node);
        }
        "for_range_loop" => b.scoped(|b| {
            b.read(node.field("initializer"));
            let (written, declarator) = (written_type(b, node), node.field("declarator"));
            let declared = declarators::apply(b, declarator, written, None);
            let over = b.read(node.field("right"));
            let value = if declared == ExprId::UNKNOWN { b.derive(over, Expr::Element) } else { declared };
            if let Some(name) = declarator.and_then(|declarator| declarators::declared(declarator).name) {
                bind(b, name, value);
            }
            b.read(node.field("body"));
        }),
        "return_statement" => b.returned(node.first()),
        "attribute_declaration" => {}
        // A block outside any function follows a macro, or a header that the grammar could not read.
        "compound_statement" if !b.in_function() => {
            b.function_body(ExprId::UNKNOWN, |b| b.scoped(|b| b.read_opaque(node)));
        }
        "compound_statement"
        | "for_statement"
        | "if_statement"
        | "while_statement"
        | "switch_statement"
        | "catch_clause"
        | "requires_expression" => b.scoped(|b| b.read_children(node)),
        _ => b.read_children(node),
    }
}

/// The object that `this` points to.
pub fn this(b: &mut Builder<'_>) -> ExprId {
    let Some(id) = b.around(|def| def.kind.is_type() || def.owner != NameId::NONE) else { return ExprId::UNKNOWN };
    if b.def(id).kind.is_type() {
        return b.add(Expr::This(id));
    }
    let class = b.def(id).owner_expr;
    b.instance(class, &[])
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return b.read_opaque(node) };
    let name = function.field("name").filter(|_| function.is("template_function")).map(|name| b.text(name));
    if matches!(name, Some("static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast")) {
        b.read(node.field("arguments"));
        return function.items("arguments").next().map_or(ExprId::UNKNOWN, |written| type_of(b, written));
    }
    let callee = b.visit(function, Usage::CALL);
    let result = b.overloaded_call(callee, node.items("arguments"), visit);
    constructions::in_call(b, node);
    result
}

fn operation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let operands: Vec<_> = node.children().map(|operand| b.read(operand)).collect();
    match node.field("operator").map_or("", Node::kind) {
        "!" | "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.builtin("bool", &[]),
        _ => operands.first().copied().unwrap_or_default(),
    }
}

fn initialiser_list(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    for (index, item) in node.children().enumerate() {
        if item.is("initializer_pair") {
            let target = item.fields("designator").fold(expected, |of, designator| designated(b, of, designator));
            b.visit(item.field("value"), Usage::expecting(target));
        } else if item.is("initializer_list") && item.has("initializer_pair") | item.has("initializer_list") {
            let part = b.nth(expected, index);
            b.visit(item, Usage::expecting(part));
        } else {
            b.read(item);
        }
    }
    expected
}

fn designated(b: &mut Builder<'_>, of: ExprId, designator: Node<'_>) -> ExprId {
    match designator.kind() {
        "field_designator" => b.use_member(of, designator.first(), Space::Key, Role::Write),
        "field_identifier" => b.use_member(of, Some(designator), Space::Key, Role::Write),
        _ => {
            b.read_children(designator);
            b.derive(of, Expr::Index)
        }
    }
}

fn lambda(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    for capture in node.items("captures") {
        if let Some(name) = capture.field("left") {
            let value = b.read(capture.field("right"));
            b.local(name, Kind::Variable, value);
        } else {
            b.read(capture);
        }
    }
    let signature = node.field("declarator").map(|declarator| declarators::function(b, declarator, ExprId::UNKNOWN));
    let (params, written) = match signature.map(|signature| b.expr(signature).clone()) {
        Some(Expr::Function { params, result }) => (params, result),
        _ => Default::default(),
    };
    let returned = b.function_body(written, |b| b.read(node.field("body")));
    b.add(Expr::Function { params, result: written.or(returned) })
}
