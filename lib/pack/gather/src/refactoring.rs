//! Picks the definitions that a refactoring names, with their families and every use.

use std::collections::BTreeSet;

use cx_navigate::{ReferenceOptions, Target, look_up, references};
use cx_note::{GatherNote, Notes};
use cx_rank::WORDS;
use cx_rank::gather::GATHER;
use cx_record::{Area, Kind, Purpose, Role};
use cx_store::{Field, FileId, Found, Index, Selection};
use cx_text::{classify, words};

use crate::pick::{ESSENTIAL, Gathering, Pick, target_of};

const MAX_TARGETS: usize = 4;
const MAX_FAMILY: usize = 12;
/// Of the definitions that share a bare name, those in the likeliest files are taken.
const MAX_NAMESAKES: usize = 3;
const MAX_DOUBTFUL_USES: usize = 8;

impl Gathering<'_> {
    pub fn every_use(&self, likeliest: &[FileId], notes: &mut Notes) -> Vec<Pick> {
        let index = self.index;
        let mut targets = Vec::new();
        let mut names = names_to_change(self.task.text, |name| {
            self.search.mentions().iter().any(|it| index.path(it.file).ends_with(name))
        });
        // `FooBuilder` is renamed along with `Foo`, if the task names both.
        let others = self.evidence.names.iter().filter(|other| other.is_singled_out && !other.defs.is_empty());
        let family: Vec<_> = others
            .map(|other| other.text)
            .filter(|other| names.iter().any(|it| it != other && other.contains(it)))
            .collect();
        names.extend(family.into_iter().take(MAX_FAMILY));
        for name in names {
            let ends_name = |name: &&str| {
                !index.files_with(Field::Defined, name.rsplit(['.', ':', '#']).next().unwrap_or(name)).is_empty()
            };
            let name = Some(name).filter(ends_name).unwrap_or(name.trim_end_matches(['?', '!']));
            let Ok(target) = Target::symbol(name) else { continue };
            let mut defs = look_up(index, &target).unwrap_or_default();
            defs.retain(|def| index.info(def.file).area != Area::Vendored && def.get(index).kind != Kind::Module);
            if defs.len() > MAX_NAMESAKES {
                notes.warn(GatherNote::ManyDefinitions { name: name.to_owned(), definitions: defs.len() });
                defs.retain(|def| likeliest.contains(&def.file));
                defs.sort_by_key(|def| likeliest.iter().position(|file| *file == def.file));
            }
            targets.extend(defs.into_iter().take(MAX_NAMESAKES).map(|def| target_of(index, def)));
        }
        if targets.is_empty() {
            notes.remark(GatherNote::NoDefinitionNamed);
            return Vec::new();
        }
        let options = ReferenceOptions { family: true, ..ReferenceOptions::default() };
        let found = references(index, &targets, Vec::new(), options, &Selection::default(), &mut Notes::default());
        let names = BTreeSet::from_iter(found.iter().map(|found| &found.record.name));
        notes.remark(GatherNote::Uses {
            places: found.len(),
            names: names.into_iter().take(MAX_TARGETS).cloned().collect(),
        });
        // A long text that only opens with "remove" or "move" may be about something else, and then this must cost little.
        let is_sure =
            !self.task.is_kind_guessed || self.task.is_brief() || !self.task.is_report && is_renaming(self.task.text);
        if !is_sure {
            let uses = found.into_iter().take(MAX_DOUBTFUL_USES);
            return uses.map(|found| Pick::new(GATHER.context.doubtful_use, Purpose::Caller, found)).collect();
        }
        let pick = |found: Found| {
            let order = 2 * u8::from(found.record.area == Some(Area::Source))
                + 4 * u8::from(found.record.role.is_some_and(Role::defines));
            let priority = ESSENTIAL + f32::from(order + u8::from(likeliest.contains(&found.file)));
            Pick::new(priority, Purpose::Edit, found)
        };
        found.into_iter().map(pick).collect()
    }
}

/// The files that define or use a name that the task may change.
pub fn files_with_names(index: &Index, task: &str) -> Vec<FileId> {
    let names = names_to_change(task, |_| false).into_iter().filter_map(|name| words::identifiers(name).last());
    names.flat_map(|name| [Field::Defined, Field::Used].map(|field| index.files_with(field, name))).flatten().collect()
}

fn is_renaming(task: &str) -> bool {
    words::identifiers(task).take(4).any(|word| word.to_ascii_lowercase().starts_with("renam"))
}

/// The words of a task's first sentence that are written as code, and the object of its verb. What follows "to" or
/// "with" is the new name, unless something is being added to it. `Response.json` is a member unless `is_file` knows it.
fn names_to_change(task: &str, is_file: impl Fn(&str) -> bool) -> Vec<&str> {
    let sentence = task.trim().lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let mut all: Vec<_> = sentence.split_whitespace().take(20).collect();
    // What stands before the verb is a label or a courtesy.
    let is_verb =
        |word: &&str| !word.ends_with(':') && WORDS.task.refactorings.has(&words::stem(&word.to_ascii_lowercase()));
    let labels = all.iter().take_while(|word| word.ends_with(':')).count();
    all.drain(..all.iter().take(6).position(is_verb).unwrap_or(labels));
    let verb = all.first().map(|first| first.to_ascii_lowercase()).unwrap_or_default();
    let takes_object = verb.starts_with("renam") || verb.starts_with("inlin") || all.len() <= 4;
    let old = all.iter().take_while(|word| verb == "add" || !WORDS.task.before_new_name.has(word));
    let mut names = Vec::new();
    let mut is_object = false;
    for (nth, word) in old.enumerate() {
        // What follows says where the name is.
        if !names.is_empty() && WORDS.task.before_place.has(word) {
            break;
        }
        let is_mark = |c: char| !words::is_identifier_char(c);
        let name = word.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) && c != '?' && c != '!');
        let name = name.split('(').next().unwrap_or(name);
        let is_path = name.contains('/') || classify::lang_of(name, "").is_known() && is_file(name);
        let is_written_as_code = word.contains(['`', '(']) && !word.starts_with('(')
            || name.contains(['.', ':', '#'])
            || words::parts(name).len() > 1
            || nth > 0 && all.len() <= 5 && name.starts_with(char::is_uppercase);
        let is_filler = WORDS.task.fillers.has(name);
        if !name.is_empty() && !is_path && (is_written_as_code || is_object && !is_filler) && !names.contains(&name) {
            names.push(name);
        }
        is_object = nth == 0 && takes_object || is_object && is_filler;
    }
    names.truncate(MAX_TARGETS);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_names_are_the_ones_to_change() {
        for (task, names) in [
            ("rename Foo.bar to Foo.baz", "Foo.bar"),
            ("rename the function reserve to hold", "reserve"),
            ("refactor: replace `open()` and io::Read with maxSize", "open io::Read"),
            ("add a parameter to Store.Get", "Store.Get"),
            ("Could you please rename vat to duty", "vat"),
            ("rename Response.json to parse", "Response.json"),
            ("rename User#admin? to staff?", "User#admin?"),
            ("Rename the interface `Engine` of the PromQL package to Evaluator", "Engine"),
            ("move helpers out of util.go", ""),
        ] {
            assert_eq!(names_to_change(task, |name| name == "util.go").join(" "), names, "{task}");
        }
    }
}
