use clap::Parser;

/// To come
#[derive(Parser, Clone, Debug)]
#[command(name = "cx-eval", version)]
pub struct EvalArgs {}
