pub use super::go::Go as Ruby;
