//! Runs a cx tool as a child, so that dropping the future ends it and no fault of its ends the caller.

use std::process::Stdio;

use anyhow::{Context, Result};
use tokio::io::AsyncWriteExt;

pub struct Outcome {
    pub is_error: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The remark about files that are shown with replaced bytes.
    pub fn encoding_notice(&self) -> Option<&str> {
        self.stderr.lines().rfind(|remark| remark.contains(cx_store::misread::MARK))
    }
}

/// It can read nothing but the workspace's own files, whatever its operands say.
pub async fn run(words: &[String], input: &str) -> Result<Outcome> {
    let mut tool = tokio::process::Command::from(cx_store::tool(&words[0]));
    tool.args(&words[1..]).env(cx_store::CONFINED, "1").env("CX_ANN", "1").env("CX_FORMAT", "text");
    tool.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut child = tool.spawn().with_context(|| format!("cannot run {}; install it beside this tool", words[0]))?;
    let stdin = child.stdin.take();
    let feed = async move { stdin?.write_all(input.as_bytes()).await.ok() };
    let output = tokio::join!(feed, child.wait_with_output()).1?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Outcome { is_error: !matches!(output.status.code(), Some(0 | 1)), stdout, stderr })
}

pub fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A read of stdin may be pending for ever.
    runtime.shutdown_background();
    result
}
