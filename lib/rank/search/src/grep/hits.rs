//! Finds the matching lines of one file, and what each match is.

use std::ops::Range;

use cx_facts::{Def, Facts, Flags};
use cx_navigate::{Roles, Touched, definition_record, place_record};
use cx_record::{Area, Kind, Record, Role};
use cx_resolver::{DefRef, is_minor, symbol};
use cx_store::{FileId, Found, Index, Part};
use grep_matcher::Matcher;
use grep_searcher::Searcher;
use rayon::prelude::*;

use super::order::{FileScore, Match, Order};
use super::pattern::Pattern;

/// Of the matches on one line, this many are considered for the one to show.
const MATCHES_PER_LINE: usize = 8;
const MAX_MARKED_BYTES: u32 = 240;

/// One matching line.
#[derive(Clone, Debug)]
pub struct Hit {
    pub file: FileId,
    pub line: u32,
    pub role: Role,
    pub area: Area,
    bytes: Range<u32>,
    touched: Option<Touched>,
    pub(super) order: Order,
}

impl Hit {
    pub(super) fn kind(&self) -> Option<Kind> {
        self.touched?.kind
    }

    fn record(&self, index: &Index) -> Record {
        let Self { file, ref bytes, .. } = *self;
        let at_match = place_record(index, file, bytes.start, self.role);
        let record = match self.touched {
            Some(Touched { def: Some(id), kind, .. }) if kind != Some(Kind::TypeParameter) => Record {
                col: at_match.col,
                text: at_match.text,
                role: at_match.role,
                ..definition_record(index, DefRef { file, id })
            },
            Some(name) => Record { name: index.facts(file).name(name.name).to_owned(), kind: name.kind, ..at_match },
            None => at_match,
        };
        let matched = index.source(file).slice(bytes.start, bytes.end.min(bytes.start + MAX_MARKED_BYTES)).to_owned();
        Record { matched, score: self.order.score(), area: Some(self.area), ..record }
    }
}

pub fn records(index: &Index, hits: &[Hit]) -> Vec<Found> {
    index.will_read(hits.iter().map(|hit| hit.file), &[Part::Text]);
    // The symbol of a definition depends on its namesakes.
    let defined = hits.iter().filter_map(|hit| Some(DefRef { file: hit.file, id: hit.touched?.def? }));
    symbol::will_print(index, defined);
    hits.par_iter().map(|hit| Found { file: hit.file, record: hit.record(index) }).collect()
}

pub fn in_file(index: &Index, searcher: &mut Searcher, pattern: &Pattern, file: FileId) -> Vec<Hit> {
    let text = index.read_text(file);
    let lines = pattern.lines(searcher, &text);
    let Some((_, first_line)) = lines.first() else { return Vec::new() };
    index.spend(lines.len() * size_of::<Hit>());
    let first_line = &text.as_bytes()[first_line.clone()];
    let first_match = pattern.matcher.find(first_line).ok().flatten().map_or(&[][..], |found| &first_line[found]);
    let score = FileScore::of(index.path(file), lines.len(), &String::from_utf8_lossy(first_match));

    let body = index.read_body(file);
    let facts = Facts { outline: index.outline(file), body: &body };
    let flagged = facts.outline.defs.iter().filter(|def| def.flags.has(Flags::TEST | Flags::DEPRECATED)).collect();
    let matching = MatchingFile { index, file, facts, roles: Roles::new(facts), flagged, score };
    lines
        .into_iter()
        .map(|(line, bytes)| matching.best_hit(pattern, line, bytes.start, &text.as_bytes()[bytes]))
        .collect()
}

struct MatchingFile<'a> {
    index: &'a Index,
    file: FileId,
    facts: Facts<'a>,
    roles: Roles<'a>,
    /// The definitions that are tests or deprecated.
    flagged: Vec<&'a Def>,
    score: FileScore,
}

impl MatchingFile<'_> {
    /// The best match in the `content` of a line that begins at the offset `start`.
    fn best_hit(&self, pattern: &Pattern, line: u32, start: usize, content: &[u8]) -> Hit {
        let content = content.strip_suffix(b"\r\n").or(content.strip_suffix(b"\n")).unwrap_or(content);
        let mut hits = Vec::new();
        let add = |found: grep_matcher::Match| {
            hits.push(self.hit(line, (start + found.start()) as u32..(start + found.end()) as u32));
            hits.len() < MATCHES_PER_LINE
        };
        pattern.matcher.find_iter(content, add).ok();
        hits.into_iter().min_by_key(|hit| hit.order).unwrap_or_else(|| self.hit(line, start as u32..start as u32))
    }

    fn hit(&self, line: u32, bytes: Range<u32>) -> Hit {
        let Self { index, file, facts, .. } = *self;
        let lies_in = |flag: Flags| self.flagged.iter().any(|def| def.flags.has(flag) && def.contains(bytes.start));
        let area = match index.info(file).area {
            Area::Source if lies_in(Flags::TEST) => Area::Test,
            area => area,
        };
        let (role, touched) = self.roles.at(bytes.clone());
        let defined = touched.and_then(|name| name.def).filter(|&id| !is_minor(index, DefRef { file, id }));
        let name = touched.map_or("", |name| facts.name(name.name));
        let found = Match {
            area,
            role,
            defined: defined.map(|id| (facts.outline.def(id), facts.outline.owner_name(id))),
            name,
            is_whole_name: touched.is_some_and(|it| bytes.start <= it.at && it.at + name.len() as u32 <= bytes.end),
            is_data: touched.and_then(|name| name.kind).is_some_and(|kind| !kind.is_callable() && !kind.is_type()),
            is_deprecated: lies_in(Flags::DEPRECATED),
        };
        Hit { file, line, role, area, bytes, touched, order: Order::of(&found, self.score) }
    }
}
