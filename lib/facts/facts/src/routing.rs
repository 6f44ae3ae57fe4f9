//! What one file says about HTTP routes.
//!
//! A route belongs to a router, and routers are mounted in each other under prefixes. Those may be in other files, so
//! whole paths are put together at query time.

use bincode::{Decode, Encode};

use crate::expr::ExprId;

/// The methods of HTTP, in capitals.
pub const VERBS: [&str; 9] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Routing {
    pub routes: Vec<Route>,
    pub mounts: Vec<Mount>,
    pub prefixes: Vec<Prefix>,
    /// Pairs that are one router, as a variable and its value are.
    pub equals: Vec<(Router, Router)>,
    pub guards: Vec<Guard>,
}

/// Anything that holds routes: an object, a class, a list or a block.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Router {
    /// The file as a whole.
    File,
    /// Another file, by the end of its path.
    OtherFile(String),
    /// The one that the code at this offset makes.
    Made(u32),
    /// A variable or a module, or what a function returns.
    Named(ExprId),
    /// What a function gets as one of its arguments.
    Parameter { function: ExprId, position: u32 },
    /// The application that the file is part of, in the framework of this name.
    Application(String),
}

/// A part of a path.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Piece {
    Text(String),
    /// A constant, with its name as it is written.
    Constant(ExprId, String),
}

pub type Path = Vec<Piece>;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Route {
    pub router: Router,
    /// Where its path is written, or else what declares it.
    pub at: u32,
    /// Where the whole declaration starts and ends.
    pub start: u32,
    pub end: u32,
    /// In capitals. With none, it takes all.
    pub verbs: Vec<String>,
    pub path: Path,
    /// Unknown if the handler is written inside the declaration.
    pub handler: ExprId,
    pub middleware: Vec<ExprId>,
    /// What code calls it by to make its URL.
    pub name: String,
    pub condition: Condition,
}

impl Route {
    /// A route for every verb, declared by the whole of `place`, with nothing else known of it.
    pub fn plain(router: Router, place: std::ops::Range<u32>, path: &str) -> Self {
        Self {
            router,
            at: place.start,
            start: place.start,
            end: place.end,
            verbs: Vec::new(),
            path: vec![Piece::Text(path.to_owned())],
            handler: ExprId::UNKNOWN,
            middleware: Vec::new(),
            name: String::new(),
            condition: Condition::None,
        }
    }
}

/// What must hold for a declaration to make a route.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Condition {
    None,
    /// The handler, which is a class, has this method. One declaration stands for all its usual actions.
    HasAction(String),
    /// It always does, and has this path if neither it nor its routers have one.
    DefaultPath(String),
    /// The project depends on this package, which makes routes of files.
    UsesPackage(String),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Mount {
    pub parent: Router,
    pub child: Router,
    pub at: u32,
    pub prefix: Path,
    /// Whether the prefix stands in the place of the one that the child was made with.
    pub replaces_prefix: bool,
    pub middleware: Vec<ExprId>,
    /// What stands before the names of the child's routes.
    pub name: String,
}

impl Mount {
    pub fn new(parent: Router, child: Router, at: u32, prefix: Path) -> Self {
        Self { parent, child, at, prefix, replaces_prefix: false, middleware: Vec::new(), name: String::new() }
    }
}

/// What a router puts before its routes, wherever it is mounted. With several, it has each route under each.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Prefix {
    pub router: Router,
    pub path: Path,
    /// What stands before the names of its routes.
    pub name: String,
}

/// Middleware for what is added to a router after `at`, or for the actions of a class.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Guard {
    pub router: Router,
    pub at: u32,
    pub value: ExprId,
    /// The only actions that it is for, if it names any.
    pub only: Vec<String>,
    pub except: Vec<String>,
}

impl Routing {
    pub fn exprs_mut(&mut self) -> Vec<&mut ExprId> {
        fn in_path(path: &mut Path) -> impl Iterator<Item = &mut ExprId> {
            path.iter_mut().filter_map(|piece| if let Piece::Constant(value, _) = piece { Some(value) } else { None })
        }
        let mut exprs = Vec::new();
        let mut routers = Vec::new();
        for route in &mut self.routes {
            exprs.extend(in_path(&mut route.path).chain(&mut route.middleware).chain([&mut route.handler]));
            routers.push(&mut route.router);
        }
        for mount in &mut self.mounts {
            exprs.extend(in_path(&mut mount.prefix).chain(&mut mount.middleware));
            routers.extend([&mut mount.parent, &mut mount.child]);
        }
        for prefix in &mut self.prefixes {
            exprs.extend(in_path(&mut prefix.path));
            routers.push(&mut prefix.router);
        }
        for guard in &mut self.guards {
            exprs.push(&mut guard.value);
            routers.push(&mut guard.router);
        }
        routers.extend(self.equals.iter_mut().flat_map(|(one, other)| [one, other]));
        for router in routers {
            if let Router::Named(expr) | Router::Parameter { function: expr, .. } = router {
                exprs.push(expr);
            }
        }
        exprs
    }
}
