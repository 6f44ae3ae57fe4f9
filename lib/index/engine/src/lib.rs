//! Published repositories in OpenSearch, which stores them, shards and replicates them, and finds candidates in them.
//!
//! [`schema`] has the indices and their documents, and [`client`] sends the requests. A [`Writer`] publishes one commit
//! of a repository. A [`Reader`] gives each query a [`View`], which is what `cx_store` reads through.
//! `docs/remote-format.md` says why no reader sees a mix of two commits.
//!
//! Internal to cx: the API may change in any release.

mod caches;
mod client;
mod directory;
mod documents;
mod found;
mod queries;
mod reader;
mod schema;
mod tables;
mod view;
mod writer;

pub use client::{Connection, Engine, Traffic};
pub use reader::Reader;
pub use view::View;
pub use writer::{Outcome, Writer};
