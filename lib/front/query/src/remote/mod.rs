//! Answers a request from a server, and from the checkout around for what it names there.
//!
//! The results of `cx-refs --remote` in a checkout have paths of both kinds, so every tool must take both in a pipe.
//! [`divide`] gives each side its own operands, and [`merge`] makes one response of the two.

mod divide;
mod merge;
mod server;

use anyhow::Result;
use cx_note::Notes;

use crate::query::Context;
use crate::request::Request;
use crate::response::{Response, Results, Rows};
pub use divide::Divisible;
use divide::Sides;
pub use server::{RepositoryRow, Server};

/// `checkout` is the workspace around the current folder, if there is one.
pub fn respond<Q: Divisible>(
    request: &Request<Q>,
    server: &dyn Server,
    checkout: Option<&Context>,
) -> Result<Response> {
    let sides = Sides::new(server, checkout);
    let (local, remote) = request.question.divide(&sides)?;
    let (local_filters, remote_filters) = sides.filters(&request.filters)?;
    let remote = remote.zip(remote_filters).map(|(question, filters)| Request {
        question: question.into(),
        filters,
        format: request.format,
    });
    let remote = remote.map(|request| server.respond(&request)).transpose()?;
    let local = local.zip(local_filters).zip(checkout).map(|((question, filters), context)| {
        Request { question: question.after(remote.as_ref()), filters, format: request.format }.respond(context)
    });
    Ok(match (local, remote) {
        (Some(local), Some(remote)) => merge::responses(local, remote, &request.filters),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => Response { results: Ok(Results::Rows(Rows::Records(Vec::new()))), notes: Notes::default() },
    })
}
