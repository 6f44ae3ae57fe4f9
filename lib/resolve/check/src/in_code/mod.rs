//! Whether a use of a removed name in code is left over. It is, unless it can be shown to mean something else.

mod modules;
mod values;

use cx_facts::{Expr, ExprId, Flags, Ref, Space};
use cx_language::Lang;
use cx_record::path::folder_of;
use cx_record::{Confidence, Kind, Role};
use cx_store::{FileId, Index};

use super::edits::Edits;
use super::removed::{Fate, Removed, last_name};
use cx_resolver::DefRef;
use cx_resolver::arguments::call::{self, Call};
use cx_resolver::arguments::signature::Signature;
use cx_resolver::resolution::Navigator;
use cx_resolver::resolver::{Hit, Meaning, Param, Resolver, Value, Values};

/// How many imports of imports are followed.
const MAX_HOPS: u32 = 6;

/// Whether the workspace defines the type of `value` and all its supertypes, so that none has unseen members.
pub fn is_known_whole<'a>(r: &Resolver<'a>, value: &Value<'a>) -> bool {
    let lineage = r.lineage(value);
    !lineage.is_empty() && lineage.iter().all(|holder| matches!(holder, Value::Object(..)))
}

/// What is known of one use, gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Left(Confidence),
    /// No use, or a key of something unknown: only its spelling can tie it to the name.
    OnlySpelled,
    SomethingElse,
}

pub struct InCode<'c, 'a> {
    pub navigator: &'c Navigator<'a>,
    pub edits: &'c Edits<'a>,
    pub removed: &'c Removed,
    pub file: FileId,
    pub used: &'c Ref,
}

impl<'a> InCode<'_, 'a> {
    fn resolver(&self) -> &Resolver<'a> {
        &self.navigator.resolver
    }

    fn index(&self) -> &'a Index {
        self.navigator.resolver.index
    }

    pub fn judge(&self) -> Finding {
        let r = self.resolver();
        let (named, _) = self.navigator.callee(self.file, self.used.expr);
        let is_key = self.used.role != Role::Call;
        let left = match (r.expr(self.file, named), self.navigator.meaning_or_whole(self.file, named)) {
            (Expr::Local(..), _) if !self.is_imported_local() => None,
            (_, Meaning::Defs(hits)) => self.despite(&hits),
            (_, Meaning::Value(Value::Module(_))) => None,
            (Expr::Member { of, space: Space::Key, .. }, _)
                if is_key && self.is_parameter_of(&r.value(self.file, *of)) =>
            {
                None
            }
            (Expr::Member { of, space: Space::Key, .. }, _) if is_key && !self.is_owner(&r.value(self.file, *of)) => {
                return Finding::OnlySpelled;
            }
            (Expr::Unknown, _) => return Finding::OnlySpelled,
            _ if self.removed.was_hidden_from(self.index(), self.file) => None,
            _ => self.unresolved(named, 0),
        };
        left.map_or(Finding::SomethingElse, Finding::Left)
    }

    /// `const { name } = require(…)` inside a function binds a local.
    fn is_imported_local(&self) -> bool {
        self.used.role == Role::Import
    }

    /// Whether the name is that of a parameter of `callee`.
    fn is_parameter_of(&self, callee: &Value<'a>) -> bool {
        let functions = match callee {
            Value::Callable(hits) => hits.to_vec(),
            Value::Type(instance) => self.resolver().constructors(instance),
            _ => return false,
        };
        let parameters = functions.iter().filter_map(|hit| Signature::of(self.index(), hit.def)?.parameters);
        parameters.flatten().any(|parameter| parameter.name == self.removed.name)
    }

    fn call(&self) -> Option<Call> {
        let name_end = self.used.at + self.removed.name.len() as u32;
        Call::at(self.navigator, self.file, self.used.at, name_end).filter(|call| !call.is_spread)
    }

    /// A use that leads somewhere is still left if that is a mere prototype, or overloads that do not take it.
    fn despite(&self, hits: &[Hit<'a>]) -> Option<Confidence> {
        let (r, index, removed) = (self.resolver(), self.index(), self.removed);
        if hits.iter().all(|hit| is_orphaned_prototype(index, removed, hit.def)) {
            return Some(Confidence::Likely);
        }
        // Of a value with several types, one still has the name.
        let (named, _) = self.navigator.callee(self.file, self.used.expr);
        let receiver = call::receiver(r, self.file, named).unwrap_or_default();
        let name = index.facts(self.file).name(self.used.name);
        let lost_it = |one: &Value<'a>| {
            self.is_owner(one) && r.member(r.rules(self.file), one, name, Space::Any).hits().is_empty()
        };
        if receiver.alternatives().len() > 1 && !removed.overrode && receiver.alternatives().iter().any(lost_it) {
            return Some(Confidence::Likely);
        }
        let (call, old) = (self.call()?, removed.signature.as_ref()?);
        let first = hits[0].def;
        let overloads = if removed.kind == Some(Kind::Constructor) && r.def(first).kind.is_type() {
            r.constructors(&Value::Object(first, Values::default()))
        } else {
            hits.to_vec()
        };
        let is_sibling = |def: DefRef| r.outline(def.file).owner_name(def.id) == removed.owner;
        let was_candidate = overloads.iter().any(|hit| is_sibling(hit.def))
            || self.is_owner(&receiver)
            || receiver == Value::Unknown && removed.home.file == Some(self.file);
        let takes =
            |hit: &Hit<'_>| Signature::of(index, hit.def).is_none_or(|it| it.parameters.is_none() || call.fits(&it));
        (was_candidate && call.fits(old) && !overloads.iter().any(takes)).then_some(Confidence::Likely)
    }

    fn unresolved(&self, expr: ExprId, hops: u32) -> Option<Confidence> {
        let (r, outline) = (self.resolver(), self.resolver().outline(self.file));
        match r.expr(self.file, expr) {
            _ if hops > MAX_HOPS => Some(Confidence::Name),
            Expr::Apply { of, .. } | Expr::Instance { of, .. } | Expr::Local(_, of) => self.unresolved(*of, hops + 1),
            // An import under another name brings something else.
            Expr::Member { name, .. } if self.index().facts(self.file).name(*name) != self.removed.name => None,
            Expr::Member { .. } => match call::receiver(r, self.file, expr) {
                Some(receiver) => receiver.alternatives().iter().filter_map(|one| self.member_of(one, expr)).min(),
                None => self.unbound(),
            },
            Expr::Either(parts) => parts.iter().filter_map(|part| self.unresolved(*part, hops + 1)).min(),
            Expr::Module(_) if hops > 0 => self.through_import(expr),
            Expr::Name { .. } | Expr::Module(_) => {
                let mut imports = outline.imports.iter().filter(|import| !import.flags.has(Flags::STATIC));
                match imports.find(|import| outline.name(import.alias) == self.removed.name && import.value != expr) {
                    Some(import) => self.unresolved(import.value, hops + 1),
                    None => self.unbound(),
                }
            }
            _ => None,
        }
    }

    /// A bare name that nothing in the workspace binds.
    fn unbound(&self) -> Option<Confidence> {
        let (index, removed, outline) = (self.index(), self.removed, self.resolver().outline(self.file));
        let has_wildcard = outline.imports.iter().any(|import| outline.name(import.alias).is_empty());
        // The arguments of a Rust macro may be `key = value`.
        let rest = &index.source(self.file).text()[self.used.at as usize + removed.name.len()..];
        let is_key = removed.lang == Lang::Rust && removed.is_local && rest.starts_with(" = ");
        // A helper is deleted once the language has one of its name, but a renamed one is still wanted.
        let mut predeclared = self.resolver().rules(self.file).predeclared().split_whitespace();
        let is_own = matches!(removed.fate, Fate::Renamed(_)) && removed.home.file == Some(self.file);
        if !is_own && predeclared.any(|name| name == removed.name) || removed.overrode || is_key {
            return None;
        }
        if removed.is_member(index) && removed.went_with_owner() && removed.kind != Some(Kind::Variant) {
            return None;
        }
        if removed.is_member(index) {
            let mut around = outline.around(outline.enclosing(self.used.at));
            let sees_members = !matches!(
                removed.lang,
                Lang::Go | Lang::Rust | Lang::Python | Lang::TypeScript | Lang::JavaScript | Lang::Php
            );
            if sees_members
                && around.any(|id| self.is_owner(&Value::Object(DefRef { file: self.file, id }, Values::default())))
            {
                return Some(Confidence::Exact);
            }
            let is_unscoped = removed.kind == Some(Kind::Variant) && matches!(removed.lang, Lang::C | Lang::Cpp);
            let may_be_seen =
                sees_members || removed.lang == Lang::Rust && has_wildcard && removed.kind == Some(Kind::Variant);
            let is_alone = removed.namesakes.is_empty() && removed.is_distinctive();
            return (is_unscoped || may_be_seen && (self.mentions_owner() || is_alone)).then_some(Confidence::Likely);
        }
        let is_beside = index.root_of(self.file) == removed.home.root
            && folder_of(index.path(self.file)) == folder_of(&removed.home.path);
        let shares_package = is_beside && matches!(removed.lang, Lang::Go | Lang::Java | Lang::Kotlin | Lang::Scala);
        if removed.home.file == Some(self.file) || shares_package && removed.fate != Fate::Unimported {
            return Some(Confidence::Exact);
        }
        let needs_import = matches!(
            removed.lang,
            Lang::Go
                | Lang::Python
                | Lang::Rust
                | Lang::TypeScript
                | Lang::JavaScript
                | Lang::Java
                | Lang::Kotlin
                | Lang::Scala
        );
        // An edit may have taken out the import and left the use.
        let is_exposed =
            self.edits.touches_file(self.file) && removed.is_distinctive() || has_wildcard && removed.lang != Lang::Go;
        match removed.fate {
            Fate::Unimported => None,
            // Its namespace has a new name.
            Fate::Moved if !needs_import => {
                let is_in_place = removed.namesakes.iter().any(|def| removed.home.file == Some(def.file));
                is_in_place.then_some(Confidence::Likely)
            }
            Fate::Moved => (is_exposed && removed.kind != Some(Kind::Macro)).then_some(Confidence::Likely),
            _ if !needs_import || is_exposed || removed.kind == Some(Kind::Macro) => Some(Confidence::Likely),
            // It may have been a global of a script, or in another folder of its package.
            _ => (removed.namesakes.is_empty() && removed.is_distinctive()).then_some(Confidence::Name),
        }
    }

    /// Whether the standard library has a member of this name.
    fn is_common(&self) -> bool {
        self.resolver().rules(self.file).library().has_member(&self.removed.name)
    }

    fn mentions_owner(&self) -> bool {
        !self.removed.owner.is_empty() && self.index().facts(self.file).find_name(&self.removed.owner).is_some()
    }

    fn is_owner(&self, value: &Value<'a>) -> bool {
        let (r, removed) = (self.resolver(), self.removed);
        let is_it = |one: &Value<'a>| match one {
            Value::Object(def, _) | Value::Param(Param::Def(def)) => removed.owners.contains(def),
            Value::Outside(name, _) | Value::Builtin(name, _) => {
                // A library's type of the same name may have taken the owner's place.
                last_name(name) == removed.owner
                    && removed.home.file != Some(self.file)
                    && !matches!(removed.lang, Lang::Java | Lang::Kotlin | Lang::Go)
                    && removed.owners.iter().any(|owner| r.def(*owner).kind.is_type())
                    && !self.is_common()
            }
            _ => false,
        };
        let value = if let Value::Type(inner) = value { inner } else { value };
        !removed.owner.is_empty() && (is_it(value) || r.lineage(value).iter().any(is_it))
    }
}

/// Whether `def` only declares a C or C++ function whose body was removed.
pub fn is_orphaned_prototype(index: &Index, removed: &Removed, def: DefRef) -> bool {
    let is_prototype = |def: &DefRef| def.get(index).flags.has(Flags::DECLARATION) && def.get(index).kind.is_callable();
    matches!(removed.lang, Lang::C | Lang::Cpp)
        && removed.kind.is_some_and(Kind::is_callable)
        && !removed.was_prototype
        && !removed.fate.still_exists()
        && index.outline(def.file).owner_name(def.id) == removed.owner
        && removed.namesakes.contains(&def)
        && cx_resolver::symbol::group(index, def).iter().all(is_prototype)
        && !cx_resolver::arguments::signature::text_of(index, def).contains('=')
}
