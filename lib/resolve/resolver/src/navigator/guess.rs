//! What a use may refer to when the types do not tell, as after a macro or in untyped code.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cx_facts::Space;
use cx_language::Lang;
use cx_record::Area;
use cx_store::{FileId, Index};
use cx_text::words;
use rustc_hash::FxHashMap;

use crate::definition::{DefRef, has_owner, is_minor};
use crate::languages::rules_of;
use crate::paths::distance;
use crate::resolver::Cache;

/// A shorter variable is no abbreviation of a type.
const MIN_ABBREVIATION: usize = 3;

/// How a name is used, as far as that limits what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Usage<'a> {
    pub name: &'a str,
    pub is_member: bool,
    pub space: Space,
    pub lang: Lang,
    pub is_in_source: bool,
}

/// A variable or field of a file, by its words.
type Receiver = (FileId, Vec<String>);

/// The definitions that suit a usage.
#[derive(Default)]
pub struct Pool<'a> {
    /// By file.
    all: Vec<DefRef>,
    /// Those that other files may mean.
    shared: Vec<DefRef>,
    shared_by_owner: FxHashMap<&'a str, Vec<DefRef>>,
    /// By each word of their owner's name.
    by_word: OnceCell<BTreeMap<String, Vec<DefRef>>>,
    /// For each file up to two of its best candidates.
    best: Cache<FileId, Vec<DefRef>>,
    suggested: Cache<Receiver, Option<DefRef>>,
}

fn owner_name(index: &Index, def: DefRef) -> &str {
    index.outline(def.file).owner_name(def.id)
}

/// Whether `file` has the definition, or names its type.
fn is_near(index: &Index, file: FileId, def: DefRef) -> bool {
    let owner = owner_name(index, def);
    def.file == file || !owner.is_empty() && index.facts(file).find_name(owner).is_some()
}

impl<'a> Pool<'a> {
    /// The `namesakes` must be of languages that mix with that of the usage.
    pub fn new(index: &'a Index, usage: Usage<'_>, namesakes: &[DefRef]) -> Self {
        let rules = rules_of(usage.lang);
        let suits = |def: &DefRef| {
            let found = def.get(index);
            has_owner(index, *def) == usage.is_member
                && if usage.is_member {
                    rules.may_be_guessed(found, usage.space)
                } else {
                    rules.fits(found, usage.space)
                }
        };
        let is_shared = |def: &DefRef| {
            let is_test_only = usage.is_in_source && index.info(def.file).area == Area::Test;
            !is_test_only && !is_minor(index, *def)
        };
        let all: Vec<_> = namesakes.iter().copied().filter(suits).collect();
        let shared: Vec<_> = all.iter().copied().filter(is_shared).collect();
        let mut shared_by_owner = FxHashMap::<_, Vec<_>>::default();
        for &def in &shared {
            shared_by_owner.entry(owner_name(index, def)).or_default().push(def);
        }
        shared_by_owner.remove("");
        Self { all, shared, shared_by_owner, ..Self::default() }
    }

    /// The one likely candidate for a use on `receiver`, or an empty list if there is no candidate at all. It gives
    /// `None` if the spelling does not decide. A name that a library also has needs more than a lack of rivals.
    pub fn likeliest(&self, index: &'a Index, receiver: Receiver, is_in_library: bool) -> Option<Vec<DefRef>> {
        let file = receiver.0;
        let suggested = self.suggested.get(receiver, |(_, words)| self.suggested_by(index, file, words));
        if let Some(def) = suggested.filter(|def| !is_in_library || is_near(index, file, *def)) {
            return Some(vec![def]);
        }
        let best = self.best.get(file, |_| self.best_two(index, file));
        (best.is_empty() || best.len() == 1 && !is_in_library).then_some(best)
    }

    /// Every definition that `file` could mean, the nearest first.
    pub fn candidates(&self, index: &Index, file: FileId) -> Vec<DefRef> {
        let mut defs: Vec<_> = self.all.iter().copied().filter(|def| self.is_possible(index, file, *def)).collect();
        defs.sort_by_cached_key(|&def| (!is_near(index, file, def), distance(index, file, def.file), def));
        defs
    }

    fn is_possible(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        (def.file == file || self.shared.binary_search(&def).is_ok())
            && rules_of(index.info(file).code).can_see(index, file, def)
    }

    /// Up to two of the candidates that are near `file`, or failing any, of the others.
    fn best_two(&self, index: &'a Index, file: FileId) -> Vec<DefRef> {
        let facts = index.facts(file);
        let own = self.all[self.all.partition_point(|def| def.file < file)..].iter().take_while(|def| def.file == file);
        let mentioned: Vec<_> = if self.shared_by_owner.len() < facts.outline.names.len() + facts.body.names.len() {
            let owners = self.shared_by_owner.iter().filter(|(owner, _)| facts.find_name(owner).is_some());
            owners.map(|(_, defs)| defs).collect()
        } else {
            let names = facts.outline.names.iter().chain(facts.body.names.iter());
            names.filter_map(|name| self.shared_by_owner.get(name)).collect()
        };
        let near = own.chain(mentioned.into_iter().flatten().filter(|def| def.file != file));
        let is_possible = |def: &DefRef| self.is_possible(index, file, *def);
        let near: Vec<_> = near.copied().filter(is_possible).take(2).collect();
        if near.is_empty() { self.shared.iter().copied().filter(is_possible).take(2).collect() } else { near }
    }

    /// The one candidate whose type the receiver is called after.
    fn suggested_by(&self, index: &Index, file: FileId, receiver: &[String]) -> Option<DefRef> {
        let last = receiver.last().filter(|last| last.len() >= MIN_ABBREVIATION)?;
        let by_word = self.by_word.get_or_init(|| {
            let mut by_word = BTreeMap::<_, Vec<_>>::new();
            for &def in &self.all {
                for word in words::parts(owner_name(index, def)) {
                    by_word.entry(word).or_default().push(def);
                }
            }
            by_word
        });
        let abbreviated = by_word.range(last.clone()..).take_while(|(word, _)| word.starts_with(last));
        let mut suggested = None;
        for &def in abbreviated.flat_map(|(_, defs)| defs).filter(|def| self.is_possible(index, file, **def)) {
            let is_called_so = is_called_after(receiver, &words::parts(owner_name(index, def)));
            if is_called_so && suggested.is_none_or(|known| known == def) {
                suggested = Some(def);
            // `seg` may be a `Segment`, but as well a `SegmentMeta` if the file has one.
            } else if is_called_so || is_near(index, file, def) {
                return None;
            }
        }
        suggested
    }
}

fn abbreviates(short: &str, long: &str) -> bool {
    short.len() >= MIN_ABBREVIATION && long.starts_with(short)
}

/// Whether a receiver is called after a type, as `doc` or `old_doc` after `Document`.
pub fn is_called_after(receiver: &[String], owner: &[String]) -> bool {
    let mut pairs = receiver.iter().rev().zip(owner.iter().rev());
    (1..=receiver.len()).contains(&owner.len()) && pairs.all(|(short, long)| abbreviates(short, long))
}
