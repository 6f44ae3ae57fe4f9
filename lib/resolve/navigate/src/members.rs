//! A type's constants, variants and fields, and how each use of one is written.

use cx_facts::Flags;
use cx_record::path::folder_of;
use cx_record::{Kind, Relation, Role};
use cx_store::{Field, Index};
use cx_text::Source;
use cx_text::words::is_identifier_char;

use cx_resolver::resolver::{Resolver, Value};
use cx_resolver::{DefRef, symbol};

const COMPARISONS: [&str; 9] = ["==", "!=", "<=", ">=", " is", " is not", ".equals(", " instanceof", "if let"];

/// What a new value or field of the type may break. Constants of the type count if they are in its folder.
pub fn of(index: &Index, def: DefRef) -> Vec<DefRef> {
    let r = Resolver::new(index);
    let is_data = |member: &DefRef| {
        matches!(r.def(*member).kind, Kind::Field | Kind::Variant | Kind::Constant) && r.def(*member).is_symbol()
    };
    let mut members: Vec<_> =
        symbol::group(index, def).into_iter().flat_map(|part| r.children(part)).filter(is_data).collect();
    let is_beside = |&file: &cx_store::FileId| {
        index.root_of(file) == index.root_of(def.file) && folder_of(index.path(file)) == folder_of(index.path(def.file))
    };
    for file in index.files_with(Field::Used, def.name(index)).into_iter().filter(is_beside) {
        let constants = index.outline(file).defs().filter(|(_, other)| {
            other.kind == Kind::Constant && other.parent.is_none() && !other.flags.has(Flags::LOCAL)
        });
        let has_type = |constant: &DefRef| matches!(r.declared(&(*constant).into()), Value::Object(of, _) if of == def);
        members.extend(constants.map(|(id, _)| DefRef { file, id }).filter(has_type));
    }
    members
}

/// `case`, `comparison`, `cast` or nothing, from the text around the name at `at`.
pub fn relation(source: &Source, at: u32, role: Role, target: Kind) -> Relation {
    let line = source.line_of(at);
    let Some((before, rest)) = source.line(line).split_at_checked((at - source.line_start(line)) as usize) else {
        return Relation::None;
    };
    // The whole path, such as `pkg.Color.Red`, is what is compared.
    let mut before = before;
    while let Some(qualifier) = before.strip_suffix('.').or(before.strip_suffix("::")).or(before.strip_suffix("->")) {
        before = qualifier.trim_end_matches(is_identifier_char);
    }
    let (before, after) = (before.trim_end(), rest.trim_start_matches(is_identifier_char).trim_start());
    if target.is_type() {
        let is_wrapped = before.ends_with('(') && after.starts_with(')');
        let precedes_operand =
            after.get(1..).is_some_and(|next| next.trim_start().starts_with(|c| is_identifier_char(c) || c == '('));
        let is_prefix_cast =
            is_wrapped && precedes_operand && !before[..before.len() - 1].ends_with(is_identifier_char);
        let is_conversion = role == Role::Call && matches!(target, Kind::Type | Kind::Enum);
        let is_marked = [" as", " as?", " as!", ".(", ".(*", "_cast<"].iter().any(|mark| before.ends_with(mark));
        if is_conversion || is_prefix_cast || is_marked {
            return Relation::Cast;
        }
        // In `Color.Red` the member tells the rest.
        if after.starts_with(['.', ':']) && after.len() > 1 {
            return Relation::None;
        }
    }
    let is_compared = COMPARISONS.iter().any(|operator| {
        before.ends_with(operator) || format!(" {after}").starts_with(&format!(" {} ", operator.trim_start()))
    }) || ["==", "!=", ".equals(", "< ", "> "].iter().any(|operator| after.starts_with(operator))
        || before.ends_with(" <")
        || before.ends_with(" >")
        || before.contains("matches!(");
    if is_compared {
        Relation::Comparison
    } else if is_case_label(source, line, before.trim_start(), after) {
        Relation::Case
    } else {
        Relation::None
    }
}

fn is_case_label(source: &Source, line: u32, before: &str, after: &str) -> bool {
    let opens = |text: &str| {
        ["case", "when"]
            .iter()
            .any(|word| text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_identifier_char)))
    };
    let is_past_label = |text: &str| text.replace("::", "").contains(':') || text.contains("=>") || text.contains("->");
    // A list of labels may go on for lines.
    let mut continued = (1..line)
        .rev()
        .map(|above| source.line(above).trim())
        .take_while(|text| text.ends_with(',') && !is_past_label(text) || *text == "case");
    let is_arm = (after.contains("=>")
        || after.starts_with("->")
        || after.starts_with("| ")
        || after.starts_with(',') && after.contains("->"))
        && !before.contains('=');
    !is_past_label(before) && (opens(before) || is_arm || continued.any(opens))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_are_told_apart() {
        for (code, kind, expected) in [
            ("case pkg.X:", Kind::Constant, "case"),
            ("case A,\n  B,\n  X:", Kind::Constant, "case"),
            ("case A: return X", Kind::Constant, ""),
            ("Color::A | Color::X => 1,", Kind::Variant, "case"),
            ("Color::A => Color::X,", Kind::Variant, ""),
            ("if c == Color.X {", Kind::Variant, "comparison"),
            ("case c != X:", Kind::Constant, "comparison"),
            ("if c is not Color.X:", Kind::Variant, "comparison"),
            ("X.equals(c)", Kind::Variant, "comparison"),
            ("f(X)", Kind::Constant, ""),
            ("c = (X) n;", Kind::Enum, "cast"),
            ("n as X", Kind::Enum, "cast"),
            ("v.(pkg.X)", Kind::Type, "cast"),
            ("func f(X) error", Kind::Type, ""),
            ("case X.Red:", Kind::Enum, ""),
        ] {
            let at = code.rfind('X').unwrap() as u32;
            assert_eq!(relation(&Source::new(code.into()), at, Role::Reference, kind).to_string(), expected, "{code}");
        }
    }
}
