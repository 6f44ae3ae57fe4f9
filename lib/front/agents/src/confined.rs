//! The context of a request that comes from a model.

use std::sync::Arc;

use cx_query::Context;
use cx_store::{Cancel, Session};
use cx_workspace::{Access, Workspace};

/// Whatever a request names, it can read only the workspace's own files, without the denied ones and their secrets.
pub fn context(mut workspace: Workspace, session: Arc<Session>, cancel: Cancel) -> Context {
    workspace.access = Access { is_confined: true, shows_secrets: false };
    Context { workspace, session, cancel }
}
