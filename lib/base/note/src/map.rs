//! The notes of map.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapNote {}

impl MapNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
