//! The models of Django and SQLAlchemy: their relations, and the keywords and strings that name their fields.

use cx_facts::Def;
use cx_language::conventions::frameworks::{QUERY_STEP, ROW};

use super::current_class;
use super::frameworks::{called_name, keyword_argument, string_text};
use crate::prelude::*;

/// What shows that a file defines models.
const MODEL_MARKS: [&str; 5] = ["models.", "Column", "Mapped[", "SQLModel", "ForeignKey"];
const RELATIONS: [&str; 4] = ["ForeignKey", "OneToOneField", "ManyToManyField", "relationship"];
/// The methods of a query whose keywords are fields, and those whose strings are.
const KEYWORD_QUERIES: &str =
    "filter exclude get create update get_or_create update_or_create filter_by aget acreate aupdate aget_or_create";
const STRING_QUERIES: &str =
    "order_by values values_list only defer select_related prefetch_related distinct latest earliest";
/// Expressions inside a query that name fields in either way.
const EXPRESSIONS: &str = "Q F Count Sum Avg Min Max Prefetch OuterRef Lower When";
/// What may end a keyword, and is no field.
const OPERATORS: &str = "exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith range \
    isnull regex iregex pk date year month day";
/// The attributes of a form, serializer or admin class that list fields of its model.
const FIELD_LISTS: &str = "fields exclude read_only_fields readonly_fields list_display list_filter search_fields ordering \
    raw_id_fields unique_together filterset_fields ordering_fields list_select_related";
/// Bound to the model whose fields the strings and keywords here name.
const CURRENT_MODEL: &str = "current model";

fn set_model(b: &mut Builder<'_>, model: ExprId) {
    let key = b.intern(CURRENT_MODEL);
    b.bind(key, model);
}

fn current_model(b: &mut Builder<'_>) -> Option<ExprId> {
    let key = b.intern(CURRENT_MODEL);
    b.binding(key).map(|(model, _)| model)
}

/// Registers a class that may be a model, and notes the model that its body is about.
pub fn enter_class(b: &mut Builder<'_>, id: DefId, class: Node<'_>) {
    let name = b.names[b.defs[id.index()].name.index()];
    let body = class.field("body").map_or("", |body| b.text(body));
    let is_model = !b.defs[id.index()].supers.is_empty()
        && (b.path.contains("models") || MODEL_MARKS.iter().any(|it| body.contains(it)));
    if is_model && b.def(id).parent.is_none() {
        b.register_def(Registry::Model, b.keep(&name.to_lowercase()), id);
        let model = b.instance_of(id);
        set_model(b, model);
    }
    let head = b.slice(b.defs[id.index()].head, class.start());
    let administered = head.split_once("register(").map(|(_, rest)| crate::markup::split_word(rest).0);
    let assigned = class
        .items("body")
        .filter_map(Node::first)
        .filter(|it| it.field("left").is_some_and(|left| b.text(left) == "model"));
    let assigned = assigned.filter_map(|assignment| assignment.field("right")).last();
    if let Some(model) = assigned {
        let model = b.without_uses(|b| b.read(model));
        set_model(b, model);
    } else if let Some(model) = administered {
        let model = b.unbound(model, Space::Value);
        set_model(b, model);
    }
}

/// Reads the arguments of a call by `read`, knowing which model a query is about. Gives nothing for any other call.
pub fn query<T>(
    b: &mut Builder<'_>,
    call: Node<'_>,
    callee: ExprId,
    read: impl FnOnce(&mut Builder<'_>) -> T,
) -> Option<T> {
    let name = called_name(b, call);
    let is_expression = is_listed(EXPRESSIONS, name);
    let takes_strings = is_expression || is_listed(STRING_QUERIES, name);
    let model = match *b.expr(callee) {
        _ if is_expression => current_model(b).unwrap_or_default(),
        _ if name.ends_with("_or_404") => {
            b.without_uses(|b| b.read(call.items("arguments").next().filter(|it| it.first().is_none())))
        }
        Expr::Member { of, .. }
            if takes_strings || is_listed(KEYWORD_QUERIES, name) || matches!(name, "annotate" | "aggregate") =>
        {
            of
        }
        _ => return None,
    };
    for argument in call.items("arguments") {
        match argument.field("name").filter(|_| argument.is("keyword_argument")) {
            Some(keyword) if !takes_strings || name == "Q" || name == "When" => {
                use_fields(b, model, b.text(keyword), Role::Write)
            }
            None if takes_strings && let Some(path) = string_text(b, argument) => {
                use_fields(b, model, path, Role::Reference)
            }
            _ => {}
        }
    }
    Some(b.scoped(|b| {
        set_model(b, model);
        read(b)
    }))
}

/// Records the fields in a path such as `-owner__name__startswith`.
fn use_fields<'s>(b: &mut Builder<'s>, model: ExprId, path: &'s str, role: Role) {
    let path = path.trim_start_matches(['-', '^', '=']);
    if !path.chars().all(cx_text::words::is_identifier_char) {
        return;
    }
    let mut holder = model;
    for step in path
        .split(QUERY_STEP)
        .enumerate()
        .take_while(|(nth, step)| *nth == 0 || !is_listed(OPERATORS, step))
        .map(|it| it.1)
    {
        let row = b.builtin(ROW, &[holder]);
        holder = b.member(row, step, Space::Key);
        b.refer_as(step, step.strip_suffix("_id").unwrap_or(step), role, holder);
    }
}

/// The value of the class attribute `target`, whose `given` value was just read as `value`.
pub fn attribute(b: &mut Builder<'_>, target: Node<'_>, given: Node<'_>, value: ExprId) -> ExprId {
    let Some(class) = current_class(b) else { return value };
    let name = called_name(b, given);
    if is_listed(FIELD_LISTS, b.text(target))
        && let Some(model) = current_model(b)
    {
        let items = given.children().flat_map(|item| std::iter::once(item).chain(item.children()));
        for path in Vec::from_iter(items.filter_map(|item| string_text(b, item))) {
            use_fields(b, model, path, Role::Reference);
        }
        return value;
    }
    let own = b.instance_of(class);
    if !given.is("call") {
        value
    } else if name.ends_with("Manager") || name == "as_manager" {
        let rows = b.builtin("QuerySet", &[own]);
        let custom = match *b.expr(value) {
            Expr::Call { callee, .. }
                if let Expr::Member { of, .. } = *b.expr(callee)
                    && name == "as_manager" =>
            {
                b.instance(of, &[])
            }
            _ => value,
        };
        b.known_union([custom, rows])
    } else if RELATIONS.contains(&name) {
        relation(b, own, given, name).unwrap_or(value)
    } else {
        value
    }
}

/// The value of a field that refers to another model. Its other side becomes a member of that model.
fn relation(b: &mut Builder<'_>, own: ExprId, call: Node<'_>, kind: &str) -> Option<ExprId> {
    let written =
        keyword_argument(b, call, "to").or(call.items("arguments").next()).filter(|it| !it.is("keyword_argument"))?;
    let name = string_text(b, written).unwrap_or(b.text(written)).rsplit('.').next()?;
    let other = match name {
        "self" => own,
        _ if written.is("string") => {
            let class = b.registered(Registry::Model, b.keep(&name.to_lowercase()));
            b.refer_text(name, Role::Type, class);
            b.instance(class, &[])
        }
        _ => {
            let class = b.without_uses(|b| b.read(written));
            b.instance(class, &[])
        }
    };
    let reverse = keyword_argument(b, call, "related_name").or(keyword_argument(b, call, "backref"));
    if let Some(reverse) =
        reverse.and_then(|it| string_text(b, it)).filter(|it| it.chars().all(cx_text::words::is_identifier_char))
    {
        let value = if kind == "OneToOneField" { own } else { b.builtin("QuerySet", &[own]) };
        let owner = if name == "self" { b.defs[b.parent?.index()].name } else { b.intern(name) };
        let field = Def::new(b.intern(reverse), Kind::Field, call.range(), b.range_of(reverse).start);
        b.defs.push(Def { owner, owner_expr: other, value, flags: Flags::IMPLIED, ..field });
    }
    let many = b.builtin("QuerySet", &[other]);
    Some(match kind {
        "ManyToManyField" => many,
        // Only the tables say whether it is one row or many.
        "relationship" => b.union(vec![other, many]),
        _ => other,
    })
}
