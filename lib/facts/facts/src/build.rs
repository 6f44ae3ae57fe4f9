//! What a file says about how code is built. Paths stay as they are written, relative to that file.

use bincode::{Decode, Encode};

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Build {
    /// The condition, as it is written, under which this source file is part of a build.
    pub constraint: Option<String>,
    /// The other build files whose settings this one takes over.
    pub extends: Vec<String>,
    pub dependencies: Vec<Dependency>,
    pub release: Option<Release>,
    pub library: Option<Library>,
    /// The root files of the package's programs, tests and examples.
    pub programs: Vec<String>,
    /// From the paths that the package offers to its files.
    pub exports: Vec<Mapping>,
    /// From the spellings of imports to files, relative to `base_folder`.
    pub aliases: Vec<Mapping>,
    /// The folder in which an import is tried that is not relative.
    pub base_folder: Option<String>,
    /// From the files that the build writes to their sources.
    pub outputs: Vec<Mapping>,
    /// What may stand between an imported path and its extension.
    pub suffixes: Vec<String>,
    /// The folders that hold the package's top-level modules.
    pub source_folders: Vec<String>,
}

/// What others write to depend on this package.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Release {
    /// It is empty for a workspace, which only gives its members a version.
    pub name: String,
    /// It is empty if the file does not say.
    pub version: String,
}

/// A package that this one uses.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Dependency {
    /// The name by which code imports it.
    pub name: String,
    pub origin: Origin,
    /// As it is written, and empty if it is not.
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Origin {
    /// It is published under the name by which it is imported.
    Registry,
    /// It is published under this other name.
    Renamed(String),
    Folder(String),
}

/// The part of a package that others import.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Library {
    /// Its name, unless that is the package's.
    pub name: Option<String>,
    pub root_file: String,
}

/// A `*` in the target stands for whatever the `*` in the pattern matches.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Mapping {
    pub pattern: String,
    pub target: String,
}

impl Build {
    pub fn depend_on(&mut self, name: &str, origin: Origin, version: &str) {
        self.dependencies.push(Dependency { name: name.to_owned(), origin, version: version.to_owned() });
    }

    pub fn release_as(&mut self, name: &str, version: &str) {
        self.release = Some(Release { name: name.to_owned(), version: version.to_owned() });
    }

    /// Where the dependency `name` comes from, once for each time that it is listed.
    pub fn origins_of(&self, name: &str) -> impl DoubleEndedIterator<Item = &Origin> {
        self.dependencies.iter().filter(move |one| one.name == name).map(|one| &one.origin)
    }
}

impl Mapping {
    /// What `path` is mapped to, if it matches the pattern.
    pub fn apply(&self, path: &str) -> Option<String> {
        match self.pattern.split_once('*') {
            Some((before, after)) => Some(self.target.replace('*', path.strip_prefix(before)?.strip_suffix(after)?)),
            None => (self.pattern == path).then(|| self.target.clone()),
        }
    }
}
