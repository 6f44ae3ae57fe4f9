//! Elixir, in which definitions and imports are calls too. This file reads expressions and patterns.

mod definitions;
mod modules;

use crate::prelude::*;

pub static EXTRACTOR: Extractor = Extractor::new(&GRAMMAR, visit);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_elixir::LANGUAGE));

fn operator(node: Node<'_>) -> &str {
    node.field("operator").map_or("", Node::kind)
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children).collect()
}

/// The name in an atom or a key.
fn bare<'s>(b: &Builder<'s>, node: Node<'_>) -> &'s str {
    b.text(node).trim_end().trim_matches(':')
}

/// The value of a keyword argument.
fn option<'t>(b: &Builder<'_>, call: Node<'t>, key: &str) -> Option<Node<'t>> {
    let mut pairs = call.child("arguments")?.child("keywords")?.children();
    pairs.find(|pair| pair.field("key").is_some_and(|written| bare(b, written) == key))?.field("value")
}

fn visit(b: &mut Builder<'_>, node: Node<'_>, _: Usage) -> ExprId {
    let (left, right) = (node.field("left"), node.field("right"));
    match (node.kind(), operator(node)) {
        ("identifier", _) => identifier(b, node),
        ("alias" | "dot", _) => modules::module(b, node, Role::Reference),
        ("call", _) => call(b, node, 0),
        ("map", _) => map(b, node, |b, value| b.read_uses(value)),
        ("unary_operator", "@") => definitions::attribute(b, node),
        ("unary_operator", "&") => capture(b, node),
        ("binary_operator", "=" | "<-") => {
            let value = b.read(right);
            pattern(b, left, if operator(node) == "=" { value } else { ExprId::UNKNOWN })
        }
        ("binary_operator", "|>") => {
            b.read(left);
            right.map_or(ExprId::UNKNOWN, |function| call(b, function, 1))
        }
        ("stab_clause", _) => b.scoped(|b| {
            pattern(b, left, ExprId::UNKNOWN);
            b.read_opaque(right)
        }),
        ("do_block" | "block", _) => b.read_sequence(node.children(), Usage::READ),
        ("string" | "charlist" | "sigil", _) if !node.has("interpolation") => b.string(node, "binary"),
        _ => b.read_opaque(node),
    }
}

fn identifier(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let name = b.name(node);
    match b.text(node) {
        "__MODULE__" => modules::module(b, node, Role::Reference),
        _ if b.binding(name).is_some() => b.use_name(node, Space::Value, Role::Reference),
        _ => ExprId::UNKNOWN,
    }
}

/// Reads a call, to which a pipe gives `piped` more arguments.
fn call(b: &mut Builder<'_>, node: Node<'_>, piped: usize) -> ExprId {
    let target = node.field("target").unwrap_or(node);
    let keyword = b.text(target);
    if piped == 0 && (definitions::read(b, node, keyword) || modules::read_directive(b, node, keyword)) {
        return ExprId::UNKNOWN;
    }
    let holder = target.field("left").filter(|holder| holder.is("identifier") && b.text(*holder) != "__MODULE__");
    if let (Some(holder), false) = (holder, node.has("arguments")) {
        let value = b.read(holder);
        return b.use_member(value, target.field("right"), Space::Key, Role::Reference);
    }
    let block = node.child("do_block");
    let result = function_use(b, target, piped + arguments(node).len() + usize::from(block.is_some()), Role::Call);
    b.scoped(|b| {
        // The conditions of `cond` stand where other clauses have patterns.
        let clauses = block.filter(|_| keyword == "cond").into_iter().flat_map(Node::children);
        b.read_all(arguments(node));
        clauses.for_each(|clause| b.read_children(clause));
        b.read(block.filter(|_| keyword != "cond"));
    });
    result
}

/// Records a use of the function with this many arguments, and gives its result.
fn function_use(b: &mut Builder<'_>, target: Node<'_>, arity: usize, role: Role) -> ExprId {
    let (callee, name) = match (target.kind(), target.field("right")) {
        ("identifier", _) => (b.unbound(b.text(target), Space::Callable), target),
        ("dot", Some(name)) => {
            let module =
                target.field("left").map_or(ExprId::UNKNOWN, |module| modules::module(b, module, Role::Reference));
            (b.member(module, b.text(name), Space::Callable), name)
        }
        _ => return b.read_opaque(target),
    };
    let call = b.add(Expr::Call { callee, args: vec![ExprId::UNKNOWN; arity].into() });
    b.refer(name, role, call)
}

/// `&save/2`, or a function whose arguments are numbered.
fn capture(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let operand = node.field("operand").filter(|operand| operator(*operand) == "/");
    let arity = operand.and_then(|operand| b.text(operand.field("right")?).parse::<u8>().ok());
    match (operand.and_then(|operand| operand.field("left")), arity) {
        (Some(function), Some(arity)) if !function.has("arguments") && !function.is("unary_operator") => {
            function_use(b, function.field("target").unwrap_or(function), arity.into(), Role::Reference);
            ExprId::UNKNOWN
        }
        _ => b.read_opaque(node),
    }
}

/// A struct stands for its module, whose members its fields are.
fn map(b: &mut Builder<'_>, node: Node<'_>, read_value: fn(&mut Builder<'_>, Option<Node<'_>>)) -> ExprId {
    let mut module =
        node.child("struct").and_then(Node::first).map_or(ExprId::UNKNOWN, |name| modules::module(b, name, Role::Type));
    for mut part in node.child("map_content").into_iter().flat_map(Node::children) {
        if let (Some(changes), "|") = (part.field("right"), operator(part)) {
            module = module.or(b.read(part.field("left")));
            part = changes;
        }
        if !part.is("keywords") {
            b.read(part.field("left"));
            read_value(b, part.field("right"));
            continue;
        }
        for pair in part.children() {
            if let Some(key) = pair.field("key").filter(|_| module != ExprId::UNKNOWN) {
                b.use_member_text(module, bare(b, key), Space::Key, Role::Reference);
            }
            read_value(b, pair.field("value"));
        }
    }
    module
}

/// Binds the variables of a pattern that is matched against `value`, and gives what is then known of that.
fn pattern(b: &mut Builder<'_>, node: Option<Node<'_>>, value: ExprId) -> ExprId {
    let Some(node) = node else { return value };
    let (left, right) = (node.field("left"), node.field("right"));
    match (node.kind(), operator(node)) {
        ("identifier", _) if !b.text(node).starts_with('_') => b.local(node, Kind::Variable, value),
        ("map", _) => {
            let bind = |b: &mut Builder<'_>, part: Option<Node<'_>>| _ = pattern(b, part, ExprId::UNKNOWN);
            return map(b, node, bind).or(value);
        }
        ("binary_operator", "=") => {
            let (first, second) =
                if left.is_some_and(|left| left.is("identifier")) { (right, left) } else { (left, right) };
            let matched = pattern(b, first, value);
            return pattern(b, second, matched);
        }
        ("binary_operator", "when" | "\\\\" | "in" | "::") => {
            pattern(b, left, value);
            b.read(right);
        }
        ("unary_operator" | "alias" | "string" | "call" | "dot", _) => b.read_uses(node),
        _ => node.children().for_each(|part| _ = pattern(b, Some(part), ExprId::UNKNOWN)),
    }
    value
}
