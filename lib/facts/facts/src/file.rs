//! Both parts of one file's facts, and the look-ups by name and by offset that need both.

use crate::body::{Body, Ref, Span};
use crate::def::Def;
use crate::derived::last_before;
use crate::expr::{DefId, LocalId, NameId};
use crate::flags::Flags;
use crate::outline::Outline;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub outline: &'a Outline,
    pub body: &'a Body,
}

impl<'a> Facts<'a> {
    pub fn name(self, id: NameId) -> &'a str {
        match id.index().checked_sub(self.outline.names.len()) {
            Some(index) => self.body.names.get(index),
            None => self.outline.name(id),
        }
    }

    pub fn find_name(self, name: &str) -> Option<NameId> {
        let in_body = || self.body.names.position(name).map(|index| index + self.outline.names.len());
        self.outline.names.position(name).or_else(in_body).map(|index| NameId(index as u32))
    }

    /// Whether the name `name`, standing at `at`, covers `offset`.
    pub fn covers(self, at: u32, name: NameId, offset: u32) -> bool {
        offset >= at && ((offset - at) as usize) < self.name(name).len()
    }

    /// The uses whose name covers `offset`: two where a shorthand names both a field and a variable.
    pub fn refs_at(self, offset: u32) -> &'a [Ref] {
        let before = &self.body.refs[..self.body.refs.partition_point(|item| item.at <= offset)];
        let count = before.iter().rev().take_while(|item| self.covers(item.at, item.name, offset)).count();
        &before[before.len() - count..]
    }

    /// The comment or string that covers `offset`.
    pub fn span_at(self, offset: u32) -> Option<Span> {
        let before = &self.body.spans[..self.body.spans.partition_point(|span| span.at <= offset)];
        before.last().copied().filter(|span| offset - span.at < span.length)
    }

    /// The definition whose name covers `offset`.
    pub fn def_at(self, offset: u32) -> Option<DefId> {
        let defs = &self.outline.defs;
        let nearest = last_before(self.outline.by_offset(), offset, |position| defs[position].at);
        let covers = |def: &Def| {
            if def.flags.has(Flags::WHOLE_FILE) { offset == 0 } else { self.covers(def.at, def.name, offset) }
        };
        nearest.iter().map(|&position| DefId(position)).find(|id| covers(&defs[id.index()]))
    }

    pub fn local_at(self, offset: u32) -> Option<LocalId> {
        let locals = &self.body.locals;
        let nearest = last_before(self.body.locals_by_offset(), offset, |position| locals[position].at);
        let mut ids = nearest.iter().map(|&position| LocalId(position));
        ids.find(|id| self.covers(locals[id.index()].at, locals[id.index()].name, offset))
    }
}
