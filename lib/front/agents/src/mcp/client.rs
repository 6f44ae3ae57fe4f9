//! What the server knows of its client: how long a reply may be, and which folders the client has open.
#![expect(deprecated, reason = "the protocol means to drop roots, but editors still name their folders by them")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;

/// The bytes above which a client cuts a reply, or puts it in a file, by a part of the client's name.
const CUTS: [(&str, usize); 3] = [("Visual Studio Code", 8192), ("Code - OSS", 8192), ("copilot", 20_000)];
/// That of Cursor and Gemini CLI. Those of Codex, Claude Code and OpenCode are a little higher.
const USUAL_CUT: usize = 40_000;

const ROOTS_KEY: &str = "roots";
/// A client may claim to have roots, and yet not answer.
const ROOTS_TIME: Duration = Duration::from_secs(5);
/// Cursor lists its folders here, with commas between them.
const OPEN_FOLDERS: &str = "WORKSPACE_FOLDER_PATHS";

pub fn cut_of(context: &RequestContext<RoleServer>) -> usize {
    let name = context.client_info().map(|client| client.name).unwrap_or_default();
    CUTS.iter().find(|(part, _)| name.contains(part)).map_or(USUAL_CUT, |&(_, bytes)| bytes)
}

pub enum Roots {
    Known(Vec<PathBuf>),
    /// The client must be sent this, and will then call again with its roots.
    ToAsk(Box<InputRequiredResult>),
}

pub async fn roots(request: &CallToolRequestParams, context: &RequestContext<RoleServer>) -> Roots {
    let listed: Option<ListRootsResult> = if context.client_capabilities().is_none_or(|can| can.roots.is_none()) {
        None
    } else if let Some(responses) = &request.input_responses {
        responses.get(ROOTS_KEY).and_then(|roots| serde_json::from_value(roots.clone()).ok())
    } else if context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {
        let wanted = [(ROOTS_KEY.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
        return Roots::ToAsk(Box::new(InputRequiredResult::from_input_requests(wanted.into())));
    } else {
        tokio::time::timeout(ROOTS_TIME, context.peer.list_roots()).await.ok().and_then(Result::ok)
    };
    let listed = listed.into_iter().flat_map(|listed| listed.roots);
    let mut folders = Vec::from_iter(listed.filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()));
    if folders.is_empty() {
        folders.extend(std::env::var(OPEN_FOLDERS).unwrap_or_default().split(',').map(PathBuf::from));
    }
    Roots::Known(folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect())
}
