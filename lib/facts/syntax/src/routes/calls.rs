//! Carries out what the table of a framework says of a call.

use cx_facts::routing::{Guard, Mount, Path, Piece, Prefix, Route, Router};

use super::arguments::{Call, MIDDLEWARE_KEYS, PATH_KEYS, PREFIX_KEYS, VERB_KEYS, literal, verb_in};
use super::framework::has;
use super::reader::{Found, Reader};
use super::{Action, Shape};
use crate::prelude::*;

/// The options under which frameworks take a handler.
const HANDLER_KEYS: &str = "handler view view_func endpoint uses";

impl Reader<'_, '_> {
    pub fn call<'t>(
        &mut self,
        whole: Node<'t>,
        receiver: Option<Node<'t>>,
        name: Node<'t>,
        arguments: &[Node<'t>],
    ) -> Option<Found> {
        let on = receiver.and_then(|receiver| self.read(receiver));
        let positional = self.positional(arguments);
        let word = self.b.text(name);
        let holder = receiver.and_then(|receiver| self.b.text(receiver).rsplit(['.', ':']).next()).unwrap_or_default();
        let is_named = |names| has(names, word) || holder.len() < 40 && has(names, &format!("{holder}.{word}"));
        for framework in self.frameworks.clone() {
            let call = Call { whole, name, arguments, positional: &positional, framework };
            let Some(&(_, action)) = framework.calls.iter().find(|(names, _)| is_named(names)) else { continue };
            let on = on.clone().filter(|on| on.is_known || framework.router_endings.contains(&""));
            if let Some(found) = self.act(action, call, on) {
                return Some(found);
            }
        }
        self.other_call(name, receiver.is_some(), on, arguments)
    }

    /// A function that is given a router may add routes to it, and one that is not may return one.
    fn other_call(
        &mut self,
        name: Node<'_>,
        has_receiver: bool,
        on: Option<Found>,
        arguments: &[Node<'_>],
    ) -> Option<Found> {
        let first = arguments.first().filter(|_| has("require import", self.b.text(name)) && !has_receiver);
        if let Some(module) = first.and_then(|path| self.texts(*path).pop()) {
            let module = self.b.module(self.b.keep(&module));
            return Some(Found { is_known: false, ..Found::known(Router::Named(module)) });
        }
        // What is called may itself be loaded on the spot, as in `require("./routes")(app)`.
        let function = match self.read(name).map(|called| called.router) {
            Some(Router::Named(function)) => function,
            _ => self.named(name),
        };
        let on = on.filter(|on| on.is_known);
        // The receiver of an extension method is its first parameter.
        let extends = self.frameworks.iter().any(|framework| framework.conventional_actions.is_some());
        let given = Vec::from_iter(arguments.iter().map(|argument| self.read(*argument)));
        for (position, router) in (0..).zip(on.iter().filter(|_| extends).cloned().map(Some).chain(given)) {
            if let Some(parent) = router.filter(|router| router.is_known && function != ExprId::UNKNOWN) {
                self.b.routing.mounts.push(Mount::new(
                    parent.router,
                    Router::Parameter { function, position },
                    name.start(),
                    Vec::new(),
                ));
            }
        }
        on.or((function != ExprId::UNKNOWN).then(|| Found { is_known: false, ..Found::known(Router::Named(function)) }))
    }

    /// Gives nothing if the call is not what the action takes.
    fn act(&mut self, action: Action, call: Call<'_, '_>, on: Option<Found>) -> Option<Found> {
        let own = Router::Made(call.name.start());
        match action {
            Action::Make => Some(self.make(call, own)),
            Action::MakeInside => {
                let parent = call.positional.first().and_then(|parent| self.read(*parent));
                let mount = |parent: Found| Mount::new(parent.router, own.clone(), call.name.start(), Vec::new());
                self.b.routing.mounts.extend(parent.map(mount));
                Some(self.make(call, own))
            }
            Action::MakeNamed => {
                let written = self.option(call.arguments, PATH_KEYS).or(call.positional.first().copied())?;
                let path = self.path(written)?;
                self.b.routing.prefixes.push(Prefix { router: own.clone(), path, name: String::new() });
                Some(Found::known(own))
            }
            Action::RoutesOfClass => self.routes_of_class(call, on?),
            Action::Item => self.item(call, own),
            Action::Include => self.include(call),
            Action::GlobalPrefix => self.prefix_application(call, *call.positional.first()?, "", ""),
            Action::DefaultVersion(key) => {
                self.prefix_application(call, self.option(call.arguments, key)?, VERSIONED, "v")
            }
            Action::Files(files) => self.mount_files(call, files),
            Action::Route => self.route(call, on?, call.positional, None),
            Action::RouteWithVerbs => {
                let (verbs, rest) = call.positional.split_first().filter(|(_, rest)| rest.len() > 1)?;
                let verbs = Some(self.verbs(*verbs)).filter(|verbs| !verbs.is_empty())?;
                self.route(call, on?, rest, Some(verbs))
            }
            Action::RouteWithHandlers => self.route_with_handlers(call, on?),
            Action::Group => self.group(call, on?, own),
            Action::Mount | Action::MountInstead | Action::Plugin => self.mount(call, on?, action),
            Action::Resource(resource) => self.resource(call, on?, resource),
            Action::Layer => {
                let on = on?;
                self.guard(&on.router, 0, call.positional);
                Some(on)
            }
            _ => self.change(call, on?, action, own),
        }
    }

    fn make(&mut self, call: Call<'_, '_>, own: Router) -> Found {
        let path = self.option(call.arguments, PREFIX_KEYS).and_then(|prefix| self.path(prefix)).unwrap_or_default();
        // Flask names a route by its blueprint and its function.
        let name = call
            .positional
            .first()
            .and_then(|name| self.texts(*name).pop())
            .map(|name| format!("{name}."))
            .unwrap_or_default();
        if !path.is_empty() || !name.is_empty() {
            self.b.routing.prefixes.push(Prefix { router: own.clone(), path, name });
        }
        self.guard(&own, 0, &Vec::from_iter(self.option(call.arguments, MIDDLEWARE_KEYS)));
        Found::known(own)
    }

    pub fn guard(&mut self, router: &Router, at: u32, nodes: &[Node<'_>]) {
        for value in self.middleware(nodes) {
            self.b.routing.guards.push(Guard {
                router: router.clone(),
                at,
                value,
                only: Vec::new(),
                except: Vec::new(),
            });
        }
    }

    /// `rest` starts with the path, unless the router is that of one path.
    fn route(&mut self, call: Call<'_, '_>, on: Found, rest: &[Node<'_>], verbs: Option<Vec<String>>) -> Option<Found> {
        let is_of_one_path = matches!(on.router, Router::Made(_))
            && on.is_known
            && rest.first().is_some_and(|first| !self.is_path(*first));
        let is_code = |first: &Node<'_>| rest.len() == 1 || !matches!(self.inner(*first).1, Shape::Name(_));
        let (written, handlers) = match (self.option(call.arguments, PATH_KEYS), rest.split_first()) {
            (Some(path), _) if rest.is_empty() || !self.is_path(rest[0]) => (Some(path), rest),
            (_, Some((first, _))) if is_of_one_path && (is_code(first) || self.is_chained(call)) => (None, rest),
            (_, Some((first, others))) => (Some(*first), others),
            _ => return None,
        };
        let handlers = [handlers, &Vec::from_iter(self.option(call.arguments, HANDLER_KEYS))].concat();
        let (handler, others) =
            if call.framework.handler_is_first { handlers.split_first()? } else { handlers.split_last()? };
        let paths = match written {
            Some(written) => self.items(written).into_iter().map(|item| self.path(item)).collect::<Option<Vec<_>>>()?,
            None => vec![Vec::new()],
        };
        // Without a known router, only the path tells `headers.Get("a", b)` from a route.
        let is_absolute = |path: &Path| literal(path).is_none_or(|text| text.is_empty() || text.contains('/'));
        let is_evident = paths.iter().all(is_absolute) && written.is_some_and(|it| self.is_path(it));
        if !on.is_known && !is_evident {
            return None;
        }
        if let Shape::Call { name, arguments, .. } = self.inner(*handler).1
            && self.b.text(name) == "StripPrefix"
        {
            return self.mount(Call { arguments: &arguments, positional: &arguments, ..call }, on, Action::Mount);
        }
        let listed = self.option(call.arguments, VERB_KEYS).map(|verbs| self.verbs(verbs));
        let verbs = verbs.or(listed).or_else(|| Some(vec![verb_in(self.b.text(call.name))?]));
        let mut route = Route::plain(on.router.clone(), call.name.start()..call.whole.end(), "");
        route.at = written.unwrap_or(call.name).start();
        let is_class = self.b.text(*handler).contains(".as_view(");
        let default_verbs = call.framework.default_verbs.iter().filter(|_| !is_class).map(|verb| verb.to_string());
        route.verbs = verbs.unwrap_or_else(|| default_verbs.collect());
        route.handler = self.action_of(&on, *handler).unwrap_or_else(|| self.handler(*handler));
        route.middleware =
            self.middleware(&[others, &Vec::from_iter(self.option(call.arguments, MIDDLEWARE_KEYS))].concat());
        let first = self.b.routing.routes.len();
        self.b.routing.routes.extend(paths.into_iter().map(|path| with_verb_of_path(Route { path, ..route.clone() })));
        Some(Found { added: first..self.b.routing.routes.len(), ..on })
    }

    /// Whether the call is made on the result of another.
    fn is_chained(&self, call: Call<'_, '_>) -> bool {
        self.b.slice(call.whole.start(), call.name.start()).contains(')')
    }

    /// The method that a string names, in a group that has a controller.
    fn action_of(&mut self, on: &Found, handler: Node<'_>) -> Option<ExprId> {
        let (string, Shape::Text) = self.inner(handler) else { return None };
        let name = self.b.text(string).trim_matches(['"', '\'']);
        let controller = self.b.instance(on.controller, &[]);
        (controller != ExprId::UNKNOWN && !name.contains('@'))
            .then(|| self.b.use_member_text(controller, name, Space::Callable, Role::Reference))
    }

    fn route_with_handlers(&mut self, call: Call<'_, '_>, on: Found) -> Option<Found> {
        let &[written, mut handlers] = call.positional else { return None };
        let path = self.path(written)?;
        while let Shape::Call { receiver, name, arguments } = self.inner(handlers).1 {
            let word = self.b.text(name);
            if let Some(handler) = arguments.last().filter(|_| verb_in(word).is_some() || word == "any") {
                let route = Route::plain(on.router.clone(), call.name.start()..call.whole.end(), "");
                let (verbs, handler) = (Vec::from_iter(verb_in(word)), self.handler(*handler));
                self.b.routing.routes.push(Route { at: written.start(), verbs, path: path.clone(), handler, ..route });
            }
            let Some(receiver) = receiver else { break };
            handlers = receiver;
        }
        Some(on)
    }

    fn routes_of_class(&mut self, call: Call<'_, '_>, on: Found) -> Option<Found> {
        let (class, paths) = call.positional.split_first()?;
        let route = Route { handler: self.handler(*class), ..Route::plain(on.router.clone(), call.whole.range(), "") };
        for written in paths {
            let path = self.path(*written)?;
            self.b.routing.routes.push(Route { at: written.start(), path, ..route.clone() });
        }
        Some(on)
    }

    fn item(&mut self, call: Call<'_, '_>, own: Router) -> Option<Found> {
        let written = call.positional.first().copied().or(self.option(call.arguments, PATH_KEYS))?;
        let target = call.positional.get(1).copied().or(self.option(call.arguments, HANDLER_KEYS))?;
        // A translated path is given as the argument of a call.
        let written =
            if let Shape::Call { arguments, .. } = self.inner(written).1 { *arguments.first()? } else { written };
        let path = self.path(written)?;
        match self.read(target).filter(|found| found.is_known || self.b.text(target).ends_with(".urls")) {
            Some(child) => {
                let name = self.namespace_in(target).map(|name| format!("{name}:")).unwrap_or_default();
                self.b
                    .routing
                    .mounts
                    .push(Mount { name, ..Mount::new(own.clone(), child.router, written.start(), path) });
            }
            None => {
                let name =
                    self.option(call.arguments, "name").and_then(|name| self.texts(name).pop()).unwrap_or_default();
                let (route, handler) = (Route::plain(own.clone(), call.whole.range(), ""), self.handler(target));
                self.b.routing.routes.push(Route { at: written.start(), path, handler, name, ..route });
            }
        }
        Some(Found::known(own))
    }

    /// That of `include(routes, namespace="shop")` or `include((routes, "shop"))`.
    fn namespace_in(&mut self, include: Node<'_>) -> Option<String> {
        let Shape::Call { arguments, .. } = self.inner(include).1 else { return None };
        let of_pair =
            || self.items(*arguments.first().filter(|first| self.b.text(**first).starts_with('('))?).get(1).copied();
        self.texts(self.option(&arguments, "namespace").or_else(of_pair)?).pop()
    }

    fn include(&mut self, call: Call<'_, '_>) -> Option<Found> {
        let mut first = *call.positional.first()?;
        // A pair holds the routes and their namespace.
        if self.b.text(first).starts_with('(') {
            first = *self.items(first).first()?;
        }
        let router = match self.inner(first).1 {
            Shape::Text => {
                let spelling = self.texts(first).pop()?;
                Router::Named(self.b.module(self.b.keep(&spelling)))
            }
            _ => self.read(first)?.router,
        };
        Some(Found::known(router))
    }

    fn change(&mut self, call: Call<'_, '_>, on: Found, action: Action, own: Router) -> Option<Found> {
        let first = *call.positional.first().filter(|_| on.is_known || !on.added.is_empty())?;
        let middleware =
            if matches!(action, Action::Middleware) { self.middleware(call.positional) } else { Vec::new() };
        let name =
            if matches!(action, Action::Name) { self.texts(first).pop().unwrap_or_default() } else { String::new() };
        if on.added.is_empty() {
            let controller = if matches!(action, Action::Controller) { self.handler(first) } else { on.controller };
            self.b.routing.mounts.push(Mount {
                middleware,
                name,
                ..Mount::new(on.router, own.clone(), call.name.start(), Vec::new())
            });
            return Some(Found { controller, ..Found::known(own) });
        } else if matches!(action, Action::Only | Action::Except) {
            self.keep_actions(&on, call.positional, matches!(action, Action::Only));
        }
        let verbs = Vec::from_iter(call.positional.iter().flat_map(|verbs| self.verbs(*verbs)));
        for route in self.b.routing.routes.iter_mut().skip(on.added.start) {
            route.middleware.extend(&middleware);
            route.name += &name;
            if matches!(action, Action::Verbs) {
                route.verbs.clone_from(&verbs);
            }
        }
        Some(on)
    }

    fn prefix_application(&mut self, call: Call<'_, '_>, written: Node<'_>, part: &str, start: &str) -> Option<Found> {
        let path = [vec![Piece::Text(start.to_owned())], self.path(*self.items(written).first()?)?].concat();
        let router = Router::Application(format!("{}{part}", call.framework.name));
        self.b.routing.prefixes.push(Prefix { router, path, name: String::new() });
        None
    }
}

/// The part of an application whose routes have its default version.
pub const VERSIONED: &str = "/versioned";

/// Go's standard library writes the verb before the path.
fn with_verb_of_path(mut route: Route) -> Route {
    if let Some(Piece::Text(text)) = route.path.first_mut()
        && let Some((verb, path)) = text.split_once(' ')
        && let Some(verb) = verb_in(verb)
    {
        route.verbs = vec![verb];
        *text = path.trim_start().to_owned();
    }
    route
}
