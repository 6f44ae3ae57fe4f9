//! Definitions, the bodies of functions, and imports.

use std::ops::Range;

use cx_facts::{Def, DefId, Expr, ExprId, Flags, Import, ImportKind, NameId};
use cx_language::Typing;
use cx_record::Kind;

use super::usage::Usage;
use super::{Builder, Frame};
use crate::tree::Node;

impl Builder<'_> {
    /// Defines `name` (none for an anonymous type) as the text of `whole`, whose signature ends at `body`.
    pub fn define(&mut self, whole: Node<'_>, name: Option<Node<'_>>, body: Option<Node<'_>>, kind: Kind) -> DefId {
        if let Some(id) = self.hoisted.remove(&name.unwrap_or(whole).start()) {
            return id;
        }
        let id = DefId(self.defs.len() as u32);
        let name_id = name.map_or(NameId::NONE, |name| self.name(name));
        let def = Def {
            flags: Flags::LOCAL.when(self.in_function()),
            parent: self.parent,
            body: body.map_or(whole.end(), Node::start),
            ..Def::new(name_id, kind, whole.range(), name.unwrap_or(whole).start())
        };
        self.def_ids.entry((self.parent, def.name)).or_insert(id);
        self.defs.push(def);
        id
    }

    /// Defines something without parts of its own, such as a field.
    pub fn define_value(&mut self, whole: Node<'_>, name: Node<'_>, kind: Kind, flags: Flags, value: ExprId) -> DefId {
        let id = self.define(whole, Some(name), None, kind);
        self.def(id).flags |= flags;
        self.def(id).value = value;
        id
    }

    /// Defines the text at `name` by offsets alone. It has no body until the caller gives it one.
    pub fn define_at(&mut self, kind: Kind, parent: Option<DefId>, whole: Range<u32>, name: Range<u32>) -> DefId {
        let name_id = self.intern(self.slice(name.start, name.end));
        // Keys and headings declare nothing, and must not rank in searches as if they did.
        let flags = if matches!(kind, Kind::Key | Kind::Section) { Flags::IMPLIED } else { Flags::PUBLIC };
        self.defs.push(Def { flags, parent, ..Def::new(name_id, kind, whole, name.start) });
        DefId(self.defs.len() as u32 - 1)
    }

    pub fn def(&mut self, id: DefId) -> &mut Def {
        &mut self.defs[id.index()]
    }

    /// The first definition of `name` directly in `parent`.
    pub fn defined(&self, parent: Option<DefId>, name: NameId) -> Option<DefId> {
        self.def_ids.get(&(parent, name)).copied()
    }

    /// Makes a definition's name mean it in the current scope.
    pub fn bind_def(&mut self, id: DefId) {
        let expr = self.add(Expr::Def(id));
        self.bind_declared(self.defs[id.index()].name, expr, self.defs[id.index()].at);
    }

    /// Makes a definition inside a function known there. The resolver finds all others.
    pub fn bind_if_local(&mut self, id: DefId) {
        let in_container = self.parent.is_some_and(|parent| self.defs[parent.index()].kind.is_container());
        if self.in_function() && !in_container {
            self.bind_def(id);
        }
    }

    /// Defines and binds a type parameter, whose bounds the caller may then fill in.
    pub fn type_parameter(&mut self, whole: Node<'_>, name: Node<'_>) -> DefId {
        let id = self.define(whole, Some(name), None, Kind::TypeParameter);
        self.bind_def(id);
        id
    }

    /// Reads the parts of a definition, in a scope of their own. In a container, names are looked up from there.
    pub fn inside<T>(&mut self, id: DefId, read: impl FnOnce(&mut Self) -> T) -> T {
        let scope = if self.def(id).kind.is_container() { Some(id) } else { self.scope };
        self.with_parent(id, scope, read)
    }

    /// The same for a container whose members are not in view, or not yet. A header must not look for its supertypes
    /// among the members that it inherits from them.
    pub fn inside_header<T>(&mut self, id: DefId, read: impl FnOnce(&mut Self) -> T) -> T {
        self.with_parent(id, self.scope, read)
    }

    fn with_parent<T>(&mut self, id: DefId, scope: Option<DefId>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer_parent = self.parent.replace(id);
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let result = self.scoped(read);
        self.parent = outer_parent;
        self.scope = outer_scope;
        result
    }

    /// The innermost definition being read for which `wanted` holds.
    pub fn around(&self, wanted: impl Fn(&Def) -> bool) -> Option<DefId> {
        std::iter::successors(self.parent, |id| self.defs[id.index()].parent).find(|id| wanted(&self.defs[id.index()]))
    }

    pub fn in_function(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Reads a function's body, and gives what it was seen to return.
    pub fn function_body(&mut self, expected_result: ExprId, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.frames.push(Frame { expected_result, results: Vec::new(), depth: self.scopes.len() });
        let last = self.deferred(read);
        let mut results = self.frames.pop().unwrap_or_default().results;
        results.extend(Some(last).filter(|last| *last != ExprId::UNKNOWN));
        if self.typing == Typing::Static || results.is_empty() {
            self.known_union(results)
        } else {
            self.one_of(results)
        }
    }

    /// Reads the operand of `return`.
    pub fn returned(&mut self, node: Option<Node<'_>>) {
        let expected = self.frames.last().map_or(ExprId::UNKNOWN, |frame| frame.expected_result);
        let value = self.visit(node, Usage::expecting(expected));
        if let (Some(frame), Some(_)) = (self.frames.last_mut(), node) {
            frame.results.push(value);
        }
    }

    /// Binds `alias`, or without one every member of `value`, by the import `statement`.
    pub fn import(&mut self, statement: Node<'_>, alias: NameId, value: ExprId) -> &mut Import {
        let is_local = self.in_function() && alias != NameId::NONE;
        if is_local {
            self.bind_declared(alias, value, statement.start());
        }
        let import = self.add_import(ImportKind::Binding, statement.range(), alias, value);
        import.flags |= Flags::LOCAL.when(is_local);
        import
    }

    /// Records an import, and leaves it to the resolver to find what it binds.
    pub fn add_import(&mut self, kind: ImportKind, statement: Range<u32>, alias: NameId, value: ExprId) -> &mut Import {
        let Range { start, end } = statement;
        self.imports.push_mut(Import { kind, alias, value, scope: self.scope, flags: Flags::NONE, start, end })
    }
}
