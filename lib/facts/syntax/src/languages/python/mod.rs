//! Python: imports, definitions and annotations. Statements and expressions are in `body`.

mod body;
mod control;
mod frameworks;
mod jinja;
mod manifest;
mod models;
mod routes;
mod strings;
mod variables;

use cx_facts::Ref;

use crate::prelude::*;
use body::visit;
pub use jinja::claims as is_template;
pub use manifest::read_build_file;

pub static EXTRACTOR: Extractor =
    Extractor { read_file, read_routes: routes::read, jumps: JUMPS, ..Extractor::new(&GRAMMAR, visit) };
pub static JINJA: Extractor = Extractor::of_template(&GRAMMAR, visit, jinja::read_file);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

const JUMPS: Jumps = Jumps {
    statements: &["return_statement", "raise_statement", "continue_statement", "break_statement"],
    blocks: &["block", "else_clause", "elif_clause", "except_clause", "case_clause"],
};

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    b.read_children(root);
    if cx_record::path::name_of(b.path) == "setup.py" {
        b.build = Some(Box::new(manifest::usual_layout()));
    }
    for index in 0..b.defs.len() {
        let name = b.names[b.defs[index].name.index()];
        b.defs[index].flags |= Flags::PUBLIC.when(!name.starts_with('_') || name.ends_with("__"));
    }
}

fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let from = node.field("module_name").map(|module| {
        b.span(module, Role::Import);
        b.module(b.text(module))
    });
    if let (Some(from), true) = (from, node.has("wildcard_import")) {
        b.import(node, NameId::NONE, from);
    }
    for item in node.fields("name") {
        let path = item.field("name").unwrap_or(item);
        let Some(first) = path.first() else { continue };
        let alias = item.field("alias");
        let value = match from {
            Some(from) => b.use_member(from, Some(first), Space::Any, Role::Import),
            None => {
                b.span(path, Role::Import);
                b.module(b.text(if alias.is_some() { path } else { first }))
            }
        };
        let name = b.name(alias.unwrap_or(first));
        b.refer(alias, Role::Import, value);
        b.import(node, name, value);
        variables::rebound(b, name);
    }
}

/// The class whose body is being read directly, outside any of its methods.
fn current_class(b: &Builder<'_>) -> Option<DefId> {
    b.parent.filter(|parent| b.defs[parent.index()].kind == Kind::Class)
}

/// `whole` includes any decorators.
fn definition(b: &mut Builder<'_>, whole: Node<'_>) {
    let mut flags = Flags::NONE;
    let mut takes_class = false;
    for decorator in whole.children().filter(|child| child.is("decorator")) {
        b.read_children(decorator);
        let name = b.text(decorator).split('(').next().and_then(|path| path.rsplit(['.', '@']).next());
        match name.unwrap_or_default().trim() {
            "staticmethod" => flags |= Flags::STATIC,
            "classmethod" => takes_class = true,
            "overload" | "abstractmethod" => flags |= Flags::DECLARATION,
            "deprecated" => flags |= Flags::DEPRECATED,
            name if name.ends_with("property") || name == "setter" => flags |= Flags::PROPERTY,
            _ => {}
        }
    }
    let node = whole.field("definition").unwrap_or(whole);
    let kind = match current_class(b) {
        _ if node.is("class_definition") => Kind::Class,
        Some(_) => Kind::Method,
        None => Kind::Function,
    };
    let id = b.define(whole, node.field("name"), None, kind);
    b.def(id).flags |= flags;
    b.def(id).body = node.child(":").map_or(node.end(), Node::end);
    b.bind_if_local(id);
    frameworks::register(b, id, whole);
    variables::rebound(b, b.defs[id.index()].name);
    let docstring = node.items("body").next().and_then(Node::first).filter(|first| first.is("string"));
    if docstring.is_some_and(|docstring| b.text(docstring).contains(".. deprecated::")) {
        b.def(id).flags |= Flags::DEPRECATED;
    }
    if kind == Kind::Class { class(b, id, node) } else { function(b, id, node, takes_class) }
}

fn type_parameters(b: &mut Builder<'_>, node: Node<'_>) {
    for parameter in node.items("type_parameters").filter_map(Node::first) {
        let name = std::iter::successors(Some(parameter), |node| node.first()).last().unwrap_or(parameter);
        let id = b.type_parameter(parameter, name);
        b.def(id).supers = parameter.children().skip(1).map(|bound| type_of(b, bound)).collect();
    }
}

fn class(b: &mut Builder<'_>, id: DefId, node: Node<'_>) {
    b.inside_header(id, |b| {
        type_parameters(b, node);
        let mut supers = Vec::new();
        for base in node.items("superclasses") {
            match base.kind() {
                "keyword_argument" | "call" => b.read_uses(base),
                _ => supers.push(type_as(b, base, Role::Implementation)),
            }
        }
        b.def(id).supers = supers.into();
        models::enter_class(b, id, node);
        b.scope = Some(id);
        b.read(node.field("body"));
    });
}

fn function(b: &mut Builder<'_>, id: DefId, node: Node<'_>, takes_class: bool) {
    let class = current_class(b).filter(|_| !b.def(id).flags.has(Flags::STATIC));
    let takes_class = takes_class || node.field("name").is_some_and(|name| b.text(name) == "__new__");
    let receiver = class.map(|class| {
        let this = b.add(Expr::This(class));
        if takes_class { b.builtin("type", &[this]) } else { this }
    });
    b.inside(id, |b| {
        type_parameters(b, node);
        let declared = node.field("return_type").map(|written| type_of(b, written));
        let params = parameters(b, node, receiver, ExprId::UNKNOWN, Some(id));
        // A method's body does not see the names of its class.
        b.scope = None;
        let seen = b.function_body(ExprId::UNKNOWN, |b| b.read(node.field("body")));
        b.def(id).value = b.add(Expr::Function { params: params.into(), result: declared.unwrap_or(seen) });
    });
}

/// Binds the parameters once all their annotations are read, and gives their types but for the receiver's.
fn parameters(
    b: &mut Builder<'_>,
    node: Node<'_>,
    mut receiver: Option<ExprId>,
    expected: ExprId,
    def: Option<DefId>,
) -> Vec<ExprId> {
    let (mut types, mut names) = (Vec::new(), Vec::new());
    for parameter in node.items("parameters").filter(|parameter| !parameter.kind().ends_with("separator")) {
        let declared = parameter.field("type").map(|written| type_of(b, written));
        b.read(parameter.field("value"));
        let pattern = if parameter.kind().ends_with("parameter") { parameter.first() } else { Some(parameter) };
        let Some(pattern) = pattern else { continue };
        let value = match receiver.take().filter(|_| pattern.is("identifier")) {
            Some(receiver) => receiver,
            None => {
                let may_be_fixture = def.is_some() && pattern.is("identifier") && parameter.field("value").is_none();
                let fixture = may_be_fixture.then(|| frameworks::requested_fixture(b, pattern)).flatten();
                let value = declared.or(fixture).unwrap_or_else(|| b.parameter_of(expected, types.len()));
                types.push(declared.unwrap_or_default());
                match pattern.kind() {
                    "list_splat_pattern" => b.builtin("list", &[value]),
                    "dictionary_splat_pattern" => b.builtin("dict", &[ExprId::UNKNOWN, value]),
                    _ => value,
                }
            }
        };
        if let Some(def) = def.map(|def| b.def(def)) {
            def.flags |= Flags::VARIADIC.when(!pattern.is("identifier"));
            def.optional_params = def.optional_params.saturating_add(u8::from(parameter.field("value").is_some()));
        }
        names.push((pattern.first().unwrap_or(pattern), value));
    }
    for (name, value) in names {
        b.local(name, Kind::Parameter, value);
    }
    types
}

/// A value of the annotated type.
fn type_of(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    type_as(b, node, Role::Type)
}

fn type_as(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match node.kind() {
        "identifier" | "attribute" | "member_type" => match (b.text(node), b.around(|def| def.kind == Kind::Class)) {
            ("Self" | "typing.Self", Some(class)) => b.add(Expr::This(class)),
            _ => {
                let named = type_name(b, node, role);
                b.instance(named, &[])
            }
        },
        "generic_type" | "subscript" => generic(b, node, role),
        "string" => quoted_type(b, node),
        "none" | "ellipsis" => ExprId::UNKNOWN,
        "list" => {
            let parts = node.children().map(|part| type_of(b, part)).collect();
            b.add(Expr::Tuple(parts))
        }
        "type" | "union_type" | "binary_operator" | "parenthesized_expression" => {
            let parts = node.children().map(|part| type_as(b, part, role));
            let parts = parts.filter(|part| *part != ExprId::UNKNOWN).collect();
            b.union(parts)
        }
        _ => {
            b.read(node);
            ExprId::UNKNOWN
        }
    }
}

fn type_name(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    match (node.kind(), node.first()) {
        ("type", Some(inner)) => type_name(b, inner, role),
        ("member_type", Some(outer)) => {
            let of = type_name(b, outer, Role::Reference);
            b.use_member(of, node.children().last(), Space::Value, role)
        }
        _ => b.visit(node, Usage { role, ..Usage::READ }),
    }
}

fn generic(b: &mut Builder<'_>, node: Node<'_>, role: Role) -> ExprId {
    let Some(base) = node.first() else { return ExprId::UNKNOWN };
    let named = type_name(b, base, role);
    let written: Vec<_> = match node.child("type_parameter") {
        Some(list) => list.children().collect(),
        None => node.fields("subscript").collect(),
    };
    let name = b.text(base).rsplit('.').next().unwrap_or_default();
    if name == "Literal" {
        b.read_all(written.into_iter().map(|value| value.first().filter(|_| value.is("type")).unwrap_or(value)));
        return b.builtin("Literal", &[]);
    }
    let args: Vec<_> = written.iter().map(|arg| type_of(b, *arg)).collect();
    let is_open = written.last().is_some_and(|last| b.text(*last) == "...");
    match (name, &args[..]) {
        ("Union", _) => b.union(args),
        ("Optional" | "ClassVar" | "Final" | "Annotated" | "Required" | "NotRequired" | "Mapped", [inner, ..]) => {
            *inner
        }
        ("tuple" | "Tuple", _) if !is_open => b.add(Expr::Tuple(args.into())),
        ("Callable", [params, result]) => {
            let params = if let Expr::Tuple(params) = b.expr(*params) { params.clone() } else { [].into() };
            b.add(Expr::Function { params, result: *result })
        }
        _ => b.instance(named, &args),
    }
}

/// A forward reference such as `"pkg.Name"`.
fn quoted_type(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(cx_text::words::is_identifier_char);
    let Some(content) = node.child("string_content").filter(|content| b.text(*content).split('.').all(is_name)) else {
        b.span(node, Role::String);
        return ExprId::UNKNOWN;
    };
    let (mut named, mut at) = (ExprId::UNKNOWN, content.start());
    for part in b.text(content).split('.') {
        let name = b.intern(part);
        named = if at == content.start() { b.lookup(name, Space::Value) } else { b.member(named, part, Space::Value) };
        b.refs.push(Ref { at, name, role: Role::Type, expr: named });
        at += part.len() as u32 + 1;
    }
    b.instance(named, &[])
}
