//! Lua: statements and expressions. A table constructor is an anonymous type, to which `tables` adds members.

mod tables;

use crate::prelude::*;

pub static EXTRACTOR: Extractor = Extractor {
    jumps: Jumps { statements: &["return_statement", "break_statement", "goto_statement"], blocks: &["block"] },
    ..Extractor::new(&GRAMMAR, visit)
};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_lua::LANGUAGE));

fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    match node.kind() {
        "identifier" => b.use_name(node, usage.space(), usage.role),
        "dot_index_expression" | "method_index_expression" => {
            let table = b.read(node.field("table"));
            b.use_member(table, node.field("field").or(node.field("method")), usage.space(), usage.role)
        }
        "function_call" => call(b, node),
        "function_definition" => b.scoped(|b| function(b, node)),
        "table_constructor" => tables::constructor(b, node),
        "parenthesized_expression" => b.visit(node.first(), usage),
        "binary_expression" if node.has("or") => {
            let values = [b.read(node.field("left")), b.read(node.field("right"))];
            b.one_of(values)
        }
        "string" => b.string(node, "string"),
        "number" => b.builtin("number", &[]),
        "nil" => b.nothing(),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "variable_declaration" => assignment(b, node, node.child("assignment_statement").unwrap_or(node)),
        "assignment_statement" => assignment(b, node, node),
        "function_declaration" => {
            if let Some(name) = node.field("name") {
                named_function(b, node, name, node);
            }
        }
        "return_statement" => return_values(b, node),
        "block" => b.scoped(|b| b.read_children(node)),
        "if_statement" => {
            b.read(node.field("condition"));
            b.alternatives(node.fields("consequence").chain(node.fields("alternative")), node.has("else_statement"));
        }
        "for_statement" | "while_statement" => b.scoped(|b| b.repeatedly(|b| b.read_children(node))),
        // The condition sees the variables of the body.
        "repeat_statement" => b.scoped(|b| {
            b.repeatedly(|b| b.read_children(node.field("body")));
            b.read(node.field("condition"));
        }),
        "for_numeric_clause" | "for_generic_clause" => {
            let names = node.child("variable_list").unwrap_or(node).fields("name");
            b.read_all(node.children().filter(|part| part.field_name() != "name" && !part.is("variable_list")));
            names.for_each(|name| b.local(name, Kind::Variable, ExprId::UNKNOWN));
        }
        "goto_statement" | "label_statement" => {}
        _ => b.read_children(node),
    }
}

/// What a file returns is the value of its module.
fn return_values(b: &mut Builder<'_>, node: Node<'_>) {
    let mut values = node.first().into_iter().flat_map(Node::children);
    if b.in_function() {
        b.returned(values.next());
    } else {
        let value = b.read(values.next());
        b.add_import(ImportKind::DefaultExport, node.range(), NameId::NONE, value);
    }
    b.read_all(values);
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let arguments: Vec<Node<'_>> = node.items("arguments").collect();
    match (node.field("name").map_or("", |name| b.text(name)), &arguments[..]) {
        ("require", [spelling]) if spelling.is("string") => {
            b.span(*spelling, Role::Import);
            let module = b.module(spelling.field("content").map_or("", |content| b.text(content)));
            b.add_import(ImportKind::SideEffect, node.range(), NameId::NONE, module);
            module
        }
        ("setmetatable", [table, metatable]) => tables::with_metatable(b, *table, *metatable),
        _ => {
            let callee = b.visit(node.field("name"), Usage::CALL);
            let args = arguments.into_iter().map(|argument| b.read(argument)).collect();
            b.derive(callee, |callee| Expr::Call { callee, args })
        }
    }
}

/// Binds the parameters and reads the body.
fn function(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut params = Vec::new();
    let result = b.function_body(ExprId::UNKNOWN, |b| {
        for name in node.items("parameters").filter(|name| name.is("identifier")) {
            b.local(name, Kind::Parameter, ExprId::UNKNOWN);
            params.push(ExprId::UNKNOWN);
        }
        b.read(node.field("body"))
    });
    b.add(Expr::Function { params: params.into(), result })
}

/// `function a.b() end`, or an assignment of a function.
fn named_function(b: &mut Builder<'_>, whole: Node<'_>, target: Node<'_>, definition: Node<'_>) {
    let is_method = target.is("method_index_expression");
    let id = if target.is("identifier") {
        let name = b.name(target);
        // `local f` may have announced it.
        let is_local = whole.has("local") || b.binding(name).is_some();
        let id = b.define(whole, Some(target), None, Kind::Function);
        b.def(id).flags |= Flags::PUBLIC.when(!is_local);
        if is_local {
            b.bind_def(id);
        }
        id
    } else {
        let table = b.read(target.field("table"));
        tables::define_member(b, whole, target, table, if is_method { Kind::Method } else { Kind::Function })
    };
    function_of(b, id, definition);
}

fn function_of(b: &mut Builder<'_>, id: DefId, definition: Node<'_>) {
    b.def(id).body = definition.field("parameters").map_or(definition.end(), Node::end);
    b.def(id).value = b.inside(id, |b| {
        if b.def(id).kind == Kind::Method {
            let (name, table) = (b.intern("self"), b.def(id).owner_expr);
            // A use of `self` is no use of the table's variable.
            let receiver = b.add(Expr::Union([table].into()));
            b.bind(name, receiver);
        }
        function(b, definition)
    });
}

fn assignment(b: &mut Builder<'_>, whole: Node<'_>, node: Node<'_>) {
    let targets: Vec<_> = node.child("variable_list").into_iter().flat_map(|list| list.fields("name")).collect();
    let written: Vec<_> = node.child("expression_list").into_iter().flat_map(Node::children).collect();
    if let ([target], [function]) = (&targets[..], &written[..])
        && function.is("function_definition")
        && !target.is("bracket_index_expression")
    {
        return named_function(b, whole, *target, *function);
    }
    let values: Vec<ExprId> = written.iter().map(|value| b.read(*value)).collect();
    for (position, target) in targets.into_iter().enumerate() {
        let missing = if values.is_empty() { b.nothing() } else { ExprId::UNKNOWN };
        let value = values.get(position).copied().unwrap_or(missing);
        match target.kind() {
            "identifier" if whole.has("local") => declare(b, whole, target, value),
            "identifier" => assign(b, whole, target, value),
            "dot_index_expression" => tables::assign_field(b, whole, target, value),
            _ => b.read_uses(target),
        }
    }
}

fn declare(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, value: ExprId) {
    let of = if let Expr::Member { of, .. } = b.expr(value) { *of } else { value };
    if b.depth() > 1 {
        b.inferred_local(name, Kind::Variable, value);
    } else if matches!(b.expr(of), Expr::Module(_)) {
        let alias = b.name(name);
        b.imports.pop_if(|required| required.start >= whole.start());
        b.import(whole, alias, value);
    } else {
        let id = b.define_value(whole, name, Kind::Variable, Flags::NONE, value);
        tables::name_after(b, value, id);
        b.bind_def(id);
    }
}

/// The first assignment to a name that is no local makes a global.
fn assign(b: &mut Builder<'_>, whole: Node<'_>, target: Node<'_>, value: ExprId) {
    let name = b.name(target);
    if b.binding(name).is_none() && b.defined(None, name).is_none() && !b.in_function() {
        let id = b.define_value(whole, target, Kind::Variable, Flags::PUBLIC | Flags::IMPLIED, value);
        return tables::name_after(b, value, id);
    }
    let variable = b.use_name(target, Space::Value, Role::Write);
    match b.expr(variable) {
        Expr::Local(..) => b.assign(name, value),
        _ => b.learn(None, name, value),
    }
}
