//! The command-line front: flags, piped input, output, errors and exit codes.
//!
//! The clap definitions in [`args`] are the one source of `--help`, `man/` and `completions/`.
//!
//! Internal to cx: the API may change in any release.

pub mod args;
pub mod confined;
mod input;
pub mod manuals;
mod output;
mod process;
pub mod remote;
mod run;

pub use input::{read_operands, text_operand};
pub use output::{print_bytes, tell_notes, write_stdout};
pub use process::refuse_huge_pages;
pub use run::{Exit, PANIC_REMEDY, WORKER_STACK_BYTES, is_closed_pipe, mark_failure_in_pipe, run};
