//! What the tools share at their edges: command lines, piped input, output, errors and exit codes.
//!
//! The clap definitions in [`args`] are the one source of `--help`, `man/` and `completions/`.
//!
//! Internal to cx: the API may change in any release.

pub mod args;
pub mod confined;
mod filters;
mod input;
pub mod manuals;
mod output;
mod run;
mod tally;

pub use filters::Filters;
pub use input::{Operands, text_operand};
pub use output::{MASK_NOTICE, Masking, Output, print_bytes, write_stdout};
pub use run::{Exit, is_closed_pipe, mark_failure_in_pipe, run};
pub use tally::{Listing, Tallies};
