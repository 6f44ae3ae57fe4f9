//! What a query finds, and the records that are made of it.

pub mod hit;
pub mod records;
pub mod roles;
