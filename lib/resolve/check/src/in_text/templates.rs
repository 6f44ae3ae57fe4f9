//! A removed name in a template.

use super::{EXPRESSIONS, InText, is_between};
use cx_facts::Flags;
use cx_language::Lang;
use cx_record::{Area, Confidence, Kind};
use cx_resolver::guess::is_called_after;
use cx_resolver::{DefRef, rules};
use cx_text::classify;
use cx_text::words::{self};

/// Templates whose every line may be code, and code that cx has no grammar for.
const CODE_EXTENSIONS: &str =
    "astro cshtml razor haml slim pug jade groovy gradle pyx pxd pxi m mm cu coffee jbuilder ipynb";

impl InText<'_> {
    /// An attribute in a tag of the component that had the name.
    pub(super) fn is_prop_of_home(&self) -> bool {
        let is_attribute = self.before().trim_end_matches([':', '@', '[', '{']).ends_with(char::is_whitespace)
            && self.after().starts_with(['=', ' ', '\n', '/', '>', ']', '}']);
        let Some((_, tag)) = self.before().rsplit_once('<').filter(|_| is_attribute) else { return false };
        let component = words::parts(&tag.split_whitespace().next().unwrap_or_default().replace('-', "_"));
        let is_open = tag.matches('"').count() % 2 == 0
            && !tag.replace("=>", "").split('"').step_by(2).any(|it| it.contains('>'));
        let is_home = [&self.removed.owner, self.removed.module_name()]
            .iter()
            .any(|it| words::parts(&it.replace('-', "_")) == component);
        let is_prop = self.removed.kind == Some(Kind::Field) || self.removed.lang == Lang::Svelte;
        // A typed prop is declared apart from where it is taken.
        let is_declared =
            |def: &DefRef| self.removed.lang == Lang::TypeScript && !def.get(self.index).flags.has(Flags::IMPLIED);
        let is_kept =
            self.removed.namesakes.iter().any(|def| self.removed.home.file == Some(def.file) || is_declared(def));
        is_open
            && is_home
            && is_prop
            && !is_kept
            && !component.is_empty()
            && rules::are_compatible(self.removed.lang, Lang::TypeScript)
    }

    /// Whether the value of an attribute such as `:price="` or `(click)="` is open.
    pub(super) fn is_in_bound_attribute(&self) -> bool {
        let open = self.before().rsplit_once("=\"").filter(|(_, value)| !value.contains('"'));
        let name = open.and_then(|(start, _)| start.split_whitespace().last()).unwrap_or_default();
        name.starts_with([':', '@', '#', '[', '(', '*']) || name.starts_with("v-") || name.starts_with("th:")
    }

    pub(super) fn is_in_expression(&self) -> bool {
        let (lang, path) = (self.index.info(self.file).lang, self.index.path(self.file));
        let line = self.before().rsplit('\n').next().unwrap_or_default();
        let is_tag =
            line.ends_with('<') && (self.spelling.contains('-') || self.spelling.starts_with(char::is_uppercase));
        let is_directive = line.trim_start().starts_with('@') && path.ends_with(".blade.php");
        CODE_EXTENSIONS.split(' ').any(|extension| classify::extension_of(path) == extension)
            || is_between(self.before(), &EXPRESSIONS)
            || lang == Lang::Svelte && is_between(self.before(), &[("{", "}")])
            || (self.is_in_bound_attribute() || is_tag) && matches!(lang, Lang::Vue | Lang::Svelte | Lang::Html)
            || is_directive
    }

    pub(super) fn in_expression(&self) -> Option<Confidence> {
        let (index, removed, lang) = (self.index, self.removed, self.index.info(self.file).lang);
        let receiver = self.receiver();
        let is_component = matches!(lang, Lang::Vue | Lang::Svelte);
        if receiver.is_none() && self.is_bound_by_script() || self.is_template_variable() {
            return None;
        }
        // A setting's `${{ github.ref }}` and a component's markup never reach another language's definitions.
        let is_foreign = is_component && !rules::are_compatible(lang, removed.lang)
            || index.info(self.file).area == Area::Config && lang == Lang::Yaml;
        let is_private = matches!(removed.lang, Lang::Vue | Lang::Svelte) && receiver.is_none()
            || self.before().ends_with('/')
            || removed.was_hidden_from(index, self.file);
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
            let is_quoted = self.after().starts_with(['"', '\'']);
            let is_named = is_quoted && (self.is_given_to_look_up() || self.mentions(&removed.owner));
            let is_used_so =
                receiver.is_some() == removed.is_member(index) || self.after().starts_with('(') || is_named;
            (is_used_so && (is_alone || self.mentions(&removed.owner))).then_some(Confidence::Name)
        }
    }

    /// Whether a component's script defines the name, or imports it from somewhere that the check of code looks at.
    pub(super) fn is_bound_by_script(&self) -> bool {
        let (index, outline, name) = (self.index, self.index.outline(self.file), &self.removed.name);
        let imports = outline.imports.iter().filter(|import| !import.flags.has(Flags::STATIC));
        let mut sources = imports
            .filter(|import| outline.name(import.alias) == name)
            .map(|it| index.source(self.file).slice(it.start, it.end));
        let beside = index.path(self.file).strip_suffix(".html").map(|stem| format!("{stem}.ts"));
        let script = beside.and_then(|path| index.find_file(index.root_of(self.file), &path)).unwrap_or(self.file);
        DefRef::named(index, script, name).next().is_some()
            || sources.any(|text| !text.contains(self.removed.module_name()))
    }

    /// Whether the template introduces the name itself, in a loop or an assignment.
    pub(super) fn is_template_variable(&self) -> bool {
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
}
