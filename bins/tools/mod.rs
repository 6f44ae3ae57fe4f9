//! From each tool's flags to its question, and from the answer to an exit code.

pub mod cx;
pub mod def;
pub mod diff;
pub mod eval;
pub mod gather;
pub mod grep;
pub mod iface;
pub mod index;
pub mod mcp;
pub mod pack;
pub mod publish;
pub mod refs;
pub mod related;
pub mod sem;
pub mod serve;
