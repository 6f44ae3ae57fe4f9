//! The notes of search.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SearchNote {}

impl SearchNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
