//! Python statements and expressions.

use cx_facts::{Expr, ExprId, Flags, NameId, Space};
use cx_record::{Kind, Role};

use super::{current_class, definition, import, parameters, type_of};
use crate::builder::{Builder, Usage};
use crate::tree::Node;

pub fn visit(b: &mut Builder<'_>, node: Node<'_>, usage: Usage) -> ExprId {
    let read = |b: &mut Builder<'_>, field: &str| b.visit(node.field(field), Usage::READ, visit);
    match node.kind() {
        "identifier" => b.use_name(node, Space::Value, usage.role),
        "attribute" => {
            let of = read(b, "object");
            b.use_member(of, node.field("attribute"), Space::Value, usage.role)
        }
        "dotted_name" => node
            .children()
            .fold(None, |of, name| match of {
                None => Some(b.use_name(name, Space::Value, Role::Reference)),
                Some(of) => Some(b.use_member(of, Some(name), Space::Value, Role::Reference)),
            })
            .unwrap_or_default(),
        "call" => call(b, node),
        "subscript" => {
            let of = b.visit(node.field("value"), usage, visit);
            node.fields("subscript").for_each(|index| _ = visit(b, index, Usage::READ));
            if node.has("slice") { of } else { b.derive(of, Expr::Index) }
        }
        "string" => {
            b.visit_children(node, visit);
            b.string(node, "str")
        }
        "integer" | "float" | "true" | "false" => b.builtin("int", &[]),
        "parenthesized_expression" | "await" => b.visit(node.first(), usage, visit),
        "binary_operator" => [read(b, "left"), read(b, "right")][0],
        "boolean_operator" => {
            let left = read(b, "left");
            if node.has("or") {
                let right = read(b, "right");
                return b.either([left, right]);
            }
            narrowed(b, node.field("left"), node.field("right"))
        }
        "conditional_expression" => {
            let [then, condition, otherwise] = [0, 1, 2].map(|nth| node.children().nth(nth));
            b.visit(condition, Usage::READ, visit);
            let branches = [narrowed(b, condition, then), b.visit(otherwise, usage, visit)];
            b.either(branches)
        }
        "list" | "set" => {
            let items: Vec<_> = node.children().map(|item| visit(b, item, Usage::READ)).collect();
            let element = b.either(items);
            b.builtin("list", &[element])
        }
        "tuple" | "expression_list" | "pair" => {
            let items = node.children().map(|item| visit(b, item, Usage::READ)).collect();
            b.add(Expr::Tuple(items))
        }
        "dictionary" => {
            let pairs: Vec<_> = node.children().map(|pair| visit(b, pair, Usage::READ)).collect();
            dictionary_of(b, pairs.first().copied().unwrap_or_default())
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            let item = b.scoped(|b| comprehension(b, node));
            if node.is("dictionary_comprehension") { dictionary_of(b, item) } else { b.builtin("list", &[item]) }
        }
        "lambda" => b.scoped(|b| {
            let params = parameters(b, node, None, usage.expected, None).into();
            let result = b.function_body(ExprId::UNKNOWN, |b| read(b, "body"));
            b.add(Expr::Function { params, result })
        }),
        "assignment" => assignment(b, node),
        "named_expression" => {
            let value = read(b, "value");
            node.field("name").into_iter().for_each(|name| assign(b, node, name, value));
            value
        }
        "keyword_argument" => read(b, "value"),
        "type" => type_of(b, node),
        _ => {
            statement(b, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(b, node),
        "future_import_statement" => {}
        "function_definition" | "class_definition" | "decorated_definition" => definition(b, node),
        "expression_statement" => match node.first() {
            Some(docstring) if docstring.is("string") && !docstring.has("interpolation") => {
                b.span(docstring, Role::Comment)
            }
            _ => _ = b.visit_children(node, visit),
        },
        "type_alias_statement" => {
            let name = std::iter::successors(node.field("left"), |node| node.first()).last();
            let value = node.field("right").map_or(ExprId::UNKNOWN, |written| type_of(b, written));
            name.map(|name| b.define_value(node, name, Kind::Type, Flags::ALIAS, value));
        }
        "augmented_assignment" => {
            b.visit(node.field("left"), Usage::WRITE, visit);
            b.visit(node.field("right"), Usage::READ, visit);
        }
        "for_statement" => {
            let over = b.visit(node.field("right"), Usage::READ, visit);
            let element = b.derive(over, Expr::Element);
            node.field("left").into_iter().for_each(|target| assign(b, target, target, element));
            b.visit(node.field("body"), Usage::READ, visit);
            b.visit(node.field("alternative"), Usage::READ, visit);
        }
        "with_item" | "except_clause" | "except_group_clause" => {
            for part in node.children() {
                let Some(target) = part.field("alias").filter(|_| part.is("as_pattern")) else {
                    visit(b, part, Usage::READ);
                    continue;
                };
                let value = b.visit(part.first(), Usage::READ, visit);
                let value = if node.is("with_item") { b.derive(value, Expr::Entered) } else { b.instance(value, &[]) };
                assign(b, part, target.first().unwrap_or(target), value);
            }
        }
        "if_statement" | "elif_clause" => conditional(b, node),
        "assert_statement" => {
            b.visit_children(node, visit);
            node.first().into_iter().for_each(|condition| narrow(b, condition));
        }
        "global_statement" | "nonlocal_statement" => {
            for name in node.children() {
                let outer = b.use_name(name, Space::Value, Role::Reference);
                let name = b.name(name);
                b.bind(name, outer);
            }
        }
        "return_statement" => _ = b.returned(node.first(), visit),
        _ => _ = b.visit_children(node, visit),
    }
}

fn dictionary_of(b: &mut Builder<'_>, pair: ExprId) -> ExprId {
    let args = [b.nth(pair, 0), b.nth(pair, 1)];
    b.builtin("dict", &args)
}

fn comprehension(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    for clause in node.children().skip(1) {
        let Some(target) = clause.field("left") else {
            b.visit_children(clause, visit);
            clause.first().into_iter().for_each(|condition| narrow(b, condition));
            continue;
        };
        let over = b.visit(clause.field("right"), Usage::READ, visit);
        let element = b.derive(over, Expr::Element);
        destructure(b, target, element, &mut |b, name, value| _ = b.inferred_local(name, Kind::Variable, value));
    }
    b.visit(node.first(), Usage::READ, visit)
}

fn call(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let function = node.field("function");
    let callee = b.visit(function, Usage::CALL, visit);
    let Some(list) = node.field("arguments") else { return ExprId::UNKNOWN };
    match (function.map_or("", |function| b.text(function)), list.first()) {
        ("super", _) => {
            b.visit_children(list, visit);
            return b.around(|def| def.kind == Kind::Class).map_or(ExprId::UNKNOWN, |class| b.add(Expr::Super(class)));
        }
        ("cast" | "typing.cast" | "t.cast", Some(written)) => {
            b.visit(list.children().nth(1), Usage::READ, visit);
            return type_of(b, written);
        }
        _ => {}
    }
    // The keywords of a data class's constructor are its fields.
    for keyword in list.children().filter(|arg| arg.is("keyword_argument")) {
        b.use_member(callee, keyword.field("name"), Space::Key, Role::Write);
    }
    let args = match list.kind() {
        "argument_list" => b.arguments(callee, list.children(), visit),
        _ => [visit(b, list, Usage::READ)].into(),
    };
    b.derive(callee, |callee| Expr::Call { callee, args })
}

fn assignment(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let Some(target) = node.field("left") else { return b.visit_children(node, visit) };
    let (written, right) = (node.field("type"), node.field("right"));
    let annotation = written.map_or("", |written| b.text(written));
    let declared = written.map(|written| type_of(b, written)).filter(|_| !matches!(annotation, "Final" | "ClassVar"));
    if let (true, Some(right)) = (annotation.ends_with("TypeAlias") && target.is("identifier"), right) {
        let value = type_of(b, right);
        b.define_value(node, target, Kind::Type, Flags::ALIAS, value);
        return value;
    }
    let callee = right.and_then(|right| right.field("function")).map_or("", |function| b.text(function));
    if let (true, Some(right)) = (callee.ends_with("TypeVar") && target.is("identifier"), right) {
        visit(b, right, Usage::READ);
        let bound =
            right.items("arguments").find(|arg| b.text(*arg).starts_with("bound")).and_then(|arg| arg.field("value"));
        let uses = b.refs.len();
        let supers = bound.map(|bound| type_of(b, bound)).into_iter().collect();
        b.refs.truncate(uses);
        let id = b.define(node, Some(target), None, Kind::TypeParameter);
        b.def(id).supers = supers;
        return ExprId::UNKNOWN;
    }
    let given = b.visit(right, Usage::READ, visit);
    let name = b.name(target);
    match declared {
        Some(declared) if target.is("identifier") && is_local_scope(b) && !is_own_local(b, name) => {
            b.local(target, Kind::Variable, declared);
        }
        _ => assign(b, node, target, declared.unwrap_or(given)),
    }
    given
}

fn is_local_scope(b: &Builder<'_>) -> bool {
    b.in_function() && current_class(b).is_none()
}

/// Whether the innermost function has bound `name` already, or declared it global.
fn is_own_local(b: &Builder<'_>, name: NameId) -> bool {
    let function_start = b.parent.map_or(0, |function| b.defs[function.index()].start);
    b.binding(name).is_some_and(|(expr, depth)| match b.expr(expr) {
        Expr::Local(id, _) => b.locals[id.index()].at >= function_start || depth == b.depth(),
        _ => depth == b.depth(),
    })
}

fn destructure(
    b: &mut Builder<'_>,
    target: Node<'_>,
    value: ExprId,
    bind: &mut dyn FnMut(&mut Builder<'_>, Node<'_>, ExprId),
) {
    match target.kind() {
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "list_splat_pattern" => {
            for (index, part) in target.children().enumerate() {
                let value = if part.is("list_splat_pattern") { ExprId::UNKNOWN } else { b.nth(value, index) };
                destructure(b, part, value, bind);
            }
        }
        _ => bind(b, target, value),
    }
}

/// The first assignment to a name or to an attribute of `self` defines it.
fn assign(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    destructure(b, target, value, &mut |b, target, value| {
        if !target.is("identifier") {
            return assign_attribute(b, statement, target, value);
        }
        let name = b.name(target);
        if is_local_scope(b) {
            if is_own_local(b, name) {
                b.use_name(target, Space::Value, Role::Write);
                b.assign(name, value);
            } else {
                b.inferred_local(target, Kind::Variable, value);
            }
        } else if let Some(id) = b.defined(b.parent, name) {
            b.use_name(target, Space::Value, Role::Write);
            learn_value(b, id, value);
        } else {
            let kind = match current_class(b) {
                Some(_) => Kind::Field,
                None if b.text(target).contains(char::is_lowercase) => Kind::Variable,
                None => Kind::Constant,
            };
            b.define_value(statement, target, kind, Flags::NONE, value);
        }
    });
}

/// A variable that starts as `None` gets its type from a later assignment.
fn learn_value(b: &mut Builder<'_>, id: cx_facts::DefId, value: ExprId) {
    let def = b.def(id);
    if def.value == ExprId::UNKNOWN && !def.kind.is_callable() && !def.kind.is_type() {
        def.value = value;
    }
}

fn assign_attribute(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, value: ExprId) {
    let written = visit(b, target, Usage::WRITE);
    let (Expr::Member { of, name, .. }, Some(name_node)) = (b.expr(written).clone(), target.field("attribute")) else {
        return;
    };
    let Expr::Local(_, receiver) = *b.expr(of) else { return };
    let Expr::This(class) = *b.expr(receiver) else { return };
    if let Some(id) = b.defined(Some(class), name) {
        return learn_value(b, id, value);
    }
    let method = b.parent.replace(class);
    let id = b.define_value(statement, name_node, Kind::Field, Flags::NONE, value);
    b.def(id).flags = Flags::IMPLIED;
    b.parent = method;
}

fn conditional(b: &mut Builder<'_>, node: Node<'_>) {
    let (condition, consequence) = (node.field("condition"), node.field("consequence"));
    b.visit(condition, Usage::READ, visit);
    // A scope would end the variables that the branch introduces, so the narrowing is undone by hand.
    let before: Vec<_> = condition.into_iter().flat_map(|condition| tested_types(b, condition)).collect();
    let outer: Vec<_> = before.iter().filter_map(|(name, _)| Some((*name, b.binding(*name)?.0))).collect();
    before.into_iter().for_each(|(name, value)| b.narrow(name, value));
    b.visit(consequence, Usage::READ, visit);
    outer.into_iter().for_each(|(name, expr)| b.bind(name, expr));
    node.fields("alternative").for_each(|branch| _ = visit(b, branch, Usage::READ));

    let last = consequence.and_then(|block| block.children().last()).map_or("", Node::kind);
    let leaves = matches!(last, "return_statement" | "raise_statement" | "continue_statement" | "break_statement");
    if let Some(negated) = condition.filter(|condition| leaves && condition.is("not_operator")).and_then(Node::first) {
        narrow(b, negated);
    }
}

/// Reads `node` knowing that `condition` holds.
fn narrowed(b: &mut Builder<'_>, condition: Option<Node<'_>>, node: Option<Node<'_>>) -> ExprId {
    let tested = condition.map(|condition| tested_types(b, condition)).unwrap_or_default();
    if tested.is_empty() {
        return b.visit(node, Usage::READ, visit);
    }
    b.scoped(|b| {
        tested.into_iter().for_each(|(name, value)| b.narrow(name, value));
        b.visit(node, Usage::READ, visit)
    })
}

fn narrow(b: &mut Builder<'_>, condition: Node<'_>) {
    tested_types(b, condition).into_iter().for_each(|(name, value)| b.narrow(name, value));
}

/// The variables that `isinstance` shows to be of a type when `condition` holds.
fn tested_types(b: &mut Builder<'_>, condition: Node<'_>) -> Vec<(NameId, ExprId)> {
    if condition.has("and") || condition.is("parenthesized_expression") {
        return condition.children().flat_map(|part| tested_types(b, part)).collect();
    }
    let is_test = condition.field("function").is_some_and(|function| b.text(function) == "isinstance");
    let mut args = condition.items("arguments");
    let (true, Some(subject), Some(types)) = (is_test, args.next(), args.next()) else { return Vec::new() };
    // Its uses were recorded when the condition was read.
    let uses = b.refs.len();
    let types =
        if types.is("tuple") { types.children().map(|one| type_of(b, one)).collect() } else { vec![type_of(b, types)] };
    b.refs.truncate(uses);
    vec![(b.name(subject), b.union(types))]
}
