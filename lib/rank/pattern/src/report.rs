//! A family as records.

use cx_note::Notes;
use cx_record::path::{self, name_of};
use cx_record::{Kind, Record, count_of};
use cx_store::{FileId, Found, Index};

use super::family::{Family, Relative};
use super::registration::Registration;
use super::{Relation, example, label};

const REGISTRATION: &str = "registration";
const MAX_NAMED: usize = 8;

pub struct Report<'a> {
    index: &'a Index,
    root: usize,
    family: &'a Family,
    registration: Option<Registration>,
    /// One for each part.
    labels: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn new(index: &'a Index, root: usize, family: &'a Family, registration: Option<Registration>) -> Self {
        let labels = family.parts.iter().map(|part| label::of(index, family, part)).collect();
        Self { index, root, family, registration, labels }
    }

    /// The example, what the given one lacks, what it has, and the other siblings.
    pub fn records(&self) -> Vec<Found> {
        let (family, best) = (self.family, &self.family.siblings[0]);
        let (mut examples, mut missing, mut present) = (Vec::new(), Vec::new(), Vec::new());
        for (part, label) in family.parts.iter().zip(&self.labels) {
            let (why, score) = self.evidence(part.count);
            let record = |file, relation, name: &str, text| self.record(file, relation, name, text, &why, score);
            let text = format!("{label} of {}", best.member.name);
            examples.extend(best.file(part).map(|file| record(file, Relation::Example, label, text)));
            if let Some(file) = family.own.file(part) {
                present.push(record(file, Relation::Part, label, format!("{label}, as in {why}")));
            } else if let Some((model, file)) = family.siblings.iter().find_map(|it| Some((it, it.file(part)?))) {
                let wanted = self.shown(&family.own_path(self.index, model, file));
                missing.push(record(
                    file,
                    Relation::Missing,
                    &wanted,
                    format!("add {wanted} like this; {label} in {why}"),
                ));
            }
        }
        if let Some(found) = &self.registration {
            let (why, score) = self.evidence(found.count());
            let (list, relation, name, text) = if found.lists_own {
                (&mut present, Relation::Part, REGISTRATION.to_owned(), format!("{REGISTRATION}, as of {why}"))
            } else {
                let text = format!("add {} here; {REGISTRATION} of {why}", family.own.member.name);
                (&mut missing, Relation::Missing, self.index.shown_path(found.file), text)
            };
            let mut row = self.record(found.file, relation, &name, text, &why, score);
            (row.record.line, row.record.start_line, row.record.end_line) = (found.line, found.line, found.line);
            row.record.kind = None;
            list.push(row);
        }
        let siblings = family.siblings.iter().enumerate().skip(1).filter_map(|(nth, it)| self.sibling(nth, it));
        examples.into_iter().chain(missing).chain(present).chain(siblings).collect()
    }

    fn sibling(&self, nth: usize, sibling: &Relative) -> Option<Found> {
        let mut files = example::files(self.family, sibling);
        let own = self.index.find_file(self.root, &sibling.member.path);
        let largest = || files.by_ref().min_by_key(|&file| (self.index.info(file).area, !self.index.info(file).lines));
        let lacks = self.lacks(sibling, Some(nth));
        let all = self.labels.len() + usize::from(self.registration.is_some());
        let (name, why) = (&sibling.member.name, format!("has {} of {}", all - lacks.len(), count_of(all, "part")));
        let text = if lacks.is_empty() {
            format!("{name} has every part")
        } else {
            format!("{name} lacks {}", listed(&lacks))
        };
        let score = 0.5 * (all - lacks.len()) as f32 / all as f32;
        Some(self.record(own.or_else(largest)?, Relation::Sibling, name, text, &why, score))
    }

    /// `nth` is a sibling's position, and `None` for the given one.
    fn lacks(&self, relative: &Relative, nth: Option<usize>) -> Vec<&str> {
        let parts = self.family.parts.iter().zip(&self.labels).filter(|(part, _)| !relative.has(part));
        let is_unlisted = |found: &&Registration| !nth.map_or(found.lists_own, |nth| found.lists[nth]);
        let registration = self.registration.iter().filter(is_unlisted).map(|_| REGISTRATION);
        parts.map(|(_, label)| label.as_str()).chain(registration).collect()
    }

    pub fn summarise(&self, notes: &mut Notes) {
        let (family, best) = (self.family, &self.family.siblings[0]);
        let mut parts: Vec<_> = self.labels.iter().map(String::as_str).collect();
        parts.extend(self.registration.as_ref().map(|_| REGISTRATION));
        let (own, siblings) = (&family.own.member.name, count_of(family.siblings.len(), "sibling"));
        notes.remark(format!("{own} has {siblings}; most have {}", listed(&parts)));
        let state = |lacks: Vec<&str>| {
            if lacks.is_empty() { "has every part".to_owned() } else { format!("lacks {}", listed(&lacks)) }
        };
        notes.remark(format!("{own} {}", state(self.lacks(&family.own, None))));
        notes.remark(format!(
            "the best example is {}, which {}",
            self.shown(&best.member.path),
            state(self.lacks(best, Some(0)))
        ));
    }

    fn evidence(&self, count: usize) -> (String, f32) {
        let all = self.family.siblings.len();
        (format!("{count} of {}", count_of(all, "sibling")), count as f32 / all as f32)
    }

    fn shown(&self, inner: &str) -> String {
        let workspace = self.index.workspace();
        let shown = path::relative(&workspace.current, &path::locate(&workspace.roots[self.root].folder, inner));
        Some(path::to_text(&shown)).filter(|text| !text.is_empty()).unwrap_or_else(|| name_of(inner).to_owned())
    }

    fn record(&self, file: FileId, relation: Relation, name: &str, text: String, why: &str, score: f32) -> Found {
        let (kind, relation, name, why) = (Some(Kind::File), Some(relation.into()), name.to_owned(), why.to_owned());
        Found { file, record: Record { kind, relation, name, text, why, score, ..self.index.record(file) } }
    }
}

fn listed(labels: &[&str]) -> String {
    match labels.split_at_checked(MAX_NAMED) {
        Some((named, rest)) if !rest.is_empty() => format!("{} and {} more", named.join(", "), rest.len()),
        _ => labels.join(", "),
    }
}
