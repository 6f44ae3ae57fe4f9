//! Turns the offsets and ids of facts into small numbers that repeat, which compress well, and back again.

use crate::body::Body;
use crate::expr::{Expr, ExprId, NameId};
use crate::outline::Outline;

/// An id at most this far from the expected one is stored as that distance.
const NEAR: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Pack,
    Unpack,
}

impl Direction {
    /// Converts `number` in place, and gives its plain value.
    #[inline]
    fn convert(self, number: &mut u32, pack: impl Fn(u32) -> u32, unpack: impl Fn(u32) -> u32) -> u32 {
        match self {
            Self::Pack => std::mem::replace(number, pack(*number)),
            Self::Unpack => {
                *number = unpack(*number);
                *number
            }
        }
    }

    /// For an offset that seldom lies before the `previous` one, which it then becomes.
    #[inline]
    fn gap(self, offset: &mut u32, previous: &mut u32) {
        let base = *previous;
        *previous = self.convert(offset, |plain| plain.wrapping_sub(base), |gap| gap.wrapping_add(base));
    }

    /// For an id that is new, and so just above the `highest` so far, or else one that has occurred. 0 stays 0.
    #[inline]
    fn rising(self, id: &mut u32, highest: &mut u32) {
        let base = *highest;
        *highest = base.max(self.near(id, |plain| plain.wrapping_sub(base), |distance| base.wrapping_add(distance)));
    }

    /// For the id of something that mostly comes just before the item with the id `own`. 0 stays 0.
    #[inline]
    fn before(self, id: &mut u32, own: u32) {
        self.near(id, |plain| own.wrapping_sub(plain), |distance| own.wrapping_sub(distance));
    }

    #[inline]
    fn near(self, id: &mut u32, distance_of: impl Fn(u32) -> u32, id_at: impl Fn(u32) -> u32) -> u32 {
        let pack = |plain| match distance_of(plain) {
            _ if plain == 0 => 0,
            distance @ 1..=NEAR => distance,
            _ => plain + NEAR,
        };
        let unpack = |packed| match packed {
            0 => 0,
            1..=NEAR => id_at(packed),
            _ => packed - NEAR,
        };
        self.convert(id, pack, unpack)
    }

    fn exprs(self, exprs: &mut [Expr], first_id: u32) {
        let mut highest_name = 0;
        for (own, expr) in (first_id..).zip(exprs) {
            expr.for_each_part(|part| self.before(&mut part.0, own));
            if let Some(name) = expr.name_mut() {
                self.rising(&mut name.0, &mut highest_name);
            }
        }
    }
}

impl Outline {
    pub fn convert(&mut self, direction: Direction) {
        direction.exprs(&mut self.exprs, 0);
        let (mut start, mut name, mut value) = (0, 0, 0);
        for (own, def) in (0..).zip(&mut self.defs) {
            direction.gap(&mut def.start, &mut start);
            let mut previous = start;
            for offset in [&mut def.head, &mut def.at, &mut def.body, &mut def.end] {
                direction.gap(offset, &mut previous);
            }
            direction.rising(&mut def.name.0, &mut name);
            direction.rising(&mut def.value.0, &mut value);
            if let Some(parent) = &mut def.parent {
                direction.before(&mut parent.0, own);
            }
        }
    }
}

impl Body {
    pub fn convert(&mut self, direction: Direction) {
        // The names of uses go by the expressions, which must be plain meanwhile.
        if direction == Direction::Unpack {
            direction.exprs(&mut self.exprs, self.first_expr.0);
        }
        let (mut at, mut highest_expr) = (0, self.first_expr.0);
        for used in &mut self.refs {
            let plain_before = used.expr;
            direction.gap(&mut used.at, &mut at);
            direction.rising(&mut used.expr.0, &mut highest_expr);
            let expr = if direction == Direction::Pack { plain_before } else { used.expr };
            let usual = last_name(&self.exprs, self.first_expr, expr).0;
            let pack = |name| if name == usual { 0 } else { name + 1 };
            direction.convert(&mut used.name.0, pack, |packed| packed.checked_sub(1).unwrap_or(usual));
        }
        if direction == Direction::Pack {
            direction.exprs(&mut self.exprs, self.first_expr.0);
        }
        let (mut local, mut span) = (0, 0);
        self.locals.iter_mut().for_each(|item| direction.gap(&mut item.at, &mut local));
        self.spans.iter_mut().for_each(|item| direction.gap(&mut item.at, &mut span));
    }
}

/// The name that a use of the expression most likely spells.
#[inline]
fn last_name(exprs: &[Expr], first: ExprId, id: ExprId) -> NameId {
    let expr = |id: ExprId| exprs.get(id.index().checked_sub(first.index())?);
    let named = match expr(id) {
        Some(Expr::Call { callee, .. }) => expr(*callee),
        other => other,
    };
    if let Some(Expr::Name { name, .. } | Expr::Member { name, .. }) = named { *name } else { NameId::NONE }
}

#[cfg(test)]
mod tests {
    use cx_record::{Kind, Role};

    use super::*;
    use crate::{Def, DefId, Ref, Space};

    #[test]
    fn any_facts_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(18);
        let mut small = || random.u32(..30);
        for _ in 0..500 {
            let (mut outline, mut body) = (Outline::default(), Body { first_expr: ExprId(small()), ..Body::default() });
            for _ in 0..20 {
                let def = Def::new(NameId(small()), Kind::Field, small()..small(), small());
                outline.defs.push(Def { parent: Some(DefId(small())), value: ExprId(small()), ..def });
                outline.exprs.push(Expr::Member { of: ExprId(small()), name: NameId(small()), space: Space::Any });
                body.exprs.extend(outline.exprs.last().cloned());
                body.exprs.push(Expr::Call { callee: ExprId(small()), args: [ExprId(small())].into() });
                body.refs.push(Ref { at: small(), name: NameId(small()), role: Role::Call, expr: ExprId(small()) });
            }
            let plain = (outline.clone(), body.clone());
            for direction in [Direction::Pack, Direction::Unpack] {
                outline.convert(direction);
                body.convert(direction);
            }
            assert_eq!((outline, body), plain);
        }
    }
}
