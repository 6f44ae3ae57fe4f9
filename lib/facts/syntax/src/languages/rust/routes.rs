//! The routes of axum, also where utoipa describes them in attributes.

use cx_facts::routing::{Route, Router, VERBS};

use crate::prelude::*;
use crate::routes::{self, Action, Framework, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
    if b.source.contains("utoipa::path") {
        read_described(b, root);
    }
}

/// Reads each `#[utoipa::path(get, path = "…")]` in a module, for the function after it.
fn read_described(b: &mut Builder<'_>, module: Node<'_>) {
    let mut described = None;
    for item in module.children() {
        match (item.kind(), item.first()) {
            ("attribute_item", Some(attribute)) if b.text(attribute).starts_with("utoipa::path") => {
                described = attribute.field("arguments");
            }
            ("function_item", _) if let Some(arguments) = described.take() => add_described(b, arguments, item),
            ("mod_item", _) if let Some(body) = item.field("body") => read_described(b, body),
            _ => {}
        }
    }
}

fn add_described(b: &mut Builder<'_>, arguments: Node<'_>, function: Node<'_>) {
    let words = arguments.children().map(|word| b.text(word).to_uppercase());
    let verbs = Vec::from_iter(words.filter(|word| VERBS.contains(&word.as_str())));
    let path = arguments.children().skip_while(|word| b.text(*word) != "path").nth(1);
    let name = function.field("name").map(Node::start);
    let handler = b.defs.iter().position(|def| Some(def.at) == name);
    if let Some((path, handler)) = path.filter(|path| path.is("string_literal")).zip(handler) {
        let route = Route::plain(Router::File, arguments.start()..function.end(), b.text(path).trim_matches('"'));
        let handler = b.add(Expr::Def(DefId(handler as u32)));
        b.routing.routes.push(Route { at: path.start(), verbs, handler, ..route });
    }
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
