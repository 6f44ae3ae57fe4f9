//! Carries targets from a checkout to the published copy of its repository, whose lines may differ.

use std::collections::BTreeSet;

use cx_facts::keys;
use cx_git::Git;
use cx_language::conventions::files::PACKAGE_MANIFESTS;
use cx_navigate::{Piped, Place, Target, definition_record, look_up};
use cx_note::{NavigationNote, Note, Notes, RemoteNote};
use cx_record::path::{ancestors, folder_of, join, name_of, to_text};
use cx_record::{Area, Kind};
use cx_resolver::DefRef;
use cx_store::published::{Repository, origin_hash};
use cx_store::{Field, FileId, Index};
use serde::{Deserialize, Serialize};

/// A checkout is known by so many of its commits.
const RECENT_COMMITS: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors {
    /// One for each root of the local workspace.
    checkouts: Vec<Checkout>,
    anchors: Vec<Anchor>,
}

/// What tells which published repository a root is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Checkout {
    folder_name: String,
    origin: Option<String>,
    commits: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Anchor {
    root: usize,
    /// From the top of the repository.
    path: String,
    /// Of the file's content.
    hash: u64,
    spot: Spot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Spot {
    Definition(Definition),
    /// A use of something that the checkout does not define.
    Use {
        line: u32,
        col: u32,
        word: String,
        /// Whether the checkout has a copy of the definition, and so lists its own uses of that.
        has_copy: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Definition {
    /// Its containers and then its own name.
    names: Vec<String>,
    kind: Kind,
    /// A hash of the line of its name, which tells overloads apart.
    line_hash: u64,
    /// Whether it is only a search's hit, of which a few uses are enough.
    is_search_hit: bool,
}

/// The anchors among the published repositories.
#[derive(Default)]
pub(crate) struct Landing {
    pub targets: Vec<Target>,
    /// The same definitions in the copies that consumers keep in their own repositories.
    pub vendored: Vec<Target>,
    /// The repositories for which the checkout itself answers.
    pub own_roots: BTreeSet<usize>,
}

impl Anchors {
    /// `index` is the checkout's.
    pub(crate) fn of(index: &Index, targets: &[Target]) -> Self {
        let mut anchors = Vec::new();
        let mut seen = BTreeSet::new();
        for target in targets.iter().filter(|target| !target.is_context()) {
            let is_search_hit = matches!(target, Target::Piped(piped) if !piped.resolved);
            let (defs, outside_name) = match look_up(index, target) {
                Ok(defs) => (defs, None),
                Err(Note::Navigation(NavigationNote::External { name, .. })) => (Vec::new(), Some(name)),
                Err(_) => continue,
            };
            let (own, foreign): (Vec<_>, Vec<_>) = defs.into_iter().partition(|def| is_own(index, *def));
            for &def in own.iter().filter(|def| seen.insert(**def)) {
                anchors.push(Anchor::at(index, def.file, Spot::Definition(Definition::of(index, def, is_search_hit))));
            }
            let of_foreign = foreign.first().filter(|def| own.is_empty() && !is_search_hit && seen.insert(**def));
            let word = outside_name.or(of_foreign.map(|def| def.name(index).to_owned()));
            if let Some((word, Place { file, line, col, .. })) = word.zip(target.place())
                && !index.is_installed(file)
            {
                anchors.push(Anchor::at(index, file, Spot::Use { line, col, word, has_copy: of_foreign.is_some() }));
            }
        }
        let checkouts = index.workspace().roots.iter().filter(|_| !anchors.is_empty()).map(|root| {
            let top = cx_git::repository_around(&root.folder);
            let git = top.map(Git::at);
            Checkout {
                folder_name: to_text(top.unwrap_or(&root.folder).file_name().unwrap_or_default().as_ref()),
                origin: git.as_ref().and_then(Git::origin).map(|address| origin_hash(&address)),
                commits: git.iter().flat_map(|git| git.recent_commits(RECENT_COMMITS)).collect(),
            }
        });
        Self { checkouts: checkouts.collect(), anchors }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.anchors.is_empty()
    }

    /// Keeps only the uses of what the checkout does not define.
    pub(crate) fn of_outside_names(mut self) -> Self {
        self.anchors.retain(|anchor| matches!(anchor.spot, Spot::Use { .. }));
        self
    }

    /// `index` is that of the published repositories.
    pub(crate) fn land(&self, index: &Index, notes: &mut Notes) -> Landing {
        let mut landing = Landing::default();
        let (mut unpublished, mut answers_itself) = (Vec::new(), false);
        for anchor in &self.anchors {
            let Some(checkout) = self.checkouts.get(anchor.root) else { continue };
            match &anchor.spot {
                Spot::Definition(definition) => {
                    let namesakes = definition.among_published(index);
                    let own = anchor.best_of(index, checkout, namesakes.iter().map(|def| def.file));
                    let Some(def) = namesakes.iter().find(|def| Some(def.file) == own) else {
                        unpublished.push(definition.names.join("."));
                        continue;
                    };
                    landing.own_roots.insert(index.root_of(def.file));
                    landing.targets.push(definition.target(index, *def));
                    let copies = namesakes.iter().filter(|other| is_vendored_copy(index, other.file, def.file));
                    landing.vendored.extend(copies.map(|copy| definition.target(index, *copy)));
                }
                Spot::Use { line, col, word, has_copy } => {
                    answers_itself |= has_copy;
                    let file = anchor.best_of(index, checkout, index.files_called(name_of(&anchor.path)).into_iter());
                    // In a file that has changed since, only the name is left to go by.
                    landing.targets.push(match file.filter(|&file| index.info(file).hash == anchor.hash) {
                        Some(file) => {
                            let name = if *col == 0 { word.clone() } else { String::new() };
                            Target::Place(Place { file, line: *line, col: *col, name })
                        }
                        None => {
                            notes.warn(RemoteNote::ByNameOnly { path: anchor.path.clone(), name: word.clone() });
                            Target::Symbol(word.clone())
                        }
                    });
                }
            }
        }
        if !unpublished.is_empty() {
            notes.warn(RemoteNote::NotPublished { symbols: unpublished });
        }
        let is_own = |repository| self.checkouts.iter().any(|checkout| checkout.is_clone_of(repository));
        if answers_itself || !landing.own_roots.is_empty() {
            landing
                .own_roots
                .extend(index.repositories().enumerate().filter(|(_, it)| is_own(it)).map(|(root, _)| root));
        }
        landing
    }
}

/// Whether a definition is the checkout's own, and not of a dependency.
pub(crate) fn is_own(index: &Index, def: DefRef) -> bool {
    !index.is_installed(def.file) && index.info(def.file).area != Area::Vendored
}

impl Checkout {
    fn is_clone_of(&self, repository: &Repository) -> bool {
        self.origin.is_some() && self.origin == repository.origin || self.commits.contains(&repository.commit)
    }
}

impl Anchor {
    fn at(index: &Index, file: FileId, spot: Spot) -> Self {
        let (root, location) = (index.root_of(file), index.location(file));
        let top = cx_git::repository_around(&index.workspace().roots[root].folder);
        let from_top = top.and_then(|top| location.strip_prefix(top).ok()).map(to_text);
        Self { root, path: from_top.unwrap_or_else(|| index.path(file).to_owned()), hash: index.info(file).hash, spot }
    }

    /// The published one of `files` that is this anchor's. Besides its path, something must speak for its repository.
    fn best_of(&self, index: &Index, checkout: &Checkout, files: impl Iterator<Item = FileId>) -> Option<FileId> {
        let evidence = |file: FileId| {
            let repository = index.repository_of(file).filter(|_| index.path(file) == self.path)?;
            let is_of_origin = checkout.origin.is_some() && checkout.origin == repository.origin;
            let is_named_so = name_of(&repository.name) == checkout.folder_name;
            let signs =
                [is_of_origin, checkout.is_clone_of(repository), is_named_so, index.info(file).hash == self.hash];
            signs.contains(&true).then_some((signs, file))
        };
        files.filter_map(evidence).max().map(|(_, file)| file)
    }
}

impl Definition {
    fn of(index: &Index, def: DefRef, is_search_hit: bool) -> Self {
        let names = index.outline(def.file).qualified(def.id).into_iter().map(str::to_owned).collect();
        Self { names, kind: def.get(index).kind, line_hash: line_hash(index, def), is_search_hit }
    }

    /// In each file that has one like it, the one that is most like it.
    fn among_published(&self, index: &Index) -> Vec<DefRef> {
        let name = self.names.last().map_or("", String::as_str);
        let in_file = |file: FileId| {
            let is_alike =
                |def: &DefRef| def.get(index).kind == self.kind && index.outline(file).qualified(def.id) == self.names;
            let alike = Vec::from_iter(DefRef::named(index, file, name).filter(is_alike));
            match alike[..] {
                [only] => Some(only),
                _ => alike.iter().find(|def| line_hash(index, **def) == self.line_hash).or(alike.first()).copied(),
            }
        };
        let owner = self.names.len().checked_sub(2).map_or("", |nth| &self.names[nth]);
        index.files_with(Field::Key, keys::member(owner, name)).into_iter().filter_map(in_file).collect()
    }

    fn target(&self, index: &Index, def: DefRef) -> Target {
        let record = definition_record(index, def);
        match self.is_search_hit {
            true => Target::Piped(Piped { file: def.file, record, resolved: false }.into()),
            false => Target::Place(Place { file: def.file, line: record.line, col: record.col, name: String::new() }),
        }
    }
}

fn line_hash(index: &Index, def: DefRef) -> u64 {
    let source = index.source(def.file);
    cx_disk::hash(source.line(source.line_of(def.get(index).at)).trim().as_bytes())
}

/// Whether `copy` is `original` in a folder of vendored code that is called like the original's package.
fn is_vendored_copy(index: &Index, copy: FileId, original: FileId) -> bool {
    let package_names = || {
        let manifests = ancestors(folder_of(index.path(original))).flat_map(|folder| {
            PACKAGE_MANIFESTS
                .iter()
                .filter_map(move |name| Some((folder, index.find_file(index.root_of(original), &join(folder, name))?)))
        });
        manifests
            .filter_map(|(folder, file)| Some((folder, &index.outline(file).build.as_ref()?.release.as_ref()?.name)))
    };
    let is_below = |(folder, package): (&str, &String)| {
        let in_package = join(package, &index.path(original)[folder.len()..]);
        index.path(copy).replace('-', "_").ends_with(&format!("/{}", in_package.replace('-', "_")))
    };
    index.info(copy).area == Area::Vendored
        && index.root_of(copy) != index.root_of(original)
        && package_names().any(is_below)
}
