//! The routes of ASP.NET: its controllers, minimal APIs and pages.

use cx_facts::routing::{Route, Router};

use crate::prelude::*;
use crate::routes::{self, Action, Decorator, Framework, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

static FRAMEWORKS: &[Framework] = &[Framework {
    name: "aspnet",
    marks: &[
        "AspNetCore",
        "[Http",
        "[Route(",
        "Controller\n",
        ": Controller",
        ".MapGet(",
        ".MapPost(",
        ".MapGroup(",
        ".MapPut(",
        ".MapDelete(",
    ],
    calls: &[("MapGet MapPost MapPut MapPatch MapDelete", Action::Route), ("MapGroup", Action::Group)],
    decorators: &[("Route HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions", Decorator::Route)],
    router_endings: &["app", "webapplication", "routebuilder", "groupbuilder", "endpoints"],
    conventional_actions: Some(("Controller", "[controller]/[action]")),
    ..Framework::DEFAULT
}];

/// Adds the route of a Razor file that has `@page`, followed by `line`. Unless that starts at the root, it goes on
/// from the file's path.
pub fn add_page(b: &mut Builder<'_>, class: DefId, line: &str) {
    let written = line.trim_matches('"');
    let (area, page) = b.path.rsplit_once("Pages/").unwrap_or(("", b.path));
    let area = area.split_once("Areas/").map_or("", |(_, area)| area);
    let page = page.trim_end_matches(".cshtml");
    let path = if written.starts_with('/') {
        written.to_owned()
    } else {
        format!("{area}{}/{written}", page.trim_end_matches("Index"))
    };
    let handler = if b.def(class).name == NameId::NONE { ExprId::UNKNOWN } else { b.add(Expr::Def(class)) };
    let route = Route::plain(Router::File, b.range_of(line), path.trim_end_matches('/'));
    b.routing.routes.push(Route { handler, ..route });
}

fn shape_of(node: Node<'_>) -> Shape<'_> {
    let decorators = || node.children().filter(|part| part.is("attribute_list")).flat_map(Node::children).collect();
    match node.kind() {
        "attribute" => Shape::call(
            node.field("name"),
            |_| false,
            node.child("attribute_argument_list").into_iter().flat_map(Node::children),
        ),
        "invocation_expression" => {
            Shape::call(node.field("function"), |kind| kind == "member_access_expression", node.items("arguments"))
        }
        "identifier" | "member_access_expression" => Shape::last_name(node),
        "string_literal" | "interpolated_string_expression" => Shape::Text,
        "binary_expression" => Shape::of_two(Shape::Sum, node, "left", "right"),
        "argument" | "attribute_argument" => match (node.field("name"), node.children().last()) {
            (Some(key), Some(value)) => Shape::Pair(key, value),
            (_, value) => Shape::of_one(Shape::Wrapper, value),
        },
        "method_declaration" | "lambda_expression" => Shape::Function { decorators: decorators() },
        "class_declaration" => Shape::Class { decorators: decorators() },
        "variable_declarator" if let Some((name, value)) = node.field("name").zip(node.after("=")) => {
            Shape::Assignment(name, value)
        }
        "return_statement" => Shape::of_one(Shape::Return, node.first()),
        _ => Shape::Other,
    }
}
