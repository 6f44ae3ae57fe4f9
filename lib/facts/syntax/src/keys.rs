//! The outer keys of a configuration file, whatever its syntax.

use std::sync::LazyLock;

use cx_facts::DefId;
use cx_record::Kind;
use cx_record::path::name_of;

use crate::builder::Builder;
use crate::tree::{Grammar, Node, Tree};

/// Larger files hold data rather than settings, and are not worth the time to parse.
const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 3;
/// A level that would bring a file past this many keys is left out whole.
const MAX_KEYS: usize = 300;

pub struct Format {
    pub grammar: LazyLock<Grammar>,
    /// The entries directly in a document or a value. A list has none.
    pub entries: for<'t> fn(Node<'t>) -> Vec<Entry<'t>>,
}

pub struct Entry<'t> {
    pub whole: Node<'t>,
    pub key: Node<'t>,
    /// What a dotted key has before its last part.
    pub prefix: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
}

pub fn outline<'s>(format: &'static Format, path: &str, text: &'s str) -> Option<Builder<'s>> {
    if text.len() > MAX_BYTES || is_lock_file(name_of(path)) {
        return None;
    }
    let tree = Tree::parse(&format.grammar, text)?;
    let mut b = Builder::new(text, tree.comments());
    let mut level: Vec<(Option<DefId>, Entry<'_>)> =
        (format.entries)(tree.root()).into_iter().map(|entry| (None, entry)).collect();
    for _ in 0..MAX_DEPTH {
        if b.defs.len() + level.len() > MAX_KEYS {
            break;
        }
        for (parent, entry) in std::mem::take(&mut level) {
            let id = define_key(&mut b, parent, &entry);
            let inner = entry.value.map(format.entries).unwrap_or_default();
            // What fits on one line is its own signature.
            if let Some(first) = inner.first().map(|first| first.whole.start())
                && let Some(line_end) = b.slice(entry.whole.start(), first).find('\n')
            {
                b.def(id).body = entry.whole.start() + line_end as u32;
            }
            level.extend(inner.into_iter().map(|entry| (Some(id), entry)));
        }
    }
    Some(b)
}

fn is_lock_file(name: &str) -> bool {
    name == "npm-shrinkwrap.json" || name.contains("-lock.") || name.contains(".lock.")
}

fn define_key(b: &mut Builder<'_>, parent: Option<DefId>, entry: &Entry<'_>) -> DefId {
    let key = b.text(entry.key);
    let quote = u32::from(key.len() > 1 && key.starts_with(['"', '\'']) && key.ends_with(['"', '\'']));
    let end = entry.whole.start() + b.text(entry.whole).trim_end().len() as u32;
    let id =
        b.define_at(Kind::Key, parent, entry.whole.start()..end, entry.key.start() + quote..entry.key.end() - quote);
    b.def(id).owner = entry.prefix.map(|prefix| b.name(prefix)).unwrap_or_default();
    id
}
