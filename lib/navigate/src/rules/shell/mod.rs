pub use super::go::Go as Shell;
