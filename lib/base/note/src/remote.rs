//! The notes about published repositories, and about the server that reads them.

use cx_record::{count_of, first_of};
use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms};

const MAX_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RemoteNote {
    EngineFailed {
        cause: String,
    },
    TimedOut {
        seconds: u64,
    },
    Busy,
    InternalError,
    /// The repositories changed faster than the query could read them.
    KeepsChanging,
    NothingToRead,
    /// The question needs a checkout.
    NotServed,
    TooManyFiles {
        most: usize,
    },
    TooManyNames {
        most: usize,
    },
    /// The lines that an answer does not list were counted in only some of the files that have the word.
    CountedInPart {
        files: usize,
        of_files: usize,
    },
    TooMuchToRead {
        files: usize,
        mebibytes: u64,
    },
    TooMuchMemory {
        mebibytes: u64,
    },
    /// A search has ranked only the files that the engine proposed.
    Narrowed {
        files: usize,
        repositories: usize,
        of_repositories: usize,
    },
    /// These repositories must be published again before they can be read.
    Unreadable {
        names: Vec<String>,
    },
    /// These repositories have text files that were too large to publish, or missing from the checkout.
    FilesLeftOut {
        files: usize,
        names: Vec<String>,
    },
    /// Piped records are from an earlier commit of these repositories.
    Republished {
        names: Vec<String>,
    },
    /// No published repository has these local definitions.
    NotPublished {
        symbols: Vec<String>,
    },
    /// A place in this local file was looked up by its name, as the published file differs.
    ByNameOnly {
        path: String,
        name: String,
    },
    /// A record from a published repository was given to a local query.
    NeedsRemote,
}

impl RemoteNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let scope = terms.flag(Flag::Scope);
        let narrower = format!("ask for something rarer, or name repositories with {scope}");
        match self {
            Self::EngineFailed { cause } => {
                format!("the server's engine failed, so there is no answer ({cause}); try again, or tell its operator")
            }
            Self::TimedOut { seconds } => format!("the server stopped the query after {seconds} s; {narrower}"),
            Self::Busy => "the server has too many queries waiting; try again in a moment".to_owned(),
            Self::InternalError => {
                "the server met an internal error; its log says where, so please report it".to_owned()
            }
            Self::KeepsChanging => "repositories were published again and again during the query; try again".to_owned(),
            Self::NothingToRead => {
                "no repository that this token may read is published; run `cx-publish` in one, or ask the operator"
                    .to_owned()
            }
            Self::NotServed => "this needs a checkout, so a server cannot answer it; leave out --remote".to_owned(),
            Self::TooManyFiles { most } => format!("over {most} files may match, which is too many; {narrower}"),
            Self::TooManyNames { most } => format!("over {most} names start like that; give more of the name"),
            Self::CountedInPart { files, of_files } => format!(
                "unresolved uses and other lines are counted in {files} of the {of_files} files that have the word; \
                 {} with {scope} lists them",
                terms.flag(Flag::All)
            ),
            Self::TooMuchToRead { files, mebibytes } => {
                format!("the query would read {files} files, over the server's limit of {mebibytes} MiB; {narrower}")
            }
            Self::TooMuchMemory { mebibytes } => {
                format!("the query needs more than the server's limit of {mebibytes} MiB of memory; {narrower}")
            }
            Self::Narrowed { files, repositories, of_repositories } => {
                let of = if *of_repositories == 1 { "repository" } else { "repositories" };
                format!(
                    "ranked the {files} files whose words fit best, in {repositories} of {of_repositories} {of}; \
                     {scope} looks elsewhere"
                )
            }
            Self::Unreadable { names } => {
                format!("not searched until `cx-publish` of this release runs again: {}", first_of(names, MAX_NAMED))
            }
            Self::FilesLeftOut { files, names } => {
                format!(
                    "not searched, as never published: {} of {}",
                    count_of(*files, "file"),
                    first_of(names, MAX_NAMED)
                )
            }
            Self::Republished { names } => format!(
                "the piped records are from an earlier commit of {}, so their lines may have moved; ask again",
                first_of(names, MAX_NAMED)
            ),
            Self::ByNameOnly { path, name } => {
                format!("{path} is not published as it is here, so these are of any definition that is called {name}")
            }
            Self::NotPublished { symbols } => format!(
                "no published repository has {} where this checkout does, so its uses elsewhere are not known; \
                 publish the repository, or look for the word with `cx-grep -w --remote`",
                first_of(symbols, MAX_NAMED)
            ),
            Self::NeedsRemote => "the piped records are from published repositories; add --remote".to_owned(),
        }
    }
}
