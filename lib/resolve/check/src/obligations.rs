//! What one record of a change asks of other code, apart from the occurrences of a name that it removes.

use cx_facts::Flags;
use cx_language::conventions::keywords::DEFAULT_EXPORT;
use cx_navigate::find_uses;
use cx_record::path::name_of;
use cx_record::{ChangeKind, Confidence, Kind, Role};
use cx_resolver::arguments::signature::{self, Signature};
use cx_resolver::uses::{self, Use};
use cx_resolver::{DefRef, Navigator, symbol};
use cx_store::{FileId, Index};

use crate::callers::Callers;
use crate::edits::{Changed, Edits};
use crate::leftover::{Cause, Leftover, Spot};
use crate::names::last_name;
use crate::paths::{self, OldPath};
use crate::removed::Removed;
use crate::{overrides, required_fields};

pub struct Obligations<'c, 'a> {
    pub index: &'a Index,
    pub navigator: Navigator<'a>,
    pub edits: &'c Edits<'a>,
}

impl Obligations<'_, '_> {
    /// `removed` is the name that the record itself takes away, if any.
    pub fn of(&self, changed: &Changed<'_>, removed: Option<&Removed>) -> Vec<Leftover> {
        let &Changed { record, change, file, def } = changed;
        if changed.is_of_whole_file() {
            return self.of_file(changed);
        }
        if let (Some(file), Some(Role::Import), lost @ ("*" | DEFAULT_EXPORT)) =
            (file, record.role, last_name(&record.symbol))
        {
            let spots = paths::lost_with_export(&self.navigator.resolver, file, lost);
            return self.path_leftovers(spots, format!("{} no longer exports it", record.path));
        }
        if changed.is(ChangeKind::Deleted) {
            return removed.map(|removed| self.of_deleted(removed, def)).unwrap_or_default();
        }
        let Some(def) = def else { return Vec::new() };
        let mut left = match change.kind {
            Some(ChangeKind::Renamed) => self.of_renamed(def, &change.old_name, &change.old_signature),
            Some(ChangeKind::Added) => self.of_added(def),
            _ => Vec::new(),
        };
        if !change.old_signature.is_empty() {
            let old_name = if change.old_name.is_empty() { def.name(self.index) } else { &change.old_name };
            left.extend(self.of_redeclared(def, old_name, &change.old_signature));
        }
        left
    }

    fn of_file(&self, changed: &Changed<'_>) -> Vec<Leftover> {
        let path = &changed.record.path;
        let (old_path, why) = match &changed.change.old_path {
            old_path if changed.has_moved() => (old_path, format!("{old_path} has moved to {path}")),
            _ if changed.is(ChangeKind::Deleted) => (path, format!("{path} was deleted")),
            _ => return Vec::new(),
        };
        let Some(old) = OldPath::of(self.index, old_path) else { return Vec::new() };
        let mut spots = paths::mentions_of(&self.navigator, &old);
        if let Some(file) = changed.file {
            spots.extend(paths::lost_by_moving(&self.navigator, &old, file));
        } else if old_path != path && name_of(old_path) == name_of(path) {
            // The index does not know that a picture has kept its name, so only a whole path is sure to be old.
            spots.retain(|spot| spot.confidence == Confidence::Exact);
        }
        self.path_leftovers(spots, why)
    }

    /// `def` is there if the change is a patch that is not applied yet.
    fn of_deleted(&self, removed: &Removed, def: Option<DefRef>) -> Vec<Leftover> {
        let (r, index) = (&self.navigator.resolver, self.index);
        if let Some(def) = def.filter(|def| def.name(index) == removed.name && self.edits.touches_signature(*def)) {
            return self.with_all_uses(&[def], &format!("{} is deleted", removed.name));
        }
        if removed.owners.is_empty() || !removed.was(Kind::Method) {
            return Vec::new();
        }
        let why = format!("it lacks {}, which was deleted", removed.name);
        let mut left = Vec::new();
        for &method in &removed.namesakes {
            if overrides::is_required(index, method) && !r.is_implicit_interface(r.parent(method).unwrap_or(method)) {
                let lacking = overrides::types_lacking(r, method, &[]).into_iter();
                let owners = lacking.filter(|(holder, _)| removed.owners.contains(holder));
                left.extend(owners.map(|(holder, confidence)| declaration(holder, confidence, &why)));
            }
        }
        left
    }

    fn of_renamed(&self, def: DefRef, old_name: &str, old_signature: &str) -> Vec<Leftover> {
        let old = self.parse(def, old_name, old_signature).or_else(|| Signature::of(self.index, def));
        let mut defs = overrides::left_behind(&self.navigator.resolver, def, old_name, old.as_ref());
        // A patch that is not applied yet leaves the old name in place.
        if def.name(self.index) == old_name {
            defs.push(def);
        }
        self.with_all_uses(&defs, &format!("{old_name} was renamed"))
    }

    fn of_added(&self, def: DefRef) -> Vec<Leftover> {
        let (r, index, added) = (&self.navigator.resolver, self.index, &self.edits.added);
        let Some(parent) = r.parent(def).filter(|parent| !added.contains(parent)) else { return Vec::new() };
        let why = format!("it lacks the new {}", self.qualified(def));
        let mut left = Vec::new();
        if overrides::is_required(index, def) {
            let lacking = overrides::types_lacking(r, def, added).into_iter();
            left.extend(lacking.map(|(holder, confidence)| declaration(holder, confidence, &why)));
        }
        if required_fields::is_required(index, def) {
            let cause = Cause::of(index, def, why);
            let uses = find_uses(index, [parent].into_iter()).remove(&parent).unwrap_or_default();
            let lacking = uses.iter().filter(|found| required_fields::is_missing(&self.navigator, found, def));
            left.extend(lacking.map(|found| self.left_use(found, found.confidence, cause.clone())));
        }
        // A first constructor takes the place of the one without parameters.
        let mut constructors = r.children(parent).filter(|member| member.get(index).kind == Kind::Constructor);
        if def.get(index).kind == Kind::Constructor && constructors.all(|other| added.contains(&other)) {
            left.extend(self.of_redeclared(def, def.name(index), &format!("{}()", def.name(index))));
        }
        left
    }

    fn of_redeclared(&self, def: DefRef, old_name: &str, old_signature: &str) -> Vec<Leftover> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let why = format!("the signature of {} changed", self.qualified(def));
        if signature::text_of(index, def) == old_signature && !self.edits.added.contains(&def) {
            // A patch that is not applied yet does not tell its new signature.
            return self.with_all_uses(&[def], &why);
        }
        let (Some(old), Some(new)) = (self.parse(def, old_name, old_signature), Signature::of(index, def)) else {
            return Vec::new();
        };
        if def.get(index).kind.is_type()
            && let Some(member) = overrides::newly_required(r, def, old_signature)
        {
            return vec![declaration(def, Confidence::Exact, &format!("{why}: it lacks {}", member.name(index)))];
        }
        if self.has_new_decorator(def) {
            return Vec::new();
        }
        let mut followers = overrides::left_behind(r, def, def.name(index), Some(&old));
        followers.extend(symbol::group(index, def).into_iter().filter(|other| self.is_other_half(*other, def)));
        followers.retain(|other| {
            !self.edits.touches_signature(*other) && overrides::must_follow(r, *other, def, &old, &new)
        });
        let mut left = Vec::from_iter(followers.iter().map(|other| declaration(*other, Confidence::Exact, &why)));
        left.extend(self.unfitting_uses(&[vec![def], followers].concat(), &old, &new, &why));
        left
    }

    /// The first of `family` has gone from the `old` signature to the `new` one, and the others must follow.
    fn unfitting_uses(&self, family: &[DefRef], old: &Signature, new: &Signature, why: &str) -> Vec<Leftover> {
        let Self { index, navigator, edits } = self;
        let symbols = Vec::from_iter(family.iter().map(|member| symbol::main(index, *member)));
        let (mut all_uses, unresolved) = uses::search(index, &symbols, 0, None);
        all_uses[0].uses.extend(unresolved.into_iter().filter_map(|(file, at)| unresolved_use(index, file, at)));
        let mut left = Vec::new();
        for (&def, uses) in family.iter().zip(all_uses) {
            let callers = Callers { index, navigator, edits, def, lang: index.info(def.file).lang, family, old, new };
            for found in uses.uses.into_iter().chain(callers.hidden_calls()) {
                if let Some((confidence, reason)) = callers.judge(&found) {
                    left.push(self.left_use(&found, confidence, Cause::of(index, def, format!("{why}: {reason}"))));
                }
            }
        }
        left
    }

    /// Whether the change added a decorator that may supply arguments, so that the signature says nothing of calls.
    fn has_new_decorator(&self, def: DefRef) -> bool {
        let (source, found) = (self.index.source(def.file), def.get(self.index));
        let may_supply_arguments = self.index.info(def.file).lang.spec().declarations.may_supply_arguments;
        (source.line_of(found.head)..source.line_of(found.at)).any(|line| {
            source.line(line).trim().strip_prefix('@').is_some_and(may_supply_arguments)
                && self.edits.touches_line(def.file, source.line_start(line))
        })
    }

    /// Whether one is a prototype and the other its body.
    fn is_other_half(&self, other: DefRef, def: DefRef) -> bool {
        let is_declaration = |def: DefRef| def.get(self.index).flags.has(Flags::DECLARATION);
        self.index.info(def.file).lang.spec().declarations.have_prototypes
            && is_declaration(other) != is_declaration(def)
    }

    /// Reads an earlier signature of `def`.
    fn parse(&self, def: DefRef, name: &str, text: &str) -> Option<Signature> {
        Signature::parse(self.index.info(def.file).lang, def.get(self.index).kind, name, text)
    }

    fn qualified(&self, def: DefRef) -> String {
        self.index.outline(def.file).qualified(def.id).join(".")
    }

    /// The declarations of `defs` and all their uses, but for those on a changed line.
    fn with_all_uses(&self, defs: &[DefRef], why: &str) -> Vec<Leftover> {
        let uses = find_uses(self.index, defs.iter().map(|def| symbol::main(self.index, *def)));
        let mut left = Vec::new();
        for &def in defs {
            let group = symbol::group(self.index, def);
            let unedited = group.iter().filter(|def| !self.edits.touches_signature(**def));
            left.extend(unedited.map(|def| declaration(*def, Confidence::Exact, why)));
            let cause = Cause::of(self.index, def, why.to_owned());
            for found in &uses[&group[0]] {
                if found.through.is_none() && !self.edits.touches_line(found.file, found.at) {
                    left.push(self.left_use(found, found.confidence, cause.clone()));
                }
            }
        }
        left
    }

    fn left_use(&self, found: &Use, confidence: Confidence, cause: Cause) -> Leftover {
        let spot = Spot { file: found.file, at: found.at, confidence };
        Leftover::Use { spot, name: found.spelling(self.index).to_owned(), cause }
    }

    fn path_leftovers(&self, spots: Vec<Spot>, why: String) -> Vec<Leftover> {
        let cause = Cause { kind: Some(Kind::File), symbol: String::new(), why };
        let leftover = |spot: Spot| {
            let name = self.index.source(spot.file).word_at(spot.at).to_owned();
            Leftover::Use { spot, name, cause: cause.clone() }
        };
        spots.into_iter().map(leftover).collect()
    }
}

fn declaration(def: DefRef, confidence: Confidence, why: &str) -> Leftover {
    Leftover::Declaration { def, confidence, why: why.to_owned() }
}

fn unresolved_use(index: &Index, file: FileId, at: u32) -> Option<Use> {
    let used = index.facts(file).refs_at(at).first()?;
    Some(Use { file, at, name: used.name, role: used.role, confidence: Confidence::Name, through: None })
}
