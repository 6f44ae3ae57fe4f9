//! Imports and exports, of ES modules and of CommonJS.

use cx_language::conventions::keywords::{DEFAULT_EXPORT, WHOLE_EXPORT};

use super::body::bind_pattern;
use super::{declaration, function, is_function, named_value};
use crate::prelude::*;

pub fn module_named(b: &mut Builder<'_>, source: Node<'_>) -> ExprId {
    b.span(source, Role::Import);
    b.module(b.text(source).trim_matches(['"', '\'', '`']))
}

fn export(b: &mut Builder<'_>, statement: Node<'_>, alias: NameId, value: ExprId) {
    let is_default = matches!(b.names[alias.index()], DEFAULT_EXPORT | WHOLE_EXPORT);
    let kind = if is_default { ImportKind::DefaultExport } else { ImportKind::Export };
    b.add_import(kind, statement.range(), alias, value).flags |= Flags::PUBLIC;
}

pub fn import(b: &mut Builder<'_>, node: Node<'_>) {
    let clause = node.child("import_clause").or(node.child("import_require_clause"));
    let Some(source) = node.field("source").or(clause.and_then(|clause| clause.field("source"))) else { return };
    let module = module_named(b, source);
    if clause.is_none() {
        b.add_import(ImportKind::SideEffect, node.range(), NameId::NONE, module);
    }
    let bind = |b: &mut Builder<'_>, alias: Node<'_>, value: ExprId| {
        let alias = b.name(alias);
        b.import(node, alias, value);
    };
    for part in clause.into_iter().flat_map(Node::children) {
        match part.kind() {
            "identifier" => {
                let value = b.member(module, DEFAULT_EXPORT, Space::Any);
                b.refer(part, Role::Import, value);
                bind(b, part, value);
            }
            "namespace_import" => {
                if let Some(alias) = part.first() {
                    bind(b, alias, module);
                }
            }
            "named_imports" => {
                for specifier in part.children() {
                    let value = b.use_member(module, specifier.field("name"), Space::Any, Role::Import);
                    b.refer(specifier.field("alias"), Role::Import, value);
                    if let Some(alias) = specifier.children().last() {
                        bind(b, alias, value);
                    }
                }
            }
            _ => {}
        }
    }
}

pub fn export_statement(b: &mut Builder<'_>, node: Node<'_>) {
    let module = node.field("source").map(|source| module_named(b, source));
    b.read_all(node.fields("decorator"));
    if let Some(declared) = node.field("declaration") {
        let first = b.defs.len();
        b.read(declared);
        let own: Vec<_> = (first..b.defs.len()).filter(|&index| b.defs[index].parent == b.parent).collect();
        for &index in &own {
            let def = &mut b.defs[index];
            def.flags |= Flags::PUBLIC;
            if def.name != NameId::NONE {
                (def.start, def.head) = (node.start(), node.start());
            }
        }
        if let (true, Some(&index)) = (node.has(DEFAULT_EXPORT), own.first()) {
            let (alias, value) = (b.intern(DEFAULT_EXPORT), b.add(Expr::Def(DefId(index as u32))));
            export(b, node, alias, value);
        }
    } else if let Some(clause) = node.child("export_clause") {
        for specifier in clause.children() {
            let (Some(name), Some(alias)) = (specifier.field("name"), specifier.children().last()) else { continue };
            let value = match module {
                Some(module) => b.use_member(module, Some(name), Space::Any, Role::Import),
                None => b.use_name(name, Space::Any, Role::Import),
            };
            b.refer(specifier.field("alias"), Role::Import, value);
            let alias = b.name(alias);
            export(b, node, alias, value);
        }
    } else if let Some(module) = module {
        let alias = node.child("namespace_export").and_then(Node::first).map_or(NameId::NONE, |alias| b.name(alias));
        export(b, node, alias, module);
    } else if let Some(given) = node.children().last() {
        export_value(b, node, if node.has("=") { WHOLE_EXPORT } else { DEFAULT_EXPORT }, given);
    }
}

fn export_value(b: &mut Builder<'_>, statement: Node<'_>, alias: &'static str, given: Node<'_>) {
    let value = match given.kind() {
        "identifier" => b.use_name(given, Space::Any, Role::Import),
        _ if given.field("name").is_some() && (is_function(given) || given.is("class")) => {
            let id = declaration(b, given, if given.is("class") { Kind::Class } else { Kind::Function });
            b.def(id).flags |= Flags::PUBLIC;
            b.add(Expr::Def(id))
        }
        _ => b.read(given),
    };
    let alias = b.intern(alias);
    export(b, statement, alias, value);
}

/// The module that `require("x")` or `import("x")` loads.
pub fn loaded_module(b: &mut Builder<'_>, call: Node<'_>) -> Option<ExprId> {
    let is_load = call.field("function").is_some_and(|function| matches!(b.text(function), "require" | "import"));
    let source = call.items("arguments").next().filter(|source| is_load && source.is("string"))?;
    Some(module_named(b, source))
}

/// Reads `const x = require("y")`, and says whether `declarator` is one.
pub fn require(b: &mut Builder<'_>, statement: Node<'_>, declarator: Node<'_>) -> bool {
    let (Some(pattern), Some(given)) = (declarator.field("name"), declarator.field("value")) else { return false };
    let call = given.field("object").unwrap_or(given);
    let Some(mut value) = b.text(call).starts_with("require").then(|| loaded_module(b, call)).flatten() else {
        return false;
    };
    if given.is("member_expression") {
        value = b.use_member(value, given.field("property"), Space::Any, Role::Import);
    }
    let first_use = b.refs.len();
    bind_pattern(b, pattern, value, &mut |b, name, value| {
        if b.refs.last().is_none_or(|last| last.at != name.start()) {
            b.refer(name, Role::Import, value);
        }
        let alias = b.name(name);
        b.import(statement, alias, value);
    });
    b.refs[first_use..].iter_mut().for_each(|item| item.role = Role::Import);
    true
}

/// Reads an assignment that defines something in the way of older JavaScript, and says whether it is one.
pub fn defining_assignment(b: &mut Builder<'_>, node: Node<'_>) -> bool {
    let (Some(target), Some(given), false) = (node.field("left"), node.field("right"), b.in_function()) else {
        return false;
    };
    let (Some(holder), Some(name)) = (target.field("object"), target.field("property")) else { return false };
    match b.text(holder) {
        "module" if b.text(name) == "exports" => export_value(b, node, WHOLE_EXPORT, given),
        "exports" | "module.exports" if given.is("identifier") => {
            let (alias, value) = (b.name(name), b.use_name(given, Space::Any, Role::Import));
            export(b, node, alias, value);
        }
        "exports" | "module.exports" => {
            let id = named_value(b, node, name, node, Kind::Variable);
            b.def(id).flags |= Flags::PUBLIC;
        }
        path if is_function(given) && !path.trim_end_matches(".prototype").contains(['.', '[', '(']) => {
            b.read(holder);
            let id = b.define(node, Some(name), given.field("body"), Kind::Method);
            b.def(id).owner = b.intern(path.trim_end_matches(".prototype"));
            b.def(id).flags |= Flags::PUBLIC;
            b.inside(id, |b| function(b, given, Some(id), ExprId::UNKNOWN));
        }
        _ => return false,
    }
    true
}
