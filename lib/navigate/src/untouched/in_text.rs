//! Whether a removed name is left where no parser resolves it: in a template, a string, a symbol or a setting.

use cx_facts::words::{self, is_identifier_char};
use cx_facts::{Flags, classify};
use cx_record::path::{folder_of, name_of};
use cx_record::{Area, Confidence, Kind, Lang, Role};
use cx_store::{FileId, Index};

use super::edits::Edits;
use super::removed::{Fate, Removed};
use crate::guess::is_called_after;
use crate::{DefRef, rules};

/// How far back the start of a template's expression or comment is looked for.
const MAX_EXPRESSION_BYTES: u32 = 400;
const EXPRESSIONS: [(&str, &str); 7] =
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}"), ("#{", "}"), ("{!!", "!!}"), ("<?", "?>")];
const COMMENTS: [(&str, &str); 6] =
    [("<!--", "-->"), ("{#", "#}"), ("<%#", "%>"), ("{{--", "--}}"), ("/*", "*/"), ("@*", "*@")];
/// Templates whose every line may be code, and code that cx has no grammar for.
const CODE_EXTENSIONS: &str =
    "astro cshtml razor haml slim pug jade groovy gradle pyx pxd pxi m mm cu coffee jbuilder ipynb";

/// Functions that find a definition by its name.
const LOOK_UPS: &str = "getattr hasattr setattr patch attrgetter order_by values values_list only defer F send \
    public_send try respond_to method spyOn stub receive method_exists call_user_func getMethod getDeclaredMethod \
    getField getDeclaredField GetMethod GetProperty MethodByName FieldByName dlsym";

/// Whether a file only tells of the code, or of how it once was.
pub fn is_prose(index: &Index, file: FileId) -> bool {
    let (info, path) = (index.info(file), index.path(file));
    let is_history = folder_of(path)
        .to_lowercase()
        .split('/')
        .any(|folder| matches!(folder, "migrations" | "migrate" | ".changeset"));
    let is_record = matches!(&*classify::extension_of(path), "snap" | "patch" | "diff" | "log" | "csv" | "svg" | "out");
    let is_writing =
        info.lang == Lang::Markdown || matches!(&*classify::extension_of(path), "rst" | "adoc" | "po" | "pot");
    let is_list_to_ignore = name_of(path).starts_with('.') && name_of(path).ends_with("ignore");
    matches!(info.area, Area::Doc | Area::Generated | Area::Vendored)
        || is_history
        || is_record
        || is_writing
        || is_list_to_ignore
        || classify::is_changelog(path) && !info.parsed
}

/// The other ways in which templates spell a name: `<price-tag>` for a component, `user.name` for `getName`.
pub fn spellings(removed: &Removed) -> Vec<String> {
    let (name, parts) = (&removed.name, words::parts(&removed.name));
    let mut spellings = vec![name.clone()];
    if rules::are_compatible(removed.lang, Lang::TypeScript) && parts.len() > 1 && !name.contains('_') {
        spellings.push(parts.join("-"));
    }
    let is_accessor = rules::are_compatible(removed.lang, Lang::Java) || removed.lang == Lang::Php;
    let property = name.strip_prefix("get").or(name.strip_prefix("is")).filter(|_| is_accessor);
    if let Some(property) = property.filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase())) {
        spellings.push(property[..1].to_ascii_lowercase() + &property[1..]);
    }
    spellings
}

/// The offsets at which `word` stands alone, or as one step of a look-up such as `parcel__ships_on__lt`.
pub fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = u32> + 't {
    let is_whole = move |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let step_before = before.strip_suffix("__").is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        let step_after = after.strip_prefix("__").is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        (step_before || !before.ends_with(is_identifier_char)) && (step_after || !after.starts_with(is_identifier_char))
    };
    memchr::memmem::find_iter(text.as_bytes(), word).filter(is_whole).map(|at| at as u32)
}

/// Whether `at` is in a comment of a file that has no parser.
pub fn is_in_comment(index: &Index, file: FileId, at: u32) -> bool {
    let source = index.source(file);
    let line = source.slice(source.line_start(source.line_of(at)), at);
    let opens_line = ["# ", "##", "//", "* ", "-- ", "; "].iter().any(|mark| line.trim_start().starts_with(mark));
    opens_line || line.contains(" # ") || line.contains(" // ") || is_between(before(index, file, at), &COMMENTS)
}

fn before(index: &Index, file: FileId, at: u32) -> &str {
    let text = index.source(file).text();
    &text[text.ceil_char_boundary(at.saturating_sub(MAX_EXPRESSION_BYTES) as usize)..at as usize]
}

fn is_between(before: &str, pairs: &[(&str, &str)]) -> bool {
    pairs.iter().any(|(opening, closing)| {
        // `{#if` opens a Svelte block, and `dir/*` is a pattern.
        let opens = |rest: &&str| !matches!(*opening, "{#" | "/*") || rest.starts_with([' ', '\n', '*']);
        before.rsplit_once(opening).map(|(_, rest)| rest).filter(opens).is_some_and(|rest| !rest.contains(closing))
    })
}

pub struct InText<'c> {
    pub index: &'c Index,
    pub edits: &'c Edits<'c>,
    pub removed: &'c Removed,
    pub file: FileId,
    pub at: u32,
    pub spelling: &'c str,
}

impl InText<'_> {
    fn before(&self) -> &str {
        before(self.index, self.file, self.at)
    }

    fn after(&self) -> &str {
        &self.index.source(self.file).text()[self.at as usize + self.spelling.len()..]
    }

    pub fn judge(&self) -> Option<Confidence> {
        let (index, removed, info) = (self.index, self.removed, self.index.info(self.file));
        let span = index.facts(self.file).span_at(self.at);
        let is_comment = span.map_or_else(|| is_in_comment(index, self.file, self.at), |it| it.role == Role::Comment);
        let is_longer_name = removed.lang == Lang::Ruby && self.after().starts_with(['?', '!']);
        if is_comment || is_longer_name || is_prose(index, self.file) || removed.overrode || self.is_deliberate() {
            return None;
        }
        if removed.fate.still_exists() {
            return self.follows_old_module().then_some(Confidence::Likely);
        }
        let is_code_file = info.parsed && info.lang <= Lang::Shell;
        let is_blade = index.path(self.file).ends_with(".blade.php");
        match span {
            Some(span) if is_code_file => self.in_string(index.source(self.file).slice(span.at, span.at + span.length)),
            _ if is_code_file && !is_blade => self.in_unread_code(),
            _ if self.is_in_expression() => self.in_expression(),
            _ => self.as_word(),
        }
    }

    /// An old name that the change itself wrote beside the new one is kept on purpose, as an alias or a column's name.
    fn is_deliberate(&self) -> bool {
        let Fate::Renamed(new) = self.removed.fate else { return false };
        let (source, extent) = (self.index.source(self.file), new.get(self.index));
        let has_new_name = source.line(source.line_of(self.at)).contains(new.name(self.index));
        let is_in_head = new.file == self.file && (extent.start..extent.body).contains(&self.at);
        is_in_head || has_new_name && self.edits.touches(self.file, self.at, self.at + 1)
    }

    /// As in `patch("shop.tax.vat")`, where the module has the name no more.
    fn follows_old_module(&self) -> bool {
        let removed = self.removed;
        let module = self.before().strip_suffix(['.', ':']).and_then(|rest| rest.strip_suffix(removed.module_name()));
        let is_whole = module.is_some_and(|rest| rest.ends_with(['.', '"', '\'', ' ']));
        let still_has_it =
            removed.home.file.is_some_and(|file| self.index.facts(file).find_name(&removed.name).is_some());
        let is_also_new = removed.namesakes.iter().any(|def| self.index.path(def.file).contains(removed.module_name()));
        is_whole && !still_has_it && !is_also_new && removed.lang == Lang::Python
    }

    fn in_string(&self, literal: &str) -> Option<Confidence> {
        let lang = self.index.info(self.file).lang;
        let opening = self.before().rsplit(['"', '\'', '`']).next().unwrap_or_default();
        let is_format_argument = lang == Lang::Rust && opening.ends_with('{') && !self.removed.is_member(self.index);
        if is_between(opening, &EXPRESSIONS) || is_format_argument && self.removed.kind == Some(Kind::Constant) {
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
        if !self.is_qualified() && (is_subscript || rest.starts_with([':', '=']) && !literal.contains("__")) {
            return None;
        }
        let is_symbol = lang == Lang::Ruby && literal.starts_with(':');
        if !self.removed.is_distinctive() && !self.is_qualified() && !self.is_looked_up() {
            return None;
        }
        if is_symbol && self.removed.namesakes.is_empty() && self.removed.kind == Some(Kind::Method) {
            return Some(Confidence::Likely);
        }
        self.as_word()
    }

    /// Whether the line does with a string what frameworks do with a name.
    fn is_looked_up(&self) -> bool {
        let (source, lang) = (self.index.source(self.file), self.index.info(self.file).lang);
        let line = source.line(source.line_of(self.at)).trim_start();
        let is_called = |word: &str| ["(", " :", ".object("].iter().any(|call| line.contains(&format!("{word}{call}")));
        let is_look_up = |word: &str| LOOK_UPS.split_whitespace().any(|known| known == word) && is_called(word);
        let is_sign = |word: &str| word == self.removed.owner || is_look_up(word);
        // `before_action :load` and its like stand directly in a class.
        let outline = self.index.outline(self.file);
        let is_in_function = outline.enclosing(self.at).is_some_and(|id| outline.def(id).kind.is_callable());
        let is_directive = matches!(lang, Lang::Ruby | Lang::Python | Lang::Php) && !is_in_function;
        is_directive || line.contains("&:") || words::identifiers(line).any(is_sign)
    }

    /// Whether a string in `lang` is apt to name the removed definition.
    fn can_reflect(&self, lang: Lang) -> bool {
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

    /// A key, a named argument, or code that the parser passed over.
    fn in_unread_code(&self) -> Option<Confidence> {
        let (facts, lang) = (self.index.facts(self.file), self.index.info(self.file).lang);
        let is_declared = facts.local_at(self.at).is_some() || facts.def_at(self.at).is_some();
        let is_step = self.before().ends_with("__") || self.after().starts_with("__");
        let is_key = !facts.refs_at(self.at).is_empty();
        if is_declared || self.spelling != self.removed.name || !rules::are_compatible(lang, self.removed.lang) {
            return None;
        }
        if is_step || is_key {
            let is_looked_up = matches!(lang, Lang::Python | Lang::Ruby) && self.removed.is_member(self.index);
            let is_field = self.removed.kind == Some(Kind::Field) || lang == Lang::Ruby || is_step;
            return self.as_word().filter(|_| is_looked_up && is_field);
        }
        let is_alone = self.removed.namesakes.is_empty() && self.removed.is_distinctive();
        (is_alone && !self.removed.was_hidden_from(self.index, self.file)).then_some(Confidence::Name)
    }

    fn is_in_expression(&self) -> bool {
        let (lang, path) = (self.index.info(self.file).lang, self.index.path(self.file));
        let line = self.before().rsplit('\n').next().unwrap_or_default();
        // The name of the attribute whose value is open, as `:price` in `:price="total`.
        let attribute = line
            .rsplit_once("=\"")
            .filter(|(_, value)| !value.contains('"'))
            .map(|(start, _)| start.rsplit(' ').next().unwrap_or(start));
        let is_bound = attribute.is_some_and(|name| {
            name.starts_with([':', '@', '#', '[', '(', '*']) || name.starts_with("v-") || name.starts_with("th:")
        });
        let is_tag =
            line.ends_with('<') && (self.spelling.contains('-') || self.spelling.starts_with(char::is_uppercase));
        let is_directive = line.trim_start().starts_with('@') && path.ends_with(".blade.php");
        CODE_EXTENSIONS.split(' ').any(|extension| classify::extension_of(path) == extension)
            || is_between(self.before(), &EXPRESSIONS)
            || lang == Lang::Svelte && is_between(self.before(), &[("{", "}")])
            || (is_bound || is_tag) && matches!(lang, Lang::Vue | Lang::Svelte | Lang::Html)
            || is_directive
    }

    fn in_expression(&self) -> Option<Confidence> {
        let (index, removed, lang) = (self.index, self.removed, self.index.info(self.file).lang);
        let receiver = self.receiver();
        let is_component = matches!(lang, Lang::Vue | Lang::Svelte);
        if is_component && receiver.is_none() && self.is_bound_by_script() || self.is_template_variable() {
            return None;
        }
        // A setting's `${{ github.ref }}` and a component's markup never reach another language's definitions.
        let is_foreign = is_component && !rules::are_compatible(lang, removed.lang)
            || index.info(self.file).area == Area::Config && lang == Lang::Yaml;
        let is_private = matches!(removed.lang, Lang::Vue | Lang::Svelte) || removed.was_hidden_from(index, self.file);
        if is_foreign || is_private && removed.home.file != Some(self.file) || removed.went_with_owner() {
            return None;
        }
        let is_called_so =
            |owner: &str| receiver.is_some_and(|it| is_called_after(&words::parts(it), &words::parts(owner)));
        if is_called_so(&removed.owner) || removed.home.file == Some(self.file) {
            return Some(Confidence::Likely);
        }
        let has_rival = removed.namesakes.iter().any(|def| is_called_so(index.outline(def.file).owner_name(def.id)));
        let is_alone = removed.namesakes.is_empty();
        if has_rival || self.spelling != removed.name && !is_alone {
            None
        } else if removed.is_distinctive() {
            Some(if is_alone { Confidence::Likely } else { Confidence::Name })
        } else {
            // An everyday word must at least stand as the definition was used.
            let is_used_so = receiver.is_some() == removed.is_member(index) || self.after().starts_with('(');
            (is_used_so && (is_alone || self.mentions(&removed.owner))).then_some(Confidence::Name)
        }
    }

    /// The word before the dot, as `parcel` in `parcel.weight`. Empty where it is no word.
    fn receiver(&self) -> Option<&str> {
        let start = [".", "->", "::", "#", "@"].iter().find_map(|joint| self.before().strip_suffix(joint))?;
        let start = start.trim_end_matches(['?', '&']);
        Some(&start[start.trim_end_matches(is_identifier_char).len()..])
    }

    /// Whether a component's script defines the name, or imports it from somewhere that the check of code looks at.
    fn is_bound_by_script(&self) -> bool {
        let (index, outline, name) = (self.index, self.index.outline(self.file), &self.removed.name);
        let imports = outline.imports.iter().filter(|import| !import.flags.has(Flags::STATIC));
        let mut sources = imports
            .filter(|import| outline.name(import.alias) == name)
            .map(|it| index.source(self.file).slice(it.start, it.end));
        DefRef::named(index, self.file, name).next().is_some()
            || sources.any(|text| !text.contains(self.removed.module_name()))
    }

    /// Whether the template introduces the name itself, in a loop or an assignment.
    fn is_template_variable(&self) -> bool {
        let (text, word) = (self.index.source(self.file).text(), self.spelling);
        let forms = [
            format!("{word} in "),
            format!(" as {word}"),
            format!("|{word}|"),
            format!("set {word} "),
            format!("${word}"),
        ];
        self.receiver().is_none() && forms.iter().any(|form| text.contains(form))
    }

    /// Whether the owner or module stands right before the name: `shop.tax.vat`, `crates#show`, `Bins@empty`.
    fn is_qualified(&self) -> bool {
        let removed = self.removed;
        let qualifier = self.receiver().or_else(|| {
            self.before()
                .strip_suffix([':', '\\'])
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
    fn as_word(&self) -> Option<Confidence> {
        let (index, removed) = (self.index, self.removed);
        let is_after_dash = self.before().strip_suffix('-').is_some_and(|rest| rest.ends_with(is_identifier_char));
        let is_in_path = self.before().ends_with('/') || self.after().starts_with(['/', '-']) || is_after_dash;
        let is_still_there = removed.namesakes.iter().any(|def| {
            index.outline(def.file).owner_name(def.id) == removed.owner && removed.home.file == Some(def.file)
        });
        if self.spelling != removed.name || is_in_path || is_still_there || removed.went_with_owner() {
            return None;
        }
        if self.is_qualified() {
            return Some(Confidence::Likely);
        }
        let info = index.info(self.file);
        let is_code_file = info.parsed && info.lang <= Lang::Shell;
        let is_compiled_away =
            matches!(removed.lang, Lang::Go | Lang::Rust | Lang::C | Lang::Cpp | Lang::Swift | Lang::TypeScript);
        let is_data =
            !is_code_file && (removed.kind == Some(Kind::Field) || is_compiled_away || info.area == Area::Test);
        let is_value = matches!(removed.kind, Some(Kind::Constant | Kind::Variable | Kind::Variant))
            && !self.before().contains("__all__");
        if is_data || is_value || removed.was_hidden_from(index, self.file) && removed.lang != Lang::Ruby {
            return None;
        }
        let holder = if removed.is_member(index) { &removed.owner } else { removed.module_name() };
        let has_holder = removed.home.file == Some(self.file) || self.mentions(holder);
        let has_rival = removed
            .namesakes
            .iter()
            .any(|def| def.file == self.file || self.mentions(index.outline(def.file).owner_name(def.id)));
        match (removed.is_distinctive(), removed.namesakes.is_empty()) {
            (true, true) => Some(if has_holder { Confidence::Likely } else { Confidence::Name }),
            _ => (has_holder && !has_rival && is_code_file).then_some(Confidence::Name),
        }
    }

    fn mentions(&self, name: &str) -> bool {
        let text = self.index.source(self.file).text();
        let snake_case = words::parts(name).join("_");
        !name.is_empty()
            && [name, &snake_case].iter().any(|word| !word.is_empty() && occurrences(text, word).next().is_some())
    }
}
