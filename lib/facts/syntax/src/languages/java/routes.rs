//! The routes of Spring.

use crate::prelude::*;
use crate::routes::{self, Decorator, Framework, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

pub static FRAMEWORKS: &[Framework] = &[Framework {
    name: "spring",
    marks: &["Mapping"],
    decorators: &[
        ("RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping", Decorator::Route),
        ("FeignClient", Decorator::Client),
    ],
    ..Framework::DEFAULT
}];

fn shape_of(node: Node<'_>) -> Shape<'_> {
    let decorators = || node.child("modifiers").into_iter().flat_map(Node::children).collect();
    match node.kind() {
        "annotation" | "marker_annotation" => Shape::call(node.field("name"), |_| false, node.items("arguments")),
        "identifier" | "field_access" => Shape::last_name(node),
        "string_literal" => Shape::Text,
        "binary_expression" => Shape::of_two(Shape::Sum, node, "left", "right"),
        "element_value_array_initializer" => Shape::List,
        "element_value_pair" => Shape::of_two(Shape::Pair, node, "key", "value"),
        "method_declaration" => Shape::Function { decorators: decorators() },
        "class_declaration" | "interface_declaration" => Shape::Class { decorators: decorators() },
        _ => Shape::Other,
    }
}
