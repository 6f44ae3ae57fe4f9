//! Works out from one record of a change which names it takes away.

use cx_facts::Flags;
use cx_language::Lang;
use cx_language::conventions::keywords::EXPORT;
use cx_record::{ChangeKind, Kind, Role};
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::{DefRef, is_minor, symbol};
use cx_store::{FileId, Index};
use cx_text::classify;

use super::{Fate, Removed};
use crate::edits::{Changed, Edits};
use crate::leftover::Cause;
use crate::names::{definitions_named, last_name, owner_name};
use crate::paths::OldPath;

impl Removed {
    /// The record's own name comes last, after those that go with it.
    pub fn all_of(edits: &Edits<'_>, changed: &Changed<'_>) -> Vec<Self> {
        let index = edits.index;
        let old_path = if changed.has_moved() { &changed.change.old_path } else { &changed.record.path };
        let Some(home) = OldPath::of(index, old_path) else { return Vec::new() };
        if changed.is_of_whole_file() {
            let moved = changed.file.filter(|_| changed.has_moved());
            return moved.map(|file| Self::of_moved_file(index, file, &home)).unwrap_or_default();
        }
        let removed = Self::of_symbol(edits, changed, home);
        let Some(removed) = removed.filter(|removed| removed.is_code() && !removed.is_generated_now(edits)) else {
            return Vec::new();
        };
        let mut all = removed.derived(index);
        if let Fate::Renamed(namespace) = removed.fate
            && removed.was(Kind::Module)
        {
            let defs = index.outline(namespace.file).defs();
            let inside = defs.filter(|(_, def)| def.parent == Some(namespace.id) && def.is_symbol());
            all.extend(inside.map(|(id, _)| Self::moved(index, DefRef { id, ..namespace }, removed.home.clone())));
        }
        all.push(removed);
        all
    }

    fn of_symbol(edits: &Edits<'_>, changed: &Changed<'_>, home: OldPath) -> Option<Self> {
        let index = edits.index;
        if changed.is(ChangeKind::Deleted) {
            return (!is_still_written(index, changed)).then(|| Self::deleted(edits, changed, home));
        }
        let def = changed.def?;
        if changed.is(ChangeKind::Renamed) {
            Some(Self::renamed(index, changed, def, home))
        } else if changed.has_moved() && def.get(index).parent.is_none() {
            Some(Self::moved(index, def, home))
        } else if changed.change.old_signature.starts_with(EXPORT)
            && !signature::text_of(index, def).starts_with(EXPORT)
        {
            let mut removed = Self::moved(index, def, home);
            removed.cause.why = format!("{} is not exported any more", def.name(index));
            Some(removed)
        } else {
            None
        }
    }

    fn of_moved_file(index: &Index, file: FileId, home: &OldPath) -> Vec<Self> {
        let top = index.outline(file).defs().filter(|(_, def)| def.is_symbol() && def.parent.is_none());
        let top = top.filter(|(_, def)| def.kind != Kind::Method && !def.flags.has(Flags::LOCAL));
        top.map(|(id, _)| Self::moved(index, DefRef { file, id }, home.clone())).filter(Self::is_code).collect()
    }

    /// Whether code may use the name, or may use code that is generated from it.
    fn is_code(&self) -> bool {
        let is_used = self.lang.has_references() || self.lang.spec().files.output_mark.is_some();
        is_used && self.name.chars().any(char::is_alphanumeric)
    }

    fn new(index: &Index, name: &str, owner: &str, lang: Lang, home: OldPath, cause: Cause) -> Self {
        let mut owners = definitions_named(index, owner, lang);
        let went_with_owner = !owner.is_empty() && owners.is_empty();
        owners.retain(|def| def.get(index).kind.is_container());
        if let Some(own) = owners.iter().find(|def| Some(def.file) == home.file) {
            let parts = symbol::group(index, *own);
            owners.retain(|def| Some(def.file) == home.file || parts.contains(def));
        }
        // The key of one literal has those of all others for namesakes.
        let is_key = owners.is_empty() && matches!(cause.kind, Some(Kind::Field | Kind::Method));
        let mut namesakes = definitions_named(index, name, lang);
        namesakes.retain(|def| is_key || !is_minor(index, *def));
        Self {
            name: name.to_owned(),
            kind: cause.kind,
            owner: owner.to_owned(),
            fate: Fate::Deleted,
            home,
            lang,
            signature: None,
            overrode: false,
            was_prototype: false,
            is_local: false,
            namesakes,
            owners,
            went_with_owner,
            cause,
        }
    }

    fn deleted(edits: &Edits<'_>, changed: &Changed<'_>, home: OldPath) -> Self {
        let index = edits.index;
        let Changed { record, change, .. } = changed;
        let name = last_name(&record.symbol);
        let holder = record.symbol.strip_suffix(name).unwrap_or_default().trim_end_matches('.');
        let owner = edits.type_name_now(holder.rsplit_once('#').map_or("", |(_, inner)| last_name(inner)));
        let lang = home.file.map_or_else(|| classify::lang_of(&record.path, ""), |file| index.info(file).lang);
        let is_import = record.role == Some(Role::Import);
        let why = format!("{}{name} was deleted", if is_import { "the import of " } else { "" });
        let cause = Cause { symbol: record.symbol.clone(), kind: record.kind, why };
        let mut removed = Self::new(index, name, owner, lang, home, cause);
        if edits.deletes(holder) {
            removed.owners.clear();
            removed.went_with_owner = true;
        }
        let is_holder_there = removed.home.file.is_some_and(|file| DefRef::named(index, file, owner).next().is_some());
        Self {
            fate: if is_import { Fate::Unimported } else { Fate::Deleted },
            is_local: !removed.is_member(index) && removed.owners.is_empty() && is_holder_there,
            signature: record.kind.and_then(|kind| Signature::parse(lang, kind, name, &change.old_signature)),
            overrode: change.overrode,
            was_prototype: record.text.ends_with(';'),
            ..removed
        }
    }

    fn renamed(index: &Index, changed: &Changed<'_>, def: DefRef, home: OldPath) -> Self {
        let (old_name, lang) = (&changed.change.old_name, index.info(def.file).lang);
        let cause = Cause::of(index, def, format!("{old_name} was renamed to {}", def.name(index)));
        let signature = match &*changed.change.old_signature {
            "" => Signature::of(index, def),
            text => Signature::parse(lang, def.get(index).kind, old_name, text),
        };
        Self {
            fate: Fate::Renamed(def),
            signature,
            was_prototype: def.get(index).flags.has(Flags::DECLARATION),
            ..Self::new(index, old_name, owner_name(index, def), lang, home, cause)
        }
    }

    fn moved(index: &Index, def: DefRef, home: OldPath) -> Self {
        let (name, lang) = (def.name(index), index.info(def.file).lang);
        let cause = Cause::of(index, def, format!("{name} has moved to {}", index.shown_path(def.file)));
        let needs_export = !lang.spec().modules.export_starts.is_empty();
        Self {
            fate: Fate::Moved,
            is_local: needs_export && !def.get(index).flags.has(Flags::PUBLIC) && home.file != Some(def.file),
            ..Self::new(index, name, owner_name(index, def), lang, home, cause)
        }
    }
}

/// A definition whose line is unchanged was only read differently, as happens after an unknown macro.
fn is_still_written(index: &Index, changed: &Changed<'_>) -> bool {
    let (Some(file), record) = (changed.file, changed.record) else { return false };
    index.info(file).lang.spec().files.have_text_macros
        && record.col == 0
        && index.source(file).line(record.line).trim() == record.text
}
