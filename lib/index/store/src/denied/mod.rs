//! The files that Claude Code's settings keep from its model, and so from a confined tool.
//!
//! A command is not told where its session began. So each folder where that may have been counts, and a rule holds
//! if it holds for any of them.

mod rules;
mod settings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use cx_record::path::{join, to_text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{FileId, Index, LeftOut, Workspace, git, is_confined};
use rules::{Anchors, Rules};
use settings::{LOCAL, SHARED};

/// No longer path can be opened.
const MAX_PATH_BYTES: usize = 4096;

static HAS_HIDDEN: AtomicBool = AtomicBool::new(false);

/// What to say beside an answer that had to do without files. It is the same whatever was asked.
pub fn notice() -> Option<&'static str> {
    HAS_HIDDEN.load(Ordering::Relaxed).then_some("files that Claude Code's Read rules deny were not searched")
}

/// The default denies nothing.
#[derive(Default)]
pub struct Denied {
    /// What holds in every folder.
    top: Folder,
    /// A folder in one of these may have settings of its own.
    roots: Vec<PathBuf>,
    /// The folders whose settings are in `top`.
    projects: BTreeSet<PathBuf>,
    folders: Mutex<FxHashMap<PathBuf, Folder>>,
}

/// What holds inside one folder.
#[derive(Clone, Default)]
struct Folder {
    rules: Arc<Vec<Arc<Rules>>>,
    /// The rules that deny it, or a folder around it, as a whole.
    denied_by: Option<Arc<Rules>>,
}

impl Folder {
    fn denier(&self, entry: &Path, is_folder: bool) -> Option<Arc<Rules>> {
        if self.denied_by.is_some() || self.rules.is_empty() {
            return self.denied_by.clone();
        }
        let key = rules::key(entry);
        self.rules.iter().find(|rules| rules.deny(&key, is_folder)).cloned()
    }

    fn add(&mut self, source: &Path, paths: &[String], anchors: Anchors<'_>) -> Result<()> {
        if !paths.is_empty() {
            Arc::make_mut(&mut self.rules).extend(Rules::of(source, paths, anchors)?.into_iter().map(Arc::new));
        }
        Ok(())
    }

    fn read(&mut self, source: &Path, anchors: Anchors<'_>) -> Result<()> {
        self.add(source, &settings::denied_paths(source)?, anchors)
    }

    /// Adds the settings of `project`, for sessions in any of `sessions`.
    fn read_project(&mut self, project: &Path, sessions: &[PathBuf]) -> Result<()> {
        self.read(&project.join(SHARED), Anchors { source: &[project.to_owned()], session: sessions })?;
        // Local settings lie at the top of a repository, or of its main checkout, wherever in it the session began.
        let anchors = Anchors { source: sessions, session: sessions };
        self.read(&project.join(LOCAL), anchors)?;
        let common = git::is_linked_worktree(project).then(|| git::common_dir(project)).flatten();
        common.as_deref().and_then(Path::parent).map_or(Ok(()), |main| self.read(&main.join(LOCAL), anchors))
    }
}

impl Denied {
    /// The rules as they are now, if this tool is confined.
    pub fn if_confined(workspace: &Workspace) -> Result<Self> {
        if is_confined() { Self::read(workspace) } else { Ok(Self::default()) }
    }

    /// Settings that cannot be read are an error, since they may deny anything.
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let roots = Vec::from_iter(workspace.roots.iter().map(|root| root.folder.clone()));
        let projects = session_folders(workspace);
        let (sessions, mut top) = (Vec::from_iter(projects.iter().cloned()), Folder::default());
        for file in settings::managed_files() {
            top.read(&file, Anchors { source: &sessions, session: &sessions })?;
        }
        if let Some(user) = settings::user_folder() {
            top.read(&user.join("settings.json"), Anchors { source: &[user], session: &sessions })?;
        }
        for project in &projects {
            let below = Vec::from_iter(projects.iter().filter(|folder| folder.starts_with(project)).cloned());
            top.read_project(project, &below)?;
        }
        Ok(Self { top, roots, projects, folders: Mutex::default() })
    }

    /// Whether the file or folder at `location` is denied, under that name or its real one. It need not exist.
    pub fn covers(&self, location: &Path) -> bool {
        self.denier(location).is_some()
    }

    /// Fails if `location` is denied. `subject` stands for it in the message.
    pub fn refuse(&self, location: &Path, subject: &str) -> Result<()> {
        match self.denier(location) {
            Some(rules) => bail!(refusal(subject, &rules.source)),
            None => Ok(()),
        }
    }

    fn denier(&self, location: &Path) -> Option<Arc<Rules>> {
        if self.roots.is_empty() || location.as_os_str().len() > MAX_PATH_BYTES {
            return None;
        }
        let tidy = PathBuf::from(format!("/{}", join("", to_text(location).trim_start_matches('/'))));
        let real = location.ancestors().find_map(|start| {
            let rest = location.strip_prefix(start).ok()?;
            Some(PathBuf::from_iter(start.canonicalize().ok()?.iter().chain(rest)))
        });
        let is_folder = location.is_dir();
        [Some(tidy), real].iter().flatten().find_map(|entry| self.folder(entry.parent()?).denier(entry, is_folder))
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Folder>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn folder(&self, location: &Path) -> Folder {
        let (mut folder, mut unknown) = (self.top.clone(), Vec::new());
        for above in location.ancestors() {
            if let Some(known) = self.known().get(above) {
                folder = known.clone();
                break;
            }
            unknown.push(above);
        }
        for inner in unknown.into_iter().rev() {
            folder.denied_by = folder.denier(inner, true);
            if folder.denied_by.is_none() {
                self.add_own_settings(&mut folder, inner);
            }
            self.known().insert(inner.to_owned(), folder.clone());
        }
        folder
    }

    /// The settings of a subfolder hold for what is in it, even for a command that is run above it.
    fn add_own_settings(&self, folder: &mut Folder, location: &Path) {
        let is_subfolder =
            self.roots.iter().any(|root| location.starts_with(root)) && !self.projects.contains(location);
        if !is_subfolder || !location.join(".claude").is_dir() || Some(location) == settings::home().as_deref() {
            return;
        }
        let own = [location.to_owned()];
        if let Err(error) = folder.read_project(location, &own) {
            cx_record::tell("cx", &format!("{error:#}; until then, all of {} is left out", location.display()));
            let anchors = Anchors { source: &own, session: &own };
            folder.add(&location.join(SHARED), &[settings::EVERYTHING.to_owned()], anchors).ok();
        }
    }
}

fn refusal(subject: &str, source: &Path) -> LeftOut {
    let source = source.display();
    LeftOut(format!(
        "{subject} is denied by a Read rule in {source}; only the user can change `permissions.deny` there"
    ))
}

/// The folders where the session may have begun or be now, and those above them that have settings.
fn session_folders(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let mut places = vec![workspace.current.clone(), workspace.folder.clone()];
    places.extend(workspace.roots.iter().map(|root| root.folder.clone()));
    places.extend(settings::named_folder("CLAUDE_PROJECT_DIR"));
    let (mut folders, home) = (BTreeSet::from_iter(places.iter().cloned()), settings::home());
    for place in &places {
        let top = git::repository_around(place).unwrap_or(place);
        for folder in place.ancestors() {
            let is_inside = folder.starts_with(top) || folder.starts_with(&workspace.folder);
            // Those in the home folder are the user's settings, and no sign of a project.
            let has_settings = || [SHARED, LOCAL].iter().any(|name| folder.join(name).exists());
            if is_inside || Some(folder) != home.as_deref() && has_settings() {
                folders.insert(folder.to_owned());
            }
        }
    }
    folders
}

impl Index {
    /// Goes on as if the denied files were not there.
    pub(crate) fn obey(&mut self, denied: Denied) -> Result<()> {
        let files = if denied.roots.is_empty() { Vec::new() } else { Vec::from_iter(self.files()) };
        let deniers = |neighbours: &[FileId]| self.deniers(&denied, neighbours);
        let hidden: Vec<_> = files.par_chunks(1024).flat_map_iter(deniers).collect();
        if let Some((_, rules)) = hidden.first() {
            if hidden.len() == files.len() {
                bail!(refusal("every file of the workspace", &rules.source).to_string());
            }
            HAS_HIDDEN.store(true, Ordering::Relaxed);
            self.hidden = hidden.iter().map(|(file, _)| self.location(*file)).collect();
            self.leave_out(&hidden.iter().map(|(file, _)| *file).collect());
        }
        self.denied = denied;
        Ok(())
    }

    /// Those of `files` that are denied. An indexed file's path is its real one.
    fn deniers(&self, denied: &Denied, files: &[FileId]) -> Vec<(FileId, Arc<Rules>)> {
        let place = |file: FileId| (self.root_of(file), cx_record::path::folder_of(self.path(file)));
        let mut found = Vec::new();
        for siblings in files.chunk_by(|&one, &other| place(one) == place(other)) {
            let folder = denied.folder(self.location(siblings[0]).parent().unwrap_or(Path::new("/")));
            if !folder.rules.is_empty() {
                let denier = |&file: &FileId| Some((file, folder.denier(&self.location(file), false)?));
                found.extend(siblings.iter().filter_map(denier));
            }
        }
        found
    }

    pub fn denied(&self) -> &Denied {
        &self.denied
    }

    /// Whether denied files were left out of the folder at `location`.
    pub(crate) fn hides_files_in(&self, location: &Path) -> bool {
        self.hidden.range(location.to_owned()..).next().is_some_and(|file| file.starts_with(location))
    }
}
