use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::output::Output;

/// Build or update the index
///
/// In a repository the first query builds the index, and every query updates it. Run cx-index to index any other
/// folder, to join several folders into one workspace, or to download the model that cx-sem ranks with. It also
/// checks every stored byte and repairs what is damaged.
///
/// The index is kept in .cx/, or under $CX_INDEX_DIR if that is set. Files that .ignore or .cxignore match are left
/// out, as are untracked ones that .gitignore matches. With CX_OFFLINE=1 nothing is downloaded.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-index",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  Index the repository, or else the current folder:
    cx-index
  Search three checkouts as one:
    cx-index server client protocol
  Add a fourth later:
    cx-index --add ../docs
  Rank with a transformer too; stop at any time, and run cx-index to go on:
    cx-index --deep
  Take the static vectors from a Model2Vec model:
    cx-index --model minishlab/potion-base-8M
  Use the answers of a compiler's indexer, such as scip-typescript:
    cx-index --scip index.scip
  Make queries quicker still, until it is stopped:
    cx-index --watch
  See why a file is not found:
    cx-index --skipped -p"
)]
pub struct IndexArgs {
    /// Make the current folder a workspace of exactly these folders
    #[arg(value_name = "ROOT", value_hint = clap::ValueHint::DirPath, conflicts_with_all = ["add", "remove"])]
    pub roots: Vec<PathBuf>,

    /// Add roots to the workspace
    #[arg(long, value_name = "ROOT", num_args = 1.., value_hint = clap::ValueHint::DirPath)]
    pub add: Vec<PathBuf>,

    /// Remove roots from the workspace
    #[arg(long, value_name = "ROOT", num_args = 1.., value_hint = clap::ValueHint::DirPath)]
    pub remove: Vec<PathBuf>,

    /// Take over what a compiler resolved, from its SCIP index. Its answers win in files that do not change
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath, conflicts_with_all = ["status", "skipped"])]
    pub scip: Option<PathBuf>,

    /// Add transformer vectors, with which cx-sem ranks better. Slow, and needs ONNX Runtime
    ///
    /// Hand-written source comes first, and queries use whatever is done. From now on each cx-index that you run
    /// embeds what is new or was left; a query never does. ORT_DYLIB_PATH names the runtime's library, if it is not
    /// found.
    #[arg(long, overrides_with = "no_deep", conflicts_with_all = ["status", "skipped"])]
    pub deep: bool,

    /// Delete the transformer vectors, and stop making them
    #[arg(long, overrides_with = "deep", conflicts_with_all = ["status", "skipped"])]
    pub no_deep: bool,

    /// Use this model from now on: OWNER/NAME on the Hugging Face hub, or a folder such as ./model
    ///
    /// It is a Model2Vec model or a BERT-style sentence transformer, by default sentence-transformers/all-MiniLM-L6-v2.
    /// With --deep it is the ONNX model instead, by default Xenova/all-MiniLM-L6-v2.
    #[arg(long, value_name = "MODEL", value_hint = clap::ValueHint::DirPath, conflicts_with_all = ["status", "skipped"])]
    pub model: Option<String>,

    /// Stay, and keep the index current, so that queries need not compare it with the tree
    #[arg(long, conflicts_with_all = ["status", "skipped"])]
    pub watch: bool,

    /// Build a graph with which searches find close vectors without scanning all. Up to a million, the scan is faster
    ///
    /// Searches use it if it is measured to be faster than the exact scan, and always with CX_ANN=1.
    /// Files that change later are scanned exactly.
    #[arg(long, overrides_with = "no_ann", conflicts_with_all = ["status", "skipped"])]
    pub ann: bool,

    /// Delete that graph
    #[arg(long, overrides_with = "ann", conflicts_with_all = ["status", "skipped"])]
    pub no_ann: bool,

    /// List the workspace's roots
    #[arg(long, conflicts_with_all = ["roots", "add", "remove", "status", "skipped", "watch", "ann", "deep", "model", "scip"])]
    pub list: bool,

    /// Describe the index without updating it: files, languages, size, models, freshness
    #[arg(long, conflicts_with_all = ["roots", "add", "remove", "skipped"])]
    pub status: bool,

    /// List each file that is left out, and why
    #[arg(long, conflicts_with_all = ["roots", "add", "remove"])]
    pub skipped: bool,

    /// How the other tools have the index updated. Not for users.
    #[arg(long, hide = true)]
    pub for_query: Option<ForQuery>,

    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ForQuery {
    Update,
    Repair,
    /// Update, and log the progress
    Report,
    /// Parse the installed files that the query sends
    Outline,
}
