//! A type's constants, variants and fields, and how each use of one is written.

use cx_facts::Flags;
use cx_language::conventions::flow::{CASE_KEYWORDS, CAST_MARKS, COMPARISONS, EQUALITY_TESTS, MATCH_TEST};
use cx_record::path::folder_of;
use cx_record::{Kind, Relation, Role};
use cx_resolver::{DefRef, Value, resolver_for, symbol};
use cx_store::{Field, Index};
use cx_text::Source;
use cx_text::words::is_identifier_char;

/// What a new value or field of the type may break. Constants of the type count if they are in its folder.
pub fn of(index: &Index, def: DefRef) -> Vec<DefRef> {
    let resolver = resolver_for(index);
    let mut members = Vec::from_iter(symbol::group(index, def).into_iter().flat_map(|part| resolver.children(part)));
    members.retain(|member| {
        matches!(member.get(index).kind, Kind::Field | Kind::Variant | Kind::Constant) && member.get(index).is_symbol()
    });
    let folder = |file| (index.root_of(file), folder_of(index.path(file)));
    for file in index.files_with(Field::Used, def.name(index)).into_iter().filter(|&it| folder(it) == folder(def.file))
    {
        for (id, other) in index.outline(file).defs() {
            let is_constant = other.kind == Kind::Constant && other.parent.is_none() && !other.flags.has(Flags::LOCAL);
            let constant = DefRef { file, id };
            if is_constant && matches!(resolver.declared(&constant.into()), Value::Object(of, _) if of == def) {
                members.push(constant);
            }
        }
    }
    members
}

/// Whether the name at `at`, which refers to a `target` of this kind, is a case label, is compared or is a cast.
pub fn relation(source: &Source, at: u32, role: Role, target: Kind) -> Relation {
    let line = source.line_of(at);
    let Some((mut before, rest)) = source.line(line).split_at_checked((at - source.line_start(line)) as usize) else {
        return Relation::None;
    };
    // The whole path, such as `pkg.Color.Red`, is what is compared.
    while let Some(qualifier) = before.strip_suffix('.').or(before.strip_suffix("::")).or(before.strip_suffix("->")) {
        before = qualifier.trim_end_matches(is_identifier_char);
    }
    let (before, after) = (before.trim_end(), rest.trim_start_matches(is_identifier_char).trim_start());
    let is_conversion = role == Role::Call && matches!(target, Kind::Type | Kind::Enum);
    if is_conversion || target.is_type() && is_cast(before, after) {
        Relation::Cast
    } else if target.is_type() && after.starts_with(['.', ':']) && after.len() > 1 {
        // In `Color.Red` the member tells the rest.
        Relation::None
    } else if is_compared(before, after) {
        Relation::Comparison
    } else if is_case_label(source, line, before.trim_start(), after) {
        Relation::Case
    } else {
        Relation::None
    }
}

fn is_cast(before: &str, after: &str) -> bool {
    let opens = before.strip_suffix('(').is_some_and(|start| !start.ends_with(is_identifier_char));
    let operand = after.strip_prefix(')').unwrap_or_default().trim_start();
    let is_prefix_cast = opens && operand.starts_with(|c| is_identifier_char(c) || c == '(');
    is_prefix_cast || CAST_MARKS.iter().any(|mark| before.ends_with(mark))
}

fn is_compared(before: &str, after: &str) -> bool {
    let follows = |operator: &str| after.strip_prefix(operator).is_some_and(|rest| rest.starts_with(' '));
    COMPARISONS.iter().any(|operator| before.ends_with(operator) || follows(operator.trim_start()))
        || EQUALITY_TESTS.iter().any(|operator| after.starts_with(operator))
        || before.contains(MATCH_TEST)
}

fn is_case_label(source: &Source, line: u32, before: &str, after: &str) -> bool {
    let lines_above = (1..line).rev().map(|above| source.line(above).trim());
    // A list of labels may go on for lines.
    let mut continued =
        lines_above.take_while(|text| text.ends_with(',') && !is_past_label(text) || *text == CASE_KEYWORDS[0]);
    let leads_to_arrow = after.contains("=>")
        || after.starts_with("->")
        || after.starts_with("| ")
        || after.starts_with(',') && after.contains("->");
    let is_arm = leads_to_arrow && !before.contains('=');
    !is_past_label(before) && (opens_case(before) || is_arm || continued.any(opens_case))
}

fn opens_case(text: &str) -> bool {
    CASE_KEYWORDS.iter().any(|word| text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_identifier_char)))
}

fn is_past_label(text: &str) -> bool {
    text.replace("::", "").contains(':') || text.contains("=>") || text.contains("->")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_are_told_apart() {
        for (code, kind, expected) in [
            ("case pkg.X:", Kind::Constant, Relation::Case),
            ("case A,\n  B,\n  X:", Kind::Constant, Relation::Case),
            ("case A: return X", Kind::Constant, Relation::None),
            ("Color::A | Color::X => 1,", Kind::Variant, Relation::Case),
            ("Color::A => Color::X,", Kind::Variant, Relation::None),
            ("if c == Color.X {", Kind::Variant, Relation::Comparison),
            ("case c != X:", Kind::Constant, Relation::Comparison),
            ("if c is not Color.X:", Kind::Variant, Relation::Comparison),
            ("X.equals(c)", Kind::Variant, Relation::Comparison),
            ("f(X)", Kind::Constant, Relation::None),
            ("c = (X) n;", Kind::Enum, Relation::Cast),
            ("n as X", Kind::Enum, Relation::Cast),
            ("v.(pkg.X)", Kind::Type, Relation::Cast),
            ("func f(X) error", Kind::Type, Relation::None),
            ("case X.Red:", Kind::Enum, Relation::None),
        ] {
            let at = code.rfind('X').unwrap() as u32;
            assert_eq!(relation(&Source::new(code.into()), at, Role::Reference, kind), expected, "{code}");
        }
    }
}
