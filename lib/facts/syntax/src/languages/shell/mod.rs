//! Shell scripts: functions, variables, commands and `source`.
//!
//! A variable is global unless a function declares it, and its first assignment in a file defines it.

use cx_text::words::is_identifier_char;

use crate::prelude::*;

pub static EXTRACTOR: Extractor = Extractor::new(&GRAMMAR, visit);

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_bash::LANGUAGE));

fn visit(b: &mut Builder<'_>, node: Node<'_>, _: Usage) -> ExprId {
    match node.kind() {
        "function_definition" => function(b, node),
        "command" => command(b, node),
        "declaration_command" => declaration(b, node),
        "variable_name" => use_variable(b, node, Role::Reference),
        "variable_assignment" => {
            if let Some(name) = assigned(b, node) {
                assign(b, node, name, Kind::Variable);
            }
        }
        "for_statement" => {
            if let Some(name) = node.field("variable") {
                assign(b, name, name, Kind::Variable);
            }
            b.read_all(node.children().skip(1));
        }
        "c_style_for_statement" => {
            for part in node.children() {
                if part.field_name() == "body" { b.read_uses(part) } else { arithmetic(b, part) }
            }
        }
        "arithmetic_expansion" => node.children().for_each(|part| arithmetic(b, part)),
        // `${name:=default}`
        "expansion" if node.has(":=") => {
            if let Some(name) = node.child("variable_name") {
                assign(b, node, name, Kind::Variable);
            }
            b.read_all(node.children().filter(|part| !part.is("variable_name")));
        }
        "string" | "raw_string" | "ansi_c_string" | "heredoc_body" => {
            b.span(node, Role::String);
            b.read_children(node);
        }
        _ => b.read_children(node),
    }
    ExprId::UNKNOWN
}

/// Here a bare word is a variable.
fn arithmetic(b: &mut Builder<'_>, node: Node<'_>) {
    match node.kind() {
        "word" => use_variable(b, node, Role::Reference),
        kind if kind.ends_with("_expression") => node.children().for_each(|part| arithmetic(b, part)),
        _ => b.read_uses(node),
    }
}

/// Defines something at the top level, wherever it is written.
fn define_global(b: &mut Builder<'_>, whole: Node<'_>, name: Node<'_>, kind: Kind) -> DefId {
    let parent = b.parent.take();
    let id = b.define(whole, Some(name), whole.field("body"), kind);
    b.parent = parent;
    let is_implied = kind != Kind::Function && b.in_function();
    b.def(id).flags = Flags::IMPLIED.when(is_implied) | Flags::PUBLIC.when(!b.text(name).starts_with('_'));
    id
}

fn function(b: &mut Builder<'_>, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let id = define_global(b, node, name, Kind::Function);
    b.inside(id, |b| {
        b.function_body(ExprId::UNKNOWN, |b| {
            b.read_all(node.children().skip(1));
            ExprId::UNKNOWN
        })
    });
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name != "_" && name.chars().all(is_identifier_char)
}

fn use_variable(b: &mut Builder<'_>, name: Node<'_>, role: Role) {
    if is_variable(b.text(name)) {
        b.use_name(name, Space::Value, role);
    }
}

/// Reads the value and any subscript of an assignment, and gives the variable's name.
fn assigned<'t>(b: &mut Builder<'_>, assignment: Node<'t>) -> Option<Node<'t>> {
    b.read(assignment.field("value"));
    let target = assignment.field("name")?;
    b.read(target.field("index"));
    Some(target.field("name").unwrap_or(target))
}

fn assign(b: &mut Builder<'_>, statement: Node<'_>, target: Node<'_>, kind: Kind) {
    let name = b.name(target);
    let is_defined = b
        .defined(None, name)
        .is_some_and(|first| b.defs[first.index()..].iter().any(|def| def.name == name && def.kind != Kind::Function));
    if is_defined || b.binding(name).is_some() {
        use_variable(b, target, Role::Write);
    } else if is_variable(b.text(target)) {
        define_global(b, statement, target, kind);
    }
}

/// `local`, `declare`, `typeset`, `export` or `readonly`.
fn declaration(b: &mut Builder<'_>, node: Node<'_>) {
    let options: String = node.children().map(|part| b.text(part)).filter(|text| text.starts_with('-')).collect();
    if options.contains(['f', 'F', 'p']) {
        for name in node.children().filter(|part| part.is("variable_name") || part.is("word")) {
            let space = if options.contains('p') { Space::Value } else { Space::Callable };
            if !b.text(name).starts_with('-') {
                b.use_name(name, space, Role::Reference);
            }
        }
        return;
    }
    let only_marks = node.has("export") || node.has("readonly");
    let is_local = b.in_function() && !only_marks && !options.contains('g');
    let kind = if node.has("readonly") || options.contains('r') { Kind::Constant } else { Kind::Variable };
    for part in node.children() {
        let target = match part.kind() {
            "variable_assignment" => assigned(b, part),
            "variable_name" if !only_marks => Some(part),
            _ => {
                b.read(part);
                None
            }
        };
        match target {
            Some(target) if is_local && !is_own_local(b, target) => {
                b.inferred_local(target, Kind::Variable, ExprId::UNKNOWN);
            }
            Some(target) => assign(b, node, target, kind),
            None => {}
        }
    }
}

fn is_own_local(b: &mut Builder<'_>, target: Node<'_>) -> bool {
    let name = b.name(target);
    b.binding(name).is_some_and(|(_, depth)| depth == b.depth())
}

fn command(b: &mut Builder<'_>, node: Node<'_>) {
    let program = node.field("name").and_then(Node::first).filter(|name| name.is("word"));
    let first = node.fields("argument").next();
    let spans = b.spans.len();
    for part in node.children() {
        match part.kind() {
            // It sets the environment of this command alone.
            "variable_assignment" => {
                if let Some(name) = assigned(b, part) {
                    use_variable(b, name, Role::Write);
                }
            }
            _ => b.read_uses(part),
        }
    }
    let Some(program) = program else { return };
    match (b.text(program), first) {
        ("source" | ".", Some(path)) => {
            b.spans.truncate(spans);
            b.span(path, Role::Import);
            let module = b.module(b.text(path));
            b.import(node, NameId::NONE, module);
        }
        ("trap", Some(handler)) if handler.is("word") => use_function(b, handler, Role::Reference),
        ("read", _) => read_into(b, node, "dinNptu"),
        ("mapfile" | "readarray", _) => read_into(b, node, "dnOsuCc"),
        _ => use_function(b, program, Role::Call),
    }
}

/// Functions and variables do not hide each other.
fn use_function(b: &mut Builder<'_>, word: Node<'_>, role: Role) {
    if b.text(word).starts_with(is_identifier_char) && !b.text(word).contains('/') {
        let name = b.name(word);
        let function = b.add(Expr::Name { name, space: Space::Callable, scope: None });
        b.refer(word, role, function);
    }
}

/// Assigns to a command's operands. The letters `with_value` are its options that take the next word.
fn read_into(b: &mut Builder<'_>, command: Node<'_>, with_value: &str) {
    let mut args = command.fields("argument");
    while let Some(arg) = args.next() {
        match b.text(arg).strip_prefix('-') {
            Some(options) if options.ends_with(|letter| with_value.contains(letter)) => {
                args.next();
            }
            None if arg.is("word") => assign(b, command, arg, Kind::Variable),
            _ => {}
        }
    }
}
