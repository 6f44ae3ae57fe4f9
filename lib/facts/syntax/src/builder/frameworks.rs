//! Names that a framework gives or looks up, and code that stands inside other text.

use cx_facts::{Def, DefId, Expr, ExprId, Flags, Ref, Registration, Registry, Respelling, Space};
use cx_record::{Kind, Role};

use super::Builder;
use crate::tree::{Grammar, Tree};

impl<'s> Builder<'s> {
    /// Makes `value` known to a framework as `name`.
    pub fn register(&mut self, registry: Registry, name: &'s str, value: ExprId) {
        let name = self.intern(name);
        self.registrations.push(Registration { registry, name, value });
    }

    pub fn register_def(&mut self, registry: Registry, name: &'s str, id: DefId) {
        let value = self.add(Expr::Def(id));
        self.register(registry, name, value);
    }

    /// What a framework knows as `name`.
    pub fn registered(&mut self, registry: Registry, name: &'s str) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Registered { registry, name, scope: self.parent })
    }

    /// Records that `written`, a part of the source that need not be a node, is a use of `expr`.
    pub fn refer_text(&mut self, written: &'s str, role: Role, expr: ExprId) -> ExprId {
        if !written.is_empty() {
            let (at, name) = (self.range_of(written).start, self.intern(written));
            self.refs.push(Ref { at, name, role, expr });
        }
        expr
    }

    /// The same where the name that is `meant` may be written otherwise.
    pub fn refer_as(&mut self, written: &'s str, meant: &'s str, role: Role, expr: ExprId) -> ExprId {
        if written != meant {
            let respelling = Respelling { meant: self.intern(meant), written: self.intern(written) };
            self.respellings.push(respelling);
        }
        self.refer_text(written, role, expr)
    }

    /// Records that `written`, a part of the source, names a member of `of`.
    pub fn use_member_text(&mut self, of: ExprId, written: &'s str, space: Space, role: Role) -> ExprId {
        let member = self.member(of, written, space);
        self.refer_text(written, role, member)
    }

    /// Defines the component that the whole file is.
    pub fn define_component(&mut self, name: &'s str, kind: Kind) -> DefId {
        let name = self.intern(name);
        let whole = Def::new(name, kind, 0..self.source.len() as u32, 0);
        let first_line = self.source.find('\n').unwrap_or(self.source.len()) as u32;
        self.defs.push(Def { flags: Flags::PUBLIC | Flags::IMPLIED | Flags::WHOLE_FILE, body: first_line, ..whole });
        DefId(self.defs.len() as u32 - 1)
    }

    /// A value that is probably `value`, so that nothing found through it is certain.
    pub fn probably(&mut self, value: ExprId) -> ExprId {
        self.one_of([value, ExprId::UNKNOWN])
    }

    /// Parses `code`, a part of the source, as if it stood between `before` and `after`.
    pub fn parse_part(&self, grammar: &'static Grammar, before: &str, code: &str, after: &str) -> Option<Tree> {
        let mut tree = Tree::parse(grammar, &format!("{before}{code}\n{after}"))?;
        tree.shift(i64::from(self.range_of(code).start) - before.len() as i64);
        Some(tree)
    }
}
