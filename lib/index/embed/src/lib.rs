//! Models and vectors.
//!
//! A static vector is the weighted sum of its word pieces' rows in a table. A deep one comes from a transformer.
//! A stored vector depends on its text and the model alone, never on the rest of the corpus, so an updated index
//! equals a fresh one. Only the query is weighted by the corpus.
//!
//! Internal to cx: the API may change in any release.

#[cfg(feature = "install")]
mod distil;
#[cfg(feature = "install")]
mod download;
mod graph;
#[cfg(feature = "install")]
mod install;
mod model;
mod onnx;
#[cfg(feature = "transformer")]
mod runtime;
mod table;
#[cfg(feature = "install")]
mod tensors;
pub mod texts;
#[cfg(feature = "transformer")]
mod transformer;
#[cfg(feature = "install")]
mod vocabulary;

#[cfg(feature = "install")]
pub use distil::distil;
#[cfg(feature = "install")]
pub use download::{Progress, Transfer, is_offline};
pub use graph::Graph;
#[cfg(feature = "install")]
pub use install::{install_onnx, install_table};
pub use model::{DEFAULT_DEEP_MODEL, DEFAULT_MODEL, Model, model_name};
pub use onnx::{DeepVector, Onnx};
#[cfg(feature = "transformer")]
pub use runtime::Runtime;
pub use table::{Piece, Table, Tally, similarity};
#[cfg(feature = "transformer")]
pub use transformer::Transformer;

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
