//! The notes of pack.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PackNote {}

impl PackNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
