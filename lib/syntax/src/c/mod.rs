use std::sync::LazyLock;

use crate::builder::Builder;
use crate::tree::{Grammar, Node};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
pub static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));

pub fn extract(_: &mut Builder<'_>, _: Node<'_>) {}

/// The text that the grammar sees. Every offset stays as it is.
pub fn prepare(text: &str) -> std::borrow::Cow<'_, str> {
    text.into()
}
