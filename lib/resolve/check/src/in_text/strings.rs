//! A removed name in a string, a symbol or a setting.

use super::{EXPRESSIONS, InText, is_between, is_code};
use cx_language::Lang;
use cx_record::path::name_of;
use cx_record::{Area, Confidence, Kind};
use cx_resolver::rules;
use cx_text::words::{self, is_identifier_char};

/// Functions that find a definition by its name.
const LOOK_UPS: &str = "url_for reverse getattr hasattr setattr patch attrgetter order_by values values_list only defer F send \
    public_send try respond_to method spyOn stub receive method_exists call_user_func getMethod getDeclaredMethod \
    getField getDeclaredField GetMethod GetProperty MethodByName FieldByName dlsym";

impl InText<'_> {
    pub(super) fn in_string(&self, literal: &str) -> Option<Confidence> {
        let lang = self.index.info(self.file).lang;
        let opening = self.before().rsplit(['"', '\'', '`']).next().unwrap_or_default();
        let is_format_argument = lang == Lang::Rust && opening.ends_with('{') && !self.removed.is_member(self.index);
        let is_inline_template = literal.contains("</") && self.is_in_bound_attribute();
        if is_between(opening, &EXPRESSIONS)
            || is_inline_template
            || is_format_argument && self.removed.kind == Some(Kind::Constant)
        {
            return self.in_expression().filter(|_| self.removed.is_distinctive() || self.removed.namesakes.is_empty());
        }
        let is_sentence = literal.trim().contains(char::is_whitespace);
        if is_sentence || self.spelling != self.removed.name || !self.can_reflect(lang) {
            return None;
        }
        // The key of a map names its own entry.
        let rest = self.after().trim_start_matches(['"', '\'']).trim_start();
        let start = self.before().trim_end_matches(['"', '\'', ':']);
        let is_subscript =
            start.strip_suffix('[').is_some_and(|it| it.ends_with(|c| is_identifier_char(c) || c == ']'));
        let is_setting = self.spelling.contains('_')
            && !self.spelling.contains(char::is_lowercase)
            && self.removed.is_member(self.index);
        if is_subscript && is_setting && self.removed.namesakes.is_empty() {
            return Some(Confidence::Name);
        }
        if !self.is_qualified() && (is_subscript || rest.starts_with([':', '=']) && !literal.contains("__")) {
            return None;
        }
        let is_symbol = lang == Lang::Ruby && literal.starts_with(':');
        // Where modules are imported, a function is seldom found by a string.
        let is_imported = !self.removed.is_member(self.index) && rules::are_compatible(lang, Lang::TypeScript);
        if (is_imported || !self.removed.is_distinctive()) && !self.is_qualified() && !self.is_looked_up() {
            return None;
        }
        if is_symbol && self.removed.namesakes.is_empty() && self.removed.kind == Some(Kind::Method) {
            return Some(Confidence::Likely);
        }
        self.as_word()
    }

    /// Whether the line does with a string what frameworks do with a name.
    pub(super) fn is_looked_up(&self) -> bool {
        let (line, lang) = (self.line(), self.index.info(self.file).lang);
        // `before_action :load` and its like stand directly in a class.
        let outline = self.index.outline(self.file);
        let is_in_function = outline.enclosing(self.at).is_some_and(|id| outline.def(id).kind.is_callable());
        let is_directive = matches!(lang, Lang::Ruby | Lang::Python | Lang::Php) && !is_in_function;
        is_directive || self.is_given_to_look_up() || words::identifiers(line).any(|word| word == self.removed.owner)
    }

    pub(super) fn is_given_to_look_up(&self) -> bool {
        let is_called =
            |word: &str| ["(", " :", ".object("].iter().any(|call| self.line().contains(&format!("{word}{call}")));
        let is_look_up = |word: &str| LOOK_UPS.split_whitespace().any(|known| known == word) && is_called(word);
        self.before().ends_with("&:") || words::identifiers(self.line()).any(is_look_up)
    }

    /// Whether a string in `lang` is apt to name the removed definition.
    pub(super) fn can_reflect(&self, lang: Lang) -> bool {
        let is_compiled_away = matches!(self.removed.lang, Lang::Go | Lang::Rust | Lang::C | Lang::Cpp | Lang::Swift);
        let source = self.index.source(self.file);
        let line = source.line(source.line_of(self.at));
        let looks_up =
            ["ByName(", "dlsym(", "GetProcAddress(", "#[", "Selector("].iter().any(|sign| line.contains(sign));
        let is_title =
            ["describe(", "it(", "test(", "describe ", "it "].iter().any(|start| line.trim_start().starts_with(start));
        let is_type_only =
            self.removed.lang == Lang::TypeScript && matches!(self.removed.kind, Some(Kind::Interface | Kind::Type));
        let is_foreign = !rules::are_compatible(lang, self.removed.lang);
        !is_title && !is_type_only && (!is_compiled_away || looks_up) && (!is_foreign || self.is_qualified())
    }

    /// Whether the owner or module stands right before the name: `shop.tax.vat`, `crates#show`, `Bins@empty`.
    pub(super) fn is_qualified(&self) -> bool {
        let removed = self.removed;
        let qualifier = self.receiver().or_else(|| {
            self.before()
                .strip_suffix([':', '\\'])
                .or_else(|| {
                    self.before().strip_suffix('/').filter(|_| name_of(self.index.path(self.file)) == "routes.rb")
                })
                .map(|start| &start[start.trim_end_matches(is_identifier_char).len()..])
        });
        qualifier.is_some_and(|word| {
            let (parts, owner) = (words::parts(word), words::parts(&removed.owner));
            let is_owner = !parts.is_empty()
                && (owner == parts
                    || owner.split_last().is_some_and(|(last, start)| last == "controller" && start == parts));
            is_owner || !removed.is_member(self.index) && word == removed.module_name()
        })
    }

    /// A word on its own, in a string or a setting.
    pub(super) fn as_word(&self) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        let is_after_dash = self.before().strip_suffix('-').is_some_and(|rest| rest.ends_with(is_identifier_char));
        let is_in_path = self.before().ends_with('/') || self.after().starts_with(['/', '-']) || is_after_dash;
        let is_still_there = removed.namesakes.iter().any(|def| {
            index.outline(def.file).owner_name(def.id) == removed.owner && removed.home.file == Some(def.file)
        });
        if self.spelling != removed.name || is_still_there || removed.went_with_owner() {
            return None;
        }
        if self.is_qualified() && !self.after().starts_with(['/', '-']) {
            return Some(Confidence::Likely);
        }
        let (info, is_code_file) = (index.info(self.file), is_code(index, self.file));
        let is_compiled_away =
            matches!(removed.lang, Lang::Go | Lang::Rust | Lang::C | Lang::Cpp | Lang::Swift | Lang::TypeScript);
        let is_data =
            !is_code_file && (removed.kind == Some(Kind::Field) || is_compiled_away || info.area == Area::Test);
        let is_value = matches!(removed.kind, Some(Kind::Constant | Kind::Variable | Kind::Variant))
            && !self.before().contains("__all__");
        if is_in_path
            || is_data
            || is_value
            || removed.is_key(index)
            || removed.was_hidden_from(index, self.file) && removed.lang != Lang::Ruby
        {
            return None;
        }
        if let Some(is_own) = self.is_nearest_to_owner().filter(|_| is_code_file) {
            return is_own.then_some(Confidence::Likely);
        }
        let holder = if removed.is_member(index) { &removed.owner } else { removed.module_name() };
        let has_holder = removed.home.file == Some(self.file) || self.mentions(holder);
        let has_rival = self.rivals().any(|rival| self.mentions(rival))
            || removed.namesakes.iter().any(|def| def.file == self.file);
        let is_left = match (removed.is_distinctive(), removed.namesakes.is_empty()) {
            (true, true) => return Some(if has_holder { Confidence::Likely } else { Confidence::Name }),
            (true, false) => has_holder && !has_rival || self.is_given_to_look_up() && (has_holder || !has_rival),
            (false, is_alone) => {
                has_holder && !has_rival || is_alone && self.is_given_to_look_up() && !removed.is_member(index)
            }
        };
        (is_left && is_code_file).then_some(Confidence::Name)
    }

    /// The types that still have a member of the name.
    pub(super) fn rivals(&self) -> impl Iterator<Item = &str> {
        let owners = self.removed.namesakes.iter().map(|def| self.index.outline(def.file).owner_name(def.id));
        owners.filter(|owner| !owner.is_empty())
    }

    /// Whether the line, or else a class around it, is about the owner or about a rival. `None` if about neither.
    pub(super) fn is_nearest_to_owner(&self) -> Option<bool> {
        let outline = self.index.outline(self.file);
        let classes = outline.types_around(outline.enclosing(self.at)).map(|id| outline.name(outline.def(id).name));
        let is_in_function = outline.enclosing(self.at).is_some_and(|id| outline.def(id).kind.is_callable());
        let mut near = words::identifiers(self.line()).chain(classes.filter(|_| !is_in_function));
        near.find(|name| *name == self.removed.owner || self.rivals().any(|rival| rival == *name))
            .map(|name| name == self.removed.owner)
    }

    /// As in `patch("shop.tax.vat")`, where the module has the name no more.
    pub(super) fn follows_old_module(&self) -> bool {
        let removed = self.removed;
        let module = self.before().strip_suffix(['.', ':']).and_then(|rest| rest.strip_suffix(removed.module_name()));
        let is_whole = module.is_some_and(|rest| rest.ends_with(['.', '"', '\'', ' ']));
        let still_has_it =
            removed.home.file.is_some_and(|file| self.index.facts(file).find_name(&removed.name).is_some());
        let is_also_new = removed.namesakes.iter().any(|def| self.index.path(def.file).contains(removed.module_name()));
        is_whole && !still_has_it && !is_also_new && removed.lang == Lang::Python
    }
}
