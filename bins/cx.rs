//! The one program that holds the code of every tool, so that the grammars and the tokenizer are installed once.
//! The name by which it is started says which tool it is.

mod tools;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;

use cx_cli::run;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// These mostly end before huge pages have paid for themselves.
const BRIEF_TOOLS: [&str; 5] = ["cx-def", "cx-grep", "cx-pack", "cx-refs", "cx-sem"];

fn main() -> ExitCode {
    // SAFETY: this is the first thing that the program does, so there is no parser and no other thread.
    unsafe { cx_indexer::use_fast_allocator() };
    let started_as = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = started_as.file_name().and_then(OsStr::to_str);
    if name.is_some_and(|name| BRIEF_TOOLS.contains(&name)) {
        cx_cli::refuse_huge_pages();
    }
    match name {
        Some("cx-def") => run(tools::def::run),
        Some("cx-diff") => tools::diff::main(),
        Some("cx-eval") => run(tools::eval::run),
        Some("cx-gather") => run(tools::gather::run),
        Some("cx-grep") => run(tools::grep::run),
        Some("cx-iface") => run(tools::iface::run),
        Some("cx-index") => run(tools::index::run),
        Some("cx-mcp") => run(tools::mcp::run),
        Some("cx-pack") => run(tools::pack::run),
        Some("cx-publish") => run(tools::publish::run),
        Some("cx-refs") => run(tools::refs::run),
        Some("cx-related") => run(tools::related::run),
        Some("cx-sem") => run(tools::sem::run),
        Some("cx-serve") => run(tools::serve::run),
        _ => run(tools::cx::run),
    }
}
