//! A removed name that is asked of a module, or of an import that leads nowhere.

use cx_facts::{Expr, ExprId};
use cx_language::conventions::{files, keywords};
use cx_record::Confidence;
use cx_record::path::folder_of;
use cx_resolver::{Meaning, Module, Value};
use cx_store::FileId;
use cx_text::words;

use super::InCode;
use crate::removed::Fate;

impl<'a> InCode<'_, 'a> {
    pub(super) fn member_of_module(&self, module: &Module) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        let is_home = match module {
            Module::Inline(def) => def.name(index) == removed.owner,
            Module::File(file) => removed.was_in(*file),
            Module::Folder(root, folder) => *root == removed.home.root && **folder == *folder_of(&removed.home.path),
            Module::Named(name) => removed.was_in_package(index, name),
        };
        if removed.is_member(index) {
            let is_held = matches!(module, Module::Inline(_)) || removed.is_key(index);
            return (is_home && is_held).then_some(Confidence::Exact);
        }
        match module {
            Module::File(file) if self.may_offer_another(*file) => None,
            _ if is_home => Some(Confidence::Exact),
            Module::Named(_) => None,
            _ => (removed.fate != Fate::Unimported).then_some(Confidence::Likely),
        }
    }

    /// Whether a module may have something else of the name. An import of its own is judged where that stands.
    fn may_offer_another(&self, module: FileId) -> bool {
        let outline = self.index.outline(module);
        let mut imports = outline.imports.iter().filter(|import| outline.name(import.alias) == self.removed.name);
        !self.index.info(module).lang.mixes_with(self.removed.lang)
            || !self.resolver().defs_in(module, None, keywords::MODULE_FALLBACK).is_empty()
            || imports.any(|import| InCode { file: module, ..*self }.is_from_library(import.value))
    }

    fn is_from_library(&self, import: ExprId) -> bool {
        let is_from_outside = matches!(self.resolver().meaning(self.file, import), Meaning::Value(Value::Outside(..)));
        is_from_outside && self.through_import(import).is_none()
    }

    /// Whether the import that `expr` starts from, which leads nowhere in the workspace, spells the old home.
    pub(super) fn through_import(&self, expr: ExprId) -> Option<Confidence> {
        let removed = self.removed;
        let spelled = self.import_path(expr)?;
        let mut parts = Vec::from_iter(words::identifiers(&spelled));
        parts.pop_if(|last| *last == removed.name && !spelled.ends_with(&format!("/{last}")));
        parts.pop_if(|last| files::IMPORT_ENDINGS.contains(last));
        let home = Vec::from_iter(words::identifiers(&removed.home.path));
        let module = Vec::from_iter(words::identifiers(removed.module_name()));
        let is_own = keywords::OWN_IMPORT_STARTS.iter().any(|start| spelled.starts_with(start));
        if let Some(qualifiers) = parts.strip_suffix(&module[..]).filter(|_| !module.is_empty()) {
            // One word alone may as well be a library of the same name, unless the file could be imported by it.
            let is_home = match qualifiers.last() {
                Some(qualifier) => home.contains(qualifier),
                None => removed.home.is_importable_from(self.index, self.file),
            };
            if is_own || is_home {
                return Some(Confidence::Likely);
            }
        }
        // An alias or a folder further up may pass the name on.
        let names_folder = parts.len() > 1 && parts.last().is_some_and(|last| home.contains(last));
        let is_gone = !removed.fate.still_exists() && removed.namesakes.is_empty();
        (is_gone && (is_own || names_folder)).then_some(Confidence::Name)
    }

    /// The module and members that `expr` spells, if it starts from an import.
    fn import_path(&self, mut expr: ExprId) -> Option<String> {
        let facts = self.index.facts(self.file);
        let mut members = Vec::new();
        for _ in 0..Self::MAX_HOPS * 4 {
            match self.resolver().expr(self.file, expr) {
                Expr::Member { of, name, .. } => {
                    members.insert(0, facts.name(*name));
                    expr = *of;
                }
                Expr::Local(_, of) | Expr::Unwrap(of) => expr = *of,
                Expr::Name { name, .. } => {
                    match facts.outline.imports.iter().find(|it| it.alias == *name && it.value != expr) {
                        Some(import) => expr = import.value,
                        None => return Some([vec![facts.name(*name)], members].concat().join(".")),
                    }
                }
                Expr::Module(spelling) => return Some([vec![facts.name(*spelling)], members].concat().join(".")),
                _ => break,
            }
        }
        None
    }

    /// A function of a module, asked of a value that may be that module.
    pub(super) fn on_unknown_module(&self, receiver: &Value<'a>, expr: ExprId) -> Option<Confidence> {
        let removed = self.removed;
        if !removed.lang.spec().modules.are_values || *receiver != Value::Unknown || removed.fate.still_exists() {
            return None;
        }
        let is_named_so = self.navigator.receiver_words(self.file, expr) == words::parts(removed.module_name());
        (is_named_so || removed.is_unique() && !self.is_common()).then_some(Confidence::Name)
    }
}
