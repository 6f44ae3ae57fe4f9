//! Finds the uses of one definition: those of its name, and of its aliases, that resolve to it.

use std::collections::BTreeSet;

use cx_facts::{Expr, Flags, LocalId, NameId, Ref};
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Confidence, Kind, Role};
use cx_store::{Field, FileId, Index};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::resolution::{Navigator, Resolution};
use crate::{DefRef, rules, symbol};

/// Files that share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FILES_PER_TASK: usize = 48;
const MAX_ALIASES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub file: FileId,
    pub at: u32,
    pub confidence: Confidence,
    pub name: NameId,
    pub role: Role,
    /// The method that is named here, if the use only may reach the target through it.
    pub through: Option<DefRef>,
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
    /// By file and offset. Those with confidence `name` could not be resolved.
    pub uses: Vec<Use>,
    pub unexamined_files: usize,
}

/// The uses of each of `targets`, which all have one name. Each use is resolved only once for all of them.
pub fn find(index: &Index, targets: &[DefRef], sample: Option<&Sample<'_>>) -> Vec<Uses> {
    let mut results: Vec<_> = targets.iter().map(|_| Uses { uses: Vec::new(), unexamined_files: 0 }).collect();
    let members = targets
        .iter()
        .enumerate()
        .flat_map(|(nth, target)| symbol::group(index, *target).into_iter().map(move |def| (def, nth)));
    let search = Search { index, targets, positions: members.collect() };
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
        let tasks: Vec<_> = files.par_chunks(FILES_PER_TASK).map(|files| search.in_files(files, name)).collect();
        for (uses, aliases) in tasks {
            uses.into_iter().for_each(|(nth, found)| results[nth].uses.push(found));
            queue.extend(aliases);
        }
    }
    for result in &mut results {
        result.uses.sort();
        result.uses.dedup_by_key(|found| (found.file, found.at));
    }
    results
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
    index.body(file).refs.iter().filter(is_it).map(as_use).collect()
}

struct Search<'a> {
    index: &'a Index,
    targets: &'a [DefRef],
    /// Which target each definition belongs to.
    positions: FxHashMap<DefRef, usize>,
}

impl<'a> Search<'a> {
    fn may_use(&self, file: FileId) -> bool {
        let lang = self.index.info(file).lang;
        let sees = |target: &DefRef| {
            rules::are_compatible(lang, self.index.info(target.file).lang)
                && rules::of(lang).can_see(self.index, file, *target)
        };
        self.targets.iter().any(sees)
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
            names.extend(self.names_of_default_export(target));
            let compiled = index.compiled().uses(target.file, target.get(index).at).into_iter();
            names
                .extend(compiled.filter_map(|(file, at)| {
                    Some(index.facts(file).name(index.facts(file).refs_at(at).first()?.name))
                }));
        }
        names
    }

    /// Each importer of a default export gives it a name of its own choosing.
    fn names_of_default_export(&self, target: DefRef) -> Vec<&'a str> {
        let (index, outline) = (self.index, self.index.outline(target.file));
        if target.get(index).parent.is_some()
            || !outline.imports.iter().any(|import| matches!(outline.name(import.alias), "default" | "export="))
        {
            return Vec::new();
        }
        let path = index.path(target.file);
        let modules = [stem_of(path), name_of(folder_of(path)), "default"];
        let navigator = Navigator::new(index);
        let mut names = Vec::new();
        for file in BTreeSet::from_iter(modules.iter().flat_map(|module| index.files_with(Field::Used, module))) {
            for import in &index.outline(file).imports {
                let meaning = navigator.meaning_or_whole(file, import.value);
                if meaning.hits().iter().any(|hit| hit.def == target) && !import.flags.has(Flags::STATIC) {
                    names.push(index.outline(file).name(import.alias));
                }
            }
        }
        names
    }

    fn in_files(&self, files: &[FileId], name: &str) -> (Vec<(usize, Use)>, Vec<&'a str>) {
        let navigator = Navigator::new(self.index);
        let mut overriders = FxHashMap::default();
        let (mut uses, mut aliases) = (Vec::new(), Vec::new());
        for &file in files {
            let facts = self.index.facts(file);
            let Some(name) = facts.find_name(name) else { continue };
            for used in facts.body.refs.iter().filter(|used| used.name == name) {
                for (nth, confidence, through) in self.matches(&navigator, file, used, &mut overriders) {
                    uses.push((nth, Use { file, at: used.at, name, role: used.role, confidence, through }));
                    if used.role == Role::Import && confidence == Confidence::Exact {
                        let imports = facts.outline.imports.iter().filter(|import| import.value == used.expr);
                        aliases
                            .extend(imports.map(|import| facts.name(import.alias)).filter(|alias| !alias.is_empty()));
                    }
                }
            }
        }
        (uses, aliases)
    }

    /// The targets that a use refers to.
    fn matches(
        &self,
        navigator: &Navigator<'a>,
        file: FileId,
        used: &Ref,
        overriders: &mut FxHashMap<DefRef, Vec<usize>>,
    ) -> Vec<(usize, Confidence, Option<DefRef>)> {
        let Resolution::Defs(defs, confidence) = navigator.resolve(file, used) else { return Vec::new() };
        let direct = |(def, confidence)| self.positions.get(&def).map(|&nth| (nth, confidence, None));
        let mut found: Vec<_> = navigator.graded(file, &defs, confidence).into_iter().filter_map(direct).collect();
        if confidence == Confidence::Name {
            return found;
        }
        let first = defs[0];
        if matches!(first.get(self.index).kind, Kind::Class | Kind::Struct) && used.role == Role::Call {
            let constructors = navigator.constructors(file, used, first);
            let confidence = if constructors.len() > 1 { Confidence::Likely } else { confidence };
            found.extend(constructors.iter().filter_map(|def| Some((*self.positions.get(def)?, confidence, None))));
        }
        let overriders = overriders.entry(first).or_insert_with(|| {
            let overrides =
                |&nth: &usize| !self.is_constructor(first) && navigator.resolver.overrides(self.targets[nth], first);
            (0..self.targets.len()).filter(overrides).collect()
        });
        let indirect =
            overriders.iter().filter(|nth| !found.iter().any(|(direct, ..)| direct == *nth)).collect::<Vec<_>>();
        found.extend(indirect.into_iter().map(|&nth| (nth, Confidence::Likely, Some(first))));
        found
    }
}
