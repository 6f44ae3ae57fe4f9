//! Gives a query an index that matches the files as they are now.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::index::Fault;
use crate::{Damage, Home, Index, Manifest, Stamps, Workspace};

/// How often a query starts over when files change under it.
const ATTEMPTS: usize = 4;

/// Runs `query` on a current index, first having `cx-index` update or repair it if need be.
///
/// `query` may run again, so it must leave printing to its caller.
pub fn with_current_index<T>(workspace: &Workspace, mut query: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
    workspace.check_roots()?;
    let mut fault = None;
    for attempt in 1..=ATTEMPTS {
        let opened = match &fault {
            None => open_if_current(workspace).and_then(|index| index.map_or_else(|| update(workspace, false), Ok)),
            Some(fault) => update(workspace, matches!(fault, Fault::Damaged(_))),
        };
        fault = match opened {
            Ok(mut index) => {
                let answer = query(&mut index);
                let fault = index.fault.take();
                // Freeing every loaded file must not delay the answer.
                std::thread::spawn(move || drop(index));
                match fault {
                    None => return answer,
                    // A file that never stands still, such as a log, must not block every query.
                    Some(Fault::Outdated) if attempt == ATTEMPTS => return answer,
                    fault => fault,
                }
            }
            Err(error) => Some(Fault::Damaged(error.downcast::<Damage>()?)),
        };
        if let (Some(Fault::Damaged(damage)), true) = (&fault, attempt < ATTEMPTS) {
            cx_record::tell("cx", &format!("{damage}; rebuilding"));
        }
    }
    let folder = workspace.indexed_homes().first().map(|home| home.data_folder()).unwrap_or_default();
    bail!(
        "the index stays damaged after rebuilding; check the disk, then delete {} and run `cx-index`",
        folder.display()
    )
}

fn open_if_current(workspace: &Workspace) -> Result<Option<Index>> {
    let Some(home) = workspace.indexed_homes().first().copied() else { return Ok(None) };
    // Asked first, since it may commit before it replies.
    let vouched = crate::watcher::ask(home);
    let opened = retry_after_commits(home, |manifest| {
        let Some(stamps) = manifest.stamps.filter(|_| manifest.lists(workspace) && home.is_own()) else {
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
fn update(workspace: &Workspace, repair: bool) -> Result<Index> {
    let mut command = tool("cx-index");
    command.arg("--for-query").arg(if repair { "repair" } else { "update" }).current_dir(&workspace.current);
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    let output = output.context("the index needs updating, but cx-index cannot be run; install it beside this tool")?;
    let written = cx_record::path::from_bytes(output.stdout);
    let Some(home) = workspace.homes().iter().find(|home| output.status.success() && home.folder() == written) else {
        bail!("the index could not be updated ({}); run `cx-index` to see why", output.status);
    };
    let opened = retry_after_commits(home, |manifest| {
        manifest.lists(workspace).then(|| Index::open(workspace, home, manifest)).transpose()
    });
    opened?.context("the index changed its roots or version meanwhile; try again, with all cx tools from one release")
}
