//! What a compiler resolved, taken from a SCIP index and kept beside cx's own.
//!
//! ```text
//! files   bincode: the version, then each file's root name, path and hash, in order
//! <n>     bincode: the uses in file n, then the uses of its definitions
//! ```
//! It cannot be derived again, so it lives outside the folder of any format version. A file counts only while its
//! hash is the same.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use bincode::{Decode, Encode};
use cx_note::{IndexNote, Note};
use cx_workspace::{Home, Workspace};
use rustc_hash::FxHashMap;

use crate::files::FileId;
use crate::format::codec::{decode, encode};
use crate::format::container::Container;

const VERSION: u32 = 1;
const FILES: &str = "files";
const EXTENSION: &str = "compiled";

/// A name in one of the files: the file's position, and an offset.
pub type Site = (u32, u32);

#[derive(Clone, Debug, Default, Encode, Decode)]
pub struct ScipFile {
    /// By offset: where the name is defined, or `None` if that is outside the project.
    pub uses: Vec<(u32, Option<Site>)>,
    /// By the offset of a definition here: each use of it.
    pub used_from: Vec<(u32, Site)>,
}

/// A file's root name, path and hash.
type Identity = (String, String, u64);

/// Finds a file by the position of its root and its path, if it still has the given hash.
type FindUnchanged<'a> = &'a dyn Fn(usize, &str, u64) -> Option<FileId>;

struct Project {
    container: Container,
    /// By position; `None` for a file that has changed or gone.
    files: Vec<Option<FileId>>,
    loaded: Vec<OnceLock<ScipFile>>,
}

#[derive(Default)]
pub struct ScipData {
    projects: Vec<Project>,
    /// Each unchanged file's project and position.
    positions: FxHashMap<FileId, (usize, usize)>,
    unreadable: Vec<PathBuf>,
}

impl Project {
    fn open(path: &Path, workspace: &Workspace, find_unchanged: FindUnchanged<'_>) -> Result<Self> {
        let container = Container::open(path)?;
        container.verify()?;
        let (version, identities): (u32, Vec<Identity>) = decode(container.section(FILES)?)?;
        ensure!(version == VERSION, "it is from a newer cx");
        let unchanged = |(root, path, hash): Identity| {
            find_unchanged(workspace.roots.iter().position(|known| known.name == root)?, &path, hash)
        };
        let loaded = identities.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { container, files: identities.into_iter().map(unchanged).collect(), loaded })
    }

    fn place(&self, (file, at): Site) -> Option<(FileId, u32)> {
        Some((self.files.get(file as usize).copied()??, at))
    }
}

impl ScipData {
    /// Stores one project's answers, in place of any earlier ones for `project`. The caller must hold the lock.
    pub fn save(home: &Home, project: &str, identities: &[Identity], files: &[ScipFile]) -> Result<()> {
        let mut sections = vec![(FILES.to_owned(), encode(&(VERSION, identities))?)];
        for (nth, file) in files.iter().enumerate() {
            sections.push((nth.to_string(), encode(file)?));
        }
        let path = home.folder().join(format!("{:016x}.{EXTENSION}", cx_disk::hash(project.as_bytes())));
        Container::write(&path, &Vec::from_iter(sections.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))))
    }

    pub(crate) fn open(workspace: &Workspace, find_unchanged: FindUnchanged<'_>) -> Self {
        let entries = workspace.homes().iter().flat_map(|home| cx_disk::list_folder(home.folder()));
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file());
        paths.sort();
        let mut data = Self::default();
        for path in paths {
            let Ok(project) = Project::open(&path, workspace, find_unchanged) else {
                data.unreadable.push(path);
                continue;
            };
            for (nth, file) in project.files.iter().enumerate() {
                data.positions.extend(file.map(|file| (file, (data.projects.len(), nth))));
            }
            data.projects.push(project);
        }
        data
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        self.unreadable.iter().map(|path| IndexNote::ScipUnreadable { file: path.display().to_string() }.into())
    }

    fn file(&self, file: FileId) -> Option<(&Project, &ScipFile)> {
        let &(project, nth) = self.positions.get(&file)?;
        let project = &self.projects[project];
        let load = || project.container.section(&nth.to_string()).and_then(decode).unwrap_or_default();
        Some((project, project.loaded[nth].get_or_init(load)))
    }

    /// Where the name at `at` is defined: nowhere, if outside the project. `None` if the compiler did not say, or
    /// either file has changed since.
    pub fn definitions(&self, file: FileId, at: u32) -> Option<Vec<(FileId, u32)>> {
        let (project, ScipFile { uses, .. }) = self.file(file)?;
        let here = &uses[uses.partition_point(|used| used.0 < at)..uses.partition_point(|used| used.0 <= at)];
        if here.is_empty() {
            return None;
        }
        here.iter().filter_map(|(_, site)| *site).map(|site| project.place(site)).collect()
    }

    /// The uses, in unchanged files, of the definition whose name is at `at`.
    pub fn uses(&self, file: FileId, at: u32) -> Vec<(FileId, u32)> {
        let Some((project, ScipFile { used_from, .. })) = self.file(file) else { return Vec::new() };
        used_from.iter().filter(|(offset, _)| *offset == at).filter_map(|(_, site)| project.place(*site)).collect()
    }
}
