//! Finds the uses that spell the name of a definition, or an alias of it, and that resolve to it.

use std::collections::BTreeSet;

use cx_facts::{Flags, ImportKind, NameId, Ref, Space};
use cx_language::Lang;
use cx_language::conventions::keywords;
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{Confidence, Kind, Role};
use cx_store::{Field, FileId, Index, Lookup, Part};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::found::{Sample, Use, Uses};
use crate::definition::has_owner;
use crate::languages::{resolver_for, rules_of};
use crate::memo::{self, MANY};
use crate::navigator::{Navigator, Resolution};
use crate::paths::files_above;
use crate::resolver::Resolver;
use crate::{DefRef, symbol};

/// Files that share a resolver. The number is fixed, so that the number of cores cannot change an answer.
const FILES_PER_TASK: usize = 48;
/// Each task goes through the namesakes once, so there must not be a task for every few of them.
const MAX_TASKS: usize = 32;
const MAX_ALIASES: usize = 32;

/// The uses of each target, not yet in order, and the places where the name could not be resolved.
pub fn search(index: &Index, targets: &[DefRef], indirect: usize, sample: Option<&Sample<'_>>) -> (Vec<Uses>, Places) {
    let mut results: Vec<_> = targets.iter().map(|_| Uses::default()).collect();
    let mut unresolved = Vec::new();
    let search = Search::new(index, targets, indirect);
    let mut queue = search.first_names();
    let mut seen = BTreeSet::new();
    while let Some(name) = queue.pop() {
        if seen.len() >= MAX_ALIASES + targets.len() || !seen.insert(name.clone()) {
            continue;
        }
        let mut files = index.files_with(Field::Used, &name);
        files.retain(|&file| search.may_use(file));
        if let Some(sample) = sample {
            results[0].unexamined_files += sample.thin(index, targets[0].file, &mut files);
        }
        index.will_read(files.iter().copied(), &[Part::Outline, Part::Body]);
        let chunks = files.par_chunks(FILES_PER_TASK.max(files.len().div_ceil(MAX_TASKS)));
        for findings in chunks.map(|files| search.in_files(files, &name)).collect::<Vec<_>>() {
            for (nth, found) in findings.uses {
                results[nth].uses.push(found);
            }
            queue.extend(findings.aliases.into_iter().map(str::to_owned));
            unresolved.extend(findings.unresolved);
        }
    }
    (results, unresolved)
}

/// Each is a file and an offset in it.
pub type Places = Vec<(FileId, u32)>;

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

/// For each method, the positions among the targets of those that override it.
type Overriders = FxHashMap<DefRef, Vec<usize>>;

fn all_overriders(index: &Index, targets: &[DefRef]) -> Overriders {
    let resolver = resolver_for(index);
    let mut overriders = Overriders::default();
    for (nth, &target) in targets.iter().enumerate() {
        if target.get(index).kind == Kind::Method && !resolver.rules(target.file).profile().has_implicit_interfaces {
            for general in resolver.overridden(target) {
                overriders.entry(general).or_default().push(nth);
            }
        }
    }
    overriders
}

/// The definitions that a file imports, each with the name that it gives them.
struct Imported(Vec<(DefRef, NameId)>);

impl Imported {
    fn by(navigator: &Navigator<'_>, file: FileId) -> Self {
        let mut imported = Vec::new();
        for import in navigator.resolver.outline(file).imports.iter().filter(|import| import.binds_name()) {
            let meaning = navigator.guessing().meaning_or_whole(file, import.value);
            imported.extend(meaning.hits().iter().map(|hit| (hit.def, import.alias)));
        }
        Self(imported)
    }
}

/// What was found in some files.
#[derive(Default)]
struct Findings<'a> {
    uses: Vec<(usize, Use)>,
    aliases: Vec<&'a str>,
    unresolved: Places,
}

impl<'a> Search<'a> {
    fn new(index: &'a Index, targets: &'a [DefRef], indirect: usize) -> Self {
        let mut positions = FxHashMap::default();
        let r = resolver_for(index);
        for (nth, target) in targets.iter().enumerate() {
            positions.extend(symbol::group(index, *target).into_iter().map(|def| (def, nth)));
            positions.entry(r.forwarded(*target)).or_insert(nth);
        }
        let indirect = &targets[..indirect];
        let overriders = (indirect.len() > MANY).then(|| all_overriders(index, indirect));
        let homes = targets.iter().map(|target| target.file).collect();
        Self { index, targets, positions, homes, indirect, overriders }
    }

    /// The targets that a call of `general` may run.
    fn overriders_of(&self, r: &Resolver<'a>, general: DefRef) -> Vec<usize> {
        let is_implicit = r.rules(general.file).profile().has_implicit_interfaces;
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
        let rules = rules_of(lang);
        let spec = lang.spec();
        self.positions.keys().any(|&target| {
            let found = target.get(self.index);
            let suits = match (is_member, has_owner(self.index, target)) {
                _ if space == Space::Key => !found.kind.is_callable() || spec.members.keys_may_mean_methods,
                (true, true) => rules.may_be_guessed(found, space) || rules.member_fits(found, space, true),
                // What is not known may be a module, unless the syntax says that it is a value.
                (true, false) => {
                    let is_on_value =
                        lang.package_is_folder() || spec.calls.dot_is_for_values && space == Space::Callable;
                    !is_on_value && rules.fits(found, space)
                }
                (false, true) => {
                    let is_member = matches!(found.kind, Kind::Field | Kind::Method);
                    (spec.members.are_in_scope || !is_member) && rules.fits(found, space)
                }
                (false, false) => rules.fits(found, space),
            };
            suits && lang.mixes_with(self.index.info(target.file).code)
        })
    }

    fn may_use(&self, file: FileId) -> bool {
        let lang = self.index.info(file).code;
        let sees = |target: &DefRef| {
            lang.mixes_with(self.index.info(target.file).code) && rules_of(lang).can_see(self.index, file, *target)
        };
        // A definition's own repository may hand it on under another name.
        let is_at_home = || self.homes.iter().any(|&home| self.index.root_of(home) == self.index.root_of(file));
        self.homes.contains(&file) || (self.index.may_be_listed(file) || is_at_home()) && self.targets.iter().any(sees)
    }

    /// An initialiser may be a method like any other, but for being called by the name of its class.
    fn is_constructor(&self, def: DefRef) -> bool {
        def.get(self.index).kind == Kind::Constructor || def.name(self.index) == keywords::INITIALISER
    }

    /// The names to search for, before any alias has turned up.
    fn first_names(&self) -> Vec<String> {
        let index = self.index;
        let r = resolver_for(index);
        let mut names = Vec::new();
        let mut made_names = Vec::new();
        for &target in self.targets {
            names.push(target.name(index));
            names.extend(r.registered_names(target));
            made_names.extend(r.rules(target.file).other_names(&r, target));
            if self.is_constructor(target) {
                names.push(index.outline(target.file).owner_name(target.id));
            }
            for (file, at) in index.scip().uses(target.file, target.get(index).at) {
                let facts = index.facts(file);
                names.extend(facts.refs_at(at).first().map(|used| facts.name(used.name)));
            }
        }
        names.extend(self.names_of_default_exports());
        made_names.into_iter().chain(names.into_iter().map(str::to_owned)).collect()
    }

    /// Each importer of a default export gives it a name of its own choosing.
    fn names_of_default_exports(&self) -> Vec<&'a str> {
        let index = self.index;
        let mut modules = BTreeSet::new();
        for target in self.targets.iter().filter(|target| target.get(index).parent.is_none()) {
            let path = index.path(target.file);
            if index.outline(target.file).imports.iter().any(|import| import.kind == ImportKind::DefaultExport) {
                modules.extend([stem_of(path), name_of(folder_of(path)), keywords::DEFAULT_EXPORT]);
            }
        }
        let mut files = BTreeSet::from_iter(modules.iter().flat_map(|module| index.files_with(Field::Used, module)));
        files.retain(|&file| self.homes.iter().any(|&home| index.info(file).code.mixes_with(index.info(home).code)));
        if index.is_published() && !files.is_empty() {
            let roots = self.roots_that_may_import();
            files.retain(|&file| roots.contains(&index.root_of(file)));
        }
        index.will_read(files.iter().copied(), &[Part::Outline]);
        let navigator = Navigator::new(index);
        let mut names = Vec::new();
        for file in files {
            // A query about many components comes to the same files for each of them.
            let imported = memo::keep(index, file.0.to_string(), || Imported::by(&navigator, file), |_| true);
            let of_targets = imported.0.iter().filter(|(def, _)| self.positions.contains_key(def));
            names.extend(of_targets.map(|(_, alias)| index.outline(file).name(*alias)));
        }
        names
    }

    /// One published repository reaches another's module only by the name of its package.
    fn roots_that_may_import(&self) -> BTreeSet<usize> {
        let index = self.index;
        let manifests = self.homes.iter().flat_map(|&home| files_above(index, home, "package.json"));
        let packages = BTreeSet::from_iter(manifests.map(|file| index.outline(file).name(index.outline(file).package)));
        let naming = packages
            .into_iter()
            .filter(|name| !name.is_empty())
            .flat_map(|name| index.files_for(&Lookup::Word(name.into())));
        let naming = naming.filter(|&file| index.may_be_listed(file) && name_of(index.path(file)) == "package.json");
        naming.chain(self.homes.iter().copied()).map(|file| index.root_of(file)).collect()
    }

    fn in_files(&self, files: &[FileId], name: &str) -> Findings<'a> {
        let mut navigator = Navigator::new(self.index);
        navigator.follows_outside = self.homes.iter().any(|&home| self.index.is_installed(home));
        let mut overriders = Overriders::default();
        let mut possible = FxHashMap::default();
        let mut findings = Findings::default();
        for &file in files {
            let facts = self.index.facts(file);
            let lang = self.index.info(file).code;
            let Some(name) = facts.find_name(name) else { continue };
            let mut imported = BTreeSet::new();
            for used in facts.body.refs_meaning(name) {
                let answer = navigator.answer(file, used);
                let is_outside = answer.resolution == Some(Resolution::Outside);
                let is_open = answer.is_open || is_outside && navigator.may_be_in_subtype(file, used);
                let matches = self.matches(&navigator, (file, used), answer.resolution, &mut overriders);
                if matches.is_empty() && is_open {
                    let (is_member, space) = navigator.manner(file, used);
                    // After a syntax error a member may be read without its receiver.
                    let follows_dot = || self.index.source(file).slice(0, used.at).ends_with('.');
                    let is_member = is_member || follows_dot() && !lang.package_is_folder();
                    let may_mean_target = || self.may_mean_target(lang, is_member, space);
                    if *possible.entry((lang, is_member, space)).or_insert_with(may_mean_target) {
                        findings.unresolved.push((file, used.at));
                    }
                }
                if !matches.is_empty() && used.role == Role::Import {
                    imported.insert(used.expr);
                }
                findings.uses.extend(matches);
            }
            if !imported.is_empty() {
                let imports = facts.outline.imports.iter().filter(|import| imported.contains(&import.value));
                let aliases = imports.map(|import| facts.name(import.alias));
                findings.aliases.extend(aliases.filter(|alias| !alias.is_empty()));
            }
            // A file may register what another defines.
            let is_target = |value| {
                navigator.resolver.meaning(file, value).hits().iter().any(|hit| self.positions.contains_key(&hit.def))
            };
            let registered = facts.outline.registrations.iter().filter(|one| is_target(one.value));
            findings.aliases.extend(registered.map(|one| facts.name(one.name)));
        }
        findings
    }

    /// The targets that a use refers to: itself, as the constructor of a class, or as an override of a method.
    fn matches(
        &self,
        navigator: &Navigator<'a>,
        (file, used): (FileId, &Ref),
        resolution: Option<Resolution>,
        overriders: &mut Overriders,
    ) -> Vec<(usize, Use)> {
        let Some(Resolution::Defs(defs, confidence)) = resolution else { return Vec::new() };
        let direct = |(def, confidence)| Some((*self.positions.get(&def)?, Use::of(file, used, confidence)));
        let mut found: Vec<_> = navigator.graded(file, &defs, confidence).into_iter().filter_map(direct).collect();
        // The others of an exact answer are the same member in other types, or in other builds.
        let candidates = if confidence == Confidence::Exact { &defs[..1] } else { &defs };
        let is_class = |def: &&DefRef| matches!(def.get(self.index).kind, Kind::Class | Kind::Struct);
        for &class in candidates.iter().filter(is_class).filter(|_| used.role == Role::Call) {
            let (constructors, is_certain) = navigator.constructors_called(file, used, class);
            let confidence = if is_certain { confidence } else { Confidence::Likely };
            found.extend(constructors.into_iter().filter_map(|def| direct((def, confidence))));
        }
        let mut listed = BTreeSet::from_iter(found.iter().map(|(nth, _)| *nth));
        for &general in candidates {
            for &nth in &*overriders.entry(general).or_insert_with(|| self.overriders_of(&navigator.resolver, general))
            {
                if listed.insert(nth) {
                    found.push((nth, Use { through: Some(general), ..Use::of(file, used, Confidence::Likely) }));
                }
            }
        }
        found
    }
}
