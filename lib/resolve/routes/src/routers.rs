//! Finds which routers of different files are the same, and the ways that lead to each.

use std::rc::Rc;

use cx_facts::routing::{Mount, Prefix, Router, Routing};
use cx_facts::{Expr, ExprId, LocalId, Ref, keys};
use cx_record::path::{ancestors, folder_of, join};
use cx_record::{Area, Confidence, Kind, Role};
use cx_resolver::{DefRef, Module, Navigator, Resolution};
use cx_store::{Field, FileId, Index, Part};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constants::text_of;

/// A router that is mounted in more ways is listed under the first of them.
const MAX_WAYS: usize = 32;
const MAX_DEPTH: usize = 32;
/// A variable is followed through so many others that it is assigned from.
const MAX_ASSIGNMENTS: usize = 4;

/// A router, by what makes it the same in every file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    File(FileId),
    Made(FileId, u32),
    Def(DefRef),
    Local(FileId, LocalId),
    /// By the manifest of its project, and its framework.
    Application(Option<FileId>, String),
}

/// What the routers around a route give it.
#[derive(Clone, Default, PartialEq)]
pub struct Way {
    pub path: String,
    pub name: String,
    /// From the outside in.
    pub middleware: Vec<(FileId, ExprId)>,
}

pub struct Routers<'a> {
    navigator: &'a Navigator<'a>,
    files: Vec<(FileId, &'a Routing)>,
    /// Leads from a router to another that is the same, and in the end to the one that stands for them all.
    same_as: FxHashMap<Node, Node>,
    /// By the child. The number says which literal of a list a mount in a loop is for.
    mounts: FxHashMap<Node, Vec<(FileId, &'a Mount, usize)>>,
    prefixes: FxHashMap<Node, Vec<(FileId, &'a Prefix)>>,
    guards: FxHashMap<Node, Vec<(FileId, u32, ExprId)>>,
    /// The routers that hold routes or other routers.
    holders: FxHashSet<Node>,
    ways: FxHashMap<Node, Rc<[Way]>>,
}

pub fn files_with_routing(index: &Index) -> Vec<(FileId, &Routing)> {
    let files = index.files_with(Field::Key, keys::ROUTING);
    index.will_read(files.iter().copied(), &[Part::Body]);
    files.into_iter().filter_map(|file| Some((file, index.body(file).routing.as_deref()?))).collect()
}

/// The definitions that an expression refers to, unless only their spelling says so.
pub fn definitions(navigator: &Navigator<'_>, file: FileId, expr: ExprId) -> Vec<(DefRef, Confidence)> {
    let r = &navigator.resolver;
    let used = Ref {
        at: u32::MAX,
        name: r.expr(file, expr).clone().name_mut().map(|name| *name).unwrap_or_default(),
        role: Role::Reference,
        expr,
    };
    match navigator.answer(file, &used).resolution {
        Some(Resolution::Defs(defs, confidence)) if confidence != Confidence::Name => {
            defs.into_iter().map(|def| (def, confidence)).collect()
        }
        _ => Vec::new(),
    }
}

/// The `package.json` of the project that a file is in.
pub fn manifest_of(index: &Index, file: FileId) -> Option<FileId> {
    ancestors(folder_of(index.path(file)))
        .find_map(|folder| index.find_file(index.root_of(file), &join(folder, "package.json")))
}

/// Puts one slash between the parts of a path. A regular expression loses its anchors.
pub fn joined(start: &str, rest: &str) -> String {
    let rest = rest.trim_start_matches('^');
    let rest = rest.strip_suffix('$').or(rest.strip_suffix("\\Z")).unwrap_or(rest);
    if rest.is_empty() {
        start.to_owned()
    } else {
        format!("{}/{}", start.trim_end_matches('/'), rest.trim_start_matches('/'))
    }
}

impl<'a> Routers<'a> {
    pub fn new(navigator: &'a Navigator<'a>, files: Vec<(FileId, &'a Routing)>) -> Self {
        let (same_as, mounts, prefixes, guards, holders, ways) = Default::default();
        let mut routers = Self { navigator, files: files.clone(), same_as, mounts, prefixes, guards, holders, ways };
        for &(file, routing) in &files {
            for (one, other) in &routing.equals {
                if let Some((one, other)) =
                    routers.node(file, one).zip(routers.node(file, other)).filter(|(one, other)| one != other)
                {
                    routers.same_as.insert(one, other);
                }
            }
        }
        files.into_iter().for_each(|(file, routing)| routers.add(file, routing));
        routers
    }

    fn add(&mut self, file: FileId, routing: &'a Routing) {
        for mount in &routing.mounts {
            self.holders.extend(self.node(file, &mount.parent));
            let is_in_loop = !mount.prefix.iter().all(|piece| matches!(piece, cx_facts::routing::Piece::Text(_)));
            for (item, child) in self.nodes(file, &mount.child).into_iter().enumerate() {
                self.mounts.entry(child).or_default().push((file, mount, if is_in_loop { item } else { 0 }));
            }
        }
        for prefix in &routing.prefixes {
            if let Some(router) = self.node(file, &prefix.router) {
                self.prefixes.entry(router).or_default().push((file, prefix));
            }
        }
        for guard in &routing.guards {
            if let Some(router) = self.node(file, &guard.router) {
                self.guards.entry(router).or_default().push((file, guard.at, guard.value));
            }
        }
        for route in &routing.routes {
            self.holders.extend(self.node(file, &route.router));
        }
    }

    pub fn node(&self, file: FileId, router: &Router) -> Option<Node> {
        self.nodes(file, router).into_iter().next()
    }

    fn nodes(&self, file: FileId, router: &Router) -> Vec<Node> {
        let index = self.navigator.resolver.index;
        let nodes = match router {
            Router::File => vec![Node::File(file)],
            Router::OtherFile(ending) => {
                let others = self.files.iter().map(|(other, _)| *other).filter(|&other| {
                    other != file && format!("/{}", index.path(other)).ends_with(&format!("/{ending}"))
                });
                Vec::from_iter(others.min_by_key(|&other| cx_resolver::distance(index, file, other)).map(Node::File))
            }
            Router::Made(at) => vec![Node::Made(file, *at)],
            Router::Named(expr) => self.named(file, *expr, 0),
            Router::Parameter { function, position } => {
                let functions = definitions(self.navigator, file, *function).into_iter();
                functions.filter_map(|(function, _)| parameter(index, function, *position)).collect()
            }
            Router::Application(name) => vec![Node::Application(manifest_of(index, file), name.clone())],
        };
        let last = |node: Node| std::iter::successors(Some(&node), |node| self.same_as.get(node)).last().cloned();
        nodes.into_iter().filter_map(last).collect()
    }

    fn named(&self, file: FileId, expr: ExprId, steps: usize) -> Vec<Node> {
        let r = &self.navigator.resolver;
        let assigned = |file: FileId, value: ExprId| {
            let is_name =
                matches!(r.expr(file, value), Expr::Name { .. } | Expr::Member { .. } | Expr::Def(_) | Expr::Module(_));
            (is_name && steps < MAX_ASSIGNMENTS)
                .then(|| self.named(file, value, steps + 1))
                .filter(|nodes| !nodes.is_empty())
        };
        if let Expr::Local(id, held) = *r.expr(file, expr) {
            return assigned(file, held).unwrap_or_else(|| vec![Node::Local(file, id)]);
        }
        let meaning = r.meaning(file, expr);
        if let Some(Module::File(module)) = meaning.modules().next() {
            let exports_router = self.same_as.contains_key(&Node::File(*module));
            if exports_router || r.rules(file).whole(r, &Module::File(*module)).is_none() {
                return vec![Node::File(*module)];
            }
        }
        let found = self.navigator.meaning_or_whole(file, expr);
        let mut defs = Vec::from_iter(found.hits().iter().map(|hit| hit.def));
        if defs.is_empty() {
            defs.extend(definitions(self.navigator, file, expr).into_iter().map(|(def, _)| def).take(1));
        }
        defs.into_iter()
            .flat_map(|def| assigned(def.file, r.def(def).value).unwrap_or_else(|| vec![Node::Def(def)]))
            .collect()
    }

    /// The middleware that a router has by the offset `at` of `file`.
    pub fn guards_before(&self, router: &Node, file: FileId, at: u32) -> Vec<(FileId, ExprId)> {
        let is_router = |file: FileId, value: ExprId| {
            self.node(file, &Router::Named(value)).is_some_and(|node| self.holders.contains(&node))
        };
        let guards = self.guards.get(router).into_iter().flatten();
        let earlier =
            guards.filter(|(other, other_at, value)| (*other != file || *other_at < at) && !is_router(*other, *value));
        earlier.map(|(file, _, value)| (*file, *value)).collect()
    }

    /// Each way from an application to `router`, whose routes are in `home`.
    pub fn ways_to(&mut self, router: &Node, home: FileId, depth: usize) -> Rc<[Way]> {
        if let Some(known) = self.ways.get(router) {
            return known.clone();
        }
        // A router that is mounted in itself has no further way through that.
        self.ways.insert(router.clone(), Rc::default());
        let r = &self.navigator.resolver;
        let own_of = |(file, prefix): &(FileId, &Prefix)| Way {
            path: joined("", &text_of(r, *file, &prefix.path, 0)),
            name: prefix.name.clone(),
            middleware: Vec::new(),
        };
        let own =
            self.prefixes.get(router).map_or(vec![Way::default()], |prefixes| prefixes.iter().map(own_of).collect());
        let mut mounts = self.mounts.get(router).cloned().filter(|_| depth < MAX_DEPTH).unwrap_or_default();
        // A test mounts a router as it pleases.
        mounts.retain(|(file, ..)| r.index.info(*file).area != Area::Test || r.index.info(home).area == Area::Test);
        let mut ways = Vec::new();
        for (file, mount, item) in mounts {
            // A router that a library makes, and that has no name here, is an application of its own.
            let parent = self.node(file, &mount.parent).unwrap_or(Node::Made(file, u32::MAX));
            let (prefix, guards) = (text_of(r, file, &mount.prefix, item), self.guards_before(&parent, file, mount.at));
            for (outer, own) in
                self.ways_to(&parent, file, depth + 1).iter().flat_map(|outer| own.iter().map(move |own| (outer, own)))
            {
                let given = mount.middleware.iter().map(|value| (file, *value));
                let way = Way {
                    path: joined(&joined(&outer.path, &prefix), if mount.replaces_prefix { "" } else { &own.path }),
                    name: format!("{}{}", outer.name, if mount.name.is_empty() { &own.name } else { &mount.name }),
                    middleware: outer.middleware.iter().chain(&guards).copied().chain(given).collect(),
                };
                if ways.len() < MAX_WAYS && !ways.iter().any(|known: &Way| known.path == way.path) {
                    ways.push(way);
                }
            }
        }
        // A prefix that a setting may add, and that is otherwise left out, makes no further route.
        let paths = Vec::from_iter(ways.iter().map(|way| way.path.trim_matches('/').to_owned()));
        ways.retain(|way| {
            let after_setting = way.path.strip_prefix("/${").and_then(|rest| rest.split_once('}'));
            after_setting.is_none_or(|(_, rest)| !paths.iter().any(|path| path == rest.trim_matches('/')))
        });
        let ways: Rc<[Way]> = if ways.is_empty() { own.into() } else { ways.into() };
        self.ways.insert(router.clone(), ways.clone());
        ways
    }
}

/// The parameter that takes the argument at `position`.
fn parameter(index: &Index, function: DefRef, position: u32) -> Option<Node> {
    let (def, facts) = (function.get(index), index.facts(function.file));
    let locals = (0..)
        .zip(&facts.body.locals)
        .filter(|(_, local)| local.kind == Kind::Parameter && (def.at..def.end).contains(&local.at));
    let mut passed = locals.filter(|(_, local)| facts.name(local.name) != "self");
    passed.nth(position as usize).map(|(id, _)| Node::Local(function.file, LocalId(id)))
}
