//! Takes paths, verbs and handlers out of the arguments of a call.

use cx_facts::routing::{Path, Piece, VERBS};

use super::framework::has;
use super::reader::Reader;
use super::{Framework, Shape};
use crate::prelude::*;

/// The options under which frameworks take a path, a prefix, verbs and middleware.
pub const PATH_KEYS: &str = "path value rule route pattern template url";
pub const PREFIX_KEYS: &str = "prefix url_prefix";
pub const VERB_KEYS: &str = "method methods";
pub const MIDDLEWARE_KEYS: &str = "middleware dependencies preHandler onRequest";

/// A call that a framework knows.
#[derive(Clone, Copy)]
pub struct Call<'c, 't> {
    pub whole: Node<'t>,
    pub name: Node<'t>,
    pub arguments: &'c [Node<'t>],
    /// Those of the arguments that have no name.
    pub positional: &'c [Node<'t>],
    pub framework: &'static Framework,
}

/// The verb in a name such as `get`, `GetMapping` or `HttpGet`, or in a constant such as `http.MethodGet`.
pub fn verb_in(name: &str) -> Option<String> {
    let words = cx_text::words::identifiers(name).flat_map(cx_text::words::parts);
    words.map(|word| word.to_uppercase()).find(|word| VERBS.contains(&word.as_str()))
}

/// The text of a path that has no constants.
pub fn literal(path: &Path) -> Option<String> {
    path.iter().map(|piece| if let Piece::Text(text) = piece { Some(text.as_str()) } else { None }).collect()
}

impl<'s> Reader<'_, 's> {
    /// The shape of a node inside any wrappers.
    pub fn inner<'t>(&self, mut node: Node<'t>) -> (Node<'t>, Shape<'t>) {
        loop {
            match (self.shape_of)(node) {
                Shape::Wrapper(inner) => node = inner,
                shape => return (node, shape),
            }
        }
    }

    /// The arguments that have no name.
    pub fn positional<'t>(&self, arguments: &[Node<'t>]) -> Vec<Node<'t>> {
        let is_options = |node: Node<'t>| node.children().any(|item| matches!(self.inner(item).1, Shape::Pair(..)));
        let unnamed = arguments.iter().filter_map(|argument| match self.inner(*argument) {
            (_, Shape::Pair(..)) => None,
            (map, Shape::List) if is_options(map) => None,
            (node, _) => Some(node),
        });
        unnamed.collect()
    }

    /// The value of a named argument, or of an entry in a map among the arguments.
    pub fn option<'t>(&self, arguments: &[Node<'t>], keys: &'static str) -> Option<Node<'t>> {
        let value_of = |node: Node<'t>| match self.inner(node).1 {
            Shape::Pair(key, value) if has(keys, self.b.text(key).trim_matches(['"', '\''])) => Some(value),
            _ => None,
        };
        arguments.iter().find_map(|argument| match self.inner(*argument) {
            (map, Shape::List) => map.children().find_map(value_of),
            _ => value_of(*argument),
        })
    }

    /// The items of a list, or else the node itself.
    pub fn items<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        match self.inner(node) {
            (list, Shape::List) => list.children().map(|item| self.inner(item).0).collect(),
            (node, _) => vec![node],
        }
    }

    /// The texts of a string, or of a list of strings.
    pub fn texts(&mut self, node: Node<'_>) -> Vec<String> {
        self.items(node).into_iter().filter_map(|item| literal(&self.path(item)?)).collect()
    }

    pub fn verbs(&self, node: Node<'_>) -> Vec<String> {
        self.items(node).into_iter().filter_map(|item| verb_in(self.b.text(item))).collect()
    }

    /// Whether a node is a string, a sum with one, or a constant that is named like a path.
    pub fn is_path(&self, node: Node<'_>) -> bool {
        match self.inner(node) {
            (_, Shape::Text) => true,
            (_, Shape::Sum(left, right)) => self.is_path(left) || self.is_path(right),
            (list, Shape::List) => list.first().is_some_and(|first| self.is_path(first)),
            (whole, Shape::Name(_)) => {
                let name = self.b.text(whole).to_lowercase();
                ["path", "prefix", "url", "endpoint", "base"].iter().any(|word| name.ends_with(word))
            }
            _ => false,
        }
    }

    /// A string, a constant or a sum of those.
    pub fn path(&mut self, node: Node<'_>) -> Option<Path> {
        match self.inner(node) {
            (string, Shape::Text) => Some(string.children().filter_map(|part| self.piece(part)).collect()),
            (_, Shape::Sum(left, right)) => Some([self.path(left)?, self.path(right)?].concat()),
            (_, Shape::Name(name)) => Some(vec![Piece::Constant(self.named(name), self.b.text(name).to_owned())]),
            (_, Shape::Call { name, .. }) => Some(vec![Piece::Constant(ExprId::UNKNOWN, self.b.text(name).to_owned())]),
            _ => None,
        }
    }

    fn piece(&mut self, part: Node<'_>) -> Option<Piece> {
        if matches!(part.kind(), "interpolation" | "template_substitution") {
            let code = part.children().find(|code| !code.is("interpolation_brace"))?;
            return self.path(code)?.into_iter().next();
        }
        let is_text = ["content", "fragment", "escape"].iter().any(|word| part.kind().contains(word));
        is_text.then(|| Piece::Text(self.b.text(part).replace("\\\\", "\\")))
    }

    /// The function or class that an argument names, inside any calls that wrap it. It is unknown for a literal.
    pub fn handler(&mut self, node: Node<'_>) -> ExprId {
        match self.inner(node) {
            (_, Shape::Name(name)) => self.named(name),
            (_, Shape::Call { receiver: Some(receiver), name, .. }) if has("as_view bind", self.b.text(name)) => {
                self.handler(receiver)
            }
            (_, Shape::Call { name, arguments, .. }) => {
                match self.positional(&arguments).into_iter().rfind(|argument| self.may_be_handler(*argument)) {
                    Some(inner) => self.handler(inner),
                    None => self.named(name),
                }
            }
            (node, Shape::Text | Shape::List) => self.last_use_in(node),
            _ => ExprId::UNKNOWN,
        }
    }

    /// A variable of the function around it is taken to be something that a handler is made with, such as a database.
    fn may_be_handler(&mut self, argument: Node<'_>) -> bool {
        match self.inner(argument).1 {
            Shape::Name(name) => {
                let named = self.named(name);
                !matches!(self.b.expr(named), Expr::Local(..) | Expr::Unknown)
            }
            shape => matches!(shape, Shape::Function { .. } | Shape::Call { .. }),
        }
    }

    /// The middleware that some arguments name.
    pub fn middleware(&mut self, nodes: &[Node<'_>]) -> Vec<ExprId> {
        let mut found = Vec::new();
        for item in Vec::from_iter(nodes.iter().flat_map(|node| self.items(*node))) {
            found.push(match self.inner(item) {
                // A name for it may have arguments after a colon.
                (string, Shape::Text) => {
                    let alias = self.b.text(string).trim_matches(['"', '\'']);
                    self.b.registered(Registry::Middleware, alias.split(':').next().unwrap_or(alias))
                }
                (_, Shape::Call { name, arguments, .. })
                    if !has("Depends Security from_fn from_fn_with_state", self.b.text(name))
                        || arguments.is_empty() =>
                {
                    self.named(name)
                }
                _ => self.handler(item),
            });
        }
        found.retain(|value| *value != ExprId::UNKNOWN);
        found
    }
}
