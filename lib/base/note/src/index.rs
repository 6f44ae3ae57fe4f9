//! The notes about the index: its state, the files that it leaves out, and those that a query may not read.

use cx_record::shell_word;
use serde::{Deserialize, Serialize};

use crate::terms::{Terms, Tool};

/// What to do about text that does not fit its encoding.
pub const ENCODING_REMEDY: &str = "set `encoding` in .cx.toml";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum IndexNote {
    Cancelled,
    Rebuilding {
        damage: String,
    },
    /// A line that `cx-index` wrote while it updated the index for a server.
    FromIndexer {
        line: String,
    },
    /// A server was not told which of a repository's checkouts to answer from.
    OneOfWorktrees {
        folder: String,
    },
    KeepsChanging {
        path: String,
    },
    DependencyNotParsed {
        path: String,
    },
    ScipUnreadable {
        file: String,
    },
    /// These files, and so many more, were read with bytes replaced.
    Misread {
        paths: Vec<String>,
        more: usize,
        encoding: String,
    },
    /// It is the same whatever was asked, so that it tells nothing of those files.
    DeniedNotSearched,
    /// There is no `path` if it may have come through a pipe, unseen by the reader.
    Denied {
        path: Option<String>,
        settings: String,
    },
    AllDenied {
        settings: String,
    },
    SettingsUnreadable {
        error: String,
        folder: String,
    },
    /// The path exists, but the tool can use nothing there.
    Unusable {
        path: String,
        reason: Unusable,
    },
    /// Other operands could be used. `first` says why one of these could not.
    OperandsLeftOut {
        first: Box<IndexNote>,
        more: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unusable {
    NoTextFiles,
    TooLarge { max_files: usize, max_mebibytes: u64 },
    FilesDenied,
    Internal,
    OtherWorktree,
    Outside,
    NotIndexed { can_be_read: bool },
}

impl IndexNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::Cancelled => "the query was cancelled".to_owned(),
            Self::Rebuilding { damage } => format!("the index is damaged ({damage}); rebuilding"),
            Self::FromIndexer { line } => line.clone(),
            Self::OneOfWorktrees { folder } => format!("this is from {folder}; for another worktree, give `folder`"),
            Self::KeepsChanging { path } => {
                format!("{path} keeps changing, so what the index has of it is left out; ask again")
            }
            Self::DependencyNotParsed { path } => {
                format!(
                    "cx-index could not outline the dependency {path}; install it beside this tool, from one release"
                )
            }
            Self::ScipUnreadable { file } => {
                format!("{file} is unreadable and ignored; delete it, or run `cx-index --scip` again")
            }
            Self::Misread { paths, more, encoding } => {
                let verb = if paths.len() == 1 { "is" } else { "are" };
                format!(
                    "{}{} {verb} not {encoding}, so some bytes are replaced; {ENCODING_REMEDY}, as in encoding = \"windows-1252\"",
                    paths.join(", "),
                    and_more(*more)
                )
            }
            Self::DeniedNotSearched => "files that Claude Code's Read rules deny were not searched".to_owned(),
            Self::Denied { path, settings } => denial(path.as_deref().unwrap_or("a given path"), settings),
            Self::AllDenied { settings } => denial("every file of the workspace", settings),
            Self::SettingsUnreadable { error, folder } => format!("{error}; until then, all of {folder} is left out"),
            Self::Unusable { path, reason } => reason.say(path, terms),
            Self::OperandsLeftOut { first, more } => {
                format!("left out one operand{}: {}", and_more(*more), first.say(terms))
            }
        }
    }
}

impl Unusable {
    fn say(self, path: &str, terms: &dyn Terms) -> String {
        let [grep, pack] = [Tool::Grep, Tool::Pack].map(|tool| terms.tool(tool));
        match self {
            Self::NoTextFiles => {
                format!(
                    "{path} holds no text file but for key files and links; name such a file itself, or another folder"
                )
            }
            Self::TooLarge { max_files, max_mebibytes } => format!(
                "{path} is not indexed and has over {max_files} files or {max_mebibytes} MiB; \
                 name a folder in it, or run `cx-index --add {}`",
                shell_word(path)
            ),
            Self::FilesDenied => {
                format!("the files in {path} are denied by Claude Code's Read rules; name another folder")
            }
            Self::Internal => format!("{path} belongs to version control or cx; name a file there to {grep} or {pack}"),
            Self::OtherWorktree => {
                format!("{path} is in another worktree, which is a workspace of its own; run cx there")
            }
            Self::Outside => format!("{path} is outside the workspace; run cx there, or add it with `cx-index --add`"),
            Self::NotIndexed { can_be_read } => {
                let remedy = "`cx-index --skipped` tells why, `cx-index --add FOLDER` takes in an ignored folder";
                let readers = format!(", and {grep} and {pack} read it as an operand");
                format!("{path} is not in the index; {remedy}{}", if can_be_read { &readers } else { "" })
            }
        }
    }
}

fn denial(subject: &str, settings: &str) -> String {
    format!("{subject} is denied by a Read rule in {settings}; only the user can change `permissions.deny` there")
}

fn and_more(more: usize) -> String {
    if more == 0 { String::new() } else { format!(" and {more} more") }
}
