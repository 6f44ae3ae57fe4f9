pub use super::go::Go as Scala;
