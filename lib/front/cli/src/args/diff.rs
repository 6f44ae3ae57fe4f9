use std::io::{IsTerminal, Read};

use anyhow::{Context, Result, bail};
use clap::Parser;

use super::filters::Filters;
use crate::output::Output;

/// List the symbols that a change touches
///
/// Each record has a `change`: signature, renamed, deleted, modified, added or moved. Edits outside any symbol are
/// records of role `text`. Places are those of the work tree, whichever revisions are compared.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-diff",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  What is not committed yet, untracked files included:
    cx-diff
  What a half-done refactoring has left:
    cx-diff --check
  The same for a pre-commit hook, and for CI:
    cx-diff --check --staged
    cx-diff --check main...HEAD
  A branch with the code that uses it, for a review:
    cx-diff main...HEAD | cx-refs | cx-pack --tokens 20000
  What a patch on stdin could break:
    cx-diff - --change signature,renamed,deleted"
)]
pub struct DiffArgs {
    /// A against the work tree [default: HEAD], A B or A..B, A...B for what B did since it left A, or - for a unified
    /// patch on stdin
    #[arg(value_name = "REVISIONS")]
    pub revisions: Vec<String>,

    /// Take what is staged in place of the work tree
    #[arg(long, alias = "cached")]
    pub staged: bool,

    /// List what the change leaves undone, as cx-refs --untouched does. Exits with 0 if that is nothing, and with 1
    /// if something is left
    #[arg(long, conflicts_with = "change")]
    pub check: bool,

    #[command(flatten)]
    pub filters: Filters,

    /// Only these changes: signature, renamed, deleted, modified, added, moved
    #[arg(long, value_name = "CHANGE")]
    pub change: Vec<String>,

    #[command(flatten)]
    pub output: Output,
}

impl DiffArgs {
    /// The patch on stdin, if the operand is `-`.
    pub fn read_patch(&self) -> Result<Option<Vec<u8>>> {
        if !self.revisions.iter().any(|operand| operand == "-") {
            return Ok(None);
        }
        if self.staged || self.revisions.len() > 1 {
            bail!("a patch is the whole change; give - without revisions or --staged");
        }
        if std::io::stdin().is_terminal() {
            bail!("- reads a patch from stdin; pipe one in, as in `git diff | cx-diff -`");
        }
        let mut patch = Vec::new();
        std::io::stdin().read_to_end(&mut patch).context("cannot read the patch; check where stdin comes from")?;
        Ok(Some(patch))
    }
}
