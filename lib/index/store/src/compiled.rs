//! What a compiler resolved, taken from a SCIP index and kept beside cx's own.
//!
//! ```text
//! files   bincode: the version, then each file's root name, path and hash, in order
//! <n>     bincode: the uses in file n, then the uses of its definitions
//! ```
//! It cannot be derived again, so it lives outside the folder of any format version. A file counts only while its
//! hash is the same.

use std::sync::OnceLock;

use anyhow::Result;
use bincode::{Decode, Encode};
use rustc_hash::FxHashMap;

use crate::{Container, Damage, FileId, Index, Transaction, decode, encode, hash};

const VERSION: u32 = 1;
const FILES: &str = "files";
const EXTENSION: &str = "compiled";

/// A name in one of the files: the file's position, and an offset.
pub type Site = (u32, u32);

#[derive(Clone, Debug, Default, Encode, Decode)]
pub struct CompiledFile {
    /// By offset: where the name is defined, or `None` if that is outside the project.
    pub uses: Vec<(u32, Option<Site>)>,
    /// By the offset of a definition here: each use of it.
    pub used_from: Vec<(u32, Site)>,
}

type Header = (u32, Vec<(String, String, u64)>);

impl Transaction {
    /// Stores one project's answers, in place of any earlier ones for `project`.
    pub fn save_compiled(&self, index: &Index, project: &str, files: &[(FileId, CompiledFile)]) -> Result<()> {
        let roots = &index.workspace().roots;
        let identity = |&(file, _): &(FileId, _)| {
            (roots[index.root_of(file)].name.clone(), index.path(file).to_owned(), index.info(file).hash)
        };
        let header: Header = (VERSION, files.iter().map(identity).collect());
        let mut sections = vec![(FILES.to_owned(), encode(&header)?)];
        for (nth, (_, file)) in files.iter().enumerate() {
            sections.push((nth.to_string(), encode(file)?));
        }
        let path = self.home().folder().join(format!("{:016x}.{EXTENSION}", hash(project.as_bytes())));
        Container::write(&path, &Vec::from_iter(sections.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))))
    }
}

struct Project {
    container: Container,
    /// By position; `None` for a file that has changed or gone.
    files: Vec<Option<FileId>>,
    loaded: Vec<OnceLock<CompiledFile>>,
}

#[derive(Default)]
pub struct Compiled {
    projects: Vec<Project>,
    /// Each unchanged file's project and position.
    positions: FxHashMap<FileId, (usize, usize)>,
}

impl Project {
    fn open(index: &Index, path: &std::path::Path) -> Result<Self> {
        let container = Container::open(path)?;
        container.verify()?;
        let (version, identities): Header = decode(container.section(FILES)?)?;
        if version != VERSION {
            return Err(Damage("from a newer cx".into()).into());
        }
        let unchanged = |(root, path, hash): (String, String, u64)| {
            let root = index.workspace().roots.iter().position(|known| known.name == root)?;
            index.find_file(root, &path).filter(|&file| index.info(file).hash == hash)
        };
        let loaded = identities.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { container, files: identities.into_iter().map(unchanged).collect(), loaded })
    }

    fn place(&self, (file, at): Site) -> Option<(FileId, u32)> {
        Some((self.files.get(file as usize).copied()??, at))
    }
}

impl Compiled {
    pub(crate) fn open(index: &Index) -> Self {
        let folders = index.workspace().homes().iter().rev().flat_map(|home| std::fs::read_dir(home.folder()));
        let mut paths: Vec<_> = folders.flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file());
        paths.sort();
        let mut compiled = Self::default();
        for path in paths {
            match Project::open(index, &path) {
                Ok(project) => {
                    let files = project
                        .files
                        .iter()
                        .enumerate()
                        .filter_map(|(nth, file)| Some(((*file)?, (compiled.projects.len(), nth))));
                    compiled.positions.extend(files);
                    compiled.projects.push(project);
                }
                Err(_) => cx_record::tell(
                    "cx",
                    &format!("{} is unreadable and ignored; delete it, or run `cx-index --scip` again", path.display()),
                ),
            }
        }
        compiled
    }

    fn file(&self, file: FileId) -> Option<(&Project, &CompiledFile)> {
        let &(project, nth) = self.positions.get(&file)?;
        let project = &self.projects[project];
        let load = || project.container.section(&nth.to_string()).and_then(decode).unwrap_or_default();
        Some((project, project.loaded[nth].get_or_init(load)))
    }

    /// Where the name at `at` is defined: nowhere, if outside the project. `None` if the compiler did not say, or
    /// either file has changed since.
    pub fn definitions(&self, file: FileId, at: u32) -> Option<Vec<(FileId, u32)>> {
        let (project, compiled) = self.file(file)?;
        let here = compiled.uses[compiled.uses.partition_point(|(offset, _)| *offset < at)..]
            .iter()
            .take_while(|(offset, _)| *offset == at);
        here.clone().next()?;
        here.filter_map(|(_, site)| *site).map(|site| project.place(site)).collect()
    }

    /// The uses, in unchanged files, of the definition whose name is at `at`.
    pub fn uses(&self, file: FileId, at: u32) -> Vec<(FileId, u32)> {
        let Some((project, compiled)) = self.file(file) else { return Vec::new() };
        compiled
            .used_from
            .iter()
            .filter(|(offset, _)| *offset == at)
            .filter_map(|(_, site)| project.place(*site))
            .collect()
    }
}
