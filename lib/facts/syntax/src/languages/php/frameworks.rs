//! Strings that name PHP's methods, and what Laravel makes of calls and classes.

use cx_language::conventions::frameworks::ROW;

use super::names;
use crate::prelude::*;

/// Eloquent's relations to one row, and to many.
const RELATIONS_TO_ONE: [&str; 4] = ["belongsTo", "hasOne", "morphOne", "hasOneThrough"];
const RELATIONS_TO_MANY: [&str; 6] =
    ["hasMany", "belongsToMany", "morphMany", "morphToMany", "morphedByMany", "hasManyThrough"];
/// The methods of a query whose strings name relations.
const RELATION_QUERIES: &str =
    "with load loadMissing has whereHas orWhereHas doesntHave whereDoesntHave withCount loadCount";
/// What takes the name of a class, and gives its instance.
const CONTAINER_LOOK_UPS: [&str; 5] = ["app", "resolve", "make", "get", "createMock"];

/// The text of a plain string, which may be an argument or an element.
pub fn string_text<'s>(b: &Builder<'s>, node: Node<'_>) -> Option<&'s str> {
    match node.kind() {
        "argument" | "array_element_initializer" => string_text(b, node.first()?),
        "string" | "encapsed_string"
            if node.children().all(|part| part.is("string_content") || part.is("escape_sequence")) =>
        {
            Some(b.slice(node.start() + 1, node.end() - 1))
        }
        _ => None,
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(cx_text::words::is_identifier_char)
}

/// Reads an array, which as `[Job::class, 'run']` or `[$this, 'run']` is a method.
pub fn array(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let items = Vec::from_iter(node.children());
    let is_holder =
        |item: Node<'_>| b.text(item) == "$this" || b.text(item).ends_with("::class") && item.children().count() == 1;
    if let [holder, method] = items[..]
        && is_holder(holder)
        && let Some(name) = string_text(b, method).filter(|name| is_name(name))
    {
        let holder = b.read(holder.first());
        return b.use_member_text(holder, name, Space::Callable, Role::Reference);
    }
    let lists_middleware = b.path.ends_with("Http/Kernel.php") || b.path.ends_with("bootstrap/app.php");
    for item in items {
        let values = Vec::from_iter(item.children().map(|part| b.read(part)));
        if let (true, Some(alias), &[_, class]) = (lists_middleware, string_text(b, item), &values[..])
            && let Expr::Builtin { args, .. } = b.expr(class)
            && let Some(&Expr::Instance { of, .. }) = args.first().map(|instance| b.expr(*instance))
        {
            b.register(Registry::Middleware, alias, of);
        }
    }
    ExprId::UNKNOWN
}

/// Records the method in a string such as `'App\Job::run'` or `'JobController@show'`.
pub fn method_in_string(b: &mut Builder<'_>, string: Node<'_>) -> ExprId {
    let parts = string_text(b, string).and_then(|text| text.split_once('@').or(text.split_once("::")));
    let is_class = |path: &str| {
        path.trim_start_matches('\\').starts_with(char::is_uppercase)
            && path.split('\\').all(|it| it.is_empty() || is_name(it))
    };
    let Some((path, method)) = parts.filter(|(path, method)| is_class(path) && is_name(method)) else {
        return ExprId::UNKNOWN;
    };
    let own = path.rsplit('\\').next().unwrap_or(path);
    let global = b.module("\\");
    let full = if path.contains("App\\") || !b.text(string).contains('@') {
        path.to_owned()
    } else {
        format!("App\\Http\\Controllers\\{path}")
    };
    let class = names::path(b, Some(global), b.keep(&full.replace("\\\\", "\\")), Space::Type);
    b.refer_text(own, Role::Reference, class);
    let instance = b.instance(class, &[]);
    b.use_member_text(instance, method, Space::Callable, Role::Reference)
}

/// The value of a call that was just read, which by its types alone is `value`.
pub fn result(b: &mut Builder<'_>, call: Node<'_>, value: ExprId) -> ExprId {
    let Expr::Call { callee, args } = b.expr(value).clone() else { return value };
    let name = call.field("name").or(call.field("function")).map_or("", |name| b.text(name));
    let first = call.items("arguments").next();
    let instance = args
        .first()
        .filter(|_| first.is_some_and(|it| b.text(it).ends_with("::class")))
        .map(|class| b.instance(*class, &[]));
    if let (&Expr::Member { of, .. }, true) = (b.expr(callee), is_listed(RELATION_QUERIES, name)) {
        let strings = call.items("arguments").flat_map(|it| {
            std::iter::once(it).chain(it.child("array_creation_expression").into_iter().flat_map(Node::children))
        });
        for path in Vec::from_iter(strings.filter_map(|string| string_text(b, string))) {
            path.split(':').next().unwrap_or(path).split('.').filter(|step| is_name(step)).fold(of, |holder, step| {
                let row = b.builtin(ROW, &[holder]);
                b.use_member_text(row, step, Space::Key, Role::Reference)
            });
        }
    }
    match instance {
        Some(row) if RELATIONS_TO_ONE.contains(&name) => b.builtin("BelongsTo", &[row]),
        Some(row) if RELATIONS_TO_MANY.contains(&name) => b.builtin("HasMany", &[row]),
        Some(instance) if CONTAINER_LOOK_UPS.contains(&name) => {
            b.add(Expr::Otherwise { of: value, fallback: instance })
        }
        _ => value,
    }
}

/// Whether a declared type is one of Eloquent's relations, whose row only the method's body tells.
pub fn is_relation(written: &str) -> bool {
    RELATIONS_TO_ONE.iter().chain(&RELATIONS_TO_MANY).any(|relation| relation.eq_ignore_ascii_case(written))
}

/// Registers the class of a Blade component under its tag.
pub fn register_component(b: &mut Builder<'_>, class: DefId) {
    if let Some(below) = b.path.split_once("View/Components/").and_then(|(_, below)| below.strip_suffix(".php")) {
        let tag = Vec::from_iter(below.split('/').map(cruet::to_kebab_case)).join(".");
        b.register_def(Registry::Tag, b.keep(&format!("x-{tag}")), class);
    }
}

/// Whether the body of a method returns a relation, so that the method is also read as a property.
pub fn makes_relation(body: &str) -> bool {
    let called = body.trim_start_matches(['{', ' ', '\n', '\r', '\t']).strip_prefix("return $this->");
    called.is_some_and(|called| is_relation(crate::markup::split_word(called).0) || called.starts_with("morphTo("))
}
