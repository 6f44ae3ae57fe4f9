//! Routes that decorators declare: on a function, with a prefix on its class.

use cx_facts::routing::{Condition, Mount, Path, Piece, Prefix, Route, Router, VERBS};

use super::arguments::{MIDDLEWARE_KEYS, PATH_KEYS, VERB_KEYS, literal, verb_in};
use super::calls::VERSIONED;
use super::framework::has;
use super::reader::{Found, Reader};
use super::{Decorator, Framework, Shape};
use crate::prelude::*;

struct Written<'t> {
    whole: Node<'t>,
    receiver: Option<Node<'t>>,
    name: Node<'t>,
    arguments: Vec<Node<'t>>,
    meaning: Decorator,
    framework: &'static Framework,
}

impl Reader<'_, '_> {
    /// The decorators that a framework knows.
    fn known<'t>(&self, decorators: &[Node<'t>]) -> Vec<Written<'t>> {
        let known = |whole: &Node<'t>| {
            let (receiver, name, arguments) = match self.inner(*whole).1 {
                Shape::Call { receiver, name, arguments } => (receiver, name, arguments),
                Shape::Name(name) => (None, name, Vec::new()),
                _ => return None,
            };
            let mut entries = self.frameworks.iter().flat_map(|it| it.decorators.iter().map(move |entry| (*it, entry)));
            let (framework, (_, meaning)) = entries.find(|(_, (names, _))| has(names, self.b.text(name)))?;
            Some(Written { whole: *whole, receiver, name, arguments, meaning: *meaning, framework })
        };
        decorators.iter().filter_map(known).collect()
    }

    /// The paths of a decorator, each with the place where it is written.
    fn paths(&mut self, decorator: &Written<'_>) -> Vec<(u32, Path)> {
        let first = self.positional(&decorator.arguments).first().copied();
        let written = first.or(self.option(&decorator.arguments, PATH_KEYS)).map(|paths| self.items(paths));
        written.unwrap_or_default().into_iter().filter_map(|item| Some((item.start(), self.path(item)?))).collect()
    }

    /// The router for the routes of a version, or for those that name none.
    fn application(&mut self, framework: &Framework, version: Option<Node<'_>>, at: u32) -> Router {
        let whole = Router::Application(framework.name.to_owned());
        let (own, prefix) = match version {
            Some(version) => (Router::Made(at), self.texts(version).first().map(|version| format!("v{version}"))),
            None => (Router::Application(format!("{}{VERSIONED}", framework.name)), None),
        };
        self.b.routing.mounts.push(Mount::new(whole, own.clone(), at, Vec::from_iter(prefix.map(Piece::Text))));
        own
    }

    /// Makes a class the router of its methods, and gives the router that was current before.
    pub fn enter_class(&mut self, class: Node<'_>, decorators: &[Node<'_>]) -> Found {
        let Some(id) = self.definition(class) else { return self.current.clone() };
        let own = Router::Named(self.b.add(Expr::Def(id)));
        let decorators = self.known(decorators);
        let mut has_prefix = false;
        for decorator in decorators.iter().filter(|it| it.meaning == Decorator::Route && it.receiver.is_none()) {
            for (_, path) in self.paths(decorator) {
                self.b.routing.prefixes.push(Prefix { router: own.clone(), path, name: String::new() });
                has_prefix = true;
            }
            if decorator.framework.calls.iter().any(|(_, action)| matches!(action, super::Action::GlobalPrefix)) {
                let parent = self.application(
                    decorator.framework,
                    self.option(&decorator.arguments, "version"),
                    decorator.whole.start(),
                );
                self.b.routing.mounts.push(Mount::new(parent, own.clone(), class.start(), Vec::new()));
            }
        }
        let may_inherit = self.frameworks.iter().any(|framework| framework.conventional_actions.is_some());
        if let Some(&base) = self.b.defs[id.index()].supers.first().filter(|_| may_inherit && !has_prefix)
            && let Expr::Instance { of, .. } = *self.b.expr(base)
        {
            self.b.routing.mounts.push(Mount::new(Router::Named(of), own.clone(), class.start(), Vec::new()));
        }
        // A class also has the routes of those that it extends.
        let mut decorated = self.frameworks.iter().flat_map(|framework| framework.decorators);
        if has_prefix && !may_inherit || decorated.any(|(_, meaning)| *meaning == Decorator::ExtraAction) {
            for base in self.b.def(id).supers.clone() {
                if let Expr::Instance { of, .. } = *self.b.expr(base) {
                    let mount = Mount::new(own.clone(), Router::Named(of), class.start(), Vec::new());
                    self.b.routing.mounts.push(Mount { replaces_prefix: has_prefix, ..mount });
                }
            }
        }
        let is_client = decorators.iter().any(|decorator| decorator.meaning == Decorator::Client);
        if decorators.iter().any(|decorator| decorator.meaning == Decorator::Route && decorator.receiver.is_some()) {
            self.add_routes_of_class(id, &decorators);
        }
        let keeps_router = self.frameworks.iter().all(|framework| framework.decorators.is_empty());
        let inside =
            if keeps_router { self.current.clone() } else { Found { is_known: !is_client, ..Found::known(own) } };
        std::mem::replace(&mut self.current, inside)
    }

    /// A class that a router decorates has a method for each verb. If it shows none, it is the handler of all.
    fn add_routes_of_class(&mut self, class: DefId, decorators: &[Written<'_>]) {
        let first = self.b.routing.routes.len();
        self.add_routes(class, decorators);
        let (routes, end) = (self.b.routing.routes.split_off(first), self.b.def(class).end);
        let inside = (class.0..).map(DefId).zip(&self.b.defs[class.index()..]).take_while(|(_, def)| def.start < end);
        let methods = inside.filter(|(_, def)| def.parent == Some(class) && def.kind.is_callable());
        let methods = methods.map(|(id, def)| (id, vec![self.b.names[def.name.index()].to_uppercase()]));
        let mut handlers = Vec::from_iter(methods.filter(|(_, verbs)| VERBS.contains(&verbs[0].as_str())));
        handlers.extend(handlers.is_empty().then_some((class, Vec::new())));
        for (id, verbs) in handlers {
            let handler = self.b.add(Expr::Def(id));
            self.b.routing.routes.extend(routes.iter().map(|route| Route {
                handler,
                verbs: verbs.clone(),
                ..route.clone()
            }));
        }
    }

    pub fn decorated_function(&mut self, function: Node<'_>, decorators: &[Node<'_>]) {
        let Some(id) = self.definition(function).filter(|_| self.current.is_known) else { return };
        let decorators = self.known(decorators);
        if !decorators.is_empty() {
            self.add_routes(id, &decorators);
        } else if let Some(path) = self.default_path(id).filter(|_| self.is_action(id)) {
            let (def, handler) = (self.b.def(id).clone(), self.b.add(Expr::Def(id)));
            let route = Route::plain(self.current.router.clone(), def.head..def.end, "");
            self.b.routing.routes.push(Route { at: def.at, handler, condition: Condition::DefaultPath(path), ..route });
        }
    }

    /// The path of a method by the convention of its framework, if its class follows that.
    fn default_path(&self, method: DefId) -> Option<String> {
        let class = &self.b.defs[self.b.defs[method.index()].parent?.index()];
        let (ending, path) = self.frameworks.iter().find_map(|framework| framework.conventional_actions)?;
        self.b.names[class.name.index()].ends_with(ending).then(|| path.to_owned())
    }

    fn is_action(&self, method: DefId) -> bool {
        let def = &self.b.defs[method.index()];
        let head = self.b.slice(def.head, def.at);
        head.contains("public ")
            && head.contains("Result")
            && !head.contains("NonAction")
            && !def.flags.has(Flags::STATIC)
    }

    fn add_routes(&mut self, id: DefId, decorators: &[Written<'_>]) {
        let def = self.b.def(id).clone();
        let mut routes = Vec::new();
        for decorator in decorators.iter().filter(|it| matches!(it.meaning, Decorator::Route | Decorator::ExtraAction))
        {
            let router = match decorator.receiver.map(|receiver| self.read(receiver)) {
                Some(Some(found)) => found.router,
                // Without a router before it, such a decorator is only for the methods of a class.
                None if def.parent.is_some()
                    && (decorator.framework.router_endings.is_empty()
                        || decorator.meaning == Decorator::ExtraAction
                        || decorator.framework.conventional_actions.is_some()) =>
                {
                    self.current.router.clone()
                }
                _ => continue,
            };
            let mut route = Route::plain(router, decorator.whole.start()..def.end, "");
            let listed = self.option(&decorator.arguments, VERB_KEYS).map(|verbs| self.verbs(verbs));
            let verbs = listed.or_else(|| Some(vec![verb_in(self.b.text(decorator.name))?]));
            route.verbs = verbs
                .unwrap_or_else(|| decorator.framework.default_verbs.iter().map(|verb| verb.to_string()).collect());
            route.handler = self.b.add(Expr::Def(id));
            route.middleware = self.middleware(&Vec::from_iter(self.option(&decorator.arguments, MIDDLEWARE_KEYS)));
            route.condition = self.default_path(id).map_or(Condition::None, Condition::DefaultPath);
            if decorator.receiver.is_some() {
                route.name = self.b.names[def.name.index()].to_owned();
            } else if decorator.meaning == Decorator::ExtraAction {
                route.name = self.b.names[def.name.index()].replace('_', "-");
            }
            let paths = if decorator.meaning == Decorator::ExtraAction {
                vec![(route.at, self.extra_path(id, decorator))]
            } else {
                self.paths(decorator)
            };
            // `@mock.patch("shop.tax")` is no route.
            let is_absolute = |path: &Path| literal(path).is_none_or(|text| text.is_empty() || text.starts_with('/'));
            if decorator.receiver.is_some() && (paths.is_empty() || !paths.iter().all(|(_, path)| is_absolute(path))) {
                continue;
            }
            routes.extend(paths.is_empty().then(|| Route { path: Vec::new(), ..route.clone() }));
            routes.extend(paths.into_iter().map(|(at, path)| Route { at, path, ..route.clone() }));
        }
        if let Some(version) = decorators.iter().find(|decorator| decorator.meaning == Decorator::Version) {
            let router = self.application(version.framework, version.arguments.first().copied(), version.whole.start());
            let of_class = self
                .b
                .routing
                .prefixes
                .iter()
                .find(|prefix| prefix.router == self.current.router)
                .map(|it| it.path.clone());
            for route in &mut routes {
                route.path =
                    [of_class.clone().unwrap_or_default(), vec![Piece::Text("/".into())], route.path.clone()].concat();
                route.router = router.clone();
            }
        }
        if self.frameworks.iter().any(|framework| framework.conventional_actions.is_some()) {
            routes = combined(routes);
        }
        self.b.routing.routes.extend(routes);
    }

    fn extra_path(&mut self, method: DefId, decorator: &Written<'_>) -> Path {
        let is_of_row = self.option(&decorator.arguments, "detail").is_some_and(|detail| self.b.text(detail) == "True");
        let given = self.option(&decorator.arguments, "url_path").and_then(|path| self.texts(path).pop());
        let name = given.unwrap_or_else(|| self.b.names[self.b.defs[method.index()].name.index()].to_owned());
        vec![Piece::Text(format!("{}{name}/", if is_of_row { "{pk}/" } else { "" }))]
    }
}

/// Where one attribute has the verb and another the path, they make one route. A path from the root has no prefix.
fn combined(mut routes: Vec<Route>) -> Vec<Route> {
    if routes.iter().any(|route| route.verbs.is_empty() && !route.path.is_empty()) {
        let verbs = Vec::from_iter(routes.extract_if(.., |route| route.path.is_empty()).flat_map(|route| route.verbs));
        routes.iter_mut().filter(|route| route.verbs.is_empty()).for_each(|route| route.verbs.clone_from(&verbs));
    }
    for route in &mut routes {
        if let Some(Piece::Text(start)) =
            route.path.first_mut().filter(|start| matches!(start, Piece::Text(text) if text.starts_with(['/', '~'])))
        {
            *start = start.trim_start_matches('~').to_owned();
            route.router = Router::File;
        }
    }
    routes
}
