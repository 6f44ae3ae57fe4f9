//! What a target is about.

use cx_facts::LocalId;
use cx_record::{Confidence, Role};
use cx_resolver::{DefRef, symbol};
use cx_routes::RouteId;
use cx_store::{FileId, Index};

use crate::output::hit::{Binding, Hit, Site};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Def(DefRef),
    Local(FileId, LocalId),
    /// A module, by the file that best stands for it.
    Module(FileId),
    Route(RouteId),
    /// A name that has no definition in the workspace.
    Word(String),
}

impl Referent {
    pub fn def(&self) -> Option<DefRef> {
        if let Self::Def(def) = self { Some(*def) } else { None }
    }

    /// Where it is defined: once, or once for each of its declarations.
    pub fn definitions<'a>(&self, index: &'a Index, confidence: Confidence) -> Vec<Hit<'a>> {
        match *self {
            Self::Def(def) => {
                symbol::group(index, def).into_iter().map(|part| Hit::definition(index, part, confidence)).collect()
            }
            Self::Local(file, id) => {
                let local = index.body(file).locals[id.index()];
                let site = Site::Name(index.facts(file).name(local.name), Some(Binding::Local(file, id)));
                vec![Hit::new(file, local.at, site, Role::Definition, confidence)]
            }
            Self::Module(file) => vec![Hit::new(file, 0, Site::Module, Role::Definition, confidence)],
            Self::Route(id) => vec![Hit::route(index, id, confidence)],
            Self::Word(_) => Vec::new(),
        }
    }
}

pub type Referents = Vec<(Referent, Confidence)>;
