//! Interfaces that a type implements just by having their methods, and the types that embed others.

use std::collections::BTreeSet;
use std::rc::Rc;

use cx_facts::{Space, keys};
use cx_record::Kind;
use cx_store::{Field, FileId, Part};
use rustc_hash::FxHashMap;

use crate::DefRef;
use crate::resolver::{Hit, Resolver, Value};

impl<'a> Resolver<'a> {
    pub fn is_implicit_interface(&self, def: DefRef) -> bool {
        self.rules(def.file).profile().has_implicit_interfaces && self.def(def).kind == Kind::Interface
    }

    /// The types that have all the methods of an interface.
    pub fn implementers(&self, interface: DefRef) -> Vec<DefRef> {
        let required = self.required_methods(&Value::object(interface));
        let Some(rarest) = required.first() else { return Vec::new() };
        let mut namesakes = self.methods_named(self.name_of(rarest.def));
        namesakes.retain(|method| self.signatures_agree(&(*method).into(), rarest, true));
        let mut holders = BTreeSet::new();
        let mut open: Vec<_> = namesakes.into_iter().filter_map(|method| self.owner(method)?.object_type()).collect();
        while let Some(holder) = open.pop() {
            if holders.insert(holder) {
                open.extend(self.embedders(holder));
            }
        }
        holders.retain(|holder| {
            *holder != interface && self.has_methods_of(&Value::object(*holder), &Value::object(interface))
        });
        holders.into_iter().collect()
    }

    /// The interfaces, other than empty ones, whose methods a type has.
    pub(crate) fn interfaces_of(&self, def: DefRef) -> Vec<DefRef> {
        let mut names = BTreeSet::new();
        for holder in self.lineage(&Value::object(def)).iter().filter_map(Value::object_type) {
            let prefix = keys::member(self.name_of(holder), "");
            let keys = if prefix == "." { Vec::new() } else { self.index.terms(Field::Key, &prefix, |_| true) };
            let definer = |key: &String| self.files_with(key.clone()).first().copied();
            let stored =
                |key: String| self.outline(definer(&key)?).names.iter().find(|name| *name == &key[prefix.len()..]);
            names.extend(keys.into_iter().filter_map(stored));
        }
        let mut open = Vec::from_iter(names.iter().flat_map(|name| self.interfaces_requiring(name)));
        let mut seen = BTreeSet::from([def]);
        let mut found = Vec::new();
        while let Some(interface) = open.pop() {
            if seen.insert(interface)
                && self.is_implicit_interface(interface)
                && self.def(interface).is_symbol()
                && self.has_methods_of(&Value::object(def), &Value::object(interface))
            {
                found.push(interface);
                open.extend(self.embedders(interface));
            }
        }
        found.sort();
        found
    }

    /// Far fewer files have such an interface than a method of the name.
    fn interfaces_requiring(&self, method: &str) -> Vec<DefRef> {
        let files = self.files_with(keys::required(method));
        self.index.will_read(files.iter().copied(), &[Part::Outline]);
        let namesakes = files.iter().flat_map(|&file| DefRef::named(self.index, file, method));
        namesakes.filter(|def| self.def(*def).kind == Kind::Method).filter_map(|def| self.parent(def)).collect()
    }

    pub fn has_methods_of(&self, value: &Value<'a>, interface: &Value<'a>) -> bool {
        self.required_methods(interface).iter().all(|wanted| {
            let found = self.member(self.rules(wanted.def.file), value, self.name_of(wanted.def), Space::Callable);
            let is_it = |found: &Hit<'a>| {
                self.def(found.def).kind == Kind::Method
                    && self.rules(wanted.def.file).can_see(self.index, found.def.file, wanted.def)
            };
            found.hits().first().is_some_and(|found| is_it(found) && self.signatures_agree(found, wanted, true))
        })
    }

    /// The rarest come first, since a type that does not fit is likeliest to lack those.
    fn required_methods(&self, interface: &Value<'a>) -> Rc<[Hit<'a>]> {
        let list = || {
            let mut methods =
                Vec::from_iter(self.lineage(interface).iter().flat_map(|part| self.abstract_methods(part)));
            methods.sort_by_cached_key(|method| self.index.files_with(Field::Defined, self.name_of(method.def)).len());
            methods.into()
        };
        match interface {
            Value::Object(def, args) if args.is_empty() => self.caches.required_methods.get(*def, |_| list()),
            _ => list(),
        }
    }

    pub fn signatures_agree(&self, one: &Hit<'a>, other: &Hit<'a>, with_result: bool) -> bool {
        let library = self.rules(one.def.file).library();
        let (Some(one), Some(other)) = (self.signature(one), self.signature(other)) else { return false };
        library.is_same_list(&one.params, &other.params)
            && (!with_result
                || one.is_variadic == other.is_variadic && library.is_same_list(&[one.result], &[other.result]))
    }

    pub fn methods_named(&self, name: &'a str) -> Vec<DefRef> {
        self.namesakes(name).iter().copied().filter(|def| self.def(*def).kind == Kind::Method).collect()
    }

    /// The types that embed `def`.
    pub fn embedders(&self, def: DefRef) -> Vec<DefRef> {
        if !self.def(def).is_symbol() {
            return Vec::new();
        }
        let name = self.name_of(def);
        let mut files = [name, ""].map(|written| self.files_with(keys::subtype_of(written))).concat();
        files.retain(|&file| self.rules(def.file).can_see(self.index, file, def));
        if !files.is_empty() {
            // A struct that embeds a type defines a field of its name, while an interface only uses the name.
            let field = if self.def(def).kind == Kind::Interface { Field::Used } else { Field::Defined };
            let naming = self.index.files_with(field, name);
            files.retain(|file| naming.binary_search(file).is_ok());
        }
        files.sort_unstable();
        files.dedup();
        self.index.read_outlines(&files);
        self.subtypes_in(def, files)
    }

    /// The types in `files` that list `parent` among their supertypes. An `impl` block stands for its type.
    pub(crate) fn subtypes_in(&self, parent: DefRef, files: impl IntoIterator<Item = FileId>) -> Vec<DefRef> {
        let parents = self.group(parent);
        let mut found = Vec::new();
        for file in files {
            let by_parent = self.caches.subtypes.get(file, |_| Rc::new(self.subtypes_by_parent(file)));
            found.extend(parents.iter().filter_map(|parent| by_parent.get(parent)).flatten());
        }
        found
    }

    fn subtypes_by_parent(&self, file: FileId) -> FxHashMap<DefRef, Vec<DefRef>> {
        let mut by_parent = FxHashMap::<_, Vec<_>>::default();
        for (def, parent) in self.written_supertypes(file) {
            let block_type = (self.def(def).kind == Kind::Impl).then(|| self.declared(&def.into()).object_type());
            by_parent.entry(parent).or_default().push(block_type.flatten().unwrap_or(def));
        }
        by_parent
    }

    /// Each type or `impl` block of a file, with each type of the workspace that it lists as a supertype.
    pub(crate) fn written_supertypes(&self, file: FileId) -> Vec<(DefRef, DefRef)> {
        let mut pairs = Vec::new();
        for (id, def) in self.outline(file).defs().filter(|(_, def)| def.kind != Kind::TypeParameter) {
            for written in def.supers.iter().map(|written| self.value(file, *written)) {
                let parents = written.alternatives().iter().filter_map(Value::object_type);
                pairs.extend(parents.map(|parent| (DefRef { file, id }, parent)));
            }
        }
        pairs
    }
}
