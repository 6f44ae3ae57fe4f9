//! YAML: the mappings of every document in a file.

use crate::keys::{Entry, Format};
use crate::prelude::*;

pub static FORMAT: Format = Format { grammar: LazyLock::new(|| Grammar::new(tree_sitter_yaml::LANGUAGE)), entries };

fn entries(node: Node<'_>) -> Vec<Entry<'_>> {
    match node.kind() {
        // A template does not parse, but the pairs before its first directive do.
        "stream" | "document" | "block_node" | "flow_node" | "block_mapping" | "flow_mapping" | "ERROR" => {
            node.children().flat_map(entries).collect()
        }
        "block_mapping_pair" | "flow_pair" => {
            let key = node.field("key").and_then(|key| key.children().find(|part| part.kind().ends_with("_scalar")));
            Vec::from_iter(key.map(|key| Entry { whole: node, key, prefix: None, value: node.field("value") }))
        }
        _ => Vec::new(),
    }
}
