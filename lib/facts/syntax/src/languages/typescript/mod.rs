//! TypeScript and JavaScript, with JSX: declarations. The grammars share nearly all their node kinds.

mod assignments;
mod body;
mod bundlers;
mod components;
mod doc_types;
mod frameworks;
mod manifest;
mod modules;
mod narrowing;
mod prepare;
mod receivers;
mod routes;
mod templates;
mod types;

use cx_language::Typing;

use crate::prelude::*;
use body::{bind_pattern, visit};
pub use manifest::read_build_file;
pub use templates::angular::claims as is_angular_template;
use types::{optional_type, type_as, type_parameters};

pub static TSX: Extractor =
    Extractor { jumps: JUMPS, read_routes: routes::read, ..Extractor::new(&TSX_GRAMMAR, visit) };
pub static TYPESCRIPT: Extractor = Extractor { grammar: &GRAMMAR, prepare: prepare::prepare, ..TSX };
pub static JAVASCRIPT: Extractor = Extractor { grammar: &JAVASCRIPT_GRAMMAR, ..TSX };
pub static VUE: Extractor =
    Extractor { prepare: components::scripts_only, read_file: components::read_vue, ..TYPESCRIPT };
pub static SVELTE: Extractor = Extractor { read_file: components::read_svelte, ..VUE };
pub static ASTRO: Extractor =
    Extractor { prepare: components::front_matter_and_scripts, read_file: components::read_astro, ..TYPESCRIPT };
pub static ANGULAR: Extractor = Extractor::of_template(&GRAMMAR, visit, templates::angular::read_file);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
static TSX_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));
static JAVASCRIPT_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE));

const JUMPS: Jumps = Jumps {
    statements: &["return_statement", "throw_statement", "continue_statement", "break_statement"],
    blocks: &["statement_block", "else_clause", "catch_clause"],
};

fn kind_of_declaration(node: Node<'_>) -> Option<Kind> {
    Some(match node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => Kind::Function,
        "class_declaration" | "abstract_class_declaration" => Kind::Class,
        "interface_declaration" => Kind::Interface,
        "type_alias_declaration" => Kind::Type,
        "enum_declaration" => Kind::Enum,
        "internal_module" | "module" => Kind::Module,
        _ => return None,
    })
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// Whether variables declared here are definitions, not locals.
fn at_module_level(b: &Builder<'_>) -> bool {
    let modules = std::iter::successors(b.parent, |id| b.defs[id.index()].parent);
    !b.in_function() && b.depth() == 1 + modules.count()
}

/// Functions and types of a block are visible before the place where they stand.
fn hoist(b: &mut Builder<'_>, block: Node<'_>) {
    for statement in block.children() {
        let declarators = statement.children().filter(|child| child.is("variable_declarator"));
        let functions = declarators.filter(|declarator| declarator.field("value").is_some_and(is_function));
        let declared = kind_of_declaration(statement).map(|kind| (statement, kind));
        for (node, kind) in functions.map(|declarator| (declarator, Kind::Function)).chain(declared) {
            let Some(name) = node.field("name").filter(|name| name.first().is_none()) else { continue };
            let id = b.define(statement, Some(name), node.field("value").unwrap_or(node).field("body"), kind);
            b.def(id).flags |= Flags::LOCAL;
            b.bind_def(id);
            b.hoisted.insert(name.start(), id);
        }
    }
}

fn declaration(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) -> DefId {
    let name = node.field("name").filter(|name| !name.is("string"));
    let id = b.define(node, name, node.field("body"), kind);
    let outer_scope = b.scope;
    b.inside(id, |b| {
        // Only the members of namespaces and enums are in scope inside them.
        if !matches!(kind, Kind::Module | Kind::Enum) {
            b.scope = outer_scope;
        }
        match kind {
            Kind::Function => {
                function(b, node, Some(id), ExprId::UNKNOWN);
            }
            Kind::Class | Kind::Interface => class(b, id, node),
            Kind::Type => {
                type_parameters(b, node);
                match node.field("value") {
                    Some(literal) if literal.is("object_type") => {
                        b.def(id).body = literal.start();
                        members(b, literal);
                    }
                    written => {
                        b.def(id).value = optional_type(b, written);
                        b.def(id).flags |= Flags::ALIAS;
                    }
                }
            }
            Kind::Enum => variants(b, id, node),
            _ => b.read_all(node.items("body")),
        }
    });
    id
}

fn variants(b: &mut Builder<'_>, id: DefId, node: Node<'_>) {
    let owner = b.add(Expr::Def(id));
    let value = b.instance(owner, &[]);
    for variant in node.items("body") {
        let name = variant.field("name").unwrap_or(variant);
        b.define_value(variant, name, Kind::Variant, Flags::PUBLIC | Flags::STATIC, value);
        b.read(variant.field("value"));
    }
}

fn class(b: &mut Builder<'_>, id: DefId, node: Node<'_>) {
    b.read_all(node.fields("decorator"));
    type_parameters(b, node);
    let this = b.add(Expr::This(id));
    receivers::set(b, this);
    let mut supers = Vec::new();
    let heritage = node.child("class_heritage").into_iter().flat_map(Node::children);
    for clause in heritage.chain(node.child("extends_type_clause")) {
        if clause.is("implements_clause") || clause.is("extends_type_clause") {
            supers.extend(clause.children().map(|written| type_as(b, written, Role::Implementation)));
        } else {
            let written = if clause.is("extends_clause") { clause.field("value") } else { Some(clause) };
            let base = b.visit(written, Usage { role: Role::Implementation, ..Usage::READ });
            let args = types::type_arguments(b, clause);
            supers.push(b.instance(base, &args));
        }
    }
    b.def(id).supers = supers.into();
    if let Some(body) = node.field("body") {
        for name in body.children().filter_map(|member| member.field("name").or(member.field("property"))) {
            let mark = declared_mark(b, b.text(name));
            b.bind(mark, this);
        }
        members(b, body);
    }
    node.fields("decorator").for_each(|decorator| templates::angular::read_decorator(b, id, decorator));
}

/// What is bound to the `this` of a class that declares the member `name`, be that before or after an assignment to it.
fn declared_mark(b: &mut Builder<'_>, name: &str) -> NameId {
    b.intern(b.keep(&format!("declared {name}")))
}

/// The name of a member; none if it is computed.
fn member_name<'t>(b: &mut Builder<'_>, member: Node<'t>) -> Option<Node<'t>> {
    let name = member.field("name").or(member.field("property")).or(member.field("key"))?;
    match name.kind() {
        "string" => name.child("string_fragment"),
        "computed_property_name" => {
            b.read_children(name);
            None
        }
        _ => Some(name),
    }
}

/// The members of a class, an interface or an object type. Call and index signatures get no name.
fn members(b: &mut Builder<'_>, body: Node<'_>) {
    let mut decorators_start = None;
    for member in body.children() {
        let is_private = member.child("accessibility_modifier").is_some_and(|modifier| b.text(modifier) == "private");
        let flags = Flags::PUBLIC.when(!is_private) | Flags::STATIC.when(member.has("static"));
        let id = match member.kind() {
            "method_definition"
            | "method_signature"
            | "abstract_method_signature"
            | "call_signature"
            | "construct_signature" => Some(method(b, member, ExprId::UNKNOWN)),
            "public_field_definition" | "field_definition" | "property_signature" => field(b, member),
            "index_signature" => Some(types::index_signature(b, member)),
            kind => {
                if kind == "decorator" {
                    decorators_start.get_or_insert(member.start());
                }
                b.function_body(ExprId::UNKNOWN, |b| b.read(member));
                None
            }
        };
        if let Some(def) = id.map(|id| b.def(id)) {
            def.flags |= flags;
            def.head = decorators_start.take().unwrap_or(def.head);
            def.start = def.head;
        }
    }
}

fn method(b: &mut Builder<'_>, node: Node<'_>, expected: ExprId) -> DefId {
    let name = member_name(b, node);
    let is_constructor = node.is("construct_signature") || name.is_some_and(|name| b.text(name) == "constructor");
    let id = b.define(node, name, node.field("body"), if is_constructor { Kind::Constructor } else { Kind::Method });
    let is_computed = name.is_none() && node.field("name").is_some();
    b.def(id).flags |=
        Flags::PROPERTY.when(node.has("get") || node.has("set")) | Flags::COMPUTED_NAME.when(is_computed);
    b.inside(id, |b| function(b, node, Some(id), expected));
    id
}

fn field(b: &mut Builder<'_>, node: Node<'_>) -> Option<DefId> {
    b.read_all(node.fields("decorator"));
    let Some(name) = member_name(b, node) else {
        optional_type(b, node.field("type"));
        b.read(node.field("value"));
        return None;
    };
    Some(named_value(b, node, name, node, Kind::Field))
}

/// Defines `name` by the optional type and value in `declarator`. A function as the value makes it one.
fn named_value(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, declarator: Node<'_>, kind: Kind) -> DefId {
    let given = declarator.field("value").or(declarator.field("right"));
    let function_node = given.filter(|given| is_function(*given));
    let kind = match function_node {
        Some(_) if kind == Kind::Field => Kind::Method,
        Some(_) => Kind::Function,
        None => kind,
    };
    let id = b.define(whole, Some(name), function_node.and_then(|function| function.field("body")), kind);
    b.inside(id, |b| {
        let written = declarator.field("type").map(|written| types::type_of(b, written));
        let written = written.or_else(|| doc_types::tagged(b, doc_types::comment_of(b, whole), "@type", ""));
        let declared = written.unwrap_or_default();
        let value = match function_node {
            Some(node) => function(b, node, Some(id), declared),
            None => initial_value(b, given, declared),
        };
        if written.is_some() {
            b.flow.declared.insert(id);
        }
        b.def(id).value = written.unwrap_or(value);
    });
    id
}

fn initial_value(b: &mut Builder<'_>, given: Option<Node<'_>>, declared: ExprId) -> ExprId {
    match given {
        Some(given) => b.visit(given, Usage::expecting(declared)),
        None => b.nothing(),
    }
}

fn variables(b: &mut Builder<'_>, node: Node<'_>) {
    let kind = if node.has("const") { Kind::Constant } else { Kind::Variable };
    for declarator in node.children() {
        let Some(pattern) = declarator.field("name") else { continue };
        if modules::require(b, node, declarator) {
            continue;
        }
        let is_defined = at_module_level(b);
        if pattern.is("identifier") && (is_defined || b.hoisted.contains_key(&pattern.start())) {
            named_value(b, node, pattern, declarator, kind);
            continue;
        }
        let declared = declarator.field("type").map(|written| types::type_of(b, written));
        let declared = declared.or_else(|| doc_types::tagged(b, doc_types::comment_of(b, node), "@type", ""));
        let given = initial_value(b, declarator.field("value"), declared.unwrap_or_default());
        if let (Some(props), Some("$props()")) = (declared, declarator.field("value").map(|given| b.text(given))) {
            components::set_props(b, props);
        }
        bind_pattern(b, pattern, declared.unwrap_or(given), &mut |b, name, value| match declared {
            _ if is_defined => {
                let is_taken = name.is("shorthand_property_identifier_pattern");
                b.define_value(node, name, kind, Flags::TAKEN.when(is_taken), value);
            }
            Some(_) => b.local(name, Kind::Variable, value),
            None if node.is("variable_declaration") => assignments::declare_var(b, name, value),
            None if kind == Kind::Constant => b.local(name, Kind::Variable, value),
            None => b.inferred_local(name, Kind::Variable, value),
        });
    }
}

/// Reads a function's signature and body in the current scope. `expected` types its bare parameters.
fn function(b: &mut Builder<'_>, node: Node<'_>, def: Option<DefId>, expected: ExprId) -> ExprId {
    receivers::enter(b, node);
    type_parameters(b, node);
    let comment = doc_types::comment_of(b, node);
    let mut params = Vec::new();
    let (mut optional, mut flags) = (0u8, Flags::DECLARATION.when(node.field("body").is_none()));
    for parameter in node.field("parameter").into_iter().chain(node.items("parameters")) {
        b.read_all(parameter.fields("decorator"));
        let pattern =
            parameter.field("pattern").or(parameter.field("left")).or(parameter.field("name")).unwrap_or(parameter);
        let declared = parameter.field("type").map(|written| types::type_of(b, written));
        let declared = declared.or_else(|| doc_types::tagged(b, comment, "@param", b.text(pattern)));
        if pattern.is("this") {
            receivers::set(b, declared.unwrap_or_default());
            continue;
        }
        let default = parameter.field("value").or(parameter.field("right"));
        let given = b.visit(default, Usage::expecting(declared.unwrap_or_default()));
        let value = declared.unwrap_or_else(|| {
            let from_context = b.parameter_of(expected, params.len());
            // Without types, a caller may pass anything in the place of a default.
            if b.typing == Typing::Dynamic && default.is_some() {
                b.one_of([from_context, given])
            } else {
                b.known_union([from_context, given])
            }
        });
        if parameter.has("accessibility_modifier") || parameter.has("readonly") {
            add_field(b, parameter, pattern, Flags::PUBLIC, value);
        }
        bind_pattern(b, pattern, value, &mut |b, name, value| match b.typing {
            Typing::Dynamic if declared.is_none() => b.inferred_local(name, Kind::Parameter, value),
            _ => b.local(name, Kind::Parameter, value),
        });
        let is_rest = pattern.is("rest_pattern");
        flags |= Flags::VARIADIC.when(is_rest);
        optional = optional.saturating_add(u8::from(default.is_some() || parameter.is("optional_parameter")));
        params.push(if is_rest {
            b.derive(declared.unwrap_or_default(), Expr::Element)
        } else {
            declared.unwrap_or(given)
        });
    }
    let declared = node.field("return_type").or(node.field("type")).map(|written| types::type_of(b, written));
    let declared = declared.or_else(|| doc_types::tagged(b, comment, "@return", ""));
    let expected = declared.unwrap_or_else(|| b.derive(expected, Expr::Result));
    let expected = if node.has("async") { b.derive(expected, Expr::Unwrap) } else { expected };
    let seen = b.function_body(expected, |b| b.visit(node.field("body"), Usage::expecting(expected)));
    let result = declared.unwrap_or_else(|| if node.has("async") { b.builtin("Promise", &[seen]) } else { seen });
    let value = b.add(Expr::Function { params: params.into(), result });
    if let Some(def) = def.map(|def| b.def(def)) {
        (def.value, def.optional_params) = (value, optional);
        def.flags |= flags;
    }
    value
}

/// Adds a field to the enclosing class from inside one of its methods, unless it has one of that name.
fn add_field(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, flags: Flags, value: ExprId) {
    let (class, name_id) = (b.around(|def| def.kind == Kind::Class), b.name(name));
    let mark = declared_mark(b, b.text(name));
    let is_declared = |class: DefId| b.binding(mark).is_some_and(|(this, _)| *b.expr(this) == Expr::This(class));
    if class.is_some_and(|class| !is_declared(class)) && name_id != NameId::NONE && b.defined(class, name_id).is_none()
    {
        let method = std::mem::replace(&mut b.parent, class);
        let id = b.define_value(whole, name, Kind::Field, Flags::NONE, value);
        b.def(id).flags = flags;
        if !flags.has(Flags::IMPLIED) {
            b.flow.declared.insert(id);
        }
        b.parent = method;
    }
}
