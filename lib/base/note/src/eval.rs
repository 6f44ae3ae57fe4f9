//! The notes of eval.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EvalNote {}

impl EvalNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
