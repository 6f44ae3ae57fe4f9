//! A question, with what all questions have in common.

use cx_note::{Failure, Notes};
use cx_record::Format;
use serde::{Deserialize, Serialize};

use crate::filters::Filters;
use crate::query::{Answer, Context, Query};
use crate::questions::Question;
use crate::response::Response;

/// A server takes any [`Question`]. A tool names the one type that it asks, and so links only the code for that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request<Q = Question> {
    pub question: Q,
    #[serde(default)]
    pub filters: Filters,
    /// How the results will be printed. A map must fit its budget in this form, and a list of paths shows no secret.
    pub format: Format,
}

impl<Q: Answer> Request<Q> {
    pub fn respond(&self, context: &Context) -> Response {
        let query = Query { context, filters: &self.filters, format: self.format };
        let mut notes = Notes::default();
        let results = self.question.answer(&query, &mut notes).map_err(|error| Failure::of(&error));
        Response { results, notes }
    }
}
