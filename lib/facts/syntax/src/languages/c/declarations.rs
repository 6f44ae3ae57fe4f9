//! Declarations of functions, variables, fields and typedefs.

use super::body::this;
use super::constructions;
use super::declarators::{self, Declared, apply, declared};
use super::scopes::{Header, define_type};
use super::tokens::is_macro_like;
use super::types::{bare_name, path, qualifier, split_path, step, written_type};
use crate::prelude::*;

fn class_around(b: &mut Builder<'_>) -> Option<DefId> {
    b.parent.filter(|&parent| b.def(parent).kind.is_type() && !b.def(parent).flags.has(Flags::ALIAS))
}

/// Outside a class, it is `PUBLIC` unless `static` or an anonymous namespace keeps it to its file.
pub fn define(
    b: &mut Builder<'_>,
    whole: Node<'_>,
    name: Option<Node<'_>>,
    body: Option<Node<'_>>,
    kind: Kind,
    flags: Flags,
) -> DefId {
    let is_private = flags.has(Flags::STATIC)
        || b.in_function()
        || b.around(|def| def.kind == Kind::Module && def.name == NameId::NONE).is_some();
    let is_public = !is_private && class_around(b).is_none();
    let id = b.define(whole, name, body, kind);
    b.def(id).flags |= flags | Flags::PUBLIC.when(is_public);
    id
}

fn has_specifier(b: &Builder<'_>, node: Node<'_>, word: &str) -> bool {
    let is_specifier = |child: &Node<'_>| child.is("storage_class_specifier") || child.is("type_qualifier");
    node.children().filter(is_specifier).any(|child| b.text(child) == word)
}

fn tag_of(node: Node<'_>) -> Option<Node<'_>> {
    let kinds = ["struct_specifier", "union_specifier", "class_specifier", "enum_specifier"];
    node.field("type").filter(|written| kinds.contains(&written.kind()))
}

pub fn declaration(b: &mut Builder<'_>, node: Node<'_>, header: Header<'_>) {
    if let (Some(tag), None) = (tag_of(node), node.field("declarator")) {
        let id = define_type(b, tag, header);
        if let (None, Some(class), false) = (tag.field("name"), class_around(b), tag.is("enum_specifier")) {
            // The fields of an anonymous member count as the class's own.
            let member = b.add(Expr::Def(id));
            let member = b.instance(member, &[]);
            b.def(class).supers = b.def(class).supers.iter().copied().chain([member]).collect();
        }
        return;
    }
    // A template's type is read where its parameters are bound.
    let written = header.template.is_none().then(|| written_type(b, node));
    for declarator in node.fields("declarator") {
        let item = Item { node, header, declarator, declared: declared(declarator), written };
        let is_local = b.in_function() && class_around(b).is_none();
        match item.declared {
            Declared { name: None, .. } => b.read_uses(declarator),
            Declared { name: Some(name), .. } if item.is_macro_call(b, name) => item.macro_call(b, name),
            Declared { name: Some(name), .. } if is_local && !node.is("function_definition") => item.local(b, name),
            Declared { name: Some(name), .. } => item.definition(b, name),
        }
    }
    for rest in node.children().filter(|child| child.is("bitfield_clause") || child.is("ERROR")) {
        b.read_children(rest);
    }
}

/// One of the things that a declaration declares.
#[derive(Clone, Copy)]
struct Item<'t> {
    node: Node<'t>,
    header: Header<'t>,
    declarator: Node<'t>,
    declared: Declared<'t>,
    written: Option<ExprId>,
}

impl Item<'_> {
    /// `TEST(a, b) { ... }` looks like a constructor, and `for_each(x) { ... }` like a nested function.
    fn is_macro_call(self, b: &mut Builder<'_>, name: Node<'_>) -> bool {
        let is_nested = b.in_function() && class_around(b).is_none() && self.node.is("function_definition");
        let is_untyped = self.node.field("type").is_none() && name.is("identifier") && !is_constructor(b, name);
        is_nested && self.declared.function.is_none() || is_untyped && (is_nested || is_macro_like(b.text(name)))
    }

    fn macro_call(self, b: &mut Builder<'_>, name: Node<'_>) {
        b.use_name(name, Space::Callable, Role::Call);
        b.scoped(|b| {
            apply(b, Some(self.declarator), ExprId::UNKNOWN, self.declared.function);
            b.function_body(ExprId::UNKNOWN, |b| b.read(self.node.field("body")));
        });
    }

    fn initialiser(&self) -> Option<Node<'_>> {
        let follows = |value: &Node<'_>| value.start() >= self.declarator.end();
        let outside = || self.node.fields("default_value").chain(self.node.fields("value")).find(follows);
        let is_next = |value: &Node<'_>| {
            !self.node.fields("declarator").any(|other| follows(&other) && other.start() < value.start())
        };
        self.declarator.field("value").or_else(|| outside().filter(is_next))
    }

    fn local(self, b: &mut Builder<'_>, name: Node<'_>) {
        let written = self.written.unwrap_or_default();
        let mut value = apply(b, Some(self.declarator), written, None);
        // `Lock lock(mutex);` reads like a prototype, but a prototype's parameters would have names or keywords.
        let is_argument = |param: Node<'_>| {
            param.field("declarator").is_none_or(|declarator| declarator.kind().starts_with("abstract_"))
                && param.field("type").is_some_and(|written| !written.is("primitive_type"))
        };
        let is_prototype = self.declared.function.is_some_and(|function| {
            function.items("parameters").next().is_none() || !function.items("parameters").all(is_argument)
        });
        if is_prototype || has_specifier(b, self.node, "extern") {
            path(b, name, Space::Value, Role::Reference);
            return;
        }
        if self.declared.function.is_some() {
            value = written;
        }
        if value == ExprId::UNKNOWN || name.is("structured_binding_declarator") {
            let given = b.read(self.initialiser());
            bind(b, name, given);
        } else {
            bind(b, name, value);
            b.visit(self.initialiser(), Usage::expecting(value));
            self.construct(b);
        }
    }

    /// `Meter a(0)`, `Meter b{1}`, and `Meter c(n)`, which reads like a prototype.
    fn construct(self, b: &mut Builder<'_>) {
        let list = self.initialiser().filter(|list| !self.declarator.has("=") && list.kind().ends_with("_list"));
        let args = match (list, self.declared.function) {
            (Some(list), _) => constructions::values_of(b, list),
            (None, Some(function)) => function.items("parameters").map(|_| ExprId::UNKNOWN).collect(),
            (None, None) => return,
        };
        constructions::construct(b, self.node.field("type"), args);
    }

    fn kind(self, b: &mut Builder<'_>, name: Node<'_>, owner: Option<Node<'_>>) -> Kind {
        let is_member = class_around(b).is_some() && !self.header.whole.is("friend_declaration");
        let is_named_like_owner = owner.is_some_and(|owner| b.text(owner) == b.text(name));
        if self.declared.function.is_none() && !self.node.is("function_definition") {
            match has_specifier(b, self.node, "constexpr") {
                true => Kind::Constant,
                false if is_member || owner.is_some() => Kind::Field,
                false => Kind::Variable,
            }
        } else if is_named_like_owner || is_constructor(b, name) {
            Kind::Constructor
        } else if is_member || owner.is_some() {
            Kind::Method
        } else {
            Kind::Function
        }
    }

    fn definition(self, b: &mut Builder<'_>, qualified: Node<'_>) {
        let Self { node, declared: Declared { function, .. }, .. } = self;
        let (qualifiers, last) = split_path(qualified);
        let (name, owner) = (bare_name(last), qualifiers.last().copied().map(bare_name));
        let kind = self.kind(b, name, owner);
        let (body, is_static) = (node.field("body"), has_specifier(b, node, "static"));
        let is_declaration = if kind.is_callable() {
            !node.is("function_definition") || node.has("pure_virtual_clause")
        } else {
            self.initialiser().is_none() && (has_specifier(b, node, "extern") || is_static && kind == Kind::Field)
        };
        let flags = Flags::STATIC.when(is_static)
            | Flags::DECLARATION.when(is_declaration)
            | Flags::VARIADIC.when(function.is_some_and(declarators::is_variadic));
        let initialisers = node.child("field_initializer_list");
        let list = self.initialiser().filter(|value| value.is("initializer_list"));
        let id = define(b, self.header.whole, Some(name), initialisers.or(body).or(list), kind, flags);
        if name.is("operator_cast") {
            let end = function.map_or(name.end(), Node::start);
            b.def(id).name = b.intern(b.slice(name.start(), end).trim_end());
        }
        let params = function.into_iter().flat_map(|function| function.items("parameters"));
        let optional = params.filter(|param| param.is("optional_parameter_declaration")).count();
        b.def(id).optional_params = u8::try_from(optional).unwrap_or(u8::MAX);
        b.inside(id, |b| {
            self.header.bind_parameters(b);
            let written = self.written.unwrap_or_else(|| written_type(b, node));
            if let (Some(owner), Some(scope)) = (owner, qualifier(b, None, &qualifiers)) {
                b.def(id).owner = b.name(owner);
                b.def(id).owner_expr = scope;
                b.scope = Some(id);
            }
            let value = apply(b, Some(self.declarator), written, function);
            let given = b.visit(self.initialiser(), Usage::expecting(value));
            b.def(id).value = value.or(given);
            if let Expr::Function { params, result } = b.expr(value).clone() {
                let returned = self.function_body(b, result);
                let result = result.or(returned);
                b.def(id).value = b.add(Expr::Function { params, result });
            } else {
                self.function_body(b, ExprId::UNKNOWN);
            }
        });
    }

    fn function_body(self, b: &mut Builder<'_>, result: ExprId) -> ExprId {
        b.function_body(result, |b| {
            for initialiser in self.node.child("field_initializer_list").into_iter().flat_map(Node::children) {
                field_initialiser(b, initialiser);
            }
            // The types of parameters in the style of K&R stand before the body.
            for part in self.node.children().filter(|part| part.is("declaration") || part.is("try_statement")) {
                b.read(part);
            }
            b.read(self.node.field("body").filter(|body| !body.is("try_statement")))
        })
    }
}

fn is_constructor(b: &mut Builder<'_>, name: Node<'_>) -> bool {
    class_around(b).is_some_and(|class| b.name(name) == b.def(class).name)
}

/// `field(value)` or `Base(value)` before a constructor's body. No parameter hides the name.
fn field_initialiser(b: &mut Builder<'_>, node: Node<'_>) {
    for part in node.children() {
        match part.kind() {
            "field_identifier" if b.text(part).starts_with(char::is_uppercase) => {
                let expr = b.unbound(b.text(part), Space::Value);
                b.refer(part, Role::Write, expr)
            }
            "field_identifier" => {
                let object = this(b);
                step(b, Some(object), part, Space::Value, Role::Write)
            }
            _ => b.read(part),
        };
    }
    if let Some(list) = node.children().nth(1) {
        let args = constructions::values_of(b, list);
        let is_field = |name: &Node<'_>| name.is("field_identifier") && !b.text(*name).starts_with(char::is_uppercase);
        constructions::construct(b, node.first().filter(|name| !is_field(name)), args);
    }
}

/// Introduces a local variable, or each of `[a, b]`.
pub fn bind(b: &mut Builder<'_>, name: Node<'_>, value: ExprId) {
    if !name.is("structured_binding_declarator") {
        b.local(name, Kind::Variable, value);
        return;
    }
    for (index, part) in name.children().enumerate() {
        let value = b.nth(value, index);
        b.local(part, Kind::Variable, value);
    }
}

pub fn typedef(b: &mut Builder<'_>, node: Node<'_>) {
    let tag = tag_of(node);
    let first = DefId(b.defs.len() as u32);
    let written = match tag.filter(|tag| tag.field("body").is_some()) {
        Some(tag) => super::scopes::tagged_type(b, tag, Header::of(node)),
        None => written_type(b, node),
    };
    for declarator in node.fields("declarator") {
        let value = apply(b, Some(declarator), written, None);
        let Some(name) = declared(declarator).name else { continue };
        // `typedef struct list list;` only lets the tag be used by itself.
        let repeats_tag = tag.and_then(|tag| tag.field("name")).is_some_and(|tag| b.text(tag) == b.text(name));
        let flags = Flags::ALIAS | Flags::DECLARATION.when(repeats_tag);
        let id = define(b, node, Some(name), None, Kind::Type, flags);
        b.def(id).value = value;
        b.bind_if_local(id);
        if tag.is_some_and(|tag| tag.field("name").is_none()) && b.def(first).owner == NameId::NONE {
            // This qualifies the members of an anonymous type.
            b.def(first).owner = b.name(name);
        }
    }
}
