//! Formats of which cx knows the definitions, and no uses.

mod json;
mod keys;
mod markdown;
mod proto;
mod sql;
mod toml;
mod yaml;

use std::ops::Range;

use cx_facts::{Body, Def, DefId, Flags, Outline};
use cx_language::Lang;
use cx_record::Kind;

use crate::builder::Builder;

/// `None` where there is nothing to list, which leaves the file plain text.
pub fn extract(lang: Lang, path: &str, text: &str) -> Option<(Outline, Body)> {
    let builder = match lang {
        Lang::Proto => proto::outline(text)?,
        Lang::Sql => sql::outline(text),
        Lang::Markdown => markdown::outline(text),
        Lang::Json => keys::outline(&json::FORMAT, path, text)?,
        Lang::Toml => keys::outline(&toml::FORMAT, path, text)?,
        Lang::Yaml => keys::outline(&yaml::FORMAT, path, text)?,
        _ => return None,
    };
    (!builder.defs.is_empty()).then(|| builder.finish())
}

/// Defines the text at `name` by offsets alone. It has no body until the caller gives it one.
fn define(b: &mut Builder<'_>, kind: Kind, parent: Option<DefId>, whole: Range<u32>, name: Range<u32>) -> DefId {
    let name_id = b.intern(b.slice(name.start, name.end));
    // Keys and headings declare nothing, and must not rank in searches as if they did.
    let flags = if matches!(kind, Kind::Key | Kind::Section) { Flags::IMPLIED } else { Flags::PUBLIC };
    b.defs.push(Def { flags, parent, ..Def::new(name_id, kind, whole, name.start) });
    DefId(b.defs.len() as u32 - 1)
}
