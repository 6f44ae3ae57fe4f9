//! The routes of Rails. Its blocks nest paths, modules and names alike, so it has a reader of its own.

use cx_facts::routing::{Mount, Piece, Route, Router, VERBS};
use cx_record::path::join;
use rustc_hash::FxHashMap;

use super::rails::{constant, names_in, option, singular};
use crate::prelude::*;

/// The verbs, whether it is about one row, the path below that and the action, for each route of a resource.
const ACTIONS: [(&[&str], bool, &str, &str); 7] = [
    (&["GET"], false, "", "index"),
    (&["POST"], false, "", "create"),
    (&["GET"], false, "new", "new"),
    (&["GET"], true, "edit", "edit"),
    (&["GET"], true, "", "show"),
    (&["PATCH", "PUT"], true, "", "update"),
    (&["DELETE"], true, "", "destroy"),
];
/// The blocks of concerns and loops may be read this often in one file.
const MAX_REPEATS: usize = 1000;

/// What the blocks around a route give it.
#[derive(Clone, Default)]
struct Scope {
    path: String,
    module: String,
    controller: String,
    /// What the names of routes start with, and what they end with inside `member` or `collection`.
    name: String,
    name_ending: String,
    resource: Option<Resource>,
    /// The path and name of the namespace, if the rows of nested resources stand directly in that.
    shallow: Option<(String, String)>,
    namespace: (String, String),
}

/// The path and the name of all rows, and of one.
#[derive(Clone)]
struct Resource {
    collection: (String, String),
    member: (String, String),
}

struct Reader<'b, 's, 't> {
    b: &'b mut Builder<'s>,
    concerns: FxHashMap<&'s str, Node<'t>>,
    repeats: usize,
    /// What the variables of the loops around a route hold.
    variables: Vec<(&'s str, &'s str)>,
}

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    if b.source.contains("routes.draw") || b.path.contains("config/routes/") {
        Reader { b, concerns: FxHashMap::default(), repeats: 0, variables: Vec::new() }.read(root, &Scope::default());
    }
}

fn joined_names(parts: &[&str]) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join("_")
}

/// A part in brackets is optional, and has its slash inside them.
fn joined_path(start: &str, rest: &str) -> String {
    let rest = rest.trim_matches('/');
    if rest.is_empty() || rest.starts_with("(/") || rest.starts_with("(.") {
        format!("{start}{rest}")
    } else {
        format!("{start}/{rest}")
    }
}

impl<'s, 't> Reader<'_, 's, 't> {
    fn read(&mut self, node: Node<'t>, scope: &Scope) {
        match node.field("method").filter(|_| node.is("call") && node.field("receiver").is_none()) {
            Some(method) => self.call(node, self.b.text(method), scope),
            None if let Some((variable, items)) = self.loop_over_names(node) => {
                for item in items {
                    self.repeats += 1;
                    self.variables.push((variable, item));
                    if self.repeats <= MAX_REPEATS {
                        self.read_block(node, scope);
                    }
                    self.variables.pop();
                }
            }
            None => node.children().for_each(|child| self.read(child, scope)),
        }
    }

    /// The variable and the items of `%w[a b].each do |name|`.
    fn loop_over_names(&self, call: Node<'_>) -> Option<(&'s str, Vec<&'s str>)> {
        let list = call.field("receiver").filter(|list| list.kind().ends_with("array"))?;
        Some((self.b.text(call.field("block")?.items("parameters").next()?), names_in(self.b, list)))
    }

    /// The symbols and strings in a node, with the variables of loops filled in.
    fn names_of(&self, node: Node<'_>) -> Vec<&'s str> {
        let text = self.b.text(node);
        if let Some((_, value)) = self.variables.iter().rfind(|(variable, _)| *variable == text) {
            vec![value]
        } else if node.is("string") {
            let fill =
                |text: String, (variable, value): &(&str, &str)| text.replace(&format!("#{{{variable}}}"), value);
            let written = self.b.slice(node.start() + 1, node.end() - 1);
            vec![if self.variables.is_empty() {
                written
            } else {
                self.b.keep(&self.variables.iter().fold(written.to_owned(), fill))
            }]
        } else {
            names_in(self.b, node)
        }
    }

    fn text(&self, call: Node<'_>, key: &str) -> Option<&'s str> {
        option(self.b, call, key).map(|value| self.names_of(value).pop().unwrap_or_default())
    }

    fn names(&self, call: Node<'_>) -> Vec<&'s str> {
        call.items("arguments").flat_map(|argument| self.names_of(argument)).collect()
    }

    fn read_block(&mut self, call: Node<'t>, scope: &Scope) {
        if let Some(block) = call.field("block") {
            self.read(block, scope);
        }
    }

    fn call(&mut self, call: Node<'t>, method: &str, outer: &Scope) {
        let first = self.names(call).first().copied();
        let mut scope = outer.clone();
        match method {
            "resources" | "resource" => {
                return self
                    .names(call)
                    .into_iter()
                    .for_each(|name| self.resource(call, name, method == "resource", outer));
            }
            "root" | "match" | "mount" => return self.route(call, method, outer),
            _ if VERBS.contains(&method.to_uppercase().as_str()) => return self.route(call, method, outer),
            "concern" => return self.concerns.extend(first.zip(call.field("block"))),
            "concerns" => return self.use_concerns(self.names(call), outer),
            "draw" if let Some(file) = first => {
                let child = Router::OtherFile(format!("routes/{file}.rb"));
                return self.b.routing.mounts.push(Mount::new(
                    Router::File,
                    child,
                    call.start(),
                    vec![Piece::Text(scope.path)],
                ));
            }
            "member" | "collection" | "new" => scope = inside(outer, method),
            "controller" => scope.controller = first.unwrap_or_default().to_owned(),
            "shallow" => scope.shallow = Some(outer.namespace.clone()),
            "namespace" | "scope" | "with_options" => {
                let implied = first.filter(|_| method == "namespace");
                scope.path = joined_path(&outer.path, self.text(call, "path").or(first).unwrap_or_default());
                scope.module = join(&outer.module, self.text(call, "module").or(implied).unwrap_or_default());
                scope.name = joined_names(&[&outer.name, self.text(call, "as").or(implied).unwrap_or_default()]);
                scope.controller = self.text(call, "controller").map_or(scope.controller, str::to_owned);
                if outer.resource.is_none() {
                    scope.namespace = (scope.path.clone(), scope.name.clone());
                }
                if option(self.b, call, "shallow").is_some() || outer.shallow.is_some() {
                    scope.shallow = Some(scope.namespace.clone());
                }
            }
            _ => {}
        }
        self.read_block(call, &scope);
    }

    fn use_concerns(&mut self, names: Vec<&'s str>, scope: &Scope) {
        for name in names {
            self.repeats += 1;
            // It is out of the table while it is read, so that it cannot name itself.
            if self.repeats <= MAX_REPEATS
                && let Some(block) = self.concerns.remove(name)
            {
                self.read(block, scope);
                self.concerns.insert(name, block);
            }
        }
    }

    fn resource(&mut self, call: Node<'t>, name: &'s str, is_single: bool, outer: &Scope) {
        let plural = self.text(call, "as").unwrap_or(name);
        let one = if is_single { plural.to_owned() } else { singular(plural) };
        let own_path = self.text(call, "path").unwrap_or(name);
        let parameter = self.text(call, "param").unwrap_or("id");
        let mut scope = outer.clone();
        scope.module = join(&outer.module, self.text(call, "module").unwrap_or_default());
        scope.controller = self
            .text(call, "controller")
            .map_or_else(|| if is_single { cruet::to_plural(name) } else { name.to_owned() }, str::to_owned);
        if let Some(shallow) = option(self.b, call, "shallow") {
            scope.shallow = (self.b.text(shallow) == "true").then(|| outer.namespace.clone());
        }
        let (start, name_start) =
            scope.shallow.clone().filter(|_| !is_single).unwrap_or((outer.path.clone(), outer.name.clone()));
        let of_row = |parameter: &str| {
            joined_path(
                &joined_path(&start, own_path),
                &if is_single { String::new() } else { format!(":{parameter}") },
            )
        };
        let all_name = if one == plural && !is_single { format!("{plural}_index") } else { plural.to_owned() };
        let resource = Resource {
            collection: (joined_path(&outer.path, own_path), joined_names(&[&outer.name, &all_name])),
            member: (of_row(parameter), joined_names(&[&name_start, &one])),
        };
        let listed = |key| option(self.b, call, key).map(|actions| names_in(self.b, actions));
        let (only, except, concerns) = (listed("only"), listed("except").unwrap_or_default(), listed("concerns"));
        for (verbs, is_of_row, below, action) in ACTIONS {
            if only.as_ref().is_some_and(|only| !only.contains(&action))
                || except.contains(&action)
                || is_single && action == "index"
            {
                continue;
            }
            let (path, route_name) = if is_of_row { &resource.member } else { &resource.collection };
            let mut route = Route::plain(
                Router::File,
                call.start()..call.field("block").map_or(call.end(), Node::start),
                &joined_path(path, below),
            );
            route.at = if self.variables.is_empty() { self.b.range_of(name).start } else { call.start() };
            route.verbs = verbs.iter().map(|verb| verb.to_string()).collect();
            route.handler = self.action(&scope.module, &scope.controller, action);
            route.name = format!(
                "{}_path",
                joined_names(&[below, if below == "new" { &resource.member.1 } else { route_name }])
            );
            self.b.routing.routes.push(route);
        }
        (scope.path, scope.name) = (of_row(&format!("{one}_{parameter}")), resource.member.1.clone());
        scope.name_ending.clear();
        scope.resource = Some(resource);
        self.use_concerns(concerns.unwrap_or_default(), &scope);
        self.read_block(call, &scope);
    }

    fn action(&mut self, module: &str, controller: &str, action: &'s str) -> ExprId {
        let path = if controller.starts_with('/') { controller.to_owned() } else { join(module, controller) };
        let class =
            Vec::from_iter(path.split('/').filter(|part| !part.is_empty()).map(cruet::to_pascal_case)).join("::");
        let class = constant(self.b, self.b.keep(&format!("{class}Controller")), false);
        let instance = self.b.instance(class, &[]);
        self.b.member(instance, action, Space::Callable)
    }

    /// Reads `get "about" => "pages#about"` and its other forms.
    fn route(&mut self, call: Node<'t>, method: &str, outer: &Scope) {
        let scope = self.text(call, "on").map_or(outer.clone(), |part| inside(outer, part));
        let Some(first) = call.items("arguments").next() else { return };
        let is_arrow = first.has("=>") && first.field("key").is_some_and(|key| !key.is("simple_symbol"));
        let (written, target) = match method {
            "root" => (None, Some(first).filter(|first| !first.is("pair"))),
            "mount" => (option(self.b, call, "at").or(first.field("value")), None),
            _ if is_arrow => (first.field("key"), first.field("value")),
            _ => (Some(first), None),
        };
        let own_path = match written {
            Some(written) if let Some(name) = self.names_of(written).pop() => name,
            Some(_) => return,
            None => "",
        };
        let target = target.or(option(self.b, call, "to"));
        let named = target.and_then(|target| self.names_of(target).pop()).or(self.text(call, "action"));
        let (controller, action) =
            match (named.map(|named| named.rsplit_once('#').unwrap_or(("", named))), own_path.trim_matches('/')) {
                (Some(named), _) => named,
                (None, _) if target.is_some() || method == "mount" => ("", ""),
                (None, path) if scope.controller.is_empty() => path.rsplit_once('/').unwrap_or(("", path)),
                (None, path) => ("", path),
            };
        let controller =
            Some(controller).filter(|it| !it.is_empty()).or(self.text(call, "controller")).unwrap_or(&scope.controller);
        let path =
            joined_path(&scope.path, self.text(call, "path").filter(|path| !path.is_empty()).unwrap_or(own_path));
        let mut route =
            Route { at: written.unwrap_or(call).start(), ..Route::plain(Router::File, call.range(), &path) };
        if !action.is_empty() && action.chars().all(cx_text::words::is_identifier_char) {
            route.handler = self.action(&scope.module, controller, action);
            if self.variables.is_empty() {
                self.b.refer_text(action, Role::Reference, route.handler);
            }
        }
        let via = option(self.b, call, "via").map(|via| names_in(self.b, via));
        let verbs =
            via.unwrap_or(vec![if method == "root" { "get" } else { method }]).into_iter().map(str::to_uppercase);
        route.verbs = verbs.filter(|verb| VERBS.contains(&verb.as_str())).collect();
        let implied = Some(own_path)
            .filter(|path| !path.contains([':', '*', '(']))
            .map(|path| path.trim_matches('/').replace(['/', '-'], "_"));
        let own_name = self.text(call, "as").map(str::to_owned).or(if method == "root" {
            Some("root".to_owned())
        } else {
            implied
        });
        if let Some(own_name) = own_name.filter(|name| !name.is_empty()) {
            route.name = format!("{}_path", joined_names(&[&scope.name, &own_name, &scope.name_ending]));
        }
        self.b.routing.routes.push(route);
    }
}

/// The scope inside `member`, `collection` or `new`.
fn inside(outer: &Scope, part: &str) -> Scope {
    let Some(resource) = &outer.resource else { return outer.clone() };
    let (path, name_ending) = match part {
        "member" => resource.member.clone(),
        "new" => (joined_path(&resource.collection.0, "new"), format!("new_{}", resource.member.1)),
        _ => resource.collection.clone(),
    };
    Scope { path, name: String::new(), name_ending, ..outer.clone() }
}
