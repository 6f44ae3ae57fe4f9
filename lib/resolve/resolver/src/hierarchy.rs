//! Which types and methods stand in for which.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;

use cx_facts::{Expr, ExprId, Flags, Space, keys};
use cx_record::Kind;
use cx_store::{Field, FileId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::family::{Methods, Overriders};
use crate::resolver::{Hit, Resolver, Value, Values, is_same_list};
use crate::{DefRef, rules, symbol, uses};

/// A definition, and how many steps away it is.
pub type Relative = (DefRef, u32);

type Cache<K, V> = RefCell<FxHashMap<K, Rc<V>>>;

/// What one resolver has worked out about whole files and names.
#[derive(Default)]
pub struct Kin<'a> {
    pub methods: Cache<&'a str, Methods<'a>>,
    pub overriders: Cache<&'a str, Overriders>,
    /// The supertypes of the types that have a member of one name.
    bases: Cache<&'a str, FxHashSet<DefRef>>,
    /// The types of a file, by each of their direct supertypes.
    extenders: Cache<FileId, FxHashMap<DefRef, Vec<DefRef>>>,
    /// The names of the supertypes in a file. The empty one stands for any that is not written as a plain name.
    supertype_names: Cache<FileId, FxHashSet<&'a str>>,
}

pub fn cached<K: Hash + Eq, V>(cache: &Cache<K, V>, key: K, work: impl FnOnce() -> V) -> Rc<V> {
    let known = cache.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = Rc::new(work());
        cache.borrow_mut().insert(key, value.clone());
        value
    })
}

pub fn object<'a>(def: DefRef) -> Value<'a> {
    Value::Object(def, Values::default())
}

pub fn def_of(value: &Value<'_>) -> Option<DefRef> {
    if let Value::Object(def, _) = value { Some(*def) } else { None }
}

/// Everything that `next` leads to from `start`, nearest first.
pub fn closure(start: DefRef, mut next: impl FnMut(DefRef) -> Vec<DefRef>) -> Vec<Relative> {
    let (mut found, mut seen) = (vec![(start, 0)], BTreeSet::from([start]));
    let mut done = 0;
    while let Some(&(def, depth)) = found.get(done) {
        found.extend(next(def).into_iter().filter(|other| seen.insert(*other)).map(|other| (other, depth + 1)));
        done += 1;
    }
    found.split_off(1)
}

impl<'a> Resolver<'a> {
    /// The type that a method belongs to.
    pub fn owner(&self, method: DefRef) -> Option<Value<'a>> {
        let method = self.prototype(method);
        let name = self.outline(method.file).name(self.def(method).owner);
        match self.parent(method) {
            Some(block) if self.def(block).kind == Kind::Impl => self.declared(&block.into()).known(),
            Some(parent) if name.is_empty() => Some(object(parent)),
            _ => {
                let named = self.rules(method.file).name(self, method.file, self.def(method).parent, name, Space::Type);
                Some(object(named.hits().first()?.def))
            }
        }
    }

    /// Whether a subtype of the value's type has a member called `name`.
    pub fn subtype_has(&self, value: &Value<'a>, name: &'a str) -> bool {
        let bases = || {
            let namesakes = self.namesakes(name);
            let owners = namesakes.iter().filter_map(|member| self.parent(*member));
            let ancestors = owners.flat_map(|owner| self.lineage(&object(owner)).into_iter().skip(1));
            ancestors.filter_map(|ancestor| def_of(&ancestor)).collect()
        };
        let mut types = value.alternatives().iter().filter_map(|one| def_of(self.lineage(one).first()?));
        types.any(|def| cached(&self.kin.bases, name, bases).contains(&def))
    }

    pub fn is_implicit_interface(&self, def: DefRef) -> bool {
        self.rules(def.file).has_implicit_interfaces() && self.def(def).kind == Kind::Interface
    }

    /// Whether a call of `general` may run `method`, which has the same name.
    pub fn overrides(&self, method: DefRef, general: DefRef) -> bool {
        let (Kind::Method, Kind::Method) = (self.def(method).kind, self.def(general).kind) else { return false };
        let rules = self.rules(method.file);
        let is_overridable = !rules.has_implicit_interfaces() || self.def(general).flags.has(Flags::DECLARATION);
        if !is_overridable
            || !rules::are_compatible(self.index.info(method.file).lang, self.index.info(general.file).lang)
        {
            return false;
        }
        let (Some(owner), Some(declarer)) = (self.owner(method), self.owner(general)) else { return false };
        if owner.is_same_type(&declarer) {
            false
        } else if rules.has_implicit_interfaces() {
            self.signatures_agree(&method.into(), &general.into(), true) && self.has_methods_of(&owner, &declarer)
        } else if let Some(block) = self
            .parent(method)
            .filter(|block| self.def(*block).kind == Kind::Impl && !self.def(*block).supers.is_empty())
        {
            self.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer))
        } else {
            let is_static = self.def(method).flags.has(Flags::STATIC) && rules.inherits_overloads();
            let is_inherent = self.index.info(method.file).lang == cx_language::Lang::Rust;
            let is_subtype = !is_static
                && !is_inherent
                && self.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer));
            is_subtype && (!rules.inherits_overloads() || self.signatures_agree(&method.into(), &general.into(), false))
        }
    }

    /// The methods in `files` that a call of `general` may run.
    pub fn overriders_in(&self, general: DefRef, files: impl Iterator<Item = FileId>) -> Vec<DefRef> {
        let namesakes = files.flat_map(|file| DefRef::named(self.index, file, self.name_of(general)));
        namesakes.filter(|method| self.overrides(*method, general)).collect()
    }

    pub fn methods_named(&self, name: &'a str) -> Vec<DefRef> {
        self.namesakes(name).iter().copied().filter(|def| self.def(*def).kind == Kind::Method).collect()
    }

    /// The subtypes of a type, or the overriders of a method, at any depth.
    pub fn descendants(&self, def: DefRef) -> Vec<Relative> {
        match self.def(def).kind {
            Kind::Method => self.overriders(def).into_iter().map(|method| (method, 1)).collect(),
            _ if self.is_implicit_interface(def) => {
                self.implementers(def).into_iter().map(|holder| (holder, 1)).collect()
            }
            kind if kind.is_type() || kind == Kind::Module => closure(def, |def| self.direct_subtypes(def)),
            _ => Vec::new(),
        }
    }

    /// The supertypes of a type, or the methods that a method overrides, at any depth.
    pub fn ancestors_of(&self, def: DefRef) -> Vec<Relative> {
        if self.def(def).kind == Kind::Method {
            return self.overridden(def).into_iter().map(|method| (method, 1)).collect();
        }
        let mut found = closure(def, |def| self.supertypes(def).iter().filter_map(def_of).collect());
        if self.rules(def.file).has_implicit_interfaces() && self.def(def).kind.is_type() {
            let known: FxHashSet<_> = found.iter().map(|(known, _)| *known).collect();
            let implicit = self.interfaces_of(def).into_iter().filter(|interface| !known.contains(interface));
            found.extend(Vec::from_iter(implicit.map(|interface| (interface, 1))));
        }
        found
    }

    /// The types in `files` that list `parent` among their supertypes. An `impl` block stands for its type.
    fn extenders(&self, parent: DefRef, files: impl IntoIterator<Item = FileId>) -> Vec<DefRef> {
        let parents = symbol::group(self.index, parent);
        let mut found = Vec::new();
        for file in files {
            let by_parent = cached(&self.kin.extenders, file, || self.extenders_in(file));
            found.extend(parents.iter().filter_map(|parent| by_parent.get(parent)).flatten());
        }
        found
    }

    fn extenders_in(&self, file: FileId) -> FxHashMap<DefRef, Vec<DefRef>> {
        let mut by_parent = FxHashMap::<_, Vec<_>>::default();
        for (id, found) in self.outline(file).defs().filter(|(_, def)| def.kind != Kind::TypeParameter) {
            let def = DefRef { file, id };
            for written in found.supers.iter().map(|written| self.value(file, *written)) {
                for parent in written.alternatives().iter().filter_map(def_of) {
                    let block_type = (found.kind == Kind::Impl).then(|| def_of(&self.declared(&def.into())));
                    by_parent.entry(parent).or_default().push(block_type.flatten().unwrap_or(def));
                }
            }
        }
        by_parent
    }

    pub fn direct_subtypes(&self, parent: DefRef) -> Vec<DefRef> {
        if !self.def(parent).is_symbol() {
            return Vec::new();
        }
        let uses = uses::find(self.index, &[parent], None).into_iter().flat_map(|found| found.uses);
        self.extenders(parent, BTreeSet::from_iter(uses.map(|found| found.file)))
    }

    /// A struct that embeds a type defines a field of its name; an interface only uses the name.
    pub fn embedders(&self, def: DefRef) -> Vec<DefRef> {
        let field = if self.def(def).kind == Kind::Interface { Field::Used } else { Field::Defined };
        let mut files =
            if self.def(def).is_symbol() { self.index.files_with(field, self.name_of(def)) } else { Vec::new() };
        files.retain(|&file| self.rules(def.file).can_see(self.index, file, def));
        let spelling = |file: FileId, written: ExprId| {
            let Expr::Instance { of, .. } = self.expr(file, written) else { return "" };
            let (Expr::Name { name, .. } | Expr::Member { name, .. }) = self.expr(file, *of) else { return "" };
            self.outline(file).name(*name)
        };
        files.retain(|&file| {
            let written = self.outline(file).defs.iter().flat_map(|def| &def.supers);
            let names = cached(&self.kin.supertype_names, file, || written.map(|id| spelling(file, *id)).collect());
            names.contains("") || names.contains(self.name_of(def))
        });
        self.extenders(def, files)
    }

    fn required_methods(&self, interface: &Value<'a>) -> Vec<Hit<'a>> {
        self.lineage(interface).iter().flat_map(|part| self.abstract_methods(part)).collect()
    }

    /// The types that have all the methods of an interface.
    pub fn implementers(&self, interface: DefRef) -> Vec<DefRef> {
        let required = self.required_methods(&object(interface));
        let rarest =
            required.iter().min_by_key(|method| self.index.files_with(Field::Defined, self.name_of(method.def)).len());
        let Some(rarest) = rarest else { return Vec::new() };
        let mut namesakes = self.methods_named(self.name_of(rarest.def));
        namesakes.retain(|method| self.signatures_agree(&(*method).into(), rarest, true));
        let mut holders = BTreeSet::new();
        let mut open: Vec<_> = namesakes.into_iter().filter_map(|method| def_of(&self.owner(method)?)).collect();
        while let Some(holder) = open.pop() {
            if holders.insert(holder) {
                open.extend(self.embedders(holder));
            }
        }
        holders
            .into_iter()
            .filter(|holder| *holder != interface && self.has_methods_of(&object(*holder), &object(interface)))
            .collect()
    }

    /// The interfaces, other than empty ones, whose methods a type has.
    fn interfaces_of(&self, def: DefRef) -> Vec<DefRef> {
        let mut names = BTreeSet::new();
        for holder in self.lineage(&object(def)).iter().filter_map(def_of) {
            let prefix = keys::member(self.name_of(holder), "");
            let keys = if prefix == "." { Vec::new() } else { self.index.terms(Field::Key, &prefix, |_| true) };
            let definer = |key: &String| self.files_with(key.clone()).first().copied();
            let stored =
                |key: String| self.outline(definer(&key)?).names.iter().find(|name| *name == &key[prefix.len()..]);
            names.extend(keys.into_iter().filter_map(stored));
        }
        let mut open: Vec<_> =
            names.iter().flat_map(|name| self.methods_named(name)).filter_map(|method| self.parent(method)).collect();
        let (mut seen, mut found) = (BTreeSet::from([def]), Vec::new());
        while let Some(interface) = open.pop() {
            if seen.insert(interface)
                && self.is_implicit_interface(interface)
                && self.def(interface).is_symbol()
                && self.has_methods_of(&object(def), &object(interface))
            {
                found.push(interface);
                open.extend(self.embedders(interface));
            }
        }
        found.sort();
        found
    }

    pub fn has_methods_of(&self, object: &Value<'a>, interface: &Value<'a>) -> bool {
        self.required_methods(interface).iter().all(|wanted| {
            let found = self.member(self.rules(wanted.def.file), object, self.name_of(wanted.def), Space::Callable);
            let is_it = |found: &Hit<'a>| {
                self.def(found.def).kind == Kind::Method
                    && self.rules(wanted.def.file).can_see(self.index, found.def.file, wanted.def)
            };
            found.hits().first().is_some_and(|found| is_it(found) && self.signatures_agree(found, wanted, true))
        })
    }

    pub fn signatures_agree(&self, one: &Hit<'a>, other: &Hit<'a>, with_result: bool) -> bool {
        let (Some(one), Some(other)) = (self.signature(one), self.signature(other)) else { return false };
        is_same_list(&one.params, &other.params)
            && (!with_result || one.is_variadic == other.is_variadic && is_same_list(&[one.result], &[other.result]))
    }
}
