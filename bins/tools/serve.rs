use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::ServeArgs;

pub fn run(args: ServeArgs) -> Result<Exit> {
    cx_serve::run(args).map(|()| Exit::Found)
}
