//! The places that make a value of a type, and lack a field that it now requires.

use cx_language::Lang;
use cx_record::{Kind, Role};
use cx_store::Index;
use cx_text::words::{self, is_identifier_char};

use cx_resolver::DefRef;
use cx_resolver::arguments::call::{Call, list_at};
use cx_resolver::arguments::signature;
use cx_resolver::resolution::Navigator;
use cx_resolver::uses::Use;

/// What makes a Python class take its fields as arguments.
const DATA_CLASSES: [&str; 5] = ["dataclass", "define", "frozen", "NamedTuple", "BaseModel"];

/// Whether every value of its type must be given `field`.
pub fn is_required(index: &Index, field: DefRef) -> bool {
    let (source, found) = (index.source(field.file), field.get(index));
    let Some(holder) = found.parent.map(|id| index.outline(field.file).def(id)) else { return false };
    let (lead, text) = (source.slice(found.start, found.at), source.slice(found.at, found.end));
    match index.info(field.file).lang {
        Lang::Rust => found.kind == Kind::Field && !lead.contains("cfg("),
        Lang::CSharp => words::identifiers(lead).any(|word| word == "required"),
        Lang::TypeScript => {
            let is_optional = signature::text_of(index, field).contains(&format!("{}?", field.name(index)));
            holder.kind == Kind::Interface && !is_optional
        }
        Lang::Python => {
            let is_data =
                words::identifiers(source.slice(holder.head, holder.body)).any(|it| DATA_CLASSES.contains(&it));
            is_data
                && found.kind == Kind::Field
                && text.contains(':')
                && !text.contains('=')
                && !text.contains("ClassVar")
        }
        _ => false,
    }
}

/// Whether `found`, a use of the type of `field`, makes a value without it.
pub fn lacks(navigator: &Navigator<'_>, found: &Use, field: DefRef) -> bool {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    let (text, name) = (index.source(found.file).text(), field.name(index));
    let rest = text[found.at as usize..].trim_start_matches(is_identifier_char);
    if index.info(field.file).lang == Lang::Python {
        let call = Call::at(navigator, found.file, found.at, (text.len() - rest.len()) as u32);
        let Some(call) = call.filter(|call| !call.is_spread && found.role == Role::Call) else { return false };
        let fields = r.parent(field).into_iter().flat_map(|class| r.children(class));
        let position = fields.filter(|def| def.get(index).kind == Kind::Field).take_while(|def| *def != field).count();
        let by_position = call.arguments.iter().filter(|argument| argument.name.is_empty()).count();
        return by_position <= position && call.arguments.iter().all(|argument| argument.name != name);
    }
    let line = text[..found.at as usize].rsplit('\n').next().unwrap_or_default();
    let literal = match index.info(field.file).lang {
        Lang::TypeScript => rest.strip_prefix(" = ").filter(|_| line.ends_with(": ")),
        Lang::CSharp => Some(rest.trim_start_matches("()")).filter(|_| line.ends_with("new ")),
        _ => Some(rest).filter(|_| !line.contains("->") && !words::identifiers(line).any(|word| word == "impl")),
    };
    let Some(literal) = literal.map(str::trim_start).filter(|literal| literal.starts_with('{')) else { return false };
    let Some(list) = list_at(index, found.file, text.len() - literal.len()) else { return false };
    let items = Vec::from_iter(list.items.into_iter().map(|item| &text[item]));
    // A spread, a `..` or a block of statements is none.
    let is_field = |item: &&str| {
        let rest = item.trim_start_matches(is_identifier_char);
        rest.is_empty() || (rest.starts_with(':') || rest.starts_with(" = ")) && !rest.starts_with("::")
    };
    let names_it = |item: &&str| words::identifiers(item).next() == Some(name);
    !items.is_empty() && items.iter().all(is_field) && !items.iter().any(names_it)
}
