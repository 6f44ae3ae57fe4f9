//! The notes of index.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum IndexNote {}

impl IndexNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
