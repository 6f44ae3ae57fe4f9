//! The routes of `net/http`, gin, echo, chi, gorilla and Fiber.

use crate::prelude::*;
use crate::routes::{self, Action, Framework, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

const IN_CAPITALS: &str = "GET POST PUT PATCH DELETE HEAD OPTIONS Any";
const CAPITALISED: &str = "Get Post Put Patch Delete Head Options";

static FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "echo",
        marks: &["labstack/echo"],
        calls: &[
            ("echo.New", Action::Make),
            (IN_CAPITALS, Action::Route),
            ("Add Match", Action::RouteWithVerbs),
            ("Group", Action::Group),
            ("Use", Action::Mount),
        ],
        router_endings: &["", "echo", "group"],
        handler_is_first: true,
        ..Framework::DEFAULT
    },
    Framework {
        name: "gin",
        marks: &["gin-gonic/gin"],
        calls: &[
            ("gin.New gin.Default", Action::Make),
            (IN_CAPITALS, Action::Route),
            ("Handle Match", Action::RouteWithVerbs),
            ("Group", Action::Group),
            ("Use", Action::Mount),
        ],
        router_endings: &["", "engine", "routergroup", "router", "iroutes"],
        ..Framework::DEFAULT
    },
    Framework {
        name: "chi",
        marks: &["go-chi/chi", "gofiber/fiber"],
        calls: &[
            ("chi.NewRouter chi.NewMux fiber.New", Action::Make),
            (CAPITALISED, Action::Route),
            ("Method MethodFunc", Action::RouteWithVerbs),
            ("Route Group", Action::Group),
            ("Mount Use", Action::Mount),
            ("With", Action::Middleware),
        ],
        router_endings: &["router", "mux", "app"],
        ..Framework::DEFAULT
    },
    Framework {
        name: "net/http",
        marks: &[".HandleFunc(", ".Handle(", "gorilla/mux", "NewServeMux("],
        calls: &[
            ("NewServeMux mux.NewRouter", Action::Make),
            ("HandleFunc Handle", Action::Route),
            ("PathPrefix", Action::Group),
            ("Methods", Action::Verbs),
        ],
        router_endings: &["", "router", "mux"],
        ..Framework::DEFAULT
    },
];

fn shape_of(node: Node<'_>) -> Shape<'_> {
    match node.kind() {
        "call_expression" => {
            Shape::call(node.field("function"), |kind| kind == "selector_expression", node.items("arguments"))
        }
        "identifier" | "selector_expression" => Shape::last_name(node),
        "interpreted_string_literal" | "raw_string_literal" => Shape::Text,
        "binary_expression" => Shape::of_two(Shape::Sum, node, "left", "right"),
        "composite_literal" => Shape::of_one(Shape::Wrapper, node.field("body")),
        "literal_value" => Shape::List,
        "function_declaration" | "method_declaration" | "func_literal" => Shape::Function { decorators: Vec::new() },
        "short_var_declaration" | "assignment_statement" => Shape::of_two(Shape::Assignment, node, "left", "right"),
        "var_spec" => Shape::of_two(Shape::Assignment, node, "name", "value"),
        "return_statement" => Shape::of_one(Shape::Return, node.first()),
        "expression_list" | "unary_expression" | "literal_element" | "parenthesized_expression" => {
            Shape::of_one(Shape::Wrapper, node.first())
        }
        _ => Shape::Other,
    }
}
