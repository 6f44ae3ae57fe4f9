//! A removed name in a template.

use cx_facts::Flags;
use cx_language::conventions::{files, frameworks, markup};
use cx_language::{Checking, Content};
use cx_record::{Area, Confidence, Kind};
use cx_resolver::{DefRef, is_called_after};
use cx_text::{classify, words};

use super::InText;
use crate::names::owner_name;
use crate::unparsed::{ends_in_expression, is_open};

impl InText<'_> {
    /// Whether it is an attribute in a tag of the component that had the name.
    pub(super) fn is_prop_of_home(&self) -> bool {
        let (removed, spec) = (self.removed, self.removed.lang.spec());
        if !spec.frameworks.have_components || !(removed.was(Kind::Field) || spec.frameworks.variables_are_props) {
            return false;
        }
        let parts_of = |name: &str| words::parts(&name.replace('-', "_"));
        let component = parts_of(self.tag_of_attribute().unwrap_or_default());
        let is_home = parts_of(&removed.owner) == component || parts_of(removed.module_name()) == component;
        // A typed prop is declared apart from where it is taken.
        let is_declared = |def: &DefRef| {
            spec.types.checking == Checking::Structural && !def.get(self.index).flags.has(Flags::IMPLIED)
        };
        let is_kept = removed.namesakes.iter().any(|def| removed.was_in(def.file) || is_declared(def));
        !component.is_empty() && is_home && !is_kept
    }

    /// The name of the tag, if the word is the name of one of its attributes.
    fn tag_of_attribute(&self) -> Option<&str> {
        let is_attribute = self.before().trim_end_matches([':', '@', '[', '{']).ends_with(char::is_whitespace)
            && self.after().starts_with(['=', ' ', '\n', '/', '>', ']', '}']);
        let (_, tag) = self.before().rsplit_once('<').filter(|_| is_attribute)?;
        let is_in_value = tag.matches('"').count() % 2 == 1;
        let is_closed = tag.replace("=>", "").split('"').step_by(2).any(|outside| outside.contains('>'));
        tag.split_whitespace().next().filter(|_| !is_in_value && !is_closed)
    }

    /// Whether the value of an attribute such as `:price="` or `(click)="` is open.
    pub(super) fn is_in_bound_attribute(&self) -> bool {
        let open = self.before().rsplit_once("=\"").filter(|(_, value)| !value.contains('"'));
        let name = open.and_then(|(start, _)| start.split_whitespace().last()).unwrap_or_default();
        markup::BOUND_ATTRIBUTE_STARTS.iter().any(|start| name.starts_with(start))
    }

    pub(super) fn is_in_expression(&self) -> bool {
        let (spec, path, before) = (self.lang().spec(), self.index.path(self.file), self.before());
        let line = before.rsplit('\n').next().unwrap_or_default();
        let has_tags = spec.files.are_components || spec.content == Content::Markup;
        let is_component =
            line.ends_with('<') && (self.spelling.contains('-') || self.spelling.starts_with(char::is_uppercase));
        let is_directive =
            line.trim_start().starts_with('@') && spec.files.markup_ending.is_some_and(|ending| path.ends_with(ending));
        files::UNPARSED_CODE_EXTENSIONS.contains(&classify::extension_of(path))
            || ends_in_expression(before)
            || spec.frameworks.braces_hold_code && is_open(before, &[("{", "}")])
            || has_tags && (is_component || self.is_in_bound_attribute())
            || is_directive
    }

    pub(super) fn in_expression(&self) -> Option<Confidence> {
        let (index, removed, receiver) = (self.index, self.removed, self.receiver());
        let is_bound_here = receiver.is_none() && (self.is_bound_by_script() || self.is_template_variable());
        if is_bound_here || self.is_out_of_reach() || removed.went_with_owner {
            return None;
        }
        let is_named_after =
            |owner: &str| receiver.is_some_and(|it| is_called_after(&words::parts(it), &words::parts(owner)));
        if is_named_after(&removed.owner) || removed.was_in(self.file) {
            return Some(Confidence::Likely);
        }
        let means_namesake = removed.namesakes.iter().any(|def| is_named_after(owner_name(index, *def)));
        let is_alone = removed.namesakes.is_empty();
        if means_namesake || self.spelling != removed.name && !is_alone {
            return None;
        }
        if removed.is_distinctive() {
            return Some(if is_alone { Confidence::Likely } else { Confidence::Name });
        }
        // An everyday word must at least stand as the definition was used.
        let is_quoted = self.after().starts_with(['"', '\'']);
        let is_named = is_quoted && (self.is_given_to_look_up() || self.mentions(&removed.owner));
        let is_used_so = receiver.is_some() == removed.is_member(index) || self.after().starts_with('(') || is_named;
        (is_used_so && (is_alone || self.mentions(&removed.owner))).then_some(Confidence::Name)
    }

    /// Whether an expression here cannot have meant the definition.
    fn is_out_of_reach(&self) -> bool {
        let &Self { index, removed, file, .. } = self;
        let spec = self.lang().spec();
        // A setting's `${{ github.ref }}` and a component's markup never reach another language's definitions.
        let is_foreign = spec.files.are_components && !self.lang().mixes_with(removed.lang)
            || spec.frameworks.have_own_expressions && index.info(file).area == Area::Config;
        let was_private = removed.lang.spec().files.are_components && self.receiver().is_none()
            || self.before().ends_with('/')
            || removed.was_hidden_from(index, file);
        is_foreign || was_private && !removed.was_in(file)
    }

    /// Whether a component's script defines the name, or imports it from somewhere that the check of code looks at.
    fn is_bound_by_script(&self) -> bool {
        let &Self { index, removed, file, .. } = self;
        let beside = frameworks::script_beside(index.path(file));
        let script = beside.and_then(|path| index.find_file(index.root_of(file), &path)).unwrap_or(file);
        let outline = index.outline(file);
        let is_imported = outline.imports.iter().any(|import| {
            import.binds_name()
                && outline.name(import.alias) == removed.name
                && !index.source(file).slice(import.start, import.end).contains(removed.module_name())
        });
        is_imported || DefRef::named(index, script, &removed.name).next().is_some()
    }

    /// Whether the template introduces the name itself, in a loop or an assignment.
    fn is_template_variable(&self) -> bool {
        let text = self.index.source(self.file).text();
        markup::VARIABLE_BINDINGS
            .iter()
            .any(|(before, after)| text.contains(&format!("{before}{}{after}", self.spelling)))
    }
}
