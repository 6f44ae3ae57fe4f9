//! The namespaces that a macro such as `LIB_BEGIN_NAMESPACE` opens around a part of a file.

use crate::memo;
use crate::prelude::*;

/// Those around the offset `at`, outermost first. Without an offset, those around the longest part that is innermost.
pub fn around(index: &Index, file: FileId, at: Option<u32>) -> Vec<&str> {
    let outline = index.outline(file);
    // A stretch is recorded where it ends, so an inner one comes before its outer one.
    let stretches = || outline.imports.iter().filter(|import| import.kind == ImportKind::OuterPackage);
    let in_longest_innermost = || {
        let mut end_before = 0;
        let innermost = stretches().filter(|stretch| std::mem::replace(&mut end_before, stretch.end) <= stretch.start);
        innermost.max_by_key(|stretch| stretch.end - stretch.start).map(|stretch| stretch.start)
    };
    let Some(at) = at.or_else(in_longest_innermost) else { return Vec::new() };
    let mut holding = Vec::from_iter(stretches().filter(|stretch| (stretch.start..stretch.end).contains(&at)));
    holding.sort_by_key(|stretch| stretch.start);
    let opened = |stretch: &Import| {
        let name = outline.name(stretch.alias);
        memo::keep(index, format!("opened by {name}"), || opened_by(index, name), |_| true).to_vec()
    };
    holding.into_iter().flat_map(opened).map(|def| def.name(index)).collect()
}

/// Those around the first use of the macro that opens `namespace`.
pub fn around_use_of_macro(index: &Index, namespace: DefRef) -> Vec<&str> {
    let (outline, at) = (index.outline(namespace.file), namespace.get(index).at);
    let holder = outline.defs.iter().find(|def| def.kind == Kind::Macro && def.contains(at));
    let name = holder.map_or("", |holder| outline.name(holder.name));
    let use_in = |file: FileId| {
        let stretch = index.outline(file).imports_as(name).find(|import| import.kind == ImportKind::OuterPackage)?;
        Some(around(index, file, Some(stretch.start.checked_sub(1)?)))
    };
    use_in(namespace.file)
        .or_else(|| index.files_with(Field::Used, name).into_iter().find_map(use_in))
        .unwrap_or_default()
}

fn opened_by(index: &Index, name: &str) -> Vec<DefRef> {
    let inside = |definition: DefRef| {
        let (outline, found) = (index.outline(definition.file), definition.get(index));
        let ids = outline.named_within(found.at..found.end).filter(|&id| outline.def(id).kind == Kind::Module);
        Vec::from_iter(ids.map(|id| DefRef { id, ..definition }))
    };
    DefRef::all_named(index, name).map(inside).find(|opened| !opened.is_empty()).unwrap_or_default()
}
