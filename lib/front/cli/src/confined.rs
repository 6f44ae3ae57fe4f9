//! What a tool refuses when its command line comes from a model, unreviewed.

use std::path::Path;

use anyhow::{Result, ensure};
use cx_workspace::CONFINED;
pub use cx_workspace::is_confined;

pub fn refuse(flag: &str) -> Result<()> {
    ensure!(!is_confined(), "{flag} is refused while {CONFINED} is set; leave it out");
    Ok(())
}

/// Only a file directly in the temporary folder may be written. Further down there may be a repository.
pub fn check_destination(flag: &str, file: &Path) -> Result<()> {
    let temporary = std::env::temp_dir();
    let folder = || std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
    let is_temporary =
        |folder| [&temporary, Path::new("/tmp")].iter().any(|known| known.canonicalize().is_ok_and(|it| it == folder));
    ensure!(
        !is_confined() || !file.is_symlink() && folder().is_some_and(is_temporary),
        "while {CONFINED} is set, {flag} takes only a file directly in {}",
        temporary.display()
    );
    Ok(())
}
