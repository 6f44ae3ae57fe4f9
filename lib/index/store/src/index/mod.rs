//! One query's view of the index. This file has the files and their paths; the others add to [`Index`] by topic.
//!
//! Reading does not return errors. Damage, or a file that has changed, gives an empty answer and is remembered.
//! The session checks for both before any result is used.

mod content;
mod denied;
mod hints;
mod installed;
mod loaded;
mod remote;
mod select;
mod terms;
mod unindexed;

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use cx_facts::keys;
use cx_note::{IndexNote, Note};
use cx_record::Record;
use cx_record::path::{self, is_within, join};
use cx_workspace::{Denied, Home, Workspace};
use itertools::Either;
use rustc_hash::FxHashMap;

use crate::cancel::Cancel;
use crate::captured::CapturedFiles;
use crate::files::FileId;
use crate::format::codec::Damage;
use crate::format::manifest::{Manifest, ModelInfo};
use crate::format::postings::Field;
use crate::format::segment::FileInfo;
use crate::format::stamps::Stamps;
use crate::misread_files::MisreadFiles;
use crate::published::{Allowance, Remote};
use crate::scip::ScipData;
use crate::snapshot::{Address, FileTable, OpenSegment, Snapshot};
pub use installed::INSTALLED_ROOT;
use installed::{Installed, InstalledFile};
use loaded::{Loaded, lock};
use remote::Published;
pub use remote::{Interest, Narrowed};
pub use select::{LeftOut, Reach};
use unindexed::UnindexedFile;

/// About what a record takes, with its copy in a reply.
const RECORD_BYTES: usize = 1500;

pub struct Index {
    workspace: Workspace,
    snapshot: Arc<Snapshot>,
    /// The snapshot's own table, unless this query must do without some files.
    table: Arc<FileTable>,
    /// What `cx-index` was handed, if it ran for this query.
    updated_with: Option<CapturedFiles>,
    cancel: Cancel,
    /// Whether the query stops at the first file that has changed, since there may be many.
    pub(crate) is_provisional: bool,
    denied: Denied,
    /// The locations of the indexed files that are denied.
    hidden: BTreeSet<PathBuf>,
    installed: Option<Installed>,
    /// If this is there, it has every file, and the snapshot has none.
    published: Option<Published>,
    cache: Cache,
    events: Events,
}

/// All that depends on the ids of files, and so starts over when they change.
#[derive(Default)]
struct Cache {
    /// One for each id. They are boxed, since a query loads few of them.
    loaded: Vec<OnceLock<Box<Loaded>>>,
    /// Their ids follow those of the indexed files.
    unindexed: Vec<UnindexedFile>,
    unindexed_ids: FxHashMap<PathBuf, FileId>,
    scip: OnceLock<ScipData>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
    masked_files: OnceLock<Vec<FileId>>,
    open_fields: [AtomicBool; Field::ALL.len()],
}

/// What the query has met while it read.
#[derive(Default)]
struct Events {
    damage: OnceLock<Damage>,
    /// The files that were not what the index has.
    changed: Mutex<BTreeSet<FileId>>,
    misread: Mutex<MisreadFiles>,
    has_masked: AtomicBool,
    /// About the first installed file that could not be parsed.
    unparsed: OnceLock<IndexNote>,
}

enum Stored<'a> {
    /// With its document number.
    Indexed(&'a OpenSegment, u32),
    Unindexed(&'a UnindexedFile),
    Installed(&'a InstalledFile),
    Published(&'a Published),
}

impl Cache {
    fn new(table: &FileTable) -> Self {
        Self { loaded: table.addresses.iter().map(|_| OnceLock::new()).collect(), ..Self::default() }
    }
}

impl Index {
    /// Opens an index as it is, fresh or not, and hides no file. `manifest` must list the roots of `workspace`.
    pub fn open(workspace: &Workspace, home: &Home, manifest: Manifest) -> Result<Self> {
        Ok(Self::new(workspace, Arc::new(Snapshot::open(home, manifest)?), None, &Cancel::default()))
    }

    pub(crate) fn new(
        workspace: &Workspace,
        snapshot: Arc<Snapshot>,
        updated_with: Option<CapturedFiles>,
        cancel: &Cancel,
    ) -> Self {
        Self {
            workspace: workspace.clone(),
            table: snapshot.table.clone(),
            cache: Cache::new(&snapshot.table),
            snapshot,
            updated_with,
            cancel: cancel.clone(),
            is_provisional: false,
            denied: Denied::default(),
            hidden: BTreeSet::new(),
            installed: None,
            published: None,
            events: Events::default(),
        }
    }

    /// `model` is the one whose vectors can be compared with a query's.
    pub(crate) fn of_published(
        workspace: &Workspace,
        remote: Arc<dyn Remote>,
        allowance: Allowance,
        model: Option<ModelInfo>,
        cancel: &Cancel,
    ) -> Self {
        let published = Some(Published::new(remote, allowance, cancel));
        Self { published, ..Self::new(workspace, Arc::new(Snapshot::without_files(model)), None, cancel) }
    }

    pub(crate) fn take_changed(&mut self) -> BTreeSet<FileId> {
        std::mem::take(&mut lock(&self.events.changed))
    }

    pub(crate) fn take_damage(&mut self) -> Option<Damage> {
        self.events.damage.take()
    }

    /// Tells of the settings and SCIP data that the query needed and could not read.
    pub(crate) fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = self.denied.take_notes();
        notes.extend(self.cache.scip.get().into_iter().flat_map(ScipData::notes));
        notes.extend(self.events.unparsed.take().map(Note::from));
        notes
    }

    /// Goes on as if these files were not indexed. The others get new ids.
    pub(crate) fn leave_out(&mut self, unwanted: &BTreeSet<FileId>) {
        self.table = Arc::new(self.table.without(unwanted));
        self.cache = Cache::new(&self.table);
    }

    /// How many indexed files this query must do without.
    pub fn left_out(&self) -> usize {
        self.snapshot.table.addresses.len() - self.table.addresses.len() + self.workspace.not_copied
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn manifest(&self) -> &Manifest {
        &self.snapshot.manifest
    }

    /// A place for what a reader works out about these files during this query. It holds one type only.
    pub fn memo<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.cache.memo.get_or_init(|| Box::<T>::default()).downcast_ref()
    }

    /// What compilers have resolved in this workspace.
    pub fn scip(&self) -> &ScipData {
        let unchanged =
            |root, path: &str, hash| self.find_file(root, path).filter(|&file| self.info(file).hash == hash);
        self.cache.scip.get_or_init(|| ScipData::open(&self.workspace, &unchanged))
    }

    pub fn stamps(&self) -> Result<Stamps> {
        self.manifest().stamps.map_or_else(|| Ok(Stamps::default()), |part| Stamps::read(&self.snapshot.folder, part))
    }

    /// The number of indexed files. Any higher id is that of an unindexed one.
    pub fn file_count(&self) -> usize {
        self.published.as_ref().map_or(self.table.addresses.len(), |published| published.repositories().file_count())
    }

    /// The roots that the query looks in. Those are all of them, until it narrows down published repositories.
    pub fn roots(&self) -> Vec<usize> {
        match &self.published {
            Some(published) => published.roots().to_vec(),
            None => (0..self.workspace.roots.len()).collect(),
        }
    }

    /// The files of [`Self::roots`], in order.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        match &self.published {
            Some(published) => Either::Left(published.files()),
            None => Either::Right((0..self.file_count() as u32).map(FileId)),
        }
    }

    /// How many [`Self::files`] there are.
    pub fn files_in_view(&self) -> usize {
        self.roots().into_iter().map(|root| self.files_below(root, "").len()).sum()
    }

    /// The files whose chunks a search scores, in order. Locally those are all.
    pub fn ranked_files(&self) -> Vec<FileId> {
        self.published.as_ref().map_or_else(|| self.files().collect(), |published| published.ranked_files().to_vec())
    }

    #[inline]
    fn stored(&self, file: FileId) -> Stored<'_> {
        match self.table.addresses.get(file.index()) {
            Some(address) => Stored::Indexed(&self.snapshot.segments[address.segment as usize], address.doc),
            None if let Some(published) = &self.published => Stored::Published(published),
            None if let Some(installed) = self.installed_file(file) => Stored::Installed(installed),
            None => Stored::Unindexed(&self.cache.unindexed[file.index() - self.file_count()]),
        }
    }

    #[inline]
    pub fn info(&self, file: FileId) -> &FileInfo {
        match self.stored(file) {
            Stored::Indexed(open, doc) => &open.segment.files()[doc as usize],
            Stored::Unindexed(unindexed) => &unindexed.info,
            Stored::Installed(installed) => &installed.info,
            Stored::Published(published) => &published.file(file).info,
        }
    }

    /// The path within its root.
    #[inline]
    pub fn path(&self, file: FileId) -> &str {
        match self.stored(file) {
            Stored::Indexed(open, doc) => open.segment.path(doc),
            Stored::Unindexed(unindexed) => &unindexed.path,
            Stored::Installed(installed) => &installed.path,
            Stored::Published(published) => published.path(file),
        }
    }

    /// The position of the file's root in the workspace.
    pub fn root_of(&self, file: FileId) -> usize {
        match self.stored(file) {
            Stored::Indexed(open, _) => open.root,
            Stored::Unindexed(_) => 0,
            Stored::Installed(_) => INSTALLED_ROOT,
            Stored::Published(published) => published.repositories().root_of(file),
        }
    }

    /// The name of the file's root. It is empty for an unindexed file.
    fn root_name(&self, file: FileId) -> &str {
        if file.index() < self.file_count() { &self.workspace.roots[self.root_of(file)].name } else { "" }
    }

    /// The path from the workspace's folder; for a root outside it, from that root's parent.
    pub fn workspace_path(&self, file: FileId) -> String {
        match self.root_name(file) {
            "" => self.path(file).to_owned(),
            root if root.starts_with('/') => join(path::name_of(root), self.path(file)),
            root => join(root, self.path(file)),
        }
    }

    pub fn location(&self, file: FileId) -> PathBuf {
        match self.stored(file) {
            Stored::Indexed(open, doc) => path::locate(&self.workspace.roots[open.root].folder, open.segment.path(doc)),
            Stored::Unindexed(unindexed) => unindexed.location.clone(),
            Stored::Installed(installed) => installed::on_disk(&installed.path),
            Stored::Published(published) => self.workspace.roots[self.root_of(file)].folder.join(published.path(file)),
        }
    }

    /// The path as records give it: from the current folder, or in full for a dependency outside the workspace.
    pub fn shown_path(&self, file: FileId) -> String {
        if self.is_published() {
            return self.workspace_path(file);
        } else if matches!(self.stored(file), Stored::Indexed(open, _) if self.workspace.roots[open.root].folder.as_os_str() == self.workspace.current.as_os_str())
        {
            return self.path(file).to_owned();
        }
        let location = self.location(file);
        let is_far = self.is_installed(file) && !self.is_inside(&location);
        path::to_text(&if is_far { location } else { path::relative(&self.workspace.current, &location) })
    }

    /// A record with the keys that describe the file.
    pub fn record(&self, file: FileId) -> Record {
        let info = self.info(file);
        self.spend(RECORD_BYTES);
        let commit = self.repository_of(file).map(|repository| repository.commit.clone());
        let root = (self.workspace.roots.len() > 1 || commit.is_some()).then(|| self.root_name(file).to_owned());
        let (lang, area) = (Some(info.lang), Some(info.area));
        Record { path: self.shown_path(file), lang, area, root, commit, ..Record::default() }
    }

    fn ids_of(&self, root: usize) -> Range<u32> {
        match &self.published {
            Some(published) => published.repositories().ids(root),
            None => self.table.root_ranges[root].clone(),
        }
    }

    /// The ids below a folder, once enough have been sought for a table to pay.
    fn listed_below(&self, root: usize, folder: &str) -> Option<Range<u32>> {
        self.table.folders.get(root)?.below(folder, self.ids_of(root), |id| self.path(FileId(id)))
    }

    /// The first id of `root` whose path is not `before` what is sought. It is known to be in `range`, or its end.
    fn partition(&self, root: usize, range: Range<u32>, before: impl Fn(&str) -> bool) -> u32 {
        if let Some(published) = &self.published {
            return range.start + published.list(root).partition(before) as u32;
        }
        let is_before = |at: &Address| before(self.snapshot.segments[at.segment as usize].segment.path(at.doc));
        range.start + self.table.addresses[range.start as usize..range.end as usize].partition_point(is_before) as u32
    }

    pub fn find_file(&self, root: usize, path: &str) -> Option<FileId> {
        if root == INSTALLED_ROOT {
            return self.find_installed(path);
        }
        let range = self.listed_below(root, path::folder_of(path)).unwrap_or_else(|| self.ids_of(root));
        let id = self.partition(root, range.clone(), |other| other < path);
        (range.contains(&id) && self.path(FileId(id)) == path).then_some(FileId(id))
    }

    /// The ids of everything below a folder of one of the workspace's roots.
    pub fn files_below(&self, root: usize, folder: &str) -> Range<u32> {
        if root == INSTALLED_ROOT {
            return 0..0;
        } else if folder.is_empty() {
            return self.ids_of(root);
        } else if let Some(range) = self.listed_below(root, folder) {
            return range;
        }
        let prefix = format!("{folder}/");
        let start = self.partition(root, self.ids_of(root), |path| path < prefix.as_str());
        start..self.partition(root, self.ids_of(root), |path| path < prefix.as_str() || path.starts_with(&prefix))
    }

    /// The files directly in a folder of any root.
    pub fn files_in<'a>(&'a self, root: usize, folder: &'a str) -> impl Iterator<Item = FileId> {
        let installed = if root == INSTALLED_ROOT { self.installed_below(folder, "", false) } else { Vec::new() };
        let indexed = self.files_below(root, folder).map(FileId);
        indexed.filter(move |&file| path::folder_of(self.path(file)) == folder).chain(installed)
    }

    /// The files that are called `name`, in any folder.
    pub fn files_called(&self, name: &str) -> Vec<FileId> {
        let mut files = self.files_with(Field::Key, keys::stem(path::stem_of(name)));
        files.retain(|&file| path::name_of(self.path(file)) == name);
        files
    }

    /// The root and path that `path` leads to from `root`, through `..` and the root's own symbolic links.
    pub fn follow(&self, root: usize, path: &str) -> Option<(usize, String)> {
        if root == INSTALLED_ROOT {
            return Some((root, path.to_owned()));
        }
        if is_within(path, "..") {
            let roots = &self.workspace.roots;
            let target = format!("/{}", join(&path::to_text(&roots[root].folder), path));
            let inside =
                |root: usize| Some((root, path::to_text(Path::new(&target).strip_prefix(&roots[root].folder).ok()?)));
            return (0..roots.len()).filter_map(inside).min_by_key(|(_, path)| path.len());
        }
        let links = match &self.published {
            Some(published) => &published.list(root).links,
            None => &self.manifest().roots[root].links,
        };
        let link = links.iter().find(|(link, _)| is_within(path, link));
        Some((root, link.map_or_else(|| path.to_owned(), |(link, target)| join(target, &path[link.len()..]))))
    }

    /// The file at `path`, seen from the folder of `from`.
    pub fn find_beside(&self, from: FileId, path: &str) -> Option<FileId> {
        let (root, path) = self.follow(self.root_of(from), &join(path::folder_of(self.path(from)), path))?;
        self.find_file(root, &path)
    }
}
