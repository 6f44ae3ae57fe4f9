//! A removed name in a string, a symbol or a setting.

use cx_language::conventions::{frameworks, keywords};
use cx_language::{Checking, Imports};
use cx_record::path::name_of;
use cx_record::{Area, Confidence, Kind};
use cx_text::words::{self, is_identifier_char};

use super::InText;
use crate::names::{has_word, owner_name};
use crate::unparsed::{ends_in_expression, is_parsed_code, last_word};

impl InText<'_> {
    pub(super) fn in_string(&self, literal: &str) -> Option<Confidence> {
        let (removed, spec) = (self.removed, self.lang().spec());
        let is_member = removed.is_member(self.index);
        if self.is_interpolated(literal) {
            return self.in_expression().filter(|_| removed.is_distinctive() || removed.namesakes.is_empty());
        }
        let is_sentence = literal.trim().contains(char::is_whitespace);
        if is_sentence || self.spelling != removed.name || !self.can_reflect() {
            return None;
        }
        let opening = self.before().trim_end_matches(['"', '\'', ':']).strip_suffix('[');
        let is_subscript = opening.is_some_and(|it| it.ends_with(|c| is_identifier_char(c) || c == ']'));
        let is_setting = is_member && self.spelling.contains('_') && !self.spelling.contains(char::is_lowercase);
        if is_subscript && is_setting && removed.namesakes.is_empty() {
            return Some(Confidence::Name);
        }
        // The key of a map names its own entry.
        let rest = self.after().trim_start_matches(['"', '\'']).trim_start();
        let is_key = is_subscript || rest.starts_with([':', '=']) && !literal.contains(frameworks::QUERY_STEP);
        // Where modules are imported by their paths, a function is seldom found by a string.
        let is_unlikely = !removed.is_distinctive() || !is_member && spec.modules.imports == Imports::RelativePath;
        if !self.is_qualified() && (is_key || is_unlikely && !self.is_looked_up()) {
            return None;
        }
        let is_symbol = spec.frameworks.have_symbols && literal.starts_with(':');
        if is_symbol && removed.namesakes.is_empty() && removed.was(Kind::Method) {
            return Some(Confidence::Likely);
        }
        self.as_word()
    }

    /// Whether it stands in code that the string holds.
    fn is_interpolated(&self, literal: &str) -> bool {
        let start = self.before().rsplit(['"', '\'', '`']).next().unwrap_or_default();
        let is_format_argument = self.lang().spec().frameworks.formats_capture_names
            && start.ends_with('{')
            && self.removed.was(Kind::Constant)
            && !self.removed.is_member(self.index);
        is_format_argument || ends_in_expression(start) || literal.contains("</") && self.is_in_bound_attribute()
    }

    /// Whether the line does with a string what frameworks do with a name.
    fn is_looked_up(&self) -> bool {
        let is_directive = self.lang().spec().frameworks.class_strings_name_members && !self.is_in_function();
        is_directive || self.is_given_to_look_up() || has_word(self.line(), &self.removed.owner)
    }

    fn is_in_function(&self) -> bool {
        let outline = self.index.outline(self.file);
        outline.enclosing(self.at).is_some_and(|id| outline.def(id).kind.is_callable())
    }

    pub(super) fn is_given_to_look_up(&self) -> bool {
        let line = self.line();
        let is_called = |word| frameworks::LOOK_UP_CALLS.iter().any(|call| line.contains(&format!("{word}{call}")));
        self.before().ends_with(frameworks::METHOD_AS_BLOCK)
            || words::identifiers(line).any(|word| frameworks::LOOK_UPS.contains(word) && is_called(word))
    }

    /// Whether a string in this file is apt to name the removed definition.
    fn can_reflect(&self) -> bool {
        let (removed, spec, line) = (self.removed, self.removed.lang.spec(), self.line());
        let is_title = frameworks::TEST_TITLES.iter().any(|start| line.trim_start().starts_with(start));
        let is_erased =
            spec.types.checking == Checking::Structural && matches!(removed.kind, Some(Kind::Interface | Kind::Type));
        let is_compiled_away = spec.frameworks.names_are_compiled_away
            && !frameworks::COMPILED_LOOK_UPS.iter().any(|sign| line.contains(sign));
        !is_title && !is_erased && !is_compiled_away && (self.lang().mixes_with(removed.lang) || self.is_qualified())
    }

    /// Whether the owner or module stands right before the name: `shop.tax.vat`, `crates#show`, `Bins@empty`.
    fn is_qualified(&self) -> bool {
        let removed = self.removed;
        let is_route = name_of(self.index.path(self.file)) == frameworks::ROUTES_FILE;
        let start = self.before().strip_suffix(|c| c == ':' || c == '\\' || c == '/' && is_route);
        let Some(qualifier) = self.receiver().or(start.map(last_word)) else { return false };
        let (parts, owner) = (words::parts(qualifier), words::parts(&removed.owner));
        let is_controller =
            owner.split_last().is_some_and(|(last, rest)| last == frameworks::CONTROLLER && rest == parts);
        !parts.is_empty() && (owner == parts || is_controller)
            || !removed.is_member(self.index) && qualifier == removed.module_name()
    }

    /// A word on its own, in a string or a setting.
    pub(super) fn as_word(&self) -> Option<Confidence> {
        let &Self { index, removed, file, .. } = self;
        let is_still_there =
            removed.namesakes.iter().any(|def| removed.was_in(def.file) && owner_name(index, *def) == removed.owner);
        let goes_on = self.after().starts_with(['/', '-']);
        if self.spelling != removed.name || is_still_there || removed.went_with_owner || goes_on {
            return None;
        }
        if self.is_qualified() {
            return Some(Confidence::Likely);
        }
        if self.is_mere_word() {
            return None;
        }
        let is_code = is_parsed_code(index, file);
        if is_code && let Some(nearest) = self.nearest_owner() {
            return (nearest == removed.owner).then_some(Confidence::Likely);
        }
        let is_member = removed.is_member(index);
        let holder = if is_member { &removed.owner } else { removed.module_name() };
        let has_holder = removed.was_in(file) || self.mentions(holder);
        if removed.is_unique() {
            return Some(if has_holder { Confidence::Likely } else { Confidence::Name });
        }
        let has_other = self.other_owners().any(|other| self.mentions(other))
            || removed.namesakes.iter().any(|def| def.file == file);
        let may_be_looked_up = if removed.is_distinctive() {
            has_holder || !has_other
        } else {
            removed.namesakes.is_empty() && !is_member
        };
        let is_left = has_holder && !has_other || may_be_looked_up && self.is_given_to_look_up();
        (is_left && is_code).then_some(Confidence::Name)
    }

    /// Whether a word that nothing qualifies is a part of a path, is data, or cannot reach the definition.
    fn is_mere_word(&self) -> bool {
        let &Self { index, removed, file, .. } = self;
        let (spec, before) = (removed.lang.spec(), self.before());
        let is_in_path =
            before.ends_with('/') || before.strip_suffix('-').is_some_and(|it| it.ends_with(is_identifier_char));
        let is_compiled = spec.frameworks.names_are_compiled_away || spec.types.checking == Checking::Structural;
        let is_data = !is_parsed_code(index, file)
            && (removed.was(Kind::Field) || is_compiled || index.info(file).area == Area::Test);
        let is_value = matches!(removed.kind, Some(Kind::Constant | Kind::Variable | Kind::Variant))
            && !before.contains(keywords::EXPORT_LIST);
        let is_hidden = removed.was_hidden_from(index, file) && !spec.frameworks.have_symbols;
        is_in_path || is_data || is_value || is_hidden || removed.is_key(index)
    }

    /// The types that still have a member of the name.
    fn other_owners(&self) -> impl Iterator<Item = &str> {
        self.removed.namesakes.iter().map(|def| owner_name(self.index, *def)).filter(|owner| !owner.is_empty())
    }

    /// Of the owner and those other types, the one that the line is about, or else a class around it.
    fn nearest_owner(&self) -> Option<&str> {
        let outline = self.index.outline(self.file);
        let classes = outline.types_around(outline.enclosing(self.at)).map(|id| outline.name(outline.def(id).name));
        let mut near = words::identifiers(self.line()).chain(classes.filter(|_| !self.is_in_function()));
        near.find(|name| *name == self.removed.owner || self.other_owners().any(|other| other == *name))
    }

    /// As in `patch("shop.tax.vat")`, where the module has the name no more.
    pub(super) fn follows_old_module(&self) -> bool {
        let (index, removed, module) = (self.index, self.removed, self.removed.module_name());
        let start = self.before().strip_suffix(['.', ':']).and_then(|rest| rest.strip_suffix(module));
        removed.lang.spec().frameworks.have_dotted_paths
            && start.is_some_and(|start| start.ends_with(['.', '"', '\'', ' ']))
            && removed.home.file.is_none_or(|file| index.facts(file).find_name(&removed.name).is_none())
            && !removed.namesakes.iter().any(|def| index.path(def.file).contains(module))
    }
}
