//! The server: typed requests over HTTP and MCP, about the repositories that are published to an engine.
//!
//! [`listen`] takes connections, and [`routes`] checks each request's token against the [`access`] file. The
//! [`service`] runs its query on that token's repositories alone, within limits, and [`report`] logs and counts it.
//!
//! Internal to cx: the API may change in any release.

mod access;
mod listen;
mod mcp;
mod report;
mod routes;
mod service;

use std::sync::Arc;

use anyhow::Result;
use cx_cli::args::{EngineArgs, ServeArgs};
use cx_engine::{Connection, Engine, Reader};
use cx_store::ModelInfo;

use access::AccessFile;
use service::Service;

const TOOL: &str = "cx-serve";

/// Serves until SIGTERM or SIGINT, and then finishes the requests that it has begun.
pub fn run(args: ServeArgs) -> Result<()> {
    // One small block of the caches would keep a whole huge page in memory.
    cx_cli::refuse_huge_pages();
    let access = AccessFile::open(&args.access)?;
    let EngineArgs { engine: urls, engine_ca: authority, engine_cert: identity, prefix, model } = args.engine;
    let reader =
        Reader::new(Engine::new(&Connection { urls, prefix, authority, identity })?, args.limits.cache_memory << 20);
    let model = cx_embed::table_for(TOOL, model.as_deref())?.map(|(name, table)| ModelInfo { name, id: table.id() });
    let service = Arc::new(Service::new(reader, model, args.limits));

    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(2).enable_all().build()?;
    // The engine's client has a runtime of its own, which must not be dropped inside this one.
    let served = runtime.block_on(listen::serve(args.listen, routes::router(service.clone(), access)));
    runtime.shutdown_background();
    served
}
