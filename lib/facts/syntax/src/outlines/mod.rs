//! Formats of which cx knows the definitions, and no uses.

mod json;
mod keys;
mod markdown;
mod proto;
mod sql;
mod toml;
mod yaml;

use std::ops::Range;

use cx_facts::{Body, Def, DefId, ExprId, Flags, List, NameId, Outline};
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
    let def = Def {
        name: b.intern(b.slice(name.start, name.end)),
        kind,
        // Keys and headings declare nothing, and must not rank in searches as if they did.
        flags: if matches!(kind, Kind::Key | Kind::Section) { Flags::IMPLIED } else { Flags::PUBLIC },
        parent,
        owner: NameId::NONE,
        start: whole.start,
        head: whole.start,
        at: name.start,
        body: whole.end,
        end: whole.end,
        value: ExprId::UNKNOWN,
        supers: List::default(),
        optional_params: 0,
    };
    b.defs.push(def);
    DefId(b.defs.len() as u32 - 1)
}
