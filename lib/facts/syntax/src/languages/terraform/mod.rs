//! Terraform. A definition's owner is the word by which expressions reach it: `var`, `local`, `module`, or the type of
//! a resource. Such a word is read as a built-in value, whose members the rules find in the module's folder.

use crate::prelude::*;

pub static EXTRACTOR: Extractor = Extractor { read_file, ..Extractor::new(&GRAMMAR, visit) };

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_hcl::LANGUAGE));

/// The arguments of a `module` block that are no inputs of the module.
const META_ARGUMENTS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];
/// What Terraform itself provides.
const PREDECLARED: [&str; 5] = ["each", "count", "path", "self", "terraform"];

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    for item in items(root) {
        if item.is("block") {
            top_level_block(b, item);
        } else {
            // A file of values sets the variables of its folder.
            let variables = b.builtin("var", &[]);
            set_input(b, variables, item);
        }
    }
}

fn items(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    block.child("body").into_iter().flat_map(Node::children)
}

/// The keyword of a block, and its labels without their quotes.
fn words(block: Node<'_>) -> Vec<Node<'_>> {
    let written = block.children().take_while(|part| !part.is("block_start"));
    written.map(|word| word.child("template_literal").unwrap_or(word)).collect()
}

fn attribute<'t>(b: &Builder<'_>, block: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_it = |item: &Node<'_>| item.is("attribute") && item.first().is_some_and(|key| b.text(key) == name);
    items(block).find(is_it)?.child("expression")
}

fn top_level_block(b: &mut Builder<'_>, block: Node<'_>) {
    let words = words(block);
    let texts: Vec<&str> = words.iter().map(|word| b.text(*word)).collect();
    let (owner, kind) = match texts[..] {
        ["locals"] => return items(block).for_each(|item| local_value(b, item)),
        ["variable", _] => ("var", Kind::Variable),
        ["output", _] => ("output", Kind::Field),
        ["module", _] => ("module", Kind::Module),
        ["resource", resource_type, _] => (resource_type, Kind::Struct),
        [keyword @ ("data" | "ephemeral"), source_type, _] => {
            (b.keep(&format!("{keyword}.{source_type}")), Kind::Struct)
        }
        _ => return b.read_all(items(block)),
    };
    let id = b.define(block, words.last().copied(), block.child("block_start"), kind);
    b.def(id).owner = b.intern(owner);
    b.def(id).flags |= Flags::PUBLIC;
    match kind {
        Kind::Module => module_call(b, id, block),
        _ => b.read_all(items(block)),
    }
}

fn local_value(b: &mut Builder<'_>, item: Node<'_>) {
    let Some(name) = item.child("identifier") else { return };
    let value = b.read(item.child("expression"));
    let id = b.define_value(item, name, Kind::Constant, Flags::NONE, value);
    b.def(id).owner = b.intern("local");
}

fn module_call(b: &mut Builder<'_>, id: DefId, block: Node<'_>) {
    let mut module = ExprId::UNKNOWN;
    if let Some(source) = attribute(b, block, "source") {
        module = b.module(b.text(source).trim_matches('"'));
        b.add_import(ImportKind::SideEffect, source.range(), NameId::NONE, module);
    }
    b.def(id).value = module;
    for item in items(block) {
        if item.is("attribute") && item.first().is_some_and(|key| !META_ARGUMENTS.contains(&b.text(key))) {
            set_input(b, module, item);
        } else {
            b.read(item);
        }
    }
}

fn set_input(b: &mut Builder<'_>, module: ExprId, attribute: Node<'_>) {
    b.use_member(module, attribute.child("identifier"), Space::Key, Role::Write);
    b.read(attribute.child("expression"));
}

fn visit(b: &mut Builder<'_>, node: Node<'_>, _: Usage) -> ExprId {
    match node.kind() {
        "block" => b.scoped(|b| nested_block(b, node)),
        "for_tuple_expr" | "for_object_expr" | "template_for" => b.scoped(|b| b.read_opaque(node)),
        "for_intro" | "template_for_start" => {
            b.read(node.child("expression"));
            for name in node.children().filter(|part| part.is("identifier")) {
                b.local(name, Kind::Variable, ExprId::UNKNOWN);
            }
            ExprId::UNKNOWN
        }
        "string_lit" => b.string(node, "string"),
        _ => read_chains(b, node),
    }
}

/// A `dynamic` block has an iterator, which is named after the block unless it says otherwise.
fn nested_block(b: &mut Builder<'_>, block: Node<'_>) -> ExprId {
    if let [keyword, label] = words(block)[..]
        && b.text(keyword) == "dynamic"
    {
        let iterator = attribute(b, block, "iterator").unwrap_or(label);
        b.local(iterator, Kind::Variable, ExprId::UNKNOWN);
    }
    b.read_opaque(block.child("body"))
}

/// The grammar has no node for `a.b[0].c`: its steps stand side by side, also among the operands of an operator.
fn read_chains(b: &mut Builder<'_>, node: Node<'_>) -> ExprId {
    let mut value = ExprId::UNKNOWN;
    let mut parts = node.children().peekable();
    while let Some(part) = parts.next() {
        value = match part.kind() {
            "variable_expr" => {
                let mut owner = b.text(part);
                if matches!(owner, "data" | "ephemeral")
                    && let Some(source_type) = parts.next_if(|next| next.is("get_attr"))
                {
                    owner = b.slice(part.start(), source_type.end());
                }
                first_step(b, part, owner)
            }
            _ => step(b, value, part),
        };
    }
    value
}

fn first_step<'s>(b: &mut Builder<'s>, node: Node<'_>, owner: &'s str) -> ExprId {
    let name = b.intern(owner);
    if b.binding(name).is_some() {
        b.use_name(node, Space::Value, Role::Reference);
    } else if !PREDECLARED.contains(&owner) {
        return b.builtin(owner, &[]);
    }
    b.builtin("any", &[])
}

fn step(b: &mut Builder<'_>, of: ExprId, node: Node<'_>) -> ExprId {
    match node.kind() {
        "get_attr" => b.use_member(of, node.first(), Space::Value, Role::Reference),
        "splat" | "full_splat" | "attr_splat" => node.children().fold(of, |of, inner| step(b, of, inner)),
        // One of the instances that `count` or `for_each` makes.
        "index" => {
            b.read_children(node);
            of
        }
        _ => b.read(node),
    }
}
