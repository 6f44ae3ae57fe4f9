//! What a stretch of text does, as far as its own file tells.

use std::ops::Range;

use cx_facts::{DefId, Facts, Flags, NameId};
use cx_record::{Kind, Role};

/// The name that a stretch of text touches.
#[derive(Clone, Copy, Debug)]
pub struct Touched {
    pub at: u32,
    pub name: NameId,
    pub kind: Option<Kind>,
    /// Set if the name defines something that is not a local variable.
    pub def: Option<DefId>,
}

/// The role of the most important name in `range`; without one, that of the comment or string around it.
pub fn role_at(facts: Facts<'_>, range: Range<u32>) -> (Role, Option<Touched>) {
    let touches = |at: u32, name: NameId| at < range.end && range.start < at + facts.name(name).len() as u32;
    let refs = &facts.body.refs[..facts.body.refs.partition_point(|used| used.at < range.end)];
    let used = refs
        .iter()
        .rev()
        .take_while(|used| used.at >= range.start || touches(used.at, used.name))
        .min_by_key(|used| (used.role, used.at));
    let mut defs = facts.outline.defs().filter(|(_, def)| def.kind != Kind::Impl && touches(def.at, def.name));
    // A literal's key, or an embedded field, is first of all a use of something else.
    let is_use = |def: &cx_facts::Def| {
        def.flags.has(Flags::EMBEDDED)
            || def.flags.has(Flags::IMPLIED)
                && def.parent.is_some_and(|parent| facts.outline.def(parent).name == NameId::NONE)
                && def.kind == Kind::Field
    };
    match (defs.find(|(_, def)| def.name != NameId::NONE), used) {
        (Some((id, def)), _) if !is_use(def) => {
            (Role::Definition, Some(Touched { at: def.at, name: def.name, kind: Some(def.kind), def: Some(id) }))
        }
        (_, Some(used)) => (used.role, Some(Touched { at: used.at, name: used.name, kind: None, def: None })),
        (Some((_, def)), None) => (Role::Write, Some(Touched { at: def.at, name: def.name, kind: None, def: None })),
        (None, None) => {
            match (facts.span_at(range.start), facts.body.locals.iter().find(|local| touches(local.at, local.name))) {
                (_, Some(local)) => (
                    Role::Declaration,
                    Some(Touched { at: local.at, name: local.name, kind: Some(local.kind), def: None }),
                ),
                (span, None) => (span.map_or(Role::Text, |span| span.role), None),
            }
        }
    }
}
