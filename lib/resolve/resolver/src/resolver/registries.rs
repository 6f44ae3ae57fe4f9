//! Finds what a framework knows by a name.

use cx_facts::{DefId, Expr, Registration, Registry, keys};
use cx_record::Area;
use cx_store::FileId;

use super::{Doubt, Meaning, Resolver};
use crate::DefRef;
use crate::paths::{distance, files_above};

impl<'a> Resolver<'a> {
    /// What `file` gets for `name`, if it asks inside the definition `scope`. The nearest registration counts.
    pub fn registered(&self, file: FileId, scope: Option<DefId>, registry: Registry, name: &'a str) -> Meaning<'a> {
        let index = self.index;
        let mut homes = self.files_with(keys::registered(registry, name)).to_vec();
        homes.retain(|&home| index.info(home).code.mixes_with(index.info(file).code));
        if registry == Registry::Fixture {
            return self.fixture(file, scope, name, &homes);
        }
        let remoteness = |home: FileId| {
            let (is_elsewhere, shared_folders, _) = distance(index, file, home);
            (is_elsewhere, shared_folders, index.info(home).area == Area::Test)
        };
        let Some(least) = homes.iter().map(|&home| remoteness(home)).min() else {
            // Code may register a template's helper in a way that cx does not read.
            return if registry == Registry::Helper { self.unfound(name) } else { Meaning::outside(name) };
        };
        homes.retain(|&home| remoteness(home) == least);
        self.any_of(homes.into_iter().flat_map(|home| self.registered_in(home, registry, name)))
    }

    fn registered_in(&self, home: FileId, registry: Registry, name: &str) -> Vec<Meaning<'a>> {
        let outline = self.outline(home);
        let is_it = |one: &&Registration| one.registry == registry && outline.name(one.name) == name;
        outline.registrations.iter().filter(is_it).map(|one| self.meaning(home, one.value)).collect()
    }

    /// A test sees the fixtures of its classes, of its file and of the shared files above it. Any other may be a plugin's.
    fn fixture(&self, file: FileId, scope: Option<DefId>, name: &'a str, homes: &[FileId]) -> Meaning<'a> {
        let fixtures_in = |home: FileId| {
            let meanings = self.registered_in(home, Registry::Fixture, name);
            let defs = meanings.into_iter().filter_map(|meaning| Some(meaning.hits().first()?.def));
            // A fixture that asks for its own name gets the one that it overrides.
            defs.filter(move |def| def.file != file || Some(def.id) != scope)
        };
        let at_top = |home: FileId| fixtures_in(home).rfind(|def| self.parent(*def).is_none());
        let in_class = || {
            let class = DefRef { file, id: self.outline(file).types_around(scope).next()? };
            self.lineage(&self.own_type(class))
                .iter()
                .filter_map(|holder| holder.object_type())
                .find_map(|holder| fixtures_in(holder.file).find(|def| self.parent(*def) == Some(holder)))
        };
        let imported = |home: FileId| {
            let import = self.imports(home, None, name).next()?;
            self.meaning(home, import.value).hits().first().map(|hit| hit.def).filter(|def| homes.contains(&def.file))
        };
        let conventions = self.index.info(file).code.spec().tests.fixtures.iter();
        let shared = conventions.flat_map(|fixtures| files_above(self.index, file, fixtures.shared_file));
        let mut in_view = std::iter::once(file).chain(shared);
        if let Some(found) = in_class().or_else(|| in_view.find_map(|home| at_top(home).or_else(|| imported(home)))) {
            return Meaning::Defs(vec![found.into()]);
        }
        let of_plugins = Meaning::of(homes.iter().filter_map(|&home| at_top(home)));
        of_plugins.inspect(|_| self.doubt(Doubt::OPEN)).unwrap_or(Meaning::outside(name))
    }

    /// The names that the file of `def` registers it under.
    pub fn registered_names(&self, def: DefRef) -> impl Iterator<Item = &'a str> {
        let outline = self.outline(def.file);
        let is_it = move |one: &&Registration| outline.exprs.get(one.value.index()) == Some(&Expr::Def(def.id));
        outline.registrations.iter().filter(is_it).map(|one| outline.name(one.name))
    }
}
