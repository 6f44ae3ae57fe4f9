use std::process::ExitCode;

use anyhow::{Context, Result};
use cx_cli::Exit;
use cx_cli::args::McpArgs;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(mcp)
}

fn mcp(args: McpArgs) -> Result<Exit> {
    if let Some(folder) = &args.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}; name a folder", folder.display()))?;
    }
    cx_agents::mcp::serve().map(|()| Exit::Found)
}
