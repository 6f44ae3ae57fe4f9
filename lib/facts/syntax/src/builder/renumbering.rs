//! Drops the names and expressions that nothing refers to, and numbers the rest in the order in which they are kept.

use cx_facts::{Expr, ExprId, NameId, Strings};

pub struct Renumbering<'s> {
    old_names: Vec<&'s str>,
    old_exprs: Vec<Expr>,
    /// The new id of each name and expression that has been kept.
    names: Vec<Option<NameId>>,
    exprs: Vec<Option<ExprId>>,
    name_count: u32,
    expr_count: u32,
    pub kept_names: Strings,
}

impl<'s> Renumbering<'s> {
    pub fn new(old_names: Vec<&'s str>, old_exprs: Vec<Expr>) -> Self {
        let mut renumbering = Self {
            names: vec![None; old_names.len()],
            exprs: vec![None; old_exprs.len()],
            old_names,
            old_exprs,
            name_count: 0,
            expr_count: 0,
            kept_names: Strings::default(),
        };
        renumbering.keep_name(&mut NameId::default());
        renumbering
    }

    pub fn keep_name(&mut self, name: &mut NameId) {
        *name = *self.names[name.index()].get_or_insert_with(|| {
            self.kept_names.push(self.old_names[name.index()]);
            self.name_count += 1;
            NameId(self.name_count - 1)
        });
    }

    /// Keeps `roots` and all their parts, and gives those that were not kept before.
    pub fn keep_exprs(&mut self, mut roots: Vec<&mut ExprId>) -> Vec<Expr> {
        let mut is_new = vec![false; self.old_exprs.len()];
        let mut open: Vec<_> = roots.iter().map(|root| **root).chain([ExprId::UNKNOWN]).collect();
        while let Some(id) = open.pop() {
            if self.exprs[id.index()].is_none() && !is_new[id.index()] {
                is_new[id.index()] = true;
                self.old_exprs[id.index()].for_each_part(|part| open.push(*part));
            }
        }
        // A part may come later than its whole, so all are numbered first.
        let new: Vec<_> = (0..is_new.len()).filter(|&index| is_new[index]).collect();
        for &index in &new {
            self.exprs[index] = Some(ExprId(self.expr_count));
            self.expr_count += 1;
        }
        let mut kept = Vec::with_capacity(new.len());
        for index in new {
            let mut expr = std::mem::replace(&mut self.old_exprs[index], Expr::Unknown);
            expr.for_each_part(|part| *part = self.exprs[part.index()].unwrap_or_default());
            if let Some(name) = expr.name_mut() {
                self.keep_name(name);
            }
            kept.push(expr);
        }
        roots.iter_mut().for_each(|root| **root = self.exprs[root.index()].unwrap_or_default());
        kept
    }
}
