//! The notes of check.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckNote {}

impl CheckNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
