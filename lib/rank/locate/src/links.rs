//! The files that are tied to the best matches by history, by their paths, or by the names in them.

use cx_facts::{Def, Flags};
use cx_record::Area;
use cx_search::sem::{Candidate, Search, companions_of};
use cx_store::{Chunk, Field, FileId, History, Index, Part};
use rustc_hash::FxHashMap;

use crate::names::lookups_of;
use crate::past::weight_of;

/// The links of this many of the best matches are followed, and of this many of the best tests.
const SEEDS: usize = 8;
const TEST_SEEDS: usize = 4;
const LINKING_PASSAGES: usize = 12;
const LINKING_NAMES: usize = 60;

/// One of the best matches, with its share of the odds of all matches.
type Seed = (FileId, f32);

/// How strongly a file is linked to the seeds in each way.
#[derive(Clone, Copy, Default)]
pub struct Links {
    pub cochange: f32,
    pub companion: f32,
    pub user: f32,
    pub definer: f32,
    pub tested_by: f32,
}

pub type Candidates = FxHashMap<FileId, Links>;

impl Links {
    /// The strongest link, with the words for it.
    pub fn strongest(&self) -> (f32, &'static str) {
        let reasons = [
            (self.companion, "named like a best match"),
            (self.cochange, "changes with the best matches"),
            (4.0 * self.user, "uses the best matches"),
            (self.definer, "used by the best matches"),
            (self.tested_by, "used by the matching tests"),
        ];
        reasons.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}

pub fn of(index: &Index, search: &Search<'_>, history: &History) -> Candidates {
    let seeds = seeds_among(search.shortlist().iter(), SEEDS);
    let mut candidates = Candidates::default();
    add_companions(index, &seeds, &mut candidates);
    add_cochanges(history, &seeds, &mut candidates);
    add_name_links(index, &best_passages(index, search, &seeds), &mut candidates);

    // A test often reads like a user's report, where the code under test does not.
    let tests = search.shortlist().iter().filter(|it| index.info(it.file).area == Area::Test);
    let mut of_tests = Candidates::default();
    add_name_links(index, &best_passages(index, search, &seeds_among(tests, TEST_SEEDS)), &mut of_tests);
    for (file, links) in of_tests.into_iter().filter(|(_, links)| links.definer > 0.0) {
        candidates.entry(file).or_default().tested_by = links.definer;
    }
    candidates
}

fn seeds_among<'a>(matches: impl Iterator<Item = &'a Candidate>, count: usize) -> Vec<Seed> {
    let matches: Vec<_> = matches.collect();
    let odds = |it: &Candidate| (it.score - matches[0].score).exp();
    let total: f32 = matches.iter().map(|it| odds(it)).sum();
    matches.iter().take(count).map(|it| (it.file, odds(it) / total)).collect()
}

fn add_companions(index: &Index, seeds: &[Seed], candidates: &mut Candidates) {
    let companions = companions_of(index, &Vec::from_iter(seeds.iter().map(|(seed, _)| *seed)));
    for (&(seed, share), companions) in seeds.iter().zip(companions) {
        for file in companions.into_iter().filter(|&file| file != seed) {
            candidates.entry(file).or_default().companion += share;
        }
    }
}

fn add_cochanges(history: &History, seeds: &[Seed], candidates: &mut Candidates) {
    for &(seed, share) in seeds {
        let total = 1.0 + history.of(seed).map(weight_of).sum::<f32>();
        for commit in history.of(seed) {
            for &file in commit.files.iter().filter(|&&file| file != seed) {
                candidates.entry(file).or_default().cochange += share * weight_of(commit) / total;
            }
        }
    }
}

/// The best chunks of the seeds. Each has a part of its seed's share.
fn best_passages(index: &Index, search: &Search<'_>, seeds: &[Seed]) -> Vec<(f32, FileId, Chunk)> {
    let mut passages = Vec::new();
    for &(file, share) in seeds {
        let fits: Vec<_> = search.chunk_words(file).iter().map(|words| (0.3 + words).powi(4)).collect();
        let total: f32 = fits.iter().sum();
        passages.extend(fits.iter().zip(index.chunks(file)).map(|(fit, chunk)| (share * fit / total, file, chunk)));
    }
    passages.sort_by(|a, b| b.0.total_cmp(&a.0));
    passages.truncate(LINKING_PASSAGES);
    passages
}

/// Links the files that use what the passages define, or define what they use.
fn add_name_links(index: &Index, passages: &[(f32, FileId, Chunk)], candidates: &mut Candidates) {
    let code_with = |field, name| {
        let mut files = index.files_with(field, name);
        files.retain(|&file| matches!(index.info(file).area, Area::Source | Area::Test));
        files
    };
    // A name counts less the more files use or define it.
    let look_up = |name, share: f32| {
        let [users, definers] = [Field::Used, Field::Defined].map(|field| code_with(field, name));
        (share / (2.0 * users.len() as f32 + 1.0).sqrt() / definers.len().max(1) as f32, users, definers)
    };
    let [defined, used] = names_in(index, passages);
    index.will_look_up(defined.iter().chain(&used).flat_map(|(name, _)| lookups_of(name)));
    for (name, share) in defined {
        let (weight, users, definers) = look_up(name, share);
        for file in users.into_iter().chain(definers) {
            candidates.entry(file).or_default().user += weight;
        }
    }
    for (name, share) in used {
        let (weight, _, definers) = look_up(name, share);
        for file in definers {
            candidates.entry(file).or_default().definer += weight;
        }
    }
}

/// The main names that the passages define, and those that they use, each with the share of its passages.
fn names_in<'a>(index: &'a Index, passages: &[(f32, FileId, Chunk)]) -> [Vec<(&'a str, f32)>; 2] {
    index.will_read(passages.iter().map(|(_, file, _)| *file), &[Part::Body]);
    let mut defined = FxHashMap::default();
    let mut used = FxHashMap::default();
    for &(share, file, chunk) in passages {
        let facts = index.facts(file);
        let range = chunk.start..chunk.end;
        let is_unit = |def: &&Def| {
            let is_inside = range.contains(&def.at) || def.kind.is_callable() && def.contains(chunk.start);
            is_inside && (def.kind.is_callable() || def.kind.is_type()) && !def.flags.has(Flags::LOCAL | Flags::IMPLIED)
        };
        let defs: Vec<_> = facts.outline.defs.iter().filter(is_unit).collect();
        for def in &defs {
            *defined.entry(facts.name(def.name)).or_default() += share / (defs.len() as f32).sqrt();
        }
        let mut names: Vec<_> = facts.body.refs.iter().filter(|it| range.contains(&it.at)).map(|it| it.name).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            *used.entry(facts.name(name)).or_default() += share;
        }
    }
    [defined, used].map(|names: FxHashMap<&str, f32>| {
        let mut names: Vec<_> = names.into_iter().filter(|(name, _)| name.len() > 2).collect();
        names.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        names.truncate(LINKING_NAMES);
        names
    })
}
