//! Turns how a tool ended into a message and an exit code.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use cx_record::tell;

/// The resolver recurses, within its own limit. The main thread's stack is whatever `ulimit -s` says.
const WORKER_STACK_BYTES: usize = 32 << 20;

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
}

pub(crate) fn tool_name() -> &'static str {
    TOOL.get().map_or("cx", String::as_str)
}

static TOOL: std::sync::OnceLock<String> = std::sync::OnceLock::new();

/// Parses the command line and runs a tool.
pub fn run<A: Parser + Send>(tool: fn(A) -> Result<Exit>) -> ExitCode {
    let command = A::command();
    let name = TOOL.get_or_init(|| command.get_name().to_owned());
    let matches = command.get_matches();
    let args = A::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let shows_secrets = matches.try_get_one::<bool>("no_mask").is_ok_and(|flag| flag == Some(&true));
    let work = || {
        if shows_secrets {
            crate::confined::refuse("--no-mask")?;
            cx_facts::secrets::lift();
        }
        tool(args)
    };
    std::panic::set_hook(Box::new(|fault| {
        let place = fault.location().map(ToString::to_string).unwrap_or_default();
        let cause = fault.payload_as_str().unwrap_or("no cause given");
        tell(
            tool_name(),
            &format!(
                "internal error at {place}: {cause}; `cx-index` checks the index, and if that does not help, please report this"
            ),
        );
    }));
    // If threads cannot be had now, rayon says so when it needs them.
    rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global().ok();
    let exit = match catch_unwind(AssertUnwindSafe(|| stacker::grow(WORKER_STACK_BYTES, work))) {
        Ok(Ok(exit)) => exit,
        // The reader has seen enough.
        Ok(Err(error))
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            Exit::Found
        }
        Ok(Err(error)) => {
            tell(name, &format!("{error:#}"));
            Exit::Failed
        }
        Err(_) => Exit::Failed,
    };
    ExitCode::from(exit as u8)
}
