//! The one way to ask cx anything: a [`Request`] goes in, and a [`Response`] comes out. Both are plain data.
//!
//! The command line, the MCP server and the hook are fronts over this crate. A front builds a request from its own
//! input, and words the response's notes in its own terms. Nothing here prints or reads stdin.

mod anchors;
mod filters;
mod operands;
mod query;
pub mod questions;
pub mod remote;
mod request;
mod response;
mod tally;

pub use filters::{Filters, word_of};
pub use operands::{Operands, Targets};
pub use query::{Answer, Context};
pub use questions::Question;
pub use request::Request;
pub use response::{Response, Results, Rows};
pub use tally::Tally;
