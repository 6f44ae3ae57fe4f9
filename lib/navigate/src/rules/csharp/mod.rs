pub use super::go::Go as CSharp;
