//! Calls that mean more than their types say, by the conventions of frameworks.

use super::{components, modules};
use crate::prelude::*;

/// Functions that give their first argument back with something added. So do those named like `withRouter`.
const WRAPPERS: [&str; 10] =
    ["memo", "forwardRef", "observer", "connect", "inject", "injectIntl", "hot", "compose", "createPlugin", "fp"];
/// Functions that load the default export of a module when it is first needed.
const LAZY_LOADERS: [&str; 4] = ["lazy", "dynamic", "loadable", "defineAsyncComponent"];
/// Methods of containers that take a class and give its instance.
const CONTAINER_LOOK_UPS: [&str; 5] = ["get", "resolve", "inject", "make", "getInstance"];

/// The last name of what a call calls, through any calls that make that.
fn called_name<'s>(b: &Builder<'s>, call: Node<'_>) -> &'s str {
    let callee = std::iter::successors(Some(call), |node| node.field("function")).last().unwrap_or(call);
    b.text(callee.field("property").unwrap_or(callee))
}

/// What stands inside any wrappers, as `Row` does in `memo(connect(toProps)(Row))`.
pub fn unwrapped<'t>(b: &Builder<'_>, mut node: Node<'t>) -> Node<'t> {
    let is_wrapper = |name: &str| {
        WRAPPERS.contains(&name) || name.strip_prefix("with").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    loop {
        let inner = match node.kind() {
            "call_expression" if is_wrapper(called_name(b, node)) => node.items("arguments").next(),
            "as_expression" | "satisfies_expression" | "parenthesized_expression" => node.first(),
            _ => None,
        };
        let Some(inner) = inner else { return node };
        node = inner;
    }
}

/// The export that `lazy(() => import("./Page"))` stands for. The call must have been read.
pub fn lazily_loaded(b: &mut Builder<'_>, call: Node<'_>) -> Option<ExprId> {
    let loader = call.items("arguments").next().filter(|_| LAZY_LOADERS.contains(&called_name(b, call)))?;
    let spelling = modules::loaded_path(b, loader.field("body")?)?;
    let module = b.module(b.text(spelling).trim_matches(['"', '\'', '`']));
    Some(b.member(module, cx_language::conventions::keywords::DEFAULT_EXPORT, Space::Any))
}

/// The value of a call that was just read, which by its types alone is `value`.
pub fn result(b: &mut Builder<'_>, call: Node<'_>, type_args: &[ExprId], value: ExprId) -> ExprId {
    let Expr::Call { args, .. } = b.expr(value).clone() else { return value };
    let first = call.items("arguments").next();
    match (called_name(b, call), &args[..], first) {
        ("defineProps", _, list) if components::own(b).is_some() => {
            list.and_then(|list| components::listed_props(b, list)).unwrap_or_else(|| {
                let props = type_args.first().or(args.first()).copied().unwrap_or_default();
                components::set_props(b, props);
                props
            })
        }
        ("spyOn" | "spy" | "stub", [of, _, ..], _) => {
            let name = call.items("arguments").nth(1).and_then(|name| quoted_name(b, name));
            b.use_member(*of, name, Space::Value, Role::Reference);
            value
        }
        ("component", [_, component], Some(name)) if let Some(name) = name.child("string_fragment") => {
            b.register(Registry::Tag, b.keep(&cruet::to_pascal_case(b.text(name))), *component);
            value
        }
        (name, [class], Some(written)) if CONTAINER_LOOK_UPS.contains(&name) && is_class_name(b, written) => {
            let instance = b.instance(*class, &[]);
            let fallback = b.probably(instance);
            b.add(Expr::Otherwise { of: value, fallback })
        }
        _ => value,
    }
}

/// The text of a string that holds nothing but a name.
pub fn quoted_name<'t>(b: &Builder<'_>, string: Node<'t>) -> Option<Node<'t>> {
    let text = string.first().filter(|text| string.is("string") && text.end() + 1 == string.end())?;
    b.text(text).chars().all(cx_text::words::is_identifier_char).then_some(text)
}

fn is_class_name(b: &Builder<'_>, node: Node<'_>) -> bool {
    node.is("identifier") && b.text(node).starts_with(char::is_uppercase) && b.text(node).contains(char::is_lowercase)
}
