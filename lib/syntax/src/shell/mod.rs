use std::sync::LazyLock;

use crate::builder::Builder;
use crate::tree::{Grammar, Node};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_bash::LANGUAGE));

pub fn extract(_: &mut Builder<'_>, _: Node<'_>) {}
