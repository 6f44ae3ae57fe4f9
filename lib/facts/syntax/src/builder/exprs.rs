//! Makes expressions. Equal ones are stored once.

use cx_facts::{DefId, Expr, ExprId, Space};

use super::Builder;

/// More parts of a union than this say little about a value, and cost much to follow.
const MAX_UNION_PARTS: usize = 4;
/// Further alternatives of a value count as one unknown.
const MAX_ALTERNATIVES: usize = 16;

impl<'s> Builder<'s> {
    pub fn add(&mut self, expr: Expr) -> ExprId {
        *self.expr_ids.entry(expr).or_insert_with_key(|expr| {
            self.exprs.push(expr.clone());
            ExprId(self.exprs.len() as u32 - 1)
        })
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    /// Makes `wrap(of)`, unless nothing is known of `of`.
    pub fn derive(&mut self, of: ExprId, wrap: impl FnOnce(ExprId) -> Expr) -> ExprId {
        if of == ExprId::UNKNOWN { of } else { self.add(wrap(of)) }
    }

    pub fn nth(&mut self, of: ExprId, index: usize) -> ExprId {
        self.derive(of, |of| Expr::Nth(of, index as u32))
    }

    /// The parameter `index` of the function type `expected`.
    pub fn parameter_of(&mut self, expected: ExprId, index: usize) -> ExprId {
        self.derive(expected, |of| Expr::Parameter { of, index: index as u32 })
    }

    pub fn builtin(&mut self, name: &'s str, args: &[ExprId]) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Builtin { name, args: args.into() })
    }

    pub fn instance(&mut self, of: ExprId, args: &[ExprId]) -> ExprId {
        self.derive(of, |of| Expr::Instance { of, args: args.into() })
    }

    /// A generic function or type with its explicit type arguments, if there are any.
    pub fn apply(&mut self, of: ExprId, args: Vec<ExprId>) -> ExprId {
        if args.is_empty() { of } else { self.derive(of, |of| Expr::Apply { of, args: args.into() }) }
    }

    /// A name that no local binding can hide.
    pub fn unbound(&mut self, name: &'s str, space: Space) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Name { name, space, scope: self.scope })
    }

    /// A value of a type that this file defines.
    pub fn instance_of(&mut self, id: DefId) -> ExprId {
        let def = self.add(Expr::Def(id));
        self.instance(def, &[])
    }

    pub fn member(&mut self, of: ExprId, name: &'s str, space: Space) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member { of, name, space })
    }

    pub fn module(&mut self, spelling: &'s str) -> ExprId {
        let spelling = self.intern(spelling);
        self.add(Expr::Module(spelling))
    }

    /// A declared union, with every alternative kept.
    pub fn union(&mut self, parts: Vec<ExprId>) -> ExprId {
        match parts[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.add(Expr::Union(parts.into())),
        }
    }

    /// A value of which each of these may tell the type. See [`Self::one_of`] for values that can differ.
    pub fn known_union(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut known = Vec::new();
        for value in values {
            if value != ExprId::UNKNOWN && !known.contains(&value) && known.len() < MAX_UNION_PARTS {
                known.push(value);
            }
        }
        self.union(known)
    }

    pub fn nothing(&mut self) -> ExprId {
        self.add(Expr::Nothing)
    }

    /// A value that is one of these, of which some may be unknown.
    pub fn one_of(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut parts = Vec::new();
        for value in values {
            let value = if let Expr::Local(_, held) = self.expr(value) { *held } else { value };
            let alternatives = match self.expr(value) {
                Expr::Nothing => &[],
                Expr::Either(inner) if !inner.is_empty() => &inner[..],
                _ => std::slice::from_ref(&value),
            };
            for alternative in alternatives {
                if !parts.contains(alternative) {
                    parts.push(*alternative);
                }
            }
            if parts.len() > MAX_ALTERNATIVES {
                parts.truncate(MAX_ALTERNATIVES);
                parts.push(ExprId::UNKNOWN);
                break;
            }
        }
        match parts[..] {
            [] => self.nothing(),
            [only] => only,
            _ => self.add(Expr::Either(parts.into())),
        }
    }

    /// The value of a conditional expression with static types, where a branch that says nothing is a jump.
    pub fn branch_value(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let known: Vec<_> = values.into_iter().filter(|value| *value != ExprId::UNKNOWN).collect();
        if known.len() > 1 { self.one_of(known) } else { known.first().copied().unwrap_or_default() }
    }
}
