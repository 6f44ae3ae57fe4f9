//! `cx-index --watch`: keeps the index current. On Linux it also vouches for it to queries, so that they need not sweep.

#[cfg(target_os = "linux")]
mod events;
#[cfg(target_os = "linux")]
mod files;
#[cfg(any(test, not(target_os = "linux")))]
mod notified;
#[cfg(target_os = "linux")]
mod serve;

use std::time::Duration;

use anyhow::Result;
use cx_record::tell;
use cx_workspace::{Home, Workspace};

use crate::update::{Options, update};

/// Where events cannot be had or trusted, the tree is swept this often.
const POLL: Duration = Duration::from_secs(2);

/// Returns only with an error. `workspace` finds the workspace anew, as its roots may change meanwhile.
pub fn watch(home: &Home, workspace: &dyn Fn() -> Result<Workspace>) -> Result<()> {
    #[cfg(target_os = "linux")]
    let reason = serve::until_unable(home, workspace)?;
    #[cfg(not(target_os = "linux"))]
    let reason = notified::until_unable(home, workspace)?;
    tell(
        "cx-index",
        &format!("{reason}; updating every {} s instead, and queries sweep by themselves", POLL.as_secs()),
    );
    loop {
        update(&workspace()?, Options::default())?;
        std::thread::sleep(POLL);
    }
}
