//! The update with which the server opens a workspace. For its own, that is while the client is still connecting.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use cx_workspace::Workspace;
use tokio::sync::watch;

/// What the building of a first index is at. It has nothing once that is over, or if there was an index.
pub struct FirstIndex(watch::Receiver<Option<String>>);

const BUILDING: &str = "building the first index";

impl FirstIndex {
    /// A fault is not reported here: the first call meets it again.
    pub fn start(workspace: &Workspace) -> Self {
        let is_first = workspace.indexed_homes().is_empty();
        let (sender, receiver) = watch::channel(is_first.then(|| BUILDING.to_owned()));
        let mut indexer = cx_store::tool("cx-index");
        indexer.current_dir(&workspace.current);
        indexer.args(["--for-query", "report"]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        std::thread::spawn(move || {
            let Ok(mut child) = indexer.spawn() else { return };
            let lines =
                child.stdout.take().into_iter().flat_map(|log| BufReader::new(log).lines().map_while(Result::ok));
            for line in lines.filter(|_| is_first) {
                sender.send_replace(Some(format!("{BUILDING}; {line}")));
            }
            child.wait().ok();
            sender.send_replace(None);
        });
        Self(receiver)
    }

    pub fn state(&self) -> Option<String> {
        self.0.borrow().clone()
    }

    pub async fn finished(&self) {
        self.0.clone().wait_for(Option::is_none).await.ok();
    }
}
