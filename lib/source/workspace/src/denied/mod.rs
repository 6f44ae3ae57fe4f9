//! The files that Claude Code's settings keep from its model, and so from a confined tool.
//!
//! A command is not told where its session began. So each folder where that may have been counts, and a rule holds
//! if it holds for any of them.

mod rules;
mod settings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use cx_note::{IndexNote, Note};
use cx_record::path::{join, to_text};
use rustc_hash::FxHashMap;

use crate::workspace::Workspace;
use rules::{Anchors, Rules};
use settings::{LOCAL, SHARED};

/// No longer path can be opened.
const MAX_PATH_BYTES: usize = 4096;

/// The default denies nothing.
#[derive(Default)]
pub struct Denied {
    /// What holds in every folder.
    top: Folder,
    /// A folder in one of these may have settings of its own.
    roots: Vec<PathBuf>,
    /// The folders whose settings are in `top`.
    projects: BTreeSet<PathBuf>,
    /// What has been worked out so far, by folder.
    folders: Mutex<FxHashMap<PathBuf, Folder>>,
    notes: Mutex<Vec<Note>>,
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
        let common = cx_git::is_linked_worktree(project).then(|| cx_git::common_dir(project)).flatten();
        common.as_deref().and_then(Path::parent).map_or(Ok(()), |main| self.read(&main.join(LOCAL), anchors))
    }
}

impl Denied {
    /// The rules as they are now, if the query is confined.
    pub fn if_confined(workspace: &Workspace) -> Result<Self> {
        if workspace.access.is_confined { Self::read(workspace) } else { Ok(Self::default()) }
    }

    /// Settings that cannot be read are an error, since they may deny anything.
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let roots = Vec::from_iter(workspace.roots.iter().map(|root| root.folder.clone()));
        let projects = session_folders(workspace);
        let sessions = Vec::from_iter(projects.iter().cloned());
        let mut top = Folder::default();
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
        Ok(Self { top, roots, projects, ..Self::default() })
    }

    /// Whether any settings were read. If not, nothing is denied.
    pub fn is_active(&self) -> bool {
        !self.roots.is_empty()
    }

    /// Whether a rule may hold anywhere in the roots. `with_settings` gives their folders that [`Self::may_have_settings`].
    pub fn has_rules(&self, with_settings: impl FnOnce() -> Vec<PathBuf>) -> bool {
        !self.top.rules.is_empty() || with_settings().iter().any(|folder| !self.projects.contains(folder))
    }

    /// The answer changes only when the folder's own entries do.
    pub fn may_have_settings(folder: &Path) -> bool {
        folder.join(".claude").symlink_metadata().is_ok()
    }

    /// Whether the file or folder at `location` is denied, under that name or its real one. It need not exist.
    pub fn covers(&self, location: &Path) -> bool {
        self.denier(location).is_some()
    }

    /// Fails if `location` is denied. The message calls it `path`.
    pub fn refuse(&self, location: &Path, path: &str) -> Result<()> {
        match self.refusal(location, Some(path)) {
            Some(note) => bail!(Note::from(note)),
            None => Ok(()),
        }
    }

    /// What to say if `location` is denied. Without a `path` the note does not tell which one that is.
    pub fn refusal(&self, location: &Path, path: Option<&str>) -> Option<IndexNote> {
        let settings = self.denier(location)?.source.display().to_string();
        Some(IndexNote::Denied { path: path.map(str::to_owned), settings })
    }

    /// A quick test for many files directly in `folder`, by their real paths. It gives the settings file that denies
    /// one. `None` if no rule holds there.
    pub fn test_for_files_in(&self, folder: &Path) -> Option<impl Fn(&Path) -> Option<PathBuf> + use<>> {
        let folder = Some(self.folder(folder)).filter(|folder| !folder.rules.is_empty())?;
        Some(move |file: &Path| Some(folder.denier(file, false)?.source.clone()))
    }

    /// Tells of the subfolders that were left out so far because their settings cannot be read.
    pub fn take_notes(&self) -> Vec<Note> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn denier(&self, location: &Path) -> Option<Arc<Rules>> {
        if !self.is_active() || location.as_os_str().len() > MAX_PATH_BYTES {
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
        let mut folder = self.top.clone();
        let mut unknown = Vec::new();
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
            let note =
                IndexNote::SettingsUnreadable { error: format!("{error:#}"), folder: location.display().to_string() };
            self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note.into());
            let anchors = Anchors { source: &own, session: &own };
            folder.add(&location.join(SHARED), &[settings::EVERYTHING.to_owned()], anchors).ok();
        }
    }
}

/// The folders where the session may have begun or be now, and those above them that have settings.
fn session_folders(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let mut places = vec![workspace.current.clone(), workspace.folder.clone()];
    places.extend(workspace.roots.iter().map(|root| root.folder.clone()));
    places.extend(settings::named_folder("CLAUDE_PROJECT_DIR"));
    // A server that answers about another folder is still where the session started it.
    places.extend(std::env::current_dir());
    let mut folders = BTreeSet::from_iter(places.iter().cloned());
    let home = settings::home();
    for place in &places {
        let top = cx_git::repository_around(place).unwrap_or(place);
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
