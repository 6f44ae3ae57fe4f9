//! What a change has written, as its records tell.

use cx_facts::{Expr, ExprId};
use cx_record::{ChangeKind, Role};
use cx_store::{FileId, Index};
use rustc_hash::{FxHashMap, FxHashSet};

use super::removed::last_name;
use cx_navigate::Target;
use cx_resolver::DefRef;
use cx_resolver::resolver::Resolver;

/// How many expressions are searched for where a value comes from.
const MAX_ORIGINS: usize = 200;

pub struct Edits<'a> {
    index: &'a Index,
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
    pub fn of(index: &'a Index, targets: &'a [Target]) -> Self {
        let (lines, redeclared, removed, deleted, renamed_types) = Default::default();
        let mut edits = Self { index, lines, redeclared, removed, deleted, renamed_types };
        for target in targets {
            let Some(record) = target.changed() else { continue };
            let Some(change) = record.change.as_deref() else { continue };
            if let Target::Piped(piped) = target {
                edits.lines.entry(piped.file).or_default().extend(&change.lines);
            }
            if matches!(record.role, Some(Role::Text | Role::Import)) {
                continue;
            }
            match change.kind {
                Some(ChangeKind::Deleted) => {
                    edits.removed.insert(last_name(&record.symbol));
                    edits.deleted.insert(&record.symbol);
                }
                Some(ChangeKind::Renamed) => {
                    edits.removed.insert(&change.old_name);
                    let new = super::changed_def(index, target).filter(|def| def.get(index).kind.is_type());
                    edits.renamed_types.extend(new.map(|def| (change.old_name.as_str(), def.name(index))));
                }
                _ => {}
            }
            if change.kind == Some(ChangeKind::Added) || !change.old_signature.is_empty() {
                edits.redeclared.extend(super::changed_def(index, target).map(|def| def.name(index)));
            }
        }
        edits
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
                    declared.is_some_and(|local| self.touches(file, local.at, local.at + 1))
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
