//! Reads one parameter from its text.

use cx_language::conventions::keywords::CHANNEL;
use cx_language::{Declarations, Parameters};
use cx_text::words::{self, is_identifier_char};

use super::brackets::find_outside;
use super::written_type::{tokens, without_annotations};

/// How an argument reaches a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Passing {
    #[default]
    Either,
    ByName,
    /// It takes all further positional arguments.
    Rest,
    /// It takes all further named arguments.
    NamedRest,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// Its words and marks. Empty if none is written.
    pub written_type: Vec<String>,
    pub is_optional: bool,
    pub passing: Passing,
}

impl Parameter {
    pub(super) fn parse(syntax: &Declarations, item: &str) -> Self {
        let equals = default_value(item);
        let declared = without_annotations(item[..equals.unwrap_or(item.len())].trim());
        let colon = find_outside(declared, |_, byte| byte == b':');
        let (names, written) = match (syntax.parameters, colon) {
            (Parameters::TypeName, _) => split_type_first(declared),
            (Parameters::NameType, _) => split_name_first(declared),
            (_, Some(colon)) => (&declared[..colon], &declared[colon + 1..]),
            (_, None) => (declared, ""),
        };
        // Where no types are written, a colon makes a parameter go by name, and its default follows.
        let is_untyped = syntax.parameters == Parameters::Untyped;
        let passing = if declared.starts_with("**") {
            Passing::NamedRest
        } else if is_rest(syntax, declared) {
            Passing::Rest
        } else if is_untyped && colon.is_some() {
            Passing::ByName
        } else {
            Passing::Either
        };
        // Callers see the label of a parameter that has one, and none of the names in a pattern.
        let mut words = words::identifiers(names).filter(|_| !names.starts_with(['{', '[', '(']));
        let name = if syntax.have_labels { words.next() } else { words.last() };
        let is_optional = equals.is_some()
            || names.trim_end().ends_with('?')
            || matches!(passing, Passing::Rest | Passing::NamedRest)
            || is_untyped && !written.trim().is_empty();
        let written_type = if is_untyped { Vec::new() } else { tokens(written) };
        Self { name: name.unwrap_or_default().to_owned(), written_type, is_optional, passing }
    }

    pub(super) fn of_type(written: &str) -> Self {
        Self { written_type: tokens(written), ..Self::default() }
    }
}

/// The offset of the `=` before a default value.
pub fn default_value(item: &str) -> Option<usize> {
    find_outside(item, |at, byte| byte == b'=' && !item[at + 1..].starts_with('>'))
}

fn is_rest(syntax: &Declarations, declared: &str) -> bool {
    syntax.rest_start.is_some_and(|mark| declared.starts_with(mark))
        || syntax.rest_ending.is_some_and(|mark| declared.ends_with(mark))
        || find_outside(declared, |at, _| declared[at..].starts_with("...")).is_some()
}

/// The name and the type in `const char *name`. A prototype may give the type alone.
fn split_type_first(declared: &str) -> (&str, &str) {
    let declared = declared.trim_end_matches("[]");
    let written = declared.trim_end_matches(is_identifier_char);
    match &declared[written.len()..] {
        name if !written.trim().is_empty() && !written.ends_with(':') => (name, written.trim_end_matches('$')),
        _ => ("", declared),
    }
}

/// The name and the type in `count int`. The type may stand alone.
fn split_name_first(declared: &str) -> (&str, &str) {
    match declared.split_once(' ') {
        Some((name, written)) if name.chars().all(is_identifier_char) && name != CHANNEL => (name, written),
        _ => ("", declared),
    }
}

/// In `a, b int`, what looks like the type `a` is a name.
pub fn share_types(parameters: &mut [Parameter]) {
    if parameters.iter().all(|one| one.name.is_empty()) {
        return;
    }
    let mut shared = Vec::new();
    for one in parameters.iter_mut().rev() {
        if one.name.is_empty() {
            one.name = std::mem::replace(&mut one.written_type, shared.clone()).concat();
        }
        shared.clone_from(&one.written_type);
    }
}
