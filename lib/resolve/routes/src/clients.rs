//! The places that request a route: by its URL, or by the name that the framework gives it.

use cx_record::Role;
use cx_store::{FileId, Index};
use cx_text::words;
use rayon::prelude::*;

use crate::pattern::HOLE;
use crate::table::{Endpoint, RouteId, Table};
use crate::urls::{self, Surroundings, Url};

/// A string is a route's name only on a line that has one of these.
const NAME_TAKERS: [&str; 6] = ["url", "reverse", "route", "Route", "redirect", "viewname"];
/// The options of a request are sought in so many lines after its URL.
const LINES_OF_OPTIONS: u32 = 3;

pub struct Client {
    pub file: FileId,
    pub at: u32,
    pub length: u32,
    pub verb: Option<String>,
    pub is_by_name: bool,
}

/// In the order of their files, and of the text.
pub fn clients(index: &Index, id: RouteId) -> Vec<Client> {
    let table = Table::of(index);
    let search = Search { index, table: &table, id, endpoint: table.get(id) };
    let mut found = search.by_url();
    found.extend(search.by_name());
    found.sort_by_key(|client| (client.file, client.at));
    found.dedup_by_key(|client| (client.file, index.source(client.file).line_of(client.at)));
    found
}

struct Search<'a> {
    index: &'a Index,
    table: &'a Table,
    id: RouteId,
    endpoint: &'a Endpoint,
}

impl Search<'_> {
    fn by_url(&self) -> Vec<Client> {
        let sample = self.endpoint.pattern.sample();
        let Some(word) = sample.rsplit(['/', HOLE]).find(|part| part.contains(char::is_alphanumeric)) else {
            return Vec::new();
        };
        // ASP.NET takes a path in any case, and clients write it in the lower one.
        let spellings = std::collections::BTreeSet::from([word.to_owned(), word.to_lowercase()]);
        let of_spelling = |word: &String| {
            self.places_of(word, false, |around, _| {
                urls::with_word(around, word).into_iter().find(|url| self.is_meant_by(url)).map(|url| url.verb)
            })
        };
        spellings.iter().flat_map(of_spelling).collect()
    }

    /// A path that no route has may go on from a client's base URL. That takes a call that is plainly a request.
    fn is_meant_by(&self, url: &Url) -> bool {
        let pattern = &self.endpoint.pattern;
        let verbs = Vec::from_iter(url.verb.clone());
        let is_whole = (url.is_rooted || url.verb.is_some() && url.path.contains('/')) && pattern.matches(&url.path);
        let is_end = || url.verb.is_some() && pattern.ends_with(&url.path);
        let is_whole_of = |other: &Endpoint| other.pattern.precision().0 > 0 && other.pattern.matches(&url.path);
        if is_whole {
            self.table.best(self.index, &verbs, &is_whole_of).contains(&self.id)
        } else {
            let is_taken = || url.is_rooted && !self.table.best(self.index, &verbs, &is_whole_of).is_empty();
            let rivals =
                || self.table.all().filter(|(_, other)| other.takes(&verbs) && other.pattern.ends_with(&url.path));
            let length = |other: &Endpoint| other.request.path.trim_end_matches('/').matches('/').count();
            let is_nearest = || {
                rivals().all(|(_, other)| {
                    (length(other), pattern.precision()) >= (length(self.endpoint), other.pattern.precision())
                })
            };
            self.endpoint.takes(&verbs) && is_end() && !is_taken() && is_nearest()
        }
    }

    fn by_name(&self) -> Vec<Client> {
        let name = self.endpoint.name.as_str();
        let verb_if_taken = |around: &Surroundings<'_>, column: usize| {
            let verb = urls::verb_around(around, &around.line[..column], &around.line[column..]);
            self.endpoint.takes(&Vec::from_iter(verb.clone())).then_some(verb)
        };
        // Rails makes two methods of a name.
        if let Some(stem) = name.strip_suffix("_path").filter(|_| self.index.path(self.endpoint.file).ends_with(".rb"))
        {
            return [name.to_owned(), format!("{stem}_url")]
                .iter()
                .flat_map(|method| self.places_of(method, true, verb_if_taken))
                .collect();
        }
        let is_quoted = |line: &str, column: usize| {
            line[..column].ends_with(['"', '\'']) && line[column + name.len()..].starts_with(['"', '\''])
        };
        let is_taken = |around: &Surroundings<'_>, column: usize| {
            let start = Some(&around.line[..column]).filter(|start| start.trim().len() > 1).unwrap_or(around.before);
            NAME_TAKERS.iter().any(|taker| start.contains(taker))
        };
        self.places_of(name, true, |around, column| {
            (is_quoted(around.line, column) && is_taken(around, column)).then_some(None)
        })
    }

    /// The places of `word` for which `request_at` gives the verb, known or not, of a request to this route.
    fn places_of(
        &self,
        word: &str,
        is_by_name: bool,
        request_at: impl Fn(&Surroundings<'_>, usize) -> Option<Option<String>> + Sync,
    ) -> Vec<Client> {
        let in_file = |file: FileId| {
            let source = self.index.source(file);
            let text = source.text();
            let is_whole_word = |at: usize| {
                !text[..at].ends_with(words::is_identifier_char)
                    && !text[at + word.len()..].starts_with(words::is_identifier_char)
            };
            let offsets =
                text.match_indices(word).map(|(at, _)| at).filter(|&at| is_whole_word(at)).map(|at| at as u32);
            let client = |at: u32| {
                let line = source.line_of(at);
                let after = source.slice(source.line_start(line + 1), source.line_start(line + 1 + LINES_OF_OPTIONS));
                let around = Surroundings {
                    before: if line > 1 { source.line(line - 1) } else { "" },
                    line: source.line(line),
                    after,
                };
                let column = (at - source.line_start(line)) as usize;
                let verb = around.line.get(column..column + word.len()).and_then(|_| request_at(&around, column))?;
                (!self.is_no_request(file, at)).then_some(Client {
                    file,
                    at,
                    length: word.len() as u32,
                    verb,
                    is_by_name,
                })
            };
            Vec::from_iter(offsets.filter_map(client))
        };
        let files = if word.is_empty() { Vec::new() } else { self.index.files_that_may_hold(word.as_bytes()) };
        files.into_par_iter().flat_map_iter(in_file).collect()
    }

    /// Whether a place is in a comment, an import, or the declaration of a route or a prefix.
    fn is_no_request(&self, file: FileId, at: u32) -> bool {
        let (facts, source) = (self.index.facts(file), self.index.source(file));
        let declared = facts.body.routing.iter().flat_map(|routing| {
            routing.routes.iter().map(|route| route.at).chain(routing.mounts.iter().map(|mount| mount.at))
        });
        let is_prefix = facts.body.routing.as_ref().is_some_and(|routing| !routing.prefixes.is_empty())
            && source.line(source.line_of(at)).trim_start().starts_with(['@', '[']);
        facts.span_at(at).is_some_and(|span| span.role != Role::String)
            || is_prefix
            || declared.into_iter().any(|other| source.line_of(other) == source.line_of(at))
    }
}
