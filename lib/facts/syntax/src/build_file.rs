//! What the readers of build files have in common.

use cx_facts::{Build, Mapping, NameId, Outline};
use serde_json::Value;

#[derive(Default)]
pub struct BuildFile {
    /// The package that it describes.
    pub package: Option<String>,
    pub build: Build,
}

impl BuildFile {
    /// Adds these facts to the file's outline. One that names a package has no body with names that would shift.
    pub fn add_to(self, outline: &mut Outline) {
        if outline.names.is_empty() {
            outline.names.push("");
        }
        if let Some(package) = self.package {
            outline.package = NameId(outline.names.len() as u32);
            outline.names.push(&package);
        }
        outline.build = Some(Box::new(self.build));
    }
}

/// The entries of an object. Any other value has none.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Every string in `value`, however deep.
pub fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(entries) => entries.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Maps `pattern` to each string in `targets`.
pub fn mappings(pattern: &str, targets: &Value) -> impl Iterator<Item = Mapping> {
    strings(targets).into_iter().map(|target| Mapping { pattern: pattern.to_owned(), target })
}
