//! Lists a root's files, as ripgrep would with hidden files on but with all that git tracks, and stamps them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use cx_record::path::{ancestors, folder_of, name_of, to_text};
use cx_store::{Entry, Folder, RootStamps, Skip, Stamp};
use cx_text::Encoding;
use cx_workspace::{IGNORE_FILES, INTERNAL_NAMES, Root, Workspace};
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ignores::{self, Ignores, Verdict};

/// Stands in place of the stamp of a folder that was not entered.
const PASSED: Stamp = Stamp::ABSENT;

pub struct Listing {
    pub stamps: RootStamps,
    pub links: Vec<(String, String)>,
}

/// Lists all but the `untouched` folders, which are only noted.
pub fn list(workspace: &Workspace, root: &Root, untouched: Option<&FxHashSet<String>>) -> Listing {
    let walk = || Walk::new(workspace, root, untouched.cloned().unwrap_or_default()).run();
    let listing = walk();
    let RootStamps { folders, rules } = &listing.stamps;
    let mut stamps = folders.iter().map(|folder| folder.stamp).chain(rules.iter().map(|(_, stamp)| *stamp));
    if stamps.all(|stamp| stamp != Stamp::UNSETTLED) {
        return listing;
    }
    // Something changed a moment ago, maybe by the index being created. Once the clock has moved on it can be
    // stamped for good, which spares the next query an update.
    std::thread::sleep(Stamp::TICK);
    walk()
}

/// Reads only the `changed` folders, those above them and new ones. `None` if a new rule has appeared.
pub fn list_again(workspace: &Workspace, root: &Root, old: Listing, changed: Vec<String>) -> Option<Listing> {
    // A link's target may have come or gone.
    let is_link = |entry: &Entry| entry.skip.is_some_and(Skip::is_link);
    let with_links = old.stamps.folders.iter().filter(|folder| folder.entries.iter().any(is_link));
    let mut untouched: FxHashSet<_> = old.stamps.folders.iter().map(|folder| folder.path.clone()).collect();
    for folder in changed.iter().chain(with_links.map(|folder| &folder.path)).flat_map(|path| ancestors(path)) {
        untouched.remove(folder);
    }
    let mut listing = list(workspace, root, Some(&untouched));
    let is_known = |(path, _): &(String, Stamp)| old.stamps.rules.iter().any(|(known, _)| known == path);
    if !listing.stamps.rules.iter().all(is_known) {
        return None;
    }
    let (passed, mut folders): (Vec<_>, Vec<_>) =
        listing.stamps.folders.into_iter().partition(|folder| folder.stamp == PASSED);
    let passed: FxHashSet<_> = passed.iter().map(|folder| folder.path.as_str()).collect();
    folders.extend(old.stamps.folders.into_iter().filter(|it| ancestors(&it.path).any(|above| passed.contains(above))));
    folders.sort_by(|a, b| a.path.cmp(&b.path));
    listing.stamps = RootStamps { folders, rules: old.stamps.rules };
    Some(listing)
}

/// The rules in force at the top of a root, with those of the folders above it in its repository. Each file that they
/// depend on is added to `files`.
fn ignores_in_root(root: &Path, encoding: Encoding, files: &mut Vec<PathBuf>) -> Arc<Ignores> {
    let top = cx_git::repository_around(root).unwrap_or(root);
    let folders_above = Vec::from_iter(root.ancestors().skip(1).take_while(|folder| folder.starts_with(top)));
    let mut above = None;
    for folder in folders_above.into_iter().rev() {
        above = Some(Ignores::within(folder, above.as_ref(), encoding, files));
        // No stamp of a folder up there would tell of a new ignore file.
        files.extend(IGNORE_FILES.map(|name| folder.join(name)));
    }
    // A root that was named is entered even if its parent ignores it.
    let keeps_root = |above: &Arc<Ignores>| {
        root.ancestors().take_while(|folder| *folder != top).all(|folder| above.verdict(folder, true) == Verdict::Kept)
    };
    Ignores::within(root, above.filter(keeps_root).as_ref(), encoding, files)
}

#[derive(Default)]
struct Findings {
    folders: Vec<(String, Stamp)>,
    entries: Vec<(String, Entry)>,
    links: Vec<(String, String)>,
    rules: Vec<PathBuf>,
    /// By folder.
    ignores: FxHashMap<PathBuf, Arc<Ignores>>,
}

struct Walk {
    root: PathBuf,
    started: SystemTime,
    other_roots: Vec<PathBuf>,
    homes: Vec<PathBuf>,
    untouched: FxHashSet<String>,
    excluded: Option<ignore::gitignore::Gitignore>,
    encoding: Encoding,
    findings: Mutex<Findings>,
}

impl Walk {
    fn new(workspace: &Workspace, root: &Root, untouched: FxHashSet<String>) -> Arc<Self> {
        let mut rules = vec![workspace.folder.join(cx_workspace::CONFIG_FILE)];
        let ignores = ignores_in_root(&root.folder, workspace.config.encoding, &mut rules);
        let ignores = FxHashMap::from_iter([(root.folder.clone(), ignores)]);
        let other_roots =
            workspace.roots.iter().map(|other| other.folder.clone()).filter(|other| *other != root.folder);
        Arc::new(Self {
            root: root.folder.clone(),
            started: SystemTime::now(),
            encoding: workspace.config.encoding,
            other_roots: other_roots.collect(),
            homes: workspace.homes().iter().filter_map(|home| home.folder().canonicalize().ok()).collect(),
            untouched,
            excluded: ignores::rules(&workspace.folder, workspace.config.exclude.iter().map(String::as_str)),
            findings: Mutex::new(Findings { rules, ignores, ..Findings::default() }),
        })
    }

    fn run(self: Arc<Self>) -> Listing {
        let walk = self.clone();
        WalkBuilder::new(&self.root)
            .standard_filters(false)
            .threads(if self.untouched.is_empty() { 0 } else { 2 })
            .filter_entry(move |entry| walk.is_listed(entry))
            .build_parallel()
            .run(|| {
                Box::new(|entry| {
                    // A folder that cannot be read has already been visited, and shows up there.
                    if let Ok(entry) = entry {
                        self.visit(entry.path(), entry.file_type());
                    }
                    WalkState::Continue
                })
            });
        self.listing(std::mem::take(&mut *self.findings()))
    }

    fn findings(&self) -> std::sync::MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn relative(&self, path: &Path) -> String {
        to_text(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn add(&self, path: &Path, skip: Option<Skip>) {
        let entry = Entry { stamp: Stamp::settled(path, self.started), racy_hash: None, skip };
        let path = self.relative(path);
        self.findings().entries.push((path, entry));
    }

    fn is_listed(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let above = path.parent().and_then(|folder| self.findings().ignores.get(folder).cloned()).unwrap_or_default();
        if INTERNAL_NAMES.iter().any(|name| entry.file_name() == *name)
            || self.excluded.as_ref().is_some_and(|it| it.matched(path, is_folder).is_ignore())
        {
            return false;
        }
        match above.verdict(path, is_folder) {
            Verdict::Ignored => false,
            Verdict::UnlessTracked if !above.tracked().holds(path) => false,
            _ if !is_folder => true,
            Verdict::UnlessTracked => self.enters(path, &above, true),
            Verdict::Kept => self.enters(path, &above, false),
        }
    }

    /// Notes the rules inside a folder that is to be read, and else why it is not.
    fn enters(&self, path: &Path, above: &Arc<Ignores>, is_ignored: bool) -> bool {
        if self.homes.iter().any(|home| home == path) {
            return false;
        }
        let has_dependencies = path.ends_with("node_modules") || path.join("pyvenv.cfg").exists();
        let skip = if self.other_roots.iter().any(|other| other == path) {
            Some(Skip::OtherRoot)
        } else if cx_git::is_linked_worktree(path) {
            Some(Skip::Worktree)
        } else {
            (has_dependencies && !above.tracked().holds(path)).then_some(Skip::Dependencies)
        };
        if skip.is_some() {
            self.add(path, skip);
            return false;
        }
        if self.untouched.contains(&self.relative(path)) {
            let passed = (self.relative(path), PASSED);
            self.findings().folders.push(passed);
            return false;
        }
        let above = if is_ignored || has_dependencies { above.for_tracked_only() } else { above.clone() };
        let mut rules = Vec::new();
        let ignores = Ignores::within(path, Some(&above), self.encoding, &mut rules);
        let mut findings = self.findings();
        findings.rules.extend(rules);
        findings.ignores.insert(path.to_owned(), ignores);
        true
    }

    fn visit(&self, path: &Path, kind: Option<std::fs::FileType>) {
        let Some(kind) = kind else { return };
        if kind.is_dir() {
            let folder = (self.relative(path), Stamp::settled(path, self.started));
            self.findings().folders.push(folder);
            if path != self.root && rustix::fs::access(path, rustix::fs::Access::READ_OK).is_err() {
                self.add(path, Some(Skip::Unreadable));
            }
        } else if kind.is_symlink() {
            let skip = match path.canonicalize() {
                Ok(target) if target.starts_with(&self.root) => {
                    let link = (self.relative(path), self.relative(&target));
                    self.findings().links.push(link);
                    Skip::InnerLink
                }
                Ok(_) => Skip::OuterLink,
                Err(_) => Skip::DanglingLink,
            };
            self.add(path, Some(skip));
        } else {
            self.add(path, (!kind.is_file()).then_some(Skip::Special));
        }
    }

    fn listing(&self, mut findings: Findings) -> Listing {
        let folder = |(path, stamp): (String, Stamp)| {
            (path.clone(), Folder { path, stamp, names: Default::default(), entries: Vec::new() })
        };
        let mut folders: BTreeMap<_, _> = findings.folders.into_iter().map(folder).collect();
        findings.entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (path, entry) in &findings.entries {
            if let Some(folder) = folders.get_mut(folder_of(path)) {
                folder.names.push(name_of(path));
                folder.entries.push(*entry);
            }
        }
        findings.links.sort();
        let of_git = findings.ignores.values().flat_map(|ignores| ignores.tracked().depends_on());
        findings.rules.extend(FxHashSet::from_iter(of_git).into_iter().cloned());
        findings.rules.sort();
        findings.rules.dedup();
        let rules = findings.rules.iter().map(|path| (to_text(path), Stamp::settled(path, self.started))).collect();
        Listing { stamps: RootStamps { folders: folders.into_values().collect(), rules }, links: findings.links }
    }
}
