//! Picks what each kind of task needs besides the code that matches it.

use cx_facts::Flags;
use cx_language::conventions::files::is_translation;
use cx_navigate::{Dependencies, NearbyUse, definition_record, implementations, nearby_uses, supertypes};
use cx_note::Notes;
use cx_rank::gather::GATHER;
use cx_record::path::name_of;
use cx_record::{Area, Kind, Purpose, Relation};
use cx_related::Reach;
use cx_resolver::DefRef;
use cx_store::{FileId, Found};
use cx_text::classify::is_changelog;
use rayon::prelude::*;

use crate::kind::TaskKind;
use crate::pick::{ESSENTIAL, Gathering, Pick, def_of, target_of, text_at, whole_file};

/// How many of the best definitions are followed.
const SEEDS: usize = 2;
/// A type in a signature is listed only if it lies in this many of the best files.
const FILES_FOR_TYPES: usize = 50;
const LEADING_FILES: usize = 6;
const MAX_CHANGED: usize = 12;
const MAX_RELATED: usize = 4;

impl Gathering<'_> {
    pub fn context(&self, matches: &[Pick], notes: &mut Notes) -> Vec<Pick> {
        let (mut picks, related) = rayon::join(|| self.for_kind(matches, notes), || self.related_files(matches));
        picks.extend(related);
        // The model has weighed the ties of the best files already, so context comes after those, whatever the kind.
        let mut firsts: Vec<_> = matches.iter().filter(|pick| pick.is_in_source()).collect();
        firsts.sort_by_key(|pick| pick.found.file);
        firsts.dedup_by_key(|pick| pick.found.file);
        firsts.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        if let Some(last) = firsts.iter().take(LEADING_FILES).next_back().filter(|_| !self.task.is_brief_question()) {
            for pick in picks.iter_mut().filter(|pick| pick.priority < ESSENTIAL && pick.priority > last.priority) {
                pick.lower_to(last.priority);
            }
        }
        picks
    }

    fn for_kind(&self, matches: &[Pick], notes: &mut Notes) -> Vec<Pick> {
        let files: Vec<_> = matches.iter().map(|pick| pick.found.file).collect();
        let in_source = matches.iter().filter(|pick| pick.is_in_source());
        let seeds: Vec<_> = in_source.filter_map(|pick| Some((pick.def?, pick.priority))).take(SEEDS).collect();
        let mut picks: Vec<_> = seeds.par_iter().flat_map_iter(|&(def, it)| self.around(def, it, &files)).collect();
        match (self.task.kind, seeds.first()) {
            (TaskKind::Refactor, _) => picks.extend(self.every_use(&files, notes)),
            (TaskKind::Feature, Some(&(def, priority))) => picks.extend(self.example(def.file, priority, &files)),
            (TaskKind::Review, _) => picks.extend(self.change_and_callers()),
            _ => {}
        }
        picks
    }

    /// What the task needs around one of the best definitions.
    fn around(&self, def: DefRef, priority: f32, files: &[FileId]) -> Vec<Pick> {
        match self.task.kind {
            // The parts of a longer question take the room.
            TaskKind::Understand if !self.task.is_brief() => Vec::new(),
            TaskKind::Understand => {
                let mut picks = self.callers(def, GATHER.callers.question * priority, 3, files);
                picks.extend(self.interfaces(def, GATHER.context.interface * priority));
                picks
            }
            TaskKind::Fix => self.callers(def, GATHER.callers.fix * priority, 2, files),
            TaskKind::Review => self.callers(def, GATHER.callers.review * priority, 1, files),
            TaskKind::Refactor | TaskKind::Feature => Vec::new(),
        }
    }

    /// The callers of `def`, theirs, and so on up. Tests count at the first step only.
    fn callers(&self, def: DefRef, priority: f32, depth: u32, preferred: &[FileId]) -> Vec<Pick> {
        let wants_tests = self.task.kind != TaskKind::Understand;
        let mut picks = Vec::new();
        let mut frontier = vec![def];
        let mut seen = vec![def];
        for step in 1..=depth {
            let count = if step == 1 { 3 } else { 1 };
            let uses: Vec<_> =
                frontier.par_drain(..).flat_map_iter(|def| nearby_uses(self.index, def, count, preferred)).collect();
            for NearbyUse { mut found, within } in uses {
                let is_test = found.record.area == Some(Area::Test);
                if is_test && (step > 1 || !wants_tests) {
                    continue;
                }
                let caller =
                    within.filter(|def| !is_test && def.get(self.index).kind.is_callable() && !seen.contains(def));
                frontier.extend(caller);
                seen.extend(caller);
                found.record.depth = Some(step);
                found.record.why = format!("uses {}", found.record.name);
                picks.push(Pick::new(priority / step as f32, Purpose::Caller, found));
            }
        }
        picks
    }

    /// What `def` implements, what implements it, and the types in its signature.
    fn interfaces(&self, def: DefRef, priority: f32) -> Vec<Pick> {
        let index = self.index;
        let found = def.get(index);
        let target = [target_of(index, def)];
        let is_abstract = matches!(found.kind, Kind::Interface | Kind::Trait) || found.flags.has(Flags::DECLARATION);
        let above = supertypes(index, &target, &mut Notes::default());
        let below = if is_abstract { implementations(index, &target, &mut Notes::default()) } else { Vec::new() };
        let mut types = Vec::new();
        for (used, at) in Dependencies::new(index).of(def, |name| name.starts_with(char::is_uppercase)) {
            // A clock or a logger is in many signatures, and explains nothing.
            let is_on_topic = self.search.shortlist().iter().take(FILES_FOR_TYPES).any(|it| it.file == used.file);
            if used.get(index).kind.is_type() && (at < found.body || is_abstract) && is_on_topic {
                types.push(Found { file: used.file, record: definition_record(index, used) });
            }
        }
        let mut picks = Vec::new();
        for (group, relation) in [(above, "above"), (below, "implements"), (types, "in the signature of")] {
            for mut found in group.into_iter().filter(|found| found.record.area == Some(Area::Source)).take(4) {
                found.record.why = format!("{relation} {}", def.name(index));
                picks.push(Pick::new(priority, Purpose::Read, found));
            }
        }
        picks
    }

    /// The files of the best example of the same sort as `best`, but for those that are among the first `matches`.
    fn example(&self, best: FileId, priority: f32, matches: &[FileId]) -> Vec<Pick> {
        let mut example = cx_pattern::example_for(self.index, best);
        example.retain(|file| !matches.iter().take(3).any(|matched| matched == file));
        let pick = |(nth, file): (usize, FileId)| {
            let mut found = self.search.record(self.search.best_place(file)?);
            found.record.why = format!("built like {}", name_of(self.index.path(best)));
            Some(Pick::new(GATHER.context.example * priority / (1 + nth) as f32, Purpose::Pattern, found))
        };
        example.into_iter().take(3).enumerate().filter_map(pick).collect()
    }

    fn change_and_callers(&self) -> Vec<Pick> {
        let change = &self.task.change;
        let files: Vec<_> = change.iter().map(|found| found.file).collect();
        let in_source = change.iter().filter(|found| found.record.area == Some(Area::Source));
        let defs: Vec<_> = in_source.filter_map(|found| def_of(self.index, found)).take(MAX_CHANGED).collect();
        let mut picks: Vec<_> = change.iter().map(|found| Pick::new(ESSENTIAL, Purpose::Read, found.clone())).collect();
        picks.extend(self.task.broken.iter().map(|found| Pick::new(ESSENTIAL, Purpose::Edit, found.clone())));
        picks.par_extend(defs.par_iter().flat_map_iter(|&def| self.callers(def, GATHER.callers.change, 1, &files)));
        picks
    }

    /// What is tied to the best file by more than words: a migration, a listener, a wrapper, the nearest guide.
    fn related_files(&self, matches: &[Pick]) -> Vec<Pick> {
        use Relation::{Guide, Header, Mention, Origin, Source, Wrapper};
        let index = self.index;
        let Some(best) = matches.iter().find(|pick| pick.is_in_source()) else { return Vec::new() };
        let mut files =
            cx_related::of(index, self.evidence.history, &[best.found.file], Reach::Likeliest, &mut Notes::default());
        files.retain(|it| {
            let is_wanted = matches!(it.relation, Header | Source | Origin | Wrapper | Mention)
                || it.relation == Guide && self.task.kind != TaskKind::Fix;
            is_wanted
                && matches.iter().all(|pick| pick.found.file != it.file)
                && !is_translation(index.path(it.file))
                && !is_changelog(index.path(it.file))
        });
        files.retain(|it| self.task.is_brief() || it.score >= GATHER.context.least_related_to_long_task);
        let pick = |related: cx_related::Related| {
            let mut found = match related.offset {
                Some(offset) => text_at(index, related.file, offset, &related.why),
                None => whole_file(index, related.file, &related.why),
            };
            found.record.relation = Some(related.relation);
            Pick::new(best.priority * related.score.max(GATHER.context.least_related), Purpose::Background, found)
        };
        files.into_iter().take(MAX_RELATED).map(pick).collect()
    }
}
