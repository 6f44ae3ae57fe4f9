//! What a tool can ask of a server.

use anyhow::Result;
use cx_store::published::Repository;
use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::response::Response;

/// A published repository, as a server lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RepositoryRow {
    pub name: String,
    pub commit: String,
    pub files: u32,
    pub lines: u64,
}

impl RepositoryRow {
    pub fn of(repository: &Repository) -> Self {
        let Repository { name, commit, files, lines, .. } = repository.clone();
        Self { name, commit, files, lines }
    }
}

pub trait Server {
    fn respond(&self, request: &Request) -> Result<Response>;

    fn repositories(&self) -> Result<Vec<RepositoryRow>>;
}
