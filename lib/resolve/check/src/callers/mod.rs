//! The uses that a changed declaration no longer fits. A compatible change has none.

mod arguments;
mod hidden_calls;
mod literals;
mod results;

use cx_facts::Flags;
use cx_language::Lang;
use cx_record::path::{folder_of, is_within, stem_of};
use cx_record::{Confidence, Kind, Role};

use super::edits::Edits;
use cx_resolver::DefRef;
use cx_resolver::arguments::brackets;
use cx_resolver::arguments::call::{Argument, Call};
use cx_resolver::arguments::signature::{Parameter, Signature};
use cx_resolver::resolution::{Navigator, Resolution};
use cx_resolver::uses::Use;

pub struct Redeclared<'c> {
    pub def: DefRef,
    /// All that have the new signature or must get it, `def` included.
    pub family: &'c [DefRef],
    pub old: &'c Signature,
    pub new: &'c Signature,
}

/// Why a use is left, and how sure that is.
pub type Verdict = Option<(Confidence, &'static str)>;

pub struct Callers<'c, 'a> {
    pub navigator: &'c Navigator<'a>,
    pub edits: &'c Edits<'a>,
    pub change: &'c Redeclared<'c>,
}

/// Whether written types are checked, so that another one can break a caller.
pub fn checks_types(lang: Lang) -> bool {
    !matches!(lang, Lang::Python | Lang::JavaScript | Lang::Ruby | Lang::Shell)
}

impl Callers<'_, '_> {
    fn lang(&self) -> Lang {
        self.navigator.resolver.index.info(self.change.def.file).lang
    }

    pub fn judge(&self, found: &Use) -> Verdict {
        let index = self.navigator.resolver.index;
        let name_end = found.at + found.spelling(index).len() as u32;
        if found.confidence != Confidence::Name && self.is_hidden_from(found) {
            return Some((found.confidence, "it cannot be seen from here any more"));
        }
        if found.role == Role::Import {
            return None;
        }
        // Every class has a constructor, so the name alone says nothing.
        if found.confidence == Confidence::Name && found.spelling(index).starts_with("__") {
            return None;
        }
        let call =
            self.change.new.parameters.as_ref().and_then(|_| Call::at(self.navigator, found.file, found.at, name_end));
        let verdict = match &call {
            Some(call) => self.judge_call(found, call),
            None if found.confidence != Confidence::Exact => None,
            None => self.judge_other(found, name_end),
        };
        verdict.map(|(confidence, why)| (confidence.max(found.confidence), why))
    }

    fn is_hidden_from(&self, found: &Use) -> bool {
        let (index, Redeclared { def, old, new, .. }) = (self.navigator.resolver.index, self.change);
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
            .filter(|_| found.confidence == Confidence::Exact || !checks_types(self.lang()))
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
                candidates.extend(defs.iter().flat_map(|def| cx_resolver::symbol::group(index, *def)));
            }
        }
        let own = cx_resolver::symbol::group(index, self.change.def);
        if let Some(class) = r.parent(self.change.def).filter(|_| self.change.def.get(index).kind == Kind::Constructor)
        {
            candidates.extend(r.children(class).filter(|def| def.get(index).kind == Kind::Constructor));
        }
        // TypeScript's and Python's overloads are one symbol, but a C prototype that was left behind excuses nothing.
        let has_overloads = matches!(self.lang(), Lang::TypeScript | Lang::Python);
        candidates.retain(|other| !self.change.family.contains(other) && (has_overloads || !own.contains(other)));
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
            && (lists(self.change.new, before) || lists(self.change.old, after))
            && text != after.name
    }

    /// A use that is no call: a field, a type, or a function as a value.
    fn judge_other(&self, found: &Use, name_end: u32) -> Verdict {
        let (index, Redeclared { def, old, new, .. }) = (self.navigator.resolver.index, self.change);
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
        cx_text::words::identifiers(source.line(source.line_of(found.at)))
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
        checks_types(self.lang()) && !may_leave_out && takes(self.change.old) && !takes(self.change.new)
    }
}
