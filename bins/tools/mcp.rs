use anyhow::{Context, Result};
use cx_cli::Exit;
use cx_cli::args::McpArgs;

pub fn run(args: McpArgs) -> Result<Exit> {
    if let Some(folder) = &args.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}; name a folder", folder.display()))?;
    }
    cx_agents::mcp::serve().map(|()| Exit::Found)
}
