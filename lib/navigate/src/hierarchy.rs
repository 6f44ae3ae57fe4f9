//! Which methods stand in for which.

use cx_facts::Space;
use cx_record::Kind;
use cx_store::FileId;

use crate::DefRef;
use crate::resolver::{Hit, Resolver, Value, Values, is_same_list};

impl<'a> Resolver<'a> {
    /// The type that a method belongs to.
    fn owner(&self, method: DefRef) -> Option<Value<'a>> {
        let owner = match self.parent(method) {
            Some(block) if self.def(block).kind == Kind::Impl => return self.declared(&block.into()).known(),
            Some(parent) => parent,
            None => {
                let name = self.outline(method.file).name(self.def(method).owner);
                self.rules(method.file).name(self, method.file, None, name, Space::Type).hits().first()?.def
            }
        };
        Some(Value::Object(owner, Values::default()))
    }

    /// Whether a call of `general` may run `method`, which has the same name.
    pub fn overrides(&self, method: DefRef, general: DefRef) -> bool {
        let (Kind::Method, Kind::Method) = (self.def(method).kind, self.def(general).kind) else { return false };
        let (Some(owner), Some(declarer)) = (self.owner(method), self.owner(general)) else { return false };
        let rules = self.rules(method.file);
        if owner.is_same_type(&declarer) {
            false
        } else if rules.has_implicit_interfaces() {
            matches!(declarer, Value::Object(def, _) if self.def(def).kind == Kind::Interface)
                && self.has_methods_of(&owner, &declarer)
        } else if let Some(block) = self.parent(method).filter(|block| self.def(*block).kind == Kind::Impl) {
            self.supertypes(block).iter().any(|implemented| implemented.is_same_type(&declarer))
        } else {
            let is_subtype = self.lineage(&owner).iter().any(|ancestor| ancestor.is_same_type(&declarer));
            is_subtype && (!rules.inherits_overloads() || self.signatures_agree(&method.into(), &general.into(), false))
        }
    }

    /// The methods in `files` that a call of `general` may run.
    pub fn overriders(&self, general: DefRef, files: impl Iterator<Item = FileId>) -> Vec<DefRef> {
        let namesakes = files.flat_map(|file| DefRef::named(self.index, file, self.name_of(general)));
        namesakes.filter(|method| self.overrides(*method, general)).collect()
    }

    fn has_methods_of(&self, object: &Value<'a>, interface: &Value<'a>) -> bool {
        self.lineage(interface).iter().flat_map(|part| self.abstract_methods(part)).all(|wanted| {
            let found = self.member(self.rules(wanted.def.file), object, self.name_of(wanted.def), Space::Callable);
            found.hits().first().is_some_and(|found| self.signatures_agree(found, &wanted, true))
        })
    }

    fn signatures_agree(&self, one: &Hit<'a>, other: &Hit<'a>, with_result: bool) -> bool {
        let (Some(one), Some(other)) = (self.signature(one), self.signature(other)) else { return false };
        is_same_list(&one.params, &other.params) && (!with_result || is_same_list(&[one.result], &[other.result]))
    }
}
