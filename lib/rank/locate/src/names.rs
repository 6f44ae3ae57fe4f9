//! The names in a task, and the definitions that each may mean.

use cx_facts::Flags;
use cx_rank::WORDS;
use cx_record::{Area, Kind};
use cx_resolver::{DefRef, is_minor};
use cx_search::sem::{Line, Section, is_written_as_code};
use cx_store::{Field, FileId, Index, Lookup};
use cx_text::words;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const MAX_NAMES: usize = 80;
/// A name that more files define means none in particular, unless its owner is given.
const MAX_DEFINERS: usize = 24;
/// What is left of a definition's weight when a namesake has the owner that the task gives.
const WRONG_OWNER: f32 = 0.2;

#[derive(Default)]
pub struct Name<'a> {
    pub text: &'a str,
    /// The words that stand before it with a dot or the like.
    pub owners: Vec<&'a str>,
    /// It grows with each mention, and most with one in the title.
    pub weight: f32,
    pub is_in_title: bool,
    /// Whether a sentence writes it as code, as opposed to its being a plain word or part of an example.
    pub is_singled_out: bool,
    pub defs: Vec<NamedDef>,
    /// The files that use it.
    pub users: Vec<FileId>,
}

#[derive(Clone, Copy)]
pub struct NamedDef {
    pub def: DefRef,
    pub weight: f32,
    /// Whether the task gives its owner or module too.
    pub is_qualified: bool,
}

impl Name<'_> {
    /// How much a use of it tells.
    pub fn weight_of_use(&self) -> f32 {
        self.weight / (self.users.len() as f32 + 1.0).sqrt()
    }
}

/// The weightiest come first.
pub fn of<'a>(index: &Index, lines: &[Line<'a>]) -> Vec<Name<'a>> {
    let mut names: Vec<Name<'a>> = Vec::new();
    let mut positions = FxHashMap::default();
    for &line in lines {
        for word in line.identifiers().filter(|word| word.len() > 1 && !word.starts_with(char::is_numeric)) {
            let start = word.as_ptr().addr() - line.text.as_ptr().addr();
            if is_step_of_path(line.text, start) && words::parts(word).len() < 2 {
                continue;
            }
            let is_code = is_written_as_code(line.text, word);
            let Some(weight) = weight_of(line, word, start, is_code) else { continue };
            let text = with_ending(index, &line.text[start..], word.len());
            let position = *positions.entry(text).or_insert(names.len());
            if position == names.len() {
                names.push(Name { text, ..Name::default() });
            }
            let name = &mut names[position];
            name.weight = name.weight.hypot(weight);
            name.is_in_title |= line.section == Section::Title;
            name.is_singled_out |= is_code && matches!(line.section, Section::Title | Section::Prose);
            let owner =
                owner_before(&line.text[..start]).filter(|owner| name.owners.len() < 4 && !name.owners.contains(owner));
            name.owners.extend(owner);
        }
    }
    names.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    names.truncate(MAX_NAMES);
    index.will_look_up(names.iter().flat_map(|name| lookups_of(name.text)));
    names.par_iter_mut().for_each(|name| {
        name.defs = definitions(index, name);
        name.users = index.files_with(Field::Used, name.text);
    });
    names
}

/// The lookups for the files that use a name, and for those that define it.
pub fn lookups_of(name: &str) -> [Lookup; 2] {
    [Field::Used, Field::Defined].map(|field| Lookup::term(field, name))
}

/// Whether the word at `start` is part of a path or a host's name with a path.
fn is_step_of_path(line: &str, start: usize) -> bool {
    let is_in_path = |c: char| words::is_identifier_char(c) || ".-".contains(c);
    let (before, after) = (line[..start].trim_end_matches(is_in_path), line[start..].trim_start_matches(is_in_path));
    before.ends_with('/') || after.starts_with('/')
}

/// `None` for a word that is hardly meant as a name.
fn weight_of(line: Line<'_>, word: &str, start: usize, is_code: bool) -> Option<f32> {
    let before = line.text[..start].trim_end();
    let is_capital_in_sentence = word.starts_with(char::is_uppercase) && before.ends_with(char::is_alphabetic);
    match line.section {
        Section::Title if is_code => Some(1.0),
        Section::Prose if is_code => Some(0.6),
        Section::Code if is_code => Some(0.35),
        Section::Error if is_code => Some(0.3),
        _ if WORDS.query.stop_words.has_ignoring_case(word) => None,
        Section::Title => Some(if is_capital_in_sentence { 0.7 } else { 0.3 }),
        Section::Prose => is_capital_in_sentence.then_some(0.3),
        Section::Code | Section::Error => Some(0.1),
    }
}

/// The word that `text` starts with, and the `?` or `!` after it if that is part of a defined name.
fn with_ending<'a>(index: &Index, text: &'a str, length: usize) -> &'a str {
    let longer = text.get(..=length).filter(|longer| longer.ends_with(['?', '!']));
    longer.filter(|longer| !index.files_with(Field::Defined, longer).is_empty()).unwrap_or(&text[..length])
}

fn owner_before(text: &str) -> Option<&str> {
    let before = ["::", ".", "#", "->"].iter().find_map(|mark| text.strip_suffix(mark))?.trim_end_matches("()");
    Some(&before[before.trim_end_matches(words::is_identifier_char).len()..]).filter(|owner| !owner.is_empty())
}

fn definitions(index: &Index, name: &Name<'_>) -> Vec<NamedDef> {
    let has_in_path = |file: FileId, owner: &str| words::identifiers(index.path(file)).any(|step| step == owner);
    let mut files = index.files_with(Field::Defined, name.text);
    files.retain(|&file| index.info(file).lang.has_references() || index.info(file).area == Area::Source);
    if files.iter().any(|&file| index.info(file).area == Area::Source) {
        files.retain(|&file| index.info(file).area == Area::Source);
    }
    if files.len() > MAX_DEFINERS {
        let holders: Vec<_> = name.owners.iter().flat_map(|owner| index.files_with(Field::Defined, owner)).collect();
        files.retain(|file| holders.contains(file) || name.owners.iter().any(|owner| has_in_path(*file, owner)));
    }
    if files.len() > MAX_DEFINERS {
        return Vec::new();
    }
    let mut defs: Vec<_> = files.iter().flat_map(|&file| DefRef::named(index, file, name.text)).collect();
    defs.retain(|&def| !is_minor(index, def));
    // A forward declaration or a constructor says nothing that the class itself does not.
    let is_main =
        |def: &DefRef| !def.get(index).flags.has(Flags::DECLARATION) && def.get(index).kind != Kind::Constructor;
    if defs.iter().any(is_main) {
        defs.retain(is_main);
    }
    let is_qualified = |def: DefRef| {
        let own = index.outline(def.file).owner_name(def.id);
        name.owners
            .iter()
            .any(|owner| owner.eq_ignore_ascii_case(own) || own.is_empty() && has_in_path(def.file, owner))
    };
    let qualified = defs.iter().filter(|def| is_qualified(**def)).count();
    let weighed = |&def: &DefRef| {
        let is_qualified = is_qualified(def);
        let share = match qualified {
            0 => 1.0 / (defs.len() as f32).sqrt(),
            _ if is_qualified => 1.0 / (qualified as f32).sqrt(),
            _ => WRONG_OWNER / (defs.len() as f32).sqrt(),
        };
        NamedDef { def, weight: name.weight * share, is_qualified }
    };
    defs.iter().map(weighed).collect()
}
