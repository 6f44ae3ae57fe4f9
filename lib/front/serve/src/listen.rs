//! Takes connections, so many at a time, and drops those that send nothing.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use cx_record::tell;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;

/// This stays below the usual limit of 1024 open files.
const MAX_CONNECTIONS: usize = 768;
const HEADER_TIME: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// A client that never reads its answer holds its place no longer than this. It is above the longest time for a query.
const CONNECTION_TIME: Duration = Duration::from_secs(15 * 60);
const SHUTDOWN_TIME: Duration = Duration::from_secs(25);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub async fn serve(address: SocketAddr, router: Router) -> Result<()> {
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; give another --listen"))?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tell("cx-serve", &format!("listening on http://{}", listener.local_addr()?));

    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let shutdown = GracefulShutdown::new();
    let mut builder = http1::Builder::new();
    // One request for each connection, so that the limit on its time cuts none short.
    builder.keep_alive(false).timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEADER_BYTES);
    loop {
        let accept = async { (places.clone().acquire_owned().await, listener.accept().await) };
        let (place, accepted) = tokio::select! {
            next = accept => next,
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
        };
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let connection = builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        let connection = shutdown.watch(connection);
        tokio::spawn(async move {
            let _place = place;
            // A client that has gone needs no word.
            tokio::time::timeout(CONNECTION_TIME, connection).await.ok();
        });
    }
    drop(listener);
    tokio::time::timeout(SHUTDOWN_TIME, shutdown.shutdown()).await.ok();
    Ok(())
}
