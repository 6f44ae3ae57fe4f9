//! Chooses the files to list, from the learned probabilities and the claims.

use cx_language::conventions::files::{is_licence, is_lock_file, is_translation};
use cx_rank::gather::GATHER;
use cx_rank::search::FileFeature;
use cx_record::Area;
use cx_record::path::name_of;
use cx_store::FileId;
use cx_text::classify::is_changelog;
use rustc_hash::FxHashMap;

use crate::kind::TaskKind;
use crate::pick::{Claim, Gathering};

pub const DEFAULT_TOKENS: usize = 30_000;
/// The list has this many files of source even if they are unlikely, and for the default budget at most the next.
const MIN_SOURCE_FILES: usize = 5;
const MAX_FILES: usize = 20;
/// A file that is this far down the search owes its place to something else than its words.
const RANK_BY_WORDS: usize = 10;

pub struct ChosenFile {
    pub file: FileId,
    pub probability: f32,
    /// The part of that which comes from the model.
    pub learned: f32,
    /// The weightiest first.
    pub claims: Vec<Claim>,
}

impl Gathering<'_> {
    /// Likeliest first. The model's probabilities count by `trust`.
    pub fn choose_files(&self, claims: Vec<Claim>, trust: f32) -> Vec<ChosenFile> {
        let scope = self.scope();
        let mut files = FxHashMap::default();
        let unclaimed = |file, learned| ChosenFile { file, probability: learned, learned, claims: Vec::new() };
        for likely in self.evidence.likely_files(|file| self.is_selected(file) && !self.is_noise(file)) {
            let odds = scope.factor(likely.file) * likely.probability / (1.0 - likely.probability).max(0.01);
            files.insert(likely.file, unclaimed(likely.file, trust * self.fitness(likely.file) * odds / (1.0 + odds)));
        }
        for claim in claims.into_iter().filter(|claim| self.is_selected(claim.file)) {
            let chosen = files.entry(claim.file).or_insert(unclaimed(claim.file, 0.0));
            // Further claims on one file are seldom independent of the first.
            let weight = claim.weight / (1 + chosen.claims.len()) as f32;
            chosen.probability += (1.0 - chosen.probability) * weight;
            chosen.claims.push(claim);
            chosen.claims.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        }
        let mut files: Vec<_> = files.into_values().collect();
        files.sort_by(|a, b| b.probability.total_cmp(&a.probability).then(a.file.cmp(&b.file)));
        self.cut(&mut files, trust);
        files
    }

    /// Ends the list where the evidence does. What the task names stays.
    fn cut(&self, files: &mut Vec<ChosenFile>, trust: f32) {
        let scale = self.task.tokens as f32 / DEFAULT_TOKENS as f32;
        let cutoff = if self.task.asks() { GATHER.cutoff.file_to_read } else { GATHER.cutoff.listed_file };
        let cutoff = cutoff / scale.sqrt();
        let most = (MAX_FILES as f32 * scale.max(1.0)) as usize;
        let (mut listed, mut in_source, mut translations) = (0, 0, 0);
        files.retain(|chosen| {
            let is_source = self.index.info(chosen.file).area == Area::Source;
            let fills_up =
                trust >= 1.0 && is_source && in_source < MIN_SOURCE_FILES && chosen.probability >= cutoff / 8.0;
            let is_likely = listed < most && chosen.probability >= cutoff;
            // One language shows what all the others hold.
            translations += usize::from(is_translation(self.index.path(chosen.file)));
            let is_repeat = translations > 1 && is_translation(self.index.path(chosen.file));
            let is_kept =
                (is_likely || fills_up || listed == 0) && !is_repeat || chosen.claims.iter().any(|it| it.is_binding);
            listed += usize::from(is_kept);
            in_source += usize::from(is_kept && is_source);
            is_kept
        });
    }

    pub fn is_selected(&self, file: FileId) -> bool {
        let area = self.index.info(file).area;
        let areas = &self.selection.filter.area;
        // A file of source may hold tests.
        let has_area = areas.keeps_word(Some(area)) || area == Area::Source && areas.keeps_word(Some(Area::Test));
        has_area && self.selection.file_rejection(self.index, file).is_none()
    }

    /// Such a file has the words of every task. It is listed only if the task names it, or nothing matches better.
    fn is_noise(&self, file: FileId) -> bool {
        let path = self.index.path(file);
        let is_about_everything = is_lock_file(&name_of(path).to_ascii_lowercase())
            || !self.index.info(file).lang.has_references() && (is_changelog(path) || is_licence(path));
        is_about_everything && self.search.shortlist().first().is_none_or(|best| best.file != file)
    }

    /// The model has learned what a change touches. One who only asks has less use for tests and the like, and
    /// nobody for vendored copies, of which the model has seen few.
    pub fn fitness(&self, file: FileId) -> f32 {
        let area = self.index.info(file).area;
        let is_aside = if self.task.asks() { area != Area::Source } else { area == Area::Vendored };
        let languages = &self.task.languages;
        if self.task.asks()
            && !languages.is_empty()
            && !languages.iter().any(|it| it.mixes_with(self.index.info(file).lang))
        {
            GATHER.answers.other_language
        } else if is_aside && !self.task.areas.contains(&area) {
            GATHER.answers.other_area
        } else {
            1.0
        }
    }

    /// Why the model lists a file, unless that is for its words.
    pub fn reason_for(&self, file: FileId) -> Option<String> {
        let rank = self.search.shortlist().iter().position(|it| it.file == file);
        if rank.is_some_and(|rank| self.search.shortlist()[rank].features[FileFeature::Quote] >= 0.5)
            && self.task.kind == TaskKind::Fix
        {
            return Some("has the quoted message".to_owned());
        }
        let caller =
            self.evidence.calls.reached.iter().find(|(def, (_, caller))| def.file == file && caller.file != file);
        let called = caller.map(|(_, (_, caller))| format!("called by {}", caller.name(self.index)));
        let linked = || self.evidence.link_of(file).map(str::to_owned);
        called.or_else(linked).filter(|_| rank.is_none_or(|rank| rank >= RANK_BY_WORDS))
    }
}
