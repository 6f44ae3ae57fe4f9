//! Tells what a stretch of text does: define, call, write and so on.

use std::ops::Range;

use cx_facts::{Def, DefId, Facts, Flags, Local, NameId};
use cx_record::{Kind, Role};
use cx_resolver::{DefRef, symbol};
use cx_store::Index;

/// The name that a stretch of text touches.
#[derive(Clone, Copy, Debug)]
pub struct Touched {
    pub at: u32,
    pub name: NameId,
    pub kind: Option<Kind>,
    /// Set if the name defines something that is not a local variable.
    pub def: Option<DefId>,
}

/// A definition without a body only declares, if another of its symbol is the main one.
pub fn definition_role(index: &Index, def: DefRef) -> Role {
    let is_declaration = def.get(index).flags.has(Flags::DECLARATION) && symbol::main(index, def) != def;
    if is_declaration { Role::Declaration } else { Role::Definition }
}

/// The role of the most important name in `range`, or else that of the comment or string around it.
pub fn role_at(facts: Facts<'_>, range: Range<u32>) -> (Role, Option<Touched>) {
    role_among(facts, range, facts.outline.defs(), facts.body.locals.iter())
}

/// [`role_at`] for many places in one file.
pub struct Roles<'a> {
    facts: Facts<'a>,
    /// Both lists are sorted by offset.
    defs: Vec<(DefId, &'a Def)>,
    locals: Vec<&'a Local>,
}

impl<'a> Roles<'a> {
    pub fn new(facts: Facts<'a>) -> Self {
        let mut defs = Vec::from_iter(facts.outline.defs());
        defs.retain(|(_, def)| def.name != NameId::NONE && def.kind != Kind::Impl);
        defs.sort_by_key(|(_, def)| def.at);
        let mut locals = Vec::from_iter(&facts.body.locals);
        locals.sort_by_key(|local| local.at);
        Self { facts, defs, locals }
    }

    pub fn at(&self, range: Range<u32>) -> (Role, Option<Touched>) {
        let defs = near(&self.defs, &range, |(_, def)| def.at).iter().copied();
        role_among(self.facts, range.clone(), defs, near(&self.locals, &range, |local| local.at).iter().copied())
    }
}

/// The names that start in `range`, and the last one before it.
fn near<'a, T>(sorted: &'a [T], range: &Range<u32>, at: impl Fn(&T) -> u32) -> &'a [T] {
    let start = sorted.partition_point(|item| at(item) < range.start).saturating_sub(1);
    &sorted[start..sorted.partition_point(|item| at(item) < range.end)]
}

fn role_among<'a>(
    facts: Facts<'a>,
    range: Range<u32>,
    mut defs: impl Iterator<Item = (DefId, &'a Def)>,
    mut locals: impl Iterator<Item = &'a Local>,
) -> (Role, Option<Touched>) {
    let touches = |at: u32, name: NameId| at < range.end && range.start < at + facts.name(name).len() as u32;
    let refs = &facts.body.refs[..facts.body.refs.partition_point(|used| used.at < range.end)];
    let refs = refs.iter().rev().take_while(|used| used.at >= range.start || touches(used.at, used.name));
    let used = refs.min_by_key(|used| (used.role, used.at));
    let defined = defs.find(|(_, def)| def.kind != Kind::Impl && def.name != NameId::NONE && touches(def.at, def.name));
    // A literal's key, or an embedded field, is first of all a use of something else.
    let is_use = |def: &Def| {
        let in_literal = || def.parent.is_some_and(|parent| facts.outline.def(parent).name == NameId::NONE);
        def.kind == Kind::Field && (def.flags.has(Flags::EMBEDDED) || def.flags.has(Flags::IMPLIED) && in_literal())
    };
    let touched = |at, name, kind, def| Some(Touched { at, name, kind, def });
    match (defined, used) {
        (Some((id, def)), _) if !is_use(def) => (Role::Definition, touched(def.at, def.name, Some(def.kind), Some(id))),
        (_, Some(used)) => (used.role, touched(used.at, used.name, None, None)),
        (Some((_, def)), None) => (Role::Write, touched(def.at, def.name, None, None)),
        (None, None) => match locals.find(|local| touches(local.at, local.name)) {
            Some(local) => (Role::Declaration, touched(local.at, local.name, Some(local.kind), None)),
            None => (facts.span_at(range.start).map_or(Role::Text, |span| span.role), None),
        },
    }
}
