//! The uses that a changed declaration no longer fits. A compatible change has none.

mod arguments;
mod hidden_calls;
mod results;

use cx_facts::Flags;
use cx_language::conventions::files::PARENT_STEMS;
use cx_language::conventions::keywords::Modifier;
use cx_language::{Lang, Visibility};
use cx_record::path::{folder_of, is_within, stem_of};
use cx_record::{Confidence, Kind, Role};
use cx_resolver::arguments::call::{Argument, Call};
use cx_resolver::arguments::{Parameter, Signature, brackets};
use cx_resolver::uses::Use;
use cx_resolver::{DefRef, Navigator, Resolution, symbol};
use cx_store::{FileId, Index};
use cx_text::words;

use crate::edits::Edits;
use crate::paths::without_extension;
use crate::unparsed::line_at;

/// Judges the uses of `def`, whose signature has gone from `old` to `new`.
pub struct Callers<'c, 'a> {
    pub index: &'a Index,
    pub navigator: &'c Navigator<'a>,
    pub edits: &'c Edits<'a>,
    pub def: DefRef,
    pub lang: Lang,
    /// All that have the new signature or must get it, `def` included.
    pub family: &'c [DefRef],
    pub old: &'c Signature,
    pub new: &'c Signature,
}

impl Callers<'_, '_> {
    /// How sure it is that a use is left, and why it is.
    pub fn judge(&self, found: &Use) -> Option<(Confidence, &'static str)> {
        let is_guess = found.confidence == Confidence::Name;
        if !is_guess && self.is_hidden_from(found.file) {
            return Some((found.confidence, "it cannot be seen from here any more"));
        }
        // Every class has special methods such as a constructor, so their names alone say nothing.
        let name = found.spelling(self.index);
        if found.role == Role::Import || is_guess && name.starts_with("__") {
            return None;
        }
        let name_end = found.at + name.len() as u32;
        let call = self.new.parameters.as_ref().and_then(|_| Call::at(self.navigator, found.file, found.at, name_end));
        let (confidence, why) = match &call {
            Some(call) => self.judge_call(found, call),
            None if found.confidence == Confidence::Exact => self.judge_other(found, name_end),
            None => None,
        }?;
        Some((confidence.max(found.confidence), why))
    }

    fn kind(&self) -> Kind {
        self.def.get(self.index).kind
    }

    fn has_gained(&self, modifier: Modifier) -> bool {
        self.new.has(modifier) && !self.old.has(modifier)
    }

    fn has_lost(&self, modifier: Modifier) -> bool {
        self.old.has(modifier) && !self.new.has(modifier)
    }

    fn is_hidden_from(&self, file: FileId) -> bool {
        let (index, home) = (self.index, self.def.file);
        match self.lang.spec().modules.visibility {
            _ if file == home => false,
            Visibility::Linkage => self.has_gained(Modifier::Static) && self.kind() == Kind::Function,
            Visibility::Module => {
                // A module's children see what is private to it.
                let path = index.path(home);
                let children =
                    if PARENT_STEMS.contains(&stem_of(path)) { folder_of(path) } else { without_extension(path) };
                self.has_lost(Modifier::Public) && !is_within(index.path(file), children)
            }
            Visibility::Package if self.has_lost(Modifier::Public) && !self.new.has(Modifier::Private) => {
                let package_of = |file| index.outline(file).name(index.outline(file).package);
                package_of(file) != package_of(home)
                    && !self.new.has(Modifier::Protected)
                    && !self.def.get(index).flags.has(Flags::PUBLIC)
            }
            _ => self.has_gained(Modifier::Private) || self.has_gained(Modifier::FilePrivate),
        }
    }

    fn judge_call(&self, found: &Use, call: &Call) -> Option<(Confidence, &'static str)> {
        if call.is_spread {
            return None;
        }
        if !call.fits(self.new) {
            // A call that fits neither may have been misread, as is one that passes on several results.
            let is_broken = call.fits(self.old) && !self.fits_another(found, call);
            return is_broken.then_some((Confidence::Exact, "the arguments do not fit"));
        }
        if found.confidence == Confidence::Name {
            return None;
        }
        if self.has_wrong_receiver(call) {
            return Some((Confidence::Exact, "it is not called this way any more"));
        }
        if self.edits.touches(found.file, found.at, call.end) {
            return None;
        }
        let pairs = call.bind(self.old).into_iter().flatten().zip(call.bind(self.new).into_iter().flatten());
        for ((argument, before), (_, after)) in pairs {
            if self.has_moved(found, argument, before, after) {
                return Some((Confidence::Likely, "an argument goes to another parameter"));
            } else if self.needs_other_type(found, argument, before, after) && !self.fits_another(found, call) {
                return Some((Confidence::Likely, "a parameter has another type"));
            }
        }
        if found.confidence != Confidence::Exact && self.lang.checks_types() {
            return None;
        }
        self.judge_result(found, call.end).map(|why| (Confidence::Likely, why))
    }

    /// Whether an overload, or a namesake that the use may mean as well, takes the call.
    fn fits_another(&self, found: &Use, call: &Call) -> bool {
        let (r, index) = (&self.navigator.resolver, self.index);
        let name = index.facts(found.file).name(found.name);
        if found.confidence == Confidence::Name && r.rules(found.file).library().has_member(name) {
            return true;
        }
        let own = symbol::group(index, self.def);
        let may_be_meant = |other: &DefRef| {
            if own.contains(other) {
                // An overload counts, but a prototype that was left behind excuses nothing.
                self.lang.spec().declarations.overloads_are_one_symbol
            } else {
                found.confidence != Confidence::Exact || self.kind().is_type()
            }
        };
        self.callees(found)
            .into_iter()
            .filter(|other| !self.family.contains(other) && may_be_meant(other))
            .any(|other| Signature::of(index, other).is_some_and(|signature| call.fits(&signature)))
    }

    /// Every declaration that a use may call.
    fn callees(&self, found: &Use) -> Vec<DefRef> {
        let (r, index) = (&self.navigator.resolver, self.index);
        let mut callees = Vec::new();
        for used in index.facts(found.file).refs_at(found.at) {
            if let Resolution::Defs(defs, _) = self.navigator.resolve(found.file, used) {
                let classes = defs.iter().filter(|def| def.get(index).kind.is_type());
                callees.extend(classes.flat_map(|class| self.navigator.constructors(found.file, used, *class)));
                callees.extend(defs.iter().flat_map(|def| symbol::group(index, *def)));
            }
        }
        if let Some(class) = r.parent(self.def).filter(|_| self.kind() == Kind::Constructor) {
            callees.extend(r.children(class).filter(|def| def.get(index).kind == Kind::Constructor));
        }
        callees
    }

    fn has_wrong_receiver(&self, call: &Call) -> bool {
        let spec = self.lang.spec();
        if spec.calls.dot_is_for_values {
            return self.old.has_receiver && !self.new.has_receiver && !call.is_on_type;
        }
        spec.modules.visibility != Visibility::Linkage && self.has_lost(Modifier::Static) && call.is_on_type
    }

    /// Whether parameters have changed places under a positional argument. A new name alone moves nothing.
    fn has_moved(&self, found: &Use, argument: &Argument, before: &Parameter, after: &Parameter) -> bool {
        let lists = |signature: &Signature, one: &Parameter| {
            !matches!(&*one.name, "" | "_") && signature.parameters.iter().flatten().any(|other| other.name == one.name)
        };
        let text = self.index.source(found.file).slice(argument.range.start, argument.range.end);
        before.name != after.name && (lists(self.new, before) || lists(self.old, after)) && text != after.name
    }

    /// A use that is no call: a field, a type, or a function as a value.
    fn judge_other(&self, found: &Use, name_end: u32) -> Option<(Confidence, &'static str)> {
        if self.kind().is_container() {
            let is_left = self.has_wrong_type_arguments(found, name_end);
            return is_left.then_some((Confidence::Exact, "the type arguments do not fit"));
        }
        if self.edits.touches(found.file, found.at, name_end) {
            return None;
        }
        let (Some((old_least, _)), Some((least, most))) = (self.old.counts(), self.new.counts()) else {
            return self.judge_result(found, name_end).map(|why| (Confidence::Likely, why));
        };
        let has_other_count = least > old_least || most < old_least && !self.lang.spec().calls.ignore_extra_arguments;
        let is_left = self.lang.checks_types() && has_other_count && !self.may_be_adapted(found);
        is_left.then_some((Confidence::Likely, "it is used as a function of the old signature"))
    }

    /// Whether the code around a use has changed, or its line names something that has, such as a callback's type.
    fn may_be_adapted(&self, found: &Use) -> bool {
        let own = self.index.source(found.file).word_at(found.at);
        let mut words = words::identifiers(line_at(self.index, found.file, found.at));
        self.edits.touches_around(found.file, found.at) || words.any(|word| word != own && self.edits.redeclares(word))
    }

    fn has_wrong_type_arguments(&self, found: &Use, name_end: u32) -> bool {
        let types = &self.lang.spec().types;
        let text = self.index.source(found.file).text();
        let rest = &text[name_end as usize..];
        let count = match brackets::split(text, name_end as usize).filter(|_| rest.starts_with(types.bracket)) {
            Some(list) => list.items.into_iter().filter(|item| !text[item.clone()].starts_with('\'')).count(),
            None if found.role == Role::Type && !rest.trim_start().starts_with(['(', '{', ':', '.']) => 0,
            None => return false,
        };
        let takes = |signature: &Signature| {
            let all = &signature.type_parameters;
            (all.iter().filter(|one| !one.is_optional).count()..=all.len()).contains(&count)
        };
        let are_omitted = count == 0 && types.may_omit_arguments;
        self.lang.checks_types() && !are_omitted && takes(self.old) && !takes(self.new)
    }
}
