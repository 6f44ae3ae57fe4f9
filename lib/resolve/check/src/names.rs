//! Small questions about names and types that every part of the check asks.

use cx_language::Lang;
use cx_resolver::arguments::signature;
use cx_resolver::{DefRef, Resolver, Value};
use cx_store::{Field, Index};
use cx_text::words;

pub fn last_name(symbol: &str) -> &str {
    symbol.rsplit(['.', '#', ':']).next().unwrap_or(symbol)
}

pub fn has_word(text: &str, word: &str) -> bool {
    words::identifiers(text).any(|other| other == word)
}

/// The definitions called `name` that code in `lang` can use.
pub fn definitions_named(index: &Index, name: &str, lang: Lang) -> Vec<DefRef> {
    let mut files = index.files_with(Field::Defined, name);
    files.retain(|&file| lang.mixes_with(index.info(file).lang));
    files.into_iter().flat_map(|file| DefRef::named(index, file, name)).collect()
}

/// The name of the type or module that holds `def`. Empty at the top level.
pub fn owner_name(index: &Index, def: DefRef) -> &str {
    index.outline(def.file).owner_name(def.id)
}

/// Whether a question mark follows the name where `member` is declared.
pub fn is_marked_optional(index: &Index, member: DefRef) -> bool {
    signature::text_of(index, member).contains(&format!("{}?", member.name(index)))
}

/// Whether the workspace defines the type of `value` and all its supertypes, so that none has unseen members.
pub fn is_fully_known<'a>(r: &Resolver<'a>, value: &Value<'a>) -> bool {
    let lineage = r.lineage(value);
    !lineage.is_empty() && lineage.iter().all(|holder| matches!(holder, Value::Object(..)))
}
