//! The routes of Django, its REST framework, FastAPI and Flask.

use crate::prelude::*;
use crate::routes::{self, Action, Decorator, Framework, Resource, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

static VIEW_SET: Resource = Resource {
    actions: &[
        ("GET", "/", "list"),
        ("POST", "/", "create"),
        ("GET", "*/", "retrieve"),
        ("PUT", "*/", "update"),
        ("PATCH", "*/", "partial_update"),
        ("DELETE", "*/", "destroy"),
    ],
    parameter: Some("{pk}"),
    needs_methods: true,
};

static FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "django",
        marks: &["django.urls", "django.conf.urls", "urlpatterns", "Router("],
        calls: &[
            ("path re_path url", Action::Item),
            ("include", Action::Include),
            ("*Router", Action::Make),
            ("register", Action::Resource(&VIEW_SET)),
            ("urlpatterns.append urlpatterns.extend", Action::Mount),
        ],
        router_endings: &["router"],
        facade: Some("urlpatterns"),
        file_variable: Some("urlpatterns"),
        namespace_variable: Some("app_name"),
        ..Framework::DEFAULT
    },
    Framework {
        name: "rest_framework",
        marks: &["@action(", "ViewSet"],
        decorators: &[("action", Decorator::ExtraAction)],
        default_verbs: &["GET"],
        ..Framework::DEFAULT
    },
    // FastAPI and Flask have different names for what differs between them.
    Framework {
        name: "fastapi",
        marks: &["fastapi", "flask", ".route(", "router.", "app.get(", "app.post("],
        calls: &[
            ("*FastAPI *Router *Flask *Blueprint", Action::Make),
            ("Api", Action::MakeInside),
            ("Namespace", Action::MakeNamed),
            ("add_resource", Action::RoutesOfClass),
            ("include_router mount", Action::Mount),
            ("register_blueprint add_namespace", Action::MountInstead),
            ("add_api_route add_url_rule", Action::Route),
        ],
        decorators: &[("route api_route get post put patch delete head options websocket", Decorator::Route)],
        router_endings: &[""],
        default_verbs: &["GET"],
        ..Framework::DEFAULT
    },
];

fn shape_of(node: Node<'_>) -> Shape<'_> {
    match node.kind() {
        "call" => Shape::call(node.field("function"), |kind| kind == "attribute", node.items("arguments")),
        "identifier" | "attribute" => Shape::last_name(node),
        "string" => Shape::Text,
        "binary_operator" if node.has("+") => Shape::of_two(Shape::Sum, node, "left", "right"),
        "concatenated_string" if let (Some(first), Some(last)) = (node.first(), node.children().last()) => {
            Shape::Sum(first, last)
        }
        "list" | "tuple" | "set" => Shape::List,
        "keyword_argument" => Shape::of_two(Shape::Pair, node, "name", "value"),
        "function_definition" | "lambda" => Shape::Function { decorators: Vec::new() },
        "class_definition" => Shape::Class { decorators: Vec::new() },
        "assignment" | "augmented_assignment" => Shape::of_two(Shape::Assignment, node, "left", "right"),
        "return_statement" => Shape::of_one(Shape::Return, node.first()),
        "parenthesized_expression" | "list_splat" => Shape::of_one(Shape::Wrapper, node.first()),
        _ => Shape::Other,
    }
}
