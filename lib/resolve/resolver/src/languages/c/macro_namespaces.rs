//! The namespaces that a macro such as `LIB_BEGIN_NAMESPACE` opens around a part of a file.

use crate::memo;
use crate::prelude::*;

/// Those around the offset `at`, outermost first. Without an offset, those around the longest such part.
pub fn around(index: &Index, file: FileId, at: Option<u32>) -> Vec<&str> {
    let outline = index.outline(file);
    let stretches = outline.imports.iter().filter(|import| import.kind == ImportKind::OuterPackage);
    let holding = stretches.filter(|stretch| at.is_none_or(|at| (stretch.start..stretch.end).contains(&at)));
    let Some(stretch) = holding.max_by_key(|stretch| stretch.end - stretch.start) else { return Vec::new() };
    let name = outline.name(stretch.alias);
    let opened = memo::keep(index, format!("opened by {name}"), || opened_by(index, name), |_| true);
    opened.iter().map(|def| def.name(index)).collect()
}

fn opened_by(index: &Index, name: &str) -> Vec<DefRef> {
    let inside = |definition: DefRef| {
        let (outline, found) = (index.outline(definition.file), definition.get(index));
        let ids = outline.named_within(found.at..found.end).filter(|&id| outline.def(id).kind == Kind::Module);
        Vec::from_iter(ids.map(|id| DefRef { id, ..definition }))
    };
    DefRef::all_named(index, name).map(inside).find(|opened| !opened.is_empty()).unwrap_or_default()
}
