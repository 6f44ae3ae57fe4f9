//! The arguments of one call, and the parameters that they go to.

use std::ops::Range;

use cx_facts::{Expr, ExprId};
use cx_language::conventions::keywords;
use cx_language::{Calls, Lang};
use cx_record::Role;
use cx_store::{FileId, Index};
use cx_text::words::is_identifier_char;

use super::brackets::{self, List, Opaque};
use super::parameter::{Parameter, Passing};
use super::signature::Signature;
use crate::navigator::Navigator;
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
    syntax: &'static Calls,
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
        let lang = index.info(file).code.of_calls_in(index.path(file));
        let syntax = &lang.spec().calls;
        let open = after_type_arguments(text, name_end as usize, lang)?;
        let needs_brackets = syntax.bare_argument_ends.is_empty();
        // Where brackets may be left out, one after a space belongs to the first argument.
        let rest = if needs_brackets { text[open..].trim_start_matches(' ') } else { &text[open..] };
        let is_called = index.facts(file).refs_at(at).iter().any(|used| used.role == Role::Call);
        let mut list = if rest.starts_with('(') {
            list_at(index, file, text.len() - rest.len())?
        } else if !needs_brackets {
            bare_arguments(text, open, syntax)?
        } else if is_called && syntax.take_trailing_closure {
            List { items: Vec::new(), end: open }
        } else {
            return None;
        };
        list.items.retain(|item| !syntax.block_start.is_some_and(|mark| text[item.clone()].starts_with(mark)));
        let argument = |item: &Range<usize>| Argument {
            range: item.start as u32..item.end as u32,
            name: argument_name(&text[item.clone()], syntax).unwrap_or_default().to_owned(),
        };
        let brace_follows = text[list.end..].trim_start_matches(' ').starts_with('{');
        Some(Self {
            arguments: list.items.iter().map(argument).collect(),
            end: list.end as u32,
            is_spread: list.items.iter().any(|item| is_spread(&text[item.clone()], syntax)),
            is_on_type: is_on_type(navigator, file, at),
            has_trailing_closure: syntax.take_trailing_closure && brace_follows && !is_condition(text, at as usize),
            syntax,
        })
    }

    /// The parameter of each argument but the receiver. `None` if the call does not fit.
    pub fn bind<'s>(&self, signature: &'s Signature) -> Option<Vec<(&Argument, &'s Parameter)>> {
        let all = signature.parameters.as_ref()?;
        let parameters = &all[..all.len().checked_sub(usize::from(self.has_trailing_closure))?];
        let passes_receiver = signature.has_receiver && self.is_on_type;
        let mut by_position = parameters.iter().filter(|one| matches!(one.passing, Passing::Either | Passing::Rest));
        let collects_names =
            self.syntax.collect_unknown_names && parameters.iter().all(|one| one.passing != Passing::ByName);
        let mut bound = Vec::new();
        // The parameter that takes all further arguments, once it is reached.
        let mut rest = None;
        for argument in self.arguments.get(usize::from(passes_receiver)..)? {
            let is_named = !argument.name.is_empty();
            let parameter = match parameter_named(parameters, &argument.name).filter(|_| is_named) {
                Some(parameter) => parameter,
                None if is_named && !collects_names => return None,
                None => {
                    let next = rest.or_else(|| by_position.next())?;
                    if is_named || next.passing == Passing::Rest {
                        rest = Some(next);
                    }
                    next
                }
            };
            bound.push((argument, parameter));
        }
        let is_given = |one: &Parameter| bound.iter().any(|(_, given)| std::ptr::eq(*given, one));
        parameters.iter().all(|one| one.is_optional || is_given(one)).then_some(bound)
    }

    pub fn fits(&self, signature: &Signature) -> bool {
        let without_receiver = || self.bind(&Signature { has_receiver: false, ..signature.clone() }).is_some();
        self.bind(signature).is_some() || self.syntax.have_class_methods && self.is_on_type && without_receiver()
    }
}

fn parameter_named<'s>(parameters: &'s [Parameter], name: &str) -> Option<&'s Parameter> {
    let named = parameters.iter().find(|one| one.name == name && one.passing != Passing::Rest);
    named.or(parameters.iter().find(|one| one.passing == Passing::NamedRest))
}

/// Where the arguments may open: after the name, and after type arguments or the method that constructs.
fn after_type_arguments(text: &str, name_end: usize, lang: Lang) -> Option<usize> {
    let rest = text.get(name_end..)?;
    let constructed = lang.spec().calls.constructor_method.and_then(|method| rest.strip_prefix(method));
    if let Some(after) = constructed.filter(|after| !after.starts_with(is_identifier_char)) {
        Some(text.len() - after.len())
    } else if rest.starts_with("::<") {
        brackets::type_arguments_end(text, name_end + 2)
    } else if rest.starts_with('<') {
        brackets::type_arguments_end(text, name_end)
    } else if rest.starts_with(lang.spec().types.bracket) && lang.checks_types() {
        Some(brackets::split(text, name_end)?.end)
    } else {
        Some(if rest.starts_with("?.(") { name_end + 2 } else { name_end })
    }
}

/// Whether a brace after the call at `at` opens the body of a statement or class.
fn is_condition(text: &str, at: usize) -> bool {
    let line = text[..at].rsplit('\n').next().unwrap_or_default().trim_start_matches([' ', '\t', '}']);
    let is_statement = keywords::STATEMENT_STARTS.iter().any(|start| line.starts_with(start));
    is_statement && !line.contains('{') || keywords::CLASS_KEYWORDS.iter().any(|keyword| line.contains(keyword))
}

/// Arguments without brackets, which run to the end of the line at most.
fn bare_arguments(text: &str, start: usize, syntax: &Calls) -> Option<List> {
    let line = text[start..].lines().next().unwrap_or_default();
    let end =
        brackets::find_outside(line, |at, _| syntax.bare_argument_ends.iter().any(|end| line[at..].starts_with(end)));
    let line = &line[..end.unwrap_or(line.len())];
    let starts_argument = |c: char| is_identifier_char(c) || "\"':@[".contains(c);
    let is_ternary = line.trim() == ":" || line.starts_with(" : ");
    if is_ternary || !line.strip_prefix(' ').is_some_and(|rest| rest.starts_with(starts_argument)) {
        return Some(List { items: Vec::new(), end: start });
    }
    // A list that goes on in the next line is not read.
    let items = brackets::split_bare(line).filter(|_| !line.trim_end().ends_with(','))?;
    let items = items.into_iter().map(|item| start + item.start..start + item.end).collect();
    Some(List { items, end: start + line.len() })
}

fn argument_name<'t>(argument: &'t str, syntax: &Calls) -> Option<&'t str> {
    let mark = syntax.name_mark?;
    let rest = argument.trim_start_matches(is_identifier_char);
    let value = rest.trim_start().strip_prefix(mark)?;
    (!value.starts_with([mark, '>'])).then_some(&argument[..argument.len() - rest.len()])
}

fn is_spread(argument: &str, syntax: &Calls) -> bool {
    argument.starts_with("...")
        || syntax.spread_start.is_some_and(|mark| argument.starts_with(mark))
        || keywords::SPREAD_ENDINGS.iter().any(|mark| argument.ends_with(mark))
}

/// What a name is a member of. Where calls have labels, the facts wrap that with them, and mark a bare name.
pub fn receiver<'a>(r: &Resolver<'a>, file: FileId, expr: ExprId) -> Option<Value<'a>> {
    let Expr::Member { of, .. } = r.expr(file, expr) else { return None };
    match r.expr(file, *of) {
        Expr::Tuple(parts) if r.index.info(file).code.spec().declarations.have_labels => {
            Some(r.value(file, *parts.first()?)).filter(|value| !matches!(value, Value::Builtin("Implicit", _)))
        }
        _ => Some(r.value(file, *of)),
    }
}

fn is_on_type(navigator: &Navigator<'_>, file: FileId, at: u32) -> bool {
    let (r, index) = (&navigator.resolver, navigator.resolver.index);
    if index.info(file).code.spec().calls.dot_is_for_values {
        return !index.source(file).slice(0, at).trim_end().ends_with('.');
    }
    let named = index.facts(file).refs_at(at).iter().map(|used| navigator.callee(file, used.expr).0);
    named.filter_map(|named| receiver(r, file, named)).any(|value| matches!(value, Value::Type(_)))
}
