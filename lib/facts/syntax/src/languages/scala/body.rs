//! Scala statements and expressions.

use cx_facts::List;

use super::{definitions, enclosing_class, import, is_name, patterns, types};
use crate::prelude::*;

/// Bound to what `_` stands for in the argument being read.
const PLACEHOLDER: &str = "<placeholder>";

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" | "operator_identifier" => match b.text(node) {
            "this" => enclosing_class(b, Expr::This),
            "_root_" => b.module(""),
            "super" => enclosing_class(b, Expr::Super),
            _ => b.use_name(node, usage.space(), usage.role),
        },
        "wildcard" => {
            let name = b.intern(PLACEHOLDER);
            b.binding(name).map_or(ExprId::UNKNOWN, |(value, _)| value)
        }
        "field_expression" => {
            let of = b.read(node.field("value"));
            match node.field("field") {
                Some(this) if b.text(this) == "this" => b.instance(of, &[]),
                field => b.use_member(of, field, usage.space(), usage.role),
            }
        }
        "generic_function" => {
            let of = b.visit(node.field("function"), usage);
            let args = types::all(b, node.field("type_arguments"));
            match node.field("function").and_then(|function| function.field("field")).map(|name| b.text(name)) {
                Some("asInstanceOf") => args.first().copied().unwrap_or_default(),
                _ => b.derive(of, |of| Expr::Apply { of, args: args.into() }),
            }
        }
        "call_expression" => call(b, node),
        "infix_expression" => infix(b, node),
        "postfix_expression" => {
            let of = b.read(node.first());
            b.use_member(of, node.children().nth(1), Space::Value, Role::Reference)
        }
        "instance_expression" => definitions::creation(b, node),
        "lambda_expression" | "colon_argument" => b.scoped(|b| lambda(b, node, usage.expected)),
        "case_block" | "indented_cases" => {
            let subject = b.parameter_of(usage.expected, 0);
            let result = cases(b, node, subject);
            b.add(Expr::Function { params: [ExprId::UNKNOWN].into(), result })
        }
        "match_expression" => {
            let subject = b.read(node.field("value"));
            node.field("body").map_or(ExprId::UNKNOWN, |body| cases(b, body, subject))
        }
        "block" | "indented_block" => b.scoped(|b| code(b, node, node.children(), usage.expected)),
        "parenthesized_expression" => b.visit(node.first(), usage),
        "tuple_expression" => {
            let parts = node.children().map(|part| b.read(part)).collect();
            b.add(Expr::Tuple(parts))
        }
        "ascription_expression" => b.read_sequence(node.children(), Usage::READ),
        "if_expression" => {
            b.read_all(node.fields("condition"));
            let branches = ["consequence", "alternative"].map(|branch| b.read(node.field(branch)));
            b.branch_value(branches)
        }
        "try_expression" => {
            let values: Vec<_> = node.children().map(|part| b.read(part)).collect();
            values.first().copied().unwrap_or_default()
        }
        "string" => b.string(node, "String"),
        "interpolated_string_expression" => {
            let parts = node.child("interpolated_string").into_iter().flat_map(Node::children);
            parts.for_each(|part| b.read_children(part));
            let value = b.string(node, "String");
            let is_plain = node.first().is_some_and(|prefix| matches!(b.text(prefix), "s" | "f" | "raw"));
            if is_plain { value } else { ExprId::UNKNOWN }
        }
        "integer_literal" => b.builtin(if b.text(node).ends_with(['l', 'L']) { "Long" } else { "Int" }, &[]),
        "floating_point_literal" => b.builtin("Double", &[]),
        "boolean_literal" => b.builtin("Boolean", &[]),
        "character_literal" => b.builtin("Char", &[]),
        _ if types::is_type(&node) => types::type_as(b, node, Role::Type),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "package_clause" => b.read_uses(node.field("body")),
        "import_declaration" | "export_declaration" => import(b, node),
        "class_definition" | "object_definition" | "full_enum_case" => definitions::class(b, node, Kind::Class),
        "trait_definition" => definitions::class(b, node, Kind::Trait),
        "enum_definition" => definitions::class(b, node, Kind::Enum),
        "package_object" => definitions::class(b, node, Kind::Module),
        "simple_enum_case" => definitions::enum_case(b, node),
        "type_definition" => definitions::type_definition(b, node),
        "function_definition" | "function_declaration" | "given_definition" => definitions::function(b, node),
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => definitions::value(b, node),
        "extension_definition" => b.scoped(|b| {
            for part in node.children() {
                match part.kind() {
                    "parameters" => {
                        definitions::parameters(b, part);
                    }
                    "type_parameters" => {}
                    _ => b.read_uses(part),
                }
            }
        }),
        "assignment_expression" => {
            b.read_assignment(node);
        }
        "arguments" => {
            arguments(b, ExprId::UNKNOWN, ExprId::UNKNOWN, node);
        }
        "for_expression" => b.scoped(|b| {
            node.child("enumerators").into_iter().flat_map(Node::children).for_each(|step| enumerator(b, step));
            b.read(node.field("body"));
        }),
        "case_clause" | "catch_clause" => {
            case(b, node, ExprId::UNKNOWN);
        }
        "end_marker" | "modifiers" => {}
        _ => b.read_children(node),
    }
}

fn enumerator(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(pattern) = node.first().filter(|first| !first.is("guard")) else {
        b.read_children(node);
        return;
    };
    let given = b.read(node.children().nth(1));
    let value = if node.has("=") { given } else { b.derive(given, Expr::Element) };
    patterns::bind(b, pattern, value);
    b.read_sequence(node.children().skip(2), Usage::READ);
}

fn cases(b: &mut Builder<'_>, node: Node<'_>, subject: ExprId) -> ExprId {
    let values: Vec<_> = node.children().map(|clause| case(b, clause, subject)).collect();
    b.branch_value(values)
}

fn case(b: &mut Builder<'_>, node: Node<'_>, subject: ExprId) -> ExprId {
    b.scoped(|b| {
        if let Some(pattern) = node.field("pattern") {
            patterns::bind(b, pattern, subject);
        }
        code(b, node, node.children().filter(|part| part.field_name() != "pattern"), ExprId::UNKNOWN)
    })
}

/// The statements of `block`. Even among a class's members, what they define is their own.
fn code<'t>(b: &mut Builder<'_>, block: Node<'_>, nodes: impl Iterator<Item = Node<'t>>, expected: ExprId) -> ExprId {
    let parent = b.parent;
    b.parent = parent.filter(|id| !b.defs[id.index()].kind.is_container());
    let value = b.function_body(expected, |b| {
        definitions::hoist_functions(b, block);
        b.read_sequence(nodes, Usage::expecting(expected))
    });
    b.parent = parent;
    value
}

fn lambda(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> ExprId {
    let is_head = |part: &Node<'_>| matches!(part.field_name(), "parameters" | "lambda_start" | "type_parameters");
    let Some(head) = node.children().filter(is_head).last() else {
        return b.read_sequence(node.children(), Usage::expecting(expected));
    };
    let written: Vec<_> = if head.is("bindings") { head.children().collect() } else { vec![head] };
    for (index, parameter) in written.iter().enumerate() {
        let declared = types::declared(b, *parameter, "type");
        let value = if declared == ExprId::UNKNOWN { b.parameter_of(expected, index) } else { declared };
        b.local(parameter.field("name").or(Some(*parameter)).filter(is_name), Kind::Parameter, value);
    }
    let result = code(b, node, node.children().filter(|part| !is_head(part)), ExprId::UNKNOWN);
    b.add(Expr::Function { params: vec![ExprId::UNKNOWN; written.len()].into(), result })
}

/// Whether an expression starts with `_`, which makes a function of it.
fn has_placeholder(node: Node<'_>) -> bool {
    let is_chain = |node: &Node<'_>| {
        matches!(node.kind(), "field_expression" | "call_expression" | "infix_expression" | "prefix_expression")
    };
    let mut starts = std::iter::successors(Some(node), |node| node.first().filter(|_| is_chain(node)));
    is_chain(&node) && starts.any(|start| start.is("wildcard"))
}

fn argument(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let only = node.first().filter(|_| node.is("block") && node.children().count() == 1);
    if !has_placeholder(only.unwrap_or(node)) {
        return b.visit(node, usage);
    }
    let result = b.scoped(|b| {
        let (name, value) = (b.intern(PLACEHOLDER), b.parameter_of(usage.expected, 0));
        b.bind(name, value);
        b.read(node)
    });
    b.add(Expr::Function { params: [ExprId::UNKNOWN].into(), result })
}

/// Reads a list of arguments, or the block that stands for one. Their names may be fields of `holder`.
pub fn arguments(b: &mut Builder<'_>, callee: ExprId, holder: ExprId, list: Node<'_>) -> List {
    if !list.is("arguments") {
        return b.arguments(callee, std::iter::once(list), argument);
    }
    let is_named =
        |node: &Node<'_>| node.is("assignment_expression") && node.field("left").as_ref().is_some_and(is_name);
    let mut args = b.arguments(callee, list.children().filter(|node| !is_named(node)), argument).into_vec();
    for named in list.children().filter(is_named) {
        b.use_member(holder, named.field("left"), Space::Key, Role::Write);
        if let Some(value) = named.field("right") {
            argument(b, value, Usage::READ);
        }
        args.push(ExprId::UNKNOWN);
    }
    args.into()
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let recorded = b.refs.len();
    let function = b.visit(node.field("function"), Usage::CALL);
    let named = if let Expr::Apply { of, .. } = b.expr(function) { *of } else { function };
    let is_callee = |index: &usize| b.refs[*index].expr == named && !matches!(b.expr(named), Expr::Call { .. });
    let callee_use = (recorded..b.refs.len()).rev().find(is_callee);
    // Whatever is no function is called through its `apply`, which the rules know.
    let called = b.builtin("<called>", &[function]);
    let callee = b.member(called, "apply", Space::Callable);
    let holder = match *b.expr(named) {
        Expr::Member { of, name, .. } if b.names[name.index()] == "copy" => of,
        _ => named,
    };
    let args = node.field("arguments").map(|list| arguments(b, callee, holder, list)).unwrap_or_default();
    if let Some(index) = callee_use {
        b.refs[index].expr = b.add(Expr::Call { callee: named, args: args.clone() });
    }
    b.add(Expr::Call { callee, args })
}

fn infix(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(operator) = node.field("operator") else { return b.read_opaque(node) };
    // An operator that ends in a colon belongs to its right side.
    let (receiver, operand) = if b.text(operator).ends_with(':') { ("right", "left") } else { ("left", "right") };
    let of = b.read(node.field(receiver));
    if matches!(b.text(operator), "==" | "!=" | "&&" | "||") {
        b.read(node.field(operand));
        return b.builtin("Boolean", &[]);
    }
    let callee = b.use_member(of, Some(operator), Space::Callable, Role::Call);
    b.overloaded_call(callee, node.field(operand).into_iter(), argument)
}
