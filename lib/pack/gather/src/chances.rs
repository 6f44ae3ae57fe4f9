//! The chance that a task concerns each file, from the search and from what ties files to its best hits.
//!
//! This is a logistic model, fitted to commits and their messages. `docs/gather.md` has the method.

use cx_facts::Flags;
use cx_record::Area;
use cx_search::sem::{Lead, Search};
use cx_store::{Field, FileId, History, Index};
use cx_text::classify::is_changelog;
use cx_text::twins;
use rustc_hash::FxHashMap;

const BASE: f32 = 0.1;
/// For the logarithm of its rank in the search.
const RANK: f32 = -0.65;
/// For the logarithm of how often it changed with the best hits.
const CO_CHANGE: f32 = 0.35;
const TWIN: f32 = 1.3;
/// It uses what the best passages define.
const USER: f32 = 3.0;
/// It defines what they use.
const DEFINER: f32 = 1.0;
const PASSAGE: f32 = 1.3;
const NAMED: f32 = 1.0;
const CITED: f32 = 3.0;
/// For the logarithm of its size: a large file matches everything, and is seldom shown in all its places.
const SIZE: f32 = -0.24;

const SEEDS: usize = 8;
const LEADS: usize = 50;
const UNRANKED: f32 = 300.0;
const LINKING_PASSAGES: usize = 12;
const LINKING_NAMES: usize = 60;
/// A commit of more files says less about each.
const USUAL_COMMIT_FILES: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ties {
    pub rank: Option<usize>,
    pub co_change: f32,
    pub twin: f32,
    pub user: f32,
    pub definer: f32,
}

pub struct Chance {
    pub file: FileId,
    pub chance: f32,
    pub ties: Ties,
}

pub struct Chances<'a> {
    /// Likeliest first.
    pub files: Vec<Chance>,
    /// The names that the best passages define, with their weights.
    pub names: Vec<(&'a str, f32)>,
}

pub fn estimate<'a>(index: &'a Index, search: &Search<'_>, history: &History) -> Chances<'a> {
    let leads: Vec<_> = search.leads().collect();
    let odds = |lead: &Lead| (lead.score - leads[0].score).exp();
    let total: f32 = leads.iter().map(odds).sum();
    let seeds: Vec<_> = leads.iter().take(SEEDS).map(|lead| (lead.file, odds(lead) / total)).collect();

    let mut ties: FxHashMap<FileId, Ties> = leads.iter().take(LEADS).map(|lead| (lead.file, Ties::default())).collect();
    for (&(seed, share), twins) in seeds.iter().zip(twins_of(index, &seeds)) {
        twins.into_iter().for_each(|twin| ties.entry(twin).or_default().twin += share);
        let weight = |commit: &cx_store::Commit| {
            (0.3 + (commit.age as f32 / -800.0).exp()) / (commit.size as f32 / USUAL_COMMIT_FILES).max(1.0)
        };
        let commits = || history.of(seed);
        let all = 1.0 + commits().map(weight).sum::<f32>();
        for commit in commits() {
            let others = commit.files.iter().filter(|&&file| file != seed);
            others.for_each(|&file| ties.entry(file).or_default().co_change += share * weight(commit) / all);
        }
    }
    let [defined, used] = linking_names(index, search, &seeds);
    let is_code = |file: &FileId| matches!(index.info(*file).area, Area::Source | Area::Test);
    let mut names = Vec::new();
    for (list, is_defined) in [(defined, true), (used, false)] {
        for (name, weight) in list {
            let [mut users, mut definers] = [Field::Used, Field::Defined].map(|field| index.files_with(field, name));
            [&mut users, &mut definers].into_iter().for_each(|files| files.retain(is_code));
            let weight = weight / (2.0 * users.len() as f32 + 1.0).sqrt() / definers.len().max(1) as f32;
            if is_defined {
                users.into_iter().chain(definers).for_each(|file| ties.entry(file).or_default().user += weight);
                names.push((name, weight));
            } else {
                definers.into_iter().for_each(|file| ties.entry(file).or_default().definer += weight);
            }
        }
    }
    for (rank, lead) in leads.iter().enumerate() {
        ties.entry(lead.file).and_modify(|ties| ties.rank = Some(rank));
    }

    let chance = |(file, ties): (FileId, Ties)| {
        let lead = ties.rank.map(|rank| leads[rank]);
        let parts = [
            (BASE, 1.0),
            (RANK, ties.rank.map_or(UNRANKED, |rank| rank as f32).ln_1p()),
            (CO_CHANGE, (0.003 + ties.co_change).ln()),
            (TWIN, ties.twin.sqrt()),
            (USER, ties.user.sqrt()),
            (DEFINER, ties.definer.sqrt()),
            (PASSAGE, search.chunk_words(file).iter().copied().fold(0.0, f32::max)),
            (NAMED, lead.map_or(0.0, |lead| lead.named.min(1.0))),
            (CITED, lead.map_or(0.0, |lead| lead.cited)),
            (SIZE, (index.info(file).terms as f32 + 20.0).ln()),
        ];
        let odds: f32 = parts.iter().map(|(weight, value)| weight * value).sum();
        Chance { file, chance: 1.0 / (1.0 + (-odds).exp()), ties }
    };
    let mut files: Vec<_> = ties.into_iter().map(chance).collect();
    files.retain(|it| {
        it.ties.rank == Some(0) || index.info(it.file).area != Area::Doc || !is_changelog(index.path(it.file))
    });
    files.sort_by(|a, b| b.chance.total_cmp(&a.chance).then(a.file.cmp(&b.file)));
    Chances { files, names }
}

fn twins_of(index: &Index, seeds: &[(FileId, f32)]) -> Vec<Vec<FileId>> {
    let subjects: Vec<_> = seeds.iter().map(|(seed, _)| twins::subject(index.path(*seed))).collect();
    let namesakes: Vec<_> =
        index.files().filter(|&file| subjects.contains(&twins::subject(index.path(file)))).collect();
    let key = |file: FileId| (index.root_of(file), twins::key(index.path(file)));
    let of = |&(seed, _): &(FileId, f32)| {
        namesakes.iter().copied().filter(|&it| it != seed && key(it) == key(seed)).collect()
    };
    seeds.iter().map(of).collect()
}

/// The names that the seeds' best passages define, and those that they use, each with the share of those passages.
fn linking_names<'a>(index: &'a Index, search: &Search<'_>, seeds: &[(FileId, f32)]) -> [Vec<(&'a str, f32)>; 2] {
    let mut passages = Vec::new();
    for &(file, share) in seeds {
        let fits: Vec<_> = search.chunk_words(file).iter().map(|words| (0.3 + words).powi(4)).collect();
        let total: f32 = fits.iter().sum();
        passages
            .extend(index.chunks(file).into_iter().zip(fits).map(|(chunk, fit)| (share * fit / total, file, chunk)));
    }
    passages.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [mut defined, mut used] = [FxHashMap::default(), FxHashMap::default()];
    for &(share, file, chunk) in passages.iter().take(LINKING_PASSAGES) {
        let (facts, range) = (index.facts(file), chunk.start..chunk.end);
        let is_unit = |def: &&cx_facts::Def| {
            let is_inside = range.contains(&def.at) || def.kind.is_callable() && def.contains(chunk.start);
            is_inside && (def.kind.is_callable() || def.kind.is_type()) && !def.flags.has(Flags::LOCAL | Flags::IMPLIED)
        };
        let defs: Vec<_> = facts.outline.defs.iter().filter(is_unit).collect();
        defs.iter()
            .for_each(|def| *defined.entry(facts.name(def.name)).or_default() += share / (defs.len() as f32).sqrt());
        let mut names: Vec<_> = facts.body.refs.iter().filter(|it| range.contains(&it.at)).map(|it| it.name).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().for_each(|name| *used.entry(facts.name(name)).or_default() += share);
    }
    [defined, used].map(|names: FxHashMap<&str, f32>| {
        let mut names: Vec<_> = names.into_iter().filter(|(name, _)| name.len() > 2).collect();
        names.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        names.truncate(LINKING_NAMES);
        names
    })
}
