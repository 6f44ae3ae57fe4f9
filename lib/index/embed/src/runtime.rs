//! Finds and loads ONNX Runtime, which cx does not ship. Left to itself, fastembed panics without it.
//!
//! Loading a library runs its code, so nothing is taken from the indexed tree. Nor is Python asked where its packages
//! are: it would import from the current folder.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use anyhow::{Result, anyhow, bail};
use cx_workspace::Workspace;
use ort::environment::Environment;

use crate::model::variable;

const SYSTEM_PREFIXES: [&str; 5] =
    ["/usr/local", "/usr", "/opt/homebrew", "/home/linuxbrew/.linuxbrew", "/opt/onnxruntime"];
/// Where PyPI's package keeps the library.
const IN_PACKAGES: &str = "onnxruntime/capi";

pub struct Runtime {
    pub(crate) environment: Environment,
}

impl Runtime {
    /// The error is one line, and says how to install the library.
    pub fn load(workspace: &Workspace) -> Result<Self> {
        // A process can have only one environment. A failure is not kept, since the library may be installed while a
        // server runs.
        static LOADED: Mutex<Option<Environment>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let environment = loaded.take().map_or_else(|| find(workspace), Ok)?;
        Ok(Self { environment: loaded.insert(environment).clone() })
    }
}

fn find(workspace: &Workspace) -> Result<Environment> {
    // Microsoft's builds report their use over the network, from their start, unless this is set.
    static SILENCE: Once = Once::new();
    // SAFETY: Rust's own readers of the environment take a lock. Of the C code in cx, the allocator has read it at
    // start-up, name look-ups happen only in downloads, which never run beside this, and the runtime is not loaded yet.
    SILENCE.call_once(|| unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") });
    let named = variable("ORT_DYLIB_PATH").map(PathBuf::from);
    let candidates: Box<dyn Iterator<Item = PathBuf>> = match &named {
        Some(path) if path.is_dir() => Box::new(libraries_in(path)),
        Some(path) => Box::new(std::iter::once(path.clone())),
        None => Box::new(folders().into_iter().flat_map(|folder| libraries_in(&folder))),
    };
    let untrusted = untrusted_folders(workspace);
    let mut fault = None;
    for candidate in candidates {
        match try_library(&candidate, &untrusted) {
            Ok(environment) => return Ok(environment),
            Err(error) => fault = fault.or(Some(format!("{} {error}", candidate.display()))),
        }
    }
    let fault = fault.unwrap_or_else(|| "none was found".to_owned());
    // The cache lies in the tree if the home folder is a repository.
    let own = own_folder().filter(|own| !untrusted.iter().any(|folder| own.starts_with(folder)));
    let or_else = match (&own, named) {
        (None, _) => "with a FOLDER outside the tree, and set ORT_DYLIB_PATH to FOLDER/onnxruntime/capi",
        (_, Some(_)) => "and unset ORT_DYLIB_PATH",
        (_, None) => "or set ORT_DYLIB_PATH to the library",
    };
    let target = own.map_or("FOLDER".into(), |folder| cx_record::shell_word(&folder.to_string_lossy()).to_string());
    bail!(
        "deep vectors need ONNX Runtime 1.{} or later, and {fault}; install it with \
         `python3 -m pip install --upgrade --no-deps --target {target} onnxruntime`, {or_else}",
        ort::MINOR_VERSION
    )
}

fn try_library(path: &Path, untrusted: &[&Path]) -> Result<Environment> {
    let real = path.canonicalize().map_err(|_| anyhow!("does not exist"))?;
    // A link in the tree could choose among the libraries outside it.
    let mut route = path.ancestors().filter_map(|step| step.canonicalize().ok());
    if route.any(|step| untrusted.iter().any(|folder| step.starts_with(folder))) {
        bail!("is inside the indexed tree, from which cx runs nothing");
    }
    let builder = ort::init_from(real).map_err(|error| match error {
        ort::LoadDynamicError::BadVersion { version_str, .. } => anyhow!("is version {version_str}"),
        ort::LoadDynamicError::Dlopen { .. } => anyhow!("cannot be loaded on this system"),
        _ => anyhow!("is another library"),
    })?;
    builder.with_telemetry(false).build().map_err(|error| anyhow!("does not start ({error})"))
}

/// Each root, or the whole repository that it is part of.
fn untrusted_folders(workspace: &Workspace) -> Vec<&Path> {
    let roots = workspace.roots.iter().map(|root| root.folder.as_path());
    roots.map(|root| cx_git::repository_around(root).unwrap_or(root)).collect()
}

fn own_folder() -> Option<PathBuf> {
    Some(cx_workspace::cache_folder()?.join("runtime"))
}

/// Where the library may be, the user's own choices first.
fn folders() -> Vec<PathBuf> {
    let listed = |name| variable(name).map_or_else(Vec::new, |list| std::env::split_paths(&list).collect());
    let home = variable("HOME").map(PathBuf::from);
    let mut prefixes: Vec<_> =
        ["VIRTUAL_ENV", "CONDA_PREFIX", "HOMEBREW_PREFIX"].into_iter().flat_map(listed).collect();
    prefixes.extend(home.iter().map(|home| home.join(".local")));
    prefixes.extend(home.iter().flat_map(|home| entries(&home.join("Library/Python"), "")));
    prefixes.extend(listed("PATH").iter().filter_map(|bin| Some(bin.parent()?.to_owned())));
    prefixes.extend(SYSTEM_PREFIXES.map(PathBuf::from));

    let packages = own_folder().into_iter().chain(listed("PYTHONPATH"));
    let mut folders: Vec<_> = packages.map(|packages| packages.join(IN_PACKAGES)).collect();
    folders.extend(["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"].into_iter().flat_map(listed));
    for lib in prefixes.iter().flat_map(|prefix| [prefix.join("lib"), prefix.join("lib64")]) {
        folders.extend([lib.clone(), lib.join(format!("{}-linux-gnu", std::env::consts::ARCH))]);
        for python in entries(&lib, "python") {
            folders.extend(["site-packages", "dist-packages"].map(|packages| python.join(packages).join(IN_PACKAGES)));
        }
    }
    // A relative one would depend on the current folder.
    let mut seen = rustc_hash::FxHashSet::default();
    folders.retain(|folder| folder.is_absolute() && seen.insert(folder.clone()));
    folders
}

/// What `folder` holds with names that begin with `start`, last name first.
fn entries(folder: &Path, start: &str) -> Vec<PathBuf> {
    let wanted = cx_disk::list_folder(folder).filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    let mut paths: Vec<_> = wanted.map(|entry| entry.path()).collect();
    paths.sort_by(|a, b| b.cmp(a));
    paths
}

/// The version may stand before the extension or after it.
fn libraries_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_library = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().split('.').any(|part| part == DLL_EXTENSION))
    };
    entries(folder, &format!("{DLL_PREFIX}onnxruntime.")).into_iter().filter(is_library)
}
