//! Where dependencies may be read from.
//!
//! A repository chooses the names of its dependencies, and may hold links. So only the user's environment names folders
//! outside it, and a file counts by its real path.

use std::path::{Path, PathBuf};

use cx_workspace::Workspace;

/// The folders inside a project that a package manager fills.
const PACKAGE_FOLDERS: [&str; 2] = [NODE_MODULES, "site-packages"];
/// This one also serves the projects below its parent.
const NODE_MODULES: &str = "node_modules";

/// A place outside the project in which a package manager keeps sources.
#[derive(Clone, Copy, PartialEq)]
pub enum Cache {
    /// The `lib` folder of the active virtual or conda environment.
    PythonEnvironment,
    GoModules,
    CargoRegistry,
    Maven,
    Gradle,
}

pub struct Folders {
    roots: Vec<PathBuf>,
    caches: Vec<(Cache, PathBuf)>,
}

impl Folders {
    pub(crate) fn of(workspace: &Workspace) -> Self {
        let variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let or_in_home = |name: &str, folder: &str| variable(name).or_else(|| Some(std::env::home_dir()?.join(folder)));
        let below = |folder: Option<PathBuf>, path: &str| folder.map(|folder| folder.join(path));
        let go_path = or_in_home("GOPATH", "go").and_then(|list| std::env::split_paths(&list).next());
        let caches = [
            (Cache::PythonEnvironment, below(variable("VIRTUAL_ENV").or(variable("CONDA_PREFIX")), "lib")),
            (Cache::GoModules, variable("GOMODCACHE").or(below(go_path, "pkg/mod"))),
            (Cache::CargoRegistry, below(or_in_home("CARGO_HOME", ".cargo"), "registry/src")),
            (Cache::Maven, below(std::env::home_dir(), ".m2/repository")),
            (Cache::Gradle, below(or_in_home("GRADLE_USER_HOME", ".gradle"), "caches/modules-2/files-2.1")),
        ];
        Self {
            roots: workspace.roots.iter().map(|root| root.folder.clone()).collect(),
            caches: caches
                .into_iter()
                .filter_map(|(cache, folder)| Some((cache, folder?.canonicalize().ok()?)))
                .collect(),
        }
    }

    pub fn cache(&self, wanted: Cache) -> Option<&Path> {
        self.caches.iter().find(|(cache, _)| *cache == wanted).map(|(_, folder)| folder.as_path())
    }

    /// Whether a path without links is that of a dependency.
    pub(crate) fn hold(&self, real: &Path) -> bool {
        let serves_workspace = |folder: &Path| {
            let is_above = |root: &PathBuf| folder.parent().is_some_and(|parent| root.starts_with(parent));
            let is_inside =
                |root: &PathBuf| folder.starts_with(root) && PACKAGE_FOLDERS.iter().any(|it| folder.ends_with(it));
            self.roots.iter().any(|root| is_inside(root) || folder.ends_with(NODE_MODULES) && is_above(root))
        };
        self.caches.iter().any(|(_, folder)| real.starts_with(folder)) || real.ancestors().any(serves_workspace)
    }
}
