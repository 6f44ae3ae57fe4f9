//! The small program that bears a tool's name. It turns into the `cx` beside it, which has the tool's code.
//!
//! A link would do as much, but `cargo install` and some archives carry only programs.
//!
//! Internal to cx: the API may change in any release.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

/// Returns only if `cx` cannot be run.
pub fn start(tool: &str) -> ExitCode {
    // Not by the PATH, where `cx` may be of another release, or another program altogether.
    let fault = match std::env::current_exe().and_then(|own| own.canonicalize()) {
        Ok(own) => Command::new(own.with_file_name("cx")).arg0(tool).args(std::env::args_os().skip(1)).exec(),
        Err(fault) => fault,
    };
    writeln!(std::io::stderr(), "{tool}: cannot run the `cx` beside it ({fault}); install all of cx into one folder")
        .ok();
    ExitCode::from(2)
}
