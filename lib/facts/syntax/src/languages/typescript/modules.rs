//! Imports and exports, of ES modules and of CommonJS.

use cx_language::Typing;
use cx_language::conventions::keywords::{DEFAULT_EXPORT, WHOLE_EXPORT};

use super::body::bind_pattern;
use super::{components, declaration, frameworks, function, is_function, named_value, templates};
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
        for (&index, decorator) in
            own.iter().take(1).flat_map(|class| node.fields("decorator").map(move |it| (class, it)))
        {
            templates::angular::read_decorator(b, DefId(index as u32), decorator);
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
        match components::own(b) {
            Some(component) => components::read_options(b, component, given),
            None => {
                export_value(
                    b,
                    node,
                    if node.has("=") { WHOLE_EXPORT } else { DEFAULT_EXPORT },
                    node.child(DEFAULT_EXPORT),
                    given,
                );
            }
        }
    }
}

/// Exports `given` as a whole. A function or class without a name goes by the `keyword` before it.
fn export_value(
    b: &mut Builder<'_>,
    statement: Node<'_>,
    alias: &'static str,
    keyword: Option<Node<'_>>,
    given: Node<'_>,
) -> ExprId {
    let inner = frameworks::unwrapped(b, given);
    let is_code = is_function(inner) || inner.is("class");
    let value = match inner.kind() {
        "identifier" if inner.range() == given.range() => b.use_name(given, Space::Any, Role::Import),
        "identifier" => {
            b.read(given);
            b.unbound(b.text(inner), Space::Any)
        }
        _ if is_code && inner.range() == given.range() => {
            let kind = if given.is("class") { Kind::Class } else { Kind::Function };
            if let Some(keyword) = keyword.filter(|_| given.field("name").is_none()) {
                let id = b.define(statement, Some(keyword), given.field("body"), kind);
                b.hoisted.insert(given.start(), id);
            }
            let id = declaration(b, given, kind);
            b.def(id).flags |= Flags::PUBLIC;
            b.add(Expr::Def(id))
        }
        _ if is_code && let Some(name) = inner.field("name").or(keyword) => {
            let id = b.define(statement, Some(name), inner.field("body"), Kind::Function);
            b.def(id).flags |= Flags::PUBLIC;
            b.def(id).value = b.inside(id, |b| b.read(given));
            b.add(Expr::Def(id))
        }
        _ => b.read(given),
    };
    let alias = b.intern(alias);
    export(b, statement, alias, value);
    value
}

/// What the file exports, as CommonJS reads that back.
pub fn own_exports(b: &mut Builder<'_>) -> ExprId {
    let name = b.intern("exports");
    b.add(Expr::Name { name, space: Space::Value, scope: None })
}

/// Whether `given` is a variable or a member that is called `name`.
pub fn has_same_name(b: &Builder<'_>, given: Node<'_>, name: Node<'_>) -> bool {
    let is_path = given.is("identifier") || given.is("member_expression") && !b.in_function();
    is_path && b.text(given.field("property").unwrap_or(given)) == b.text(name)
}

/// The string in `require("x")` or `import("x")`.
pub fn loaded_path<'t>(b: &Builder<'_>, call: Node<'t>) -> Option<Node<'t>> {
    let is_load = call.field("function").is_some_and(|function| matches!(b.text(function), "require" | "import"));
    let is_plain = |source: &Node<'_>| source.kind().ends_with("string") && !source.has("template_substitution");
    call.items("arguments").next().filter(|source| is_load && is_plain(source))
}

pub fn loaded_module(b: &mut Builder<'_>, call: Node<'_>) -> Option<ExprId> {
    loaded_path(b, call).map(|source| module_named(b, source))
}

/// Reads `const x = require("y")` or another declaration that is as good as an import, and says whether `declarator` is one.
pub fn require(b: &mut Builder<'_>, statement: Node<'_>, declarator: Node<'_>) -> bool {
    let (Some(pattern), Some(given)) = (declarator.field("name"), declarator.field("value")) else { return false };
    if let Some(loaded) = frameworks::lazily_loaded(b, given).filter(|_| pattern.is("identifier")) {
        b.read(given);
        b.refer(pattern, Role::Import, loaded);
        let alias = b.name(pattern);
        b.import(statement, alias, loaded);
        return true;
    }
    let is_awaited_import = given.is("await_expression") && b.text(given).starts_with("await import");
    let object = given.field("object").filter(|_| given.is("member_expression"));
    let call = object.or(given.first().filter(|_| is_awaited_import)).unwrap_or(given);
    let Some(mut value) =
        (is_awaited_import || b.text(call).starts_with("require")).then(|| loaded_module(b, call)).flatten()
    else {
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

/// Reads an assignment that defines something in the way of older JavaScript, and gives its value if it is one.
pub fn defining_assignment(b: &mut Builder<'_>, node: Node<'_>) -> Option<ExprId> {
    let (target, given) = (node.field("left")?, node.field("right").filter(|_| node.is("assignment_expression"))?);
    let (holder, name) = (target.field("object")?, target.field("property")?);
    let path = b.text(holder);
    let owner = path.trim_end_matches(".prototype");
    // A module may be wrapped in a function, but what an ordinary function assigns is no definition.
    if b.in_function() && (owner == path || b.parent.is_some()) {
        return None;
    }
    let id = match path {
        "module" if b.text(name) == "exports" => return Some(export_value(b, node, WHOLE_EXPORT, Some(name), given)),
        // A compiler's output announces its exports before it assigns them.
        "exports" | "module.exports" if is_undefined(b, given) => return Some(b.read(given)),
        "exports" | "module.exports" if has_same_name(b, given, name) => {
            let value = match given.kind() {
                "identifier" => b.use_name(given, Space::Any, Role::Import),
                _ => b.visit(given, Usage { role: Role::Import, ..Usage::READ }),
            };
            let alias = b.name(name);
            export(b, node, alias, value);
            return Some(b.refer(name, Role::Import, value));
        }
        "exports" | "module.exports" => named_value(b, node, name, node, Kind::Variable),
        _ if owner.contains(['.', '[', '(']) => return None,
        _ if is_function(given) => {
            b.read(holder);
            let owner_name = b.intern(owner);
            let id = define_on(b, owner_name, node, name, Kind::Method, ExprId::UNKNOWN);
            b.def(id).body = given.field("body").map_or(node.end(), Node::start);
            b.def(id).flags |= Flags::STATIC.when(owner == path);
            b.inside(id, |b| function(b, given, Some(id), ExprId::UNKNOWN));
            id
        }
        _ if b.typing == Typing::Dynamic && is_new_member(b, owner, name) => {
            b.read(holder);
            let (owner, value) = (b.intern(owner), b.read(given));
            let id = define_on(b, owner, node, name, Kind::Field, value);
            let hands_on = has_same_name(b, given, name);
            b.def(id).flags |= Flags::ALIAS.when(hands_on);
            id
        }
        _ => return None,
    };
    b.def(id).flags |= Flags::PUBLIC;
    Some(b.add(Expr::Def(id)))
}

fn is_undefined(b: &Builder<'_>, given: Node<'_>) -> bool {
    let last =
        std::iter::successors(Some(given), |node| node.field("right").filter(|_| node.is("assignment_expression")))
            .last();
    last.is_some_and(|last| matches!(b.text(last), "void 0" | "undefined"))
}

/// Whether `owner` is a function or class of this file that does not declare `name`.
fn is_new_member<'s>(b: &mut Builder<'s>, owner: &'s str, name: Node<'_>) -> bool {
    let (owner, name) = (b.intern(owner), b.name(name));
    let owner = b.defined(None, owner).filter(|id| matches!(b.defs[id.index()].kind, Kind::Function | Kind::Class));
    owner.is_some() && b.defined(owner, name).is_none()
}

/// Defines a member of `owner` that is written apart from it.
pub fn define_on(
    b: &mut Builder<'_>,
    owner: NameId,
    whole: Node<'_>,
    name: Node<'_>,
    kind: Kind,
    value: ExprId,
) -> DefId {
    let name_id = b.name(name);
    let flags = Flags::PUBLIC | Flags::IMPLIED.when(kind == Kind::Field);
    b.defs.push(cx_facts::Def {
        owner,
        value,
        flags,
        ..cx_facts::Def::new(name_id, kind, whole.range(), name.start())
    });
    DefId(b.defs.len() as u32 - 1)
}
