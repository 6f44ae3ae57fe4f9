//! What Lombok generates, and the fields that the names of Spring Data's queries hold.

use crate::prelude::*;

const ACCESSOR_ANNOTATIONS: [&str; 7] = ["Data", "Value", "Getter", "Setter", "Builder", "SuperBuilder", "With"];
const QUERY_STARTS: [&str; 8] = ["find", "get", "read", "query", "count", "exists", "delete", "remove"];
/// The words of a query's name that join its fields or compare them.
const QUERY_WORDS: &str = "And Or Is Equals Between Less Greater Than Equal After Before Null Not Like Starting Ending With \
    Containing Contains In True False Ignore Case All Order By Asc Desc";

/// Whether Lombok generates methods for the fields of a declaration.
pub fn generates_accessors(b: &Builder<'_>, declaration: Node<'_>) -> bool {
    let annotations = declaration.child("modifiers").into_iter().flat_map(Node::children);
    let mut names = annotations.filter_map(|annotation| annotation.field("name")).map(|name| b.text(name));
    // Spring has a `Value` too, which is for fields.
    let is_lombok =
        |name: &str| ACCESSOR_ANNOTATIONS.contains(&name) && (name != "Value" || !declaration.is("field_declaration"));
    names.any(|name| is_lombok(name.trim_start_matches("lombok.")))
}

/// Records the fields in a name such as `findByLastNameAndCity`, if that is of a method of a repository.
pub fn read_query_name(b: &mut Builder<'_>, method: Node<'_>) {
    let Some(name) = method.field("name").map(|name| b.text(name)) else { return };
    let has_own_query = method.child("modifiers").is_some_and(|modifiers| b.text(modifiers).contains("@Query"));
    let criteria = name.split_once("By").filter(|(start, _)| QUERY_STARTS.iter().any(|verb| start.starts_with(verb)));
    let Some(((_, criteria), entity)) = criteria.filter(|_| !has_own_query).zip(entity_of_repository(b)) else {
        return;
    };
    let bounds = Vec::from_iter(criteria.match_indices(char::is_uppercase).map(|(at, _)| at).chain([criteria.len()]));
    let words = Vec::from_iter(bounds.windows(2).map(|pair| pair[0]..pair[1]));
    let is_keyword = |word: &std::ops::Range<usize>| is_listed(QUERY_WORDS, &criteria[word.clone()]);
    for field in words.split(is_keyword).filter_map(|run| Some(&criteria[run.first()?.start..run.last()?.end])) {
        let meant = b.keep(&cruet::to_camel_case(field));
        let member = b.member(entity, meant, Space::Value);
        b.refer_as(field, meant, Role::Reference, member);
    }
}

fn entity_of_repository(b: &Builder<'_>) -> Option<ExprId> {
    b.defs[b.parent?.index()].supers.iter().find_map(|&supertype| {
        let Expr::Instance { of, args } = b.expr(supertype) else { return None };
        let Expr::Name { name, .. } = b.expr(*of) else { return None };
        args.first().copied().filter(|_| b.names[name.index()].ends_with("Repository"))
    })
}
