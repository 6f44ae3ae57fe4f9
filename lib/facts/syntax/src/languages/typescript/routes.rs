//! The routes of Express and its like, of NestJS, and of the frameworks that make routes of files.

use cx_facts::routing::{Condition, Route, Router, VERBS};
use cx_record::path::{folder_of, name_of};

use crate::prelude::*;
use crate::routes::{self, Action, Decorator, Framework, Shape};

static FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "nest",
        marks: &["@Controller(", ".setGlobalPrefix(", ".enableVersioning("],
        calls: &[
            ("setGlobalPrefix", Action::GlobalPrefix),
            ("enableVersioning", Action::DefaultVersion("defaultVersion")),
        ],
        decorators: &[
            ("Controller Get Post Put Patch Delete Head Options All Sse", Decorator::Route),
            ("Version", Decorator::Version),
        ],
        ..Framework::DEFAULT
    },
    Framework {
        name: "fastify",
        marks: &["fastify", "Fastify"],
        calls: &[
            ("fastify Fastify", Action::Make),
            ("register", Action::Plugin),
            ("route get post put patch delete head options all", Action::Route),
        ],
        router_endings: &["fastify", "fastifyinstance", "app"],
        ..Framework::DEFAULT
    },
    Framework {
        name: "hono",
        marks: &["hono"],
        calls: &[
            ("Hono", Action::Make),
            ("route", Action::Mount),
            ("basePath", Action::Group),
            ("on", Action::RouteWithVerbs),
        ],
        ..Framework::DEFAULT
    },
    Framework {
        name: "express",
        marks: &[
            "express",
            "hono",
            "Router(",
            "app.get(",
            "app.post(",
            "app.use(",
            "outer.get(",
            "outer.post(",
            "outer.route(",
        ],
        calls: &[
            ("express Router", Action::Make),
            ("get post put patch delete head options all", Action::Route),
            ("route", Action::Group),
            ("use", Action::Mount),
        ],
        router_endings: &["router", "app", "express", "application"],
        ..Framework::DEFAULT
    },
];

/// For each framework that makes routes of files: its package, the folder that they are in, the URL of that folder,
/// and the stem that they have. Where that is empty, the file's own name is the last part of its path.
const FILE_ROUTES: [(&str, &str, &str, &str); 9] = [
    ("next", "app/", "", "page"),
    ("next", "app/", "", "route"),
    ("next", "pages/", "", ""),
    ("@sveltejs/kit", "src/routes/", "", "+page"),
    ("@sveltejs/kit", "src/routes/", "", "+server"),
    ("nuxt", "pages/", "", ""),
    ("nuxt", "server/api/", "api", ""),
    ("nuxt", "server/routes/", "", ""),
    ("astro", "src/pages/", "", ""),
];

pub fn read(b: &mut Builder<'_>, root: Node<'_>) {
    routes::read(b, root, shape_of, FRAMEWORKS);
    let path = format!("/{}", b.path);
    for (package, folder, start, stem) in FILE_ROUTES {
        let Some((_, below)) = path.split_once(&format!("/{folder}")) else { continue };
        let name = name_of(below).rsplit_once('.').map_or("", |(name, _)| name);
        let is_hidden =
            below.split('/').any(|part| part.starts_with('_')) || name.ends_with(".test") || name.ends_with(".d");
        let is_page = match package {
            "nuxt" if folder == "pages/" => below.ends_with(".vue"),
            "@sveltejs/kit" if stem == "+page" => below.ends_with(".svelte"),
            _ => true,
        };
        if is_page && !is_hidden && (stem.is_empty() || name == stem) {
            add_file(b, package, &[start, folder_of(below), if stem.is_empty() { name } else { "" }]);
        }
    }
}

/// Adds a route for each verb that the file exports a function for, or else one for its default export.
fn add_file(b: &mut Builder<'_>, package: &str, parts: &[&str]) {
    let path = parts.join("/");
    // Nuxt has the verb in the name, as in `orders.post.ts`.
    let named_verb = path.rsplit_once('.').filter(|(_, verb)| VERBS.contains(&verb.to_uppercase().as_str()));
    // A folder in round brackets only groups files, and one with an at sign is a slot.
    let is_step = |step: &&str| !step.is_empty() && *step != "index" && !step.starts_with(['(', '@']);
    let url = Vec::from_iter(named_verb.map_or(path.as_str(), |(rest, _)| rest).split('/').filter(is_step)).join("/");
    let defined = (0..).zip(&b.defs).filter(|(_, def)| def.parent.is_none() && def.flags.has(Flags::PUBLIC));
    let defined = Vec::from_iter(defined.map(|(id, def)| (def.name, DefId(id), def.head..def.end)));
    let mut exports = Vec::from_iter(defined.into_iter().map(|(name, id, place)| (name, b.add(Expr::Def(id)), place)));
    exports.extend(
        b.imports.iter().filter(|it| it.flags.has(Flags::PUBLIC)).map(|it| (it.alias, it.value, it.start..it.end)),
    );
    let has_verbs = exports.iter().any(|(name, ..)| VERBS.contains(&b.names[name.index()]));
    for (name, handler, place) in exports {
        let verbs = match b.names[name.index()] {
            verb if VERBS.contains(&verb) => vec![verb.to_owned()],
            "default" if !has_verbs && let Some((_, verb)) = named_verb => vec![verb.to_uppercase()],
            "default" if !has_verbs => Vec::from_iter((!url.starts_with("api")).then(|| "GET".to_owned())),
            _ => continue,
        };
        let condition = Condition::UsesPackage(package.to_owned());
        b.routing.routes.push(Route { verbs, handler, condition, ..Route::plain(Router::File, place, &url) });
    }
}

fn shape_of(node: Node<'_>) -> Shape<'_> {
    match node.kind() {
        "call_expression" | "new_expression" => Shape::call(
            node.field("function").or(node.field("constructor")),
            |kind| kind == "member_expression",
            node.items("arguments"),
        ),
        "identifier" | "member_expression" => Shape::last_name(node),
        "string" | "template_string" => Shape::Text,
        "binary_expression" if node.has("+") => Shape::of_two(Shape::Sum, node, "left", "right"),
        "array" | "object" => Shape::List,
        "pair" => Shape::of_two(Shape::Pair, node, "key", "value"),
        "function_declaration" | "method_definition" | "arrow_function" | "function_expression" => {
            Shape::Function { decorators: Vec::new() }
        }
        "class_declaration" => Shape::Class { decorators: node.fields("decorator").filter_map(Node::first).collect() },
        "variable_declarator" | "public_field_definition" => Shape::of_two(Shape::Assignment, node, "name", "value"),
        "property_identifier" => Shape::Name(node),
        "assignment_expression" => Shape::of_two(Shape::Assignment, node, "left", "right"),
        "return_statement" => Shape::of_one(Shape::Return, node.first()),
        "parenthesized_expression" | "await_expression" | "as_expression" | "spread_element" => {
            Shape::of_one(Shape::Wrapper, node.first())
        }
        _ => Shape::Other,
    }
}
