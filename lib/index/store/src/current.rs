//! Gives a query an index that matches the files as they are now.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::{Damage, Denied, FileId, Home, Index, Manifest, Pinned, Stamps, Workspace};

/// How often a query starts over on an updated index.
const ATTEMPTS: usize = 4;

/// Runs `query` on a current index, first having `cx-index` update or repair it if need be.
///
/// `query` may run again, so it must leave printing to its caller. If the tool is confined, it sees no denied file.
pub fn with_current_index<T>(workspace: &Workspace, mut query: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
    with_whole_index(workspace, |index| {
        index.obey(Denied::if_confined(workspace)?)?;
        query(index)
    })
}

/// Like [`with_current_index`], with the denied files too. It is for work that adds to the index, which all users of it share.
pub fn with_whole_index<T>(workspace: &Workspace, mut query: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
    workspace.check_roots()?;
    let (mut pinned, mut is_damaged) = (Pinned::default(), false);
    for attempt in 1..=ATTEMPTS {
        let current = if attempt == 1 { open_if_current(workspace) } else { Ok(None) };
        let opened = current.and_then(|index| index.map_or_else(|| update(workspace, is_damaged, &pinned), Ok));
        let damage = match opened {
            Ok(mut index) => {
                let mut answer = query(&mut index);
                let mut changed = index.take_changed();
                if attempt == ATTEMPTS && !changed.is_empty() {
                    answer = answer_without(std::mem::take(&mut changed), &mut index, &mut query);
                }
                for &file in &changed {
                    pinned.pin(&index.location(file));
                }
                let damage = index.damage.take();
                // Freeing every loaded file must not delay the answer.
                std::thread::spawn(move || drop(index));
                if damage.is_none() && changed.is_empty() {
                    return answer;
                }
                damage
            }
            Err(error) => Some(error.downcast::<Damage>()?),
        };
        is_damaged = damage.is_some();
        if let Some(damage) = damage.filter(|_| attempt < ATTEMPTS) {
            cx_record::tell("cx", &format!("{damage}; rebuilding"));
        }
    }
    let folder = workspace.indexed_homes().first().map(|home| home.data_folder()).unwrap_or_default();
    bail!(
        "the index stays damaged after rebuilding; check the disk, then delete {} and run `cx-index`",
        folder.display()
    )
}

/// The last resort, for when other writers keep replacing what was pinned. Each round has fewer files, so this ends.
fn answer_without<T>(
    mut changed: BTreeSet<FileId>,
    index: &mut Index,
    query: &mut impl FnMut(&mut Index) -> Result<T>,
) -> Result<T> {
    loop {
        for &file in &changed {
            let path = index.shown_path(file);
            cx_record::tell(
                "cx",
                &format!("{path} keeps changing, so what the index has of it is left out; ask again"),
            );
        }
        index.leave_out(&changed);
        let answer = query(index);
        changed = index.take_changed();
        if changed.is_empty() {
            return answer;
        }
    }
}

fn open_if_current(workspace: &Workspace) -> Result<Option<Index>> {
    let Some(home) = workspace.indexed_homes().first().copied() else { return Ok(None) };
    // Asked first, since it may commit before it replies.
    let vouched = crate::watcher::ask(home);
    let opened = retry_after_commits(home, |manifest| {
        let Some(stamps) = manifest.stamps.filter(|_| manifest.fits(workspace) && home.is_own()) else {
            return Ok(None);
        };
        if vouched == Some(stamps.id) {
            return Index::open(workspace, home, manifest).map(Some);
        }
        let is_current = || Stamps::read(&home.data_folder(), stamps).map(|stamps| stamps.are_current(workspace, None));
        let (is_current, index) = rayon::join(is_current, || Index::open(workspace, home, manifest));
        is_current?.then_some(index).transpose()
    });
    match opened {
        // Another user's index that cannot be read is as good as none: the update goes elsewhere.
        Err(error) if !error.is::<Damage>() => Ok(None),
        opened => opened,
    }
}

/// A commit may delete the parts of the manifest that was just read. That is no damage.
fn retry_after_commits(home: &Home, open: impl Fn(Manifest) -> Result<Option<Index>>) -> Result<Option<Index>> {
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

/// Another cx tool: the one beside this executable, which is of the same release, or else the one on the path.
pub fn tool(name: &str) -> Command {
    let beside = std::env::current_exe().and_then(|tool| tool.canonicalize()).map(|tool| tool.with_file_name(name));
    Command::new(beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| PathBuf::from(name)))
}

/// Only `cx-index` holds the grammars, which keeps the other tools small and quick to start.
fn update(workspace: &Workspace, repair: bool, pinned: &Pinned) -> Result<Index> {
    let mut command = tool("cx-index");
    command.arg("--for-query").arg(if repair { "repair" } else { "update" }).current_dir(&workspace.current);
    let output = pinned.hand_to(command.stderr(Stdio::inherit()));
    let output = output.context("the index needs updating, but cx-index cannot be run; install it beside this tool")?;
    let written = cx_record::path::from_bytes(output.stdout);
    let Some(home) = workspace.homes().iter().find(|home| output.status.success() && home.folder() == written) else {
        bail!("the index could not be updated ({}); run `cx-index` to see why", output.status);
    };
    let opened = retry_after_commits(home, |manifest| {
        manifest.fits(workspace).then(|| Index::open(workspace, home, manifest)).transpose()
    });
    let remedy = "try again, with all cx tools from one release";
    let mut index =
        opened?.with_context(|| format!("the index changed its settings or version meanwhile; {remedy}"))?;
    index.updated_with = Some(pinned.clone());
    Ok(index)
}
