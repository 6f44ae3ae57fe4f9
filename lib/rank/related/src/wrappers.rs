//! What runs around the code: decorators, annotations, and the middleware of its routes.

use std::ops::Range;

use cx_language::conventions::links::{MIDDLEWARE_METHODS, ROUTE_GROUP_ENDING, ROUTE_METHOD_START, ROUTE_METHODS};
use cx_rank::related::Feature;
use cx_record::path::name_of;
use cx_record::{Area, Kind, Relation, Role};
use cx_resolver::links::{Links, used_within};
use cx_store::{FileId, Index};
use cx_text::{Source, words};

use crate::candidates::Candidates;
use crate::evidence::Evidence;

const MAX_CALL_BYTES: usize = 600;
const MAX_GROUP_DEPTH: usize = 4;

pub fn add(candidates: &mut Candidates<'_>, importers: &Links) {
    let Candidates { index, seed, .. } = *candidates;
    add_named_in(candidates, seed, &decorations(index, seed), "decorates it");
    let routers = importers.keys().filter(|file| index.info(**file).area == Area::Source);
    for &file in routers.chain([&seed]) {
        for route in routes(index, file) {
            let handler = handler_of(index, file, &route);
            if file != seed && handler.is_none_or(|(_, home)| home != seed) {
                continue;
            }
            let mut ranges = middleware_before(index, file, &route);
            ranges.push(route.call.start..handler.map_or(route.arguments_end, |(at, _)| at));
            ranges.push(route.arguments_end..route.call.end);
            let why = format!("wraps the route {} in {}", route.path, name_of(index.path(file)));
            add_named_in(candidates, file, &ranges, &why);
        }
    }
}

/// Where a route names its handler, which comes last, and the file that defines it.
fn handler_of(index: &Index, file: FileId, route: &Route<'_>) -> Option<(u32, FileId)> {
    let arguments = index.source(file).slice(route.call.start, route.arguments_end);
    let last = route.call.start + arguments.trim_end().trim_end_matches(',').rfind(',')? as u32;
    let (used, def) = used_within(index, file, std::slice::from_ref(&(last..route.arguments_end))).pop()?;
    (!route.has_inline_handler).then_some((used.at, def.file))
}

/// Adds the files that define what is named in some `ranges` of `file`.
fn add_named_in(candidates: &mut Candidates<'_>, file: FileId, ranges: &[Range<u32>], why: &str) {
    let index = candidates.index;
    for (_, def) in used_within(index, file, ranges) {
        let found = def.get(index);
        let is_data = matches!(found.kind, Kind::Field | Kind::Variant | Kind::Enum | Kind::Module);
        let is_router = ROUTE_METHODS
            .iter()
            .chain(MIDDLEWARE_METHODS.iter())
            .any(|name| def.name(index).eq_ignore_ascii_case(name));
        if !is_data && !is_router {
            let evidence = Evidence::at(Relation::Wrapper, found.at, 0, format!("{} {why}", def.name(index)));
            candidates.add(def.file, Feature::Wrapper, 1.0, evidence);
        }
    }
}

/// Each decorator, annotation or attribute that starts a line, with its arguments.
fn decorations(index: &Index, file: FileId) -> Vec<Range<u32>> {
    let marks = index.info(file).lang.spec().declarations.decorator_starts;
    let source = index.source(file);
    let decoration = |line: u32| {
        let text = source.line(line);
        let rest = marks.iter().find_map(|mark| text.trim_start().strip_prefix(mark))?;
        let start = source.line_start(line) + (text.len() - rest.len()) as u32;
        let name_end =
            start + rest.find(|c| !words::is_identifier_char(c) && !".:\\".contains(c)).unwrap_or(rest.len()) as u32;
        let has_arguments = source.slice(name_end, name_end + 1) == "(";
        Some(start..if has_arguments { arguments_end(source, name_end + 1).0 } else { name_end })
    };
    (1..=source.line_count()).filter_map(decoration).collect()
}

struct Route<'a> {
    path: &'a str,
    /// What it is registered on.
    router: &'a str,
    /// From its first argument to the end of the line on which the arguments end.
    call: Range<u32>,
    arguments_end: u32,
    has_inline_handler: bool,
}

/// Where the arguments that start at `start` end, or else where a function written among them starts, and whether so.
fn arguments_end(source: &Source, start: u32) -> (u32, bool) {
    let bytes = source.text().as_bytes().get(start as usize..).unwrap_or_default();
    let mut depth = 0;
    let mut quote = None;
    let mut last_comma = 0;
    for (at, &byte) in bytes.iter().enumerate().take(MAX_CALL_BYTES) {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != byte),
            b'"' | b'\'' | b'`' => quote = Some(byte),
            b'(' => depth += 1,
            b')' if depth == 0 => return (start + at as u32, false),
            b')' => depth -= 1,
            b',' if depth == 0 => last_comma = at,
            b'>' if bytes[..at].ends_with(b"=") => return (start + last_comma as u32, true),
            b'{' if bytes[..at].trim_ascii_end().last().is_some_and(|before| !b"(,=[:".contains(before)) => {
                return (start + last_comma as u32, true);
            }
            _ => {}
        }
    }
    (start, false)
}

/// The receiver and the method of the call that `text` ends with, just before its parenthesis.
fn callee(text: &str) -> (&str, String) {
    let before = text.trim_end_matches(words::is_identifier_char);
    let method = text[before.len()..].to_ascii_lowercase();
    let before = before.trim_end_matches(['.', ':', '-', '>']);
    (&before[before.trim_end_matches(words::is_identifier_char).len()..], method)
}

/// The calls like `router.get("/path", ...)`.
fn routes(index: &Index, file: FileId) -> Vec<Route<'_>> {
    let source = index.source(file);
    let route = |span: &cx_facts::Span| {
        let path = source.slice(span.at, span.at + span.length).trim_matches(['"', '\'', '`']);
        let before = source.slice(0, span.at).trim_end_matches(['"', '\'', '`']).trim_end().strip_suffix('(')?;
        let (router, method) = callee(before);
        if !path.contains('/') || !ROUTE_METHODS.contains(method.trim_start_matches(ROUTE_METHOD_START)) {
            return None;
        }
        let start = before.len() as u32 + 1;
        let (arguments_end, has_inline_handler) = arguments_end(source, start);
        let rest = source.text()[arguments_end as usize..].lines().next().filter(|_| !has_inline_handler);
        let call = start..arguments_end + rest.unwrap_or_default().len() as u32;
        Some(Route { path, router, call, arguments_end, has_inline_handler })
    };
    index.body(file).spans.iter().filter(|span| span.role == Role::String).filter_map(route).collect()
}

/// The arguments of the earlier `router.use(...)`, and of the groups that the router was made from.
fn middleware_before(index: &Index, file: FileId, route: &Route<'_>) -> Vec<Range<u32>> {
    let source = index.source(file);
    let outline = index.outline(file);
    let function = outline.enclosing(route.call.start).map(|id| outline.def(id)).filter(|def| def.kind.is_callable());
    let first = function.map_or(1, |def| source.line_of(def.start));
    let mut routers = vec![route.router];
    let mut ranges = Vec::new();
    for line in (first..source.line_of(route.call.start)).rev() {
        let text = source.line(line);
        let Some((head, arguments)) = text.split_once('(') else { continue };
        let (receiver, method) = callee(head);
        let assigned = head.split_once('=').and_then(|(left, _)| words::identifiers(left).last());
        let is_group = method.ends_with(ROUTE_GROUP_ENDING) && assigned.is_some_and(|name| routers.contains(&name));
        let only_for = arguments.strip_prefix(['"', '\'']).and_then(|rest| rest.split(['"', '\'']).next());
        let applies = only_for.is_none_or(|prefix| !prefix.starts_with('/') || route.path.starts_with(prefix));
        if is_group && routers.len() <= MAX_GROUP_DEPTH {
            routers.push(receiver);
        }
        if is_group || MIDDLEWARE_METHODS.contains(&method) && routers.contains(&receiver) && applies {
            let start = source.line_start(line) + head.len() as u32 + 1;
            ranges.push(start..arguments_end(source, start).0);
        }
    }
    ranges
}
