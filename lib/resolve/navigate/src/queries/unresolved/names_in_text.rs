//! Tells whether a word that no extractor took for a name may still name code: in a template, a string or a setting.

use std::ops::Range;

use cx_language::conventions::files::TEMPLATE_EXTENSIONS;
use cx_language::conventions::markup::{self, EXPRESSIONS, Pairs};
use cx_language::{Content, Lang};
use cx_record::{Area, Role};
use cx_store::{FileId, Index};
use cx_text::classify::extension_of;
use cx_text::words::is_identifier_char;

/// How far before a word the start of its comment, tag or expression is looked for.
const MAX_LOOK_BACK: usize = 600;

/// Whether the word at `range` of a file's `text`, which is no name in its facts, may name code in `languages`.
pub fn may_name_code(index: &Index, file: FileId, text: &str, range: Range<usize>, languages: &[Lang]) -> bool {
    let (info, path) = (index.info(file), index.path(file));
    let spec = info.lang.spec();
    let mention = Mention::at(text, range.clone());
    let is_own_language = languages.iter().any(|&lang| lang.mixes_with(info.lang) || !lang.has_references());
    if !is_own_language && matches!(info.area, Area::Vendored | Area::Generated) {
        return false;
    }
    if mention.is_hyphenated() && !mention.is_between(EXPRESSIONS) {
        return false;
    }
    if info.lang.has_references() && info.parsed {
        return match index.facts(file).span_at(range.start as u32) {
            Some(span) if span.role == Role::String => {
                let literal = text.get(span.at as usize..(span.at + span.length) as usize);
                mention.is_code_in_string(literal.unwrap_or_default())
            }
            Some(_) => false,
            None if spec.files.are_components => is_own_language && mention.is_code_in_markup(),
            None if info.lang.has_markup(path) => mention.is_code_in_markup(),
            None => is_own_language,
        };
    }
    match spec.content {
        Content::Prose | Content::Styles => false,
        _ if TEMPLATE_EXTENSIONS.contains(&extension_of(path)) => mention.is_code_in_markup(),
        _ if info.area == Area::Doc => mention.is_between(EXPRESSIONS),
        Content::Markup => mention.is_code_in_markup(),
        _ if mention.is_in_comment() || mention.follows_line_comment() => false,
        Content::Settings => mention.is_name_in_setting(),
        _ if info.area == Area::Config => mention.is_name_in_setting(),
        _ => !mention.is_in_sentence(),
    }
}

/// Whether a literal is only a name or a list of names: `"save"`, `:save`, `'users#show'` or `%i[save load]`.
fn is_name_literal(literal: &str) -> bool {
    let is_name = literal.chars().all(|c| is_identifier_char(c) || "\"'`.:#@$\\?!".contains(c));
    let is_list = markup::NAME_LIST_STARTS.iter().any(|start| literal.starts_with(start));
    is_list || is_name && literal.contains(['"', '\'', '`', ':'])
}

fn is_plain_word(text: &str) -> bool {
    let mut letters = text.trim_end_matches(['.', ',', '"']).trim_start_matches('"').chars();
    letters.next().is_some_and(char::is_alphabetic) && letters.all(char::is_lowercase)
}

/// A word, with the text on both sides of it.
struct Mention<'t> {
    before: &'t str,
    word: &'t str,
    /// Up to the end of the line.
    after: &'t str,
}

impl<'t> Mention<'t> {
    fn at(text: &'t str, range: Range<usize>) -> Self {
        let before = &text[text.floor_char_boundary(range.start.saturating_sub(MAX_LOOK_BACK))..range.start];
        let after = &text[range.end..text.floor_char_boundary(range.end + MAX_LOOK_BACK)];
        Self { before, word: &text[range], after: after.lines().next().unwrap_or_default() }
    }

    fn line_before(&self) -> &str {
        self.before.rsplit('\n').next().unwrap_or_default()
    }

    /// Whether one of the pairs of marks is open.
    fn is_between(&self, marks: Pairs) -> bool {
        marks.iter().any(|(open, close)| self.before.rfind(open).is_some_and(|at| !self.before[at..].contains(close)))
    }

    fn is_in_comment(&self) -> bool {
        self.is_between(markup::TEMPLATE_COMMENTS) || self.is_between(markup::SPACED_COMMENTS)
    }

    fn follows_line_comment(&self) -> bool {
        let line = self.line_before();
        let mut starts = markup::COMMENT_LINE_STARTS.iter().chain(markup::RARER_COMMENT_LINE_STARTS);
        let mut trailing = markup::TRAILING_COMMENTS.iter().chain(markup::RARER_TRAILING_COMMENTS);
        starts.any(|mark| line.trim_start().starts_with(mark)) || trailing.any(|mark| line.contains(mark))
    }

    /// Whether it is only a part of a word such as `chat-id`.
    fn is_hyphenated(&self) -> bool {
        self.before.strip_suffix('-').is_some_and(|text| text.ends_with(char::is_alphabetic))
            || self.after.strip_prefix('-').is_some_and(|text| text.starts_with(char::is_alphabetic))
    }

    /// Whether punctuation ties it to something, as in `order.total`, `@Total` or `total()`.
    fn is_joined(&self) -> bool {
        let continues = self.after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_identifier_char));
        continues
            || self.after.starts_with('(')
            || self.before.ends_with(['.', '@', '$', ':'])
            || self.before.ends_with("->")
    }

    /// Whether it stands among at least three ordinary words, with only spaces between.
    fn is_in_sentence(&self) -> bool {
        let left = self.line_before().strip_suffix(' ').into_iter().flat_map(|text| text.rsplit(' '));
        let right = self.after.strip_prefix(' ').into_iter().flat_map(|text| text.split(' '));
        let count = left.take_while(|it| is_plain_word(it)).count() + right.take_while(|it| is_plain_word(it)).count();
        count >= 3 && !self.is_joined()
    }

    /// Whether it ends a name such as `'cart/addItem'`, by which a store's action is called. A path rarely has capitals.
    fn is_namespaced(&self, literal: &str) -> bool {
        let namespace =
            literal.trim_matches(['"', '\'', '`']).strip_suffix(self.word).and_then(|it| it.strip_suffix('/'));
        let is_name = |part: &str| !part.is_empty() && part.chars().all(is_identifier_char);
        namespace.is_some_and(|it| it.split('/').all(is_name)) && self.word.chars().skip(1).any(char::is_uppercase)
    }

    fn is_code_in_string(&self, literal: &str) -> bool {
        let is_call_in_tag = literal.contains("</") && self.is_code_in_tag() && self.after.starts_with('(');
        is_name_literal(literal) || self.is_namespaced(literal) || self.is_between(EXPRESSIONS) || is_call_in_tag
    }

    fn is_code_in_markup(&self) -> bool {
        let is_in_expression = self.is_between(EXPRESSIONS) || self.is_between(markup::SCRIPTS);
        let is_in_directive = self.line_before().contains('@') && self.is_between(&[("(", ")")]);
        !self.is_in_comment() && (is_in_expression || is_in_directive || self.is_joined() || self.is_code_in_tag())
    }

    /// Whether it is a component's name, or in the value of an attribute that holds neither text nor style.
    fn is_code_in_tag(&self) -> bool {
        let Some(tag) = self.before.rfind('<').map(|at| &self.before[at + 1..]) else { return false };
        let is_in_value = tag.matches('"').count() % 2 == 1;
        if tag.split('"').step_by(2).any(|outside| outside.contains('>')) {
            return false;
        }
        if !is_in_value {
            return !self.word.chars().all(char::is_lowercase);
        }
        let attribute =
            tag.rsplit_once("=\"").and_then(|(start, _)| start.split_whitespace().last()).unwrap_or_default();
        !markup::TEXT_ATTRIBUTES.contains(attribute) && !attribute.starts_with("aria-")
    }

    /// Whether it is in a value such as `app.tasks.run`, and not a key, a part of a path, or a word of a description.
    fn is_name_in_setting(&self) -> bool {
        if self.is_between(EXPRESSIONS) || self.is_joined() && !self.before.ends_with('/') {
            return true;
        }
        let rest = self.after.trim_start_matches(['"', '\'']);
        let is_key = rest.trim_start().starts_with('=')
            || rest.strip_prefix(':').is_some_and(|value| !value.starts_with(is_identifier_char));
        let is_part = self.before.ends_with(['/', '-', '<']) || self.after.starts_with(['/', '-']);
        let has_neighbour =
            self.line_before().strip_suffix(' ').is_some_and(|text| text.ends_with(char::is_alphabetic))
                || self.after.strip_prefix(' ').is_some_and(|text| text.starts_with(char::is_alphabetic));
        let is_acronym = self.word.chars().all(char::is_uppercase);
        !(is_key || is_part || self.is_in_sentence() || has_neighbour && (is_plain_word(self.word) || is_acronym))
    }
}
