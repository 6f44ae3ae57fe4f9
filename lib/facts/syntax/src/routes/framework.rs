//! How a framework is described.

/// Several names, separated by spaces. A star at the start of one stands for any letters.
pub type Names = &'static str;

pub struct Framework {
    pub name: &'static str,
    /// A file that uses it has one of these.
    pub marks: &'static [&'static str],
    /// What each call does. A name may have its receiver before it, as in `Router.new`.
    pub calls: &'static [(Names, Action)],
    pub decorators: &'static [(Names, Decorator)],
    /// How the name or the type of a router ends, in lower case. The empty ending trusts any receiver.
    pub router_endings: &'static [&'static str],
    /// The receiver that stands for the router of the block around it.
    pub facade: Option<&'static str>,
    /// The variable that holds the routes of its file.
    pub file_variable: Option<&'static str>,
    /// The variable that names the namespace of those routes.
    pub namespace_variable: Option<&'static str>,
    /// The handler stands before the middleware, and not after it.
    pub handler_is_first: bool,
    /// The verbs of a route that names none. Without any, it takes all.
    pub default_verbs: &'static [&'static str],
    /// The ending of a class's name that makes each of its public methods an action, and their path by default.
    pub conventional_actions: Option<(&'static str, &'static str)>,
}

impl Framework {
    pub const DEFAULT: Self = Self {
        name: "",
        marks: &[],
        calls: &[],
        decorators: &[],
        router_endings: &[],
        facade: None,
        file_variable: None,
        namespace_variable: None,
        handler_is_first: false,
        default_verbs: &[],
        conventional_actions: None,
    };
}

/// What a call does. Most are methods of a router.
#[derive(Clone, Copy)]
pub enum Action {
    /// Makes a router, which may have a prefix as an option.
    Make,
    /// Likewise, inside the router that it is given: `Api(blueprint)`.
    MakeInside,
    /// Likewise, with its name as its prefix unless it has a path: `Namespace("orders")`.
    MakeNamed,
    /// Adds a route for the verb in its name, or in its path or options: `get(path, middleware…, handler)`.
    Route,
    /// Likewise: `handle(verbs, path, handler)`.
    RouteWithVerbs,
    /// Likewise: `route(path, get(list).post(create))`.
    RouteWithHandlers,
    /// Adds routes to a class that has a method for each verb: `add_resource(class, path…)`.
    RoutesOfClass,
    /// Gives a list of one route, or of one mount: `path(prefix, view)`.
    Item,
    /// Stands for a router, which a string may name: `include("shop.urls")`.
    Include,
    /// Gives a router inside this one, and hands it to any function: `group(prefix, middleware…, function)`.
    Group,
    /// Mounts routers, or adds middleware: `use(prefix, …)`.
    Mount,
    /// Mounts a router whose own prefix gives way to the one given here.
    MountInstead,
    /// Gives a router to a function, with a prefix as an option: `register(plugin, { prefix })`.
    Plugin,
    /// Adds middleware to all routes of the router, also to earlier ones.
    Layer,
    /// Adds the usual routes of a class.
    Resource(&'static Resource),
    /// These change the route that was just added, or else give a router that changes all of its own.
    Middleware,
    Name,
    Controller,
    Verbs,
    Only,
    Except,
    /// Puts a prefix before the routes of all classes of the application.
    GlobalPrefix,
    /// Puts the version in this option there, for the routes that name none.
    DefaultVersion(&'static str),
    /// Mounts the files that its options name, each under a prefix.
    Files(&'static [(&'static str, &'static str)]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decorator {
    /// On a class it gives a prefix. On a function it makes a route, for the verb in its name or its options.
    Route,
    /// On a method it adds a route below that of its class, or of one row of that.
    ExtraAction,
    Version,
    /// The class describes the routes of another service.
    Client,
}

/// The routes that a framework makes of a class.
pub struct Resource {
    /// The verbs, the path below the resource and the method. `*` stands for the parameter of one row.
    pub actions: &'static [(Names, &'static str, &'static str)],
    /// That parameter, unless it is named after the resource.
    pub parameter: Option<&'static str>,
    /// Whether a route is there only if the class has its method.
    pub needs_methods: bool,
}

pub fn has(names: Names, name: &str) -> bool {
    names
        .split_whitespace()
        .any(|listed| listed.strip_prefix('*').map_or(listed == name, |ending| name.ends_with(ending)))
}
