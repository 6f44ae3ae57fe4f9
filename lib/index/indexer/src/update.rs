//! One update of the whole index: takes the lock, brings each root up to date, and commits.

use anyhow::Result;
use cx_store::{Damage, DirtyFolders, FEATURE_VERSION, Index, Manifest, ModelInfo, Stamps, Transaction};
use cx_workspace::{Home, ModelChoice, Root, Workspace};

use crate::progress::Progress;
use crate::reuse::{self, Journal};
use crate::root::{Counts, RootUpdate};
use crate::{areas, model};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Check every stored byte, and index again what is damaged.
    pub verify: bool,
    /// Fetch the model if it is missing.
    pub may_download: bool,
    /// Store the workspace's list of roots.
    pub save_roots: bool,
    /// Use this installed model's table from now on.
    pub model: Option<&'a str>,
    /// Since the stamps of this id, only these folders can have changed.
    pub suspects: Option<(u64, &'a DirtyFolders)>,
}

/// What an update did.
#[derive(Clone, Debug)]
pub struct Summary {
    pub home: Home,
    pub counts: Counts,
    /// The stamps that were committed, with their id.
    pub stamps: Option<(u64, Stamps)>,
}

/// Makes the index match the workspace's files, in one commit.
pub fn update(workspace: &Workspace, options: Options<'_>) -> Result<Summary> {
    workspace.check_roots()?;
    let chosen = || options.model.map_or_else(|| model::chosen(workspace), str::to_owned);
    if options.may_download {
        model::install_if_missing(workspace, &chosen());
    }
    let transaction = begin(workspace, options)?;
    // This is read under the lock, or an update that had to wait could undo a change of model.
    let name = chosen();
    let table = cx_embed::Model { name: &name }.table();
    let old = previous_manifest(workspace, &transaction)?;
    let encoding = workspace.config.encoding.name().to_owned();
    // Without stamps, files are compared by content, which shows those that another encoding reads differently.
    let old_part = old.stamps.filter(|_| old.encoding == encoding);
    let old_stamps = old_part.and_then(|part| Stamps::read(transaction.folder(), part).ok()).unwrap_or_default();
    let model = table.as_ref().map(|table| ModelInfo { name, id: table.id() });
    let keeps_vectors = model.is_none() || model == old.model;

    let pool = rayon::ThreadPoolBuilder::new().stack_size(cx_syntax::STACK_BYTES).build()?;
    let mut manifest = Manifest {
        feature_version: FEATURE_VERSION,
        model: model.or(old.model.clone()),
        encoding,
        ..Manifest::default()
    };
    let mut stamps = Stamps::default();
    let mut counts = Counts::default();
    let model_id = manifest.model.as_ref().map(|model| model.id);
    let journal = Journal::open(&transaction, model_id);
    let dirty = options.suspects.filter(|(id, _)| old.stamps.is_some_and(|part| part.id == *id) && old.fits(workspace));
    for (nth, root) in workspace.roots.iter().enumerate() {
        let position = old.roots.iter().position(|entry| entry.name == root.name);
        let mut entry = position.map(|nth| old.roots[nth].clone()).unwrap_or_default();
        if !keeps_vectors {
            entry.segments.iter_mut().for_each(|segment| segment.vectors = None);
        }
        let mut reusable = journal.finished_earlier(root);
        if entry.segments.is_empty() && reusable.is_empty() {
            reusable = reuse::adopt(&transaction, root, &workspace.current, model_id);
        }
        let update = RootUpdate {
            workspace,
            root,
            folder: transaction.folder(),
            table: table.as_ref(),
            verify: options.verify,
            journal: &journal,
            dirty: dirty.map(|(_, dirty)| (nth, dirty)),
            must_walk: has_other_inner_roots(workspace, &old, root),
        };
        let known_stamps = position.and_then(|nth| old_stamps.0.get(nth));
        let (entry, root_stamps) = pool.install(|| update.run(entry, reusable, known_stamps, &mut counts))?;
        manifest.roots.push(entry);
        stamps.0.push(root_stamps);
    }
    if manifest.roots != old.roots || stamps != old_stamps {
        let index = Index::open(workspace, transaction.home(), manifest.clone())?;
        let corrections = pool.install(|| areas::corrections(&index));
        manifest.areas = corrections.into_iter().map(|(file, area)| (file.0, area)).collect();
    } else {
        manifest.areas.clone_from(&old.areas);
    }
    manifest.stamps = if stamps == old_stamps { old.stamps } else { Some(stamps.write(transaction.folder())?) };
    if manifest != old {
        transaction.commit(&manifest)?;
    }
    journal.close();
    Ok(Summary { home: transaction.home().clone(), counts, stamps: manifest.stamps.map(|part| (part.id, stamps)) })
}

/// Takes the lock, and stores the roots and the model that the user has chosen.
fn begin(workspace: &Workspace, options: Options<'_>) -> Result<Transaction> {
    let transaction = Transaction::begin(workspace, || Progress::say("waiting for another cx-index"))?;
    if transaction.home().is_in_memory() && workspace.indexed_homes().is_empty() {
        let warning = "only memory can be written, so this index may not last; run `cx-index` outside the sandbox";
        cx_record::tell("cx-index", warning);
    }
    if options.save_roots {
        workspace.save_roots(transaction.home())?;
    }
    if let Some(name) = options.model {
        let choice = ModelChoice::read(workspace).unwrap_or_default();
        ModelChoice { model: Some(name.to_owned()), ..choice }.write(transaction.home())?;
    }
    Ok(transaction)
}

/// Whether a root inside `root` has been added or removed, which alters what `root` holds.
fn has_other_inner_roots(workspace: &Workspace, old: &Manifest, root: &Root) -> bool {
    let is_inner = |name: &&String| {
        let folder = cx_record::path::locate(&workspace.folder, name);
        **name != root.name && folder.starts_with(&root.folder)
    };
    let now = workspace.roots.iter().map(|other| &other.name).filter(is_inner);
    !old.roots.iter().map(|other| &other.name).filter(is_inner).eq(now)
}

/// The index to start from. An empty one, if there is none or it is damaged.
fn previous_manifest(workspace: &Workspace, transaction: &Transaction) -> Result<Manifest> {
    if let Some(newest) = workspace.indexed_homes().first().filter(|newest| **newest != transaction.home()) {
        // If it cannot be copied, the files are indexed again.
        transaction.copy_from(newest).ok();
    }
    match Manifest::read(transaction.folder()) {
        Err(error) if error.is::<Damage>() => Ok(Manifest::default()),
        read => Ok(read?.unwrap_or_default()),
    }
}
