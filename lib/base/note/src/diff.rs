//! The notes about comparing two versions of the workspace.

use serde::{Deserialize, Serialize};

use crate::terms::{Flag, Terms, Tool};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DiffNote {
    NothingChanged,
    NothingToCheck,
    /// The check has looked at a copy, since the work tree is not what the change leads to.
    LinesOfCheckedVersion,
    // A part of the change was not seen.
    SubmoduleRemoved {
        path: String,
    },
    SubmoduleNotFetched {
        path: String,
    },
    DeniedFilesInPatch,
    // These are errors.
    StagedWithTwoRevisions,
    UnknownRevision {
        revision: String,
    },
    NoRepository {
        folder: String,
    },
    PatchOutsideWorkspace {
        path: String,
    },
}

impl DiffNote {
    pub fn say(&self, terms: &dyn Terms) -> String {
        let diff = terms.tool(Tool::Diff);
        match self {
            Self::NothingChanged => format!("nothing has changed; `{diff} HEAD~1..HEAD` gives the last commit"),
            Self::NothingToCheck => {
                format!("nothing has changed; `{diff} {} HEAD~1` checks the last commit", terms.flag(Flag::Check))
            }
            Self::LinesOfCheckedVersion => {
                "these lines are those of the version that was checked, from which the work tree differs".into()
            }
            Self::SubmoduleRemoved { path } => {
                format!("not seen: the files of the submodule {path}, which was moved or removed; search for its path")
            }
            Self::SubmoduleNotFetched { path } => format!(
                "not seen: the change in the submodule {path}; \
                `git submodule update --init` and `git fetch` there bring it in"
            ),
            Self::DeniedFilesInPatch => "the patch's files that Claude Code's Read rules deny are left out".into(),
            Self::StagedWithTwoRevisions => {
                format!("{} compares with one revision; give one or none", terms.flag(Flag::Staged))
            }
            Self::UnknownRevision { revision } => format!(
                "`{revision}` is no revision; `git log --oneline` lists them, and {} PATH picks files",
                terms.flag(Flag::Scope)
            ),
            Self::NoRepository { folder } => format!("{folder} is in no git repository; pipe a patch into `{diff} -`"),
            Self::PatchOutsideWorkspace { path } => {
                format!("the patch names {path}, outside the workspace; run {diff} where it applies")
            }
        }
    }
}
