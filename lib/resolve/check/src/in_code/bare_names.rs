//! A removed name that stands alone, and that nothing in the workspace binds.

use cx_record::path::folder_of;
use cx_record::{Confidence, Kind};
use cx_resolver::{DefRef, Value};

use super::InCode;
use crate::removed::Fate;

impl InCode<'_, '_> {
    pub(super) fn bare_name(&self) -> Option<Confidence> {
        let removed = self.removed;
        let rest = &self.index.source(self.file).text()[self.used.at as usize + removed.name.len()..];
        let is_key = removed.lang.spec().calls.macros_take_keys && removed.is_local && rest.starts_with(" = ");
        // A helper is deleted once the language has one of its name, but a renamed one is still wanted.
        let is_wanted = matches!(removed.fate, Fate::Renamed(_)) && removed.was_in(self.file);
        let mut predeclared = self.resolver().rules(self.file).profile().predeclared.split_whitespace();
        if is_key || removed.overrode || !is_wanted && predeclared.any(|name| name == removed.name) {
            None
        } else if removed.is_member(self.index) {
            self.bare_member()
        } else {
            self.bare_top_level_name()
        }
    }

    fn bare_member(&self) -> Option<Confidence> {
        let (removed, spec) = (self.removed, self.removed.lang.spec());
        let is_variant = removed.was(Kind::Variant);
        if removed.went_with_owner && !is_variant {
            return None;
        }
        let is_in_scope = spec.members.are_in_scope || spec.files.are_components;
        let outline = self.index.outline(self.file);
        let mut around = outline.around(outline.enclosing(self.used.at));
        if is_in_scope && around.any(|id| self.is_owner(&Value::object(DefRef { file: self.file, id }))) {
            return Some(Confidence::Exact);
        }
        let is_unscoped = is_variant && spec.members.variants_are_unscoped;
        let may_be_seen = is_in_scope || is_variant && spec.members.variants_are_importable && self.has_wildcard();
        (is_unscoped || may_be_seen && (self.mentions_owner() || removed.is_unique())).then_some(Confidence::Likely)
    }

    fn bare_top_level_name(&self) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        let modules = &removed.lang.spec().modules;
        let is_beside = index.root_of(self.file) == removed.home.root
            && folder_of(index.path(self.file)) == folder_of(&removed.home.path);
        if removed.was_in(self.file) || is_beside && modules.share_folder && removed.fate != Fate::Unimported {
            return Some(Confidence::Exact);
        }
        // An edit may have taken out the import and left the use. The import of a folder only looks like a wildcard.
        let may_be_seen = self.edits.touches_file(self.file) && removed.is_distinctive()
            || self.has_wildcard() && !removed.lang.package_is_folder();
        match removed.fate {
            Fate::Unimported => None,
            // Its namespace has a new name.
            Fate::Moved if !modules.need_imports => {
                removed.namesakes.iter().any(|def| removed.was_in(def.file)).then_some(Confidence::Likely)
            }
            Fate::Moved => (may_be_seen && !removed.was(Kind::Macro)).then_some(Confidence::Likely),
            _ if !modules.need_imports || may_be_seen || removed.was(Kind::Macro) => Some(Confidence::Likely),
            // It may have been a global of a script, or in another folder of its package.
            _ => removed.is_unique().then_some(Confidence::Name),
        }
    }

    fn has_wildcard(&self) -> bool {
        let outline = self.index.outline(self.file);
        outline.imports.iter().any(|import| outline.name(import.alias).is_empty())
    }
}
