//! Carries out what the table of a framework says of a call.

use cx_facts::routing::{Condition, Guard, Mount, Path, Piece, Prefix, Route, Router};

use super::arguments::{PATH_KEYS, PREFIX_KEYS, VERB_KEYS, literal, verb_in};
use super::framework::has;
use super::reader::{Found, Reader};
use super::{Action, Framework, Resource, Shape};
use crate::prelude::*;

/// The options under which frameworks take a handler and middleware.
const HANDLER_KEYS: &str = "handler view view_func endpoint uses";
pub const MIDDLEWARE_KEYS: &str = "middleware dependencies preHandler onRequest";

#[derive(Clone, Copy)]
struct Call<'c, 't> {
    whole: Node<'t>,
    name: Node<'t>,
    arguments: &'c [Node<'t>],
    /// Those of the arguments that have no name.
    positional: &'c [Node<'t>],
    framework: &'static Framework,
}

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

    fn guard(&mut self, router: &Router, at: u32, nodes: &[Node<'_>]) {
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
        if !on.is_known && !(paths.iter().all(is_absolute) && written.is_some_and(|it| self.is_path(it))) {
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
        route.verbs =
            verbs.unwrap_or_else(|| call.framework.default_verbs.iter().map(|verb| verb.to_string()).collect());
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

    fn item(&mut self, call: Call<'_, '_>, own: Router) -> Option<Found> {
        let written = call.positional.first().copied().or(self.option(call.arguments, PATH_KEYS))?;
        let target = call.positional.get(1).copied().or(self.option(call.arguments, HANDLER_KEYS))?;
        // A translated path is given as the argument of a call.
        let written =
            if let Shape::Call { arguments, .. } = self.inner(written).1 { *arguments.first()? } else { written };
        let path = self.path(written)?;
        match self.read(target).filter(|found| found.is_known || self.b.text(target).ends_with(".urls")) {
            Some(child) => {
                let namespace = if let Shape::Call { arguments, .. } = self.inner(target).1 {
                    self.option(&arguments, "namespace")
                } else {
                    None
                };
                let name = namespace
                    .and_then(|name| self.texts(name).pop())
                    .map(|name| format!("{name}:"))
                    .unwrap_or_default();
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

    fn group(&mut self, call: Call<'_, '_>, on: Found, own: Router) -> Option<Found> {
        let is_file = |node: &&Node<'_>| self.b.text(**node).trim_end_matches(['\'', '"', ')']).ends_with(".php");
        let file = call.positional.iter().find(is_file).copied();
        let is_prefix = |first: &Node<'_>| {
            file.is_none()
                && (self.is_path(*first)
                    || call.framework.facade.is_none()
                        && self.b.text(*first).chars().all(|c| c.is_uppercase() || c == '_'))
        };
        let (written, others) = call.positional.split_at(usize::from(call.positional.first().is_some_and(is_prefix)));
        let written = written.first().copied().or(self.option(call.arguments, PREFIX_KEYS));
        let is_function = |node: &Node<'_>| matches!(self.inner(*node).1, Shape::Function { .. });
        let (functions, mut others): (Vec<_>, Vec<_>) = others.iter().copied().partition(is_function);
        if !on.is_known && written.is_none() && functions.is_empty() {
            return None;
        }
        let prefix = written.and_then(|prefix| self.path(prefix)).unwrap_or_default();
        let name = self.option(call.arguments, "as").and_then(|name| self.texts(name).pop()).unwrap_or_default();
        others.extend(self.option(call.arguments, MIDDLEWARE_KEYS));
        let at = written.unwrap_or(call.name).start();
        // A name may be that of middleware, or of a function that adds the routes.
        let named = if file.is_some() { Vec::new() } else { self.middleware(&others) };
        self.b.routing.mounts.extend(
            named
                .iter()
                .map(|&function| Mount::new(own.clone(), Router::Parameter { function, position: 0 }, at, Vec::new())),
        );
        self.b.routing.mounts.push(Mount {
            name,
            middleware: named,
            ..Mount::new(on.router.clone(), own.clone(), at, prefix)
        });
        if let Some(file) = file {
            self.mount_file(own.clone(), file, "");
        }
        let group = Found { controller: on.controller, ..Found::known(own) };
        for function in functions {
            self.hand_to(function, &group);
            let outer = std::mem::replace(&mut self.current, group.clone());
            self.read(function);
            self.current = outer;
        }
        Some(group)
    }

    /// Mounts the file whose path ends with the last string of `node`.
    pub fn mount_file(&mut self, parent: Router, node: Node<'_>, prefix: &str) {
        if let Some(path) = self.b.text(node).rsplit(['\'', '"']).nth(1) {
            let path = path.trim_start_matches(['/', '.']).to_owned();
            self.b.routing.mounts.push(Mount::new(
                parent,
                Router::OtherFile(path),
                node.start(),
                vec![Piece::Text(prefix.to_owned())],
            ));
        }
    }

    fn mount_files(&mut self, call: Call<'_, '_>, files: &'static [(&'static str, &'static str)]) -> Option<Found> {
        for &(key, prefix) in files {
            let given = self
                .option(call.arguments, "apiPrefix")
                .filter(|_| !prefix.is_empty())
                .and_then(|it| self.texts(it).pop());
            let named =
                if key.is_empty() { call.positional.first().copied() } else { self.option(call.arguments, key) };
            for file in named.map(|files| self.items(files)).unwrap_or_default() {
                self.mount_file(self.current.router.clone(), file, given.as_deref().unwrap_or(prefix));
            }
        }
        None
    }

    fn mount(&mut self, call: Call<'_, '_>, on: Found, action: Action) -> Option<Found> {
        let has_prefix = call.positional.len() > 1 && self.is_path(call.positional[0]);
        let (written, others) = call.positional.split_at(usize::from(has_prefix));
        let written = written.first().copied().or(self.option(call.arguments, PREFIX_KEYS));
        let prefixes = written.map(|it| Vec::from_iter(self.items(it).into_iter().filter_map(|item| self.path(item))));
        let (last, before) = others.split_last()?;
        let at = written.unwrap_or(call.name).start();
        let own = Found::known(Router::Made(call.name.start()));
        let child = match (action, self.inner(*last).1) {
            (Action::Plugin, Shape::Function { .. }) => {
                self.hand_to(*last, &own);
                self.read(*last);
                Some(own.router)
            }
            (Action::Plugin, _) if let Router::Named(function) = self.read(*last)?.router => {
                Some(Router::Parameter { function, position: 0 })
            }
            _ => self.read(*last).map(|child| child.router),
        };
        let middleware =
            self.middleware(&[before, &Vec::from_iter(self.option(call.arguments, MIDDLEWARE_KEYS))].concat());
        for (child, prefix) in child
            .iter()
            .flat_map(|child| prefixes.clone().unwrap_or(vec![Vec::new()]).into_iter().map(move |it| (child, it)))
        {
            let replaces_prefix = matches!(action, Action::MountInstead) && written.is_some();
            let mount = Mount::new(on.router.clone(), child.clone(), at, prefix);
            self.b.routing.mounts.push(Mount { replaces_prefix, middleware: middleware.clone(), ..mount });
        }
        // Only the query can tell a router from middleware.
        if written.is_none() && matches!(action, Action::Mount) {
            self.guard(&on.router, at, others);
        }
        Some(Found { added: 0..0, ..on })
    }

    fn resource(&mut self, call: Call<'_, '_>, on: Found, resource: &Resource) -> Option<Found> {
        let &[written, class, ..] = call.positional else { return None };
        let (name, class) = (self.texts(written).pop()?, self.handler(class));
        let parameter_of = |name: &str| {
            format!("{{{}}}", cruet::to_singular(name.rsplit('/').next().unwrap_or(name)).replace('-', "_"))
        };
        let parameter =
            resource.parameter.map_or_else(|| parameter_of(name.rsplit('.').next().unwrap_or(&name)), str::to_owned);
        // `photos.comments` are the comments of one photo.
        let mut steps = Vec::from_iter(
            name.split(|c| c == '.' && resource.parameter.is_none())
                .flat_map(|step| [step.to_owned(), parameter_of(step)]),
        );
        steps.pop();
        let own = Router::Made(call.name.start());
        let mut mounts =
            vec![Mount::new(on.router.clone(), own.clone(), written.start(), vec![Piece::Text(steps.join("/"))])];
        mounts.extend(
            resource.needs_methods.then(|| Mount::new(own.clone(), Router::Named(class), written.start(), Vec::new())),
        );
        self.b.routing.mounts.extend(mounts);
        let first = self.b.routing.routes.len();
        for &(verbs, below, action) in resource.actions {
            let mut route = Route::plain(own.clone(), call.whole.range(), &below.replace('*', &parameter));
            route.at = written.start();
            route.verbs = verbs.split(' ').map(str::to_owned).collect();
            if resource.needs_methods {
                (route.handler, route.condition) = (class, Condition::HasAction(action.to_owned()));
            } else {
                let instance = self.b.instance(class, &[]);
                (route.handler, route.name) =
                    (self.b.member(instance, action, Space::Callable), format!("{name}.{action}"));
            }
            self.b.routing.routes.push(route);
        }
        let added = Found { added: first..self.b.routing.routes.len(), ..on };
        for (key, keeps) in [("only", true), ("except", false)] {
            if let Some(actions) = self.option(call.arguments, key) {
                self.keep_actions(&added, &[actions], keeps);
            }
        }
        Some(Found { added: first..self.b.routing.routes.len(), ..added })
    }

    /// Keeps, of the routes of a resource, those for the listed actions or else the others.
    fn keep_actions(&mut self, on: &Found, lists: &[Node<'_>], keeps_listed: bool) {
        let actions = Vec::from_iter(lists.iter().flat_map(|list| self.texts(*list)));
        let mut added = self.b.routing.routes.split_off(on.added.start.min(self.b.routing.routes.len()));
        added
            .retain(|route| actions.iter().any(|action| route.name.rsplit('.').next() == Some(action)) == keeps_listed);
        self.b.routing.routes.extend(added);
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
