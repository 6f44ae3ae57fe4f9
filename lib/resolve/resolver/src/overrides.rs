//! Which methods override which, without comparing each with all others of its name.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use cx_facts::{Flags, Space};
use cx_record::Kind;
use cx_store::FileId;
use rustc_hash::FxHashMap;

use crate::DefRef;
use crate::definition::{Relative, reachable};
use crate::memo::MANY;
use crate::resolver::{Methods, Resolver, TypeKey, Value};

impl<'a> Resolver<'a> {
    /// Whether a call of `general` may run `method`, which has the same name.
    pub fn overrides(&self, method: DefRef, general: DefRef) -> bool {
        let (Kind::Method, Kind::Method) = (self.def(method).kind, self.def(general).kind) else { return false };
        let rules = self.rules(method.file);
        let lang = self.index.info(method.file).code;
        let is_overridable =
            !rules.profile().has_implicit_interfaces || self.def(general).flags.has(Flags::DECLARATION);
        if !is_overridable || !lang.mixes_with(self.index.info(general.file).code) {
            return false;
        }
        let (Some(owner), Some(declarer)) = (self.owner(method), self.owner(general)) else { return false };
        if owner.is_same_type(&declarer) {
            return false;
        }
        let agree = |with_result| self.signatures_agree(&method.into(), &general.into(), with_result);
        if rules.profile().has_implicit_interfaces {
            return agree(true) && self.has_methods_of(&owner, &declarer);
        }
        let names_interface = |it: &DefRef| self.def(*it).kind == Kind::Impl && !self.def(*it).supers.is_empty();
        if let Some(block) = self.parent(method).filter(names_interface) {
            return self.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer));
        }
        let only_hides = self.def(method).flags.has(Flags::STATIC) && rules.profile().has_overloads;
        !only_hides
            && !lang.spec().members.come_from_traits
            && self.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer))
            && (!rules.profile().has_overloads || agree(false))
    }

    /// The methods in `files` that a call of `general` may run.
    pub fn overriders_in(&self, general: DefRef, files: impl Iterator<Item = FileId>) -> Vec<DefRef> {
        let namesakes = files.flat_map(|file| DefRef::named(self.index, file, self.name_of(general)));
        namesakes.filter(|method| self.overrides(*method, general)).collect()
    }

    fn methods(&self, name: &'a str) -> Rc<Methods<'a>> {
        self.caches.methods.get(name, |_| {
            let mut methods = Methods::default();
            for method in self.methods_named(name) {
                if !self.rules(method.file).profile().has_implicit_interfaces {
                    let Some(owner) = self.owner(method) else { continue };
                    methods.by_owner.entry(TypeKey::of(&owner)).or_default().push(method);
                } else if self.def(method).flags.has(Flags::DECLARATION) {
                    methods.implicit.push(method);
                }
            }
            Rc::new(methods)
        })
    }

    /// Every method that a call of `general` may run.
    pub fn overriders(&self, general: DefRef) -> Vec<DefRef> {
        let name = self.name_of(general);
        let rules = self.rules(general.file);
        let mut found: Vec<_> = match self.parent(general) {
            // A type may get the method from one that it embeds, which alone implements nothing.
            Some(interface) if self.is_implicit_interface(interface) => {
                let method = |holder| {
                    Some(self.member(rules, &Value::object(holder), name, Space::Callable).hits().first()?.def)
                };
                let methods = self.implementers(interface).into_iter().filter_map(method);
                methods.filter(|method| *method != general).collect()
            }
            _ if rules.profile().has_implicit_interfaces => Vec::new(),
            _ => self.all_overriders(name).get(&general).cloned().unwrap_or_default(),
        };
        found.iter_mut().for_each(|method| *method = self.main_of_group(*method));
        found.sort();
        found.dedup();
        found
    }

    fn all_overriders(&self, name: &'a str) -> Rc<FxHashMap<DefRef, Vec<DefRef>>> {
        self.caches.overriders.get(name, |_| {
            let mut overriders = FxHashMap::<_, Vec<_>>::default();
            for &method in self.methods(name).by_owner.values().flatten() {
                for general in self.overridden(method) {
                    overriders.entry(general).or_default().push(method);
                }
            }
            Rc::new(overriders)
        })
    }

    /// Every method whose calls may run `method`.
    pub fn overridden(&self, method: DefRef) -> Vec<DefRef> {
        let methods = self.methods(self.name_of(method));
        if self.rules(method.file).profile().has_implicit_interfaces {
            return self.implemented(method, methods.implicit.iter().copied());
        }
        let mut holders = self.owner(method).map(|owner| self.lineage(&owner)).unwrap_or_default();
        let own = holders.first().map(TypeKey::of).filter(|own| *own != TypeKey::Other);
        if let Some(block) = self.parent(method).filter(|block| self.def(*block).kind == Kind::Impl) {
            holders.extend(self.supertypes(block));
        }
        let mut found = Vec::new();
        for key in holders.iter().map(TypeKey::of).filter(|key| Some(*key) != own) {
            let namesakes = methods.by_owner.get(&key).map_or(&[][..], Vec::as_slice);
            found.extend(
                self.with_parameters_like(method, namesakes).into_iter().filter(|it| self.overrides(method, *it)),
            );
        }
        found.sort();
        found.dedup();
        found
    }

    /// Whether `general` is among those that `method` has [`Self::overridden`].
    pub fn is_overridden_by(&self, general: DefRef, method: DefRef) -> bool {
        if self.def(method).kind != Kind::Method {
            return false;
        } else if !self.rules(method.file).profile().has_implicit_interfaces {
            return self.overridden(method).contains(&general);
        }
        !self.implemented(method, std::iter::once(general)).is_empty()
    }

    /// Leaves out, of very many overloads, those that `method` plainly does not override.
    fn with_parameters_like(&self, method: DefRef, overloads: &[DefRef]) -> Vec<DefRef> {
        let are_many = overloads.len() > MANY && self.rules(method.file).profile().has_overloads;
        match are_many.then(|| self.signature(&method.into())).flatten() {
            Some(signature) if signature.params.iter().all(|param| TypeKey::of(param) != TypeKey::Other) => {
                self.overloads_taking(overloads, |def| *def, &signature.params).into_iter().copied().collect()
            }
            _ => overloads.to_vec(),
        }
    }

    /// The methods among `generals`, of implicit interfaces, whose calls may run `method`.
    fn implemented(&self, method: DefRef, generals: impl Iterator<Item = DefRef>) -> Vec<DefRef> {
        let agrees =
            |general: &DefRef| *general != method && self.signatures_agree(&method.into(), &(*general).into(), true);
        let mut generals: Vec<_> = generals.filter(agrees).collect();
        let promotes = |holder: DefRef| {
            self.member(self.rules(method.file), &Value::object(holder), self.name_of(method), Space::Callable)
        };
        let embedders = LazyCell::new(|| {
            let owner = self.owner(method).as_ref().and_then(Value::object_type);
            let mut embedders = owner.map(|owner| reachable(owner, |def| self.embedders(def))).unwrap_or_default();
            embedders.retain(|(holder, _)| promotes(*holder).hits().first().is_some_and(|hit| hit.def == method));
            embedders
        });
        generals.retain(|&general| {
            let interface = self.parent(general).filter(|parent| self.is_implicit_interface(*parent));
            let through_embedder = |interface| {
                embedders
                    .iter()
                    .any(|(holder, _)| self.has_methods_of(&Value::object(*holder), &Value::object(interface)))
            };
            self.overrides(method, general) || interface.is_some_and(through_embedder)
        });
        generals
    }

    /// The other methods that must change their signature together with `method`.
    pub fn family(&self, method: DefRef) -> Vec<Relative> {
        if self.def(method).kind != Kind::Method {
            return Vec::new();
        }
        if self.rules(method.file).profile().has_implicit_interfaces {
            return self.implicit_family(method);
        }
        let ties = |method| [self.overridden(method), self.overriders(method)].concat();
        reachable(method, |method| ties(method).into_iter().map(|other| self.main_of_group(other)).collect())
    }

    /// Every type may implement every interface, so ties are sought only with what is not yet in the family.
    fn implicit_family(&self, start: DefRef) -> Vec<Relative> {
        let name = self.name_of(start);
        let mut generals = BTreeSet::from_iter(self.methods(name).implicit.iter().copied());
        let mut outsiders = BTreeSet::from_iter(self.methods_named(name));
        outsiders.retain(|other| *other != start && self.signatures_agree(&start.into(), &(*other).into(), true));
        reachable(start, |method| {
            let mut ties = self.implemented(method, generals.iter().copied());
            if !outsiders.is_empty() {
                ties.extend(self.overriders(method));
            }
            for tie in ties.iter().chain([&method]) {
                generals.remove(tie);
                outsiders.remove(tie);
            }
            ties.into_iter().map(|other| self.main_of_group(other)).collect()
        })
    }
}
