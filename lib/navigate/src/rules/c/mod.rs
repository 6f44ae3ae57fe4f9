pub use super::go::Go as C;
