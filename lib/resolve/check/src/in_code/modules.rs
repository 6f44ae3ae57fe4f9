//! A removed name that is asked of a module, or of an import that leads nowhere.

use super::{InCode, MAX_HOPS};
use crate::removed::Fate;
use cx_facts::{Expr, ExprId};
use cx_language::Lang;
use cx_record::Confidence;
use cx_record::path::folder_of;
use cx_resolver::resolver::{Meaning, Module, Value};
use cx_resolver::rules::are_compatible;
use cx_text::words;

impl<'a> InCode<'_, 'a> {
    pub(super) fn member_of_module(&self, module: &Module) -> Option<Confidence> {
        let (r, removed) = (self.resolver(), self.removed);
        let is_home = match module {
            Module::Inline(def) => r.name_of(*def) == removed.owner,
            Module::File(file) => removed.home.file == Some(*file),
            Module::Folder(root, folder) => *root == removed.home.root && **folder == *folder_of(&removed.home.path),
            Module::Named(name) => removed.was_in_package(self.index(), name),
        };
        if removed.is_member(self.index()) {
            let is_held = matches!(module, Module::Inline(_)) || removed.is_key(self.index());
            return (is_home && is_held).then_some(Confidence::Exact);
        }
        // Another module may bind the name itself, and its import is then judged where it stands.
        let passes_on_other = match module {
            Module::File(file) if !are_compatible(self.index().info(*file).lang, removed.lang) => true,
            Module::File(file) if !r.defs_in(*file, None, "__getattr__").is_empty() => true,
            Module::File(file) => r.outline(*file).imports.iter().any(|import| {
                let is_bound = r.outline(*file).name(import.alias) == removed.name;
                is_bound && InCode { file: *file, ..*self }.import_is_sound(import.value)
            }),
            Module::Named(_) => !is_home,
            _ => false,
        };
        let is_unrelated = removed.fate == Fate::Unimported && !is_home;
        (!passes_on_other && !is_unrelated).then_some(if is_home { Confidence::Exact } else { Confidence::Likely })
    }

    /// Whether an import comes from a library.
    pub(super) fn import_is_sound(&self, value: ExprId) -> bool {
        let r = self.resolver();
        let is_from_outside = matches!(r.meaning(self.file, value), Meaning::Value(Value::Outside(..)));
        is_from_outside && self.through_import(value).is_none()
    }

    /// Whether the import that `expr` starts from, which leads nowhere in the workspace, spells the old home.
    pub(super) fn through_import(&self, expr: ExprId) -> Option<Confidence> {
        let spelled = self.import_path(expr)?;
        let mut parts = Vec::from_iter(words::identifiers(&spelled));
        parts.pop_if(|last| *last == self.removed.name && !spelled.ends_with(&format!("/{last}")));
        parts.pop_if(|last| matches!(*last, "js" | "ts" | "mjs" | "vue" | "index"));
        let home = Vec::from_iter(words::identifiers(&self.removed.home.path));
        let is_alias =
            spelled.starts_with(['.', '~', '#', '$']) || spelled.starts_with("@/") || spelled.starts_with("crate.");
        let module = Vec::from_iter(words::identifiers(self.removed.module_name()));
        let names_module = !module.is_empty() && parts.ends_with(&module);
        // One word alone may as well be a library of the same name, unless the file could be imported by it.
        let has_company = parts.iter().rev().skip(module.len()).take(1).any(|part| home.contains(part));
        let is_importable =
            parts.len() == module.len() && self.removed.home.is_importable_from(self.index(), self.file);
        if names_module && (is_alias || has_company || is_importable) {
            return Some(Confidence::Likely);
        }
        // An alias or a folder further up may pass the name on.
        let names_folder = parts.last().is_some_and(|last| home.contains(last)) && (parts.len() > 1 || is_alias);
        let is_alone = !self.removed.fate.still_exists() && self.removed.namesakes.is_empty();
        (is_alone && (is_alias || names_folder)).then_some(Confidence::Name)
    }

    /// The module and members that `expr` spells, if it starts from an import.
    pub(super) fn import_path(&self, mut expr: ExprId) -> Option<String> {
        let (r, facts) = (self.resolver(), self.index().facts(self.file));
        let mut parts = Vec::new();
        for _ in 0..MAX_HOPS * 4 {
            match r.expr(self.file, expr) {
                Expr::Member { of, name, .. } => {
                    parts.insert(0, facts.name(*name));
                    expr = *of;
                }
                Expr::Local(_, of) | Expr::Unwrap(of) => expr = *of,
                Expr::Name { name, .. } => {
                    match facts.outline.imports.iter().find(|it| it.alias == *name && it.value != expr) {
                        Some(import) => expr = import.value,
                        None => return Some([vec![facts.name(*name)], parts].concat().join(".")),
                    }
                }
                Expr::Module(spelling) => return Some([vec![facts.name(*spelling)], parts].concat().join(".")),
                _ => break,
            }
        }
        None
    }

    /// A function of a module, asked of a value that may be that module.
    pub(super) fn on_unknown_module(&self, receiver: &Value<'a>, expr: ExprId) -> Option<Confidence> {
        let removed = self.removed;
        let is_called_so = self.navigator.receiver_words(self.file, expr) == words::parts(removed.module_name());
        let is_alone = removed.namesakes.is_empty() && removed.is_distinctive() && !self.is_common();
        let has_module_values =
            matches!(removed.lang, Lang::Python | Lang::JavaScript | Lang::TypeScript | Lang::Ruby | Lang::Kotlin);
        (has_module_values && *receiver == Value::Unknown && !removed.fate.still_exists() && (is_called_so || is_alone))
            .then_some(Confidence::Name)
    }
}
