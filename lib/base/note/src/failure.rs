//! An error as data, so that it can be sent, or held in a note, and still be worded by each front.

use serde::{Deserialize, Serialize};

use crate::note::Note;
use crate::terms::Terms;

/// An error and its causes, outermost first.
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
