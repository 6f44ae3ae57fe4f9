//! Scala's classes, objects, methods and values.

use super::{is_name, modifiers, patterns, types};
use crate::prelude::*;

fn in_class(b: &Builder<'_>) -> bool {
    b.parent.is_some_and(|parent| b.defs[parent.index()].kind.is_container())
}

/// Anything with a template. An object is a singleton class, and a package object a module.
pub fn class(b: &mut Builder<'_>, node: Node<'_>, kind: Kind) {
    let flags = modifiers(b, node) | Flags::SINGLETON.when(node.is("object_definition"));
    let body = node.child("template_body").or(node.child("enum_body"));
    let id = b.define(node, node.field("name"), body, kind);
    b.def(id).flags |= flags;
    // The class stays bound, since its companion is found through it.
    let name = b.def(id).name;
    if !node.is("object_definition") || b.defined(b.parent, name) == Some(id) {
        b.bind_if_local(id);
    }
    let of_enum = b.parent.filter(|_| node.is("full_enum_case")).map(|owner| b.instance_of(owner));
    b.inside_header(id, |b| {
        types::type_parameters(b, node);
        class_parameters(b, node, id, node.has("case") || of_enum.is_some());
        let clause = node.field("extend").into_iter().flat_map(Node::children);
        let written = clause.clone().filter(types::is_type);
        let mut supers: Vec<_> = written.map(|written| types::type_as(b, written, Role::Implementation)).collect();
        // A later trait overrides an earlier one.
        supers.reverse();
        b.def(id).supers = if supers.is_empty() { of_enum.into_iter().collect() } else { supers.into() };
        types::all(b, node.field("derive"));
        b.scope = Some(id);
        b.read_all(clause.filter(|part| part.is("arguments")));
        template(b, body);
    });
}

fn template(b: &mut Builder<'_>, body: Option<Node<'_>>) {
    for member in body.into_iter().flat_map(Node::children) {
        if member.is("self_type") {
            self_type(b, member);
        } else {
            b.read(member);
        }
    }
}

/// `self: Base =>` names `this`, and gives it the members of `Base`.
fn self_type(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(class) = b.scope else { return };
    let mut value = vec![b.add(Expr::This(class))];
    value.extend(node.children().filter(types::is_type).map(|written| types::type_as(b, written, Role::Type)));
    let value = b.union(value);
    b.local(node.child("identifier").filter(|name| b.text(*name) != "this"), Kind::Variable, value);
}

/// Every parameter is a field, since all methods see it. A case class comes apart into the first list.
fn class_parameters(b: &mut Builder<'_>, node: Node<'_>, id: DefId, is_case: bool) {
    for (index, list) in node.children().filter(|list| list.is("class_parameters")).enumerate() {
        let mut fields = Vec::new();
        for parameter in list.children() {
            let is_member = is_case && index == 0 || parameter.has("val") || parameter.has("var");
            let flags = modifiers(b, parameter);
            let value = parameter_value(b, parameter).1;
            if let Some(name) = parameter.field("name") {
                b.define_value(parameter, name, Kind::Field, flags.when(is_member), value);
                fields.push(value);
            }
        }
        if is_case && index == 0 {
            b.def(id).value = b.add(Expr::Tuple(fields.into()));
        }
    }
}

/// The type of one argument for a parameter, and the parameter's own value.
fn parameter_value(b: &mut Builder<'_>, node: Node<'_>) -> (ExprId, ExprId) {
    let declared = types::declared(b, node, "type");
    b.visit(node.field("default_value"), Usage::expecting(declared));
    (declared, if node.has("repeated_parameter_type") { b.builtin("Seq", &[declared]) } else { declared })
}

/// `new T(...)`, with or without a body.
pub fn creation(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let body = node.child("template_body");
    let role = if body.is_some() { Role::Implementation } else { Role::Call };
    let parents: Vec<_> = node.children().filter(types::is_type).map(|part| types::type_as(b, part, role)).collect();
    let class = match parents.first().map(|parent| b.expr(*parent)) {
        Some(Expr::Instance { of, .. }) => *of,
        _ => ExprId::UNKNOWN,
    };
    for list in node.children().filter(|part| part.is("arguments")) {
        super::body::arguments(b, class, class, list);
    }
    match body {
        Some(body) => anonymous_class(b, body, parents),
        None => b.known_union(parents),
    }
}

fn anonymous_class(b: &mut Builder<'_>, body: Node<'_>, parents: Vec<ExprId>) -> ExprId {
    let id = b.define(body, None, None, Kind::Class);
    b.def(id).supers = parents.into();
    b.inside(id, |b| template(b, Some(body)));
    b.instance_of(id)
}

pub fn enum_case(b: &mut Builder<'_>, node: Node<'_>) {
    let (Some(name), Some(owner)) = (node.field("name"), b.parent) else { return };
    let value = b.instance_of(owner);
    b.define_value(node, name, Kind::Variant, Flags::PUBLIC | Flags::STATIC, value);
    b.read(node.field("extend"));
}

pub fn type_definition(b: &mut Builder<'_>, node: Node<'_>) {
    let flags = modifiers(b, node) | Flags::ALIAS.when(node.field("type").is_some());
    let id = b.define(node, node.field("name"), None, Kind::Type);
    b.def(id).flags |= flags;
    b.bind_if_local(id);
    b.inside_header(id, |b| {
        types::type_parameters(b, node);
        b.def(id).value = types::declared(b, node, "type");
        let bounds: Vec<_> = node.fields("bound").map(|bound| (bound, types::declared(b, bound, "type"))).collect();
        b.def(id).supers = bounds.iter().filter(|(bound, _)| bound.is("upper_bound")).map(|bound| bound.1).collect();
    });
}

fn function_kind(b: &Builder<'_>, node: Node<'_>) -> Kind {
    match node.field("name").map(|name| b.text(name)) {
        Some("this") => Kind::Constructor,
        _ if in_class(b) => Kind::Method,
        _ => Kind::Function,
    }
}

/// Makes the functions of a block known ahead of their place in it.
pub fn hoist_functions(b: &mut Builder<'_>, block: Node<'_>) {
    for node in block.children().filter(|node| node.is("function_definition")) {
        let Some(name) = node.field("name") else { continue };
        let id = b.define(node, Some(name), node.child("=").or(node.field("body")), Kind::Function);
        b.bind_def(id);
        b.hoisted.insert(name.start(), id);
    }
}

/// Binds the parameters of one list, and gives their types.
pub fn parameters(b: &mut Builder<'_>, list: Node<'_>) -> Vec<ExprId> {
    let read = |parameter: Node<'_>| {
        if !parameter.is("parameter") {
            return types::type_as(b, parameter, Role::Type);
        }
        modifiers(b, parameter);
        let (declared, value) = parameter_value(b, parameter);
        b.local(parameter.field("name"), Kind::Parameter, value);
        declared
    };
    list.children().map(read).collect()
}

/// A method or a `given`. One without a list of arguments is read like a field.
pub fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let (flags, body) = (modifiers(b, node), node.field("body"));
    let id = b.define(node, node.field("name"), node.child("=").or(body), function_kind(b, node));
    let is_implicit = |list: &Node<'_>| list.has("implicit") || list.has("using");
    let lists = node.children().filter(|list| list.is("parameters"));
    let first = lists.clone().find(|list| !is_implicit(list));
    let written = || first.into_iter().flat_map(Node::children);
    b.def(id).flags |= flags
        | Flags::DECLARATION.when(body.is_none())
        | Flags::PROPERTY.when(first.is_none())
        | Flags::VARIADIC.when(written().any(|parameter| parameter.has("repeated_parameter_type")));
    let optional = written().filter(|parameter| parameter.field("default_value").is_some()).count();
    b.def(id).optional_params = u8::try_from(optional).unwrap_or(u8::MAX);
    b.def(id).value = b.inside(id, |b| {
        types::type_parameters(b, node);
        let all: Vec<_> = lists.map(|list| (is_implicit(&list), parameters(b, list))).collect();
        let declared = types::declared(b, node, "return_type");
        let inferred = b.function_body(declared, |b| match body {
            Some(body) if body.kind().ends_with("template_body") => anonymous_class(b, body, vec![declared]),
            _ => b.visit(body, Usage::expecting(declared)),
        });
        let result = declared.or(inferred);
        let explicit = all.into_iter().filter(|(is_implicit, _)| !is_implicit).map(|(_, params)| params);
        let curried = explicit.chain(first.is_none().then(Vec::new)).rev();
        curried.fold(result, |result, params| b.add(Expr::Function { params: params.into(), result }))
    });
}

/// A `val` or a `var`.
pub fn value(b: &mut Builder<'_>, node: Node<'_>) {
    let flags = modifiers(b, node) | Flags::DECLARATION.when(node.field("value").is_none());
    let declared = types::declared(b, node, "type");
    let pattern = node.field("pattern");
    let given = |b: &mut Builder<'_>| {
        let given = b.function_body(declared, |b| b.visit(node.field("value"), Usage::expecting(declared)));
        declared.or(given)
    };
    let is_local = b.in_function() && !in_class(b);
    let kind = if in_class(b) { Kind::Field } else { Kind::Variable };
    match pattern.filter(is_name) {
        Some(name) if is_local => {
            let value = given(b);
            b.local(name, kind, value);
        }
        Some(name) => {
            let id = b.define_value(node, name, kind, flags, declared);
            b.def(id).value = b.inside(id, given);
        }
        None => {
            let value = given(b);
            let mut bound: Vec<_> = node.fields("name").map(|name| (name, value)).collect();
            if let Some(pattern) = pattern {
                patterns::read(b, pattern, value, &mut bound);
            }
            for (name, value) in bound {
                if is_local {
                    b.local(name, kind, value);
                } else {
                    b.define_value(node, name, kind, flags, value);
                }
            }
        }
    }
}
