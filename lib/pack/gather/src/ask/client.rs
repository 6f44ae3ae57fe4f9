//! Runs a model's client once, within a time limit.

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use cx_note::{AskNote, Note};
use rustix::process::{Pid, Signal, kill_process_group};

const MAX_REPLY_BYTES: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(10);

pub fn run(command: &str, prompt: String, time_limit: Duration) -> Result<String> {
    let mut shell = Command::new("sh");
    // In a group of its own, so that a time-out also ends what it has started.
    shell.args(["-c", command]).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
    let started = Instant::now();
    let mut child = shell.spawn().context("it cannot be started")?;
    let stdin = child.stdin.take();
    let stdout = child.stdout.take();
    // A client need not read all of the prompt.
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(prompt.as_bytes())));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut reply = Vec::new();
        if let Some(stdout) = stdout {
            stdout.take(MAX_REPLY_BYTES).read_to_end(&mut reply).ok();
        }
        sender.send(reply)
    });
    let reply = receiver.recv_timeout(time_limit);
    while child.try_wait()?.is_none() && started.elapsed() < time_limit {
        std::thread::sleep(POLL);
    }
    match (reply, child.try_wait()?) {
        (Ok(reply), Some(status)) if status.success() => Ok(String::from_utf8_lossy(&reply).into_owned()),
        (Ok(_), Some(status)) => bail!("it failed ({status})"),
        _ => {
            kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
            child.wait()?;
            bail!(Note::from(AskNote::OutOfTime { seconds: time_limit.as_secs() }))
        }
    }
}
