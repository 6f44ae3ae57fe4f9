//! TOML: tables, and the keys in them.

use crate::keys::{Entry, Format};
use crate::prelude::*;

pub static FORMAT: Format = Format { grammar: LazyLock::new(|| Grammar::new(tree_sitter_toml_ng::LANGUAGE)), entries };

fn entries(node: Node<'_>) -> Vec<Entry<'_>> {
    node.children().filter_map(entry).collect()
}

fn entry(whole: Node<'_>) -> Option<Entry<'_>> {
    let value = match whole.kind() {
        "table" | "table_array_element" => Some(whole),
        "pair" => whole.child("inline_table"),
        _ => return None,
    };
    let key = whole.first()?;
    let (prefix, key) = if key.is("dotted_key") { (key.first(), key.children().last()?) } else { (None, key) };
    Some(Entry { whole, key, prefix, value })
}
