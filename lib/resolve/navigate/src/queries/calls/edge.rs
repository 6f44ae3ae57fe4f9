//! One step along a call path.

use cx_record::{Confidence, Relation, Role};
use cx_resolver::DefRef;
use cx_store::{FileId, Index};

use crate::output::hit::{Binding, Hit, Reason, Site};

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The caller going up, or the callee going down. It is `None` where the path ends.
    pub other: Option<DefRef>,
    /// The place of the call.
    pub file: FileId,
    pub at: u32,
    pub role: Role,
    pub confidence: Confidence,
    pub relation: Relation,
    pub reason: Option<Reason>,
}

impl Edge {
    pub fn call(file: FileId, at: u32, role: Role, confidence: Confidence) -> Self {
        Self { other: None, file, at, role, confidence, relation: Relation::Call, reason: None }
    }

    /// The hit for the place of the call.
    pub fn site<'a>(&self, index: &'a Index, callee: Option<DefRef>) -> Hit<'a> {
        let site = Site::Name(index.source(self.file).word_at(self.at), callee.map(Binding::Def));
        self.describe(Hit::new(self.file, self.at, site, self.role, self.confidence))
    }

    /// The hit for the definition of what is called.
    pub fn definition<'a>(&self, index: &'a Index, callee: DefRef) -> Hit<'a> {
        self.describe(Hit::definition(index, callee, self.confidence))
    }

    fn describe<'a>(&self, hit: Hit<'a>) -> Hit<'a> {
        Hit { relation: Some(self.relation), reasons: Vec::from_iter(self.reason), ..hit }
    }
}
