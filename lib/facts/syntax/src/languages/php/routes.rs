//! The routes of Laravel.

use crate::prelude::*;
use crate::routes::{self, Action, Framework, Resource, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

/// An API has all of these but the last two, which show forms.
const ACTIONS: [(&str, &str, &str); 7] = [
    ("GET", "", "index"),
    ("POST", "", "store"),
    ("GET", "*", "show"),
    ("PUT PATCH", "*", "update"),
    ("DELETE", "*", "destroy"),
    ("GET", "create", "create"),
    ("GET", "*/edit", "edit"),
];
static RESOURCE: Resource = Resource { actions: &ACTIONS, parameter: None, needs_methods: false };
static API_RESOURCE: Resource = Resource { actions: ACTIONS.split_at(5).0, ..RESOURCE };

static FRAMEWORKS: &[Framework] = &[Framework {
    name: "laravel",
    marks: &["Route::", "->withRouting("],
    calls: &[
        ("get post put patch delete options any view redirect permanentRedirect", Action::Route),
        ("match", Action::RouteWithVerbs),
        ("resource", Action::Resource(&RESOURCE)),
        ("apiResource", Action::Resource(&API_RESOURCE)),
        ("group prefix", Action::Group),
        ("middleware", Action::Middleware),
        ("name as", Action::Name),
        ("controller", Action::Controller),
        ("only", Action::Only),
        ("except", Action::Except),
        ("withRouting", Action::Files(&[("web", ""), ("api", "api")])),
        ("require require_once", Action::Files(&[("", "")])),
    ],
    router_endings: &["router"],
    facade: Some("Route"),
    handler_is_first: true,
    ..Framework::DEFAULT
}];

fn shape_of(node: Node<'_>) -> Shape<'_> {
    let call = |receiver, name| match name {
        Some(name) => Shape::Call { receiver, name, arguments: node.items("arguments").collect() },
        None => Shape::Other,
    };
    match node.kind() {
        "scoped_call_expression" => call(node.field("scope"), node.field("name")),
        "member_call_expression" => call(node.field("object"), node.field("name")),
        "function_call_expression" => call(None, node.field("function")),
        "require_expression" | "require_once_expression" => {
            Shape::call(node.tokens().next(), |_| false, node.children())
        }
        "name" | "qualified_name" => Shape::last_name(node),
        "variable_name" => Shape::Name(node),
        "class_constant_access_expression" => Shape::of_one(Shape::Wrapper, node.first()),
        "string" | "encapsed_string" => Shape::Text,
        "binary_expression" => Shape::of_two(Shape::Sum, node, "left", "right"),
        "array_creation_expression" => Shape::List,
        "argument" | "array_element_initializer" => match Vec::from_iter(node.children())[..] {
            [key, value] => Shape::Pair(key, value),
            _ => Shape::of_one(Shape::Wrapper, node.first()),
        },
        "anonymous_function" | "arrow_function" => Shape::Function { decorators: Vec::new() },
        _ => Shape::Other,
    }
}
