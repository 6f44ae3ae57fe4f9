use clap::Parser;

/// To come
#[derive(Parser, Clone, Debug)]
#[command(name = "cx-diff", version)]
pub struct DiffArgs {}
