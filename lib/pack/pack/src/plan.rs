//! Chooses the lines to show.
//!
//! If every file fits whole, that is the plan. Otherwise each view of each wanted place is an offer with a worth,
//! and the offer that gives most for its tokens is taken until none fits.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use cx_store::Index;
use rayon::prelude::*;

use super::copies::{Fingerprint, matching_line};
use super::request::{Anchor, Request, Want};
use super::sheet::{Lines, Sheet, View};
use super::support::Support;
use super::views::Views;
use super::{Options, Seen};

/// A file takes at least about this many tokens, which bounds how many are worth opening.
const MIN_FILE_TOKENS: usize = 16;
/// If a selection has more bytes than this for each token of the budget, it will not fit whole.
const MAX_BYTES_PER_TOKEN: u64 = 64;
const MAX_ANCHORS: usize = 400;
/// That of the first three records.
const LEADING_WORTH: f32 = 0.7;
/// Below 1, larger and more complete views are preferred to many scraps.
const COST_EXPONENT: f32 = 0.6;

/// The share of a hit's worth that each view delivers.
fn yield_of(view: View, is_definition: bool) -> f32 {
    match view {
        View::Path => 0.0,
        View::Signature => 0.06,
        View::Excerpt if is_definition => 0.15,
        View::Excerpt => 0.6,
        View::Symbol => 1.0,
        View::File => 1.0,
    }
}

/// What a whole file adds to having each of its hits in full, relative to the file's worth.
const REST_OF_FILE: f32 = 3.0;

/// Whole files are for the best hits: their worth falls off faster than that of symbols.
const FILE_FALLOFF: f32 = 2.2;

/// A file that would take more than this share of the budget must rank higher still.
const BULKY_SHARE: f32 = 0.08;

/// What all of the best file of a search is worth, and how that falls with rank.
const SEARCHED_FILE: f32 = 12.0;
const FILE_HALF_RANK: f32 = 2.0;
const FILE_RANK_FALLOFF: f32 = 1.5;
/// How the need for a passage falls with its rank in its file.
const PASSAGE_FALLOFF: f32 = 0.9;
/// Above 1, because a change needs all of its places.
const COMPLETENESS: f32 = 1.5;

pub struct Entry<'a> {
    pub want: Want,
    pub sheet: Sheet<'a>,
    /// The position of the entry that this one is nearly the same as.
    pub copy_of: Option<usize>,
}

pub struct Plan<'a> {
    /// In order of rank.
    pub entries: Vec<Entry<'a>>,
    /// The wants that ranked too low to be opened.
    pub unopened: &'a [Want],
}

impl Plan<'_> {
    pub fn spent(&self) -> usize {
        self.entries.iter().map(|entry| entry.sheet.spent).sum()
    }
}

/// One thing that could be shown, in ever fuller views. Each view comes with its whole worth.
struct Ladder {
    entry: usize,
    rungs: Vec<(Vec<Lines>, f32)>,
    /// The worth that has been delivered.
    reached: f32,
}

#[derive(PartialEq)]
struct Offer {
    merit: f32,
    ladder: Reverse<usize>,
    rung: usize,
}

impl Eq for Offer {}

impl Ord for Offer {
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit.total_cmp(&other.merit).then((self.ladder, self.rung).cmp(&(other.ladder, other.rung)))
    }
}

impl PartialOrd for Offer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

struct Planner<'a> {
    index: &'a Index,
    options: Options,
    entries: Vec<Entry<'a>>,
    room: usize,
}

/// A plan whose files take at most `room` tokens.
pub fn make<'a>(index: &'a Index, request: &'a Request, options: Options, seen: &Seen, room: usize) -> Plan<'a> {
    let bytes: u64 =
        request.wants.iter().filter(|want| want.is_open()).map(|want| u64::from(index.info(want.file).bytes)).sum();
    let may_fit = bytes / MAX_BYTES_PER_TOKEN <= room as u64;
    let count = if may_fit { options.tokens } else { options.tokens / (4 * MIN_FILE_TOKENS) };
    let (opened, unopened) = request.wants.split_at(request.wants.len().min(count.max(8)));
    let fingerprint = |want: &Want| Fingerprint::of(index.source(want.file), index.outline(want.file).preamble_end);
    let fingerprints: Vec<_> = opened.par_iter().map(fingerprint).collect();
    let entries = opened.iter().map(|want| Entry {
        want: want.clone(),
        sheet: Sheet::new(index, want.file, options.tokens, seen),
        copy_of: None,
    });
    let mut planner = Planner { index, options, entries: entries.collect(), room };

    let shows_files = matches!(options.view, None | Some(View::File));
    // Whoever asks for whole files gets every one that fits, copies included.
    if options.view == Some(View::File) && may_fit && planner.show_everything() {
        return Plan { entries: planner.entries, unopened };
    }
    planner.find_copies(&fingerprints);
    if !(shows_files && may_fit && planner.show_everything()) {
        planner.room =
            room.saturating_sub(super::render::frame_allowance(options.tokens).saturating_sub(options.tokens - room));
        planner.show_the_best();
    }
    if options.view.is_none() {
        planner.show_differences(&fingerprints);
    }
    Plan { entries: planner.entries, unopened }
}

impl<'a> Planner<'a> {
    fn views(&self, entry: usize) -> Views<'a> {
        let sheet = &self.entries[entry].sheet;
        Views { facts: self.index.facts(sheet.file), source: sheet.source }
    }

    fn originals(&self) -> impl Iterator<Item = usize> + use<> {
        Vec::from_iter((0..self.entries.len()).filter(|&entry| self.entries[entry].copy_of.is_none())).into_iter()
    }

    /// Marks each copy of a better-ranked file, and moves its hits to the same places there.
    fn find_copies(&mut self, fingerprints: &[Fingerprint]) {
        for copy in 1..self.entries.len() {
            let (earlier, rest) = self.entries.split_at_mut(copy);
            let entry = &mut rest[0];
            let is_original = |(nth, other): &(usize, &mut Entry<'_>)| {
                let keeps_passages = entry.want.passages.is_empty() || !other.want.passages.is_empty();
                other.copy_of.is_none()
                    && other.want.is_open()
                    && keeps_passages
                    && fingerprints[*nth].resembles(&fingerprints[copy])
            };
            let may_fold = !entry.want.is_pinned
                && entry.want.ranges.is_empty()
                && !entry.want.anchors.iter().any(|anchor| anchor.is_essential);
            if let Some((nth, original)) = may_fold.then(|| earlier.iter_mut().enumerate().find(is_original)).flatten()
            {
                entry.copy_of = Some(nth);
                let moved = |anchor: &Anchor| {
                    let line = matching_line(entry.sheet.source, anchor.line, original.sheet.source)?;
                    Some(Anchor { line, given_extent: Some((line, line)), ..*anchor })
                };
                for moved in Vec::from_iter(entry.want.anchors.iter().take(MAX_ANCHORS).filter_map(moved)) {
                    match original.want.anchors.iter_mut().find(|anchor| anchor.line == moved.line) {
                        Some(anchor) => anchor.worth = anchor.worth.hypot(moved.worth),
                        None => original.want.anchors.push(moved),
                    }
                }
            }
        }
    }

    /// Shows `lines` if they fit the room, and leave the file at no more than `cap`.
    fn take(&mut self, entry: usize, lines: &[Lines], cap: usize) -> bool {
        let sheet = &mut self.entries[entry].sheet;
        let Some(cost) = sheet.cost(lines, self.room.min(cap.saturating_sub(sheet.spent))) else { return false };
        sheet.show(lines, cost);
        self.room -= cost;
        true
    }

    /// Shows as much of the start of a range as fits.
    fn take_start(&mut self, entry: usize, (first, last): (u32, u32), cap: usize) {
        let lines = |last| [Lines::new((first, last), View::Excerpt)];
        let sheet = &self.entries[entry].sheet;
        let room = self.room.min(cap.saturating_sub(sheet.spent));
        let ends: Vec<_> = (first..=last).filter(|&line| !sheet.is_padding(line)).take(room).collect();
        if let Some(&end) = ends[..ends.partition_point(|&end| sheet.cost(&lines(end), room).is_some())].last() {
            self.take(entry, &lines(end), cap);
        }
    }

    fn all_asked_for(&self, entry: usize) -> Vec<Lines> {
        let Entry { want, sheet, .. } = &self.entries[entry];
        match want.is_open() {
            true => vec![Lines::new((1, sheet.source.line_count()), View::File)],
            false => want.ranges.iter().map(|range| Lines::new(*range, View::Excerpt)).collect(),
        }
    }

    fn show_everything(&mut self) -> bool {
        let mut room = self.room;
        let costs = self.originals().map(|entry| {
            let cost = self.entries[entry].sheet.cost(&self.all_asked_for(entry), room)?;
            room -= cost;
            Some((entry, cost))
        });
        let Some(costs) = costs.collect::<Option<Vec<_>>>() else { return false };
        for (entry, cost) in costs {
            let lines = self.all_asked_for(entry);
            self.entries[entry].sheet.show(&lines, cost);
        }
        self.room = room;
        true
    }

    fn cap(&self, entry: usize) -> usize {
        let is_alone = self.entries.iter().filter(|entry| entry.copy_of.is_none()).nth(1).is_none();
        if is_alone || self.entries[entry].want.is_pinned { usize::MAX } else { self.options.tokens / 3 }
    }

    fn show_the_best(&mut self) {
        let (pinned, others): (Vec<_>, Vec<_>) =
            self.originals().partition(|&entry| self.entries[entry].want.is_pinned);
        for &entry in &pinned {
            if matches!(self.options.view, None | Some(View::File)) {
                self.take(entry, &self.all_asked_for(entry), usize::MAX);
            }
        }
        for group in [pinned, others] {
            for &entry in &group {
                for range in self.entries[entry].want.ranges.clone() {
                    self.take_start(entry, range, self.cap(entry));
                }
            }
            self.show_essentials(&group);
            self.show_leading_functions(&group);
            let support = Support::gather(self.index, group.iter().map(|&entry| &self.entries[entry].want));
            let ladders = group.iter().flat_map(|&entry| self.ladders(entry, &support)).collect();
            self.climb(ladders);
            // What has no smaller view, such as a long document, is shown from its start.
            for &entry in group.iter().filter(|_| self.options.view.is_none()).collect::<Vec<_>>() {
                let Entry { want, sheet, .. } = &self.entries[entry];
                if want.whole > 0.0
                    && (sheet.spent == 0 && self.room > 20 * MIN_FILE_TOKENS || self.cap(entry) == usize::MAX)
                {
                    self.take_start(
                        entry,
                        (self.views(entry).file(true)[0].first, sheet.source.line_count()),
                        self.cap(entry),
                    );
                }
            }
        }
    }

    /// Shows each place that has to change: as an excerpt if all those fit in half of the room, else as its line.
    fn show_essentials(&mut self, group: &[usize]) {
        let (mut lines, mut excerpts) = (Vec::new(), Vec::new());
        for &entry in group.iter().filter(|_| self.options.view.is_none()) {
            let views = self.views(entry);
            let anchors = self.entries[entry].want.anchors.iter().filter(|anchor| anchor.is_essential);
            let excerpt = |anchor: &Anchor| views.excerpt(anchor.line, views.definition_at(anchor.line, anchor.col));
            lines
                .push((entry, Vec::from_iter(anchors.clone().map(|it| Lines::new((it.line, it.line), View::Excerpt)))));
            excerpts.push((entry, Vec::from_iter(anchors.take(MAX_ANCHORS).flat_map(excerpt))));
        }
        [&mut lines, &mut excerpts].into_iter().for_each(|list| list.retain(|(_, lines)| !lines.is_empty()));
        lines.iter().for_each(|(entry, lines)| _ = self.take(*entry, lines, usize::MAX));
        if excerpts.iter().map(|(entry, lines)| self.entries[*entry].sheet.estimate(lines)).sum::<usize>()
            <= self.room / 2
        {
            excerpts.iter().for_each(|(entry, lines)| _ = self.take(*entry, lines, self.cap(*entry)));
        }
    }

    /// Shows the functions of the first records, which small scraps would otherwise outbid. Of the very first, if it is
    /// too long, the start is shown.
    fn show_leading_functions(&mut self, group: &[usize]) {
        let mut leading = Vec::new();
        for &entry in group.iter().filter(|_| self.options.view.is_none()) {
            let want = &self.entries[entry].want;
            let anchors = want.anchors.iter().filter(|it| it.is_definition && it.worth >= LEADING_WORTH);
            leading.extend(anchors.filter(|_| want.passages.is_empty()).map(|anchor| (entry, *anchor)));
        }
        leading.sort_by(|a, b| b.1.worth.total_cmp(&a.1.worth));
        for (entry, anchor) in leading {
            let (views, cap) = (self.views(entry), self.cap(entry));
            let def = views.definition_at(anchor.line, anchor.col);
            let Some(id) = def.filter(|&id| views.facts.outline.def(id).kind.is_callable()) else { continue };
            if !self.take(entry, &views.symbol(id), cap) && anchor.worth >= 1.0 {
                self.take(entry, &views.signature(id, View::Excerpt), cap);
                self.take_start(entry, views.extent(id), cap);
            }
        }
    }

    fn ladders(&self, entry: usize, support: &Support) -> Vec<Ladder> {
        let (want, views, only) = (&self.entries[entry].want, self.views(entry), self.options.view);
        let ladder = |worth: f32, is_definition: bool, rungs: Vec<(View, Vec<Lines>)>| {
            let rungs =
                rungs.into_iter().filter(|(view, lines)| !lines.is_empty() && only.is_none_or(|only| only == *view));
            Ladder {
                entry,
                rungs: rungs.map(|(view, lines)| (lines, worth * yield_of(view, is_definition))).collect(),
                reached: 0.0,
            }
        };
        let mut ladders = Vec::new();
        for anchor in want.anchors.iter().take(MAX_ANCHORS) {
            let def = views.definition_at(anchor.line, anchor.col);
            let mut rungs = vec![(View::Excerpt, views.excerpt(anchor.line, def))];
            match def {
                Some(id) => {
                    let is_type = anchor.is_definition && views.facts.outline.def(id).kind.is_container();
                    rungs.insert(
                        0,
                        (
                            View::Signature,
                            if is_type { views.interface(def) } else { views.signature(id, View::Signature) },
                        ),
                    );
                    rungs.push((View::Symbol, views.symbol(id)));
                }
                None => rungs.push((
                    View::Symbol,
                    vec![
                        Lines::new(anchor.extent(self.index, want.file), View::Excerpt),
                        Lines::new((anchor.line, anchor.line), View::Excerpt),
                    ],
                )),
            }
            ladders.push(ladder(anchor.worth, anchor.is_definition, rungs));
        }
        if want.whole > 0.0 {
            ladders.push(ladder(4.0 * want.whole, true, vec![(View::Signature, views.interface(None))]));
        }
        let supporting = support.in_file(want.file).filter(|_| only.is_none() || want.whole > 0.0);
        ladders.extend(supporting.map(|(id, worth)| ladder(worth, true, vec![(View::Symbol, views.symbol(id))])));
        if only.is_none() && !want.passages.is_empty() {
            ladders.push(self.passage_ladder(entry));
        } else if want.is_open() {
            let lines = views.file(only.is_none());
            let bulk = (self.entries[entry].sheet.estimate(&lines) as f32 / (BULKY_SHARE * self.options.tokens as f32))
                .max(1.0);
            let worth = REST_OF_FILE * want.worth().powf(FILE_FALLOFF) * want.worth().min(1.0).powf(bulk - 1.0);
            ladders.push(ladder(worth, true, vec![(View::File, lines)]));
        }
        ladders
    }

    /// The best passage, the best two, and so on up to the whole file.
    fn passage_ladder(&self, entry: usize) -> Ladder {
        let (want, views) = (&self.entries[entry].want, self.views(entry));
        let count = (self.index.info(want.file).chunk_count as usize).max(want.passages.len());
        let need = |nth: usize| ((nth + 1) as f32).powf(-PASSAGE_FALLOFF);
        let all: f32 = (0..count).map(need).sum();
        let worth =
            SEARCHED_FILE * (FILE_HALF_RANK / (FILE_HALF_RANK + want.search_rank as f32)).powf(FILE_RANK_FALLOFF);
        let (mut rungs, mut lines, mut share) = (Vec::new(), Vec::new(), 0.0);
        for (nth, &passage) in want.passages.iter().enumerate().take(count - 1) {
            lines.extend(views.passage(passage));
            share += need(nth) / all;
            rungs.push((lines.clone(), worth * share.powf(COMPLETENESS)));
        }
        rungs.push((views.file(true), worth));
        Ladder { entry, rungs, reached: 0.0 }
    }

    fn climb(&mut self, mut ladders: Vec<Ladder>) {
        let offer = |planner: &Self, ladders: &[Ladder], nth: usize, rung: usize| {
            let (ladder, (lines, worth)) = (&ladders[nth], &ladders[nth].rungs[rung]);
            let cost = planner.entries[ladder.entry].sheet.estimate(lines).max(MIN_FILE_TOKENS);
            (*worth > ladder.reached).then(|| Offer {
                merit: (worth - ladder.reached) / (cost as f32).powf(COST_EXPONENT),
                ladder: Reverse(nth),
                rung,
            })
        };
        let rungs =
            ladders.iter().enumerate().flat_map(|(nth, ladder)| (0..ladder.rungs.len()).map(move |rung| (nth, rung)));
        let mut offers: BinaryHeap<_> = rungs.filter_map(|(nth, rung)| offer(self, &ladders, nth, rung)).collect();
        while let Some(Offer { ladder: Reverse(nth), rung, merit }) = offers.pop() {
            let Some(current) = offer(self, &ladders, nth, rung) else { continue };
            if current.merit < merit {
                offers.push(current);
                continue;
            }
            let (entry, (lines, worth)) = (ladders[nth].entry, &ladders[nth].rungs[rung]);
            let is_hopeless =
                self.entries[entry].sheet.estimate(lines) > 2 * self.room.min(self.cap(entry)) + MIN_FILE_TOKENS;
            if !is_hopeless && self.take(entry, lines, self.cap(entry)) {
                ladders[nth].reached = *worth;
                // What is now shown makes the whole file cheaper. Its ladder is the entry's last.
                let whole =
                    (nth..ladders.len()).take_while(|&other| ladders[other].entry == entry).last().unwrap_or(nth);
                offers.extend((0..ladders[whole].rungs.len()).filter_map(|rung| offer(self, &ladders, whole, rung)));
            }
        }
    }

    /// With the room that is left, shows how each copy differs from an original that is shown whole.
    fn show_differences(&mut self, fingerprints: &[Fingerprint]) {
        for entry in 0..self.entries.len() {
            let is_whole =
                |&original: &usize| self.entries[original].sheet.ranges().iter().any(|range| range.view == View::File);
            let Some(original) = self.entries[entry].copy_of.filter(is_whole) else { continue };
            let (source, first) = (self.entries[entry].sheet.source, self.views(entry).file(true)[0].first);
            let own = (first..=source.line_count()).filter(|&line| fingerprints[original].lacks(source.line(line)));
            self.take(
                entry,
                &Vec::from_iter(own.map(|line| Lines::new((line, line), View::Excerpt))),
                self.options.tokens / 3,
            );
        }
    }
}
