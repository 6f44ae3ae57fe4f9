use std::process::ExitCode;

use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::ServeArgs;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cx_cli::run(serve)
}

fn serve(args: ServeArgs) -> Result<Exit> {
    cx_serve::run(args).map(|()| Exit::Found)
}
