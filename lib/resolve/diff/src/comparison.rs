//! Which two versions of the workspace are compared.

use anyhow::{Result, bail};
use cx_note::{DiffNote, Note};
use serde::{Deserialize, Serialize};

/// Without a revision, the old side is HEAD, or nothing before the first commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    WorkTree(Option<String>),
    Staged(Option<String>),
    /// What is staged, with the work tree.
    Unstaged,
    Between(String, String),
    /// `A...B`: what B has done since it left A.
    SinceFork(String, String),
    Patch(Vec<u8>),
}

impl Comparison {
    /// Reads operands as `git diff` does.
    pub fn of_revisions(revisions: &[String], is_staged: bool) -> Result<Self> {
        Ok(match revisions {
            [] | [_] if is_staged && !revisions.concat().contains("..") => Self::Staged(revisions.first().cloned()),
            _ if is_staged => bail!(Note::from(DiffNote::StagedWithTwoRevisions)),
            [one] if let Some((other, new)) = one.split_once("...") => Self::SinceFork(other.into(), new.into()),
            [one] if let Some((old, new)) = one.split_once("..") => Self::Between(old.into(), new.into()),
            [] | [_] => Self::WorkTree(revisions.first().cloned()),
            [old, new] => Self::Between(old.clone(), new.clone()),
            _ => bail!("there are more than two revisions; give A, A B, A..B or A...B"),
        })
    }

    /// The comparison of its new side with the work tree, if those can differ.
    pub(crate) fn drift(&self) -> Option<Self> {
        match self {
            Self::Staged(_) => Some(Self::Unstaged),
            Self::Between(_, new) | Self::SinceFork(_, new) => Some(Self::WorkTree(Some(new.clone()))),
            Self::WorkTree(_) | Self::Unstaged | Self::Patch(_) => None,
        }
    }
}
