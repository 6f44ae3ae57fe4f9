//! The uses of a name that no longer has its definition: those that resolve to nothing, and would have led to it.

use cx_facts::{Expr, ExprId, Flags, Ref, classify, words};
use cx_record::path::{folder_of, name_of, stem_of};
use cx_record::{ChangeKind, Confidence, Kind, Lang, Record, Role};
use cx_store::{Field, FileId, Found};

use crate::guess::is_called_after;
use crate::references::use_record;
use crate::resolution::{Navigator, Resolution};
use crate::resolver::{Meaning, Module, Value};
use crate::uses::Use;
use crate::{DefRef, Target, rules};

/// How many imports of imports are followed.
const MAX_HOPS: u32 = 4;
/// A Rust type has many of each, from macros and blanket impls that cx does not see.
const RUST_CONVERSIONS: [&str; 4] = ["from", "into", "try_from", "try_into"];

pub struct Removed {
    pub name: String,
    /// The type or module that held it; empty at the top level.
    owner: String,
    /// From the current folder.
    path: String,
    /// `None` if the file went too.
    file: Option<FileId>,
    lang: Lang,
    /// What its uses say of it.
    head: Record,
}

pub fn last_name(symbol: &str) -> &str {
    symbol.rsplit(['.', '#', ':']).next().unwrap_or(symbol)
}

/// Whether the word at `at` defines something, or surely refers to something that exists.
pub fn means_something_else(navigator: &Navigator<'_>, file: FileId, at: u32) -> bool {
    let facts = navigator.resolver.index.facts(file);
    let is_resolved =
        |used| !matches!(navigator.resolve(file, used), Resolution::Outside | Resolution::Defs(_, Confidence::Name));
    let is_code = |id| !matches!(facts.outline.def(id).kind, Kind::Key | Kind::Section);
    facts.def_at(at).is_some_and(is_code) || facts.local_at(at).is_some() || facts.refs_at(at).iter().any(is_resolved)
}

impl Removed {
    pub fn of(navigator: &Navigator<'_>, target: &Target) -> Option<Self> {
        let (index, record) = (navigator.resolver.index, target.changed()?);
        let (change, file) = (record.change.as_deref()?, target.place().map(|place| place.file));
        let (name, owner, symbol, kind, why) = match (change.kind?, target) {
            _ if record.role == Some(Role::Text) => return None,
            (ChangeKind::Deleted, _) => {
                let name = last_name(&record.symbol);
                let inner = record.symbol.split_once('#').and_then(|(_, inner)| inner.strip_suffix(name));
                let owner = inner.map_or(record.within.as_str(), |inner| last_name(inner.trim_end_matches('.')));
                (name, owner, record.symbol.clone(), record.kind, format!("{name} was deleted"))
            }
            (ChangeKind::Renamed, Target::Piped(piped)) => {
                let new = crate::definition_record(index, *navigator.changed(piped).first()?);
                let why = format!("{} was renamed to {}", change.old_name, new.name);
                let def = navigator.changed(piped)[0];
                (change.old_name.as_str(), index.outline(def.file).owner_name(def.id), new.symbol, new.kind, why)
            }
            _ => return None,
        };
        let lang = file.map_or_else(|| classify::lang_of(&record.path, ""), |file| index.info(file).lang);
        let is_data = matches!(lang, Lang::Markdown | Lang::Yaml | Lang::Toml | Lang::Json | Lang::Text);
        let head = Record { symbol, kind, why, ..Record::default() };
        (!name.is_empty() && !is_data && kind != Some(Kind::File)).then(|| Self {
            name: name.to_owned(),
            owner: owner.to_owned(),
            path: record.path.clone(),
            file,
            lang,
            head,
        })
    }

    pub fn uses(&self, navigator: &Navigator<'_>) -> Vec<Found> {
        let index = navigator.resolver.index;
        let mut results = Vec::new();
        for file in index.files_with(Field::Used, &self.name) {
            if !rules::are_compatible(index.info(file).lang, self.lang) {
                continue;
            }
            let facts = index.facts(file);
            for used in facts.body.refs.iter().filter(|used| facts.name(used.name) == self.name) {
                let Some(confidence) = self.judge(navigator, file, used) else { continue };
                let found = Use { file, at: used.at, confidence, name: used.name, role: used.role, through: None };
                let mut found = use_record(index, &found, &self.head);
                found.record.why.clone_from(&self.head.why);
                results.push(found);
            }
        }
        results
    }

    /// How sure it is that a use meant the removed definition, if it may have.
    fn judge(&self, navigator: &Navigator<'_>, file: FileId, used: &Ref) -> Option<Confidence> {
        let r = &navigator.resolver;
        let (named, args) = match r.expr(file, used.expr) {
            Expr::Call { callee, args } => (*callee, Some(args.len())),
            _ => (used.expr, None),
        };
        match navigator.meaning_or_whole(file, named) {
            Meaning::Defs(hits) => {
                // The overloads that remain take the calls that they can.
                let is_sibling =
                    |def: DefRef| Some(def.file) == self.file && r.outline(def.file).owner_name(def.id) == self.owner;
                let is_orphan = r.rules(file).inherits_overloads()
                    && hits.iter().any(|hit| is_sibling(hit.def))
                    && args.is_some_and(|count| hits.iter().all(|hit| !takes(navigator, hit.def, count)));
                is_orphan.then_some(Confidence::Likely)
            }
            Meaning::Value(Value::Module(_)) => None,
            _ => self.leads_here(navigator, file, used, named, 0),
        }
    }

    fn leads_here(
        &self,
        navigator: &Navigator<'_>,
        file: FileId,
        used: &Ref,
        expr: ExprId,
        hops: u32,
    ) -> Option<Confidence> {
        let (r, index) = (&navigator.resolver, navigator.resolver.index);
        let outline = r.outline(file);
        match r.expr(file, expr) {
            _ if hops > MAX_HOPS => None,
            Expr::Apply { of, .. } | Expr::Instance { of, .. } => self.leads_here(navigator, file, used, *of, hops + 1),
            Expr::Member { of, .. } => {
                let receiver = r.value(file, *of);
                if receiver == Value::Unknown
                    && !r.rules(file).library().has_member(&self.name)
                    && is_called_after(&navigator.receiver_words(file, expr), &words::parts(&self.owner))
                {
                    return Some(Confidence::Likely);
                }
                receiver.alternatives().iter().filter_map(|one| self.is_member_of(navigator, file, used, one)).min()
            }
            Expr::Name { .. } | Expr::Module(_) => {
                let import = outline
                    .imports
                    .iter()
                    .find(|import| outline.name(import.alias) == self.name && import.value != expr);
                if let Some(import) = import.filter(|import| !import.flags.has(Flags::STATIC)) {
                    return self.leads_here(navigator, file, used, import.value, hops + 1);
                }
                let around = outline.around(outline.enclosing(used.at));
                let mut holders = around.map(|id| Value::Object(DefRef { file, id }, Default::default()));
                if !self.owner.is_empty() && holders.any(|holder| self.is_owner(navigator, &holder)) {
                    return Some(Confidence::Exact);
                }
                let is_beside = folder_of(&index.shown_path(file)) == folder_of(&self.path);
                let has_wildcard = outline.imports.iter().any(|import| outline.name(import.alias).is_empty());
                let is_seen = match self.lang {
                    _ if !self.owner.is_empty() && !self.is_in_namespace() => {
                        has_wildcard && self.is_mentioned(navigator, file)
                    }
                    _ if self.file == Some(file) => return Some(Confidence::Exact),
                    Lang::Go | Lang::Java | Lang::Kotlin | Lang::Scala if is_beside => return Some(Confidence::Exact),
                    Lang::Java | Lang::Kotlin | Lang::Scala => {
                        has_wildcard || name_of(folder_of(index.path(file))) == name_of(folder_of(&self.path))
                    }
                    Lang::Go | Lang::Python | Lang::Rust | Lang::TypeScript | Lang::JavaScript => has_wildcard,
                    _ => true,
                };
                is_seen.then_some(Confidence::Likely)
            }
            _ => None,
        }
    }

    /// In these languages, what a namespace holds is used by its bare name from other files.
    fn is_in_namespace(&self) -> bool {
        matches!(self.lang, Lang::CSharp | Lang::Cpp | Lang::Php | Lang::Ruby)
            && self.name.starts_with(char::is_uppercase)
            && self.head.kind.is_none_or(Kind::is_type)
    }

    fn is_mentioned(&self, navigator: &Navigator<'_>, file: FileId) -> bool {
        navigator.resolver.index.facts(file).find_name(&self.owner).is_some()
    }

    fn is_owner<'a>(&self, navigator: &Navigator<'a>, value: &Value<'a>) -> bool {
        let r = &navigator.resolver;
        let is_it = |one: &Value<'a>| match one {
            Value::Object(def, _) | Value::Param(crate::resolver::Param::Def(def)) => r.name_of(*def) == self.owner,
            Value::Outside(name, _) | Value::Builtin(name, _) => last_name(name) == self.owner,
            _ => false,
        };
        is_it(value) || r.lineage(value).iter().any(is_it)
    }

    /// Whether `receiver`, which lacks the name, is what had it.
    fn is_member_of<'a>(
        &self,
        navigator: &Navigator<'a>,
        file: FileId,
        used: &Ref,
        receiver: &Value<'a>,
    ) -> Option<Confidence> {
        let (r, index) = (&navigator.resolver, navigator.resolver.index);
        match receiver {
            _ if self.lang == Lang::Rust && RUST_CONVERSIONS.contains(&&*self.name) => None,
            Value::Type(inner) => self.is_member_of(navigator, file, used, inner),
            Value::Module(Module::Inline(def)) => (r.name_of(*def) == self.owner).then_some(Confidence::Exact),
            Value::Module(_) if !self.owner.is_empty() && !self.is_in_namespace() => None,
            Value::Module(Module::File(module)) if Some(*module) == self.file => Some(Confidence::Exact),
            Value::Module(Module::Folder(root, folder)) => {
                let home = cx_record::path::relative(
                    &index.workspace().current,
                    &index.workspace().roots[*root].folder.join(&**folder),
                );
                (cx_record::path::to_text(&home) == folder_of(&self.path)).then_some(Confidence::Exact)
            }
            // A package, or a module that passed the name on.
            Value::Module(_) => self.may_have_offered(navigator, file, receiver).then_some(Confidence::Likely),
            _ if self.owner.is_empty() => {
                let is_lost = matches!(receiver, Value::Unknown | Value::Outside(..));
                (is_lost && self.file.is_none() && self.names_module(navigator, file)).then_some(Confidence::Likely)
            }
            Value::Unknown => {
                let is_common = r.rules(file).library().has_member(&self.name);
                let is_alone = navigator.resolve(file, used) == Resolution::Outside;
                // Where types are written out, an unknown receiver mostly comes from a library.
                let is_untyped = matches!(self.lang, Lang::Python | Lang::JavaScript | Lang::Ruby | Lang::Php);
                (is_alone && !is_common && (is_untyped || self.is_mentioned(navigator, file)))
                    .then_some(Confidence::Likely)
            }
            _ => self.is_owner(navigator, receiver).then_some(Confidence::Exact),
        }
    }

    fn may_have_offered(&self, navigator: &Navigator<'_>, file: FileId, module: &Value<'_>) -> bool {
        let r = &navigator.resolver;
        match module {
            Value::Module(Module::File(module)) => {
                let outline = r.outline(*module);
                let passes_on = |alias: &str| alias == self.name || alias.is_empty();
                outline.imports.iter().any(|import| passes_on(outline.name(import.alias)))
                    && self.names_module(navigator, *module)
            }
            _ => self.names_module(navigator, file),
        }
    }

    /// Whether an import of `file` spells the module that the name was in.
    fn names_module(&self, navigator: &Navigator<'_>, file: FileId) -> bool {
        let index = navigator.resolver.index;
        let (stem, folder) = (stem_of(&self.path), name_of(folder_of(&self.path)));
        let is_package = matches!(self.lang, Lang::Go | Lang::Java | Lang::Kotlin | Lang::Scala);
        let module = if is_package || ["index", "mod", "__init__"].contains(&stem) { folder } else { stem };
        let wanted = Vec::from_iter(words::identifiers(module));
        index.outline(file).imports.iter().any(|import| {
            let spelled = Vec::from_iter(words::identifiers(index.source(file).slice(import.start, import.end)));
            wanted.iter().all(|word| spelled.contains(word))
        })
    }
}

/// Whether a definition may be called with `count` arguments.
fn takes(navigator: &Navigator<'_>, def: DefRef, count: usize) -> bool {
    let found = navigator.resolver.def(def);
    let Expr::Function { params, .. } = navigator.resolver.expr(def.file, found.value) else { return true };
    let required = params.len().saturating_sub(found.optional_params.into());
    found.flags.has(Flags::VARIADIC) || (required..=params.len()).contains(&count)
}
