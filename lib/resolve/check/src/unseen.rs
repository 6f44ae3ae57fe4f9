//! The parts of a repository that are not on disk, and so cannot be checked.

use cx_record::count_of;
use cx_record::path::from_bytes;
use cx_store::{Root, Workspace};

const SUBMODULE_MODE: &[u8] = b"160000";

/// A warning for each kind of gap in each root.
pub fn warnings(workspace: &Workspace) -> Vec<String> {
    workspace.roots.iter().flat_map(of_root).collect()
}

fn of_root(root: &Root) -> Vec<String> {
    let listing = cx_store::git::command(&root.folder).args(["ls-files", "-z", "-t", "--stage"]).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let (mut sparse, mut submodules) = (0, 0);
    // Each entry is `TAG MODE OBJECT STAGE`, a tab, and the path.
    for entry in listing.split(|&byte| byte == 0) {
        let Some(tab) = entry.iter().position(|&byte| byte == b'\t') else { continue };
        let path = || from_bytes(entry[tab + 1..].to_vec());
        if entry.starts_with(b"S") && root.folder.join(path()).symlink_metadata().is_err() {
            sparse += 1;
        } else if entry[2..].starts_with(SUBMODULE_MODE) && !cx_store::git::is_repository(&root.folder.join(path())) {
            submodules += 1;
        }
    }
    let mut warnings = Vec::new();
    if sparse > 0 {
        warnings.push(format!(
            "not seen: {} outside the sparse checkout; `git sparse-checkout disable` brings them in",
            count_of(sparse, "file")
        ));
    }
    if submodules > 0 {
        warnings.push(format!(
            "not seen: {} without a checkout; `git submodule update --init` brings them in",
            count_of(submodules, "submodule")
        ));
    }
    warnings
}
