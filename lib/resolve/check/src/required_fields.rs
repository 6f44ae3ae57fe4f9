//! The places that make a value of a type, and lack a field that it now requires.

use cx_language::Construction;
use cx_record::{Kind, Role};
use cx_resolver::arguments::call::{Call, list_at};
use cx_resolver::uses::Use;
use cx_resolver::{DefRef, Navigator};
use cx_store::Index;
use cx_text::words::{self, is_identifier_char};

use crate::names::{has_word, is_marked_optional};

/// Whether every value of its type must be given `field`.
pub fn is_required(index: &Index, field: DefRef) -> bool {
    let (source, found) = (index.source(field.file), field.get(index));
    let Some(holder) = found.parent.map(|id| index.outline(field.file).def(id)) else { return false };
    let (before, text) = (source.slice(found.start, found.at), source.slice(found.at, found.end));
    match index.info(field.file).lang.spec().types.construction {
        Construction::Unchecked => false,
        Construction::StructLiteral { condition, .. } => found.kind == Kind::Field && !before.contains(condition),
        Construction::Initialiser { modifier, .. } => has_word(before, modifier),
        Construction::TypedObject => holder.kind == Kind::Interface && !is_marked_optional(index, field),
        Construction::DataClass { markers, shared } => {
            let is_data = words::identifiers(source.slice(holder.head, holder.body)).any(|it| markers.contains(&it));
            is_data && found.kind == Kind::Field && text.contains(':') && !text.contains('=') && !text.contains(shared)
        }
    }
}

/// Whether `found`, a use of the type of `field`, makes a value without it.
pub fn is_missing(navigator: &Navigator<'_>, found: &Use, field: DefRef) -> bool {
    let index = navigator.resolver.index;
    let text = index.source(found.file).text();
    let before = text[..found.at as usize].rsplit('\n').next().unwrap_or_default();
    let after = text[found.at as usize..].trim_start_matches(is_identifier_char);
    let literal = match index.info(field.file).lang.spec().types.construction {
        Construction::Unchecked => None,
        Construction::StructLiteral { block, .. } => {
            (!before.contains("->") && !has_word(before, block)).then_some(after)
        }
        Construction::Initialiser { keyword, .. } => before.ends_with(keyword).then(|| after.trim_start_matches("()")),
        Construction::TypedObject => after.strip_prefix(" = ").filter(|_| before.ends_with(": ")),
        Construction::DataClass { .. } => {
            return is_missing_from_call(navigator, found, (text.len() - after.len()) as u32, field);
        }
    };
    let Some(literal) = literal.map(str::trim_start).filter(|literal| literal.starts_with('{')) else { return false };
    let Some(list) = list_at(index, found.file, text.len() - literal.len()) else { return false };
    let items = Vec::from_iter(list.items.into_iter().map(|item| &text[item]));
    let gives_it = |item: &&str| words::identifiers(item).next() == Some(field.name(index));
    !items.is_empty() && items.iter().all(|item| gives_one_field(item)) && !items.iter().any(gives_it)
}

fn is_missing_from_call(navigator: &Navigator<'_>, found: &Use, name_end: u32, field: DefRef) -> bool {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    let call = Call::at(navigator, found.file, found.at, name_end);
    let Some(call) = call.filter(|call| !call.is_spread && found.role == Role::Call) else { return false };
    let members = r.parent(field).into_iter().flat_map(|class| r.children(class));
    let position = members.filter(|def| def.get(index).kind == Kind::Field).take_while(|def| *def != field).count();
    let by_position = call.arguments.iter().filter(|argument| argument.name.is_empty()).count();
    by_position <= position && call.arguments.iter().all(|argument| argument.name != field.name(index))
}

/// A spread, a `..` or a block of statements does not.
fn gives_one_field(item: &str) -> bool {
    let rest = item.trim_start_matches(is_identifier_char);
    rest.is_empty() || rest.starts_with(" = ") || rest.starts_with(':') && !rest.starts_with("::")
}
