//! One note of any area, and the errors that hold notes or are held by one.

use cx_record::count_of;
use serde::{Deserialize, Serialize};

use crate::general::GeneralNote;
use crate::terms::{CommandLine, Flag, Terms};

macro_rules! note_of_areas {
    ($($area:ident($note:ty)),* $(,)?) => {
        /// Something that a query has to say. It holds data, and each front words it in its own [`Terms`].
        ///
        /// A note can also be returned as an error.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Note {
            $($area($note),)*
        }

        impl Note {
            pub fn say(&self, terms: &dyn Terms) -> String {
                match self {
                    $(Self::$area(note) => note.say(terms),)*
                }
            }
        }

        $(impl From<$note> for Note {
            fn from(note: $note) -> Self {
                Self::$area(note)
            }
        })*
    };
}

note_of_areas! {
    General(GeneralNote),
    Setback(Setback),
    Index(crate::index::IndexNote),
    Navigation(crate::navigation::NavigationNote),
    Check(crate::check::CheckNote),
    Diff(crate::diff::DiffNote),
    Search(crate::search::SearchNote),
    Related(crate::related::RelatedNote),
    Pattern(crate::pattern::PatternNote),
    Pack(crate::pack::PackNote),
    Map(crate::map::MapNote),
    Gather(crate::gather::GatherNote),
    Ask(crate::ask::AskNote),
    Eval(crate::eval::EvalNote),
    Remote(crate::remote::RemoteNote),
}

impl Note {
    /// The note that an error from the engine's client is, or else one that gives its cause.
    pub fn of_engine(error: anyhow::Error) -> Self {
        let failed = |error| crate::remote::RemoteNote::EngineFailed { cause: format!("{error:#}") }.into();
        error.downcast().unwrap_or_else(failed)
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.say(&CommandLine))
    }
}

impl std::error::Error for Note {}

/// Something has failed, and the query has gone on without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setback {
    SkippedPaths {
        paths: usize,
        first: Failure,
    },
    SkippedRoot {
        root: String,
        failure: Failure,
    },
    DeepModelFailed(Failure),
    AskFailed(Failure),
    /// The code that `--like` names was not found.
    NoOriginal {
        reason: Option<Box<Note>>,
    },
}

impl Setback {
    pub fn say(&self, terms: &dyn Terms) -> String {
        match self {
            Self::SkippedPaths { paths, first } => {
                format!("skipped {} in the piped input; {}", count_of(*paths, "path"), first.say(terms))
            }
            Self::SkippedRoot { root, failure } => format!("skipped the root {root}: {}", failure.say(terms)),
            Self::DeepModelFailed(failure) => format!("ranking less well: {}", failure.say(terms)),
            Self::AskFailed(failure) => format!("this is the plain result, without --ask: {}", failure.say(terms)),
            Self::NoOriginal { reason } => {
                let reason = reason.as_ref().map_or("nothing is there".to_owned(), |reason| reason.say(terms));
                format!("{reason}; give {} the PATH:LINE of a definition", terms.flag(Flag::Like))
            }
        }
    }
}

/// An error and its causes, outermost first, as data that can be sent and that each front can word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure(Vec<Cause>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Cause {
    Note(Note),
    /// A message that names no tool or option, and so reads the same in every front.
    Message(String),
}

impl Failure {
    pub fn of(error: &anyhow::Error) -> Self {
        let causes = error.chain().map(|cause| match cause.downcast_ref::<Note>() {
            Some(note) => Cause::Note(note.clone()),
            None => Cause::Message(cause.to_string()),
        });
        Self(causes.collect())
    }

    pub fn say(&self, terms: &dyn Terms) -> String {
        let sentences = self.0.iter().map(|cause| match cause {
            Cause::Note(note) => note.say(terms),
            Cause::Message(message) => message.clone(),
        });
        sentences.collect::<Vec<_>>().join(": ")
    }
}
