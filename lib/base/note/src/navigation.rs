//! The notes of navigation.

use serde::{Deserialize, Serialize};

use crate::terms::Terms;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NavigationNote {}

impl NavigationNote {
    pub fn say(&self, _terms: &dyn Terms) -> String {
        match *self {}
    }
}
