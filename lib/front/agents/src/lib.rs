//! cx where agents and shells use it: the MCP server, the prompt hook, `cx setup` and `cx doctor`.
//!
//! Internal to cx: the API may change in any release.

mod confined;
pub mod doctor;
pub mod hook;
mod json_text;
pub mod mcp;
pub mod setup;

pub const GUIDE: &str = include_str!("../assets/guide.txt");
