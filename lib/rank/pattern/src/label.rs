//! What a part is called.

use cx_language::conventions::files::C_HEADER_ENDINGS;
use cx_record::path::{folder_of, is_within, join, name_of};
use cx_record::{Area, Kind};
use cx_store::{FileId, Index};

use crate::family::{Family, Part, Relative};
use crate::names;

/// The part's name template, after its purpose where that is known: `factory *Factory.java`.
pub fn of(index: &Index, family: &Family, part: &Part) -> String {
    let Some((Relative { member, .. }, file)) = family.model_of(part) else { return String::new() };
    let path = index.path(file);
    let mut template = name_of(path).to_owned();
    if let Some(span) = names::find(&template, &names::flat(&member.name)) {
        template.replace_range(span, "*");
    }
    let purpose = purpose(index, file, &template);
    if family.is_folder && is_within(path, &member.path) {
        template.insert_str(0, &path[member.path.len() + 1..path.len() - name_of(path).len()]);
    } else if template.starts_with("*.") && purpose.is_none() && folder_of(path) != folder_of(&member.path) {
        template = join(name_of(folder_of(path)), &template);
    }
    purpose.map_or(template.clone(), |purpose| format!("{purpose} {template}"))
}

fn purpose(index: &Index, file: FileId, template: &str) -> Option<&'static str> {
    let has_word = |text: &str, wanted: &[&str]| {
        names::words(text).into_iter().any(|word| wanted.contains(&text[word].to_lowercase().as_str()))
    };
    let path = index.path(file);
    let outline = index.outline(file);
    let mut types = outline.defs.iter().filter(|def| def.parent.is_none() && def.kind.is_type()).peekable();
    let is_interface = types.peek().is_some() && types.all(|def| matches!(def.kind, Kind::Interface | Kind::Trait));
    let has_functions = outline.defs().any(|(id, def)| def.kind == Kind::Function && outline.owner_name(id).is_empty());
    match index.info(file).area {
        Area::Test if has_word(path, &["integration", "e2e", "it"]) => Some("integration test"),
        Area::Test if has_word(template, &["test", "tests", "spec"]) => Some("unit test"),
        Area::Source if has_word(template, &["factory"]) => Some("factory"),
        Area::Source if has_word(template, &["impl", "default"]) => Some("implementation"),
        Area::Source if is_interface && !has_functions => Some("interface"),
        Area::Source if C_HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending)) => Some("interface"),
        _ => None,
    }
}
