//! A definition in JavaScript and its declaration in the `.d.ts` file beside it are one symbol.

use super::paths::{declarations_of, implementation_of};
use crate::prelude::*;

/// The definitions of one qualified name in both files, those of the implementation first.
pub fn in_both_files(r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
    let index = r.index;
    if index.is_installed(def.file) || r.outline(def.file).inherits(def.id, Flags::LOCAL) {
        return None;
    }
    let implementation = implementation_of(r, def.file).map(|other| (other, def.file));
    let (implementation, declarations) = implementation.or_else(|| Some((def.file, declarations_of(r, def.file)?)))?;
    let names = r.outline(def.file).qualified(def.id);
    let namesakes = |file: FileId| {
        let is_it = |other: &DefRef| {
            r.outline(file).qualified(other.id) == names && !r.def(*other).flags.has(Flags::ALIAS | Flags::LOCAL)
        };
        Vec::from_iter(DefRef::named(index, file, r.name_of(def)).filter(is_it))
    };
    let (implemented, declared) = (namesakes(implementation), namesakes(declarations));
    let is_one_of_them = implemented.contains(&def) || declared.contains(&def);
    (is_one_of_them && !implemented.is_empty() && !declared.is_empty()).then(|| [implemented, declared].concat())
}
