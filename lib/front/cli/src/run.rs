//! Turns how a tool ended into a message and an exit code.

use std::io::{ErrorKind, IsTerminal, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use cx_record::{FAILURE_MARK, tell};

/// The resolver recurses, within its own limit. The main thread's stack is whatever `ulimit -s` says.
pub const WORKER_STACK_BYTES: usize = 32 << 20;

pub const PANIC_REMEDY: &str = "`cx-index` checks the index, and if that does not help, please report this";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Found = 0,
    NothingFound = 1,
    Failed = 2,
}

impl Exit {
    pub fn found_if(condition: bool) -> Self {
        if condition { Self::Found } else { Self::NothingFound }
    }

    /// A check exits with 0 when it passes, and with 1 when it does not.
    pub fn passed_if(condition: bool) -> Self {
        Self::found_if(condition)
    }
}

/// Whether the reader of the output has seen enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// The next tool in a pipeline sees no exit code, and would take silence for an empty answer.
pub fn mark_failure_in_pipe() {
    if !std::io::stdout().is_terminal() {
        writeln!(std::io::stdout(), "{FAILURE_MARK}").ok();
    }
}

pub(crate) fn tool_name() -> &'static str {
    TOOL.get().map_or("cx", String::as_str)
}

static TOOL: std::sync::OnceLock<String> = std::sync::OnceLock::new();

/// Parses the command line and runs a tool.
pub fn run<A: Parser + Send>(tool: fn(A) -> Result<Exit>) -> ExitCode {
    let command = A::command();
    let name = TOOL.get_or_init(|| command.get_name().to_owned());
    crate::process::name(name);
    let parsed = command.try_get_matches().and_then(|matches| Ok((A::from_arg_matches(&matches)?, matches)));
    let (args, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            error.print().ok();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let shows_secrets = matches.try_get_one::<bool>("no_mask").is_ok_and(|flag| flag == Some(&true));
    let work = || {
        if shows_secrets {
            crate::confined::refuse("--no-mask")?;
        }
        tool(args)
    };
    std::panic::set_hook(Box::new(|fault| {
        let place = fault.location().map(ToString::to_string).unwrap_or_default();
        let cause = fault.payload_as_str().unwrap_or("no cause given");
        tell(tool_name(), &format!("internal error at {place}: {cause}; {PANIC_REMEDY}"));
    }));
    // If threads cannot be had now, rayon says so when it needs them.
    rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global().ok();
    let exit = match catch_unwind(AssertUnwindSafe(|| stacker::grow(WORKER_STACK_BYTES, work))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) if is_closed_pipe(&error) => Exit::Found,
        Ok(Err(error)) => {
            tell(name, &format!("{error:#}"));
            Exit::Failed
        }
        Err(_) => Exit::Failed,
    };
    ExitCode::from(exit as u8)
}
