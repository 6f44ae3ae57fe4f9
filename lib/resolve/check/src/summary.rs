//! Says what was checked, what is left, and which parts of the repository could not be seen.

use cx_git::Git;
use cx_navigate::totals;
use cx_note::{CheckNote, Checked, Notes};
use cx_record::path::from_bytes;
use cx_record::{ChangeKind, Role};
use cx_store::{Found, Index};
use cx_workspace::{Root, Workspace};

use crate::edits::Changed;
use crate::removed::Removed;

pub fn write(
    index: &Index,
    checkout: &Workspace,
    changes: &[Changed<'_>],
    removed: &[&Removed],
    results: &[Found],
    notes: &mut Notes,
) {
    let signatures = changes.iter().filter(|changed| changed.is(ChangeKind::Signature)).count();
    let moved = removed.iter().filter(|removed| removed.fate.still_exists()).count();
    let checked = Checked { signatures, moved, removed: removed.len() - moved };
    let gaps = gaps(index, checkout);
    if results.is_empty() {
        notes.remark(CheckNote::NothingLeft { checked, saw_all: gaps.is_empty() });
    } else {
        let declarations = results.iter().filter(|found| found.record.role.is_some_and(Role::defines)).count();
        notes.remark(CheckNote::Left { checked, declarations, uses: totals(index, results) });
    }
    for gap in gaps {
        notes.warn(gap);
    }
}

fn gaps(index: &Index, checkout: &Workspace) -> Vec<CheckNote> {
    let mut gaps = Vec::new();
    for root in &checkout.roots {
        let (files, submodules) = absent_parts(root);
        if files > 0 {
            gaps.push(CheckNote::OutsideSparseCheckout { files });
        }
        if submodules > 0 {
            gaps.push(CheckNote::WithoutCheckout { submodules });
        }
    }
    if index.left_out() > 0 {
        gaps.push(CheckNote::Unreadable { files: index.left_out() });
    }
    gaps
}

/// How many files a sparse checkout leaves out, and how many submodules have no checkout.
fn absent_parts(root: &Root) -> (usize, usize) {
    const SUBMODULE_MODE: &[u8] = b"160000";
    let listing = Git::at(&root.folder).run(&["ls-files", "-z", "-t", "--stage"]).unwrap_or_default();
    let (mut files, mut submodules) = (0, 0);
    // Each entry is `TAG MODE OBJECT STAGE`, a tab, and the path.
    for entry in cx_git::fields(&listing) {
        let Some(tab) = entry.iter().position(|&byte| byte == b'\t') else { continue };
        let location = || root.folder.join(from_bytes(entry[tab + 1..].to_vec()));
        if entry.starts_with(b"S") && location().symlink_metadata().is_err() {
            files += 1;
        } else if entry[2..].starts_with(SUBMODULE_MODE) && !cx_git::is_repository(&location()) {
            submodules += 1;
        }
    }
    (files, submodules)
}
