//! Projects, which bound what global usings and partial types reach.

use std::rc::Rc;

use crate::prelude::*;
use cx_record::path::{ancestors, folder_of};

#[derive(Default)]
struct Projects {
    of_file: Cache<FileId, Module>,
    global_usings: Cache<FileId, Rc<[FileId]>>,
}

/// The nearest folder with a project file, or else the root.
pub fn project_of(index: &Index, file: FileId) -> Module {
    let root = index.root_of(file);
    let has_project = |folder: &&str| {
        let mut paths = index.files_below(root, folder).map(|id| index.path(FileId(id)));
        paths.any(|path| path.ends_with(".csproj") && folder_of(path) == *folder)
    };
    Module::Folder(root, ancestors(folder_of(index.path(file))).find(has_project).unwrap_or_default().into())
}

pub fn share_project(r: &Resolver<'_>, one: FileId, other: FileId) -> bool {
    let project = |file| r.caches.of_language::<Projects>().of_file.get(file, |_| project_of(r.index, file));
    one == other || project(one) == project(other)
}

/// The other files whose global usings hold in `file`.
pub fn files_with_global_usings(r: &Resolver<'_>, file: FileId) -> Rc<[FileId]> {
    r.caches.of_language::<Projects>().global_usings.get(file, |_| {
        let files = r.index.files_with(Field::Key, keys::PROJECT_WIDE_IMPORTS).into_iter();
        files.filter(|&other| other != file && share_project(r, file, other)).collect()
    })
}
