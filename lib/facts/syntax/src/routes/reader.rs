//! Goes through a file, and follows its routers through variables, lists and functions.

use std::ops::Range;

use cx_facts::routing::{Mount, Prefix, Router};
use cx_facts::{LocalId, Ref};
use rustc_hash::FxHashMap;

use super::shape::ShapeOf;
use super::{Framework, Shape};
use crate::prelude::*;

/// What an expression is to a framework.
#[derive(Clone)]
pub struct Found {
    pub router: Router,
    /// If not, it is only something with a name, which may be a router.
    pub is_known: bool,
    /// The routes that it has just added, which a further call may change.
    pub added: Range<usize>,
    /// The class whose methods the routes name by strings.
    pub controller: ExprId,
}

impl Found {
    pub fn known(router: Router) -> Self {
        Self { router, is_known: true, added: 0..0, controller: ExprId::UNKNOWN }
    }
}

/// A local by its id, and any other variable by its text.
#[derive(PartialEq, Eq, Hash)]
enum Variable<'s> {
    Local(LocalId),
    Other(&'s str),
}

pub struct Reader<'b, 's> {
    pub b: &'b mut Builder<'s>,
    pub shape_of: ShapeOf,
    pub frameworks: Vec<&'static Framework>,
    /// The router of the block that is being read.
    pub current: Found,
    /// The uses, by their offsets.
    uses: Vec<Ref>,
    /// What is declared at each offset.
    declared: FxHashMap<u32, Expr>,
    routers: FxHashMap<Variable<'s>, Found>,
    function: Option<DefId>,
}

impl<'b, 's> Reader<'b, 's> {
    pub fn new(b: &'b mut Builder<'s>, shape_of: ShapeOf, frameworks: Vec<&'static Framework>) -> Self {
        let mut uses = b.refs.clone();
        uses.sort_by_key(|used| used.at);
        let locals = (0..).zip(&b.locals).map(|(id, local)| (local.at, Expr::Local(LocalId(id), ExprId::UNKNOWN)));
        let defs = (0..)
            .zip(&b.defs)
            .filter(|(_, def)| def.name != NameId::NONE)
            .map(|(id, def)| (def.at, Expr::Def(DefId(id))));
        let declared = locals.chain(defs).collect();
        let current = Found::known(Router::File);
        Self { b, shape_of, frameworks, current, uses, declared, routers: FxHashMap::default(), function: None }
    }

    pub fn read_file(mut self, root: Node<'_>) {
        self.read(root);
    }

    /// What a name is a use of, or else declares.
    pub fn named(&mut self, name: Node<'_>) -> ExprId {
        let used = self.uses[self.uses.partition_point(|used| used.at < name.start())..].first();
        match used.filter(|used| used.at == name.start()) {
            Some(used) => self.without_call(used.expr),
            None => self.declared.get(&name.start()).cloned().map_or(ExprId::UNKNOWN, |declared| self.b.add(declared)),
        }
    }

    pub fn last_use_in(&mut self, node: Node<'_>) -> ExprId {
        let last = self.uses[..self.uses.partition_point(|used| used.at < node.end())].last();
        last.filter(|used| used.at >= node.start()).map_or(ExprId::UNKNOWN, |used| self.without_call(used.expr))
    }

    fn without_call(&self, expr: ExprId) -> ExprId {
        if let Expr::Call { callee, .. } = self.b.expr(expr) { *callee } else { expr }
    }

    /// The definition that a function or a class is.
    pub fn definition(&self, node: Node<'_>) -> Option<DefId> {
        if let Expr::Def(id) = self.declared.get(&node.field("name")?.start())? { Some(*id) } else { None }
    }

    fn variable(&self, whole: Node<'_>, named: ExprId) -> Variable<'s> {
        if let Expr::Local(id, _) = self.b.expr(named) {
            Variable::Local(*id)
        } else {
            Variable::Other(self.b.text(whole))
        }
    }

    /// Reads any node, and gives what it is.
    pub fn read(&mut self, node: Node<'_>) -> Option<Found> {
        self.read_decorated(node, Vec::new())
    }

    fn read_decorated<'t>(&mut self, node: Node<'t>, mut before: Vec<Node<'t>>) -> Option<Found> {
        match (self.shape_of)(node) {
            Shape::Call { receiver, name, arguments } => self.call(node, receiver, name, &arguments),
            Shape::Name(name) => self.name(node, name),
            Shape::Wrapper(inner) => self.read(inner),
            Shape::Sum(left, right) => self.list(node, [left, right].into_iter()),
            Shape::List => self.list(node, node.children()),
            Shape::Assignment(target, value) => self.assignment(target, value),
            Shape::Return(value) => {
                let value = self.read(value);
                self.give_back(value);
                None
            }
            Shape::Class { decorators } => {
                before.extend(decorators);
                let outer = self.enter_class(node, &before);
                self.read_children(node);
                self.current = outer;
                None
            }
            Shape::Function { decorators } => {
                before.extend(decorators);
                self.decorated_function(node, &before);
                let own = self.definition(node).or_else(|| self.assigned_function(node));
                let outer = std::mem::replace(&mut self.function, own);
                let last = self.read_children(node);
                self.give_back(last.filter(|last| last.is_known));
                self.function = outer;
                None
            }
            Shape::Text => None,
            Shape::Pair(..) | Shape::Other => self.read_children(node),
        }
    }

    /// The definition whose value is a function without a name.
    fn assigned_function(&self, function: Node<'_>) -> Option<DefId> {
        let body = function.field("body")?.start();
        let holder = self.b.defs.iter().position(|def| def.body == body && def.kind.is_callable());
        holder.filter(|_| self.function.is_none()).map(|position| DefId(position as u32))
    }

    /// Gives the value of the last child.
    fn read_children(&mut self, node: Node<'_>) -> Option<Found> {
        let (mut decorators, mut last) = (Vec::new(), None);
        for child in node.children() {
            if child.is("decorator") {
                decorators.extend(child.first());
            } else {
                last = self.read_decorated(child, std::mem::take(&mut decorators));
            }
        }
        last.filter(|_| !node.kind().ends_with("statement"))
    }

    fn give_back(&mut self, value: Option<Found>) {
        if let Some((function, value)) = self.function.zip(value.filter(|value| value.is_known)) {
            let function = Router::Named(self.b.add(Expr::Def(function)));
            self.b.routing.equals.push((function, value.router));
        }
    }

    fn name(&mut self, whole: Node<'_>, name: Node<'_>) -> Option<Found> {
        let text = self.b.text(name);
        if self.frameworks.iter().any(|framework| framework.facade == Some(text)) {
            return Some(self.current.clone());
        }
        // `router.urls` stands for the router.
        if let Some(holder) =
            whole.first().filter(|_| text == "urls" && self.frameworks.iter().any(|it| it.file_variable.is_some()))
            && let Some(known) = self.read(holder).filter(|found| found.is_known)
        {
            return Some(known);
        }
        let named = self.named(name);
        if let Some(known) = self.routers.get(&self.variable(whole, named)) {
            return Some(Found { added: 0..0, ..known.clone() });
        }
        let declaration = match *self.b.expr(named) {
            Expr::Local(id, _) => self.declaration_of(id),
            _ => "",
        };
        let words = Vec::from_iter(cx_text::words::identifiers(declaration).chain([text]).map(str::to_lowercase));
        let mut endings =
            self.frameworks.iter().flat_map(|framework| framework.router_endings).filter(|ending| !ending.is_empty());
        let is_known = endings.any(|ending| words.iter().any(|word| word.ends_with(ending)));
        (named != ExprId::UNKNOWN).then(|| Found { is_known, ..Found::known(Router::Named(named)) })
    }

    /// The text of a parameter, with its type on either side of its name.
    fn declaration_of(&self, id: LocalId) -> &'s str {
        const MAX_BYTES: usize = 80;
        let (local, source) = (self.b.locals[id.index()], self.b.source);
        let (before, after) = source.split_at(source.floor_char_boundary(local.at as usize));
        let is_end = |c: char| matches!(c, '(' | ')' | ',' | '\n' | '=');
        let start = before[before.floor_char_boundary(before.len().saturating_sub(MAX_BYTES))..]
            .rsplit(is_end)
            .next()
            .unwrap_or_default();
        let end = after[..after.floor_char_boundary(MAX_BYTES)].split(is_end).next().unwrap_or_default();
        if local.kind == Kind::Parameter { &source[before.len() - start.len()..before.len() + end.len()] } else { "" }
    }

    /// Makes the first parameter of a function stand for a router.
    pub fn hand_to(&mut self, function: Node<'_>, router: &Found) {
        let body = function.field("body").map_or(function.end(), Node::start);
        let first = (function.start()..body).find_map(|at| self.declared.get(&at));
        if let Some(&Expr::Local(id, _)) = first {
            self.routers.insert(Variable::Local(id), router.clone());
        }
    }

    /// A list that holds routes is a router.
    fn list<'t>(&mut self, whole: Node<'t>, items: impl Iterator<Item = Node<'t>>) -> Option<Found> {
        let items = Vec::from_iter(items.filter_map(|item| Some((item.start(), self.read(item)?))));
        let holds_routes =
            self.frameworks.iter().any(|it| it.file_variable.is_some()) && items.iter().any(|(_, item)| item.is_known);
        let own = holds_routes.then(|| Router::Made(whole.end()))?;
        self.b
            .routing
            .mounts
            .extend(items.into_iter().map(|(at, item)| Mount::new(own.clone(), item.router, at, Vec::new())));
        Some(Found::known(own))
    }

    /// Reads an assignment to the variable that holds the routes of the file. Its new value may hold its old one.
    fn set_routes_of_file(&mut self, target: Node<'_>, given: Node<'_>, value: Found) {
        let is_added = self.b.slice(target.end(), given.start()).contains('+');
        let is_unconditional = self.b.slice(0, target.start()).ends_with('\n');
        let parent = if is_added { self.current.router.clone() } else { Router::File };
        if !is_added && is_unconditional {
            self.b.routing.mounts.retain(|mount| mount.parent != Router::File);
        }
        self.b.routing.mounts.push(Mount::new(parent, value.router.clone(), given.start(), Vec::new()));
        if !is_added && matches!(value.router, Router::Made(_)) {
            self.current = Found::known(value.router);
        }
    }

    fn assignment(&mut self, target: Node<'_>, given: Node<'_>) -> Option<Found> {
        let value = self.read(given);
        let (whole, Shape::Name(name)) = self.inner(target) else { return value };
        let text = Some(self.b.text(name));
        if self.frameworks.iter().any(|framework| framework.file_variable == text) {
            self.set_routes_of_file(target, given, value?);
            return None;
        } else if self.frameworks.iter().any(|framework| framework.namespace_variable == text) {
            let name = format!("{}:", self.texts(given).pop()?);
            self.b.routing.prefixes.push(Prefix { router: Router::File, path: Vec::new(), name });
            return None;
        }
        let value = value.filter(|value| value.is_known)?;
        let named = self.named(name);
        match self.variable(whole, named) {
            Variable::Other("module.exports") => self.b.routing.equals.push((Router::File, value.router.clone())),
            Variable::Other(_) if named != ExprId::UNKNOWN => {
                self.b.routing.equals.push((Router::Named(named), value.router.clone()))
            }
            _ => {}
        }
        self.routers.insert(self.variable(whole, named), value.clone());
        Some(value)
    }
}
