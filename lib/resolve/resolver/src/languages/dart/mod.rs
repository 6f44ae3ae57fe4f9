//! Dart: a library is a file with its parts, and sees what the libraries that it imports declare or export.

use crate::prelude::*;

static LIBRARY: Library = Library::new(include_str!("library.txt"));
static PROFILE: Profile = Profile {
    unnamed_modules: Some(&[]),
    operators: &[(Operator::Call, "call"), (Operator::Index, "[]")],
    capitals_construct: true,
    ..Profile::new(&LIBRARY)
};

pub struct Dart;

impl Dart {
    /// What the imports, or the exports, of a file bring under a name.
    fn brought<'a>(
        &self,
        r: &Resolver<'a>,
        file: FileId,
        kind: ImportKind,
        name: &'a str,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let named = || r.imports(file, None, name);
        let is_hidden =
            |import: &Import| named().any(|other| other.kind == ImportKind::Exclusion && other.start == import.start);
        // A private name is seen in the parts of its own library only.
        let is_visible =
            |import: &Import| !name.starts_with('_') || kind == ImportKind::Export && !import.flags.has(Flags::PUBLIC);
        let wildcards =
            r.imports(file, None, "").filter(|import| import.kind == kind && is_visible(import) && !is_hidden(import));
        let offered = wildcards.filter_map(|import| r.member(self, &r.value(file, import.value), name, space).inside());
        let shown = named().filter(|import| import.kind == kind).map(|import| r.meaning(file, import.value));
        r.any_of(shown.chain(offered)).known()
    }
}

/// The file of which `file` is a part, or else itself.
fn library_of(r: &Resolver<'_>, file: FileId) -> FileId {
    let part_of = r.outline(file).imports.iter().find(|import| import.kind == ImportKind::OuterPackage);
    match part_of.map(|import| r.value(file, import.value)) {
        Some(Value::Module(Module::File(library))) => library,
        _ => file,
    }
}

impl Rules for Dart {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// Inherited members come last, after all that is written around the name.
    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let NameUse { file, scope, name, space } = used;
        let class = scope.map(|id| DefRef { file, id }).filter(|_| space != Space::Type);
        let library = library_of(r, file);
        let is_plain = |hit: &Hit<'_>| r.def(hit.def).kind != Kind::Constructor;
        let inherited = || {
            let of = r.this_of(class.filter(|_| !name.starts_with(char::is_uppercase))?);
            let member = r.member(self, &of, name, space);
            let added = || self.fallback_member(r, MemberUse { file, of: &of, name, space });
            if member.is_inside() { Some(member) } else { added().or(member.known()) }
        };
        class
            .and_then(|class| Meaning::of(r.own_members(class, &[], name).into_iter().filter(is_plain)))
            .or_else(|| Meaning::of(r.defs_in(file, None, name)))
            .or_else(|| r.in_module(self, &Module::File(library), name, space).inside())
            .or_else(|| self.brought(r, library, ImportKind::Binding, name, space))
            .or_else(inherited)
            .unwrap_or_else(|| if name.starts_with('_') { Meaning::Unknown } else { r.unfound(name) })
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        let found = match spelling.strip_prefix("package:").and_then(|rest| rest.split_once('/')) {
            Some((package, path)) => {
                let manifest = r.package_file(file, "pubspec.yaml", package);
                manifest.and_then(|manifest| r.index.find_beside(manifest, &format!("lib/{path}")))
            }
            None => r.index.find_beside(file, spelling),
        };
        found.map_or(Meaning::outside(spelling), |file| Meaning::module(Module::File(file)))
    }

    fn in_module<'a>(&self, r: &Resolver<'a>, module: &Module, name: &'a str, space: Space) -> Meaning<'a> {
        let Module::File(file) = *module else { return Meaning::Unknown };
        let own = Meaning::of(r.defs_in(file, None, name));
        own.or_else(|| self.brought(r, file, ImportKind::Export, name, space)).unwrap_or_default()
    }

    fn operator<'a>(&self, r: &Resolver<'a>, operator: Operator, def: DefRef, args: &Values<'a>) -> Vec<Hit<'a>> {
        let named = PROFILE.operators.iter().find(|(defined, _)| *defined == operator).map(|(_, name)| *name);
        let name = named.or((operator == Operator::Construct).then(|| r.name_of(def)));
        name.map_or(Vec::new(), |name| r.own_members(def, args, name))
    }

    /// A constructor's named argument usually sets the field of that name, but need not.
    fn key<'a>(&self, r: &Resolver<'a>, _: FileId, of: &Value<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let class = match of {
            Value::Type(_) => Some(of.clone()),
            Value::Callable(hits) if r.def(hits[0].def).kind == Kind::Constructor => {
                r.parent(hits[0].def).map(Value::object)
            }
            _ => None,
        };
        let field = class.and_then(|class| r.member(self, &class, name, Space::Value).inside());
        Some(field.inspect(|_| r.doubt(Doubt::OPEN)).unwrap_or(Meaning::outside(name)))
    }

    /// A member of an extension.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let types = r.lineage(used.of);
        let extends_it = |member: &DefRef| {
            let extension = r.parent(*member).filter(|parent| r.def(*parent).kind == Kind::Impl);
            extension.is_some_and(|extension| {
                let extended = r.declared(&extension.into());
                types.iter().any(|one| one.is_known() && one.is_same_type(&extended))
            })
        };
        let members = DefRef::named_in(r.index, Lang::Dart, used.name).filter(extends_it);
        r.any_of(members.filter_map(|member| Meaning::of([member]))).known()
    }
}
