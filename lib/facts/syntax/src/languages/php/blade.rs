//! Blade templates: their echoes, directives and components.

use cx_record::path::name_of;

use super::GRAMMAR;
use crate::markup::{bracketed, split_word};
use crate::prelude::*;

/// Each opens code that runs up to the second, and is a statement if the flag is set.
const DELIMITERS: [(&str, &str, bool); 5] = [
    ("{{", "}}", false),
    ("{!!", "!!}", false),
    ("<?php", "?>", true),
    ("<?=", "?>", false),
    ("@php", "@endphp", true),
];
/// The end of a directive's arguments is sought within this many bytes.
const MAX_ARGUMENT_BYTES: usize = 8000;

pub fn read_file(b: &mut Builder<'_>, _: Node<'_>) {
    if let Some(below) = b.path.split_once("views/components/").and_then(|(_, below)| below.strip_suffix(".blade.php"))
    {
        let below = below.trim_end_matches("/index");
        let id = b.define_component(b.keep(&cruet::to_pascal_case(name_of(below))), Kind::Component);
        b.register_def(Registry::Tag, b.keep(&format!("x-{}", below.replace('/', "."))), id);
    }
    let mut rest = b.source;
    while let Some(at) = rest.find(['{', '<', '@', ':']) {
        let follows_word = rest[..at].ends_with(char::is_alphanumeric);
        let Some(after) = read_mark(b, &rest[at..], follows_word) else { return };
        rest = after;
    }
}

/// Reads what starts at a mark, and gives the text after it. There is none after code that has no end.
fn read_mark<'s>(b: &mut Builder<'s>, text: &'s str, follows_word: bool) -> Option<&'s str> {
    for (opener, closer) in [("{{--", "--}}"), ("@{{", "}}"), ("@verbatim", "@endverbatim")] {
        if let Some(skipped) = text.strip_prefix(opener) {
            return Some(skipped.split_once(closer)?.1);
        }
    }
    let is_opened = |(opener, ..): &&(&str, &str, bool)| {
        text.starts_with(opener) && !text.starts_with("@php(") && !text.starts_with("@php (")
    };
    if let Some(&(opener, closer, is_statement)) = DELIMITERS.iter().find(is_opened) {
        let (code, after) =
            text[opener.len()..].split_once(closer).or(is_statement.then(|| (&text[opener.len()..], "")))?;
        read_code(b, "<?php ", code, ";");
        return Some(after);
    }
    let (word, after) = split_word(&text[1..]);
    if text.starts_with('@') && !follows_word {
        let ahead = after.trim_start_matches(' ');
        let arguments =
            ahead.starts_with('(').then(|| bracketed(&ahead[..ahead.floor_char_boundary(MAX_ARGUMENT_BYTES)]));
        if let Some((code, _)) = arguments.flatten() {
            match word {
                "foreach" | "forelse" => read_code(b, "<?php foreach(", code, "){}"),
                "for" => read_code(b, "<?php for(", code, "){}"),
                "php" => read_code(b, "<?php ", code, ";"),
                // At-rules of CSS.
                "media" | "supports" | "container" => {}
                _ => read_code(b, "<?php [", code, ",0,0];"),
            }
            return Some(&ahead[code.len() + 2..]);
        }
    } else if let Some(tag) = text.strip_prefix("</").or(text.strip_prefix('<')).filter(|tag| tag.starts_with("x-")) {
        let name = &tag[..tag.find(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).unwrap_or(tag.len())];
        let component = b.registered(Registry::Tag, name);
        b.refer_text(name, if text.starts_with("</") { Role::Reference } else { Role::Call }, component);
    } else if text.starts_with(':') && !follows_word {
        // Alpine binds attributes in the same way, but its code has no dollars.
        let value = after.trim_start_matches(|c: char| c == '-' || c.is_alphanumeric()).strip_prefix("=\"");
        if let Some((code, after)) =
            value.and_then(|value| value.split_once('"')).filter(|(code, _)| code.starts_with('$'))
        {
            read_code(b, "<?php ", code, ";");
            return Some(after);
        }
    }
    Some(after)
}

fn read_code<'s>(b: &mut Builder<'s>, before: &str, code: &'s str, after: &str) {
    if let Some(tree) = b.parse_part(&GRAMMAR, before, code, after) {
        b.read_children(tree.root());
    }
}
