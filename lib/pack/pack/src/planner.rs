//! Chooses the lines to show.
//!
//! If every file fits whole, that is the plan. Otherwise what must be shown comes first, and the rest is a knapsack
//! that is filled greedily: the version of an item that gives most for its tokens is taken, until none fits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cx_store::{Index, Part};
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use crate::candidate::{Candidate, MAX_HITS};
use crate::copies::{self, Fingerprint};
use crate::items::{self, Item};
use crate::options::{Options, View};
use crate::seen::Seen;
use crate::shown::{Lines, PlannedFile, ShownLines};
use crate::support::Support;
use crate::views::Views;

/// A file takes at least about this many tokens, which bounds how many are worth opening.
const MIN_FILE_TOKENS: usize = 16;
/// If the candidates have more bytes than this for each token of the budget, they will not fit whole.
const MAX_BYTES_PER_TOKEN: u64 = 64;
/// The first three records have at least this value.
const LEADING_VALUE: f32 = 0.7;
/// It is below 1, so that larger and more complete views are preferred to many scraps.
const COST_EXPONENT: f32 = 0.6;
/// The share of the budget that cx-gather's likeliest file may take, as may the best function of any input.
const LIKELIEST_SHARE: f32 = 0.85;
/// The share that may go to showing something of every file that cx-gather lists.
const GLIMPSE_SHARE: f32 = 0.1;
/// Passages that take up to this many times the room still count as chosen for it.
const PLAN_TOLERANCE: f32 = 1.25;
const GLIMPSE_LINES: u32 = 3;
const NO_CAP: usize = usize::MAX;

/// The best candidates, in order of rank. The others ranked too low to be opened.
pub type Plan<'a> = Vec<PlannedFile<'a>>;

/// A plan whose files take at most `room` tokens.
pub fn plan<'a>(index: &'a Index, all: &[Candidate], options: Options, seen: &Seen, room: usize) -> Plan<'a> {
    let bytes: u64 = all.iter().filter(|it| it.may_widen()).map(|it| u64::from(index.info(it.file).bytes)).sum();
    let may_fit = bytes / MAX_BYTES_PER_TOKEN <= room as u64;
    let max_files = if may_fit { options.tokens } else { options.tokens / (4 * MIN_FILE_TOKENS) };
    let opened = &all[..all.len().min(max_files.max(8))];
    index.will_read(opened.iter().map(|candidate| candidate.file), &[Part::Outline, Part::Text]);
    let fingerprints: Vec<_> = opened.par_iter().map(|candidate| Fingerprint::of(index, candidate.file)).collect();
    let files = opened.iter().map(|candidate| PlannedFile {
        wanted: candidate.clone(),
        shown: ShownLines::new(index, candidate.file, options.tokens, seen.lines(index, candidate.file)),
        copy_of: None,
    });
    let mut planner = Planner { index, options, files: files.collect(), room };

    // Whoever asks for whole files gets every one that fits, copies included.
    if !(options.view == Some(View::File) && may_fit && planner.try_show_everything()) {
        copies::fold(&mut planner.files, &fingerprints);
        if !(options.allows(View::File) && may_fit && planner.try_show_everything()) {
            planner.room = room.min(options.tokens.saturating_sub(options.frame_tokens()));
            planner.show_the_best();
        }
    }
    if options.view.is_none() {
        planner.show_differences(&fingerprints);
    }
    planner.files
}

/// Its methods take a file by its position in `files`.
struct Planner<'a> {
    index: &'a Index,
    options: Options,
    files: Vec<PlannedFile<'a>>,
    /// The tokens that are left.
    room: usize,
}

impl<'a> Planner<'a> {
    fn views(&self, file: usize) -> Views<'a> {
        Views::of(self.index, self.files[file].wanted.file)
    }

    /// The files that are no copies.
    fn originals(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&file| self.files[file].copy_of.is_none())
    }

    /// The most tokens that one file may take.
    fn cap(&self, file: usize) -> usize {
        let is_alone = self.originals().nth(1).is_none();
        let wanted = &self.files[file].wanted;
        match wanted.likelihood {
            _ if is_alone || wanted.is_pinned => NO_CAP,
            Some(likelihood) if wanted.is_planned() => {
                (self.options.tokens as f32 * (LIKELIEST_SHARE * likelihood).max(1.0 / 3.0)) as usize
            }
            _ => self.options.tokens / 3,
        }
    }

    /// Shows `lines` if they fit the room, and leave the file at no more than `cap` tokens.
    fn try_show(&mut self, file: usize, lines: &[Lines], cap: usize) -> bool {
        let shown = &mut self.files[file].shown;
        let Some(cost) = shown.cost(lines, self.room.min(cap.saturating_sub(shown.spent))) else { return false };
        shown.add(lines, cost);
        self.room -= cost;
        true
    }

    /// Shows as much of the start of a range as fits.
    fn show_start(&mut self, file: usize, (first, last): (u32, u32)) {
        let shown = &self.files[file].shown;
        let room = self.room.min(self.cap(file).saturating_sub(shown.spent));
        let ends: Vec<_> = (first..=last).filter(|&line| !shown.is_padding(line)).take(room).collect();
        let fitting = ends.partition_point(|&end| shown.cost(&[Lines::excerpt((first, end))], room).is_some());
        if let Some(&end) = ends[..fitting].last() {
            self.try_show(file, &[Lines::excerpt((first, end))], self.cap(file));
        }
    }

    fn all_asked_for(&self, file: usize) -> Vec<Lines> {
        let PlannedFile { wanted, shown, .. } = &self.files[file];
        let ranges = wanted.ranges.iter().copied().map(Lines::excerpt);
        if wanted.may_widen() { vec![shown.whole_file()] } else { ranges.collect() }
    }

    /// Shows all that was asked for if it fits, and otherwise nothing.
    fn try_show_everything(&mut self) -> bool {
        let originals: Vec<_> = self.originals().collect();
        let mut room = self.room;
        for &file in &originals {
            let Some(cost) = self.files[file].shown.cost(&self.all_asked_for(file), room) else { return false };
            room -= cost;
        }
        for file in originals {
            self.try_show(file, &self.all_asked_for(file), NO_CAP);
        }
        true
    }

    fn show_the_best(&mut self) {
        let (pinned, others): (Vec<_>, Vec<_>) = self.originals().partition(|&file| self.files[file].wanted.is_pinned);
        if self.options.allows(View::File) {
            for &file in &pinned {
                self.try_show(file, &self.all_asked_for(file), NO_CAP);
            }
        }
        for group in [pinned, others] {
            for &file in &group {
                for range in self.files[file].wanted.ranges.clone() {
                    self.show_start(file, range);
                }
            }
            if self.options.view.is_some() {
                self.fill_greedily(&group);
            } else {
                self.show_essentials(&group);
                self.show_leading_functions(&group);
                self.show_glimpses(&group);
                self.show_planned(&group);
                self.fill_greedily(&group);
                self.show_openings(&group);
            }
        }
    }

    /// Shows each place that has to change: as an excerpt if all those fit in half of the room, else as its line.
    fn show_essentials(&mut self, group: &[usize]) {
        let mut excerpts = Vec::new();
        for &file in group {
            let hits: Vec<_> = self.files[file].wanted.hits.iter().copied().filter(|hit| hit.is_essential).collect();
            if !hits.is_empty() {
                let views = self.views(file);
                self.try_show(file, &Vec::from_iter(hits.iter().map(|hit| Lines::single(hit.line))), NO_CAP);
                excerpts.push((file, Vec::from_iter(hits.iter().take(MAX_HITS).flat_map(|hit| views.excerpt(hit)))));
            }
        }
        let cost: usize = excerpts.iter().map(|(file, lines)| self.files[*file].shown.estimate(lines)).sum();
        if cost <= self.room / 2 {
            for (file, lines) in excerpts {
                self.try_show(file, &lines, self.cap(file));
            }
        }
    }

    /// Shows the functions of the first records, which small scraps would otherwise outbid. If the very first is too
    /// long, its start is shown.
    fn show_leading_functions(&mut self, group: &[usize]) {
        let mut leading = Vec::new();
        for &file in group
            .iter()
            .filter(|&&file| self.files[file].wanted.passages.is_empty() || self.files[file].wanted.is_planned())
        {
            let wanted = &self.files[file].wanted;
            let hits = wanted.hits.iter().take(if wanted.is_planned() { usize::from(file == 0) } else { MAX_HITS });
            leading.extend(hits.filter(|hit| hit.is_definition && hit.value >= LEADING_VALUE).map(|hit| (file, *hit)));
        }
        leading.sort_by(|(_, one), (_, other)| other.value.total_cmp(&one.value));
        for (file, hit) in leading {
            let views = self.views(file);
            let function = views.definition_at(&hit).filter(|&id| views.outline.def(id).kind.is_callable());
            let Some(id) = function else { continue };
            let for_best = (self.options.tokens as f32 * LIKELIEST_SHARE) as usize;
            let cap = if hit.value >= 1.0 { self.cap(file).max(for_best) } else { self.cap(file) };
            if !self.try_show(file, &views.symbol(id), cap) && hit.value >= 1.0 {
                self.try_show(file, &views.signature(id, View::Excerpt), self.cap(file));
                self.show_start(file, views.extent(id));
            }
        }
    }

    /// Shows a few lines of each file that cx-gather lists, if that takes little of the budget.
    fn show_glimpses(&mut self, group: &[usize]) {
        let gathered = group.iter().filter(|&&file| self.files[file].wanted.likelihood.is_some());
        let excerpt = |&file: &usize| {
            let line = self.files[file].wanted.hits.first()?.line;
            Some((file, self.views(file).passage((line, line + GLIMPSE_LINES - 1))))
        };
        let excerpts: Vec<_> = gathered.filter_map(excerpt).collect();
        let cost: usize = excerpts.iter().map(|(file, lines)| self.files[*file].shown.estimate(lines)).sum();
        if cost as f32 <= GLIMPSE_SHARE * self.room as f32 {
            for (file, lines) in excerpts {
                self.try_show(file, &lines, self.cap(file));
            }
        }
    }

    /// Shows the passages that cx-gather chose, if it chose them for a budget like this one.
    fn show_planned(&mut self, group: &[usize]) {
        let mut passages = Vec::new();
        for &file in group.iter().filter(|&&file| self.files[file].wanted.is_planned()) {
            passages
                .extend(self.files[file].wanted.passages.iter().map(|&lines| (file, self.views(file).passage(lines))));
        }
        let cost: usize = passages.iter().map(|(file, lines)| self.files[*file].shown.estimate(lines)).sum();
        if cost as f32 <= PLAN_TOLERANCE * self.room as f32 {
            for (file, lines) in passages {
                self.try_show(file, &lines, NO_CAP);
            }
        }
    }

    fn fill_greedily(&mut self, group: &[usize]) {
        let support = Support::find(self.index, group.iter().map(|&file| &self.files[file].wanted));
        let mut items = Vec::new();
        for &file in group {
            let own = items::of(self.index, &self.files[file], &support, self.options);
            items.extend(own.into_iter().map(|versions| Progress { file, versions, delivered: 0.0 }));
        }
        let mut offers: BinaryHeap<_> = (0..items.len()).flat_map(|item| self.offers(&items, item)).collect();
        while let Some(offer @ Offer { item: Reverse(item), version, .. }) = offers.pop() {
            // Whatever was shown since the offer was made may have changed its merit.
            let Some(current) = self.offer(&items, item, version) else { continue };
            if current.merit < offer.merit {
                offers.push(current);
                continue;
            }
            let file = items[item].file;
            let (lines, value) = &items[item].versions[version];
            let may_fit = self.files[file].shown.estimate(lines) <= 2 * self.room.min(self.cap(file)) + MIN_FILE_TOKENS;
            if may_fit && self.try_show(file, lines, self.cap(file)) {
                items[item].delivered = *value;
                // What is now shown makes the whole file cheaper, which is the file's last item.
                let last = item + items[item + 1..].iter().take_while(|other| other.file == file).count();
                offers.extend(self.offers(&items, last));
            }
        }
    }

    fn offers(&self, items: &[Progress], item: usize) -> impl Iterator<Item = Offer> {
        (0..items[item].versions.len()).filter_map(move |version| self.offer(items, item, version))
    }

    /// There is none for a version that adds nothing to what its item has delivered.
    fn offer(&self, items: &[Progress], item: usize, version: usize) -> Option<Offer> {
        let Progress { file, versions, delivered } = &items[item];
        let (lines, value) = &versions[version];
        (value > delivered).then(|| {
            let cost = self.files[*file].shown.estimate(lines).max(MIN_FILE_TOKENS) as f32;
            Offer { merit: OrderedFloat((value - delivered) / cost.powf(COST_EXPONENT)), item: Reverse(item), version }
        })
    }

    /// Shows the start of each file that has no smaller view, such as a long document, or that has no cap.
    fn show_openings(&mut self, group: &[usize]) {
        for &file in group {
            let PlannedFile { wanted, shown, .. } = &self.files[file];
            let is_overlooked = shown.spent == 0 && self.room > 20 * MIN_FILE_TOKENS;
            if wanted.is_wanted_whole() && (is_overlooked || self.cap(file) == NO_CAP) {
                let Lines { first, last, .. } = self.views(file).without_licence();
                self.show_start(file, (first, last));
            }
        }
    }

    /// With the room that is left, shows how each copy differs from an original that is shown whole.
    fn show_differences(&mut self, fingerprints: &[Fingerprint]) {
        for file in 0..self.files.len() {
            let Some(original) = self.files[file].copy_of else { continue };
            if self.files[original].shown.ranges().iter().any(|range| range.view == View::File) {
                let views = self.views(file);
                let Lines { first, last, .. } = views.without_licence();
                let own = (first..=last).filter(|&line| fingerprints[original].lacks(views.source.line(line)));
                self.try_show(file, &Vec::from_iter(own.map(Lines::single)), self.options.tokens / 3);
            }
        }
    }
}

/// An item, with the value of its fullest version that is shown so far.
struct Progress {
    file: usize,
    versions: Item,
    delivered: f32,
}

/// The best offer is the greatest. Of equal ones that is the earliest item, in its fullest version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    merit: OrderedFloat<f32>,
    item: Reverse<usize>,
    version: usize,
}
