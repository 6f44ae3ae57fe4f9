//! Gives each part of a task its share, so that the files of one part cannot crowd out the others.

use std::sync::OnceLock;

use cx_note::Notes;
use cx_rank::WORDS;
use cx_rank::gather::GATHER;
use cx_search::sem::{Form, Mode, Query, Search};
use cx_text::words;
use rayon::prelude::*;

use crate::folders::Scope;
use crate::pick::{Claim, Gathering};
use crate::subject::without_scope;
use crate::task::Task;

const MAX_PARTS: usize = 12;
const FILES_PER_PART: usize = 4;
/// A part has at least this many words that say something. A shorter piece belongs to the next.
const MIN_WORDS: usize = 3;
/// A file that the search for the whole task does not list counts as this far below the best.
const MAX_GAP: f32 = 12.0;
const MAX_SHOWN_BYTES: usize = 28;

impl Gathering<'_> {
    pub fn parts(&self) -> Vec<Claim> {
        let parts = parts_of(self.task);
        if parts.len() < 2 || self.task.is_report {
            return Vec::new();
        }
        let weight = if self.task.asks() { GATHER.claims.part_of_question } else { GATHER.claims.part_of_change };
        let scope = self.scope();
        let parts = parts.into_iter().map(|part| without_scope(self.index, part));
        let parts: Vec<_> = parts.filter(|part| content_words(part).count() >= MIN_WORDS).collect();
        parts.par_iter().flat_map_iter(|part| self.best_for(part, weight, &scope)).collect()
    }

    /// A part leaves much unsaid, so a file must suit the whole task too.
    fn best_for(&self, part: &str, weight: f32, scope: &Scope<'_>) -> Vec<Claim> {
        let query = Query::read(part, Some(Form::Question));
        let searched =
            Search::run(self.index, query, Mode::Hybrid, &OnceLock::new(), self.selection, &mut Notes::default());
        let (Ok(search), Some(best)) = (searched, self.search.shortlist().first()) else { return Vec::new() };
        let mut files = Vec::new();
        for candidate in search.shortlist() {
            let for_whole = self.search.shortlist().iter().find(|it| it.file == candidate.file);
            let gap = for_whole.map_or(MAX_GAP, |it| (best.score - it.score).min(MAX_GAP));
            files.push((
                candidate.score - GATHER.claims.whole_in_part * gap + scope.factor(candidate.file).max(1e-9).ln(),
                candidate.file,
            ));
        }
        files.sort_by(|a, b| b.0.total_cmp(&a.0));
        let odds = |score: f32| ((score - files[0].0) / GATHER.claims.part_temperature).exp();
        let total: f32 = files.iter().map(|(score, _)| odds(*score)).sum();
        let why = format!("matches \"{}\"", summary(part));
        let claim = |&(score, file): &(f32, _)| {
            let weight = weight * self.fitness(file) * (odds(score) / total).sqrt();
            let place = search.best_place(file).map(|place| search.record(place));
            let place = place.map(|found| cx_store::Found {
                record: cx_record::Record { why: why.clone(), ..found.record },
                ..found
            });
            Claim { place, ..Claim::on_file(file, weight, &why) }
        };
        files.iter().take(FILES_PER_PART).map(claim).collect()
    }
}

fn content_words(text: &str) -> impl Iterator<Item = &str> {
    let lists = &WORDS.query;
    words::identifiers(text)
        .filter(|word| !lists.stop_words.has_ignoring_case(word) && !lists.instructions.has_ignoring_case(word))
}

/// The last words of a part, which are seldom those that it shares with the others.
fn summary(part: &str) -> String {
    let mut words: Vec<_> = content_words(part).collect();
    while words.len() > 1 && words.join(" ").len() > MAX_SHOWN_BYTES {
        words.remove(0);
    }
    words.join(" ")
}

/// The sentences of a task, and the items of a sentence that lists several things.
fn parts_of<'a>(task: &Task<'a>) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for sentence in task.sentences.iter().filter(|sentence| !sentence.excludes).map(|sentence| sentence.text) {
        let mut ends: Vec<_> =
            [", ", "; ", ": "].iter().flat_map(|mark| sentence.match_indices(mark)).map(|(at, _)| at + 1).collect();
        ends.sort_unstable();
        let is_list = ends.len() >= 2 || sentence.contains("; ");
        let mut start = 0;
        for end in ends.into_iter().filter(|_| is_list).chain([sentence.len()]) {
            if content_words(&sentence[start..end]).count() >= MIN_WORDS {
                parts.push(sentence[start..end].trim());
                start = end;
            }
        }
    }
    parts.truncate(MAX_PARTS);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_and_what_is_to_be_left_out_is_no_part() {
        let text = "Which files hold the tax rate tables, the invoice PDF renderer, and the refund retry queue? \
            Leave out the old vendored copies. Coupons, too, expire at midnight.";
        let expected = [
            "Which files hold the tax rate tables,",
            "the invoice PDF renderer,",
            "and the refund retry queue?",
            "Coupons, too, expire",
        ];
        let parts = parts_of(&Task::new(text, None, 1));
        assert_eq!(parts[..3], expected[..3]);
        assert!(parts.len() == 4 && parts[3].starts_with(expected[3]), "{parts:?}");
    }
}
