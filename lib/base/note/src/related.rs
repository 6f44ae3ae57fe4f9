//! The notes of related.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RelatedNote {}

impl RelatedNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
