//! The notes about targets, definitions, references and call paths.

use std::fmt;

use cx_record::{Area, count_of, shell_word};
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

/// A note names at most so many of the names that have unresolved uses.
const MAX_UNRESOLVED_NAMES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NavigationNote {
    // A target names nothing.
    NoDefinition { name: String, nearest: Vec<String> },
    NoRoute { request: String, routes: usize, nearest: Vec<String> },
    OnlyAsWord { word: String, lines: usize },
    NameNotOnLine { path: String, line: u32, name: String, text: String },
    PlainText { path: String },
    External { path: String, line: u32, name: String },
    NothingAt { path: String, line: u32 },
    // Some of the piped input is passed over.
    ChangedFilesWithoutText { files: usize },
    SkippedLogLines,
    RecordsWithoutDefinition { records: usize },
    // These are about definitions and their uses.
    Namesakes { name: String, definitions: usize, targets: Vec<String> },
    Totals { uses: UseTotals, unlisted_lines: usize, family: Option<FamilySize> },
    TopUses { shown: usize, total: usize, unexamined_files: usize },
    UnresolvedUses { uses: usize, names: Vec<String>, is_estimate: bool, is_listed_by_all: bool },
    // These are about types.
    NoImplementations { symbol: String },
    NoSupertypes { symbol: String },
    ExternalSupertypes { symbol: String, names: Vec<String> },
    NoType { external: Vec<String> },
    // These are about call paths.
    NoCallers { symbol: String },
    NoResolvedCallers { symbol: String },
    NoCallees { symbol: String },
    CallsNotFollowed { functions: usize, depth: u32, is_max_depth: bool },
    NoChain { functions: usize, is_exhausted: bool },
    LikelySteps,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UseTotals {
    pub total: usize,
    pub by_area: Vec<(Area, usize)>,
    pub by_root: Vec<(String, usize)>,
}

/// What the other methods of a family would add to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FamilySize {
    pub declarations: usize,
    pub uses: usize,
}

impl NavigationNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::NoDefinition { name, nearest } if nearest.is_empty() => format!("no definition of {name}"),
            Self::NoDefinition { name, nearest } => format!("no definition of {name}; nearest: {}", nearest.join(", ")),
            Self::NoRoute { request, routes: 0, .. } => {
                format!("no route for {request}: the workspace declares none that cx can read")
            }
            Self::NoRoute { request, routes, nearest } if nearest.is_empty() => {
                format!("no route for {request} among {}", count_of(*routes, "route"))
            }
            Self::NoRoute { request, nearest, .. } => {
                format!("no route for {request}; nearest: {}", nearest.join(", "))
            }
            Self::OnlyAsWord { word, lines } => {
                format!(
                    "the word is on {}: {} -wF {}",
                    count_of(*lines, "line"),
                    terms.tool(Tool::Grep),
                    shell_word(word)
                )
            }
            Self::NameNotOnLine { path, line, name, text } => {
                format!("{path}:{line} does not hold {name}; it reads: {text}")
            }
            Self::PlainText { path } => format!("{path} is plain text to cx, so nothing in it is resolved"),
            Self::External { path, line, name } => format!("{name} at {path}:{line} is not defined in the workspace"),
            Self::NothingAt { path, line } => {
                format!("no name or definition at {path}:{line}; point at one with PATH:LINE:Name")
            }
            Self::ChangedFilesWithoutText { files } => {
                format!("no text for {}: deleted, binary or not indexed", count_of(*files, "changed file"))
            }
            Self::SkippedLogLines => "passed over the piped lines that name no place in the workspace".into(),
            Self::RecordsWithoutDefinition { records } => {
                format!("{} in or at no definition", count_of(*records, "piped record"))
            }
            Self::Namesakes { name, definitions, targets } => namesakes(name, *definitions, targets, terms),
            Self::Totals { uses, unlisted_lines, family } => totals(uses, *unlisted_lines, *family, terms),
            Self::TopUses { shown, total, unexamined_files } => {
                let mut text = format!("{shown} of {total} uses of the hits");
                if *unexamined_files > 0 {
                    text += &format!(", and {} not examined", count_of(*unexamined_files, "distant file"));
                }
                format!("{text}; {} 0 for all", terms.flag(Flag::Limit))
            }
            Self::UnresolvedUses { uses, names, is_estimate, is_listed_by_all } => {
                let at_least = if *is_estimate { "at least " } else { "" };
                format!("{at_least}{}", unresolved_uses(*uses, names, *is_listed_by_all, terms))
            }
            Self::NoImplementations { symbol } => {
                format!("nothing in the workspace extends, implements or overrides {symbol}")
            }
            Self::NoSupertypes { symbol } => {
                format!("{symbol} extends, implements and overrides nothing in the workspace")
            }
            Self::ExternalSupertypes { symbol, names } => {
                format!("{symbol} also extends {}, outside the workspace", names.join(", "))
            }
            Self::NoType { external } if external.is_empty() => "the type is not known".into(),
            Self::NoType { external } => {
                format!("the type is {}, which is not defined in the workspace", external.join(", "))
            }
            Self::NoCallers { symbol } => format!("{symbol} has no callers in the workspace"),
            Self::NoResolvedCallers { symbol } => format!("{symbol} has no resolved callers in the workspace"),
            Self::NoCallees { symbol } => format!("{symbol} calls nothing in the workspace"),
            Self::CallsNotFollowed { functions, depth, is_max_depth } => {
                let raise = format!("raise {}", terms.flag(Flag::Depth));
                let remedy = if *is_max_depth { &raise } else { "start from one of them" };
                format!("{} at depth {depth} not followed; {remedy}", count_of(*functions, "function"))
            }
            Self::NoChain { functions, is_exhausted } => {
                let extent = if *is_exhausted { "" } else { ", where the search stopped" };
                let command = format!("`{} {} N`", terms.tool(Tool::Refs), terms.flag(Flag::Depth));
                let functions = count_of(*functions, "function");
                format!("no chain of calls among {functions}{extent}; {command} shows where callers end")
            }
            Self::LikelySteps => {
                "the steps marked `likely` depend on what an interface or a variable holds at run time".into()
            }
        }
    }
}

fn namesakes(name: &str, definitions: usize, targets: &[String], terms: &dyn Terms) -> String {
    let mut lines = vec![format!("{name} has {definitions} definitions; to ask for one, use:")];
    lines.extend(targets.iter().map(|target| shell_word(target)));
    if definitions > targets.len() {
        let command = format!("`{} {}`", terms.tool(Tool::Def), shell_word(name));
        lines.push(format!("and {} more: the `symbol` of each record of {command}", definitions - targets.len()));
    }
    lines.join("\n  ")
}

fn totals(uses: &UseTotals, unlisted_lines: usize, family: Option<FamilySize>, terms: &dyn Terms) -> String {
    let mut text = uses.to_string();
    if unlisted_lines > 0 {
        let lines = count_of(unlisted_lines, "line");
        text += &format!("; {} would add {lines} with the same word", terms.flag(Flag::All));
    }
    if let Some(family) = family {
        let (declarations, uses) = (count_of(family.declarations, "declaration"), count_of(family.uses, "use"));
        text += &format!("; {} would add {declarations} and {uses}", terms.flag(Flag::Family));
    }
    text
}

fn unresolved_uses(uses: usize, names: &[String], is_listed_by_all: bool, terms: &dyn Terms) -> String {
    let mut shown = names[..names.len().min(MAX_UNRESOLVED_NAMES)].join(", ");
    if names.len() > MAX_UNRESOLVED_NAMES {
        shown += ", …";
    }
    let all = terms.flag(Flag::All);
    let remedy = if is_listed_by_all { all } else { format!("`{} NAME {all}`", terms.tool(Tool::Refs)) };
    let them = if uses > 1 { "them" } else { "it" };
    format!("{} may also be of {shown}; {remedy} lists {them} first", count_of(uses, "unresolved use"))
}

impl fmt::Display for UseTotals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let areas = Vec::from_iter(self.by_area.iter().map(|(area, uses)| format!("{area} {uses}")));
        write!(formatter, "{}: {}", count_of(self.total, "use"), areas.join(", "))?;
        if self.by_root.len() > 1 {
            let roots = Vec::from_iter(self.by_root.iter().map(|(root, uses)| format!("{root} {uses}")));
            write!(formatter, "; by root: {}", roots.join(", "))?;
        }
        Ok(())
    }
}
