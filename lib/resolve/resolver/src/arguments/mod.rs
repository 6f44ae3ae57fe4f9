//! Whether the arguments of a call fit the parameters of a signature.

pub mod brackets;
pub mod call;
pub mod signature;

pub use call::Call;
pub use signature::{Signature, signature_text};
