pub use super::go::Go as Php;
