//! The probability that a change concerns each file, from the search and from the file's links to the best matches.

use cx_facts::{Def, Flags};
use cx_rank::gather::{FileFeature as Feature, GATHER};
use cx_rank::search::FileFeature as SearchFeature;
use cx_rank::{Features, features};
use cx_record::Area;
use cx_search::sem::{Search, companions_of};
use cx_store::{Chunk, Commit, Field, FileId, History, Index};
use cx_text::classify::is_changelog;
use rustc_hash::FxHashMap;

/// The links of this many of the best matches are followed.
const SEEDS: usize = 8;
/// This many matches are candidates even without a link.
const MATCHES: usize = 50;
/// The rank of a file that is not on the search's shortlist.
const UNRANKED: f32 = 300.0;
const LINKING_PASSAGES: usize = 12;
const LINKING_NAMES: usize = 60;

pub struct Estimate<'a> {
    /// Likeliest first.
    pub files: Vec<LikelyFile>,
    /// The names that the best passages define, with their weights.
    pub defined_names: Vec<(&'a str, f32)>,
}

pub struct LikelyFile {
    pub file: FileId,
    pub probability: f32,
    /// Its strongest link, unless its own words explain why it is listed.
    pub reason: Option<&'static str>,
}

/// One of the best matches, with its share of the odds of all matches.
type Seed = (FileId, f32);

/// How strongly a file is linked to the seeds in each way.
#[derive(Default)]
struct Links {
    cochange: f32,
    twin: f32,
    user: f32,
    definer: f32,
}

type Candidates = FxHashMap<FileId, Links>;

pub fn estimate<'a>(index: &'a Index, search: &Search<'_>, history: &History) -> Estimate<'a> {
    let matches = search.shortlist();
    let odds: Vec<_> = matches.iter().map(|it| (it.score - matches[0].score).exp()).collect();
    let total: f32 = odds.iter().sum();
    let seeds: Vec<_> = matches.iter().zip(odds).take(SEEDS).map(|(it, odds)| (it.file, odds / total)).collect();

    let mut candidates: Candidates = matches.iter().take(MATCHES).map(|it| (it.file, Links::default())).collect();
    add_companions(index, &seeds, &mut candidates);
    add_cochanges(history, &seeds, &mut candidates);
    let defined_names = add_name_links(index, &best_passages(index, search, &seeds), &mut candidates);

    let ranks = FxHashMap::from_iter(matches.iter().enumerate().map(|(rank, it)| (it.file, rank)));
    let mut files = Vec::new();
    for (file, links) in candidates {
        let rank = ranks.get(&file).copied();
        if rank == Some(0) || index.info(file).area != Area::Doc || !is_changelog(index.path(file)) {
            let probability = GATHER.file.probability(&file_features(index, search, file, rank, &links));
            let reason = strongest_link(&links).filter(|_| rank.is_none_or(|rank| rank >= 10));
            files.push(LikelyFile { file, probability, reason });
        }
    }
    files.sort_by(|a, b| b.probability.total_cmp(&a.probability).then(a.file.cmp(&b.file)));
    Estimate { files, defined_names }
}

fn file_features(
    index: &Index,
    search: &Search<'_>,
    file: FileId,
    rank: Option<usize>,
    links: &Links,
) -> Features<Feature> {
    let of_search = rank.map(|rank| search.shortlist()[rank].features).unwrap_or_default();
    features! {
        Feature::Bias => 1.0,
        Feature::Rank => rank.map_or(UNRANKED, |rank| rank as f32).ln_1p(),
        Feature::Cochange => (0.003 + links.cochange).ln(),
        Feature::Twin => links.twin.sqrt(),
        Feature::User => links.user.sqrt(),
        Feature::Definer => links.definer.sqrt(),
        Feature::Passage => search.chunk_words(file).iter().copied().fold(0.0, f32::max),
        Feature::Named => of_search[SearchFeature::Named].min(1.0),
        Feature::Cited => of_search[SearchFeature::Mention].max(of_search[SearchFeature::Quote]),
        Feature::Size => (index.info(file).terms as f32 + 20.0).ln(),
    }
}

fn strongest_link(links: &Links) -> Option<&'static str> {
    let reasons = [
        (links.twin, "has the name of a best match"),
        (links.cochange, "often changes with the best matches"),
        (4.0 * links.user, "uses what the best matches define"),
        (links.definer, "defines what the best matches use"),
    ];
    let (strength, reason) = reasons.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (strength > 0.0).then_some(reason)
}

fn add_companions(index: &Index, seeds: &[Seed], candidates: &mut Candidates) {
    let companions = companions_of(index, &Vec::from_iter(seeds.iter().map(|(seed, _)| *seed)));
    for (&(seed, share), companions) in seeds.iter().zip(companions) {
        for file in companions.into_iter().filter(|&file| file != seed) {
            candidates.entry(file).or_default().twin += share;
        }
    }
}

fn add_cochanges(history: &History, seeds: &[Seed], candidates: &mut Candidates) {
    let weight = |commit: &Commit| GATHER.commits.apply(1.0, commit.age, commit.size);
    for &(seed, share) in seeds {
        let total = 1.0 + history.of(seed).map(weight).sum::<f32>();
        for commit in history.of(seed) {
            for &file in commit.files.iter().filter(|&&file| file != seed) {
                candidates.entry(file).or_default().cochange += share * weight(commit) / total;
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

/// Links the files that use what the passages define, or define what they use. Gives the names that they define.
fn add_name_links<'a>(
    index: &'a Index,
    passages: &[(f32, FileId, Chunk)],
    candidates: &mut Candidates,
) -> Vec<(&'a str, f32)> {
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
    let mut defined_names = Vec::new();
    for (name, share) in defined {
        let (weight, users, definers) = look_up(name, share);
        for file in users.into_iter().chain(definers) {
            candidates.entry(file).or_default().user += weight;
        }
        defined_names.push((name, weight));
    }
    for (name, share) in used {
        let (weight, _, definers) = look_up(name, share);
        for file in definers {
            candidates.entry(file).or_default().definer += weight;
        }
    }
    defined_names
}

/// The main names that the passages define, and those that they use, each with the share of its passages.
fn names_in<'a>(index: &'a Index, passages: &[(f32, FileId, Chunk)]) -> [Vec<(&'a str, f32)>; 2] {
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
