//! Picks the definitions that a refactoring names, with their families and every use.

use std::collections::BTreeSet;

use cx_navigate::{ReferenceOptions, Target, look_up, references};
use cx_note::{GatherNote, Notes};
use cx_rank::WORDS;
use cx_record::{Area, Kind, Purpose};
use cx_store::{FileId, Selection};
use cx_text::{classify, words};

use crate::pick::{ESSENTIAL, Gathering, Pick, target_of};

const MAX_TARGETS: usize = 4;
/// Of the definitions that share a bare name, those in the likeliest files are taken.
const MAX_NAMESAKES: usize = 3;

impl Gathering<'_> {
    pub fn every_use(&self, likeliest: &[FileId], notes: &mut Notes) -> Vec<Pick> {
        let index = self.index;
        let mut targets = Vec::new();
        for name in names_to_change(self.task.text) {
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
        found.into_iter().map(|found| Pick::new(ESSENTIAL, Purpose::Edit, found)).collect()
    }
}

/// The words of a task's first sentence that are written as code, and the object of its verb. What follows "to" or
/// "with" is the new name, unless something is being added to it.
fn names_to_change(task: &str) -> Vec<&str> {
    let sentence = task.trim().lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let all: Vec<_> = sentence.split_whitespace().take(16).skip_while(|word| word.ends_with(':')).collect();
    let verb = all.first().map(|first| first.to_ascii_lowercase()).unwrap_or_default();
    let takes_object = verb == "rename" || verb == "inline";
    let old = all.iter().take_while(|word| verb == "add" || !WORDS.task.before_new_name.has(word));
    let mut names = Vec::new();
    let mut is_object = false;
    for (nth, word) in old.enumerate() {
        let name = word.trim_matches(|c| !words::is_identifier_char(c));
        let name = name.split('(').next().unwrap_or(name);
        let is_path = name.contains('/') || classify::lang_of(name, "").is_known();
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
            ("move helpers out of util.go", ""),
        ] {
            assert_eq!(names_to_change(task).join(" "), names, "{task}");
        }
    }
}
