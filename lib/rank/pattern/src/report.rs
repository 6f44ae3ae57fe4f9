//! Reports a family as records, and sums it up in notes.

use std::cmp::Reverse;

use cx_note::{Notes, PatternNote, completeness};
use cx_record::path::{self, name_of};
use cx_record::{Kind, Record, Relation, Word, count_of};
use cx_store::{FileId, Found, Index};

use crate::family::{Family, Relative};
use crate::label;
use crate::registration::Registration;
use crate::relation::PatternRelation;

const REGISTRATION: &str = "registration";

pub struct Report<'a> {
    index: &'a Index,
    root: usize,
    family: &'a Family,
    registration: Option<Registration>,
    /// There is one for each part.
    labels: Vec<String>,
}

#[derive(Clone)]
struct Evidence {
    why: String,
    score: f32,
}

impl<'a> Report<'a> {
    pub fn new(index: &'a Index, root: usize, family: &'a Family, registration: Option<Registration>) -> Self {
        let labels = family.parts.iter().map(|part| label::of(index, family, part)).collect();
        Self { index, root, family, registration, labels }
    }

    /// The example, what the target lacks, what it has, and the other siblings.
    pub fn records(&self) -> Vec<Found> {
        let family = self.family;
        let best = &family.siblings[0];
        let mut records = Vec::new();
        for (part, label) in family.parts.iter().zip(&self.labels) {
            let evidence = self.evidence(part.count);
            if let Some(file) = best.file(part) {
                records.push(self.record(
                    file,
                    Relation::Example,
                    label,
                    format!("{label} of {}", best.member.name),
                    &evidence,
                ));
            }
            if let Some(file) = family.own.file(part) {
                records.push(self.record(
                    file,
                    Relation::Part,
                    label,
                    format!("{label}, as in {}", evidence.why),
                    &evidence,
                ));
            } else if let Some((model, file)) = family.model_of(part) {
                let wanted = self.shown(&family.own_path(self.index, model, file));
                let text = format!("add {wanted} like this; {label} in {}", evidence.why);
                records.push(self.record(file, Relation::Missing, &wanted, text, &evidence));
            }
        }
        records.extend(self.registration.iter().map(|found| self.registration_record(found)));
        records.extend(family.siblings.iter().enumerate().skip(1).filter_map(|(nth, it)| self.sibling_record(nth, it)));
        records.sort_by_key(|found| PatternRelation::ALL.iter().position(|it| Some(it.0) == found.record.relation));
        records
    }

    fn registration_record(&self, found: &Registration) -> Found {
        let Registration { file, line, lists_own, .. } = *found;
        let evidence = self.evidence(found.count());
        let Found { record, .. } = if lists_own {
            self.record(
                file,
                Relation::Part,
                REGISTRATION,
                format!("{REGISTRATION}, as of {}", evidence.why),
                &evidence,
            )
        } else {
            let text = format!("add {} here; {REGISTRATION} of {}", self.family.own.member.name, evidence.why);
            self.record(file, Relation::Missing, &self.index.shown_path(file), text, &evidence)
        };
        Found { file, record: Record { line, start_line: line, end_line: line, kind: None, ..record } }
    }

    fn sibling_record(&self, nth: usize, sibling: &Relative) -> Option<Found> {
        let size = |&file: &FileId| (self.index.info(file).area, Reverse(self.index.info(file).lines));
        let own = self.index.find_file(self.root, &sibling.member.path);
        let file = own.or_else(|| self.family.files_of(sibling).min_by_key(size))?;
        let lacks = self.lacks(sibling, Some(nth));
        let all = self.labels.len() + usize::from(self.registration.is_some());
        let held = all - lacks.len();
        let evidence =
            Evidence { why: format!("has {held} of {}", count_of(all, "part")), score: 0.5 * held as f32 / all as f32 };
        let name = &sibling.member.name;
        Some(self.record(file, Relation::Sibling, name, format!("{name} {}", completeness(&lacks)), &evidence))
    }

    /// The labels of the parts that a relative lacks. `nth` is a sibling's position, and `None` for the target.
    fn lacks(&self, relative: &Relative, nth: Option<usize>) -> Vec<String> {
        let parts = self.family.parts.iter().zip(&self.labels).filter(|(part, _)| !relative.has(part));
        let is_unlisted = self.registration.as_ref().is_some_and(|it| !nth.map_or(it.lists_own, |nth| it.lists[nth]));
        parts.map(|(_, label)| label.clone()).chain(is_unlisted.then(|| REGISTRATION.to_owned())).collect()
    }

    pub fn summarise(&self, notes: &mut Notes) {
        let Family { own, siblings, .. } = self.family;
        let mut parts = self.labels.clone();
        parts.extend(self.registration.as_ref().map(|_| REGISTRATION.to_owned()));
        notes.remark(PatternNote::Family { name: own.member.name.clone(), siblings: siblings.len(), parts });
        notes.remark(PatternNote::Target { name: own.member.name.clone(), lacks: self.lacks(own, None) });
        let best = &siblings[0];
        notes
            .remark(PatternNote::BestExample { path: self.shown(&best.member.path), lacks: self.lacks(best, Some(0)) });
    }

    /// The evidence for a part that `count` siblings have.
    fn evidence(&self, count: usize) -> Evidence {
        let all = self.family.siblings.len();
        Evidence { why: format!("{count} of {}", count_of(all, "sibling")), score: count as f32 / all as f32 }
    }

    fn shown(&self, inner: &str) -> String {
        let workspace = self.index.workspace();
        let shown = path::relative(&workspace.current, &path::locate(&workspace.roots[self.root].folder, inner));
        Some(path::to_text(&shown)).filter(|text| !text.is_empty()).unwrap_or_else(|| name_of(inner).to_owned())
    }

    fn record(&self, file: FileId, relation: Relation, name: &str, text: String, evidence: &Evidence) -> Found {
        let Evidence { why, score } = evidence.clone();
        let record =
            Record { kind: Some(Kind::File), name: name.to_owned(), text, why, score, ..self.index.record(file) };
        Found { file, record: Record { relation: Some(relation), ..record } }
    }
}
