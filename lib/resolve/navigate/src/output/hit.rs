//! The typed result that every query works on until it makes its records.

use cx_facts::LocalId;
use cx_record::{Area, Confidence, Kind, Relation, Role};
use cx_resolver::uses::Use;
use cx_resolver::{DefRef, area_at, symbol};
use cx_routes::{Client, RouteId, Table};
use cx_store::{FileId, Index};

use super::roles::{definition_role, role_at};

/// Something that code gives a name to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Def(DefRef),
    Local(FileId, LocalId),
}

impl Binding {
    /// The file and offset of its name.
    pub fn place(self, index: &Index) -> (FileId, u32) {
        match self {
            Self::Def(def) => (def.file, def.get(index).at),
            Self::Local(file, id) => (file, index.body(file).locals[id.index()].at),
        }
    }

    pub fn kind(self, index: &Index) -> Kind {
        match self {
            Self::Def(def) => def.get(index).kind,
            Self::Local(file, id) => index.body(file).locals[id.index()].kind,
        }
    }

    /// Its name, after those of the definitions that hold it.
    pub fn qualified_name(self, index: &Index) -> String {
        match self {
            Self::Def(def) => index.outline(def.file).qualified(def.id).join("."),
            Self::Local(file, id) => index.facts(file).name(index.body(file).locals[id.index()].name).to_owned(),
        }
    }

    /// The target that names it and nothing else.
    pub fn symbol(self, index: &Index) -> String {
        if let Self::Def(def) = self {
            return symbol::of(index, def);
        }
        let (file, at) = self.place(index);
        let (line, col) = index.source(file).position(at);
        format!("{}:{line}:{col}", index.shown_path(file))
    }
}

/// What stands at a hit's place.
#[derive(Clone, Copy, Debug)]
pub enum Site<'a> {
    Definition(DefRef),
    /// Any other name as it is spelled there, and what it refers to if that is known.
    Name(&'a str, Option<Binding>),
    /// A whole file, which stands for a module.
    Module,
    FileName,
    Route(RouteId),
    /// A part of the URL of a route, or its name, where code requests it.
    Client(&'a str, RouteId),
}

/// Why a hit is listed, or what limits it. A record words these in its `why`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// The use reaches the target through this abstract method, field or variable.
    Through(Binding),
    BestCandidate,
    /// The project of the first file asks for another version of the package that has the second.
    OtherVersion(FileId, FileId),
    SameSpelling,
    SameUrl,
    SameUrlAndVerb,
    NameOfRoute,
    MayBeUse,
    PassedHere,
    StoredHere,
    SentHere,
    ReturnedHere,
    UsedAsValueHere,
    PassedAsValue,
    NotResolved,
    PassedByCaller,
    HeldBy(Binding),
    AccessorOf(Binding),
    ManyImplementations(usize),
    NoCallers,
    NoResolvedCallers,
    ContinuedElsewhere,
}

#[derive(Clone, Debug)]
pub struct Hit<'a> {
    pub file: FileId,
    pub at: u32,
    pub site: Site<'a>,
    pub role: Role,
    pub confidence: Confidence,
    /// Without a score, the confidence gives one.
    pub score: Option<f32>,
    pub relation: Option<Relation>,
    /// How many steps it is from the target.
    pub depth: Option<u32>,
    pub reasons: Vec<Reason>,
    /// The lines that lead to it in a drawn tree.
    pub branch: String,
}

impl<'a> Hit<'a> {
    pub fn new(file: FileId, at: u32, site: Site<'a>, role: Role, confidence: Confidence) -> Self {
        let reasons = Vec::new();
        Self { file, at, site, role, confidence, score: None, relation: None, depth: None, reasons, branch: "".into() }
    }

    pub fn definition(index: &Index, def: DefRef, confidence: Confidence) -> Self {
        Self::new(def.file, def.get(index).at, Site::Definition(def), definition_role(index, def), confidence)
    }

    /// A definition that stands in `relation` to a target, `depth` steps away.
    pub fn related(index: &Index, def: DefRef, relation: Relation, depth: u32) -> Self {
        Self { relation: Some(relation), depth: Some(depth), ..Self::definition(index, def, Confidence::Exact) }
    }

    /// The definition that a hierarchy or a call path starts from.
    pub fn root(index: &Index, def: DefRef) -> Self {
        Self::related(index, def, Relation::None, 0)
    }

    pub fn use_of(index: &'a Index, found: &Use, binding: Binding) -> Self {
        let reason = match found.through {
            Some(method) => Some(Reason::Through(Binding::Def(method))),
            None if found.confidence == Confidence::Exact => None,
            None => Some(Reason::BestCandidate),
        };
        let site = Site::Name(found.spelling(index), Some(binding));
        Self { reasons: Vec::from_iter(reason), ..Self::new(found.file, found.at, site, found.role, found.confidence) }
    }

    pub fn route(index: &Index, id: RouteId, confidence: Confidence) -> Self {
        let table = Table::of(index);
        Self::new(table.get(id).file, table.get(id).at, Site::Route(id), Role::Definition, confidence)
    }

    /// No type ties a request to its route, so it is never `exact`.
    pub fn client(index: &'a Index, client: &Client, id: RouteId) -> Self {
        let site = Site::Client(index.source(client.file).slice(client.at, client.at + client.length), id);
        let (role, reason) = match (client.is_by_name, &client.verb) {
            (true, _) => (Role::Reference, Reason::NameOfRoute),
            (false, Some(_)) => (Role::Call, Reason::SameUrlAndVerb),
            (false, None) => (Role::Reference, Reason::SameUrl),
        };
        Self { reasons: vec![reason], ..Self::new(client.file, client.at, site, role, Confidence::Likely) }
    }

    /// A place that only has the spelling of `word`.
    pub fn word(index: &Index, file: FileId, at: u32, word: &'a str) -> Self {
        let (role, _) = role_at(index.facts(file), at..at + word.len() as u32);
        let hit = Self::new(file, at, Site::Name(word, None), role, Confidence::Name);
        Self { reasons: vec![Reason::SameSpelling], ..hit }
    }

    /// What it defines or refers to.
    pub fn binding(&self) -> Option<Binding> {
        match self.site {
            Site::Definition(def) => Some(Binding::Def(def)),
            Site::Name(_, binding) => binding,
            Site::Module | Site::FileName | Site::Route(_) | Site::Client(..) => None,
        }
    }

    pub fn area(&self, index: &Index) -> Area {
        let within = match self.site {
            Site::Definition(def) => Some(def.id),
            _ => index.outline(self.file).enclosing(self.at),
        };
        area_at(index, self.file, within)
    }
}
