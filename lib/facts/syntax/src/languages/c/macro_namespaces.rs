//! Namespaces that a macro opens, as `LIB_BEGIN_NAMESPACE` does. The macro may be defined in another file, so its use
//! is recorded as a package around a stretch of the file, and the resolver finds which namespaces that stands for.

use cx_facts::Def;

use super::tokens::{Place, Token, is_macro_like, is_name};
use crate::prelude::*;

pub fn read_uses<'s>(b: &mut Builder<'s>, tokens: &[Token<'s>]) {
    let has = |token: &Token<'_>, words: &[&str]| token.text.split('_').any(|part| words.contains(&part));
    let mut open = Vec::new();
    for token in tokens.iter().filter(|token| {
        !matches!(token.place, Place::Directive(_)) && is_macro_like(token.text) && has(token, &["NAMESPACE", "NS"])
    }) {
        if has(token, &["BEGIN", "START", "OPEN"]) {
            open.push(token);
        } else if has(token, &["END", "CLOSE"])
            && let Some(start) = open.pop()
        {
            let name = b.intern(start.text);
            b.add_import(ImportKind::OuterPackage, start.at..token.end(), name, ExprId::UNKNOWN);
        }
    }
}

/// Defines the namespaces that the body of a macro opens. An inline one adds nothing to names.
pub fn define_in<'s>(b: &mut Builder<'s>, body: &[Token<'s>]) {
    let mut parent = None;
    for (at, window) in body.windows(3).enumerate() {
        let is_inline = at > 0 && body[at - 1].text == "inline";
        if window[0].text == "namespace" && is_name(window[1].text) && window[2].text == "{" && !is_inline {
            let def = Def::new(b.intern(window[1].text), Kind::Module, window[0].at..window[2].end(), window[1].at);
            b.defs.push(Def { flags: Flags::PUBLIC | Flags::IMPLIED, parent, ..def });
            parent = Some(DefId(b.defs.len() as u32 - 1));
        }
    }
}
