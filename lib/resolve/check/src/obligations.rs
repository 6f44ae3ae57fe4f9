//! What one record of a change asks of other code, apart from the occurrences of a name that it removes.

use cx_facts::Flags;
use cx_language::Lang;
use cx_record::path::name_of;
use cx_record::{ChangeKind, Confidence, Kind, Record, Role};
use cx_store::{FileId, Found, Index};

use super::callers::{Callers, Redeclared};
use super::edits::Edits;
use super::paths::{OldPath, Spelled};
use super::removed::{Removed, last_name};
use super::{changed_def, family, importers, is_of_kind, leftovers, literals};
use cx_navigate::records::score_of;
use cx_navigate::references::find_uses;
use cx_navigate::{Target, definition_record};
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::resolution::Navigator;
use cx_resolver::uses::{self, Use};
use cx_resolver::{DefRef, symbol};

pub struct Obligations<'c, 'a> {
    pub index: &'a Index,
    pub navigator: Navigator<'a>,
    pub edits: &'c Edits<'a>,
    /// Every definition that the change adds.
    pub added: &'c [DefRef],
}

impl Obligations<'_, '_> {
    pub fn of(&self, target: &Target) -> Vec<Found> {
        let Some(record) = target.changed() else { return Vec::new() };
        let Some(change) = record.change.as_deref() else { return Vec::new() };
        if record.role == Some(Role::Text) {
            return self.of_file(target, record);
        }
        if let (Target::Piped(piped), lost @ ("*" | "default")) = (target, last_name(&record.symbol))
            && record.role == Some(Role::Import)
        {
            let why = format!("{} no longer exports it", record.path);
            return self.spelled_records(importers::unserved(&self.navigator.resolver, piped.file, lost), why);
        }
        let def = changed_def(self.index, target);
        let mut results = match (change.kind, def) {
            (Some(ChangeKind::Deleted), _) => return self.of_deleted(target, def),
            (Some(ChangeKind::Renamed), Some(def)) => self.of_renamed(def, &change.old_name, &change.old_signature),
            (Some(ChangeKind::Added), Some(def)) => self.of_added(def),
            _ => Vec::new(),
        };
        if let Some(def) = def.filter(|_| !change.old_signature.is_empty()) {
            let old_name = if change.old_name.is_empty() { def.name(self.index) } else { &change.old_name };
            results.extend(self.of_redeclared(def, old_name, &change.old_signature));
        }
        results
    }

    fn of_file(&self, target: &Target, record: &Record) -> Vec<Found> {
        let (path, why) = match record.change.as_deref() {
            Some(change) if !change.old_path.is_empty() => {
                (&change.old_path, format!("{} has moved to {}", change.old_path, record.path))
            }
            _ if is_of_kind(target, ChangeKind::Deleted) => (&record.path, format!("{} was deleted", record.path)),
            _ => return Vec::new(),
        };
        let Some(old) = OldPath::of(self.index, path) else { return Vec::new() };
        let mut spelled = old.spellings(&self.navigator);
        if matches!(target, Target::Gone(_)) && name_of(path) == name_of(&record.path) && *path != record.path {
            // The index does not know that a picture has kept its name, so only a whole path is sure to be old.
            spelled.retain(|(.., confidence)| *confidence == Confidence::Exact);
        }
        if let Target::Piped(piped) = target {
            spelled.extend(old.lost_by(&self.navigator, piped.file));
        }
        self.spelled_records(spelled, why)
    }

    fn spelled_records(&self, spelled: Vec<Spelled>, why: String) -> Vec<Found> {
        let head = Record { kind: Some(Kind::File), why, ..Record::default() };
        let word = |file, at| self.index.source(file).word_at(at);
        spelled
            .into_iter()
            .map(|(file, at, sure)| leftovers::record(self.index, file, at, word(file, at), sure, &head))
            .collect()
    }

    /// `def` is there if the change is a patch that is not applied yet.
    fn of_deleted(&self, target: &Target, def: Option<DefRef>) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let Some(removed) = Removed::all_of(index, self.edits, target).pop() else { return Vec::new() };
        if let Some(def) = def.filter(|def| def.name(index) == removed.name && self.edits.touches_signature(*def)) {
            return self.with_all_uses(&[def], &format!("{} is deleted", removed.name));
        }
        let mut results = Vec::new();
        for required in removed.namesakes.iter().filter(|def| family::is_required(index, **def)) {
            let is_wanted = !removed.owners.is_empty()
                && removed.kind == Some(Kind::Method)
                && !r.is_implicit_interface(r.parent(*required).unwrap_or(*required));
            let lacking = if is_wanted { family::lacking(r, *required, &[]) } else { Vec::new() };
            let why = format!("it lacks {}, which was deleted", removed.name);
            let own = lacking.into_iter().filter(|(holder, _)| removed.owners.contains(holder));
            results.extend(own.map(|(holder, sure)| self.declaration(holder, sure, &why)));
        }
        results
    }

    fn of_renamed(&self, def: DefRef, old_name: &str, old_signature: &str) -> Vec<Found> {
        let old = self.signature_of(def, old_name, old_signature).or_else(|| Signature::of(self.index, def));
        let mut defs = family::left_behind(&self.navigator.resolver, def, old_name, old.as_ref());
        // A patch that is not applied yet leaves the old name in place.
        defs.extend((def.name(self.index) == old_name).then_some(def));
        self.with_all_uses(&defs, &format!("{old_name} was renamed"))
    }

    fn of_added(&self, def: DefRef) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let Some(parent) = r.parent(def) else { return Vec::new() };
        let why = format!("it lacks the new {}", index.outline(def.file).qualified(def.id).join("."));
        if self.added.contains(&parent) {
            return Vec::new();
        }
        let mut results = Vec::new();
        if family::is_required(index, def) {
            let lacking = family::lacking(r, def, self.added).into_iter();
            results.extend(lacking.map(|(holder, sure)| self.declaration(holder, sure, &why)));
        }
        if literals::is_required(index, def) {
            let head = Record { why, ..definition_record(index, def) };
            let uses = find_uses(index, [parent].into_iter()).remove(&parent).unwrap_or_default();
            let lacking = uses.iter().filter(|found| literals::lacks(&self.navigator, found, def));
            results.extend(lacking.map(|found| self.use_record(found, found.confidence, &head)));
        }
        // A first constructor takes the place of the one without parameters.
        let mut constructors = r.children(parent).filter(|member| member.get(index).kind == Kind::Constructor);
        if def.get(index).kind == Kind::Constructor && constructors.all(|other| self.added.contains(&other)) {
            results.extend(self.of_redeclared(def, def.name(index), &format!("{}()", def.name(index))));
        }
        results
    }

    fn of_redeclared(&self, def: DefRef, old_name: &str, old_signature: &str) -> Vec<Found> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let why = format!("the signature of {} changed", index.outline(def.file).qualified(def.id).join("."));
        if signature::text_of(index, def) == old_signature && !self.added.contains(&def) {
            // A patch that is not applied yet does not tell its new signature.
            return self.with_all_uses(&[def], &why);
        }
        let (Some(old), Some(new)) = (self.signature_of(def, old_name, old_signature), Signature::of(index, def))
        else {
            return Vec::new();
        };
        if let Some(member) =
            def.get(index).kind.is_type().then(|| family::newly_required(r, def, old_signature)).flatten()
        {
            return vec![self.declaration(def, Confidence::Exact, &format!("{why}: it lacks {}", member.name(index)))];
        }
        if self.has_new_decorator(def) {
            return Vec::new();
        }
        let mut followers = family::left_behind(r, def, def.name(index), Some(&old));
        followers.extend(symbol::group(index, def).into_iter().filter(|other| self.is_prototype_of(*other, def)));
        followers
            .retain(|other| !self.edits.touches_signature(*other) && family::must_follow(r, *other, def, &old, &new));
        let mut results =
            Vec::from_iter(followers.iter().map(|other| self.declaration(*other, Confidence::Exact, &why)));
        let family = [vec![def], followers].concat();
        let symbols = Vec::from_iter(family.iter().map(|member| symbol::main(index, *member)));
        let (mut all_uses, unresolved) = uses::search(index, &symbols, 0, None);
        all_uses[0].uses.extend(unresolved.into_iter().filter_map(|(file, at)| unresolved_use(index, file, at)));
        for (&member, uses) in family.iter().zip(all_uses) {
            let change = Redeclared { def: member, family: &family, old: &old, new: &new };
            let callers = Callers { navigator: &self.navigator, edits: self.edits, change: &change };
            let head = definition_record(index, member);
            for found in uses.uses.into_iter().chain(callers.hidden_calls()) {
                if let Some((confidence, reason)) = callers.judge(&found) {
                    let head = Record { why: format!("{why}: {reason}"), ..head.clone() };
                    results.push(self.use_record(&found, confidence, &head));
                }
            }
        }
        results
    }

    /// A Python decorator may supply arguments itself, so that the signature says nothing of the calls.
    fn has_new_decorator(&self, def: DefRef) -> bool {
        let (source, found) = (self.index.source(def.file), def.get(self.index));
        let is_wrapper = |line: u32| {
            let decorator = source.line(line).trim().strip_prefix('@');
            decorator.is_some_and(|name| !name.ends_with("method") && name != "override")
                && self.edits.touches(def.file, source.line_start(line), source.line_start(line) + 1)
        };
        self.index.info(def.file).lang == Lang::Python
            && (source.line_of(found.head)..source.line_of(found.at)).any(is_wrapper)
    }

    fn is_prototype_of(&self, other: DefRef, def: DefRef) -> bool {
        let is_declaration = |def: DefRef| def.get(self.index).flags.has(Flags::DECLARATION);
        matches!(self.index.info(def.file).lang, Lang::C | Lang::Cpp) && is_declaration(other) != is_declaration(def)
    }

    fn signature_of(&self, def: DefRef, name: &str, text: &str) -> Option<Signature> {
        Signature::parse(self.index.info(def.file).lang, def.get(self.index).kind, name, text)
    }

    /// The declarations of `defs` and all their uses, but for those on a changed line.
    fn with_all_uses(&self, defs: &[DefRef], why: &str) -> Vec<Found> {
        let mut results = Vec::new();
        let uses = find_uses(self.index, defs.iter().map(|def| symbol::main(self.index, *def)));
        for def in defs {
            let group = symbol::group(self.index, *def);
            let unedited = group.iter().filter(|def| !self.edits.touches_signature(**def));
            results.extend(unedited.map(|def| self.declaration(*def, Confidence::Exact, why)));
            let head = Record { why: why.to_owned(), ..definition_record(self.index, *def) };
            let is_left =
                |found: &&Use| found.through.is_none() && !self.edits.touches(found.file, found.at, found.at + 1);
            results.extend(uses[&group[0]].iter().filter(is_left).map(|it| self.use_record(it, it.confidence, &head)));
        }
        results
    }

    fn declaration(&self, def: DefRef, confidence: Confidence, why: &str) -> Found {
        let (score, why) = (score_of(confidence), why.to_owned());
        Found {
            file: def.file,
            record: Record { confidence: Some(confidence), score, why, ..definition_record(self.index, def) },
        }
    }

    fn use_record(&self, found: &Use, confidence: Confidence, head: &Record) -> Found {
        leftovers::record(self.index, found.file, found.at, found.spelling(self.index), confidence, head)
    }
}

fn unresolved_use(index: &Index, file: FileId, at: u32) -> Option<Use> {
    let used = index.facts(file).refs_at(at).first()?;
    Some(Use { file, at, name: used.name, role: used.role, confidence: Confidence::Name, through: None })
}
