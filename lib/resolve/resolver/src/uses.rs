//! Finds the uses of one definition: those of its name, and of its aliases, that resolve to it.

use std::collections::BTreeSet;

use cx_facts::{Expr, Flags, ImportKind, LocalId, NameId, Ref, Space};
use cx_language::Lang;
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Confidence, Kind, Role};
use cx_store::{Field, FileId, Index};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::memo::MANY;
use crate::resolution::{Navigator, Resolution};
use crate::resolver::Resolver;
use crate::{DefRef, constructor_calls, guess, rules, symbol};

/// Files that share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FILES_PER_TASK: usize = 48;
/// Each task goes through the namesakes once, so there must not be a task for every few of them.
const MAX_TASKS: usize = 32;
const MAX_ALIASES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub file: FileId,
    pub at: u32,
    pub confidence: Confidence,
    /// None where a keyword or a template stands for it.
    pub name: NameId,
    pub role: Role,
    /// The method that is named here, if the use only may reach the target through it.
    pub through: Option<DefRef>,
}

impl Use {
    /// The name as it is written here.
    pub fn spelling<'a>(&self, index: &'a Index) -> &'a str {
        if self.name == NameId::NONE {
            index.source(self.file).word_at(self.at)
        } else {
            index.facts(self.file).name(self.name)
        }
    }
}

/// Which files a search looks at when it need not be complete.
pub struct Sample<'a> {
    pub max_files: usize,
    pub preferred: &'a [FileId],
}

impl Sample<'_> {
    /// Keeps the files that matter most to a definition in `home`, and gives the number of the others.
    pub fn thin(&self, index: &Index, home: FileId, files: &mut Vec<FileId>) -> usize {
        let Some(excess) = files.len().checked_sub(self.max_files) else { return 0 };
        let is_remote = |file: FileId| index.info(file).area > cx_record::Area::Test;
        let is_beside = |file: FileId, other: &FileId| {
            index.root_of(file) == index.root_of(*other) && folder_of(index.path(file)) == folder_of(index.path(*other))
        };
        files.sort_by_cached_key(|&file| {
            (
                is_remote(file),
                !self.preferred.iter().any(|other| is_beside(file, other)),
                rules::distance(index, home, file),
            )
        });
        files.truncate(self.max_files);
        files.sort();
        excess
    }
}

pub struct Uses {
    /// By file and offset.
    pub uses: Vec<Use>,
    pub unexamined_files: usize,
}

/// The uses of each of `targets`, which all have one name.
pub fn find(index: &Index, targets: &[DefRef], sample: Option<&Sample<'_>>) -> Vec<Uses> {
    search(index, targets, targets.len(), sample).0
}

/// As [`find`], and the places where the name could not be resolved and may mean a target. Each use is resolved
/// only once for all targets. Only the first `indirect` of them get the calls of the methods that they override.
pub fn search(
    index: &Index,
    targets: &[DefRef],
    indirect: usize,
    sample: Option<&Sample<'_>>,
) -> (Vec<Uses>, Vec<(FileId, u32)>) {
    let mut results: Vec<_> = targets.iter().map(|_| Uses { uses: Vec::new(), unexamined_files: 0 }).collect();
    let mut unresolved = Vec::new();
    let search = Search::new(index, targets, indirect);
    let mut queue = search.first_names();
    let mut seen = BTreeSet::new();
    while let Some(name) = queue.pop() {
        if seen.len() >= MAX_ALIASES + targets.len() || !seen.insert(name) {
            continue;
        }
        let mut files = index.files_with(Field::Used, name);
        files.retain(|&file| search.may_use(file));
        if let Some(sample) = sample {
            results[0].unexamined_files += sample.thin(index, targets[0].file, &mut files);
        }
        let chunks = files.par_chunks(FILES_PER_TASK.max(files.len().div_ceil(MAX_TASKS)));
        for task in chunks.map(|files| search.in_files(files, name)).collect::<Vec<_>>() {
            task.uses.into_iter().for_each(|(nth, found)| results[nth].uses.push(found));
            queue.extend(task.aliases);
            unresolved.extend(task.unresolved);
        }
    }
    if sample.is_none() {
        constructor_calls::find(index, targets).into_iter().for_each(|(nth, found)| results[nth].uses.push(found));
    }
    for result in &mut results {
        result.uses.sort();
        result.uses.dedup_by_key(|found| (found.file, found.at));
    }
    (results, unresolved)
}

pub fn of_local(index: &Index, file: FileId, local: LocalId) -> Vec<Use> {
    let navigator = Navigator::new(index);
    let is_it = |used: &&Ref| matches!(navigator.named(file, used), Expr::Local(id, _) if *id == local);
    let as_use = |used: &Ref| Use {
        file,
        at: used.at,
        name: used.name,
        role: used.role,
        confidence: Confidence::Exact,
        through: None,
    };
    let body = index.body(file);
    let Some(name) = body.locals.get(local.index()).map(|local| local.name) else { return Vec::new() };
    body.refs_named(name).into_iter().filter(is_it).map(as_use).collect()
}

struct Search<'a> {
    index: &'a Index,
    targets: &'a [DefRef],
    /// Which target each definition belongs to.
    positions: FxHashMap<DefRef, usize>,
    /// The files that have a target.
    homes: BTreeSet<FileId>,
    /// The targets that also get the calls of what they override.
    indirect: &'a [DefRef],
    /// Those that override each method. Where they are few, each task finds that out as it meets the methods.
    overriders: Option<Overriders>,
}

/// Positions among the targets.
type Overriders = FxHashMap<DefRef, Vec<usize>>;

/// What was found in some files.
#[derive(Default)]
struct Findings<'a> {
    uses: Vec<(usize, Use)>,
    aliases: Vec<&'a str>,
    unresolved: Vec<(FileId, u32)>,
}

impl<'a> Search<'a> {
    fn new(index: &'a Index, targets: &'a [DefRef], indirect: usize) -> Self {
        let mut positions = FxHashMap::default();
        for (nth, target) in targets.iter().enumerate() {
            positions.extend(symbol::group(index, *target).into_iter().map(|def| (def, nth)));
        }
        let indirect = &targets[..indirect];
        let overriders = (indirect.len() > MANY).then(|| {
            let (resolver, mut overriders) = (Resolver::new(index), Overriders::default());
            for (nth, &target) in indirect.iter().enumerate().filter(|(_, def)| def.get(index).kind == Kind::Method) {
                if !resolver.rules(target.file).has_implicit_interfaces() {
                    resolver.overridden(target).into_iter().for_each(|it| overriders.entry(it).or_default().push(nth));
                }
            }
            overriders
        });
        let homes = targets.iter().map(|target| target.file).collect();
        Self { index, targets, positions, homes, indirect, overriders }
    }

    /// The targets that a call of `general` may run.
    fn overriders_of(&self, r: &Resolver<'a>, general: DefRef) -> Vec<usize> {
        let is_implicit = r.rules(general.file).has_implicit_interfaces();
        if self.is_constructor(general) || is_implicit && !general.get(self.index).flags.has(Flags::DECLARATION) {
            return Vec::new();
        }
        match self.overriders.as_ref().filter(|_| !is_implicit) {
            Some(known) => known.get(&general).cloned().unwrap_or_default(),
            None => (0..self.indirect.len()).filter(|&nth| r.overrides(self.indirect[nth], general)).collect(),
        }
    }

    /// Whether a name that is written in this way can mean a target at all.
    fn may_mean_target(&self, lang: Lang, is_member: bool, space: Space) -> bool {
        let rules = rules::of(lang);
        self.positions.keys().any(|&target| {
            let found = target.get(self.index);
            let suits = match (is_member, guess::has_owner(self.index, target)) {
                _ if space == Space::Key => !found.kind.is_callable() || lang != Lang::Python,
                (true, true) => rules.member_fits(found, space, false) || rules.member_fits(found, space, true),
                // What is not known may be a module, unless the syntax says that it is a value.
                (true, false) => {
                    lang != Lang::Go && (lang, space) != (Lang::Rust, Space::Callable) && rules.fits(found, space)
                }
                (false, true) => {
                    let sees_members = rules.inherits_overloads() || matches!(lang, Lang::Ruby | Lang::C);
                    let is_member = matches!(found.kind, Kind::Field | Kind::Method);
                    (sees_members || !is_member) && rules.fits(found, space)
                }
                (false, false) => rules.fits(found, space),
            };
            suits && rules::are_compatible(lang, self.index.info(target.file).lang)
        })
    }

    fn may_use(&self, file: FileId) -> bool {
        let lang = self.index.info(file).lang;
        let sees = |target: &DefRef| {
            rules::are_compatible(lang, self.index.info(target.file).lang)
                && rules::of(lang).can_see(self.index, file, *target)
        };
        self.homes.contains(&file) || self.targets.iter().any(sees)
    }

    /// Python's `__init__` is a method like any other, but for being called by the name of its class.
    fn is_constructor(&self, def: DefRef) -> bool {
        def.get(self.index).kind == Kind::Constructor || def.name(self.index) == "__init__"
    }

    fn first_names(&self) -> Vec<&'a str> {
        let index = self.index;
        let mut names = Vec::new();
        for &target in self.targets {
            names.push(target.name(index));
            if self.is_constructor(target) {
                names.push(index.outline(target.file).owner_name(target.id));
            }
            let compiled = index.compiled().uses(target.file, target.get(index).at).into_iter();
            names
                .extend(compiled.filter_map(|(file, at)| {
                    Some(index.facts(file).name(index.facts(file).refs_at(at).first()?.name))
                }));
        }
        names.extend(self.names_of_default_exports());
        names
    }

    /// Each importer of a default export gives it a name of its own choosing.
    fn names_of_default_exports(&self) -> Vec<&'a str> {
        let index = self.index;
        let mut modules = BTreeSet::new();
        for target in self.targets.iter().filter(|target| target.get(index).parent.is_none()) {
            let (outline, path) = (index.outline(target.file), index.path(target.file));
            if outline.imports.iter().any(|import| import.kind == ImportKind::DefaultExport) {
                modules.extend([stem_of(path), name_of(folder_of(path)), "default"]);
            }
        }
        let navigator = Navigator::new(index);
        let mut names = Vec::new();
        for file in BTreeSet::from_iter(modules.iter().flat_map(|module| index.files_with(Field::Used, module))) {
            for import in index.outline(file).imports.iter().filter(|import| import.binds_name()) {
                let meaning = navigator.guessing().meaning_or_whole(file, import.value);
                if meaning.hits().iter().any(|hit| self.positions.contains_key(&hit.def)) {
                    names.push(index.outline(file).name(import.alias));
                }
            }
        }
        names
    }

    fn in_files(&self, files: &[FileId], name: &str) -> Findings<'a> {
        let navigator = Navigator::new(self.index);
        let (mut overriders, mut possible) = (FxHashMap::default(), FxHashMap::default());
        let mut findings = Findings::default();
        for &file in files {
            let (facts, lang) = (self.index.facts(file), self.index.info(file).lang);
            let Some(name) = facts.find_name(name) else { continue };
            let mut imported = BTreeSet::new();
            for used in facts.body.refs_named(name) {
                let answer = navigator.answer(file, used);
                let is_outside = answer.resolution == Some(Resolution::Outside);
                let is_open = answer.is_open || is_outside && navigator.may_be_in_subtype(file, used);
                let matches = match answer.resolution {
                    Some(Resolution::Defs(defs, sure)) => {
                        self.matches(&navigator, file, used, &defs, sure, &mut overriders)
                    }
                    _ => Vec::new(),
                };
                if matches.is_empty() && is_open {
                    let (is_member, space) = navigator.manner(file, used);
                    // After a syntax error a member may be read without its receiver.
                    let is_member =
                        is_member || self.index.source(file).slice(0, used.at).ends_with('.') && lang != Lang::Go;
                    let may_mean_target = || self.may_mean_target(lang, is_member, space);
                    if *possible.entry((lang, is_member, space)).or_insert_with(may_mean_target) {
                        findings.unresolved.push((file, used.at));
                    }
                }
                for (nth, confidence, through) in matches {
                    findings.uses.push((nth, Use { file, at: used.at, name, role: used.role, confidence, through }));
                    imported.extend((used.role == Role::Import).then_some(used.expr));
                }
            }
            if !imported.is_empty() {
                let imports = facts.outline.imports.iter().filter(|import| imported.contains(&import.value));
                findings
                    .aliases
                    .extend(imports.map(|import| facts.name(import.alias)).filter(|alias| !alias.is_empty()));
            }
        }
        findings
    }

    /// The targets that a use refers to.
    fn matches(
        &self,
        navigator: &Navigator<'a>,
        file: FileId,
        used: &Ref,
        defs: &[DefRef],
        confidence: Confidence,
        overriders: &mut Overriders,
    ) -> Vec<(usize, Confidence, Option<DefRef>)> {
        let direct = |(def, confidence)| self.positions.get(&def).map(|&nth| (nth, confidence, None));
        let mut found: Vec<_> = navigator.graded(file, defs, confidence).into_iter().filter_map(direct).collect();
        // The others of an exact answer are the same member in other types, or in other builds.
        let candidates = if confidence == Confidence::Exact { &defs[..1] } else { defs };
        let is_class = |def: &&DefRef| matches!(def.get(self.index).kind, Kind::Class | Kind::Struct);
        for &class in candidates.iter().filter(is_class).filter(|_| used.role == Role::Call) {
            let (constructors, is_certain) = navigator.constructors_called(file, used, class);
            let confidence = if is_certain { confidence } else { Confidence::Likely };
            found.extend(constructors.iter().filter_map(|def| Some((*self.positions.get(def)?, confidence, None))));
        }
        let mut listed = BTreeSet::from_iter(found.iter().map(|(nth, ..)| *nth));
        for &general in candidates {
            let overriders =
                overriders.entry(general).or_insert_with(|| self.overriders_of(&navigator.resolver, general));
            let indirect = overriders.iter().filter(|nth| listed.insert(**nth));
            found.extend(indirect.map(|&nth| (nth, Confidence::Likely, Some(general))));
        }
        found
    }
}
