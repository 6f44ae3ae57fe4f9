//! The context of a request that comes from a model.

use std::sync::Arc;

use anyhow::Result;
use cx_query::Context;
use cx_store::{Cancel, Session};
use cx_workspace::{Access, Workspace};

/// Whatever a request names, it can read only the workspace's own files, without the denied ones and their secrets.
pub fn context(session: Arc<Session>, cancel: Cancel) -> Result<Context> {
    let mut workspace = Workspace::find()?;
    workspace.access = Access { is_confined: true, shows_secrets: false };
    Ok(Context { workspace, session, cancel })
}
