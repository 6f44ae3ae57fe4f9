use clap::Parser;

/// To come
#[derive(Parser, Clone, Debug)]
#[command(name = "cx-related", version)]
pub struct RelatedArgs {}
