//! The routes of Spring, as Kotlin writes them.

use crate::languages::java::routes::FRAMEWORKS;
use crate::prelude::*;
use crate::routes::{self, Shape};

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
}

fn shape_of(node: Node<'_>) -> Shape<'_> {
    let decorators = || node.child("modifiers").into_iter().flat_map(Node::children).filter_map(Node::first).collect();
    match node.kind() {
        "constructor_invocation" => {
            Shape::call(node.first(), |_| false, node.child("value_arguments").into_iter().flat_map(Node::children))
        }
        "identifier" | "user_type" | "navigation_expression" => Shape::last_name(node),
        "string_literal" => Shape::Text,
        "binary_expression" => Shape::of_two(Shape::Sum, node, "left", "right"),
        "collection_literal" => Shape::List,
        "value_argument"
            if let (true, Some(key), Some(value)) = (node.has("="), node.first(), node.children().last()) =>
        {
            Shape::Pair(key, value)
        }
        "value_argument" => Shape::of_one(Shape::Wrapper, node.first()),
        "function_declaration" => Shape::Function { decorators: decorators() },
        "class_declaration" => Shape::Class { decorators: decorators() },
        _ => Shape::Other,
    }
}
