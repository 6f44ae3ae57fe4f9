//! Objective-C: the rules of C, and classes whose members are spread over an interface, categories and an
//! implementation.

use cx_text::names::{capitalised, uncapitalised};
use rustc_hash::FxHashSet;

use super::{C, LIBRARY, linkage};
use crate::prelude::*;

static PROFILE: Profile = Profile { unnamed_modules: Some(&[]), has_overloads: true, ..Profile::new(&LIBRARY) };

pub struct ObjectiveC;

/// The members called `name` of the class or protocol `owner`, those with a body first. Class names are global.
fn members_of(r: &Resolver<'_>, owner: &str, is_protocol: bool, name: &str) -> Vec<DefRef> {
    let files = r.files_with(keys::member(owner, name));
    let files = files.iter().copied().filter(|&file| r.index.info(file).code == Lang::ObjectiveC);
    let is_owner =
        |parent: DefRef| r.name_of(parent) == owner && (r.def(parent).kind == Kind::Interface) == is_protocol;
    let namesakes = files.flat_map(|file| DefRef::named(r.index, file, name));
    let mut members: Vec<_> = namesakes.filter(|def| r.parent(*def).is_some_and(is_owner)).collect();
    members.sort_by_key(|def| {
        (
            r.def(*def).kind != Kind::Field,
            linkage::is_declaration(r.index, *def),
            r.parent(*def).map(|block| r.def(block).kind == Kind::Impl),
        )
    });
    members
}

/// What tells members of one name apart. A property and its getter are one.
fn selector<'a>(r: &Resolver<'a>, def: DefRef) -> (bool, bool, Vec<&'a str>) {
    let (found, outline) = (r.def(def), r.outline(def.file));
    let labels = outline.labels_of(def.id).iter().map(|label| outline.name(label.name)).collect();
    (found.flags.has(Flags::STATIC), found.kind == Kind::Field || found.flags.has(Flags::PROPERTY), labels)
}

/// One definition of each selector.
fn distinct<'a>(r: &Resolver<'a>, members: Vec<DefRef>) -> Vec<Hit<'a>> {
    let mut seen = FxHashSet::default();
    members.into_iter().filter(|def| seen.insert(selector(r, *def))).map(Hit::from).collect()
}

fn is_class(r: &Resolver<'_>, def: DefRef) -> bool {
    matches!(r.def(def).kind, Kind::Class | Kind::Interface | Kind::Impl)
}

impl Rules for ObjectiveC {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// In a method a name may be an instance variable, which for the property `items` is `_items`.
    fn name<'a>(&self, r: &Resolver<'a>, used: NameUse<'a>) -> Meaning<'a> {
        let variable = |name: &'a str, is_property: bool| {
            let class = DefRef { file: used.file, id: used.scope.filter(|_| used.space != Space::Type)? };
            let is_it = |hit: &&Hit<'_>| {
                r.def(hit.def).kind == Kind::Field && r.def(hit.def).flags.has(Flags::ACCESSOR) == is_property
            };
            Meaning::of(r.member(self, &r.this_of(class), name, Space::Value).hits().iter().filter(is_it).cloned())
        };
        // A class property has a variable of the file behind it.
        let property = used.name.strip_prefix('_').filter(|_| r.defs_in(used.file, None, used.name).is_empty());
        let own = variable(used.name, false).or_else(|| variable(property?, true));
        own.unwrap_or_else(|| C.name(r, NameUse { scope: None, ..used }))
    }

    fn module<'a>(&self, r: &Resolver<'a>, file: FileId, spelling: &'a str) -> Meaning<'a> {
        C.module(r, file, spelling)
    }

    fn member_fits(&self, def: &Def, space: Space, on_type: bool) -> bool {
        let is_plain = def.kind != Kind::Method || def.flags.has(Flags::PROPERTY);
        (space == Space::Callable || is_plain) && (!on_type || def.kind != Kind::Method || def.flags.has(Flags::STATIC))
    }

    fn fits(&self, def: &Def, space: Space) -> bool {
        C.fits(def, space)
    }

    fn members<'a>(&self, r: &Resolver<'a>, def: DefRef, args: &Values<'a>, name: &'a str) -> Vec<Hit<'a>> {
        if !is_class(r, def) {
            return C.members(r, def, args, name);
        }
        distinct(r, members_of(r, r.name_of(def), r.def(def).kind == Kind::Interface, name))
    }

    fn added_members<'a>(&self, r: &Resolver<'a>, owner: &str, name: &'a str) -> Vec<Hit<'a>> {
        distinct(r, members_of(r, owner, false, name))
    }

    /// Members are reached through pointers, and `setTitle:` sets the property `title`.
    fn fallback_member<'a>(&self, r: &Resolver<'a>, used: MemberUse<'_, 'a>) -> Option<Meaning<'a>> {
        let object = if let Value::Builtin("[]", _) = used.of { used.of.arg(0) } else { used.of.clone() };
        let set = || {
            let property = uncapitalised(used.name.strip_prefix("set")?);
            let namesake = DefRef::named_in(r.index, Lang::ObjectiveC, &property).next()?;
            r.member(self, &object, r.name_of(namesake), Space::Value).inside()
        };
        let member = r.member(self, &object, used.name, used.space);
        Some(if member.is_inside() { member } else { set().unwrap_or(member) })
    }

    fn other_names(&self, r: &Resolver<'_>, def: DefRef) -> Vec<String> {
        let is_property = r.def(def).kind == Kind::Field && r.def(def).flags.has(Flags::ACCESSOR);
        let name = r.name_of(def);
        if is_property { vec![format!("_{name}"), format!("set{}", capitalised(name))] } else { Vec::new() }
    }

    /// `super` in a block means the superclass of the class that the block adds to.
    fn further_supertypes<'a>(&self, r: &Resolver<'a>, def: DefRef) -> Vec<Value<'a>> {
        let class = (r.def(def).kind == Kind::Impl).then(|| r.declared(&def.into()).object_type()).flatten();
        class.filter(|class| r.def(*class).kind == Kind::Class).map_or(Vec::new(), |class| r.supertypes(class))
    }

    fn declarations(&self, r: &Resolver<'_>, def: DefRef) -> Option<Vec<DefRef>> {
        let Some(class) = r.parent(def).filter(|parent| is_class(r, *parent)) else { return C.declarations(r, def) };
        let mut members = members_of(r, r.name_of(class), r.def(class).kind == Kind::Interface, r.name_of(def));
        members.retain(|other| selector(r, *other) == selector(r, def));
        Some(members).filter(|members| members.contains(&def))
    }

    /// The types of arguments do not choose among methods.
    fn conversion(&self, _: &Value<'_>, _: &Value<'_>) -> Option<u32> {
        Some(0)
    }

    fn can_see(&self, index: &Index, file: FileId, def: DefRef) -> bool {
        def.get(index).parent.is_some() || C.can_see(index, file, def)
    }
}
