pub use super::go::Go as Kotlin;
