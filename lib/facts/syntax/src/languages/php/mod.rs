//! PHP: namespaces, classes and functions. Imports are in `names`, and expressions in `body`.

mod blade;
mod body;
mod frameworks;
mod names;
mod routes;
mod types;
mod variables;

use crate::prelude::*;
use body::visit;

pub static EXTRACTOR: Extractor =
    Extractor { read_file, read_routes: routes::read, jumps: JUMPS, ..Extractor::new(&GRAMMAR, visit) };
pub static BLADE: Extractor = Extractor::of_template(&GRAMMAR, visit, blade::read_file);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP));

const JUMPS: Jumps = Jumps {
    statements: &["return_statement", "throw_expression", "continue_statement", "break_statement"],
    blocks: &["compound_statement", "colon_block", "else_clause", "catch_clause", "expression_statement"],
};

/// A file's only namespace is its package. Where there are several, each is a module.
fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let has_several = root.children().filter(|node| node.is("namespace_definition")).count() > 1;
    for node in root.children() {
        if node.is("namespace_definition") {
            let (name, body) = (node.field("name"), node.field("body"));
            b.parent = None;
            match name {
                Some(_) if has_several => {
                    let id = b.define(node, name, body, Kind::Module);
                    b.def(id).flags |= Flags::PUBLIC;
                    b.parent = Some(id);
                }
                Some(name) => b.package = b.name(name),
                None => {}
            }
            b.scope = b.parent;
            b.read(body);
        } else {
            b.read(node);
            if let Some(namespace) = b.parent {
                b.def(namespace).end = node.end();
            }
        }
    }
}

/// Defines something with the flags that the modifiers of `whole` give it.
fn define(b: &mut Builder<'_>, whole: Node<'_>, name: Option<Node<'_>>, kind: Kind) -> DefId {
    let id = b.define(whole, name, whole.field("body"), kind);
    let is_hidden = whole
        .children()
        .filter(|part| part.is("visibility_modifier"))
        .any(|modifier| ["private", "protected"].iter().any(|hidden| b.text(modifier).eq_ignore_ascii_case(hidden)));
    b.def(id).flags |= Flags::PUBLIC.when(!is_hidden) | Flags::STATIC.when(whole.has("static_modifier"));
    id
}

/// Gives an instance of the class, which is all that names an anonymous one.
fn class(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let kind = match node.kind() {
        "interface_declaration" => Kind::Interface,
        "trait_declaration" => Kind::Trait,
        "enum_declaration" => Kind::Enum,
        _ => Kind::Class,
    };
    b.read(node.field("attributes"));
    b.read(node.child("arguments"));
    let id = define(b, node, node.field("name"), kind);
    b.bind_if_local(id);
    frameworks::register_component(b, id);
    let listed = |b: &mut Builder<'_>, clause: Node<'_>| -> Vec<ExprId> {
        let names = clause.children().filter(|name| !name.is("use_list"));
        names.map(|name| types::instance_of(b, name, Role::Implementation)).collect()
    };
    let [bases, interfaces] = ["base_clause", "class_interface_clause"]
        .map(|clause| node.child(clause).map(|clause| listed(b, clause)).unwrap_or_default());
    b.inside(id, |b| {
        names::set_parent(b, bases.first().copied().unwrap_or_default());
        // The methods of traits hide inherited ones.
        let mut traits = Vec::new();
        for member in node.items("body") {
            match member.kind() {
                "use_declaration" => {
                    let used = listed(b, member);
                    let any = b.union(used.clone());
                    let rules = member.child("use_list").into_iter().flat_map(Node::children);
                    rules.for_each(|rule| trait_rule(b, rule, any));
                    traits.extend(used);
                }
                _ => b.read_uses(member),
            }
        }
        b.def(id).supers = [traits, bases, interfaces].concat().into();
    });
    b.instance_of(id)
}

/// `A::run as start` or `A::run insteadof B`. A method without a trait's name is one of `used`.
fn trait_rule(b: &mut Builder<'_>, rule: Node<'_>, used: ExprId) {
    let Some(original) = rule.first() else { return };
    let (holder, name) = match original.first() {
        Some(holder) => (types::instance_of(b, holder, Role::Reference), original.children().nth(1)),
        None => (used, Some(original)),
    };
    let callee = b.use_member(holder, name, Space::Callable, Role::Reference);
    for other in rule.children().skip(1).filter(|part| part.is("name")) {
        if rule.is("use_as_clause") {
            let (id, result) =
                (define(b, rule, Some(other), Kind::Method), b.add(Expr::Call { callee, args: [].into() }));
            b.def(id).value = b.add(Expr::Function { params: [].into(), result });
        } else {
            types::instance_of(b, other, Role::Reference);
        }
    }
}

fn constants(b: &mut Builder<'_>, node: Node<'_>) {
    b.read(node.field("attributes"));
    types::written(b, node.field("type"));
    for element in node.children().filter(|part| part.is("const_element")) {
        let id = define(b, node, element.first(), Kind::Constant);
        b.def(id).value = b.read(element.children().nth(1));
    }
}

/// `define('NAME', value)`
fn defined_constant(b: &mut Builder<'_>, call: Node<'_>) {
    let string = call.items("arguments").next().and_then(Node::first).filter(|arg| arg.kind().ends_with("string"));
    let name = string.filter(|string| string.children().count() == 1).and_then(|string| string.child("string_content"));
    let Some(name) = name else { return };
    let parent = b.parent.take();
    let id = b.define(call, Some(name), None, Kind::Constant);
    b.def(id).flags = Flags::PUBLIC | Flags::IMPLIED | Flags::GLOBAL;
    b.parent = parent;
}

fn enum_case(b: &mut Builder<'_>, node: Node<'_>) {
    define(b, node, node.field("name"), Kind::Variant);
    b.read(node.field("attributes"));
    b.read(node.field("value"));
}

fn properties(b: &mut Builder<'_>, node: Node<'_>) {
    b.read(node.field("attributes"));
    let doc = types::doc_of(b, node);
    let value = types::declared(b, node.field("type"), types::tag(doc, "@var", None));
    let hooks = node.child("property_hook_list");
    for element in node.children().filter(|part| part.is("property_element")) {
        let id = define(b, node, element.field("name").and_then(Node::first), Kind::Field);
        // One without a type holds what its class assigns to it.
        if value == ExprId::UNKNOWN && node.field("type").is_none() {
            b.def(id).value = b.nothing();
        } else {
            b.def(id).value = value;
            b.flow.declared.insert(id);
        }
        b.def(id).body = hooks.map_or(node.end(), Node::start);
        b.read(element.field("default_value"));
    }
    for hook in hooks.into_iter().flat_map(Node::children) {
        closure(b, hook);
    }
}

fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let name = node.field("name");
    let kind = match name.map(|name| b.text(name)) {
        _ if node.is("function_definition") => Kind::Function,
        Some("__construct") => Kind::Constructor,
        _ => Kind::Method,
    };
    let id = define(b, node, name, kind);
    let body = node.field("body").map(|body| b.text(body));
    b.def(id).flags |=
        Flags::DECLARATION.when(body.is_none()) | Flags::ACCESSOR.when(body.is_some_and(frameworks::makes_relation));
    if kind == Kind::Function {
        b.bind_if_local(id);
    }
    b.def(id).value = b.inside(id, |b| {
        variables::hide_outer(b);
        signature_and_body(b, node)
    });
}

/// An arrow function sees all variables around it, and any other only those that it lists.
fn closure(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let listed = node.child("anonymous_function_use_clause").into_iter().flat_map(Node::children);
    let listed = listed.filter_map(|item| if item.is("by_ref") { item.first() } else { Some(item) });
    let captured: Vec<_> = listed.map(|name| (b.name(name), variables::use_or_declare(b, name))).collect();
    b.scoped(|b| {
        if !node.is("arrow_function") {
            variables::hide_outer(b);
        }
        for (name, local) in captured {
            b.bind(name, local);
        }
        signature_and_body(b, node)
    })
}

fn signature_and_body(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    b.read(node.field("attributes"));
    let doc = types::doc_of(b, node);
    let params = node.items("parameters").map(|item| parameter(b, item, doc)).collect();
    let (written, documented) = (node.field("return_type"), types::tag(doc, "@return", None));
    let declared = types::declared(b, written, documented);
    let seen = b.function_body(ExprId::UNKNOWN, |b| b.read(node.field("body")));
    let is_relation = written.is_some_and(|written| frameworks::is_relation(b.text(written)));
    let result = if (written.is_some() || documented.is_some()) && !is_relation { declared } else { seen };
    b.add(Expr::Function { params, result })
}

fn parameter<'s>(b: &mut Builder<'s>, node: Node<'_>, doc: &'s str) -> ExprId {
    let name = node.field("name").and_then(|name| if name.is("by_ref") { name.first() } else { Some(name) });
    let Some(name) = name else { return ExprId::UNKNOWN };
    b.read(node.field("attributes"));
    b.read(node.field("default_value"));
    let declared = types::declared(b, node.field("type"), types::tag(doc, "@param", Some(b.text(name))));
    if node.is("property_promotion_parameter") {
        let method = std::mem::replace(&mut b.parent, b.scope);
        let id = define(b, node, name.first(), Kind::Field);
        b.def(id).value = declared;
        b.flow.declared.insert(id);
        b.parent = method;
    }
    let value = if node.is("variadic_parameter") { b.builtin("array", &[declared]) } else { declared };
    b.inferred_local(name, Kind::Parameter, value);
    declared
}

/// `#[Name(...)]`
fn attribute(b: &mut Builder<'_>, node: Node<'_>) {
    if let Some(name) = node.first() {
        names::use_path(b, name, Space::Type, Role::Type);
    }
    b.read(node.field("parameters"));
}
