//! The answer for one use: the definitions that it means, and the confidence.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use cx_facts::{Expr, ExprId, Facts, LocalId, Ref, Respelling, Space};
use cx_language::Lang;
use cx_record::{Area, Confidence, Kind, Role};
use cx_store::{FileId, Index};
use cx_text::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::guess::{Pool, Usage};
use crate::languages::resolver_for;
use crate::memo::MANY;
use crate::resolver::{Cache, Doubt, Hit, Meaning, MemberUse, Module, Resolver, Value, Values};
use crate::{DefRef, symbol};

/// Of more candidates than this, none is likely.
const MAX_LIKELY: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Resolution {
    /// Never empty. The best comes first.
    Defs(Vec<DefRef>, Confidence),
    Local(LocalId),
    Module(Module),
    /// Nothing that the workspace defines.
    Outside,
}

impl Resolution {
    fn of(defs: Vec<DefRef>, confidence: Confidence) -> Self {
        if defs.is_empty() { Self::Outside } else { Self::Defs(defs, confidence) }
    }
}

#[derive(Clone)]
pub struct Answer {
    /// `None` if only the spelling is left to go by, and it fits several definitions.
    pub resolution: Option<Resolution>,
    /// Whether something else of that name may be meant.
    pub is_open: bool,
}

impl Answer {
    fn settled(resolution: Resolution) -> Self {
        Self { resolution: Some(resolution), is_open: false }
    }
}

/// What a name means, and what that was found to come to for each list of arguments.
struct Lookup<'a> {
    meaning: Meaning<'a>,
    doubt: Doubt,
    answers: RefCell<FxHashMap<Option<Values<'a>>, Answer>>,
}

#[derive(PartialEq, Eq, Hash)]
enum LookupKey<'a> {
    Expr(FileId, ExprId),
    Constructors(DefRef),
    /// A type's own member is the same wherever it is used.
    Member(Lang, Value<'a>, &'a str, Space),
}

/// Answers for the uses in any files, on one thread.
pub struct Navigator<'a> {
    pub resolver: Resolver<'a>,
    pools: Cache<Usage<'a>, Rc<Pool<'a>>>,
    /// The look-ups that found very many overloads, which cost too much to go through for each call.
    lookups: RefCell<FxHashMap<LookupKey<'a>, Rc<Lookup<'a>>>>,
    guessing: OnceCell<Box<Self>>,
    with_installed: OnceCell<Box<Self>>,
    /// Whether a name that is known to be outside the workspace is followed into the installed dependencies.
    pub(crate) follows_outside: bool,
}

impl<'a> Navigator<'a> {
    pub fn new(index: &'a Index) -> Self {
        let resolver = resolver_for(index);
        Self {
            resolver,
            pools: Cache::default(),
            lookups: RefCell::default(),
            guessing: OnceCell::new(),
            with_installed: OnceCell::new(),
            follows_outside: false,
        }
    }

    /// A navigator for what the user points at, which may well be a name from a dependency.
    pub fn following_outside(index: &'a Index) -> Self {
        Self { follows_outside: true, ..Self::new(index) }
    }

    /// A navigator that takes a module which it cannot find to be the file that the end of its path spells.
    pub fn guessing(&self) -> &Self {
        self.guessing.get_or_init(|| {
            let mut navigator = Self::new(self.resolver.index);
            navigator.resolver.guesses_modules = true;
            Box::new(navigator)
        })
    }

    /// A navigator that also reads the installed dependencies, if the query allows that.
    pub fn with_installed(&self) -> Option<&Self> {
        let make = || {
            let mut navigator = Self::new(self.resolver.index);
            navigator.resolver.reads_installed = true;
            Box::new(navigator)
        };
        self.resolver.index.reads_installed().then(|| &**self.with_installed.get_or_init(make))
    }

    /// The expression that names something, and the arguments that it is called with.
    pub fn callee(&self, file: FileId, expr: ExprId) -> (ExprId, Option<&'a [ExprId]>) {
        match self.resolver.expr(file, expr) {
            Expr::Call { callee, args } => (*callee, Some(args)),
            _ => (expr, None),
        }
    }

    /// The expression that a use names, without any call around it.
    pub fn named(&self, file: FileId, used: &Ref) -> &'a Expr {
        self.resolver.expr(file, self.callee(file, used.expr).0)
    }

    /// What an expression means, with a module that is one function or class taken as that.
    pub fn meaning_or_whole(&self, file: FileId, expr: ExprId) -> Meaning<'a> {
        let r = &self.resolver;
        let meaning = match r.expr(file, expr) {
            // A function's own imports or definitions, one in each branch.
            Expr::Either(parts) => r.any_of(parts.iter().map(|part| r.meaning(file, *part))),
            _ => r.meaning(file, expr),
        };
        let whole = meaning.modules().next().and_then(|module| r.rules(file).whole(r, module));
        whole.unwrap_or(meaning)
    }

    /// Where only the spelling is left to go by, this gives every candidate, with confidence `name`.
    pub fn resolve(&self, file: FileId, used: &Ref) -> Resolution {
        let by_spelling =
            || Resolution::of(self.pool(file, used).candidates(self.resolver.index, file), Confidence::Name);
        self.answer(file, used).resolution.unwrap_or_else(by_spelling)
    }

    /// The best definition for a use, if that is at least likely.
    pub fn best(&self, file: FileId, used: &Ref) -> Option<DefRef> {
        if let Resolution::Defs(defs, _) = self.answer(file, used).resolution? { Some(defs[0]) } else { None }
    }

    pub fn answer(&self, file: FileId, used: &Ref) -> Answer {
        let (named, args) = self.callee(file, used.expr);
        if let Expr::Local(id, _) = self.resolver.expr(file, named) {
            return self.of_local(file, *id);
        }
        if let Some(compiled) = self.compiled(file, used) {
            return Answer::settled(compiled);
        }
        let lookup = self.look_up(file, named);
        if let Some(answer) = self.found(file, named, args, &lookup) {
            return answer;
        }
        let mut is_unknown = lookup.meaning == Meaning::Unknown || lookup.doubt.has(Doubt::OPEN);
        // The table of the library is quicker and simpler than the real thing, so that is read only as a last resort.
        if let Some(further) = self.with_installed().filter(|_| is_unknown || self.follows_outside)
            && let Some(answer) = further.found(file, named, args, &further.look_up(file, named))
            && (!answer.is_open || self.follows_outside && !is_unknown)
        {
            return answer;
        }
        if lookup.doubt.has(Doubt::UNFOUND) {
            let guessed = self.guessing().look_up(file, named);
            is_unknown |= guessed.meaning == Meaning::Unknown;
            let answer = self.guessing().found(file, named, args, &guessed);
            if let Some(Resolution::Defs(defs, _)) = answer.and_then(|answer| answer.resolution) {
                return Answer::settled(Resolution::Defs(defs, Confidence::Likely));
            }
        }
        if is_unknown {
            Answer { resolution: self.guess(file, used, named), is_open: true }
        } else {
            Answer { resolution: Some(Resolution::Outside), is_open: lookup.doubt.has(Doubt::UNFOUND) }
        }
    }

    /// A local stands for a function of the same name if one word both takes that and declares the local, as in
    /// `const { save } = useStore()`.
    fn of_local(&self, file: FileId, id: LocalId) -> Answer {
        let r = &self.resolver;
        let facts = r.index.facts(file);
        let taken = Self::taken_by(facts, id).filter(|taken| !matches!(self.named(file, taken), Expr::Local(..)));
        let is_registered = taken.is_some_and(|taken| matches!(self.named(file, taken), Expr::Registered { .. }));
        let answer = taken.map(|taken| self.answer(file, taken));
        let stands_for_it = |answer: &Answer| matches!(&answer.resolution, Some(Resolution::Defs(defs, _)) if is_registered || r.keeps_identity(defs[0]));
        answer.filter(stands_for_it).unwrap_or(Answer::settled(Resolution::Local(id)))
    }

    /// The use that stands at the very place where a local is declared.
    fn taken_by(facts: Facts<'a>, id: LocalId) -> Option<&'a Ref> {
        let local = facts.body.locals.get(id.index())?;
        facts.body.refs_within(local.at..local.at + 1).iter().find(|used| used.name == local.name)
    }

    /// Without static types, a member that a class lacks may be a subclass's, and not that of its base in a library.
    pub fn may_be_in_subtype(&self, file: FileId, used: &Ref) -> bool {
        let r = &self.resolver;
        let Expr::Member { of, name, .. } = self.named(file, used) else { return false };
        r.rules(file).profile().is_dynamic && r.subtype_has(&r.value(file, *of), r.name(file, *name))
    }

    fn look_up(&self, file: FileId, named: ExprId) -> Rc<Lookup<'a>> {
        let r = &self.resolver;
        let shared_key = || match r.expr(file, named) {
            Expr::Member { of, name, space } => {
                let (receiver, doubt) = r.doubted(|| r.value(file, *of));
                let key = LookupKey::Member(r.index.info(file).code, receiver, r.name(file, *name), *space);
                (doubt == Doubt::default()).then_some(key)
            }
            _ => None,
        };
        if !self.lookups.borrow().is_empty() {
            let mut keys = shared_key().into_iter().chain([LookupKey::Expr(file, named)]);
            if let Some(known) = keys.find_map(|key| self.lookups.borrow().get(&key).cloned()) {
                return known;
            }
        }
        let (meaning, doubt) = r.doubted(|| self.meaning_or_whole(file, named));
        let lookup = Rc::new(Lookup { meaning, doubt, answers: RefCell::default() });
        if lookup.meaning.hits().len() > MANY {
            let is_own_member = |key: &LookupKey<'a>| match key {
                LookupKey::Member(_, of, name, space) => r.member(r.rules(file), of, name, *space) == lookup.meaning,
                _ => false,
            };
            let key = shared_key().filter(is_own_member).unwrap_or(LookupKey::Expr(file, named));
            self.lookups.borrow_mut().insert(key, lookup.clone());
        }
        lookup
    }

    /// The answer for a name that means something in the workspace.
    fn found(&self, file: FileId, named: ExprId, args: Option<&[ExprId]>, lookup: &Lookup<'a>) -> Option<Answer> {
        let r = &self.resolver;
        let hits = lookup.meaning.hits();
        let Some(first) = hits.first() else {
            let mut modules = lookup.meaning.modules();
            let resolution = Some(Resolution::Module(modules.next()?.clone()));
            return Some(Answer { resolution, is_open: lookup.doubt.has(Doubt::OPEN) || modules.next().is_some() });
        };
        let args = args.filter(|_| r.rules(file).profile().has_overloads && r.def(first.def).kind.is_callable());
        let has_labels = || args.into_iter().flatten().any(|arg| matches!(r.expr(file, *arg), Expr::Labelled { .. }));
        if hits.len() <= MANY || has_labels() {
            return Some(self.choose(file, named, args, lookup));
        }
        let mut answers = lookup.answers.borrow_mut();
        let answer = answers.entry(args.map(|args| r.values(file, args)));
        Some(answer.or_insert_with(|| self.choose(file, named, args, lookup)).clone())
    }

    /// Narrows the definitions that were found by the arguments, and grades what is left.
    fn choose(&self, file: FileId, named: ExprId, args: Option<&[ExprId]>, lookup: &Lookup<'a>) -> Answer {
        let r = &self.resolver;
        let mut hits = lookup.meaning.hits();
        let is_one_of_several = lookup.doubt.has(Doubt::SEVERAL);
        let mut is_open = lookup.doubt.has(Doubt::OPEN);
        let mut chosen: Vec<Hit<'a>>;
        if let Some(args) = args {
            let sets = if is_one_of_several { r.rival_sets(file, hits) } else { vec![hits] };
            chosen = sets.into_iter().flat_map(|set| r.choose_overload(file, set, args, args.len())).collect();
            if r.misfits(file, &chosen[0], args) {
                is_open = true;
                chosen.splice(..0, self.fitting_extensions(file, named, args));
            }
            hits = &chosen;
        }
        let mut seen = FxHashSet::default();
        let main = |hit: &Hit<'a>| {
            let def = r.forwarded(hit.def);
            if hits.len() > 1 { symbol::main(r.index, def) } else { def }
        };
        let defs: Vec<_> = hits.iter().map(main).filter(|def| seen.insert(*def)).collect();
        if defs.len() > MAX_LIKELY {
            return Answer { resolution: None, is_open: true };
        }
        let is_shared = || !is_one_of_several && self.is_in_every_alternative(file, named, r.name_of(defs[0]));
        let is_built = |def: &DefRef| r.rules(file).is_built_with(r.index, file, def.file);
        let is_chosen_by_build = || is_built(&defs[0]) && !defs[1..].iter().any(is_built);
        let is_exact = !is_open && (defs.len() == 1 || is_shared() || is_chosen_by_build());
        let confidence = if is_exact { Confidence::Exact } else { Confidence::Likely };
        Answer { resolution: Some(Resolution::Defs(defs, confidence)), is_open }
    }

    /// Whether `named` is a member of a declared union, each of whose alternatives has it.
    fn is_in_every_alternative(&self, file: FileId, named: ExprId, name: &'a str) -> bool {
        let r = &self.resolver;
        let Expr::Member { of, space: Space::Value, .. } = r.expr(file, named) else { return false };
        let has_it = |one: &Value<'a>| r.member(r.rules(file), one, name, Space::Value) != Meaning::Unknown;
        r.rules(file).profile().has_union_types && r.value(file, *of).alternatives().iter().all(has_it)
    }

    /// The extension functions that take a call for which the type's own method is unfit.
    fn fitting_extensions(&self, file: FileId, named: ExprId, args: &[ExprId]) -> Vec<Hit<'a>> {
        let r = &self.resolver;
        let Expr::Member { of, name, space } = r.expr(file, named) else { return Vec::new() };
        let used = MemberUse { file, of: &r.value(file, *of), name: r.name(file, *name), space: *space };
        let found = r.rules(file).fallback_member(r, used);
        let mut hits = r.choose_overload(file, found.unwrap_or_default().hits(), args, args.len());
        hits.retain(|hit| !r.misfits(file, hit, args));
        hits
    }

    /// Each definition of a resolution with its own confidence: one that only another build would use is `likely`.
    pub fn graded(&self, file: FileId, defs: &[DefRef], confidence: Confidence) -> Vec<(DefRef, Confidence)> {
        let is_built = |def: &DefRef| self.resolver.rules(file).is_built_with(self.resolver.index, file, def.file);
        let has_choice = defs.len() > 1 && defs.iter().any(is_built);
        let grade =
            |def: &DefRef| if has_choice && !is_built(def) { confidence.max(Confidence::Likely) } else { confidence };
        defs.iter().map(|def| (*def, grade(def))).collect()
    }

    /// A compiler's answer, if there is one for this text and it is a definition that cx knows.
    fn compiled(&self, file: FileId, used: &Ref) -> Option<Resolution> {
        let index = self.resolver.index;
        let sites = index.scip().definitions(file, used.at)?;
        if sites.is_empty() {
            // What is outside the compiler's project may still be in the workspace.
            let is_known = self.meaning_or_whole(file, self.callee(file, used.expr).0).inside().is_some();
            return (!is_known).then_some(Resolution::Outside);
        }
        let mut defs = Vec::new();
        for (file, at) in sites {
            let outline = index.outline(file);
            let id = outline.named_within(at..at + 1).find(|&id| outline.def(id).is_symbol())?;
            // A call of a class is a use of the class, from which its constructor follows.
            let class = outline.def(id).parent.filter(|_| outline.def(id).kind == Kind::Constructor);
            let def = symbol::main(index, DefRef { file, id: class.unwrap_or(id) });
            defs.extend((!defs.contains(&def)).then_some(def));
        }
        Some(Resolution::Defs(defs, Confidence::Exact))
    }

    /// The constructors that a call of `class` may run.
    pub fn constructors(&self, file: FileId, used: &Ref, class: DefRef) -> Vec<DefRef> {
        self.constructors_called(file, used, class).0
    }

    /// The same, and whether there is just one and it takes the arguments.
    pub fn constructors_called(&self, file: FileId, used: &Ref, class: DefRef) -> (Vec<DefRef>, bool) {
        let r = &self.resolver;
        let known = self.lookups.borrow().get(&LookupKey::Constructors(class)).cloned();
        let lookup = known.unwrap_or_else(|| {
            let meaning = Meaning::of(r.constructors(&Value::object(class))).unwrap_or_default();
            let lookup = Rc::new(Lookup { meaning, doubt: Doubt::default(), answers: RefCell::default() });
            if lookup.meaning.hits().len() > MANY {
                self.lookups.borrow_mut().insert(LookupKey::Constructors(class), lookup.clone());
            }
            lookup
        });
        let hits = lookup.meaning.hits();
        let Some(args) = self.callee(file, used.expr).1 else {
            return (hits.iter().map(|hit| hit.def).collect(), hits.len() == 1);
        };
        let chosen = r.choose_overload(file, hits, args, args.len());
        let fits = |only| !r.rules(file).profile().has_overloads || !r.misfits(file, only, args);
        (chosen.iter().map(|hit| hit.def).collect(), matches!(&chosen[..], [only] if fits(only)))
    }

    /// Whether a use is written as the member of a value or type, and in which space.
    pub fn manner(&self, file: FileId, used: &Ref) -> (bool, Space) {
        let r = &self.resolver;
        match self.named(file, used) {
            Expr::Member { of, space, .. } => {
                (!matches!(r.value(file, *of), Value::Module(_)) && used.role != Role::Import, *space)
            }
            Expr::Name { space, .. } => (false, *space),
            Expr::Either(_) | Expr::Registered { .. } | Expr::ClassOf(_) => (false, Space::Any),
            _ => (true, Space::Any),
        }
    }

    /// The name of a use, as its definition would spell it.
    fn meant_name(&self, file: FileId, used: &Ref) -> &'a str {
        let facts = self.resolver.index.facts(file);
        let is_respelled =
            |meant| facts.body.respellings.binary_search(&Respelling { meant, written: used.name }).is_ok();
        facts.name(match *self.named(file, used) {
            Expr::Member { name, .. } | Expr::Name { name, .. } if is_respelled(name) => name,
            _ => used.name,
        })
    }

    /// The definitions that the spelling of a use allows.
    fn pool(&self, file: FileId, used: &Ref) -> Rc<Pool<'a>> {
        let index = self.resolver.index;
        let (is_member, space) = self.manner(file, used);
        let name = self.meant_name(file, used);
        let info = index.info(file);
        let usage = Usage { name, is_member, space, lang: info.code, is_in_source: info.area == Area::Source };
        let namesakes = || Vec::from_iter(DefRef::named_among(index, name, |lang| lang.mixes_with(usage.lang)));
        self.pools.get(usage, |_| Rc::new(Pool::new(index, usage, &namesakes())))
    }

    /// Falls back on spelling. It gives `None` if there are candidates, but none is likely.
    fn guess(&self, file: FileId, used: &Ref, named: ExprId) -> Option<Resolution> {
        let index = self.resolver.index;
        let is_in_library = self.resolver.rules(file).library().has_member(self.meant_name(file, used));
        let defs = self.pool(file, used).likeliest(index, (file, self.receiver_words(file, named)), is_in_library)?;
        Some(Resolution::of(defs, Confidence::Likely))
    }

    /// The words of the variable or field of which `named` is a member.
    pub fn receiver_words(&self, file: FileId, named: ExprId) -> Vec<String> {
        let r = &self.resolver;
        let facts = r.index.facts(file);
        let Expr::Member { of, .. } = r.expr(file, named) else { return Vec::new() };
        words::parts(match r.expr(file, *of) {
            Expr::Local(id, _) => facts.body.locals.get(id.index()).map_or("", |local| facts.name(local.name)),
            Expr::Member { name, .. } => facts.name(*name),
            _ => "",
        })
    }
}
