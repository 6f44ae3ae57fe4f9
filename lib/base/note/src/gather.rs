//! The notes of gather.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GatherNote {}

impl GatherNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
