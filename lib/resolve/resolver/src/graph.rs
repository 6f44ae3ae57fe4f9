//! What each of many files depends on, at a cost that suits a whole workspace.
//!
//! Only imports and plain or module-qualified names are resolved, so no type has to be inferred.

use cx_facts::{Expr, ExprId, NameId, Space};
use cx_record::path::folder_of;
use cx_record::{Area, Kind};
use cx_store::{FileId, Index};
use rayon::prelude::*;

use crate::DefRef;
use crate::languages::resolver_for;
use crate::resolver::{Meaning, Module, Resolver, Value};

/// In more code than this, the names in bodies count only where imports do not tell what a file uses.
const MAX_BYTES_READ_WHOLE: u64 = 16 << 20;
/// Files that share a resolver. Fixed, so that answers do not depend on the number of cores.
const BATCH: usize = 256;

/// What one file uses of others. Both lists are sorted.
#[derive(Clone, Debug, Default)]
pub struct FileUses {
    /// An imported folder is stood for by its first file.
    pub files: Vec<FileId>,
    pub defs: Vec<DefRef>,
}

/// For each of `files` in turn, what it uses.
pub fn file_uses(index: &Index, files: &[FileId]) -> Vec<FileUses> {
    let is_small = files.iter().map(|&file| u64::from(index.info(file).bytes)).sum::<u64>() <= MAX_BYTES_READ_WHOLE;
    let of_batch = |batch: &[FileId]| {
        let resolver = resolver_for(index);
        Vec::from_iter(batch.iter().map(|&file| uses(&resolver, file, is_small)))
    };
    files.par_chunks(BATCH).with_max_len(1).flat_map_iter(of_batch).collect()
}

fn uses(r: &Resolver<'_>, file: FileId, is_small: bool) -> FileUses {
    let index = r.index;
    let outline = r.outline(file);
    let modules = &index.info(file).code.spec().modules;
    let reads_body = is_small || modules.sees_without_imports;
    let count = outline.exprs.len() + if reads_body { index.body(file).exprs.len() } else { 0 };
    let is_wanted = |space: Space| space == Space::Type || is_small && space != Space::Key;
    // A global that some file declares, or a macro of the language, makes no dependency on that file.
    let is_ambient = |name: NameId, space: Space| {
        (modules.have_ambient_globals || modules.have_ambient_macros && space == Space::Macro)
            && !outline.imports.iter().any(|import| import.alias == name)
    };
    let names = (0..count as u32).map(ExprId).filter(|&id| match r.expr(file, id) {
        Expr::Name { name, space, .. } => is_wanted(*space) && !is_ambient(*name, *space),
        Expr::Member { of, space, .. } => is_wanted(*space) && is_module(r, file, *of),
        _ => false,
    });
    let mut found = FileUses::default();
    let imports = outline.imports.iter().map(|import| (import.value, true));
    for (id, is_import) in imports.chain(names.map(|id| (id, false))) {
        match r.meaning(file, id) {
            Meaning::Defs(hits) => found.defs.push(hits[0].def),
            other if is_import => found.files.extend(other.modules().filter_map(|module| file_of(index, file, module))),
            _ => {}
        }
    }
    found.defs.retain(|def| def.file != file);
    found.defs.sort_unstable();
    found.defs.dedup();
    found.files.extend(found.defs.iter().map(|def| def.file));
    found.files.retain(|&other| other != file);
    found.files.sort_unstable();
    found.files.dedup();
    found
}

fn is_module(r: &Resolver<'_>, file: FileId, id: ExprId) -> bool {
    matches!(r.expr(file, id), Expr::Name { .. } | Expr::Module(_))
        && match r.meaning(file, id) {
            Meaning::Defs(hits) => r.def(hits[0].def).kind == Kind::Module,
            other => matches!(other, Meaning::Value(Value::Module(_))),
        }
}

/// The file that stands for a module which `user` imports.
fn file_of(index: &Index, user: FileId, module: &Module) -> Option<FileId> {
    match module {
        Module::File(file) => Some(*file),
        Module::Inline(def) => Some(def.file),
        Module::Folder(root, folder) => index.files_below(*root, folder).map(FileId).find(|&file| {
            let info = index.info(file);
            info.code.mixes_with(index.info(user).code)
                && info.area != Area::Test
                && folder_of(index.path(file)) == &**folder
        }),
        // The names that are used of it tell which of its files are meant.
        Module::Named(_) => None,
    }
}
