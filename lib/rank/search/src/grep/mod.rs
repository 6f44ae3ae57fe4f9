//! The lines that match a regex, ranked by what the match is.

mod pattern;
mod plan;
mod rank;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, anyhow};
use cx_facts::{Facts, Flags};
use cx_navigate::{Piped, Roles, Touched, definition_record, place_record};
use cx_note::{Culprit, Flag, Notes, Removed};
use cx_record::{Area, Kind, Record, Role, count_of};
use cx_resolver::DefRef;
use cx_secrets as secrets;
use cx_store::{FileId, Found, Index, Selection};
use grep_matcher::{LineTerminator, Matcher};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use ignore::types::{Types, TypesBuilder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use pattern::{Case, Pattern, PatternOptions};
use rank::{FileStanding, Rank, Sighting};

/// Of the matches on one line, this many are considered for the one to show.
const MATCHES_PER_LINE: usize = 8;

/// One matching line.
#[derive(Clone, Debug)]
pub struct Hit {
    pub file: FileId,
    pub line: u32,
    pub role: Role,
    pub area: Area,
    at: u32,
    end: u32,
    touched: Option<Touched>,
    rank: Rank,
}

/// ripgrep's file types, for `-t` and `-T`.
pub fn file_types(wanted: &[String], unwanted: &[String]) -> Result<Option<Types>> {
    if wanted.is_empty() && unwanted.is_empty() {
        return Ok(None);
    }
    let mut types = TypesBuilder::new();
    types.add_defaults();
    wanted.iter().for_each(|name| _ = types.select(name));
    unwanted.iter().for_each(|name| _ = types.negate(name));
    types
        .build()
        .map(Some)
        .map_err(|error| anyhow!("{error}; -t takes ripgrep's types, such as go, rust, py, java, ts, js and md"))
}

/// Every matching line, best first.
pub fn search(
    index: &Index,
    pattern: &Pattern,
    types: Option<&Types>,
    selection: &Selection,
    notes: &mut Notes,
) -> Vec<Hit> {
    let rejection = |file: FileId| {
        let is_other_type = types.is_some_and(|types| types.matched(index.path(file), false).is_ignore());
        selection.file_rejection(index, file).or(is_other_type.then_some(Culprit::Flag(Flag::Type)))
    };
    let candidates = pattern.plan.files(index).into_iter().chain(index.guests());
    let (files, others): (Vec<_>, Vec<_>) = candidates.partition(|&file| rejection(file).is_none());
    let searcher = || SearcherBuilder::new().line_terminator(LineTerminator::crlf()).bom_sniffing(false).build();
    let mut hits: Vec<_> = files
        .par_iter()
        .map_init(searcher, |searcher, &file| hits_in(index, searcher, pattern, file))
        .flatten_iter()
        .collect();

    let (matched, mut culprits) = (hits.len(), BTreeSet::new());
    let row_rejection =
        |hit: &Hit| selection.row_rejection(Some(hit.area), Some(hit.role), hit.touched.and_then(|name| name.kind));
    hits.retain(|hit| row_rejection(hit).map(|name| culprits.insert(name)).is_none());
    if matched > 0 && hits.is_empty() {
        notes.blame(culprits, Removed::Matches(matched));
    } else if hits.is_empty() {
        let elsewhere = others
            .par_iter()
            .find_first(|&&file| !matching_lines(&mut searcher(), pattern, &index.read_text(file)).is_empty());
        notes.remark(match elsewhere.and_then(|&file| Some((rejection(file)?, index.shown_path(file)))) {
            Some((culprit, path)) => {
                format!("no match within {}, but there is one in {path}", culprit.say(&cx_note::CommandLine))
            }
            None => {
                format!("no match in {}; try -i, or cx-sem to search by meaning", count_of(index.file_count(), "file"))
            }
        });
        // Whatever the pattern, or this would tell whether a guess was right.
        let masked = index.masked_files().iter().filter(|&&file| rejection(file).is_none()).count();
        if masked > 0 && !secrets::is_lifted() {
            notes.remark(format!("the secrets in {} are searched only with --no-mask", count_of(masked, "file")));
        }
    }
    hits.par_sort_unstable_by_key(|hit| (hit.rank, hit.file, hit.line));
    hits
}

/// Keeps the hits inside the definitions that `piped` records are in. Files that no record is in stay whole.
pub fn keep_within(index: &Index, hits: &mut Vec<Hit>, piped: &[Piped], notes: &mut Notes) {
    let mut extents: FxHashMap<FileId, Vec<RangeInclusive<u32>>> = FxHashMap::default();
    for Piped { file, record, .. } in piped.iter().filter(|piped| piped.record.role != Some(Role::Context)) {
        let (first, last) = match (record.start_line, record.line) {
            (0, 0) => (1, u32::MAX),
            (0, line) => {
                let place = place_record(index, *file, index.source(*file).first_word(line), Role::Text);
                (place.start_line, place.end_line)
            }
            (first, _) => (first, record.end_line.max(first)),
        };
        extents.entry(*file).or_default().push(first..=last);
    }
    let before = hits.len();
    hits.retain(|hit| {
        extents.get(&hit.file).is_none_or(|extents| extents.iter().any(|lines| lines.contains(&hit.line)))
    });
    if hits.is_empty() && before > 0 {
        notes.remark(format!("no match within the piped records, but {before} elsewhere in their files"));
    }
}

/// The number and the byte range of each matching line.
struct Lines(Vec<(u32, Range<usize>)>);

impl Sink for Lines {
    type Error = std::io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> Result<bool, Self::Error> {
        let start = line.absolute_byte_offset() as usize;
        self.0.push((line.line_number().unwrap_or(0) as u32, start..start + line.bytes().len()));
        Ok(true)
    }
}

fn matching_lines(searcher: &mut Searcher, pattern: &Pattern, text: &str) -> Vec<(u32, Range<usize>)> {
    let mut lines = Lines(Vec::new());
    // At a character beyond ASCII, `\b` makes the engine go on with a slower one to the end of what it was given. A
    // reader gives it little at a time. Neither a slice nor this sink can fail.
    match text.is_ascii() {
        true => searcher.search_slice(&pattern.matcher, text.as_bytes(), &mut lines).ok(),
        false => searcher.search_reader(&pattern.matcher, text.as_bytes(), &mut lines).ok(),
    };
    lines.0
}

fn hits_in(index: &Index, searcher: &mut Searcher, pattern: &Pattern, file: FileId) -> Vec<Hit> {
    let text = index.read_text(file);
    let lines = matching_lines(searcher, pattern, &text);
    if lines.is_empty() {
        return Vec::new();
    }
    let body = index.read_body(file);
    let facts = Facts { outline: index.outline(file), body: &body };
    let flagged: Vec<_> =
        facts.outline.defs.iter().filter(|def| def.flags.has(Flags::TEST | Flags::DEPRECATED)).collect();
    let roles = Roles::new(facts);
    let first_line = &text.as_bytes()[lines[0].1.clone()];
    let first_match = pattern.matcher.find(first_line).ok().flatten().map_or(&[][..], |found| &first_line[found]);
    let standing = FileStanding::of(index.path(file), lines.len(), &String::from_utf8_lossy(first_match));
    let hit = |line: u32, range: Range<u32>| {
        let is_in = |flag: Flags| flagged.iter().any(|def| def.flags.has(flag) && def.contains(range.start));
        let area = Some(index.info(file).area)
            .filter(|area| *area != Area::Source || !is_in(Flags::TEST))
            .unwrap_or(Area::Test);
        let (role, touched) = roles.at(range.clone());
        let main = touched.and_then(|name| name.def).filter(|&id| !cx_resolver::is_minor(index, DefRef { file, id }));
        let name = touched.map_or("", |name| facts.name(name.name));
        let sighting = Sighting {
            area,
            role,
            defined: main.map(|id| (facts.outline.def(id), facts.outline.owner_name(id))),
            name,
            is_whole_name: touched.is_some_and(|it| range.start <= it.at && it.at + name.len() as u32 <= range.end),
            is_data: touched.and_then(|name| name.kind).is_some_and(|kind| !kind.is_callable() && !kind.is_type()),
            is_deprecated: is_in(Flags::DEPRECATED),
        };
        Hit { file, line, role, area, at: range.start, end: range.end, touched, rank: Rank::of(&sighting, standing) }
    };
    let best_on_line = |(line, range): (u32, Range<usize>)| {
        let content = &text.as_bytes()[range.clone()];
        let content =
            content.strip_suffix(b"\n").map_or(content, |content| content.strip_suffix(b"\r").unwrap_or(content));
        let mut matches = Vec::new();
        let each = |found: grep_matcher::Match| {
            matches.push(hit(line, (range.start + found.start()) as u32..(range.start + found.end()) as u32));
            matches.len() < MATCHES_PER_LINE
        };
        pattern.matcher.find_iter(content, each).ok();
        matches
            .into_iter()
            .min_by_key(|hit| hit.rank)
            .unwrap_or_else(|| hit(line, range.start as u32..range.start as u32))
    };
    lines.into_iter().map(best_on_line).collect()
}

pub fn records(index: &Index, hits: &[Hit]) -> Vec<Found> {
    let record = |hit: &Hit| {
        let (file, at_match) = (hit.file, place_record(index, hit.file, hit.at, hit.role));
        let record = match hit.touched {
            Some(Touched { def: Some(id), kind, .. }) if kind != Some(Kind::TypeParameter) => Record {
                col: at_match.col,
                text: at_match.text,
                role: at_match.role,
                ..definition_record(index, DefRef { file, id })
            },
            Some(name) => Record { name: index.facts(file).name(name.name).to_owned(), kind: name.kind, ..at_match },
            None => at_match,
        };
        Found {
            file,
            record: Record {
                matched: index.source(file).slice(hit.at, hit.end.min(hit.at + 240)).to_owned(),
                score: hit.rank.score(),
                area: Some(hit.area),
                ..record
            },
        }
    };
    hits.par_iter().map(record).collect()
}
