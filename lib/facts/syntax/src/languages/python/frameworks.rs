//! What decorators and calls register: pytest's fixtures, and the filters and tags of templates.

use cx_text::words::is_identifier_char;

use crate::prelude::*;

const TEMPLATE_HELPERS: [&str; 8] = [
    "filter",
    "simple_tag",
    "inclusion_tag",
    "tag",
    "template_filter",
    "template_global",
    "app_template_filter",
    "app_template_global",
];

/// The text of a plain string.
pub fn string_text<'s>(b: &Builder<'s>, node: Node<'_>) -> Option<&'s str> {
    node.child("string_content").filter(|_| node.is("string") && !node.has("interpolation")).map(|text| b.text(text))
}

pub fn keyword_argument<'t>(b: &Builder<'_>, call: Node<'t>, keyword: &str) -> Option<Node<'t>> {
    let is_it = |argument: &Node<'_>| argument.field("name").is_some_and(|name| b.text(name) == keyword);
    call.items("arguments").filter(|argument| argument.is("keyword_argument")).find(is_it)?.field("value")
}

/// The last name of what is called, or of a decorator without arguments.
pub fn called_name<'s>(b: &Builder<'s>, call: Node<'_>) -> &'s str {
    let function = call.field("function").unwrap_or(call);
    b.text(function.field("attribute").unwrap_or(function))
}

/// Reads the decorators of the definition `whole`.
pub fn register(b: &mut Builder<'_>, id: DefId, whole: Node<'_>) {
    for call in whole.children().filter(|child| child.is("decorator")).filter_map(Node::first) {
        let decorator = called_name(b, call);
        let first = call.items("arguments").next().filter(|_| decorator != "inclusion_tag");
        let given = keyword_argument(b, call, "name").or(first).and_then(|name| string_text(b, name));
        let name = given.unwrap_or(b.names[b.defs[id.index()].name.index()]);
        if decorator == "fixture" {
            b.register_def(Registry::Fixture, name, id);
        } else if TEMPLATE_HELPERS.contains(&decorator) && b.text(call).contains('.') {
            b.register_def(Registry::Helper, name, id);
        } else if decorator == "usefixtures" {
            for name in Vec::from_iter(call.items("arguments").filter_map(|name| string_text(b, name))) {
                let fixture = b.registered(Registry::Fixture, name);
                b.refer_text(name, Role::Reference, fixture);
            }
        }
    }
}

/// Reads a call such as `env.globals.update(city=find_city)`.
pub fn register_keywords(b: &mut Builder<'_>, call: Node<'_>) {
    let function = call.field("function").map_or("", |function| b.text(function));
    if !function.ends_with(".globals.update") && !function.ends_with(".filters.update") {
        return;
    }
    for keyword in call.items("arguments").filter(|argument| argument.is("keyword_argument")) {
        let Some(name) = keyword.field("name") else { continue };
        let value = b.without_uses(|b| b.read(keyword.field("value")));
        b.register(Registry::Helper, b.text(name), value);
    }
}

/// Whether the function being read is a fixture.
pub fn is_fixture(b: &Builder<'_>) -> bool {
    let mut latest = b.registrations.last().into_iter().filter(|last| last.registry == Registry::Fixture);
    latest.any(|last| b.parent.is_some_and(|id| *b.expr(last.value) == Expr::Def(id)))
}

/// If a parameter of the function being read asks for a fixture, records that use and gives the fixture's value.
pub fn requested_fixture(b: &mut Builder<'_>, parameter: Node<'_>) -> Option<ExprId> {
    let function = b.defs[b.parent?.index()].clone();
    let is_test = b.names[function.name.index()].starts_with("test") && b.path.contains("test");
    let name = b.text(parameter);
    let decorators = b.slice(function.head, function.at);
    let is_supplied =
        || decorators.contains("parametrize") && decorators.split(|c| !is_identifier_char(c)).any(|word| word == name);
    if !(is_test && !function.flags.has(Flags::LOCAL) || is_fixture(b)) || is_supplied() {
        return None;
    }
    let callee = b.registered(Registry::Fixture, name);
    b.refer(parameter, Role::Reference, callee);
    let result = b.add(Expr::Call { callee, args: [].into() });
    Some(b.add(Expr::Entered(result)))
}
