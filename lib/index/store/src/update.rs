//! Has `cx-index` update the index for a query. In a process of its own, the update outlasts a query that is
//! cancelled, and its memory does not stay with a server.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use cx_workspace::Workspace;

use crate::cancel::Cancel;
use crate::captured::CapturedFiles;
use crate::format::codec::encode;

/// How soon a query that waits sees that it was cancelled.
const CANCEL_DELAY: Duration = Duration::from_millis(20);

/// Another cx tool: the one beside this executable, which is of the same release, or else the one on the path.
pub fn tool(name: &str) -> Command {
    let beside = std::env::current_exe().and_then(|tool| tool.canonicalize()).map(|tool| tool.with_file_name(name));
    Command::new(beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| PathBuf::from(name)))
}

/// Runs `cx-index`, which prints the folder of the home that it wrote. If the query is cancelled meanwhile, the update
/// goes on by itself, so that the next query does not have to start it over.
pub fn run_indexer(
    workspace: &Workspace,
    is_damaged: bool,
    captured: &CapturedFiles,
    stderr: Stdio,
    cancel: &Cancel,
) -> Result<Output> {
    let input = encode(captured)?;
    let mut indexer = tool("cx-index");
    indexer.args(["--for-query", if is_damaged { "repair" } else { "update" }]);
    indexer.current_dir(&workspace.current).env(CapturedFiles::VARIABLE, "1");
    let mut child = indexer.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr).spawn()?;

    // It does not read its input if it has nothing to index, so a failure to write is no error.
    let stdin = child.stdin.take();
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    loop {
        match receiver.recv_timeout(CANCEL_DELAY) {
            Err(RecvTimeoutError::Timeout) => cancel.unwind_if_cancelled(),
            received => return Ok(received??),
        }
    }
}
