//! What a change has written, as its records tell.

use cx_facts::{Expr, ExprId};
use cx_navigate::Target;
use cx_record::{Change, ChangeKind, Kind, Record, Role};
use cx_resolver::{DefRef, Resolver};
use cx_store::{FileId, Index};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::last_name;

/// How many expressions are searched for where a value comes from.
const MAX_ORIGINS: usize = 200;

/// One record of a change, and what it stands at in the work tree.
pub struct Changed<'a> {
    pub record: &'a Record,
    pub change: &'a Change,
    /// `None` if the file is gone, or is not indexed.
    pub file: Option<FileId>,
    pub def: Option<DefRef>,
}

impl<'a> Changed<'a> {
    pub fn all_of(index: &Index, targets: &'a [Target]) -> Vec<Self> {
        let changed: Vec<_> = targets.iter().filter(|target| target.changed().is_some()).collect();
        changed.into_par_iter().filter_map(|target| Self::of(index, target)).collect()
    }

    fn of(index: &Index, target: &'a Target) -> Option<Self> {
        let record = target.changed()?;
        let file = if let Target::Piped(piped) = target { Some(piped.file) } else { None };
        let def = file.and_then(|file| definition_at(index, file, record));
        Some(Self { record, change: record.change.as_deref()?, file, def })
    }

    pub fn is(&self, kind: ChangeKind) -> bool {
        self.change.kind == Some(kind)
    }

    pub fn is_of_whole_file(&self) -> bool {
        self.record.role == Some(Role::Text)
    }

    pub fn has_moved(&self) -> bool {
        !self.change.old_path.is_empty()
    }
}

/// The definition of code that a record stands at.
fn definition_at(index: &Index, file: FileId, record: &Record) -> Option<DefRef> {
    if record.col == 0 || record.role == Some(Role::Text) {
        return None;
    }
    let offset = index.source(file).offset(record.line, record.col);
    let def = DefRef { file, id: index.facts(file).def_at(offset)? };
    (!matches!(def.get(index).kind, Kind::Key | Kind::Section)).then_some(def)
}

/// All records of a change together.
pub struct Edits<'a> {
    pub index: &'a Index,
    /// The definitions that are new.
    pub added: Vec<DefRef>,
    /// The runs of lines that the change wrote, for every file that it touches.
    lines: FxHashMap<FileId, Vec<(u32, u32)>>,
    /// The names of what is new, or has a new declaration.
    redeclared: FxHashSet<&'a str>,
    /// The old names of what is deleted or renamed.
    removed: FxHashSet<&'a str>,
    /// The `PATH#Name` of what is deleted.
    deleted: FxHashSet<&'a str>,
    /// The new name of each renamed type.
    renamed_types: FxHashMap<&'a str, &'a str>,
}

impl<'a> Edits<'a> {
    pub fn of(index: &'a Index, changes: &[Changed<'a>]) -> Self {
        let mut edits = Self {
            index,
            added: changes.iter().filter(|it| it.is(ChangeKind::Added)).filter_map(|it| it.def).collect(),
            lines: FxHashMap::default(),
            redeclared: FxHashSet::default(),
            removed: FxHashSet::default(),
            deleted: FxHashSet::default(),
            renamed_types: FxHashMap::default(),
        };
        for changed in changes {
            edits.add(changed);
        }
        edits
    }

    fn add(&mut self, changed: &Changed<'a>) {
        let &Changed { record, change, file, def } = changed;
        if let Some(file) = file {
            self.lines.entry(file).or_default().extend(&change.lines);
        }
        if matches!(record.role, Some(Role::Text | Role::Import)) {
            return;
        }
        if changed.is(ChangeKind::Deleted) {
            self.removed.insert(last_name(&record.symbol));
            self.deleted.insert(&record.symbol);
        } else if changed.is(ChangeKind::Renamed) {
            self.removed.insert(&change.old_name);
        }
        let Some(def) = def else { return };
        if changed.is(ChangeKind::Renamed) && def.get(self.index).kind.is_type() {
            self.renamed_types.insert(&change.old_name, def.name(self.index));
        }
        if changed.is(ChangeKind::Added) || !change.old_signature.is_empty() {
            self.redeclared.insert(def.name(self.index));
        }
    }

    pub fn touches_file(&self, file: FileId) -> bool {
        self.lines.contains_key(&file)
    }

    pub fn touches(&self, file: FileId, start: u32, end: u32) -> bool {
        self.lines.get(&file).is_some_and(|runs| {
            let (first, last) = self.index.source(file).lines_of(start, end);
            runs.iter().any(|run| run.0 <= last && first <= run.1)
        })
    }

    /// Whether the change wrote the line of `at`.
    pub fn touches_line(&self, file: FileId, at: u32) -> bool {
        self.touches(file, at, at + 1)
    }

    pub fn touches_signature(&self, def: DefRef) -> bool {
        let found = def.get(self.index);
        self.touches(def.file, found.at, found.body.max(found.at + 1))
    }

    /// Whether the change wrote any line of the definition around `at`.
    pub fn touches_around(&self, file: FileId, at: u32) -> bool {
        let outline = self.index.outline(file);
        let (start, end) = outline.enclosing(at).map_or((at, at + 1), |id| (outline.def(id).head, outline.def(id).end));
        self.touches(file, start, end)
    }

    pub fn removes(&self, name: &str) -> bool {
        self.removed.contains(name)
    }

    pub fn type_name_now<'n>(&'n self, old_name: &'n str) -> &'n str {
        self.renamed_types.get(old_name).copied().unwrap_or(old_name)
    }

    pub fn deletes(&self, symbol: &str) -> bool {
        self.deleted.contains(symbol)
    }

    pub fn redeclares(&self, name: &str) -> bool {
        self.redeclared.contains(name)
    }

    /// Whether the value from `start` to `end` may have another type than before, though its text is the same.
    pub fn may_retype(&self, r: &Resolver<'_>, file: FileId, start: u32, end: u32) -> bool {
        let facts = self.index.facts(file);
        let mut open: Vec<ExprId> = facts.body.refs_within(start..end).iter().map(|used| used.expr).collect();
        for _ in 0..MAX_ORIGINS {
            let Some(id) = open.pop() else { break };
            let mut expr = r.expr(file, id).clone();
            let is_changed = match &expr {
                Expr::Local(local, _) => {
                    let declared = facts.body.locals.get(local.index());
                    declared.is_some_and(|local| self.touches_line(file, local.at))
                }
                Expr::Name { name, .. } | Expr::Member { name, .. } => {
                    self.redeclares(facts.name(*name)) || self.has_new_import(file, facts.name(*name))
                }
                Expr::Def(id) => self.touches_signature(DefRef { file, id: *id }),
                _ => false,
            };
            if is_changed {
                return true;
            }
            expr.for_each_part(|part| open.push(*part));
        }
        false
    }

    fn has_new_import(&self, file: FileId, name: &str) -> bool {
        self.index.outline(file).imports_as(name).any(|import| self.touches(file, import.start, import.end))
    }
}
