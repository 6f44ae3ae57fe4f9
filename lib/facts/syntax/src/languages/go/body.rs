//! Go statements and expressions.

use super::{function, imports, optional_type, signature, type_of, types, values};
use crate::prelude::*;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" if b.text(node) == "_" => ExprId::UNKNOWN,
        "identifier" => b.use_name(node, Space::Value, usage.role),
        "selector_expression" => {
            let of = b.read(node.field("operand"));
            b.use_member(of, node.field("field"), Space::Value, usage.role)
        }
        "call_expression" => call(b, node),
        "interpreted_string_literal" | "raw_string_literal" => b.string(node, "string"),
        "int_literal" => b.builtin("int", &[]),
        "composite_literal" => {
            let value = optional_type(b, node.field("type"));
            b.visit(node.field("body"), Usage::expecting(value));
            value
        }
        "literal_value" => literal(b, node, usage.expected),
        "literal_element" | "parenthesized_expression" => b.visit(node.first(), usage),
        "variadic_argument" => {
            let list = b.visit(node.first(), usage);
            b.derive(list, Expr::Element)
        }
        "unary_expression" => {
            let value = b.read(node.field("operand"));
            if node.has("<-") { b.derive(value, Expr::Element) } else { value }
        }
        "binary_expression" => {
            let [left, right] = ["left", "right"].map(|side| b.read(node.field(side)));
            let is_literal = node.field("left").is_some_and(|left| left.kind().ends_with("_literal"));
            if is_literal { right } else { left }
        }
        "index_expression" | "slice_expression" => {
            let of = b.visit(node.field("operand"), usage);
            b.read_all(node.children().skip(1));
            if node.is("index_expression") { b.derive(of, Expr::Index) } else { of }
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            b.read(node.field("operand"));
            optional_type(b, node.field("type"))
        }
        "func_literal" => b.scoped(|b| {
            let value = signature(b, node, None);
            b.function_body(ExprId::UNKNOWN, |b| node.field("body").map_or(value, |body| b.read_opaque(body)));
            value
        }),
        "type_identifier" | "type_instantiation_expression" => type_of(b, node),
        kind if kind.ends_with("_type") => type_of(b, node),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "package_clause" => b.package = node.first().map(|name| b.name(name)).unwrap_or_default(),
        "import_declaration" => imports(b, node),
        "function_declaration" | "method_declaration" => function(b, node),
        "type_declaration" => types(b, node),
        "const_declaration" => values(b, node, Kind::Constant),
        "var_declaration" => values(b, node, Kind::Variable),
        "short_var_declaration" | "assignment_statement" | "receive_statement" => {
            let count = node.items("left").count();
            let given = node.field("right").map(|right| spread(b, right, count)).unwrap_or_default();
            assign(b, node, &given);
        }
        "range_clause" => {
            let over = b.read(node.field("right"));
            let given = [b.derive(over, Expr::Key), b.derive(over, Expr::Element)];
            assign(b, node, &given);
        }
        "inc_statement" | "dec_statement" => {
            b.visit(node.first(), Usage::WRITE);
        }
        "type_switch_statement" => b.scoped(|b| type_switch(b, node)),
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case" => b.scoped(|b| b.read_children(node)),
        _ => b.read_children(node),
    }
}

/// The values that `count` variables get from the right side of an assignment.
pub fn spread(b: &mut Builder<'_>, right: Node<'_>, count: usize) -> Vec<ExprId> {
    let nodes: Vec<_> = if right.is("expression_list") { right.children().collect() } else { vec![right] };
    let given: Vec<_> = nodes.iter().map(|node| b.read(*node)).collect();
    match given[..] {
        [results] if count > 1 && nodes[0].is("call_expression") => (0..count).map(|nth| b.nth(results, nth)).collect(),
        _ => given,
    }
}

fn assign(b: &mut Builder<'_>, node: Node<'_>, given: &[ExprId]) {
    for (index, target) in node.items("left").enumerate() {
        let name = b.name(target);
        // `:=` reuses a variable of the same scope.
        let is_known = b.binding(name).is_some_and(|(_, depth)| depth == b.depth());
        if node.has(":=") && !is_known && b.text(target) != "_" {
            b.local(target, Kind::Variable, given.get(index).copied().unwrap_or_default());
        } else {
            b.visit(target, Usage::WRITE);
        }
    }
}

fn type_switch(b: &mut Builder<'_>, node: Node<'_>) {
    b.read(node.field("initializer"));
    let subject = b.read(node.field("value"));
    let alias = node.items("alias").next().map(|alias| {
        b.local(alias, Kind::Variable, subject);
        b.name(alias)
    });
    for case in node.children().filter(|child| child.field_name().is_empty()) {
        b.scoped(|b| {
            let types: Vec<_> = case.fields("type").map(|written| type_of(b, written)).collect();
            if let (Some(alias), [only]) = (alias, &types[..]) {
                b.narrow(alias, *only);
            }
            b.read_all(case.children().filter(|child| child.field_name() != "type"));
        });
    }
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut callee = b.visit(node.field("function"), Usage::CALL);
    let builtin = match b.expr(callee) {
        Expr::Name { name, .. } => b.names[name.index()],
        _ => "",
    };
    let type_args: Vec<_> = node.items("type_arguments").map(|arg| type_of(b, arg)).collect();
    callee = b.apply(callee, type_args);
    let mut args = Vec::new();
    for arg in node.items("arguments") {
        let is_type = args.is_empty() && matches!(builtin, "new" | "make") && !arg.kind().ends_with("_literal");
        args.push(if is_type { type_of(b, arg) } else { b.read(arg) });
    }
    match (builtin, args.first()) {
        ("new" | "make" | "append", Some(&first)) => first,
        _ => b.derive(callee, |callee| Expr::Call { callee, args: args.into() }),
    }
}

/// `{...}` of the type `of`. Only the elements of slices and maps may leave out their own type.
fn literal(b: &mut Builder<'_>, node: Node<'_>, of: ExprId) -> ExprId {
    let is_collection = matches!(b.expr(of), Expr::Builtin { .. });
    let element = Usage::expecting(b.derive(of, Expr::Element));
    for item in node.children() {
        if !item.is("keyed_element") {
            b.visit(item, element);
            continue;
        }
        match item.first().and_then(Node::first) {
            Some(key) if key.is("identifier") && !is_collection => {
                b.use_member(of, Some(key), Space::Key, Role::Write);
            }
            key => {
                let expected = b.derive(of, Expr::Key);
                b.visit(key, Usage::expecting(expected));
            }
        }
        b.visit(item.children().nth(1), element);
    }
    of
}
