//! Reads the HTTP routes that a file declares.
//!
//! A language says which of its nodes are calls, strings and so on, as a [`Shape`]. A [`Framework`] is a table of what
//! the names of its calls and decorators do. The reader here knows neither.

mod arguments;
mod calls;
mod decorators;
mod framework;
mod mounts;
mod reader;
mod resources;
mod shape;

pub use framework::{Action, Decorator, Framework, Resource};
pub use shape::Shape;

use crate::prelude::*;

/// Reads the file by each of the frameworks whose marks it has. Where they share a name, the first counts.
pub fn read(b: &mut Builder<'_>, root: Node<'_>, shape_of: shape::ShapeOf, frameworks: &'static [Framework]) {
    let used = Vec::from_iter(
        frameworks.iter().filter(|framework| framework.marks.iter().any(|mark| b.source.contains(mark))),
    );
    if !used.is_empty() {
        reader::Reader::new(b, shape_of, used).read_file(root);
    }
}
