//! The macros of Rails that define methods, and those that name methods by symbols.

use cx_facts::Def;
use cx_facts::routing::{Guard, Router};

use super::directives::{define_by_symbol, symbol_name, symbols};
use super::scope;
use crate::prelude::*;

/// Macros whose symbols name methods of the instances. So do those that start like a callback.
const NAMING_MACROS: &str =
    "validate validates helper_method skip_before_action prepend_before_action normalizes encrypts serialize";
const CALLBACK_STARTS: [&str; 4] = ["before_", "after_", "around_", "validates_"];
/// The options of any macro whose symbols do.
const NAMING_OPTIONS: [&str; 7] = ["if", "unless", "only", "except", "with", "to", "through"];
/// The methods of a query whose symbols and keys name columns or associations.
const QUERIES: &str = "where not find_by find_by! order reorder pluck select group includes joins left_joins preload eager_load \
    new create create! build update update! update_columns update_column update_all find_or_create_by exists? sum maximum minimum";

/// The value of the option `key` of a call.
pub fn option<'t>(b: &Builder<'_>, call: Node<'t>, key: &str) -> Option<Node<'t>> {
    let is_it =
        |pair: &Node<'_>| pair.field("key").is_some_and(|written| b.text(written).trim_start_matches(':') == key);
    call.items("arguments").find(is_it)?.field("value")
}

/// The names in a symbol or a string, or in a list of them.
pub fn names_in<'s>(b: &Builder<'s>, value: Node<'_>) -> Vec<&'s str> {
    match value.kind() {
        "simple_symbol" => vec![&b.text(value)[1..]],
        "string_content" | "hash_key_symbol" => vec![b.text(value)],
        "array" | "symbol_array" | "string_array" | "bare_symbol" | "bare_string" | "string"
            if !value.has("interpolation") =>
        {
            value.children().flat_map(|item| names_in(b, item)).collect()
        }
        _ => Vec::new(),
    }
}

/// Reads what a call without a receiver in the body of `class` declares. Its arguments are read as usual afterwards.
pub fn read_macro(b: &mut Builder<'_>, class: DefId, call: Node<'_>, name: &str) {
    let instance = scope::own_receiver(b, false);
    match name {
        "belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many" => {
            association(b, call, name.contains("many"))
        }
        "scope" if let Some(symbol) = symbols(call).next() => {
            let id = define_by_symbol(b, call, symbol);
            let result = b.builtin("Relation", &[instance]);
            b.def(id).flags |= Flags::STATIC;
            b.def(id).value = b.add(Expr::Function { params: [].into(), result });
        }
        "attribute" | "has_one_attached" | "has_many_attached" | "has_rich_text" | "class_attribute"
        | "mattr_accessor" | "cattr_accessor" => {
            for symbol in symbols(call).take(if name == "attribute" { 1 } else { usize::MAX }) {
                let id = define_by_symbol(b, call, symbol);
                b.def(id).flags |= Flags::STATIC.when(name.ends_with("attr_accessor"));
            }
        }
        _ if is_listed(NAMING_MACROS, name) || CALLBACK_STARTS.iter().any(|start| name.starts_with(start)) => {
            for symbol in symbols(call) {
                let value = b.use_member_text(instance, &b.text(symbol)[1..], Space::Callable, Role::Reference);
                if matches!(name, "before_action" | "around_action" | "prepend_before_action") {
                    let listed = |key| {
                        option(b, call, key).into_iter().flat_map(|it| names_in(b, it)).map(str::to_owned).collect()
                    };
                    let (only, except) = (listed("only"), listed("except"));
                    let router = Router::Named(b.add(Expr::Def(class)));
                    b.routing.guards.push(Guard { router, at: symbol.start(), value, only, except });
                }
            }
        }
        "rescue_from" | "delegate" | "layout" => {}
        _ => return,
    }
    for value in
        Vec::from_iter(NAMING_OPTIONS.iter().filter_map(|key| option(b, call, key)).filter(|it| !it.is("string")))
    {
        for method in names_in(b, value) {
            b.use_member_text(instance, method, Space::Callable, Role::Reference);
        }
    }
}

fn association(b: &mut Builder<'_>, call: Node<'_>, is_many: bool) {
    let Some(symbol) = symbols(call).next() else { return };
    let id = define_by_symbol(b, call, symbol);
    let named = option(b, call, "source").filter(|it| it.is("simple_symbol")).unwrap_or(symbol);
    let name = symbol_name(b, named).0;
    let class = match option(b, call, "class_name").and_then(|written| names_in(b, written).pop()) {
        Some(path) => constant(b, path, true),
        None if option(b, call, "polymorphic").is_some() => ExprId::UNKNOWN,
        None => constant(b, b.keep(&class_name(b.names[name.index()], is_many)), false),
    };
    let row = b.instance(class, &[]);
    let result = if is_many { b.builtin("Relation", &[row]) } else { row };
    b.def(id).value = b.add(Expr::Function { params: [].into(), result });
}

/// The class for a table or an association.
fn class_name(name: &str, is_plural: bool) -> String {
    cruet::to_pascal_case(&if is_plural { singular(name) } else { name.to_owned() })
}

/// Only the last word of a name changes.
pub fn singular(name: &str) -> String {
    let (start, last) = name.split_at(name.rfind('_').map_or(0, |at| at + 1));
    format!("{start}{}", cruet::to_singular(last))
}

/// The constant at a path such as `Admin::User`. If the path `is_written` in the source, its parts are uses.
pub fn constant<'s>(b: &mut Builder<'s>, path: &'s str, is_written: bool) -> ExprId {
    let step = |of: Option<ExprId>, name: &'s str| {
        let named = match of {
            _ if name.is_empty() => b.module("::"),
            Some(of) => b.member(of, name, Space::Type),
            None => b.unbound(name, Space::Type),
        };
        Some(if is_written { b.refer_text(name, Role::Reference, named) } else { named })
    };
    path.split("::").fold(None, step).unwrap_or_default()
}

/// Records the methods that the arguments of a call on `receiver` name.
pub fn read_arguments(b: &mut Builder<'_>, call: Node<'_>, receiver: ExprId, method: &str) {
    let is_reflection = matches!(method, "send" | "public_send" | "try" | "try!" | "respond_to?" | "method");
    for (position, argument) in call.items("arguments").enumerate() {
        let (of, space, symbol) = match argument.kind() {
            "block_argument" => (b.derive(receiver, Expr::Element), Space::Callable, argument.first()),
            _ if is_reflection && position == 0 => (receiver, Space::Callable, Some(argument)),
            _ if is_listed(QUERIES, method) => (
                b.builtin(cx_language::conventions::frameworks::ROW, &[receiver]),
                Space::Key,
                argument.field("key").or(Some(argument)),
            ),
            _ => continue,
        };
        let is_shorthand = argument.is("pair") && argument.field("value").is_none();
        if let Some(name) =
            symbol.filter(|it| it.kind().ends_with("_symbol") && !is_shorthand).and_then(|it| names_in(b, it).pop())
        {
            b.use_member_text(of, name, space, Role::Reference);
        }
    }
}

/// Defines the columns of a `create_table` in the schema as fields of the table's model.
pub fn read_table(b: &mut Builder<'_>, call: Node<'_>) {
    let Some(table) = call.items("arguments").next().and_then(|name| names_in(b, name).pop()) else { return };
    let owner = b.intern(b.keep(&class_name(table, true)));
    for column in call.field("block").into_iter().flat_map(|block| block.items("body")) {
        let is_column =
            column.field("method").is_some_and(|kind| !matches!(b.text(kind), "index" | "check_constraint"));
        if let Some(name) =
            column.items("arguments").next().filter(|_| is_column).and_then(|name| names_in(b, name).pop())
        {
            let field = Def::new(b.intern(name), Kind::Field, column.range(), b.range_of(name).start);
            b.defs.push(Def { owner, flags: Flags::PUBLIC | Flags::IMPLIED, ..field });
        }
    }
}
