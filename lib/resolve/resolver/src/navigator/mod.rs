//! What one use refers to, and how sure that is: by the resolver if the types tell, and otherwise by its spelling.

mod answer;
mod guess;

pub use answer::{Answer, Navigator, Resolution};
pub use guess::is_called_after;
