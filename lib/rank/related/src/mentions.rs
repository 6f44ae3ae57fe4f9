//! Files that share a rare string or name that no import connects: a table, an event, a route, a setting, a class.

use std::collections::{BTreeMap, BTreeSet};

use cx_language::conventions::links::{BEFORE_TABLE_NAME, SCHEMA_PATH_MARKS};
use cx_rank::related::Feature;
use cx_record::{Area, Kind, Relation, Role, first_of};
use cx_store::{Field, FileId, Index};
use cx_text::words::{self, is_identifier_char};
use rayon::prelude::*;

use crate::candidates::{Candidates, Reach};
use crate::evidence::Evidence;

const MAX_CLUES: usize = 100;
/// A string in more files than this is not rare.
const MAX_HOLDERS: usize = 12;
/// The index only tells which files may hold a string; with more than this, it is taken to be common.
const MAX_POSSIBLE_HOLDERS: usize = 30;
const MAX_FILE_BYTES: u32 = 400 << 10;
const CLUE_BYTES: std::ops::RangeInclusive<usize> = 6..=80;

/// What a clue is in the given file, which decides where it counts in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    /// Counts in schemas and migrations.
    Table,
    /// Counts as the definition of a type.
    Model,
    /// Defined in code: counts in strings, and in other languages.
    Name,
    /// Counts in strings, in files that are not code, and as the definition of a type.
    Text,
}

/// A string or name of the seed that a few other files have too.
pub struct Mention {
    text: String,
    /// Those files, with the place in each.
    holders: Vec<(FileId, u32)>,
}

pub fn find(index: &Index, seed: FileId, reach: Reach) -> Vec<Mention> {
    let mut clues = Vec::from_iter(clues(index, seed));
    // Routes, events and dotted settings are the likeliest to be links.
    clues.sort_by_key(|(text, clue)| (*clue, !text.contains(['/', '.', ':', '_', '-'])));
    clues.truncate(reach.at_most(MAX_CLUES));
    let mention = |(text, clue): (String, Clue)| {
        let mut files = possible_holders(index, &text, clue);
        files.retain(|&file| file != seed && index.info(file).bytes <= MAX_FILE_BYTES);
        files.retain(|&file| index.info(file).area != Area::Vendored || index.info(seed).area == Area::Vendored);
        if files.len() > MAX_POSSIBLE_HOLDERS {
            return None;
        }
        let holders: Vec<_> =
            files.into_iter().filter_map(|file| Some((file, place(index, seed, file, &text, clue)?))).collect();
        (1..=MAX_HOLDERS).contains(&holders.len()).then_some(Mention { text, holders })
    };
    let mut mentions: Vec<_> = clues.into_par_iter().filter_map(mention).collect();
    mentions.sort_by_key(|mention| mention.holders.len());
    mentions
}

pub fn add(candidates: &mut Candidates<'_>, mentions: &[Mention]) {
    let mut by_file = BTreeMap::<_, (u32, f32, Vec<&str>)>::new();
    for mention in mentions {
        for &(file, offset) in &mention.holders {
            let (_, weight, texts) = by_file.entry(file).or_insert((offset, 0.0, Vec::new()));
            *weight += (mention.holders.len() as f32).recip();
            texts.push(&mention.text);
        }
    }
    let Candidates { index, seed, .. } = *candidates;
    for (file, (offset, weight, texts)) in by_file {
        let is_foreign =
            is_code(index, seed) && is_code(index, file) && !index.info(file).lang.mixes_with(index.info(seed).lang);
        let why = format!("also has {}", first_of(&texts, 2));
        candidates.add(
            file,
            Feature::Mentions,
            weight.ln_1p(),
            Evidence::at(Relation::Mention, offset, texts.len(), why),
        );
        if is_foreign {
            candidates.measure(file, Feature::Bridge, weight.min(1.0));
        }
    }
}

fn is_code(index: &Index, file: FileId) -> bool {
    index.info(file).parsed && index.info(file).lang.has_references()
}

fn is_schema(index: &Index, file: FileId) -> bool {
    let path = index.path(file);
    index.info(file).lang.spec().files.are_database_schemas || SCHEMA_PATH_MARKS.iter().any(|mark| path.contains(mark))
}

/// The string literals of a file of code, but for its imports. Any other file is one string.
fn strings(index: &Index, file: FileId) -> Vec<&str> {
    let source = index.source(file);
    if !is_code(index, file) {
        return vec![source.text()];
    }
    let imports = index.outline(file).import_statements();
    let spans = index.body(file).spans.iter().filter(|span| span.role == Role::String);
    let spans = spans.filter(|span| !imports.iter().any(|(start, end)| (*start..*end).contains(&span.at)));
    spans.map(|span| source.slice(span.at, span.at + span.length)).collect()
}

/// The strings and names of the seed that are worth looking for elsewhere.
fn clues(index: &Index, seed: FileId) -> BTreeMap<String, Clue> {
    let strings = strings(index, seed);
    let mut clues = BTreeMap::new();
    for token in strings.iter().flat_map(|text| tokens(text)) {
        // `cache.max_entries` is nested in a config file, and `app.jobs.SendMail` defined by its last name.
        let last = token.rsplit(['.', ':']).next().filter(|last| is_distinctive(last));
        clues.extend([token].into_iter().chain(last).map(|text| (text.to_owned(), Clue::Text)));
    }
    if is_schema(index, seed) {
        for table in tables(index.source(seed).text()) {
            clues.insert(table.to_owned(), if is_distinctive(table) { Clue::Text } else { Clue::Table });
            clues.insert(model_name(table), Clue::Model);
        }
    } else {
        clues.extend(strings.iter().flat_map(|text| tables(text)).map(|table| (table.to_owned(), Clue::Table)));
    }
    let outline = index.outline(seed);
    let top = outline.defs.iter().filter(|def| def.parent.is_none() || def.kind == Kind::Class);
    for def in top.filter(|def| def.is_symbol() && (is_code(index, seed) || def.kind.is_type())) {
        let name = outline.name(def.name);
        if def.kind.is_type() {
            clues.insert(table_name(name), Clue::Table);
        }
        if (def.kind.is_type() || def.kind == Kind::Function) && is_distinctive(name) {
            clues.insert(name.to_owned(), Clue::Name);
        }
    }
    clues
}

fn is_distinctive(text: &str) -> bool {
    let is_word = |part: &String| part.len() > 1 && part.starts_with(char::is_alphabetic);
    CLUE_BYTES.contains(&text.len())
        && (text.starts_with('/') || words::identifiers(text).flat_map(words::parts).filter(is_word).nth(1).is_some())
}

/// The names, dotted keys and fixed stretches of routes in a text.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !is_identifier_char(c) && !"./:-".contains(c)).filter(|run| !run.contains("://"));
    let trimmed =
        runs.flat_map(|run| run.split("/:")).map(|run| run.trim_matches(['.', ':', '-']).trim_end_matches('/'));
    trimmed.filter(|token| is_distinctive(token))
}

/// The tables that SQL, a migration's calls or a model's settings name.
fn tables(text: &str) -> impl Iterator<Item = &str> {
    let pairs = words::identifiers(text).zip(words::identifiers(text).skip(1));
    let is_name = |name: &str| name.len() > 3 && name.starts_with(char::is_lowercase) && name != "table";
    pairs.filter(move |(before, name)| BEFORE_TABLE_NAME.contains(before) && is_name(name)).map(|(_, name)| name)
}

/// `order_items` for `OrderItem`.
fn table_name(model: &str) -> String {
    let name = words::parts(model).join("_");
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if name.ends_with(['s', 'x']) || name.ends_with("ch") || name.ends_with("sh") => name + "es",
        None => name + "s",
    }
}

/// `OrderItem` for `order_items`.
fn model_name(table: &str) -> String {
    let plurals = [("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("s", "")];
    let singular = plurals.iter().find_map(|(many, one)| Some(format!("{}{one}", table.strip_suffix(many)?)));
    singular.as_deref().unwrap_or(table).split('_').map(cx_text::names::capitalised).collect()
}

fn possible_holders(index: &Index, text: &str, clue: Clue) -> Vec<FileId> {
    if clue == Clue::Model {
        return index.files_with(Field::Defined, text);
    }
    // The term for a whole identifier rules out far more files than trigrams do, and sooner.
    let compound =
        words::identifiers(text).filter_map(|name| words::compound(&words::parts(name))).max_by_key(String::len);
    let mut files =
        compound.map_or_else(|| index.files_that_may_hold(text.as_bytes()), |term| index.files_with_search_term(&term));
    match clue {
        Clue::Table => files.retain(|&file| is_schema(index, file)),
        Clue::Name => {
            // Its uses in code are the business of importers, and must not make it seem common.
            let users = BTreeSet::from_iter(index.files_with(Field::Used, text));
            files.retain(|file| !users.contains(file));
        }
        _ => {}
    }
    files.sort();
    files
}

/// The first place at which `text` counts in `file`.
fn place(index: &Index, seed: FileId, file: FileId, text: &str, clue: Clue) -> Option<u32> {
    let content = index.source(file).text();
    let is_whole = |at: &usize| {
        (text.starts_with('/') || !content[..*at].ends_with(is_identifier_char))
            && !content[at + text.len()..].starts_with(is_identifier_char)
    };
    let counts = |at: &u32| {
        let facts = || index.facts(file);
        let is_type = || facts().def_at(*at).is_some_and(|id| facts().outline.def(id).kind.is_type());
        let is_data = || !is_code(index, file) || facts().span_at(*at).is_some_and(|span| span.role == Role::String);
        match clue {
            Clue::Table => true,
            Clue::Model => is_type(),
            Clue::Name => is_data() || index.info(file).lang != index.info(seed).lang && is_type(),
            Clue::Text => is_data() || is_type(),
        }
    };
    content.match_indices(text).map(|(at, _)| at).filter(is_whole).map(|at| at as u32).find(counts)
}
