//! What a value has: members, supertypes, elements.

use std::rc::Rc;

use cx_facts::{Flags, Space};
use cx_record::Kind;
use rustc_hash::FxHashSet;

use super::limits::Question;
use super::{Doubt, Hit, Meaning, NameUse, Operator, Param, Resolver, Rules, Value, Values};
use crate::DefRef;

const MAX_ANCESTORS: usize = 96;

impl<'a> Resolver<'a> {
    /// What a type directly extends, embeds or implements, in terms of its own parameters.
    pub fn supertypes(&self, def: DefRef) -> Vec<Value<'a>> {
        let written = self.values(def.file, &self.def(def).supers);
        let all = written.iter().cloned().chain(self.rules(def.file).further_supertypes(self, def));
        all.flat_map(|value| if value.is_known() { value.alternatives().to_vec() } else { vec![value] }).collect()
    }

    /// The value, then everything that it also is, in the order in which members are looked up.
    pub fn lineage(&self, value: &Value<'a>) -> Vec<Value<'a>> {
        let (def, bindings) = match value {
            Value::Object(def, args) => (*def, self.bind(*def, args)),
            Value::Param(Param::Def(def)) if self.def(*def).kind == Kind::TypeParameter => (*def, Vec::new()),
            Value::Param(Param::Def(def)) => return self.lineage(&self.own_type(*def)),
            _ => return vec![value.clone()],
        };
        let ancestors = || Meaning::Value(Value::Tuple(self.ancestors(def)));
        let ancestors = self.value_of(self.limits.remember(Question::Ancestors(def), ancestors));
        let own = matches!(value, Value::Object(..)).then(|| value.clone());
        own.into_iter().chain(ancestors.args().iter().map(|ancestor| ancestor.substitute(&bindings))).collect()
    }

    fn ancestors(&self, def: DefRef) -> Values<'a> {
        let lines: Vec<_> = self.supertypes(def).iter().map(|parent| self.lineage(parent)).collect();
        let mut all: Vec<&Value<'a>> = lines.iter().flatten().collect();
        if self.rules(def.file).profile().looks_up_by_depth {
            let direct = lines.iter().filter_map(|line| line.first());
            all = direct.chain(lines.iter().flat_map(|line| line.iter().skip(1))).collect();
        }
        // An ancestor that several share comes after all of them.
        let mut types = FxHashSet::default();
        let mut others = Vec::new();
        let mut last_of_each = Vec::new();
        for ancestor in all.into_iter().rev() {
            let is_new = match ancestor {
                Value::Object(def, _) => types.insert(*def),
                Value::Builtin(..) | Value::Unknown if others.contains(&ancestor) => false,
                _ => {
                    others.push(ancestor);
                    true
                }
            };
            last_of_each.extend(is_new.then_some(ancestor));
        }
        last_of_each.into_iter().rev().take(MAX_ANCESTORS).cloned().collect()
    }

    /// The member `name` of a value, by the rules of the file that uses it.
    pub fn member(&self, rules: &dyn Rules, of: &Value<'a>, name: &'a str, space: Space) -> Meaning<'a> {
        self.nested(|| match of {
            Value::Unknown => Meaning::Unknown,
            Value::Module(module) => self.in_module(rules, module, name, space),
            Value::Outside(owner, args) => {
                let extension = Meaning::of(rules.added_members(self, owner, name));
                extension.unwrap_or_else(|| rules.library().member(owner, args, name))
            }
            Value::Type(_) => match self.instance(rules, of, Values::default()) {
                Value::Type(_) => Meaning::Unknown,
                instance => self.member_of_instance(rules, &instance, name, space, true),
            },
            Value::Callable(hits) => self.member_of_instance(rules, &Value::object(hits[0].def), name, space, true),
            _ => self.member_of_instance(rules, of, name, space, false),
        })
    }

    fn member_of_instance(
        &self,
        rules: &dyn Rules,
        of: &Value<'a>,
        name: &'a str,
        space: Space,
        on_type: bool,
    ) -> Meaning<'a> {
        if let Value::Union(alternatives) = of {
            let member = |one| {
                if on_type {
                    self.member_of_instance(rules, one, name, space, true)
                } else {
                    self.member(rules, one, name, space)
                }
            };
            return self.merge(alternatives.iter().map(member));
        }
        let mut hits: Vec<Hit<'a>> = Vec::new();
        // What the name means if no type of the workspace has it.
        let mut otherwise = None;
        let gathers_overloads = space == Space::Callable && rules.profile().has_overloads;
        let (lineage, doubt_of_ancestors) = self.doubted(|| self.lineage(of));
        for (distance, holder) in lineage.into_iter().enumerate() {
            if distance > 0 && hits.is_empty() {
                self.doubt(doubt_of_ancestors);
            }
            let found = match &holder {
                Value::Object(def, args) => {
                    let rules = self.rules(def.file);
                    let mut found = rules.members(self, *def, args, name);
                    found.retain(|hit| rules.member_fits(self.def(hit.def), space, on_type));
                    found.iter_mut().for_each(|hit| hit.bindings.push((Param::Def(*def), of.clone())));
                    found
                }
                Value::Builtin(owner, args) => {
                    let member = self.value_of(rules.library().member(owner, args, name));
                    let is_listed = |value: &Value<'_>| !matches!(value, Value::Outside(..) | Value::Unknown);
                    let is_settled = matches!(&otherwise, Some(Meaning::Value(earlier)) if is_listed(earlier));
                    if !is_settled && (rules.library().is_closed(owner) || rules.library().lists(owner, name)) {
                        otherwise = Some(Meaning::Value(member.substitute(&[(Param::Receiver, of.clone())])));
                    }
                    rules.added_members(self, owner, name)
                }
                // A literal may take over all that a module offers.
                Value::Module(module) => self.in_module(rules, module, name, space).hits().to_vec(),
                Value::Tuple(_) | Value::Function(..) => {
                    otherwise.get_or_insert(Meaning::outside(name));
                    Vec::new()
                }
                _ => Vec::new(),
            };
            hits.extend(found);
            if !hits.is_empty() && !gathers_overloads {
                break;
            }
        }
        // A call passes over a field, as in `val size = size()`, if a function has that name.
        let is_callable = |hit: &Hit<'a>| self.def(hit.def).kind.is_callable();
        if gathers_overloads && hits.iter().any(is_callable) {
            hits.retain(|hit| self.def(hit.def).kind != Kind::Field);
        }
        let universal = || rules.library().universal(of, name).filter(|_| !matches!(of, Value::Builtin(..)));
        Meaning::of(hits).or_else(|| universal().map(Meaning::Value)).or(otherwise).unwrap_or_default()
    }

    /// The type that a method belongs to.
    pub fn owner(&self, method: DefRef) -> Option<Value<'a>> {
        let method = self.prototype(method);
        let name = self.outline(method.file).name(self.def(method).owner);
        match self.parent(method) {
            Some(block) if self.def(block).kind == Kind::Impl => self.declared(&block.into()).known(),
            Some(parent) if name.is_empty() => Some(Value::object(parent)),
            _ => {
                let used = NameUse { file: method.file, scope: self.def(method).parent, name, space: Space::Type };
                Some(Value::object(self.rules(method.file).name(self, used).hits().first()?.def))
            }
        }
    }

    /// Whether a subtype of the value's type has a member called `name`.
    pub fn subtype_has(&self, value: &Value<'a>, name: &'a str) -> bool {
        let bases = |_: &_| {
            let namesakes = self.namesakes(name);
            let owners = namesakes.iter().filter_map(|member| self.parent(*member));
            let ancestors = owners.flat_map(|owner| self.lineage(&Value::object(owner)).into_iter().skip(1));
            Rc::new(ancestors.filter_map(|ancestor| ancestor.object_type()).collect())
        };
        let mut types = value.alternatives().iter().filter_map(|one| self.lineage(one).first()?.object_type());
        types.any(|def| self.caches.bases.get(name, bases).contains(&def))
    }

    /// The members of a type that are written inside it.
    pub fn own_members(&self, def: DefRef, args: &[Value<'a>], name: &str) -> Vec<Hit<'a>> {
        let members = self.defs_in(def.file, Some(def.id), name).into_iter();
        let members = members.filter(|member| self.def(*member).kind != Kind::TypeParameter);
        members.map(|member| Hit { def: member, bindings: self.bind(def, args) }).collect()
    }

    /// The method by which a type of the workspace defines an operator.
    pub fn operator_method(&self, operator: Operator, holder: &Value<'a>) -> Vec<Hit<'a>> {
        let Value::Object(def, args) = holder else { return Vec::new() };
        let mut hits = self.rules(def.file).operator(self, operator, *def, args);
        hits.iter_mut().for_each(|hit| hit.bindings.push((Param::Def(*def), holder.clone())));
        hits
    }

    /// What a loop, an index, `await` or `with` gets out of a value.
    pub fn operate(&self, rules: &dyn Rules, operator: Operator, of: &Value<'a>) -> Value<'a> {
        match of {
            Value::Union(alternatives) => {
                return Value::union(alternatives.iter().map(|one| self.operate(rules, operator, one)));
            }
            Value::Tuple(parts) if operator != Operator::Unwrap => return Value::union(parts.iter().cloned()),
            Value::Builtin(name, _)
                if rules.profile().see_through == Some(*name)
                    && matches!(operator, Operator::Element | Operator::Index) =>
            {
                return self.operate(rules, operator, &of.arg(0));
            }
            Value::Outside(..) if matches!(operator, Operator::Element | Operator::Key) => {
                return rules.result_of_unknown_call(of);
            }
            // Some languages write the arguments of a generic like an index.
            Value::Callable(_) | Value::Type(_) | Value::Outside(..) if operator == Operator::Index => {
                return of.clone();
            }
            _ => {}
        }
        let result = self.without_doubt(|| self.lineage(of)).iter().find_map(|holder| match holder {
            Value::Builtin(name, args) => rules.library().operate(name, args, operator),
            _ => self.result_of_operator(operator, holder, of),
        });
        // Awaiting what is no promise gives the same thing, and most context managers give themselves.
        result.unwrap_or_else(|| {
            if matches!(operator, Operator::Unwrap | Operator::Enter) { of.clone() } else { Value::Unknown }
        })
    }

    /// What an operator gives for `of`, if its supertype `holder` defines that by a method.
    fn result_of_operator(&self, operator: Operator, holder: &Value<'a>, of: &Value<'a>) -> Option<Value<'a>> {
        let mut method = self.operator_method(operator, holder).pop()?;
        for (_, receiver) in method.bindings.iter_mut().filter(|(_, bound)| bound == holder) {
            *receiver = of.clone();
        }
        Some(match self.declared(&method) {
            Value::Function(_, iterator) if operator == Operator::Element => iterator.arg(0),
            Value::Function(_, result) if self.def(method.def).kind.is_callable() => (*result).clone(),
            value => value,
        })
    }

    /// The part of a value at a position: of a tuple, of a type with positional fields, or else of a collection.
    pub fn nth(&self, rules: &dyn Rules, of: &Value<'a>, index: usize) -> Value<'a> {
        if let Some(part) = rules.part(self, of, index) {
            return part;
        }
        match of {
            Value::Tuple(_) => of.arg(index),
            Value::Union(alternatives) => Value::union(alternatives.iter().map(|one| self.nth(rules, one, index))),
            _ => {
                let positional = self.lineage(of).into_iter().find_map(|holder| match holder {
                    Value::Object(def, args) => match self.declared(&Hit { def, bindings: self.bind(def, &args) }) {
                        fields @ Value::Tuple(_) => Some(fields.arg(index)),
                        _ => None,
                    },
                    _ => None,
                });
                positional.unwrap_or_else(|| self.operate(rules, Operator::Element, of))
            }
        }
    }

    /// What a pattern binds at a position of a variant that it matches against `subject`.
    pub(super) fn payload(&self, rules: &dyn Rules, subject: &Value<'a>, variant: Meaning<'a>, at: usize) -> Value<'a> {
        match variant {
            Meaning::Defs(hits) => {
                let def = hits[0].def;
                let generic = self.parent(def).filter(|_| self.def(def).kind == Kind::Variant).unwrap_or(def);
                self.declared(&Hit { def, bindings: self.bind(generic, subject.args()) }).arg(at)
            }
            Meaning::Value(Value::Outside(name, _)) => rules.library_payload(self, subject, name),
            Meaning::Value(Value::Type(this)) => self.nth(rules, &this, at),
            _ => Value::Unknown,
        }
    }

    /// The methods that an implementation of a type must supply itself.
    pub fn abstract_methods(&self, holder: &Value<'a>) -> Vec<Hit<'a>> {
        let Value::Object(def, args) = holder else { return Vec::new() };
        let is_abstract =
            |member: &DefRef| self.def(*member).kind == Kind::Method && self.def(*member).flags.has(Flags::DECLARATION);
        self.children(*def)
            .filter(is_abstract)
            .map(|member| Hit { def: member, bindings: self.bind(*def, args) })
            .collect()
    }

    /// The definitions of all alternatives; failing any, their values.
    fn merge(&self, meanings: impl Iterator<Item = Meaning<'a>>) -> Meaning<'a> {
        let mut hits = Vec::new();
        let mut values = Vec::new();
        let mut has_unknown = false;
        let mut seen = FxHashSet::default();
        for meaning in meanings {
            match meaning {
                Meaning::Unknown => has_unknown = true,
                Meaning::Value(value) => values.push(value),
                Meaning::Defs(found) => hits.extend(found.into_iter().filter(|hit| seen.insert(hit.def))),
            }
        }
        // Of a declared union a test may have picked the alternative. Here the member may be a library's.
        if !hits.is_empty() && !values.is_empty() && self.limits.doubt.get().has(Doubt::SEVERAL) {
            self.doubt(Doubt::OPEN);
        }
        let is_typed = values.iter().any(|value| !matches!(value, Value::Outside(..)));
        if is_typed {
            values.retain(|value| !matches!(value, Value::Outside(..)));
        }
        Meaning::of(hits).unwrap_or_else(|| {
            if has_unknown && !is_typed { Meaning::Unknown } else { Meaning::Value(Value::union(values)) }
        })
    }
}
