use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, ValueHint, value_parser};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Engine (its user and password come from $CX_ENGINE_USER and $CX_ENGINE_PASSWORD)")]
pub struct EngineArgs {
    /// An OpenSearch node. With several of one cluster, parted by commas, the next is tried when one fails
    #[arg(long, value_name = "URL", required = true, value_delimiter = ',', env = "CX_ENGINE", hide_env_values = true)]
    pub engine: Vec<String>,

    /// A PEM file with the authority that signed the engine's certificate
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub engine_ca: Option<PathBuf>,

    /// A PEM file with a client certificate and its key, in place of a password
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub engine_cert: Option<PathBuf>,

    /// What the names of the engine's indices start with
    #[arg(long, value_name = "WORD", default_value = "cx")]
    pub prefix: String,

    /// The embedding model, by its name on the hub or its folder. Publishers and servers must name the same
    #[arg(long, value_name = "MODEL")]
    pub model: Option<String>,
}

/// Send this repository's commit to OpenSearch, for cx-serve to answer from
///
/// Only what has changed since the last publication is parsed and sent, with its secrets masked. It reads the commit
/// from git, so nothing uncommitted is sent, and it needs no index. Readers see the old commit or the new one, never a
/// mix.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-publish",
    version,
    after_long_help = "\
Examples:
  Publish the repository around the current folder, named after its origin:
    cx-publish --engine https://search.example.com:9200
  Publish under another name:
    cx-publish --engine https://search.example.com:9200 --name team/api
  Delete a repository:
    cx-publish --engine https://search.example.com:9200 --remove team/api"
)]
pub struct PublishArgs {
    /// The name that its paths start with. A folder outside git needs one [default: the path of its origin, or else the
    /// name of its folder]
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,

    /// Delete this repository from the engine
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    pub remove: Option<String>,

    #[command(flatten)]
    pub engine: EngineArgs,
}

/// Answer queries about published repositories, over HTTP and MCP
///
/// The tools ask it with --remote, and agents at /mcp. Each request needs a token of the access file, and sees only
/// that token's repositories. The server keeps no state, so any number can run. It speaks plain HTTP, so put a proxy
/// with TLS in front of it.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-serve",
    version,
    after_long_help = "\
Examples:
  Serve this machine alone:
    cx-serve --engine https://search.example.com:9200 --access access.toml
  Serve the network, from two nodes of a cluster:
    cx-serve --engine https://a.example.com:9200,https://b.example.com:9200 --listen 0.0.0.0:7700 --access access.toml
  Run more queries at once, on a larger machine:
    cx-serve --engine https://search.example.com:9200 --access access.toml --workers 16 --cache-memory 4096"
)]
pub struct ServeArgs {
    /// A TOML file of [[token]] entries, each with a sha256 and repos. It is read again when it changes
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub access: PathBuf,

    /// HOST:PORT, or a PORT on the loopback address
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7700", value_parser = address)]
    pub listen: SocketAddr,

    #[command(flatten)]
    pub limits: ServeLimits,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Limits")]
pub struct ServeLimits {
    /// How many queries run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=256))]
    pub workers: u32,

    /// How many more may wait. Any others are refused
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(..=4096))]
    pub queue: u32,

    /// Stop a query after so long, its wait included
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u64).range(1..=600))]
    pub timeout: u64,

    /// The memory that one query may keep. Only one at a time may keep over an eighth of it
    #[arg(long, value_name = "MIB", default_value_t = 288, value_parser = value_parser!(u64).range(1..=1 << 20))]
    pub query_memory: u64,

    /// The memory for what has been fetched from the engine
    #[arg(long, value_name = "MIB", default_value_t = 192, value_parser = value_parser!(u64).range(..=1 << 20))]
    pub cache_memory: u64,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let resolved = match text.trim_start_matches(':').parse::<u16>() {
        Ok(port) => Some(SocketAddr::from(([127, 0, 0, 1], port))),
        Err(_) => std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|mut all| all.next()),
    };
    resolved.ok_or_else(|| "write it as 127.0.0.1:7700".to_owned())
}
