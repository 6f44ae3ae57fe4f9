use std::ffi::OsString;

use clap::{Args, Parser};

use super::filters::{ContextLines, Filters, Tallies};
use crate::output::{Output, Remote};

const ADDITIONS: [&str; 4] = ["all", "variants", "family", "members"];

#[derive(Args, Clone, Debug)]
pub struct Targets {
    /// Name, Type.method, package.Name, PATH:LINE, PATH:LINE:COL, PATH:LINE:Name, or a request such as 'GET /pods/1'.
    /// With none, or with -, records are read from stdin
    #[arg(value_name = "TARGET")]
    targets: Vec<OsString>,

    /// A target that is a name, even if a file is called the same
    #[arg(long = "symbol", value_name = "NAME")]
    symbols: Vec<String>,
}

impl Targets {
    pub fn read(self, remote: Remote) -> anyhow::Result<cx_query::Targets> {
        let operands = remote.read_operands(&self.targets, self.symbols.is_empty().then_some("a TARGET"))?;
        Ok(cx_query::Targets::new(operands, self.symbols))
    }
}

/// Find where a name is defined
///
/// A place is resolved through scopes, imports and types, also into installed dependencies, without building the
/// code. A name gives every definition that it could mean, best first, and a request gives its handler. The
/// confidence is `exact` when resolved, `likely` for one good candidate, and `name` when only the spelling matches.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-def",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  Every definition of a name:
    cx-def Allocate
  What the call on a line refers to:
    cx-def pkg/kubelet/kubelet.go:1520:Allocate
  The handler of a request:
    cx-def 'POST /api/orders/42/cancel'
  Read a definition:
    cx-def ManagerImpl.Allocate | cx-pack --view symbol
  What a function calls, two levels down:
    cx-def -p Kubelet.dispatchWork --callees --depth 2"
)]
pub struct DefArgs {
    #[command(flatten)]
    pub targets: Targets,

    /// Give the type of the value, or of a function's result, and the types in its arguments
    #[arg(long = "type", group = "answer")]
    pub type_of: bool,

    /// Give what a type extends or implements, or what a method overrides, at any depth
    #[arg(long, group = "answer")]
    pub supertypes: bool,

    /// Give the functions that it calls, as a tree
    #[arg(long, group = "answer")]
    pub callees: bool,

    /// How many levels of callees to follow [default: 1]
    #[arg(long, value_name = "N", requires = "callees", value_parser = clap::value_parser!(u32).range(1..=100))]
    pub depth: Option<u32>,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub context: ContextLines,
    #[command(flatten)]
    pub output: Output,
}

/// Find a definition and every use of it
///
/// Prints the definition, then its uses by role. Definitions that share a name are never merged. A use is `exact`
/// when resolved, and `likely` when it is the one good candidate or a call through an interface.
///
/// Piped records are passed on, followed by their uses: all of them for a name from cx-def or cx-refs, and the most
/// telling few for a search hit, unless --limit is 0.
#[derive(Parser, Clone, Debug)]
#[command(
    name = "cx-refs",
    version,
    args_override_self = true,
    after_long_help = "\
Examples:
  The uses of one method below a folder:
    cx-refs --symbol ManagerImpl.Allocate --scope pkg/
  Its callers outside tests, with the lines around each:
    cx-refs ManagerImpl.Allocate --role call --area '!test' -C 3
  Every file that a rename would touch, comments and docs included:
    cx-refs ManagerImpl --variants --format paths
  The clients and tests of a route:
    cx-refs 'POST /api/orders/:id/cancel'
  What a change of signature touches:
    cx-refs ManagerImpl.Allocate --family
  What a half-done refactoring has left:
    cx-diff | cx-refs --untouched
  The switches that a new constant may break:
    cx-refs v1.PodPhase --members --area source
  How one function comes to run another:
    cx-refs -p HandlePodSyncs --to killContainer
  Its uses here, and in every other published repository:
    cx-refs ManagerImpl.Allocate --remote"
)]
pub struct RefsArgs {
    #[command(flatten)]
    pub targets: Targets,

    /// Add every other line that has the name as a whole word, comments and strings included
    #[arg(long)]
    pub all: bool,

    /// Like --all, and add the identifiers and file names that contain the name in any case style
    #[arg(long)]
    pub variants: bool,

    /// Add every method tied to this one through interfaces, up and down, with its calls: what a change of signature
    /// touches
    #[arg(long)]
    pub family: bool,

    /// Add a type's constants, variants and fields with their uses, telling a case from a comparison or a cast
    #[arg(long)]
    pub members: bool,

    /// For records from cx-diff, give only what the change has yet to reach: what no longer fits a signature, and
    /// what still has an old name or path. Exits with 1 when nothing is left; `cx-diff --check` exits with 0
    #[arg(long, group = "answer", conflicts_with_all = ["variants", "members", "remote"])]
    pub untouched: bool,

    /// In place of uses, give the subtypes or the overriding methods, at any depth
    #[arg(long, group = "answer", conflicts_with_all = ADDITIONS)]
    pub implementations: bool,

    /// In place of uses, give the callers, their callers and so on, as a tree of N levels
    #[arg(long, value_name = "N", group = "answer", conflicts_with_all = ADDITIONS, value_parser = clap::value_parser!(u32).range(1..=100))]
    pub depth: Option<u32>,

    /// In place of uses, give the shortest chain of calls that leads to this target
    #[arg(long, value_name = "TARGET", group = "answer", conflicts_with_all = ADDITIONS)]
    pub to: Option<String>,

    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub context: ContextLines,
    #[command(flatten)]
    pub tallies: Tallies,
    #[command(flatten)]
    pub output: Output,
}
