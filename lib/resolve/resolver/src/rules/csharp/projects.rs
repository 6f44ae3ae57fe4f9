//! Projects, which bound what global usings and partial types reach.

use cx_facts::keys;
use cx_record::path::{ancestors, folder_of};
use cx_store::{Field, FileId, Index};

use crate::resolver::{Meaning, Module, Resolver, Value};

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
    let project = |file| r.remember_about(file, "project", || Meaning::module(project_of(r.index, file)));
    one == other || project(one) == project(other)
}

/// The other files whose global usings hold in `file`.
pub fn files_with_global_usings(r: &Resolver<'_>, file: FileId) -> Vec<FileId> {
    let files = r.remember_about(file, "global usings", || {
        let files = r.index.files_with(Field::Key, keys::PROJECT_WIDE_IMPORTS).into_iter();
        let files = files.filter(|&other| other != file && share_project(r, file, other));
        Meaning::Value(Value::Tuple(files.map(|file| Value::Module(Module::File(file))).collect()))
    });
    let as_file = |value: &Value<'_>| if let Value::Module(Module::File(file)) = value { Some(*file) } else { None };
    r.value_of(files).args().iter().filter_map(as_file).collect()
}
