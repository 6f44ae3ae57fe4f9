use anyhow::Result;
use cx_agents::mcp::{self, Folders};
use cx_cli::Exit;
use cx_cli::args::McpArgs;

pub fn run(args: McpArgs) -> Result<Exit> {
    mcp::serve(Folders::new(args.folder.as_deref(), &args.allow)?).map(|()| Exit::Found)
}
