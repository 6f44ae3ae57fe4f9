//! The HTTP routes of a workspace: their whole paths, their handlers, their middleware and their clients.
//!
//! Each file's facts say only what that file declares. [`Table`] joins the routers of all files, and puts the paths
//! together. A [`Request`] finds its routes in the table, and [`clients`] goes the other way.
//!
//! Internal to cx: the API may change in any release.

mod clients;
mod constants;
mod middleware;
mod pattern;
mod request;
mod routers;
mod table;
mod urls;

pub use clients::{Client, clients};
pub use middleware::middleware;
pub use request::Request;
pub use table::{Endpoint, RouteId, Table};
