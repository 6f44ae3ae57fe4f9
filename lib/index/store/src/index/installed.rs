//! Gives a query the files of installed dependencies, as if they were in one more root: that of the file system.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use cx_facts::{Body, Outline};
use cx_language::conventions::files::PACKAGE_MANIFESTS;
use cx_note::IndexNote;
use cx_record::Area;
use cx_record::path::{self, join, name_of, to_text};
use cx_secrets::Masked;
use cx_text::classify;
use elsa::sync::FrozenVec;
use rustc_hash::FxHashMap;

use super::Index;
use super::loaded::{Loaded, lock};
use crate::files::{FileId, FileSet};
use crate::format::segment::FileInfo;
use crate::installed::{self, Cache, Folders, Outliner};

/// The root of every installed file. Paths in it are absolute, without the first slash.
pub const INSTALLED_ROOT: usize = usize::MAX;

/// The ids of installed files start here, past those of any workspace.
const FIRST_ID: u32 = 1 << 31;
/// No more files are taken from one folder and those below it.
const MAX_FOLDER_FILES: usize = 5000;

pub struct InstalledFile {
    pub path: String,
    pub info: FileInfo,
    /// With its secrets masked.
    pub text: String,
    pub loaded: Loaded,
}

pub struct Installed {
    folders: Folders,
    files: FrozenVec<Box<InstalledFile>>,
    /// What was found at each path, be that real or not.
    ids: Mutex<FxHashMap<String, Option<FileId>>>,
    archives: Mutex<FxHashMap<String, Arc<[String]>>>,
    outliner: Mutex<Option<Outliner>>,
}

impl Index {
    /// Lets this query follow names into installed dependencies, and take their files as operands.
    pub fn allow_installed(&mut self) {
        // What is installed on a server is not part of what was published.
        if self.is_published() {
            return;
        }
        let (files, ids, archives, outliner) = Default::default();
        self.installed.get_or_insert(Installed {
            folders: Folders::of(&self.workspace),
            files,
            ids,
            archives,
            outliner,
        });
    }

    pub fn reads_installed(&self) -> bool {
        self.installed.is_some()
    }

    pub fn is_installed(&self, file: FileId) -> bool {
        file.0 >= FIRST_ID
    }

    pub(super) fn installed_file(&self, file: FileId) -> Option<&InstalledFile> {
        self.installed.as_ref()?.files.get(file.0.checked_sub(FIRST_ID)? as usize)
    }

    /// The path of any file in [`INSTALLED_ROOT`].
    pub fn path_among_installed(&self, file: FileId) -> String {
        in_root(&self.location(file))
    }

    /// The path of a package manager's cache in [`INSTALLED_ROOT`], if the user has that.
    pub fn package_cache(&self, cache: Cache) -> Option<String> {
        self.installed.as_ref()?.folders.cache(cache).map(in_root)
    }

    /// The names in a folder of [`INSTALLED_ROOT`], in order. They are only good for making paths.
    pub fn installed_names(&self, folder: &str) -> Vec<String> {
        let entries = self.reads_installed().then(|| cx_disk::list_folder(&on_disk(folder)));
        let mut names =
            Vec::from_iter(entries.into_iter().flatten().map(|entry| to_text(Path::new(&entry.file_name()))));
        names.sort();
        names
    }

    /// The paths inside an installed archive.
    pub fn archive_entries(&self, archive: &str) -> Arc<[String]> {
        let Some(installed) = &self.installed else { return Arc::default() };
        let list = || {
            let real = on_disk(archive).canonicalize().ok().filter(|real| installed.folders.hold(real));
            real.map(|real| installed::entries(&real)).unwrap_or_default().into()
        };
        lock(&installed.archives).entry(archive.to_owned()).or_insert_with(list).clone()
    }

    /// The installed files with this ending in a folder, and if `is_deep` below it, in order.
    pub fn installed_below(&self, folder: &str, ending: &str, is_deep: bool) -> Vec<FileId> {
        let mut paths = Vec::new();
        let mut folders = vec![folder.to_owned()];
        while let Some(folder) = folders.pop().filter(|_| paths.len() < MAX_FOLDER_FILES) {
            for entry in cx_disk::list_folder(&on_disk(&folder)) {
                let path = join(&folder, &to_text(Path::new(&entry.file_name())));
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend(is_deep.then_some(path));
                } else if path.ends_with(ending) {
                    paths.push(path);
                }
            }
        }
        paths.sort();
        paths.iter().filter_map(|path| self.find_installed(path)).collect()
    }

    /// The file at a path of [`INSTALLED_ROOT`]. A link into the workspace leads to the indexed file.
    pub(super) fn find_installed(&self, path: &str) -> Option<FileId> {
        let installed = self.installed.as_ref()?;
        let mut ids = lock(&installed.ids);
        if let Some(&known) = ids.get(path) {
            return known;
        }
        let location = on_disk(path);
        let (holder, entry) = installed::split_archive(&location);
        let found = holder.canonicalize().ok().and_then(|real| {
            if let FileSet::File(indexed) = self.stored_at(&real) {
                return Some(indexed);
            }
            let real_path = entry.map_or(in_root(&real), |entry| format!("{}!/{entry}", in_root(&real)));
            *ids.entry(real_path.clone()).or_insert_with(|| {
                let file = self.read_installed(installed, real_path, &real, entry)?;
                Some(FileId(FIRST_ID + installed.files.push_get_index(Box::new(file)) as u32))
            })
        });
        ids.insert(path.to_owned(), found);
        found
    }

    /// Only source code and the manifests of packages are read, under the same rules as the workspace's files.
    fn read_installed(
        &self,
        installed: &Installed,
        path: String,
        real: &Path,
        entry: Option<&str>,
    ) -> Option<InstalledFile> {
        let is_source = classify::lang_of(&path, "").has_references() || PACKAGE_MANIFESTS.contains(&name_of(&path));
        if !is_source || !installed.folders.hold(real) || self.denied.covers(real) {
            return None;
        }
        let bytes = installed::read(real, entry)?;
        let text = cx_text::decode(&path, &bytes, self.workspace.config.encoding)?.text;
        if cx_secrets::is_key_file(&path, &text) {
            return None;
        }
        let lang = classify::lang_of(&path, &text);
        let text = if self.workspace.access.shows_secrets {
            text
        } else {
            let masked = Masked::new(&path, text);
            self.events.has_masked.fetch_or(!masked.secrets.is_empty(), Ordering::Relaxed);
            masked.text
        };
        let lines = text.lines().count() as u32;
        let info = FileInfo::of_plain_text(cx_disk::hash(&bytes), bytes.len() as u32, lines, lang, Area::Vendored);
        Some(InstalledFile { path, info: FileInfo { parsed: true, ..info }, text, loaded: Loaded::default() })
    }

    /// The facts of an installed file. If they cannot be had, it has none and a note says so.
    pub(super) fn parse_installed(&self, file: &InstalledFile, wants_body: bool) -> (Outline, Body) {
        let Some(installed) = &self.installed else { return Default::default() };
        let mut outliner = lock(&installed.outliner);
        let parsed = outliner.take().map_or_else(Outliner::start, Ok).and_then(|mut running| {
            let facts = running.parse(&file.path, file.info.lang, &file.text, wants_body)?;
            *outliner = Some(running);
            Ok(facts)
        });
        parsed.unwrap_or_else(|_| {
            self.events.unparsed.get_or_init(|| IndexNote::DependencyNotParsed { path: format!("/{}", file.path) });
            Default::default()
        })
    }

    /// The installed file or folder at a path from the current folder.
    pub fn select_installed(&self, text: &str) -> Option<FileSet> {
        let installed = self.installed.as_ref()?;
        let location = path::locate_loosely(&self.workspace.current, text);
        let (holder, entry) = installed::split_archive(&location);
        let real = holder
            .canonicalize()
            .ok()
            .filter(|real| installed.folders.hold(real) && self.indexed_at(real).is_none())?;
        if real.is_dir() {
            let files = self.installed_below(&in_root(&real), "", true);
            return (!files.is_empty()).then(|| FileSet::of(files.into_iter()));
        }
        let path = entry.map_or(in_root(&real), |entry| format!("{}!/{entry}", in_root(&real)));
        self.find_installed(&path).map(FileSet::File)
    }
}

fn in_root(location: &Path) -> String {
    to_text(location).trim_start_matches('/').to_owned()
}

pub(super) fn on_disk(path: &str) -> PathBuf {
    path::locate(Path::new("/"), path)
}
