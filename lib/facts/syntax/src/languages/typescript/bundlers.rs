//! The aliases in the configuration of Vite, webpack, Jest and their like, as far as they are written out.

use cx_facts::Mapping;
use cx_record::path::{join, stem_of};

use crate::prelude::*;

/// Reads the value of `key` if that lists aliases in a configuration file.
pub fn read_option(b: &mut Builder<'_>, key: &str, value: Node<'_>) {
    if !matches!(key, "alias" | "moduleNameMapper") || !is_configuration(b.path) {
        return;
    }
    for entry in value.children() {
        let option = |name: &str| {
            let has_name = |pair: &Node<'_>| pair.field("key").is_some_and(|key| b.text(key) == name);
            entry.children().find(has_name)?.field("value")
        };
        let (alias, target) = (entry.field("key").or(option("find")), entry.field("value").or(option("replacement")));
        let Some((alias, target)) = alias.zip(target) else { continue };
        let Some(target) = written_path(b, target) else { continue };
        let mappings = mappings(b.text(alias).trim_matches(['"', '\'']), &target);
        b.build.get_or_insert_default().aliases.extend(mappings);
    }
}

fn is_configuration(path: &str) -> bool {
    let stem = stem_of(path);
    path.contains(".config.") || ["webpack", "rollup", "vite", ".babelrc"].iter().any(|tool| stem.starts_with(tool))
}

/// The strings in an expression such as `path.resolve(__dirname, "src", "lib")`, as a path from the file's folder.
fn written_path(b: &Builder<'_>, node: Node<'_>) -> Option<String> {
    fn collect<'s>(b: &Builder<'s>, node: Node<'_>, parts: &mut Vec<&'s str>) {
        match node.kind() {
            "string_fragment" => parts.push(b.text(node).trim_start_matches("<rootDir>")),
            _ => node.children().for_each(|child| collect(b, child, parts)),
        }
    }
    let mut parts = Vec::new();
    collect(b, node, &mut parts);
    let is_known = !parts.is_empty() || b.text(node).contains("__dirname");
    is_known.then(|| parts.into_iter().fold(String::new(), |path, part| join(&path, part.trim_start_matches('/'))))
}

/// An alias stands for a path and for all below it. A regular expression is understood if it has one group at most.
fn mappings(alias: &str, target: &str) -> Vec<Mapping> {
    let mapping = |pattern: &str, target: &str| Mapping { pattern: pattern.to_owned(), target: target.to_owned() };
    let is_regex = alias.starts_with("/^");
    let alias = if is_regex { alias[1..].strip_suffix('/').unwrap_or(alias) } else { alias };
    let plain = alias.trim_start_matches('^').trim_end_matches('$').replace('\\', "");
    if plain.contains("(.*)") || plain.contains("(.+)") {
        vec![mapping(&plain.replace("(.*)", "*").replace("(.+)", "*"), &target.replace("$1", "*"))]
    } else if alias.ends_with('$') {
        vec![mapping(&plain, target)]
    } else {
        let plain = plain.trim_end_matches('/');
        vec![mapping(plain, target), mapping(&format!("{plain}/*"), &join(target, "*"))]
    }
}
