//! The notes of pattern.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PatternNote {}

impl PatternNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
