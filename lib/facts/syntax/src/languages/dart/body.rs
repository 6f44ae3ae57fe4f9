//! Statements, expressions and patterns.

use cx_facts::List;

use super::{
    class, directive, enum_entry, extension, functions, type_alias, type_as, type_name, variables, written_type,
};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" | "identifier_dollar_escaped" => b.use_name(node, usage.space(), usage.role),
        "this" | "super" => this(b, node.is("super")),
        "type" => type_as(b, node, Role::Type),
        _ if node.field("property").is_some() => {
            let of = b.read(node.field("object"));
            b.use_member(of, node.field("property"), usage.space(), usage.role)
        }
        _ if node.field("index").is_some() => {
            b.read(node.field("index"));
            b.read_operand(node.field("object"), Expr::Index)
        }
        "call_expression" => {
            let callee = b.visit(node.field("function"), Usage::CALL);
            call(b, callee, node)
        }
        "instantiation_expression" => {
            let generic = b.visit(node.field("function"), usage);
            let args = node.items("type_arguments").map(|arg| b.read(arg)).collect();
            b.apply(generic, args)
        }
        "new_expression" | "const_object_expression" => construction(b, node),
        "cascade" => cascade(b, node),
        "await_expression" => b.read_operand(node.first(), Expr::Unwrap),
        "unary_expression" if node.has("await_expression") => b.read(node.first()),
        "parenthesized_expression" | "null_assertion_expression" | "assignable_expression" => {
            b.visit(node.first(), usage)
        }
        "function_body" | "function_expression_body" => b.visit(node.first(), usage),
        "type_cast_expression" => {
            b.read(node.first());
            node.child("type_cast").map_or(ExprId::UNKNOWN, |cast| written_type(b, cast))
        }
        "type_test_expression" => type_test(b, node),
        "if_null_expression" => {
            let values: Vec<_> = node.children().map(|operand| b.visit(operand, usage)).collect();
            values.into_iter().fold(ExprId::UNKNOWN, ExprId::or)
        }
        "assignment_expression" => b.read_assignment(node),
        "postfix_expression" => b.visit(node.first(), Usage::WRITE),
        "function_expression" => b.scoped(|b| {
            let params = functions::parameters(b, node.field("parameters"), usage.expected).into();
            let result = b.function_body(ExprId::UNKNOWN, |b| b.read(node.field("body")));
            b.add(Expr::Function { params, result })
        }),
        "string_literal" if !b.text(node).contains('$') => b.string(node, "String"),
        "list_literal" => {
            let parts: Vec<_> = node
                .children()
                .map(|part| b.read(if part.is("type_arguments") { part.first() } else { Some(part) }))
                .collect();
            let element = parts.first().copied().filter(|_| node.has("type_arguments") || parts.len() == 1);
            b.builtin("List", &[element.unwrap_or_default()])
        }
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "library_import" => directive(b, node, ImportKind::Binding),
        "library_export" | "part_directive" => directive(b, node, ImportKind::Export),
        "part_of_directive" => directive(b, node, ImportKind::OuterPackage),
        "class_declaration" | "extension_type_declaration" => class(b, node, Kind::Class),
        "mixin_declaration" => class(b, node, Kind::Trait),
        "enum_declaration" => class(b, node, Kind::Enum),
        "enum_entry" => enum_entry(b, node),
        "extension_declaration" => extension(b, node),
        "type_alias" => type_alias(b, node),
        "top_level_variable_declaration" => variables(b, node, node),
        "member_declaration"
        | "function_declaration"
        | "getter_declaration"
        | "setter_declaration"
        | "local_function_declaration" => {
            functions::declaration(b, node);
        }
        "initialized_variable_declaration" => {
            let written = written_type(b, node);
            for variable in [node].into_iter().chain(node.children().filter(|part| part.is("initialized_identifier"))) {
                let given = b.visit(variable.field("value"), Usage::expecting(written));
                b.local(variable.field("name"), Kind::Variable, written.or(given));
            }
        }
        "variable_pattern" => {
            let value = written_type(b, node);
            b.local(node.field("name"), Kind::Variable, value);
        }
        "object_pattern" => object_pattern(b, node),
        "for_statement" | "for_element" if node.has("in") => b.scoped(|b| {
            let element = b.read_operand(node.field("value"), Expr::Element);
            let value = written_type(b, node).or(element);
            b.local(node.field("name"), Kind::Variable, value);
            b.read_all(node.children().filter(|part| part.kind().ends_with("_pattern") || part.field_name() == "body"));
        }),
        "try_statement" => b.scoped(|b| {
            let mut caught = ExprId::UNKNOWN;
            for part in node.children() {
                b.local(part.field("exception"), Kind::Variable, caught);
                b.local(part.field("stack_trace"), Kind::Variable, ExprId::UNKNOWN);
                caught = if part.is("catch_clause") { ExprId::UNKNOWN } else { b.read(part) };
            }
        }),
        "return_statement" => b.returned(node.first()),
        "library_name" | "label" | "break_statement" | "continue_statement" => {}
        "block"
        | "for_statement"
        | "for_element"
        | "if_statement"
        | "switch_statement_case"
        | "switch_expression_case" => {
            b.scoped(|b| b.read_children(node));
        }
        _ => b.read_children(node),
    }
}

pub fn this(b: &mut Builder<'_>, is_super: bool) -> ExprId {
    let class = b.around(|def| def.kind.is_container());
    class.map_or(ExprId::UNKNOWN, |id| b.add(if is_super { Expr::Super(id) } else { Expr::This(id) }))
}

fn call(b: &mut Builder<'_>, callee: ExprId, node: Node<'_>) -> ExprId {
    let args = arguments(b, callee, node);
    b.derive(callee, |callee| Expr::Call { callee, args })
}

/// Reads the arguments of a call, and gives the positional ones. The name of any other may be a field's.
pub fn arguments(b: &mut Builder<'_>, callee: ExprId, call: Node<'_>) -> List {
    let all = call.child("arguments").into_iter().flat_map(Node::children);
    let positional: Vec<_> = all.clone().filter(|argument| !argument.is("named_argument")).collect();
    for argument in all.filter(|argument| argument.is("named_argument")) {
        let name = argument.child("label").and_then(Node::first);
        let field = b.use_member(callee, name, Space::Key, Role::Write);
        b.visit(argument.children().last(), Usage::expecting(field));
    }
    b.arguments(callee, positional.into_iter(), visit)
}

fn construction(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.field("type") else { return b.read_opaque(node) };
    let mut callee = type_name(b, written, Role::Call).unwrap_or_default();
    b.read(written.child("type_arguments"));
    if let Some(name) = node.field("constructor") {
        callee = b.use_member(callee, Some(name), Space::Callable, Role::Call);
    }
    call(b, callee, node)
}

/// `target..save()..name = value`
fn cascade(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let target = b.read(node.first());
    for section in node.children().skip(1) {
        let mut parts = section.children();
        if let Some(first) = parts.next() {
            cascade_step(b, target, first, if section.has("=") { Role::Write } else { Role::Reference });
        }
        b.read_all(parts);
    }
    target
}

fn cascade_step(b: &mut Builder<'_>, target: ExprId, node: Node<'_>, role: Role) -> ExprId {
    let inner = node.first().filter(|inner| inner.kind().starts_with("cascade_"));
    let of = inner.map_or(target, |inner| cascade_step(b, target, inner, Role::Reference));
    let name = node.field("property").or(node.child("identifier").filter(|_| !node.has("[")));
    match name {
        Some(_) if node.has("arguments") => {
            let callee = b.use_member(of, name, Space::Callable, Role::Call);
            call(b, callee, node)
        }
        Some(_) => b.use_member(of, name, Space::Value, role),
        None if node.has("arguments") => call(b, of, node),
        None => {
            b.read_all(node.children().skip(usize::from(inner.is_some())));
            if node.has("[") { ExprId::UNKNOWN } else { of }
        }
    }
}

/// After `x is T`, and also after `x is! T` and a jump, `x` may be used as a `T`.
fn type_test(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let subject = b.read(node.first());
    let tested = node.child("type_test").map_or(ExprId::UNKNOWN, |test| written_type(b, test));
    if let (Some(variable), &Expr::Local(_, declared)) = (node.first(), b.expr(subject)) {
        let (name, either) = (b.name(variable), b.known_union([tested, declared]));
        b.narrow(name, either);
    }
    b.builtin("bool", &[])
}

/// `Point(:final x, y: var height)`
fn object_pattern(b: &mut Builder<'_>, node: Node<'_>) {
    let class = type_name(b, node, Role::Type).unwrap_or_default();
    let object = b.instance(class, &[]);
    let mut labelled = None;
    for part in node.children().filter(|part| !part.is("type_identifier")) {
        match (part.kind(), part.field("name")) {
            ("label", _) => labelled = Some(b.use_member(object, part.first(), Space::Value, Role::Reference)),
            ("variable_pattern", Some(name)) => {
                let field =
                    labelled.take().unwrap_or_else(|| b.use_member(object, Some(name), Space::Value, Role::Reference));
                let value = written_type(b, part).or(field);
                b.local(name, Kind::Variable, value);
            }
            _ => {
                labelled = None;
                b.read(part);
            }
        }
    }
}
