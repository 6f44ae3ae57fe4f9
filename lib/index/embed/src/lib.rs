//! Models and vectors.
//!
//! A static vector is the weighted sum of its word pieces' rows in a table. A deep one comes from a transformer.
//! A stored vector depends on its text and the model alone, never on the rest of the corpus, so an updated index
//! equals a fresh one. Only the query is weighted by the corpus.
//!
//! Internal to cx: the API may change in any release.

mod graph;
mod install;
mod model;
mod onnx;
pub mod packed;
mod runtime;
mod table;
pub mod texts;
mod transformer;
mod vector;

pub use graph::Graph;
pub use install::{Offline, Progress, Transfer, distil, install_onnx, install_table, table_for};
pub use model::{DEFAULT_DEEP_MODEL, DEFAULT_MODEL, Model, model_name};
pub use onnx::Onnx;
pub use runtime::Runtime;
pub use table::{Piece, Table, Tally};
pub use transformer::Transformer;
pub use vector::{DeepVector, similarity};
