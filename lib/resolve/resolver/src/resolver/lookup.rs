//! The resolver's view of the stored facts: definitions, names, expressions and imports.

use std::rc::Rc;

use cx_facts::{Build, Def, DefId, Expr, ExprId, Flags, Import, NameId, Outline, Space, keys};
use cx_record::Kind;
use cx_record::path::name_of;
use cx_store::FileId;

use super::{Meaning, Resolver};
use crate::DefRef;
use crate::memo;
use crate::paths::distance;

impl<'a> Resolver<'a> {
    pub fn outline(&self, file: FileId) -> &'a Outline {
        self.index.outline(file)
    }

    /// What a build file says. Most other files say nothing.
    pub fn build(&self, file: FileId) -> Option<&'a Build> {
        self.outline(file).build.as_deref()
    }

    pub fn def(&self, def: DefRef) -> &'a Def {
        self.outline(def.file).def(def.id)
    }

    pub fn name_of(&self, def: DefRef) -> &'a str {
        self.outline(def.file).name(self.def(def).name)
    }

    pub fn parent(&self, def: DefRef) -> Option<DefRef> {
        self.def(def).parent.map(|id| DefRef { id, ..def })
    }

    /// The definitions directly inside `parent`.
    pub fn children(&self, parent: DefRef) -> impl Iterator<Item = DefRef> + use<'a> {
        self.outline(parent.file).children(parent.id).map(move |id| DefRef { id, ..parent })
    }

    pub fn expr(&self, file: FileId, id: ExprId) -> &'a Expr {
        let outline = self.outline(file);
        outline
            .exprs
            .get(id.index())
            .or_else(|| self.index.body(file).exprs.get(id.index() - outline.exprs.len()))
            .unwrap_or(&Expr::Unknown)
    }

    pub fn name(&self, file: FileId, id: NameId) -> &'a str {
        let outline = self.outline(file);
        if id.index() < outline.names.len() { outline.name(id) } else { self.index.facts(file).name(id) }
    }

    /// The definitions called `name`, in any file and language.
    pub fn namesakes(&self, name: &'a str) -> Rc<[DefRef]> {
        self.caches.namesakes.get(name, |_| DefRef::all_named(self.index, name).collect())
    }

    /// The files with one of the keys of [`cx_facts::keys`].
    pub fn files_with(&self, key: String) -> Rc<[FileId]> {
        self.caches.files_by_key.get(key, |key| memo::files_with_key(self.index, key)[..].into())
    }

    /// The files that define `name` at their top level.
    pub fn files_defining(&self, name: &str) -> Rc<[FileId]> {
        self.files_with(keys::member("", name))
    }

    /// The build file called `file_name` that describes the package `name`, nearest to `from`.
    pub fn package_file(&self, from: FileId, file_name: &str, name: &str) -> Option<FileId> {
        let (index, files) = (self.index, self.files_with(keys::package(name)));
        let files = files.iter().copied().filter(|&file| name_of(index.path(file)) == file_name);
        files.min_by_key(|&file| {
            (index.root_of(file) != index.root_of(from), index.info(file).area, distance(index, from, file))
        })
    }

    /// The definitions called `name` that belong to `owner`, and are written inside `parent`.
    fn named(&self, file: FileId, parent: Option<DefId>, owner: &str, name: &str) -> Vec<DefRef> {
        let outline = self.outline(file);
        let id_of = |name: &str| outline.names.position(name).map(|position| NameId(position as u32));
        let Some(name) = id_of(name).filter(|_| self.limits.has_stack()) else { return Vec::new() };
        let ids = id_of(owner).into_iter().flat_map(|owner| outline.named(parent, owner, name));
        let mut defs: Vec<_> =
            ids.filter(|&id| outline.def(id).kind != Kind::Impl).map(|id| DefRef { file, id }).collect();
        defs.sort();
        defs
    }

    /// The definitions called `name` directly inside `parent`, or at the top level.
    pub fn defs_in(&self, file: FileId, parent: Option<DefId>, name: &str) -> Vec<DefRef> {
        let mut defs = self.named(file, parent, "", name);
        defs.retain(|def| parent.is_some() || !self.def(*def).flags.has(Flags::LOCAL));
        defs
    }

    /// The methods called `name` that stand at a file's top level, apart from their type `owner`.
    pub fn methods_in(&self, file: FileId, owner: &str, name: &str) -> Vec<DefRef> {
        self.named(file, None, owner, name)
    }

    /// The imports of `scope` that have `alias`. If that is empty, they are the wildcards.
    pub fn imports(
        &self,
        file: FileId,
        scope: Option<DefId>,
        alias: &'a str,
    ) -> impl Iterator<Item = &'a Import> + use<'a> {
        let imports = self.outline(file).imports_as(alias);
        imports.filter(move |import| import.scope == scope && import.is_outer_statement())
    }

    /// Drops the definitions that cannot be meant in `space`.
    pub fn in_space(&self, meaning: Meaning<'a>, space: Space) -> Option<Meaning<'a>> {
        let Meaning::Defs(mut hits) = meaning else { return meaning.known() };
        hits.retain(|hit| self.rules(hit.def.file).fits(self.def(hit.def), space));
        Meaning::of(hits)
    }
}
