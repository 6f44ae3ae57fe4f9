use clap::Parser;

/// To come
#[derive(Parser, Clone, Debug)]
#[command(name = "cx-gather", version)]
pub struct GatherArgs {}
