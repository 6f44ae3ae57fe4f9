//! The notes of diff.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DiffNote {}

impl DiffNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
