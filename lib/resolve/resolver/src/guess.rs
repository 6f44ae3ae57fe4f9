//! What a use may refer to when the types do not tell, as after a macro or in untyped code.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use cx_facts::{Expr, ExprId, NameId, Ref, Space};
use cx_language::Lang;
use cx_record::{Area, Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::words;
use rustc_hash::FxHashMap;

use crate::resolution::{Navigator, Resolution};
use crate::resolver::Value;
use crate::{DefRef, rules, symbol};

/// A shorter variable is no abbreviation of a type.
const MIN_ABBREVIATION: usize = 3;

/// How a name is used, as far as that limits what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Usage<'a> {
    name: &'a str,
    is_member: bool,
    space: Space,
    lang: Lang,
    is_in_source: bool,
}

/// A variable or field of a file, by its words.
type Receiver = (FileId, Vec<String>);

/// The definitions that suit a usage.
struct Pool<'a> {
    /// By file.
    all: Vec<DefRef>,
    /// Those that other files may mean.
    shared: Vec<DefRef>,
    shared_by_owner: FxHashMap<&'a str, Vec<DefRef>>,
    /// By each word of their owner's name.
    by_word: OnceCell<BTreeMap<String, Vec<DefRef>>>,
    /// For each file up to two of its best candidates.
    best: RefCell<FxHashMap<FileId, Vec<DefRef>>>,
    suggested: RefCell<FxHashMap<Receiver, Option<DefRef>>>,
}

#[derive(Default)]
pub struct Pools<'a>(RefCell<FxHashMap<Usage<'a>, Rc<Pool<'a>>>>);

pub fn has_owner(index: &Index, def: DefRef) -> bool {
    let found = def.get(index);
    found.owner != NameId::NONE || found.parent.is_some_and(|id| index.outline(def.file).def(id).kind != Kind::Module)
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
    fn new(index: &'a Index, usage: Usage<'_>, namesakes: &[DefRef]) -> Self {
        let rules = rules::of(usage.lang);
        let suits = |def: &DefRef| {
            let found = def.get(index);
            rules::are_compatible(index.info(def.file).lang, usage.lang)
                && has_owner(index, *def) == usage.is_member
                && if usage.is_member {
                    rules.member_fits(found, usage.space, false)
                } else {
                    rules.fits(found, usage.space)
                }
        };
        let is_shared = |def: &DefRef| {
            let is_test_only = usage.is_in_source && index.info(def.file).area == Area::Test;
            !is_test_only && !symbol::is_minor(index, *def)
        };
        let all: Vec<_> = namesakes.iter().copied().filter(suits).collect();
        let shared: Vec<_> = all.iter().copied().filter(is_shared).collect();
        let mut shared_by_owner = FxHashMap::<_, Vec<_>>::default();
        shared.iter().for_each(|&def| shared_by_owner.entry(owner_name(index, def)).or_default().push(def));
        shared_by_owner.remove("");
        let (by_word, best, suggested) = Default::default();
        Self { all, shared, shared_by_owner, by_word, best, suggested }
    }

    fn is_possible(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        (def.file == file || self.shared.binary_search(&def).is_ok())
            && rules::of(index.info(file).lang).can_see(index, file, def)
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
                words::parts(owner_name(index, def))
                    .into_iter()
                    .for_each(|word| by_word.entry(word).or_default().push(def));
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

impl<'a> Navigator<'a> {
    /// Whether a use is written as the member of a value or type, and in which space.
    pub fn manner(&self, file: FileId, used: &Ref) -> (bool, Space) {
        let r = &self.resolver;
        match self.named(file, used) {
            Expr::Member { of, space, .. } => {
                (!matches!(r.value(file, *of), Value::Module(_)) && used.role != Role::Import, *space)
            }
            Expr::Name { space, .. } => (false, *space),
            Expr::Either(_) => (false, Space::Any),
            _ => (true, Space::Any),
        }
    }

    fn pool(&self, file: FileId, used: &Ref) -> Rc<Pool<'a>> {
        let (index, (is_member, space)) = (self.resolver.index, self.manner(file, used));
        let (name, info) = (index.facts(file).name(used.name), index.info(file));
        let usage = Usage { name, is_member, space, lang: info.lang, is_in_source: info.area == Area::Source };
        let make = || Rc::new(Pool::new(index, usage, &self.resolver.namesakes(name)));
        self.pools.0.borrow_mut().entry(usage).or_insert_with(make).clone()
    }

    /// Falls back on spelling. One candidate is `likely` if nothing else could be meant, here or in a library.
    /// `None` if there are candidates, but none is likely.
    pub fn guess(&self, file: FileId, used: &Ref, named: ExprId) -> Option<Resolution> {
        let (index, pool) = (self.resolver.index, self.pool(file, used));
        let is_in_library = self.resolver.rules(file).library().has_member(index.facts(file).name(used.name));
        let likely = |def| Some(Resolution::Defs(vec![def], Confidence::Likely));
        let mut suggestions = pool.suggested.borrow_mut();
        let suggestion = suggestions.entry((file, self.receiver_words(file, named)));
        let suggested = *suggestion.or_insert_with_key(|(_, receiver)| pool.suggested_by(index, file, receiver));
        if let Some(def) = suggested.filter(|def| !is_in_library || is_near(index, file, *def)) {
            return likely(def);
        }
        match pool.best.borrow_mut().entry(file).or_insert_with(|| pool.best_two(index, file))[..] {
            [] => Some(Resolution::Outside),
            [only] if !is_in_library => likely(only),
            _ => None,
        }
    }

    /// Every definition that the spelling of a use allows, the nearest first.
    pub fn by_spelling(&self, file: FileId, used: &Ref) -> Resolution {
        let (index, pool) = (self.resolver.index, self.pool(file, used));
        let mut defs: Vec<_> = pool.all.iter().copied().filter(|def| pool.is_possible(index, file, *def)).collect();
        defs.sort_by_cached_key(|&def| (!is_near(index, file, def), rules::distance(index, file, def.file), def));
        if defs.is_empty() { Resolution::Outside } else { Resolution::Defs(defs, Confidence::Name) }
    }

    /// The words of the variable or field of which `named` is a member.
    pub fn receiver_words(&self, file: FileId, named: ExprId) -> Vec<String> {
        let (r, facts) = (&self.resolver, self.resolver.index.facts(file));
        let Expr::Member { of, .. } = r.expr(file, named) else { return Vec::new() };
        words::parts(match r.expr(file, *of) {
            Expr::Local(id, _) => facts.body.locals.get(id.index()).map_or("", |local| facts.name(local.name)),
            Expr::Member { name, .. } => facts.name(*name),
            _ => "",
        })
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
