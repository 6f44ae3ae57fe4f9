//! JSON, with or without comments.

use crate::keys::{Entry, Format};
use crate::prelude::*;

pub static FORMAT: Format = Format { grammar: LazyLock::new(|| Grammar::new(tree_sitter_json::LANGUAGE)), entries };

fn entries(node: Node<'_>) -> Vec<Entry<'_>> {
    match node.kind() {
        "document" => node.children().flat_map(entries).collect(),
        "object" => node.children().filter_map(entry).collect(),
        _ => Vec::new(),
    }
}

fn entry(whole: Node<'_>) -> Option<Entry<'_>> {
    Some(Entry { whole, key: whole.field("key")?, prefix: None, value: whole.field("value") })
}
