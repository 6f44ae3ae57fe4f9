//! The routes of axum.

use crate::prelude::*;
use crate::routes::{self, Action, Framework, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

static FRAMEWORKS: &[Framework] = &[Framework {
    name: "axum",
    marks: &["axum", "Router::new()"],
    calls: &[
        ("Router.new", Action::Make),
        ("route", Action::RouteWithHandlers),
        ("nest merge", Action::Mount),
        ("layer route_layer", Action::Layer),
    ],
    router_endings: &["", "router"],
    ..Framework::DEFAULT
}];

fn shape_of(node: Node<'_>) -> Shape<'_> {
    let is_member = |kind: &str| matches!(kind, "field_expression" | "scoped_identifier");
    match node.kind() {
        "call_expression" => Shape::call(node.field("function"), is_member, node.items("arguments")),
        "identifier" | "scoped_identifier" | "field_expression" => Shape::last_name(node),
        "string_literal" | "raw_string_literal" => Shape::Text,
        "function_item" | "closure_expression" => Shape::Function { decorators: Vec::new() },
        "let_declaration" => Shape::of_two(Shape::Assignment, node, "pattern", "value"),
        "assignment_expression" => Shape::of_two(Shape::Assignment, node, "left", "right"),
        "return_expression" => Shape::of_one(Shape::Return, node.first()),
        "generic_function" | "await_expression" | "try_expression" => Shape::of_one(Shape::Wrapper, node.first()),
        "reference_expression" => Shape::of_one(Shape::Wrapper, node.field("value")),
        _ => Shape::Other,
    }
}
