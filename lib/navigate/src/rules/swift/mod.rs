pub use super::go::Go as Swift;
