//! The arguments of one call, and the parameters that they go to.

use std::ops::Range;

use cx_facts::{Expr, ExprId};
use cx_language::Lang;
use cx_record::Role;
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;

use super::brackets::{self, List, Opaque};
use super::signature::{Parameter, Passing, Signature};
use crate::resolution::Navigator;
use crate::resolver::{Resolver, Value};

pub struct Argument {
    pub range: Range<u32>,
    /// Empty for a positional one.
    pub name: String,
}

pub struct Call {
    pub arguments: Vec<Argument>,
    /// Just after the closing bracket.
    pub end: u32,
    /// Whether `*args` or its like hides how many arguments there are.
    pub is_spread: bool,
    /// Whether a type stands before the name, so that a receiver is passed as the first argument.
    pub is_on_type: bool,
    /// It goes to the last parameter, past any optional ones.
    has_trailing_closure: bool,
    lang: Lang,
}

/// The list that opens at `open` in a file's text.
pub fn list_at(index: &Index, file: FileId, open: usize) -> Option<List> {
    let facts = index.facts(file);
    let opaque_at = |at: usize| {
        let span = facts.span_at(at as u32)?;
        Some(Opaque { end: (span.at + span.length) as usize, is_comment: span.role == Role::Comment })
    };
    brackets::split_with(index.source(file).text(), open, opaque_at)
}

impl Call {
    /// The call of the name from `at` to `name_end`, if it is called.
    pub fn at(navigator: &Navigator<'_>, file: FileId, at: u32, name_end: u32) -> Option<Self> {
        let index = navigator.resolver.index;
        let text = index.source(file).text();
        let lang = match index.info(file).lang {
            _ if index.path(file).ends_with(".erb") => Lang::Ruby,
            // Other templates write arguments as Python does.
            lang if !crate::rules::has_references(lang) => Lang::Python,
            lang => lang,
        };
        let is_called = index.facts(file).refs_at(at).iter().any(|used| used.role == Role::Call);
        let open = after_type_arguments(text, name_end as usize, lang)?;
        let mut list = match text[open..].trim_start_matches(' ') {
            rest if rest.starts_with('(') && (lang != Lang::Ruby || text[open..].starts_with('(')) => {
                list_at(index, file, text.len() - rest.len())?
            }
            _ if lang == Lang::Ruby => bare_arguments(text, open)?,
            _ if is_called && takes_trailing_closure(lang) => List { items: Vec::new(), end: open },
            _ => return None,
        };
        let after = text[list.end..].trim_start_matches(' ');
        let has_trailing_closure =
            takes_trailing_closure(lang) && after.starts_with('{') && !is_condition(text, at as usize);
        list.items.retain(|item| lang != Lang::Ruby || !text[item.clone()].starts_with('&'));
        let argument = |item: &Range<usize>| Argument {
            range: item.start as u32..item.end as u32,
            name: argument_name(&text[item.clone()], lang).unwrap_or_default().to_owned(),
        };
        Some(Self {
            arguments: list.items.iter().map(argument).collect(),
            end: list.end as u32,
            is_spread: list.items.iter().any(|item| is_spread(&text[item.clone()], lang)),
            is_on_type: is_on_type(navigator, file, at),
            has_trailing_closure,
            lang,
        })
    }

    /// The parameter of each argument but the receiver. `None` if the call does not fit.
    pub fn bind<'s>(&self, signature: &'s Signature) -> Option<Vec<(&Argument, &'s Parameter)>> {
        let all = signature.parameters.as_ref()?;
        let parameters = &all[..all.len().checked_sub(usize::from(self.has_trailing_closure))?];
        let passes_receiver = signature.has_receiver && self.is_on_type;
        let mut by_position = parameters.iter().filter(|one| matches!(one.passing, Passing::Either | Passing::Rest));
        let (mut bound, mut rest) = (Vec::<(&Argument, &Parameter)>::new(), None);
        for argument in self.arguments.get(usize::from(passes_receiver)..)? {
            let by_name = || {
                let named = parameters.iter().find(|one| one.name == argument.name && one.passing != Passing::Rest);
                named.or(parameters.iter().find(|one| one.passing == Passing::NamedRest))
            };
            let parameter = match by_name() {
                _ if argument.name.is_empty() => rest.or_else(|| by_position.next())?,
                Some(parameter) => parameter,
                // Ruby makes one hash of the names that no parameter has.
                None if self.lang == Lang::Ruby && parameters.iter().all(|one| one.passing != Passing::ByName) => {
                    *rest.get_or_insert(rest.or_else(|| by_position.next())?)
                }
                None => return None,
            };
            if parameter.passing == Passing::Rest {
                rest = Some(parameter);
            }
            bound.push((argument, parameter));
        }
        let is_given = |one: &Parameter| bound.iter().any(|(_, given)| std::ptr::eq(*given, one));
        parameters.iter().all(|one| one.is_optional || is_given(one)).then_some(bound)
    }

    pub fn fits(&self, signature: &Signature) -> bool {
        // Python's class methods get their receiver either way.
        let without_receiver = || self.bind(&Signature { has_receiver: false, ..signature.clone() }).is_some();
        self.bind(signature).is_some() || self.lang == Lang::Python && self.is_on_type && without_receiver()
    }
}

fn after_type_arguments(text: &str, name_end: usize, lang: Lang) -> Option<usize> {
    let rest = text.get(name_end..)?;
    Some(match rest {
        _ if rest.starts_with("::<") => brackets::type_arguments_end(text, name_end + 2)?,
        _ if rest.starts_with('<') => brackets::type_arguments_end(text, name_end)?,
        _ if rest.starts_with('[') && matches!(lang, Lang::Go | Lang::Scala) => brackets::split(text, name_end)?.end,
        _ if lang == Lang::Ruby && rest.strip_prefix(".new").is_some_and(|it| !it.starts_with(is_identifier_char)) => {
            name_end + 4
        }
        _ if rest.starts_with("?.(") => name_end + 2,
        _ => name_end,
    })
}

fn takes_trailing_closure(lang: Lang) -> bool {
    matches!(lang, Lang::Kotlin | Lang::Swift)
}

/// Whether a brace after the call at `at` opens the body of a statement or class.
fn is_condition(text: &str, at: usize) -> bool {
    let line = text[..at].rsplit('\n').next().unwrap_or_default().trim_start_matches([' ', '\t', '}']);
    let is_statement = ["if ", "else if ", "while ", "for ", "switch "].iter().any(|start| line.starts_with(start));
    is_statement && !line.contains('{') || line.contains("class ") || line.contains("object ")
}

/// Ruby's arguments without brackets, which run to the end of the line.
fn bare_arguments(text: &str, start: usize) -> Option<List> {
    let line = text[start..].lines().next().unwrap_or_default();
    let ends = [" do", " if ", " unless ", " and ", " or ", " #", ")", "]", "}", ";"];
    let end = brackets::find_outside(line, |at, _| ends.iter().any(|end| line[at..].starts_with(end)));
    let line = &line[..end.unwrap_or(line.len())];
    let starts_argument = |c: char| is_identifier_char(c) || "\"':@[".contains(c);
    let is_ternary = line.trim() == ":" || line.starts_with(" : ");
    if is_ternary || !line.strip_prefix(' ').is_some_and(|rest| rest.starts_with(starts_argument)) {
        return Some(List { items: Vec::new(), end: start });
    }
    // A list that goes on in the next line is not read.
    let list = brackets::split(&format!("({line})"), 0).filter(|_| !line.trim_end().ends_with(','))?;
    let items = list.items.into_iter().map(|item| start + item.start - 1..start + item.end - 1).collect();
    Some(List { items, end: start + line.len() })
}

fn argument_name(argument: &str, lang: Lang) -> Option<&str> {
    let mark = match lang {
        Lang::Python | Lang::Kotlin | Lang::Scala => '=',
        Lang::Ruby | Lang::Swift | Lang::CSharp | Lang::Php => ':',
        _ => return None,
    };
    let rest = argument.trim_start_matches(is_identifier_char);
    let value = rest.trim_start().strip_prefix(mark)?;
    (!value.starts_with([mark, '>'])).then_some(&argument[..argument.len() - rest.len()])
}

fn is_spread(argument: &str, lang: Lang) -> bool {
    let has_star = argument.starts_with('*') && matches!(lang, Lang::Python | Lang::Ruby | Lang::Kotlin);
    has_star || argument.starts_with("...") || argument.ends_with("...") || argument.ends_with("_*")
}

/// What a name is a member of. Swift's extractor wraps that with the labels of a call, and marks a bare name.
pub fn receiver<'a>(r: &Resolver<'a>, file: FileId, expr: ExprId) -> Option<Value<'a>> {
    let Expr::Member { of, .. } = r.expr(file, expr) else { return None };
    match r.expr(file, *of) {
        Expr::Tuple(parts) if r.index.info(file).lang == Lang::Swift => {
            Some(r.value(file, *parts.first()?)).filter(|value| !matches!(value, Value::Builtin("Implicit", _)))
        }
        _ => Some(r.value(file, *of)),
    }
}

fn is_on_type(navigator: &Navigator<'_>, file: FileId, at: u32) -> bool {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    if index.info(file).lang == Lang::Rust {
        return !index.source(file).slice(0, at).trim_end().ends_with('.');
    }
    let named = index.facts(file).refs_at(at).iter().map(|used| navigator.callee(file, used.expr).0);
    named.filter_map(|named| receiver(r, file, named)).any(|value| matches!(value, Value::Type(_)))
}
