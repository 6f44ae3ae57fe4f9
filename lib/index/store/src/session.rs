//! Gives each query an index that matches the files as they are now.

use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use cx_note::{IndexNote, Notes};
use cx_workspace::{Home, Workspace};

use crate::cancel::Cancel;
use crate::captured::CapturedFiles;
use crate::format::codec::Damage;
use crate::format::manifest::{Manifest, ModelInfo};
use crate::format::stamps::Stamps;
use crate::index::{Index, LeftOut};
use crate::published::{Allowance, Remote};
use crate::snapshot::Snapshot;
use crate::sweep::{Fault, Sweep};
use crate::{update, watcher};

/// How often a query may start, each time on an updated index.
const ATTEMPTS: usize = 4;

/// Keeps the index open from one query to the next. Queries may run side by side.
///
/// They share only a snapshot, which holds nothing but what is on disk. So no query sees what another has read or was
/// allowed to read.
#[derive(Default)]
pub struct Session {
    kept: Mutex<Option<Arc<Snapshot>>>,
    /// Whether what `cx-index` writes to stderr becomes notes.
    relays_indexer: bool,
    /// What every query reads in place of an index on disk.
    published: Option<(Arc<dyn Remote>, Allowance, Option<ModelInfo>)>,
}

impl Session {
    /// A session for a front whose users do not see its stderr.
    pub fn for_server() -> Self {
        Self { relays_indexer: true, ..Self::default() }
    }

    /// A session whose queries all read the same commits of some published repositories, with the workspace that they
    /// must be given. `model` is the one that makes the vectors of queries.
    pub fn of_published(remote: Arc<dyn Remote>, allowance: Allowance, model: Option<ModelInfo>) -> (Self, Workspace) {
        let workspace = Workspace::of_published(remote.repositories().all().iter().map(|it| it.name.as_str()));
        (Self { published: Some((remote, allowance, model)), ..Self::default() }, workspace)
    }

    /// Runs `query` on a current index, first having `cx-index` update or repair it if need be.
    ///
    /// `query` runs again if it meets damage or a file that has changed, so it must print nothing. What happened to the
    /// index is added to the remarks of `notes`, also when the result is an error.
    pub fn run<T>(
        &self,
        workspace: &Workspace,
        cancel: &Cancel,
        notes: &mut Notes,
        mut query: impl FnMut(&mut Index) -> Result<T>,
    ) -> Result<T> {
        if let Some((remote, allowance, model)) = self.published.clone() {
            let mut index = Index::of_published(workspace, remote, allowance, model, cancel);
            return cancel.catch(|| query(&mut index)).map_err(LeftOut::into_note);
        }
        workspace.check_roots()?;
        let mut run = Run::new(self, workspace, cancel, notes);
        cancel.catch(|| run.until_consistent(query)).map_err(LeftOut::into_note)
    }

    /// Like [`Self::run`], for a query that changes nothing. It starts before the index is known to be current, and is
    /// stopped if that is not so.
    pub fn read<T>(
        &self,
        workspace: &Workspace,
        cancel: &Cancel,
        notes: &mut Notes,
        query: impl Fn(&mut Index) -> Result<T>,
    ) -> Result<T> {
        if self.published.is_some() {
            return self.run(workspace, cancel, notes, query);
        }
        workspace.check_roots()?;
        let mut run = Run::new(self, workspace, cancel, notes);
        cancel.catch(|| run.at_once(&query).unwrap_or_else(|| run.until_consistent(&query))).map_err(LeftOut::into_note)
    }

    fn kept(&self) -> MutexGuard<'_, Option<Arc<Snapshot>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The lock is not held while a snapshot is opened, so no query waits for another.
    fn snapshot(&self, home: &Home, manifest: Manifest) -> Result<Arc<Snapshot>> {
        let kept = self.kept().clone();
        if let Some(kept) = kept.filter(|kept| kept.is_of(home, &manifest)) {
            return Ok(kept);
        }
        let opened = Arc::new(Snapshot::open(home, manifest)?);
        *self.kept() = Some(opened.clone());
        Ok(opened)
    }

    /// `None` if the index needs an update.
    fn open_if_current(&self, workspace: &Workspace) -> Result<Option<Arc<Snapshot>>> {
        let Some(home) = workspace.indexed_homes().first().copied() else { return Ok(None) };
        // The watcher is asked first, since it may commit before it replies.
        let vouched = watcher::ask(home);
        let opened = retry_after_commits(home, |manifest| {
            let Some(stamps) = manifest.stamps.filter(|_| manifest.fits(workspace) && home.is_own()) else {
                return Ok(None);
            };
            if vouched == Some(stamps.id) {
                return self.snapshot(home, manifest).map(Some);
            }
            let sweep = || Stamps::read(&home.data_folder(), stamps).map(|stamps| stamps.are_current(workspace, None));
            let (is_current, snapshot) = rayon::join(sweep, || self.snapshot(home, manifest));
            is_current?.then_some(snapshot).transpose()
        });
        match opened {
            // Another user's index that cannot be read is as good as none: the update goes elsewhere.
            Err(error) if !error.is::<Damage>() => Ok(None),
            opened => opened,
        }
    }
}

/// Runs one query outside any session, and writes what happened to the index to stderr.
pub fn with_current_index<T>(workspace: &Workspace, query: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
    let mut notes = Notes::default();
    let answer = Session::default().run(workspace, &Cancel::default(), &mut notes, query);
    for note in notes.iter() {
        cx_record::tell("cx", &note.to_string());
    }
    answer
}

/// One query, over all its attempts.
struct Run<'a> {
    session: &'a Session,
    workspace: &'a Workspace,
    cancel: &'a Cancel,
    notes: &'a mut Notes,
    captured: CapturedFiles,
    /// Whether the index is known to need an update.
    is_stale: bool,
}

impl<'a> Run<'a> {
    fn new(session: &'a Session, workspace: &'a Workspace, cancel: &'a Cancel, notes: &'a mut Notes) -> Self {
        Self { session, workspace, cancel, notes, captured: CapturedFiles::default(), is_stale: false }
    }

    /// The answer from the index as it is, if that proves current and sound.
    fn at_once<T>(&mut self, query: impl Fn(&mut Index) -> Result<T>) -> Option<Result<T>> {
        let Self { session, workspace, .. } = *self;
        let home = workspace.indexed_homes().first().copied().filter(|home| home.is_own())?;
        let (vouched, folder) = (watcher::ask(home), home.data_folder());
        let manifest = Manifest::read(&folder).ok()?.filter(|manifest| manifest.fits(workspace))?;
        let (stamps, cancel) = (manifest.stamps?, self.cancel.child());
        let attempt = || {
            let mut index = Index::new(workspace, session.snapshot(home, manifest).ok()?, None, &cancel);
            index.is_provisional = true;
            let answer = cancel.catch(|| Ok(index.hide_denied_files().and_then(|()| query(&mut index)))).ok()?;
            index.take_damage().is_none().then_some((index, answer))
        };
        let outcome = match vouched == Some(stamps.id) {
            true => Ok(attempt()),
            false => Sweep::new(workspace, &folder, stamps, &cancel).beside(attempt),
        };
        self.is_stale = outcome.as_ref().is_err_and(|fault| *fault == Fault::TreeChanged);
        let (index, answer) = outcome.ok()??;
        self.finish(index);
        Some(answer)
    }

    fn finish(&mut self, mut index: Index) {
        self.notes.remarks.extend(index.take_notes());
        // Freeing every loaded file must not delay the answer.
        std::thread::spawn(move || drop(index));
    }

    fn until_consistent<T>(&mut self, mut query: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
        let mut damage: Option<Damage> = None;
        for attempt in 1..=ATTEMPTS {
            if let Some(Damage(fault)) = &damage {
                self.notes.remark(IndexNote::Rebuilding { damage: fault.clone() });
                *self.session.kept() = None;
            }
            let mut index = match self.open(attempt, damage.is_some()) {
                Ok(index) => index,
                Err(error) => {
                    damage = Some(error.downcast()?);
                    continue;
                }
            };
            let answer = match index.hide_denied_files() {
                Err(error) => Err(error),
                Ok(()) if attempt < ATTEMPTS => query(&mut index),
                Ok(()) => self.skip_changing(&mut index, &mut query),
            };
            let changed = index.take_changed();
            for &file in &changed {
                self.captured.capture(&index.location(file));
            }
            damage = index.take_damage();
            if damage.is_none() && changed.is_empty() {
                self.finish(index);
                return answer;
            }
        }
        let folder = self.workspace.indexed_homes().first().map(|home| home.data_folder()).unwrap_or_default();
        bail!(
            "the index stays damaged after rebuilding; check the disk, then delete {} and run `cx-index`",
            folder.display()
        )
    }

    /// The last resort, for when other writers keep replacing what was captured. Each round has fewer files, so it ends.
    fn skip_changing<T>(&mut self, index: &mut Index, query: &mut impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
        loop {
            let answer = query(index);
            let changed = index.take_changed();
            if changed.is_empty() {
                return answer;
            }
            for &file in &changed {
                self.notes.remark(IndexNote::KeepsChanging { path: index.shown_path(file) });
            }
            index.leave_out(&changed);
        }
    }

    /// After the first attempt, the index is known to need an update.
    fn open(&mut self, attempt: usize, is_damaged: bool) -> Result<Index> {
        self.cancel.unwind_if_cancelled();
        if attempt == 1
            && !self.is_stale
            && let Some(snapshot) = self.session.open_if_current(self.workspace)?
        {
            return Ok(Index::new(self.workspace, snapshot, None, self.cancel));
        }
        let snapshot = self.update(is_damaged)?;
        Ok(Index::new(self.workspace, snapshot, Some(self.captured.clone()), self.cancel))
    }

    fn update(&mut self, is_damaged: bool) -> Result<Arc<Snapshot>> {
        let Self { session, workspace, .. } = *self;
        let stderr = if session.relays_indexer { Stdio::piped() } else { Stdio::inherit() };
        let output = update::run_indexer(workspace, is_damaged, &self.captured, stderr, self.cancel)
            .context("the index needs updating, but cx-index cannot be run; install it beside this tool")?;
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            self.notes.remark(IndexNote::FromIndexer { line: line.to_owned() });
        }
        let written = cx_record::path::from_bytes(output.stdout);
        let Some(home) = workspace.homes().iter().find(|home| output.status.success() && home.folder() == written)
        else {
            bail!("the index could not be updated ({}); run `cx-index` to see why", output.status);
        };
        let open = |manifest: Manifest| manifest.fits(workspace).then(|| session.snapshot(home, manifest)).transpose();
        retry_after_commits(home, open)?.context(
            "the index changed its settings or version meanwhile; try again, with all cx tools from one release",
        )
    }
}

/// A commit may delete the parts of the manifest that was just read. That is no damage.
fn retry_after_commits<T>(home: &Home, open: impl Fn(Manifest) -> Result<Option<T>>) -> Result<Option<T>> {
    let mut manifest = Manifest::read(&home.data_folder())?;
    loop {
        let Some(tried) = manifest else { return Ok(None) };
        let opened = open(tried.clone());
        if opened.is_ok() {
            return opened;
        }
        manifest = Manifest::read(&home.data_folder())?;
        if manifest.as_ref() == Some(&tried) {
            return opened;
        }
    }
}
