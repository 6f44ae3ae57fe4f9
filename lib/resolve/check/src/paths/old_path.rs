//! Where a file was before the change, and what imports called it.

use cx_language::conventions::files::INDEX_STEMS;
use cx_language::{Imports, Lang};
use cx_record::Area;
use cx_record::path::{self, ancestors, folder_of, is_within, join, name_of, stem_of};
use cx_store::{FileId, Index};
use cx_text::classify;

#[derive(Clone, Debug)]
pub struct OldPath {
    pub root: usize,
    pub path: String,
    /// As far as the path alone tells.
    pub lang: Lang,
    /// The file that is there now, if any.
    pub file: Option<FileId>,
}

impl OldPath {
    /// `shown` is a path from the current folder.
    pub fn of(index: &Index, shown: &str) -> Option<Self> {
        let workspace = index.workspace();
        let whole = join(&path::to_text(&workspace.current), shown);
        let inside = |(root, folder): (usize, String)| {
            is_within(&whole, &folder).then(|| (root, whole[folder.len()..].trim_start_matches('/').to_owned()))
        };
        let folders = workspace.roots.iter().map(|root| join("", &path::to_text(&root.folder)));
        let (root, path) = folders.enumerate().filter_map(inside).min_by_key(|(_, path)| path.len())?;
        Some(Self { root, lang: classify::lang_of(&path, ""), file: index.find_file(root, &path), path })
    }

    /// The path that imports spell: without the extension, or the folder for a file that stands for it.
    pub fn module(&self) -> String {
        let (folder, stem) = (folder_of(&self.path), stem_of(&self.path));
        if self.lang.package_is_folder() || INDEX_STEMS.contains(&stem) {
            folder.to_owned()
        } else {
            join(folder, stem)
        }
    }

    /// The files that are in its folder now.
    pub fn neighbours(&self, index: &Index) -> impl Iterator<Item = FileId> {
        let folder = folder_of(&self.path);
        index.files_below(self.root, folder).map(FileId).filter(move |&file| folder_of(index.path(file)) == folder)
    }

    /// Whether an import in `file` could have reached it by its last name alone.
    pub fn is_importable_from(&self, index: &Index, file: FileId) -> bool {
        let modules = &self.lang.spec().modules;
        let module = self.module();
        let (folder, importer) = (folder_of(&module), index.path(file));
        let is_above = ancestors(folder_of(importer)).any(|above| above == folder);
        match modules.imports {
            Imports::Dotted => {
                let package = modules.package_file.and_then(|name| index.find_file(self.root, &join(folder, name)));
                let is_source_root = matches!(name_of(folder), "src" | "lib");
                package.is_none() && (is_above || is_source_root || index.info(file).area != Area::Test)
            }
            Imports::LoadPath(start) => name_of(folder) == start || folder == folder_of(importer),
            Imports::Tree(_) => is_above || without_extension(importer) == folder,
            Imports::ByName | Imports::RelativePath | Imports::Folder => false,
        }
    }
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(bare, _)| bare)
}
