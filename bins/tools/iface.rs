use anyhow::Result;
use cx_cli::Exit;
use cx_cli::args::IfaceArgs;
use cx_query::questions::{Interface, Map};

pub fn run(args: IfaceArgs) -> Result<Exit> {
    let files = args.remote.read_operands(&args.paths, Some("a PATH (. for everything)"))?;
    match args.map_tokens() {
        Some(tokens) => args.output.answer_from(args.remote, Map { files, tokens, focus: args.focus }, args.filters),
        None => args.output.answer_from(args.remote, Interface { files }, args.filters),
    }
}
