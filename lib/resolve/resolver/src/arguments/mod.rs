//! Whether the arguments of a call fit the parameters of a signature.

pub mod brackets;
pub mod call;
mod parameter;
pub mod signature;
mod written_type;

pub use call::Call;
pub use parameter::Parameter;
pub use signature::{Signature, signature_text};
