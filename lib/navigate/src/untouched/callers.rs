//! The uses that a changed declaration no longer fits. A compatible change has none.

use cx_facts::words::is_identifier_char;
use cx_facts::{Def, Expr, Flags};
use cx_record::path::{folder_of, is_within, stem_of};
use cx_record::{Confidence, Kind, Lang, Role};
use cx_store::Field;

use super::brackets;
use super::call::{self, Argument, Call};
use super::edits::Edits;
use super::in_code::is_known_whole;
use super::removed::definitions_named;
use super::signature::{Parameter, Signature};
use crate::DefRef;
use crate::resolution::{Navigator, Resolution};
use crate::resolver::{Meaning, Value};
use crate::rules::are_compatible;
use crate::uses::Use;

/// Types that take whatever was passed before.
const ANY_TYPE: [&str; 10] = ["any", "unknown", "Any", "Object", "object", "interface", "impl", "auto", "mixed", "dyn"];
/// Types from which a result must be taken out before it is used as before.
const WRAPPERS: [&str; 9] =
    ["Result", "Option", "Optional", "Promise", "Future", "Task", "CompletableFuture", "Mono", "Either"];
const NO_RESULT: [&str; 5] = ["", "void", "()", "Unit", "Void"];

pub struct Redeclared {
    pub def: DefRef,
    pub old: Signature,
    pub new: Signature,
}

/// Why a use is left, and how sure that is.
pub type Verdict = Option<(Confidence, &'static str)>;

pub struct Callers<'c, 'a> {
    pub navigator: &'c Navigator<'a>,
    pub edits: &'c Edits<'a>,
    pub change: &'c Redeclared,
}

/// Whether written types are checked, so that another one can break a caller.
pub fn checks_types(lang: Lang) -> bool {
    !matches!(lang, Lang::Python | Lang::JavaScript | Lang::Ruby | Lang::Shell)
}

impl Callers<'_, '_> {
    fn lang(&self) -> Lang {
        self.navigator.resolver.index.info(self.change.def.file).lang
    }

    /// Where arguments choose among overloads, a call that fits none leads nowhere, and so is among nobody's uses.
    pub fn lost_calls(&self) -> Vec<Use> {
        let (r, index, def) = (&self.navigator.resolver, self.navigator.resolver.index, self.change.def);
        let (name, owner) = (def.name(index), r.owner(def));
        if !r.rules(def.file).inherits_overloads() && self.lang() != Lang::Swift {
            return Vec::new();
        }
        let is_owner = |holder: &Value<'_>| owner.as_ref().is_some_and(|owner| owner.is_same_type(holder));
        let mut lost = Vec::new();
        for file in index.files_with(Field::Used, name) {
            let facts = index.facts(file);
            for used in facts.body.refs.iter().filter(|used| used.role == Role::Call && facts.name(used.name) == name) {
                let may_mean_it = match call::receiver(r, file, call::named(r, file, used)) {
                    Some(receiver) => r.lineage(&receiver).iter().any(is_owner),
                    None => file == def.file || def.get(index).parent.is_none(),
                };
                let is_lost = || !matches!(self.navigator.resolve(file, used), Resolution::Defs(..));
                if are_compatible(index.info(file).lang, self.lang()) && may_mean_it && is_lost() {
                    let (at, name, role) = (used.at, used.name, used.role);
                    lost.push(Use { file, at, name, role, confidence: Confidence::Likely, through: None });
                }
            }
        }
        lost
    }

    pub fn judge(&self, found: &Use) -> Verdict {
        let index = self.navigator.resolver.index;
        let name_end = found.at + index.facts(found.file).name(found.name).len() as u32;
        if found.confidence != Confidence::Name && self.is_hidden_from(found) {
            return Some((found.confidence, "it cannot be seen from here any more"));
        }
        if found.role == Role::Import {
            return None;
        }
        let call =
            self.change.new.parameters.as_ref().and_then(|_| Call::at(self.navigator, found.file, found.at, name_end));
        let verdict = match &call {
            Some(call) => self.judge_call(found, call),
            None if found.confidence == Confidence::Name => None,
            None => self.judge_other(found, name_end),
        };
        verdict.map(|(confidence, why)| (confidence.max(found.confidence), why))
    }

    fn is_hidden_from(&self, found: &Use) -> bool {
        let (index, Redeclared { def, old, new }) = (self.navigator.resolver.index, self.change);
        let gained = |word| new.has_modifier(word) && !old.has_modifier(word);
        let is_elsewhere = found.file != def.file;
        match self.lang() {
            Lang::C | Lang::Cpp => is_elsewhere && gained("static") && def.get(index).kind == Kind::Function,
            Lang::Rust => {
                // A module's children see what is private to it.
                let (path, user) = (index.path(def.file), index.path(found.file));
                let is_top = matches!(stem_of(path), "mod" | "lib" | "main");
                let children = if is_top { folder_of(path) } else { path.trim_end_matches(".rs") };
                is_elsewhere && old.has_modifier("pub") && !new.has_modifier("pub") && !is_within(user, children)
            }
            Lang::Java if old.has_modifier("public") && !new.has_modifier("public") && !new.has_modifier("private") => {
                let is_other_package = index.outline(found.file).name(index.outline(found.file).package)
                    != index.outline(def.file).name(index.outline(def.file).package);
                is_other_package && !new.has_modifier("protected") && !def.get(index).flags.has(Flags::PUBLIC)
            }
            _ => is_elsewhere && (gained("private") || gained("fileprivate")),
        }
    }

    fn judge_call(&self, found: &Use, call: &Call) -> Verdict {
        let Redeclared { old, new, .. } = self.change;
        if call.is_spread {
            return None;
        }
        let is_edited = self.edits.touches(found.file, found.at, call.end);
        if !call.fits(new) {
            // A call that fits neither may have been misread, as Go's `f(g())` is.
            let is_broken = call.fits(old) && !self.fits_another(found, call);
            return is_broken.then_some((Confidence::Exact, "the arguments do not fit"));
        }
        if found.confidence == Confidence::Name || is_edited && !self.is_receiver_wrong(call) {
            return None;
        }
        if self.is_receiver_wrong(call) {
            return Some((Confidence::Exact, "it is not called this way any more"));
        }
        let pairs = call.bind(old).into_iter().flatten().zip(call.bind(new).into_iter().flatten());
        for ((argument, before), (_, after)) in pairs {
            if self.has_moved(argument, before, after, found) {
                return Some((Confidence::Likely, "an argument goes to another parameter"));
            } else if self.needs_other_type(argument, before, after, found) && !self.fits_another(found, call) {
                return Some((Confidence::Likely, "a parameter has another type"));
            }
        }
        self.judge_result(found, call.end)
    }

    /// Whether an overload, or a namesake that the use may mean as well, takes the call.
    fn fits_another(&self, found: &Use, call: &Call) -> bool {
        let (r, index) = (&self.navigator.resolver, self.navigator.resolver.index);
        let name = index.facts(found.file).name(found.name);
        if found.confidence == Confidence::Name && r.rules(found.file).library().has_member(name) {
            return true;
        }
        let mut candidates = Vec::new();
        for used in index.facts(found.file).refs_at(found.at) {
            if let Resolution::Defs(defs, _) = self.navigator.resolve(found.file, used) {
                let classes = defs.iter().filter(|def| def.get(index).kind.is_type());
                candidates.extend(classes.flat_map(|class| self.navigator.constructors(found.file, used, *class)));
                candidates.extend(defs.iter().flat_map(|def| crate::symbol::group(index, *def)));
            }
        }
        let own = crate::symbol::group(index, self.change.def);
        // TypeScript's and Python's overloads are one symbol, but a C prototype that was left behind excuses nothing.
        let has_overloads = matches!(self.lang(), Lang::TypeScript | Lang::Python);
        candidates.retain(|other| *other != self.change.def && (has_overloads || !own.contains(other)));
        candidates.retain(|other| {
            own.contains(other) || found.confidence != Confidence::Exact || self.change.def.get(index).kind.is_type()
        });
        candidates.iter().filter_map(|other| Signature::of(index, *other)).any(|signature| call.fits(&signature))
    }

    fn is_receiver_wrong(&self, call: &Call) -> bool {
        let Redeclared { old, new, .. } = self.change;
        match self.lang() {
            Lang::Rust => old.has_receiver && !new.has_receiver && !call.is_on_type,
            Lang::C | Lang::Cpp => false,
            _ => old.has_modifier("static") && !new.has_modifier("static") && call.is_on_type,
        }
    }

    /// Whether parameters have changed places under a positional argument. A new name alone moves nothing.
    fn has_moved(&self, argument: &Argument, before: &Parameter, after: &Parameter, found: &Use) -> bool {
        let lists = |signature: &Signature, one: &Parameter| {
            !matches!(&*one.name, "" | "_") && signature.parameters.iter().flatten().any(|other| other.name == one.name)
        };
        let text = self.navigator.resolver.index.source(found.file).slice(argument.range.start, argument.range.end);
        before.name != after.name
            && (lists(&self.change.new, before) || lists(&self.change.old, after))
            && text != after.name
    }

    fn needs_other_type(&self, argument: &Argument, before: &Parameter, after: &Parameter, found: &Use) -> bool {
        let (r, range) = (&self.navigator.resolver, &argument.range);
        if !self.differ(&before.written_type, &after.written_type) || self.takes_more(before, after) {
            return false;
        }
        let text = r.index.source(found.file).slice(range.start, range.end);
        let value = text.get(argument.name.len()..).unwrap_or(text).trim_start_matches([' ', '=', ':']);
        match literal_kind(value) {
            Some(kind) => {
                literal_kind_of(&after.written_type).is_some_and(|wanted| wanted != kind && kind != Literal::Other)
            }
            None => {
                !self.edits.may_retype(r, found.file, range.start, range.end) && !self.has_type(found, argument, after)
            }
        }
    }

    /// Whether two written types are different ones, of which the old can still be had.
    fn differ(&self, old: &[String], new: &[String]) -> bool {
        checks_types(self.lang())
            && old != new
            && !old.is_empty()
            && !new.is_empty()
            && !old.iter().any(|word| self.edits.removes(word))
    }

    /// Whether the new type takes all that the old one took, as far as their spelling tells.
    fn takes_more(&self, before: &Parameter, after: &Parameter) -> bool {
        let (old, new) = (&before.written_type, &after.written_type);
        let is_new_word = |word: &&String| !old.contains(word);
        let is_generic = |word: &String| {
            ANY_TYPE.contains(&word.as_str())
                || word.len() == 1 && word.starts_with(char::is_uppercase)
                || self.is_defined_as(word, |def| def.kind == Kind::TypeParameter)
        };
        let keeps_all = old.iter().all(|word| new.contains(word));
        let is_widened = keeps_all && new.iter().filter(is_new_word).any(|mark| matches!(&**mark, "|" | "?" | "."));
        let (old_text, new_text) = (old.concat(), new.concat());
        let is_coerced = match self.lang() {
            // Types are compared by their shape, which only the compiler does well.
            Lang::TypeScript => literal_kind_of(old).is_none() && literal_kind_of(new).is_none(),
            Lang::Rust => {
                old_text.starts_with('&') && new_text.starts_with('&') && !new_text.starts_with("&mut") && {
                    let is_view = ["&str", "&Path", "&OsStr"].contains(&&*new_text) || new_text.starts_with("&[");
                    is_view || old_text.contains(&new_text[1..])
                }
            }
            Lang::Cpp => old_text.trim_end_matches('&') == new_text.trim_end_matches('&'),
            _ => old_text.eq_ignore_ascii_case(&new_text),
        };
        let converts_numbers = !matches!(self.lang(), Lang::Go | Lang::Rust | Lang::Swift | Lang::Kotlin);
        let are_numbers = [old, new].iter().all(|it| literal_kind_of(it) == Some(Literal::Number));
        let is_alias = |word: &String| {
            !(old.contains(word) && new.contains(word)) && self.is_defined_as(word, |def| def.flags.has(Flags::ALIAS))
        };
        new.iter().filter(is_new_word).any(is_generic)
            || old.iter().chain(new).any(is_alias)
            || is_widened
            || is_coerced
            || converts_numbers && are_numbers
    }

    /// Whether some definition called `name` passes `test`: one in the changed file, or one that others can name.
    fn is_defined_as(&self, name: &str, test: impl Fn(&Def) -> bool) -> bool {
        let index = self.navigator.resolver.index;
        let outline = index.outline(self.change.def.file);
        let own = index.defs_named(self.change.def.file, name).iter().map(|id| outline.def(*id));
        own.chain(definitions_named(index, name, self.lang()).iter().map(|def| def.get(index))).any(test)
    }

    /// Whether an argument is known to be of a parameter's new type, or of a subtype.
    fn has_type(&self, found: &Use, argument: &Argument, parameter: &Parameter) -> bool {
        let (r, index) = (&self.navigator.resolver, self.navigator.resolver.index);
        let Some(wanted) = parameter.written_type.iter().find(|word| word.starts_with(is_identifier_char)) else {
            return false;
        };
        let old_words = self.change.old.parameters.iter().flatten().flat_map(|one| &one.written_type);
        let is_new_name = !old_words.into_iter().any(|word| word == wanted);
        let facts = index.facts(found.file);
        let last = facts.refs_at(argument.range.end - 1).iter().map(|used| r.value(found.file, used.expr));
        let is_wanted = |holder: &Value<'_>| match holder {
            Value::Object(def, _) => r.name_of(*def) == wanted,
            Value::Builtin(name, _) => name == wanted || r.rules(found.file).library().distance(name, wanted).is_some(),
            _ => false,
        };
        // Whether a value has the methods of an interface is not worked out.
        let is_interface = || self.is_defined_as(wanted, |def| def.kind == Kind::Interface);
        is_new_name && (last.flat_map(|value| r.lineage(&value)).any(|holder| is_wanted(&holder)) || is_interface())
    }

    /// A use that is no call: a field, a type, or a function as a value.
    fn judge_other(&self, found: &Use, name_end: u32) -> Verdict {
        let (index, Redeclared { def, old, new }) = (self.navigator.resolver.index, self.change);
        if def.get(index).kind.is_container() {
            return self
                .lacks_type_arguments(found, name_end)
                .then_some((Confidence::Exact, "the type arguments do not fit"));
        }
        if self.edits.touches(found.file, found.at, name_end) {
            return None;
        }
        match (old.counts(), new.counts()) {
            (Some((old_least, _)), Some((least, most))) => {
                let is_needed = checks_types(self.lang())
                    && (least > old_least || most < old_least && self.lang() != Lang::TypeScript);
                let is_left =
                    is_needed && !self.edits.touches_around(found.file, found.at) && !self.is_given_to_changed(found);
                is_left.then_some((Confidence::Likely, "it is used as a function of the old signature"))
            }
            _ => self.judge_result(found, name_end),
        }
    }

    /// Whether the line names something else that has changed, such as the type of the callback.
    fn is_given_to_changed(&self, found: &Use) -> bool {
        let source = self.navigator.resolver.index.source(found.file);
        let own = source.word_at(found.at);
        cx_facts::words::identifiers(source.line(source.line_of(found.at)))
            .any(|word| word != own && self.edits.redeclares(word))
    }

    fn lacks_type_arguments(&self, found: &Use, name_end: u32) -> bool {
        let text = self.navigator.resolver.index.source(found.file).text();
        let rest = &text[name_end as usize..];
        let opener = if matches!(self.lang(), Lang::Go | Lang::Scala) { '[' } else { '<' };
        let count = match brackets::split(text, name_end as usize).filter(|_| rest.starts_with(opener)) {
            Some(list) => list.items.into_iter().filter(|item| !text[item.clone()].starts_with('\'')).count(),
            None if found.role == Role::Type && !rest.trim_start().starts_with(['(', '{', ':', '.']) => 0,
            None => return false,
        };
        let takes = |signature: &Signature| {
            let all = &signature.type_parameters;
            (all.iter().filter(|one| !one.is_optional).count()..=all.len()).contains(&count)
        };
        let may_leave_out = count == 0 && matches!(self.lang(), Lang::Java | Lang::Cpp | Lang::Swift);
        checks_types(self.lang()) && !may_leave_out && takes(&self.change.old) && !takes(&self.change.new)
    }

    /// For an unedited use that ends at `end`: whether what is done with its value still fits.
    fn judge_result(&self, found: &Use, end: u32) -> Verdict {
        let (index, Redeclared { old, new, .. }) = (self.navigator.resolver.index, self.change);
        let source = index.source(found.file);
        let before = source.slice(source.line_start(source.line_of(found.at)), found.at).trim_start();
        let after = source.slice(end, source.line_start(source.line_of(end) + 1)).trim();
        let is_async = |signature: &Signature| signature.has_modifier("async");
        let is_statement =
            matches!(after, "" | ";") && !before.contains(['=', '(', ',', ' ']) && !before.starts_with('.');
        if is_async(new) && !is_async(old) && !old.result.iter().any(|word| WRAPPERS.contains(&word.as_str())) {
            let is_awaited = before.contains("await") || after.contains("await") || before.starts_with("return");
            let may_run_alone = is_statement && !matches!(self.lang(), Lang::Python | Lang::Rust);
            return (!is_awaited && !may_run_alone).then_some((Confidence::Likely, "its result must now be awaited"));
        }
        let had_none = NO_RESULT.contains(&&*old.result.concat());
        if is_statement || had_none || !checks_types(self.lang()) || old.result == new.result {
            return None;
        }
        if self.lacks_next_member(found, end) {
            return Some((Confidence::Likely, "its new type lacks the member that follows"));
        }
        let is_left = if self.lang() == Lang::Go && count_of_results(old) != count_of_results(new) {
            !(before.starts_with("return") && self.edits.touches_around(found.file, found.at))
        } else {
            self.changes_shape() && !self.edits.touches_around(found.file, found.at) && !self.is_given_to_changed(found)
        };
        is_left.then_some((Confidence::Likely, "its result has another type"))
    }

    /// Whether a result is wrapped, unwrapped or dropped, or is another kind of plain value.
    fn changes_shape(&self) -> bool {
        let (old, new) = (&self.change.old.result, &self.change.new.result);
        let wrapper = |written: &[String]| written.first().filter(|word| WRAPPERS.contains(&word.as_str())).cloned();
        // Where values convert by themselves, a named type may be a plain one.
        let (old_kind, new_kind) = (literal_kind_of(old), literal_kind_of(new));
        let converts = matches!(self.lang(), Lang::C | Lang::Cpp | Lang::Php | Lang::TypeScript);
        let is_other_kind = old_kind != new_kind && (!converts || old_kind.and(new_kind).is_some());
        let is_dropped =
            NO_RESULT.contains(&&*new.concat()) && (!new.is_empty() || matches!(self.lang(), Lang::Go | Lang::Rust));
        is_dropped || self.differ(old, new) && (wrapper(old) != wrapper(new) || is_other_kind)
    }

    fn lacks_next_member(&self, found: &Use, end: u32) -> bool {
        let (r, index) = (&self.navigator.resolver, self.navigator.resolver.index);
        let text = index.source(found.file).text();
        let Some(member) = text[end as usize..].trim_start().strip_prefix('.') else { return false };
        index.facts(found.file).refs_at((text.len() - member.len()) as u32).iter().any(|used| {
            let named = self.navigator.named(found.file, used);
            let Expr::Member { of, name, space } = named else { return false };
            let (receiver, name) = (r.value(found.file, *of), index.facts(found.file).name(*name));
            let rules = r.rules(found.file);
            is_known_whole(r, &receiver)
                && !rules.library().has_member(name)
                && r.member(rules, &receiver, name, *space) == Meaning::Unknown
        })
    }
}

fn count_of_results(signature: &Signature) -> usize {
    let text = format!("({})", signature.result.concat());
    brackets::split(&text, 0).map_or(1, |list| list.items.len())
}

#[derive(Clone, Copy, PartialEq)]
enum Literal {
    Number,
    Text,
    Boolean,
    /// `null`, or a closure: it takes its type from the parameter.
    Other,
}

fn literal_kind(text: &str) -> Option<Literal> {
    let is_closure =
        text.starts_with(['|', '{', '[']) || text.contains("=>") || text.contains(" -> ") || text.contains(" _)");
    match text {
        "true" | "false" => Some(Literal::Boolean),
        "nil" | "null" | "NULL" | "nullptr" | "None" | "undefined" => Some(Literal::Other),
        _ if text.starts_with('"') && text.ends_with('"') || text.starts_with('\'') && text.ends_with('\'') => {
            Some(Literal::Text)
        }
        _ if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => Some(Literal::Number),
        _ if is_closure || text.ends_with(".into()") || text.ends_with("default()") => Some(Literal::Other),
        _ => None,
    }
}

/// The kind of literal that a plain type takes.
fn literal_kind_of(written: &[String]) -> Option<Literal> {
    const NUMBERS: &str =
        "int integer uint long short float double number byte i u f usize isize size_t ssize_t int_t uint_t";
    let text = written.concat().to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    match text.trim_start_matches("unsigned").trim_matches(['&', '?']) {
        "string" | "str" | "char*" | "charsequence" => Some(Literal::Text),
        "bool" | "boolean" => Some(Literal::Boolean),
        word if NUMBERS.split(' ').any(|number| number == word) => Some(Literal::Number),
        _ => None,
    }
}
